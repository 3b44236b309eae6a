//! `winnable mend`: the nearest levels that pass, in place of hand-made ones that fail.

use std::path::PathBuf;

use serde_json::{Value, json};

use super::flags::{LevelFlags, LimitFlags, MeasureFlags};
use super::print::{self, Exit, value};
use super::{progress, table};
use crate::check::default_params;
use crate::curve::{Criteria, Curve, MeasureSettings, Requirement, Stage};
use crate::game::Rejection;
use crate::games::Games;
use crate::input::{Problem, Record, chosen};
use crate::project::read_curve;
use crate::puzzle::{AnyGame, Look, StackOrder, guard};
use crate::review::mend::{Change, Mended, Mender, Offer};
use crate::review::{Audit, metric_named};
use crate::run::RunContext;
use crate::steps::analyze::Analyzer;
use crate::text::{count, indent, inline, outline_moves, suggest};

#[derive(clap::Args)]
#[command(
    after_help = "It writes no file. Exits 0 if every level passes or has an offer, and 1 if one has none."
)]
pub(super) struct Args {
    /// Level files, or folders of them; - is standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    levels: LevelFlags,
    /// Only the level at this place, counted from 1
    #[arg(long, value_name = "N")]
    level: Option<u32>,
    /// Take the game, the filters and the ranges from a stage of this curve
    #[arg(long, value_name = "CURVE", conflicts_with_all = ["game", "engine", "solve", "budget", "min_slack", "bot_runs", "error_rate"])]
    curve: Option<PathBuf>,
    /// That stage, if the curve has several
    #[arg(long, value_name = "NAME", requires = "curve")]
    stage: Option<String>,
    /// A range to meet, such as shortest=12..20 or pass_rate=30%..; give it again for more
    #[arg(long, value_name = "METRIC=MIN..MAX")]
    require: Vec<Requirement>,
    /// Filters to waive, such as trivial,zero_slack
    #[arg(long, value_name = "FINDING", value_delimiter = ',', value_parser = Audit::waivable)]
    allow: Vec<&'static str>,
    /// How many levels to offer
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = clap::value_parser!(u32).range(1..=100))]
    offers: u32,
    /// The most levels to try for each
    #[arg(long, value_name = "N", default_value_t = 3000, value_parser = clap::value_parser!(u32).range(1..=10_000_000))]
    effort: u32,
    /// Change it for other offers
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u32,
    /// Print one JSON object a level
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    settings: MeasureFlags,
    #[command(flatten)]
    limits: LimitFlags,
}

pub(super) fn run(games: &Games, args: &Args) -> Exit {
    let curve = args.curve.as_ref().map(|path| read_curve(games, path)).transpose()?;
    let stage = curve.as_ref().map(|curve| stage_of(curve, args.stage.as_deref())).transpose()?;
    let game = curve.as_ref().map_or_else(|| args.levels.game.open(games), |curve| Ok(curve.game.clone()))?;
    let order = StackOrder::top_first_if(args.levels.layout.top_first);
    let records = args.levels.layout.read(game.as_ref(), &args.files)?;
    let records =
        if args.level.is_some() { std::slice::from_ref(chosen(&records, args.level)?) } else { &records };

    // Thousands of levels are tried, so each gets a stage's allowance of states and not a verdict's.
    let limits = args
        .limits
        .machine
        .limits()
        .with_states(args.limits.max_states.unwrap_or(MeasureSettings::default().max_states));
    let mut analyzer = match curve.as_ref().zip(stage) {
        Some((curve, stage)) => Analyzer::of(curve, stage, limits),
        None => Analyzer::new(game.as_ref(), args.settings.settings(game.as_ref())?, limits),
    };
    analyzer.settings.remove_idle = false;
    let params = match stage.and_then(|stage| stage.segments.first()) {
        Some(segment) => segment.params.clone(),
        None => default_params(game.as_ref()),
    };
    let (context, criteria) = (RunContext::default(), criteria(args, game.as_ref(), stage)?);
    let (offers, effort) = (args.offers as usize, args.effort as usize);
    let mender = Mender {
        analyzer,
        criteria,
        params,
        order,
        offers,
        effort,
        seed: args.seed,
        context: &context,
        other_change: None,
        deadline: None,
    };

    let mut exit = 0;
    for record in records {
        let mended = progress::watch(&record.place(), 0, &context, || mender.mend(record))?;
        exit = exit.max(u8::from(!mended.passes() && mended.offers.is_empty()));
        if args.json {
            print::json(&as_json(record, &mended))
        } else {
            print_mended(&mender, record, &mended)
        }
    }
    Ok(exit)
}

