//! "Can this state still win in so many moves?", asked many times of one level.
//!
//! Answers are remembered, and a search ends as soon as it meets a state that is known to win. A
//! game that has no way to rank its states is explored breadth first instead, as far as the limits allow.

use super::breadth_first::{BreadthFirst, Purpose};
use super::exact::{Exact, FAR, Want};
use super::graph::NO_WIN;
use super::query::{heuristic, key_of, lower_bound};
use super::space::{Move, Space, State};
use super::stop::Stop;
use super::store::Store;
use crate::game::{Key, Limit, Limits, Meter, Rules};

/// The moves left where there is no budget.
pub(crate) const UNLIMITED: u32 = 2 * FAR;

#[derive(Clone, Copy)]
struct Bounds {
    /// A win in this many moves exists.
    wins_in: u32,
    /// No win in fewer than this many does.
    at_least: u32,
}

pub(crate) struct Oracle<'s, S: Space> {
    space: &'s S,
    store: Store,
    known: Vec<Bounds>,
    meter: Meter,
    /// The states that one question may take, so that a hard one leaves some for the rest.
    allowance: u64,
    key: Key,
}

impl<'s, S: Space> Oracle<'s, S> {
    /// An oracle for states that are reached from `root` within a budget, which `solution` meets.
    pub(crate) fn new(
        space: &'s S,
        root: &State<S>,
        solution: &[Move<S>],
        within: Option<u32>,
        limits: Limits,
    ) -> Result<Self, Stop> {
        let (mut store, mut known) = (Store::default(), Vec::new());
        if heuristic(space.rules(), root).is_none() {
            let graph;
            (graph, store) = BreadthFirst { within, purpose: Purpose::Distances, ..BreadthFirst::default() }
                .run(space, root, &mut Meter::new(limits))?;
            if let Some(limit @ (Limit::Time | Limit::Memory)) = graph.limit {
                return Err(limit.into());
            }
            // A finished graph holds every line that a state has the moves left for.
            let whole = graph.limit.is_none();
            known.extend(
                graph
                    .distances()
                    .into_iter()
                    .map(|wins_in| Bounds { wins_in, at_least: if whole { wins_in } else { 0 } }),
            );
        }
        let (meter, allowance) = (Meter::new(limits), (limits.states / 100).max(1));
        let mut oracle = Self { space, store, known, meter, allowance, key: Key::default() };
        oracle.learn(root, solution, 0);
        Ok(oracle)
    }

    /// Holds the searches that answer questions to these limits, all together.
    pub(crate) fn with_effort(self, limits: Limits) -> Self {
        Self { meter: Meter::new(limits), allowance: (limits.states / 40).max(1), ..self }
    }

    pub(crate) fn bytes(&self) -> usize {
        self.store.bytes() + size_of_val(&self.known[..])
    }

    /// The length of the shortest win that is known from a state, without searching.
    pub(crate) fn distance(&mut self, state: &State<S>) -> Option<u32> {
        let id = self.store.find(key_of(self.space.rules(), state, &mut self.key))?;
        Some(self.known[id as usize].wins_in).filter(|&moves| moves != NO_WIN)
    }

    /// Whether `state` can win in `left` moves; `None` if the state limit leaves it open.
    pub(crate) fn wins(&mut self, state: &State<S>, left: u32) -> Result<Option<bool>, Stop> {
        let rules = self.space.rules();
        if rules.won(state) {
            return Ok(Some(true));
        }
        if lower_bound(rules, state) > left {
            return Ok(Some(false));
        }
        if let Some(id) = self.store.find(key_of(rules, state, &mut self.key)) {
            let known = self.known[id as usize];
            if known.wins_in <= left || known.at_least > left {
                return Ok(Some(known.wins_in <= left));
            }
        }

        // Half is for what it knows, and half for the search that it is about to make.
        self.meter.hold(2 * self.bytes())?;
        let mut search = Exact::new(self.space, state, left, Want::Any);
        let Self { store, known, key, meter, .. } = self;
        let ended = search.run_to(self.allowance, meter, |rules, state, left| {
            rules.won(state)
                || lower_bound(rules, state) <= left
                    && store
                        .find(key_of(rules, state, key))
                        .is_some_and(|id| known[id as usize].wins_in <= left)
        });
        match (search.best(), ended) {
            (Some(line), _) => {
                let end = line.iter().fold(state.clone(), |state, &mv| rules.play(&state, mv));
                let rest = self.distance(&end).filter(|_| !rules.won(&end)).unwrap_or(0);
                self.learn(state, line, rest);
                Ok(Some(true))
            }
            (None, Ok(true)) => {
                for (key, depth) in search.reached() {
                    let known = entry(&mut self.store, &mut self.known, key);
                    known.at_least = known.at_least.max(if left >= FAR { NO_WIN } else { left - depth + 1 });
                }
                Ok(Some(false))
            }
            (None, Ok(false) | Err(Stop::Limit(Limit::States))) => Ok(None),
            (None, Err(stop)) => Err(stop),
        }
    }

    /// Notes that `line` leads from `state` to a state that wins in `rest` more moves.
    fn learn(&mut self, state: &State<S>, line: &[Move<S>], rest: u32) {
        let (rules, mut state) = (self.space.rules(), state.clone());
        for (made, &mv) in line.iter().enumerate() {
            let known = entry(&mut self.store, &mut self.known, key_of(rules, &state, &mut self.key));
            known.wins_in = known.wins_in.min((line.len() - made) as u32 + rest);
            state = rules.play(&state, mv);
        }
    }
}

fn entry<'k>(store: &mut Store, known: &'k mut Vec<Bounds>, key: &[u64]) -> &'k mut Bounds {
    let (id, new) = store.insert(key);
    if new {
        known.push(Bounds { wins_in: NO_WIN, at_least: 0 });
    }
    &mut known[id as usize]
}
