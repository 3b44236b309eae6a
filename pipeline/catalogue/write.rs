//! Writing files so that a failed or killed run never leaves half of one.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::input::Problem;

/// How the name of a file that is still being written ends.
const UNFINISHED: &str = ".winnable-part";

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
        let name = place.file_name().unwrap_or_default().to_string_lossy();
        let path = place.with_file_name(format!(".{name}.{}{UNFINISHED}", std::process::id()));
        let mut part = Self { file: File::create(&path)?, path };
        let _ = part.file.try_lock();
        part.file.write_all(content)?;
        part.file.sync_all()?;
        Ok(part)
    }
}

/// Writes files into a folder. All are written in full before the first takes its place, and they
/// take their places in order. A file whose content is right already is left alone, so that editors
/// and build tools see no change.
pub(crate) fn write_all<N: AsRef<Path>, C: AsRef<[u8]>>(dir: &Path, files: &[(N, C)]) -> Result<(), Problem> {
    let dir = if dir.as_os_str().is_empty() { Path::new(".") } else { dir };
    let cannot =
        |path: &Path, error: io::Error| Problem::failure(format!("cannot write {}: {error}", path.display()));
    fs::create_dir_all(dir).map_err(|error| cannot(dir, error))?;
    sweep(dir);
    let mut parts = Vec::new();
    for (name, content) in files {
        let (place, content) = (dir.join(name), content.as_ref());
        if place.is_dir() {
            return Err(cannot(&place, io::ErrorKind::IsADirectory.into()));
        }
        let is_right = place.metadata().is_ok_and(|old| old.len() == content.len() as u64)
            && fs::read(&place).is_ok_and(|old| old == content);
        if !is_right {
            parts.push((Part::write(&place, content).map_err(|error| cannot(&place, error))?, place));
        }
    }
    parts
        .iter()
        .try_for_each(|(part, place)| fs::rename(&part.path, place).map_err(|error| cannot(place, error)))
}

/// Writes one file in that way.
pub(crate) fn write(path: &Path, content: impl AsRef<[u8]>) -> Result<(), Problem> {
    write_all(path.parent().unwrap_or(Path::new("")), &[(path.file_name().unwrap_or_default(), content)])
}

/// Rewrites a person's own text file, keeping its line ends, its permissions and any link to it.
pub(crate) fn write_like(path: &Path, text: &str) -> Result<(), Problem> {
    let path = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let has_crlf = fs::read(&path).is_ok_and(|old| old.contains(&b'\r'));
    let permissions = path.metadata().map(|old| old.permissions());
    write(&path, if has_crlf { text.replace('\n', "\r\n") } else { text.to_owned() })?;
    let _ = permissions.and_then(|permissions| fs::set_permissions(&path, permissions));
    Ok(())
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
