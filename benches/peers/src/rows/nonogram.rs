//! Nonograms against `nonogrid` and `sgt-pattern`.

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use super::{Made, Makers, agree, all_say};
use crate::rig::Rig;
use crate::table::Line;

const SIDE: usize = 30;
const PATTERN: (&str, &str) = ("sgt-pattern", "30x30");

/// Clues as Pattern describes them: the columns and then the rows, with dots between runs.
fn clues_of(description: &str) -> Result<Value> {
    let runs = |line: &str| line.split('.').filter(|run| !run.is_empty()).map(str::parse).collect();
    let lines: Vec<Vec<u32>> = description.split('/').map(runs).collect::<Result<_, _>>()?;
    ensure!(lines.len() == 2 * SIDE, "Pattern made {description}");
    Ok(json!({"rows": lines[SIDE..], "columns": lines[..SIDE]}))
}

pub fn lines(rig: &Rig) -> Result<Vec<Line>> {
    const PASSES: usize = 10;
    // The puzzles are neither side's own.
    let games = rig.time(&rig.tatham(PATTERN.0, PATTERN.1, rig.count(200))?)?.output;
    let puzzle = |id: &str| clues_of(id.split_once(':').context("Pattern printed no game")?.1);
    let puzzles: Vec<_> = games.lines().map(puzzle).collect::<Result<_>>()?;
    let (file, passes) = (rig.file(&puzzles)?, PASSES.to_string());
    let [ours, theirs] =
        rig.race([&rig.inner(&["lines", &file, &passes]), &rig.peer(&["nonogrid", &file, &passes])])?;
    let pictures: Vec<_> = ours.output.lines().collect();
    agree("the picture", &pictures, &theirs.output.lines().collect::<Vec<_>>())?;
    ensure!(pictures.iter().all(|picture| picture.len() == SIDE * SIDE), "a picture is unfinished");
    let count = pictures.len() * PASSES;
    Ok(vec![Line::race("Nonogram line solving, 30×30", count, ours.cpu, ("nonogrid", theirs.cpu), Some(5.0))])
}

pub fn made(rig: &Rig) -> Result<Vec<Line>> {
    // Pattern blurs noise once and fills half the cells.
    let params = json!({"width": SIDE, "height": SIDE, "fill": 50, "smooth": 1});
    let work = "Line-solvable nonograms, 30×30";
    let Made { lines, ours, theirs } =
        Makers { work, game: "nonogram", params, tatham: PATTERN, count: 300, target: 3.0 }.race(rig)?;

    let goal = |level: &Value| Ok(serde_json::from_value::<Vec<String>>(level["goal"].clone())?.concat());
    let goals: Vec<String> = ours.iter().map(goal).collect::<Result<_>>()?;
    let solved = rig.time(&rig.peer(&["nonogrid", &rig.file(&ours)?, "1"]))?.output;
    agree("the picture", &goals, &solved.lines().map(str::to_owned).collect::<Vec<_>>())?;
    let theirs: Vec<_> = theirs.iter().map(|game| clues_of(game)).collect::<Result<_>>()?;
    all_say(&rig.verdicts("nonogram", &theirs)?, "guess_free", true)?;
    Ok(lines.into())
}
