//! Nonograms that people drew and published, each with its answer under `goal`. They are other
//! people's work, so they are read from a folder beside the repository.

use std::fs;
use std::path::{Path, PathBuf};

use assert_cmd::Command;
use serde_json::Value;

fn files() -> Vec<PathBuf> {
    let list = |dir: PathBuf| {
        let entries = fs::read_dir(&dir).unwrap_or_else(|error| panic!("{}: {error}", dir.display()));
        entries.map(|entry| entry.unwrap().path())
    };
    list(Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/outside/nonograms")).flat_map(list).collect()
}

/// The picture that solving a `.non` text fills in, as `0` and `1` in reading order.
fn solve(text: &str, width: usize, height: usize) -> String {
    let mut command = Command::new(env!("CARGO_BIN_EXE_winnable"));
    let run = command.args(["solve", "--game", "nonogram", "--json", "-"]).write_stdin(text).assert();
    let verdict: Value = serde_json::from_slice(&run.success().get_output().stdout).unwrap();
    assert_eq!(verdict["unique"], true, "{}", verdict["headline"]);
    let mut picture = vec!['0'; width * height];
    for step in verdict["solution"].as_array().unwrap() {
        let (moves, _) = step.as_str().unwrap().split_once(':').unwrap();
        for fill in moves.split(' ').filter(|mv| !mv.ends_with('x')) {
            let (row, column) = fill.split_once(',').unwrap();
            picture[row.parse::<usize>().unwrap() * width + column.parse::<usize>().unwrap()] = '1';
        }
    }
    picture.into_iter().collect()
}

#[test]
fn published_puzzles_solve_to_their_goal_with_or_without_seeing_it() {
    let files = files();
    assert_eq!(files.len(), 13);
    for file in files {
        let text = fs::read_to_string(&file).unwrap();
        let value = |key| text.lines().find_map(|line| line.strip_prefix(key)).unwrap().trim();
        let [width, height] = ["width", "height"].map(|key| value(key).parse().unwrap());
        let (goal, clues) = (value("goal"), text.replace(&format!("goal {}", value("goal")), ""));
        assert!(!clues.contains(goal));
        for text in [&text, &clues] {
            assert_eq!(solve(text, width, height), goal.trim_matches('"'), "{}", file.display());
        }
    }
}
