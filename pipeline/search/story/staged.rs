//! A game with one aim, in one world, from some starts, as a game of its own. The general searches
//! run on that and need know nothing of stories.

use super::World;
use crate::game::{Key, Picture, Rules, Story};
use crate::search::space::{Fault, Move, Space, State, state_bytes};

/// What counts as a win.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Aim<'a> {
    /// The game's own goal.
    Win,
    /// The goal of this chapter or objective.
    Reach(&'a str),
    /// The game's own goal, with each of these objectives met on the way.
    All(&'a [String]),
    /// The end of this chapter, or of the game.
    Finish(&'a str),
}

/// A state of the game, with what the story remembers.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Point<T> {
    pub(crate) state: T,
    /// A bit for each goal of the aim that has been met.
    pub(crate) met: u64,
    /// The player's moves, where there is a budget. Signals are free.
    pub(crate) moves: u32,
    /// Signals of the scenario that have arrived.
    sent: u16,
    /// Whether this is no state of the game but the one before all of a chapter's starts.
    gate: bool,
    /// The invariants that fail in an ending short of the aim, where this stands for one. All else
    /// is then as it was before that ending, and the only move leads back there.
    short: Option<Box<[String]>>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Turn<M> {
    Player(M),
    Signal(M),
    /// From the gate to the start of this number.
    Enter(u32),
    /// Stands for a signal where none can arrive, and leads back from an ending short of the aim.
    Wait,
}

/// The ways from a session's root to the starts of its chapters, as a tree.
pub(crate) struct Trail<M>(Vec<(Option<u32>, M)>);

impl<M: Copy> Trail<M> {
    pub(crate) fn new() -> Self {
        Self(Vec::new())
    }

    /// Extends the way that ends at `end`, and returns the new end.
    pub(crate) fn push(&mut self, end: Option<u32>, mv: M) -> Option<u32> {
        self.0.push((end, mv));
        Some(self.0.len() as u32 - 1)
    }

    fn line(&self, end: Option<u32>) -> Vec<M> {
        let ends = std::iter::successors(end, |&end| self.0[end as usize].0);
        let mut line: Vec<M> = ends.map(|end| self.0[end as usize].1).collect();
        line.reverse();
        line
    }
}

/// A state to start from, and the end of the way to it in the [`Trail`].
pub(crate) type Start<S> = (Point<State<S>>, Option<u32>);

pub(crate) struct Staged<'a, S: Space> {
    space: &'a S,
    story: &'a Story,
    /// The root of the session.
    root: &'a State<S>,
    pub(crate) aim: Aim<'a>,
    pub(crate) world: World<'a>,
    pub(crate) budget: Option<u32>,
    /// Whether this is play and no search: any signal may be named, and nothing is left out.
    pub(crate) replays: bool,
    /// Whether an ending short of the aim is kept where it breaks an invariant.
    pub(crate) proves: bool,
    /// Never empty.
    pub(crate) starts: Vec<Start<S>>,
    pub(crate) trail: Trail<Move<S>>,
}

impl<'a, S: Space> Staged<'a, S> {
    /// The game from the root of its session, in the closed world.
    pub(crate) fn new(space: &'a S, story: &'a Story, root: &'a State<S>, aim: Aim<'a>) -> Self {
        let start = Point { state: root.clone(), met: 0, moves: 0, sent: 0, gate: false, short: None };
        let (starts, trail) = (vec![(start, None)], Trail::new());
        let (world, budget) = (World::Closed, None);
        Self { space, story, root, aim, world, budget, replays: false, proves: false, starts, trail }
    }

    pub(crate) fn game(&self) -> &'a S {
        self.space
    }

    pub(crate) fn has_gate(&self) -> bool {
        self.starts.len() > 1
    }

    /// The real moves from the session's root to the end of a way in the trail, and on by `line`.
    pub(crate) fn spell_from(&self, end: Option<u32>, line: &[Move<S>]) -> Result<Vec<String>, Fault> {
        self.space.spell(self.root, &[&self.trail.line(end), line].concat())
    }

    #[inline]
    fn noting_goals(&self, mut point: Point<State<S>>) -> Point<State<S>> {
        let rules = self.space.rules();
        match self.aim {
            Aim::Win => {}
            Aim::Reach(goal) | Aim::Finish(goal) => point.met |= u64::from(rules.reached(&point.state, goal)),
            Aim::All(goals) => {
                for (bit, goal) in goals.iter().enumerate() {
                    point.met |=
                        u64::from(point.met >> bit & 1 == 0 && rules.reached(&point.state, goal)) << bit;
                }
            }
        }
        point
    }

    fn enter(&self, start: usize) -> Point<State<S>> {
        self.noting_goals(self.starts[start].0.clone())
    }

    /// The signals that can arrive next.
    fn due(&self, point: &Point<State<S>>) -> impl Iterator<Item = &'a String> {
        let (next, any) = match self.world {
            World::Closed => (None, &[][..]),
            World::Scenario(_, signals) => (signals.get(usize::from(point.sent)), &[][..]),
            World::Adversarial => (None, &self.story.signals[..]),
        };
        next.into_iter().chain(any.iter().map(|signal| &signal.name))
    }
}

