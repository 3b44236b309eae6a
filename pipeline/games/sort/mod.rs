//! Water, ball and bolt sorting: move pieces between tubes until each holds one colour.

mod appeal;
mod bound;
mod capacity;
mod convert;
mod draw;
mod identity;
mod level;
mod padding;
mod read;
mod row;
mod rules;
mod shortcuts;
#[cfg(target_arch = "x86_64")]
mod sse2;
mod state;
#[cfg(test)]
mod tests;
mod tube;
mod uneven;

use serde::{Deserialize, Serialize};

use self::capacity::Capacity;
use self::level::{Level, MOST_CAPACITY, MOST_COLORS, MOST_TUBES, Rule, Written};
use self::state::{Move, SortRules};
use crate::game::{About, Formats, Game, Invalid, Metrics, Rng, Rules};

pub(crate) struct Sort;

pub(super) const FORMATS: Formats = Formats {
    names: &["text with a tube on each line"],
    read: |source, layout| read::levels(source.text()?, layout),
    board_keys: &["tubes"],
    not_the_board: &["solution", "solved", "answer", "moves", "target", "goal"],
    synonyms: &[],
    extra_keys: &["spare"],
    convert: convert::convert,
};

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Params {
    colors: usize,
    /// Empty tubes.
    spare: usize,
    capacity: u32,
    rule: Rule,
    /// How many of the colours fill two tubes.
    doubled: usize,
}

impl Default for Params {
    fn default() -> Self {
        Self { colors: 6, spare: 2, capacity: 4, rule: Rule::Pour, doubled: 0 }
    }
}

impl Game for Sort {
    type Params = Params;
    type Level = Level;
    type Rules = SortRules;

    fn about(&self) -> About {
        About::new("sort", "Water, ball and bolt sorting")
            .starter(include_str!("starter.toml"))
            .notation("`0>4` moves the top of tube 0 to tube 4.")
            .loss("no tube can take the top of another")
            .metric("colors", "colours in the level")
            .metric("tubes", "tubes in the level, empty ones included")
            .metric("runs", "one-colour runs at the start: the more, the more mixed it looks")
            .metric("first_tube", "moves of the solution until it first completes a tube")
            .helper("spare_tube")
            .variant("last_spare")
            .with_parts()
            .with_appeal_that_ignores_next()
    }

    fn check(&self, params: &Params) -> Result<(), Invalid> {
        Invalid::unless_within("colors", params.colors, 2..=MOST_COLORS)?;
        Invalid::unless_within("capacity", params.capacity, 2..=MOST_CAPACITY)?;
        Invalid::unless_within("doubled", params.doubled, 0..=params.colors)?;
        Invalid::unless_within("spare", params.spare, 1..=MOST_TUBES - params.colors - params.doubled)
    }

    /// A uniform shuffle, dealt again while some tube starts out finished.
    fn generate(&self, params: &Params, rng: &mut Rng) -> Option<Level> {
        let capacity = params.capacity as usize;
        let colors = ('A'..='Z').take(params.colors).chain(('A'..='Z').take(params.doubled));
        let mut pieces: Vec<char> = colors.flat_map(|color| std::iter::repeat_n(color, capacity)).collect();
        (0..1000).find(|_| {
            rng.shuffle(&mut pieces);
            pieces.chunks(capacity).all(|tube| tube.iter().any(|&piece| piece != tube[0]))
        })?;
        let full = pieces.chunks(capacity).map(String::from_iter);
        let tubes = full.chain(std::iter::repeat_n(String::new(), params.spare)).map(Written::Letters);
        Some(Level {
            tubes: tubes.collect(),
            capacity: Capacity::All(params.capacity),
            rule: params.rule,
            budget: None,
        })
    }

    fn rules(&self, level: &Level) -> Result<SortRules, Invalid> {
        level.deal().map(SortRules::new)
    }

