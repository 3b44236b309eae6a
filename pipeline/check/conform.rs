//! Conformance: tests of the promises that a game's methods make, on a sample of its levels.
//!
//! They can miss a fault, but never report one that is not there.

use std::collections::HashSet;

use serde_json::Value;

use super::changes::{self, default_params};
use super::playouts::{self, Peeking};
use super::states;
use crate::game::picture::is_button;
use crate::game::{About, Limits, Method, scramble};
use crate::players::{Batch, Bot, Playout};
use crate::puzzle::wording::headline;
use crate::puzzle::{
    AnyGame, GameKind, Look, Phase, Probe, Puzzle, Question, Setup, Status, Survey, Verdict, board_of,
    board_text, budget_of, guard,
};
use crate::search::{Fault, limited};
use crate::text::count;

/// The attempts whose first moves are compared. With only a few, a bot that peeks may well see the same in all.
const FIRST_MOVE_ATTEMPTS: u32 = 16;

/// How hard to look.
#[derive(Clone, Copy)]
pub(crate) struct Sampling {
    /// The seeds to try for each set of parameters.
    pub(crate) seeds: u32,
    /// The most generated levels to survey, and the most given ones.
    pub(crate) levels: usize,
    /// The states to survey in each.
    pub(crate) states: u64,
    pub(crate) scope: Scope,
    pub(crate) uses: Uses,
}

/// What is going to be done with the game, and so must be tested.
#[derive(Clone, Copy)]
pub(crate) struct Uses {
    pub(crate) searches: bool,
    pub(crate) playouts: bool,
    /// Whether levels are made from others.
    pub(crate) changes: bool,
}

impl Uses {
    const SEARCHES: Self = Self { searches: true, playouts: false, changes: true };

    /// What is done with a game where no stage says otherwise.
    pub(crate) fn by_default(about: &About) -> Self {
        let plays = about.method == Method::Play;
        Self { searches: !plays, playouts: plays || about.has_policy && about.bots, changes: true }
    }
}

/// Which promises are tested.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Scope {
    /// Those that verdicts rest on.
    Verdicts,
    /// Also that levels vary, and can be drawn, clicked and measured.
    Everything,
}

impl Sampling {
    pub(crate) const QUICK: Self =
        Self { seeds: 4, levels: 4, states: 1500, scope: Scope::Everything, uses: Uses::SEARCHES };
    pub(crate) const FULL: Self =
        Self { seeds: 16, levels: 12, states: 10_000, scope: Scope::Everything, uses: Uses::SEARCHES };

    fn search_limits(self) -> Limits {
        Limits::default().with_states(2 * self.states)
    }

    fn survey(self, puzzle: &dyn Puzzle, solution: &[String]) -> Result<Survey, Fault> {
        let survey = limited(puzzle.survey(solution, Limits::default().with_states(self.states)))?;
        Ok(survey.expect("only a time limit stops a survey"))
    }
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
    /// Levels that `mutate`, `variant` and `parts` made.
    pub(crate) changed_levels: usize,
    /// Whole games that were played twice.
    pub(crate) games: usize,
    /// In a game with luck: the attempts that began as another did, so that the bot's choices could be compared.
    pub(crate) attempts: Option<usize>,
    /// A sign that the bot sees the luck to come, which falls short of proof.
    #[serde(skip)]
    pub(crate) suspicion: Option<Fault>,
    /// What is probably a mistake, but makes no verdict false.
    #[serde(skip)]
    pub(crate) warnings: Vec<String>,
}

/// The short form, which runs before a user's game makes or verifies a catalogue. `params` are
/// checked ones. Returns the warnings.
pub(crate) fn quick(
    game: &dyn AnyGame,
    params: &[Value],
    levels: &[Value],
    uses: Uses,
) -> Result<Vec<String>, Fault> {
    let scope = match game.kind() {
        GameKind::BuiltIn => return Ok(Vec::new()),
        GameKind::Engine if uses.searches && !game.about().has_constraints => Scope::Everything,
        _ => Scope::Verdicts,
    };
    let _phase = Phase::Conforming.enter();
    let tested = run(game, params, levels, Sampling { scope, uses, ..Sampling::QUICK })?;
    Ok(tested.suspicion.map(|fault| fault.0).into_iter().chain(tested.warnings).collect())
}

