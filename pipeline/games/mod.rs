//! The built-in games and the registry that names them.

#[cfg(test)]
pub(crate) mod maze;
pub(crate) mod mines;
pub(crate) mod nonogram;
pub(crate) mod piles;
pub(crate) mod quest;
pub(crate) mod registry;
pub(crate) mod sandpile;
pub(crate) mod screw;
pub(crate) mod sliding;
pub(crate) mod sort;
pub(crate) mod sudoku;
pub(crate) mod swap;
#[cfg(test)]
mod testing;
#[cfg(test)]
mod tests;
