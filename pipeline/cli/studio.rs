//! `winnable studio`: the report, live, with levels to play.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::flags::{OutFlag, WorkFlags, amount};
use super::generate::Job;
use super::print::tidy;
use super::{Context, Exit, lock, veto};
use crate::catalogue::lock::Lock;
use crate::curve::Curve;
use crate::driver::verdict::count;
use crate::emit::Templates;
use crate::game::Limits;
use crate::input::Problem;
use crate::report::studio::{Desk, Listener, Studio};
use crate::steps::{self, Run, Workshop};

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
    #[command(flatten)]
    work: WorkFlags,
}

struct Commands<'a> {
    context: &'a Context,
    args: &'a Args,
    /// The curve's file, where `args` may name its folder.
    path: &'a Path,
}

pub(super) fn run(context: &Context, args: &Args) -> Exit {
    let inside = args.curve.join("curve.toml");
    let path = if inside.is_file() { inside } else { args.curve.clone() };
    // An error in the curve is for the page to show, but a wrong path is not.
    if !path.is_file() {
        context.curve(&path)?;
    }
    let listener = match args.port {
        Some(port) => Listener::bind(port)?,
        None => Listener::bind(USUAL_PORT).or_else(|_| Listener::bind(0))?,
    };
    say!("{}", listener.url());
    note!("Open that address in a browser. Saving {} generates it again; Ctrl-C stops.", tidy(&path));
    let usual = args.work.machine.limits();
    let limits = Limits { time: usual.time.or(Some(PATIENCE)), ..usual };
    let limits = limits.with_states(args.max_states.unwrap_or(usual.states));
    Studio::new(&Commands { context, args, path: &path }, path.clone(), limits).serve(&listener)
}

impl Desk for Commands<'_> {
    fn curve(&self) -> Result<Curve, Problem> {
        self.context.curve(self.path)
    }

    fn workshop(&self, curve: &Curve) -> Workshop {
        self.args.work.workshop(curve)
    }

    fn generate(&self, curve: &Curve, workshop: &Workshop) -> Result<(Run, usize), Problem> {
        let (started, dir) = (Instant::now(), self.args.out.dir(curve));
        let (lock, templates) = (Lock::read(curve)?, Templates::load(curve)?);
        let run = steps::run(curve, &lock, workshop);
        workshop.cache.trim();
        let mut run = run?;
        templates.publish(curve, &mut run.catalogue, dir)?;
        let levels = count(run.catalogue.levels.len(), "level");
        note!("Wrote {levels} to {} in {:.1} s", tidy(dir), started.elapsed().as_secs_f64());
        Ok((run, lock.levels.len()))
    }

    fn veto(&self, number: u32) -> Result<String, Problem> {
        let mut job = Job::read(self.context, self.path)?;
        let (dir, workshop) = (self.args.out.dir(&job.curve).to_owned(), self.workshop(&job.curve));
        veto::veto(&mut job, &dir, number, &workshop)
    }

    fn lock(&self, through: u32) -> Result<String, Problem> {
        let curve = self.curve()?;
        lock::lock(&curve, self.args.out.dir(&curve), through)
    }

    fn complain(&self, problem: &Problem) {
        note!("{problem}");
    }
}
