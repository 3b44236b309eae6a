//! `winnable lock`: pins shipped levels in a file beside the curve.

use std::path::{Path, PathBuf};

use super::flags::OutFlag;
use super::print::tidy;
use super::{Context, Exit};
use crate::catalogue::lock::Lock;
use crate::catalogue::{Catalogue, write};
use crate::curve::Curve;
use crate::input::Problem;
use crate::steps::pins;

#[derive(clap::Args)]
pub(super) struct Args {
    curve: PathBuf,
    /// The last level to lock; all before it are locked too
    #[arg(long, value_name = "N")]
    through: u32,
    #[command(flatten)]
    out: OutFlag,
}

pub(super) fn run(context: &Context, args: &Args) -> Exit {
    let curve = context.curve(&args.curve)?;
    say!("{}", lock(&curve, args.out.dir(&curve), args.through)?);
    Ok(0)
}

/// Locks the first levels of the catalogue in `dir`, and says what was done.
pub(super) fn lock(curve: &Curve, dir: &Path, through: u32) -> Result<String, Problem> {
    let (before, path) = (Lock::read(curve)?, Lock::path(curve));
    let lock = pins::lock(curve, &before, &Catalogue::read(dir)?, through)?;
    let (last, file) = (lock.levels.len(), tidy(&path));
    if last == before.levels.len() {
        return Ok(format!("Levels 1 to {last} are locked already, in {file}."));
    }
    write::write(&path, lock.text())?;
    Ok(format!("Locked levels 1 to {last} in {file}. Commit it with the curve."))
}
