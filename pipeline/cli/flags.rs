//! Flags that several commands share, so that they mean the same in each.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use rayon::prelude::*;

use super::context::Context;
use crate::bots::imperfect::Bot;
use crate::curve::{Budget, Curve, Terms, Wanted};
use crate::driver::AnyGame;
use crate::game::Limits;
use crate::input::Problem;
use crate::input::levels::{self, Record};
use crate::steps::Workshop;
use crate::steps::cache::{self, Cache};

/// Which game levels are of.
#[derive(clap::Args, Clone, Default)]
pub(super) struct GameFlags {
    /// A built-in game; `winnable games` lists them
    #[arg(long, value_name = "NAME", conflicts_with = "engine")]
    pub(super) game: Option<String>,
    /// The command that starts your own game, such as "node game.js"
    #[arg(long, value_name = "COMMAND")]
    pub(super) engine: Option<String>,
    /// How long the engine may take over one message [default: 60]
    #[arg(long, value_name = "SECONDS", value_parser = seconds, requires = "engine")]
    pub(super) engine_timeout: Option<Duration>,
}

impl GameFlags {
    pub(super) fn open(&self, context: &Context) -> Result<Arc<dyn AnyGame>, Problem> {
        match (&self.game, &self.engine, context.games.all()) {
            (Some(name), ..) => context.launch(Wanted::Named(name)).map_err(Problem::input),
            (_, Some(line), _) => {
                // A backslash is part of a path on Windows, and no escape.
                let line = if cfg!(windows) { line.replace('\\', "/") } else { line.clone() };
                let command = shlex::split(&line).filter(|words| !words.is_empty());
                let command = command
                    .ok_or_else(|| Problem::input("--engine takes a command, with its quotes closed"))?;
                let timeout = self.engine_timeout.unwrap_or(Wanted::TIMEOUT);
                context
                    .launch(Wanted::Engine { command: &command, dir: Path::new("."), timeout })
                    .map_err(Problem::failure)
            }
            (.., [only]) => Ok(only.clone()),
            _ => Err(Problem::input("say which game it is, with --game NAME or --engine COMMAND")),
        }
    }
}

/// Levels from files.
#[derive(clap::Args, Clone, Default)]
pub(super) struct LevelFlags {
    #[command(flatten)]
    pub(super) game: GameFlags,
    /// The levels list their stacks from the top down
    #[arg(long)]
    pub(super) top_first: bool,
}

impl LevelFlags {
    /// The game, and every level of these files and of the files in these folders.
    pub(super) fn read(
        &self,
        context: &Context,
        paths: &[PathBuf],
    ) -> Result<(Arc<dyn AnyGame>, Vec<Record>), Problem> {
        let game = self.game.open(context)?;
        let records = levels::read_all(game.as_ref(), paths, self.top_first)?;
        if let Some(record) = records.iter().find(|record| record.has_stray_budget) {
            note!(
                "warning: {}: a `budget` beside `level` is ignored; move it into the level",
                record.place()
            );
        }
        Ok((game, records))
    }
}

/// Limits on the work for one level.
#[derive(clap::Args, Clone, Copy, Default)]
#[command(next_help_heading = "Limits, each for one level")]
pub(super) struct LimitFlags {
    /// The states that a search may expand [default: 20000000]
    #[arg(long, value_name = "N", value_parser = amount)]
    pub(super) max_states: Option<u64>,
    #[command(flatten)]
    pub(super) machine: MachineFlags,
}

impl LimitFlags {
    pub(super) fn limits(&self) -> Limits {
        let limits = self.machine.limits();
        limits.with_states(self.max_states.unwrap_or(limits.states))
    }
}

/// The limits whose effect depends on the machine.
#[derive(clap::Args, Clone, Copy, Default)]
#[command(next_help_heading = "Limits, each for one level")]
pub(super) struct MachineFlags {
    /// The time that a search may take [default: no limit]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    pub(super) max_time: Option<Duration>,
    /// The memory that a search may hold, such as 500MB [default: 2GB]
    #[arg(long, value_name = "SIZE", value_parser = size)]
    pub(super) max_memory: Option<u64>,
}

