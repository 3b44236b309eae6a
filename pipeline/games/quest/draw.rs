//! A state of an adventure, as words and as a map.

use std::collections::BTreeMap;

use super::adventure::{Adventure, Effect, Kind, Origin, Step, Test};
use super::floor_plan::floor_plan;
use super::state::State;
use crate::game::Picture;
use crate::game::picture::{Paint, Shape, Style, size_to_fit};

/// A room's width, the heights of its title and of each action in it, and the space between rooms.
const WIDTH: f32 = 3.7;
const TITLE: f32 = 0.75;
const ACTION: f32 = 0.64;
const GAP: f32 = 0.8;

/// The most actions that are drawn in one room. The studio offers the others as buttons.
const MOST_ACTIONS: usize = 5;

/// A room's left, top and height.
type Place = [f32; 3];

impl Adventure {
    /// Each character with their room and items, and then the flags and counters.
    pub(super) fn lines(&self, state: &State) -> Vec<String> {
        let mut lines = Vec::new();
        for (number, character) in self.characters.iter().enumerate() {
            let held = self.items.iter().filter(|&&item| self.holder(state, item) == Some(number));
            let held: Vec<&str> = held.map(|&item| self.things[item].name.as_str()).collect();
            let with = if held.is_empty() { String::new() } else { format!(" with {}", held.join(", ")) };
            let room = &self.rooms[self.room_of(state, number)];
            lines.push(format!("{} in {}{with}", character.name, room.name));
        }
        let facts: Vec<String> = (0..self.things.len()).filter_map(|thing| self.fact(state, thing)).collect();
        lines.extend((!facts.is_empty()).then(|| facts.join(", ")));
        lines
    }

    fn fact(&self, state: &State, thing: usize) -> Option<String> {
        let name = &self.things[thing].name;
        match (self.things[thing].kind, self.value(state, thing)) {
            (Kind::Flag, 1) => Some(name.clone()),
            (Kind::Counter { min }, value) => Some(format!("{name} = {}", i64::from(min) + i64::from(value))),
            _ => None,
        }
    }

    /// The steps that are drawn in a room: the actions that can be done nowhere else.
    pub(super) fn actions_drawn_in(&self, room: usize) -> impl Iterator<Item = usize> {
        let own = self.rooms[room].actions.iter().filter(|&&step| self.steps[step].room.is_some());
        own.copied().take(MOST_ACTIONS)
    }

    // The studio quotes these tags when it refuses a click.
    pub(super) fn room_tag(&self, room: usize) -> String {
        format!("room {}", self.rooms[room].name)
    }

    pub(super) fn character_tag(&self, character: usize) -> String {
        format!("character {}", self.characters[character].name)
    }

    pub(super) fn action_tag(&self, step: &Step) -> String {
        format!("“{}” in {}", step.text, step.room.map_or("", |room| &self.rooms[room].name))
    }

    /// Each exit, as the rooms that it leads from and to.
    fn exits(&self) -> impl Iterator<Item = ([usize; 2], &Step)> {
        self.steps.iter().filter_map(|step| match step.origin {
            Origin::Exit { from, to } if from != to => Some(([from, to], step)),
            _ => None,
        })
    }

    /// Where each room is drawn. A row of rooms is as high as its fullest.
    fn places(&self) -> Vec<Place> {
        let plan =
            self.floor_plan.get_or_init(|| floor_plan(self.rooms.len(), self.exits().map(|(ends, _)| ends)));
        let mut heights = vec![TITLE; plan.iter().map(|&[_, row]| row + 1).max().unwrap_or(0)];
        for (room, &[_, row]) in plan.iter().enumerate() {
            heights[row] = heights[row].max(TITLE + ACTION * self.actions_drawn_in(room).count() as f32);
        }
        let top = |row: usize| heights[..row].iter().map(|height| height + GAP).sum();
        plan.iter().map(|&[column, row]| [column as f32 * (WIDTH + GAP), top(row), heights[row]]).collect()
    }

    /// The rooms with who and what is in them, and under them what is held and what has been set.
    pub(super) fn map(&self, state: &State) -> Picture {
        let places = self.places();
        let width = places.iter().map(|[x, ..]| x + WIDTH).fold(2.0 * WIDTH, f32::max);
        let mut picture =
            Picture::new(width, places.iter().map(|[_, y, height]| y + height).fold(0.0, f32::max));
        let signs = self.add_exits(&mut picture, state, &places);
        places.iter().enumerate().for_each(|(room, &place)| self.add_room(&mut picture, state, room, place));
        signs.into_iter().for_each(|sign| picture.add(sign));

        // A flag that only makes an action happen once is left out. There is room for all the others, so that the map keeps its size.
        let (used, letters) = (self.used(), (width / 0.19) as usize);
        let listed =
            (0..self.things.len()).filter(|&thing| used[thing] && self.things[thing].kind != Kind::Item);
        let longest: Vec<_> =
            listed.clone().map(|thing| format!("{} = 0", self.things[thing].name)).collect();
        let facts: Vec<_> = listed.filter_map(|thing| self.fact(state, thing)).collect();
        let mut lines = self.lines(state);
        lines.truncate(self.characters.len());
        let rows = lines.len() + wrapped(&longest.join(", "), letters).len();
        lines.extend(wrapped(&facts.join(", "), letters));
        for (row, line) in lines.iter().enumerate() {
            let y = picture.height + 0.5 + 0.45 * row as f32;
            picture.add(Shape::text(width / 2.0, y, size_to_fit(line, width, 0.32), line));
        }
        picture.height += 0.3 + 0.45 * rows.max(lines.len()) as f32;
        picture
    }

