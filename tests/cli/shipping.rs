//! Nothing that has shipped, and nobody else's file, changes or vanishes without a word.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use serde_json::{Value, json};

use crate::support::{CURVE, TestDir};

fn locked() -> TestDir {
    let dir = TestDir::generated();
    dir.run("lock curve.toml --through 8").exits(0);
    dir
}

fn boards(dir: &TestDir, folder: &str) -> Vec<Value> {
    dir.levels(folder).into_iter().map(|mut entry| entry["level"].take()).collect()
}

#[test]
fn no_command_replaces_a_file_that_it_did_not_write() {
    let quest = crate::support::repo("examples/quest/lighthouse.toml");
    for (file, command) in [
        ("generated/LevelCatalog.cs", "generate curve.toml"),
        ("generated/catalogue.json", "generate curve.toml"),
        ("generated/daily/levelCatalog.ts", "daily curve.toml --date 2027-01-01 --through 2027-01-01"),
        ("generated/report.html", "report curve.toml"),
        ("shards/shard-1-of-9.jsonl", "generate curve.toml --shard 1/9 --out shards"),
        ("art.svg", "graph --game quest quest.toml --out art.svg"),
        ("art.dot", "graph --game quest quest.toml --out art.dot"),
    ] {
        let dir = TestDir::with_curve(CURVE);
        dir.copy(&quest, "quest.toml");
        dir.write(file, "{\"mine\": true}");
        dir.run(command).exits(3).complains(&format!("{file} exists, and winnable did not write it"));
        assert_eq!(
            dir.files(file.rsplit_once('/').map_or(".", |it| it.0)).len(),
            if file.contains('/') { 1 } else { 3 }
        );
        assert_eq!(dir.read(file), "{\"mine\": true}");

        fs::remove_file(dir.path(file)).unwrap();
        dir.run(command).exits(0);
        dir.write(file, dir.read(file) + "\n");
        dir.run(command).exits(0);
    }
}

#[test]
fn a_hand_written_file_is_safe_even_in_the_place_of_an_emitted_one() {
    let dir = TestDir::generated();
    let emitted = dir.read("generated/LevelCatalog.cs");
    dir.write("generated/LevelCatalog.cs", "class Mine {}");
    dir.run("generate curve.toml").exits(3).complains("did not write it");
    // Its own files are known without the catalogue, and so is a catalogue after a bad merge.
    dir.write("generated/LevelCatalog.cs", emitted);
    dir.edit("generated/catalogue.json", "  \"digests\"", "<<<<<<< ours\n  \"digests\"");
    dir.edit("curve.toml", "seed = 7", "seed = 8");
    dir.run("generate curve.toml").exits(0);
}

#[test]
fn a_lost_lock_is_reported_and_one_rename_restores_it() {
    type Lose = fn(&TestDir) -> &'static str;
    let ways: [Lose; 4] = [
        |dir| fs::remove_file(dir.path("curve.lock.json")).map(|()| "curve").unwrap(),
        |dir| {
            dir.write("moved/curve.toml", CURVE.replace("[output]", "[output]\ndir = '../generated'"));
            "moved/curve"
        },
        |dir| {
            dir.write("copy.toml", CURVE);
            "copy"
        },
        |dir| {
            dir.write("curve.csv", "");
            fs::rename(dir.path("curve.toml"), dir.path("renamed.toml")).map(|()| "renamed").unwrap()
        },
    ];
    for lose in ways {
        let dir = locked();
        let (shipped, name) = (dir.levels("generated"), lose(&dir));
        let (generate, verify) = (format!("generate {name}.toml"), format!("verify {name}.toml"));
        dir.run(&verify).exits(0).complains("had been locked");
        dir.run(&generate).exits(0).complains("had been locked");
        dir.edit(&format!("{name}.toml"), "seed = 7", "seed = 8");
        dir.run(&generate).exits(0).complains("replaces what was locked: levels 1 to 8");
        dir.run(&verify).exits(0).complains("replaced-1.json");

        fs::rename(dir.path(&format!("{name}.replaced-1.json")), dir.path(&format!("{name}.lock.json")))
            .unwrap();
        assert_eq!(dir.run(&generate).exits(0).err, "");
        assert_eq!(dir.levels("generated"), shipped);
        assert_eq!(dir.run(&verify).exits(0).err, "");
    }
}

