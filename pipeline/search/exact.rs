//! A* search. Run to its end, it proves the shortest win, or that there is none.
//!
//! Children are lazy: the queue holds a parent and a move, and a child is keyed and
//! stored only if its turn comes. Most children of a well-bounded game never get one. A state that
//! is reached again in fewer moves is reopened, so the bound must be admissible but need not be consistent.

use super::memory::state_bytes;
use super::query::{key_of, lower_bound};
use super::space::{Move, Space, State, expand_in_time};
use super::stop::Stop;
use super::store::Store;
use crate::game::{Key, Meter, Rules};

/// Which win the search is after.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Want {
    Shortest,
    /// Any within the budget: states nearest a win go first, however they were reached.
    Any,
}

/// A budget of this many moves or more is as good as none.
pub(crate) const FAR: u32 = 1 << 30;

/// Estimates above this share a queue, which keeps a wild bound from costing memory.
const RANKS: u32 = 1 << 20;

struct Node<S: Space> {
    state: State<S>,
    /// The node before this one and the move from there; `None` at the root.
    from: Option<(u32, Move<S>)>,
    depth: u32,
}

/// A stack for each rank, so that ties go deep first.
struct Queues<T> {
    stacks: Vec<Vec<T>>,
    /// No stack before this one holds anything.
    rank: usize,
    waiting: usize,
    most_waiting: usize,
}

impl<T> Queues<T> {
    #[inline(always)]
    fn push(&mut self, rank: u32, child: T) {
        let rank = rank as usize;
        if rank >= self.stacks.len() {
            self.stacks.resize_with(rank + 1, Vec::new);
        }
        self.stacks[rank].push(child);
        self.rank = self.rank.min(rank);
        self.waiting += 1;
    }
}

/// A search that can be paused, told of a win found elsewhere, and resumed.
pub(crate) struct Exact<'s, S: Space> {
    space: &'s S,
    want: Want,
    /// Only wins in at most this many moves are still of interest.
    within: u32,
    best: Option<Vec<Move<S>>>,
    nodes: Vec<Node<S>>,
    /// How many nodes have been expanded; the rest are next.
    expanded: usize,
    seen: Store,
    /// The fewest moves in which each seen state was reached.
    depths: Vec<u32>,
    /// Children that wait for their turn, as a parent and a move.
    queues: Queues<(u32, Move<S>)>,
    /// Whether the game offers [`Rules::progress`] to break ties with.
    guided: bool,
    node_bytes: usize,
    key: Key,
}

impl<'s, S: Space> Exact<'s, S> {
    /// A search from `root` for a win in at most `within` moves.
    pub(crate) fn new(space: &'s S, root: &State<S>, within: u32, want: Want) -> Self {
        let rules = space.rules();
        let mut search = Self {
            space,
            want,
            within: within.min(u32::MAX - 1),
            best: rules.won(root).then(Vec::new),
            nodes: Vec::with_capacity(64),
            expanded: 0,
            seen: Store::default(),
            depths: Vec::with_capacity(64),
            queues: Queues { stacks: Vec::new(), rank: 0, waiting: 0, most_waiting: 0 },
            guided: rules.progress(root).is_some(),
            node_bytes: size_of::<Node<S>>() - size_of::<State<S>>() + state_bytes(root) + 4,
            key: Key::default(),
        };
        if search.best.is_none() && lower_bound(rules, root) <= search.within {
            search.admit(Node { state: root.clone(), from: None, depth: 0 });
        }
        search
    }

    /// The shortest win found so far.
    pub(crate) fn best(&self) -> Option<&[Move<S>]> {
        self.best.as_deref()
    }

    /// The most moves that a win better than the best may take.
    pub(crate) fn within(&self) -> u32 {
        self.within
    }

    /// How many children wait for their turn.
    pub(crate) fn waiting(&self) -> usize {
        self.queues.waiting
    }

    /// Takes a win in at most [`Exact::within`] moves as the one to beat.
    pub(crate) fn offer(&mut self, line: Vec<Move<S>>) {
        self.within = line.len().saturating_sub(1) as u32;
        self.best = Some(line);
    }

    #[inline]
    pub(crate) fn bytes(&self) -> usize {
        self.nodes.len() * self.node_bytes
            + self.seen.bytes()
            + 2 * self.queues.most_waiting * size_of::<(u32, Move<S>)>()
    }

    /// Expands about `allowance` more states. Returns whether the search has ended, and with it
    /// the proof that [`Exact::best`] is the shortest win or that there is none.
    pub(crate) fn run(&mut self, allowance: u64, meter: &mut Meter) -> Result<bool, Stop> {
        self.run_to(allowance, meter, |rules, state, _| rules.won(state))
    }

