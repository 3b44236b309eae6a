//! Solving one level. A game's own solver answers if there is one. Otherwise exact search goes first;
//! if it does not end soon, it takes turns with ever wider beams, whose wins give it a length to beat.
//! A beam that finds nothing proves nothing.

use super::beam::Beam;
use super::exact::{Exact, Want};
use super::query::heuristic;
use super::space::{Move, Space, State};
use super::stop::{Fault, Stop, limited};
use crate::game::{Answer, Meter, Rules};

/// The widest beam, unless the caller says otherwise.
pub(crate) const BEAM_WIDTH: usize = 2000;

/// The most states that exact search gets before any beam runs. With a tight bound that is all it needs.
const HEAD_START: u64 = 100_000;
/// The head start ends once this many children wait. Until then a beam would be nearly as wide as
/// the search itself.
const CROWD: usize = 20_000;

/// The shortest win from `root` in at most `within` moves, or the best line that the limits allow.
pub(crate) fn solve<S: Space>(
    space: &S,
    root: &State<S>,
    within: Option<u32>,
    beam_width: usize,
    meter: &mut Meter,
) -> Result<Answer<Move<S>>, Fault> {
    if let Some(answer) = space.rules().solve(root, within, meter) {
        return Ok(answer);
    }
    let mut exact = Exact::new(space, root, within.unwrap_or(u32::MAX), Want::Shortest);
    let ended = limited(alternate(space, root, &mut exact, beam_width, meter))?;
    Ok(match (exact.best(), ended) {
        (Some(line), Ok(())) => Answer::shortest(line.to_vec()),
        (Some(line), Err(limit)) => Answer::line(line.to_vec()).cut_short_by(limit),
        (None, Ok(())) => Answer::impossible(),
        (None, Err(limit)) => Answer::unknown(limit),
    })
}

/// Gives exact search and ever wider beams about equal work, until exact search ends.
fn alternate<S: Space>(
    space: &S,
    root: &State<S>,
    exact: &mut Exact<S>,
    beam_width: usize,
    meter: &mut Meter,
) -> Result<(), Stop> {
    let rules = space.rules();
    // Without a way to rank states a beam is a blind walk, so it comes last.
    let guided = heuristic(rules, root).is_some();
    let mut allowance = if guided { HEAD_START.min(meter.left() / 8) } else { meter.left() / 4 * 3 };
    while guided && allowance > 0 {
        let step = allowance.min(256);
        if exact.run(step, meter)? {
            return Ok(());
        }
        allowance = if exact.waiting() < CROWD { allowance - step } else { 0 };
    }
    let mut width = beam_width.min(16);
    loop {
        if exact.run(allowance, meter)? {
            return Ok(());
        }
        let before = meter.states();
        // Each win sets a nearer deadline, under which the bound prunes more of the next beam.
        loop {
            let beam = Beam { width, within: exact.within(), prune: true, held: exact.bytes() };
            let share = (meter.left() / 2).min(width as u64 * 2000);
            let Some(line) =
                beam.run(space, root, share, meter, |state| heuristic(rules, state).unwrap_or(0))?
            else {
                break;
            };
            exact.offer(line);
        }
        if width == beam_width {
            return exact.run(u64::MAX, meter).map(drop);
        }
        width = beam_width.min(width * 12);
        allowance = ((meter.states() - before) * 6).min(meter.left() / 4);
    }
}
