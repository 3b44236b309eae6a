//! A game that is written in Rust, behind [`AnyGame`].

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::deduced::{Deduced, grades};
use super::searched::Searched;
use super::{AnyGame, Fault, Puzzle, Refusal};
use crate::game::{About, Game, Invalid, Logic, Metrics, Rng, Rules, Source, suggest};
use crate::search::space::{Local, Shared};

/// Makes a level's rules into a puzzle: this is where a game's solver is chosen.
pub(crate) type Open<G> = for<'a> fn(&'a G, <G as Game>::Rules) -> Box<dyn Puzzle + 'a>;

pub(crate) struct Native<G: Game> {
    game: G,
    about: About,
    open: Open<G>,
}

/// The metrics that a game measures for itself.
pub(crate) fn own_metrics<G: Game>(
    game: &G,
    rules: &G::Rules,
    line: &[<G::Rules as Rules>::Move],
) -> Metrics {
    let mut metrics = Metrics::default();
    game.measure(rules, line, &mut metrics);
    metrics
}

impl<G: Game> Native<G> {
    pub(crate) fn new(game: G, open: Open<G>) -> Self {
        Self { about: game.about(), game, open }
    }

    pub(crate) fn searched(game: G) -> Self {
        Self::new(game, |game, rules| {
            let own_metrics =
                Box::new(move |space: &Shared<G::Rules>, line: &[_]| Ok(own_metrics(game, &space.0, line)));
            Box::new(Searched { space: Shared(rules), own_metrics })
        })
    }

    pub(crate) fn deduced(game: G) -> Self
    where
        G::Rules: Logic,
    {
        let mut native = Self::new(game, |game, rules| {
            let own_metrics = Box::new(move |rules: &G::Rules, line: &[_]| own_metrics(game, rules, line));
            Box::new(Deduced { space: Local(rules), own_metrics })
        });
        native.about = About { grades: grades::<G::Rules>(), ..native.about.without_bots() };
        native
    }
}

impl<G: Game> AnyGame for Native<G> {
    fn about(&self) -> &About {
        &self.about
    }

    fn params(&self, params: &Value) -> Result<Value, Refusal> {
        let params: G::Params = as_written(params)?;
        self.game.check(&params)?;
        Ok(json(&params)?)
    }

    fn generate(&self, params: &Value, seed: u32) -> Result<Option<Value>, Fault> {
        self.game.generate(&stored(params)?, &mut Rng::new(seed)).as_ref().map(json).transpose()
    }

    fn read(&self, source: &Source) -> Option<Result<Vec<(usize, Value)>, Invalid>> {
        let store =
            |(line, level)| Ok((line, json(&level).map_err(|fault| Invalid::on_line(line, fault.0))?));
        Some(self.game.read(source)?.and_then(|levels| levels.into_iter().map(store).collect()))
    }

    fn level(&self, written: &Value, top_first: bool) -> Result<Value, Refusal> {
        let mut level: G::Level = as_written(written)?;
        if top_first {
            let no_stacks = || Invalid::new(format!("{} has no stacks to list top first", self.about.name));
            level = self.game.top_first(&level).ok_or_else(no_stacks)?;
        }
        self.game.rules(&level)?;
        Ok(json(&level)?)
    }

    fn identity(&self, level: &Value) -> Result<Option<String>, Fault> {
        Ok(self.game.identity(&stored(level)?))
    }

    fn with_helper(&self, level: &Value, helper: &str) -> Result<Option<Value>, Fault> {
        self.game.with_helper(&stored(level)?, helper).as_ref().map(json).transpose()
    }

    fn open(&self, level: &Value) -> Result<Box<dyn Puzzle + '_>, Refusal> {
        Ok((self.open)(&self.game, self.game.rules(&stored(level)?)?))
    }

    fn is_linked(&self) -> bool {
        true
    }
}

fn json(value: &impl Serialize) -> Result<Value, Fault> {
    serde_json::to_value(value).map_err(|error| Fault(format!("it cannot be written as JSON: {error}")))
}

/// Reads what the game itself wrote.
fn stored<T: DeserializeOwned>(value: &Value) -> Result<T, Fault> {
    T::deserialize(value).map_err(|error| Fault(format!("it cannot read the level: {error}")))
}

