//! Installing as a stranger would, outside the checkout.

use std::process::Command;

use crate::support::{Desk, Ran, repo};

/// Installs with these arguments, and has the new binary make a catalogue of every game and a
/// starter in every language.
fn install_and_use(desk: &Desk, source: &[&str]) {
    let mut install = Command::new(env!("CARGO"));
    // A folder that outlives the test, so that the dependencies are built once.
    install
        .args(["install", "--debug", "--locked", "--root", "."])
        .args(source)
        .arg("--target-dir")
        .arg(repo("target/install"));
    Ran::of(install.current_dir(desk.path(""))).exits(0);
    let installed = desk.path("bin/winnable");
    let run = |arguments: &[&str]| desk.tool(installed.to_str().unwrap(), arguments).exits(0).out;
    let games = run(&["games"]);
    assert_eq!(games, desk.run("games").out);
    for game in games.lines().filter_map(|line| line.split(' ').next()) {
        run(&["init", game, "--game", game]);
        run(&["generate", game]);
        run(&["report", game]);
    }
    for language in ["typescript", "python", "csharp", "rust"] {
        run(&["init", language, "--language", language]);
    }
}

#[test]
#[ignore = "slow: `make release-check`"]
fn from_git() {
    install_and_use(&Desk::new(), &["--git", &format!("file://{}", repo("").display()), "winnable"]);
}

#[test]
#[ignore = "slow: `make release-check`"]
fn from_the_package_archive() {
    let (desk, name) = (Desk::new(), format!("winnable-{}", env!("CARGO_PKG_VERSION")));
    let mut package = Command::new(env!("CARGO"));
    package
        .args(["package", "--locked", "--no-verify", "--allow-dirty", "--target-dir"])
        .arg(desk.path("target"));
    Ran::of(package.current_dir(repo(""))).exits(0);
    desk.tool("tar", &["xzf", &format!("target/package/{name}.crate")]).exits(0);
    install_and_use(&desk, &["--path", &name]);
}
