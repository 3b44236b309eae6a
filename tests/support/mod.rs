//! What tests of the binary share: a folder to work in, and the check of levels with known answers.

// Each test crate uses its own part of this.
#![allow(dead_code)]

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

pub const WINNABLE: &str = env!("CARGO_BIN_EXE_winnable");

/// A curve that generates in a moment.
pub const CURVE: &str = r#"game = "sort"
seed = 7

[output]
templates = ["typescript", "csharp"]

[defaults]
keep = 4
bot = { runs = 40 }

[[stage]]
name = "easy" # the first
params = { colors = 4 }
allow = ["trivial"]
require = { pass_rate = { min = 0.7 } }

[[stage]]
name = "harder"
params = { colors = 6 }
require = { moves = { min = 16, max = 22 } }
"#;

/// A path in the repository.
pub fn repo(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// A temporary folder in which commands run.
pub struct Desk(tempfile::TempDir);

#[derive(Debug)]
pub struct Ran {
    pub exit: i32,
    pub out: String,
    pub err: String,
}

impl Desk {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// With this text as its `curve.toml`.
    pub fn with_curve(curve: &str) -> Self {
        let desk = Self::new();
        desk.write("curve.toml", curve);
        desk
    }

    /// With [`CURVE`] generated.
    pub fn generated() -> Self {
        let desk = Self::with_curve(CURVE);
        desk.run("generate curve.toml").exits(0);
        desk
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// Replaces the first `old` in a file.
    pub fn edit(&self, name: &str, old: &str, new: &str) {
        let text = self.read(name);
        assert!(text.contains(old), "{name} has no {old}");
        self.write(name, text.replacen(old, new, 1));
    }

    /// Copies a file or a folder in.
    pub fn copy(&self, from: &Path, name: &str) {
        match fs::read_dir(from) {
            Ok(entries) => entries
                .flatten()
                .for_each(|it| self.copy(&it.path(), &format!("{name}/{}", it.file_name().display()))),
            Err(_) => self.write(name, fs::read(from).unwrap()),
        }
    }

    /// The files of a folder, by name.
    pub fn files(&self, dir: &str) -> BTreeMap<String, String> {
        files(&self.path(dir))
    }

    pub fn levels(&self, dir: &str) -> Vec<Value> {
        let catalogue: Value = serde_json::from_str(&self.read(&format!("{dir}/catalogue.json"))).unwrap();
        catalogue["levels"].as_array().unwrap().clone()
    }

    /// `winnable` with these arguments, which are split as a shell would split them.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(WINNABLE);
        command.args(shlex::split(arguments).unwrap()).current_dir(self.0.path());
        command
    }

    pub fn run(&self, arguments: &str) -> Ran {
        Ran::of(&mut self.command(arguments))
    }

    /// Another program, in this folder.
    pub fn tool(&self, program: &str, arguments: &[&str]) -> Ran {
        Ran::of(Command::new(program).args(arguments).current_dir(self.0.path()))
    }
}

pub fn files(dir: &Path) -> BTreeMap<String, String> {
    let entries = fs::read_dir(dir).unwrap().flatten().filter(|entry| entry.path().is_file());
    entries
        .map(|it| (it.file_name().into_string().unwrap(), fs::read_to_string(it.path()).unwrap()))
        .collect()
}

impl Ran {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap_or_else(|error| panic!("cannot run {command:?}: {error}"));
        let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
        Self {
            exit: output.status.code().unwrap_or(-1),
            out: text(&output.stdout),
            err: text(&output.stderr),
        }
    }

    #[track_caller]
    pub fn exits(self, exit: i32) -> Self {
        assert_eq!(self.exit, exit, "\n{}\n{}", self.out, self.err);
        self
    }

    /// Asserts that standard output has these words.
    #[track_caller]
    pub fn prints(self, words: &str) -> Self {
        assert!(self.out.contains(words), "no `{words}` in:\n{}\n{}", self.out, self.err);
        self
    }

    /// Asserts that standard error has these words.
    #[track_caller]
    pub fn complains(self, words: &str) -> Self {
        assert!(self.err.contains(words), "no `{words}` in:\n{}", self.err);
        self
    }

    pub fn json(&self) -> Vec<Value> {
        self.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}

/// Solves a file of levels under default limits and the `flags`, and pairs each level's `expect`
/// with its result.
pub fn solve_cases(game: &str, file: &Path, flags: &[&str]) -> Vec<(Value, Value)> {
    let ran = Ran::of(Command::new(WINNABLE).args(["solve", "--json", "--game", game]).arg(file).args(flags));
    let (text, results) = (fs::read_to_string(file).unwrap(), ran.json());
    assert!(!results.is_empty() && results.len() == text.lines().count(), "{}", ran.err);
    text.lines()
        .map(|line| serde_json::from_str::<Value>(line).unwrap()["expect"].clone())
        .zip(results)
        .collect()
}

/// Asserts that each level of a file gets the status, the optimum and the rest that it expects.
pub fn check_cases(game: &str, file: &Path) {
    for (line, (expect, result)) in solve_cases(game, file, &[]).iter().enumerate() {
        let keys = ["status", "shortest", "unique", "guess_free", "grade"]
            .into_iter()
            .filter(|key| expect.get(key).is_some());
        let (wanted, got): (Vec<_>, Vec<_>) = keys.map(|key| (&expect[key], &result[key])).unzip();
        assert!(
            !wanted.is_empty() && wanted == got,
            "{}:{}: {expect} but {result}",
            file.display(),
            line + 1
        );
    }
}

/// Asserts that a proof of each sort level counts the states and the dead ones that it expects.
pub fn check_sort_proofs(file: &Path) {
    for (expect, result) in
        solve_cases("sort", file, &["--prove"]).iter().filter(|(expect, _)| expect["dead"].is_u64())
    {
        let status = if expect["status"] == "solved" && expect["dead"] != 0 {
            &"softlocks".into()
        } else {
            &expect["status"]
        };
        assert_eq!(
            (&result["status"], &result["reachable"], &result["dead"]),
            (status, &expect["states"], &expect["dead"])
        );
    }
}
