//! Checking a level, and turning it into an [`Adventure`].

use std::collections::HashMap;
use std::fmt::Display;

use super::adventure::{
    Adventure, Character, Checkpoint, Effect, Kind, NOBODY, Origin, Room, Step, Test, Watch,
};
use super::level::{self, Level, Table};
use super::state::{Field, State};
use super::words::{Names, Words, tidy};
use crate::game::{Invalid, Story, story};
use crate::text::suggest;

pub(super) const MOST_CHARACTERS: usize = 16;
const MOST_ROOMS: usize = 1000;
/// Exits, outcomes of actions and signals together.
const MOST_STEPS: usize = 20_000;
/// Conditions or effects in one list, and invariants.
const LONGEST_LIST: usize = 1000;

/// Prefixes an error with its place in the level.
fn within<T>(key: &str, place: impl Display, result: Result<T, String>) -> Result<T, Invalid> {
    result.map_err(|why| Invalid::at(key, format!("{place}: {why}")))
}

/// Values to write into a state. They are collected first, since a state's size is known only once
/// every name has been read.
type Changes = Vec<(Field, u32)>;

struct Compiler {
    words: Words,
    positions: Vec<Field>,
    steps: Vec<Step>,
}

pub(super) fn compile(level: &Level) -> Result<Adventure, Invalid> {
    refuse_huge(level)?;
    let rooms = Names::new("room", &level.rooms, MOST_ROOMS)?;
    let mut words = Words::new(rooms, Names::new("character", &level.characters, MOST_CHARACTERS)?);
    let last_room = level.rooms.0.len() as u32 - 1;
    let positions = level.characters.0.iter().map(|_| words.layout.field(last_room)).collect();
    let mut compiler = Compiler { words, positions, steps: Vec::new() };

    let start = compiler.start(level)?;
    compiler.steps(level)?;
    let goal = within("goal", "the goal", compiler.watched(&level.goal))?;
    let invariants = compiler.watches("invariant", level.invariant.iter().map(|it| (&it.name, &it.never)))?;
    let mut goals = compiler.watches("chapter", level.chapter.iter().map(|it| (&it.name, &it.goal)))?;
    goals.extend(compiler.watches("objective", level.objective.iter().map(|it| (&it.name, &it.goal)))?);
    // The remaining sections may only refer to items that exist already.
    compiler.words.items_closed = true;
    let interchangeable = within("interchangeable", "`interchangeable`", compiler.groups(level))?;

    let mut start_state = compiler.words.layout.blank();
    start.iter().for_each(|&(field, value)| start_state.set(field, value));
    let checkpoint = |written: &level::Checkpoint| {
        let place = format_args!("the checkpoint `{}`", written.name);
        within("checkpoint", place, compiler.checkpoint(written, &start_state))
    };
    let checkpoints = level.checkpoint.iter().map(checkpoint).collect::<Result<_, _>>()?;

    let Compiler { words: Words { rooms, characters, things, .. }, positions, steps } = compiler;
    let characters = characters.names.into_iter().zip(positions);
    let adventure = Adventure {
        characters: characters.map(|(name, room)| Character { name, room }).collect(),
        rooms: rooms_with_steps(rooms.names, &steps),
        items: (0..things.len()).filter(|&thing| things[thing].kind == Kind::Item).collect(),
        things,
        actions: level.action.iter().map(|action| tidy(&action.name)).collect(),
        signals: (0..steps.len()).filter(|&step| steps[step].origin == Origin::Signal).collect(),
        steps,
        goal,
        invariants,
        goals,
        checkpoints,
        interchangeable,
        start: start_state,
        plot: plot(level)?,
        floor_plan: Default::default(),
    };
    refuse_duplicate_texts(&adventure)?;
    Ok(adventure)
}

