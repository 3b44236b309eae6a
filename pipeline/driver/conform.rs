//! Tests of the promises that every verdict rests on, for a game that nobody has trusted yet.
//!
//! They sample, so they can miss a fault. They never report one that is not there.

use std::collections::{HashMap, HashSet};

use serde_json::Value;

use super::probe::{Probe, Setup};
use super::replay::Look;
use super::survey::{Spot, Survey};
use super::verdict::{Status, Verdict, count};
use super::{AnyGame, Fault, Puzzle, Question, bare_text, budget_of, guard};
use crate::bots::imperfect::Bot;
use crate::game::{Key, LOST, Limits, scramble};
use crate::search::space::limited;

/// How hard to look.
#[derive(Clone, Copy)]
pub(crate) struct Effort {
    /// The seeds to try for each set of parameters.
    pub(crate) seeds: u32,
    /// The most generated levels to survey, and the most given ones.
    pub(crate) levels: usize,
    /// The states to survey in each.
    pub(crate) states: usize,
}

impl Effort {
    pub(crate) const QUICK: Self = Self { seeds: 4, levels: 4, states: 1500 };
    pub(crate) const FULL: Self = Self { seeds: 16, levels: 12, states: 10_000 };
}

/// How much was tested. Where a count is zero, that promise was not.
#[derive(Debug, Default, serde::Serialize)]
pub(crate) struct Tested {
    pub(crate) seeds: usize,
    pub(crate) levels: usize,
    pub(crate) states: usize,
    /// States that were compared with another of their key.
    pub(crate) shared_keys: usize,
    /// Lower bounds that were held against a known win.
    pub(crate) bounds: usize,
    pub(crate) guesses: usize,
    /// Solutions that were replayed, drawn and measured.
    pub(crate) solutions: usize,
}

/// The short form, which runs before a game's levels are generated. `params` are checked ones.
pub(crate) fn quick(game: &dyn AnyGame, params: &[Value], levels: &[Value]) -> Result<(), Fault> {
    run(game, params, levels, Effort::QUICK).map(drop)
}

/// Tests an engine on one level, before a verdict that rests on its keys and bounds is believed.
pub(crate) fn vouch(game: &dyn AnyGame, level: &Value) -> Result<(), Fault> {
    let checked = if game.is_linked() { Ok(()) } else { quick(game, &[], std::slice::from_ref(level)) };
    checked.map_err(|fault| Fault(format!("the engine does not conform: {fault}")))
}

/// A level, and where it came from.
struct Sample {
    level: Value,
    seed: Option<u32>,
}

impl Sample {
    fn blame(&self, fault: &Fault) -> Fault {
        let origin = self.seed.map(|seed| format!(", from seed {seed}")).unwrap_or_default();
        Fault(format!("{fault}\nThe level{origin}: {}", self.level))
    }
}

/// Tests `game` on `levels` and on what it generates from `params`, and stops at the first fault.
pub(crate) fn run(
    game: &dyn AnyGame,
    params: &[Value],
    levels: &[Value],
    effort: Effort,
) -> Result<Tested, Fault> {
    let mut distinct = HashSet::new();
    let params: Vec<_> = params.iter().filter(|params| distinct.insert(params.to_string())).collect();
    let params = spread(params, effort.levels);
    let seeds = effort.seeds.max(16 / params.len().max(1) as u32);
    let draws: Vec<_> =
        params.iter().flat_map(|&params| (1..=seeds).map(move |index| (params, scramble(index)))).collect();
    let generate = |&(params, seed): &(&Value, u32)| {
        guard(|| game.generate(params, seed))
            .map_err(|fault| Fault(format!("{fault}\nSeed {seed}, params {params}")))
    };
    let made = draws.iter().map(generate).collect::<Result<Vec<_>, _>>()?;

    let generated =
        draws.iter().zip(&made).filter_map(|(&(_, seed), level)| Some((level.clone()?, Some(seed))));
    let mut samples = spread(generated.collect(), effort.levels);
    samples.extend(
        spread(levels.iter().collect(), effort.levels).into_iter().map(|level| (level.clone(), None)),
    );
    let samples: Vec<_> = samples.into_iter().map(|(level, seed)| Sample { level, seed }).collect();
    let mut studies = Vec::new();
    for sample in &samples {
        studies.push(guard(|| Study::of(game, &sample.level, effort)).map_err(|fault| sample.blame(&fault))?);
    }

    // Another process and another order show up a clock, a counter, a cache or the order of a hash set.
    game.restart();
    for (draw, first) in draws.iter().zip(&made).rev() {
        if generate(draw)? != *first {
            return Err(Fault(format!(
                "`generate` is not deterministic: seed {} gave two different levels. It must take all of its randomness from `rng`",
                draw.1
            )));
        }
    }
    check_variety(&made, seeds as usize)?;
    let mut tested = Tested { seeds: draws.len(), levels: samples.len(), ..Tested::default() };
    for (sample, study) in samples.iter().zip(studies).rev() {
        guard(|| study.check(game, &sample.level, effort, &mut tested))
            .map_err(|fault| sample.blame(&fault))?;
    }
    Ok(tested)
}

