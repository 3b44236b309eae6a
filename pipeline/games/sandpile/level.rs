//! A level as it is stored, and its checks.

use serde::{Deserialize, Serialize};

use crate::game::Invalid;

pub(super) const MAX_SIDE: usize = 64;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Level {
    pub(super) start: Vec<String>,
    pub(super) target: Vec<String>,
}

/// The rows and columns of a well-formed board.
pub(super) fn size(key: &str, lines: &[String]) -> Result<(usize, usize), Invalid> {
    let refuse = |cause: String| Err(Invalid::at(key, cause));
    let (rows, cols) = (lines.len(), lines.first().map_or(0, |line| line.chars().count()));
    if !(1..=MAX_SIDE).contains(&rows) || !(1..=MAX_SIDE).contains(&cols) {
        return refuse(format!("`{key}` is {rows}×{cols}; each side must be from 1 to {MAX_SIDE}"));
    }
    for (row, line) in lines.iter().enumerate() {
        if let Some((col, sign)) = line.chars().enumerate().find(|(_, sign)| !matches!(sign, '0'..='3' | '#'))
        {
            return refuse(format!("cell {row},{col} of `{key}` is {sign:?}; write 0 to 3, or # for a hole"));
        }
        if line.len() != cols {
            return refuse(format!("row {row} of `{key}` has {} cells, but row 0 has {cols}", line.len()));
        }
    }
    Ok((rows, cols))
}
