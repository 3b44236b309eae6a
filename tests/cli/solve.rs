//! `solve`, `replay` and `analyze`.

use std::process::Stdio;

use crate::support::{Ran, TestDir, repo};

/// Won in 9 moves, and never lost.
const SAFE: &str = r#"{"tubes": ["BCAC", "ABCC", "ABAB", "", ""], "capacity": 4, "rule": "pour"}"#;
const STUCK: &str = r#"{"tubes": ["CABC", "BABB", "ACAC", ""], "capacity": 4, "rule": "pour"}"#;
/// Can be won, and can be lost.
const RISKY: &str = r#"{"tubes": ["LDLC", "BIAD", "EIIL", "KGCJ", "JDFE", "FFHI", "CAEK", "GFLK", "AGJA", "KBDG", "HHHB", "EBJC", "", ""], "capacity": 4, "rule": "pour"}"#;

fn dir(levels: &[&str]) -> TestDir {
    let dir = TestDir::new();
    dir.write("l.jsonl", levels.join("\n"));
    dir
}

fn statuses(ran: &Ran) -> Vec<String> {
    ran.json().iter().map(|result| result["status"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn results_come_in_order_and_the_worst_decides_the_exit() {
    let dir = dir(&[RISKY, STUCK, SAFE]);
    assert_eq!(
        statuses(&dir.run("solve --game sort l.jsonl --json").exits(1)),
        ["solved", "impossible", "solved"]
    );
    assert_eq!(
        statuses(&dir.run("solve --game sort l.jsonl --json --prove").exits(1)),
        ["softlocks", "impossible", "solved"]
    );
    let ran = dir.run("solve --game sort l.jsonl --json --prove --max-states 500").exits(2);
    assert_eq!(statuses(&ran), ["truncated", "impossible", "solved"]);
    let stdin = Stdio::from(std::fs::File::open(dir.path("l.jsonl")).unwrap());
    Ran::of(dir.command("solve --game sort -").stdin(stdin)).exits(1).prints("standard input:2: impossible");
}

#[test]
fn each_limit_truncates_and_names_its_flag() {
    let dir = dir(&[RISKY]);
    for limit in ["--max-states 100", "--max-memory 100KB", "--max-time 0.000001"] {
        let flag = limit.split(' ').next().unwrap();
        dir.run(&format!("solve --game sort l.jsonl --prove {limit}"))
            .exits(2)
            .prints("truncated")
            .prints(flag);
    }
}

#[test]
fn a_softlock_path_replays_and_ends_where_no_win_is_left() {
    let dir = dir(&[RISKY]);
    let proof = dir.run("solve --game sort l.jsonl --prove --json").json().remove(0);
    let path: Vec<String> = serde_json::from_value(proof["softlocks"][0]["path"].clone()).unwrap();
    dir.run("solve --game sort l.jsonl --prove").prints(&path.join(" "));
    for moves in [
        format!("'{}'", path.join(" ")),
        format!("'{}'", path.join("' '")),
        format!("'{}'", proof["softlocks"][0]["path"]),
    ] {
        dir.run(&format!("replay --game sort l.jsonl {moves}")).exits(0).prints(&format!(
            "{}. {}",
            path.len(),
            path[path.len() - 1]
        ));
    }
    dir.run(&format!("solve --game sort l.jsonl --after '{}'", path.join(" "))).exits(1).prints("impossible");
    dir.run(&format!("solve --game sort l.jsonl --after '{}'", path[..path.len() - 1].join(","))).exits(0);
    dir.run("solve --game sort l.jsonl --after '0>1'").exits(3).complains("`0>1` is not legal");
    dir.run("replay --game sort l.jsonl '0>12 0>1'").exits(1).prints("at move 2");
    dir.run("replay --game sort l.jsonl").exits(0).prints("Won in 36 moves");
}

#[test]
fn a_cross_check_exits_by_agreement_and_not_by_status() {
    let dir = dir(&[SAFE, STUCK]);
    dir.run("solve --game sort l.jsonl --cross-check").exits(0).prints("cross-check: the same");
    dir.run("solve --game sort l.jsonl --cross-check --prove").exits(0);
    dir.run("solve --game sort l.jsonl --cross-check --max-states 100").exits(2).prints("too big to compare");
}

#[test]
fn analyze_agrees_with_the_catalogue_and_measures_helpers() {
    let dir = TestDir::generated();
    let analyzed =
        dir.run("analyze --game sort generated/catalogue.json --json --bot-runs 40").exits(0).json();
    for (entry, result) in dir.levels("generated").iter().zip(&analyzed) {
        for (name, value) in entry["metrics"].as_object().unwrap() {
            assert_eq!(&result["metrics"][name], value, "{name}");
        }
    }
    let total =
        |name: &str| analyzed.iter().map(|result| result["metrics"][name].as_f64().unwrap()).sum::<f64>();
    assert!(total("undo_gain") > 0.0 && total("pass_rate_spare_tube") > 0.0);
}

#[test]
fn a_closed_pipe_ends_a_command_quietly() {
    let (dir, (reader, writer)) = (TestDir::new(), std::io::pipe().unwrap());
    drop(reader);
    let ran = Ran::of(dir.command("solve --game sort").arg(repo("tests/cases/sort.jsonl")).stdout(writer));
    assert_eq!(ran.exits(141).err, "");
}
