//! `winnable generate`: curves to catalogues and code.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::time::Instant;

use super::flags::{OutFlag, WorkFlags};
use super::print::{tidy, value};
use super::{Context, Exit, complain, progress, table};
use crate::catalogue::lock::Lock;
use crate::catalogue::{Catalogue, Entry, Summary, write};
use crate::curve::{Curve, Model};
use crate::driver::verdict::{count, grouped};
use crate::emit::Templates;
use crate::input::Problem;
use crate::steps::shard::Shard;
use crate::steps::{self, Workshop};

#[derive(clap::Args)]
pub(super) struct Args {
    #[arg(required = true, value_name = "CURVE")]
    curves: Vec<PathBuf>,
    #[command(flatten)]
    out: OutFlag,
    /// Only measure shard K of N into --out, for `winnable merge`
    #[arg(long, value_name = "K/N", requires = "out")]
    shard: Option<Shard>,
    #[command(flatten)]
    work: WorkFlags,
}

/// A curve with all that it names, read and checked.
pub(super) struct Job {
    pub(super) curve: Curve,
    pub(super) lock: Lock,
    pub(super) templates: Templates,
}

pub(super) fn run(context: &Context, args: &Args) -> Exit {
    args.out.allow_for(&args.curves)?;
    // Every curve is read before any is run, so that a typo in the last costs no wait.
    let jobs = args.curves.iter().map(|path| Job::read(context, path)).collect::<Result<Vec<_>, _>>()?;
    let mut writers = HashMap::new();
    for Job { curve, .. } in &jobs {
        let dir = tidy(&std::path::absolute(&curve.output.dir).unwrap_or_default());
        if let Some(other) = writers.insert(dir, &curve.document.name) {
            let (name, dir) = (&curve.document.name, tidy(&curve.output.dir));
            return Err(Problem::input(format!(
                "{other} and {name} both write to {dir}; give each its own `dir` under [output]"
            )));
        }
    }
    let mut exit = 0;
    for (place, job) in jobs.into_iter().enumerate() {
        let (dir, workshop) = (args.out.dir(&job.curve), args.work.workshop(&job.curve));
        if place > 0 {
            say!("");
        }
        let done = match args.shard {
            Some(shard) => job.measure(shard, dir, &workshop),
            None => job.make(dir, &workshop),
        };
        exit = exit.max(done.map_or_else(|problem| complain(&problem), |()| 0));
    }
    Ok(exit)
}

impl Job {
    pub(super) fn read(context: &Context, path: &Path) -> Result<Self, Problem> {
        let curve = context.curve(path)?;
        Ok(Self { lock: Lock::read(&curve)?, templates: Templates::load(&curve)?, curve })
    }

    /// Runs the pipeline, and writes nothing.
    pub(super) fn sample(&self, workshop: &Workshop) -> Result<steps::Run, Problem> {
        let Self { curve, lock, .. } = self;
        let run = progress::watch(&curve.document.name, curve.plan.len(), workshop, || {
            steps::run(curve, lock, workshop)
        })?;
        run.warnings.iter().for_each(|warning| note!("warning: {warning}"));
        Ok(run)
    }

    /// Runs the pipeline, writes its output, and prints the table of stages.
    pub(super) fn make(&self, dir: &Path, workshop: &Workshop) -> Result<(), Problem> {
        let started = Instant::now();
        self.publish(self.sample(workshop)?.catalogue, dir, started)
    }

    pub(super) fn publish(
        &self,
        mut catalogue: Catalogue,
        dir: &Path,
        started: Instant,
    ) -> Result<(), Problem> {
        let files = self.templates.publish(&self.curve, &mut catalogue, dir)?;
        let (name, levels) = (&self.curve.document.name, count(catalogue.levels.len(), "level"));
        say!("{name}: {levels} of {} in {:.1} s", catalogue.game, started.elapsed().as_secs_f64());
        say!("{}", stages(&self.curve, &catalogue));
        say!("Wrote to {}: {}", tidy(dir), files.join(", "));
        Ok(())
    }

    fn measure(&self, shard: Shard, dir: &Path, workshop: &Workshop) -> Result<(), Problem> {
        let Self { curve, lock, .. } = self;
        let (candidates, text) = progress::watch(&curve.document.name, curve.plan.len(), workshop, || {
            shard.measure(curve, lock, workshop)
        })?;
        let path = dir.join(shard.file());
        write::write(&path, text)?;
        say!("Measured {} into {}", count(candidates, "candidate"), tidy(&path));
        Ok(())
    }
}

/// A row for each stage: what was sampled, what was kept and how it measures, what was rejected.
fn stages(curve: &Curve, catalogue: &Catalogue) -> String {
    let mut by_stage = HashMap::<&str, Vec<&Entry>>::new();
    catalogue.levels.iter().for_each(|entry| by_stage.entry(&entry.stage).or_default().push(entry));
    let required =
        curve.stages.iter().flat_map(|stage| &stage.criteria.require).map(|range| range.metric.as_str());
    let mut metrics = Vec::new();
    for name in ["moves", "slack", "grade", "pass_rate", Model::METRIC].into_iter().chain(required) {
        if !metrics.contains(&name) && catalogue.levels.iter().any(|entry| entry.metrics.get(name).is_some())
        {
            metrics.push(name);
        }
    }
    let row = |stage: &Summary| {
        let range = |name: &&str| {
            let levels = by_stage.get(stage.name.as_str()).into_iter().flatten();
            let values = || levels.clone().filter_map(|entry| entry.metrics.get(name));
            match values()
                .reduce(f64::min)
                .zip(values().reduce(f64::max))
                .map(|(least, most)| (value(name, least), value(name, most)))
            {
                Some((least, most)) if least == most => least,
                Some((least, most)) if least.starts_with('-') => format!("{least} to {most}"),
                Some((least, most)) => format!("{}–{most}", least.trim_end_matches('%')),
                None => String::new(),
            }
        };
        let mut reasons: Vec<_> = stage.rejected.iter().collect();
        reasons.sort_by_key(|&(_, times)| std::cmp::Reverse(times));
        let reasons: Vec<_> =
            reasons.into_iter().map(|(name, &times)| format!("{} {name}", grouped(times.into()))).collect();
        let counts = [stage.name.clone(), grouped(stage.sampled.into()), grouped(stage.kept.into())];
        counts.into_iter().chain(metrics.iter().map(range)).chain([reasons.join(", ")]).collect()
    };
    let head = ["stage", "sampled", "kept"]
        .iter()
        .chain(&metrics)
        .chain(&["rejected"])
        .map(|&name| name.to_owned())
        .collect();
    let rows: Vec<Vec<String>> = [head].into_iter().chain(catalogue.stages.iter().map(row)).collect();
    super::print::indent(&table::columns(&rows, &(1..3 + metrics.len()).collect::<Vec<_>>()))
}
