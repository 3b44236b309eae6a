//! Adding a stage for hand-made levels to a curve's text.

use serde_json::{Map, Value, json};
use toml_edit::{DocumentMut, Item, Table};

use super::edit::{key_in, set};
use super::{Curve, Stage};
use crate::game::Rejection;
use crate::input::Problem;
use crate::text::spelling;

/// The keys of a stage that say how a level is solved, measured and filtered.
const MEASURING: [&str; 13] = [
    "solve",
    "budget",
    "min_slack",
    "allow",
    "measure",
    "bot",
    "attempts",
    "stars",
    "max_states",
    "effort",
    "max_lines",
    "beam_width",
    "weak_width",
];

impl Curve {
    /// This curve with a stage of this name that waives these filters. If it has none, one is put after the
    /// stage `like`. That takes the files in `folder`, and measures them as `like` would, but requires no ranges.
    pub(crate) fn with_hand_made_stage(
        &self,
        like: &Stage,
        name: &str,
        folder: &str,
        waived: &[Rejection],
    ) -> Result<Self, Problem> {
        let edited = || {
            let mut root: DocumentMut = self.document.text.parse().ok()?;
            let [stages, defaults] = ["stage", "defaults"].map(|key| key_in(root.as_table(), key));
            let defaults =
                root.get(&defaults).cloned().and_then(|item| item.into_table().ok()).unwrap_or_default();
            let mut tables: Vec<_> = match std::mem::take(root.get_mut(&stages)?) {
                Item::Table(only) => vec![only],
                Item::ArrayOfTables(several) => several.into_iter().collect(),
                // A list in one pair of brackets would lose its comments.
                _ => return None,
            };
            let place_of = |name: &str| self.stages.iter().position(|stage| stage.name == name);
            let (place, mut allow) = match place_of(name) {
                Some(place) => (place, self.stages[place].criteria.allow.clone()),
                None => {
                    let before = place_of(&like.name)?;
                    tables.insert(before + 1, stage_like(like, &tables[before], &defaults, name, folder)?);
                    (before + 1, like.criteria.allow.clone())
                }
            };
            if waived.iter().any(|filter| !allow.contains(filter)) {
                allow.extend(waived);
                allow.sort_unstable();
                allow.dedup();
                set(&mut tables[place], "allow", &allow.iter().map(|filter| filter.name()).collect());
            }
            root[&stages] = Item::ArrayOfTables(tables.into_iter().collect());
            Some(root.to_string())
        };
        self.with_text(edited())
    }
}

/// `written` is `like` as the curve has it.
fn stage_like(like: &Stage, written: &Table, defaults: &Table, name: &str, folder: &str) -> Option<Table> {
    let mut stage = Table::new();
    (stage["name"], stage["files"]) = (toml_edit::value(name), toml_edit::value(folder));
    for (key, item) in written.iter().filter(|(key, _)| MEASURING.contains(&spelling(key).as_str())) {
        let mut value = item.clone().into_value().ok()?;
        value.decor_mut().clear();
        stage[&spelling(key)] = Item::Value(value);
    }
    // The rest undoes what would not suit it: a ramp, and what it inherits.
    if let Some(rate) = like.settings.budget.rate() {
        set(&mut stage, "budget", &json!({"pass_rate": rate}));
    }
    if let Some(ranges) = defaults.get(&key_in(defaults, "require")).and_then(Item::as_table_like) {
        set(&mut stage, "require", &ranges.iter().map(|(metric, _)| (metric, Map::new())).collect());
    }
    if defaults.contains_key(&key_in(defaults, "top_first")) {
        set(&mut stage, "top_first", &Value::Bool(false));
    }
    Some(stage)
}
