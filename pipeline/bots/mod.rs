//! Players that are not solvers. They judge moves on what a person could see.

pub(crate) mod dumb;
pub(crate) mod imperfect;
mod judge;
pub(crate) mod stats;
mod visited;
pub(crate) mod weak;
