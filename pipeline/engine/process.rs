//! One running engine: a line goes in, a line comes out, and nothing waits for ever.
//!
//! Pipes have no portable timeout, so a thread does the blocking and the caller waits on a channel.

use std::io::{BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::{Child, ChildStderr, ChildStdin, ChildStdout, Command, Stdio};
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::time::{Duration, Instant};
use std::{io, thread};

use serde::Deserialize;
use serde::de::DeserializeOwned;

/// The longest reply, so that an engine that prints without end cannot exhaust our memory.
const LONGEST_REPLY: u64 = 1 << 28;

/// How much of the end of an engine's standard error is kept for a message.
const LOG_BYTES: usize = 2000;

/// How long to wait for an engine to exit by itself, and for the rest of its standard error.
const GRACE: Duration = Duration::from_millis(500);

const OUT_OF_MEMORY: &str = "Its own runtime ran out of memory. Raise that limit, as with `node --max-old-space-size=8000`; or search less, with a lower --max-memory or `solve = \"play\"`";

static RUNNING: Mutex<Vec<Weak<Mutex<Child>>>> = Mutex::new(Vec::new());

/// How long a request may take once its work has been cancelled.
const SHORT_WAIT: Duration = Duration::from_secs(1);

/// It goes up as cancelling begins and as it ends, so it is odd meanwhile.
static CANCELLING: AtomicU64 = AtomicU64::new(0);

/// Slow requests that are under way at any time during `wait` fail. Work that has been cancelled then
/// ends, even if its engine is in an endless loop.
#[cfg(feature = "studio")]
pub(crate) fn cutting_requests_short(wait: impl FnOnce()) {
    CANCELLING.fetch_add(1, Relaxed);
    wait();
    CANCELLING.fetch_add(1, Relaxed);
}

/// Ends every engine, for a program that is about to exit without unwinding.
pub(crate) fn stop_all() {
    for child in lock(&RUNNING).iter().filter_map(Weak::upgrade) {
        kill(&child);
    }
}

fn kill(child: &Mutex<Child>) {
    let mut child = lock(child);
    // Both fail only for a process that has gone already.
    let _ = child.kill();
    let _ = child.wait();
}

/// Locks a mutex and ignores poisoning: no value behind these locks can be left half changed.
pub(super) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Why a request got no usable reply. The process is of no further use.
#[derive(Debug, Default)]
pub(super) struct Failure {
    /// What the engine did, as a sentence without its full stop.
    pub(super) what: String,
    /// The number of the state that it was working on, where it could say.
    pub(super) state: Option<u32>,
    /// The move that it was trying there.
    pub(super) mv: Option<String>,
    /// In a whole game, the moves that it had made.
    pub(super) line: Vec<String>,
    /// Its stack trace and its standard error, each under a heading.
    pub(super) evidence: String,
}

impl Failure {
    /// The full message, with `place` saying where in the game it happened.
    pub(super) fn tell(&self, place: &str) -> String {
        format!("{}{place}{}", self.what, self.evidence)
    }
}

enum NoReply {
    TimedOut,
    Cancelled,
    Ended,
}

/// The reply of an engine whose game threw.
#[derive(Deserialize)]
struct Raised {
    error: String,
    trace: Option<String>,
    state: Option<u32>,
    #[serde(rename = "move")]
    mv: Option<String>,
    line: Option<Vec<String>>,
}

/// The envelope of a reply, which tells it from anything that the game prints itself.
#[derive(Deserialize)]
struct Reply<T> {
    id: u64,
    ok: Option<T>,
    failed: Option<Raised>,
}

pub(super) struct Process {
    child: Arc<Mutex<Child>>,
    /// Dropping this closes the engine's standard input, which tells it to exit.
    requests: Option<Sender<String>>,
    replies: Receiver<Vec<u8>>,
    log: Arc<Mutex<Vec<u8>>>,
    /// Disconnects when standard error ends.
    log_ended: Receiver<()>,
    asked: u64,
}

impl Process {
    pub(super) fn spawn(program: &Path, args: &[String], dir: &Path) -> io::Result<Self> {
        let mut command = Command::new(program);
        command.args(args).current_dir(dir);
        let mut child =
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
        let pipes = (child.stdin.take(), child.stdout.take(), child.stderr.take());
        let (Some(stdin), Some(stdout), Some(stderr)) = pipes else { unreachable!("all three are piped") };
        let child = Arc::new(Mutex::new(child));
        let mut running = lock(&RUNNING);
        running.retain(|child| child.strong_count() > 0);
        running.push(Arc::downgrade(&child));
        drop(running);

        let ((requests, to_send), (received, replies)) = (mpsc::channel(), mpsc::channel());
        let (ended, log_ended) = mpsc::channel();
        let process =
            Self { child, requests: Some(requests), replies, log: Arc::default(), log_ended, asked: 0 };
        let log = Arc::downgrade(&process.log);
        thread::Builder::new().spawn(move || converse(stdin, stdout, &to_send, &received))?;
        thread::Builder::new().spawn(move || keep_log(stderr, &log, ended))?;
        Ok(process)
    }

    /// Sends `request`, a JSON object that is not empty, and reads what the reply holds.
    pub(super) fn ask<T: DeserializeOwned>(
        &mut self,
        request: &str,
        timeout: Duration,
    ) -> Result<T, Failure> {
        self.asked += 1;
        if let Some(requests) = &self.requests {
            // If the thread has gone, waiting for the reply says so.
            let _ = requests.send(format!("{{\"id\":{},{}\n", self.asked, &request[1..]));
        }
        let line = match self.wait(timeout) {
            Ok(line) => line,
            Err(NoReply::Cancelled) => {
                return Err(self.fail("the engine was stopped, since its files have changed".to_owned()));
            }
            Err(NoReply::TimedOut) => {
                let seconds = timeout.as_secs_f64();
                return Err(self.fail(format!("the engine hung: it gave no answer in {seconds} s")));
            }
            Err(NoReply::Ended) => {
                let how = self.leave().map_or("it closed its output".to_owned(), |status| status.to_string());
                return Err(self.fail(format!("the engine stopped without answering ({how})")));
            }
        };
        let line = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&line);
        match serde_json::from_slice::<Reply<T>>(line) {
            Ok(Reply { id, ok: Some(value), failed: None }) if id == self.asked => Ok(value),
            Ok(Reply { id, failed: Some(Raised { error, trace, state, mv, line }), .. }) if id == self.asked => {
                let failure = self.fail(error);
                let evidence = section("Its stack trace", &trace.unwrap_or_default()) + &failure.evidence;
                Err(Failure { state, mv, line: line.unwrap_or_default(), evidence, ..failure })
            }
            Err(error) if line.starts_with(b"{\"id\":") => {
                Err(self.fail(format!("the engine answered nonsense ({error}): {}", excerpt(line))))
            }
            _ if line.starts_with(b"Godot Engine v") => Err(self.fail(
                "Godot printed its banner to standard output, which is for the protocol alone; start it with `--quiet`".to_owned(),
            )),
            _ => Err(self.fail(format!(
                "the engine printed {} to standard output, which is for the protocol alone; print to standard error instead",
                excerpt(line)
            ))),
        }
    }

    fn wait(&self, timeout: Duration) -> Result<Vec<u8>, NoReply> {
        let (mut left, before) = (timeout, CANCELLING.load(Relaxed));
        while !left.is_zero() {
            match self.replies.recv_timeout(left.min(SHORT_WAIT)) {
                Ok(line) => return Ok(line),
                Err(RecvTimeoutError::Disconnected) => return Err(NoReply::Ended),
                Err(_) if before % 2 == 1 || CANCELLING.load(Relaxed) != before => {
                    return Err(NoReply::Cancelled);
                }
                Err(_) => left = left.saturating_sub(SHORT_WAIT),
            }
        }
        Err(NoReply::TimedOut)
    }

    /// Ends the process, and collects the end of its standard error.
    pub(super) fn fail(&mut self, what: String) -> Failure {
        self.requests = None;
        kill(&self.child);
        let _ = self.log_ended.recv_timeout(GRACE);
        let evidence = section("Its standard error", &String::from_utf8_lossy(&lock(&self.log)));
        let is_out_of_memory = ["heap out of memory", "OutOfMemoryException", "MemoryError"]
            .iter()
            .any(|sign| what.contains(sign) || evidence.contains(sign));
        let what = if is_out_of_memory { format!("{what}. {OUT_OF_MEMORY}") } else { what };
        Failure { what, evidence, ..Failure::default() }
    }

    /// Asks the engine to exit, and waits briefly for that.
    fn leave(&mut self) -> Option<std::process::ExitStatus> {
        self.requests = None;
        let asked = Instant::now();
        loop {
            let status = lock(&self.child).try_wait().ok()?;
            if status.is_some() || asked.elapsed() > GRACE {
                return status;
            }
            thread::sleep(Duration::from_millis(2));
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.leave();
        kill(&self.child);
    }
}

fn converse(
    mut stdin: ChildStdin,
    stdout: ChildStdout,
    requests: &Receiver<String>,
    replies: &Sender<Vec<u8>>,
) {
    let mut stdout = BufReader::with_capacity(1 << 16, stdout);
    for request in requests {
        // An engine that has stopped reading may still have printed why.
        let _ = stdin.write_all(request.as_bytes());
        let mut line = Vec::new();
        let _ = stdout.by_ref().take(LONGEST_REPLY).read_until(b'\n', &mut line);
        if line.is_empty() || replies.send(line).is_err() {
            return;
        }
    }
}

/// Keeps the end of standard error. Adapters write a zero byte there every second and exit when
/// they cannot, so closing this pipe ends an engine that is stuck, even behind a launcher.
fn keep_log(mut stderr: ChildStderr, log: &Weak<Mutex<Vec<u8>>>, _ended: Sender<()>) {
    let shown = std::env::var_os("WINNABLE_ENGINE_LOG").is_some_and(|value| !value.is_empty());
    let mut buffer = [0; 4096];
    while let Ok(read @ 1..) = stderr.read(&mut buffer) {
        let Some(log) = log.upgrade() else { return };
        let words: Vec<u8> = buffer[..read].iter().copied().filter(|&byte| byte != 0).collect();
        if shown {
            let _ = io::stderr().write_all(&words);
        }
        let mut log = lock(&log);
        log.extend(words);
        let surplus = log.len().saturating_sub(LOG_BYTES);
        log.drain(..surplus);
    }
}

fn section(heading: &str, text: &str) -> String {
    let lines: String = text.trim_end().lines().map(|line| format!("\n    {line}")).collect();
    if lines.is_empty() { lines } else { format!("\n{heading}:{lines}") }
}

fn excerpt(line: &[u8]) -> String {
    let text = String::from_utf8_lossy(&line[..line.len().min(1000)]);
    let text = text.trim();
    let start: String = text.chars().take(200).map(|c| if c.is_control() { ' ' } else { c }).collect();
    match (start.is_empty(), start.len() < text.len()) {
        (true, _) => "an empty line".to_owned(),
        (false, true) => format!("`{start}…`"),
        (false, false) => format!("`{start}`"),
    }
}
