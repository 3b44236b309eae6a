//! What every command starts from: the games, and the way to a curve.

use std::path::Path;
use std::sync::Arc;

use crate::curve::{Curve, Wanted};
use crate::driver::AnyGame;
use crate::games::engine::Engine;
use crate::games::registry::Games;
use crate::input::Problem;

#[derive(Clone)]
pub(super) struct Context {
    pub(super) games: Games,
}

impl Context {
    pub(super) fn launch(&self, wanted: Wanted) -> Result<Arc<dyn AnyGame>, String> {
        match wanted {
            Wanted::Named(name) => self.games.find(name),
            Wanted::Engine { command, dir, timeout } => {
                Ok(Arc::new(Engine::start(command, dir, timeout).map_err(|fault| fault.0)?))
            }
        }
    }

    /// A curve, or the `curve.toml` of a folder.
    pub(super) fn curve(&self, path: &Path) -> Result<Curve, Problem> {
        let inside = path.join("curve.toml");
        Curve::read(if inside.is_file() { &inside } else { path }, &|wanted| self.launch(wanted))
    }
}
