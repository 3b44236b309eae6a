//! The report, one HTML file, and the studio, which serves the same page live.

mod overview;
mod page;
mod parts;
mod replays;
#[cfg(feature = "studio")]
pub(crate) mod studio;

use std::path::PathBuf;

use rayon::prelude::*;

use crate::calibrate::retention::Retention;
use crate::catalogue::{self, write};
use crate::curve::Stage;
use crate::game::Limits;
use crate::input::Problem;
use crate::project::Project;
use crate::run::{Depth, Run, RunContext, cut_short_warning, prepare_examples, sample_rejections};
use crate::text::tidy;
use parts::Report;

const FILE: &str = "report.html";

/// A report that has been written.
pub(crate) struct Reported {
    pub(crate) path: PathBuf,
    /// The levels that it shows, and the warnings about them.
    pub(crate) run: Run,
}

/// Writes a project's report beside its catalogue. At most `samples` candidates of each stage are
/// measured again, for distributions and examples of rejections. If the catalogue is not current,
/// the report shows what the curve gives now.
pub(crate) fn write_report(
    project: &Project,
    samples: u32,
    players: Option<&Retention>,
    context: &RunContext,
) -> Result<Reported, Problem> {
    let (curve, path) = (project.curve.as_ref(), project.dir.join(FILE));
    let why_not_current = why_not_current(project);
    if let Some(why) = why_not_current.as_ref().filter(|_| players.is_some()) {
        return Err(Problem::failure(format!(
            "{why}, so the results would be drawn on other levels; run `winnable generate` first"
        )));
    }
    let mut run = if why_not_current.is_some() {
        project.dry_run(context)?
    } else {
        revisit(project, samples, context)?
    };
    prepare_examples(curve, &mut run.tallies, context)?;

    let advice = "these levels are what the curve gives now, and `winnable generate` has yet to write them";
    // The page must not depend on where it was made, so it does not say which file is at fault.
    let mut notices = run.warnings.clone();
    if let Some(why) = why_not_current {
        notices.insert(0, format!("The catalogue is missing or out of date: {advice}."));
        run.warnings.insert(0, format!("{why}; {advice}"));
    }
    let locked = project.lock.levels.len();
    let html = Report {
        curve,
        catalogue: &run.catalogue,
        tallies: &run.tallies,
        locked,
        notices: &notices,
        players,
    }
    .html()?;
    write::write_own(&path, &html, page::SIGNATURE)?;
    Ok(Reported { path, run })
}

fn why_not_current(project: &Project) -> Option<String> {
    let path = project.dir.join(catalogue::FILE);
    match project.verify(Depth::Replay, Limits::default()) {
        Ok(verified) => verified.faults.into_iter().next(),
        Err(problem) if path.exists() => Some(problem.message().to_owned()),
        Err(_) => Some(format!("there is no {}", tidy(&path))),
    }
}

/// The stored catalogue, with tallies from measuring at most `most` candidates of each stage again.
fn revisit(project: &Project, most: u32, context: &RunContext) -> Result<Run, Problem> {
    let (curve, catalogue) = (&project.curve, project.catalogue()?);
    let tally = |stage: &Stage| {
        let summary = catalogue.stages.iter().find(|summary| summary.name == stage.name);
        sample_rejections(
            curve,
            stage,
            summary.map_or(0, |summary| summary.tried.max(summary.sampled.into()).min(most.into()) as u32),
            context,
        )
    };
    let tallies = curve.stages.par_iter().map(tally).collect::<Result<_, _>>()?;
    let warnings = Vec::from_iter(cut_short_warning(&catalogue.check_cut_short));
    Ok(Run { catalogue, tallies, remeasured: Vec::new(), warnings })
}
