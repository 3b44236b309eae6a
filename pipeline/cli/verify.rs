//! `winnable verify`: whether catalogues are current, whole and still true. It writes nothing.

use std::path::{Path, PathBuf};

use serde::Serialize;

use super::flags::OutFlag;
use super::generate::Job;
use super::print::{self, inline};
use super::{Context, Exit, complain};
use crate::catalogue::Catalogue;
use crate::driver::verdict::count;
use crate::input::Problem;
use crate::steps::verify::{self, Depth};

/// The faults that are printed for people. --json has them all.
const LISTED: usize = 20;

#[derive(clap::Args)]
pub(super) struct Args {
    #[arg(required = true, value_name = "CURVE")]
    curves: Vec<PathBuf>,
    #[command(flatten)]
    out: OutFlag,
    /// Replay solutions and hints, but do not search again for optima, second answers or softlocks
    #[arg(long)]
    quick: bool,
    /// Print one JSON object a curve
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
pub(super) struct Checked {
    pub(super) status: &'static str,
    pub(super) exit: u8,
    pub(super) headline: String,
    pub(super) faults: Vec<String>,
}

pub(super) fn run(context: &Context, args: &Args) -> Exit {
    args.out.allow_for(&args.curves)?;
    let depth = if args.quick { Depth::Replay } else { Depth::Prove };
    let verify = |path: &PathBuf| {
        let job = Job::read(context, path)?;
        let checked = check(&job, args.out.dir(&job.curve), depth)?;
        if args.json {
            print::json(&checked);
            return Ok(checked.exit);
        }
        say!("{}", checked.headline);
        checked.faults.iter().take(LISTED).for_each(|fault| say!("  {}", inline(fault)));
        if checked.faults.len() > LISTED {
            say!("  and {} more; --json lists them", checked.faults.len() - LISTED);
        }
        if checked.exit != 0 {
            note!("help: `winnable generate {}` writes it afresh", job.curve.document.name);
        }
        Ok(checked.exit)
    };
    Ok(args
        .curves
        .iter()
        .map(|path| verify(path).unwrap_or_else(|problem| complain(&problem)))
        .max()
        .unwrap_or(0))
}

pub(super) fn check(job: &Job, dir: &Path, depth: Depth) -> Result<Checked, Problem> {
    let (Job { curve, lock, templates }, catalogue) = (job, Catalogue::read(dir)?);
    let faults = verify::faults(curve, lock, &catalogue, (dir, &templates.digest(curve)), depth);
    let name = &curve.document.name;
    Ok(if faults.is_empty() {
        let (levels, stages) =
            (count(catalogue.levels.len(), "level"), count(catalogue.stages.len(), "stage"));
        let how = if depth == Depth::Prove { "proved again" } else { "replayed" };
        Checked {
            status: "verified",
            exit: 0,
            headline: format!("{name}: current, with {levels} in {stages} {how}."),
            faults,
        }
    } else {
        Checked {
            status: "failed",
            exit: 1,
            headline: format!("{name}: {}.", count(faults.len(), "fault")),
            faults,
        }
    })
}
