//! The report and the studio in headless Chromium. Each script under `browser/` works in an empty
//! folder, and fails on any error in the page's console.

use crate::support::{TestDir, WINNABLE, repo};

fn drive(script: &str) {
    let script = repo("tests/ci/browser").join(script);
    TestDir::new().tool("node", &["--test-reporter=spec", script.to_str().unwrap(), WINNABLE]).exits(0);
}

#[test]
fn the_report_works_offline() {
    drive("report.mjs");
}

#[test]
fn the_studio_follows_its_curve_and_plays_by_the_rules() {
    drive("studio.mjs");
}
