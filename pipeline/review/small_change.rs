//! Changing a level a little, in a game that has no `mutate`.

use serde_json::{Map, Value};

use crate::game::{ChangedDraws, Limits, Rng};
use crate::puzzle::{AnyGame, Question, StackOrder, guard, moves_of};
use crate::search::Stop;
use crate::steps::generate::Generator;

/// The shortest text that is taken for a whole grid.
const SHORTEST_GRID: usize = 16;

/// A level with a piece taken away, a given added or a cell changed, or made again from `origin` with one draw changed.
/// `None` if the change that was tried gives no valid level.
pub(super) fn small_change(
    game: &dyn AnyGame,
    level: &Value,
    origin: Option<(Generator, u32)>,
    limits: Limits,
    rng: &mut Rng,
) -> Result<Option<Value>, Stop> {
    let changed = match (rng.below(4), origin) {
        (0, Some((generator, seed))) => {
            let draws = generator.redraw(seed, &ChangedDraws::new())?.1;
            let draw = (rng.below(draws.max(1) as usize) as u32, rng.next_u32());
            generator.redraw(seed, &ChangedDraws::from([draw]))?.0
        }
        (1, _) if game.about().has_parts => {
            let mut parts = guard(|| game.parts(level))?.unwrap_or_default();
            (!parts.is_empty()).then(|| parts.swap_remove(rng.below(parts.len())))
        }
        (2, _) if game.about().has_constraints => guard(|| with_another_given(game, level, limits, rng))?,
        _ => with_other_cells(level, rng),
    };
    let checked = changed.map(|level| guard(|| game.check_level(&level, StackOrder::BottomFirst)));
    Ok(checked.and_then(Result::ok).map(|(level, _)| level))
}

/// A puzzle of cells and rules, with one more cell of its solution among its `givens`.
fn with_another_given(
    game: &dyn AnyGame,
    level: &Value,
    limits: Limits,
    rng: &mut Rng,
) -> Result<Option<Value>, Stop> {
    let solution = game.open(level)?.solve(&Question::new(limits, None))?.solution.unwrap_or_default();
    let moves = solution.iter().flat_map(|step| moves_of(step));
    let fills: Vec<_> =
        moves.filter_map(|text| text.split_once('=')).filter(|(cell, _)| !cell.ends_with('!')).collect();
    let (Some(&(cell, value)), mut level) = (fills.get(rng.below(fills.len().max(1))), level.clone()) else {
        return Ok(None);
    };
    let givens = level.as_object_mut().map(|keys| keys.entry("givens").or_insert(Map::new().into()));
    let Some(Value::Object(givens)) = givens else { return Ok(None) };
    givens.insert(cell.to_owned(), value.parse::<i64>().map_or(value.into(), Value::from));
    Ok(Some(level))
}

/// In one of the level's grids, a cell takes the value of another, or the two change places.
fn with_other_cells(level: &Value, rng: &mut Rng) -> Option<Value> {
    let mut grids: Vec<_> =
        level.as_object()?.iter().filter_map(|(key, value)| Some((key, cells_of(value)?))).collect();
    let (key, mut cells) = (!grids.is_empty()).then(|| grids.swap_remove(rng.below(grids.len())))?;
    let [one, other] = [(); 2].map(|()| rng.below(cells.len()));
    if rng.chance(0.5) {
        cells.swap(one, other);
    } else {
        cells[one] = cells[other].clone();
    }
    let mut level = level.clone();
    refill(&mut level[key], &mut cells.into_iter());
    Some(level)
}

/// The cells of a grid: one long text without spaces, or three or more rows of one length.
fn cells_of(grid: &Value) -> Option<Vec<Value>> {
    let row = |row: &Value| match row {
        Value::String(text) => Some(text.chars().map(|letter| letter.to_string().into()).collect()),
        Value::Array(cells) if cells.iter().all(Value::is_number) => Some(cells.clone()),
        _ => None,
    };
    if let Some(text) = grid.as_str() {
        return row(grid).filter(|cells: &Vec<Value>| cells.len() >= SHORTEST_GRID && !text.contains(' '));
    }
    let rows: Vec<Vec<Value>> = grid.as_array()?.iter().map(row).collect::<Option<_>>()?;
    (rows.len() >= 3 && rows.iter().all(|row| row.len() == rows[0].len() && !row.is_empty()))
        .then(|| rows.concat())
}

/// The inverse of [`cells_of`].
fn refill(grid: &mut Value, cells: &mut impl Iterator<Item = Value>) {
    match grid {
        Value::Array(items) => items.iter_mut().for_each(|item| refill(item, cells)),
        Value::String(text) => {
            *text =
                cells.take(text.chars().count()).filter_map(|cell| Some(cell.as_str()?.to_owned())).collect();
        }
        cell => *cell = cells.next().unwrap_or_default(),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn only_grids_change_and_by_at_most_two_cells() {
        let level = json!({"name": "a rather long title", "rows": ["aé.", "b..", "..c"], "tiles": [[1, 2], [3, 4], [5, 0]], "budget": 9});
        let (mut rng, mut changed) = (Rng::new(1), std::collections::BTreeSet::new());
        for _ in 0..100 {
            let other = with_other_cells(&level, &mut rng).unwrap();
            assert_eq!((&other["name"], &other["budget"]), (&level["name"], &level["budget"]));
            for key in ["rows", "tiles"] {
                let [old, new] = [&level, &other].map(|level| cells_of(&level[key]).unwrap());
                assert_eq!(old.len(), new.len());
                changed.insert((key, old.iter().zip(&new).filter(|(old, new)| old != new).count()));
            }
        }
        assert_eq!(changed.len(), 6, "each grid changes by none, one and two cells: {changed:?}");
    }
}
