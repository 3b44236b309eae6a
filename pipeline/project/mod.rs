//! A [`Project`] is a curve with its lock file and its templates. The command line, MCP, the studio
//! and the library all work on a curve through it, so they behave alike.

#[cfg(feature = "studio")]
mod by_hand;
mod daily;
mod generate;
mod output;
mod pins;
mod revise;
mod rust_starter;
mod shipped;
mod starter;
#[cfg(test)]
mod tests;
mod tune;
mod verify;

#[cfg(feature = "studio")]
pub(crate) use by_hand::InFile;
pub(crate) use daily::{OldDates, date_range};
pub(crate) use generate::Generated;
pub(crate) use output::{Effect, Revised};
pub(crate) use pins::Through;
pub(crate) use revise::{NewBudget, Revision};
pub(crate) use starter::{Language, write_starter_curve, write_starter_game};
pub(crate) use tune::TuneRequest;

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::catalogue::write::real_path;
use crate::catalogue::{Catalogue, Lock};
use crate::curve::{Curve, Wanted};
use crate::emit::Templates;
use crate::engine::Engine;
use crate::games::Games;
use crate::input::Problem;
use crate::puzzle::AnyGame;
use crate::text::tidy;

pub(crate) struct Project {
    pub(crate) curve: Arc<Curve>,
    pub(crate) lock: Lock,
    /// The folder of its catalogue.
    pub(crate) dir: PathBuf,
    templates: Templates,
    /// The lock file's bytes when it was read, to tell whether another command has changed it since.
    lock_bytes: Option<Vec<u8>>,
}

impl Project {
    /// Reads a curve and all that it names. `out` takes the place of the curve's own `dir`.
    pub(crate) fn open(games: &Games, path: &Path, out: Option<&Path>) -> Result<Self, Problem> {
        Self::of(Arc::new(read_curve(games, path)?), out)
    }

    pub(crate) fn of(curve: Arc<Curve>, out: Option<&Path>) -> Result<Self, Problem> {
        let lock_bytes = fs::read(Lock::path(&curve)).ok();
        let (lock, templates) = (Lock::read(&curve)?, Templates::load(&curve)?);
        let curve = curve.after(&lock.made_with())?.map_or(curve, Arc::new);
        Ok(Self { dir: out.unwrap_or(&curve.output.dir).to_owned(), curve, lock, templates, lock_bytes })
    }

    /// Reads several curves before any is run, so that a typo in the last costs no wait.
    pub(crate) fn open_all(
        games: &Games,
        paths: &[PathBuf],
        out: Option<&Path>,
    ) -> Result<Vec<Self>, Problem> {
        let projects =
            paths.iter().map(|path| Self::open(games, path, out)).collect::<Result<Vec<_>, _>>()?;
        let mut writers = HashMap::new();
        for Self { curve, dir, .. } in &projects {
            if let Some(other) = writers.insert(real_path(dir), &curve.document.name) {
                let (name, dir) = (&curve.document.name, tidy(dir));
                return Err(Problem::input(format!(
                    "{other} and {name} both write to {dir}; give each its own `dir` under [output]"
                )));
            }
        }
        Ok(projects)
    }

    /// Whether the curve's file, its level files and its templates still say what they did when read.
    fn is_as_on_disk(&self) -> bool {
        let Ok(curve) = Curve::read(&self.curve.path, &|_| Ok(self.curve.game.clone())) else { return false };
        let has_same_sources =
            |templates: Templates| templates.digest(&curve) == self.templates.digest(&self.curve);
        curve.digest == self.curve.digest && Templates::load(&curve).is_ok_and(has_same_sources)
    }

    pub(crate) fn catalogue(&self) -> Result<Catalogue, Problem> {
        Catalogue::read(&self.dir)
    }
}

/// The curve at `path`, or the `curve.toml` of that folder.
pub(crate) fn curve_file(path: &Path) -> PathBuf {
    Some(path.join("curve.toml")).filter(|inside| inside.is_file()).unwrap_or_else(|| path.to_owned())
}

/// Reads a curve alone, and finds or starts its game.
pub(crate) fn read_curve(games: &Games, path: &Path) -> Result<Curve, Problem> {
    Curve::read(&curve_file(path), &|wanted| launch(games, wanted))
}

pub(crate) fn launch(games: &Games, wanted: Wanted) -> Result<Arc<dyn AnyGame>, String> {
    match wanted {
        Wanted::Named(name) => games.find(name),
        Wanted::Engine { command, dir, timeout } => {
            Ok(Arc::new(Engine::start(command, dir, timeout).map_err(|fault| fault.0)?))
        }
    }
}
