//! A proof in one world: whole, or a chapter at a time with each chapter proved from every state in
//! which the one before can end. Only one chapter's states are held at once.

use std::collections::VecDeque;

use super::profile::{self, Factor};
use super::staged::{Aim, LOST_EARLIER, Staged, Start, Turn};
use crate::game::story::Checkpoint;
use crate::game::{Meter, Rules};
use crate::search::graph::{Explore, Graph, unsteady};
use crate::search::prove::{Proof, Softlock, judge};
use crate::search::space::{Fault, Space, State, legal};

/// How a proof is made.
pub(crate) struct Plan<'a> {
    /// The chapters to prove in turn, before the rest of the game.
    pub(crate) chapters: &'a [String],
    /// The checkpoints to look for where chapters end.
    pub(crate) checkpoints: &'a [&'a Checkpoint],
    pub(crate) plain: bool,
    pub(crate) profile: bool,
}

/// The proof of one chapter, or of what follows the last.
#[derive(Debug, serde::Serialize)]
pub(crate) struct Part {
    pub(crate) chapter: Option<String>,
    pub(crate) starts: usize,
    pub(crate) reachable: u64,
    pub(crate) dead: u64,
    /// The states in which its goal is met.
    pub(crate) ends: usize,
}

#[derive(Default)]
pub(crate) struct Told {
    /// All parts together.
    pub(crate) proof: Proof,
    pub(crate) parts: Vec<Part>,
    /// The first chapter whose goal is never met.
    pub(crate) unfinished: Option<String>,
    /// The checkpoints at which a chapter can end.
    pub(crate) matched: Vec<String>,
    /// What multiplies the states of the largest part.
    pub(crate) profile: Vec<Factor>,
}

pub(crate) fn prove<'a, S: Space>(
    mut staged: Staged<'a, S>,
    plan: &Plan<'a>,
    meter: &mut Meter,
) -> Result<Told, Fault> {
    let (mut told, last_aim, mut unexplained) = (Told::default(), staged.aim, Vec::new());
    staged.proves = true;
    for (at, chapter) in plan.chapters.iter().map(Some).chain([None]).enumerate() {
        staged.aim = chapter.map_or(last_aim, |chapter| Aim::Finish(chapter));
        let root = staged.start();
        let (graph, store) =
            Explore { plain: plan.plain, ..Explore::default() }.run(&staged, &root, meter)?;
        if plan.profile && told.parts.iter().all(|part| part.reachable < graph.len() as u64) {
            told.profile = profile::factors(&store, &staged.game().dimensions());
        }
        drop(store);
        let mut proof = judge(&staged, &root, &graph)?;
        if staged.has_gate() {
            proof.reachable -= 1;
            proof.dead -= u64::from(proof.dead > proof.reachable);
        }
        if proof.solution.is_none() && proof.limit.is_none() {
            let (states, ways_in) = (proof.dead, staged.starts.len() as u64);
            let path = staged.spell_from(staged.starts[0].1, &[])?;
            unexplained.push(Softlock { cause: LOST_EARLIER.to_owned(), states, ways_in, path });
        }
        let (starts, Proof { reachable, dead, .. }) = (staged.starts.len(), &proof);
        let ends = graph.wins.len();
        let mut part = Part { chapter: chapter.cloned(), starts, reachable: *reachable, dead: *dead, ends };
        let mut next = Vec::new();
        if let Some(chapter) = chapter {
            // To finish a chapter is no win.
            (proof.solution, part.ends) = (None, 0);
            let ends = if proof.limit.is_none() { boundary(&mut staged, &graph)? } else { Vec::new() };
            for (mut point, way) in ends {
                let met = std::mem::take(&mut point.met) != 0;
                if met {
                    part.ends += 1;
                    told.match_checkpoints(staged.game(), &point.state, chapter, plan)?;
                }
                let won = staged.game().rules().won(&point.state);
                if won && proof.solution.is_none() {
                    proof.solution = Some(staged.spell_from(way, &[])?);
                }
                // The step that wins the game may finish several chapters at once.
                let then = plan.chapters.get(at + 1);
                if !won || met && then.is_some_and(|then| staged.game().rules().reached(&point.state, then)) {
                    next.push((point, way));
                }
            }
        }
        told.add(part, proof);
        if next.is_empty() {
            break;
        }
        staged.starts = next;
    }
    if told.proof.limit.is_none() {
        let unplayed =
            |name: &String| Part { chapter: Some(name.clone()), starts: 0, reachable: 0, dead: 0, ends: 0 };
        told.parts.extend(plan.chapters.iter().skip(told.parts.len()).map(unplayed));
        told.unfinished = told.parts.iter().find(|part| part.ends == 0).and_then(|part| part.chapter.clone());
    }
    let proof = &mut told.proof;
    proof.shortest &= plan.chapters.is_empty();
    // The game can be won before a chapter that has no way out.
    if proof.solution.is_some() {
        proof.causes += unexplained.len();
        proof.softlocks.append(&mut unexplained);
    }
    Ok(told)
}

impl Told {
    fn add(&mut self, part: Part, mut proof: Proof) {
        let all = &mut self.proof;
        (all.limit, all.shortest) = (proof.limit, proof.shortest);
        (all.reachable, all.dead) = (all.reachable + proof.reachable, all.dead + proof.dead);
        all.solution = all.solution.take().or(proof.solution);
        all.causes += proof.causes;
        all.softlocks.append(&mut proof.softlocks);
        proof.broken.retain(|new| all.broken.iter().all(|known| known.invariant != new.invariant));
        all.broken.append(&mut proof.broken);
        self.parts.push(part);
    }

    fn match_checkpoints<S: Space>(
        &mut self,
        space: &S,
        state: &State<S>,
        chapter: &str,
        plan: &Plan,
    ) -> Result<(), Fault> {
        for Checkpoint { name, after } in plan.checkpoints {
            let due = after.as_ref().is_none_or(|after| after == chapter) && !self.matched.contains(name);
            if due && space.stands_at(state, name)? {
                self.matched.push(name.clone());
            }
        }
        Ok(())
    }
}

/// The states in which a chapter ends, nearest first. The graph keeps no states, so the ways to
/// them are played again and added to the trail.
fn boundary<S: Space>(staged: &mut Staged<S>, graph: &Graph) -> Result<Vec<Start<S>>, Fault> {
    let mut on_the_way = vec![false; graph.len()];
    graph.wins.iter().for_each(|&win| on_the_way[win as usize] = true);
    for id in (1..graph.len()).rev() {
        on_the_way[graph.parents()[id] as usize] |= on_the_way[id];
    }
    let (mut ends, mut turns) = (Vec::new(), Vec::new());
    let mut queue = VecDeque::from([(0, staged.start(), staged.starts[0].1)]);
    while let Some((id, point, way)) = queue.pop_front() {
        if staged.won(&point) {
            ends.push((point, way));
            continue;
        }
        legal(staged, &point, &mut turns);
        if turns.len() != graph.successors(id).len() {
            return Err(unsteady());
        }
        for (&to, &turn) in graph.successors(id).iter().zip(&turns) {
            if to != 0 && graph.parents()[to as usize] == id && std::mem::take(&mut on_the_way[to as usize]) {
                let way = match turn {
                    Turn::Enter(start) => staged.starts[start as usize].1,
                    _ => turn.real().and_then(|mv| staged.trail.push(way, mv)),
                };
                queue.push_back((to, staged.play(&point, turn), way));
            }
        }
    }
    Ok(ends)
}
