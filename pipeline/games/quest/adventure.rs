//! A checked adventure: its things, rooms and steps, and what a step does to a state.

use std::sync::OnceLock;

use super::state::{Field, State};
use crate::game::Story;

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

/// A condition. `yes: false` negates it, as in `not has key`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Test {
    /// Whether a flag or a counter lies from `low` to `high`.
    Within { thing: usize, low: u32, high: u32, yes: bool },
    /// Whether the actor holds an item.
    Has { item: usize, yes: bool },
    /// Whether the actor is in a room.
    In { room: usize, yes: bool },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Effect {
    /// Sets or clears a flag, sets a counter, or takes an item from whoever has it.
    Put { thing: usize, value: u32 },
    /// Moves a counter, which stops at its bounds.
    Add { thing: usize, amount: i64 },
    /// Gives an item to the actor, whoever had it.
    Gain { item: usize },
    /// Moves the actor.
    Goto { room: usize },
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
    /// An exit between these rooms.
    Exit { from: usize, to: usize },
    /// The action of this number in `Adventure::actions`.
    Action(usize),
    /// An event from outside the game.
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
    /// Each room's column and row on the map, once one has been drawn.
    pub(super) floor_plan: OnceLock<Vec<[usize; 2]>>,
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
            (Self::In { room, yes }, Self::In { room: r, yes: y }) if room == r => yes != y,
            (Self::In { yes, .. }, Self::In { yes: y, .. }) => yes && y,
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

    /// The things that its conditions test.
    pub(super) fn reads(&self) -> impl Iterator<Item = usize> {
        self.tests.iter().filter_map(|test| test.thing())
    }

    /// The things that its effects change.
    pub(super) fn writes(&self) -> impl Iterator<Item = usize> {
        self.effects.iter().filter_map(|effect| effect.thing())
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

    /// The room of each character.
    #[inline]
    pub(super) fn rooms_of(&self, state: &State) -> impl Iterator<Item = usize> {
        self.characters.iter().map(|character| state.get(character.room) as usize)
    }

    #[inline]
    pub(super) fn holder(&self, state: &State, item: usize) -> Option<usize> {
        (self.value(state, item) as usize).checked_sub(1)
    }

    /// Whether a test holds for `actor`. With no actor, `has` and `in` ask whether any character does.
    #[inline]
    pub(super) fn holds(&self, state: &State, actor: Option<usize>, test: Test) -> bool {
        match (test, actor) {
            (Test::Within { thing, low, high, yes }, _) => {
                (low..=high).contains(&self.value(state, thing)) == yes
            }
            (Test::Has { item, yes }, Some(_)) => (self.holder(state, item) == actor) == yes,
            (Test::Has { item, yes }, None) => self.holder(state, item).is_some() == yes,
            (Test::In { room, yes }, Some(actor)) => (self.room_of(state, actor) == room) == yes,
            (Test::In { room, yes }, None) => self.rooms_of(state).any(|it| it == room) == yes,
        }
    }

    #[inline]
    pub(super) fn all_hold(&self, state: &State, actor: Option<usize>, tests: &[Test]) -> bool {
        tests.iter().all(|&test| self.holds(state, actor, test))
    }

    /// Whether `actor` can take this exit or do this action as things stand.
    #[inline]
    pub(super) fn allows(&self, state: &State, actor: usize, step: &Step) -> bool {
        step.by.is_none_or(|by| by == actor)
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
