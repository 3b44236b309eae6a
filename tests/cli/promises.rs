//! What every later version must still do. `BLESS=1` writes a new game's fixtures; it never
//! changes a pinned level, since players may have been given that seed.

use serde_json::{Value, json};
use winnable::Games;
use winnable::game::Limits;

use crate::support::{RELEASE, TestDir, game_names, json_lines, repo};

fn is_blessing() -> bool {
    std::env::var_os("BLESS").is_some()
}

/// A game's pinned seeds: under its default parameters, and under those of its shipped curve.
fn pins(game: &str) -> Vec<Value> {
    let path = repo(&format!("tests/fixtures/seeds/{game}.jsonl"));
    if is_blessing() && !path.exists() {
        let levels = TestDir::in_repo().levels(&format!("generated/{game}"));
        let shipped = [0, levels.len() / 2, levels.len() - 1]
            .map(|place| (levels[place]["params"].clone(), &levels[place]["seed"]));
        let pin = |(params, seed): (Value, &Value)| {
            let level = sample(game, &params, seed);
            format!("{}\n", json!({"params": params, "seed": seed, "level": level}))
        };
        let plain = [json!(0), json!(u32::MAX)];
        let lines: String =
            shipped.into_iter().chain(plain.iter().map(|seed| (json!({}), seed))).map(pin).collect();
        std::fs::write(&path, lines).unwrap();
    }
    json_lines(&std::fs::read_to_string(path).unwrap())
}

fn sample(game: &str, params: &Value, seed: &Value) -> Value {
    let level = Games::built_in().sample(game, &params.to_string(), seed.as_u64().unwrap() as u32).unwrap();
    level.map_or(Value::Null, |level| serde_json::from_str(&level.json()).unwrap())
}

/// The first level's legal moves and board, at each step of the way to its win.
fn playthrough(game: &str, level: &Value, moves: Option<Vec<String>>) -> String {
    let mut level = Games::built_in().levels(game, &level.to_string()).unwrap().remove(0);
    let solve = || {
        let verdict = level.solve(Limits::default());
        // A deduction's reason may be reworded, so only its moves are kept.
        let reason = if verdict.json().contains("guess_free") { ": " } else { "\n" };
        verdict.solution().unwrap().iter().map(|step| step.split(reason).next().unwrap().to_owned()).collect()
    };
    let (moves, mut text) = (moves.unwrap_or_else(solve), String::new());
    for (made, mv) in moves.iter().enumerate() {
        let position = level.position().unwrap();
        let drawing = position.drawing.filter(|_| made < 4).unwrap_or_default();
        text += &format!("{}\n{} legal\n> {mv}\n", drawing.trim_end(), position.moves.len());
        level = level.play(mv).unwrap();
    }
    let end = level.position().unwrap();
    assert!(end.won, "{game}");
    text + end.drawing.unwrap().trim_end() + "\n"
}

#[test]
fn each_seed_gives_the_level_that_it_always_has_and_plays_as_it_did() {
    for game in game_names() {
        let pins = pins(&game);
        for pin in &pins {
            assert_eq!(sample(&game, &pin["params"], &pin["seed"]), pin["level"], "{game}");
        }
        // The moves come from the fixture, so that a better solver changes nothing here.
        let path = repo(&format!("tests/fixtures/playthroughs/{game}.txt"));
        let golden = std::fs::read_to_string(&path).ok().map(|text| text.replace('\r', ""));
        let moves = golden
            .as_ref()
            .map(|text| text.lines().filter_map(|line| line.strip_prefix("> ")).map(str::to_owned).collect());
        let played = playthrough(&game, &pins[0]["level"], moves);
        if is_blessing() {
            std::fs::write(&path, played).unwrap();
        } else {
            assert_eq!(Some(played), golden, "{game}");
        }
    }
}

/// Asserts that a folder's catalogue verifies and reads as it was stored, and that generating again
/// obeys its lock file.
fn check_stored_files(folder: &str) {
    let dir = TestDir::copy_of(folder);
    let stored = dir.levels("generated");
    dir.run("verify curve.toml").exits(0);
    for entry in &stored {
        assert_eq!(
            &dir.run(&format!("show curve.toml {} --json", entry["number"])).exits(0).json()[0],
            entry
        );
    }
    dir.run("generate curve.toml").exits(0);
    dir.run("verify curve.toml").exits(0);
    let (again, lock) = (dir.levels("generated"), dir.read_json("curve.lock.json"));
    assert_eq!(again.len(), stored.len());
    for (entry, locked) in again.iter().zip(lock["levels"].as_array().unwrap()) {
        assert!(locked.as_object().unwrap().iter().all(|(key, value)| entry[key] == *value));
    }
    assert!(again.iter().all(|entry| entry["level"] != lock["vetoes"][0]["level"]));
}

#[test]
fn files_of_format_1_open_whole() {
    check_stored_files("tests/fixtures/format-1");
}

#[test]
fn the_first_releases_catalogue_and_lock_file_of_each_game_open_whole() {
    for game in
        ["mines", "nonogram", "piles", "quest", "sandpile", "screw", "sliding", "sort", "sudoku", "swap"]
    {
        check_stored_files(&format!("{RELEASE}/games/{game}"));
    }
}
