//! Quest: a point-and-click adventure as data, with a proof that no player can get stuck in it.

mod adventure;
mod chart;
mod compile;
mod draw;
mod floor_plan;
mod fold;
mod generate;
mod graph;
mod level;
mod read;
mod rules;
mod state;
#[cfg(test)]
mod tests;
mod warnings;
mod words;

use crate::game::{About, Game, Invalid, Metrics, Rejection, Rng, Source};
use crate::players::Batch;
use crate::puzzle::{GameKind, GraphFormat, Native, Searched};
use adventure::{Adventure, Move, Origin};
use fold::Folding;
use generate::Params;
use level::Level;

pub(crate) struct Quest;

/// The game, with searches that run on folded states.
pub(crate) fn native() -> Native<Quest> {
    let mut native = Native::new(Quest, Quest.about(), GameKind::BuiltIn, |native, shared| {
        let own_metrics = Box::new(|space: &Folding, line: &[Move]| Ok(native.measure(&space.real, line)));
        let play_out = Box::new(|space: &Folding, batch: &Batch| native.play_out(&space.real, batch));
        Box::new(Searched::<_, true> { space: Folding::new(shared.rules), own_metrics, luck: None, play_out })
    });
    native.puzzle_graph = Some(|adventure, format| match format {
        GraphFormat::Dot => adventure.chart().dot(),
        GraphFormat::Svg => adventure.chart().svg(),
    });
    native
}

impl Game for Quest {
    type Params = Params;
    type Level = Level;
    type Rules = Adventure;

    fn about(&self) -> About {
        About::new(
            "quest",
            "A point-and-click adventure of rooms, locks and keys, in which nobody may get stuck",
        )
        .starter(include_str!("starter.toml")).notation("Yellow is an item to take, blue is something to do, and a star is the goal. A × is a shut door, and an arrow leads one way.").loss("no character can move or act")
        .without_bots()
        .reject(Rejection::Softlocks)
        .metric("rooms", "rooms in the level")
        .metric("locks", "exits that have conditions, a door with two sides counting once")
        .metric("actions", "actions in the solution, without its walking and handing over")
        .metric("backtracking", "the share of the solution's walking that leads to a room seen before")
    }

    fn check(&self, params: &Params) -> Result<(), Invalid> {
        params.check()
    }

    fn generate(&self, params: &Params, rng: &mut Rng) -> Option<Level> {
        Some(params.generate(rng))
    }

    fn rules(&self, level: &Level) -> Result<Adventure, Invalid> {
        compile::compile(level)
    }

    fn read(&self, source: &Source) -> Option<Result<Vec<(usize, Level)>, Invalid>> {
        Some(read::toml(source.text()?).map(|level| vec![(1, level)]))
    }

    fn measure(&self, rules: &Adventure, solution: &[Move], metrics: &mut Metrics) {
        let mut seen = vec![false; rules.rooms.len()];
        rules.rooms_of(&rules.start).for_each(|room| seen[room] = true);
        let (mut actions, mut walks, mut returns) = (0, 0, 0);
        for &mv in solution {
            let Move::Step { step, .. } = mv else { continue };
            let step = &rules.steps[step as usize];
            let again = step.destination().is_some_and(|to| std::mem::replace(&mut seen[to], true));
            match step.origin {
                Origin::Exit { .. } => (walks, returns) = (walks + 1, returns + u32::from(again)),
                _ => actions += 1,
            }
        }
        let lock = |step: &adventure::Step| match step.origin {
            Origin::Exit { from, to } if !step.tests.is_empty() => Some((from.min(to), from.max(to))),
            _ => None,
        };
        let locks: std::collections::BTreeSet<_> = rules.steps.iter().filter_map(lock).collect();
        metrics.set("rooms", rules.rooms.len() as u32);
        metrics.set("locks", locks.len() as u32);
        metrics.set("actions", actions);
        metrics.set("backtracking", f64::from(returns) / f64::from(walks.max(1)));
    }
}