    fn top_first(&self, level: &Level) -> Option<Level> {
        Some(level.with_tubes(level.tubes.iter().map(Written::reversed).collect()))
    }

    fn identity(&self, level: &Level) -> Option<String> {
        let deal = level.deal().ok()?;
        let text = |tube: &Vec<usize>| tube.iter().map(|&rank| char::from(b'A' + rank as u8)).collect();
        let tubes: Vec<String> = identity::form(&deal).iter().map(text).collect();
        let Some(mut capacities) = deal.capacities else {
            return Some(format!("{:?} {} {}", deal.rule, deal.capacity, tubes.join("|")));
        };
        capacities.sort_unstable();
        Some(format!("{:?} {capacities:?} {}", deal.rule, tubes.join("|")))
    }

    fn measure(&self, rules: &SortRules, solution: &[Move], metrics: &mut Metrics) {
        let deal = &rules.deal;
        let runs = |pieces: &Vec<usize>| pieces.chunk_by(|a, b| a == b).count();
        metrics.set("colors", deal.names.len() as u32);
        metrics.set("tubes", deal.tubes.len() as u32);
        metrics.set("runs", deal.tubes.iter().map(runs).sum::<usize>() as u32);
        let mut state = rules.start();
        let completes = |&mv: &Move| {
            state = rules.play(&state, mv);
            let pieces = state.pieces(mv.to.into());
            pieces.len() == deal.capacity_of(mv.to.into()) as usize && runs(&pieces) == 1
        };
        metrics.set("first_tube", solution.iter().position(completes).map_or(0, |place| place as u32 + 1));
    }

    /// Two pieces change places.
    fn mutate(&self, level: &Level, _: &Params, rng: &mut Rng) -> Option<Level> {
        let mut tubes: Vec<_> = level.tubes.iter().map(Written::pieces).collect();
        let places =
            tubes.iter().enumerate().flat_map(|(tube, pieces)| (0..pieces.len()).map(move |at| (tube, at)));
        let places: Vec<_> = places.collect();
        let [(a, at_a), (b, at_b)] = [(); 2].map(|()| places[rng.below(places.len())]);
        (tubes[a][at_a], tubes[b][at_b]) = (tubes[b][at_b].clone(), tubes[a][at_a].clone());
        // As in a generated level, no tube starts out finished.
        let is_finished = |place: usize| {
            let pieces = &tubes[place];
            pieces.len() == level.capacity.of(place) as usize
                && pieces.iter().all(|piece| *piece == pieces[0])
        };
        let is_fair = !is_finished(a) && !is_finished(b);
        let tubes = level.tubes.iter().zip(tubes).map(|(old, pieces)| old.with_pieces(pieces)).collect();
        Some(level.with_tubes(tubes)).filter(|new| is_fair && new != level && new.deal().is_ok())
    }

    fn variant(&self, level: &Level, _: &str) -> Option<Level> {
        self.parts(level)?.pop()
    }

    /// Its empty tubes.
    fn parts(&self, level: &Level) -> Option<Vec<Level>> {
        let empty = (0..level.tubes.len()).filter(|&tube| level.tubes[tube].pieces().is_empty());
        let without = |tube: usize| Level {
            tubes: [&level.tubes[..tube], &level.tubes[tube + 1..]].concat(),
            capacity: level.capacity.edited(|each| _ = each.remove(tube)),
            ..*level
        };
        Some(empty.map(without).filter(|part| part.deal().is_ok()).collect())
    }

    fn with_helper(&self, level: &Level, helper: &str) -> Option<Level> {
        let spare = if level.listed() { Written::List(Vec::new()) } else { Written::Letters(String::new()) };
        let tubes = level.tubes.iter().cloned().chain([spare]).collect();
        let capacity = level.capacity.edited(|each| each.push(level.capacity.greatest()));
        (helper == "spare_tube" && level.tubes.len() < MOST_TUBES).then_some(Level {
            tubes,
            capacity,
            ..*level
        })
    }
}
