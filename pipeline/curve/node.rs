//! TOML values that remember where they were written, and reading them as what they should be.

use std::ops::{Range, RangeInclusive};

use serde_json::Value;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::input::Problem;
use crate::text::{spelling, suggest};

/// Something wrong at a place in the curve.
#[derive(Debug)]
pub(super) struct Mistake(pub(super) Range<usize>, pub(super) String);

#[derive(Clone, Debug)]
pub(super) struct Node {
    /// The key that it stands under, as it was written, and where.
    pub(super) key: String,
    pub(super) key_span: Range<usize>,
    pub(super) span: Range<usize>,
    pub(super) shape: Shape,
}

#[derive(Clone, Debug)]
pub(super) enum Shape {
    Plain(Value),
    List(Vec<Node>),
    Table(Vec<Node>),
}

impl Node {
    pub(super) fn parse(text: &str) -> Result<Self, Mistake> {
        let table = DeTable::parse(text).map_err(|error| {
            Mistake(error.span().unwrap_or(0..0), format!("this is not valid TOML: {}", error.message()))
        })?;
        Self::new("", 0..0, Spanned::new(0..0, DeValue::Table(table.into_inner())))
    }

    fn new(key: &str, key_span: Range<usize>, value: Spanned<DeValue>) -> Result<Self, Mistake> {
        let span = value.span();
        let wrong = |why: &str| Mistake(span.clone(), format!("`{key}` {why}"));
        let shape = match value.into_inner() {
            DeValue::String(text) => Shape::Plain(text.into()),
            DeValue::Boolean(yes) => Shape::Plain(yes.into()),
            DeValue::Datetime(date) => Shape::Plain(date.to_string().into()),
            DeValue::Integer(digits) => Shape::Plain(
                i64::from_str_radix(digits.as_str(), digits.radix())
                    .map_err(|_| wrong("is too large"))?
                    .into(),
            ),
            DeValue::Float(digits) => {
                let number = digits.as_str().parse().ok().filter(|number: &f64| number.is_finite());
                Shape::Plain(
                    number
                        .ok_or_else(|| wrong(&format!("must be a finite number, not {}", digits.as_str())))?
                        .into(),
                )
            }
            DeValue::Array(items) => Shape::List(
                items
                    .into_iter()
                    .map(|item| Self::new(key, key_span.clone(), item))
                    .collect::<Result<_, _>>()?,
            ),
            DeValue::Table(entries) => {
                let entry = |(key, value): (Spanned<std::borrow::Cow<str>>, _)| {
                    Self::new(key.get_ref(), key.span(), value)
                };
                Shape::Table(entries.into_iter().map(entry).collect::<Result<_, _>>()?)
            }
        };
        Ok(Self { key: key.to_owned(), key_span, span, shape })
    }

    pub(super) fn mistake(&self, message: impl Into<String>) -> Mistake {
        Mistake(self.span.clone(), message.into())
    }

    pub(super) fn expected(&self, what: &str) -> Mistake {
        let found = match &self.shape {
            Shape::Plain(value) => value.to_string(),
            Shape::List(_) => "a list".to_owned(),
            Shape::Table(_) => "a table".to_owned(),
        };
        self.mistake(format!("`{}` must be {what}, not {found}", self.key))
    }

    /// Whether its key is this one of ours, however it was spelt.
    pub(super) fn is(&self, key: &str) -> bool {
        spelling(&self.key) == spelling(key)
    }

    pub(super) fn plain(&self) -> Option<&Value> {
        if let Shape::Plain(value) = &self.shape { Some(value) } else { None }
    }

    pub(super) fn text(&self) -> Result<&str, Mistake> {
        self.plain().and_then(Value::as_str).ok_or_else(|| self.expected("text in quotes"))
    }

    pub(super) fn flag(&self) -> Result<bool, Mistake> {
        self.plain().and_then(Value::as_bool).ok_or_else(|| self.expected("true or false"))
    }

    pub(super) fn number(&self) -> Result<f64, Mistake> {
        self.plain().and_then(Value::as_f64).ok_or_else(|| self.expected("a number"))
    }

    pub(super) fn whole(&self, range: RangeInclusive<u32>) -> Result<u32, Mistake> {
        let (min, max) = (*range.start(), *range.end());
        let number = self
            .number()
            .ok()
            .filter(|number| number.fract() == 0.0 && (f64::from(min)..=f64::from(max)).contains(number));
        number
            .map(|number| number as u32)
            .ok_or_else(|| self.expected(&format!("a whole number from {min} to {max}")))
    }

