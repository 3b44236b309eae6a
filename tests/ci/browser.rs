//! The report and the studio in headless browsers. Each script under `browser/` works in an empty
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

#[test]
fn solutions_can_be_followed_and_the_page_is_accessible() {
    drive("page.mjs");
}

#[test]
fn every_game_is_played_with_a_mouse_and_with_touch() {
    drive("play.mjs");
}

#[test]
fn levels_are_edited_and_a_save_loses_nothing() {
    drive("design.mjs");
}

#[test]
fn it_works_in_firefox() {
    drive("firefox.mjs");
}
