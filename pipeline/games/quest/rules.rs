//! The engine: the one set of rules that the solver, `replay` and a player share.

use super::state::{Field, State};
use crate::game::{Key, Picture, Rules, Story};

/// The holder of an item that no character has. Character `c` is holder `c + 1`.
pub(super) const NOBODY: u32 = 0;

/// A flag, an item or a counter. Its value is 0 or 1, a holder, or the count above the minimum.
pub(super) struct Thing {
    pub(super) name: String,
    pub(super) kind: Kind,
    pub(super) most: u32,
    pub(super) field: Field,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Flag,
    Item,
    Counter { min: i32 },
}

pub(super) struct Character {
    pub(super) name: String,
    pub(super) room: Field,
}

pub(super) struct Room {
    pub(super) name: String,
    pub(super) exits: Vec<usize>,
    /// The actions that can be done here, among them those that can be done anywhere.
    pub(super) actions: Vec<usize>,
}

/// A condition. Each holds when its subject's answer equals `yes`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Test {
    /// Whether a flag or a counter lies from `low` to `high`.
    Within {
        thing: usize,
        low: u32,
        high: u32,
        yes: bool,
    },
    Has {
        item: usize,
        yes: bool,
    },
    In {
        room: usize,
        yes: bool,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Effect {
    /// Sets or clears a flag, sets a counter, or takes an item from whoever has it.
    Put {
        thing: usize,
        value: u32,
    },
    /// Moves a counter, which stops at its bounds.
    Add {
        thing: usize,
        amount: i64,
    },
    Gain {
        item: usize,
    },
    Goto {
        room: usize,
    },
}

/// An exit, one outcome of an action, or a signal.
pub(super) struct Step {
    /// What follows the actor's name in the move's text.
    pub(super) text: String,
    pub(super) origin: Origin,
    pub(super) room: Option<usize>,
    pub(super) by: Option<usize>,
    pub(super) tests: Vec<Test>,
    pub(super) effects: Vec<Effect>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Origin {
    Exit {
        from: usize,
        to: usize,
    },
    /// The action of this number in `Adventure::actions`.
    Action(usize),
    Signal,
}

/// An invariant, a chapter or an objective.
pub(super) struct Watch {
    pub(super) name: String,
    pub(super) tests: Vec<Test>,
}

pub(super) struct Checkpoint {
    pub(super) name: String,
    pub(super) state: State,
    /// The things that it names.
    pub(super) things: Vec<usize>,
}

/// A checked level, with numbers for names.
pub(crate) struct Adventure {
    pub(super) characters: Vec<Character>,
    pub(super) rooms: Vec<Room>,
    pub(super) things: Vec<Thing>,
    pub(super) items: Vec<usize>,
    pub(super) steps: Vec<Step>,
    pub(super) actions: Vec<String>,
    pub(super) signals: Vec<usize>,
    pub(super) goal: Vec<Test>,
    pub(super) invariants: Vec<Watch>,
    /// The chapters, then the objectives.
    pub(super) goals: Vec<Watch>,
    pub(super) checkpoints: Vec<Checkpoint>,
    pub(super) interchangeable: Vec<Vec<usize>>,
    pub(super) start: State,
    /// The story without its warnings, which are worked out only when someone asks.
    pub(super) plot: Story,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Move {
    Step { actor: u8, step: u32 },
    Give { item: u32, to: u8 },
}

impl Move {
    pub(super) fn step(actor: usize, step: usize) -> Self {
        Self::Step { actor: actor as u8, step: step as u32 }
    }

    pub(super) fn give(item: usize, to: usize) -> Self {
        Self::Give { item: item as u32, to: to as u8 }
    }
}

impl Test {
    pub(super) fn thing(self) -> Option<usize> {
        match self {
            Self::Within { thing, .. } | Self::Has { item: thing, .. } => Some(thing),
            Self::In { .. } => None,
        }
    }

    pub(super) fn room(self) -> Option<usize> {
        if let Self::In { room, .. } = self { Some(room) } else { None }
    }

    /// The test that holds exactly when this one does not.
    pub(super) fn opposite(self) -> Self {
        match self {
            Self::Within { thing, low, high, yes } => Self::Within { thing, low, high, yes: !yes },
            Self::Has { item, yes } => Self::Has { item, yes: !yes },
            Self::In { room, yes } => Self::In { room, yes: !yes },
        }
    }

    /// Whether the two can never hold together for one actor.
    pub(super) fn excludes(self, other: Self) -> bool {
        match (self, other) {
            (Self::Within { thing, low, high, yes }, Self::Within { thing: t, low: l, high: h, yes: y }) => {
                thing == t
                    && match (yes, y) {
                        (true, true) => high < l || h < low,
                        (true, false) => l <= low && high <= h,
                        (false, true) => low <= l && h <= high,
                        (false, false) => false,
                    }
            }
            (Self::Has { item, yes }, Self::Has { item: i, yes: y }) => item == i && yes != y,
            (Self::In { room, yes }, Self::In { room: r, yes: y }) => {
                if room == r {
                    yes != y
                } else {
                    yes && y
                }
            }
            _ => false,
        }
    }
}

impl Effect {
    pub(super) fn thing(self) -> Option<usize> {
        match self {
            Self::Put { thing, .. } | Self::Add { thing, .. } | Self::Gain { item: thing } => Some(thing),
            Self::Goto { .. } => None,
        }
    }
}

impl Step {
    /// The room that the step leaves its actor in, if it moves them.
    pub(super) fn destination(&self) -> Option<usize> {
        let goto = |effect: &Effect| if let Effect::Goto { room } = *effect { Some(room) } else { None };
        self.effects.iter().rev().find_map(goto)
    }

    pub(super) fn is_for(&self, actor: usize) -> bool {
        self.by.is_none_or(|by| by == actor)
    }
}

impl Adventure {
    #[inline]
    pub(super) fn value(&self, state: &State, thing: usize) -> u32 {
        state.get(self.things[thing].field)
    }

    #[inline]
    pub(super) fn room_of(&self, state: &State, character: usize) -> usize {
        state.get(self.characters[character].room) as usize
    }

    #[inline]
    pub(super) fn holder(&self, state: &State, item: usize) -> Option<usize> {
        (self.value(state, item) as usize).checked_sub(1)
    }

    /// Whether a test holds of `actor`, or without one of any character.
    #[inline]
    pub(super) fn holds(&self, state: &State, actor: Option<usize>, test: Test) -> bool {
        match (test, actor) {
            (Test::Within { thing, low, high, yes }, _) => {
                (low..=high).contains(&self.value(state, thing)) == yes
            }
            (Test::Has { item, yes }, Some(_)) => (self.holder(state, item) == actor) == yes,
            (Test::Has { item, yes }, None) => self.holder(state, item).is_some() == yes,
            (Test::In { room, yes }, Some(actor)) => (self.room_of(state, actor) == room) == yes,
            (Test::In { room, yes }, None) => {
                self.characters.iter().any(|c| state.get(c.room) as usize == room) == yes
            }
        }
    }

    #[inline]
    pub(super) fn all_hold(&self, state: &State, actor: Option<usize>, tests: &[Test]) -> bool {
        tests.iter().all(|&test| self.holds(state, actor, test))
    }

    /// Whether `actor` can take this exit or do this action as things stand.
    #[inline]
    pub(super) fn allows(&self, state: &State, actor: usize, step: &Step) -> bool {
        step.is_for(actor)
            && step.room.is_none_or(|room| room == self.room_of(state, actor))
            && self.all_hold(state, Some(actor), &step.tests)
    }

    #[inline]
    pub(super) fn apply(&self, state: &mut State, mv: Move) {
        let (actor, step) = match mv {
            Move::Give { item, to } => return state.set(self.things[item as usize].field, u32::from(to) + 1),
            Move::Step { actor, step } => (actor, &self.steps[step as usize]),
        };
        if step.origin == Origin::Signal && !self.all_hold(state, None, &step.tests) {
            return;
        }
        for &effect in &step.effects {
            match effect {
                Effect::Put { thing, value } => state.set(self.things[thing].field, value),
                Effect::Add { thing, amount } => {
                    let Thing { field, most, .. } = self.things[thing];
                    state.set(field, (i64::from(state.get(field)) + amount).clamp(0, most.into()) as u32);
                }
                Effect::Gain { item } => state.set(self.things[item].field, u32::from(actor) + 1),
                Effect::Goto { room } => state.set(self.characters[usize::from(actor)].room, room as u32),
            }
        }
    }
}

impl Rules for Adventure {
    type State = State;
    type Move = Move;

    fn start(&self) -> State {
        self.start.clone()
    }

    fn moves(&self, state: &State, moves: &mut Vec<Move>) {
        for actor in 0..self.characters.len() {
            let here = self.room_of(state, actor);
            let Room { exits, actions, .. } = &self.rooms[here];
            let allowed = |&&step: &&usize| self.allows(state, actor, &self.steps[step]);
            moves.extend(actions.iter().filter(allowed).map(|&step| Move::step(actor, step)));
            // Exits to one room lie together, and are one move.
            let mut last = None;
            for &exit in exits.iter().filter(allowed) {
                if last.replace(self.steps[exit].origin) != Some(self.steps[exit].origin) {
                    moves.push(Move::step(actor, exit));
                }
            }
            for to in (0..self.characters.len()).filter(|&to| to != actor && self.room_of(state, to) == here)
            {
                let held = self.items.iter().filter(|&&item| self.holder(state, item) == Some(actor));
                moves.extend(held.map(|&item| Move::give(item, to)));
            }
        }
    }

    #[inline]
    fn play(&self, state: &State, mv: Move) -> State {
        let mut next = state.clone();
        self.apply(&mut next, mv);
        next
    }

    #[inline]
    fn won(&self, state: &State) -> bool {
        self.all_hold(state, None, &self.goal)
    }

    fn text(&self, state: &State, mv: Move) -> String {
        let name = |character: usize| &self.characters[character].name;
        match mv {
            Move::Step { actor, step } => match &self.steps[step as usize] {
                Step { origin: Origin::Signal, text, .. } => format!("signal: {text}"),
                Step { text, .. } => format!("{}: {text}", name(actor.into())),
            },
            Move::Give { item, to } => {
                let giver = self.holder(state, item as usize).expect("only a held item is given");
                format!("{}: give {} to {}", name(giver), self.things[item as usize].name, name(to.into()))
            }
        }
    }

    /// Signals can be played too, so that any path of a proof can.
    fn parse(&self, state: &State, text: &str) -> Option<Move> {
        if let Some(name) = text.strip_prefix("signal: ") {
            return self.signal(state, name);
        }
        let mut moves = Vec::new();
        self.moves(state, &mut moves);
        moves.into_iter().find(|&mv| self.text(state, mv) == text)
    }

    #[inline]
    fn key(&self, state: &State, key: &mut Key) {
        key.extend(state.words());
    }

    fn broken(&self, state: &State, names: &mut Vec<String>) {
        let broken = self.invariants.iter().filter(|never| self.all_hold(state, None, &never.tests));
        names.extend(broken.map(|never| never.name.clone()));
    }

    /// The step, whoever takes it.
    fn cause(&self, state: &State, mv: Move) -> String {
        let Move::Step { step, .. } = mv else { return self.text(state, mv) };
        let Step { text, origin, .. } = &self.steps[step as usize];
        match *origin {
            Origin::Exit { from, .. } => format!("{text} from {}", self.rooms[from].name),
            Origin::Action(_) => text.clone(),
            Origin::Signal => self.text(state, mv),
        }
    }

    fn story(&self) -> Option<Story> {
        Some(Story { warnings: self.warnings(), ..self.plot.clone() })
    }

    fn reached(&self, state: &State, goal: &str) -> bool {
        self.goals.iter().any(|watch| watch.name == goal && self.all_hold(state, None, &watch.tests))
    }

    fn checkpoint(&self, name: &str) -> Option<State> {
        self.checkpoints.iter().find(|written| written.name == name).map(|written| written.state.clone())
    }

    fn signal(&self, _state: &State, name: &str) -> Option<Move> {
        let &step = self.signals.iter().find(|&&step| self.steps[step].text == name)?;
        Some(Move::step(self.steps[step].by.unwrap_or(0), step))
    }

    fn hint_key(&self, state: &State) -> Option<String> {
        Some(self.facts(state))
    }

    fn draw(&self, state: &State) -> Option<String> {
        Some(self.drawing(state))
    }

    fn picture(&self, state: &State) -> Option<Picture> {
        Some(self.map(state))
    }

    fn clicks(&self, _state: &State, mv: Move) -> Vec<String> {
        let Move::Step { actor, step } = mv else { return Vec::new() };
        let Origin::Exit { to, .. } = self.steps[step as usize].origin else { return Vec::new() };
        let who = (self.characters.len() > 1).then(|| format!("character {actor}"));
        who.into_iter().chain([format!("room {to}")]).collect()
    }
}