/// Fails if the bot is seen to know the luck to come in its first move on this level.
pub(crate) fn check_luck(game: &dyn AnyGame, level: &Value) -> Result<(), Fault> {
    match game
        .about()
        .has_luck
        .then(|| guard(|| playouts::find_peeking(game, level, FIRST_MOVE_ATTEMPTS, 1)))
        .transpose()?
    {
        Some(Peeking::Certain(fault)) => Err(fault),
        _ => Ok(()),
    }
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
    sampling: Sampling,
) -> Result<Tested, Fault> {
    let mut distinct = HashSet::new();
    let params: Vec<_> = params.iter().filter(|params| distinct.insert(params.to_string())).collect();
    let params = spread(params, sampling.levels);
    let seeds = sampling.seeds.max(16 / params.len().max(1) as u32);
    let draws: Vec<_> =
        params.iter().flat_map(|&params| (1..=seeds).map(move |index| (params, scramble(index)))).collect();
    let generate = |&(params, seed): &(&Value, u32)| {
        let _phase = Phase::Generating.enter();
        guard(|| game.generate(params, seed))
            .map_err(|fault| Fault(format!("{fault}\nSeed {seed}, params {params}")))
    };
    let made = draws.iter().map(generate).collect::<Result<Vec<_>, _>>()?;

    let generated =
        draws.iter().zip(&made).filter_map(|(&(_, seed), level)| Some((level.clone()?, Some(seed))));
    let mut samples = spread(generated.collect(), sampling.levels);
    samples.extend(
        spread(levels.iter().collect(), sampling.levels).into_iter().map(|level| (level.clone(), None)),
    );
    let samples: Vec<_> = samples.into_iter().map(|(level, seed)| Sample { level, seed }).collect();
    let (mut first_passes, Uses { searches, playouts, changes }) = (Vec::new(), sampling.uses);
    // Of a game of cells and rules, only that it states them is its own work.
    let has_constraints = game.about().has_constraints;
    let searches = searches && !has_constraints;
    for sample in &samples {
        let first_pass = || {
            Ok((
                searches.then(|| FirstPass::of(game, &sample.level, sampling)).transpose()?,
                playouts.then(|| playouts::sample(game, &sample.level, sampling.seeds)).transpose()?,
                has_constraints
                    .then(|| board_of(game, &sample.level).map(|board| board.digest()))
                    .transpose()?,
            ))
        };
        first_passes.push(guard(first_pass).map_err(|fault| sample.blame(&fault))?);
    }

    // A second pass, in a new process and in reverse order, exposes a game that depends on a clock, a
    // counter, a cache or the order of a hash set.
    game.restart();
    for (draw, first) in draws.iter().zip(&made).rev() {
        if generate(draw)? != *first {
            return Err(Fault(format!(
                "`generate` is not deterministic: seed {} gave two different levels. It must take all of its randomness from `rng`",
                draw.1
            )));
        }
    }
    if sampling.scope == Scope::Everything && !has_constraints {
        check_variety(game.about(), &made, seeds as usize)?;
    }
    let mut tested = Tested { seeds: draws.len(), levels: samples.len(), ..Tested::default() };
    let mut changed = changes::Made::default();
    for (sample, (searched, played, digest)) in samples.iter().zip(first_passes).rev() {
        let check = || {
            digest
                .map(|digest| check_constraints(game, &sample.level, digest, sampling, &mut tested))
                .transpose()?;
            searched
                .map(|searched| searched.check(game, &sample.level, sampling, &mut tested))
                .transpose()?;
            played
                .map(|played| check_playouts(game, &sample.level, &played, sampling, &mut tested))
                .transpose()
        };
        guard(check).map_err(|fault| sample.blame(&fault))?;
        if changes {
            let own = draws.iter().zip(&made).find(|(_, level)| level.as_ref() == Some(&sample.level));
            let params = own.map_or_else(|| default_params(game), |(&(params, _), _)| params.clone());
            guard(|| changes::check(game, &sample.level, &params, &mut changed))
                .map_err(|fault| sample.blame(&fault))?;
        }
    }
    tested.changed_levels = changed.total();
    if changes && !samples.is_empty() {
        tested.warnings = changed.warnings(game.about());
    }
    Ok(tested)
}

/// `digest` is that of the cells and rules that the level had before.
fn check_constraints(
    game: &dyn AnyGame,
    level: &Value,
    digest: u64,
    sampling: Sampling,
    tested: &mut Tested,
) -> Result<(), Fault> {
    if board_of(game, level)?.digest() != digest {
        let why = "`constraints` is not deterministic: it gave other cells or rules, or another order of them, for the same level";
        return Err(Fault(format!("{why}. Look for a random number, a global or the order of a set")));
    }
    game.identity(level)?;
    let puzzle = game.open(level)?;
    if sampling.scope == Scope::Everything {
        let verdict = puzzle.solve(&Question::new(sampling.search_limits(), None))?;
        verdict
            .solution
            .map(|solution| check_solution(puzzle.as_ref(), &solution, None, sampling, tested))
            .transpose()?;
    }
    Ok(())
}

