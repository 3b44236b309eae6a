//! The games that the command line knows. Nothing else names one.

use std::sync::Arc;

use crate::driver::AnyGame;
use crate::driver::native::{Native, spelling};
use crate::game::{Game, Logic, suggest};

/// A set of games, by name.
#[derive(Clone, Default)]
pub struct Games {
    games: Vec<Arc<dyn AnyGame>>,
}

impl Games {
    /// No games yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// The games that come with `winnable`.
    pub fn built_in() -> Self {
        Self::new()
            .with(super::piles::Piles)
            .with(super::sort::Sort)
            .with(super::swap::Swap)
            .with(super::screw::Screw)
            .with(super::sliding::Sliding)
            .with(super::sandpile::Sandpile)
            .with_logic(super::sudoku::Sudoku)
            .with_logic(super::nonogram::Nonogram)
            .with_logic(super::mines::Mines)
            .with_any(super::quest::native())
    }

    /// Adds a game that is solved by search, in place of any other of its name.
    #[must_use]
    pub fn with<G: Game>(self, game: G) -> Self {
        self.with_any(Native::searched(game))
    }

    /// Adds a game that is solved by deduction, in place of any other of its name.
    #[must_use]
    pub fn with_logic<G: Game<Rules: Logic>>(self, game: G) -> Self {
        self.with_any(Native::deduced(game))
    }

    fn with_any(mut self, game: impl AnyGame + 'static) -> Self {
        self.games.retain(|other| other.about().name != game.about().name);
        self.games.push(Arc::new(game));
        self
    }

    pub(crate) fn all(&self) -> &[Arc<dyn AnyGame>] {
        &self.games
    }

    /// The game of this name, or a message that suggests one.
    pub(crate) fn find(&self, name: &str) -> Result<Arc<dyn AnyGame>, String> {
        let found = self.games.iter().find(|game| spelling(&game.about().name) == spelling(name));
        let names = self.games.iter().map(|game| &game.about().name);
        found.cloned().ok_or_else(|| format!("unknown game `{name}`; {}", suggest(name, names)))
    }
}

impl std::fmt::Debug for Games {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_list().entries(self.games.iter().map(|game| &game.about().name)).finish()
    }
}
