//! Writing files so that a failed or killed run never leaves half of one, two commands never write
//! at once, and nobody else's file is replaced.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Component, Path, PathBuf};
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, PoisonError};

use crate::game::Source;
use crate::input::{self, Problem};
use crate::text::tidy;

/// How the name of a file that is still being written ends.
const UNFINISHED: &str = ".winnable-part";

/// Held while finished files take their places, so that Ctrl-C can wait for the last of them.
pub(crate) static RENAMING: Mutex<()> = Mutex::new(());

/// A file that is written in full beside its place, and removed unless it is moved there.
struct Part {
    path: PathBuf,
    /// Locked while it is being written, which tells it from what a killed run left.
    file: File,
}

impl Drop for Part {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.path);
    }
}

impl Part {
    fn write(place: &Path, content: &[u8]) -> io::Result<Self> {
        static NUMBER: AtomicU64 = AtomicU64::new(0);
        let (name, number) =
            (place.file_name().unwrap_or_default().to_string_lossy(), NUMBER.fetch_add(1, Relaxed));
        let path = place.with_file_name(format!(".{name}.{}-{number}{UNFINISHED}", std::process::id()));
        let mut part = Self { file: File::create(&path)?, path };
        let _ = part.file.try_lock();
        part.file.write_all(content)?;
        part.file.sync_all()?;
        if let Ok(old) = place.metadata() {
            let _ = part.file.set_permissions(old.permissions());
        }
        Ok(part)
    }
}

/// Writes all of these files or none. Each is written in full before the first takes its place, and
/// they take their places in order. A file that is right already is left alone, so that editors and
/// build tools see no change. Where a path is a link, its target is written.
pub(crate) fn write_all(files: &[(PathBuf, impl AsRef<[u8]>)]) -> Result<(), Problem> {
    let mut changes = Vec::new();
    for (path, content) in files {
        let (place, content) = (follow_links(path), content.as_ref());
        let dir = folder_of(&place);
        fs::create_dir_all(dir).map_err(|error| cannot_write(dir, &error))?;
        sweep(dir);
        if place.is_dir() {
            return Err(cannot_write(path, &io::ErrorKind::IsADirectory.into()));
        }
        let old = fs::read(&place).ok();
        if old.as_deref() != Some(content) {
            let part = Part::write(&place, content).map_err(|error| cannot_write(path, &error))?;
            changes.push((part, place, old));
        }
    }
    let _renaming = RENAMING.lock().unwrap_or_else(PoisonError::into_inner);
    for (done, (part, place, _)) in changes.iter().enumerate() {
        if let Err(error) = fs::rename(&part.path, place) {
            changes[..done].iter().for_each(|(_, place, old)| restore(place, old.as_deref()));
            return Err(cannot_write(place, &error));
        }
    }
    Ok(())
}

/// Puts back what a file held, as far as that is possible.
fn restore(place: &Path, old: Option<&[u8]>) {
    let _ = match old {
        Some(old) => Part::write(place, old).and_then(|part| fs::rename(&part.path, place)),
        None => fs::remove_file(place),
    };
}

/// Writes one file that winnable makes afresh each time. `signature` is text near the start of every
/// such file, and a file at `path` without it is not replaced.
pub(crate) fn write_own(path: &Path, content: &str, signature: &str) -> Result<(), Problem> {
    match start_of(path) {
        Some(start) if !start.contains(signature) => Err(not_ours(path)),
        _ => write_all(&[(path.to_owned(), content)]),
    }
}

/// The first few kilobytes of the file at `path`; `None` if there is no file, or it is empty.
pub(crate) fn start_of(path: &Path) -> Option<String> {
    path.metadata().ok().filter(|file| !file.is_dir() && (file.len() > 0 || !file.is_file()))?;
    let mut start = Vec::new();
    if path.is_file() {
        let _ = File::open(path).and_then(|file| file.take(8192).read_to_end(&mut start));
    }
    let source = Source::new(start);
    Some(source.text().map_or_else(|| String::from_utf8_lossy(source.bytes()).into_owned(), str::to_owned))
}

