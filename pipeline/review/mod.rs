//! Questions about levels that exist already: `solve`, `replay`, `analyze`, `audit`, `verify` and
//! `conform`. The command line, MCP and the studio ask them here.

mod audit;
mod batch;
mod conform;
#[cfg(feature = "studio")]
pub(crate) mod design;
pub(crate) mod mend;
mod replay;
#[cfg(feature = "studio")]
mod small_change;
mod solve;
mod spikes;
mod verify;

pub(crate) use audit::{Audit, Examined, analyze, metric_among, metric_named};
pub(crate) use batch::in_order;
pub(crate) use conform::{conform_curve, conform_game};
pub(crate) use replay::{Playthrough, play_through};
pub(crate) use solve::{SolveRequest, Solved};
pub(crate) use spikes::spikes;
pub(crate) use verify::{Verification, Verified, against_lock};
