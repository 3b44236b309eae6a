//! What every command starts from: the games, and the way to a curve.

use std::path::Path;
use std::sync::Arc;

use crate::curve::{Curve, Wanted};
use crate::driver::AnyGame;
use crate::games::registry::Games;
use crate::input::Problem;

#[derive(Clone)]
pub(super) struct Context {
    pub(super) games: Games,
}

impl Context {
    pub(super) fn launch(&self, wanted: Wanted) -> Result<Arc<dyn AnyGame>, String> {
        self.games.launch(wanted)
    }

    pub(super) fn curve(&self, path: &Path) -> Result<Curve, Problem> {
        self.games.curve(path)
    }
}
