//! Proofs: whether a win stays reachable from every reachable state, and if not, what loses it.

use std::collections::HashMap;

use super::breadth_first::BreadthFirst;
use super::graph::{Graph, follow};
use super::query::legal;
use super::space::{Space, State};
use super::stop::Fault;
use crate::game::{Limit, Meter, Rules};

/// How many causes of softlocks are given a path. The rest are only counted.
const CAUSES: usize = 100;

/// What exploring every state showed. Paths are real moves from the root.
#[derive(Clone, Debug, Default)]
pub(crate) struct Proof {
    /// The limit that stopped it. Then a win or a broken invariant that was found still stands,
    /// but nothing is known of softlocks.
    pub(crate) limit: Option<Limit>,
    pub(crate) reachable: u64,
    /// Reachable states that have no win left.
    pub(crate) dead: u64,
    /// The nearest win.
    pub(crate) solution: Option<Vec<String>>,
    /// Whether that is the shortest win. It need not be where one searched move stands for several.
    pub(crate) shortest: bool,
    /// The causes of softlocks, nearest first.
    pub(crate) softlocks: Vec<Softlock>,
    /// How many causes there are, listed or not.
    pub(crate) causes: usize,
    pub(crate) broken: Vec<Broken>,
}

/// A move that loses a game which could still be won.
#[derive(Clone, Debug, serde::Serialize)]
pub(crate) struct Softlock {
    pub(crate) cause: String,
    /// The dead states whose shortest way in goes through this cause.
    pub(crate) states: u64,
    /// The states in which this move loses the game.
    pub(crate) ways_in: u64,
    /// The shortest way in, ending with the losing move.
    pub(crate) path: Vec<String>,
}

/// An invariant that fails, and the shortest way to a state in which it does.
#[derive(Clone, Debug, serde::Serialize)]
pub(crate) struct Broken {
    pub(crate) invariant: String,
    pub(crate) path: Vec<String>,
}

/// Explores every state that can be reached from `root` in at most `within` moves.
pub(crate) fn prove<S: Space>(
    space: &S,
    root: &State<S>,
    within: Option<u32>,
    whole_states: bool,
    meter: &mut Meter,
) -> Result<Proof, Fault> {
    let search =
        BreadthFirst { within, counts_moves: within.is_some(), whole_states, ..BreadthFirst::default() };
    // The keys are dropped at once, to make room for finding the dead states.
    let (graph, _) = search.run(space, root, meter)?;
    proof_of(space, root, &graph)
}

/// What a graph that was explored from `root` shows.
pub(crate) fn proof_of<S: Space>(space: &S, root: &State<S>, graph: &Graph) -> Result<Proof, Fault> {
    let to_texts = |way: &[usize]| space.to_texts(root, &follow(space, root, way)?);

    let mut proof = Proof { limit: graph.limit, reachable: graph.len() as u64, ..Proof::default() };
    for (invariant, id) in &graph.broken {
        proof.broken.push(Broken { invariant: invariant.clone(), path: to_texts(&graph.way_to(*id))? });
    }
    if let Some(&win) = graph.wins.first() {
        proof.shortest = true;
        proof.solution = Some(to_texts(&graph.way_to(win))?);
    }
    if graph.limit.is_some() {
        return Ok(proof);
    }
    let alive = graph.alive();
    proof.dead = alive.iter().filter(|&&alive| !alive).count() as u64;
    if proof.solution.is_some() && proof.dead > 0 {
        let causes = causes(space, root, graph, &alive)?;
        proof.causes = causes.len();
        for cause in causes.into_iter().take(CAUSES) {
            let mut way = graph.way_to(cause.from);
            way.push(cause.place);
            let Cause { name, states, ways_in, .. } = cause;
            proof.softlocks.push(Softlock { cause: name, states, ways_in, path: to_texts(&way)? });
        }
    }
    Ok(proof)
}

struct Cause {
    name: String,
    states: u64,
    ways_in: u64,
    /// The nearest state in which the move loses, and its place among that state's moves.
    from: u32,
    place: usize,
}

/// Names every move from a live state to a dead one. The graph keeps no states, so the live ones
/// that lead to such a move are played again, breadth first.
fn causes<S: Space>(space: &S, root: &State<S>, graph: &Graph, alive: &[bool]) -> Result<Vec<Cause>, Fault> {
    let (rules, parents) = (space.rules(), graph.parents());
    let dead = |id: u32| !alive[id as usize];
    let loses = |id: u32| graph.successors(id).iter().any(|&to| dead(to));
    // For a dead state, the size of its subtree; for a live one, whether it must be played again.
    let mut weight = vec![0_u32; graph.len()];
    for id in (1..graph.len() as u32).rev() {
        let (at, parent) = (id as usize, parents[id as usize]);
        if dead(id) {
            weight[at] += 1;
            if dead(parent) {
                weight[parent as usize] += weight[at];
            }
        } else if !dead(parent) && (weight[at] > 0 || loses(id)) {
            // A live state has a dead parent only where a signal saved a game that was already lost.
            weight[at] = 1;
            weight[parent as usize] = 1;
        }
    }

    let (mut causes, mut known) = (Vec::<Cause>::new(), HashMap::new());
    let (mut layer, mut moves) = (vec![(0, root.clone())], Vec::new());
    while !layer.is_empty() {
        let mut next = Vec::new();
        for batch in layer.chunks(S::BATCH) {
            space.expand_with_texts(batch.iter().filter(|(id, _)| loses(*id)).map(|(_, state)| state))?;
            for (from, state) in batch {
                legal(rules, state, &mut moves);
                if moves.len() != graph.successors(*from).len() {
                    return Err(Fault::not_deterministic());
                }
                for (place, (&to, &mv)) in graph.successors(*from).iter().zip(&moves).enumerate() {
                    let first_way = to != 0 && parents[to as usize] == *from;
                    let weight = if first_way { std::mem::take(&mut weight[to as usize]) } else { 0 };
                    if dead(to) {
                        let at = *known.entry(rules.cause(state, mv)).or_insert_with_key(|name| {
                            causes.push(Cause {
                                name: name.clone(),
                                states: 0,
                                ways_in: 0,
                                from: *from,
                                place,
                            });
                            causes.len() - 1
                        });
                        causes[at].ways_in += 1;
                        causes[at].states += u64::from(weight);
                    } else if weight > 0 {
                        next.push((to, rules.play(state, mv)));
                    }
                }
            }
        }
        layer = next;
    }
    Ok(causes)
}
