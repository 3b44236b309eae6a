//! What a game with a plot declares, so that a proof can follow it.

use serde::{Deserialize, Serialize};

use super::Invalid;
use crate::text::suggest;

/// The names in a level's plot: its chapters, objectives, checkpoints and outside signals.
///
/// A story only names things. [`Rules::reached`](super::Rules::reached),
/// [`Rules::checkpoint`](super::Rules::checkpoint) and [`Rules::signal`](super::Rules::signal) say
/// what they mean.
///
/// ```
/// use winnable::game::Story;
/// let story = Story::new()
///     .chapter("escape")
///     .checkpoint("outside", Some("escape"))
///     .objective("find the cat")
///     .assumption("the lock-picking minigame is won");
/// ```
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Story {
    pub(crate) chapters: Vec<String>,
    pub(crate) objectives: Vec<String>,
    pub(crate) checkpoints: Vec<Checkpoint>,
    pub(crate) signals: Vec<Signal>,
    pub(crate) scenarios: Vec<Scenario>,
    pub(crate) assumptions: Vec<String>,
    pub(crate) warnings: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Checkpoint {
    pub(crate) name: String,
    /// The chapter at whose end it stands.
    pub(crate) after: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Signal {
    pub(crate) name: String,
    #[serde(default)]
    pub(crate) required: bool,
    /// The move that the player can make if the signal never arrives.
    pub(crate) fallback: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Scenario {
    pub(crate) name: String,
    pub(crate) signals: Vec<String>,
}

impl Story {
    /// The most names of each kind. A state remembers its objectives in one word.
    pub(crate) const MOST: usize = 64;
    /// The most signals that one scenario sends.
    const LONGEST_SCENARIO: usize = 1000;

    /// A story with nothing in it yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds the next chapter, which ends in the first state that has reached it.
    #[must_use]
    pub fn chapter(mut self, name: &str) -> Self {
        self.chapters.push(name.to_owned());
        self
    }

    /// Adds a goal that a player may skip.
    #[must_use]
    pub fn objective(mut self, name: &str) -> Self {
        self.objectives.push(name.to_owned());
        self
    }

    /// Adds a state to start from, which stands at the end of the chapter `after`, or else of any.
    #[must_use]
    pub fn checkpoint(mut self, name: &str, after: Option<&str>) -> Self {
        self.checkpoints.push(Checkpoint { name: name.to_owned(), after: after.map(str::to_owned) });
        self
    }

    /// Adds an event from outside the game. A `fallback` makes it required: the plot needs either
    /// the signal or the move whose text or [`cause`](super::Rules::cause) that is.
    #[must_use]
    pub fn signal(mut self, name: &str, fallback: Option<&str>) -> Self {
        let (required, fallback) = (fallback.is_some(), fallback.map(str::to_owned));
        self.signals.push(Signal { name: name.to_owned(), required, fallback });
        self
    }

    /// Adds a world in which these signals arrive in this order, at any moments.
    #[must_use]
    pub fn scenario(mut self, name: &str, signals: &[&str]) -> Self {
        let signals = signals.iter().map(|&signal| signal.to_owned()).collect();
        self.scenarios.push(Scenario { name: name.to_owned(), signals });
        self
    }

    /// Adds something that the rules take on trust, such as a minigame being won.
    #[must_use]
    pub fn assumption(mut self, assumption: &str) -> Self {
        self.assumptions.push(assumption.to_owned());
        self
    }

    /// Adds a remark on the level, which does not change its status.
    #[must_use]
    pub fn warning(mut self, warning: &str) -> Self {
        self.warnings.push(warning.to_owned());
        self
    }

    /// Refuses a story whose names clash or point at nothing.
    pub(crate) fn check(&self) -> Result<(), Invalid> {
        let signals = || self.signals.iter().map(|signal| &signal.name);
        distinct("chapter", self.chapters.iter(), &["all"])?;
        distinct("objective", self.objectives.iter(), &["all"])?;
        distinct("checkpoint", self.checkpoints.iter().map(|checkpoint| &checkpoint.name), &[])?;
        distinct("signal", signals(), &[])?;
        let worlds = ["all", "closed", "adversarial"];
        distinct("scenario", self.scenarios.iter().map(|scenario| &scenario.name), &worlds)?;
        if let Some(name) = self.objectives.iter().find(|name| self.chapters.contains(name)) {
            return Err(Invalid::at("objective", format!("`{name}` names both a chapter and an objective")));
        }
        for Checkpoint { name, after } in &self.checkpoints {
            if let Some(after) = after.as_ref().filter(|after| !self.chapters.contains(after)) {
                let hint = suggest(after, &self.chapters);
                let cause =
                    format!("the checkpoint `{name}` comes after the unknown chapter `{after}`; {hint}");
                return Err(Invalid::at("checkpoint", cause));
            }
        }
        for Scenario { name, signals: sent } in &self.scenarios {
            let refuse = |cause| Err(Invalid::at("scenario", format!("the scenario `{name}` {cause}")));
            if !(1..=Self::LONGEST_SCENARIO).contains(&sent.len()) {
                return refuse(format!("must send from 1 to {} signals", Self::LONGEST_SCENARIO));
            }
            if let Some(unknown) = sent.iter().find(|&sent| signals().all(|known| known != sent)) {
                return refuse(format!(
                    "sends the unknown signal `{unknown}`; {}",
                    suggest(unknown, signals())
                ));
            }
        }
        for Signal { name, fallback, .. } in self.signals.iter().filter(|signal| signal.required) {
            let lacks =
                |what| Err(Invalid::at("signal", format!("the required signal `{name}` needs {what}")));
            if fallback.is_none() {
                return lacks("a `fallback`: what a player does if it never arrives");
            }
            if self.scenarios.iter().all(|scenario| !scenario.signals.contains(name)) {
                return lacks("a scenario that sends it");
            }
        }
        Ok(())
    }
}

fn distinct<'a>(
    kind: &str,
    names: impl Iterator<Item = &'a String>,
    reserved: &[&str],
) -> Result<(), Invalid> {
    let mut seen = Vec::new();
    for name in names {
        let cause = if seen.len() == Story::MOST {
            format!("there may be at most {} {kind}s", Story::MOST)
        } else if name.trim().is_empty() {
            format!("every {kind} needs a name")
        } else if reserved.contains(&name.as_str()) {
            format!("no {kind} can be called `{name}`, which has its own meaning on the command line")
        } else if seen.contains(&name) {
            format!("two {kind}s are called `{name}`")
        } else {
            seen.push(name);
            continue;
        };
        return Err(Invalid::at(kind, cause));
    }
    Ok(())
}