/// At most `most` of `items`, evenly spaced.
fn spread<T>(items: Vec<T>, most: usize) -> Vec<T> {
    let stride = items.len().div_ceil(most.max(1)).max(1);
    items.into_iter().step_by(stride).collect()
}

/// One stage may pin its level, but a generator that never varies is not using its seed.
fn check_variety(made: &[Option<Value>], seeds: usize) -> Result<(), Fault> {
    let texts = |stage: &[Option<Value>]| stage.iter().flatten().map(bare_text).collect::<HashSet<_>>();
    if made.len() > 1
        && made.iter().all(Option::is_some)
        && made.chunks(seeds).all(|stage| texts(stage).len() == 1)
    {
        return Err(Fault(format!(
            "`generate` ignores `rng`: {seeds} different seeds all gave the same level"
        )));
    }
    Ok(())
}

/// The first look at a level.
struct Study {
    /// A solver that fails says less about why than the checks do, so its fault waits for them.
    verdict: Result<Verdict, Fault>,
    solution: Vec<String>,
    survey: Survey,
}

fn limits(effort: Effort) -> Limits {
    Limits::default().with_states(2 * effort.states as u64)
}

impl Study {
    fn of(game: &dyn AnyGame, level: &Value, effort: Effort) -> Result<Self, Fault> {
        let puzzle = game.open(level)?;
        let verdict = puzzle.solve(&Question::new(limits(effort), budget_of(level)));
        let solution = verdict.as_ref().ok().and_then(|verdict| verdict.solution.clone()).unwrap_or_default();
        Ok(Self { survey: puzzle.survey(&solution, effort.states)?, verdict, solution })
    }

    fn check(
        self,
        game: &dyn AnyGame,
        level: &Value,
        effort: Effort,
        tested: &mut Tested,
    ) -> Result<(), Fault> {
        let (puzzle, survey) = (game.open(level)?, &self.survey);
        check_repeat(survey, &puzzle.survey(&self.solution, effort.states)?)?;
        tested.states += survey.spots.len();
        tested.guesses += check_moves(survey)?;
        tested.shared_keys += check_keys(survey)?;
        let distances = survey.distances();
        tested.bounds += check_bounds(survey, &distances)?;
        check_pruning(survey, &distances)?;

        let (verdict, budget) = (self.verdict?, budget_of(level));
        if let Some(known) = distances[0].filter(|&moves| budget.is_none_or(|budget| moves <= budget))
            && (verdict.status == Status::Impossible || verdict.shortest > Some(known))
        {
            let known = count(known, "move");
            return Err(Fault(format!("a win in {known} exists, but the solver says: {}", verdict.headline)));
        }
        game.identity(level)?;
        if verdict.status == Status::Solved {
            check_looks(&*puzzle, &self.solution, budget)?;
            let (limits, bot) = (limits(effort), Bot::default());
            let setup = Setup { budget, limits, effort: 1, bot, bot_seed: 0, max_lines: 1, weak_width: 1 };
            let _ = limited(puzzle.measure(Probe::Trace, &self.solution, &setup))?;
            tested.solutions += 1;
        }
        Ok(())
    }
}

fn texts(spot: &Spot) -> Vec<&str> {
    spot.moves.iter().flatten().map(|step| step.text.as_str()).collect()
}

fn check_repeat(first: &Survey, second: &Survey) -> Result<(), Fault> {
    let pairs = || first.spots.iter().zip(&second.spots).enumerate();
    let Some((at, (one, other))) = pairs().find(|(_, (one, other))| one != other) else { return Ok(()) };
    let what = if one.key != other.key {
        "the same moves led to a state with another `key`".to_owned()
    } else if one.won != other.won {
        "`won` changed its answer".to_owned()
    } else if texts(one) != texts(other) {
        format!("`moves` gave [{}] and then [{}]", texts(one).join(", "), texts(other).join(", "))
    } else if one.moves != other.moves {
        "`play` led to other states".to_owned()
    } else if one.guess != other.guess {
        "`guess` drew differently from the same `rng`".to_owned()
    } else {
        "the lower bound or the invariants changed".to_owned()
    };
    Err(Fault(format!(
        "the rules are not deterministic: when the level was played again, {what} {}. Look for a random number, a clock, a global or the order of a hash set",
        first.place(at)
    )))
}

/// Returns how many guesses it saw.
fn check_moves(survey: &Survey) -> Result<usize, Fault> {
    for (at, spot) in survey.spots.iter().enumerate() {
        let (texts, mut seen) = (texts(spot), HashSet::new());
        if let Some(twice) = texts.iter().find(|&text| !seen.insert(text)) {
            return Err(Fault(format!("`moves` lists `{twice}` twice {}", survey.place(at))));
        }
        if spot.guess.as_ref().is_some_and(|(_, guessed)| *guessed != texts) {
            return Err(Fault(format!(
                "`guess` changes the legal moves {}; it may change only what a player cannot see",
                survey.place(at)
            )));
        }
    }
    Ok(survey.spots.iter().filter(|spot| spot.guess.is_some()).count())
}

