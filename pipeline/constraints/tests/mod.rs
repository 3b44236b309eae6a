mod plain;
mod reading;

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::fewest_rules::MOST_RULES;
use super::rule::Strength;
use super::values::{Values, index, singles};
use super::*;
use crate::game::kit::ClueSymmetry;
use crate::game::{Limit, Limits, Meter, Outcome, Rng, Rules};
use crate::search::Deduce;

fn board(puzzle: &Value) -> Board {
    serde_json::from_value::<Spec>(puzzle.clone())
        .unwrap()
        .board()
        .unwrap_or_else(|why| panic!("{why}: {puzzle}"))
}

fn meter() -> Meter {
    Meter::new(Limits::default())
}

fn plain_marks(board: &Board, marks: &[Values]) -> plain::Marks {
    let numbers =
        |&marks| singles(marks).map(|value| board.model.values[index(value)].0.number().unwrap()).collect();
    board.model.cells.iter().map(|cell| cell.name.clone()).zip(marks.iter().map(numbers)).collect()
}

fn filled(board: &Board, solution: &[Values]) -> plain::Filled {
    plain_marks(board, solution).into_iter().map(|(name, values)| (name, values[0])).collect()
}

fn sorted(mut marks: plain::Marks) -> plain::Marks {
    marks.values_mut().for_each(|values| values.sort_unstable());
    marks
}

#[test]
fn both_solvers_find_the_solutions_that_a_brute_force_finds() {
    let (mut rng, mut seen) = (Rng::new(1), [0; 3]);
    for round in 0..2500 {
        let puzzle = plain::random_puzzle(&mut rng, round % 20 == 0);
        let (board, all) = (board(&puzzle), plain::solutions(&puzzle));
        let (model, marks) = (&board.model, &board.start.marks);
        let searched = search::solutions(model, marks, &mut meter());
        assert_eq!(
            (searched.count as usize, searched.is_all),
            (all.len().min(1000), all.len() < 1000),
            "{puzzle}"
        );

        let mut by_sat = Vec::new();
        sat::add_solutions(model, marks, &mut by_sat, 30, &mut meter()).unwrap();
        assert_eq!(BTreeSet::from_iter(&by_sat).len(), all.len().min(30), "{puzzle}");
        let random = [search::random_solution, sat::random_solution]
            .map(|find| find(model, marks, &mut rng, &mut meter()).unwrap());
        assert!(random.iter().all(|solution| solution.is_some() != all.is_empty()), "{puzzle}");
        let found = searched.found.iter().chain(&by_sat).chain(random.iter().flatten());
        assert!(found.into_iter().all(|solution| all.contains(&filled(&board, solution))), "{puzzle}");
        seen[all.len().min(2)] += 1;
    }
    assert!(seen.iter().all(|&count| count > 100), "{seen:?}");
}

#[test]
fn a_rule_strikes_no_mark_that_it_allows_and_if_it_is_exact_every_other() {
    let mut rng = Rng::new(2);
    for _ in 0..3000 {
        let puzzle = plain::random_puzzle(&mut rng, false);
        let board = board(&puzzle);
        for (rule, written) in board.model.rules.iter().zip(puzzle["rules"].as_array().unwrap()) {
            let start = plain::start(&puzzle);
            let (truth, can_hold) =
                (sorted(plain::narrowed(&start, &[written])), !plain::ways(&start, &[written]).is_empty());
            for strength in [Strength::Plain, Strength::Full] {
                let (mut marks, mut changes) = (board.start.marks.clone(), Vec::new());
                let holds = rule.narrow(strength, &marks, &mut changes).is_ok();
                assert!(holds == can_hold || holds && !rule.is_exact(strength), "{written} in {puzzle}");
                changes.into_iter().for_each(|(cell, left)| marks[cell] = left);
                let left = plain_marks(&board, &marks);
                let keeps_all =
                    truth.iter().all(|(name, values)| values.iter().all(|value| left[name].contains(value)));
                assert!(
                    !can_hold || keeps_all && (left == truth || !rule.is_exact(strength)),
                    "{written} in {puzzle}"
                );
            }
        }
    }
}