#[test]
fn a_new_starter_refuses_to_go_on_without_its_lock() {
    let dir = TestDir::new();
    dir.run("init . --game sort").exits(0);
    dir.run("generate curve.toml").exits(0);
    dir.run("lock curve.toml --through 3").exits(0);
    let shipped = dir.files("generated");
    fs::remove_file(dir.path("curve.lock.json")).unwrap();
    dir.run("verify curve.toml").exits(1).prints("curve.lock.json is missing");
    dir.edit("curve.toml", "seed = 1", "seed = 2");
    dir.run("generate curve.toml").exits(1).complains("protect_locked");
    assert_eq!(dir.files("generated"), shipped);
    dir.run("lock curve.toml --through 3").exits(0);
    dir.run("generate curve.toml").exits(0);
}

#[test]
fn another_games_catalogue_is_named_and_a_pack_is_not_a_catalogue() {
    let dir = TestDir::generated();
    dir.run("daily curve.toml --date 2027-01-01 --out pack").exits(0);
    dir.run("lock curve.toml --through 1 --out pack").exits(3).complains("daily pack");
    dir.run("veto curve.toml 1 --out pack").exits(3).complains("daily pack");
    dir.run("generate curve.toml --out other").exits(0);
    dir.run("daily curve.toml --date 2027-01-01 --out other").exits(3).complains("would replace");
    dir.run("generate curve.toml --out pack")
        .exits(0)
        .complains("removes the levels that the pack had for 2027-01-01");
    dir.write("sudoku.toml", "game = 'sudoku'\n[[stage]]\nname = 'a'\nkeep = 1");
    dir.run("generate sudoku.toml").exits(0).complains("held 8 levels of sort");
}

#[test]
fn dates_change_only_with_a_warning_and_never_once_locked() {
    let dir = TestDir::with_curve(CURVE);
    let pack = |range: &str| dir.run(&format!("daily curve.toml --date 2027-01-{range}")).exits(0);
    pack("01 --through 2027-01-04");
    dir.edit("curve.toml", "colors = 4", "colors = 5");
    pack("03 --through 2027-01-06")
        .complains("changes the levels that the pack had for 2027-01-03, 2027-01-04")
        .complains("removes the levels that the pack had for 2027-01-01, 2027-01-02");

    let shipped = boards(&dir, "generated/daily");
    dir.edit("curve.toml", "colors = 5", "colors = 4");
    assert_eq!(pack("06 --through 2027-01-08 --extend").err, "");
    let extended = boards(&dir, "generated/daily");
    assert_eq!((&extended[..4], extended.len()), (&shipped[..], 6));

    dir.run("lock curve.toml --through 2027-01-04").exits(0);
    pack("08 --through 2027-01-09")
        .complains("removes the levels that the pack had for 2027-01-05, 2027-01-06, 2027-01-07;");
    assert_eq!(boards(&dir, "generated/daily")[..2], shipped[..2]);
    assert_eq!(pack("04 --json").json()[0]["level"], shipped[1]);
}

