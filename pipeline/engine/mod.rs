//! A game in another process, which speaks the JSON Lines protocol of `docs/protocol.md`.
//!
//! The engine keeps the states, and only their numbers cross the pipe. From the outside in: [`game`]
//! answers questions about levels, [`remote`] shows one level to the searches as ordinary rules,
//! [`session`] batches their questions into requests, and [`process`] sends those.

mod blame;
mod boards;
mod game;
mod hello;
mod pool;
mod process;
mod remote;
mod reply_cache;
mod request;
mod session;
mod story;
mod tables;
mod whole_games;

pub(crate) use game::Engine;
#[cfg(feature = "studio")]
pub(crate) use process::cutting_requests_short;
pub(crate) use process::stop_all;
