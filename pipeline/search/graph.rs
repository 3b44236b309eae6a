//! Every reachable state and every move between them. Nothing is pruned, so what the graph lacks
//! the game cannot reach.

use std::cell::OnceCell;

use super::brood::{BROOD_BYTES, Brood};
use super::space::{Fault, Move, Space, State, Stop, legal, limited, state_bytes};
use super::store::Store;
use crate::game::{Key, Limit, Meter, Rules};

/// The distance of a state from which the graph holds no win.
pub(crate) const NO_WIN: u32 = u32::MAX;

/// Other threads join in once the graph has this many states, for layers this wide.
const BIG: usize = 1 << 17;
const WIDE: usize = 1 << 11;
/// The broods that they fill at a time.
const ROUND: usize = 32;
/// The parents of a brood that one thread both fills and numbers: few enough to stay in its cache.
const FEW: usize = 32;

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
    len: usize,
    /// Worked out when first asked for, by when a proof has let its keys go.
    parents: OnceCell<Vec<u32>>,
    /// For each expanded state, where its successors end in `successors`.
    ends: Vec<u32>,
    /// One for each legal move, in the moves' order.
    successors: Vec<u32>,
    /// How many of each state's last moves are no player's.
    outside: usize,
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
        let mut walk = Walk {
            explore: self,
            space,
            meter,
            graph: Graph { outside: space.outside_moves(), ..Graph::default() },
            store: Store::default(),
            next: Vec::new(),
            depth: 0,
            state_bytes: 0,
            widest: 0,
            names: Vec::new(),
            own: Brood::default(),
        };
        walk.graph.limit = limited(walk.run(root))?.err();
        Ok((walk.graph, walk.store))
    }

    /// Appends the key of a state that is `depth` moves from the root.
    #[inline(always)]
    pub(super) fn key<R: Rules>(self, rules: &R, state: &R::State, depth: u32, key: &mut Key) {
        if self.plain {
            key.push_hashed(state);
        } else {
            rules.key(state, key);
        }
        if self.count_moves {
            key.push(u64::from(depth));
        }
    }
}

/// One exploration, a layer at a time.
struct Walk<'a, S: Space> {
    explore: Explore,
    space: &'a S,
    meter: &'a mut Meter,
    graph: Graph,
    store: Store,
    /// The layer that is being found, and its distance from the root.
    next: Vec<State<S>>,
    depth: u32,
    state_bytes: usize,
    /// The bytes of the widest layer so far.
    widest: usize,
    names: Vec<String>,
    /// The brood that this thread fills for itself.
    own: Brood<State<S>>,
}

impl<S: Space> Walk<'_, S> {
    fn run(&mut self, root: &State<S>) -> Result<(), Stop> {
        let (rules, mut key) = (self.space.rules(), Key::default());
        self.explore.key(rules, root, 0, &mut key);
        self.store.insert(key.words());
        self.graph.add(rules, root, &mut self.names);
        let (mut layer, mut broods) = (vec![root.clone()], Vec::new());
        while !layer.is_empty() && !self.found() {
            (self.depth, self.state_bytes) = (self.depth + 1, state_bytes(&layer[0]));
            if S::SHARED && self.graph.len() >= BIG && layer.len() >= WIDE && rayon::current_num_threads() > 1
            {
                self.together(&layer, &mut broods)?;
            } else {
                self.alone(&layer)?;
            }
            layer.clear();
            std::mem::swap(&mut layer, &mut self.next);
        }
        Ok(())
    }

    /// Whether the first win was wanted, and is here.
    #[inline]
    fn found(&self) -> bool {
        self.explore.first_win && !self.graph.wins.is_empty()
    }

    fn alone(&mut self, states: &[State<S>]) -> Result<(), Stop> {
        let mut brood = std::mem::take(&mut self.own);
        for batch in states.chunks(S::BATCH.max(FEW)) {
            if self.found() {
                break;
            }
            let mut rest = &batch[..self.meter.left().min(batch.len() as u64) as usize];
            let cut_short = rest.len() < batch.len();
            if self.explore.within.is_none_or(|within| self.depth <= within) {
                self.space.expand(rest.iter())?;
            }
            while !rest.is_empty() {
                brood.fill(self.space.rules(), self.explore, self.depth, rest);
                rest = &rest[self.adopt(&mut brood)?..];
            }
            if cut_short && !self.found() {
                return Err(Limit::States.into());
            }
        }
        self.own = brood;
        Ok(())
    }

    /// While this thread numbers one round of broods, the others fill the next.
    fn together(&mut self, layer: &[State<S>], broods: &mut Vec<Brood<State<S>>>) -> Result<(), Stop> {
        broods.resize_with(2 * ROUND, Brood::default);
        let (mut ready, mut filling) = broods.split_at_mut(ROUND);
        // Parents for about half a brood, so that few are left over.
        let child_bytes = Brood::child_bytes(&layer[0]) + 8 * self.store.key(0).len();
        let branching = self.graph.successors.len() / self.graph.ends.len() + 1;
        let share = (BROOD_BYTES / 2 / (branching * child_bytes)).max(1);
        let (space, explore, depth) = (self.space, self.explore, self.depth);
        let mut before: &[State<S>] = &[];
        for round in layer.chunks(share * ROUND).chain([&[][..]]) {
            space.breed_during(explore, depth, round.chunks(share).zip(&mut *filling), || {
                before.chunks(share).zip(&mut *ready).try_for_each(|(states, brood)| {
                    let done = self.adopt(brood)?;
                    self.alone(&states[done..])
                })
            })?;
            if self.found() {
                break;
            }
            (before, ready, filling) = (round, filling, ready);
        }
        Ok(())
    }

    /// Adds a brood to the graph, and returns how many parents it had. Limits are checked here
    /// alone, a parent at a time, against figures that do not depend on the threads.
    fn adopt(&mut self, brood: &mut Brood<State<S>>) -> Result<usize, Stop> {
        let (rules, keys) = (self.space.rules(), brood.keys.words());
        let (mut start, mut key_start) = (0, 0);
        self.store.warm(brood.children.iter().map(|child| child.hash));
        for &end in &brood.ends {
            if self.found() {
                break;
            }
            self.widest = self.widest.max(self.next.len() * self.state_bytes);
            // A list's room is up to twice what it holds.
            let broods = if S::SHARED && self.graph.len() >= BIG { 4 * ROUND * BROOD_BYTES } else { 0 };
            let held = self.graph.bytes() + self.store.bytes() + self.space.bytes();
            self.meter.hold(held + 2 * self.widest + broods)?;
            self.meter.spend(1)?;
            let last = u32::try_from(self.graph.successors.len() + end - start).map_err(|_| Limit::Memory)?;
            for child in &mut brood.children[start..end] {
                let key = &keys[key_start..child.key_end as usize];
                key_start = child.key_end as usize;
                let (id, new) = self.store.insert_hashed(key, child.hash);
                self.graph.successors.push(id);
                if new && let Some(state) = child.state.take() {
                    self.graph.add(rules, &state, &mut self.names);
                    self.next.push(state);
                }
            }
            start = end;
            self.graph.ends.push(last);
        }
        Ok(brood.ends.len())
    }
}

