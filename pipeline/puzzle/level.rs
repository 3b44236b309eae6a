//! The one key of a level's JSON that the pipeline understands: `budget`.

use serde_json::Value;

use crate::game::About;

/// The greatest budget that a level or a curve may set.
pub(crate) const MOST_MOVES: u32 = 1_000_000;

/// The move budget that a level states for itself. In a game without budgets, a key of that name
/// is the game's own business.
pub(crate) fn budget_of(about: &About, level: &Value) -> Option<u32> {
    let budget = level.get("budget").filter(|_| about.budgets)?.as_f64()?;
    (budget >= 0.0 && budget.fract() == 0.0).then(|| (budget as u32).min(MOST_MOVES))
}

/// The level with `budget` in place of its own. A level that states none stays as it is.
pub(crate) fn with_budget(about: &About, mut level: Value, budget: Option<u32>) -> Value {
    if let Some(budget) = budget.filter(|_| budget_of(about, &level).is_some()) {
        level["budget"] = budget.into();
    }
    level
}

/// A level's JSON with sorted keys and without its move budget, for comparing boards.
pub(crate) fn board_text(about: &About, level: &Value) -> String {
    let mut level = level.clone();
    if let Some(keys) = level.as_object_mut().filter(|_| about.budgets) {
        keys.remove("budget");
    }
    level.sort_all_objects();
    level.to_string()
}
