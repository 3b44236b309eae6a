//! Beam search. It finds a win quickly, and its failure proves nothing.

use std::cmp::Reverse;

use super::space::{Move, Space, State, Stop, key_of, needs, state_bytes};
use super::store::Store;
use crate::game::{Key, Meter, Rules};

/// How one beam search runs.
#[derive(Clone, Copy)]
pub(crate) struct Beam {
    /// How many states survive each move.
    pub(crate) width: usize,
    /// The most moves that a win may take.
    pub(crate) within: u32,
    /// Whether states that the lower bound rules out are dropped. A weak searcher goes without.
    pub(crate) prune: bool,
    /// Bytes that other searches hold meanwhile.
    pub(crate) held: usize,
}

impl Beam {
    /// Looks for a win from `root`, keeping at each depth the unseen states that `score` likes
    /// best. It gives up once `allowance` states are spent.
    pub(crate) fn run<S: Space>(
        self,
        space: &S,
        root: &State<S>,
        allowance: u64,
        meter: &mut Meter,
        mut score: impl FnMut(&State<S>) -> i64,
    ) -> Result<Option<Vec<Move<S>>>, Stop> {
        let rules = space.rules();
        if rules.won(root) {
            return Ok(Some(Vec::new()));
        }
        let give_up = meter.states().saturating_add(allowance);
        let (mut seen, mut key) = (Store::default(), Key::default());
        seen.insert(key_of(rules, root, &mut key));
        // For each depth, how each of its states was reached from the depth before.
        let mut trail: Vec<Vec<(u32, Move<S>)>> = Vec::new();
        let (mut layer, mut next) = (vec![root.clone()], Vec::new());
        let (mut moves, mut children) = (Vec::new(), Vec::new());
        let (state_bytes, step_bytes) = (state_bytes(root), size_of::<(i64, u32, u32, Move<S>)>());

        for left in (0..self.within).rev() {
            if layer.is_empty() || meter.states() + layer.len() as u64 > give_up {
                break;
            }
            space.expand(layer.iter())?;
            let held = self.held
                + space.bytes()
                + seen.bytes()
                + (seen.len() * step_bytes)
                + 2 * layer.len() * state_bytes;
            children.clear();
            for (parent, state) in layer.iter().enumerate() {
                meter.spend(1)?;
                meter.hold(held + children.len() * (step_bytes + state_bytes))?;
                moves.clear();
                rules.moves(state, &mut moves);
                for &mv in moves.iter().filter(|&&mv| !rules.redundant(state, mv)) {
                    let child = rules.play(state, mv);
                    if rules.won(&child) {
                        return Ok(Some(line_to(&trail, parent, mv)));
                    }
                    if !self.prune || needs(rules, &child) <= left {
                        children.push((Reverse(score(&child)), children.len() as u32, parent as u32, mv));
                    }
                }
            }

            // Only the best few need sorting, unless many of them turn out to have been seen.
            let mut steps = Vec::new();
            let mut rest = &mut children[..];
            while steps.len() < self.width && !rest.is_empty() {
                let take = rest.len().min(self.width.saturating_mul(3));
                rest.select_nth_unstable_by_key(take - 1, |child| (child.0, child.1));
                let best;
                (best, rest) = rest.split_at_mut(take);
                best.sort_unstable_by_key(|child| (child.0, child.1));
                for &mut (_, _, parent, mv) in best {
                    let child = rules.play(&layer[parent as usize], mv);
                    if seen.insert(key_of(rules, &child, &mut key)).1 {
                        next.push(child);
                        steps.push((parent, mv));
                        if steps.len() == self.width {
                            break;
                        }
                    }
                }
            }
            trail.push(steps);
            layer.clear();
            std::mem::swap(&mut layer, &mut next);
        }
        Ok(None)
    }
}

fn line_to<M: Copy>(trail: &[Vec<(u32, M)>], mut place: usize, last: M) -> Vec<M> {
    let mut line = vec![last];
    for steps in trail.iter().rev() {
        let (parent, mv) = steps[place];
        line.push(mv);
        place = parent as usize;
    }
    line.reverse();
    line
}
