//! How much room a level leaves round its solution: its winning lines and its decision width.

use super::oracle::{Oracle, UNLIMITED};
use super::query::legal;
use super::space::{Move, Space, State};
use super::stop::Stop;
use crate::game::Rules;

/// A count or a share that is never too high.
#[derive(Debug, PartialEq)]
pub(crate) struct AtLeast<T> {
    pub(crate) value: T,
    /// Whether every question behind it was settled.
    pub(crate) exact: bool,
}

/// Counts, up to `cap`, the sequences of at most `within` moves that win.
///
/// The walk starts on the solution and departs from it ever earlier, since late departures are
/// the cheapest to settle.
pub(crate) fn winning_lines<S: Space>(
    space: &S,
    oracle: &mut Oracle<S>,
    root: &State<S>,
    solution: &[Move<S>],
    within: u32,
    cap: u32,
) -> Result<AtLeast<u32>, Stop> {
    let rules = space.rules();
    let untried = |state: &State<S>| {
        let mut moves = Vec::new();
        legal(rules, state, &mut moves);
        moves
    };
    let (mut path, mut state) = (Vec::new(), root.clone());
    for &mv in solution {
        let mut others = untried(&state);
        others.retain(|&other| other != mv);
        let next = rules.play(&state, mv);
        path.push((std::mem::replace(&mut state, next), others));
    }
    let mut lines = AtLeast { value: 1, exact: true };
    while lines.value < cap {
        let left = within.saturating_sub(path.len() as u32);
        let Some((state, moves)) = path.last_mut() else { break };
        let Some(mv) = moves.pop() else {
            path.pop();
            continue;
        };
        let next = rules.play(state, mv);
        match oracle.wins(&next, left)? {
            Some(true) if rules.won(&next) => lines.value += 1,
            Some(true) => {
                // The moves known to win soonest go first, so that a line ends before it wanders.
                let mut moves = untried(&next);
                moves.sort_by_cached_key(|&mv| {
                    let after = rules.play(&next, mv);
                    std::cmp::Reverse(if rules.won(&after) {
                        0
                    } else {
                        oracle.distance(&after).unwrap_or(u32::MAX)
                    })
                });
                path.push((next, moves));
            }
            Some(false) => {}
            None => lines.exact = false,
        }
    }
    lines.exact |= lines.value == cap;
    Ok(lines)
}

/// The share of the legal moves along the solution after which the level can still be won.
pub(crate) fn decision_width<S: Space>(
    space: &S,
    oracle: &mut Oracle<S>,
    root: &State<S>,
    solution: &[Move<S>],
    within: Option<u32>,
) -> Result<AtLeast<f64>, Stop> {
    let rules = space.rules();
    let mut states = vec![root.clone()];
    for (made, &mv) in solution.iter().enumerate() {
        states.push(rules.play(&states[made], mv));
    }
    let (mut all, mut kept, mut exact, mut moves) = (0_u32, 0_u32, true, Vec::new());
    // From the end backwards, so that each answer shortens the searches before it.
    for (made, state) in states.iter().enumerate().rev() {
        legal(rules, state, &mut moves);
        let left = within.map_or(UNLIMITED, |within| within.saturating_sub(made as u32 + 1));
        for &mv in &moves {
            let wins = oracle.wins(&rules.play(state, mv), left)?;
            all += 1;
            kept += u32::from(wins == Some(true));
            exact &= wins.is_some();
        }
    }
    Ok(AtLeast { value: if all == 0 { 1.0 } else { f64::from(kept) / f64::from(all) }, exact })
}
