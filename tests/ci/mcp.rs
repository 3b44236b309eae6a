//! `winnable mcp`, called by the protocol's own TypeScript client.

use serde_json::json;

use crate::support::{TestDir, WINNABLE, repo};

#[test]
fn a_real_client_gets_what_the_command_line_prints() {
    let dir = TestDir::generated();
    let level = json!({"tubes": ["CABC", "BABB", "ACAC", ""], "capacity": 4, "rule": "pour"});
    dir.write("stuck.json", level.to_string());
    dir.write("first.json", dir.levels("generated")[0].to_string());
    let calls = [
        ("solve", json!({"game": "sort", "level": level}), "solve --game sort stuck.json"),
        (
            "solve",
            json!({"curve": "curve.toml", "file": "first.json", "prove": true, "max_states": 5}),
            "solve --game sort first.json --prove --max-states 5",
        ),
        ("analyze", json!({"game": "sort", "file": "first.json"}), "analyze --game sort first.json"),
        ("verify", json!({"curve": "curve.toml"}), "verify curve.toml"),
        ("tune", json!({"curve": "curve.toml"}), "tune curve.toml"),
    ];
    let mut asked: Vec<_> =
        calls.iter().map(|(name, arguments, _)| json!({"name": name, "arguments": arguments})).collect();
    asked.push(json!({"name": "solve", "arguments": {"game": "sort", "file": "-"}}));
    asked.push(json!({"name": "solve", "arguments": {"engine": "true", "level": level}}));
    let client = repo("tests/ci/mcp_client.mjs");
    let results =
        dir.tool("node", &[client.to_str().unwrap(), WINNABLE, &json!(asked).to_string()]).exits(0).json();

    assert_eq!(results[0], json!(["solve", "analyze", "verify", "tune"]));
    for ((_, _, command), result) in calls.iter().zip(&results[1..]) {
        let ran = dir.run(&format!("{command} --json"));
        let (printed, served) = (&ran.json()[0], &result["structuredContent"]);
        assert_eq!(served["exit"], ran.exit);
        for key in ["status", "headline", "solution", "metrics"] {
            assert_eq!(served[key], printed[key], "{command}");
        }
    }
    for refused in &results[6..8] {
        assert_eq!((&refused["isError"], &refused["structuredContent"]["exit"]), (&json!(true), &json!(3)));
    }
}
