//! Hint tables: the next move for each board that a player is likely to see.

use std::collections::{BTreeMap, HashMap};

use super::query::legal;
use super::solve::{BEAM_WIDTH, solve};
use super::space::{Move, Space, State};
use super::stop::{Fault, Stop};
use crate::game::{Limit, Limits, Meter, Outcome, Rules};

/// For each key, the next move, or `None` where the game is proved lost. Of a key that is absent
/// nothing is known.
pub(crate) type Hints = BTreeMap<String, Option<String>>;

/// The most entries in one level's table.
pub(crate) const MOST_HINTS: usize = 200_000;

/// A state's key: the game's key for the board and, on a budget, `/` and the moves left.
pub(crate) fn hint_key<R: Rules>(rules: &R, state: &R::State, left: Option<u32>) -> Result<String, Fault> {
    let board = rules
        .hint_key(state)
        .ok_or_else(|| Fault("the game has no `hint_key`, which hints need".to_owned()))?;
    Ok(match left {
        Some(left) => format!("{board}/{left}"),
        None => board,
    })
}

/// The table for the solution, for every state within `wrong_moves` moves of it, and for the way
/// from each of those to a win. `limits` hold for each state. It needs a session of real states.
/// `None` if it would have more than [`MOST_HINTS`] entries.
pub(crate) fn build<S: Space>(
    space: &S,
    root: &State<S>,
    solution: &[Move<S>],
    budget: Option<u32>,
    wrong_moves: u32,
    limits: Limits,
) -> Result<Option<Hints>, Stop> {
    let rules = space.rules();
    let mut table = Table { rules, hints: Hints::new(), boards: HashMap::new() };
    let mut layer = table.add_line(root.clone(), budget, solution)?;
    let mut visited: std::collections::HashSet<String> = table.hints.keys().cloned().collect();
    let mut moves = Vec::new();
    for _ in 0..wrong_moves {
        let mut next = Vec::new();
        space.expand_with_texts(layer.iter().map(|(state, _)| state))?;
        if S::BATCH > 1 {
            let mut children = Vec::new();
            for (state, _) in layer.iter().filter(|(_, left)| *left != Some(0)) {
                legal(rules, state, &mut moves);
                children.extend(moves.iter().map(|&mv| rules.play(state, mv)));
            }
            space.expand_with_texts(children.iter())?;
        }
        for (state, left) in layer.into_iter().filter(|(_, left)| *left != Some(0)) {
            let left = left.map(|left| left - 1);
            legal(rules, &state, &mut moves);
            for child in moves.iter().map(|&mv| rules.play(&state, mv)).filter(|child| !rules.won(child)) {
                let key = table.key(&child, left)?;
                if !visited.insert(key.clone()) {
                    continue;
                }
                let is_known = table.hints.contains_key(&key);
                if !is_known {
                    match solve(space, &child, left, BEAM_WIDTH, &mut Meter::new(limits))?.outcome {
                        Outcome::Won { line, .. } => _ = table.add_line(child.clone(), left, &line)?,
                        Outcome::Impossible => _ = table.hints.insert(key, None),
                        Outcome::Unknown(Limit::States) => {}
                        Outcome::Unknown(limit) => return Err(limit.into()),
                    }
                }
                if visited.len().max(table.hints.len()) > MOST_HINTS {
                    return Ok(None);
                }
                next.push((child, left));
            }
        }
        if next.is_empty() {
            break;
        }
        layer = next;
    }
    Ok(Some(table.hints))
}

struct Table<'r, R: Rules> {
    rules: &'r R,
    hints: Hints,
    /// The legal moves under each key, which must not differ between the boards that share it.
    boards: HashMap<String, Vec<String>>,
}

/// A state and the moves left in it.
type Position<R> = (<R as Rules>::State, Option<u32>);

impl<R: Rules> Table<'_, R> {
    fn key(&mut self, state: &R::State, left: Option<u32>) -> Result<String, Fault> {
        let (key, mut moves) = (hint_key(self.rules, state, left)?, Vec::new());
        legal(self.rules, state, &mut moves);
        let mut texts: Vec<String> = moves.into_iter().map(|mv| self.rules.text(state, mv)).collect();
        texts.sort_unstable();
        if self.boards.get(&key).is_some_and(|known| *known != texts) {
            return Err(Fault(format!(
                "two boards with other legal moves share the hint key `{key}`; give the game a `hint_key` that folds nothing"
            )));
        }
        self.boards.insert(key.clone(), texts);
        Ok(key)
    }

    /// Enters a winning line as far as the first state that has an entry, from which the table
    /// wins already. Returns the states that it entered.
    fn add_line(
        &mut self,
        mut state: R::State,
        mut left: Option<u32>,
        line: &[R::Move],
    ) -> Result<Vec<Position<R>>, Fault> {
        let (mut entries, mut entered) = (Vec::new(), Vec::new());
        for &mv in line {
            let key = self.key(&state, left)?;
            if matches!(self.hints.get(&key), Some(Some(_))) {
                break;
            }
            entries.push((key, Some(self.rules.text(&state, mv))));
            let next = self.rules.play(&state, mv);
            entered.push((std::mem::replace(&mut state, next), left));
            left = left.map(|left| left.saturating_sub(1));
        }
        // Where a line passes a state twice the later entry wins, which cuts the loop out.
        self.hints.extend(entries);
        Ok(entered)
    }
}

/// Plays from `root` by the table alone. Returns the moves of the win, or what went wrong.
pub(crate) fn follow<R: Rules>(
    rules: &R,
    root: R::State,
    budget: Option<u32>,
    hints: &Hints,
) -> Result<Result<Vec<String>, String>, Fault> {
    let (mut state, mut played) = (root, Vec::new());
    while !rules.won(&state) {
        let (made, left) = (played.len(), budget.map(|budget| budget - played.len() as u32));
        if left == Some(0) || made > hints.len() {
            return Ok(Err(format!("its hints have not won after {made} moves")));
        }
        let key = hint_key(rules, &state, left)?;
        let Some(Some(text)) = hints.get(&key) else {
            return Ok(Err(format!("its hints have no move for `{key}`, after {made} moves")));
        };
        let Some(mv) = rules.parse(&state, text) else {
            return Ok(Err(format!("its hint `{text}` for `{key}` is not a legal move")));
        };
        state = rules.play(&state, mv);
        played.push(text.clone());
    }
    Ok(Ok(played))
}
