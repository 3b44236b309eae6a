//! `winnable players`: where real players leave.

use std::path::{Path, PathBuf};

use super::flags::OutFlag;
use super::print::{self, Exit, value, warn_all};
use super::table::columns;
use crate::calibrate::retention::{Finding, LevelResult, Reading, ResultColumns, Retention, retention};
use crate::games::Games;
use crate::input::Problem;
use crate::project::Project;
use crate::text::{count, grouped, indent, tidy};

#[derive(clap::Args)]
pub(super) struct Args {
    curve: PathBuf,
    /// A CSV with a row for each attempt (player, level, won) or for each level (level, players, attempts, wins); - is standard input
    results: PathBuf,
    /// How many of the worst levels to list, if fewer have a finding
    #[arg(long, value_name = "N", default_value_t = 5)]
    worst: usize,
    /// Print one JSON object, with every level
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    out: OutFlag,
    #[command(flatten)]
    reading: ReadingFlags,
}

/// How a file of players' results is read.
#[derive(clap::Args)]
pub(super) struct ReadingFlags {
    /// A player who was seen within this many days of the results' last day is still playing
    #[arg(long, value_name = "DAYS", default_value_t = 7)]
    active_days: u32,
    /// The last level that players have [default: the last locked one]
    #[arg(long, value_name = "N")]
    last: Option<u32>,
    #[command(flatten)]
    columns: ResultColumns,
}

impl ReadingFlags {
    pub(super) fn reading(&self) -> Reading {
        Reading { columns: self.columns.clone(), active_days: self.active_days, last: self.last }
    }

    pub(super) fn read(&self, project: &Project, results: &Path) -> Result<Retention, Problem> {
        retention(&project.catalogue()?, &project.lock, results, &self.reading())
            .inspect(|read| warn_all(&read.warnings))
    }
}

pub(super) fn run(games: &Games, args: &Args) -> Exit {
    let retention = args.reading.read(&args.out.open(games, &args.curve)?, &args.results)?;
    if args.json {
        print::json(&retention);
        return Ok(0);
    }
    let Retention { players, active, finished, last_level, levels, .. } = &retention;
    let (lost, [active, finished]) =
        (levels.iter().map(|level| level.lost).sum(), [*active, *finished].map(grouped));
    say!(
        "{}: {} lost, {active} still playing, and {finished} at the last level, {last_level}.\n",
        count(*players, "player"),
        grouped(lost)
    );
    let findings = levels.iter().filter(|level| level.finding.is_some()).count();
    say!("{}\n", indent(&table(&levels[..findings.max(args.worst).min(levels.len())])));
    let curve = tidy(&args.curve);
    for (finding, advice) in [
        (
            Finding::TooHard,
            "players fail it again and again, and give up. Try `winnable replace CURVE N --easier`, or more moves",
        ),
        (
            Finding::Abandoned,
            "players can pass it, but leave. Look at what the game does there, or try `winnable replace CURVE N`",
        ),
    ] {
        if let Some(worst) = levels.iter().find(|level| level.finding == Some(finding)) {
            say!("{}: {}.", name(finding), advice.replace("CURVE N", &format!("{curve} {}", worst.number)));
        }
    }
    if findings == 0 {
        say!("No level is shown to lose more players than its neighbours do.");
    }
    Ok(0)
}

fn name(finding: Finding) -> &'static str {
    match finding {
        Finding::TooHard => "too hard",
        Finding::Abandoned => "abandoned",
    }
}

fn table(levels: &[LevelResult]) -> String {
    let (rate, tries) = (|rate| value("pass_rate", rate), |attempts: f64| format!("{attempts:.1}"));
    let whole = |players: f64| {
        format!("{}{}", if players <= -0.5 { "-" } else { "" }, grouped(players.abs().round() as u64))
    };
    let row = |level: &LevelResult| {
        vec![
            level.number.to_string(),
            grouped(level.players),
            grouped(level.lost),
            whole(level.excess),
            format!("({} to {})", whole(level.excess_low), whole(level.excess_high)),
            rate(level.pass_rate),
            level.predicted_pass_rate.map(rate).unwrap_or_default(),
            tries(level.attempts),
            level.predicted_attempts.map(tries).unwrap_or_default(),
            level.finding.map(name).unwrap_or_default().to_owned(),
        ]
    };
    let head = [
        "level",
        "players",
        "lost",
        "excess",
        "(95%)",
        "pass rate",
        "predicted",
        "attempts",
        "predicted",
        "finding",
    ];
    let rows: Vec<_> = [head.map(str::to_owned).to_vec()].into_iter().chain(levels.iter().map(row)).collect();
    columns(&rows, &[0, 1, 2, 3, 5, 6, 7, 8])
}