/// Checks each step as it is printed against the rules that it names, and if `is_small` that no fewer rules
/// have a step. Returns the size of each, and whether they finish the puzzle.
fn check_steps(puzzle: &Value, is_small: bool) -> (Vec<usize>, bool) {
    let board = board(puzzle);
    let answer = board.solve(&board.start, None, &mut meter()).unwrap();
    let Outcome::Won { line, .. } = answer.outcome else { panic!("no solution: {puzzle}") };
    let (rules, mut marks) = (puzzle["rules"].as_array().unwrap(), plain::start(puzzle));
    let mut sizes = Vec::new();
    // Steps are as sound where there are several solutions, so those are searched for larger ones too.
    for step in board.steps(board.start(), &line, Some(true), &mut meter()).unwrap() {
        let named = step
            .deduction
            .reason
            .split("; ")
            .map(|text| rules.iter().find(|rule| rule["text"] == text).unwrap());
        let named: Vec<_> = named.collect();
        assert_eq!(named.len(), step.technique.max(1));
        assert!(
            !is_small || (1..named.len()).all(|size| !plain::has_a_step(puzzle, &marks, size)),
            "{puzzle}"
        );
        let forced = plain::narrowed(&marks, &named);
        for text in step.deduction.moves.iter().map(|&mv| board.text(&board.start, mv)) {
            let (name, value) = text.split_once('=').unwrap();
            let (value, strikes, name) =
                (value.parse::<i64>().unwrap(), name.ends_with('!'), name.trim_end_matches('!'));
            let values = marks.get_mut(name).unwrap();
            assert!(values.len() > 1 && values.contains(&value), "{text} in {puzzle}");
            values.retain(|&other| (other == value) != strikes);
            assert!(forced[name].iter().all(|value| values.contains(value)), "{text} in {puzzle}");
        }
        sizes.push(named.len());
    }
    let is_finished = marks.values().all(|values| values.len() == 1);
    if is_small && !is_finished {
        assert!((1..=MOST_RULES).all(|size| !plain::has_a_step(puzzle, &marks, size)), "{puzzle}");
    }
    (sizes, is_finished)
}

#[test]
fn every_step_follows_from_the_rules_that_it_names_and_no_fewer_force_any() {
    let (mut rng, mut sizes) = (Rng::new(3), [0; MOST_RULES + 1]);
    for round in 0..450 {
        let puzzle = plain::random_puzzle(&mut rng, round % 3 == 0);
        if !plain::solutions(&puzzle).is_empty() {
            check_steps(&puzzle, true).0.into_iter().for_each(|size| sizes[size] += 1);
        }
    }
    // A ring of rules that each tie two cells forces nothing until all of it is taken.
    for size in 2..=MOST_RULES + 1 {
        let cells = Vec::from_iter((0..size).map(|cell| json!({"name": cell.to_string(), "values": [0, 1]})));
        let rule = |cell: usize| {
            let (pair, row) =
                ([cell, (cell + 1) % size].map(|cell| cell.to_string()), [1, u8::from(cell + 1 == size)]);
            json!({"text": format!("rule {cell}"), "kind": "table", "cells": pair, "forbidden": [row]})
        };
        let steps =
            check_steps(&json!({"cells": cells, "rules": Vec::from_iter((0..size).map(rule))}), true).0;
        assert_eq!(steps.first(), (size <= MOST_RULES).then_some(&size));
    }
    assert!(sizes[1..=4].iter().all(|&count| count >= 3), "{sizes:?}");
}

fn latin(size: usize, boxes: Option<[usize; 2]>) -> Value {
    json!(Spec::latin_square(size, boxes))
}

fn with_fewest(puzzle: &Value, wanted: Fewest, rng: &mut Rng) -> Value {
    let (blank, mut puzzle) = (board(puzzle), puzzle.clone());
    puzzle["givens"] = fewest_givens(&blank, &blank, wanted, rng, &mut meter()).unwrap().into();
    puzzle
}

/// The most rules in a step, if steps finish the puzzle.
fn largest_step(puzzle: &Value) -> Option<usize> {
    let board = board(puzzle);
    let answer = board.solve(&board.start, None, &mut meter()).unwrap();
    let Outcome::Won { line, .. } = answer.outcome else { panic!("no solution: {puzzle}") };
    let steps = board.steps(board.start(), &line, answer.unique, &mut meter()).unwrap();
    let moves = steps.iter().flat_map(|step| &step.deduction.moves);
    let is_won = board.won(&moves.fold(board.start(), |position, &mv| board.play(&position, mv)));
    is_won.then(|| steps.iter().map(|step| step.technique.max(1)).max().unwrap_or(0))
}

#[test]
fn the_fewest_givens_leave_one_answer_within_the_grade_and_none_can_go() {
    let (mut rng, mut sizes) = (Rng::new(4), BTreeSet::new());
    for round in 0..240 {
        let blank = match round % 40 {
            0..4 => latin(5, None),
            4..8 => latin(6, Some([2, 3])),
            _ => plain::random_puzzle(&mut rng, true),
        };
        let most = [1, 2, 3, 4][round % 4];
        let puzzle = with_fewest(&blank, Fewest { largest_step: most, ..Fewest::default() }, &mut rng);
        assert!(round % 40 < 8 || plain::solutions(&puzzle).len() == 1, "{puzzle}");
        let largest = largest_step(&puzzle).filter(|&size| size <= most);
        sizes.insert(largest.unwrap_or_else(|| panic!("{puzzle}")));
        for name in puzzle["givens"].as_object().unwrap().keys() {
            let mut fewer = puzzle.clone();
            fewer["givens"].as_object_mut().unwrap().remove(name);
            assert!(largest_step(&fewer).is_none_or(|size| size > most), "{name} can go from {puzzle}");
        }
    }
    assert!((1..=4).all(|size| sizes.contains(&size)), "{sizes:?}");
}

