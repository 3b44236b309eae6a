//! `winnable veto`: replaces one level and no other.

use std::path::{Path, PathBuf};

use super::flags::{OutFlag, WorkFlags};
use super::generate::Job;
use super::print::tidy;
use super::{Context, Exit};
use crate::catalogue::lock::Lock;
use crate::catalogue::{Catalogue, write};
use crate::input::Problem;
use crate::steps::{Workshop, pins};

#[derive(clap::Args)]
pub(super) struct Args {
    curve: PathBuf,
    /// The level's number
    #[arg(value_name = "N")]
    number: u32,
    #[command(flatten)]
    out: OutFlag,
    #[command(flatten)]
    work: WorkFlags,
}

pub(super) fn run(context: &Context, args: &Args) -> Exit {
    let mut job = Job::read(context, &args.curve)?;
    let (dir, workshop) = (args.out.dir(&job.curve).to_owned(), args.work.workshop(&job.curve));
    say!("{}", veto(&mut job, &dir, args.number, &workshop)?);
    Ok(0)
}

/// Vetoes a level of the catalogue in `dir`, writes the lock file and the output, and says what was
/// done. It writes nothing if there is no replacement, or if any other level would change.
pub(super) fn veto(job: &mut Job, dir: &Path, number: u32, workshop: &Workshop) -> Result<String, Problem> {
    let before = Catalogue::read(dir)?;
    job.lock = pins::veto(&job.curve, &job.lock, &before, number)?;
    let mut after = job.sample(workshop)?.catalogue;
    let moved = before
        .levels
        .iter()
        .zip(&after.levels)
        .any(|(old, new)| old.level != new.level && old.number != number);
    if moved || before.levels.len() != after.levels.len() {
        return Err(Problem::failure(
            "the curve no longer gives this catalogue, so other levels would change too; run `winnable generate` first",
        ));
    }
    let path = Lock::path(&job.curve);
    write::write(&path, job.lock.text())?;
    job.templates.publish(&job.curve, &mut after, dir)?;
    Ok(format!(
        "Replaced level {number} in {}. The veto is in {}; commit it with the curve.",
        tidy(dir),
        tidy(&path)
    ))
}
