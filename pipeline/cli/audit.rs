//! `winnable audit`: what is wrong with hand-made levels, with no curve.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::flags::{LevelFlags, LimitFlags, TermFlags, in_order};
use super::print::{self, indent, inline, value};
use super::{Context, Exit, analyze, table};
use crate::curve::Criteria;
use crate::driver::native::spelling;
use crate::driver::verdict::{Status, count};
use crate::game::{Limit, Rejection, suggest};
use crate::input::levels::Record;
use crate::steps::analyze::Lab;
use crate::steps::audit::{Examined, SPIKE, WRONG_PAR, compare, examine};
use crate::steps::filter::Filter;

#[derive(clap::Args)]
#[command(
    after_help = "Exits 0 if no level has a fault, 1 if one has, and 2 if a limit left one without a verdict."
)]
pub(super) struct Args {
    /// Level files in playing order, or folders of them; - is standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    levels: LevelFlags,
    /// Findings to leave out, such as trivial,wrong_par
    #[arg(long, value_name = "FINDING", value_delimiter = ',', value_parser = waivable)]
    allow: Vec<&'static str>,
    /// Fail on a spike in difficulty too, which is otherwise a warning
    #[arg(long)]
    strict: bool,
    /// Print one JSON object a level
    #[arg(long)]
    json: bool,
    /// Print a row of CSV a level
    #[arg(long, conflicts_with = "json")]
    csv: bool,
    #[command(flatten)]
    terms: TermFlags,
    #[command(flatten)]
    limits: LimitFlags,
}

fn waivable(name: &str) -> Result<&'static str, String> {
    let rejections =
        Rejection::ALL.into_iter().filter(|rejection| rejection.can_be_waived()).map(Rejection::name);
    let known: Vec<_> = rejections.chain([WRONG_PAR, SPIKE]).collect();
    known.iter().copied().find(|known| *known == spelling(name)).ok_or_else(|| suggest(name, &known))
}

pub(super) fn run(context: &Context, args: &Args) -> Exit {
    let (game, records) = args.levels.read(context, &args.files)?;
    let (terms, mut levels) = (args.terms.terms(game.as_ref())?, Vec::new());
    let allow =
        Rejection::ALL.into_iter().filter(|rejection| args.allow.contains(&rejection.name())).collect();
    let criteria = Criteria { allow, ..Criteria::default() };
    let work = |record: &Record, limits| {
        let lab = Lab::new(game.as_ref(), terms, limits);
        examine(&lab, record, Some(&Filter::new(&lab, &criteria)), &[])
    };
    let bar = indicatif::ProgressBar::new(records.len() as u64);
    in_order(
        &records,
        args.limits.limits(),
        work,
        |level| level.verdict.limit == Some(Limit::Memory),
        |_, level| {
            bar.inc(1);
            levels.push(level);
        },
    );
    bar.finish_and_clear();
    compare(&records, &mut levels);
    for level in &mut levels {
        level.findings.retain(|finding| !args.allow.contains(&finding.name.as_str()));
    }

    let rows = || records.iter().zip(&levels);
    if args.json {
        for (record, level) in rows() {
            let mut json = analyze::json(&level.verdict);
            json["exit"] = args.weight(level).exit().into();
            (json["file"], json["line"]) = (record.file.clone().into(), record.line.into());
            json["findings"] = serde_json::json!(level.findings);
            print::json(&json);
        }
    } else if args.csv {
        say!("{}", table::csv(&cells(&records, &levels, false)));
    } else {
        let cells = cells(&records, &levels, true);
        say!(
            "{}\n",
            table::columns(&cells, &[0].into_iter().chain(3..cells[0].len() - 1).collect::<Vec<_>>())
        );
        for (record, finding) in
            rows().flat_map(|(record, level)| level.findings.iter().map(move |finding| (record, finding)))
        {
            say!("{}: {}: {}", inline(&record.place()), finding.name, indent(&finding.why).trim_start());
        }
        say!("{}", sum_up(&levels));
    }
    Ok(levels.iter().map(|level| args.weight(level)).max().map_or(0, Status::exit))
}

impl Args {
    /// The status that a level's findings weigh as much as.
    fn weight(&self, level: &Examined) -> Status {
        let weight = |name: &str| match name {
            SPIKE if !self.strict => Status::Solved,
            _ if name == Rejection::Tangled.name() => Status::Truncated,
            _ => Status::Impossible,
        };
        level.findings.iter().map(|finding| weight(&finding.name)).fold(level.verdict.status, Status::max)
    }
}

/// A heading and a row a level. People get the metrics that some level has; scripts always get the same.
fn cells(records: &[Record], levels: &[Examined], for_people: bool) -> Vec<Vec<String>> {
    let mut metrics = vec!["moves", "shortest", "budget", "slack", "pass_rate", "grade"];
    metrics
        .retain(|name| !for_people || levels.iter().any(|level| level.verdict.metrics.get(name).is_some()));
    let has_par = !for_people || records.iter().any(|record| record.par.is_some());
    let place: &[_] = if for_people { &["place"] } else { &["file", "line"] };
    let last: &[_] = if for_people { &["findings"] } else { &["findings", "details"] };
    let head = [&["level"], place, &["status"], &["par"][..has_par.into()], &metrics, last].concat();
    let row = |(number, (record, level)): (usize, (&Record, &Examined))| {
        let cell = |name: &&str| match *name {
            "level" => (number + 1).to_string(),
            "place" => record.place(),
            "file" => record.file.clone(),
            "line" => record.line.to_string(),
            "status" => level.verdict.status.name().to_owned(),
            "par" => record
                .par
                .as_ref()
                .map(|par| par.as_str().map_or_else(|| par.to_string(), str::to_owned))
                .unwrap_or_default(),
            "findings" => {
                level.findings.iter().map(|finding| finding.name.as_str()).collect::<Vec<_>>().join(" ")
            }
            "details" => {
                level.findings.iter().map(|finding| finding.why.as_str()).collect::<Vec<_>>().join("; ")
            }
            _ => match level.verdict.metrics.get(name) {
                Some(number) if for_people => value(name, number),
                number => number.map(|number| number.to_string()).unwrap_or_default(),
            },
        };
        head.iter().map(cell).collect()
    };
    let names = head.iter().map(|&name| name.to_owned()).collect();
    [names].into_iter().chain(records.iter().zip(levels).enumerate().map(row)).collect()
}

fn sum_up(levels: &[Examined]) -> String {
    let mut counts = BTreeMap::<&str, u32>::new();
    levels
        .iter()
        .flat_map(|level| &level.findings)
        .for_each(|finding| *counts.entry(&finding.name).or_default() += 1);
    let found: Vec<_> = counts.iter().map(|(name, times)| format!("{times} {name}")).collect();
    let (all, clean) =
        (count(levels.len(), "level"), levels.iter().filter(|level| level.findings.is_empty()).count());
    if found.is_empty() {
        format!("{all}, and nothing is wrong.")
    } else {
        format!("\n{all}: {clean} clean; {}.", found.join(", "))
    }
}
