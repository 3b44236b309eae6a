//! The peers that are crates, each driven as its documentation advises. A job reads a file with a
//! puzzle on each line, and prints an answer for each.

mod tubes;

use std::hint::black_box;
use std::io::{BufWriter, Write};

use anyhow::{Result, anyhow, bail};
use nonogrid::{BinaryBlock, BinaryColor, Board, Description, LineSolver, PropagationSolver, RcBoard};
use sudoku::Sudoku;

use crate::rig::json_lines;

pub fn run(job: &[&str]) -> Result<()> {
    let read = std::fs::read_to_string;
    let answers = match *job {
        ["pathfinding", file] => tubes::each(&read(file)?, tubes::Deal::shortest)?,
        ["stateright", file] => tubes::each(&read(file)?, tubes::Deal::reachable)?,
        ["sudoku", file, passes] => unique(&read(file)?, passes.parse()?)?,
        ["nonogrid", file, passes] => line_solve(&read(file)?, passes.parse()?)?,
        _ => bail!("there is no peer's job {job:?}"),
    };
    let mut out = BufWriter::new(std::io::stdout().lock());
    answers.iter().try_for_each(|answer| writeln!(out, "{answer}"))?;
    Ok(out.flush()?)
}

fn unique(grids: &str, passes: usize) -> Result<Vec<String>> {
    let mut unique = Vec::new();
    for _ in 0..passes {
        let check = |grid| Sudoku::from_str_line(grid).map(Sudoku::is_uniquely_solvable);
        unique = black_box(
            grids.lines().map(check).collect::<Result<_, _>>().map_err(|error| anyhow!("{error}"))?,
        );
    }
    Ok(unique.iter().map(bool::to_string).collect())
}

fn line_solve(text: &str, passes: usize) -> Result<Vec<String>> {
    let mut puzzles: Vec<[Vec<Vec<usize>>; 2]> = Vec::new();
    for mut puzzle in json_lines(text)? {
        let mut clues = |key: &str| serde_json::from_value(puzzle[key].take());
        puzzles.push([clues("rows")?, clues("columns")?]);
    }
    let mut pictures = Vec::new();
    for _ in 0..passes {
        pictures = black_box(puzzles.iter().map(|clues| picture(clues).unwrap_or_default()).collect());
    }
    Ok(pictures)
}

/// Line propagation alone: no probing and no search. Its cache of lines is for those two.
fn picture(clues: &[Vec<Vec<usize>>; 2]) -> Option<String> {
    let describe = |runs: &Vec<usize>| Description::new(runs.iter().map(|&run| BinaryBlock(run)).collect());
    let [rows, columns] = clues.each_ref().map(|lines| lines.iter().map(describe).collect());
    let board = RcBoard::new(Board::with_descriptions_and_palette(rows, columns, None));
    PropagationSolver::new(RcBoard::clone(&board)).run::<LineSolver<_>>(None).ok()?;
    let pixel = |cell: &BinaryColor| match cell {
        BinaryColor::Black => Some('#'),
        BinaryColor::White => Some('.'),
        _ => None,
    };
    board.read().iter_rows().flatten().map(pixel).collect()
}
