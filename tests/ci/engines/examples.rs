//! The games of `examples/`, each on its real toolchain.

use std::fs;

use serde_json::Value;
use tempfile::{TempDir, tempdir};

use super::{ROOT, Ran, built, levels, quoted, run};

const RUSH_HOUR: &str = "node adapters/typescript/run.mjs examples/rush-hour/engine.ts";

/// Generates and verifies an example's curve, and returns the output's folder and its levels.
fn generate(program: &[&str], name: &str) -> (TempDir, Vec<Value>) {
    let (out, curve) = (tempdir().unwrap(), format!("examples/{name}/curve.toml"));
    for verb in ["generate", "verify"] {
        run(ROOT, &[program, &[verb, &curve, "--out", out.path().to_str().unwrap()]].concat(), "").exits(0);
    }
    let levels = levels(out.path());
    (out, levels)
}

/// Generates only the first stages of an example's curve, in a copy, and returns their levels.
fn generate_the_start(name: &str, stages: usize) -> Vec<Value> {
    let dir = tempdir().unwrap();
    for folder in [&format!("examples/{name}"), "adapters/csharp", "adapters/python"] {
        fs::create_dir_all(dir.path().join(folder)).unwrap();
        for file in
            fs::read_dir(format!("{ROOT}/{folder}")).unwrap().flatten().filter(|it| it.path().is_file())
        {
            fs::copy(file.path(), dir.path().join(folder).join(file.file_name())).unwrap();
        }
    }
    let curve = dir.path().join(format!("examples/{name}/curve.toml"));
    let whole = fs::read_to_string(&curve).unwrap();
    fs::write(&curve, &whole[..whole.match_indices("[[stage]]").nth(stages).unwrap().0]).unwrap();
    run(&dir, &["winnable", "generate", curve.to_str().unwrap(), "--threads", "1"], "").exits(0);
    levels(&dir.path().join("generated").join(name))
}

#[test]
fn the_slow_curves_fill_their_first_stages() {
    assert_eq!(generate_the_start("sokoban", 2).len(), 6);
    assert_eq!(generate_the_start("tripeaks", 1).len(), 3);
}

fn metric(level: &Value, name: &str) -> f64 {
    level["metrics"][name].as_f64().unwrap_or_else(|| panic!("no {name} in {level}"))
}

#[test]
fn rush_hour_fills_all_three_bands_with_the_default_bot() {
    let (_, levels) = generate(&["winnable"], "rush-hour");
    for (stage, band) in [("easy", 0.85..=1.0), ("medium", 0.5..=0.85), ("hard", 0.1..=0.35)] {
        let in_band = |level: &&Value| level["stage"] == stage && band.contains(&metric(level, "pass_rate"));
        assert_eq!(levels.iter().filter(in_band).count(), 4, "{stage}");
    }
}

#[test]
fn rush_hour_reproduces_the_optima_of_a_published_study() {
    let file = format!("{ROOT}/../shared/outside/rush-hour-players.csv");
    let mut table = csv::Reader::from_path(&file).unwrap();
    let column = table.headers().unwrap().iter().position(|name| name == "bfs_optimal").unwrap();
    let optima: Vec<Value> = table.records().map(|row| row.unwrap()[column].parse().unwrap()).collect();
    let found =
        run(ROOT, &["winnable", "solve", "--engine", RUSH_HOUR, &file, "--json"], "").exits(0).lines();
    assert_eq!(optima.len(), 70);
    assert_eq!(found.iter().map(|verdict| verdict["shortest"].clone()).collect::<Vec<_>>(), optima);
}

#[test]
#[ignore = "slow; `make release-check` runs it"]
fn sokoban_ships_hand_made_and_sampled_levels_with_hints() {
    let (out, levels) = generate(&["winnable"], "sokoban");
    assert_eq!(levels.len(), 14);
    assert_eq!(levels[0]["solution"], serde_json::json!(["r3c4R", "r3c5R"]));
    assert!(levels.iter().all(|level| !level["hints"].is_null() && metric(level, "stars") == 3.0));
    let catalogue = out.path().join("catalogue.json");
    run(format!("{ROOT}/examples/sokoban"), &["dotnet", "run", "--", catalogue.to_str().unwrap()], "")
        .exits(0)
        .says("14 levels still win");
}

#[test]
fn sokoban_is_proved_cross_checked_and_audited() {
    let engine = quoted(&built("examples/sokoban", "Sokoban"));
    let ask = |verb: &str, flags: &[&str], level: &str| -> Ran {
        run(ROOT, &[&["winnable", verb, "--engine", &engine, "-"], flags].concat(), level)
    };
    let (corridor, room) = ("######\n#@$ .#\n######\n", "#######\n#     #\n# @$ .#\n#     #\n#######\n");
    ask("solve", &["--prove"], corridor).exits(0).says("3 reachable states");
    ask("solve", &["--prove"], room).exits(1).says("a crate pushed where no goal can be reached");
    ask("solve", &["--prove", "--max-states", "3"], room).exits(2);
    ask("solve", &["--cross-check"], room).exits(0);
    assert_eq!(
        ask("solve", &["--after", "r3c4U", "--json"], room).exits(1).lines()[0]["status"],
        "impossible"
    );
    ask("solve", &[], "#####\n#@$$.#\n#####\n").exits(3).says("2 crates and 1 goals");
    ask("audit", &[], &format!("{room}\n{room}")).exits(1).says("duplicate");
}

#[test]
#[ignore = "slow; `make release-check` runs it"]
fn tripeaks_measures_its_helper() {
    let (_, levels) = generate(&["winnable"], "tripeaks");
    assert_eq!(levels.len(), 9);
    assert!(
        levels[6..].iter().all(|level| metric(level, "pass_rate_wild_card") > metric(level, "pass_rate"))
    );
}

/// Either open card can be taken first, but only one order wins, and the covered card decides which.
#[test]
fn tripeaks_bots_cannot_see_covered_cards() {
    let deal = |covered| format!(r#"{{"peaks": 1, "rows": 2, "table": "{covered}46", "stock": "55"}}"#);
    let command = ["winnable", "analyze", "--engine", "python3 examples/tripeaks/game.py", "-", "--json"];
    for analysis in run(ROOT, &command, &[deal('3'), deal('7')].join("\n")).exits(0).lines() {
        assert!((0.3..0.6).contains(&metric(&analysis, "pass_rate")), "{analysis}");
    }
}

#[test]
fn flood_is_a_whole_command_line() {
    let (out, levels) = generate(&["cargo", "run", "-q", "--example", "flood", "--"], "flood");
    run(ROOT, &["cargo", "run", "-q", "--example", "flood", "--", "conform"], "").exits(0);
    assert_eq!(levels.len(), 15);
    assert!(levels.iter().all(|level| metric(level, "budget") == metric(level, "shortest") + 2.0));
    assert!(fs::read_dir(&out).unwrap().flatten().any(|file| file.path().extension() == Some("rs".as_ref())));
}
