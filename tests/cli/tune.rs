//! `tune`.

use crate::support::{CURVE, TestDir};

const PILES: &str = r#"game = "piles"

[[stage]]
name = "long"
keep = 3
bot = { runs = 20 }
max_states = 500
effort = 200
allow = ["trivial", "dominated"]
require = { moves = { min = 9 } } # a comment that must stay

[stage.params]
target = 10 # and so must this
"#;

#[test]
fn a_starved_stage_is_rescued_and_the_comments_stay() {
    let sort = CURVE.replace("min = 16, max = 22 } }", "min = 30 } } # a comment that must stay");
    let too_few =
        "game = 'sort'\n[[stage]]\nname = 'a'\nkeep = 60\nallow = ['trivial']\nparams = { colors = 2 }\n";
    for curve in [&sort, PILES, too_few] {
        let dir = TestDir::with_curve(curve);
        dir.run("tune curve.toml --trials 0").exits(1).prints("starved");
        dir.run("tune curve.toml").exits(0).prints("--write");
        assert_eq!(dir.read("curve.toml"), curve);
        dir.run("tune curve.toml --write").exits(0).prints("in place of");
        let tuned = dir.read("curve.toml");
        let changed: Vec<_> = curve.lines().zip(tuned.lines()).filter(|(old, new)| old != new).collect();
        assert!(changed.len() == 1 && tuned.matches('#').count() == curve.matches('#').count(), "{tuned}");
        dir.run("generate curve.toml").exits(0);
    }
}

#[test]
fn a_fed_curve_is_left_alone_and_a_hopeless_one_is_not_called_tuned() {
    let dir = TestDir::with_curve(CURVE);
    dir.run("tune curve.toml --write").exits(0).prints("set to fill");
    assert_eq!(dir.read("curve.toml"), CURVE);
    dir.edit("curve.toml", "min = 16, max = 22", "min = 500");
    dir.run("tune curve.toml --write --stage harder --only spare").exits(1).prints("Still starved: `harder`");
    dir.run("tune curve.toml --only spar").exits(3).complains("did you mean `spare`");
}
