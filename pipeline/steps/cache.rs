//! Measured candidates, kept on disk so that no work is done twice.
//!
//! One file holds the candidates of one game, parameters and terms, as measured by one build of
//! this program. Lines are only ever appended, each in one write and under a checksum, so a killed
//! run, a second run or a damaged disk costs lines but never makes a wrong one believed. The cache
//! is disposable, so failing to read or write it is no error.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::SystemTime;

use serde_json::{Value, json};

use super::candidate::Candidate;
use crate::curve::{Curve, Terms};
use crate::input;

/// The cache's folder, beside a curve.
pub(crate) const DIR: &str = ".winnable-cache";

/// How its files' names end. Nothing else in its folder is ever removed.
const ENDING: &str = "candidates";

/// The longest line that is read back.
const LONGEST: u64 = 64 << 20;

#[derive(Default)]
pub(crate) struct Cache {
    disk: Option<Disk>,
    /// Candidates that shards measured, as JSON, by their shelf's key and their seed.
    pub(super) lent: HashMap<String, HashMap<u32, String>>,
}

struct Disk {
    dir: PathBuf,
    /// What tells this build of the program, and this version of an engine, from any other.
    build: String,
    most_bytes: u64,
    written: AtomicU64,
}

impl Cache {
    /// The cache in `dir`. An engine has none unless its curve lists its source files.
    pub(crate) fn open(curve: &Curve, dir: &Path, most_bytes: u64) -> Self {
        let open = || {
            let engine = if curve.game.is_linked() { "" } else { curve.engine_digest.as_ref()? };
            let program = std::env::current_exe().ok()?;
            let stamp = program.metadata().ok()?;
            let build = format!("{program:?} {} {:?} {engine}", stamp.len(), stamp.modified().ok()?);
            if !dir.is_dir() {
                fs::create_dir_all(dir).ok()?;
                fs::write(dir.join(".gitignore"), "*\n").ok()?;
            }
            Some(Disk { dir: dir.to_owned(), build, most_bytes, written: AtomicU64::new(0) })
        };
        Self { disk: open(), lent: HashMap::new() }
    }

    /// The part of the cache for levels that are made and measured alike. Hand-made levels have
    /// their own JSON for `params`, and 0 for a seed.
    pub(super) fn shelf(&self, curve: &Curve, params: &Value, terms: &Terms) -> Shelf<'_> {
        let key = input::digest(json!([curve.game.about().name, params, terms]).to_string());
        let file = self.disk.as_ref().map(|disk| {
            let name = input::digest(format!("{} {key}", disk.build));
            let path = disk.dir.join(&name).with_extension(ENDING);
            ShelfFile { disk, places: index(&path).unwrap_or_default(), name, path }
        });
        Shelf { lent: self.lent.get(&key), key, file }
    }

    /// Removes the files that were used longest ago, until the rest are within the size limit.
    pub(crate) fn trim(&self) {
        let Some(disk) = &self.disk else { return };
        let paths = fs::read_dir(&disk.dir).into_iter().flatten().flatten().map(|entry| entry.path());
        let stamp = |path: PathBuf| {
            let metadata =
                path.metadata().ok().filter(|_| path.extension().is_some_and(|it| it == ENDING))?;
            Some((metadata.modified().ok()?, metadata.len(), path))
        };
        let mut files: Vec<_> = paths.filter_map(stamp).collect();
        files.sort();
        let mut total: u64 = files.iter().map(|(_, bytes, _)| bytes).sum();
        for (_, bytes, path) in files {
            if total > disk.most_bytes && fs::remove_file(path).is_ok() {
                total -= bytes;
            }
        }
    }
}

pub(super) struct Shelf<'a> {
    pub(super) key: String,
    lent: Option<&'a HashMap<u32, String>>,
    file: Option<ShelfFile<'a>>,
}

struct ShelfFile<'a> {
    disk: &'a Disk,
    name: String,
    path: PathBuf,
    /// Where the last line of each seed starts, and its length.
    places: HashMap<u32, (u64, usize)>,
}

impl Shelf<'_> {
    pub(super) fn get(&self, seed: u32) -> Option<Candidate> {
        let lent = || serde_json::from_str(self.lent?.get(&seed)?).ok();
        self.file.as_ref().and_then(|file| file.read(seed)).or_else(lent)
    }

    /// Stores a candidate, if it holds anything new.
    pub(super) fn put(&self, seed: u32, candidate: &mut Candidate) {
        if let Some(file) = self.file.as_ref().filter(|_| std::mem::take(&mut candidate.changed)) {
            file.append(seed, candidate);
        }
    }
}

impl ShelfFile<'_> {
    fn checksum(&self, seed: u32, json: &str) -> String {
        input::digest(format!("{} {seed} {json}", self.name))
    }

    fn read(&self, seed: u32) -> Option<Candidate> {
        let &(start, length) = self.places.get(&seed)?;
        let (mut file, mut line) = (File::open(&self.path).ok()?, vec![0; length]);
        file.seek(SeekFrom::Start(start)).ok()?;
        file.read_exact(&mut line).ok()?;
        let (checksum, json) = str::from_utf8(&line).ok()?.trim_end().split_once(' ')?.1.split_once(' ')?;
        (checksum == self.checksum(seed, json)).then(|| serde_json::from_str(json).ok())?
    }

    fn append(&self, seed: u32, candidate: &Candidate) -> Option<()> {
        let json = serde_json::to_string(candidate).ok()?;
        // The line break goes first, so that a line which a kill cut short spoils no other.
        let line = format!("\n{seed} {} {json}", self.checksum(seed, &json));
        if self.disk.written.fetch_add(line.len() as u64, Relaxed) + line.len() as u64 > self.disk.most_bytes
        {
            return None;
        }
        File::options().append(true).create(true).open(&self.path).ok()?.write_all(line.as_bytes()).ok()
    }
}

/// Finds each seed's last line in a file, and marks the file as used.
fn index(path: &Path) -> Option<HashMap<u32, (u64, usize)>> {
    let mut reader = BufReader::new(File::open(path).ok()?);
    let _ = File::options().append(true).open(path).and_then(|file| file.set_modified(SystemTime::now()));
    let (mut places, mut line, mut start) = (HashMap::new(), Vec::new(), 0);
    while let Ok(length @ 1..) = reader.by_ref().take(LONGEST).read_until(b'\n', &mut line) {
        let seed =
            line.split(|&byte| byte == b' ').next().and_then(|seed| str::from_utf8(seed).ok()?.parse().ok());
        places.extend(seed.map(|seed: u32| (seed, (start, length))));
        start += length as u64;
        line.clear();
    }
    Some(places)
}
