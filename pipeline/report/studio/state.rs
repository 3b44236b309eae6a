//! What the studio knows: the last run, and the run under way.

use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{self, Scope, ScopedJoinHandle};
use std::time::{Instant, UNIX_EPOCH};

use serde_json::{Value, json};

use super::watch::Files;
use crate::calibrate::retention::{Reading, Retention, retention};
use crate::curve::Curve;
use crate::game::Limits;
use crate::games::Games;
use crate::input::Problem;
use crate::project::{Generated, Project, read_curve};
use crate::report::parts::Report;
use crate::run::context::Cancel;
use crate::run::{Run, RunContext, RunOptions, prepare_examples};
use crate::text::{count, tidy};

/// What a studio is started with.
pub(crate) struct StudioOptions<'a> {
    pub(crate) games: &'a Games,
    /// The curve's file, and the folder that takes the place of its `dir`.
    pub(crate) path: PathBuf,
    pub(crate) out: Option<&'a Path>,
    pub(crate) run: RunOptions,
    /// For one hint or one proof.
    pub(crate) limits: Limits,
    /// A file of players' results, and how to read it.
    pub(crate) players: Option<(&'a Path, Reading)>,
    /// Prints a message in the terminal.
    pub(crate) log: &'a (dyn Fn(&str) + Sync),
}

impl StudioOptions<'_> {
    /// The files whose saving starts a run, as they are now.
    pub(super) fn files(&self) -> Files {
        Files::of(&self.path, self.players.as_ref().map(|&(results, _)| results).as_slice())
    }
}

pub(super) struct Studio<'a> {
    pub(super) options: StudioOptions<'a>,
    state: Mutex<State>,
    /// Held while the output or the lock file may change.
    writing: Mutex<()>,
}

#[derive(Default)]
struct State {
    /// Goes up with each run that ends, so that a page can tell when it is out of date.
    version: u64,
    /// The last run that succeeded.
    shown: Option<Arc<Shown>>,
    /// Why the last run failed, and its curve if that could be read.
    failed: Option<(Problem, Option<Arc<Curve>>)>,
    /// Whether the files have changed since the last run that ended.
    busy: bool,
    /// The run under way, and the levels that it is to make.
    running: Option<(Arc<RunContext>, usize)>,
    cancel: Option<Cancel>,
    /// Whether that run has been overtaken by another save.
    overtaken: bool,
    /// The files that the last run wrote, unless it failed.
    output: Vec<PathBuf>,
    /// The work on an edited level that is under way.
    designing: Option<Cancel>,
}

pub(super) struct Shown {
    version: u64,
    curve: Arc<Curve>,
    run: Run,
    locked: usize,
    players: Option<Retention>,
    output: Vec<PathBuf>,
}

impl Shown {
    pub(super) fn report(&self) -> Report<'_> {
        let Run { catalogue, tallies, warnings, .. } = &self.run;
        Report {
            curve: &self.curve,
            catalogue,
            tallies,
            locked: self.locked,
            notices: warnings,
            players: self.players.as_ref(),
        }
    }
}