impl<M> Turn<M> {
    /// The game's own move, if this is one.
    pub(crate) fn real(self) -> Option<M> {
        if let Self::Player(mv) | Self::Signal(mv) = self { Some(mv) } else { None }
    }
}

/// What a chapter's softlocks are grouped under when the game was lost before the chapter began.
pub(crate) const LOST_EARLIER: &str = "a step of an earlier chapter";

impl<S: Space> Rules for Staged<'_, S> {
    type State = Point<State<S>>;
    type Move = Turn<Move<S>>;

    fn start(&self) -> Self::State {
        if self.has_gate() { Point { gate: true, ..self.starts[0].0.clone() } } else { self.enter(0) }
    }

    #[inline]
    fn moves(&self, point: &Self::State, turns: &mut Vec<Self::Move>) {
        if point.gate {
            turns.extend((0..self.starts.len() as u32).map(Turn::Enter));
            return turns.extend(std::iter::repeat_n(Turn::Wait, self.outside_moves()));
        }
        let rules = self.space.rules();
        if point.short.is_some() {
            return turns.extend(std::iter::repeat_n(Turn::Wait, 1 + self.outside_moves()));
        }
        if rules.won(&point.state) {
            return;
        }
        if self.budget.is_none_or(|budget| point.moves < budget) {
            let mut moves = Vec::with_capacity(32);
            rules.moves(&point.state, &mut moves);
            turns.extend(moves.into_iter().map(Turn::Player));
        }
        // Every signal keeps its place, since the last moves of a state are known to be signals.
        turns.extend(
            self.due(point).map(|name| rules.signal(&point.state, name).map_or(Turn::Wait, Turn::Signal)),
        );
    }

    #[inline]
    fn play(&self, point: &Self::State, turn: Self::Move) -> Self::State {
        let (mv, sent) = match turn {
            Turn::Enter(start) => return self.enter(start as usize),
            Turn::Wait => return Point { short: None, ..point.clone() },
            Turn::Player(mv) => (mv, point.sent),
            Turn::Signal(mv) => (mv, point.sent + u16::from(matches!(self.world, World::Scenario(..)))),
        };
        let rules = self.space.rules();
        let moves = point.moves + u32::from(self.budget.is_some() && matches!(turn, Turn::Player(_)));
        let state = rules.play(&point.state, mv);
        let next = self.noting_goals(Point { state, met: point.met, moves, sent, gate: false, short: None });
        // To end the game short of an optional goal is not to be stuck, so a search leaves it out.
        let optional = matches!(self.aim, Aim::Reach(_) | Aim::All(_)) && !self.replays;
        if !optional || !rules.won(&next.state) || self.won(&next) {
            return next;
        }
        let mut broken = Vec::new();
        if self.proves {
            rules.broken(&next.state, &mut broken);
        }
        Point { short: (!broken.is_empty()).then(|| broken.into()), ..point.clone() }
    }

    #[inline]
    fn won(&self, point: &Self::State) -> bool {
        let ended = || self.space.rules().won(&point.state);
        !point.gate
            && match self.aim {
                Aim::Win => ended(),
                Aim::Reach(_) => point.met != 0,
                Aim::All(goals) => point.met.count_ones() as usize == goals.len() && ended(),
                Aim::Finish(_) => point.met != 0 || ended(),
            }
    }

    fn text(&self, point: &Self::State, turn: Self::Move) -> String {
        turn.real().map_or_else(|| LOST_EARLIER.to_owned(), |mv| self.space.rules().text(&point.state, mv))
    }

    fn parse(&self, point: &Self::State, text: &str) -> Option<Self::Move> {
        let (rules, state) = (self.space.rules(), &point.state);
        let mv = super::parse(rules, self.story, state, text)?;
        let is_signal = self.story.signals.iter().any(|signal| rules.signal(state, &signal.name) == Some(mv));
        Some(if is_signal { Turn::Signal(mv) } else { Turn::Player(mv) })
    }

    #[inline]
    fn key(&self, point: &Self::State, key: &mut Key) {
        self.space.rules().key(&point.state, key);
        if matches!(self.aim, Aim::All(_) | Aim::Reach(_)) {
            key.push(point.met);
            point.short.iter().for_each(|names| key.push_hashed(names));
            key.push(u64::from(point.short.is_some()));
        }
        if self.has_gate() || self.budget.is_some() || matches!(self.world, World::Scenario(..)) {
            key.push(u64::from(point.moves) << 32 | u64::from(point.sent) << 1 | u64::from(point.gate));
        }
    }

    /// The game's bound speaks of its own goal, and of no help from outside.
    fn lower_bound(&self, point: &Self::State) -> Option<u32> {
        let holds = matches!(self.aim, Aim::Win | Aim::All(_)) && self.world == World::Closed;
        holds.then(|| self.space.rules().lower_bound(&point.state))?
    }

    fn progress(&self, point: &Self::State) -> Option<i64> {
        let met = i64::from(point.met.count_ones()) << 40;
        self.space.rules().progress(&point.state).map(|progress| progress.saturating_add(met))
    }

    #[inline]
    fn broken(&self, point: &Self::State, names: &mut Vec<String>) {
        if let Some(short) = &point.short {
            names.extend_from_slice(short);
        } else if !point.gate {
            self.space.rules().broken(&point.state, names);
        }
    }

    fn cause(&self, point: &Self::State, turn: Self::Move) -> String {
        turn.real().map_or_else(|| LOST_EARLIER.to_owned(), |mv| self.space.rules().cause(&point.state, mv))
    }

    fn rating(&self, point: &Self::State, moves_left: u32) -> Option<u32> {
        let rules = self.space.rules();
        rules.won(&point.state).then(|| rules.rating(&point.state, moves_left))?
    }

    fn draw(&self, point: &Self::State) -> Option<String> {
        self.space.rules().draw(&point.state)
    }

    fn picture(&self, point: &Self::State) -> Option<Picture> {
        self.space.rules().picture(&point.state)
    }

    fn clicks(&self, point: &Self::State, turn: Self::Move) -> Vec<String> {
        turn.real().map(|mv| self.space.rules().clicks(&point.state, mv)).unwrap_or_default()
    }
}

