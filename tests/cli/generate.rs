//! `init`, `generate`, `show`, `lock` and `veto`.

use crate::support::{CURVE, TestDir};

#[test]
fn every_game_has_a_starter_that_generates_verifies_and_shows() {
    let dir = TestDir::new();
    let games = dir.run("games").exits(0).out;
    assert!(games.lines().count() >= 10);
    for game in games.lines().filter_map(|line| line.split(' ').next()) {
        dir.run(&format!("init {game} --game {game}")).exits(0);
        dir.run(&format!("generate {game}/curve.toml")).exits(0).prints("sampled");
        dir.run(&format!("verify {game}/curve.toml")).exits(0);
        dir.run(&format!("show {game}/curve.toml 1 --steps")).exits(0).prints("Won in");
        dir.run(&format!("daily {game}/curve.toml --date 2027-01-01")).exits(0).prints("It is won in");
        dir.run(&format!("analyze --game {game} {game}/generated/catalogue.json --json"))
            .exits(0)
            .prints("\"metrics\"");
    }
    dir.run("init sort --game piles").exits(3).complains("exists already");
}

#[test]
fn threads_change_no_byte() {
    let dir = TestDir::with_curve(CURVE);
    for threads in [1, 2, 5] {
        dir.run(&format!("generate curve.toml --no-cache --threads {threads} --out {threads}")).exits(0);
        assert_eq!(dir.files(&threads.to_string()), dir.files("1"));
    }
}

#[test]
fn a_starved_stage_names_its_filter_and_leaves_the_output_whole() {
    let dir = TestDir::generated();
    let before = dir.files("generated");
    dir.edit("curve.toml", "min = 16, max = 22", "min = 80");
    let ran = dir
        .run("generate curve.toml")
        .exits(1)
        .complains("curve.toml:18")
        .complains("`require.moves` starved it");
    ran.complains("`moves` ran from 1").complains("the stage wants at least 80");
    assert_eq!(dir.files("generated"), before);
}

#[test]
fn a_file_that_is_emitted_no_more_goes_and_a_stranger_stays() {
    let dir = TestDir::generated();
    dir.write("generated/notes.txt", "mine");
    dir.edit("curve.toml", ", \"csharp\"", "");
    dir.run("generate curve.toml").exits(0);
    assert_eq!(
        Vec::from_iter(dir.files("generated").into_keys()),
        ["catalogue.json", "levelCatalog.ts", "notes.txt"]
    );
}

#[test]
fn two_curves_cannot_share_a_folder() {
    let dir = TestDir::with_curve(CURVE);
    dir.write("other.toml", CURVE);
    dir.run("generate curve.toml other.toml").exits(3).complains("both write to");
    dir.run("generate curve.toml other.toml --out x").exits(3).complains("one curve only");
}

#[test]
fn show_prints_the_stored_solution_and_refuses_a_level_that_is_not_there() {
    let dir = TestDir::generated();
    let moves: Vec<String> = serde_json::from_value(dir.levels("generated")[4]["solution"].clone()).unwrap();
    dir.run("show curve.toml 5").exits(0).prints("stage harder").prints(&moves.join(" "));
    dir.run("show curve.toml 9").exits(3).complains("from 1 to 8");
}

#[test]
fn locked_levels_stay_and_a_veto_replaces_one_level() {
    let dir = TestDir::generated();
    let before = dir.levels("generated");
    dir.run("lock curve.toml --through 5").exits(0);
    dir.run("verify curve.toml").exits(0);
    dir.run("veto curve.toml 5").exits(3).complains("is locked");
    dir.run("veto curve.toml 7").exits(0);
    dir.run("verify curve.toml").exits(0);
    let after = dir.levels("generated");
    assert_eq!(Vec::from_iter((0..8).filter(|&place| before[place] != after[place])), [6]);

    std::fs::rename(dir.path("curve.toml"), dir.path("renamed.toml")).unwrap();
    dir.run("generate renamed.toml").exits(3).complains("rename that to renamed.lock.json");
    std::fs::rename(dir.path("renamed.toml"), dir.path("curve.toml")).unwrap();

    dir.edit("curve.toml", "seed = 7", "seed = 8");
    dir.edit("curve.toml", "keep = 4", "keep = 6");
    dir.run("generate curve.toml").exits(0);
    let edited = dir.levels("generated");
    assert_eq!((&edited[..5], edited.len()), (&before[..5], 12));
}

const HAND_MADE: &str =
    "game = 'sort'\n[[stage]]\nname = 'mine'\nfiles = 'levels.jsonl'\nallow = ['trivial']\n";
const FIRST: &str = r#"{"tubes": ["BCAC", "ABCC", "ABAB", "", ""], "capacity": 4, "rule": "pour"}"#;
const SECOND: &str = r#"{"tubes": ["ABAB", "BABA", "", ""], "capacity": 4, "rule": "pour"}"#;

#[test]
fn hand_made_levels_keep_their_order_and_a_bad_one_fails_by_file_and_line() {
    let dir = TestDir::with_curve(HAND_MADE);
    dir.write("levels.jsonl", format!("{FIRST}\n\n{SECOND}\n"));
    dir.run("generate curve.toml").exits(0);
    let places: Vec<_> =
        dir.levels("generated").iter().map(|level| format!("{}:{}", level["file"], level["line"])).collect();
    assert_eq!(places, ["\"levels.jsonl\":1", "\"levels.jsonl\":3"]);
    dir.run("veto curve.toml 1").exits(3).complains("levels.jsonl:1");

    let tight = SECOND.replace('}', ", \"budget\": 2}");
    dir.write("levels.jsonl", format!("{FIRST}\n{tight}\n{}\n", FIRST.replace('A', "Z")));
    dir.run("verify curve.toml").exits(1).prints("a level file or a template has been edited");
    dir.run("generate curve.toml")
        .exits(1)
        .complains("levels.jsonl:2: impossible")
        .complains("levels.jsonl:3: duplicate");
}

#[test]
fn a_locked_hand_made_level_outlives_its_edit_and_a_new_one_is_not_lost() {
    let dir = TestDir::with_curve(HAND_MADE);
    dir.write("levels.jsonl", FIRST);
    dir.run("generate curve.toml").exits(0);
    dir.run("lock curve.toml --through 1").exits(0);
    let locked = dir.levels("generated");
    dir.write("levels.jsonl", format!("{}\n{SECOND}", FIRST.replace("BCAC", "CBAC")));
    dir.run("generate curve.toml").exits(0).complains("level 1 is locked");
    let after = dir.levels("generated");
    assert_eq!((&after[..1], after.len()), (&locked[..], 3));
    dir.run("verify curve.toml").exits(0);
}
