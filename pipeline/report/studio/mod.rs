//! The studio: it generates a curve again whenever it is saved, and serves the report's page, in
//! which levels can also be played, vetoed and locked.

mod http;
mod play;
mod watch;

use std::path::PathBuf;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{self, Scope, ScopedJoinHandle};
use std::time::UNIX_EPOCH;

use serde_json::{Value, json};

pub(crate) use http::Listener;

use super::Report;
use super::reel::Reel;
use crate::curve::Curve;
use crate::game::Limits;
use crate::input::{Kind, Problem};
use crate::steps::{Run, Workshop};

/// The most hand-made levels that are offered while their curve fails.
const DRAFTS: usize = 240;

/// The commands that the studio runs for its user.
pub(crate) trait Desk: Sync {
    /// Reads the curve afresh.
    fn curve(&self) -> Result<Curve, Problem>;

    fn workshop(&self, curve: &Curve) -> Workshop;

    /// Runs the pipeline and writes its output. Also returns how many levels are locked.
    fn generate(&self, curve: &Curve, workshop: &Workshop) -> Result<(Run, usize), Problem>;

    /// These two change the lock file, and say what was done.
    fn veto(&self, number: u32) -> Result<String, Problem>;
    fn lock(&self, through: u32) -> Result<String, Problem>;

    /// Hears of a run that failed.
    fn complain(&self, problem: &Problem);
}

pub(crate) struct Studio<'a> {
    desk: &'a dyn Desk,
    path: PathBuf,
    /// For one hint or one proof.
    limits: Limits,
    state: Mutex<State>,
    /// Held while the output or the lock file may change.
    writing: Mutex<()>,
}

#[derive(Default)]
struct State {
    /// It grows with each run that ends, so that a page can tell what it shows from what there is.
    version: u64,
    /// The last run that succeeded.
    shown: Option<Arc<Shown>>,
    /// Why the last run failed, and its curve if that could be read.
    failed: Option<(Problem, Option<Arc<Curve>>)>,
    /// Whether the files have changed since the last run that ended.
    busy: bool,
    /// The run under way, and the levels that it is to make.
    running: Option<(Arc<Workshop>, usize)>,
    /// Whether that run has been overtaken by another save.
    overtaken: bool,
}

struct Shown {
    version: u64,
    curve: Arc<Curve>,
    run: Run,
    locked: usize,
}

impl Shown {
    fn report(&self) -> Report<'_> {
        let Run { catalogue, tallies, warnings } = &self.run;
        Report { curve: &self.curve, catalogue, tallies, locked: self.locked, notices: warnings }
    }
}

impl<'a> Studio<'a> {
    pub(crate) fn new(desk: &'a dyn Desk, path: PathBuf, limits: Limits) -> Self {
        // From the clock, so that a page left open from an earlier studio sees a change.
        let version = UNIX_EPOCH.elapsed().map_or(0, |time| time.as_millis() as u64);
        let state = Mutex::new(State { version, busy: true, ..State::default() });
        Self { desk, path, limits, state, writing: Mutex::new(()) }
    }

    /// Watches the curve and answers requests, until the program is ended.
    pub(crate) fn serve(&self, listener: &Listener) -> ! {
        thread::scope(|scope| {
            scope.spawn(|| listener.answer_all(self, scope));
            loop {
                let files = watch::Files::of(&self.path);
                let run = spawn(scope, || self.regenerate());
                files.wait_for_a_change();
                let mut state = self.state();
                (state.busy, state.overtaken) = (true, true);
                state.running.iter().for_each(|(workshop, _)| workshop.progress.stop());
                drop(state);
                let _ = run.join();
                self.state().overtaken = false;
            }
        })
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn regenerate(&self) {
        let _writing = self.writing.lock().unwrap_or_else(PoisonError::into_inner);
        let curve = self.desk.curve().map(Arc::new);
        let made = curve.clone().and_then(|curve| {
            let workshop = Arc::new(self.desk.workshop(&curve));
            let mut state = self.state();
            if state.overtaken {
                return Err(Problem::new(Kind::Stopped, "the run was stopped"));
            }
            state.running = Some((workshop.clone(), curve.plan.len()));
            drop(state);
            Ok((self.desk.generate(&curve, &workshop)?, curve))
        });
        let mut state = self.state();
        state.running = None;
        if state.overtaken && made.is_err() {
            return;
        }
        (state.version, state.busy) = (state.version + 1, state.overtaken);
        match made {
            Ok(((run, locked), curve)) => {
                state.shown = Some(Arc::new(Shown { version: state.version, curve, run, locked }));
                state.failed = None;
            }
            Err(problem) => {
                self.desk.complain(&problem);
                state.failed = Some((problem, curve.ok()));
            }
        }
    }

    fn status(&self) -> Value {
        let state = self.state();
        let progress = state.running.as_ref().map(|(workshop, levels)| {
            let progress = &workshop.progress;
            json!({"done": progress.levels(), "levels": levels, "sampled": progress.sampled.load(Relaxed)})
        });
        json!({
            "version": state.version,
            "shown": state.shown.as_ref().map(|shown| shown.version),
            "problem": state.failed.as_ref().map(|(problem, _)| problem.to_string()),
            "busy": state.busy,
            "progress": progress,
        })
    }

    /// The run that a page shows, unless a newer one has taken its place.
    fn shown(&self, version: u64) -> Result<Arc<Shown>, Problem> {
        self.state().shown.clone().filter(|shown| shown.version == version).ok_or_else(outdated)
    }

    /// The curve behind a page's levels, or behind the drafts of the run that failed.
    fn curve(&self, version: u64) -> Result<Arc<Curve>, Problem> {
        let state = self.state();
        let failed = state.failed.as_ref().filter(|_| state.version == version).and_then(|it| it.1.clone());
        drop(state);
        failed.map_or_else(|| Ok(self.shown(version)?.curve.clone()), Ok)
    }

    /// A hand-made level with a fault fails its curve, which is just when its author needs to see it.
    fn drafts(&self, version: u64) -> Value {
        let mut reel = Reel::default();
        if let Ok(curve) = self.curve(version) {
            for record in curve.stages.iter().flat_map(|stage| &stage.records).take(DRAFTS) {
                reel.add_still(
                    curve.game.as_ref(),
                    &record.level,
                    json!({"file": record.file, "line": record.line}),
                );
            }
        }
        reel.finish()
    }

    /// Vetoes or locks, if a number on the page still means what it does in the catalogue.
    fn pin(&self, version: u64, act: impl FnOnce() -> Result<String, Problem>) -> Result<Value, Problem> {
        let wait = || Problem::failure("the curve is being generated; try again when that is done");
        let _writing = self.writing.try_lock().map_err(|_| wait())?;
        self.shown(version)?;
        match &*self.state() {
            State { busy: true, .. } => return Err(wait()),
            State { failed: Some(_), .. } => return Err(Problem::failure("mend the curve's error first")),
            _ => {}
        }
        let before = watch::Files::of(&self.path);
        let done = act()?;
        // Until the next run has been shown, the page's numbers may name other levels.
        self.state().busy |= before.have_changed();
        Ok(json!({"done": done}))
    }
}

fn outdated() -> Problem {
    Problem::failure("the levels have changed since this page was drawn")
}

/// A thread with the stack that games' own solvers have on rayon's threads.
fn spawn<'scope>(
    scope: &'scope Scope<'scope, '_>,
    work: impl FnOnce() + Send + 'scope,
) -> ScopedJoinHandle<'scope, ()> {
    thread::Builder::new().stack_size(64 << 20).spawn_scoped(scope, work).expect("a thread can be started")
}