#[test]
fn the_steps_of_real_grids_follow_from_the_rules_that_they_name() {
    let mut rng = Rng::new(5);
    let wanted = Fewest { largest_step: 2, needs_step: 2, ..Fewest::default() };
    let puzzles = (0..50).map(|_| with_fewest(&latin(6, Some([2, 3])), wanted, &mut rng));
    let medium: Vec<_> = puzzles.filter(|puzzle| largest_step(puzzle) == Some(2)).collect();
    // One grid in 150 needs two rules, so without its further attempts the remover would find hardly any.
    assert!(medium.len() >= 3, "{}", medium.len());
    let puzzle = &medium[0];
    let (sizes, is_finished) = check_steps(puzzle, false);
    assert!(is_finished && sizes.contains(&2));
}

#[test]
fn givens_can_be_symmetric_and_can_stop_at_a_count() {
    use ClueSymmetry::*;
    let mut rng = Rng::new(6);
    for symmetry in [Rotational, QuarterTurn, Mirror, Diagonal] {
        let wanted = Fewest { symmetry, min: 40, largest_step: 1, needs_step: 1, subsets: false };
        let puzzle = with_fewest(&latin(9, Some([3, 3])), wanted, &mut rng);
        let is_given = |[row, column]: [usize; 2]| {
            puzzle["givens"].get(format!("r{}c{}", row + 1, column + 1)).is_some()
        };
        assert!(
            (0..81)
                .map(|cell| [cell / 9, cell % 9])
                .all(|place| is_given(place) == is_given(symmetry.image(place, [9, 9])))
        );
        assert!((40..44).contains(&puzzle["givens"].as_object().unwrap().len()));
    }
    let blank = board(&plain::random_puzzle(&mut rng, true));
    let refused = fewest_givens(
        &blank,
        &blank,
        Fewest { symmetry: Mirror, ..Fewest::default() },
        &mut rng,
        &mut meter(),
    );
    assert!(matches!(refused, Err(NoGivens::Asymmetric(why)) if why.contains("no places")));
}

/// Two cells must be both equal and different, but thirty free cells come before them.
fn late_conflict() -> Value {
    let cells = (0..30).map(|cell| json!({"name": format!("free{cell}"), "values": [0, 1]}));
    let cells: Vec<_> = cells.chain(["a", "b"].map(|name| json!({"name": name, "values": [0, 1]}))).collect();
    json!({"cells": cells, "rules": [
        {"text": "they differ", "kind": "different", "cells": ["a", "b"]},
        {"text": "they agree", "kind": "table", "cells": ["a", "b"], "allowed": [[0, 0], [1, 1]]},
    ]})
}

#[test]
fn what_the_search_gives_up_on_the_sat_solver_settles() {
    let board = board(&late_conflict());
    let answer =
        board.solve(&board.start, None, &mut Meter::new(Limits::default().with_states(20_000))).unwrap();
    assert_eq!(answer.outcome, Outcome::Impossible);
    assert_eq!(
        fewest_givens(&board, &board, Fewest::default(), &mut Rng::new(0), &mut meter()),
        Err(NoGivens::NoSolution)
    );
}

#[test]
fn a_spent_limit_claims_nothing() {
    let board = board(&latin(5, None));
    let within = |states| {
        board.solve(&board.start, None, &mut Meter::new(Limits::default().with_states(states))).unwrap()
    };
    assert_eq!(within(1).outcome, Outcome::Unknown(Limit::States));
    let first_win = (1..).map(within).find(|answer| matches!(answer.outcome, Outcome::Won { .. })).unwrap();
    assert_eq!((first_win.unique, first_win.limit), (None, Some(Limit::States)));

    // Twelve cells with eleven values, each pair under a rule of its own: too much for any solver.
    let cells = Vec::from_iter(
        (0..12).map(|cell| json!({"name": cell.to_string(), "values": Vec::from_iter(0..11)})),
    );
    let pairs = (0..12).flat_map(|one| (0..one).map(move |other| [one.to_string(), other.to_string()]));
    let rules = Vec::from_iter(pairs.map(|pair| json!({"text": "", "kind": "different", "cells": pair})));
    let board = self::board(&json!({"cells": cells, "rules": rules}));
    let mut meter = Meter::new(Limits::default().with_states(9000));
    assert_eq!(board.solve(&board.start, None, &mut meter).unwrap().outcome, Outcome::Unknown(Limit::States));
}

#[test]
fn a_step_is_forced_by_its_own_rules_and_not_by_others_with_their_text() {
    let cells: Vec<_> = ["a", "b", "c", "d", "e"].map(|name| json!({"name": name, "values": [1, 2]})).into();
    let differ = |text, cells: [&str; 2]| json!({"text": text, "kind": "different", "cells": cells});
    let rules =
        [differ("twins differ", ["a", "b"]), differ("twins differ", ["d", "e"]), differ("b; c", ["b", "c"])];
    let board = board(&json!({"cells": cells, "rules": rules}));
    let forcing =
        |reason| board.forcing_tags(&board.start(), &[board.parse(&board.start(), "a=1").unwrap()], reason);
    assert_eq!(forcing("twins differ"), ["a", "b"]);
    assert_eq!(forcing("b; c; twins differ"), ["a", "b", "c"]);
}
