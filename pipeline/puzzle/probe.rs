//! Every metric by name, and the probe that measures it. A probe runs only when a filter, a score
//! or a kept level needs one of its metrics.

use serde::{Deserialize, Serialize};

use crate::game::{About, Limits};
use crate::players::Bot;

/// A group of metrics that are measured together, from the cheapest group to the costliest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Probe {
    /// Solving the level and setting its budget.
    Solve,
    /// Playing the solution, and the game's own metrics.
    Trace,
    Dumb,
    Corner,
    /// Solving the level without the game's mechanic of this number.
    Variant(u8),
    Lines,
    WonStates,
    /// Solving it without each of its pieces.
    Parts,
    PassRate,
    /// The bot's games, played on past the budget.
    Budgets,
    /// The scores of its wins.
    Stars,
    /// More games on the attempts that the bot lost.
    Luck,
    Undo,
    /// The pass rate of the curve's named player of this number.
    Player(u8),
    /// The pass rate with the game's helper of this number.
    Helper(u8),
    Width,
    /// The learner's attempts, up to its first win.
    Learner,
    Proof,
}

impl Probe {
    /// Whether it has a bot play at random, and so gives other results on other runs.
    pub(crate) fn plays(self) -> bool {
        (Self::PassRate..Self::Width).contains(&self) || self == Self::Learner
    }
}

/// The conditions that a level is measured under.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Setup {
    pub(crate) budget: Option<u32>,
    pub(crate) limits: Limits,
    /// The state limit for counting lines, and separately for the decision width.
    pub(crate) effort: u64,
    pub(crate) bot: Bot,
    pub(crate) bot_seed: u32,
    /// The cap on counting winning lines.
    pub(crate) max_lines: u32,
    pub(crate) weak_width: usize,
}

impl Setup {
    /// With no search allowed more than this many states.
    pub(crate) fn within(self, states: Option<u64>) -> Self {
        let Some(states) = states.map(|states| states.min(self.limits.states)) else { return self };
        Self { limits: self.limits.with_states(states), effort: self.effort.min(states), ..self }
    }
}

#[derive(Clone)]
pub(crate) struct Metric {
    pub(crate) name: String,
    pub(crate) probe: Probe,
    pub(crate) meaning: String,
}

type Row = (&'static str, Probe, &'static str);

const MOVES: Row = ("moves", Probe::Solve, "the length of the stored solution");

const SEARCH: &[Row] = &[
    ("shortest", Probe::Solve, "the proved fewest moves; absent where that is not proved"),
    ("longest_cascade", Probe::Trace, "the most waves that one move of the solution sets off"),
    ("reachable", Probe::Proof, "the states that a player can reach; absent past the state limit"),
    ("dead_states", Probe::Proof, "the reachable states that have lost the win"),
];

const BUDGETS: &[Row] = &[
    ("budget", Probe::Solve, "the moves that a player gets"),
    ("slack", Probe::Solve, "the budget less the solution's moves"),
    ("stars", Probe::Trace, "the rating that the solution earns"),
    ("stars_missed", Probe::Trace, "the stars by which that falls short of the best rating"),
];

const BOTS: &[Row] = &[
    ("dumb_wins", Probe::Dumb, "the share of the dumb bots that win"),
    ("greedy_wins", Probe::Dumb, "1 if the greedy bot wins"),
    ("corner_wins", Probe::Corner, "the corners, of four, from which the corner bot wins"),
    ("winning_lines", Probe::Lines, "the sequences of moves that win, counted up to `max_lines`"),
    ("winning_lines_exact", Probe::Lines, "0 where the state limit may have hidden some lines"),
    ("pass_rate", Probe::PassRate, "the imperfect bot's share of wins"),
    ("pass_rate_low", Probe::PassRate, "the lower end of the pass rate's 95% interval"),
    ("pass_rate_high", Probe::PassRate, "the upper end of the pass rate's 95% interval"),
    ("bot_moves", Probe::PassRate, "the imperfect bot's mean moves, a loss counting as its patience"),
    ("bot_best_moves", Probe::PassRate, "the mean moves of the best tenth of the imperfect bot's runs"),
    ("pass_rate_undo", Probe::Undo, "the pass rate with an undo allowance"),
    ("undo_gain", Probe::Undo, "what the undo allowance adds to the pass rate"),
    ("decision_width", Probe::Width, "the share of legal moves along the solution that keep the win"),
    ("decision_width_exact", Probe::Width, "0 where the decision width is an estimate, and may be higher"),
];

/// A game may have a metric of its own under one of these names, which then takes its place.
const YIELDING: &[Row] = &[
    ("five_moves_gain", Probe::Budgets, "what five more moves add to the pass rate"),
    ("near_misses", Probe::Budgets, "the share of the bot's losses that three more moves would have won"),
    ("attempts_won", Probe::Luck, "the share of attempts that some bot won"),
    ("two_star_score", Probe::Stars, "the score that earns two stars"),
    ("three_star_score", Probe::Stars, "the score that earns three stars"),
    ("first_win_attempts", Probe::Learner, "the attempts that a player who learns takes to win once"),
    ("first_win_moves", Probe::Learner, "the moves that it makes in all of those attempts"),
    ("idle_parts", Probe::Parts, "the pieces that change nothing when they go"),
    (
        "won_states",
        Probe::WonStates,
        "the different states in which it is won; absent where a second is not ruled out",
    ),
];

