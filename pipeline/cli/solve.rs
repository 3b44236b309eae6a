//! `winnable solve`: a verdict on each level of a file.

use std::path::PathBuf;

use serde_json::Value;

use super::flags::{LevelFlags, LimitFlags, in_order};
use super::print::{self, indent};
use super::replay::read_moves;
use super::story::{StoryFlags, refusal};
use super::{Context, Exit};
use crate::driver::verdict::{Status, Verdict, count, join_moves};
use crate::driver::{AnyGame, Fault, MOST_MOVES, Question, budget_of, conform, guard};
use crate::game::{Limit, Limits};
use crate::input::levels::Record;
use crate::input::{Kind, Problem};

#[derive(clap::Args)]
pub(super) struct Args {
    /// Level files, or folders of them; - is standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    levels: LevelFlags,
    #[command(flatten)]
    ask: Ask,
    /// Print one JSON object a level
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    limits: LimitFlags,
}

/// What is asked about each level.
#[derive(clap::Args, Clone, Default)]
pub(super) struct Ask {
    /// Explore every reachable state, to find softlocks and broken invariants
    #[arg(long)]
    pub(super) prove: bool,
    /// Start after these moves, written as solutions are printed
    #[arg(long, value_name = "MOVES", allow_hyphen_values = true)]
    pub(super) after: Vec<String>,
    /// The most moves from the start, for a level that allows more or states no budget
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(0..=i64::from(MOST_MOVES)))]
    pub(super) budget: Option<u32>,
    /// Search again with every fold and pruning off; exit 0 the same, 1 diverged, 2 too big to compare
    #[arg(long)]
    pub(super) cross_check: bool,
    #[command(flatten)]
    pub(super) story: StoryFlags,
}

/// How the plain search's verdict compares, from the best to the worst.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Agreement {
    Same,
    TooBig,
    Diverged,
}

/// A verdict, and how its cross-check went.
pub(super) struct Answered {
    pub(super) verdict: Verdict,
    checked: Option<(Agreement, Verdict)>,
}

pub(super) fn run(context: &Context, args: &Args) -> Exit {
    let (game, records) = args.levels.read(context, &args.files)?;
    let is_unbounded = |record: &&Record| budget_of(&record.level).or(args.ask.budget).is_none();
    if let Some((place, budget)) =
        records.iter().filter(is_unbounded).find_map(|it| Some((it.place(), it.shipped_budget?)))
        && (args.ask.prove || !args.ask.after.is_empty())
    {
        note!(
            "warning: {place} ships with a budget of {budget}, which is no part of its level; pass --budget {budget} to hold to it"
        );
    }
    let (mut answers, mut refused) = (Vec::new(), None);
    let work = |record: &Record, limits| args.ask.answer(game.as_ref(), record, limits);
    let is_cramped = |answered: &Result<Answered, _>| answered.as_ref().is_ok_and(Answered::is_cramped);
    in_order(&records, args.limits.limits(), work, is_cramped, |record, answered| match answered {
        _ if refused.is_some() => {}
        Err(problem) => refused = Some(problem),
        Ok(answered) => {
            if args.json && answered.checked.is_none() {
                print::json(&answered.verdict);
            } else if args.json {
                print::json(&answered.json());
            } else {
                say!("{}", answered.text(record));
            }
            answers.push((
                answered.checked.as_ref().map(|checked| checked.0),
                answered.verdict.status,
                answered.exit(),
            ));
        }
    });
    refused.map_or(Ok(()), Err)?;
    if !args.json {
        sum_up(&answers.iter().map(|answer| answer.1).collect::<Vec<_>>());
    }
    Ok(answers.iter().max().map_or(0, |worst| worst.2))
}

/// A last line for people, where there are several levels.
pub(super) fn sum_up(statuses: &[Status]) {
    let mut sorted = statuses.to_vec();
    sorted.sort_unstable();
    let parts: Vec<_> =
        sorted.chunk_by(PartialEq::eq).map(|same| format!("{} {}", same.len(), same[0].name())).collect();
    if statuses.len() > 1 {
        note!("{}: {}.", count(statuses.len(), "level"), parts.join(", "));
    }
}

/// A verdict as people read it.
pub(super) fn text(record: &Record, verdict: &Verdict) -> String {
    let mut lines = vec![format!("{}: {}. {}", record.place(), verdict.status.name(), verdict.headline)];
    lines.extend(
        verdict
            .solution
            .iter()
            .filter(|line| !line.is_empty())
            .map(|line| indent(&solution(line, verdict.guess_free.is_some()))),
    );
    lines.extend(verdict.details.iter().map(|detail| indent(detail)));
    lines.join("\n")
}

/// Moves on one line, or explained steps on a line each.
pub(super) fn solution(steps: &[String], explained: bool) -> String {
    if explained { steps.join("\n") } else { format!("solution: {}", join_moves(steps)) }
}

