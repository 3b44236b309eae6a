//! Searches that follow a plot: goals, checkpoints, chapters and outside signals. They know a game
//! only by its [`Story`] and its [`Space`], so they serve an engine in another process as well.

pub(crate) mod chapters;
pub(crate) mod find;
pub(crate) mod profile;
pub(crate) mod staged;

use super::space::{Fault, Mode, Space, State};
use crate::game::{Rules, Story};

/// Where a session starts and what will be looked at in it. A game may fold away the rest.
#[derive(Clone)]
pub(crate) struct Scene<'a> {
    pub(crate) mode: Mode,
    pub(crate) story: &'a Story,
    /// The checkpoint to start from.
    pub(crate) from: Option<&'a str>,
    /// Real moves and signals to play from there.
    pub(crate) after: &'a [String],
    /// The chapters and objectives that [`Rules::reached`] will be asked about.
    pub(crate) watched: Vec<&'a str>,
    /// The checkpoints that [`Space::stands_at`] will be asked about.
    pub(crate) checkpoints: Vec<&'a str>,
    pub(crate) folds: Folds,
}

/// The folds that a game may use, where it has them and their preconditions hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Folds {
    pub(crate) liveness: bool,
    pub(crate) regions: bool,
    pub(crate) holders: bool,
    pub(crate) interchangeable: bool,
}

impl Folds {
    pub(crate) const NONE: Self =
        Self { liveness: false, regions: false, holders: false, interchangeable: false };
}

impl Default for Folds {
    fn default() -> Self {
        Self { liveness: true, regions: true, holders: true, interchangeable: false }
    }
}

/// Which signals arrive from outside the game.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum World<'a> {
    Closed,
    /// The scenario of this name: its signals in order, at any moments.
    Scenario(&'a str, &'a [String]),
    /// Any signal at any time, and none that a player can count on.
    Adversarial,
}

impl<'a> World<'a> {
    /// Every world of a story, the closed one first.
    pub(crate) fn all(story: &'a Story) -> Vec<Self> {
        let scenarios = story.scenarios.iter().map(|it| Self::Scenario(&it.name, &it.signals));
        let adversarial = (!story.signals.is_empty()).then_some(Self::Adversarial);
        [Self::Closed].into_iter().chain(scenarios).chain(adversarial).collect()
    }

    pub(crate) fn name(self) -> &'a str {
        match self {
            Self::Closed => "closed",
            Self::Scenario(name, _) => name,
            Self::Adversarial => "adversarial",
        }
    }
}

impl Scene<'_> {
    /// The real state that the scene starts in.
    pub(crate) fn root<R: Rules>(&self, rules: &R, start: R::State) -> Result<R::State, Fault> {
        let first = match self.from {
            Some(name) => rules.checkpoint(name).ok_or_else(|| undefined("checkpoint", name))?,
            None => start,
        };
        self.after.iter().try_fold(first, |state, text| {
            let mv = parse(rules, self.story, &state, text).ok_or_else(|| Fault::illegal(text))?;
            Ok(rules.play(&state, mv))
        })
    }
}

/// Refuses a story that names what the rules do not know: a proof would pass over it in silence.
pub(crate) fn check<S: Space>(space: &S, story: &Story, root: &State<S>) -> Result<(), Fault> {
    let rules = space.rules();
    match story.signals.iter().find(|signal| !rules.won(root) && rules.signal(root, &signal.name).is_none()) {
        Some(signal) => Err(undefined("signal", &signal.name)),
        None => Ok(()),
    }
}

pub(crate) fn undefined(kind: &str, name: &str) -> Fault {
    Fault(format!("the story names the {kind} `{name}`, but `{kind}` gives nothing for it"))
}

/// The legal move or the signal with this text.
fn parse<R: Rules>(rules: &R, story: &Story, state: &R::State, text: &str) -> Option<R::Move> {
    if rules.won(state) {
        return None;
    }
    let mut signals = story.signals.iter().filter_map(|signal| rules.signal(state, &signal.name));
    rules.parse(state, text).or_else(|| signals.find(|&mv| rules.text(state, mv) == text))
}
