//! A dense swap level with nine swaps, in a process to which the system refuses more than 1 GB.

use assert_cmd::Command;
use serde_json::{Value, json};

#[test]
fn a_dense_swap_level_gets_three_stars_within_a_gigabyte() {
    let grid = ["daebab", "cdcede", "cebbdd", "ebbcae", "cedcbe", "beadca"];
    let script = r#"ulimit -d 1000000 && exec "$0" solve --game swap --threads 1 --json -"#;
    let run = Command::new("bash")
        .args(["-c", script, env!("CARGO_BIN_EXE_winnable")])
        .write_stdin(json!({"grid": grid, "target": 29, "budget": 9}).to_string())
        .assert();
    let result: Value = serde_json::from_slice(&run.success().get_output().stdout).unwrap();
    assert_eq!(result["shortest"], 7);
    assert_eq!(result["solution"].as_array().unwrap().len(), 7);
}
