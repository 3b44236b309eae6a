//! `verify`, and the catalogues that the repository ships.

use std::path::Path;
use std::process::Command;

use crate::support::{Ran, TestDir, WINNABLE, files, repo};

/// Why the curves in a folder do not all have their validated levels, if they do not.
fn uncovered(curves: &Path) -> Option<String> {
    let names: Vec<_> = files(curves).into_keys().filter(|name| name.ends_with(".toml")).collect();
    assert!(!names.is_empty());
    let ran = Ran::of(Command::new(WINNABLE).arg("verify").args(names).current_dir(curves));
    (ran.exit != 0).then(|| ran.out + &ran.err)
}

#[test]
fn catalogue_covers_every_stage() {
    if let Some(why) = uncovered(&repo("curves")) {
        panic!("{why}\nRun `make catalogue`.");
    }
}

#[test]
fn that_check_fails_for_a_stage_with_no_level() {
    let dir = TestDir::generated();
    assert_eq!(uncovered(&dir.path("")), None);
    let catalogue = dir.read("generated/catalogue.json");
    let kept: Vec<_> = catalogue.lines().filter(|line| !line.contains("\"stage\":\"easy\"")).collect();
    dir.write("generated/catalogue.json", kept.join("\n"));
    assert!(uncovered(&dir.path("")).unwrap().contains("stage `easy` has no validated level"));
}

#[test]
fn tampering_is_caught() {
    let catalogue = "generated/catalogue.json";
    let tamperings = [
        (catalogue, "\"solution\":[\"", "\"solution\":[\"0>0\",\"", "level 1 (easy): its"),
        (catalogue, ",\"\",\"\"]", ",\"\"]", "level 1 (easy): its solution fails"),
        (catalogue, "\"bot_moves\":", "\"bot_moves\":1", "catalogue.json has been edited"),
        ("generated/LevelCatalog.cs", "public", "internal", "LevelCatalog.cs has been edited"),
        ("curve.toml", "colors = 6", "colors = 7", "the curve has been edited"),
    ];
    let dir = TestDir::generated();
    for (file, old, new, words) in tamperings {
        let whole = dir.read(file);
        dir.edit(file, old, new);
        dir.run("verify curve.toml").exits(1).prints(words);
        dir.write(file, whole);
    }
    dir.run("verify curve.toml").exits(0);
    std::fs::remove_file(dir.path("generated/levelCatalog.ts")).unwrap();
    dir.run("verify curve.toml").exits(1).prints("levelCatalog.ts is missing");
    dir.run("verify curve.toml --out nowhere").exits(1).complains("run `winnable generate`");
}

#[test]
fn comments_and_line_ends_fail_nothing_and_verify_writes_nothing() {
    let dir = TestDir::generated();
    std::fs::remove_dir_all(dir.path(".winnable-cache")).unwrap();
    dir.edit("curve.toml", "# the first", "# reworded\n");
    for name in
        dir.files("generated").keys().map(|name| format!("generated/{name}")).chain(["curve.toml".to_owned()])
    {
        dir.write(&name, dir.read(&name).replace('\n', "\r\n"));
    }
    let before = dir.files("generated");
    dir.run("verify curve.toml").exits(0);
    assert!(dir.files("generated") == before && !dir.path(".winnable-cache").exists());
}
