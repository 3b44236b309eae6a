//! The library for programs that embed winnable: an editor, a build script, a game's own server.

mod level;

pub use level::{Level, Position, Verdict};

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use crate::catalogue::Catalogue;
use crate::catalogue::lock::Lock;
use crate::curve::{Curve, Wanted};
use crate::driver::{AnyGame, Fault, Refusal, guard};
use crate::emit::Templates;
use crate::game::Source;
use crate::games::engine::Engine;
use crate::games::registry::Games;
use crate::input::{Problem, levels};
use crate::steps::verify::{self, Depth};
use crate::steps::{self, Workshop};

/// Bad input, a stage that cannot be filled, or a failure in a game's code. It prints as the
/// command line would print it.
#[derive(Clone, Debug)]
pub struct Error(Problem);

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0.to_string().trim_start_matches("error: "))
    }
}

impl std::error::Error for Error {}

impl Error {
    /// Whether a name, a curve or a level was bad, as opposed to work that failed.
    pub fn is_bad_input(&self) -> bool {
        self.0.kind == crate::input::Kind::Input
    }

    fn input(message: impl fmt::Display) -> Self {
        Self(Problem::input(message))
    }

    fn fault(fault: Fault) -> Self {
        Self(Problem::failure(format!("the game's code failed: {fault}")))
    }
}

impl Games {
    /// The levels in the text of a level file: JSON, JSON Lines, or the game's own format.
    ///
    /// ```
    /// # use winnable::{Games, Status, game::Limits};
    /// let text = r#"{"tubes": ["AB", "BA", ""], "capacity": 2, "rule": "pour"}"#;
    /// let levels = Games::built_in().levels("sort", text)?;
    /// assert_eq!(levels[0].solve(Limits::default()).status(), Status::Solved);
    /// # Ok::<(), winnable::Error>(())
    /// ```
    pub fn levels(&self, game: &str, text: &str) -> Result<Vec<Level>, Error> {
        let game = self.find(game).map_err(Error::input)?;
        let records = levels::parse(game.as_ref(), "level", &Source::new(text), false).map_err(Error)?;
        Ok(records.into_iter().map(|record| Level::new(game.clone(), record.level)).collect())
    }

    /// The level that parameters, as a JSON object, and a seed give, if they give one. It has been
    /// through no filter: it may be impossible.
    ///
    /// ```
    /// # use winnable::Games;
    /// let sample = |seed| Games::built_in().sample("sort", r#"{"colors": 5}"#, seed);
    /// assert_eq!(sample(7)?.unwrap().json(), sample(7)?.unwrap().json());
    /// # Ok::<(), winnable::Error>(())
    /// ```
    pub fn sample(&self, game: &str, params: &str, seed: u32) -> Result<Option<Level>, Error> {
        let game = self.find(game).map_err(Error::input)?;
        let params =
            serde_json::from_str(params).map_err(|error| Error::input(format!("params: {error}")))?;
        match guard(|| Ok(game.generate(&game.params(&params)?, seed)?)) {
            Ok(level) => Ok(level.map(|level| Level::new(game, level))),
            Err(Refusal::Invalid(invalid)) => Err(Error::input(format!("params: {invalid}"))),
            Err(Refusal::Fault(fault)) => Err(Error::fault(fault)),
        }
    }

    /// Does what `winnable generate` does with a curve, on rayon's current pool, with no cache and
    /// without printing. The output goes to `out`, or else to the curve's own folder.
    ///
    /// ```
    /// # let dir = std::env::temp_dir().join(format!("winnable-doc-{}", std::process::id()));
    /// # std::fs::create_dir_all(&dir)?;
    /// let (games, curve) = (winnable::Games::built_in(), dir.join("curve.toml"));
    /// std::fs::write(&curve, "game = 'sandpile'\n[[stage]]\nname = 'first'")?;
    /// games.generate(&curve, None)?;
    /// games.verify(&curve, None)?;
    /// # std::fs::remove_dir_all(dir)?;
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn generate(&self, curve: &Path, out: Option<&Path>) -> Result<(), Error> {
        let work = || {
            let curve = self.curve(curve)?;
            let (lock, templates) = (Lock::read(&curve)?, Templates::load(&curve)?);
            let mut run = steps::run(&curve, &lock, &Workshop::default())?;
            templates.publish(&curve, &mut run.catalogue, out.unwrap_or(&curve.output.dir))
        };
        work().map(drop).map_err(Error)
    }

    /// Does what `winnable verify` does. The error lists every fault.
    pub fn verify(&self, curve: &Path, out: Option<&Path>) -> Result<(), Error> {
        let work = || {
            let curve = self.curve(curve)?;
            let (dir, sources) = (out.unwrap_or(&curve.output.dir), Templates::load(&curve)?.digest(&curve));
            let faults = verify::faults(
                &curve,
                &Lock::read(&curve)?,
                &Catalogue::read(dir)?,
                (dir, &sources),
                Depth::Prove,
            );
            if faults.is_empty() { Ok(()) } else { Err(Problem::failure(faults.join("\n"))) }
        };
        work().map_err(Error)
    }

    /// A curve, or the `curve.toml` of a folder, with its game found or started.
    pub(crate) fn curve(&self, path: &Path) -> Result<Curve, Problem> {
        let inside = path.join("curve.toml");
        Curve::read(if inside.is_file() { &inside } else { path }, &|wanted| self.launch(wanted))
    }

    pub(crate) fn launch(&self, wanted: Wanted) -> Result<Arc<dyn AnyGame>, String> {
        match wanted {
            Wanted::Named(name) => self.find(name),
            Wanted::Engine { command, dir, timeout } => {
                Ok(Arc::new(Engine::start(command, dir, timeout).map_err(|fault| fault.0)?))
            }
        }
    }
}
