//! Solving, proving and replaying a level that has a plot.

mod wording;

use serde_json::{Value, json};

use super::replay::{Look, Replay, one_move, replay};
use super::verdict::{Status, Verdict, count, ran_out};
use super::{Fault, Question, proved};
use crate::game::story::Checkpoint;
use crate::game::{Answer, Meter, Outcome, Rules, Story, suggest};
use crate::search::prove::{Broken, Proof};
use crate::search::solve::solve_plainly;
use crate::search::space::{Mode, Space, State};
use crate::search::story::chapters::{self, Plan, Told};
use crate::search::story::find::find;
use crate::search::story::staged::{Aim, Staged, Turn};
use crate::search::story::{self, Folds, Scene, World};
use wording::{describe, name_scope, report_checkpoints};

/// How many warnings are spelt out for people. Scripts get them all.
const LISTED: usize = 8;

/// What is asked about a level's story.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Plot {
    /// The checkpoint to start from.
    pub(crate) from: Option<String>,
    /// A chapter, an objective or `all`, in place of the game's own goal.
    pub(crate) goal: Option<String>,
    pub(crate) chapters: bool,
    /// The one world to look at. Otherwise a proof takes them all, and a search the closed one.
    pub(crate) world: Option<String>,
    pub(crate) profile: bool,
    pub(crate) folds: Folds,
}

impl Plot {
    /// Refuses what a level's story cannot answer.
    pub(crate) fn check(&self, story: Option<&Story>) -> Result<(), String> {
        let Some(story) = story else {
            let why =
                "this game has no story, so checkpoints, goals, chapters, worlds and folds do not apply";
            return if *self == Self::default() { Ok(()) } else { Err(why.to_owned()) };
        };
        let among = |kind: &str, name: &Option<String>, known: Vec<&str>| match name {
            Some(name) if !known.contains(&name.as_str()) => {
                Err(format!("unknown {kind} `{name}`; {}", suggest(name, known)))
            }
            _ => Ok(()),
        };
        among("checkpoint", &self.from, story.checkpoints.iter().map(|it| it.name.as_str()).collect())?;
        let goals = story.chapters.iter().chain(&story.objectives).map(String::as_str);
        among("goal", &self.goal, goals.chain(["all"]).collect())?;
        among("world", &self.world, World::all(story).into_iter().map(World::name).chain(["all"]).collect())?;
        match (self.chapters, &self.goal) {
            (true, _) if story.chapters.is_empty() => Err("this level has no chapters".to_owned()),
            (true, Some(_)) => Err("chapters bring their own goals, so no other can be given".to_owned()),
            _ => Ok(()),
        }
    }

    fn aim<'a>(&'a self, story: &'a Story) -> Aim<'a> {
        match self.goal.as_deref() {
            None => Aim::Win,
            Some("all") => Aim::All(&story.objectives),
            Some(goal) => Aim::Reach(goal),
        }
    }

    fn scene<'a>(&'a self, story: &'a Story, mode: Mode, after: &'a [String]) -> Scene<'a> {
        let checkpoints: Vec<_> = self.checkpoints(story, after).iter().map(|it| it.name.as_str()).collect();
        let watched = match self.aim(story) {
            Aim::Reach(goal) => vec![goal],
            Aim::All(goals) => goals.iter().map(String::as_str).collect(),
            _ => {
                // Play from a checkpoint can aim at any goal, so a match must agree on them all.
                let objectives = story.objectives.iter().filter(|_| !checkpoints.is_empty());
                self.chapters_left(story).iter().chain(objectives).map(String::as_str).collect()
            }
        };
        Scene { mode, story, from: self.from.as_deref(), after, watched, checkpoints, folds: self.folds }
    }

    /// The chapters to prove: from a checkpoint, those that follow it.
    fn chapters_left<'a>(&self, story: &'a Story) -> &'a [String] {
        let from = story.checkpoints.iter().find(|it| Some(&it.name) == self.from.as_ref());
        let done = from.and_then(|from| story.chapters.iter().position(|it| Some(it) == from.after.as_ref()));
        if self.chapters { &story.chapters[done.map_or(0, |done| done + 1)..] } else { &[] }
    }

    /// The checkpoints to match. One that a later start cannot reach may still be right.
    fn checkpoints<'a>(&self, story: &'a Story, after: &[String]) -> Vec<&'a Checkpoint> {
        let from_the_start = self.chapters && self.from.is_none() && after.is_empty();
        story.checkpoints.iter().filter(|_| from_the_start).collect()
    }
}

