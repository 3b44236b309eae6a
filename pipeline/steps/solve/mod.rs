//! SOLVE: find a win, by search or by play, and settle the budget that all else is measured under.

mod allowance;
mod games;

pub(crate) use allowance::{Allowance, allowance};

use serde_json::Value;

use super::analyze::{Analyzer, BotRuns, Pieces, Solved};
use super::generate::NewLevel;
use crate::catalogue::{Candidate, Found};
use crate::check::{Effort, trust};
use crate::curve::Budget;
use crate::players::stats;
use crate::puzzle::{
    BotOnLevel, LONGEST_PLAYOUT, MOST_MOVES, Phase, Puzzle, Question, Status, Verdict, budget_of, guard,
    with_budget, wording,
};
use crate::search::{Fault, Stop};
use games::Games;

/// `earlier` is the same level as it was solved under other ranges, whose bot games still hold.
pub(crate) fn solve<'a>(
    analyzer: &'a Analyzer<'a>,
    level: NewLevel,
    earlier: Option<Candidate>,
) -> Result<Solved<'a>, Stop> {
    guard(|| solve_unguarded(analyzer, level, earlier, analyzer.settings.remove_idle))
}

fn solve_unguarded<'a>(
    analyzer: &'a Analyzer<'a>,
    level: NewLevel,
    earlier: Option<Candidate>,
    removes_idle: bool,
) -> Result<Solved<'a>, Stop> {
    let (game, is_hand_made) = (analyzer.game, matches!(level, NewLevel::HandMade(_)));
    let authored = !matches!(level, NewLevel::None | NewLevel::Sampled(_));
    let (open, json) = match level {
        NewLevel::None => return Ok(Candidate { changed: true, ..Candidate::default() }.into()),
        NewLevel::Sampled(json) => (game.open(&json)?, json),
        NewLevel::HandMade(record) => (record.open(game), record.level.clone()),
        NewLevel::Shipped(json) => (game.open(json)?, json.clone()),
    };
    let (puzzle, own_budget) = (open.as_ref(), budget_of(game.about(), &json));
    let allowance = allowance(analyzer, own_budget, puzzle.supply()?, authored);
    let mut candidate = Candidate { authored, changed: true, ..Candidate::default() };
    if let Some(earlier) = earlier {
        candidate.first_games = earlier.first_games;
        if analyzer.has_budget_for_rate() && earlier.budget.is_some() {
            (candidate.fresh_games, candidate.wins_past_budget) =
                (earlier.fresh_games, earlier.wins_past_budget);
        }
    }

    let mut games = Games { analyzer, puzzle, level: &json, allowance, candidate: &mut candidate };
    let (wins, played) = if analyzer.plays() { games.play(&[])? } else { (Vec::new(), None) };
    let verdict = match played {
        Some(verdict) => verdict,
        None => search(analyzer, puzzle, &json, allowance.within(), is_hand_made, games.candidate)?,
    };
    let has_wanted_length =
        authored || analyzer.lengths.iter().all(|range| range.is_met_by(&verdict.metrics()));
    if removes_idle && !authored && has_wanted_length {
        let pieces = Pieces {
            analyzer,
            level: &json,
            solved: &verdict.metrics(),
            unique: verdict.unique,
            effort: None,
        };
        if let (bare, removed @ 1..) = pieces.without_idle()? {
            let mut solved = solve_unguarded(analyzer, NewLevel::Sampled(bare), None, false)?;
            solved.candidate.idle_removed = removed;
            return Ok(solved);
        }
    }
    let budget = match (allowance, &verdict.solution) {
        (Allowance::Settled(budget), _) => Ok(budget),
        (Allowance::UpTo(supply), Some(solution)) if has_wanted_length => {
            calibrated_budget(&mut games, wins, solution, supply)
        }
        (Allowance::UpTo(_), _) => Ok(None),
    };
    match budget {
        Err(Stop::Limit(limit)) if !analyzer.is_for_catalogue => candidate.cut_short = Some(limit),
        budget => candidate.budget = budget?,
    }
    note_verdict(&mut candidate, &verdict)?;

    // The rules may depend on a budget in the level, so they are built again if that has changed.
    let is_unchanged = own_budget.is_none() || candidate.budget.is_none() || own_budget == candidate.budget;
    let puzzle = (is_unchanged && candidate.attempt.is_none()).then_some(open);
    candidate.level = with_budget(game.about(), json, candidate.budget);
    Ok(Solved { candidate, verdict: Some(verdict), puzzle })
}

