//! `winnable replay`: plays a solution or a path through the rules, step by step.

use std::path::PathBuf;

use super::flags::LevelFlags;
use super::print::{indent, inline};
use super::story::{PlayFlags, refusal};
use super::{Context, Exit};
use crate::driver::replay::{Look, Replay};
use crate::driver::story::Plot;
use crate::driver::verdict::count;
use crate::driver::{Fault, Puzzle, Question, budget_of, guard};
use crate::game::Limits;
use crate::input::Problem;
use crate::input::levels::Record;

#[derive(clap::Args)]
#[command(
    after_help = "Exits 0 if every move is legal and no invariant fails, whether or not the moves win; otherwise 1."
)]
pub(super) struct Args {
    /// A level file; - is standard input
    file: PathBuf,
    /// The moves, as they were printed [default: a solution]
    moves: Vec<String>,
    #[command(flatten)]
    levels: LevelFlags,
    /// Which of the file's levels, counted from 1
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    level: Option<u32>,
    /// Print one JSON object, with no drawings
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    story: PlayFlags,
}

pub(super) fn run(context: &Context, args: &Args) -> Exit {
    let (game, records) = args.levels.read(context, std::slice::from_ref(&args.file))?;
    let (record, plot) = (chosen(&records, args.level)?, args.story.plot());
    let budget = budget_of(&record.level);
    let play = || {
        let puzzle = game.open(&record.level)?;
        if let Some(problem) = refusal(&plot, puzzle.as_ref(), record)? {
            return Ok(super::complain(&problem));
        }
        let mut steps = read_moves(puzzle.as_ref(), &plot, &args.moves, budget)?.0;
        if args.moves.is_empty() {
            let verdict =
                puzzle.solve(&Question { plot: plot.clone(), ..Question::new(Limits::default(), budget) })?;
            let Some(solution) = verdict.solution else {
                note!("{}: {}", record.place(), verdict.headline);
                return Ok(verdict.status.exit());
            };
            steps = solution;
        }
        let replay = puzzle.replay_plot(
            &plot,
            &steps,
            budget,
            if args.json { Look::Nothing } else { Look::Drawings },
        )?;
        let exit = u8::from(replay.illegal.is_some() || !replay.broken.is_empty());
        if args.json {
            let Replay { played, illegal, won, lost, rating, .. } = &replay;
            let broken: Vec<_> = replay.broken.iter().map(|(name, _)| name).collect();
            super::print::json(&serde_json::json!({
                "exit": exit, "headline": ending(&replay), "played": played, "won": won, "lost": lost,
                "illegal": illegal, "broken": broken, "stars": rating,
            }));
        } else {
            draw(&steps, &replay);
        }
        Ok(exit)
    };
    guard(play).map_err(|fault: Fault| {
        Problem::failure(format!("{}: the game's code failed: {fault}", record.place()))
    })
}

/// The level of this number, or the only one.
pub(super) fn chosen(records: &[Record], level: Option<u32>) -> Result<&Record, Problem> {
    let number = level.or((records.len() == 1).then_some(1));
    number.and_then(|number| records.get(number as usize - 1)).ok_or_else(|| {
        Problem::input(format!(
            "{} holds {}; choose one with --level N",
            records[0].file,
            count(records.len(), "level")
        ))
    })
}

/// Prints each step with the state after it, and how it all ends.
pub(super) fn draw(steps: &[String], replay: &Replay) {
    for (made, frame) in replay.frames.iter().enumerate() {
        match made.checked_sub(1) {
            Some(last) => say!("{made}. {}", inline(&steps[last])),
            None => say!("Start"),
        }
        if let Some(text) = &frame.text {
            say!("{}\n", indent(text));
        }
    }
    say!("{}", ending(replay));
}

fn ending(replay: &Replay) -> String {
    let moves = count(replay.played, "move");
    match replay.flaw().filter(|_| replay.illegal.is_some() || !replay.broken.is_empty()) {
        Some(flaw) => format!("It fails: {flaw}."),
        None if replay.won => {
            let stars = replay.rating.map(|stars| format!(", for {}", count(stars, "star")));
            format!("Won in {moves}{}.", stars.unwrap_or_default())
        }
        None if replay.lost => format!("Lost after {moves}: no move is left."),
        None => format!("Not won after {moves}; `winnable solve --after` says whether it still can be."),
    }
}

/// Moves as a person gives them: one a word, or several in one, as a JSON list or parted by line
/// breaks, semicolons, spaces or commas. A move's own text may hold any of those, so the reading
/// that plays furthest is taken. Also returns why it stops, if it does.
pub(super) fn read_moves(
    puzzle: &dyn Puzzle,
    plot: &Plot,
    words: &[String],
    budget: Option<u32>,
) -> Result<(Vec<String>, Option<String>), Fault> {
    const PARTINGS: [&[char]; 5] = [&['\n', ';'], &['\n', ';', ' ', '\t'], &[], &['\n'], &['\n', ',']];
    let mut best: Option<(Vec<String>, Replay)> = None;
    for partings in PARTINGS.into_iter().chain([&['\n', ',', ' '][..]]).filter(|_| !words.is_empty()) {
        let part = |word: &String| {
            serde_json::from_str::<Vec<String>>(word).unwrap_or_else(|_| {
                word.split(partings)
                    .map(str::trim)
                    .filter(|step| !step.is_empty())
                    .map(str::to_owned)
                    .collect()
            })
        };
        let steps: Vec<_> = words.iter().flat_map(part).collect();
        let replay = puzzle.replay_plot(plot, &steps, budget, Look::Nothing)?;
        if replay.illegal.is_none() {
            return Ok((steps, None));
        }
        if best.as_ref().is_none_or(|(_, best)| replay.played > best.played) {
            best = Some((steps, replay));
        }
    }
    Ok(best.map(|(steps, replay)| (steps, replay.flaw())).unwrap_or_default())
}
