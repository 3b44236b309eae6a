//! A level as it is stored, and its checks.

use serde::{Deserialize, Serialize};

pub(super) const MOST_CELLS: u32 = 128;

pub(super) const MOST_SIDE: u32 = 32;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Level {
    pub(super) grid: Vec<String>,
    pub(super) target: u32,
    pub(super) budget: u32,
}

/// The swaps that a win must leave unused to earn three stars.
pub(super) const SPARE_SWAPS: u32 = 2;

/// The rows and columns of a grid whose tiles are letters and have all landed.
pub(super) fn check_grid(grid: &[String]) -> Result<(u32, u32), String> {
    let (rows, cols) = (grid.len(), grid.first().map_or(0, |row| row.chars().count()));
    if cols == 0 {
        return Err("`grid` needs at least one row, and a cell in each".to_owned());
    }
    if rows.max(cols) > MOST_SIDE as usize || rows * cols > MOST_CELLS as usize {
        return Err(format!(
            "the grid is {rows}×{cols}; it may have {MOST_CELLS} cells at most, and {MOST_SIDE} along a side"
        ));
    }
    for (row, text) in grid.iter().enumerate() {
        if let Some((col, odd)) = text.chars().enumerate().find(|(_, tile)| !matches!(tile, 'a'..='z' | '.'))
        {
            return Err(format!(
                "cell {row},{col} holds {odd:?}; a tile is a letter from a to z, and `.` is empty"
            ));
        }
        if text.len() != cols {
            return Err(format!("row {row} has {} cells, but row 0 has {cols}", text.len()));
        }
        let floats = |&col: &usize| text.as_bytes()[col] == b'.' && grid[row - 1].as_bytes()[col] != b'.';
        if row > 0
            && let Some(col) = (0..cols).find(floats)
        {
            return Err(format!("the tile at {},{col} is above an empty cell", row - 1));
        }
    }
    Ok((rows as u32, cols as u32))
}
