//! The plain brute force that tests hold every solver, key, bound and pruning against. It shares
//! no code with the searches.

use std::collections::{HashMap, VecDeque};

use super::query::key_of;
use super::solve::{BEAM_WIDTH, solve};
use super::space::Local;
use crate::game::{Key, Limits, Meter, Outcome, Rules};

/// Every reachable state, the start first, with its successors and its true distance to a win.
pub(crate) struct Truth<R: Rules> {
    pub(crate) states: Vec<R::State>,
    pub(crate) successors: Vec<Vec<(R::Move, usize)>>,
    pub(crate) distances: Vec<Option<u32>>,
}

/// `None` if there are more than `most` states.
pub(crate) fn truth<R: Rules>(rules: &R, most: usize) -> Option<Truth<R>> {
    let mut states = vec![rules.start()];
    let mut ids = HashMap::from([(rules.start(), 0)]);
    let mut successors = Vec::new();
    while let Some(state) = states.get(successors.len()).cloned() {
        let mut moves = Vec::new();
        if !rules.won(&state) {
            rules.moves(&state, &mut moves);
        }
        let mut reach = |mv| {
            let next = rules.play(&state, mv);
            *ids.entry(next.clone()).or_insert_with(|| {
                states.push(next);
                states.len() - 1
            })
        };
        successors.push(moves.into_iter().map(|mv| (mv, reach(mv))).collect::<Vec<_>>());
        if states.len() > most {
            return None;
        }
    }
    let mut predecessors = vec![Vec::new(); states.len()];
    for (from, list) in successors.iter().enumerate() {
        list.iter().for_each(|&(_, to)| predecessors[to].push(from));
    }
    let mut distances: Vec<_> = states.iter().map(|state| rules.won(state).then_some(0)).collect();
    let mut queue: VecDeque<_> = (0..states.len()).filter(|&id| distances[id].is_some()).collect();
    while let Some(to) = queue.pop_front() {
        for &from in &predecessors[to] {
            if distances[from].is_none() {
                distances[from] = distances[to].map(|distance| distance + 1);
                queue.push_back(from);
            }
        }
    }
    Some(Truth { states, successors, distances })
}

/// Asserts, in every state of a level, that the bound never overestimates, that equal keys mean
/// equal distances and that pruning keeps a shortest win; then that the solver finds the true
/// optimum, with and without a budget. Returns the optimum, or `None` if the level is too big.
pub(crate) fn check<R: Rules>(rules: R, most: usize) -> Option<Option<u32>> {
    let truth = truth(&rules, most)?;
    let (mut by_key, mut key) = (HashMap::new(), Key::default());
    for (id, state) in truth.states.iter().enumerate() {
        let distance = truth.distances[id];
        let facts = (distance, truth.successors[id].len());
        assert_eq!(
            *by_key.entry(key_of(&rules, state, &mut key).to_vec()).or_insert(facts),
            facts,
            "a key merges states"
        );
        let Some(distance @ 1..) = distance else { continue };
        assert!(rules.lower_bound(state).unwrap_or(0) <= distance, "the bound overestimates");
        let keeps = |&(mv, to): &(R::Move, usize)| {
            !rules.redundant(state, mv) && truth.distances[to] == Some(distance - 1)
        };
        assert!(truth.successors[id].iter().any(keeps), "pruning loses the shortest win");
    }
    let (optimum, space) = (truth.distances[0], Local(rules));
    for within in [None, optimum, optimum.and_then(|moves| moves.checked_sub(1))] {
        let rules = &space.0;
        let answer =
            solve(&space, &rules.start(), within, BEAM_WIDTH, &mut Meter::new(Limits::default())).unwrap();
        match (answer.outcome, optimum.filter(|&moves| within.is_none_or(|within| moves <= within))) {
            (Outcome::Won { line, shortest: true }, Some(moves)) => {
                assert_eq!(line.len() as u32, moves);
                let end = line
                    .iter()
                    .fold(0, |at, mv| truth.successors[at].iter().find(|(legal, _)| legal == mv).unwrap().1);
                assert_eq!(truth.distances[end], Some(0));
            }
            (Outcome::Impossible, None) => {}
            (_, expected) => panic!("within {within:?}, the solver missed {expected:?}"),
        }
    }
    Some(optimum)
}
