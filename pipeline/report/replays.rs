//! Replays for the page: a frame for a level's start, and one after each step of its solution.
//!
//! A big logic puzzle has hundreds of frames of hundreds of shapes, and a step changes a few. So
//! each distinct shape is stored once, and a frame is `[width, height, deltas]`. A delta is a shape's
//! number, or `[from, count]` for shapes copied from the frame before. A frame of text is a string.
//!
//! Each step has marks, `[moves, forcing]`: the tags that each of its moves clicks, and those that force it.

use std::collections::HashMap;

use serde::Serialize;
use serde_json::{Value, json};

use crate::game::picture::{Shape, is_button};
use crate::puzzle::{AnyGame, Frame, GraphFormat, Look, StepTags, budget_of, guard};
use crate::search::Fault;

#[derive(Default)]
pub(super) struct ReplayEncoder {
    shapes: Vec<Value>,
    numbers: HashMap<String, usize>,
    replays: Vec<Value>,
}

#[derive(Debug, PartialEq, Serialize)]
#[serde(untagged)]
enum FrameDelta {
    Shape(usize),
    Run(usize, usize),
}

/// A level, and steps to play in it.
pub(super) struct Line<'a> {
    pub(super) level: &'a Value,
    pub(super) attempt: Option<u32>,
    pub(super) budget: Option<u32>,
    pub(super) steps: &'a [String],
}

impl ReplayEncoder {
    /// Adds a replay, with the keys of `about` beside it.
    pub(super) fn add(&mut self, game: &dyn AnyGame, line: &Line, mut about: Value) -> Result<(), Fault> {
        let Line { level, attempt, budget, steps } = *line;
        let play = |look| guard(|| game.open_attempt(level, attempt)?.replay(steps, budget, look));
        // A game whose `clicks` fails can still be watched.
        let replay = play(Look::Steps).or_else(|_| play(Look::Pictures))?;
        // As text, because JavaScript would round a big number in it and reorder its keys.
        about["level"] = level.to_string().into();
        about["budget"] = budget.into();
        about["attempt"] = attempt.into();
        about["steps"] = steps[..replay.played].into();
        about["won"] = replay.won.into();
        about["stars"] = replay.rating.into();
        about["frames"] = self.frames(&replay.frames);
        about["marks"] = replay.marks.into_iter().map(marks).collect();
        about["chart"] = guard(|| game.puzzle_graph(level, GraphFormat::Svg))?.into();
        self.replays.push(about);
        Ok(())
    }

    /// Adds a level that may be faulty. One that the game cannot draw is still listed, with no frame.
    pub(super) fn add_if_drawn(&mut self, game: &dyn AnyGame, line: &Line, mut about: Value) {
        let line = Line { budget: line.budget.or(budget_of(game.about(), line.level)), ..*line };
        if line.level.is_null() || self.add(game, &line, about.clone()).is_err() {
            about["frames"] = json!([]);
            self.replays.push(about);
        }
    }

    pub(super) fn finish(self) -> Value {
        [("shapes", self.shapes), ("films", self.replays)].into_iter().collect()
    }

    fn frames(&mut self, frames: &[Frame]) -> Value {
        let mut before: &[Shape] = &[];
        let mut written = Vec::new();
        for frame in frames {
            written.push(match &frame.picture {
                Some(picture) => json!([
                    rounded(picture.width.into()),
                    rounded(picture.height.into()),
                    self.deltas(std::mem::replace(&mut before, &picture.shapes), &picture.shapes)
                ]),
                None => frame.text.as_deref().into(),
            });
        }
        written.into()
    }

    fn deltas(&mut self, before: &[Shape], shapes: &[Shape]) -> Vec<FrameDelta> {
        let (mut deltas, mut next) = (Vec::new(), 0);
        for shape in shapes {
            let Some(skipped) = before[next..].iter().position(|old| old == shape) else {
                deltas.push(FrameDelta::Shape(self.number(shape)));
                continue;
            };
            match deltas.last_mut() {
                Some(FrameDelta::Run(_, count)) if skipped == 0 => *count += 1,
                _ => deltas.push(FrameDelta::Run(next + skipped, 1)),
            }
            next += skipped + 1;
        }
        deltas
    }

    fn number(&mut self, shape: &Shape) -> usize {
        let shape = rounded(json!(shape));
        *self.numbers.entry(shape.to_string()).or_insert_with(|| {
            self.shapes.push(shape);
            self.shapes.len() - 1
        })
    }
}

fn marks(StepTags { mut clicks, forcing }: StepTags) -> Value {
    clicks.iter_mut().for_each(|clicks| clicks.retain(|click| !is_button(click)));
    json!([clicks, forcing])
}

/// Rounds every number to three decimals, since an `f32` such as 0.1 would print as 0.10000000149.
fn rounded(value: Value) -> Value {
    match value {
        Value::Number(number) if number.is_f64() => {
            number.as_f64().map(|number| (number * 1e3).round() / 1e3).into()
        }
        Value::Array(items) => items.into_iter().map(rounded).collect(),
        Value::Object(keys) => keys.into_iter().map(|(key, value)| (key, rounded(value))).collect(),
        other => other,
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn shapes(places: &[u8]) -> Vec<Shape> {
        places.iter().map(|&x| Shape::circle(x.into(), 0.0, 1.0)).collect()
    }

    #[test]
    fn a_small_change_to_a_big_frame_takes_few_deltas() {
        let before: Vec<u8> = (0..200).collect();
        let after = [&before[..50], &[255], &before[51..100], &before[170..]].concat();
        let deltas = ReplayEncoder::default().deltas(&shapes(&before), &shapes(&after));
        assert_eq!(
            deltas,
            [FrameDelta::Run(0, 50), FrameDelta::Shape(0), FrameDelta::Run(51, 49), FrameDelta::Run(170, 30)]
        );
    }

    proptest! {
        #[test]
        fn deltas_give_the_frame_back(
            before in prop::collection::vec(0..40_u8, 0..90),
            after in prop::collection::vec(0..40_u8, 0..90),
        ) {
            let (before, after, mut encoder) = (shapes(&before), shapes(&after), ReplayEncoder::default());
            let mut rebuilt = Vec::new();
            for delta in encoder.deltas(&before, &after) {
                match delta {
                    FrameDelta::Shape(number) => rebuilt.push(serde_json::from_value(encoder.shapes[number].clone()).unwrap()),
                    FrameDelta::Run(from, count) => rebuilt.extend_from_slice(&before[from..from + count]),
                }
            }
            prop_assert_eq!(rebuilt, after);
        }
    }
}
