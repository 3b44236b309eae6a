//! A difficulty curve: its TOML, read and checked.

mod choosing;
mod criteria;
pub(crate) mod edit;
mod givens;
#[cfg(feature = "studio")]
mod hand_made_stage;
mod measuring;
mod node;
mod plan;
mod ramp;
mod read;
pub(crate) mod schema;
mod stage;

pub(crate) use criteria::{Climbing, Criteria, Order, Requirement, Variety};
pub(crate) use givens::givens_within;
pub(crate) use ramp::MadeWith;
pub(crate) use read::Wanted;

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Serialize;
use serde_json::{Value, json};

use crate::constraints::Fewest;
use crate::game::{About, Method};
use crate::input::{Document, Record, digest};
use crate::players::Bot;
use crate::puzzle::{AnyGame, MOST_MOVES, Metric, metrics_of, metrics_of_player};
use crate::search::BEAM_WIDTH;

/// The newest curve format. A curve that states none is of format 1.
pub(crate) const FORMAT: u32 = 1;

pub(crate) const WEEKDAYS: [&str; 7] =
    ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];

pub(crate) struct Curve {
    pub(crate) path: PathBuf,
    pub(crate) document: Document,
    pub(crate) game: Arc<dyn AnyGame>,
    /// A digest of the engine's command and source files, if the curve lists them.
    pub(crate) engine_digest: Option<String>,
    pub(crate) seed: u32,
    /// Whether `generate` refuses to run when the lock file has lost levels that were locked.
    pub(crate) protect_locked: bool,
    pub(crate) output: Output,
    pub(crate) stages: Vec<Stage>,
    /// The stage of each level, in playing order.
    pub(crate) plan: Vec<usize>,
    /// How many wrong moves hint tables cover, if there are any.
    pub(crate) hints: Option<u32>,
    /// The stage of each weekday's daily level, Monday first; `None` if no stage samples.
    pub(crate) daily: Option<[usize; 7]>,
    pub(crate) model: Option<Model>,
    pub(crate) players: Vec<NamedPlayer>,
    /// A digest of what the file says, whatever its comments and layout.
    pub(crate) digest: String,
    /// The level files that its stages name, each with a digest of its text.
    pub(crate) files: Vec<(String, String)>,
    /// What was decided in reading those files that the user should know.
    pub(crate) notes: Vec<String>,
}

impl Curve {
    /// The folder that the curve's paths start from.
    pub(crate) fn dir(&self) -> &Path {
        dir_of(&self.path)
    }

    /// Every set of parameters and every hand-made level: what its game is tested on.
    pub(crate) fn samples(&self) -> (Vec<Value>, Vec<Value>) {
        let generating = self.stages.iter().filter(|stage| stage.blanks.is_empty());
        let params = generating.flat_map(|stage| &stage.segments).map(|segment| segment.params.clone());
        let blanks = self.stages.iter().flat_map(|stage| stage.blanks.iter().cloned());
        let levels = self.stages.iter().flat_map(|stage| &stage.records).map(|record| record.level.clone());
        (params.collect(), levels.chain(blanks).collect())
    }

    /// The metrics of its game and of its named players.
    pub(crate) fn metrics(&self) -> Vec<Metric> {
        let players =
            self.players.iter().zip(0..).flat_map(|(player, number)| metrics_of_player(&player.name, number));
        metrics_of(self.game.about()).into_iter().chain(players).collect()
    }

    pub(crate) fn stage(&self, name: &str) -> Option<&Stage> {
        self.stages.iter().find(|stage| stage.name == name)
    }

    /// The stage that a stored level is measured under, even if its own has left the curve.
    pub(crate) fn stage_or_first(&self, name: &str) -> &Stage {
        self.stage(name).unwrap_or(&self.stages[0])
    }

    /// A digest of the bots and the model that give a stage's levels their figures.
    pub(crate) fn bots_digest(&self, stage: &str) -> String {
        let settings = self.stage_or_first(stage).settings;
        let bots = json!([settings.bot, settings.plays(self.game.about()), self.players, self.model]);
        digest(bots.to_string())[..16].to_owned()
    }
}

fn dir_of(path: &Path) -> &Path {
    path.parent().unwrap_or(Path::new(""))
}

pub(crate) struct Output {
    pub(crate) dir: PathBuf,
    /// Names and paths as the curve gives them, each with its place.
    pub(crate) templates: Vec<(String, Range<usize>)>,
    /// What the emitted code and its files are called: an identifier.
    pub(crate) name: String,
    /// Identifiers joined by dots.
    pub(crate) namespace: Option<String>,
}

