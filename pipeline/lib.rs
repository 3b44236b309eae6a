//! Turns a difficulty curve into puzzle levels that are proved winnable.

mod bots;
mod catalogue;
mod curve;
mod driver;
mod emit;
pub mod game;
mod games;
mod input;
mod search;
