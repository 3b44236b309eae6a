//! Editing a level. As with play, the page holds the text and sends it whole each time.

use serde::Deserialize;
use serde_json::{Value, json};

use super::level_text;
use super::state::Studio;
use crate::curve::{Curve, Stage};
use crate::game::Rejection;
use crate::input::{Problem, Record};
use crate::project::InFile;
use crate::puzzle::wording::headline;
use crate::puzzle::{Check, board_text, budget_of, with_budget};
use crate::report::replays::{Line, ReplayEncoder};
use crate::review::Examined;
use crate::review::design::{Designer, Direction, Varied};
use crate::run::RunContext;
use crate::steps::generate::identity;
use crate::text::{count, inline};

/// A level's text, and where the level came from.
#[derive(Deserialize)]
pub(super) struct Edit {
    text: String,
    stage: String,
    /// The pass rate that set its budget, if one did.
    budget_rate: Option<f64>,
    params: Option<Value>,
    seed: Option<u32>,
    file: Option<String>,
    line: Option<usize>,
    /// The JSON of the level before any edit.
    #[serde(default)]
    original: String,
    /// What its file had when the edit began, as `read` gave it.
    written: Option<String>,
    /// A locked level may have outlived its stage.
    #[serde(default)]
    is_locked: bool,
    /// The filters that the designer has chosen to waive.
    #[serde(default)]
    waive: Vec<String>,
}

impl Edit {
    pub(super) fn record(&self, curve: &Curve) -> Result<Record, Problem> {
        Ok(level_text::read(curve.game.as_ref(), &self.text)?.0)
    }

    pub(super) fn stage(&self, curve: &Curve) -> Result<Stage, Problem> {
        if curve.stage(&self.stage).is_none() && !self.is_locked {
            let advice = "paste the level into the editor of one that it has";
            return Err(Problem::input(format!(
                "the curve no longer has the stage `{}`; {advice}",
                inline(&self.stage)
            )));
        }
        Ok(curve.stage_or_first(&self.stage).with_budget_rate(self.budget_rate))
    }

    /// A filter that a player's trust rests on, such as `ambiguous`, can be waived only in the curve.
    pub(super) fn waived(&self) -> Vec<Rejection> {
        let of_taste = [Rejection::Trivial, Rejection::Dominated, Rejection::ZeroSlack];
        of_taste.into_iter().filter(|filter| self.waive.iter().any(|name| name == filter.name())).collect()
    }

    fn is_from(&self, record: &Record) -> bool {
        Some((&record.place.file, record.place.line)) == self.file.as_ref().zip(self.line)
    }

    /// The place of another hand-made level that is the same as this one, if the curve allows none.
    pub(super) fn duplicate_in(&self, curve: &Curve, level: &Value) -> Option<String> {
        let (game, allowed) = (curve.game.as_ref(), &curve.stage(&self.stage)?.criteria.allow);
        let own = identity(game, level).ok().filter(|_| {
            game.about().rejects(Rejection::Duplicate) && !allowed.contains(&Rejection::Duplicate)
        })?;
        let mut others =
            curve.stages.iter().flat_map(|stage| &stage.records).filter(|record| !self.is_from(record));
        others.find(|other| identity(game, &other.level).is_ok_and(|other| other == own)).map(Record::place)
    }

    /// The level that it came from, if that is one of the curve's own and can be written over.
    pub(super) fn in_file(&self, curve: &Curve) -> Option<InFile> {
        // A save may have put another level on that line.
        let board = |level: &Value| board_text(curve.game.about(), level);
        let original = board(&serde_json::from_str(&self.original).ok()?);
        // The edit lists its stacks from the bottom, and would be read upside down.
        let stage = curve.stage(&self.stage).filter(|stage| !stage.is_top_first)?;
        let mut here = stage.records.iter().filter(|record| self.is_from(record));
        InFile::find(curve, here.find(|record| board(&record.level) == original)?)
            .filter(|found| self.written.as_ref().is_none_or(|written| written == found.written()))
    }

    /// The level's start, drawn, and its text laid out afresh. It is quick, since nothing is solved.
    pub(super) fn read(&self, curve: &Curve) -> Result<Value, Problem> {
        let (game, mut encoder) = (curve.game.as_ref(), ReplayEncoder::default());
        let (Record { level, .. }, notes) = level_text::read(game, &self.text)?;
        let line = Line { level: &level, attempt: None, budget: budget_of(game.about(), &level), steps: &[] };
        let about = json!({"text": level_text::write(game, &level), "notes": notes, "written": self.in_file(curve).as_ref().map(InFile::written)});
        encoder.add(game, &line, about).map_err(|fault| Problem::fault(&fault))?;
        Ok(encoder.finish())
    }

    fn designer<'a>(&self, curve: &'a Curve, context: &'a RunContext) -> Result<Designer<'a>, Problem> {
        let params = self.params.as_ref().and_then(|params| curve.game.params(params).ok());
        Ok(Designer { curve, stage: self.stage(curve)?, params, seed: self.seed, context })
    }
}

/// A verdict's headline speaks of the command line, and of work that the metrics have since done again.
fn summary(Examined { verdict, metrics, .. }: &Examined) -> String {
    // Only the headline says that a claim rests on a check that was cut short.
    let dead_states = metrics.get("dead_states").filter(|_| verdict.check != Some(Check::CutShort));
    match (&verdict.solution, dead_states) {
        (Some(line), _) if verdict.played.is_some() => {
            format!("A bot won it in {}.", count(line.len(), "move"))
        }
        (Some(line), Some(0.0)) => {
            format!("Won in {}, and no player can get stuck.", count(line.len(), "move"))
        }
        (Some(line), Some(_)) => format!("Won in {}, but a player can get stuck.", count(line.len(), "move")),
        _ => headline(verdict).replace("--max-states", "the stage's `max_states`"),
    }
}

impl Studio<'_> {
    /// The level with its verdict, its metrics and its solution.
    pub(super) fn judge(&self, version: u64, edit: &Edit) -> Result<Value, Problem> {
        let (curve, context) = (self.curve(version)?, self.designing_context());
        let (game, record) = (curve.game.as_ref(), edit.record(&curve)?);
        let (examined, budget_curve) = edit.designer(&curve, &context)?.judge(&record);
        context.unless_cancelled()?;
        let (verdict, budget) =
            (&examined.verdict, examined.metrics.get("budget").map(|budget| budget as u32));
        let about = json!({
            "status": verdict.status.name(),
            "headline": summary(&examined),
            "metrics": examined.metrics,
            "faults": examined.findings,
            "budget_curve": budget_curve,
        });
        let (level, mut encoder) =
            (with_budget(game.about(), record.level, budget), ReplayEncoder::default());
        let steps = verdict.solution.as_deref().unwrap_or_default();
        encoder.add_if_drawn(game, &Line { level: &level, attempt: verdict.attempt(), budget, steps }, about);
        Ok(encoder.finish())
    }

    pub(super) fn vary(
        &self,
        version: u64,
        edit: &Edit,
        direction: Direction,
        draws: u32,
    ) -> Result<Value, Problem> {
        let (curve, context) = (self.curve(version)?, self.designing_context());
        let Varied { level, metric, values, changed } =
            edit.designer(&curve, &context)?.vary(&edit.record(&curve)?, direction, draws)?;
        Ok(
            json!({"text": level_text::write(curve.game.as_ref(), &level), "metric": metric, "values": values, "changed": changed}),
        )
    }
}
