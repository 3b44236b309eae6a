//! The steps on mazes, which can be drawn to meet or to miss each filter.

use std::path::Path;

use serde_json::{Value, json};

use super::analyze::Lab;
use super::filter::Filter;
use super::*;
use crate::catalogue::lock::Lock;
use crate::catalogue::{Catalogue, Entry};
use crate::curve::edit::to_toml;
use crate::games::maze;
use crate::input::Document;

fn curve(strict: bool, text: &str) -> Curve {
    let document = Document { name: "maze.toml".to_owned(), text: format!("game = 'maze'\n{text}") };
    Curve::parse(Path::new("no such folder/maze.toml"), document, &|_| Ok(maze::game(strict))).unwrap()
}

fn generate(curve: &Curve, lock: &Lock) -> Result<Catalogue, Problem> {
    let mut catalogue = run(curve, lock, &Workshop::default())?.catalogue;
    (catalogue.digests.curve, catalogue.digests.levels) = (curve.digest.clone(), catalogue.digest());
    Ok(catalogue)
}

fn levels(text: &str) -> Vec<Entry> {
    generate(&curve(false, text), &Lock::default()).unwrap().levels
}

/// The rejections of one level by a stage with these keys, and its budget.
fn judge(strict: bool, keys: &str, level: &Value, authored: bool) -> (Vec<String>, Option<u32>) {
    let curve = curve(strict, &format!("[[stage]]\nname = 'a'\n{keys}"));
    let lab = Lab::of(&curve, &curve.stages[0], Limits::default());
    let mut candidate = lab.solve(level, authored).unwrap().0;
    let found =
        Filter::new(&lab, &curve.stages[0].criteria).all(&mut lab.examine(&mut candidate, false)).unwrap();
    assert_eq!(crate::driver::budget_of(&candidate.level), level.get("budget").and(candidate.budget));
    (found.into_iter().map(|rejected| rejected.name).collect(), candidate.budget)
}

/// Won in two moves by either of two doors; the first and the last door are traps.
fn fair() -> Value {
    json!({"doors": [[3, 1, 2, 3], [4], [4], [], []]})
}

fn with(mut level: Value, key: &str, value: Value) -> Value {
    level[key] = value;
    level
}

#[test]
fn each_rejection_fires_where_it_should_and_not_on_a_fair_level() {
    let corridor = json!({"doors": [[1, 1], [2, 2], [3, 3], []]});
    let cases = [
        ("impossible", "", json!({"doors": [[1], [0], []]})),
        ("impossible", "budget = 1", fair()),
        ("tangled", "max_states = 1", corridor.clone()),
        ("trivial", "", corridor),
        ("dominated", "", json!({"doors": [[3, 1, 2, 3], [3, 4], [4], [], []], "corner": 1})),
        ("zero_slack", "budget = 3", fair()),
        ("zero_slack", "", json!({"doors": [[2, 1, 2], [3], [], []]})),
        ("require.moves", "require = { moves = { min = 3 } }", fair()),
        ("require.pass_rate", "require = { pass_rate = { max = 0.1 } }", fair()),
    ];
    for (rejection, keys, level) in cases {
        assert_eq!(judge(false, keys, &level, false).0, [rejection], "{keys} {level}");
        if ["trivial", "dominated", "zero_slack"].contains(&rejection) {
            assert_eq!(judge(false, &format!("{keys}\nallow = ['{rejection}']"), &level, false).0, [""; 0]);
        }
    }
    let keys = "budget = 4\nrequire = { moves = 2, pass_rate = { min = 0.1 } }";
    assert_eq!(judge(false, keys, &with(fair(), "corner", 0.into()), false).0, [""; 0]);
    assert_eq!(judge(true, "budget = 'none'", &fair(), false).0, ["softlocks"]);
    let safe = json!({"doors": [[0, 1, 2, 0], [3], [3], []]});
    assert_eq!(judge(true, "budget = 'none'\nallow = ['trivial']", &safe, false).0, [""; 0]);
}