fn refuse_huge(level: &Level) -> Result<(), Invalid> {
    let exits: usize = level.rooms.0.iter().map(|(_, room)| room.exits.len()).sum();
    let outcomes: usize = level.action.iter().map(|action| action.outcomes.len().max(1)).sum();
    if exits + outcomes + level.signal.len() > MOST_STEPS {
        return Err(Invalid::new(format!("there may be at most {MOST_STEPS} exits, outcomes and signals")));
    }
    if level.invariant.len() > LONGEST_LIST {
        return Err(Invalid::at("invariant", format!("there may be at most {LONGEST_LIST} invariants")));
    }
    if let Some(action) = level.action.iter().find(|it| it.when.len().max(it.effects.len()) > LONGEST_LIST) {
        let cause = format!("the action `{}` has over {LONGEST_LIST} conditions or effects", action.name);
        return Err(Invalid::at("action", cause));
    }
    Ok(())
}

impl Compiler {
    fn start(&mut self, level: &Level) -> Result<Changes, Invalid> {
        let mut changes = Changes::new();
        for item in level.items.iter().flatten() {
            within("items", "`items`", self.words.item(item))?;
        }
        self.words.items_closed = level.items.is_some();
        for (name, counter) in &level.counters.0 {
            let place = format_args!("the counter `{name}`");
            let (thing, value) = within("counters", place, self.words.declare(name, *counter))?;
            changes.push((self.words.things[thing].field, value));
        }
        let names = &self.words.characters.names;
        if let Some(name) = names.iter().find(|name| name.contains(':') || *name == "signal") {
            let cause =
                format!("no character can be called `{name}`: a move is `NAME: ...` or `signal: ...`");
            return Err(Invalid::at("characters", cause));
        }
        self.place_characters(&level.characters, &mut changes)
            .map_err(|why| Invalid::at("characters", why))?;
        Ok(changes)
    }

    /// Puts characters in their rooms with their items, and returns those items.
    fn place_characters(
        &mut self,
        cast: &Table<level::Character>,
        changes: &mut Changes,
    ) -> Result<Vec<usize>, String> {
        let mut held = Vec::new();
        for (name, level::Character { room, items }) in &cast.0 {
            let character = self.words.characters.find(name)?;
            let about = |why| format!("the character `{name}`: {why}");
            changes.push((self.positions[character], self.words.rooms.find(room).map_err(about)? as u32));
            for written in items {
                let item = self.words.item(written).map_err(about)?;
                if held.contains(&item) {
                    return Err(about(format!("`{written}` is held already, and an item has one holder")));
                }
                held.push(item);
                changes.push((self.words.things[item].field, character as u32 + 1));
            }
        }
        Ok(held)
    }

    fn steps(&mut self, level: &Level) -> Result<(), Invalid> {
        for (from, (name, room)) in level.rooms.0.iter().enumerate() {
            for exit in &room.exits {
                within("rooms", format_args!("an exit of `{name}`"), self.exit(from, exit))?;
            }
        }
        for (number, action) in level.action.iter().enumerate() {
            let place = format_args!("action {} (`{}`)", number + 1, action.name);
            within("action", place, self.action(number, action))?;
        }
        for signal in &level.signal {
            within("signal", format_args!("the signal `{}`", signal.name), self.signal(signal, level))?;
        }
        Ok(())
    }

    fn exit(&mut self, from: usize, exit: &level::Exit) -> Result<(), String> {
        let to = self.words.rooms.find(&exit.to)?;
        self.steps.push(Step {
            text: format!("go {}", self.words.rooms.names[to]),
            origin: Origin::Exit { from, to },
            room: Some(from),
            by: None,
            tests: self.words.tests(&exit.when)?,
            effects: vec![Effect::Goto { room: to }],
        });
        Ok(())
    }

