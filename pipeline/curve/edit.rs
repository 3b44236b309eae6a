//! Changing a stage in a curve's text, with its comments and layout kept.

use serde_json::{Map, Value};
use toml_edit::{DocumentMut, InlineTable, Item, TableLike};

use super::Curve;
use crate::input::{Document, Problem};
use crate::text::spelling;

impl Curve {
    /// The parameters that a stage or the defaults spell out, ramps as they are written.
    pub(crate) fn written_params(&self, stage: usize) -> Map<String, Value> {
        let root = toml::from_str::<Value>(&self.document.text).unwrap_or_default();
        let get = |table: &'_ Value, key: &str| {
            Some(table.as_object()?.iter().find(|(written, _)| spelling(written) == key)?.1.clone())
        };
        let own = get(&root, "stage").map(|stages| stages.get(stage).cloned().unwrap_or(stages));
        let mut params = Map::new();
        for table in get(&root, "defaults").into_iter().chain(own) {
            let written = get(&table, "params").and_then(|params| params.as_object().cloned());
            params.extend(written.into_iter().flatten().map(|(key, value)| (spelling(&key), value)));
        }
        params
    }

    /// This curve with these parameters set in one stage. It shares this one's running game.
    pub(crate) fn with_params(&self, stage: usize, params: &Map<String, Value>) -> Result<Self, Problem> {
        self.with_edit(stage, |stage| set_params(stage, params))
    }

    /// This curve with `climb = true` in one stage.
    pub(crate) fn with_climb(&self, stage: usize) -> Result<Self, Problem> {
        self.with_edit(stage, |stage| {
            set(stage, "climb", &Value::Bool(true));
            Some(())
        })
    }

    fn with_edit(
        &self,
        stage: usize,
        edit: impl FnOnce(&mut dyn TableLike) -> Option<()>,
    ) -> Result<Self, Problem> {
        let edited = || {
            let mut root: DocumentMut = self.document.text.parse().ok()?;
            let key = key_in(root.as_table(), "stage");
            let stages = root.get_mut(&key)?;
            edit(if stages.is_table_like() { stages } else { stages.get_mut(stage)? }.as_table_like_mut()?)?;
            Some(root.to_string())
        };
        self.with_text(edited())
    }

    /// This curve as an edit has left its text. `None` stands for an edit that could not be made.
    pub(super) fn with_text(&self, text: Option<String>) -> Result<Self, Problem> {
        let name = self.document.name.clone();
        let text = text.ok_or_else(|| {
            Problem::failure(format!(
                "{name}: its stages cannot be edited in place; write each as a [[stage]] table"
            ))
        })?;
        Self::parse(&self.path, Document { name, text }, &|_| Ok(self.game.clone()))
    }
}

fn set_params(stage: &mut dyn TableLike, params: &Map<String, Value>) -> Option<()> {
    let table = stage.entry(&key_in(stage, "params")).or_insert(toml_edit::value(InlineTable::new()));
    for (name, value) in params {
        if set(table.as_table_like_mut()?, name, value) {
            table.as_inline_table_mut().into_iter().for_each(tidy_spaces);
        }
    }
    Some(())
}

/// Sets a key, and keeps the comment beside it. Returns whether the key is new.
pub(super) fn set(table: &mut dyn TableLike, key: &str, value: &Value) -> bool {
    let mut new = to_toml(value);
    let Some(old) = table.get_mut(&key_in(table, key)) else {
        return table.insert(key, Item::Value(new)).is_none();
    };
    *new.decor_mut() = old.as_value().map(|old| old.decor().clone()).unwrap_or_default();
    *old = Item::Value(new);
    false
}

/// A key as a table spells it, if it has it.
pub(crate) fn key_in(table: &dyn TableLike, key: &str) -> String {
    let written = table.iter().map(|(written, _)| written).find(|written| spelling(written) == spelling(key));
    written.unwrap_or(key).to_owned()
}

/// After a key is appended, removes the space that the previous last value had before the closing
/// brace.
fn tidy_spaces(table: &mut InlineTable) {
    for (_, value) in table.iter_mut() {
        if value.decor().suffix().and_then(|suffix| suffix.as_str()) == Some(" ") {
            let prefix = value.decor().prefix().cloned();
            value.decor_mut().clear();
            prefix.into_iter().for_each(|prefix| value.decor_mut().set_prefix(prefix));
        }
    }
}

pub(crate) fn to_toml(value: &Value) -> toml_edit::Value {
    match value {
        Value::Bool(yes) => (*yes).into(),
        Value::Number(number) => {
            number.as_i64().map_or_else(|| number.as_f64().unwrap_or(0.0).into(), Into::into)
        }
        Value::Array(items) => items.iter().map(to_toml).collect::<toml_edit::Array>().into(),
        Value::Object(keys) => {
            let given = keys.iter().filter(|(_, value)| !value.is_null());
            given.map(|(key, value)| (key, to_toml(value))).collect::<InlineTable>().into()
        }
        text => text.as_str().unwrap_or("").into(),
    }
}
