//! What is said of one level: the status that scripts read and the headline that people do.

use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};
use serde_json::{Map, Value};

use crate::game::{Limit, Metrics};

/// What is proved of a level. The order runs from the best to the worst, so the greatest of several
/// decides.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Status {
    /// A win exists. After a proof: it stays within reach in every reachable state.
    Solved,
    /// Every chapter is proved, but a written checkpoint cannot be reached.
    CheckpointMismatch,
    /// A win exists, but some reachable state has lost it.
    Softlocks,
    /// An exhaustive search found no win.
    Impossible,
    /// A limit stopped the search, so nothing is proved.
    Truncated,
    /// An invariant fails in a reachable state.
    Broken,
    /// The game's code failed.
    Error,
}

impl Status {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Solved => "solved",
            Self::CheckpointMismatch => "checkpoint_mismatch",
            Self::Softlocks => "softlocks",
            Self::Impossible => "impossible",
            Self::Truncated => "truncated",
            Self::Broken => "broken",
            Self::Error => "error",
        }
    }

    pub(crate) fn exit(self) -> u8 {
        match self {
            Self::Solved => 0,
            Self::Truncated => 2,
            _ => 1,
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Verdict {
    pub(crate) status: Status,
    pub(crate) headline: String,
    pub(crate) solution: Option<Vec<String>>,
    /// The proved minimum number of moves.
    pub(crate) shortest: Option<u32>,
    pub(crate) states: u64,
    /// The limit that stopped the search, or only the proof of the optimum.
    pub(crate) limit: Option<Limit>,
    pub(crate) unique: Option<bool>,
    pub(crate) guess_free: Option<bool>,
    pub(crate) grade: Option<&'static str>,
    /// What solving measured on its way.
    pub(crate) metrics: Metrics,
    /// More keys for scripts, and the same for people as lines under the headline.
    pub(crate) extra: Map<String, Value>,
    pub(crate) details: Vec<String>,
}

impl Verdict {
    pub(crate) fn new(status: Status, headline: String, states: u64) -> Self {
        Self {
            status,
            headline,
            solution: None,
            shortest: None,
            states,
            limit: None,
            unique: None,
            guess_free: None,
            grade: None,
            metrics: Metrics::default(),
            extra: Map::new(),
            details: Vec::new(),
        }
    }

    pub(crate) fn error(fault: &super::Fault) -> Self {
        Self::new(Status::Error, format!("The game's code failed: {fault}"), 0)
    }

    pub(crate) fn truncated(limit: Limit, states: u64) -> Self {
        let headline = format!("Nothing is proved: {}.", ran_out(limit, states));
        Self { limit: Some(limit), ..Self::new(Status::Truncated, headline, states) }
    }

    /// `reason` is the game's own, where it needed no search.
    pub(crate) fn impossible(within: Option<u32>, reason: Option<String>, states: u64) -> Self {
        let within = within.map(|moves| format!(" within {}", count(moves, "move"))).unwrap_or_default();
        let reason = reason.unwrap_or_else(|| "the search was exhaustive".to_owned());
        Self::new(
            Status::Impossible,
            format!("There is no win{within}: {}.", reason.trim_end_matches('.')),
            states,
        )
    }

    pub(crate) fn add(&mut self, key: &str, value: impl Serialize) {
        self.extra.insert(key.to_owned(), serde_json::to_value(value).expect("results are plain data"));
    }
}

impl Serialize for Verdict {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("status", self.status.name())?;
        map.serialize_entry("exit", &self.status.exit())?;
        map.serialize_entry("headline", &self.headline)?;
        if let Some(solution) = &self.solution {
            map.serialize_entry("solution", solution)?;
        }
        map.serialize_entry("shortest", &self.shortest)?;
        map.serialize_entry("states", &self.states)?;
        if let Some(limit) = self.limit {
            map.serialize_entry("limit", &limit)?;
        }
        if let Some(unique) = self.unique {
            map.serialize_entry("unique", &unique)?;
        }
        if let Some(guess_free) = self.guess_free {
            map.serialize_entry("guess_free", &guess_free)?;
            map.serialize_entry("grade", &self.grade)?;
        }
        self.extra.iter().try_for_each(|(key, value)| map.serialize_entry(key, value))?;
        map.end()
    }
}

/// A clause that names a spent limit and how to raise it.
pub(crate) fn ran_out(limit: Limit, states: u64) -> String {
    format!("the {} limit ran out after {}; raise {}", limit.name(), count(states, "state"), limit.flag())
}

/// "1 move", "12,000 moves".
pub(crate) fn count(number: impl TryInto<u64>, noun: &str) -> String {
    let number = number.try_into().unwrap_or(u64::MAX);
    format!("{} {noun}{}", grouped(number), if number == 1 { "" } else { "s" })
}

/// A number with commas between its thousands.
pub(crate) fn grouped(number: u64) -> String {
    if number < 1000 {
        number.to_string()
    } else {
        format!("{},{:03}", grouped(number / 1000), number % 1000)
    }
}

/// Moves on one line, as `winnable replay` and `--after` read them back.
pub(crate) fn join_moves(moves: &[String]) -> String {
    if moves.iter().any(|mv| mv.is_empty() || mv.contains([';', '\n']) || mv.trim() != mv) {
        serde_json::to_string(moves).expect("texts are plain data")
    } else {
        moves.join(if moves.iter().any(|mv| mv.contains(char::is_whitespace)) { "; " } else { " " })
    }
}
