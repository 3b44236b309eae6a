//! Sudoku against `sgt-solo` and the `sudoku` crate.

use anyhow::{Result, ensure};
use rand::SeedableRng;
use rand::rngs::StdRng;
use serde_json::{Value, json};
use sudoku::{Sudoku, Symmetry};

use super::{Made, Makers, agree, all_say};
use crate::rig::Rig;
use crate::table::Line;

/// A grid as Solo describes it: a letter stands for that many empty cells.
fn grid_of(description: &str) -> Value {
    let cells = description.chars().filter(|&sign| sign != '_').map(|sign| match sign {
        'a'..='z' => ".".repeat(sign as usize - 'a' as usize + 1),
        digit => digit.to_string(),
    });
    json!({"grid": cells.collect::<String>()})
}

pub fn graded(rig: &Rig) -> Result<Vec<Line>> {
    let mut all = Vec::new();
    for (grade, name, solo, count, target) in [
        ("easy", "Basic", "3x3db", 2000, 3.0),
        ("hard", "Intermediate", "3x3di", 150, 5.0),
        ("expert", "Extreme", "3x3de", 80, 5.0),
    ] {
        // Solo's clues have this symmetry unless it is told otherwise.
        let params = json!({"grade": grade, "symmetry": "rotational"});
        let work = &format!("Sudoku, `{grade}` against {name}");
        let Made { lines, ours, theirs } =
            Makers { work, game: "sudoku", params, tatham: ("sgt-solo", solo), count, target }.race(rig)?;
        for level in &ours {
            let grid = level["grid"].as_str().and_then(|grid| Sudoku::from_str_line(grid).ok());
            ensure!(grid.is_some_and(Sudoku::is_uniquely_solvable), "the `sudoku` crate rejects {level}");
        }
        all_say(&rig.verdicts("sudoku", &ours)?, "grade", grade)?;
        let verdicts =
            rig.verdicts("sudoku", &theirs.iter().map(|game| grid_of(game)).collect::<Vec<_>>())?;
        all_say(&verdicts, "unique", true)?;
        // Extreme also takes in chains, which our ladder does not have.
        if grade != "expert" {
            all_say(&verdicts, "grade", grade)?;
        }
        all.extend(lines);
    }
    Ok(all)
}

pub fn unique(rig: &Rig) -> Result<Vec<Line>> {
    const PASSES: usize = 50;
    let rng = &mut StdRng::seed_from_u64(1);
    let minimal = |_| {
        let solved = Sudoku::generate_solved_with_rng(rng);
        Sudoku::generate_with_symmetry_and_rng_from(solved, Symmetry::None, rng).to_str_line().to_string()
    };
    let minimal: Vec<String> = (0..rig.count(5000)).map(minimal).collect();
    let short =
        minimal.iter().map(|grid| grid.replacen(|sign: char| sign.is_ascii_digit(), ".", 1)).collect();

    let line = |(work, grids, unique): (&str, Vec<String>, bool)| {
        let (file, passes) = (rig.file(&grids)?, PASSES.to_string());
        let runs =
            rig.race([&rig.inner(&["unique", &file, &passes]), &rig.peer(&["sudoku", &file, &passes])])?;
        for run in &runs {
            let answers: Vec<bool> = run.output.lines().map(str::parse).collect::<Result<_, _>>()?;
            agree("the uniqueness", &answers, &vec![unique; grids.len()])?;
        }
        let work = format!("Sudoku uniqueness checks, {work}");
        Ok(Line::race(&work, grids.len() * PASSES, runs[0].cpu, ("sudoku", runs[1].cpu), Some(1.0)))
    };
    [("minimal puzzles", minimal, true), ("those less a clue", short, false)].into_iter().map(line).collect()
}
