//! No sentence claims more than was proved, on the built-in games.

use serde_json::Value;

use crate::support::{CURVE, TestDir, repo};

#[test]
fn signals_are_not_counted_as_a_shortest_wins_moves() {
    let dir = TestDir::new();
    dir.copy(&repo("tests/fixtures/signals.toml"), "signals.toml");
    for flags in ["--no-folds --budget 1", "--no-folds", "--no-folds --budget 1 --prove"] {
        let result = dir
            .run(&format!("solve --game quest signals.toml --json --world crowd {flags}"))
            .json()
            .remove(0);
        assert!(result["solution"].is_array() && result["shortest"] == Value::Null, "{result}");
    }
    dir.run("solve --game quest signals.toml --world crowd --no-folds --budget 1")
        .exits(0)
        .prints("Solved in 1 move and 3 signals.");
}

#[test]
fn a_beam_width_that_does_nothing_gets_a_warning() {
    for (game, is_ignored) in
        [("sort", true), ("swap", true), ("sliding", true), ("sudoku", true), ("piles", false)]
    {
        let stage = "name = 'a'\nkeep = 1\nbeam_width = 50\nbot = { runs = 1 }\nallow = ['trivial', 'dominated', 'zero_slack']";
        let dir = TestDir::with_curve(&format!("game = '{game}'\n[[stage]]\n{stage}"));
        assert_eq!(
            dir.run("generate curve.toml").exits(0).mentions("`beam_width` does nothing"),
            is_ignored,
            "{game}"
        );
    }
}

#[test]
fn a_puzzle_that_deduction_does_not_finish_is_not_said_to_need_a_guess() {
    let dir = TestDir::new();
    dir.write(
        "hard.txt",
        "8..........36......7..9.2...5...7.......457.....1...3...1....68..85...1..9....4..",
    );
    let ran = dir.run("audit --game sudoku hard.txt").exits(1).prints("beyond the techniques known here");
    assert!(!ran.mentions("a guess") && !dir.run("solve --game sudoku hard.txt").mentions("a guess"));
    // In mines every deduction is found, so there the claim is proved.
    dir.run_with_input("solve --game mines -", "..*.\no...\n").exits(0).prints("needs a guess");
}

#[test]
fn a_cross_check_compares_uniqueness() {
    let dir = TestDir::new();
    for (clues, unique) in [("[[1], [1]]", false), ("[[2], [1]]", true)] {
        dir.write("level.json", format!("{{\"rows\": {clues}, \"columns\": {clues}}}"));
        let result =
            dir.run("solve --game nonogram level.json --cross-check --json").exits(0).json().remove(0);
        assert_eq!([&result["unique"], &result["plain"]["unique"]], [unique; 2]);
    }
}

#[test]
fn too_big_a_hint_table_is_the_curves_fault() {
    let curve = CURVE.replace("colors = 4", "colors = 7, spare = 3").replace("keep = 4", "keep = 1");
    let ran = TestDir::with_curve(&format!("{curve}[hints]\nwrong_moves = 1000")).run("generate curve.toml");
    assert!(!ran.exits(3).complains("lower `wrong_moves`").mentions("game's code"));
}