pub(crate) fn not_ours(path: &Path) -> Problem {
    Problem::input(format!(
        "{} exists, and winnable did not write it, so nothing was changed; move it away, or write to another place",
        tidy(path)
    ))
}

/// Rewrites a person's own text file, with its line ends and its byte order mark kept. It must still hold `old`, so that an
/// edit which was saved meanwhile is not lost.
pub(crate) fn rewrite(path: &Path, old: &str, new: &str) -> Result<(), Problem> {
    let _turn = take_turn(&[folder_of(path)])?;
    let source = Source::new(fs::read(path).unwrap_or_default());
    if source.text() != Some(old) {
        return Err(changed_meanwhile(path));
    }
    let has_crlf = source.bytes().contains(&b'\r');
    let mark = if source.bytes().starts_with("\u{feff}".as_bytes()) { "\u{feff}" } else { "" };
    write_all(&[(
        path.to_owned(),
        mark.to_owned() + &new.replace('\n', if has_crlf { "\r\n" } else { "\n" }),
    )])
}

pub(crate) fn changed_meanwhile(path: &Path) -> Problem {
    Problem::failure(format!(
        "{} was changed while this command ran, so nothing was written; run it again",
        tidy(path)
    ))
}

/// Waits until no other command is writing to these folders, and keeps them out until the result is
/// dropped. On a file system that has no locks it does nothing.
pub(crate) fn take_turn(dirs: &[&Path]) -> Result<Vec<File>, Problem> {
    dirs.iter().try_for_each(|dir| fs::create_dir_all(dir).map_err(|error| cannot_write(dir, &error)))?;
    // Always in the same order, so that two commands cannot wait for each other.
    let dirs: BTreeSet<_> = dirs.iter().map(|dir| real_path(dir)).collect();
    let handle = |dir: PathBuf| {
        // Windows cannot lock a folder, so a file that is named after it stands in.
        let stand_in = || {
            std::env::temp_dir().join(format!("winnable-{}.lock", input::digest(dir.display().to_string())))
        };
        File::open(&dir).or_else(|_| File::options().append(true).read(true).create(true).open(stand_in()))
    };
    Ok(dirs.into_iter().filter_map(|dir| handle(dir).ok()).filter(|file| file.lock().is_ok()).collect())
}

/// A path without links or `..`, so that two names of one place are equal. It need not exist.
pub(crate) fn real_path(path: &Path) -> PathBuf {
    let mut real = PathBuf::new();
    for part in std::path::absolute(Path::new(".").join(path)).unwrap_or_default().components() {
        if part == Component::ParentDir {
            real.pop();
        } else {
            real.push(part);
            real = fs::canonicalize(&real).unwrap_or_else(|_| follow_links(&real));
        }
    }
    real
}

/// Where a link leads, even if nothing is there yet.
fn follow_links(path: &Path) -> PathBuf {
    let targets = std::iter::successors(Some(path.to_owned()), |link| {
        Some(folder_of(link).join(fs::read_link(link).ok()?))
    });
    targets.take(40).last().unwrap_or_default()
}

pub(crate) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|dir| !dir.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

fn cannot_write(path: &Path, error: &io::Error) -> Problem {
    let cause = match error.kind() {
        io::ErrorKind::AlreadyExists if path.is_file() => "it is a file, where a folder is needed".to_owned(),
        _ => error.to_string(),
    };
    Problem::failure(format!("cannot write {}: {cause}", path.display()))
}

/// Removes the parts that killed runs left.
fn sweep(dir: &Path) {
    for path in fs::read_dir(dir).into_iter().flatten().flatten().map(|entry| entry.path()) {
        // An empty part may be one that a live run has made and not yet locked.
        let is_left = |file: File| {
            file.try_lock().is_ok() && file.metadata().is_ok_and(|it| it.len() > 0 || is_old(&it))
        };
        if path.to_string_lossy().ends_with(UNFINISHED) && File::open(&path).is_ok_and(is_left) {
            let _ = fs::remove_file(path);
        }
    }
}

fn is_old(metadata: &fs::Metadata) -> bool {
    metadata.modified().is_ok_and(|time| time.elapsed().is_ok_and(|age| age.as_secs() > 1))
}