    /// Draws the lines between rooms. Returns the signs that go over them.
    fn add_exits(&self, picture: &mut Picture, state: &State, places: &[Place]) -> Vec<Shape> {
        let centre = |room: usize| [places[room][0] + WIDTH / 2.0, places[room][1] + places[room][2] / 2.0];
        // The point just outside one room on the way to another.
        let door = |from: usize, to: usize| {
            let ([x, y], [to_x, to_y]) = (centre(from), centre(to));
            let (dx, dy) = (to_x - x, to_y - y);
            let share = ((WIDTH / 2.0 + 0.2) / dx.abs()).min((places[from][2] / 2.0 + 0.2) / dy.abs());
            [x + dx * share, y + dy * share]
        };
        let (mut open, mut signs) = (BTreeMap::new(), Vec::new());
        for (ends, step) in self.exits() {
            *open.entry(ends).or_insert(false) |= self.all_hold(state, None, &step.tests);
        }
        for (&[from, to], &is_open) in &open {
            picture.add(Shape::line(centre(from), centre(to), 0.06).stroke(Paint::Muted));
            let ([x, y], [to_x, to_y]) = (door(from, to), door(to, from));
            if !is_open {
                signs.push(Shape::circle(x, y, 0.18).fill(Paint::Piece(0)).label("×"));
            }
            if !open.contains_key(&[to, from]) {
                let length = 5.0 * (to_x - x).hypot(to_y - y);
                let (dx, dy) = ((to_x - x) / length, (to_y - y) / length);
                let arrow = [[dx, dy], [-dx - dy, dx - dy], [dy - dx, -dx - dy]];
                signs.push(Shape::polygon(arrow.map(|[dx, dy]| [to_x + dx, to_y + dy])).fill(Paint::Muted));
            }
        }
        signs
    }

    fn add_room(&self, picture: &mut Picture, state: &State, room: usize, [x, y, height]: Place) {
        let outline = Shape::rect(x, y, WIDTH, height, 0.15).fill(Paint::Paper).stroke(Paint::Muted);
        picture.add(outline.tag(self.room_tag(room)));
        let star = if self.goal.contains(&Test::In { room, yes: true }) { "★ " } else { "" };
        let (name, pitch) =
            (format!("{star}{}", self.rooms[room].name), (1.7 / self.characters.len() as f32).min(0.58));
        let name_width = WIDTH - 0.2 - pitch * self.characters.len() as f32;
        picture.add(Shape::text(
            x + 0.1 + name_width / 2.0,
            y + TITLE / 2.0,
            size_to_fit(&name, name_width, 0.38),
            name,
        ));
        for character in (0..self.characters.len()).filter(|&it| self.room_of(state, it) == room) {
            let token = self.token(
                character,
                x + 0.1 + name_width + pitch * (character as f32 + 0.5),
                y + TITLE / 2.0,
                0.46 * pitch,
            );
            picture.add(if self.characters.len() > 1 {
                token.tag(self.character_tag(character))
            } else {
                token
            });
        }
        for (slot, step) in self.actions_drawn_in(room).enumerate() {
            self.add_action(picture, state, step, [x + 0.1, y + TITLE + ACTION * slot as f32 - 0.04]);
        }
    }

    fn token(&self, character: usize, x: f32, y: f32, radius: f32) -> Shape {
        let initial: String =
            self.characters[character].name.chars().take(1).flat_map(char::to_uppercase).collect();
        // The first colours are those of the doors and the actions.
        Shape::circle(x, y, radius).fill(Paint::Piece(3 + character as u8 % 23)).label(initial)
    }

    /// An action as the items that it gives, or else by its name, unless it has been done for good.
    fn add_action(&self, picture: &mut Picture, state: &State, number: usize, [x, y]: [f32; 2]) {
        let step = &self.steps[number];
        let is_spent = |&test: &Test| {
            matches!(test, Test::Within { .. }) && self.is_guard(step, test) && !self.holds(state, None, test)
        };
        if step.tests.iter().any(is_spent) {
            return;
        }
        let gained = |effect: &Effect| {
            if let Effect::Gain { item } = *effect { Some(self.things[item].name.as_str()) } else { None }
        };
        let items: Vec<_> = step.effects.iter().filter_map(gained).collect();
        let is_goal = step.writes().any(|thing| self.goal.iter().any(|test| test.thing() == Some(thing)));
        let words = if items.is_empty() { step.text.clone() } else { items.join(", ") };
        let (paint, mut width, height) =
            (Paint::Piece(if items.is_empty() { 1 } else { 2 }), WIDTH - 0.2, ACTION - 0.06);
        picture.add(
            Shape::rect(x, y, width, height, 0.12).fill(paint).style(Style::Pale).tag(self.action_tag(step)),
        );
        if let Some(character) = step.by.filter(|_| self.characters.len() > 1) {
            width -= 0.42;
            picture.add(self.token(character, x + width + 0.18, y + height / 2.0, 0.17));
        }
        let words = format!("{}{words}", if is_goal { "★ " } else { "" });
        let lines =
            (20..).map(|letters| wrapped(&words, letters)).find(|lines| lines.len() <= 2).unwrap_or_default();
        for (row, line) in lines.iter().enumerate() {
            let size = size_to_fit(line, width - 0.1, if lines.len() > 1 { 0.25 } else { 0.32 });
            picture.add(Shape::text(
                x + width / 2.0,
                y + height * (row as f32 + 0.5) / lines.len() as f32,
                size,
                line,
            ));
        }
    }
}

/// Lines of at most so many letters, broken between words.
fn wrapped(text: &str, letters: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split_whitespace() {
        match lines.last_mut().filter(|line| line.chars().count() + word.chars().count() < letters) {
            Some(line) => *line += &format!(" {word}"),
            None => lines.push(word.to_owned()),
        }
    }
    lines
}
