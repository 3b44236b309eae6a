//! `winnable calibrate`, on players that are made up so that the right model is known.

use serde_json::Value;

use crate::support::TestDir;

const CURVE: &str = r#"game = "sort" # mine

[defaults]
keep = 48
choice = 1
bot = { runs = 60, error_rate = 0.5 }

[[stage]]
name = "all"
params = { colors = { from = 3, to = 6 }, spare = 2 }
allow = ["trivial", "dominated", "zero_slack"]
"#;

/// A row for each level, with the wins that `wins` gives it out of 60 attempts.
fn results(levels: &[Value], wins: impl Fn(&Value) -> f64) -> String {
    let row = |entry: &Value| format!("{};{:.0};60\r\n", entry["number"], wins(entry));
    format!("Our players\r\nLevel;Wins;Attempts\r\n{}", levels.iter().map(row).collect::<String>())
}

#[test]
fn players_who_err_as_a_bot_does_are_matched_by_it_and_a_curve_orders_by_the_fit() {
    let dir = TestDir::with_curve(CURVE);
    dir.run("generate curve.toml").exits(0);
    let levels = dir.levels("generated");
    dir.write(
        "results.csv",
        results(&levels, |entry| 60.0 * entry["metrics"]["pass_rate"].as_f64().unwrap()),
    );
    dir.edit("curve.toml", "0.5", "0.1");

    let flags = "--wins wins --attempts attempts --metrics moves,pass_rate --plot fit.svg --json";
    let ran = dir.run(&format!("calibrate results.csv --write curve.toml {flags}")).exits(0);
    let fit = &ran.json()[0];
    assert!(
        fit["error_rate"].as_f64() >= Some(0.3) && fit["model"]["spearman"].as_f64() > Some(0.7),
        "{fit}"
    );
    assert_eq!(dir.read("fit.svg").matches("<circle").count(), 48);
    let curve = dir.read("curve.toml");
    assert!(
        curve.contains("# mine") && curve.contains(&format!("error_rate = {} }}", fit["error_rate"])),
        "{curve}"
    );

    dir.run("generate curve.toml").exits(0);
    let difficulty = |entry: &Value| entry["metrics"]["difficulty"].as_f64().unwrap();
    let ends: Vec<_> = dir.levels("generated").iter().map(difficulty).collect();
    assert!(ends[..12].is_sorted() && ends[0] < 35.0 && ends[47] > 65.0, "{ends:?}");
}

#[test]
fn a_model_that_is_no_better_than_chance_is_not_written() {
    let curve = "game = 'sandpile'\n[[stage]]\nname = 'all'\nkeep = 60\n";
    let dir = TestDir::with_curve(curve);
    dir.run("generate curve.toml").exits(0);
    let levels = dir.levels("generated");
    let luck = |entry: &Value| (entry["seed"].as_u64().unwrap() % 61) as f64;
    dir.write("all.csv", results(&levels, luck));
    dir.write("few.csv", results(&levels[..5], luck));
    let calibrate =
        |file| dir.run(&format!("calibrate {file} --write curve.toml --wins wins --attempts attempts"));
    calibrate("all.csv").exits(1).complains("not shown to beat chance");
    calibrate("few.csv").exits(1).complains("too little data: it has results for 5 levels");
    assert_eq!(dir.read("curve.toml"), curve);
    dir.run("calibrate all.csv --game sandpile --wins wins --attempts attempts")
        .exits(3)
        .complains("--levels FILE");
}

#[test]
fn a_second_file_tests_the_model_on_levels_that_it_has_not_seen() {
    let dir = TestDir::with_curve("game = 'sandpile'\n[[stage]]\nname = 'all'\nkeep = 60\n");
    dir.run("generate curve.toml").exits(0);
    let levels = dir.levels("generated");
    let topplings = |entry: &Value| entry["metrics"]["topplings"].as_f64().unwrap().min(60.0);
    dir.write("first.csv", results(&levels[..30], |entry| 60.0 - topplings(entry)));
    dir.write("contrary.csv", results(&levels[25..], topplings));
    let flags = "--game sandpile --levels generated/catalogue.json --wins wins --attempts attempts --json";
    let ran = dir.run(&format!("calibrate first.csv --test contrary.csv {flags}")).exits(0);
    let fit = &ran.complains("left out 5 levels that the model was fitted to").json()[0];
    assert_eq!(fit["test"]["levels"], 30);
    assert!(
        fit["model"]["spearman"].as_f64() > Some(0.9)
            && fit["test"]["model"]["spearman"].as_f64() < Some(-0.9),
        "{fit}"
    );
}