/// Reads what a person wrote. A key or a word that differs from one of ours only in letter case or
/// British spelling is taken for it; anything else is refused with the nearest name.
pub(crate) fn as_written<T: DeserializeOwned>(value: &Value) -> Result<T, Invalid> {
    if let Ok(read) = T::deserialize(value) {
        return Ok(read);
    }
    let mut value = value.clone();
    drop_points(&mut value);
    loop {
        match serde_path_to_error::deserialize(&value) {
            Ok(read) => return Ok(read),
            Err(error) => mend(&mut value, &error)?,
        }
    }
}

/// Godot and spreadsheets write the whole number 4 as 4.0.
fn drop_points(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(drop_points),
        Value::Object(keys) => keys.values_mut().for_each(drop_points),
        _ => {
            if let Some(whole) = value.as_f64().filter(|number| number.fract() == 0.0 && number.abs() < 1e15)
            {
                *value = (whole as i64).into();
            }
        }
    }
}

/// Respells the name that `error` is about, or explains the error.
fn mend(value: &mut Value, error: &serde_path_to_error::Error<serde_json::Error>) -> Result<(), Invalid> {
    use serde_path_to_error::Segment;
    let (message, path) = (error.inner().to_string(), error.path().to_string());
    let steps = error.path().iter().filter_map(|segment| match segment {
        Segment::Seq { index } => Some(index.to_string()),
        Segment::Map { key } => Some(key.clone()),
        _ => None,
    });
    let steps: Vec<String> = steps.collect();
    let refuse =
        |cause: String| steps.first().map_or_else(|| Invalid::new(&cause), |key| Invalid::at(key, &cause));
    let pointer = |steps: &[String]| {
        steps
            .iter()
            .map(|step| format!("/{}", step.replace('~', "~0").replace('/', "~1")))
            .collect::<String>()
    };

    let is_key = message.starts_with("unknown field `");
    if !is_key && !message.starts_with("unknown variant `") {
        let message = plain_words(&message);
        return Err(refuse(if steps.is_empty() { message } else { format!("`{path}`: {message}") }));
    }
    let mut names = message.split('`').skip(1).step_by(2);
    let (unknown, known) = (names.next().unwrap_or(""), names.collect::<Vec<_>>());
    let meant = known.iter().find(|name| **name != unknown && spelling(name) == spelling(unknown));
    let holder = if is_key && steps.last().is_some_and(|last| last == unknown) {
        &steps[..steps.len() - 1]
    } else {
        &steps[..]
    };
    match (meant, value.pointer_mut(&pointer(holder))) {
        (Some(&meant), Some(Value::Object(keys))) if is_key && keys.contains_key(meant) => {
            Err(refuse(format!("`{unknown}` and `{meant}` are the same key, given twice")))
        }
        (Some(&meant), Some(Value::Object(keys))) if is_key && keys.contains_key(unknown) => {
            let moved = keys.shift_remove(unknown).unwrap_or_default();
            keys.insert(meant.to_owned(), moved);
            Ok(())
        }
        (Some(&meant), Some(word)) if word == unknown => {
            *word = meant.into();
            Ok(())
        }
        _ if is_key && holder.is_empty() && ["name", "id", "title", "level"].contains(&unknown) => {
            Err(refuse(format!(
                "unknown key `{unknown}`; to keep it beside a level, write {{\"name\": …, \"level\": {{…}}}}"
            )))
        }
        _ if is_key => Err(refuse(format!("unknown key `{unknown}`; {}", suggest(unknown, known)))),
        _ => Err(refuse(format!("`{path}` cannot be `{unknown}`; {}", suggest(unknown, known)))),
    }
}

/// One of our names, however it was typed.
pub(crate) fn spelling(name: &str) -> String {
    name.trim().to_lowercase().replace("colour", "color").replace('-', "_")
}

/// Serde's message, without Rust's names for types.
fn plain_words(message: &str) -> String {
    let Some((found, expected)) = message.rsplit_once(", expected ") else {
        return message.replace("missing field", "missing key");
    };
    let expected = match expected {
        "u8" => "a whole number from 0 to 255",
        "u16" => "a whole number from 0 to 65535",
        "u32" | "u64" | "usize" => "a whole number, not negative and not huge",
        "i8" | "i16" | "i32" | "i64" | "isize" => "a whole number",
        "f32" | "f64" => "a number",
        "a sequence" => "a list",
        "a boolean" => "true or false",
        _ if expected.starts_with("struct ") || expected == "a map" => "a table of keys",
        _ => expected,
    };
    let found = found.trim_start_matches("invalid type: ").trim_start_matches("invalid value: ");
    format!(
        "expected {expected}, found {}",
        found.replace("sequence", "a list").replace("floating point", "the number")
    )
}