    fn action(&mut self, number: usize, action: &level::Action) -> Result<(), String> {
        let name = tidy(&action.name);
        if name.is_empty() {
            return Err("it needs a name".to_owned());
        }
        let room = action.room.as_ref().map(|room| self.words.rooms.find(room)).transpose()?;
        let by = action.by.as_ref().map(|by| self.words.characters.find(by)).transpose()?;
        let (tests, effects) = (self.words.tests(&action.when)?, self.words.effects(&action.effects)?);
        let origin = Origin::Action(number);
        for (outcome, more) in action.outcomes.iter().enumerate() {
            let effects = [effects.clone(), self.words.effects(more)?].concat();
            let text = format!("{name} #{}", outcome + 1);
            self.steps.push(Step { text, origin, room, by, tests: tests.clone(), effects });
        }
        if action.outcomes.is_empty() {
            self.steps.push(Step { text: name, origin, room, by, tests, effects });
        }
        Ok(())
    }

    fn signal(&mut self, signal: &level::Signal, level: &Level) -> Result<(), String> {
        let by = signal.to.as_ref().map(|to| self.words.characters.find(to)).transpose()?;
        let (tests, effects) = (self.words.tests(&signal.when)?, self.words.effects(&signal.effects)?);
        let personal =
            effects.iter().any(|effect| matches!(effect, Effect::Gain { .. } | Effect::Goto { .. }));
        if personal && by.is_none() && self.positions.len() > 1 {
            return Err("it needs `to`, the character who gains or goes".to_owned());
        }
        let actions = || level.action.iter().map(|action| tidy(&action.name));
        if let Some(fallback) = &signal.fallback
            && actions().all(|action| action != tidy(fallback))
        {
            return Err(format!("its fallback `{fallback}` is no action; {}", suggest(fallback, actions())));
        }
        let text = tidy(&signal.name);
        self.steps.push(Step { text, origin: Origin::Signal, room: None, by, tests, effects });
        Ok(())
    }

    fn watched(&mut self, written: &[String]) -> Result<Vec<Test>, String> {
        if written.is_empty() {
            return Err("it needs a condition, or it would hold in every state".to_owned());
        }
        self.words.tests(written)
    }

    fn watches<'a>(
        &mut self,
        key: &str,
        written: impl Iterator<Item = (&'a String, &'a Vec<String>)>,
    ) -> Result<Vec<Watch>, Invalid> {
        let watch = |(name, tests): (&String, &Vec<String>)| {
            let tests = within(key, format_args!("the {key} `{name}`"), self.watched(tests))?;
            Ok(Watch { name: tidy(name), tests })
        };
        written.map(watch).collect()
    }

    fn groups(&mut self, level: &Level) -> Result<Vec<Vec<usize>>, String> {
        let mut groups: Vec<Vec<usize>> = Vec::new();
        for written in &level.interchangeable {
            if !(2..=Story::MOST).contains(&written.len()) {
                return Err(format!("a group holds from 2 to {} items", Story::MOST));
            }
            let mut group = Vec::new();
            for name in written {
                let item = self.words.item(name)?;
                if groups.iter().flatten().chain(&group).any(|&other| other == item) {
                    return Err(format!("`{name}` is listed twice"));
                }
                group.push(item);
            }
            groups.push(group);
        }
        Ok(groups)
    }

    fn checkpoint(&mut self, written: &level::Checkpoint, start: &State) -> Result<Checkpoint, String> {
        let (mut state, mut changes) = (start.clone(), Changes::new());
        // A character who is named holds what is listed and nothing else.
        for (name, _) in &written.characters.0 {
            let holder = self.words.characters.find(name)? as u32 + 1;
            let items = self.words.things.iter().filter(|thing| thing.kind == Kind::Item);
            items
                .filter(|item| start.get(item.field) == holder)
                .for_each(|item| state.set(item.field, NOBODY));
        }
        let mut things = self.place_characters(&written.characters, &mut changes)?;
        let flags = written.flags.iter().map(|flag| Ok((self.words.known_flag(flag.trim())?, 1)));
        let counts =
            written.counters.0.iter().map(|(name, count)| self.words.count(name.trim(), (*count).into()));
        for change in flags.chain(counts) {
            let (thing, value) = change?;
            things.push(thing);
            changes.push((self.words.things[thing].field, value));
        }
        changes.into_iter().for_each(|(field, value)| state.set(field, value));
        Ok(Checkpoint { name: tidy(&written.name), state, things })
    }
}