    /// Its items; a lone value is a list of one.
    pub(super) fn list(&self) -> &[Self] {
        if let Shape::List(items) = &self.shape { items } else { std::slice::from_ref(self) }
    }

    /// Its entries, whatever their keys.
    pub(super) fn entries(&self) -> Result<&[Self], Mistake> {
        if let Shape::Table(entries) = &self.shape {
            Ok(entries)
        } else {
            Err(self.expected("a table, such as { key = value }"))
        }
    }

    /// Checks that it is a table whose keys are all among `known`, each once.
    pub(super) fn table<'k>(
        &self,
        known: impl IntoIterator<Item = &'k str> + Clone,
    ) -> Result<&Self, Mistake> {
        let entries = self.entries()?;
        for (place, entry) in entries.iter().enumerate() {
            let Self { key, key_span, .. } = entry;
            if !known.clone().into_iter().any(|name| entry.is(name)) {
                return Err(Mistake(
                    key_span.clone(),
                    format!("unknown key `{key}`; {}", suggest(key, known)),
                ));
            }
            if entries[..place].iter().any(|earlier| earlier.is(key)) {
                return Err(Mistake(key_span.clone(), format!("`{key}` is given twice")));
            }
        }
        Ok(self)
    }

    pub(super) fn get(&self, key: &str) -> Option<&Self> {
        self.entries().ok()?.iter().find(|entry| entry.is(key))
    }

    /// Reads the value under `key`, if there is one.
    pub(super) fn read<'n, T>(
        &'n self,
        key: &str,
        read: impl FnOnce(&'n Self) -> Result<T, Mistake>,
    ) -> Result<Option<T>, Mistake> {
        self.get(key).map(read).transpose()
    }

    /// This table, with the entries of `defaults` that it lacks. Tables merge likewise, down to `depth`.
    pub(super) fn over(&self, defaults: &Self, depth: u32) -> Self {
        let (Shape::Table(own), Shape::Table(shared), 1..) = (&self.shape, &defaults.shape, depth) else {
            return self.clone();
        };
        let inherited = shared.iter().filter(|entry| self.get(&entry.key).is_none()).cloned();
        let own = own.iter().map(|entry| {
            defaults.get(&entry.key).map_or_else(|| entry.clone(), |shared| entry.over(shared, depth - 1))
        });
        Self { shape: Shape::Table(inherited.chain(own).collect()), ..self.clone() }
    }

    pub(super) fn json(&self) -> Value {
        match &self.shape {
            Shape::Plain(value) => value.clone(),
            Shape::List(items) => items.iter().map(Self::json).collect(),
            Shape::Table(entries) => {
                Value::Object(entries.iter().map(|entry| (entry.key.clone(), entry.json())).collect())
            }
        }
    }

    /// What it says, free of layout, the order of keys and the way numbers are written. Keys keep
    /// their spelling only under `params`, and only if `own_params` says that they are an engine's.
    ///
    /// Stored catalogues hold a digest of this text, so it may never change.
    pub(super) fn canonical(&self, own_params: bool, respell: bool) -> String {
        match &self.shape {
            Shape::Plain(value) => value
                .as_f64()
                .filter(|number| number.abs() < 1e15)
                .map_or_else(|| value.to_string(), |number| number.to_string()),
            Shape::List(items) => format!(
                "[{}]",
                items.iter().map(|item| item.canonical(own_params, respell)).collect::<Vec<_>>().join(",")
            ),
            Shape::Table(entries) => {
                let entry = |entry: &Self| {
                    let key = Value::from(if respell { spelling(&entry.key) } else { entry.key.clone() });
                    format!(
                        "{key}:{}",
                        entry.canonical(own_params, respell && !(own_params && entry.is("params")))
                    )
                };
                let mut entries: Vec<String> = entries.iter().map(entry).collect();
                entries.sort();
                format!("{{{}}}", entries.join(","))
            }
        }
    }
}

/// A mistake in the curve itself, or a problem in something that it names.
pub(super) enum Refused {
    Here(Mistake),
    Elsewhere(Problem),
}

impl From<Mistake> for Refused {
    fn from(mistake: Mistake) -> Self {
        Self::Here(mistake)
    }
}

impl From<Problem> for Refused {
    fn from(problem: Problem) -> Self {
        Self::Elsewhere(problem)
    }
}
