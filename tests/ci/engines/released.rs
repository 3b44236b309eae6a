//! Games that were written on the adapters of release 0.1.0, run by today's binary.

use crate::support::{Desk, RELEASE};

/// `own_test` is the starter's test, in which the adapter replays the catalogue.
fn check(language: &str, own_test: &str) {
    let desk = Desk::copy_of(&format!("{RELEASE}/adapters/{language}"));
    let stored = desk.levels("generated");
    desk.run("verify curve.toml").exits(0);
    desk.run("conform curve.toml").exits(0);

    std::fs::remove_dir_all(desk.path("generated")).unwrap();
    desk.run("generate curve.toml").exits(0);
    assert_eq!(desk.levels("generated").len(), stored.len());
    desk.shell(own_test).exits(0);
}

#[test]
fn python() {
    check("python", "python3 -m unittest");
}

#[test]
fn javascript() {
    check("javascript", "npm test");
}

#[test]
fn typescript() {
    check("typescript", "npm test");
}

#[test]
fn csharp() {
    check("csharp", "dotnet run -- generated/catalogue.json");
}
