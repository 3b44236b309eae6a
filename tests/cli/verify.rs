//! `verify`, and the catalogues that the repository ships.

use std::path::Path;
use std::process::Command;

use crate::support::{Desk, Ran, WINNABLE, files, repo};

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
    let desk = Desk::generated();
    assert_eq!(uncovered(&desk.path("")), None);
    let catalogue = desk.read("generated/catalogue.json");
    let kept: Vec<_> = catalogue.lines().filter(|line| !line.contains("\"stage\":\"easy\"")).collect();
    desk.write("generated/catalogue.json", kept.join("\n"));
    assert!(uncovered(&desk.path("")).unwrap().contains("stage `easy` has no validated level"));
}

#[test]
fn tampering_is_caught() {
    let catalogue = "generated/catalogue.json";
    let tamperings = [
        (catalogue, "\"solution\":[\"", "\"solution\":[\"0>0\",\"", "level 1 (easy): its"),
        (catalogue, ",\"\",\"\"]", "]", "level 1 (easy): its solution fails"),
        (catalogue, "\"bot_moves\":", "\"bot_moves\":1", "catalogue.json has been edited"),
        ("generated/LevelCatalog.cs", "public", "internal", "LevelCatalog.cs has been edited"),
        ("curve.toml", "colors = 6", "colors = 7", "the curve has been edited"),
    ];
    let desk = Desk::generated();
    for (file, old, new, words) in tamperings {
        let whole = desk.read(file);
        desk.edit(file, old, new);
        desk.run("verify curve.toml").exits(1).prints(words);
        desk.write(file, whole);
    }
    desk.run("verify curve.toml").exits(0);
    std::fs::remove_file(desk.path("generated/levelCatalog.ts")).unwrap();
    desk.run("verify curve.toml").exits(1).prints("levelCatalog.ts is missing");
    desk.run("verify curve.toml --out nowhere").exits(1).complains("run `winnable generate`");
}

#[test]
fn comments_and_line_ends_fail_nothing_and_verify_writes_nothing() {
    let desk = Desk::generated();
    std::fs::remove_dir_all(desk.path(".winnable-cache")).unwrap();
    desk.edit("curve.toml", "# the first", "# reworded\n");
    for name in desk
        .files("generated")
        .keys()
        .map(|name| format!("generated/{name}"))
        .chain(["curve.toml".to_owned()])
    {
        desk.write(&name, desk.read(&name).replace('\n', "\r\n"));
    }
    let before = desk.files("generated");
    desk.run("verify curve.toml").exits(0);
    assert!(desk.files("generated") == before && !desk.path(".winnable-cache").exists());
}
