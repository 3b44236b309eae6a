//! The pipeline against itself: on two threads, at three sizes, and with a warm cache.

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use super::curve;
use crate::rig::{Rig, median, source};
use crate::table::{Line, figure, grouped};

pub fn threads(rig: &Rig) -> Result<Vec<Line>> {
    let count = rig.count(500);
    let curve = curve("sort", &json!({"colors": 8}), count);
    let both = rig.generate("both", &curve, 2)?;
    let apart = [rig.generate("one", &curve, 1)?, rig.generate("other", &curve, 1)?];
    let round = |_| {
        let together = count as f64 / rig.time(&both.job)?.elapsed;
        let runs = std::thread::scope(|scope| {
            let started = apart.each_ref().map(|run| scope.spawn(|| rig.time(&run.job)));
            started.map(|thread| thread.join().expect("timing does not panic"))
        });
        Ok((together, runs.into_iter().map(|run| Ok(count as f64 / run?.elapsed)).sum::<Result<f64>>()?))
    };
    let rounds = (0..rig.rounds()).map(round).collect::<Result<_>>()?;
    let (together, separate) = median(rounds, |(together, separate)| together / separate);
    ensure!(both.catalogue()? == apart[0].catalogue()?, "one thread and two made different catalogues");
    both.entries(count)?;
    let share = 100.0 * together / separate;
    Ok(vec![Line {
        work: "Sort levels on two threads".to_owned(),
        ours: format!("{}/s", figure(together)),
        beside: format!("two one-thread runs at once: {}/s", figure(separate)),
        result: format!("{share:.0}%"),
        target: Some(("90%".to_owned(), share >= 90.0)),
    }])
}

/// Both time and memory may be this much over ten times that of the size before, for noise and caches.
const LINEAR: f64 = 1.25;

pub fn scale(rig: &Rig) -> Result<Vec<Line>> {
    let (mut lines, mut before) = (Vec::new(), None);
    for count in [500, 5000, 50_000].map(|count| rig.count(count)) {
        // The cheaper each level, the sooner a cost that grows with the catalogue shows.
        let mut curve = curve("sort", &json!({"colors": 5}), count);
        curve["stage"][0]["bot"] = json!({"runs": 10});
        curve["stage"][0]["allow"] = json!(["trivial", "dominated"]);
        curve["stage"][0]["effort"] = 200.into();
        let generation = rig.generate("scale", &curve, 1)?;
        let run = if count > 5000 {
            rig.time(&generation.job)?
        } else {
            rig.race([&generation.job]).map(|[run]| run)?
        };
        generation.entries(count)?;
        let bytes = generation.catalogue()?.len() as f64;
        let costs = [run.cpu / count as f64, run.peak / bytes];
        let growth = before.replace(costs).map(|[time, memory]| [costs[0] / time, costs[1] / memory]);
        lines.push(Line {
            work: format!("{} sort levels, a catalogue of {} MB", grouped(count), figure(bytes / 1e6)),
            ours: format!("{} s, {} MB", figure(run.cpu), figure(run.peak / 1e6)),
            beside: growth.map_or("", |_| "the line above, in proportion").to_owned(),
            result: growth
                .map(|[time, memory]| format!("time {time:.2}×, memory {memory:.2}×"))
                .unwrap_or_default(),
            target: growth
                .map(|growth| (format!("at most {LINEAR}×"), growth.iter().all(|&it| it <= LINEAR))),
        });
    }
    Ok(lines)
}

pub fn cache(rig: &Rig) -> Result<Vec<Line>> {
    let mut curve: Value = toml::from_str(&source("curves/sort.toml")?)?;
    let threads = std::thread::available_parallelism()?.get();
    let first = rig.generate("cache", &curve, threads)?;
    let (cold, catalogue) = (rig.time(&first.job)?.elapsed, first.catalogue()?);
    let line = |work: &str, warm: f64| Line {
        work: format!("`curves/sort.toml` again, {work}"),
        ours: format!("{} s", figure(warm)),
        beside: format!("with an empty cache: {} s", figure(cold)),
        result: format!("{}×", figure(cold / warm)),
        target: Some(("1 s".to_owned(), warm < 1.0)),
    };

    let again = first.warm();
    let [unchanged] = rig.race([&again.job])?;
    ensure!(again.catalogue()? == catalogue, "the cache changed the catalogue");

    // This is timed once, since a second run would find the newly chosen levels measured already.
    let stage =
        curve["stage"].as_array_mut().and_then(|stages| stages.last_mut()).context("it has no stage")?;
    stage["weights"] = json!({"runs": -1});
    let edited = rig.generate("cache", &curve, threads)?.warm();
    let reweighted = rig.time(&edited.job)?;
    Ok(vec![
        line("unchanged", unchanged.elapsed),
        line("with new weights in its last stage", reweighted.elapsed),
    ])
}
