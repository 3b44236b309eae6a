//! Limits on a search, and the meter that holds a search to them.

use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

/// The limit that stopped a search.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Limit {
    /// Too many states were expanded.
    States,
    /// It took too long.
    Time,
    /// It would have needed too much memory.
    Memory,
}

impl Limit {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::States => "state",
            Self::Time => "time",
            Self::Memory => "memory",
        }
    }

    /// The command-line flag that raises this limit.
    pub(crate) fn flag(self) -> &'static str {
        match self {
            Self::States => "--max-states",
            Self::Time => "--max-time",
            Self::Memory => "--max-memory",
        }
    }
}

/// How much work one level may take.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Limits {
    /// States expanded, stored or not.
    pub states: u64,
    /// Wall-clock time, if it is limited.
    pub time: Option<Duration>,
    /// Bytes held by the search.
    pub memory: u64,
}

impl Default for Limits {
    fn default() -> Self {
        Self { states: 20_000_000, time: None, memory: 2 << 30 }
    }
}

impl Limits {
    /// These limits with another cap on states.
    #[must_use]
    pub fn with_states(self, states: u64) -> Self {
        Self { states, ..self }
    }

    /// These limits with a cap on time. A result may then depend on the machine.
    #[must_use]
    pub fn with_time(self, time: Duration) -> Self {
        Self { time: Some(time), ..self }
    }

    /// These limits with another cap on memory, in bytes.
    #[must_use]
    pub fn with_memory(self, memory: u64) -> Self {
        Self { memory, ..self }
    }
}

/// Counts a search's work against its [`Limits`].
///
/// ```
/// use winnable::game::{Limit, Limits, Meter};
/// let mut meter = Meter::new(Limits::default().with_states(10).with_memory(1 << 20));
/// assert_eq!(meter.spend(8), Ok(()));
/// assert_eq!(meter.spend(3), Err(Limit::States));
/// assert_eq!(meter.hold(2 << 20), Err(Limit::Memory));
/// ```
#[derive(Debug)]
pub struct Meter {
    limits: Limits,
    states: u64,
    deadline: Option<Instant>,
}

impl Meter {
    /// A meter whose clock starts now.
    pub fn new(limits: Limits) -> Self {
        let deadline = limits.time.and_then(|time| Instant::now().checked_add(time));
        Self { limits, states: 0, deadline }
    }

    /// A meter with the same clock and memory, for a search that gets only this many states.
    pub(crate) fn part(&self, states: u64) -> Self {
        Self { limits: self.limits.with_states(states), states: 0, deadline: self.deadline }
    }

    /// Charges for states that are about to be expanded. A refused charge is not counted.
    #[inline]
    pub fn spend(&mut self, states: u64) -> Result<(), Limit> {
        if states > self.left() {
            return Err(Limit::States);
        }
        let before = self.states;
        self.states += states;
        // Reading the clock costs as much as a cheap state does.
        if let Some(deadline) = self.deadline
            && before >> 5 != self.states >> 5
            && Instant::now() > deadline
        {
            return Err(Limit::Time);
        }
        Ok(())
    }

    /// Asks whether the search may hold this many bytes in all. Ask before allocating them.
    #[inline]
    pub fn hold(&self, bytes: usize) -> Result<(), Limit> {
        if bytes as u64 > self.limits.memory { Err(Limit::Memory) } else { Ok(()) }
    }

    /// How many more states may be expanded.
    #[inline]
    pub fn left(&self) -> u64 {
        self.limits.states - self.states
    }

    /// How many states have been expanded.
    pub fn states(&self) -> u64 {
        self.states
    }
}