const LOGIC: &[Row] = &[
    ("grade", Probe::Solve, "the grade of the hardest technique needed, counted from 1"),
    ("steps", Probe::Solve, "the deductions made before the puzzle is finished or needs a guess"),
    ("open_mean", Probe::Solve, "the deductions open at a step, on average"),
    ("open_min", Probe::Solve, "the fewest deductions open at any step"),
];

const CONSTRAINTS: &[Row] = &[
    ("solutions", Probe::Solve, "its solutions, counted up to 1,000"),
    ("largest_step", Probe::Solve, "the most rules that one step needs together"),
    ("hard_steps", Probe::Solve, "the steps that need more than one rule"),
    ("subset_steps", Probe::Solve, "the steps in which one rule is applied to a group of its cells"),
    ("clues", Probe::Trace, "how many cells are given"),
    (
        "open_early",
        Probe::Trace,
        "the cells that one rule could fill, on average over the first half of the puzzle",
    ),
    ("hunt", Probe::Trace, "the search for the next cell, which grows as fewer are open"),
    ("stalls", Probe::Trace, "how often no rule alone plainly fills a cell"),
];

/// The names of the metrics that the pipeline measures itself, so that the game may not.
pub(crate) fn reserved_names(about: &About) -> Vec<String> {
    let about = About { metrics: Vec::new(), ..about.clone() };
    let names = metrics_of(&about).into_iter().map(|metric| metric.name);
    names.filter(|name| YIELDING.iter().all(|row| row.0 != name)).collect()
}

/// The metrics that a game's levels can have.
pub(crate) fn metrics_of(about: &About) -> Vec<Metric> {
    let logic = !about.grades.is_empty();
    let groups = [
        (&[MOVES][..], true),
        (SEARCH, !logic),
        (BUDGETS, about.budgets),
        (BOTS, about.bots),
        (LOGIC, logic),
        (CONSTRAINTS, about.has_constraints),
    ];
    let metric = |name: &str, probe, meaning: &str| Metric {
        name: name.to_owned(),
        probe,
        meaning: meaning.to_owned(),
    };
    let rows = groups.into_iter().filter(|&(_, applies)| applies).flat_map(|(rows, _)| rows);
    let mut metrics: Vec<_> = rows.map(|&(name, probe, meaning)| metric(name, probe, meaning)).collect();
    for &(name, probe, meaning) in YIELDING {
        let applies = match probe {
            Probe::Parts => about.has_parts,
            Probe::WonStates => !about.bots && !logic,
            _ if !about.bots => false,
            Probe::Budgets => about.budgets,
            Probe::Luck => about.has_luck,
            Probe::Learner => true,
            _ => about.has_score,
        };
        if applies && about.metrics.iter().all(|(own, _)| own != name) {
            metrics.push(metric(name, probe, meaning));
        }
    }
    metrics.extend(about.metrics.iter().map(|(name, meaning)| metric(name, Probe::Trace, meaning)));
    for (name, number) in about.variants.iter().zip(0..=u8::MAX) {
        let (probe, words) = (Probe::Variant(number), name.replace('_', " "));
        let needs = format!("1 if it is proved impossible without its {words}, and 0 if it can still be won");
        metrics.push(metric(&format!("needs_{name}"), probe, &needs));
        let saves = format!("how many more moves the shortest win takes without its {words}");
        metrics.extend((!logic).then(|| metric(&format!("saves_{name}"), probe, &saves)));
    }
    for (helper, number) in about.helpers.iter().zip(0..=u8::MAX).filter(|_| about.bots) {
        let (probe, words) = (Probe::Helper(number), helper.replace('_', " "));
        metrics.push(metric(&format!("pass_rate_{helper}"), probe, &format!("the pass rate with a {words}")));
        metrics.push(metric(
            &format!("{helper}_gain"),
            probe,
            &format!("what a {words} adds to the pass rate"),
        ));
    }
    metrics
}

/// The metrics of the player of this name, which is at `number` among a curve's.
pub(crate) fn metrics_of_player(name: &str, number: u8) -> [Metric; 3] {
    let ends = [("", ""), ("_low", "the lower end of "), ("_high", "the upper end of ")];
    ends.map(|(end, of)| Metric {
        name: format!("pass_rate_{name}{end}"),
        probe: Probe::Player(number),
        meaning: format!("{of}the pass rate of the player `{name}`"),
    })
}

/// Whether a metric runs from 0 to 1.
pub(crate) fn is_share(metric: &str) -> bool {
    metric.starts_with("pass_rate") || matches!(metric, "decision_width" | "dumb_wins" | "attempts_won")
}

/// A game that a bot won without leaving one corner.
pub(crate) struct CornerWin {
    pub(crate) line: Vec<String>,
    /// The tags that the corner's moves click, in any state on the way.
    pub(crate) tags: std::collections::BTreeSet<String>,
}
