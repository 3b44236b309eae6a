//! Bots that play a level as people do, on what a person could see.
//!
//! A [`player::Player`] only chooses moves. [`runs::Runs`] plays whole games with one, and handles
//! the budget, undo, hidden information and batching for engines.

pub(crate) mod dumb;
pub(crate) mod imperfect;
pub(crate) mod judge;
pub(crate) mod player;
pub(crate) mod runs;
pub(crate) mod stats;
#[cfg(test)]
mod tests;
mod visited;
pub(crate) mod weak;
