//! Any game behind one interface. Its types are erased here, once a level and never once a state,
//! so above this module levels are JSON and moves are text.
//!
//! A [`question::Question`] goes in and a [`verdict::Verdict`] comes out. The verdict holds facts;
//! [`wording`] and [`json`] turn it into text when it is printed.

pub(crate) mod any_game;
mod deduced;
pub(crate) mod guard;
mod json;
pub(crate) mod level;
mod measure;
pub(crate) mod native;
pub(crate) mod probe;
pub(crate) mod question;
pub(crate) mod replay;
pub(crate) mod searched;
mod story;
pub(crate) mod survey;
#[cfg(test)]
mod tests;
pub(crate) mod verdict;
pub(crate) mod wording;
pub(crate) mod written;
