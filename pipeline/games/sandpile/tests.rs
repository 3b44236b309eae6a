use std::collections::HashMap;

use serde_json::{Value, json};

use super::board::Counts;
use super::*;
use crate::game::{Answer, Limits, Meter, Outcome, Rules};
use crate::search::brute;

fn level(start: &[&str], target: &[&str]) -> Level {
    serde_json::from_value(json!({ "start": start, "target": target })).unwrap()
}

fn solve(rules: &SandpileRules) -> Answer<usize> {
    rules.solve(&rules.start(), None, &mut Meter::new(Limits::default())).unwrap()
}

/// Par and uniqueness, once the line is seen to win.
fn verdict(rules: &SandpileRules) -> Option<(usize, bool)> {
    let answer = solve(rules);
    let Outcome::Won { line, .. } = answer.outcome else { return None };
    assert!(rules.won(&line.iter().fold(rules.start(), |grains, &cell| rules.play(&grains, cell))));
    Some((line.len(), answer.unique.unwrap()))
}

/// Any start and any target, recurrent or not.
fn random_rules(rows: usize, cols: usize, hole: usize, rng: &mut Rng) -> SandpileRules {
    let board = Board::new(rows, cols, |row, col| row * cols + col == hole);
    let mut grains = || board.counts(|_| rng.below(4) as i32);
    SandpileRules { start: grains(), target: grains(), board }
}

#[test]
fn known_answers_match() {
    for line in include_str!("../../../tests/cases/sandpile.jsonl").lines() {
        let case: Value = serde_json::from_str(line).unwrap();
        let rules = SandpileRules::new(&serde_json::from_value(case["level"].clone()).unwrap()).unwrap();
        let found = match verdict(&rules) {
            Some((par, unique)) => json!({ "status": "solved", "shortest": par, "unique": unique }),
            None => json!({ "status": "impossible" }),
        };
        assert_eq!(found, case["expect"], "{line}");
    }
}

#[test]
fn par_and_impossibility_agree_with_brute_force_on_any_board() {
    let mut rng = Rng::new(1);
    let mut impossible = 0;
    for round in 0..60 {
        let (rows, cols) = [(1, 4), (2, 2), (2, 2), (2, 3)][round % 4];
        let rules = random_rules(rows, cols, rng.below(6), &mut rng);
        impossible += usize::from(brute::check(rules, 5000).unwrap().is_none());
    }
    assert!((5..55).contains(&impossible), "{impossible}");
}

#[test]
fn uniqueness_agrees_with_trying_every_set_of_taps() {
    const MOST: usize = 5;
    /// For each board reached: the fewest taps, and how many sets of that size reach it.
    fn reach(
        rules: &SandpileRules,
        grains: Counts,
        from: usize,
        taps: usize,
        best: &mut HashMap<Counts, (usize, u32)>,
    ) {
        for at in (from..rules.board.cells.len()).filter(|_| taps < MOST) {
            reach(rules, rules.play(&grains, rules.board.cells[at]), at, taps + 1, best);
        }
        let entry = best.entry(grains).or_insert((taps, 0));
        if taps < entry.0 {
            *entry = (taps, 0);
        }
        entry.1 += u32::from(taps == entry.0);
    }
    let mut rng = Rng::new(2);
    let mut ambiguous = 0;
    for round in 0..14 {
        let (rows, cols) = [(3, 3), (3, 4), (4, 4)][round % 5 / 2];
        let mut rules = random_rules(rows, cols, rng.below(30), &mut rng);
        let mut best = HashMap::new();
        reach(&rules, rules.start(), 0, 0, &mut best);
        for (target, (par, sets)) in best {
            rules.target = target;
            assert_eq!(verdict(&rules), Some((par, sets == 1)));
            ambiguous += usize::from(sets > 1);
        }
    }
    assert!(ambiguous > 100, "{ambiguous}");
}