/// States of one key must agree on winning and on the keys that they lead to. If all do, a search
/// may take any of them for the rest. Returns how many it compared.
fn check_keys(survey: &Survey) -> Result<usize, Fault> {
    let spots = &survey.spots;
    let onward = |spot: &Spot| -> Option<HashSet<&Key>> {
        Some(spot.moves.as_ref()?.iter().map(|step| &spots[step.to].key).collect())
    };
    let (mut examples, mut compared) = (HashMap::new(), 0);
    for (at, spot) in spots.iter().enumerate() {
        let example = *examples.entry(&spot.key).or_insert(at);
        if example == at {
            continue;
        }
        let other = &spots[example];
        let difference = match (onward(spot), onward(other)) {
            _ if spot.won != other.won => "only one of them is won",
            _ if spot.broken != other.broken => "they break different invariants",
            (Some(these), Some(those)) if these != those => "their moves lead to different places",
            (these, those) => {
                compared += usize::from(these.is_some() && those.is_some());
                if those.is_none() {
                    examples.insert(&spot.key, at);
                }
                continue;
            }
        };
        return Err(Fault(format!(
            "`key` merges different states: the state {} and the state {} have the same key, but {difference}. A key must cover all that affects play",
            survey.place(example),
            survey.place(at)
        )));
    }
    Ok(compared)
}

/// Returns how many bounds had a known win to be held against.
fn check_bounds(survey: &Survey, distances: &[Option<u32>]) -> Result<usize, Fault> {
    let pairs = survey.spots.iter().zip(distances).enumerate();
    let known: Vec<_> =
        pairs.filter_map(|(at, (spot, distance))| Some(((*distance)?, at, spot.bound?))).collect();
    // The fault nearest a win is the easiest to see.
    if let Some(&(distance, at, bound)) = known.iter().filter(|(distance, _, bound)| bound > distance).min() {
        let claim = if bound == LOST { "that the game is lost".to_owned() } else { count(bound, "move") };
        return Err(Fault(format!(
            "the lower bound overestimates: it says {claim} {}, but a win is {} away",
            survey.place(at),
            count(distance, "move")
        )));
    }
    Ok(known.len())
}

fn check_pruning(survey: &Survey, distances: &[Option<u32>]) -> Result<(), Fault> {
    let loses = |&at: &usize| {
        let Some(distance @ 1..) = distances[at] else { return false };
        let mut steps = survey.spots[at].moves.iter().flatten();
        !steps.any(|step| !step.redundant && distances[step.to] == Some(distance - 1))
    };
    // Only a whole survey knows the shortest wins.
    match (0..distances.len()).find(loses).filter(|_| survey.is_whole()) {
        Some(at) => Err(Fault(format!("`redundant` rules out every shortest win {}", survey.place(at)))),
        None => Ok(()),
    }
}

/// Draws the solution, and checks that each first move can be clicked.
fn check_looks(puzzle: &dyn Puzzle, solution: &[String], budget: Option<u32>) -> Result<(), Fault> {
    puzzle.replay(solution, budget, Look::Drawings)?;
    puzzle.replay(solution, budget, Look::Pictures)?;
    let start = puzzle.replay(&[], budget, Look::Choices)?;
    let shapes = start.frames.iter().flat_map(|frame| &frame.picture).flat_map(|picture| &picture.shapes);
    let tags: HashSet<_> = shapes.filter_map(|shape| shape.tag.as_ref()).collect();
    let mut choices: Vec<_> = start.choices.iter().filter(|choice| !choice.clicks.is_empty()).collect();
    for choice in &choices {
        if let Some(tag) = choice.clicks.iter().find(|tag| !tags.contains(tag)) {
            let text = &choice.text;
            return Err(Fault(format!(
                "`clicks` names `{tag}` for `{text}`, but no shape at the start has that tag"
            )));
        }
    }
    choices.sort_by_key(|choice| &choice.clicks);
    match choices.windows(2).find(|pair| pair[1].clicks.starts_with(&pair[0].clicks)) {
        Some(pair) => {
            Err(Fault(format!("the `clicks` of `{}` begin those of `{}`", pair[0].text, pair[1].text)))
        }
        None => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::games::registry::Games;

    #[test]
    fn every_registered_game_conforms() {
        for game in Games::built_in().all() {
            let (name, params) = (&game.about().name, game.params(&json!({})).unwrap());
            let effort = Effort { levels: 3, ..Effort::QUICK };
            let tested =
                run(&**game, &[params], &[], effort).unwrap_or_else(|fault| panic!("{name}: {fault}"));
            assert!(tested.levels > 0 && tested.states > 3 * tested.levels, "{name}: {tested:?}");
        }
    }
}
