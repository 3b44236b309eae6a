//! Questions about levels that exist already: `solve`, `replay`, `analyze`, `audit`, `verify` and
//! `conform`. The command line, MCP and the studio ask them here.

pub(crate) mod audit;
pub(crate) mod batch;
pub(crate) mod conform;
pub(crate) mod replay;
pub(crate) mod solve;
pub(crate) mod spikes;
pub(crate) mod verify;