impl Ask {
    /// An error means that `--after` or a story flag is wrong for this level.
    pub(super) fn answer(
        &self,
        game: &dyn AnyGame,
        record: &Record,
        limits: Limits,
    ) -> Result<Answered, Problem> {
        let work = || {
            let puzzle = game.open(&record.level)?;
            let budget = budget_of(&record.level).into_iter().chain(self.budget).min();
            let plot = self.story.plot();
            if let Some(problem) = refusal(&plot, puzzle.as_ref(), record)? {
                return Ok(Err(problem));
            }
            let after = match read_moves(puzzle.as_ref(), &plot, &self.after, budget)? {
                (after, None) => after,
                (_, Some(flaw)) => {
                    return Ok(Err(Problem::new(
                        Kind::Input,
                        format!("{}: --after: {flaw}", record.place()),
                    )));
                }
            };
            let question =
                Question { after, prove: self.prove, advise: true, plot, ..Question::new(limits, budget) };
            let verdict = puzzle.solve(&question)?;
            let is_proof =
                verdict.status == Status::Impossible || self.prove && verdict.status < Status::Truncated;
            if is_proof && !self.cross_check {
                conform::vouch(game, &record.level)?;
            }
            let plain = self
                .cross_check
                .then(|| puzzle.solve(&Question { plain: true, advise: false, ..question }))
                .transpose()?;
            Ok(Ok(Answered { checked: plain.map(|plain| (compare(&verdict, &plain), plain)), verdict }))
        };
        guard(work).unwrap_or_else(|fault: Fault| {
            let verdict = Verdict::error(&fault);
            Ok(Answered {
                checked: self.cross_check.then(|| (Agreement::Diverged, verdict.clone())),
                verdict,
            })
        })
    }
}

/// What a verdict says of one world.
#[derive(serde::Deserialize)]
struct Claim {
    world: Option<String>,
    status: String,
    /// The length of the win that was found.
    moves: Option<usize>,
    shortest: Option<u32>,
    /// Where there is one, it is this chapter that is impossible, and not a win.
    unfinished_chapter: Option<String>,
}

impl Claim {
    fn all(verdict: &Verdict) -> Vec<Self> {
        let text = |key| verdict.extra.get(key).and_then(Value::as_str).map(str::to_owned);
        match verdict.extra.get("worlds") {
            Some(worlds) => serde_json::from_value(worlds.clone()).expect("each world has a status"),
            None => vec![Self {
                world: text("world"),
                status: verdict.status.name().to_owned(),
                moves: verdict.solution.as_ref().map(Vec::len),
                shortest: verdict.shortest,
                unfinished_chapter: text("unfinished_chapter"),
            }],
        }
    }

    /// Even a search that was cut short can have found a win that the other denies.
    fn refutes(&self, other: &Self) -> bool {
        let no_win = other.status == Status::Impossible.name() && other.unfinished_chapter.is_none();
        self.moves.is_some_and(|moves| no_win || other.shortest.is_some_and(|least| moves < least as usize))
    }
}

/// Compares the verdicts as wholes, and each world with the same world.
fn compare(ours: &Verdict, plain: &Verdict) -> Agreement {
    let statuses = |one: &str, other: &str| match () {
        () if [one, other].contains(&Status::Truncated.name()) => Agreement::TooBig,
        () if one == other => Agreement::Same,
        () => Agreement::Diverged,
    };
    let (our_claims, plain_claims) = (Claim::all(ours), Claim::all(plain));
    let against = |one: &Claim, others: &[Claim]| match others.iter().find(|other| other.world == one.world) {
        // A limit stopped the other search before this world.
        None => Agreement::TooBig,
        Some(other) if one.refutes(other) => Agreement::Diverged,
        Some(other) => statuses(&one.status, &other.status),
    };
    (our_claims.iter().map(|claim| against(claim, &plain_claims)))
        .chain(plain_claims.iter().map(|claim| against(claim, &our_claims)))
        .fold(statuses(ours.status.name(), plain.status.name()), Agreement::max)
}

impl Answered {
    fn is_cramped(&self) -> bool {
        self.checked
            .iter()
            .map(|(_, plain)| plain)
            .chain([&self.verdict])
            .any(|it| it.limit == Some(Limit::Memory))
    }

    pub(super) fn exit(&self) -> u8 {
        match self.checked {
            None => self.verdict.status.exit(),
            Some((Agreement::Same, _)) => 0,
            Some((Agreement::Diverged, _)) => 1,
            Some((Agreement::TooBig, _)) => 2,
        }
    }

    pub(super) fn json(&self) -> Value {
        let mut json = serde_json::json!(self.verdict);
        if let Some((agreement, plain)) = &self.checked {
            json["exit"] = self.exit().into();
            json["cross_check"] = ["same", "too_big", "diverged"][*agreement as usize].into();
            json["plain"] = serde_json::json!(plain);
        }
        json
    }

    fn text(&self, record: &Record) -> String {
        let text = text(record, &self.verdict);
        let Some((agreement, plain)) = &self.checked else { return text };
        let outcome = ["the same", "too big to compare", "DIVERGED"][*agreement as usize];
        format!(
            "{text}\n  cross-check: {outcome}. The plain search says {}: {}",
            plain.status.name(),
            plain.headline
        )
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    /// A verdict from the status of each world, with the length of any win found there.
    fn worlds(rows: &[(Status, Option<u32>)]) -> Verdict {
        let mut verdict = Verdict::new(rows.iter().map(|row| row.0).max().unwrap(), String::new(), 0);
        let rows = rows.iter().zip(["closed", "storm", "adversarial"]);
        let rows = rows.map(|(row, world)| json!({"world": world, "status": row.0.name(), "moves": row.1}));
        verdict.add("worlds", rows.collect::<Vec<_>>());
        verdict
    }

    #[test]
    fn a_world_is_compared_with_the_same_world() {
        let (none, won) = ((Status::Impossible, None), (Status::Solved, Some(3)));
        let (cut_short, stuck) = ((Status::Truncated, Some(3)), (Status::Softlocks, Some(3)));
        for (plain, agreement) in [
            (&[none, won, none][..], Agreement::Same),
            (&[none, cut_short], Agreement::TooBig),
            (&[cut_short], Agreement::Diverged),
            (&[none, stuck, none], Agreement::Diverged),
        ] {
            let (ours, plain) = (worlds(&[none, won, none]), worlds(plain));
            assert!(compare(&ours, &plain) == agreement && compare(&plain, &ours) == agreement, "{plain:?}");
        }
    }
}
