//! Searches, one file a strategy, over any game's [`space::Space`].

pub(crate) mod beam;
pub(crate) mod breadth_first;
#[cfg(test)]
pub(crate) mod brute;
pub(crate) mod child_batch;
pub(crate) mod deduce;
pub(crate) mod exact;
pub(crate) mod graph;
pub(crate) mod hints;
pub(crate) mod lines;
pub(crate) mod memory;
pub(crate) mod oracle;
pub(crate) mod prove;
pub(crate) mod query;
pub(crate) mod solve;
pub(crate) mod space;
pub(crate) mod stop;
pub(crate) mod store;
pub(crate) mod unique;
