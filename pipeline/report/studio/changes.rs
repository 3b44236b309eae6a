//! What the page can change on disk: the lock file, and hand-made levels.

use serde::Deserialize;
use serde_json::{Value, json};

use super::design::Edit;
use super::level_text::laid_out;
use super::state::Studio;
use crate::catalogue::Lock;
use crate::input::Problem;
use crate::project::{Effect, Revision, Through};
use crate::run::Wish;
use crate::text::tidy;

/// A change to a level, as the command of that name makes it.
#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Change {
    Replace,
    Easier,
    Budget(String),
    Retire,
    Revert,
}

impl Studio<'_> {
    pub(super) fn veto(&self, version: u64, number: u32) -> Result<Value, Problem> {
        self.change(version, |project, context| {
            project.veto(number, Effect::Write, context)?;
            Ok(json!({"done": project.vetoed(number)}))
        })
    }

    pub(super) fn lock(&self, version: u64, through: u32) -> Result<Value, Problem> {
        self.change(version, |project, _| {
            Ok(json!({"done": project.lock_through(&project.dir, Through::Number(through))?}))
        })
    }

    pub(super) fn revise(&self, version: u64, number: u32, change: Change) -> Result<Value, Problem> {
        let (revision, done) = match change {
            Change::Replace => (Revision::Replace(Wish::default()), "Replaced"),
            Change::Easier => (Revision::Replace(Wish { easier: true, ..Wish::default() }), "Replaced"),
            Change::Budget(budget) => {
                (Revision::Budget(budget.parse().map_err(Problem::input)?), "Changed the budget of")
            }
            Change::Retire => (Revision::Retire, "Retired"),
            Change::Revert => (Revision::Revert(None), "Took back the last change to"),
        };
        self.change(version, |project, context| {
            let warnings = project.revise(number, &revision, Effect::Write, context)?.warnings;
            let file = tidy(&Lock::path(&project.curve));
            Ok(json!({"done": format!("{done} level {number}. The change is in {file}; commit it with the catalogue."), "warnings": warnings}))
        })
    }

    pub(super) fn keep(&self, version: u64, edit: &Edit) -> Result<Value, Problem> {
        self.change(version, |project, context| {
            let (json, stage) = (laid_out(&edit.record(&project.curve)?.level), edit.stage(&project.curve)?);
            let file = project.keep_by_hand(&stage, &json, &edit.waived(), context)?;
            Ok(json!({"done": format!("Kept it as {file}. Commit that with the curve."), "file": file}))
        })
    }

    pub(super) fn replace(&self, version: u64, edit: &Edit, number: u32) -> Result<Value, Problem> {
        self.change(version, |project, context| {
            let record = edit.record(&project.curve)?;
            let file = project.replace_by_hand(
                number,
                &record,
                &laid_out(&record.level),
                &edit.waived(),
                context,
            )?;
            Ok(json!({"done": format!("Replaced level {number} with this one, which is also in {file}.")}))
        })
    }

    /// This is how a level that fails its curve is mended, so it works while the curve fails.
    pub(super) fn save(&self, version: u64, edit: &Edit) -> Result<Value, Problem> {
        let curve = self.curve(version)?;
        let changed = || {
            Problem::failure("nothing was saved: the level's file has changed, or holds more than its JSON")
        };
        let (place, level) = (edit.in_file(&curve).ok_or_else(changed)?, edit.record(&curve)?.level);
        if let Some(other) = edit.duplicate_in(&curve, &level) {
            return Err(Problem::failure(format!("nothing was saved: it is the level at {other}")));
        }
        place.replace(&curve, &level, &laid_out(&level))?;
        Ok(json!({"done": "Saved it to its file."}))
    }
}
