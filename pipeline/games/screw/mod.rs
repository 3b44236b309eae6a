//! Screw: take the screws out of stacked plates, into boxes of their colour or a small buffer.

mod boxes;
mod draw;
mod generate;
mod level;
mod rules;
mod state;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;

use self::generate::Params;
use self::level::{Level, Pin};
use self::state::{Move, ScrewRules};
use crate::game::{About, Game, Invalid, Metrics, Rejection, Rng};

pub(crate) struct Screw;

impl Game for Screw {
    type Params = Params;
    type Level = Level;
    type Rules = ScrewRules;

    fn about(&self) -> About {
        About::new("screw", "Unscrew stacked plates into boxes of each colour, without filling the buffer")
            .starter(include_str!("starter.toml")).notation("`9.0` takes out screw 0 of plate 9. The list beside the board has every plate's screws, the covered ones pale.").loss("the buffer is full")
            .without_budgets()
            .tolerate(Rejection::ZeroSlack)
            .helper("spare_slot")
            .variant("last_slot")
            .with_appeal_that_ignores_next()
            .metric("screws", "screws in the level")
            .metric("plates", "plates in the level")
            .metric("covered", "the share of screws that start covered")
            .metric("layers", "the longest chain of plates, each covering a screw of the next")
    }

    fn check(&self, params: &Params) -> Result<(), Invalid> {
        params.check()
    }

    fn generate(&self, params: &Params, rng: &mut Rng) -> Option<Level> {
        Some(params.generate(rng))
    }

    fn rules(&self, level: &Level) -> Result<ScrewRules, Invalid> {
        ScrewRules::new(level)
    }

    /// Ignores the colours' names, the order of a plate's screws and the geometry.
    fn identity(&self, level: &Level) -> Option<String> {
        // A colour is identified by the index of its first box.
        let name = |color: char| level.boxes.find(color).unwrap_or(0);
        let screw = |pin: &Pin| (name(pin.color), pin.under.iter().copied().collect::<BTreeSet<_>>());
        let plate = |pins: &Vec<Pin>| {
            let mut screws: Vec<_> = pins.iter().map(screw).collect();
            screws.sort_unstable();
            screws
        };
        let boxes: Vec<usize> = level.boxes.chars().map(name).collect();
        let plates: Vec<_> = level.plates.iter().map(plate).collect();
        serde_json::to_string(&(level.open, level.buffer, boxes, plates)).ok()
    }

    fn measure(&self, rules: &ScrewRules, _: &[Move], metrics: &mut Metrics) {
        let level = &rules.level;
        let screws = rules.spots.len() as f64;
        let mut layers = vec![1; level.plates.len()];
        for (plate, pins) in level.plates.iter().enumerate().rev() {
            layers[plate] +=
                pins.iter().flat_map(|pin| &pin.under).map(|&above| layers[above]).max().unwrap_or(0);
        }
        metrics.set("screws", screws);
        metrics.set("plates", level.plates.len() as u32);
        let covered = level.screws().filter(|(.., pin)| !pin.under.is_empty()).count();
        metrics.set("covered", covered as f64 / screws);
        metrics.set("layers", layers.into_iter().max().unwrap_or(0));
    }

    /// Two screws exchange colours, or now and then two boxes change places.
    fn mutate(&self, level: &Level, _: &Params, rng: &mut Rng) -> Option<Level> {
        let (mut new, mut boxes) = (level.clone(), Vec::from_iter(level.boxes.chars()));
        let mut colors: Vec<_> = if rng.chance(0.2) {
            boxes.iter_mut().collect()
        } else {
            new.plates.iter_mut().flatten().map(|pin| &mut pin.color).collect()
        };
        let [a, b] = [(); 2].map(|()| rng.below(colors.len()));
        (*colors[a], *colors[b]) = (*colors[b], *colors[a]);
        (colors[a] != colors[b]).then(|| Level { boxes: String::from_iter(boxes), ..new })
    }

    fn variant(&self, level: &Level, _: &str) -> Option<Level> {
        (level.buffer > 1).then(|| Level { buffer: level.buffer - 1, ..level.clone() })
    }

    fn with_helper(&self, level: &Level, helper: &str) -> Option<Level> {
        (helper == "spare_slot").then(|| Level { buffer: level.buffer.saturating_add(1), ..level.clone() })
    }
}
