//! Looking for a second solution with nothing but the rules, to check a game's own claim that there
//! is only one.
//!
//! Two won states need not be two solutions: in minesweeper they may differ only in their flags. So
//! each winning line is first stripped of the moves that it can win without. Two stripped lines are
//! different solutions if they have different moves and end in states with different keys.

use super::breadth_first::BreadthFirst;
use super::graph::follow;
use super::query::{legal, texts_of};
use super::space::{Space, State};
use super::stop::Stop;
use crate::game::{Key, Limit, Meter, Rules};

/// The most won states that are compared.
const MOST_WINS: usize = 2000;

/// Whether two different solutions take at most `within` moves each.
pub(crate) fn has_two_solutions<S: Space>(
    space: &S,
    root: &State<S>,
    within: Option<u32>,
    meter: &mut Meter,
) -> Result<bool, Stop> {
    let search = BreadthFirst { within, whole_states: true, ..BreadthFirst::default() };
    let (rules, graph) = (space.rules(), search.run(space, root, meter)?.0);
    let mut first = None;
    for &win in graph.wins.iter().take(MOST_WINS) {
        let (line, end) = stripped(rules, root, follow(space, root, &graph.way_to(win))?);
        let (mut moves, mut key) = (texts_of(rules, root.clone(), &line), Key::default());
        moves.sort_unstable();
        rules.key(&end, &mut key);
        match &first {
            None => first = Some((moves, key)),
            Some(first) if first.0 != moves && first.1 != key => return Ok(true),
            Some(_) => {}
        }
    }
    match graph.limit {
        Some(limit) => Err(limit.into()),
        None if graph.wins.len() > MOST_WINS => Err(Limit::States.into()),
        None => Ok(false),
    }
}

/// A winning line without the moves that it does not need, and the state that it ends in.
fn stripped<R: Rules>(rules: &R, root: &R::State, mut line: Vec<R::Move>) -> (Vec<R::Move>, R::State) {
    let mut moves = Vec::new();
    let mut wins = |line: &[R::Move]| {
        let play = |state: R::State, mv: &R::Move| {
            legal(rules, &state, &mut moves);
            moves.contains(mv).then(|| rules.play(&state, *mv))
        };
        line.iter().try_fold(root.clone(), play).is_some_and(|end| rules.won(&end))
    };
    for place in (0..line.len()).rev() {
        let mv = line.remove(place);
        if !wins(&line) {
            line.insert(place, mv);
        }
    }
    let end = line.iter().fold(root.clone(), |state, &mv| rules.play(&state, mv));
    (line, end)
}
