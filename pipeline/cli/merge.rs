//! `winnable merge`: the output of a whole run, from its shards.

use std::path::PathBuf;

use super::flags::{OutFlag, WorkFlags};
use super::generate::Job;
use super::{Context, Exit};
use crate::steps::shard;

#[derive(clap::Args)]
pub(super) struct Args {
    curve: PathBuf,
    /// The folders that `generate --shard` wrote to; between them they hold every shard
    #[arg(required = true, value_name = "DIR")]
    shards: Vec<PathBuf>,
    #[command(flatten)]
    out: OutFlag,
    #[command(flatten)]
    work: WorkFlags,
}

pub(super) fn run(context: &Context, args: &Args) -> Exit {
    let job = Job::read(context, &args.curve)?;
    let mut workshop = args.work.workshop(&job.curve);
    shard::lend(&job.curve, &args.shards, &mut workshop.cache)?;
    job.make(args.out.dir(&job.curve), &workshop).map(|()| 0)
}