#[derive(Clone)]
pub(crate) struct Stage {
    pub(crate) name: String,
    /// Where the curve names it.
    pub(crate) span: Range<usize>,
    /// How many levels it has.
    pub(crate) keep: u32,
    /// Its runs of levels with equal parameters; none if it takes its levels from files.
    pub(crate) segments: Vec<Segment>,
    /// Its hand-made levels; none if it samples.
    pub(crate) records: Vec<Record>,
    /// Whether their files list each stack from its top.
    pub(crate) is_top_first: bool,
    /// How the givens of its sampled levels are chosen, if they are.
    pub(crate) givens: Option<Fewest>,
    /// The levels of its files, if it chooses their givens. Each seed then takes one, in place of `generate`.
    pub(crate) blanks: Vec<Value>,
    /// Those of its first level: see [`Stage::settings_at`].
    pub(crate) settings: MeasureSettings,
    /// The pass rate that sets each level's budget, if one does.
    budget_rates: Vec<f64>,
    pub(crate) criteria: Criteria,
    pub(crate) climb: Option<Climbing>,
    pub(crate) variety: Option<Variety>,
    pub(crate) weights: Vec<(String, f64)>,
    pub(crate) order: Option<Order>,
    /// Metrics to record for kept levels, beyond the usual ones.
    pub(crate) measure: Vec<String>,
    /// How many survivors are gathered for each level that is kept.
    pub(crate) choice: u32,
    /// Whether the curve gives a `beam_width`, which not every solver uses.
    pub(crate) sets_beam_width: bool,
    max_samples: Option<u32>,
    shard_samples: Option<u32>,
}

impl Stage {
    /// The settings for its level at `place`, counted from 0. They differ only if the budget ramps.
    pub(crate) fn settings_at(&self, place: u32) -> MeasureSettings {
        let rate = self.budget_rates.get(place as usize);
        MeasureSettings {
            budget: rate.map_or(self.settings.budget, |&rate| Budget::PassRate(rate)),
            ..self.settings
        }
    }

    /// This stage with one pass rate for all of its budgets, if pass rates set them.
    pub(crate) fn with_budget_rate(&self, rate: Option<f64>) -> Self {
        let mut stage = Self { budget_rates: Vec::new(), ..self.clone() };
        if let Some(rate) = rate.filter(|_| !self.budget_rates.is_empty()) {
            stage.settings.budget = Budget::PassRate(rate);
        }
        stage
    }

    /// What a segment's levels must meet: the stage's criteria, narrowed to the segment's band.
    pub(crate) fn criteria_of(&self, segment: &Segment) -> Criteria {
        segment.band.clone().map_or_else(|| self.criteria.clone(), |band| self.criteria.with_range(band))
    }

    /// The effort of a climb where the curve states none. It is less where bots play every level.
    pub(crate) fn usual_effort(&self, about: &About) -> u32 {
        let of_bots =
            metrics_of(about).into_iter().filter(|metric| metric.probe.plays()).map(|metric| metric.name);
        let has_games = self.settings.plays(about)
            || !self.budget_rates.is_empty()
            || self.criteria.require.iter().any(|range| range.metric.starts_with("pass_rate"))
            || of_bots.chain([Model::METRIC.to_owned()]).any(|metric| self.criteria.range(&metric).is_some());
        let has_length = ["moves", "shortest"].iter().any(|metric| self.criteria.range(metric).is_some());
        if has_games && (self.settings.plays(about) || !has_length) { 1000 } else { 20_000 }
    }

    /// Whether it requires, weights or orders by this metric, or asks for it to be measured.
    pub(crate) fn uses(&self, metric: &str) -> bool {
        self.criteria.range(metric).is_some()
            || self.weights.iter().any(|(name, _)| name == metric)
            || self.order.as_ref().is_some_and(|order| order.metric == metric)
            || self.measure.iter().any(|name| name == metric)
    }

    /// The most candidates that a segment may sample.
    pub(crate) fn max_samples(&self, segment: &Segment) -> u32 {
        self.max_samples.unwrap_or(1000 + 100 * segment.count)
    }

    pub(crate) fn sets_max_samples(&self) -> bool {
        self.max_samples.is_some()
    }

    /// The candidates of a segment that shards measure between them.
    pub(crate) fn shard_samples(&self, segment: &Segment) -> u32 {
        // Nearly every climb passes.
        let usual = if self.climb.is_some() {
            segment.count.saturating_mul(self.choice).saturating_mul(5).div_ceil(4)
        } else {
            segment.count.saturating_mul(4 * self.choice)
        };
        self.shard_samples.unwrap_or(usual).min(self.max_samples(segment))
    }
}