#[test]
fn a_duplicate_is_rejected_within_a_stage_and_across_stages_unless_waived() {
    let defaults = format!("[defaults]\nparams = {{ always = {} }}\n", to_toml(&fair()));
    for stages in [
        "[[stage]]\nname = 'a'\nkeep = 2\n",
        "[[stage]]\nname = 'a'\nkeep = 1\n[[stage]]\nname = 'b'\nkeep = 1\n",
    ] {
        let problem = generate(&curve(false, &format!("{defaults}{stages}")), &Lock::default()).unwrap_err();
        assert!(problem.to_string().contains("`duplicate` starved it"), "{problem}");
        assert_eq!(levels(&format!("{defaults}{stages}allow = ['duplicate']")).len(), 2);
    }
}

#[test]
fn a_budget_is_calibrated_but_never_raised_or_past_the_supply() {
    let budget = |keys, level: Value, authored| judge(false, keys, &level, authored).1;
    assert_eq!(budget("", fair(), false), Some(4));
    assert_eq!(budget("min_slack = 5", fair(), false), Some(7));
    assert_eq!(budget("budget = 'none'", fair(), false), None);
    assert_eq!(budget("budget = 9", with(fair(), "budget", 3.into()), false), Some(9));
    assert_eq!(budget("budget = 9", with(fair(), "budget", 3.into()), true), Some(3));
    assert_eq!(budget("budget = 'calibrated'", with(fair(), "budget", 3.into()), true), Some(3));
    assert_eq!(budget("budget = 'calibrated'", with(fair(), "budget", 30.into()), false), Some(4));
    assert_eq!(budget("budget = 9", with(fair(), "supply", 5.into()), false), Some(5));
    assert_eq!(
        judge(false, "", &with(fair(), "supply", 3.into()), false),
        (vec!["zero_slack".to_owned()], Some(3))
    );
    // The bound lures a narrow beam down the long way, so the budget widens to fit it.
    let lure = json!({"doors": [[1, 2], [8], [3], [4], [5], [6], [7], [8], []], "bounds": [0, 1, 0, 0, 0, 0, 0, 0, 0]});
    assert_eq!(budget("weak_width = 1", lure, false), Some(7));
}

#[test]
fn a_panic_in_a_game_names_the_stage_and_the_seed() {
    let text = format!(
        "[[stage]]\nname = 'a'\nparams = {{ always = {} }}",
        to_toml(&with(fair(), "buggy", json!([1])))
    );
    let problem = generate(&curve(false, &text), &Lock::default()).unwrap_err().to_string();
    let seed = crate::game::seed_for(0, "a", 0);
    assert!(
        problem.contains(&format!("stage `a`, seed {seed}")) && problem.contains("room 1 is buggy"),
        "{problem}"
    );
}

fn two_stages(first: &str, second: &str) -> String {
    format!(
        "[defaults]\nkeep = 6\nbot = {{ runs = 20 }}\nparams = {{ rooms = 12 }}\nrequire = {{ moves = {{ min = 3, max = 9 }} }}\n\
         [[stage]]\nname = 'a'\n{first}\n[[stage]]\nname = 'b'\n{second}\n"
    )
}

#[test]
fn editing_one_stage_leaves_the_other_as_it_was() {
    let (before, after) = (levels(&two_stages("", "")), levels(&two_stages("params = { rooms = 14 }", "")));
    assert_ne!(before[..6], after[..6]);
    assert_eq!(before[6..], after[6..]);
}

#[test]
fn levels_follow_their_weights_order_ramp_and_sawtooth() {
    let moves = |levels: &[Entry]| levels.iter().map(|entry| entry.solution.len()).collect::<Vec<_>>();
    let all = levels(&two_stages(
        "weights = { moves = 1 }\norder = '-moves'",
        "weights = { moves = -1 }\norder = 'moves'",
    ));
    let (long, short) = (moves(&all[..6]), moves(&all[6..]));
    assert!(long.is_sorted_by(|a, b| a >= b) && short.is_sorted());
    assert!(long.iter().sum::<usize>() > short.iter().sum());

    let ramp = "params = { rooms = { from = 10, to = 12, every = 2 } }";
    let all = levels(&two_stages(ramp, "keep = 2\n[[sawtooth]]\npattern = ['a', 'a', 'b']"));
    let shape = |entry: &Entry| format!("{}{}", entry.stage, entry.level["doors"].as_array().unwrap().len());
    assert_eq!(all.iter().map(shape).collect::<Vec<_>>().join(" "), "a10 a10 b12 a11 a11 b12 a12 a12");
}

