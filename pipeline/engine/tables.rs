//! What is known of the states that an engine holds. Only their numbers cross the pipe.
//!
//! An engine numbers states in two tables. In the *keyed* one the first state seen with a key
//! stands for all that share it; searches run there. In the *real* one each state is its own, so
//! its moves are those that a player sees. A bot's guesses have a second pair of tables, which is
//! emptied whenever new guesses are made.

use std::collections::HashMap;

use serde::Deserialize;

use crate::game::LOST;

/// A state: its table, and its number there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Id(u32);

impl Id {
    const REAL: u32 = 1 << 31;
    const GUESSED: u32 = 1 << 30;
    /// The most states in a table.
    pub(super) const MOST: usize = 1 << 30;
    /// The state that the level starts in.
    pub(super) const START: Self = Self::new(true, false, 0);

    #[inline]
    pub(super) const fn new(real: bool, guessed: bool, number: u32) -> Self {
        Self(number | if real { Self::REAL } else { 0 } | if guessed { Self::GUESSED } else { 0 })
    }

    #[inline]
    pub(super) fn is_real(self) -> bool {
        self.0 & Self::REAL != 0
    }

    #[inline]
    pub(super) fn is_guessed(self) -> bool {
        self.0 & Self::GUESSED != 0
    }

    #[inline]
    pub(super) fn number(self) -> u32 {
        self.0 & (Self::GUESSED - 1)
    }

    #[inline]
    pub(super) fn table(self) -> usize {
        (self.0 >> 30) as usize
    }

    /// The state with another number in the same table.
    #[inline]
    pub(super) fn beside(self, number: u32) -> Self {
        Self::new(self.is_real(), self.is_guessed(), number)
    }

    #[inline]
    pub(super) fn word(self) -> u64 {
        self.0.into()
    }
}

/// The reply to a request that makes states: `open`, `expand` or `guess`.
#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub(super) struct NewStates {
    /// How many moves each expanded state has.
    counts: Vec<u32>,
    /// The keyed number of each state that was made.
    pub(super) next: Vec<u32>,
    /// The moves of real states.
    texts: Vec<String>,
    keyed: StateFacts,
    real: StateFacts,
    bytes: u64,
}

/// What holds of the states that a request added to one table.
#[derive(Clone, Default, Deserialize)]
#[serde(default)]
struct StateFacts {
    won: Vec<u32>,
    broken: Vec<(u32, String)>,
    /// Negative where no win is left.
    lower_bound: Vec<i64>,
    progress: Vec<f64>,
}

#[derive(Clone, Copy)]
struct Node {
    /// The state that this one was first made or guessed from; the start names itself.
    from: Id,
    /// Where its successors lie in `Table::next`, once it is expanded.
    first: u32,
    count: u32,
    expanded: bool,
    won: bool,
}

#[derive(Default)]
struct Table {
    nodes: Vec<Node>,
    next: Vec<u32>,
    broken: HashMap<u32, Vec<String>>,
    /// In a real table, each state's keyed number and the text of each move in `next`.
    keyed_numbers: Vec<u32>,
    texts: Vec<String>,
    /// In a keyed table, one for each state where the game offers them.
    bounds: Vec<u32>,
    progress: Vec<i64>,
}

/// A game's number as a whole one, with three decimals kept.
pub(super) fn score(number: f64) -> i64 {
    ((number * 1000.0).round() as i64).clamp(-(1 << 61), 1 << 61)
}

#[derive(Default)]
pub(super) struct Tables {
    tables: [Table; 4],
    has_bounds: bool,
    has_progress: bool,
    /// What the engine says that it holds.
    pub(super) engine_bytes: u64,
}

impl Tables {
    pub(super) fn new(has_bounds: bool, has_progress: bool) -> Self {
        Self { has_bounds, has_progress, ..Self::default() }
    }

    #[inline]
    fn node(&self, id: Id) -> Option<&Node> {
        self.tables[id.table()].nodes.get(id.number() as usize)
    }