fn stage_of<'c>(curve: &'c Curve, name: Option<&str>) -> Result<&'c Stage, Problem> {
    let names: Vec<_> = curve.stages.iter().map(|stage| stage.name.as_str()).collect();
    match (name, &curve.stages[..]) {
        (None, [only]) => Ok(only),
        (None, _) => Err(Problem::input(format!("say which stage, with --stage: {}", names.join(", ")))),
        (Some(name), _) => curve
            .stage(name)
            .ok_or_else(|| Problem::input(format!("unknown stage `{name}`; {}", suggest(name, names)))),
    }
}

/// The stage's criteria, with those of the flags on top.
fn criteria(args: &Args, game: &dyn AnyGame, stage: Option<&Stage>) -> Result<Criteria, Problem> {
    let mut criteria = stage.map(|stage| stage.criteria.clone()).unwrap_or_default();
    criteria
        .allow
        .extend(Rejection::ALL.into_iter().filter(|rejection| args.allow.contains(&rejection.name())));
    if stage.is_some_and(|stage| stage.settings.remove_idle) {
        criteria =
            criteria.with_range(Requirement { metric: "idle_parts".to_owned(), min: None, max: Some(0.0) });
    }
    for range in &args.require {
        criteria =
            criteria.with_range(Requirement { metric: metric_named(game, &range.metric)?, ..range.clone() });
    }
    Ok(criteria)
}

fn as_json(record: &Record, mended: &Mended) -> Value {
    let offer = |Offer { written, changes, examined, .. }: &Offer| {
        let (solution, metrics) = (&examined.verdict.solution, &examined.metrics);
        json!({"level": written, "changes": changes, "solution": solution, "metrics": metrics})
    };
    let result = json!({
        "passes": mended.passes(),
        "findings": mended.original.findings,
        "tried": mended.tried,
        "offers": mended.offers.iter().map(offer).collect::<Value>(),
    });
    json!(record.place.on(result))
}

fn print_mended(mender: &Mender, record: &Record, mended: &Mended) {
    let (place, game) = (inline(&record.place()), mender.analyzer.game);
    if mended.passes() {
        return say!("{place}: it passes as it is.");
    }
    for finding in &mended.original.findings {
        say!("{place}: {}: {}", finding.name, indent(&finding.why).trim_start());
    }
    for (Offer { level, written, changes, examined }, number) in mended.offers.iter().zip(1..) {
        let mut shown = vec!["moves", "budget", "pass_rate", "grade"];
        shown.extend(mender.criteria.require.iter().map(|range| range.metric.as_str()));
        let figures = examined.metrics.iter().filter(|(name, _)| shown.contains(name));
        let figures: Vec<_> =
            figures.map(|(name, number)| format!("{name} {}", value(name, number))).collect();
        say!("\nOffer {number}: {}", figures.join(", "));
        for Change { at, from, to } in changes {
            let [from, to] =
                [from, to].map(|end| if end.is_null() { "nothing".to_owned() } else { end.to_string() });
            say!("  {}: {from} becomes {to}", inline(at));
        }
        if let Some((before, after)) = drawing(game, &record.level).zip(drawing(game, level)) {
            say!("\n{}\n", indent(&side_by_side(&before, &after)));
        }
        say!("  Won by: {}", outline_moves(examined.verdict.solution.as_deref().unwrap_or_default()));
        say!("  {written}");
    }
    let tried = count(mended.tried, "level");
    match mended.offers.len() {
        0 if mended.tried == 0 => {}
        0 if mended.tried < mender.effort => {
            say!(
                "None of {tried} near it passes, and the nearest have no others left to try. Change --seed, or ask for less.\n"
            );
        }
        0 => say!("None of {tried} near it passes. Raise --effort, or ask for less.\n"),
        _ => say!("\nTried {tried} near it.\n"),
    }
}

/// The game's own drawing of a level's start, if it has one.
fn drawing(game: &dyn AnyGame, level: &Value) -> Option<String> {
    let played = guard(|| game.open(level)?.replay(&[], None, Look::Drawings)).ok()?;
    played.frames.into_iter().next()?.text.filter(|_| game.own_looks().contains(&Look::Drawings))
}

/// Two drawings, with an arrow between the lines that differ.
fn side_by_side(before: &str, after: &str) -> String {
    let [before, after] = [before, after].map(|text| text.lines().collect::<Vec<_>>());
    let row = |line: usize| {
        let [old, new] = [&before, &after].map(|lines| lines.get(line).copied().unwrap_or(""));
        [old, if old == new { "" } else { "->" }, new].map(str::to_owned).to_vec()
    };
    table::columns(&(0..before.len().max(after.len())).map(row).collect::<Vec<_>>(), &[])
}
