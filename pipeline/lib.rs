//! Turns a difficulty curve into puzzle levels that are proved winnable.

pub mod game;
mod games;
mod search;