    /// The numbers, in its own table, of a state's successors; `None` until it is expanded.
    #[inline]
    pub(super) fn next(&self, id: Id) -> Option<&[u32]> {
        let node = self.node(id).filter(|node| node.expanded)?;
        Some(&self.tables[id.table()].next[node.first as usize..][..node.count as usize])
    }

    /// This state and those that came after it into its table.
    pub(super) fn onwards(&self, id: Id) -> impl Iterator<Item = Id> {
        let end = (self.tables[id.table()].nodes.len() as u32).max(id.number() + 1);
        (id.number()..end).map(move |number| id.beside(number))
    }

    /// The moves of a real state that is expanded.
    pub(super) fn texts(&self, id: Id) -> Option<&[String]> {
        let node = self.node(id).filter(|node| node.expanded && id.is_real())?;
        Some(&self.tables[id.table()].texts[node.first as usize..][..node.count as usize])
    }

    #[inline]
    pub(super) fn won(&self, id: Id) -> bool {
        self.node(id).is_some_and(|node| node.won)
    }

    #[inline]
    pub(super) fn broken(&self, id: Id) -> &[String] {
        self.tables[id.table()].broken.get(&id.number()).map_or(&[], Vec::as_slice)
    }

    /// The keyed state that stands for this one.
    #[inline]
    pub(super) fn keyed(&self, id: Id) -> Id {
        match self.tables[id.table()].keyed_numbers.get(id.number() as usize) {
            Some(&number) => Id::new(false, id.is_guessed(), number),
            None => id,
        }
    }

    #[inline]
    pub(super) fn bound(&self, id: Id) -> Option<u32> {
        let id = self.keyed(id);
        self.tables[id.table()].bounds.get(id.number() as usize).copied()
    }

    #[inline]
    pub(super) fn progress(&self, id: Id) -> Option<i64> {
        let id = self.keyed(id);
        self.tables[id.table()].progress.get(id.number() as usize).copied()
    }

    /// The bytes held on this side of the pipe, with room for the lists to grow.
    #[inline]
    pub(super) fn bytes(&self) -> usize {
        let bytes = |table: &Table| 48 * table.nodes.len() + 8 * table.next.len() + 80 * table.texts.len();
        self.tables.iter().map(bytes).sum()
    }

    pub(super) fn is_full(&self) -> bool {
        self.tables.iter().any(|table| table.next.len() > Id::MOST / 2)
    }

    /// The path from the start to a state, as indices among the legal moves. It follows each state back
    /// to the one that it was made from, so it can be played. For a guess, it is the path to the state
    /// that was guessed at.
    pub(super) fn path_to(&self, mut id: Id) -> Vec<usize> {
        let mut places = Vec::new();
        while let Some(from) = self.node(id).map(|node| node.from).filter(|&from| from != id) {
            // A keyed state made from a real one is the same position, so no move lies between them.
            if from.table() == id.table() && !id.is_guessed() {
                places.extend(self.next(from).and_then(|next| next.iter().position(|&to| to == id.number())));
            }
            id = from;
        }
        places.reverse();
        places
    }

    pub(super) fn forget_guesses(&mut self) {
        for real in [false, true] {
            self.tables[Id::new(real, true, 0).table()] = Table::default();
        }
    }

    /// Takes in one new real state for each of `sources`: the start, or guesses at them.
    pub(super) fn add_roots(&mut self, guessed: bool, sources: &[Id], made: NewStates) -> Result<(), String> {
        expect("next", made.next.len(), sources.len())?;
        let sizes = self.sizes(guessed);
        for (&from, &keyed) in sources.iter().zip(&made.next) {
            self.add_real(guessed, from, keyed)?;
        }
        self.add_facts(guessed, sizes, made)
    }

