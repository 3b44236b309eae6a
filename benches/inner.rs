//! Our side of the rows of `make bench` that time an inner routine. It is a program of its own so
//! that no peer is ever linked with the product. Each job prints one answer a line.

use std::error::Error;
use std::hint::black_box;
use std::io::{BufWriter, Write};

use serde_json::Value;
use winnable::bench;

fn main() -> Result<(), Box<dyn Error>> {
    let args: Vec<String> = std::env::args().skip(1).collect();
    let mut answers = Vec::new();
    match args.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["make", game, params, count] => {
            let params = serde_json::from_str(params)?;
            bench::make(game, &params, count.parse()?, |level| answers.push(level.to_string()))?;
        }
        ["unique", file, passes] => {
            let (grids, mut unique) = (std::fs::read_to_string(file)?, Vec::new());
            for _ in 0..passes.parse()? {
                unique = black_box(grids.lines().map(bench::is_unique).collect());
            }
            answers.extend(unique.iter().map(bool::to_string));
        }
        ["lines", file, passes] => {
            let text = std::fs::read_to_string(file)?;
            let puzzles: Vec<Value> = text.lines().map(serde_json::from_str).collect::<Result<_, _>>()?;
            let clues = |puzzle| serde_json::from_value(puzzle);
            let puzzles: Vec<_> = (puzzles.into_iter())
                .map(|mut puzzle| Ok([clues(puzzle["rows"].take())?, clues(puzzle["columns"].take())?]))
                .collect::<Result<Vec<[Vec<Vec<u32>>; 2]>, serde_json::Error>>()?;
            for _ in 0..passes.parse()? {
                let solve = |[rows, columns]: &[Vec<_>; 2]| bench::line_solved(rows, columns);
                answers = black_box(puzzles.iter().map(solve).map(Option::unwrap_or_default).collect());
            }
        }
        _ => {
            return Err("usage: inner make GAME PARAMS COUNT | unique FILE PASSES | lines FILE PASSES".into());
        }
    }
    let mut out = BufWriter::new(std::io::stdout().lock());
    answers.iter().try_for_each(|answer| writeln!(out, "{answer}"))?;
    Ok(out.flush()?)
}