impl<'a> Studio<'a> {
    pub(super) fn new(options: StudioOptions<'a>) -> Self {
        // From the clock, so that a page left open from an earlier studio sees a change.
        let version = UNIX_EPOCH.elapsed().map_or(0, |time| time.as_millis() as u64);
        let state = Mutex::new(State { version, busy: true, ..State::default() });
        Self { options, state, writing: Mutex::new(()) }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Stops the run under way, since the files have changed again.
    pub(super) fn interrupt(&self) {
        let mut state = self.state();
        (state.busy, state.overtaken) = (true, true);
        state.cancel.take().into_iter().for_each(Cancel::cancel);
    }

    pub(super) fn resume(&self) {
        let mut state = self.state();
        (state.overtaken, state.output) = (false, Vec::new());
    }

    /// Whether a file that the last run wrote has been deleted.
    pub(super) fn has_lost_output(&self) -> bool {
        let output = self.state().output.clone();
        output.iter().any(|file| !file.exists())
    }

    /// Runs the pipeline and writes its output.
    fn generate(&self, curve: Arc<Curve>) -> Result<Shown, Problem> {
        let (started, project, cancel) =
            (Instant::now(), Project::of(curve.clone(), self.options.out)?, Cancel::new());
        let options = RunOptions { limits: cancel.on(self.options.run.limits), ..self.options.run.clone() };
        let context = Arc::new(RunContext::new(&project.curve, &options));
        let mut state = self.state();
        if state.overtaken {
            return Err(Problem::cancelled());
        }
        (state.running, state.cancel) = (Some((context.clone(), project.curve.plan.len())), Some(cancel));
        drop(state);
        let generated = project.generate(&context);
        context.cache.trim();
        let Generated { mut run, dir, files } = generated?;
        let (levels, seconds) = (count(run.catalogue.levels.len(), "level"), started.elapsed().as_secs_f64());
        (self.options.log)(&format!("Wrote {levels} to {} in {seconds:.1} s", tidy(&project.dir)));
        let read = |(results, reading): &(&Path, Reading)| {
            retention(&run.catalogue, &project.lock, results, reading)
        };
        let players = self.options.players.as_ref().map(read).transpose().unwrap_or_else(|problem| {
            run.warnings.push(format!("The players' results are not shown: {}", problem.message()));
            None
        });
        run.warnings.extend(players.iter().flat_map(|players| players.warnings.clone()));
        run.warnings.iter().for_each(|warning| (self.options.log)(&format!("warning: {warning}")));
        prepare_examples(&project.curve, &mut run.tallies, &context)?;
        let output = files.iter().map(|file| dir.join(file)).collect();
        Ok(Shown { version: 0, curve, run, locked: project.lock.levels.len(), players, output })
    }

    pub(super) fn regenerate(&self) {
        let _writing = self.writing.lock().unwrap_or_else(PoisonError::into_inner);
        let curve = read_curve(self.options.games, &self.options.path).map(Arc::new);
        let made = curve.clone().and_then(|curve| self.generate(curve));
        let mut state = self.state();
        state.running = None;
        if state.overtaken && made.is_err() {
            return;
        }
        (state.version, state.busy) = (state.version + 1, state.overtaken);
        match made {
            Ok(shown) => {
                state.output = shown.output.clone();
                state.shown = Some(Arc::new(Shown { version: state.version, ..shown }));
                state.failed = None;
            }
            Err(problem) => {
                (self.options.log)(&problem.to_string());
                state.failed = Some((problem, curve.ok()));
            }
        }
    }

    pub(super) fn status(&self) -> Value {
        let state = self.state();
        let progress = state.running.as_ref().map(|(context, levels)| {
            let progress = &context.progress;
            let climb = progress.climb.lock().unwrap_or_else(PoisonError::into_inner).clone();
            json!({"done": progress.levels(), "levels": levels, "sampled": progress.sampled.load(Relaxed), "climb": climb})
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
    pub(super) fn shown(&self, version: u64) -> Result<Arc<Shown>, Problem> {
        let shown = self.state().shown.clone().filter(|shown| shown.version == version);
        shown.ok_or_else(|| Problem::failure("the levels have changed since this page was drawn"))
    }

    /// The curve behind a page's levels, or behind the drafts of the run that failed.
    pub(super) fn curve(&self, version: u64) -> Result<Arc<Curve>, Problem> {
        let state = self.state();
        let failed = state.failed.as_ref().filter(|_| state.version == version).and_then(|it| it.1.clone());
        drop(state);
        failed.map_or_else(|| Ok(self.shown(version)?.curve.clone()), Ok)
    }

    /// A context for work that goes on from the last run, and so ends at the next save.
    pub(super) fn context_after_run(&self, curve: &Curve) -> RunContext {
        let limits = self.state().cancel.get_or_insert_with(Cancel::new).on(self.options.limits);
        RunContext::new(curve, &RunOptions { limits, ..self.options.run.clone() })
    }

    /// A context for work on an edited level. It stops the work on the edit before.
    pub(super) fn designing_context(&self) -> RunContext {
        let cancel = Cancel::new();
        self.state().designing.replace(cancel).into_iter().for_each(Cancel::cancel);
        RunContext { limits: cancel.on(self.options.limits), ..RunContext::default() }
    }

    /// Changes the project's files, but only while the page numbers its levels as the catalogue does.
    /// `act` says what it has done.
    pub(super) fn change(
        &self,
        version: u64,
        act: impl FnOnce(&Project, &RunContext) -> Result<Value, Problem>,
    ) -> Result<Value, Problem> {
        let wait = || Problem::failure("the curve is being generated; try again when that is done");
        let _writing = self.writing.try_lock().map_err(|_| wait())?;
        self.shown(version)?;
        match &*self.state() {
            State { busy: true, .. } => return Err(wait()),
            State { failed: Some(_), .. } => return Err(Problem::failure("mend the curve's error first")),
            _ => {}
        }
        let (before, project) =
            (self.options.files(), Project::open(self.options.games, &self.options.path, self.options.out)?);
        let done = act(&project, &RunContext::new(&project.curve, &self.options.run))?;
        // Until the next run has been shown, the page's numbers may name other levels.
        self.state().busy |= before.have_changed();
        Ok(done)
    }
}

/// Games' own solvers recurse, so this thread gets as big a stack as rayon's threads do.
pub(super) fn spawn_with_big_stack<'scope>(
    scope: &'scope Scope<'scope, '_>,
    work: impl FnOnce() + Send + 'scope,
) -> ScopedJoinHandle<'scope, ()> {
    thread::Builder::new().stack_size(64 << 20).spawn_scoped(scope, work).expect("a thread can be started")
}