    /// As [`Exact::run`], with `arrived` saying which states end a line, given the moves left.
    pub(crate) fn run_to(
        &mut self,
        allowance: u64,
        meter: &mut Meter,
        mut arrived: impl FnMut(&S::Rules, &State<S>, u32) -> bool,
    ) -> Result<bool, Stop> {
        let (space, rules) = (self.space, self.space.rules());
        let pause = meter.states().saturating_add(allowance);
        let (mut moves, mut children) = (Vec::new(), Vec::new());
        loop {
            if self.want == Want::Any && self.best.is_some() {
                return Ok(true);
            }
            self.gather();
            if self.expanded == self.nodes.len() {
                return Ok(true);
            }
            if meter.states() >= pause {
                return Ok(false);
            }
            if S::BATCH > 1 || self.expanded.is_multiple_of(8) {
                meter.hold(self.bytes() + space.bytes())?;
            }
            expand_in_time(space, self.nodes[self.expanded..].iter().map(|node| &node.state), meter)?;
            let floor = self.queues.rank as u32;
            while self.expanded < self.nodes.len() {
                meter.spend(1)?;
                let (parent, node) = (self.expanded as u32, &self.nodes[self.expanded]);
                self.expanded += 1;
                let depth = node.depth + 1;
                let Some(left) = self.within.checked_sub(depth) else { continue };
                moves.clear();
                rules.moves(&node.state, &mut moves);
                children.clear();
                let mut win = None;
                for &mv in &moves {
                    if rules.redundant(&node.state, mv) {
                        continue;
                    }
                    let child = rules.play(&node.state, mv);
                    if arrived(rules, &child, left) {
                        win = Some(mv);
                        break;
                    }
                    let bound = lower_bound(rules, &child);
                    if bound <= left {
                        let rank = match self.want {
                            Want::Shortest => (depth + bound.min(RANKS)).max(floor),
                            Want::Any => bound.min(RANKS),
                        };
                        if self.guided {
                            children.push((i64::MIN, rank, mv));
                        } else {
                            self.queues.push(rank, (parent, mv));
                        }
                    }
                }
                if let Some(mv) = win {
                    self.offer(self.line_through(parent, mv));
                } else if self.guided {
                    self.enqueue(parent, &mut children);
                }
            }
        }
    }

    /// Queues children so that the most promising is next. Only those of the best rank are judged,
    /// since few of the others ever get a turn.
    fn enqueue(&mut self, parent: u32, children: &mut [(i64, u32, Move<S>)]) {
        let (rules, state) = (self.space.rules(), &self.nodes[parent as usize].state);
        let best = children.iter().map(|child| child.1).min();
        for (progress, _, mv) in children.iter_mut().filter(|child| Some(child.1) == best) {
            *progress = rules.progress(&rules.play(state, *mv)).unwrap_or(0);
        }
        children.sort_by_key(|child| child.0);
        children.iter().for_each(|&(_, rank, mv)| self.queues.push(rank, (parent, mv)));
    }

    /// Turns waiting children of the best rank into nodes, up to a batch.
    #[inline]
    fn gather(&mut self) {
        self.queues.most_waiting = self.queues.most_waiting.max(self.queues.waiting);
        // A batch grows with the search, so that a short search expands few states that it will not need.
        let batch = S::BATCH.min(8 + self.nodes.len() / 4);
        while self.nodes.len() - self.expanded < batch && self.queues.waiting > 0 {
            if self.want == Want::Shortest && self.queues.rank > self.within as usize {
                return;
            }
            let Some((parent, mv)) = self.queues.stacks[self.queues.rank].pop() else {
                if self.expanded < self.nodes.len() {
                    return;
                }
                if self.want == Want::Shortest {
                    self.queues.stacks[self.queues.rank] = Vec::new();
                }
                self.queues.rank += 1;
                continue;
            };
            self.queues.waiting -= 1;
            let before = &self.nodes[parent as usize];
            let state = self.space.rules().play(&before.state, mv);
            self.admit(Node { state, from: Some((parent, mv)), depth: before.depth + 1 });
        }
    }

    /// Adds a node, unless its state was already reached in as few moves.
    #[inline(always)]
    fn admit(&mut self, node: Node<S>) {
        let (id, new) = self.seen.insert(key_of(self.space.rules(), &node.state, &mut self.key));
        if new {
            self.depths.push(node.depth);
        } else if node.depth < self.depths[id as usize] && (self.want == Want::Shortest || self.within < FAR)
        {
            self.depths[id as usize] = node.depth;
        } else {
            return;
        }
        self.nodes.push(node);
    }

    fn line_through(&self, mut node: u32, last: Move<S>) -> Vec<Move<S>> {
        let mut line = vec![last];
        while let Some((parent, mv)) = self.nodes[node as usize].from {
            line.push(mv);
            node = parent;
        }
        line.reverse();
        line
    }

    /// Every state that was reached, with the fewest moves that it took.
    pub(crate) fn reached(&self) -> impl Iterator<Item = (&[u64], u32)> {
        self.depths.iter().enumerate().map(|(id, &depth)| (self.seen.key(id as u32), depth))
    }
}