#[test]
fn a_level_edited_in_the_lock_file_is_measured_again() {
    // The first release's lock files have no digests.
    for has_digests in [true, false] {
        let dir = locked();
        let (before, mut lock) = (dir.levels("generated"), dir.read_json("curve.lock.json"));
        lock["levels"][7]["level"]["tubes"].as_array_mut().unwrap().push("".into());
        lock.as_object_mut().unwrap().retain(|key, _| has_digests || key != "measured");
        dir.write("curve.lock.json", lock.to_string());
        dir.run("verify curve.toml").exits(1);
        let ran = dir.run("generate curve.toml").exits(0).complains("level 8 was edited in the lock file");
        assert_eq!(ran.err.lines().count(), 1);

        let after = dir.levels("generated");
        dir.write("edited.json", after[7]["level"].to_string());
        let budget = &before[7]["metrics"]["budget"];
        let truth = dir
            .run(&format!("analyze --game sort edited.json --json --bot-runs 40 --budget {budget}"))
            .json();
        assert_eq!(after[7]["metrics"]["pass_rate"], truth[0]["metrics"]["pass_rate"]);
        assert!(
            after[7]["metrics"]["pass_rate"] != before[7]["metrics"]["pass_rate"]
                && after[..7] == before[..7]
        );
        dir.run("verify curve.toml").exits(0);
        assert_eq!(dir.run("generate curve.toml").exits(0).err, "");
    }
}

#[test]
fn copies_of_a_level_can_be_locked_and_vetoed() {
    let stage =
        "name = 'a'\nkeep = 8\nparams = { colors = 2, capacity = 3 }\nallow = ['trivial', 'duplicate']";
    let dir = TestDir::with_curve(&format!("game = 'sort'\n[[stage]]\n{stage}"));
    dir.run("generate curve.toml").exits(0);
    let before = dir.levels("generated");
    dir.run("lock curve.toml --through 3").exits(0);
    dir.run("generate curve.toml").exits(0);
    assert_eq!(dir.levels("generated"), before);
    dir.run("veto curve.toml 5").exits(0);
    dir.run("generate curve.toml").exits(0);
    let after = dir.levels("generated");
    assert_eq!((0..8).filter(|&place| after[place] != before[place]).collect::<Vec<_>>(), [4]);
    assert!(dir.read_json("curve.lock.json")["vetoes"][0]["seed"].is_u64());
    dir.run("verify curve.toml").exits(0);
}

#[test]
fn any_edit_of_a_locked_hand_made_level_gets_a_warning() {
    let dir =
        TestDir::with_curve("game = 'sort'\n[[stage]]\nname = 'a'\nfiles = 'one.json'\nallow = ['trivial']");
    let level = r#"{"tubes": ["ABAB", "BABA", "", ""], "capacity": 4, "budget": 12}"#;
    dir.write("one.json", level);
    dir.run("generate curve.toml").exits(0);
    dir.run("lock curve.toml --through 1").exits(0);
    assert_eq!(dir.run("generate curve.toml").exits(0).err, "");
    for (old, new) in [("12", "14"), (", \"budget\": 12", ""), ("\"ABAB\", \"BABA\"", "\"BABA\", \"ABAB\"")] {
        dir.write("one.json", level.replace(old, new));
        dir.run("generate curve.toml").exits(0).complains("level 1 is locked and ships as it was");
        assert_eq!(boards(&dir, "generated")[0]["budget"], 12);
    }
}

#[test]
fn a_renamed_stage_gets_a_warning_whose_advice_works() {
    let dir = locked();
    let shipped = boards(&dir, "generated");
    dir.edit("curve.toml", "\"easy\"", "\"gentle\"");
    dir.run("generate curve.toml").exits(0).complains("no stage `easy`, under which it locks levels 1 to 4");
    dir.write("curve.lock.json", dir.read("curve.lock.json").replace("\"easy\"", "\"gentle\""));
    assert_eq!(dir.run("generate curve.toml").exits(0).err, "");
    assert_eq!(boards(&dir, "generated"), shipped);
}

#[test]
fn a_name_that_only_looks_the_same_gets_a_warning() {
    for retyped in ["cafe\u{301} au lait", "café\u{a0}au lait", "café au lait "] {
        let dir = TestDir::with_curve(&CURVE.replace("easy", "café au lait"));
        assert_eq!(dir.run("generate curve.toml").exits(0).err, "");
        dir.edit("curve.toml", "café au lait", retyped);
        dir.run("generate curve.toml")
            .exits(0)
            .complains("only look the same")
            .complains("unusual space or accent");
        dir.edit("curve.toml", retyped, "café au lait");
        dir.run("generate curve.toml").exits(0).complains("only look the same");
    }
}

