//! Turns a difficulty curve into puzzle levels that are proved winnable.

mod bots;
mod driver;
pub mod game;
mod games;
mod search;
