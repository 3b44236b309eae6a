//! Games that were written on the adapters of release 0.1.0, run by today's binary.

use crate::support::{RELEASE, TestDir};

/// `own_test` is the starter's test, in which the adapter replays the catalogue.
fn check(language: &str, own_test: &str) {
    let dir = TestDir::copy_of(&format!("{RELEASE}/adapters/{language}"));
    let stored = dir.levels("generated");
    dir.run("verify curve.toml").exits(0);
    dir.run("conform curve.toml").exits(0);

    std::fs::remove_dir_all(dir.path("generated")).unwrap();
    dir.run("generate curve.toml").exits(0);
    assert_eq!(dir.levels("generated").len(), stored.len());
    dir.shell(own_test).exits(0);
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
