//! Noticing that a curve, or a file that it names, has been saved.
//!
//! It polls, which works alike on every system, on network drives, and with editors that save by
//! renaming.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use crate::game::Source;
use crate::input::files_and_folders_in;
use crate::text::spelling;

const PAUSE: Duration = Duration::from_millis(150);

/// The most files that are watched.
const MOST: usize = 20_000;

/// The keys whose values may be paths. A folder among an engine's arguments is not watched: it may
/// be the whole project.
const FOLDERS: [&str; 2] = ["files", "engine_sources"];
const FILES: [&str; 2] = ["templates", "engine"];

/// Folders that starting an engine may write to, which would start it again for ever.
const BUILT: [&str; 5] = ["bin", "obj", "target", "node_modules", "__pycache__"];

type Stamp = (PathBuf, Option<(u64, SystemTime)>);

/// A snapshot of the sizes and modification times of a curve's files.
pub(super) struct Files {
    roots: Vec<PathBuf>,
    stamps: Vec<Stamp>,
}

impl Files {
    /// The paths are taken from the bare TOML, because a curve that names a broken level file cannot
    /// be read, and mending that file must count as a change.
    pub(super) fn of(curve: &Path, others: &[&Path]) -> Self {
        let mut roots = vec![curve.to_owned(), curve.with_extension("lock.json")];
        // Stamped before it is read, so that a save between the two is not missed.
        let mut stamped = stamps(&roots);
        let source = Source::new(fs::read(curve).unwrap_or_default());
        if let Some(table) = source.text().and_then(|text| text.parse::<toml::Table>().ok()) {
            named(&table.into(), "", curve.parent().unwrap_or(Path::new("")), &mut roots);
        }
        roots.extend(others.iter().map(PathBuf::from));
        stamped.extend(stamps(&roots[2..]));
        Self { roots, stamps: stamped }
    }

    pub(super) fn have_changed(&self) -> bool {
        stamps(&self.roots) != self.stamps
    }

    /// Returns once the files have changed and come to rest, since a save may be several writes.
    /// It also returns once `is_due` says so.
    pub(super) fn wait_for_a_change(mut self, is_due: impl Fn() -> bool) {
        while !self.have_changed() && !is_due() {
            std::thread::sleep(PAUSE);
        }
        while self.have_changed() {
            self.stamps = stamps(&self.roots);
            std::thread::sleep(PAUSE / 3);
        }
    }
}

/// Adds the paths that `value`, which stands under `key`, names.
fn named(value: &toml::Value, key: &str, dir: &Path, paths: &mut Vec<PathBuf>) {
    match value {
        toml::Value::Table(table) => {
            table.iter().for_each(|(key, value)| named(value, &spelling(key), dir, paths))
        }
        toml::Value::Array(items) => items.iter().for_each(|item| named(item, key, dir, paths)),
        toml::Value::String(text) => {
            let path = dir.join(text.replace('\\', "/"));
            if FOLDERS.contains(&key) || FILES.contains(&key) && !path.is_dir() {
                paths.push(path);
            }
        }
        _ => {}
    }
}

fn stamps(roots: &[PathBuf]) -> Vec<Stamp> {
    let mut stamps = Vec::new();
    for root in roots {
        let mut waiting = vec![root.clone()];
        for _ in 0..MOST {
            let Some(path) = waiting.pop() else { break };
            if let Ok(names) = files_and_folders_in(&path) {
                let own = names.iter().filter(|name| !BUILT.contains(&name.as_str()));
                waiting.extend(own.map(|name| path.join(name)));
            } else {
                let stamp = path.metadata().ok().and_then(|file| Some((file.len(), file.modified().ok()?)));
                stamps.push((path, stamp));
            }
        }
    }
    stamps
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_sees_what_the_curve_names_and_not_the_output() {
        let dir = tempfile::tempdir().unwrap();
        let curve = dir.path().join("curve.toml");
        fs::create_dir_all(dir.path().join("levels/obj")).unwrap();
        let text = "\u{feff}engine = ['node', '.', 'game.js']\noutput.templates = ['lua', 'own.tera']\n\
                    [[stage]]\nfiles = 'levels'";
        fs::write(&curve, text).unwrap();
        let is_seen = |name: &str| {
            let files = Files::of(&curve, &[]);
            assert!(!files.have_changed());
            fs::write(dir.path().join(name), "new").unwrap();
            files.have_changed()
        };
        assert_eq!(["catalogue.json", "levels/.1.json.swp", "levels/obj/a"].map(is_seen), [false; 3]);
        assert_eq!(
            ["levels/1.json", "game.js", "own.tera", "curve.lock.json", "curve.toml"].map(is_seen),
            [true; 5]
        );
    }
}
