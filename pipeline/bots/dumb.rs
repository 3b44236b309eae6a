//! Bots with one fixed habit. A level that every one of them wins asks for no thought.
//!
//! None of them returns to a state that it has been in, since it would only go round again.

use super::judge::Judge;
use super::visited::Visited;
use crate::game::{Rng, Rules};
use crate::search::graph::unsteady;
use crate::search::space::{Fault, Space, State, legal};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Habit {
    First,
    Last,
    /// The first move that sets off a cascade, or else the first move.
    Match,
    /// The first of the moves that look best.
    Greedy,
    /// `Greedy`, kept to the half of the board nearest one corner.
    Corner(usize),
}

/// Whether the bot wins in at most `most` moves; `None` if the game gives its habit no meaning.
pub(crate) fn wins<S: Space>(
    space: &S,
    root: &State<S>,
    habit: Habit,
    most: u32,
) -> Result<Option<bool>, Fault> {
    let rules = space.rules();
    let (mut moves, mut scores, mut rng) = (Vec::new(), Vec::new(), Rng::new(0));
    legal(rules, root, &mut moves);
    let applies = match habit {
        Habit::Match => moves.first().is_some_and(|&mv| rules.cascade(root, mv).is_some()),
        Habit::Corner(corner) => moves.first().is_some_and(|&mv| rules.in_corner(root, mv, corner).is_some()),
        _ => true,
    };
    if !applies {
        return Ok(None);
    }

    let mut judge = Judge::new(space, root)?;
    let (mut state, mut visited) = (root.clone(), Visited::default());
    for _ in 0..most {
        visited.push(judge.mark(&state));
        legal(rules, &state, &mut moves);
        if moves.is_empty() {
            break;
        }
        let mut seen = [(state.clone(), rng.next_u32())];
        if judge.hidden && !matches!(habit, Habit::First | Habit::Last) {
            space.guess(&mut seen)?;
        }
        let mut seen_moves = Vec::new();
        legal(rules, &seen[0].0, &mut seen_moves);
        if seen_moves.len() != moves.len() {
            return Err(if judge.hidden { super::imperfect::bad_guess() } else { unsteady() });
        }
        scores.clear();
        match habit {
            Habit::First => scores.resize(moves.len(), 0),
            Habit::Last => scores.extend(0..moves.len() as i64),
            Habit::Match => {
                scores.extend(seen_moves.iter().map(|&mv| i64::from(rules.cascade(&seen[0].0, mv) > Some(0))))
            }
            Habit::Greedy | Habit::Corner(_) => {
                judge.ready(&seen)?;
                judge.score(&seen[0].0, &seen_moves, &mut rng, &mut scores)?;
            }
        }
        let mut liked: Vec<usize> = (0..moves.len()).collect();
        if let Habit::Corner(corner) = habit {
            liked.retain(|&place| rules.in_corner(&state, moves[place], corner) == Some(true));
        }
        liked.sort_by_key(|&place| std::cmp::Reverse(scores[place]));
        let mut options = liked.into_iter().map(|place| rules.play(&state, moves[place]));
        let Some(next) = options.find(|next| !visited.contains(judge.mark(next))) else { break };
        state = next;
    }
    Ok(Some(rules.won(&state)))
}
