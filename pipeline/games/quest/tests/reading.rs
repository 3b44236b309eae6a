//! Adventures as people write them, and get them wrong.

use super::level;
use crate::games::quest::read;

const MUSEUM: &str = include_str!("../../../../examples/quest/museum.toml");

#[test]
fn a_slip_is_refused_with_its_line_and_cause() {
    for (right, wrong, words) in [
        ("gain ruby", "gain rubby", "unknown item `rubby`; did you mean `ruby`?"),
        ("turns += 1", "turn += 1", "unknown counter `turn`; did you mean `turns`?"),
        ("set escaped", "sets escaped", "an effect is `set FLAG`"),
        ("by = \"climber\"", "by = \"climbr\"", "unknown character `climbr`"),
        ("minigame = true", "minigaem = true", "unknown key `minigaem`; did you mean `minigame`?"),
        ("shop = { exits = [\"lobby\"] }", "shop = { exits = [\"loby\"] }", "unknown room `loby`"),
        ("turns = { max = 2 }", "turns = { max = -2 }", "`min` must not be above `max`"),
        ("after = \"blackout\"", "after = \"blackot\"", "unknown chapter `blackot`"),
        ("fallback = \"Pull the fuse\"", "fallback = \"Pull fuse\"", "did you mean `Pull the fuse`?"),
        ("required = true", "required = yes", "this is not TOML"),
    ] {
        let toml = MUSEUM.replacen(right, wrong, 1);
        let refusal = read::toml(&toml).unwrap_err();
        assert!(refusal.cause.contains(words), "{refusal}");
        assert_eq!(
            refusal.line,
            toml.lines().position(|line| line.contains(wrong)).map(|at| at + 1),
            "{refusal}"
        );
    }
}

#[test]
fn a_required_signal_needs_a_fallback_and_a_scenario() {
    for (gone, words) in
        [("fallback = \"Pull the fuse\"", "needs a `fallback`"), ("\"power cut\", ", "needs a scenario")]
    {
        assert!(read::toml(&MUSEUM.replace(gone, "")).unwrap_err().cause.contains(words));
    }
}

#[test]
fn two_moves_cannot_share_a_text() {
    let toml = MUSEUM.replace("Pay with the blue token", "Pay with the red token");
    assert!(read::toml(&toml).unwrap_err().cause.contains("could be legal at once"));
}

#[test]
fn the_case_of_a_key_does_not_matter() {
    assert_eq!(level(&MUSEUM.replace("[rooms]", "[Rooms]").replace("minigame", "Minigame")), level(MUSEUM));
}