impl Graph {
    #[inline]
    fn add<R: Rules>(&mut self, rules: &R, state: &R::State, names: &mut Vec<String>) {
        let id = self.len as u32;
        self.len += 1;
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
        20 * self.len + 8 * self.successors.len() + 4 * self.wins.len()
    }

    pub(crate) fn len(&self) -> usize {
        self.len
    }

    /// The state that each but the root was first reached from.
    pub(crate) fn parents(&self) -> &[u32] {
        self.parents.get_or_init(|| {
            let mut parents = vec![0; self.len];
            // Backwards, so that the first move to a state has the last word.
            for from in (0..self.ends.len() as u32).rev() {
                self.successors(from).iter().for_each(|&to| parents[to as usize] = from);
            }
            parents
        })
    }

    /// The states that each legal move leads to; none for a state that was never expanded.
    #[inline]
    pub(crate) fn successors(&self, id: u32) -> &[u32] {
        let id = id as usize;
        let Some(&end) = self.ends.get(id) else { return &[] };
        &self.successors[if id == 0 { 0 } else { self.ends[id - 1] as usize }..end as usize]
    }

    /// The states that a player can choose to go on to.
    #[inline]
    fn choices(&self, id: u32) -> &[u32] {
        let successors = self.successors(id);
        &successors[..successors.len().saturating_sub(self.outside)]
    }

    /// Whether each state has a win within the graph.
    ///
    /// Most moves lead to a later state, so a few sweeps from the last state to the first usually
    /// settle it, with no need to turn the moves round.
    pub(crate) fn alive(&self) -> Vec<bool> {
        let mut alive = vec![false; self.len()];
        self.wins.iter().for_each(|&win| alive[win as usize] = true);
        let (mut open, mut work): (Vec<_>, _) = ((0..self.len() as u32).rev().collect(), 0);
        while work < 4 * self.len() {
            let (before, mut kept) = (open.len(), 0);
            for place in 0..before {
                let id = open[place];
                let lives =
                    self.choices(id).iter().fold(alive[id as usize], |any, &to| any | alive[to as usize]);
                (alive[id as usize], open[kept]) = (lives, id);
                kept += usize::from(!lives);
            }
            if kept == before {
                return alive;
            }
            open.truncate(kept);
            work += before;
        }
        drop((alive, open));
        self.distances().into_iter().map(|distance| distance != NO_WIN).collect()
    }

