//! `winnable report`: a curve and its levels as one HTML file.

use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::flags::{OutFlag, WorkFlags};
use super::generate::Job;
use super::print::tidy;
use super::{Context, Exit, progress, verify};
use crate::catalogue::{self, Catalogue, write};
use crate::curve::Stage;
use crate::driver::verdict::count;
use crate::input::Problem;
use crate::report::{self, Report};
use crate::steps::glimpse::glimpse;
use crate::steps::verify::Depth;
use crate::steps::{Run, Workshop};

#[derive(clap::Args)]
pub(super) struct Args {
    curve: PathBuf,
    #[command(flatten)]
    out: OutFlag,
    /// The most candidates of each stage to measure again, for distributions and examples of rejections
    #[arg(long, value_name = "N", default_value_t = 200)]
    samples: u32,
    #[command(flatten)]
    work: WorkFlags,
}

pub(super) fn run(context: &Context, args: &Args) -> Exit {
    let job = Job::read(context, &args.curve)?;
    let (dir, workshop) = (args.out.dir(&job.curve), args.work.workshop(&job.curve));
    let Run { catalogue, tallies, warnings } = match why_not_current(&job, dir) {
        None => revisit(&job, Catalogue::read(dir)?, args.samples, &workshop)?,
        Some(why) => {
            let notice =
                "these levels are what the curve gives now, and `winnable generate` has yet to write them";
            note!("warning: {why}; {notice}");
            let mut run = job.sample(&workshop)?;
            run.warnings.insert(0, format!("The catalogue is missing or out of date: {notice}."));
            run
        }
    };
    let (curve, locked) = (&job.curve, job.lock.levels.len());
    let html =
        Report { curve, catalogue: &catalogue, tallies: &tallies, locked, notices: &warnings }.html()?;
    let path = dir.join(report::FILE);
    write::write(&path, html)?;
    say!("Wrote {}, with {} of {}", tidy(&path), count(catalogue.levels.len(), "level"), catalogue.game);
    Ok(0)
}

fn why_not_current(job: &Job, dir: &Path) -> Option<String> {
    let path = dir.join(catalogue::FILE);
    match verify::check(job, dir, Depth::Replay) {
        Ok(checked) => checked.faults.into_iter().next(),
        Err(problem) if path.exists() => Some(problem.to_string().trim_start_matches("error: ").to_owned()),
        Err(_) => Some(format!("there is no {}", tidy(&path))),
    }
}

/// The run that made a catalogue, as far as its first candidates show it.
fn revisit(job: &Job, catalogue: Catalogue, most: u32, workshop: &Workshop) -> Result<Run, Problem> {
    let curve = &job.curve;
    let tally = |stage: &Stage| {
        let summary = catalogue.stages.iter().find(|summary| summary.name == stage.name);
        glimpse(curve, stage, summary.map_or(0, |summary| summary.sampled.min(most)), workshop)
    };
    let tallies = progress::watch(&curve.document.name, curve.plan.len(), workshop, || {
        curve.stages.par_iter().map(tally).collect::<Result<_, _>>()
    })?;
    Ok(Run { catalogue, tallies, warnings: Vec::new() })
}
