//! The story flags, and `graph`.

use crate::support::{TestDir, repo};

fn dir() -> TestDir {
    let dir = TestDir::new();
    dir.copy(&repo("examples/quest"), ".");
    dir
}

#[test]
fn a_softlock_replays_into_a_game_that_cannot_be_won() {
    let dir = dir();
    dir.run("solve --game quest lighthouse.toml").exits(0).prints("no proof");
    let proof = dir.run("solve --game quest lighthouse.toml --prove --json").exits(1).json();
    let path = &proof[0]["softlocks"][0]["path"];
    dir.run(&format!("replay --game quest lighthouse.toml '{path}'"))
        .exits(0)
        .prints("Not won after 3 moves");
    dir.run(&format!("solve --game quest lighthouse.toml --after '{path}'")).exits(1).prints("impossible");
    dir.run("solve --game quest lighthouse.toml --prove --cross-check").exits(0).prints("the same");
}

#[test]
fn the_flags_reach_the_story() {
    let dir = dir();
    let solve = |flags: &str| {
        dir.run(&format!("solve --game quest museum.toml --json {flags}")).exits(0).json().remove(0)
    };
    assert_eq!(solve("--chapters")["chapters"].as_array().unwrap().len(), 3);
    assert_eq!(solve("--prove --world flicker")["world"], "flicker");
    assert_eq!(solve("--no-folds --goal inside")["shortest"], 1);
    assert_eq!(
        solve("--prove --no-folds=liveness,holders")["folds"],
        serde_json::json!(["regions (4 free exits)"])
    );
    assert!(
        solve("--prove --interchangeable")["reachable"].as_u64() < solve("--prove")["reachable"].as_u64()
    );
    assert!(solve("--profile")["profile"][0]["factor"].as_f64() > Some(2.0));
    let moves = "'signal: power back; lookout: Pocket a postcard'";
    dir.run(&format!("replay --game quest museum.toml --from 'lights out' --goal souvenir {moves}"))
        .exits(0)
        .prints("Won in 2 moves");
}

#[test]
fn a_name_that_the_story_lacks_is_bad_input() {
    let dir = dir();
    dir.run("solve --game quest museum.toml --from 'light out'")
        .exits(3)
        .complains("did you mean `lights out`?");
    dir.run("replay --game quest museum.toml --goal souvenirs")
        .exits(3)
        .complains("did you mean `souvenir`?");
    dir.run("solve --game quest museum.toml --prove --world flickr")
        .exits(3)
        .complains("did you mean `flicker`?");
    dir.run("solve --game quest lighthouse.toml --chapters").exits(3).complains("no chapters");
    dir.write("sort.json", r#"{"tubes": ["AB", "BA", ""], "capacity": 2, "rule": "pour"}"#);
    dir.run("solve --game sort sort.json --chapters").exits(3).complains("no story");
    dir.run("graph --game sort sort.json").exits(3).complains("no puzzle graph");
}

#[test]
fn the_graph_takes_its_format_from_the_file() {
    let dir = dir();
    dir.run("graph --game quest lighthouse.toml").exits(0).prints("digraph");
    dir.run("graph --game quest lighthouse.toml --out g.svg").exits(0);
    assert!(dir.read("g.svg").contains(">Oil the hinges</text>"));
    dir.run("graph --game quest lighthouse.toml --out g.png").exits(3).complains("--format");
}
