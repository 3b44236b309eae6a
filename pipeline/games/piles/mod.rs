//! Hexagon stack sorting: place piles of tiles so that their tops merge, cascade and clear.

mod board;
mod bound;
mod draw;
mod generate;
mod level;
mod pile;
mod progress;
mod rules;
mod state;
#[cfg(test)]
mod tests;

use self::generate::Params;
use self::level::Level;
use self::state::{Move, PilesRules};
use crate::game::kit::rename_colors;
use crate::game::{About, Game, Invalid, Metrics, Rng, Rules};

pub(crate) struct Piles;

impl Game for Piles {
    type Params = Params;
    type Level = Level;
    type Rules = PilesRules;

    fn about(&self) -> About {
        About::new("piles", "Stacks of tiles that merge and clear on a hexagonal board")
            .starter(include_str!("starter.toml")).notation("`2@1,3` puts the pile in slot 2 of the hand on the cell 1,3. `a4` is four tiles of the colour a.").loss("no cell is free for a pile")
            .variant("hand")
            .with_parts()
            .metric("cells", "open cells on the board")
            .metric("first_clear", "moves of the solution until tiles first clear")
            .metric("least_room", "the fewest empty cells that a move of the solution chooses among")
    }

    fn check(&self, params: &Params) -> Result<(), Invalid> {
        params.check()
    }

    fn generate(&self, params: &Params, rng: &mut Rng) -> Option<Level> {
        params.generate(rng)
    }

    fn rules(&self, level: &Level) -> Result<PilesRules, Invalid> {
        level.rules()
    }

    /// Two piles of the feed change places, or one run of a pile takes another of the level's colours.
    fn mutate(&self, level: &Level, _: &Params, rng: &mut Rng) -> Option<Level> {
        let (mut new, feed) = (level.clone(), level.feed.len());
        if feed > 1 && rng.chance(0.5) {
            new.feed.swap(rng.below(feed), rng.below(feed));
        } else {
            let mut piles: Vec<_> = new.feed.iter_mut().chain(new.piles.values_mut()).collect();
            let tiles: Vec<char> = piles.iter().flat_map(|pile| pile.chars()).collect();
            let (color, chosen) = (*tiles.get(rng.below(tiles.len().max(1)))?, rng.below(piles.len()));
            let old: Vec<char> = piles[chosen].chars().collect();
            let runs: Vec<_> = old.chunk_by(|a, b| a == b).collect();
            let changed = rng.below(runs.len());
            let run =
                |(at, run): (usize, &&[char])| vec![if at == changed { color } else { run[0] }; run.len()];
            *piles[chosen] = runs.iter().enumerate().flat_map(run).collect();
        }
        (new != *level && new.rules().is_ok()).then_some(new)
    }

    /// With a hand of one, piles are placed in the order in which they come.
    fn variant(&self, level: &Level, _: &str) -> Option<Level> {
        Some(Level { hand: 1, ..level.clone() })
    }

    /// The piles that it starts with.
    fn parts(&self, level: &Level) -> Option<Vec<Level>> {
        let without = |cell: &String| {
            let mut part = level.clone();
            part.piles.remove(cell);
            part
        };
        Some(level.piles.keys().map(without).collect())
    }

    fn top_first(&self, level: &Level) -> Option<Level> {
        let mut level = level.clone();
        for tiles in level.feed.iter_mut().chain(level.piles.values_mut()) {
            *tiles = tiles.chars().rev().collect();
        }
        Some(level)
    }

    /// The level without its budget, with colours named in the order in which they appear.
    fn identity(&self, level: &Level) -> Option<String> {
        let rules = level.rules().ok()?;
        let piles = rules.first[..rules.board.places.len()].iter().chain(&rules.feed);
        let piles: Vec<String> = piles.map(|&pile| rules.shapes.text(pile)).collect();
        let Level { hand, clear, target, .. } = level;
        Some(format!("{} {} {hand} {clear} {target}", level.board.join("/"), rename_colors(&piles.join("|"))))
    }

    fn measure(&self, rules: &PilesRules, solution: &[Move], metrics: &mut Metrics) {
        let cells = rules.board.all.count_ones();
        let (mut state, mut first_clear, mut least_room) = (rules.start(), 0, cells);
        for &mv in solution {
            first_clear += u32::from(state.cleared == 0);
            least_room = least_room.min(cells - state.occupied.count_ones());
            state = rules.play(&state, mv);
        }
        metrics.set("cells", cells);
        metrics.set("first_clear", first_clear);
        metrics.set("least_room", least_room);
    }
}