fn rooms_with_steps(names: Vec<String>, steps: &[Step]) -> Vec<Room> {
    let mut rooms: Vec<_> =
        names.into_iter().map(|name| Room { name, exits: vec![], actions: vec![] }).collect();
    for (number, step) in steps.iter().enumerate() {
        match (step.origin, step.room) {
            (Origin::Exit { from, .. }, _) => rooms[from].exits.push(number),
            (Origin::Action(_), Some(room)) => rooms[room].actions.push(number),
            (Origin::Action(_), None) => rooms.iter_mut().for_each(|room| room.actions.push(number)),
            (Origin::Signal, _) => {}
        }
    }
    rooms.iter_mut().for_each(|room| room.exits.sort_by_key(|&exit| steps[exit].destination()));
    rooms
}

fn plot(level: &Level) -> Result<Story, Invalid> {
    let names = |goals: &[level::Goal]| goals.iter().map(|goal| tidy(&goal.name)).collect();
    let checkpoint = |written: &level::Checkpoint| story::Checkpoint {
        name: tidy(&written.name),
        after: written.after.as_deref().map(tidy),
    };
    let signal = |written: &level::Signal| story::Signal {
        name: tidy(&written.name),
        required: written.required,
        fallback: written.fallback.as_deref().map(tidy),
    };
    let scenario = |written: &story::Scenario| story::Scenario {
        name: tidy(&written.name),
        signals: written.signals.iter().map(|signal| tidy(signal)).collect(),
    };
    let assumption = |minigame: &level::Action| match minigame.outcomes.len() {
        0 | 1 => format!("the minigame `{}` is won", tidy(&minigame.name)),
        _ => format!("the minigame `{}` can be played to any of its outcomes", tidy(&minigame.name)),
    };
    let story = Story {
        chapters: names(&level.chapter),
        objectives: names(&level.objective),
        checkpoints: level.checkpoint.iter().map(checkpoint).collect(),
        signals: level.signal.iter().map(signal).collect(),
        scenarios: level.scenario.iter().map(scenario).collect(),
        assumptions: level.action.iter().filter(|action| action.minigame).map(assumption).collect(),
        warnings: Vec::new(),
    };
    story.check().map(|()| story)
}

/// A move is stored as its text, so no state may offer two with one text.
fn refuse_duplicate_texts(adventure: &Adventure) -> Result<(), Invalid> {
    const MOST_NAMESAKES: usize = 1000;
    let differ = |a: Option<usize>, b: Option<usize>| a.is_some() && b.is_some() && a != b;
    let apart = |a: &Step, b: &Step| {
        matches!((a.origin, b.origin), (Origin::Exit { .. }, Origin::Exit { .. }))
            || differ(a.room, b.room)
            || differ(a.by, b.by)
            || a.tests.iter().any(|test| b.tests.iter().any(|&other| test.excludes(other)))
    };
    let is_gift = |text: &str| {
        let gift = |to: &Character| text.strip_prefix("give ")?.strip_suffix(&to.name)?.strip_suffix(" to ");
        let mut gifts = adventure.characters.iter().filter_map(gift);
        gifts.any(|name| adventure.items.iter().any(|&item| adventure.things[item].name == name))
    };
    let mut by_text: HashMap<&str, Vec<&Step>> = HashMap::new();
    for step in adventure.steps.iter().filter(|step| step.origin != Origin::Signal) {
        let (text, namesakes) = (&step.text, by_text.entry(&step.text).or_default());
        let cause = if namesakes.len() > MOST_NAMESAKES {
            format!("over {MOST_NAMESAKES} moves are called `{text}`")
        } else if is_gift(text) || namesakes.iter().any(|other| !apart(step, other)) {
            format!(
                "two moves called `{text}` could be legal at once; rename one, or give them different rooms"
            )
        } else {
            namesakes.push(step);
            continue;
        };
        return Err(Invalid::at("action", cause));
    }
    Ok(())
}
