//! Generated Sudokus, judged by qqwing: a solver that shares nothing with ours.

use serde_json::Value;

use crate::support::TestDir;

const CURVE: &str = r#"
game = "sudoku"
seed = 1000
output = { dir = "." }
stage = [
    { name = "easy", keep = 300, params = { grade = "easy" } },
    { name = "gentle", keep = 200, params = { grade = "easy", symmetry = "mirror", min_clues = 32 } },
    { name = "hard", keep = 200, params = { grade = "hard" } },
    { name = "turned", keep = 100, params = { grade = "hard", symmetry = "rotational" } },
    { name = "expert", keep = 200, params = { grade = "expert" } },
]
"#;

/// qqwing's columns for the steps that are not singles.
const BEYOND_SINGLES: [&str; 5] =
    ["Naked Pairs", "Hidden Pairs", "Pointing Pairs/Triples", "Box/Line Intersections", "Guesses"];

#[test]
fn qqwing_finds_one_solution_and_agrees_on_which_need_only_singles() {
    let folder = TestDir::with_curve(CURVE);
    folder.run("generate curve.toml --no-cache").exits(0);
    let levels = folder.levels(".");
    let grids: Vec<_> = levels.iter().map(|entry| entry["level"]["grid"].as_str().unwrap()).collect();
    folder.write("grids", grids.join("\n") + "\n");

    let judged = folder.shell("qqwing --solve --count-solutions --stats --csv < grids").exits(0).out;
    let rows: Vec<Vec<_>> = judged.lines().map(|line| line.split(',').collect()).collect();
    assert_eq!((levels.len(), rows.len()), (1000, 1001));
    for ((entry, grid), row) in levels.iter().zip(grids).zip(&rows[1..]) {
        let cell = |name: &str| row[rows[0].iter().position(|header| *header == name).expect(name)];
        assert_eq!(cell("Solution Count"), "1", "{grid}");
        assert_eq!(cell("Solution"), filled(grid, &entry["solution"]), "{grid}");
        let only_singles = BEYOND_SINGLES.iter().all(|name| cell(name) == "0");
        assert_eq!(only_singles, entry["metrics"]["grade"] == 1, "{grid}");
    }
}

/// The grid after the placings, such as `r3c5=7`, of a stored solution.
fn filled(grid: &str, steps: &Value) -> String {
    let mut cells = grid.as_bytes().to_vec();
    for step in steps.as_array().unwrap() {
        if let [b'r', row, b'c', column, b'=', digit, ..] = *step.as_str().unwrap().as_bytes() {
            cells[usize::from(row - b'1') * 9 + usize::from(column - b'1')] = digit;
        }
    }
    String::from_utf8(cells).unwrap()
}