impl MachineFlags {
    pub(super) fn limits(&self) -> Limits {
        let usual = Limits::default();
        Limits { time: self.max_time, memory: self.max_memory.unwrap_or(usual.memory), ..usual }
    }
}

/// Works on levels side by side, and hands each result to `each` in order. The threads share the
/// memory limit, and a level for which its share was too little (`is_cramped`) gets all of it alone.
pub(super) fn in_order<T: Send>(
    records: &[Record],
    limits: Limits,
    work: impl Fn(&Record, Limits) -> T + Sync,
    is_cramped: impl Fn(&T) -> bool,
    mut each: impl FnMut(&Record, T),
) {
    let threads = rayon::current_num_threads().min(records.len()).max(1);
    let share = Limits { memory: limits.memory / threads as u64, ..limits };
    let (mut left, mut size) = (records, threads);
    while !left.is_empty() {
        let (batch, started);
        ((batch, left), started) = (left.split_at(size.min(left.len())), std::time::Instant::now());
        let results: Vec<_> = batch.par_iter().with_max_len(1).map(|record| work(record, share)).collect();
        for (record, result) in batch.iter().zip(results) {
            each(
                record,
                if threads > 1 && is_cramped(&result) {
                    rayon::scope(|_| work(record, limits))
                } else {
                    result
                },
            );
        }
        // Batches grow until one takes long enough to keep every thread busy, but not a reader waiting.
        if started.elapsed() < Duration::from_millis(500) {
            size = (2 * size).min(4096);
        }
    }
}

/// The stage keys that matter most, for levels that come with no curve.
#[derive(clap::Args, Clone, Copy, Default)]
#[command(next_help_heading = "Measuring")]
pub(super) struct TermFlags {
    /// A number of moves, "calibrated" or "none". A level's own budget is never raised [default: its own, else calibrated]
    #[arg(long)]
    pub(super) budget: Option<Budget>,
    /// The fewest spare moves [default: 2]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(0..=1_000_000))]
    pub(super) min_slack: Option<u32>,
    /// The imperfect bot's games on each level [default: 200]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    pub(super) bot_runs: Option<u32>,
    /// How often the imperfect bot plays a random move [default: 0.1]
    #[arg(long, value_name = "SHARE", value_parser = share)]
    pub(super) error_rate: Option<f64>,
}

impl TermFlags {
    pub(super) fn terms(&self, game: &dyn AnyGame) -> Result<Terms, Problem> {
        if matches!(self.budget, Some(Budget::Fixed(_) | Budget::Calibrated)) && !game.about().budgets {
            return Err(Problem::input(format!(
                "{} has no move budget, so it takes no --budget",
                game.about().name
            )));
        }
        let usual = Terms::default();
        let (runs, error_rate) =
            (self.bot_runs.unwrap_or(usual.bot.runs), self.error_rate.unwrap_or(usual.bot.error_rate));
        Ok(Terms {
            budget: self.budget.unwrap_or(usual.budget),
            min_slack: self.min_slack.unwrap_or(usual.min_slack),
            bot: Bot { runs, error_rate, ..usual.bot },
            ..usual
        })
    }
}

/// Where a curve's catalogue is.
#[derive(clap::Args, Clone, Default)]
pub(super) struct OutFlag {
    /// The catalogue's folder, in place of the curve's own `dir`
    #[arg(long, value_name = "DIR")]
    pub(super) out: Option<PathBuf>,
}

impl OutFlag {
    pub(super) fn dir<'a>(&'a self, curve: &'a Curve) -> &'a Path {
        self.out.as_ref().unwrap_or(&curve.output.dir)
    }

    pub(super) fn allow_for(&self, curves: &[PathBuf]) -> Result<(), Problem> {
        if self.out.is_some() && curves.len() > 1 {
            Err(Problem::input("--out takes one curve only"))
        } else {
            Ok(())
        }
    }
}

