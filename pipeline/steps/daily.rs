//! The daily level: the first candidate from a date's seed that passes the filters.

use jiff::civil::Date;
use rayon::prelude::*;

use super::bench::{Bench, Judged};
use super::run::summaries;
use super::tally::Tally;
use super::{Workshop, check_engine};
use crate::catalogue::{Catalogue, Entry, FORMAT};
use crate::curve::Curve;
use crate::game::seed_for;
use crate::input::Problem;

/// A catalogue with a level for each date. No date's level depends on any other's.
pub(crate) fn pack(curve: &Curve, dates: &[Date], workshop: &Workshop) -> Result<Catalogue, Problem> {
    let no_stage =
        || Problem::input(format!("{}: daily levels need a stage that samples", curve.document.name));
    let stages = curve.daily.ok_or_else(no_stage)?;
    check_engine(curve)?;
    let benches =
        stages.map(|stage| Bench::new(curve, &curve.stages[stage], &curve.stages[stage].rungs[0], workshop));
    let day = |date: &Date| {
        let weekday = date.weekday().to_monday_zero_offset() as usize;
        let (entry, tally) =
            level(&benches[weekday], &date.to_string()).inspect_err(|_| workshop.progress.stop())?;
        workshop.progress.advance(1.0);
        Ok((stages[weekday], entry, tally))
    };
    let (mut levels, mut tallies) = (Vec::new(), vec![Tally::default(); curve.stages.len()]);
    for ((stage, entry, tally), number) in
        super::all_or_cause(dates.par_iter().map(day).collect())?.into_iter().zip(1..)
    {
        levels.push(Entry { number, ..entry });
        tallies[stage].merge(tally);
    }
    let mut stages = summaries(curve, &tallies, &levels);
    stages.retain(|stage| stage.kept > 0);
    Ok(Catalogue {
        format: FORMAT,
        game: curve.game.about().name.clone(),
        stages,
        levels,
        ..Catalogue::default()
    })
}

fn level(bench: &Bench, date: &str) -> Result<(Entry, Tally), Problem> {
    let mut tally = Tally::default();
    for index in 0..bench.stage.max_samples(bench.rung) {
        let Judged { seed, mut candidate, metrics, outcome } =
            bench.judge(seed_for(bench.curve.seed, date, index))?;
        tally.sample(&metrics);
        let confirmed = match outcome {
            Ok(_) => bench.confirm(seed, &mut candidate)?,
            Err(rejected) => Err(rejected),
        };
        match confirmed {
            Ok(kept) => {
                let counts = Tally { sampled: tally.sampled, rejected: tally.rejected, ..Tally::default() };
                return Ok((Entry { date: Some(date.to_owned()), ..kept.entry }, counts));
            }
            Err(rejected) => tally.reject(rejected, seed, &candidate.level),
        }
    }
    Err(bench.starved(&format!("it found no level for {date}"), &tally))
}