#[test]
fn generated_levels_have_the_par_and_the_holes_asked_for() {
    for (rows, cols, holes, taps) in [(1, 1, 0, 1), (3, 5, 2, 4), (30, 30, 40, 25)] {
        let params = Params { rows, cols, holes, taps };
        Sandpile.check(&params).unwrap();
        for seed in 0..5 {
            let level = Sandpile.generate(&params, &mut Rng::new(seed)).unwrap();
            assert_eq!(level.start.concat().matches('#').count(), holes);
            assert_eq!(verdict(&SandpileRules::new(&level).unwrap()).unwrap().0, taps);
        }
    }
}

#[test]
fn the_example_topples_once_and_says_how_its_rival_differs() {
    let rules = SandpileRules::new(&level(&["000", "030", "000"], &["010", "101", "010"])).unwrap();
    let mut metrics = Metrics::default();
    Sandpile.measure(&rules, &[rules.parse(&rules.start, "1,1").unwrap()], &mut metrics);
    assert_eq!((metrics.get("topplings"), metrics.get("toppled")), (Some(1.0), Some(1.0)));

    let rules = SandpileRules::new(&level(&["000", "000", "000"], &["010", "101", "010"])).unwrap();
    assert_eq!(solve(&rules).note.unwrap(), "another set of as many taps has more on 1,1 and fewer on 0,1");
}

#[test]
fn only_open_cells_parse() {
    let rules = SandpileRules::new(&level(&["0#", "12"], &["1#", "12"])).unwrap();
    let parsed = |text| rules.parse(&rules.start, text).map(|cell| rules.board.name(cell));
    assert_eq!(parsed("1,0").as_deref(), Some("1,0"));
    for text in ["0,1", "2,0", "0,2", "01,0", "+1,0", "1", "", "99999999999999999999999,0"] {
        assert_eq!(parsed(text), None, "{text}");
    }
}

#[test]
fn turned_and_mirrored_levels_are_the_same_level() {
    let identity = |start, target| Sandpile.identity(&level(start, target)).unwrap();
    let first = identity(&["012", "3#1"], &["112", "3#1"]);
    assert_eq!(first, identity(&["210", "1#3"], &["211", "1#3"]));
    assert_eq!(first, identity(&["30", "#1", "12"], &["31", "#1", "12"]));
    assert_ne!(first, identity(&["012", "3#1"], &["211", "1#3"]));
}

#[test]
fn bad_levels_and_params_are_refused_with_the_place() {
    let refusal = |start, target| SandpileRules::new(&level(start, target)).err().unwrap().cause;
    assert!(refusal(&[], &[]).contains("0×0"));
    assert!(refusal(&["04"], &["00"]).contains("cell 0,1 of `start`"));
    assert!(refusal(&["00"], &["0é"]).contains("cell 0,1 of `target`"));
    assert!(refusal(&["00", "0"], &["00", "00"]).contains("row 1"));
    assert!(refusal(&["00"], &["0", "0"]).contains("2×1"));
    assert!(refusal(&["0#"], &["00"]).contains("cell 0,1 is a hole"));
    assert!(refusal(&["#"], &["#"]).contains("nothing but holes"));
    let key = |params| Sandpile.check(&params).unwrap_err().key.unwrap();
    assert_eq!(key(Params { rows: usize::MAX, ..Params::default() }), "rows");
    assert_eq!(key(Params { holes: 25, ..Params::default() }), "holes");
    assert_eq!(key(Params { taps: 76, ..Params::default() }), "taps");
}

#[test]
fn a_spent_clock_leaves_uniqueness_open() {
    let rows = |rows: [&str; 3]| rows.map(str::to_owned).to_vec();
    let level = Level { start: rows(["333"; 3]), target: rows(["131", "333", "131"]) };
    let rules = Sandpile.rules(&level).unwrap();
    let meter = &mut Meter::new(Limits::default().with_time(std::time::Duration::ZERO));
    let answer = rules.solve(&rules.start(), None, meter).unwrap();
    assert_eq!((answer.unique, answer.limit), (None, Some(crate::game::Limit::Time)));
}
