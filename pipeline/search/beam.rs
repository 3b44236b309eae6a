//! Beam search. It finds a win quickly, and its failure proves nothing.

use std::cmp::Reverse;

use super::memory::state_bytes;
use super::query::{key_of, lower_bound};
use super::space::{Move, Space, State, expand_in_time};
use super::stop::Stop;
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
            expand_in_time(space, layer.iter(), meter)?;
            let held = self.held
                + space.bytes()
                + seen.bytes()
                + (seen.len() * step_bytes)
                + layer.len() * state_bytes;
            children.clear();
            for (parent, state) in layer.iter().enumerate() {
                meter.spend(1)?;
                meter.hold(
                    held + children.len() * step_bytes + children.len().min(self.width) * state_bytes,
                )?;
                moves.clear();
                rules.moves(state, &mut moves);
                for &mv in moves.iter().filter(|&&mv| !rules.redundant(state, mv)) {
                    let child = rules.play(state, mv);
                    if rules.won(&child) {
                        return Ok(Some(line_to(&trail, parent, mv)));
                    }
                    if !self.prune || lower_bound(rules, &child) <= left {
                        children.push((Reverse(score(&child)), children.len() as u32, parent as u32, mv));
                    }
                }
            }

            let mut steps = Vec::new();
            let mut keep = |child: State<S>, step| {
                if seen.insert(key_of(rules, &child, &mut key)).1 {
                    next.push(child);
                    steps.push(step);
                }
                steps.len() == self.width
            };
            let (mut outlines, mut variants) = (Outlines::default(), Vec::new());
            let (mut rest, mut full) = (&mut children[..], false);
            // Only the best few need sorting, unless many of them turn out to have been seen.
            while !full && !rest.is_empty() {
                let take = rest.len().min(self.width.saturating_mul(3).max(variants.len()));
                rest.select_nth_unstable_by_key(take - 1, |child| (child.0, child.1));
                let best;
                (best, rest) = rest.split_at_mut(take);
                best.sort_unstable_by_key(|child| (child.0, child.1));
                full = best.iter().any(|&(_, _, parent, mv)| {
                    let child = rules.play(&layer[parent as usize], mv);
                    match rules.outline(&child).filter(|_| self.prune).map_or(0, |id| outlines.count(id)) {
                        0 => return keep(child, (parent, mv)),
                        better => variants.push((better, parent, mv)),
                    }
                    false
                });
            }
            if !full {
                variants.sort_by_key(|variant| variant.0);
                for (_, parent, mv) in variants {
                    if keep(rules.play(&layer[parent as usize], mv), (parent, mv)) {
                        break;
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

/// How often each [`Rules::outline`] has turned up at one depth.
#[derive(Default)]
struct Outlines {
    known: Store,
    counts: Vec<u32>,
}

impl Outlines {
    /// Counts an outline, and returns how often it came before.
    fn count(&mut self, outline: u64) -> u32 {
        let id = self.known.insert(&[outline]).0 as usize;
        self.counts.resize(self.known.len(), 0);
        self.counts[id] += 1;
        self.counts[id] - 1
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
