//! `winnable init --language`: each starter works as it stands, and all are the same game.

use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use serde_json::Value;
use tempfile::{TempDir, tempdir};

use super::{ROOT, levels, run};

fn init(language: &str) -> TempDir {
    let dir = tempdir().unwrap();
    run(&dir, &["winnable", "init", ".", "--language", language], "").exits(0);
    dir
}

/// The levels that the starter makes in Rust, with no protocol in between.
static NATIVE: LazyLock<Vec<Value>> = LazyLock::new(|| {
    let dir = init("rust");
    let curve = dir.path().join("curve.toml");
    run(ROOT, &["cargo", "run", "-q", "--example", "starter", "--", "generate", curve.to_str().unwrap()], "")
        .exits(0);
    levels(&dir.path().join("generated"))
});

fn change_the_rules(file: &Path) {
    let source = fs::read_to_string(file).unwrap();
    let changed = source.replace("= \"#\"", "= \"*\"").replace("!= '#'", "!= '*'");
    assert_ne!(changed, source);
    fs::write(file, changed).unwrap();
}

/// As docs/your-game.md does it: an emitted level goes back into the game, and its solution wins.
fn load_a_level(dir: &TempDir, language: &str) {
    let (file, program, command): (_, _, &[&str]) = match language {
        "typescript" => (
            "load.ts",
            r#"import { game } from "./game.ts";
               import { level } from "./generated/levels/levelCatalog.ts";
               const { puzzle, solution } = level(13);
               console.log("won:", game.won(solution.reduce((state, move) => game.play(state, move), game.start(puzzle))));"#,
            &["node", "run.mjs", "load.ts"],
        ),
        "python" => (
            "load.py",
            "import functools, game, generated.levels.level_catalog as levels\n\
             ice, level = game.Game(), levels.level(13)\n\
             print('won:', str(ice.won(functools.reduce(ice.play, level.solution, ice.start(level.puzzle)))).lower())",
            &["python3", "load.py"],
        ),
        "csharp" => {
            fs::copy(dir.path().join("generated/levels/LevelCatalog.cs"), dir.path().join("Levels.cs"))
                .unwrap();
            let program = r#"static class Load { [System.Runtime.CompilerServices.ModuleInitializer] internal static void Run() {
                var (ice, level) = (new Ice(), LevelCatalog.Get(13));
                var start = ice.Start(Winnable.Adapter.ReadLevel<Level>(level.PuzzleJson()));
                System.Console.Error.WriteLine(ice.Won(System.Linq.Enumerable.Aggregate(level.Solution, start, ice.Play)) ? "won: true" : "");
            } }"#;
            ("Load.cs", program, &["dotnet", "run", "--", "generated/levels/catalogue.json"])
        }
        _ => return,
    };
    fs::write(dir.path().join(file), program).unwrap();
    run(dir, command, "").exits(0).says("won: true");
    fs::remove_file(dir.path().join(file)).unwrap();
}

fn check(language: &str, rules: &str, own_test: &[&str]) {
    let dir = init(language);
    let curve = fs::read_to_string(dir.path().join("curve.toml")).unwrap();
    assert!(curve.contains(&format!("engine_sources = [\"{rules}\"")), "{curve}");
    // The starter's own test must follow the levels into the game.
    fs::write(dir.path().join("curve.toml"), curve.replace("\"generated\"", "\"generated/levels\"")).unwrap();
    assert_ne!(run(&dir, own_test, "").says("`winnable generate").exit, 0);
    run(&dir, &["winnable", "generate", "curve.toml"], "").exits(0);
    let made = levels(&dir.path().join("generated/levels"));
    assert_eq!(made.len(), 20);
    assert_eq!(made, *NATIVE, "levels, solutions and metrics must not depend on the language");
    run(&dir, &["winnable", "conform", "curve.toml"], "").exits(0);
    run(&dir, own_test, "").exits(0);
    load_a_level(&dir, language);

    change_the_rules(&dir.path().join(rules));
    assert_ne!(run(&dir, own_test, "").says("level 20: ").exit, 0);
    run(&dir, &["winnable", "verify", "curve.toml"], "").exits(1);
}

#[test]
fn typescript() {
    check("typescript", "game.ts", &["npm", "test"]);
}

#[test]
#[ignore = "slow; `make release-check` runs it"]
fn javascript() {
    check("javascript", "game.mjs", &["npm", "test"]);
}

#[test]
fn python() {
    check("python", "game.py", &["python3", "-m", "unittest"]);
}

#[test]
#[ignore = "builds with dotnet several times; `make release-check` runs it"]
fn csharp() {
    check("csharp", "Game.cs", &["dotnet", "run", "--", "generated/levels/catalogue.json"]);
}

#[test]
#[ignore = "builds this crate again, as a dependency"]
fn rust_as_a_crate_of_its_own() {
    let dir = init("rust");
    fs::copy(format!("{ROOT}/Cargo.lock"), dir.path().join("Cargo.lock")).unwrap();
    let target = format!("{}/starter", env!("CARGO_TARGET_TMPDIR"));
    run(&dir, &["cargo", "run", "-q", "--target-dir", &target, "--", "generate", "curve.toml"], "").exits(0);
    assert_eq!(levels(&dir.path().join("generated")), *NATIVE);
}

#[test]
fn the_javascript_files_are_made_from_the_typescript_ones() {
    run(ROOT, &["node", "adapters/javascript/build.mjs", "--check"], "").exits(0);
}

#[test]
fn init_overwrites_nothing() {
    let dir = tempdir().unwrap();
    fs::write(dir.path().join("game.py"), "mine").unwrap();
    run(&dir, &["winnable", "init", ".", "--language", "python"], "").exits(3).says("game.py");
    assert_eq!(fs::read_to_string(dir.path().join("game.py")).unwrap(), "mine");
    assert_eq!(fs::read_dir(&dir).unwrap().count(), 1);
}
