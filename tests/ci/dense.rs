//! A dense swap level with nine swaps, in a process to which the system refuses more than 1 GB.

use serde_json::json;

use crate::support::{TestDir, WINNABLE};

#[test]
fn a_dense_swap_level_gets_three_stars_within_a_gigabyte() {
    let grid = ["daebab", "cdcede", "cebbdd", "ebbcae", "cedcbe", "beadca"];
    let dir = TestDir::new();
    dir.write("level.json", json!({"grid": grid, "target": 29, "budget": 9}).to_string());
    let script = r#"ulimit -d 1000000 && exec "$0" solve --game swap --threads 1 --json level.json"#;
    let result = dir.tool("bash", &["-c", script, WINNABLE]).exits(0).json().remove(0);
    assert_eq!(result["shortest"], 7);
    assert_eq!(result["solution"].as_array().unwrap().len(), 7);
}
