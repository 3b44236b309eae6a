//! Levels as films: a frame for the start, and one after each step of the solution.
//!
//! A big logic puzzle has hundreds of frames of hundreds of shapes, and a step changes a few. So a
//! reel of films holds each distinct shape once, and a frame is `[width, height, cuts]`, where a cut
//! is a shape's number, or `[from, count]` for a run of the frame before. A frame of text is a string.

use std::collections::HashMap;

use serde::Serialize;
use serde_json::{Value, json};

use crate::driver::replay::{Frame, Look};
use crate::driver::{AnyGame, Fault, budget_of, guard};
use crate::game::picture::Shape;

#[derive(Default)]
pub(super) struct Reel {
    shapes: Vec<Value>,
    numbers: HashMap<String, usize>,
    films: Vec<Value>,
}

#[derive(Debug, PartialEq, Serialize)]
#[serde(untagged)]
enum Cut {
    Shape(usize),
    Run(usize, usize),
}

impl Reel {
    /// Adds the film of `steps`, with the keys of `about` beside it.
    pub(super) fn add(
        &mut self,
        game: &dyn AnyGame,
        level: &Value,
        steps: &[String],
        budget: Option<u32>,
        mut about: Value,
    ) -> Result<(), Fault> {
        let (replay, chart) = guard(|| {
            let puzzle = game.open(level)?;
            Ok::<_, Fault>((puzzle.replay(steps, budget, Look::Pictures)?, puzzle.chart()))
        })?;
        // As text, because JavaScript would round a big number in it and reorder its keys.
        about["level"] = level.to_string().into();
        about["budget"] = budget.into();
        about["steps"] = steps.into();
        about["frames"] = self.frames(&replay.frames);
        about["chart"] = chart.map(|chart| chart.svg()).into();
        self.films.push(about);
        Ok(())
    }

    /// Adds a level's start alone. One that the game cannot draw is still listed, with no frame.
    pub(super) fn add_still(&mut self, game: &dyn AnyGame, level: &Value, mut about: Value) {
        if level.is_null() || self.add(game, level, &[], budget_of(level), about.clone()).is_err() {
            about["frames"] = json!([]);
            self.films.push(about);
        }
    }

    pub(super) fn finish(self) -> Value {
        [("shapes", self.shapes), ("films", self.films)].into_iter().collect()
    }

    fn frames(&mut self, frames: &[Frame]) -> Value {
        let mut before: &[Shape] = &[];
        let mut written = Vec::new();
        for frame in frames {
            written.push(match &frame.picture {
                Some(picture) => json!([
                    rounded(picture.width.into()),
                    rounded(picture.height.into()),
                    self.cuts(std::mem::replace(&mut before, &picture.shapes), &picture.shapes)
                ]),
                None => frame.text.as_deref().into(),
            });
        }
        written.into()
    }

    fn cuts(&mut self, before: &[Shape], shapes: &[Shape]) -> Vec<Cut> {
        let (mut cuts, mut next) = (Vec::new(), 0);
        for shape in shapes {
            let Some(skipped) = before[next..].iter().position(|old| old == shape) else {
                cuts.push(Cut::Shape(self.number(shape)));
                continue;
            };
            match cuts.last_mut() {
                Some(Cut::Run(_, count)) if skipped == 0 => *count += 1,
                _ => cuts.push(Cut::Run(next + skipped, 1)),
            }
            next += skipped + 1;
        }
        cuts
    }

    fn number(&mut self, shape: &Shape) -> usize {
        let shape = rounded(json!(shape));
        *self.numbers.entry(shape.to_string()).or_insert_with(|| {
            self.shapes.push(shape);
            self.shapes.len() - 1
        })
    }
}

/// With its numbers to a thousandth of a cell, and none of the digits that widening an `f32` makes up.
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
    fn a_small_change_to_a_big_frame_takes_few_cuts() {
        let before: Vec<u8> = (0..200).collect();
        let after = [&before[..50], &[255], &before[51..100], &before[170..]].concat();
        let cuts = Reel::default().cuts(&shapes(&before), &shapes(&after));
        assert_eq!(cuts, [Cut::Run(0, 50), Cut::Shape(0), Cut::Run(51, 49), Cut::Run(170, 30)]);
    }

    proptest! {
        #[test]
        fn cuts_give_the_frame_back(
            before in prop::collection::vec(0..40_u8, 0..90),
            after in prop::collection::vec(0..40_u8, 0..90),
        ) {
            let (before, after, mut reel) = (shapes(&before), shapes(&after), Reel::default());
            let mut rebuilt = Vec::new();
            for cut in reel.cuts(&before, &after) {
                match cut {
                    Cut::Shape(number) => rebuilt.push(serde_json::from_value(reel.shapes[number].clone()).unwrap()),
                    Cut::Run(from, count) => rebuilt.extend_from_slice(&before[from..from + count]),
                }
            }
            prop_assert_eq!(rebuilt, after);
        }
    }
}
