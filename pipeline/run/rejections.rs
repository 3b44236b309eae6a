//! Examples of rejected levels, for the report. A catalogue counts its rejections but keeps none of
//! them, and a stage's first candidates show some again for far less than the whole run.

use super::candidates::Candidates;
use super::context::RunContext;
use super::evaluator::Evaluator;
use super::tally::Tally;
use crate::curve::{Curve, Stage};
use crate::input::Problem;

/// The tally of about `most` of a stage's first candidates, shared among its segments by their levels.
/// In a stage that climbs these are plain samples, which show what the climbs had to start from.
pub(crate) fn sample_rejections(
    curve: &Curve,
    stage: &Stage,
    most: u32,
    context: &RunContext,
) -> Result<Tally, Problem> {
    let share = |levels: u32| (u64::from(most) * u64::from(levels) / u64::from(stage.keep)) as u32;
    let mut tally = Tally::default();
    for segment in &stage.segments {
        let mut candidates = Candidates::of_segment(curve, stage, segment, context).without_climbs();
        candidates.take(share(segment.first + segment.count) - share(segment.first))?;
        tally.merge(candidates.tally);
    }
    context.progress.advance(stage.keep.into());
    Ok(tally)
}

/// Makes each stage's examples ready to show: checks the impossible ones, and finds how the dominated ones are won.
pub(crate) fn prepare_examples(
    curve: &Curve,
    tallies: &mut [Tally],
    context: &RunContext,
) -> Result<(), Problem> {
    for (stage, tally) in curve.stages.iter().zip(tallies) {
        if let Some(segment) = stage.segments.first() {
            let evaluator = Evaluator::of_segment(curve, stage, segment, context);
            evaluator.check_examples(tally)?;
            evaluator.add_corner_wins(tally)?;
        }
    }
    Ok(())
}
