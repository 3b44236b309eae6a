//! `winnable analyze`: every metric of each level of a file.

use std::path::PathBuf;

use serde_json::Value;

use super::flags::{LevelFlags, LimitFlags, TermFlags, in_order};
use super::print::{self, indent};
use super::{Context, Exit, solve};
use crate::driver::AnyGame;
use crate::driver::native::spelling;
use crate::driver::probe::metrics_of;
use crate::driver::verdict::Verdict;
use crate::game::{Limit, suggest};
use crate::input::Problem;
use crate::input::levels::Record;
use crate::steps::analyze::Lab;
use crate::steps::audit::examine;

#[derive(clap::Args)]
pub(super) struct Args {
    /// Level files, or folders of them; - is standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    levels: LevelFlags,
    /// Also take these costly metrics: reachable, dead_states
    #[arg(long, value_name = "METRIC", value_delimiter = ',')]
    measure: Vec<String>,
    /// Print one JSON object a level
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    terms: TermFlags,
    #[command(flatten)]
    limits: LimitFlags,
}

pub(super) fn run(context: &Context, args: &Args) -> Exit {
    let (game, records) = args.levels.read(context, &args.files)?;
    let (terms, mut statuses) = (args.terms.terms(game.as_ref())?, Vec::new());
    let more = args.measure.iter().map(|name| metric(game.as_ref(), name)).collect::<Result<Vec<_>, _>>()?;
    let work = |record: &Record, limits| {
        examine(&Lab::new(game.as_ref(), terms, limits), record, None, &more).verdict
    };
    in_order(
        &records,
        args.limits.limits(),
        work,
        |verdict| verdict.limit == Some(Limit::Memory),
        |record, verdict| {
            if args.json {
                print::json(&json(&verdict));
            } else if verdict.solution.is_some() {
                say!(
                    "{}\n{}",
                    solve::text(record, &Verdict { solution: None, ..verdict.clone() }),
                    indent(&print::metrics(&verdict.metrics))
                );
            } else {
                say!("{}", solve::text(record, &verdict));
            }
            statuses.push(verdict.status);
        },
    );
    if !args.json {
        solve::sum_up(&statuses);
    }
    Ok(statuses.into_iter().max().map_or(0, |worst| worst.exit()))
}

/// What `solve --json` says, and the metrics.
pub(super) fn json(verdict: &Verdict) -> Value {
    let mut json = serde_json::json!(verdict);
    json["metrics"] = serde_json::json!(verdict.metrics);
    json
}

fn metric(game: &dyn AnyGame, name: &str) -> Result<String, Problem> {
    let known: Vec<_> = metrics_of(game.about()).into_iter().map(|metric| metric.name).collect();
    let unknown = || Problem::input(format!("unknown metric `{name}`; {}", suggest(name, &known)));
    known.iter().find(|known| spelling(known) == spelling(name)).cloned().ok_or_else(unknown)
}
