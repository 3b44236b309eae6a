//! Games in other processes and other languages: the adapters, the starters and the examples.

mod broken;
mod examples;
mod starters;
mod stories;
mod values;

use std::fs;
use std::path::Path;
use std::time::Duration;

use assert_cmd::Command;
use serde_json::Value;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// How a command ended.
#[derive(Debug)]
struct Ran {
    exit: i32,
    out: String,
    /// Standard output and then standard error.
    said: String,
}

impl Ran {
    #[track_caller]
    fn exits(self, exit: i32) -> Self {
        assert_eq!(self.exit, exit, "{}", self.said);
        self
    }

    #[track_caller]
    fn says(self, words: &str) -> Self {
        assert!(self.said.contains(words), "wanted `{words}` in:\n{}", self.said);
        self
    }

    fn lines(&self) -> Vec<Value> {
        self.out.lines().map(|line| serde_json::from_str(line).expect(&self.said)).collect()
    }
}

fn run(dir: impl AsRef<Path>, command: &[&str], input: &str) -> Ran {
    let program = if command[0] == "winnable" { env!("CARGO_BIN_EXE_winnable") } else { command[0] };
    let mut child = Command::new(program);
    child.args(&command[1..]).current_dir(dir).write_stdin(input).timeout(Duration::from_secs(900));
    let output = child.output().unwrap_or_else(|error| panic!("cannot run {program}: {error}"));
    let out = String::from_utf8_lossy(&output.stdout).into_owned();
    let said = format!("{out}{}", String::from_utf8_lossy(&output.stderr));
    Ran { exit: output.status.code().unwrap_or(-1), out, said }
}

/// The levels of the catalogue in a folder.
fn levels(dir: &Path) -> Vec<Value> {
    let catalogue: Value = serde_json::from_slice(&fs::read(dir.join("catalogue.json")).unwrap()).unwrap();
    catalogue["levels"].as_array().unwrap().clone()
}

/// Builds a C# project of this repository, and returns the command that runs it.
fn built(project: &str, name: &str) -> Vec<String> {
    let out = format!("{}/{name}", env!("CARGO_TARGET_TMPDIR"));
    run(ROOT, &["dotnet", "build", project, "--artifacts-path", &out, "-o", &out], "").exits(0);
    vec!["dotnet".to_owned(), format!("{out}/{name}.dll")]
}

/// A command as `--engine` takes it.
fn quoted(words: &[String]) -> String {
    shlex::try_join(words.iter().map(String::as_str)).unwrap()
}
