//! What a game declares about itself.

use std::fmt;

/// A reason for which the filter turns a level down.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Rejection {
    /// No win exists.
    Impossible,
    /// The state limit ran out before a verdict.
    Tangled,
    /// A reachable state has lost the win, or breaks an invariant. It applies only where a game
    /// asks for it: in most puzzles, being able to lose is the point.
    Softlocks,
    /// There is more than one solution.
    Ambiguous,
    /// The known techniques of deduction do not finish it.
    NeedsGuess,
    /// Every dumb bot wins.
    Trivial,
    /// The corner bot wins.
    Dominated,
    /// The slack is below the minimum, or there is only one winning line.
    ZeroSlack,
    /// The curve has this level already.
    Duplicate,
}

impl Rejection {
    pub(crate) const ALL: [Self; 9] = [
        Self::Impossible,
        Self::Tangled,
        Self::Softlocks,
        Self::Ambiguous,
        Self::NeedsGuess,
        Self::Trivial,
        Self::Dominated,
        Self::ZeroSlack,
        Self::Duplicate,
    ];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Impossible => "impossible",
            Self::Tangled => "tangled",
            Self::Softlocks => "softlocks",
            Self::Ambiguous => "ambiguous",
            Self::NeedsGuess => "needs_guess",
            Self::Trivial => "trivial",
            Self::Dominated => "dominated",
            Self::ZeroSlack => "zero_slack",
            Self::Duplicate => "duplicate",
        }
    }

    /// A level without a proved win never ships.
    pub(crate) fn can_be_waived(self) -> bool {
        !matches!(self, Self::Impossible | Self::Tangled)
    }
}

impl fmt::Display for Rejection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// How a level is proved winnable.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub(crate) enum Method {
    Search,
    /// By a bot's win.
    Play,
}

impl std::str::FromStr for Method {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text.trim().to_lowercase().as_str() {
            "search" => Ok(Self::Search),
            "play" => Ok(Self::Play),
            _ => Err(format!("levels are solved by \"search\" or by \"play\", not by `{text}`")),
        }
    }
}

/// A game's name, and which parts of the pipeline apply to it. By default it has budgets and
/// bots, and every rejection applies except [`Rejection::Softlocks`].
///
/// ```
/// use winnable::game::{About, Rejection};
/// let about = About::new("frog", "land exactly on the far stone")
///     .metric("longest_jump", "the longest jump of the solution")
///     .tolerate(Rejection::Trivial)
///     .without_budgets();
/// ```
#[derive(Clone, Debug)]
pub struct About {
    pub(crate) name: String,
    pub(crate) summary: String,
    pub(crate) starter: Option<String>,
    pub(crate) rejections: Vec<Rejection>,
    /// The game's own metrics: a name, and what it means.
    pub(crate) metrics: Vec<(String, String)>,
    pub(crate) helpers: Vec<String>,
    pub(crate) variants: Vec<String>,
    pub(crate) has_parts: bool,
    /// Whether its levels are cells and rules, which this program solves.
    pub(crate) has_constraints: bool,
    /// Known only of an engine.
    pub(crate) has_mutate: bool,
    /// False for an engine whose adapter is too old to change a generator's draws.
    pub(crate) can_climb: bool,
    /// The formats that an engine's `read` takes, as a list for people.
    pub(crate) formats: Vec<String>,
    pub(crate) templates: Vec<Template>,
    pub(crate) budgets: bool,
    pub(crate) bots: bool,
    /// How its levels are solved where a stage does not say.
    pub(crate) method: Method,
    /// Whether it has `start_attempt`, `choose` and `score`.
    pub(crate) has_luck: bool,
    pub(crate) has_policy: bool,
    pub(crate) has_score: bool,
    /// False if `appeal` ignores the state after a move, so that a bot need not make it.
    pub(crate) appeal_needs_next: bool,
    /// A logic game's grades, easiest first; empty for any other game.
    pub(crate) grades: Vec<&'static str>,
    /// What is wrong with these declarations, for the game's author.
    pub(crate) warnings: Vec<String>,
    pub(crate) guide: Guide,
}

/// What the report and the studio tell a player. Where a text is empty, they say what holds for any game.
#[derive(Clone, Copy, Debug, Default, serde::Serialize)]
pub(crate) struct Guide {
    /// How a move is written.
    pub(crate) notation: &'static str,
    /// Why a state has no legal move.
    pub(crate) loss: &'static str,
    /// In a logic game, whether a plain click uncovers something, and so is no mark that can be erased.
    pub(crate) uncovers: bool,
    /// Whether a level is written as its solution, so that an edit shows on the solved board.
    pub(crate) is_written_solved: bool,
}

/// A Tera template, the name that curves know it by, and the file that it writes.
#[derive(Clone, Debug)]
pub(crate) struct Template {
    pub(crate) name: String,
    pub(crate) file: String,
    pub(crate) source: String,
}

