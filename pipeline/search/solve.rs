//! Solving one level: beams find a line, and exact search proves it the shortest or proves that
//! there is none. Only exact search that runs to its end ever says `impossible`.

use super::beam::Beam;
use super::exact::{Exact, Want};
use super::graph::{Explore, follow};
use super::space::{Fault, Move, Space, State, Stop, limited, promise};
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

/// The same question put to plain breadth-first search over whole states: no key, bound, pruning
/// or solver of the game's own.
pub(crate) fn solve_plainly<S: Space>(
    space: &S,
    root: &State<S>,
    within: Option<u32>,
    meter: &mut Meter,
) -> Result<Answer<Move<S>>, Fault> {
    let (graph, _) =
        Explore { within, count_moves: false, plain: true, first_win: true }.run(space, root, meter)?;
    Ok(match (graph.wins.first(), graph.limit) {
        (Some(&win), _) => Answer::shortest(follow(space, root, &graph.way_to(win))?),
        (None, Some(limit)) => Answer::unknown(limit),
        (None, None) => Answer::impossible(),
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
    let guided = promise(rules, root).is_some();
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
                beam.run(space, root, share, meter, |state| promise(rules, state).unwrap_or(0))?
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
