//! `winnable daily`: a date's level, or a pack for a range of dates.

use std::path::PathBuf;
use std::time::Instant;

use jiff::ToSpan;
use jiff::civil::Date;

use super::flags::WorkFlags;
use super::generate::Job;
use super::print::{self, tidy};
use super::{Context, Exit, progress, show};
use crate::input::Problem;
use crate::steps::daily;

/// The most dates in one pack: a hundred years.
const MOST_DAYS: usize = 36_600;

#[derive(clap::Args)]
pub(super) struct Args {
    curve: PathBuf,
    /// The day. No clock and no time zone is ever consulted
    #[arg(long, value_name = "YYYY-MM-DD", value_parser = date)]
    date: Date,
    /// The last day of a range, which is written as a pack: a catalogue and the curve's templates
    #[arg(long, value_name = "YYYY-MM-DD", value_parser = date)]
    through: Option<Date>,
    /// The pack's folder [default: `daily` in the curve's own `dir`]
    #[arg(long, value_name = "DIR", conflicts_with = "json")]
    out: Option<PathBuf>,
    /// Draw the board after every move
    #[arg(long, conflicts_with_all = ["json", "through", "out"])]
    steps: bool,
    /// Print each day's level as a catalogue entry, and write nothing
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    work: WorkFlags,
}

fn date(text: &str) -> Result<Date, String> {
    let numbers: Vec<_> = text.trim().split('-').map(|part| part.parse::<u16>().ok()).collect();
    match numbers[..] {
        [Some(year @ 1000..=9999), Some(month @ ..=99), Some(day @ ..=99)] => {
            Date::new(year as i16, month as i8, day as i8)
                .map_err(|_| "the calendar has no such day".to_owned())
        }
        _ => Err("expected a date such as 2027-01-31".to_owned()),
    }
}

pub(super) fn run(context: &Context, args: &Args) -> Exit {
    let (started, last) = (Instant::now(), args.through.unwrap_or(args.date));
    let dates: Vec<_> =
        args.date.series(1.day()).take_while(|&date| date <= last).take(MOST_DAYS + 1).collect();
    if dates.is_empty() || dates.len() > MOST_DAYS {
        return Err(Problem::input(format!(
            "--through must be on or after --date, and within {MOST_DAYS} days of it"
        )));
    }
    let job = Job::read(context, &args.curve)?;
    let (curve, workshop) = (&job.curve, args.work.workshop(&job.curve));
    let dir = args.out.clone().unwrap_or_else(|| curve.output.dir.join("daily"));
    let whole = |dir| tidy(&std::path::absolute(dir).unwrap_or_default());
    if whole(&dir) == whole(&curve.output.dir) {
        return Err(Problem::input(format!(
            "a pack in {} would replace the curve's own catalogue",
            tidy(&dir)
        )));
    }
    let pack = progress::watch(&curve.document.name, dates.len(), &workshop, || {
        daily::pack(curve, &dates, &workshop)
    })?;
    if args.json {
        pack.levels.iter().for_each(print::json);
    } else if args.through.is_some() || args.out.is_some() {
        job.publish(pack, &dir, started)?;
    } else {
        return show::draw(curve, &pack.levels[0], &format!("The level for {}", args.date), args.steps);
    }
    Ok(0)
}