impl About {
    /// The name that curves and `--game` use, and one line on what the game is.
    pub fn new(name: &str, summary: &str) -> Self {
        Self {
            name: name.to_owned(),
            summary: summary.to_owned(),
            starter: None,
            rejections: Rejection::ALL.into_iter().filter(|&r| r != Rejection::Softlocks).collect(),
            metrics: Vec::new(),
            helpers: Vec::new(),
            variants: Vec::new(),
            has_parts: false,
            has_constraints: false,
            has_mutate: false,
            can_climb: true,
            formats: Vec::new(),
            templates: Vec::new(),
            budgets: true,
            bots: true,
            method: Method::Search,
            has_luck: false,
            has_policy: false,
            has_score: false,
            appeal_needs_next: true,
            grades: Vec::new(),
            warnings: Vec::new(),
            guide: Guide::default(),
        }
    }

    pub(crate) fn notation(self, notation: &'static str) -> Self {
        Self { guide: Guide { notation, ..self.guide }, ..self }
    }

    pub(crate) fn loss(self, loss: &'static str) -> Self {
        Self { guide: Guide { loss, ..self.guide }, ..self }
    }

    pub(crate) fn written_solved(self) -> Self {
        Self { guide: Guide { is_written_solved: true, ..self.guide }, ..self }
    }

    pub(crate) fn with_covered_cells(self) -> Self {
        Self { guide: Guide { uncovers: true, ..self.guide }, ..self }
    }

    /// The commented curve that `winnable init` writes. Without one it writes a single stage
    /// with the default parameters.
    #[must_use]
    pub fn starter(mut self, curve: &str) -> Self {
        self.starter = Some(curve.to_owned());
        self
    }

    /// Declares a metric that [`Game::measure`](super::Game::measure) sets. One with the name of a
    /// built-in metric, such as `moves`, is ignored.
    #[must_use]
    pub fn metric(mut self, name: &str, meaning: &str) -> Self {
        self.metrics.push((name.to_owned(), meaning.to_owned()));
        self
    }

    /// Declares a helper that [`Game::with_helper`](super::Game::with_helper) can give, and with
    /// it the metrics `pass_rate_NAME` and `NAME_gain`.
    #[must_use]
    pub fn helper(mut self, name: &str) -> Self {
        self.helpers.push(name.to_owned());
        self
    }

    /// Declares a mechanic that [`Game::variant`](super::Game::variant) can take out of a level, and
    /// with it the metrics `needs_NAME` and `saves_NAME`.
    #[must_use]
    pub fn variant(mut self, name: &str) -> Self {
        self.variants.push(name.to_owned());
        self
    }

    /// Offers a Tera template of the game's own, which curves can name beside the built-in ones.
    #[must_use]
    pub fn template(mut self, name: &str, file: &str, source: &str) -> Self {
        self.templates.push(Template {
            name: name.to_owned(),
            file: file.to_owned(),
            source: source.to_owned(),
        });
        self
    }

    /// Says that a rejection applies to this game.
    #[must_use]
    pub fn reject(mut self, rejection: Rejection) -> Self {
        self.rejections.push(rejection);
        self
    }

    /// Says that a rejection does not apply to this game. `impossible` and `tangled` always apply.
    #[must_use]
    pub fn tolerate(mut self, rejection: Rejection) -> Self {
        self.rejections.retain(|&other| other != rejection || !other.can_be_waived());
        self
    }

    /// Says that players of this game have no move budget.
    #[must_use]
    pub fn without_budgets(mut self) -> Self {
        self.budgets = false;
        self
    }

    /// Says that playing this game move by move tells nothing about it, so that there are no bots,
    /// pass rates, winning lines or budgets, and none of the rejections that rest on them.
    #[must_use]
    pub fn without_bots(mut self) -> Self {
        self.bots = false;
        let rest_on_bots = [Rejection::Trivial, Rejection::Dominated, Rejection::ZeroSlack];
        rest_on_bots.into_iter().fold(self.without_budgets(), Self::tolerate)
    }

    pub(crate) fn with_parts(self) -> Self {
        Self { has_parts: true, ..self }
    }

    pub(crate) fn with_appeal_that_ignores_next(self) -> Self {
        Self { appeal_needs_next: false, ..self }
    }

    /// The method that was asked for, or else the game's own. An error says why it cannot be used.
    pub(crate) fn method(&self, asked: Option<Method>) -> Result<Method, String> {
        let name = &self.name;
        match asked.unwrap_or(self.method) {
            Method::Play if !self.bots => Err(format!("{name} has no bots, so it cannot be solved by play")),
            Method::Search if self.has_luck => Err(format!(
                "{name} has `start_attempt`, so it is solved by play: a search would see the luck to come"
            )),
            method => Ok(method),
        }
    }

    pub(crate) fn rejects(&self, rejection: Rejection) -> bool {
        self.rejections.contains(&rejection)
    }
}
