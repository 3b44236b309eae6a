//! `init`, `generate`, `show`, `lock` and `veto`.

use crate::support::{CURVE, Desk};

#[test]
fn every_game_has_a_starter_that_generates_verifies_and_shows() {
    let desk = Desk::new();
    let games = desk.run("games").exits(0).out;
    assert!(games.lines().count() >= 10);
    for game in games.lines().filter_map(|line| line.split(' ').next()) {
        desk.run(&format!("init {game} --game {game}")).exits(0);
        desk.run(&format!("generate {game}/curve.toml")).exits(0).prints("sampled");
        desk.run(&format!("verify {game}/curve.toml")).exits(0);
        desk.run(&format!("show {game}/curve.toml 1 --steps")).exits(0).prints("Won in");
        desk.run(&format!("daily {game}/curve.toml --date 2027-01-01")).exits(0).prints("It is won in");
        desk.run(&format!("analyze --game {game} {game}/generated/catalogue.json --json"))
            .exits(0)
            .prints("\"metrics\"");
    }
    desk.run("init sort --game piles").exits(3).complains("exists already");
}

#[test]
fn threads_change_no_byte() {
    let desk = Desk::with_curve(CURVE);
    for threads in [1, 2, 5] {
        desk.run(&format!("generate curve.toml --no-cache --threads {threads} --out {threads}")).exits(0);
        assert_eq!(desk.files(&threads.to_string()), desk.files("1"));
    }
}

#[test]
fn a_starved_stage_names_its_filter_and_leaves_the_output_whole() {
    let desk = Desk::generated();
    let before = desk.files("generated");
    desk.edit("curve.toml", "min = 16, max = 22", "min = 80");
    let ran = desk
        .run("generate curve.toml")
        .exits(1)
        .complains("curve.toml:18")
        .complains("`require.moves` starved it");
    ran.complains("`moves` ran from 1").complains("the stage wants at least 80");
    assert_eq!(desk.files("generated"), before);
}

#[test]
fn a_file_that_is_emitted_no_more_goes_and_a_stranger_stays() {
    let desk = Desk::generated();
    desk.write("generated/notes.txt", "mine");
    desk.edit("curve.toml", ", \"csharp\"", "");
    desk.run("generate curve.toml").exits(0);
    assert_eq!(
        Vec::from_iter(desk.files("generated").into_keys()),
        ["catalogue.json", "levelCatalog.ts", "notes.txt"]
    );
}

#[test]
fn two_curves_cannot_share_a_folder() {
    let desk = Desk::with_curve(CURVE);
    desk.write("other.toml", CURVE);
    desk.run("generate curve.toml other.toml").exits(3).complains("both write to");
    desk.run("generate curve.toml other.toml --out x").exits(3).complains("one curve only");
}

#[test]
fn show_prints_the_stored_solution_and_refuses_a_level_that_is_not_there() {
    let desk = Desk::generated();
    let moves: Vec<String> = serde_json::from_value(desk.levels("generated")[4]["solution"].clone()).unwrap();
    desk.run("show curve.toml 5").exits(0).prints("stage harder").prints(&moves.join(" "));
    desk.run("show curve.toml 9").exits(3).complains("from 1 to 8");
}

#[test]
fn locked_levels_stay_and_a_veto_replaces_one_level() {
    let desk = Desk::generated();
    let before = desk.levels("generated");
    desk.run("lock curve.toml --through 5").exits(0);
    desk.run("verify curve.toml").exits(0);
    desk.run("veto curve.toml 5").exits(3).complains("is locked");
    desk.run("veto curve.toml 7").exits(0);
    desk.run("verify curve.toml").exits(0);
    let after = desk.levels("generated");
    assert_eq!(Vec::from_iter((0..8).filter(|&place| before[place] != after[place])), [6]);

    std::fs::rename(desk.path("curve.toml"), desk.path("renamed.toml")).unwrap();
    desk.run("generate renamed.toml").exits(3).complains("rename that to renamed.lock.json");
    std::fs::rename(desk.path("renamed.toml"), desk.path("curve.toml")).unwrap();

    desk.edit("curve.toml", "seed = 7", "seed = 8");
    desk.edit("curve.toml", "keep = 4", "keep = 6");
    desk.run("generate curve.toml").exits(0);
    let edited = desk.levels("generated");
    assert_eq!((&edited[..5], edited.len()), (&before[..5], 12));
}

const HAND_MADE: &str =
    "game = 'sort'\n[[stage]]\nname = 'mine'\nfiles = 'levels.jsonl'\nallow = ['trivial']\n";
const FIRST: &str = r#"{"tubes": ["BCAC", "ABCC", "ABAB", "", ""], "capacity": 4, "rule": "pour"}"#;
const SECOND: &str = r#"{"tubes": ["ABAB", "BABA", "", ""], "capacity": 4, "rule": "pour"}"#;

#[test]
fn hand_made_levels_keep_their_order_and_a_bad_one_fails_by_file_and_line() {
    let desk = Desk::with_curve(HAND_MADE);
    desk.write("levels.jsonl", format!("{FIRST}\n\n{SECOND}\n"));
    desk.run("generate curve.toml").exits(0);
    let places: Vec<_> =
        desk.levels("generated").iter().map(|level| format!("{}:{}", level["file"], level["line"])).collect();
    assert_eq!(places, ["\"levels.jsonl\":1", "\"levels.jsonl\":3"]);
    desk.run("veto curve.toml 1").exits(3).complains("levels.jsonl:1");

    let tight = SECOND.replace('}', ", \"budget\": 2}");
    desk.write("levels.jsonl", format!("{FIRST}\n{tight}\n{}\n", FIRST.replace('A', "Z")));
    desk.run("verify curve.toml").exits(1).prints("a level file or a template has been edited");
    desk.run("generate curve.toml")
        .exits(1)
        .complains("levels.jsonl:2: impossible")
        .complains("levels.jsonl:3: duplicate");
}

#[test]
fn a_locked_hand_made_level_outlives_its_edit_and_a_new_one_is_not_lost() {
    let desk = Desk::with_curve(HAND_MADE);
    desk.write("levels.jsonl", FIRST);
    desk.run("generate curve.toml").exits(0);
    desk.run("lock curve.toml --through 1").exits(0);
    let locked = desk.levels("generated");
    desk.write("levels.jsonl", format!("{}\n{SECOND}", FIRST.replace("BCAC", "CBAC")));
    desk.run("generate curve.toml").exits(0).complains("level 1 is locked");
    let after = desk.levels("generated");
    assert_eq!((&after[..1], after.len()), (&locked[..], 3));
    desk.run("verify curve.toml").exits(0);
}
