mod folds;
mod random;

use serde_json::Value;

use crate::driver::story::Plot;
use crate::driver::verdict::Verdict;
use crate::driver::{AnyGame, Question};
use crate::game::Limits;
use crate::search::story::Folds;

fn proof(plot: Plot) -> Question {
    Question { prove: true, plot, ..Question::new(Limits::default(), None) }
}

fn ask(level: &Value, question: Question) -> Verdict {
    let game = super::native();
    game.open(level)
        .unwrap()
        .solve(&question)
        .unwrap_or_else(|fault| panic!("{fault}: {:?} {level}", question.plot))
}

fn cases(file: &str) -> Vec<Value> {
    file.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn known_games_get_their_status_with_folds_on_and_off() {
    let cases = cases(include_str!("../../../../tests/cases/quest.jsonl"));
    assert_eq!(cases.len(), 160);
    for case in cases {
        let unfolded = proof(Plot { folds: Folds::NONE, ..Plot::default() });
        for question in [proof(Plot::default()), Question { plain: true, ..proof(Plot::default()) }, unfolded]
        {
            assert_eq!(ask(&case["level"], question).status.name(), case["expect"]["status"], "{case}");
        }
    }
}

#[test]
fn big_games_get_their_status_in_few_states() {
    let cases = cases(include_str!("../../../../tests/cases/quest-matrix.jsonl"));
    assert_eq!(cases.len(), 13);
    for case in cases {
        let verdict = ask(
            &case["level"],
            Question { limits: Limits::default().with_states(50_000), ..proof(Plot::default()) },
        );
        println!("{} {}", case["name"], verdict.headline);
        assert_eq!(verdict.status.name(), case["expect"]["status"], "{}", case["name"]);
        let softlocks = verdict.extra["softlocks"].as_array().unwrap();
        assert!(softlocks.iter().all(|softlock| softlock["cause"].as_str().unwrap().starts_with("Melt key")));
    }
}
