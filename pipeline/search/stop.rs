//! The two ways in which a search ends without an answer: a limit runs out, or the game fails.

use std::fmt;

use crate::game::Limit;

/// The game's code failed.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Fault(pub(crate) String);

impl Fault {
    pub(crate) fn illegal(text: &str) -> Self {
        Self(format!("`{text}` is not a legal move"))
    }

    pub(crate) fn not_deterministic() -> Self {
        Self("the same state had other moves the second time: the rules must be deterministic".to_owned())
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// Why a search ended without an answer.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Stop {
    Limit(Limit),
    Fault(Fault),
}

impl From<Limit> for Stop {
    fn from(limit: Limit) -> Self {
        Self::Limit(limit)
    }
}

impl From<Fault> for Stop {
    fn from(fault: Fault) -> Self {
        Self::Fault(fault)
    }
}

/// Separates a spent limit, which is an outcome, from a fault, which is not.
pub(crate) fn limited<T>(result: Result<T, Stop>) -> Result<Result<T, Limit>, Fault> {
    match result {
        Ok(value) => Ok(Ok(value)),
        Err(Stop::Limit(limit)) => Ok(Err(limit)),
        Err(Stop::Fault(fault)) => Err(fault),
    }
}