    /// Takes in the successors of `parents`, which are all of one table.
    pub(super) fn add_successors(&mut self, parents: &[Id], mut made: NewStates) -> Result<(), String> {
        let Some(&like) = parents.first() else { return Ok(()) };
        let (real, guessed) = (like.is_real(), like.is_guessed());
        expect("counts", made.counts.len(), parents.len())?;
        expect("next", made.next.len(), made.counts.iter().map(|&count| count as usize).sum())?;
        expect("texts", made.texts.len(), if real { made.next.len() } else { 0 })?;
        let (sizes, mut keyed_numbers) = (self.sizes(guessed), made.next.iter());
        self.tables[like.table()].texts.append(&mut made.texts);
        for (&parent, &count) in parents.iter().zip(&made.counts) {
            let first = self.tables[like.table()].next.len() as u32;
            for &keyed in keyed_numbers.by_ref().take(count as usize) {
                let number = if real {
                    self.add_real(guessed, parent, keyed)?
                } else {
                    self.add_keyed(parent, keyed)?
                };
                self.tables[like.table()].next.push(number);
            }
            let node = &mut self.tables[like.table()].nodes[parent.number() as usize];
            *node = Node { first, count, expanded: true, ..*node };
        }
        self.add_facts(guessed, sizes, made)
    }

    /// Whether a reply gives `parents` the successors that they have here already.
    pub(super) fn agree(&self, parents: &[Id], made: &NewStates) -> bool {
        let next = |&id: &Id| self.next(id).unwrap_or_default();
        let keyed_numbers = |id| next(id).iter().map(move |&to| self.keyed(Id::beside(*id, to)).number());
        parents.iter().map(|id| next(id).len() as u32).eq(made.counts.iter().copied())
            && parents.iter().flat_map(keyed_numbers).eq(made.next.iter().copied())
    }

    fn sizes(&self, guessed: bool) -> [usize; 2] {
        [false, true].map(|real| self.tables[Id::new(real, guessed, 0).table()].nodes.len())
    }

    fn add_real(&mut self, guessed: bool, from: Id, keyed: u32) -> Result<u32, String> {
        let table = &mut self.tables[Id::new(true, guessed, 0).table()];
        let number = table.nodes.len() as u32;
        table.nodes.push(Node::new(from));
        table.keyed_numbers.push(keyed);
        self.add_keyed(Id::new(true, guessed, number), keyed)?;
        Ok(number)
    }

    #[inline]
    fn add_keyed(&mut self, from: Id, number: u32) -> Result<u32, String> {
        let nodes = &mut self.tables[Id::new(false, from.is_guessed(), 0).table()].nodes;
        if number as usize > nodes.len() {
            return Err(format!("`next` names state {number}, and the next new one is {}", nodes.len()));
        }
        if number as usize == nodes.len() {
            nodes.push(Node::new(from));
        }
        Ok(number)
    }

    fn add_facts(&mut self, guessed: bool, sizes: [usize; 2], made: NewStates) -> Result<(), String> {
        self.engine_bytes = made.bytes;
        for (real, facts) in [(false, made.keyed), (true, made.real)] {
            let table = &mut self.tables[Id::new(real, guessed, 0).table()];
            let new = sizes[usize::from(real)]..table.nodes.len();
            let named = facts.won.iter().chain(facts.broken.iter().map(|(number, _)| number));
            if let Some(stray) = named.into_iter().find(|&&number| !new.contains(&(number as usize))) {
                return Err(format!("it tells of state {stray}, which it did not just make"));
            }
            for number in facts.won {
                // A won state has no moves, so there is nothing to ask for.
                let node = &mut table.nodes[number as usize];
                (node.won, node.expanded) = (true, true);
            }
            for (number, name) in facts.broken {
                table.broken.entry(number).or_default().push(name);
            }
            let due = |offered: bool| if offered && !real { new.len() } else { 0 };
            expect("lower_bound", facts.lower_bound.len(), due(self.has_bounds))?;
            expect("progress", facts.progress.len(), due(self.has_progress))?;
            let bound = |bound: i64| if bound < 0 { LOST } else { bound.min(1 << 29) as u32 };
            table.bounds.extend(facts.lower_bound.into_iter().map(bound));
            table.progress.extend(facts.progress.into_iter().map(score));
        }
        Ok(())
    }
}

impl Node {
    fn new(from: Id) -> Self {
        Self { from, first: 0, count: 0, expanded: false, won: false }
    }
}

pub(super) fn expect(list: &str, found: usize, due: usize) -> Result<(), String> {
    if found == due { Ok(()) } else { Err(format!("`{list}` has {found} entries where {due} are due")) }
}