/// How a command that samples goes about it.
#[derive(clap::Args, Clone, Default)]
#[command(next_help_heading = "Cache")]
pub(super) struct WorkFlags {
    /// Neither read nor write the cache of measured candidates
    #[arg(long)]
    pub(super) no_cache: bool,
    /// The cache's folder [default: .winnable-cache beside the curve]
    #[arg(long, value_name = "DIR")]
    pub(super) cache_dir: Option<PathBuf>,
    /// The most that the cache may hold [default: 512MB]
    #[arg(long, value_name = "SIZE", value_parser = size)]
    pub(super) cache_size: Option<u64>,
    #[command(flatten)]
    pub(super) machine: MachineFlags,
}

impl WorkFlags {
    pub(super) fn workshop(&self, curve: &Curve) -> Workshop {
        let dir = self.cache_dir.clone().unwrap_or_else(|| curve.dir().join(cache::DIR));
        let cache = if self.no_cache {
            Cache::default()
        } else {
            Cache::open(curve, &dir, self.cache_size.unwrap_or(512 << 20))
        };
        Workshop { cache, limits: self.machine.limits(), ..Workshop::default() }
    }
}

/// A number and the unit after it. Underscores and spaces may group its digits.
fn with_unit(text: &str, units: &[(&str, f64)]) -> Option<f64> {
    let text = text.to_lowercase().replace(['_', ' '], "");
    let scaled = |&(unit, scale): &(&str, f64)| Some(text.strip_suffix(unit)?.parse::<f64>().ok()? * scale);
    units.iter().filter_map(scaled).find(|number| number.is_finite())
}

pub(super) fn amount(text: &str) -> Result<u64, String> {
    let amount =
        with_unit(text, &[("", 1.0), ("k", 1e3), ("m", 1e6), ("g", 1e9)]).filter(|&amount| amount >= 1.0);
    amount
        .map(|amount| amount.round() as u64)
        .ok_or_else(|| "expected a number from 1 up, such as 500000 or 2M".to_owned())
}

pub(super) fn seconds(text: &str) -> Result<Duration, String> {
    let seconds = with_unit(text, &[("", 1.0), ("s", 1.0), ("ms", 1e-3), ("m", 60.0), ("h", 3600.0)]);
    let time =
        seconds.filter(|&seconds| seconds > 0.0).map(|seconds| Duration::from_secs_f64(seconds.min(1e9)));
    time.ok_or_else(|| "expected a number of seconds above 0".to_owned())
}

/// Bytes, in units of 1024.
pub(super) fn size(text: &str) -> Result<u64, String> {
    let lower = text.trim().to_lowercase();
    let bare = lower.strip_suffix("ib").or(lower.strip_suffix('b')).unwrap_or(&lower);
    let units = [("", 0), ("k", 10), ("m", 20), ("g", 30), ("t", 40)]
        .map(|(unit, bits)| (unit, (1_u64 << bits) as f64));
    let bytes = with_unit(bare, &units).filter(|&bytes| bytes >= 1.0);
    bytes.map(|bytes| bytes as u64).ok_or_else(|| "expected a size, such as 500MB or 2GB".to_owned())
}

pub(super) fn share(text: &str) -> Result<f64, String> {
    let share = with_unit(text, &[("", 1.0), ("%", 0.01)]).filter(|share| (0.0..=1.0).contains(share));
    share.ok_or_else(|| "expected a share from 0 to 1".to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn amounts_read_as_people_type_them() {
        assert_eq!(["200000", "200_000", "200k", "2e5"].map(amount), [const { Ok(200_000) }; 4]);
        assert_eq!(["1G", "1gb", "1 GiB", "1024MB"].map(size), [const { Ok(1 << 30) }; 4]);
        assert_eq!(["0.5", "500ms"].map(seconds), [const { Ok(Duration::from_millis(500)) }; 2]);
        for bad in ["", "nan", "inf", "-1", "0", "lots"] {
            assert!(amount(bad).is_err() && size(bad).is_err() && seconds(bad).is_err(), "{bad}");
        }
    }
}