#[test]
fn a_veto_whose_output_cannot_be_written_is_not_stored() {
    let dir = TestDir::generated();
    fs::remove_file(dir.path("generated/levelCatalog.ts")).unwrap();
    fs::create_dir(dir.path("generated/levelCatalog.ts")).unwrap();
    let before = dir.files("generated");
    dir.run("veto curve.toml 2").exits(1).complains("cannot write");
    assert!(dir.files("generated") == before && dir.files(".").len() == 1);
}

#[test]
fn of_commands_that_overlap_each_holds_or_refuses() {
    let dir = TestDir::generated();
    let commands =
        ["veto curve.toml 7 --no-cache", "veto curve.toml 8 --no-cache", "lock curve.toml --through 2"];
    let running = commands
        .map(|command| dir.command(command).stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap());
    let succeeded = running.map(|child| {
        let output = child.wait_with_output().unwrap();
        assert!(
            output.status.success()
                || String::from_utf8_lossy(&output.stderr).contains("while this command ran")
        );
        output.status.success()
    });
    let lock = dir.read_json("curve.lock.json");
    let is_vetoed =
        |number: u32| lock["vetoes"].as_array().unwrap().iter().any(|veto| veto["number"] == number);
    assert_eq!([is_vetoed(7), is_vetoed(8), lock["levels"][1].is_object()], succeeded);
    dir.run("verify curve.toml").exits(0);
}

#[cfg(unix)]
#[test]
fn links_are_followed() {
    use std::os::unix::fs::symlink;
    let dir = TestDir::generated();
    symlink("generated", dir.path("link")).unwrap();
    dir.run("daily curve.toml --date 2027-01-01 --out link").exits(3).complains("would replace");

    symlink("kept/locks.json", dir.path("curve.lock.json")).unwrap();
    dir.run("lock curve.toml --through 2").exits(0);
    dir.run("lock curve.toml --through 3").exits(0);
    assert!(
        dir.path("curve.lock.json").is_symlink() && dir.read_json("kept/locks.json")["levels"][2].is_object()
    );

    fs::remove_file(dir.path("kept/locks.json")).unwrap();
    dir.edit("curve.toml", "seed = 7", "seed = 8");
    dir.run("generate curve.toml").exits(0).complains("replaces what was locked: levels 1 to 3");
}

#[test]
fn a_cancelled_mcp_call_stops_and_writes_nothing() {
    let curve = "game = 'sort'\n[[stage]]\nname = 'a'\nkeep = 2\nparams = { colors = 3 }\nrequire = { moves = { min = 20 } }\n";
    let dir = TestDir::with_curve(curve);
    let mut server = dir.command("mcp").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let (mut input, mut replies) =
        (server.stdin.take().unwrap(), BufReader::new(server.stdout.take().unwrap()).lines());
    let mut send = |mut message: Value| {
        message["jsonrpc"] = "2.0".into();
        writeln!(input, "{message}").unwrap();
    };
    let client = json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}});
    send(json!({"id": 0, "method": "initialize", "params": client}));
    replies.next().unwrap().unwrap();
    send(json!({"method": "notifications/initialized"}));

    // The same work on a copy starts later. Once that has written its file, so would the first have.
    dir.write("copy.toml", curve);
    let tune = |id, curve| json!({"id": id, "method": "tools/call", "params": {"name": "tune", "arguments": {"curve": curve, "write": true}}});
    send(tune(1, "curve.toml"));
    send(json!({"method": "notifications/cancelled", "params": {"requestId": 1}}));
    for id in [2, 3] {
        send(tune(id, "copy.toml"));
        replies.find(|reply| reply.as_ref().unwrap().contains(&format!("\"id\":{id}"))).unwrap().unwrap();
    }
    server.kill().unwrap();
    server.wait().unwrap();
    assert!(dir.read("copy.toml") != curve && dir.read("curve.toml") == curve);
}