impl<S: Space> Space for Staged<'_, S> {
    type Rules = Self;

    const BATCH: usize = S::BATCH;

    #[inline]
    fn rules(&self) -> &Self {
        self
    }

    #[inline]
    fn expand<'p>(&self, batch: impl Iterator<Item = &'p State<Self>>) -> Result<(), Fault>
    where
        State<Self>: 'p,
    {
        self.space.expand(batch.map(|point| &point.state))
    }

    fn name<'p>(&self, batch: impl Iterator<Item = &'p State<Self>>) -> Result<(), Fault>
    where
        State<Self>: 'p,
    {
        self.space.name(batch.map(|point| &point.state))
    }

    /// A line from [`Rules::start`], with the way to its start before it.
    fn spell(&self, _root: &State<Self>, line: &[Move<Self>]) -> Result<Vec<String>, Fault> {
        let start = if let Some(&Turn::Enter(start)) = line.first() { start as usize } else { 0 };
        let line: Vec<_> = line.iter().filter_map(|turn| turn.real()).collect();
        self.spell_from(self.starts[start].1, &line)
    }

    fn moves_are_real(&self) -> bool {
        self.space.moves_are_real()
    }

    fn outside_moves(&self) -> usize {
        if self.world == World::Adversarial { self.story.signals.len() } else { 0 }
    }

    #[inline]
    fn bytes(&self) -> usize {
        let starts = if self.has_gate() { self.starts.len() * state_bytes(&self.starts[0].0) } else { 0 };
        self.space.bytes() + starts + size_of_val(&self.trail.0[..])
    }
}