/// A run of a stage's levels that share their parameters and settings. A stage has several if
/// a parameter or its budget ramps, or if it spreads its levels over a range.
#[derive(Clone, Debug)]
pub(crate) struct Segment {
    /// The place in the stage of its first level, counted from 0.
    pub(crate) first: u32,
    pub(crate) count: u32,
    pub(crate) params: Value,
    /// Its part of the range that the stage spreads its levels over.
    pub(crate) band: Option<Requirement>,
}

/// The stage keys that decide how a level is solved and measured.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub(crate) struct MeasureSettings {
    /// `None` for the game's own.
    pub(crate) method: Option<Method>,
    pub(crate) budget: Budget,
    pub(crate) min_slack: u32,
    pub(crate) beam_width: u32,
    pub(crate) weak_width: u32,
    /// States for solving one level.
    pub(crate) max_states: u64,
    /// States for counting its lines, and as many for its decision width.
    pub(crate) effort: u64,
    pub(crate) max_lines: u32,
    pub(crate) bot: Bot,
    /// How many proved attempts a level lists, in a game with luck.
    pub(crate) attempts: u32,
    /// The shares of wins that earn two stars and three.
    pub(crate) stars: Option<[f64; 2]>,
    /// Whether a sampled level loses the pieces that change nothing.
    pub(crate) remove_idle: bool,
}

impl MeasureSettings {
    /// Whether a bot's win is the proof, and nothing is searched.
    pub(crate) fn plays(&self, about: &About) -> bool {
        self.method.unwrap_or(about.method) == Method::Play
    }

    /// Whether the bot's games are playouts. A search's bot is the same, if the game has `choose`.
    pub(crate) fn has_playouts(&self, about: &About) -> bool {
        self.plays(about) || about.has_policy && about.bots
    }
}

impl Default for MeasureSettings {
    fn default() -> Self {
        Self {
            method: None,
            budget: Budget::Level,
            min_slack: 2,
            beam_width: BEAM_WIDTH as u32,
            weak_width: 3,
            max_states: 200_000,
            effort: 20_000,
            max_lines: 100,
            bot: Bot::default(),
            attempts: 8,
            stars: None,
            remove_idle: false,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Budget {
    /// The level's own, if it states one; otherwise calibrated.
    Level,
    Calibrated,
    None,
    Fixed(u32),
    /// The fewest moves with which the bot's pass rate reaches this.
    PassRate(f64),
}

impl std::str::FromStr for Budget {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let percent = text.trim().strip_suffix('%').and_then(|percent| percent.trim().parse::<f64>().ok());
        if let Some(percent) = percent.filter(|&percent| percent > 0.0 && percent <= 100.0) {
            return Ok(Self::PassRate(percent / 100.0));
        }
        match (text.trim().to_lowercase().as_str(), text.trim().parse()) {
            ("level", _) => Ok(Self::Level),
            ("calibrated", _) => Ok(Self::Calibrated),
            ("none", _) => Ok(Self::None),
            (_, Ok(moves @ 1..=MOST_MOVES)) => Ok(Self::Fixed(moves)),
            _ => Err(format!(
                "a budget is a number of moves, a pass rate such as \"50%\", \"calibrated\", \"level\" or \"none\", not `{text}`"
            )),
        }
    }
}

impl Budget {
    pub(crate) fn rate(self) -> Option<f64> {
        if let Self::PassRate(rate) = self { Some(rate) } else { None }
    }

    /// Whether it asks for a limit on moves, which a game without budgets cannot have.
    pub(crate) fn sets_a_limit(self) -> bool {
        !matches!(self, Self::Level | Self::None)
    }
}

/// The imperfect bot at another skill, such as a novice's.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct NamedPlayer {
    pub(crate) name: String,
    pub(crate) error_rate: f64,
}

/// The metric `difficulty`: a weighted sum of others, fitted to players' results.
#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct Model {
    pub(crate) intercept: f64,
    pub(crate) terms: Vec<Term>,
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Term {
    pub(crate) metric: String,
    pub(crate) weight: f64,
    /// Whether the weight applies to ln(1 + value), negative values counting as 0.
    pub(crate) log: bool,
    /// The value that stands in where a level lacks the metric.
    pub(crate) missing: Option<f64>,
}

impl Model {
    pub(crate) const METRIC: &str = "difficulty";

    /// `None` if a metric is missing and nothing stands in for it.
    pub(crate) fn predict(&self, metrics: &crate::game::Metrics) -> Option<f64> {
        self.terms.iter().try_fold(self.intercept, |sum, term| {
            let value = metrics.get(&term.metric).or(term.missing)?;
            Some(sum + term.weight * if term.log { value.max(0.0).ln_1p() } else { value })
        })
    }
}
