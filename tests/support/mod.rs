//! The harness of every test suite: a folder to run commands in, assertions on how they ended, and
//! the check of levels with known answers.

// Each test crate uses its own part of this.
#![allow(dead_code)]

use std::collections::BTreeMap;
use std::fs;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use serde_json::Value;

pub const WINNABLE: &str = env!("CARGO_BIN_EXE_winnable");

/// The frozen files of the first release, from the root of the repository.
pub const RELEASE: &str = "tests/fixtures/release-0.1.0";

/// A command that runs for longer than this has hung.
const TIMEOUT: Duration = Duration::from_secs(900);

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

/// The names of the built-in games.
pub fn game_names() -> Vec<String> {
    let games = TestDir::new().run("games").exits(0).out;
    games.lines().filter_map(|line| line.split(' ').next()).map(str::to_owned).collect()
}

/// Parses a text that has a JSON value on each line.
#[track_caller]
pub fn json_lines(text: &str) -> Vec<Value> {
    let parse = |line| serde_json::from_str(line).unwrap_or_else(|error| panic!("{error}: {line:.300}"));
    text.lines().map(parse).collect()
}

/// A folder in which commands run.
pub struct TestDir {
    dir: PathBuf,
    /// Deletes a temporary folder when it is dropped.
    _temporary: Option<tempfile::TempDir>,
}

/// How a command ended, and what it printed. `exit` is -1 if a signal killed it.
#[derive(Debug)]
pub struct Ran {
    pub exit: i32,
    pub out: String,
    pub err: String,
}

impl TestDir {
    /// An empty, temporary folder.
    pub fn new() -> Self {
        let temporary = tempfile::tempdir().unwrap();
        Self { dir: temporary.path().to_owned(), _temporary: Some(temporary) }
    }

    /// A folder that outlives the test. It is made if it does not exist.
    pub fn at(dir: PathBuf) -> Self {
        fs::create_dir_all(&dir).unwrap();
        Self { dir, _temporary: None }
    }

    /// The root of the repository.
    pub fn in_repo() -> Self {
        Self::at(repo(""))
    }

    /// A temporary copy of a folder of the repository.
    pub fn copy_of(folder: &str) -> Self {
        let test_dir = Self::new();
        test_dir.copy(&repo(folder), ".");
        test_dir
    }

    /// With this text as its `curve.toml`.
    pub fn with_curve(curve: &str) -> Self {
        let test_dir = Self::new();
        test_dir.write("curve.toml", curve);
        test_dir
    }

    /// With [`CURVE`] generated.
    pub fn generated() -> Self {
        let test_dir = Self::with_curve(CURVE);
        test_dir.run("generate curve.toml").exits(0);
        test_dir
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.dir.join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn read_json(&self, name: &str) -> Value {
        serde_json::from_str(&self.read(name)).unwrap()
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
        self.read_json(&format!("{dir}/catalogue.json"))["levels"].as_array().unwrap().clone()
    }

    /// `winnable` with these arguments, which are split as a shell would split them.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(WINNABLE);
        command.args(shlex::split(arguments).unwrap()).current_dir(&self.dir);
        command
    }

    pub fn run(&self, arguments: &str) -> Ran {
        self.run_with_input(arguments, "")
    }

    pub fn run_with_input(&self, arguments: &str, input: &str) -> Ran {
        Ran::with_input(&mut self.command(arguments), input)
    }

    /// Another program, in this folder.
    pub fn tool(&self, program: &str, arguments: &[&str]) -> Ran {
        Ran::with_input(Command::new(program).args(arguments).current_dir(&self.dir), "")
    }

    /// A line of `sh`, in this folder.
    pub fn shell(&self, line: &str) -> Ran {
        self.tool("sh", &["-c", line])
    }

    /// Cargo, in this folder. It has no timeout, since it may wait for another test's build.
    pub fn cargo(&self, arguments: &[&str]) -> Ran {
        Ran::of(Command::new(env!("CARGO")).args(arguments).current_dir(&self.dir))
    }
}

pub fn files(dir: &Path) -> BTreeMap<String, String> {
    let entries = fs::read_dir(dir).unwrap().flatten().filter(|entry| entry.path().is_file());
    entries
        .map(|it| (it.file_name().into_string().unwrap(), fs::read_to_string(it.path()).unwrap()))
        .collect()
}

/// Reads a pipe to its end on another thread, so that the writer never blocks.
fn drain(mut pipe: impl Read + Send + 'static) -> JoinHandle<Vec<u8>> {
    thread::spawn(move || {
        let mut bytes = Vec::new();
        pipe.read_to_end(&mut bytes).unwrap();
        bytes
    })
}

impl Ran {
    /// Runs a command as it is set up, for as long as it takes.
    pub fn of(command: &mut Command) -> Self {
        Self::from_output(&command.output().unwrap_or_else(|error| panic!("cannot run {command:?}: {error}")))
    }

    /// Runs a command with this standard input. If it hangs, it is killed and the test fails.
    pub fn with_input(command: &mut Command, input: &str) -> Self {
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.spawn().unwrap_or_else(|error| panic!("cannot run {command:?}: {error}"));
        let (mut stdin, input) = (child.stdin.take().unwrap(), input.to_owned());
        // The write may fail: a command need not read its input.
        thread::spawn(move || stdin.write_all(input.as_bytes()));
        let (stdout, stderr) = (drain(child.stdout.take().unwrap()), drain(child.stderr.take().unwrap()));
        let began = Instant::now();
        while child.try_wait().unwrap().is_none() && began.elapsed() < TIMEOUT {
            thread::sleep(Duration::from_millis(5));
        }
        let _ = child.kill();
        let status = child.wait().unwrap();
        assert!(began.elapsed() < TIMEOUT, "{command:?} did not end within {TIMEOUT:?}");
        Self::from_output(&Output { status, stdout: stdout.join().unwrap(), stderr: stderr.join().unwrap() })
    }

    fn from_output(output: &Output) -> Self {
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

    /// Asserts that the command did not succeed.
    #[track_caller]
    pub fn fails(self) -> Self {
        assert_ne!(self.exit, 0, "\n{}\n{}", self.out, self.err);
        self
    }

    /// Whether either stream has these words.
    pub fn mentions(&self, words: &str) -> bool {
        self.out.contains(words) || self.err.contains(words)
    }

    /// Asserts that either stream has these words.
    #[track_caller]
    pub fn says(self, words: &str) -> Self {
        assert!(self.mentions(words), "no `{words}` in:\n{}\n{}", self.out, self.err);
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
        json_lines(&self.out)
    }
}

/// Solves a file of levels under default limits and the `flags`, and pairs each level's `expect`
/// with its result.
pub fn solve_cases(game: &str, file: &Path, flags: &[&str]) -> Vec<(Value, Value)> {
    let ran = Ran::of(Command::new(WINNABLE).args(["solve", "--json", "--game", game]).arg(file).args(flags));
    let (text, results) = (fs::read_to_string(file).unwrap(), ran.json());
    assert!(!results.is_empty() && results.len() == text.lines().count(), "{}", ran.err);
    json_lines(&text).into_iter().map(|case| case["expect"].clone()).zip(results).collect()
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
