//! `winnable studio`: the report, live, with levels to play and edit.

use std::path::PathBuf;
use std::time::Duration;

use super::flags::{LimitFlags, OutFlag, WorkFlags};
use super::players::ReadingFlags;
use super::print::Exit;
use crate::games::Games;
use crate::input::amounts::amount;
use crate::project::{curve_file, read_curve};
use crate::report::studio::{self, Listener, StudioOptions};
use crate::text::tidy;

const USUAL_PORT: u16 = 4747;

/// How long a player waits for a hint, unless --max-time says otherwise.
const PATIENCE: Duration = Duration::from_secs(15);

#[derive(clap::Args)]
pub(super) struct Args {
    curve: PathBuf,
    #[command(flatten)]
    out: OutFlag,
    /// The port on 127.0.0.1; 0 is any that is free [default: 4747, or any if that is taken]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// The states that a hint or a proof may expand [default: 20000000]
    #[arg(long, value_name = "N", value_parser = amount)]
    max_states: Option<u64>,
    /// Draw real players' results too, from a CSV that `winnable players` reads
    #[arg(long, value_name = "CSV")]
    players: Option<PathBuf>,
    #[command(flatten)]
    reading: ReadingFlags,
    #[command(flatten)]
    work: WorkFlags,
}

pub(super) fn run(games: &Games, args: &Args) -> Exit {
    let path = curve_file(&args.curve);
    // An error in the curve is for the page to show, but a wrong path is not.
    if !path.is_file() {
        read_curve(games, &path)?;
    }
    let listener = match args.port {
        Some(port) => Listener::bind(port)?,
        None => Listener::bind(USUAL_PORT).or_else(|_| Listener::bind(0))?,
    };
    say!("{}", listener.url());
    note!("Open that address in a browser. Saving {} generates it again; Ctrl-C stops.", tidy(&path));
    let mut limits = LimitFlags { max_states: args.max_states, machine: args.work.machine }.limits();
    limits.time = limits.time.or(Some(PATIENCE));
    let (out, run) = (args.out.out.as_deref(), args.work.options());
    let log = &|message: &str| note!("{message}");
    let players = args.players.as_deref().map(|results| (results, args.reading.reading()));
    studio::serve(StudioOptions { games, path, out, run, limits, players, log }, &listener)
}
