//! Turns a difficulty curve into puzzle levels that are proved winnable.

#[cfg(feature = "unstable-bench")]
#[doc(hidden)]
pub mod bench;
mod bots;
mod calibrate;
mod catalogue;
mod cli;
mod curve;
mod driver;
mod emit;
pub mod game;
mod games;
mod input;
mod report;
mod search;
mod steps;

pub use cli::main;
pub use games::registry::Games;