#[test]
fn the_recorded_pass_rate_is_a_fresh_one_that_meets_the_range() {
    let curve = curve(
        false,
        &two_stages("require = { pass_rate = { min = 0.75, max = 0.85 } }\nmax_samples = 20000", ""),
    );
    let (lab, mut differs) = (Lab::of(&curve, &curve.stages[0], Limits::default()), false);
    for entry in &generate(&curve, &Lock::default()).unwrap().levels[..6] {
        let first =
            lab.examine(&mut lab.solve(&entry.level, false).unwrap().0, false).metric("pass_rate").unwrap();
        assert!((0.75..=0.85).contains(&entry.metrics.get("pass_rate").unwrap()));
        differs |= first != entry.metrics.get("pass_rate");
    }
    assert!(differs);
}

#[test]
fn locks_and_vetoes_in_any_order_change_only_the_vetoed_level() {
    let curve = curve(
        false,
        &two_stages(
            "params = { rooms = { from = 10, to = 11, every = 3 } }",
            "[[sawtooth]]\npattern = ['a', 'b']",
        ),
    );
    for seed in 0..6 {
        let (mut rng, mut lock) = (crate::game::Rng::new(seed), Lock::default());
        let mut before = generate(&curve, &lock).unwrap();
        while lock.levels.len() < 12 {
            let number = (lock.levels.len() + 1 + rng.below((12 - lock.levels.len()).min(4))) as u32;
            let vetoes = rng.chance(0.6);
            lock = if vetoes { pins::veto } else { pins::lock }(&curve, &lock, &before, number).unwrap();
            let after = generate(&curve, &lock).unwrap();
            let changed = before.levels.iter().zip(&after.levels).filter(|(old, new)| old != new);
            assert_eq!(
                changed.map(|(old, _)| old.number).collect::<Vec<_>>(),
                Vec::from_iter(vetoes.then_some(number))
            );
            assert_eq!(
                verify::faults(&curve, &lock, &after, (Path::new(""), ""), verify::Depth::Prove),
                [""; 0]
            );
            before = after;
        }
    }
}

#[test]
fn locked_levels_outlive_any_edit_but_are_proved_again() {
    let first = curve(false, &two_stages("", ""));
    let before = generate(&first, &Lock::default()).unwrap();
    let mut lock = pins::lock(&first, &Lock::default(), &before, 8).unwrap();
    let edits = [
        two_stages("", "keep = 20"),
        format!("seed = 5\n{}", two_stages("keep = 2", "")),
        two_stages("", "").replace("'a'", "'c'"),
    ];
    for (text, length) in edits.iter().zip([26, 12, 18]) {
        let edited = curve(false, text);
        let after = generate(&edited, &lock).unwrap();
        assert_eq!((&after.levels[..8], after.levels.len()), (&before.levels[..8], length));
        assert_eq!(
            verify::faults(&edited, &lock, &after, (Path::new(""), ""), verify::Depth::Prove),
            [""; 0]
        );
    }
    lock.levels[2].level["doors"][0] = json!([]);
    assert!(
        generate(&first, &lock).unwrap_err().to_string().contains("level 3 is locked, and no longer holds")
    );
}

#[test]
fn verify_proves_levels_again_even_where_the_digests_were_forged() {
    let curve = curve(false, &format!("hints = true\n{}", two_stages("", "")));
    let catalogue = generate(&curve, &Lock::default()).unwrap();
    type Forge = fn(&mut Entry);
    let forgeries: [(Forge, &str); 4] = [
        (|entry| entry.solution[0] = "0.9".to_owned(), "its solution fails"),
        (|entry| entry.level["doors"][0].as_array_mut().unwrap().push(11.into()), "is not the shortest"),
        (|entry| entry.metrics.set("slack", 40), "`slack` does not agree"),
        (|entry| entry.hints.as_mut().unwrap().clear(), "its hints have no move"),
    ];
    for (forge, words) in forgeries {
        let mut forged = catalogue.clone();
        forge(&mut forged.levels[0]);
        forged.digests.levels = forged.digest();
        let faults =
            verify::faults(&curve, &Lock::default(), &forged, (Path::new(""), ""), verify::Depth::Prove);
        assert!(faults.len() == 1 && faults[0].contains(words), "{faults:?}");
    }
}
