//! Each level as one string, which emitted code decodes only when the level is asked for.
//!
//! Literals would be plainer, but they overflow a JVM method at a few hundred levels and make the
//! game build every level before it shows one. A packed level is its values in the order of its
//! types' fields, between separators. The separators are characters that the catalogue does not
//! hold, so nothing is escaped and a reader is a `split`. docs/templates.md gives the format.

use std::collections::HashSet;

use serde::Serialize;
use serde_json::{Map, Value};

use super::shape::{EXACT, Records, Shape};

#[derive(Serialize)]
pub(super) struct Packed {
    separator: char,
    /// What stands between a hint's key and its move.
    arrow: char,
    levels: Vec<String>,
    hints: Vec<String>,
}

impl Packed {
    /// `levels` are of the type `level`, and `hints` has a table or null for each. Returns `None`
    /// if they use so many different characters that none is left to be a separator.
    pub(super) fn new(records: &Records, level: &Shape, levels: &[Value], hints: &[&Value]) -> Option<Self> {
        let mut used = HashSet::new();
        levels.iter().chain(hints.iter().copied()).for_each(|value| gather(value, &mut used));
        // Each is one UTF-16 unit, and none is in a number or a tag.
        let candidates = "|~^;!@&*%<=_`".chars().chain('\u{e000}'..='\u{f8ff}');
        let mut free = candidates.filter(|c| !used.contains(c));
        let (separator, arrow) = (free.next()?, free.next()?);
        let pack = |value| {
            let mut packer = Packer { records, separator, text: String::new() };
            packer.typed(level, value);
            packer.text.pop();
            packer.text
        };
        let table = |table: &&Value| {
            let entry = |(key, hint): (&String, &Value)| match hint.as_str() {
                Some(mv) => format!("{key}{arrow}{mv}{separator}"),
                None => format!("{key}{separator}"),
            };
            format!("{separator}{}", table.as_object().into_iter().flatten().map(entry).collect::<String>())
        };
        Some(Self {
            separator,
            arrow,
            levels: levels.iter().map(pack).collect(),
            hints: hints.iter().map(table).collect(),
        })
    }
}

/// Adds the characters of every string and data key. Fields' keys are not packed, and leaving out
/// `_`, which they are full of, is all that counting them costs.
fn gather(value: &Value, used: &mut HashSet<char>) {
    let mut note = |text: &str| used.extend(text.chars().filter(|c| !c.is_ascii_alphanumeric()));
    match value {
        Value::String(text) => note(text),
        Value::Array(items) => items.iter().for_each(|item| gather(item, used)),
        Value::Object(object) => {
            object.keys().for_each(|key| note(key));
            object.values().for_each(|item| gather(item, used));
        }
        _ => {}
    }
}

struct Packer<'a> {
    records: &'a Records,
    separator: char,
    text: String,
}

impl Packer<'_> {
    fn put(&mut self, token: &str) {
        self.text.push_str(token);
        self.text.push(self.separator);
    }

    fn typed(&mut self, shape: &Shape, value: &Value) {
        match (shape, value) {
            (Shape::Any, _) => self.tagged(value),
            (Shape::Optional { .. }, Value::Null) => self.put("0"),
            (Shape::Optional { item }, _) => {
                self.put("1");
                self.typed(item, value);
            }
            (Shape::List { item }, Value::Array(items)) => self.list(item, items),
            (Shape::Map { item }, Value::Object(object)) => self.map(item, object),
            (Shape::Record { name }, _) => {
                self.records
                    .fields(name)
                    .iter()
                    .for_each(|field| self.typed(&field.shape, &value[&field.key]));
            }
            (_, Value::Bool(flag)) => self.put(if *flag { "1" } else { "0" }),
            (_, Value::String(text)) => self.put(text),
            (_, number) => {
                let digits = number.to_string();
                self.put(digits.strip_suffix(".0").unwrap_or(&digits));
            }
        }
    }

    fn list(&mut self, item: &Shape, items: &[Value]) {
        self.put(&items.len().to_string());
        items.iter().for_each(|value| self.typed(item, value));
    }

    fn map(&mut self, item: &Shape, object: &Map<String, Value>) {
        self.put(&object.len().to_string());
        for (key, value) in object {
            self.put(key);
            self.typed(item, value);
        }
    }

    /// A value of no fixed type, after a letter that says which it has.
    fn tagged(&mut self, value: &Value) {
        let (tag, shape) = match value {
            Value::Null => return self.put("n"),
            Value::Bool(_) => ("b", Shape::Bool),
            Value::Number(number) => match number.as_i128() {
                None => ("f", Shape::Float),
                Some(whole) if whole.unsigned_abs() <= EXACT.into() => ("i", Shape::Long),
                // Its digits are the one form that every language holds.
                Some(_) => ("s", Shape::String),
            },
            Value::String(_) => ("s", Shape::String),
            Value::Array(_) => ("l", Shape::Any.list()),
            Value::Object(_) => ("m", Shape::Any.map()),
        };
        self.put(tag);
        self.typed(&shape, value);
    }
}
