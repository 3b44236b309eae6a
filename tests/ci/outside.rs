//! Checks against other people's data, which is not in the repository. `make outside-check DATA=folder`
//! runs them on a folder that holds:
//!
//! - `korf100.jsonl`: Korf's 100 fifteen-puzzles, each as `level` and `expect`;
//! - `sort-levels.jsonl`: sort levels from published games, in the same form;
//! - `nonograms/*/*.non`: 13 published nonograms, each with its answer under `goal`;
//! - `rush-hour-players.csv`: the 70 boards of a study, as `board` and `bfs_optimal`.

use std::path::PathBuf;
use std::{env, fs};

use serde_json::Value;

use crate::support::{Ran, TestDir, check_cases, check_sort_proofs, files, solve_cases};

/// A file or a folder of the data.
fn data(name: &str) -> PathBuf {
    let folder = env::var_os("DATA").expect("DATA must name the folder of outside data");
    let path = PathBuf::from(folder).join(name);
    assert!(path.exists(), "there is no {}", path.display());
    path
}

/// `make bench-korf` times this test, and names the file in `KORF`.
#[test]
#[ignore = "needs data; `make outside-check` runs it"]
fn korfs_boards_get_their_optima_under_the_default_limits() {
    let file = env::var_os("KORF").map_or_else(|| data("korf100.jsonl"), PathBuf::from);
    let cases = solve_cases("sliding", &file, &[]);
    let total: Option<u64> = cases.iter().map(|(expect, _)| expect["shortest"].as_u64()).sum();
    assert_eq!((cases.len(), total), (100, Some(5305)), "{} is not Korf's set", file.display());
    for (number, (expect, result)) in (1..).zip(&cases) {
        let optimum = expect["shortest"].as_u64();
        let moves = result["solution"].as_array().map(|moves| moves.len() as u64);
        assert_eq!(result["status"], "solved", "board {number}");
        assert_eq!((result["shortest"].as_u64(), moves), (optimum, optimum), "board {number}");
    }
    let states: u64 = cases.iter().map(|(_, result)| result["states"].as_u64().unwrap()).sum();
    println!("100 boards solved optimally, with {states} states expanded");
}

#[test]
#[ignore = "needs data; `make outside-check` runs it"]
fn published_sort_levels_get_their_known_answers() {
    check_cases("sort", &data("sort-levels.jsonl"));
    check_sort_proofs(&data("sort-levels.jsonl"));
}

/// The picture that solving a `.non` text fills in, as `0` and `1` in reading order.
fn solve_nonogram(text: &str, width: usize, height: usize) -> String {
    let verdict =
        TestDir::new().run_with_input("solve --game nonogram --json -", text).exits(0).json().remove(0);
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
#[ignore = "needs data; `make outside-check` runs it"]
fn published_nonograms_solve_to_their_goal_with_or_without_seeing_it() {
    let folders = fs::read_dir(data("nonograms")).unwrap();
    let puzzles: Vec<_> = folders.flat_map(|folder| files(&folder.unwrap().path())).collect();
    assert_eq!(puzzles.len(), 13);
    for (name, text) in puzzles {
        let value = |key| text.lines().find_map(|line| line.strip_prefix(key)).unwrap().trim();
        let [width, height] = ["width", "height"].map(|key| value(key).parse().unwrap());
        let (goal, clues) = (value("goal"), text.replace(&format!("goal {}", value("goal")), ""));
        assert!(!clues.contains(goal));
        for text in [&text, &clues] {
            assert_eq!(solve_nonogram(text, width, height), goal.trim_matches('"'), "{name}");
        }
    }
}

#[test]
#[ignore = "needs data; `make outside-check` runs it"]
fn rush_hour_reproduces_the_optima_of_a_published_study() {
    let file = data("rush-hour-players.csv");
    let mut table = csv::Reader::from_path(&file).unwrap();
    let column = table.headers().unwrap().iter().position(|name| name == "bfs_optimal").unwrap();
    let optima: Vec<Value> = table.records().map(|row| row.unwrap()[column].parse().unwrap()).collect();
    assert_eq!(optima.len(), 70);
    let solve = "solve --json --engine 'node adapters/typescript/run.mjs examples/rush-hour/engine.ts'";
    let found = Ran::of(TestDir::in_repo().command(solve).arg(file)).exits(0).json();
    assert_eq!(found.iter().map(|verdict| verdict["shortest"].clone()).collect::<Vec<_>>(), optima);
}
