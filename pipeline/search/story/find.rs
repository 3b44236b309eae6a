//! Finding one way through a story. Beams may skip states to get there sooner; only a search that
//! skipped none says that there is no way.

use crate::game::{Answer, Limit, Meter};
use crate::search::beam::Beam;
use crate::search::graph::{Explore, follow};
use crate::search::solve::solve;
use crate::search::space::{Fault, Move, Space, State, limited, promise};

/// A game of fewer states than this gets the line with the fewest searched moves.
const SMALL: u64 = 20_000;

pub(crate) fn find<S: Space>(
    space: &S,
    root: &State<S>,
    beam_width: usize,
    meter: &mut Meter,
) -> Result<Answer<Move<S>>, Fault> {
    if space.moves_are_real() {
        return solve(space, root, None, beam_width, meter);
    }
    // Where one move stands for many, the fewest of them proves nothing, so any line will do.
    let mut trial = meter.part(SMALL.min(meter.left() / 2));
    let tried = breadth_first(space, root, &mut trial)?;
    if let Err(limit) = meter.spend(trial.states()) {
        return Ok(tried.unwrap_or(Answer::unknown(limit)));
    }
    match tried {
        Ok(answer) => return Ok(answer),
        Err(Limit::States) => {}
        Err(limit) => return Ok(Answer::unknown(limit)),
    }
    for width in [beam_width.min(16), beam_width] {
        let beam = Beam { width, within: u32::MAX, prune: true, held: 0 };
        let score = |state: &State<S>| promise(space.rules(), state).unwrap_or(0);
        match limited(beam.run(space, root, (meter.left() / 4).min(2000 * width as u64), meter, score))? {
            Ok(Some(line)) => return Ok(Answer::line(line)),
            Ok(None) => {}
            Err(limit) => return Ok(Answer::unknown(limit)),
        }
    }
    Ok(breadth_first(space, root, meter)?.unwrap_or_else(Answer::unknown))
}

fn breadth_first<S: Space>(
    space: &S,
    root: &State<S>,
    meter: &mut Meter,
) -> Result<Result<Answer<Move<S>>, Limit>, Fault> {
    let (graph, _) = Explore { first_win: true, ..Explore::default() }.run(space, root, meter)?;
    Ok(match (graph.wins.first(), graph.limit) {
        (Some(&win), _) => Ok(Answer::line(follow(space, root, &graph.way_to(win))?)),
        (None, Some(limit)) => Err(limit),
        (None, None) => Ok(Answer::impossible()),
    })
}
