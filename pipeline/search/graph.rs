//! Every reachable state and every move between them. Nothing is pruned, so what the graph lacks
//! the game cannot reach.

use super::space::{Fault, Move, Space, State, Stop, legal, limited, state_bytes};
use super::store::Store;
use crate::game::{Key, Limit, Meter, Rules};

/// The distance of a state from which the graph holds no win.
pub(crate) const NO_WIN: u32 = u32::MAX;

/// How states are told apart, and where exploring stops.
#[derive(Clone, Copy, Default)]
pub(crate) struct Explore {
    /// No move past this many is legal.
    pub(crate) within: Option<u32>,
    /// Whether a board reached after more moves is another state, as it is to a player on a budget.
    pub(crate) count_moves: bool,
    /// Whether to compare whole states and ignore the game's keys.
    pub(crate) plain: bool,
    /// Whether to stop at the first win, and leave the graph unfinished with no limit to blame.
    pub(crate) first_win: bool,
}

/// States are numbered breadth first from the root, which is 0.
#[derive(Default)]
pub(crate) struct Graph {
    /// The state that each was first reached from.
    pub(crate) parents: Vec<u32>,
    /// For each expanded state, where its successors end in `successors`.
    ends: Vec<u32>,
    /// One for each legal move, in the moves' order.
    successors: Vec<u32>,
    /// The won states, nearest first.
    pub(crate) wins: Vec<u32>,
    /// Each invariant that fails, with the nearest state in which it does.
    pub(crate) broken: Vec<(String, u32)>,
    /// The limit that left the graph unfinished.
    pub(crate) limit: Option<Limit>,
}

impl Explore {
    /// Explores from `root`, and returns the graph with its states' keys.
    pub(crate) fn run<S: Space>(
        self,
        space: &S,
        root: &State<S>,
        meter: &mut Meter,
    ) -> Result<(Graph, Store), Fault> {
        let (mut graph, mut store) = (Graph::default(), Store::default());
        graph.limit = limited(self.fill(space, root, meter, &mut graph, &mut store))?.err();
        Ok((graph, store))
    }

    #[inline]
    fn key<'k, R: Rules>(self, rules: &R, state: &R::State, depth: u32, key: &'k mut Key) -> &'k [u64] {
        key.clear();
        if self.plain {
            key.push_hashed(state);
        } else {
            rules.key(state, key);
        }
        if self.count_moves {
            key.push(u64::from(depth));
        }
        key.words()
    }

    fn fill<S: Space>(
        self,
        space: &S,
        root: &State<S>,
        meter: &mut Meter,
        graph: &mut Graph,
        store: &mut Store,
    ) -> Result<(), Stop> {
        let rules = space.rules();
        let (mut key, mut moves, mut names) = (Key::default(), Vec::new(), Vec::new());
        store.insert(self.key(rules, root, 0, &mut key));
        graph.add(rules, root, 0, &mut names);
        let (mut layer, mut next) = (vec![root.clone()], Vec::new());
        let (mut depth, mut widest) = (0, 0);
        while !layer.is_empty() {
            let spent = self.within == Some(depth);
            depth += 1;
            let state_bytes = state_bytes(&layer[0]);
            for batch in layer.chunks(S::BATCH) {
                if !spent {
                    space.expand(batch.iter().take(usize::try_from(meter.left()).unwrap_or(usize::MAX)))?;
                }
                for state in batch {
                    if self.first_win && !graph.wins.is_empty() {
                        return Ok(());
                    }
                    widest = widest.max(layer.len().max(next.len()) * state_bytes);
                    meter.hold(graph.bytes() + store.bytes() + 2 * widest + space.bytes())?;
                    meter.spend(1)?;
                    let parent = graph.ends.len() as u32;
                    if !spent {
                        legal(rules, state, &mut moves);
                        for &mv in &moves {
                            let child = rules.play(state, mv);
                            let (id, new) = store.insert(self.key(rules, &child, depth, &mut key));
                            graph.successors.push(id);
                            if new {
                                graph.add(rules, &child, parent, &mut names);
                                next.push(child);
                            }
                        }
                    }
                    graph.ends.push(u32::try_from(graph.successors.len()).map_err(|_| Limit::Memory)?);
                }
            }
            layer.clear();
            std::mem::swap(&mut layer, &mut next);
        }
        Ok(())
    }
}

