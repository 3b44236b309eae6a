//! A curve's hand-made levels, to show while it fails: an author needs to see the faulty ones.

use serde_json::{Value, json};

use super::state::Studio;
use crate::catalogue::Lock;
use crate::input::Problem;
use crate::report::overview::of_game;
use crate::report::replays::{Line, ReplayEncoder};
use crate::run::{Draft, drafts};

/// The most that are shown. The faulty ones come first.
const MOST: usize = 240;

impl Studio<'_> {
    pub(super) fn drafts(&self, version: u64) -> Result<Value, Problem> {
        let mut encoder = ReplayEncoder::default();
        let Ok(curve) = self.curve(version) else { return Ok(encoder.finish()) };
        let lock = Lock::read(&curve).unwrap_or_default();
        let mut drafts = drafts(&curve, &lock, |_| true, &self.context_after_run(&curve))?;
        drafts.sort_by_key(|draft| draft.faults.is_empty());
        for Draft { stage, record, candidate: it, faults } in drafts.iter().take(MOST) {
            let about = json!({"file": record.place.file, "line": record.place.line, "stage": stage.name, "faults": faults});
            let line = Line { level: &it.level, attempt: it.attempt, budget: it.budget, steps: &it.solution };
            encoder.add_if_drawn(curve.game.as_ref(), &line, about);
        }
        let mut part = encoder.finish();
        // The page may have no overview yet.
        part["game"] = of_game(&curve);
        Ok(part)
    }
}
