//! The file beside a curve that pins shipped levels and remembers vetoed ones.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Entry, FORMAT, line, lines, read_stored};
use crate::curve::Curve;
use crate::input::Problem;
use crate::input::folder::files_in;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Lock {
    format: u32,
    game: String,
    /// Levels 1 to N, whole, so that they depend on no generator. Hint tables are left out.
    pub(crate) levels: Vec<Entry>,
    /// In the order in which they were cast.
    pub(crate) vetoes: Vec<Veto>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Veto {
    /// The number that the level had then. It is for the reader: a veto follows the level.
    pub(crate) number: u32,
    pub(crate) level: Value,
}

impl Lock {
    pub(crate) fn path(curve: &Curve) -> PathBuf {
        curve.path.with_extension("lock.json")
    }

    /// The curve's lock file, or an empty lock if it has none.
    pub(crate) fn read(curve: &Curve) -> Result<Self, Problem> {
        let (path, game) = (Self::path(curve), &curve.game.about().name);
        if !path.exists() {
            if let Some(orphan) = Self::orphan(curve) {
                return Err(Problem::input(format!(
                    "{} locks levels of {game} but has no curve; if this curve was renamed, rename that to {}, and otherwise move it away",
                    orphan.display(),
                    path.display()
                )));
            }
            return Ok(Self { format: FORMAT, game: game.clone(), ..Self::default() });
        }
        let lock: Self = read_stored(&path, "lock file")?;
        if lock.game != *game && curve.game.is_linked() {
            return Err(Problem::input(format!(
                "{} locks levels of {}, but the curve is for {game}",
                path.display(),
                lock.game
            )));
        }
        match lock.levels.iter().zip(1..).find(|&(entry, number)| entry.number != number) {
            Some((entry, number)) => Err(Problem::input(format!(
                "{}: level {} stands where level {number} should",
                path.display(),
                entry.number
            ))),
            None => Ok(lock),
        }
    }

    /// A lock file of this game beside the curve, whose own curve has gone. Going on without it
    /// could replace shipped levels in silence.
    fn orphan(curve: &Curve) -> Option<PathBuf> {
        let names = files_in(&curve.dir().join(".")).ok()?;
        let has_curve = |stem: &str, lock: &String| {
            names.iter().any(|name| name != lock && Path::new(name).file_stem().is_some_and(|it| it == stem))
        };
        let orphans = names
            .iter()
            .filter(|name| name.strip_suffix(".lock.json").is_some_and(|stem| !has_curve(stem, name)));
        let is_ours = |path: &PathBuf| {
            read_stored::<Self>(path, "lock file").is_ok_and(|lock| lock.game == curve.game.about().name)
        };
        orphans.map(|name| curve.dir().join(name)).find(is_ours)
    }

    pub(crate) fn text(&self) -> String {
        let (game, levels, vetoes) = (line(&self.game), lines(&self.levels), lines(&self.vetoes));
        format!(
            "{{\n  \"format\": {FORMAT},\n  \"game\": {game},\n  \"levels\": {levels},\n  \"vetoes\": {vetoes}\n}}\n"
        )
    }

    /// The stages of the levels that follow the locked ones, in playing order. Each locked level
    /// takes the earliest place that the curve plans for its stage, if there still is one.
    pub(crate) fn open_plan(&self, curve: &Curve) -> Vec<usize> {
        let mut locked = std::collections::HashMap::<&str, u32>::new();
        self.levels.iter().for_each(|entry| *locked.entry(&entry.stage).or_default() += 1);
        let is_open = |stage: &usize| match locked.get_mut(curve.stages[*stage].name.as_str()) {
            Some(left @ 1..) => {
                *left -= 1;
                false
            }
            _ => true,
        };
        curve.plan.iter().copied().filter(is_open).collect()
    }
}