/// Plays moves and signals from the plot's start, towards its goal.
pub(super) fn replay_plot<S: Space>(
    space: &S,
    story: &Story,
    plot: &Plot,
    steps: &[String],
    budget: Option<u32>,
    look: Look,
) -> Result<Replay, Fault> {
    in_play(space, story, plot, |staged| {
        let budget = budget.map(|budget| budget.saturating_add(free_steps(staged, story, steps, budget)));
        Ok(replay(staged, staged.start(), steps, budget, look, one_move))
    })
}

/// The signals among `steps`, up to the first move that is illegal or past the budget.
fn free_steps<S: Space>(staged: &Staged<S>, story: &Story, steps: &[String], budget: u32) -> u32 {
    let (mut point, mut moves, mut signals) = (staged.start(), 0, 0);
    for text in steps.iter().filter(|_| !story.signals.is_empty()) {
        let Some(turn) = staged.parse(&point, text) else { break };
        match turn {
            Turn::Signal(_) => signals += 1,
            _ if moves == budget => break,
            _ => moves += 1,
        }
        point = staged.play(&point, turn);
    }
    signals
}

fn in_play<S: Space, T>(
    space: &S,
    story: &Story,
    plot: &Plot,
    work: impl FnOnce(&Staged<S>) -> Result<T, Fault>,
) -> Result<T, Fault> {
    plot.check(Some(story)).map_err(Fault)?;
    space.scene(&plot.scene(story, Mode::Real, &[]), |root| {
        let mut staged = Staged::new(space, story, &root, plot.aim(story));
        staged.replays = true;
        work(&staged)
    })
}

/// One question about one level.
struct Asked<'a, S: Space> {
    space: &'a S,
    story: &'a Story,
    question: &'a Question,
    /// What the steps of `after` have done.
    past: Walked,
}

/// What a line of real moves and signals did.
#[derive(Default)]
struct Walked {
    /// The goals that it met.
    met: u64,
    /// How many chapters it finished.
    chapters: usize,
    /// How many of its steps were the player's.
    moves: u32,
    causes: Vec<String>,
}

pub(super) fn solve<S: Space>(space: &S, story: &Story, question: &Question) -> Result<Verdict, Fault> {
    let plot = &question.plot;
    let past = if question.after.is_empty() {
        Walked::default()
    } else {
        walk(space, story, plot, &question.after)?
    };
    plot.check(Some(story)).map_err(Fault)?;
    let (asked, proves) =
        (Asked { space, story, question, past }, question.prove || plot.chapters || plot.profile);
    let mode = match (question.plain, question.budget, proves) {
        (true, ..) => Mode::Plain,
        // A budget counts real moves.
        (_, Some(_), _) => Mode::Keyed,
        (.., true) => Mode::Proving,
        (.., false) => Mode::Finding,
    };
    let mut verdict = space.scene(&plot.scene(story, mode, &question.after), |root| {
        story::check(space, story, &root)?;
        let mut verdict = if proves { asked.prove(&root)? } else { asked.find(&root)? };
        let folds = space.folds();
        if proves && !folds.is_empty() {
            verdict.details.push(format!("States are counted after folding {}.", folds.join("; ")));
            verdict.add("folds", folds);
        }
        Ok(verdict)
    })?;
    asked.confirm(&mut verdict)?;
    asked.remark(&mut verdict)?;
    name_scope(&mut verdict, plot);
    Ok(verdict)
}

