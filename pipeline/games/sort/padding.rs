//! Telling a mark for a free place, or for a hidden piece, from a colour.
//!
//! Many games pad their tubes to full height. Read as a colour, the padding would turn a good level
//! into one that is proved impossible, so such a level is refused with a message that asks about it.

use std::borrow::Cow;

/// The names of a tube's pieces, from the bottom up.
type Pieces<'a> = Vec<Cow<'a, str>>;

/// Words that mean a free place. `0` is not among them, since it is as often the first colour.
const FREE: [&str; 14] =
    ["-1", "-", "--", "_", ".", "air", "blank", "empty", "free", "nil", "none", "null", "space", "void"];

/// Words for a piece that the player cannot see yet.
const HIDDEN: [&str; 3] = ["?", "hidden", "unknown"];

fn is_among(words: &[&str], name: &str) -> bool {
    words.iter().any(|word| name.trim().eq_ignore_ascii_case(word))
}

/// Why these tubes cannot be solved as they stand, if they have a piece of unknown colour.
pub(super) fn hidden(tubes: &[Pieces]) -> Option<String> {
    let name = tubes.iter().flatten().find(|name| is_among(&HIDDEN, name))?;
    Some(format!("`{name}` looks like a hidden piece; write the colour that it really has"))
}

/// The message to refuse these tubes with, if they may be padded.
pub(super) fn doubt(tubes: &[Pieces], capacity: usize) -> Option<String> {
    let is_sorted = |tube: &Pieces| tube.iter().all(|name| *name == tube[0]);
    if tubes.iter().all(|tube| tube.len() == capacity) && !tubes.iter().all(is_sorted) {
        return Some(all_full(tubes));
    }
    let name = tubes.iter().flatten().find(|name| is_among(&FREE, name) && buried(tubes, name).is_none())?;
    Some(format!("`{name}` is only ever on top; if it marks a free place, leave it out, or else rename it"))
}

/// What to add to a verdict of no win, if a colour lies just as padding would. An ordinary deal
/// may have such a colour by chance, so it is no reason to refuse the level. Colour 1 is `names[0]`.
pub(super) fn note_on_no_win(tubes: &[Vec<usize>], capacity: usize, names: &[String]) -> Option<String> {
    if tubes.iter().any(|tube| !tube.is_empty() && tube.len() < capacity) {
        return None;
    }
    let pairs = tubes.iter().flat_map(|tube| tube.windows(2)).filter(|pair| pair[0] != pair[1]);
    let buried = pairs.fold(0_u32, |colors, pair| colors | 1 << pair[0]);
    let (name, _) = names.iter().zip(1..).find(|(_, color)| buried >> color & 1 == 0)?;
    Some(format!(
        "the search was exhaustive. It took `{name}`, which is only ever on top, for a colour; if that marks a free place, leave it out"
    ))
}

fn all_full(tubes: &[Pieces]) -> String {
    let stuck = "every tube is full, so there is no first move";
    let Some(name) = likely_filler(tubes) else {
        return format!("{stuck}; add the empty tubes, and leave out anything that marks a free place");
    };
    let question = format!("{stuck}; if `{name}` marks a free place, leave it out");
    match buried(tubes, name) {
        Some(tube) => format!("{question}, and note that tube {tube} has it below a piece"),
        None => question,
    }
}

/// The first tube in which this name lies under another.
fn buried(tubes: &[Pieces], name: &str) -> Option<usize> {
    tubes.iter().position(|tube| tube.windows(2).any(|pair| pair[0] == name && pair[1] != name))
}

/// The name that looks most like padding: by its meaning, by keeping to the tops or to the bottoms
/// of the tubes, and by filling whole tubes.
fn likely_filler<'t>(tubes: &'t [Pieces]) -> Option<&'t str> {
    let signs = |name: &str| {
        let covers = |tube: &Pieces| tube.windows(2).any(|pair| pair[0] != name && pair[1] == name);
        (
            is_among(&FREE, name),
            buried(tubes, name).is_none() || !tubes.iter().any(covers),
            tubes.iter().filter(|tube| tube.iter().all(|other| other == name)).count(),
            name == "0",
            buried(tubes, name).is_none(),
        )
    };
    let (best, name) = tubes.iter().flatten().map(|name| (signs(name), &**name)).max()?;
    (best != Default::default()).then_some(name)
}