/// Draws and measures a solution.
fn check_solution(
    puzzle: &dyn Puzzle,
    solution: &[String],
    budget: Option<u32>,
    sampling: Sampling,
    tested: &mut Tested,
) -> Result<(), Fault> {
    check_looks(puzzle, solution, budget)?;
    let (limits, bot) = (sampling.search_limits(), Bot::default());
    let setup = Setup { budget, limits, effort: 1, bot, bot_seed: 0, max_lines: 1, weak_width: 1 };
    let _ = limited(puzzle.measure(Probe::Trace, solution, &setup))?;
    tested.solutions += 1;
    Ok(())
}

fn check_playouts(
    game: &dyn AnyGame,
    level: &Value,
    played: &(Batch, Vec<Playout>),
    sampling: Sampling,
    tested: &mut Tested,
) -> Result<(), Fault> {
    playouts::check_sample(game, level, played)?;
    let ((batch, playouts), is_thorough) = (played, sampling.scope == Scope::Everything);
    tested.games += playouts.len();
    // The first move of many attempts, and then several moves of a few.
    let looks = [(FIRST_MOVE_ATTEMPTS, 1)].into_iter().chain(is_thorough.then_some((6, 6)));
    for (attempts, depth) in looks.filter(|_| game.about().has_luck) {
        match playouts::find_peeking(game, level, attempts, depth)? {
            Peeking::Certain(fault) => return Err(fault),
            Peeking::Suspected(fault) => tested.suspicion = Some(fault),
            Peeking::NotSeen(alike) => *tested.attempts.get_or_insert(0) += alike,
        }
    }
    if is_thorough && !sampling.uses.searches {
        game.identity(level)?;
        let (puzzle, line) = (game.open_attempt(level, batch.attempts.first().copied())?, &playouts[0].line);
        tested.guesses +=
            states::check_moves(&Sampling { states: 50, ..sampling }.survey(puzzle.as_ref(), &[])?)?;
        check_looks(puzzle.as_ref(), line, None)?;
    }
    Ok(())
}

/// At most `most` of `items`, evenly spaced.
fn spread<T>(items: Vec<T>, most: usize) -> Vec<T> {
    let stride = items.len().div_ceil(most.max(1)).max(1);
    items.into_iter().step_by(stride).collect()
}

/// One stage may always give the same level, but a generator that never varies is not using its seed.
fn check_variety(about: &About, made: &[Option<Value>], seeds: usize) -> Result<(), Fault> {
    let texts = |stage: &[Option<Value>]| {
        stage.iter().flatten().map(|level| board_text(about, level)).collect::<HashSet<_>>()
    };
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
struct FirstPass {
    /// A fault here is reported only after the other checks, whose messages name the cause better.
    verdict: Result<Verdict, Fault>,
    solution: Vec<String>,
    survey: Survey,
}

impl FirstPass {
    fn of(game: &dyn AnyGame, level: &Value, sampling: Sampling) -> Result<Self, Fault> {
        let puzzle = game.open(level)?;
        let verdict = puzzle.solve(&Question::new(sampling.search_limits(), budget_of(game.about(), level)));
        let solution = verdict.as_ref().ok().and_then(|verdict| verdict.solution.clone()).unwrap_or_default();
        Ok(Self { survey: sampling.survey(puzzle.as_ref(), &solution)?, verdict, solution })
    }

    fn check(
        self,
        game: &dyn AnyGame,
        level: &Value,
        sampling: Sampling,
        tested: &mut Tested,
    ) -> Result<(), Fault> {
        let (puzzle, budget) = (game.open(level)?, budget_of(game.about(), level));
        let checked = states::check_survey(&self.survey, &sampling.survey(puzzle.as_ref(), &self.solution)?)?;
        tested.states += self.survey.surveyed.len();
        tested.guesses += checked.guesses;
        tested.shared_keys += checked.shared_keys;
        tested.bounds += checked.bounds;
        let verdict = self.verdict?;
        if let Some(known) = checked.fewest_moves.filter(|&moves| budget.is_none_or(|budget| moves <= budget))
            && (verdict.status == Status::Impossible || verdict.shortest > Some(known))
        {
            let known = count(known, "move");
            return Err(Fault(format!(
                "a win in {known} exists, but the solver says: {}",
                headline(&verdict)
            )));
        }
        game.identity(level)?;
        if verdict.status == Status::Solved && sampling.scope == Scope::Everything {
            check_solution(&*puzzle, &self.solution, budget, sampling, tested)?;
        }
        Ok(())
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
        if let Some(tag) = choice.clicks.iter().find(|tag| !tags.contains(tag) && !is_button(tag)) {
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
