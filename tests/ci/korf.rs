//! Korf's 100 fifteen-puzzles, against their published optima. `make bench-korf` times this.

use assert_cmd::cargo::cargo_bin_cmd;
use serde_json::Value;

fn objects(lines: &str) -> Vec<Value> {
    lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
#[ignore = "needs Korf's boards: set KORF to their file"]
fn every_board_gets_its_optimum_under_the_default_limits() {
    let file = std::env::var("KORF").unwrap_or_else(|_| "../shared/outside/korf100.jsonl".to_owned());
    let boards = std::fs::read_to_string(&file).unwrap_or_else(|error| panic!("cannot read {file}: {error}"));
    let optima: Vec<_> = objects(&boards).iter().map(|board| board["expect"]["shortest"].as_u64()).collect();
    assert_eq!((optima.len(), optima.iter().copied().sum()), (100, Some(5305)), "{file} is not Korf's set");

    let run = cargo_bin_cmd!("winnable").args(["solve", "--game", "sliding", "--json", &file]).assert();
    let results = objects(str::from_utf8(&run.success().get_output().stdout).unwrap());
    assert_eq!(results.len(), optima.len());
    for (number, (result, optimum)) in (1..).zip(results.iter().zip(optima)) {
        let moves = result["solution"].as_array().map(|moves| moves.len() as u64);
        assert_eq!((result["shortest"].as_u64(), moves), (optimum, optimum), "board {number}");
    }
    let states: u64 = results.iter().map(|result| result["states"].as_u64().unwrap()).sum();
    println!("100 boards solved optimally, with {states} states expanded");
}