impl Graph {
    #[inline]
    fn add<R: Rules>(&mut self, rules: &R, state: &R::State, parent: u32, names: &mut Vec<String>) {
        let id = self.parents.len() as u32;
        self.parents.push(parent);
        if rules.won(state) {
            self.wins.push(id);
        }
        rules.broken(state, names);
        while let Some(name) = names.pop() {
            if self.broken.len() < 1000 && self.broken.iter().all(|(known, _)| *known != name) {
                self.broken.push((name, id));
            }
        }
    }

    /// The bytes held, with the room that [`Graph::distances`] will need.
    #[inline]
    fn bytes(&self) -> usize {
        20 * self.parents.len() + 8 * self.successors.len() + 4 * self.wins.len()
    }

    pub(crate) fn len(&self) -> usize {
        self.parents.len()
    }

    /// The states that each legal move leads to; none for a state that was never expanded.
    #[inline]
    pub(crate) fn successors(&self, id: u32) -> &[u32] {
        let id = id as usize;
        let Some(&end) = self.ends.get(id) else { return &[] };
        &self.successors[if id == 0 { 0 } else { self.ends[id - 1] as usize }..end as usize]
    }

    /// Each state's fewest moves to a win within the graph, or [`NO_WIN`].
    pub(crate) fn distances(&self) -> Vec<u32> {
        let mut distances = vec![NO_WIN; self.len()];
        if self.wins.is_empty() {
            return distances;
        }
        // A counting sort turns the moves round; `starts` counts down to where each list begins.
        let mut starts = vec![0_u32; self.len() + 1];
        for &to in &self.successors {
            starts[to as usize] += 1;
        }
        for id in 1..starts.len() {
            starts[id] += starts[id - 1];
        }
        let mut predecessors = vec![0; self.successors.len()];
        for from in 0..self.ends.len() as u32 {
            for &to in self.successors(from) {
                starts[to as usize] -= 1;
                predecessors[starts[to as usize] as usize] = from;
            }
        }
        let mut queue = self.wins.clone();
        queue.iter().for_each(|&win| distances[win as usize] = 0);
        let mut done = 0;
        while let Some(&to) = queue.get(done) {
            done += 1;
            let to = to as usize;
            for &from in &predecessors[starts[to] as usize..starts[to + 1] as usize] {
                if distances[from as usize] == NO_WIN {
                    distances[from as usize] = distances[to] + 1;
                    queue.push(from);
                }
            }
        }
        distances
    }

    /// The place of the move from `parents[id]` to `id` among that parent's legal moves.
    pub(crate) fn place(&self, id: u32) -> usize {
        let siblings = self.successors(self.parents[id as usize]);
        siblings.iter().position(|&to| to == id).expect("a state is among its parent's successors")
    }

    /// The shortest way to a state, each move by its place among the legal ones.
    pub(crate) fn way_to(&self, mut id: u32) -> Vec<usize> {
        let mut places = Vec::new();
        while id != 0 {
            places.push(self.place(id));
            id = self.parents[id as usize];
        }
        places.reverse();
        places
    }
}

/// The moves of a way that [`Graph::way_to`] gave.
pub(crate) fn follow<S: Space>(space: &S, root: &State<S>, way: &[usize]) -> Result<Vec<Move<S>>, Fault> {
    let (rules, mut state, mut moves) = (space.rules(), root.clone(), Vec::new());
    let step = |&place: &usize| {
        legal(rules, &state, &mut moves);
        let mv = *moves.get(place).ok_or_else(unsteady)?;
        state = rules.play(&state, mv);
        Ok(mv)
    };
    way.iter().map(step).collect()
}

pub(crate) fn unsteady() -> Fault {
    Fault("the same state had other moves the second time: the rules must be deterministic".to_owned())
}