    /// Each state's fewest moves to a win within the graph, or [`NO_WIN`].
    pub(crate) fn distances(&self) -> Vec<u32> {
        let mut distances = vec![NO_WIN; self.len()];
        if self.wins.is_empty() {
            return distances;
        }
        // A counting sort turns the moves round; `starts` counts down to where each list begins.
        let mut starts = vec![0_u32; self.len() + 1];
        for &to in (0..self.ends.len() as u32).flat_map(|from| self.choices(from)) {
            starts[to as usize] += 1;
        }
        for id in 1..starts.len() {
            starts[id] += starts[id - 1];
        }
        let mut predecessors = vec![0; self.successors.len()];
        for from in 0..self.ends.len() as u32 {
            for &to in self.choices(from) {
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

    /// The place of the move from its parent to `id` among that parent's legal moves.
    pub(crate) fn place(&self, id: u32) -> usize {
        let siblings = self.successors(self.parents()[id as usize]);
        siblings.iter().position(|&to| to == id).expect("a state is among its parent's successors")
    }

    /// The shortest way to a state, each move by its place among the legal ones.
    pub(crate) fn way_to(&self, mut id: u32) -> Vec<usize> {
        let mut places = Vec::new();
        while id != 0 {
            places.push(self.place(id));
            id = self.parents()[id as usize];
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

#[cfg(test)]
mod tests {
    use std::collections::HashSet;
    use std::sync::Mutex;
    use std::thread::{self, ThreadId};

    use super::super::space::{Local, Shared};
    use super::*;
    use crate::game::{Limits, scramble};

    /// A random graph. A few states have more moves than a brood holds, and some have none.
    #[derive(Default)]
    struct Maze {
        size: u32,
        most_moves: u32,
        /// The state whose moves panic.
        trap: Option<u32>,
        threads: Mutex<HashSet<ThreadId>>,
    }

    impl Rules for Maze {
        type State = u32;
        type Move = u32;

        fn start(&self) -> u32 {
            1
        }

        fn moves(&self, &state: &u32, moves: &mut Vec<u32>) {
            assert!(self.trap != Some(state), "trapped");
            if state.is_multiple_of(512) {
                self.threads.lock().unwrap().insert(thread::current().id());
            }
            let count = if state % 9973 == 7 { 6000 } else { state % (self.most_moves + 1) };
            moves.extend(0..count);
        }

        fn play(&self, state: &u32, mv: u32) -> u32 {
            scramble(scramble(*state ^ self.size).wrapping_add(mv)) % self.size
        }

        fn won(&self, state: &u32) -> bool {
            state % 1009 == 6
        }

        fn text(&self, _: &u32, mv: u32) -> String {
            mv.to_string()
        }

        fn broken(&self, state: &u32, names: &mut Vec<String>) {
            names.extend(state.is_multiple_of(5003).then(|| format!("rule {}", state % 11)));
        }
    }

    fn on_threads<T: Send>(threads: usize, work: impl FnOnce() -> T + Send) -> T {
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(work)
    }

    #[test]
    fn threads_change_neither_a_graph_nor_where_a_limit_stops_it() {
        let free = Limits::default();
        for (limits, limit) in [
            (free, None),
            (free.with_states(200_001), Some(Limit::States)),
            (Limits { memory: 40 << 20, ..free }, Some(Limit::Memory)),
        ] {
            let [one, three] = [1, 3].map(|threads| {
                let space = Shared(Maze { size: 600_000, most_moves: 6, ..Maze::default() });
                let mut meter = Meter::new(limits);
                let (graph, _) =
                    on_threads(threads, || Explore::default().run(&space, &1, &mut meter)).unwrap();
                assert_eq!(graph.limit, limit);
                assert!(graph.len() > 2 * BIG && !graph.broken.is_empty());
                assert_eq!(space.0.threads.lock().unwrap().len() > 1, threads > 1);
                (meter.states(), graph.len, graph.ends, graph.successors, graph.wins, graph.broken)
            });
            assert!(one == three, "the graphs differ under {limits:?}");
        }
    }

    #[test]
    fn a_panic_on_another_thread_comes_again_on_the_caller() {
        let explore = |maze| Explore::default().run(&Shared(maze), &1, &mut Meter::new(Limits::default()));
        let maze = |trap| Maze { size: 400_000, most_moves: 6, trap, ..Maze::default() };
        let (graph, _) = explore(maze(None)).unwrap();
        let way = follow(&Local(maze(None)), &1, &graph.way_to(2 * BIG as u32)).unwrap();
        let trap = way.into_iter().fold(1, |state, mv| maze(None).play(&state, mv));
        let panic = on_threads(2, || std::panic::catch_unwind(|| explore(maze(Some(trap))).is_ok()));
        assert_eq!(panic.unwrap_err().downcast_ref(), Some(&"trapped"));
    }

    #[test]
    fn sweeps_find_the_states_that_have_a_distance() {
        for (size, most_moves) in (1000..1040).zip([2, 3, 4, 6].into_iter().cycle()) {
            let space = Local(Maze { size, most_moves, ..Maze::default() });
            let (graph, _) = Explore::default().run(&space, &7, &mut Meter::new(Limits::default())).unwrap();
            let reach: Vec<_> = graph.distances().into_iter().map(|distance| distance != NO_WIN).collect();
            assert!(reach.contains(&true) && reach.contains(&false));
            assert_eq!(graph.alive(), reach);
        }
    }
}
