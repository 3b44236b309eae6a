//! `winnable tune`: each stage's yield and time, and parameters that feed a starved one.

use std::path::PathBuf;

use serde::Serialize;

use super::flags::{self, MachineFlags};
use super::print::{self, indent, inline, value};
use super::{Context, Exit, progress, table};
use crate::catalogue::write;
use crate::curve::Curve;
use crate::curve::edit::to_toml;
use crate::driver::native::spelling;
use crate::driver::verdict::{count, grouped};
use crate::game::suggest;
use crate::input::Problem;
use crate::steps::tune::{Aim, Change, Forecast, Tuned, tune};
use crate::steps::{self, Workshop};

const LEAST_YIELD: f64 = 0.02;
const TRIALS: usize = 150;

#[derive(clap::Args)]
#[command(after_help = "Exits 1 if a stage is starved and no parameters were found that fill it.")]
pub(super) struct Args {
    curve: PathBuf,
    #[command(flatten)]
    ask: Ask,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    machine: MachineFlags,
}

#[derive(clap::Args, Default)]
pub(super) struct Ask {
    /// Put the new parameters in the curve, keeping its comments
    #[arg(long)]
    pub(super) write: bool,
    /// Only this stage; give it again for more
    #[arg(long = "stage", value_name = "NAME")]
    pub(super) stages: Vec<String>,
    /// The parameters that may change [default: any]
    #[arg(long, value_name = "PARAM", value_delimiter = ',')]
    pub(super) only: Vec<String>,
    /// Also tune a stage that fills but yields less than this [default: 0.02]
    #[arg(long, value_name = "SHARE", value_parser = flags::share)]
    pub(super) min_yield: Option<f64>,
    /// The most sets of parameters to try for a stage; 0 only predicts [default: 150]
    #[arg(long, value_name = "N")]
    pub(super) trials: Option<usize>,
}

#[derive(Serialize)]
pub(super) struct Outcome {
    status: &'static str,
    exit: u8,
    headline: String,
    stages: Vec<Tuned>,
}

pub(super) fn run(context: &Context, args: &Args) -> Exit {
    let workshop = Workshop { limits: args.machine.limits(), ..Workshop::default() };
    let outcome = args.ask.answer(context.curve(&args.curve)?, &workshop)?;
    if args.json {
        print::json(&outcome);
        return Ok(outcome.exit);
    }
    let head =
        ["stage", "sampled", "yield", "will sample", "will take", "tightest filter"].map(str::to_owned);
    let row = |Tuned { stage, before, .. }: &Tuned| {
        let (candidates, time) = if before.fills {
            (grouped(before.candidates), time(before))
        } else {
            ("starved".to_owned(), String::new())
        };
        vec![
            stage.clone(),
            grouped(before.sampled.into()),
            percent(before),
            candidates,
            time,
            before.tightest.clone().unwrap_or_default(),
        ]
    };
    let rows: Vec<_> = [head.to_vec()].into_iter().chain(outcome.stages.iter().map(row)).collect();
    say!("{}", indent(&table::columns(&rows, &[1, 2, 3, 4])));
    for tuned in outcome.stages.iter().filter(|tuned| tuned.trials > 0 || tuned.is_starved()) {
        say!("\n{}: {}", inline(&tuned.stage), tuned.before.detail);
        for Change { param, from, to } in &tuned.changes {
            say!("  {param} = {}, in place of {}", to_toml(to), to_toml(from));
        }
        match (&tuned.after, count(tuned.trials, "set")) {
            (Some(after), tried) => say!(
                "  With that it fills: a yield of {}, in {}. Tried {tried} of parameters.",
                percent(after),
                time(after)
            ),
            (None, tried) => say!("  Nothing better was found in {tried} of parameters."),
        }
    }
    say!("\n{}", outcome.headline);
    Ok(outcome.exit)
}

fn percent(forecast: &Forecast) -> String {
    value("pass_rate", forecast.r#yield)
}

fn time(forecast: &Forecast) -> String {
    format!("{:.1} s", forecast.seconds.max(0.1))
}

impl Ask {
    pub(super) fn answer(&self, mut curve: Curve, workshop: &Workshop) -> Result<Outcome, Problem> {
        let chosen = self.chosen(&curve)?;
        steps::check_engine(&curve)?;
        let aim = Aim {
            least_yield: self.min_yield.unwrap_or(LEAST_YIELD),
            trials: self.trials.unwrap_or(TRIALS),
            only: self.only.clone(),
        };
        let mut stages = Vec::new();
        for stage in chosen {
            let (tuned, better) = progress::watch(&inline(&curve.stages[stage].name), 0, workshop, || {
                tune(&curve, stage, &aim, workshop)
            })?;
            curve = better.unwrap_or(curve);
            stages.push(tuned);
        }
        let changed = stages.iter().filter(|tuned| tuned.after.is_some()).count();
        let starved: Vec<_> = stages
            .iter()
            .filter(|tuned| tuned.is_starved())
            .map(|tuned| format!("`{}`", tuned.stage))
            .collect();
        let mut said = Vec::new();
        if changed > 0 && self.write {
            write::write_like(&curve.path, &curve.document.text)?;
            said.push(format!(
                "Wrote new parameters for {} to {}.",
                count(changed, "stage"),
                curve.document.name
            ));
        } else if changed > 0 {
            said.push(format!(
                "Found better parameters for {}; --write puts them in the curve.",
                count(changed, "stage")
            ));
        }
        let (status, exit) = match (starved.is_empty(), changed) {
            (false, _) => ("starved", 1),
            (true, 0) => ("fills", 0),
            (true, _) => ("tuned", 0),
        };
        match status {
            "starved" => {
                let is_cut_short =
                    stages.iter().any(|tuned| tuned.is_starved() && tuned.trials == aim.trials);
                let advice = if is_cut_short {
                    "Raise --trials, or ask for less"
                } else {
                    "Ask for less, or start from other `params`"
                };
                said.push(format!("Still starved: {}. {advice}.", starved.join(", ")));
            }
            "fills" => said.push("Every stage looks set to fill as it is.".to_owned()),
            _ => {}
        }
        Ok(Outcome { status, exit, headline: said.join(" "), stages })
    }

    /// The stages to tune, once the flags' names are checked.
    fn chosen(&self, curve: &Curve) -> Result<Vec<usize>, Problem> {
        let sampled = || curve.stages.iter().enumerate().filter(|(_, stage)| !stage.rungs.is_empty());
        let stages: Vec<_> = sampled().map(|(_, stage)| &stage.name).collect();
        let Some((_, first)) = sampled().next() else {
            return Err(Problem::input(format!(
                "{}: no stage samples, so there is nothing to tune",
                curve.document.name
            )));
        };
        if let Some(name) = self.stages.iter().find(|name| !stages.contains(name)) {
            return Err(Problem::input(format!("no stage `{name}` samples; {}", suggest(name, &stages))));
        }
        let params: Vec<_> =
            first.rungs[0].params.as_object().into_iter().flatten().map(|(name, _)| name).collect();
        if let Some(name) =
            self.only.iter().find(|name| params.iter().all(|param| spelling(param) != spelling(name)))
        {
            return Err(Problem::input(format!("unknown parameter `{name}`; {}", suggest(name, &params))));
        }
        Ok(sampled()
            .filter(|(_, stage)| self.stages.is_empty() || self.stages.contains(&stage.name))
            .map(|(place, _)| place)
            .collect())
    }
}