fn search(
    analyzer: &Analyzer,
    puzzle: &dyn Puzzle,
    level: &Value,
    within: Option<u32>,
    is_hand_made: bool,
    candidate: &mut Candidate,
) -> Result<Verdict, Stop> {
    let (about, _phase) = (analyzer.game.about(), Phase::Searching.enter());
    // A pass rate may raise a level's own budget, so rules that read it must not end the game there.
    let is_raised = analyzer.has_budget_for_rate() && budget_of(about, level).is_some();
    let within = within.or(is_raised.then(|| analyzer.settings.bot.give_up.unwrap_or(LONGEST_PLAYOUT)));
    let raised = is_raised.then(|| with_budget(about, level.clone(), within));
    let reopened = raised.as_ref().map(|level| analyzer.game.open(level)).transpose()?;
    let level = raised.as_ref().unwrap_or(level);
    let puzzle = reopened.as_deref().unwrap_or(puzzle);
    let question = Question { advise: is_hand_made, ..analyzer.question(within) };
    // A catalogue's levels are checked in KEEP. `analyze` and `audit` print this verdict, so they
    // have it checked now.
    if is_hand_made && !analyzer.is_for_catalogue {
        return Ok(trust::solve(analyzer.game, puzzle, &question, Effort::Full)?);
    }
    let mut verdict = puzzle.solve(&question)?;
    if is_hand_made && verdict.status == Status::Impossible {
        verdict.check = analyzer.check_impossible(puzzle, within, verdict.states)?;
    }
    let Some(limit) = verdict.machine_limit().filter(|_| analyzer.is_for_catalogue) else {
        return Ok(verdict);
    };
    // A level is never rejected for such a limit, since the machine would then decide what is kept.
    // But any win will do, if the stage has no use for the optimum.
    if analyzer.needs_optimum || !about.bots {
        return Err(limit.into());
    }
    candidate.states_that_fit = Some((verdict.states / 8).max(1));
    if verdict.solution.is_none() {
        let series = analyzer.series(level, BotRuns::First, within.unwrap_or(LONGEST_PLAYOUT));
        let games = BotOnLevel::Playouts(series.clone()).play_all(puzzle, analyzer.settings.bot.runs)?;
        verdict = series.verdict(analyzer.game, level, puzzle, &games.wins)?;
    }
    if verdict.solution.is_some() { Ok(verdict) } else { Err(limit.into()) }
}

/// The budget of a level that has been won; `None` if none reaches the pass rate that is to set it.
/// `wins` are those of the games that have been played, if any have.
fn calibrated_budget(
    games: &mut Games,
    wins: Vec<Option<u32>>,
    solution: &[String],
    supply: Option<u32>,
) -> Result<Option<u32>, Stop> {
    let (analyzer, moves) = (games.analyzer, solution.len() as u32);
    if let Budget::PassRate(rate) = analyzer.settings.budget {
        let wins = if wins.is_empty() { games.play(solution)?.0 } else { wins };
        // A searched win may be longer than the bot's, if it is not the shortest.
        return Ok(stats::moves_for(&wins, rate).map(|budget| budget.max(moves)));
    }
    let needed = if analyzer.plays() {
        // Enough for half of the bot's wins.
        stats::moves_for(&wins, stats::pass_rate(&wins, u32::MAX) / 2.0)
    } else {
        // What the weak searcher needs. If it never wins, the budget is all that it was given.
        let _phase = Phase::SettingBudgets.enter();
        games.puzzle.weak_moves(
            solution,
            &analyzer.setup(None, BotRuns::First).within(games.candidate.states_that_fit),
        )?
    };
    let budget = needed.unwrap_or(2 * moves + 10).max(moves + analyzer.settings.min_slack);
    Ok(Some(budget.min(supply.unwrap_or(MOST_MOVES))))
}

/// Gives a candidate, whose budget is settled, the facts of its verdict that the later steps need.
fn note_verdict(candidate: &mut Candidate, verdict: &Verdict) -> Result<(), Fault> {
    candidate.found = match verdict.status {
        Status::Broken | Status::Error => return Err(Fault(wording::in_full(verdict))),
        Status::Impossible => Found::Impossible,
        Status::Truncated if verdict.played.is_some() => Found::NeverWon,
        Status::Truncated => Found::Tangled,
        _ => Found::Win,
    };
    (candidate.unique, candidate.guess_free) = (verdict.unique, verdict.guess_free());
    if candidate.found != Found::Win || [candidate.unique, candidate.guess_free].contains(&Some(false)) {
        candidate.explanation = wording::in_full(verdict);
    }
    (candidate.states, candidate.check, candidate.attempt) =
        (verdict.states, verdict.check, verdict.attempt());
    (candidate.solution, candidate.solved) =
        (verdict.solution.clone().unwrap_or_default(), verdict.metrics());
    if let Some(budget) = candidate.budget {
        candidate.solved.set("budget", budget);
        if candidate.found == Found::Win {
            candidate.solved.set("slack", budget.saturating_sub(candidate.solution.len() as u32));
        }
    }
    Ok(())
}