fn walk<S: Space>(space: &S, story: &Story, plot: &Plot, line: &[String]) -> Result<Walked, Fault> {
    in_play(space, story, plot, |staged| {
        let (mut point, mut walked) = (staged.start(), Walked::default());
        let finished = |done: usize, state: &State<S>| {
            let left = plot.chapters_left(story)[done..].iter();
            done + left.take_while(|chapter| space.rules().reached(state, chapter)).count()
        };
        for text in line {
            let turn = staged.parse(&point, text).ok_or_else(|| Fault::illegal(text))?;
            walked.chapters = finished(walked.chapters, &point.state);
            walked.moves += u32::from(matches!(turn, Turn::Player(_)));
            walked.causes.push(staged.cause(&point, turn));
            point = staged.play(&point, turn);
        }
        Ok(Walked { met: point.met, ..walked })
    })
}

impl<'a, S: Space> Asked<'a, S> {
    fn staged<'s>(&'s self, root: &'s State<S>, world: World<'s>) -> Staged<'s, S> {
        let mut staged = Staged::new(self.space, self.story, root, self.question.plot.aim(self.story));
        (staged.world, staged.budget, staged.starts[0].0.met) = (world, self.within(), self.past.met);
        staged
    }

    /// The player's moves that are left after `after`.
    fn within(&self) -> Option<u32> {
        self.question.budget.map(|budget| budget.saturating_sub(self.past.moves))
    }

    fn chosen_world(&self) -> Option<World<'a>> {
        World::all(self.story).into_iter().find(|it| Some(it.name()) == self.question.plot.world.as_deref())
    }

    fn find(&self, root: &State<S>) -> Result<Verdict, Fault> {
        // A path that counts on no signal is a path of the closed world.
        let world = self.chosen_world().filter(|&it| it != World::Adversarial).unwrap_or(World::Closed);
        let (staged, mut meter) = (self.staged(root, world), Meter::new(self.question.limits));
        let start = staged.start();
        let Answer { outcome, limit, .. } = if self.question.plain {
            solve_plainly(&staged, &start, None, &mut meter)?
        } else {
            find(&staged, &start, self.question.beam_width, &mut meter)?
        };
        let states = meter.states();
        let mut verdict = match outcome {
            Outcome::Impossible => Verdict::impossible(self.within(), None, states),
            Outcome::Unknown(limit) => Verdict::truncated(limit, states),
            Outcome::Won { line, shortest } => {
                let solution = staged.spell(&start, &line)?;
                let how_good = match limit {
                    _ if shortest => ", proved the shortest".to_owned(),
                    Some(limit) => format!(" (a shorter win may exist, since {})", ran_out(limit, states)),
                    None => String::new(),
                };
                let headline = format!(
                    "Solved in {}{how_good}. One path is no proof that no player can get stuck; --prove checks that.",
                    count(solution.len(), "move")
                );
                let shortest = shortest.then_some(solution.len() as u32);
                let verdict = Verdict::new(Status::Solved, headline, states);
                Verdict { solution: Some(solution), shortest, limit, ..verdict }
            }
        };
        self.name_world(&mut verdict, world);
        Ok(verdict)
    }

    fn prove(&self, root: &State<S>) -> Result<Verdict, Fault> {
        let Question { plot, plain, after, limits, .. } = self.question;
        let chapters = &plot.chapters_left(self.story)[self.past.chapters..];
        let checkpoints = &plot.checkpoints(self.story, after);
        let plan = Plan { chapters, checkpoints, plain: *plain, profile: plot.profile };
        let mut meter = Meter::new(*limits);
        let (mut verdicts, mut matched, mut closed) = (Vec::new(), Vec::new(), None::<Told>);
        for world in self.chosen_world().map_or_else(|| World::all(self.story), |world| vec![world]) {
            let mut prove = |world| chapters::prove(self.staged(root, world), &plan, &mut meter);
            if world == World::Adversarial && closed.is_none() {
                closed = Some(prove(World::Closed)?);
            }
            let mut told = prove(world)?;
            match (world, &closed) {
                (World::Closed, _) => {
                    let Proof { solution, shortest, .. } = &told.proof;
                    let proof = Proof { solution: solution.clone(), shortest: *shortest, ..Proof::default() };
                    closed = Some(Told { proof, unfinished: told.unfinished.clone(), ..Told::default() });
                }
                // A win, or a chapter's end, that needs a signal is none here.
                (World::Adversarial, Some(Told { proof: closed, unfinished, .. })) => {
                    told.unfinished.clone_from(unfinished);
                    (told.proof.solution, told.proof.shortest) = (closed.solution.clone(), closed.shortest);
                    told.proof.limit = told.proof.limit.or(closed.limit);
                }
                _ => {}
            }
            matched.append(&mut told.matched);
            let verdict = self.verdict(told, meter.states());
            let stopped = verdict.limit.is_some();
            verdicts.push((world, verdict));
            if stopped {
                break;
            }
        }
        let mut verdict = self.worst(verdicts, meter.states());
        if verdict.limit.is_none() {
            report_checkpoints(&mut verdict, checkpoints, &matched);
        }
        Ok(verdict)
    }

    /// What was proved in one world.
    fn verdict(&self, told: Told, states: u64) -> Verdict {
        let Told { mut proof, parts, profile, unfinished, .. } = told;
        if proof.solution.is_none() {
            (proof.softlocks, proof.causes) = (Vec::new(), 0);
        }
        let finished = proof.limit.is_none();
        let mut verdict = proved::verdict(proof, self.within(), states);
        if let Some(chapter) = unfinished.filter(|_| verdict.status < Status::Impossible) {
            verdict.headline = format!(
                "No player can finish the chapter \"{chapter}\", though the game can be won without it."
            );
            (verdict.status, verdict.solution, verdict.shortest) = (Status::Impossible, None, None);
            verdict.add("unfinished_chapter", chapter);
        }
        if self.question.plot.chapters {
            let stopped_in = parts.len() - usize::from(!finished);
            verdict
                .details
                .extend(parts.iter().enumerate().map(|(at, part)| describe(part, at < stopped_in)));
            verdict.add("chapters", parts);
        }
        if self.question.plot.profile {
            verdict.details.push(match profile.len() {
                0 if self.space.dimensions().is_empty() => {
                    "--profile is not supported for an engine or with a budget: no part of a state has a name.".to_owned()
                }
                0 => "Nothing that the game names multiplies its states.".to_owned(),
                _ => "What multiplies the states:".to_owned(),
            });
            let lines = profile
                .iter()
                .map(|it| format!("  ×{:.2}  {} ({} values)", it.factor, it.dimension, it.values));
            verdict.details.extend(lines);
            verdict.add("profile", profile);
        }
        verdict
    }

    /// The first of the worst worlds' verdicts, with a line on each world.
    fn worst(&self, mut verdicts: Vec<(World, Verdict)>, states: u64) -> Verdict {
        let row = |(world, verdict): &(World, Verdict)| {
            let mut row = json!({"world": world.name(), "status": verdict.status.name()});
            row["moves"] = json!(verdict.solution.as_ref().map(Vec::len));
            row["shortest"] = json!(verdict.shortest);
            for key in ["reachable", "dead", "softlocks", "broken", "unfinished_chapter"] {
                row[key] = verdict.extra.get(key).cloned().unwrap_or(Value::Null);
            }
            row
        };
        let rows: Vec<Value> = verdicts.iter().map(row).collect();
        let statuses: Vec<_> =
            verdicts.iter().map(|(world, it)| format!("{} {}", world.name(), it.status.name())).collect();
        let limit = verdicts.iter().find_map(|(_, verdict)| verdict.limit);
        let status = verdicts.iter().map(|(_, verdict)| verdict.status).max();
        // Where all is well, the last world is the hardest and so says the most.
        let mut worst = (0..verdicts.len()).filter(|&at| Some(verdicts[at].1.status) == status);
        let at = if status == Some(Status::Solved) { worst.next_back() } else { worst.next() };
        let (world, mut verdict) = verdicts.swap_remove(at.expect("there is always a world"));
        (verdict.states, verdict.limit) = (states, limit);
        self.name_world(&mut verdict, world);
        if rows.len() > 1 {
            verdict.details.push(format!("Worlds: {}.", statuses.join(", ")));
            verdict.add("worlds", rows);
        }
        verdict
    }

    fn name_world(&self, verdict: &mut Verdict, world: World) {
        verdict.add("world", world.name());
        let place = match world {
            _ if self.story.signals.is_empty() => return,
            World::Scenario(name, _) => format!("In the scenario \"{name}\""),
            _ => format!("In the {} world", world.name()),
        };
        verdict.headline = format!("{place}: {}", verdict.headline);
    }

    /// Replays every path of a verdict through the real rules, whatever was folded to find it.
    fn confirm(&self, verdict: &mut Verdict) -> Result<(), Fault> {
        let Question { plot, after, budget, .. } = self.question;
        let play = |path: &[String]| {
            replay_plot(self.space, self.story, plot, &[after, path].concat(), *budget, Look::Nothing)
        };
        let fault = |flaw: String| Fault(format!("a line that was found does not replay: {flaw}"));
        let findings =
            ["softlocks", "broken"].into_iter().filter_map(|key| verdict.extra.get(key)?.as_array());
        for finding in findings.flatten() {
            let replay =
                play(&serde_json::from_value::<Vec<String>>(finding["path"].clone()).unwrap_or_default())?;
            let fails = |name: &str| replay.broken.iter().any(|(broken, _)| broken == name);
            if let Some(name) = finding["invariant"].as_str().filter(|name| !fails(name)) {
                return Err(fault(format!("the invariant \"{name}\" holds all along it")));
            }
            replay.illegal.map_or(Ok(()), |illegal| Err(fault(illegal)))?;
        }
        let Some(solution) = verdict.solution.clone() else { return Ok(()) };
        let mut replay = play(&solution)?;
        let broken = std::mem::take(&mut replay.broken);
        replay.flaw().map_or(Ok(()), |flaw| Err(fault(flaw)))?;
        verdict.metrics.set("moves", solution.len() as u32);
        if let Some(shortest) = verdict.shortest {
            verdict.metrics.set("shortest", shortest);
        }
        if !broken.is_empty() && verdict.status != Status::Broken {
            let path = |(invariant, step): (String, usize)| Broken {
                invariant,
                path: solution[..step.saturating_sub(after.len())].to_vec(),
            };
            proved::report_broken(verdict, &broken.into_iter().map(path).collect::<Vec<_>>());
        }
        Ok(())
    }

    /// Adds what the verdict takes on trust, and the warnings.
    fn remark(&self, verdict: &mut Verdict) -> Result<(), Fault> {
        let (Question { plot, after, .. }, story) = (self.question, self.story);
        let (mut assumptions, mut warnings) = (story.assumptions.clone(), Vec::new());
        let whole_game = plot.from.is_none() && plot.goal.is_none();
        if let Some(World::Scenario(name, _)) = self.chosen_world() {
            assumptions.push(format!("every signal of the scenario `{name}` arrives in the end"));
        } else if let Some(solution) = &verdict.solution
            && whole_game
            && story.signals.iter().any(|signal| signal.required)
            && story.scenarios.iter().all(|scenario| verdict.extra["world"] != scenario.name)
        {
            let line = [&after[..], solution].concat();
            let causes = walk(self.space, story, plot, &line)?.causes;
            for signal in story.signals.iter().filter(|signal| signal.required) {
                let fallback = signal.fallback.as_deref().unwrap_or_default();
                // `NAME #2` is an outcome of the action `NAME`.
                let is_it = |text: &String| {
                    text == fallback || text.rsplit_once(" #").is_some_and(|it| it.0 == fallback)
                };
                if !line.iter().chain(&causes).any(is_it) {
                    let name = &signal.name;
                    warnings.push(format!(
                        "the closed world's path never plays `{fallback}`, the fallback of the required signal `{name}`"
                    ));
                }
            }
        }
        warnings.extend_from_slice(&story.warnings);
        verdict.details.extend(assumptions.iter().map(|assumption| format!("Assumed: {assumption}.")));
        verdict.details.extend(warnings.iter().take(LISTED).map(|warning| format!("Warning: {warning}.")));
        if warnings.len() > LISTED {
            verdict
                .details
                .push(format!("and {}; --json lists all", count(warnings.len() - LISTED, "other warning")));
        }
        verdict.add("assumptions", assumptions);
        verdict.add("warnings", warnings);
        Ok(())
    }
}
