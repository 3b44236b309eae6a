//! A level as text for a person to edit.

use serde_json::Value;

use crate::game::Source;
use crate::input::levels::{self, Pack};
use crate::input::{Problem, Record};
use crate::puzzle::AnyGame;
use crate::text::count;

/// A list or an object that is no longer than this stays on one line, unless it holds the rows of a board.
const WIDTH: usize = 64;

/// The one level in a text, in any format that the game's files may have, and notes on how it was read.
pub(super) fn read(game: &dyn AnyGame, text: &str) -> Result<(Record, Vec<String>), Problem> {
    let Pack { mut records, notes, .. } =
        levels::parse(game, "level", &Source::new(text.as_bytes().to_vec()))?;
    match records.len() {
        1 => Ok((records.remove(0), notes)),
        many => Err(Problem::input(format!("this is {}, and only one can be edited", count(many, "level")))),
    }
}

/// The plainest text that the game reads back as this level: one long text as the rows of a square; or
/// the one key that the others follow from, such as a nonogram's picture; or all of its JSON.
pub(super) fn write(game: &dyn AnyGame, level: &Value) -> String {
    let keys = || level.as_object().into_iter().flatten();
    let in_rows = keys().filter_map(|(_, value)| {
        let letters: Vec<_> = value.as_str()?.chars().collect();
        Some(Vec::from_iter(letters.chunks(letters.len().isqrt().max(1)).map(String::from_iter)).join("\n"))
    });
    let is_picture = |value: &Value| value.as_array().is_some_and(|rows| rows.iter().all(Value::is_string));
    // A key that only has its default is still worth showing, so only lists are left out.
    let alone = keys().filter(|(_, value)| is_picture(value) && keys().all(|(_, other)| other.is_array()));
    let mut texts = in_rows.chain(alone.map(|(key, value)| laid_out(&serde_json::json!({key: value}))));
    texts
        .find(|text| read(game, text).is_ok_and(|(record, _)| record.level == *level))
        .unwrap_or_else(|| laid_out(level))
}

/// JSON with a line for each of the level's keys, and for each row of a board.
pub(super) fn laid_out(level: &Value) -> String {
    lay_out(level, 0)
}

fn lay_out(value: &Value, depth: usize) -> String {
    let (ends, items, has_rows): (_, Vec<_>, _) = match value {
        Value::Array(items) => {
            let has_rows = depth == 1 && !items.iter().all(Value::is_number);
            (['[', ']'], items.iter().map(|item| lay_out(item, depth + 1)).collect(), has_rows)
        }
        Value::Object(keys) => {
            let entry = |(key, item): (&String, _)| {
                format!("{}: {}", Value::from(key.as_str()), lay_out(item, depth + 1))
            };
            (['{', '}'], keys.iter().map(entry).collect(), depth == 0)
        }
        plain => return plain.to_string(),
    };
    let (line, indent) = (items.join(", "), "  ".repeat(depth));
    let is_numbers = value.as_array().is_some_and(|items| items.iter().all(Value::is_number));
    if is_numbers || !has_rows && line.len() <= WIDTH && !line.contains('\n') {
        return format!("{}{line}{}", ends[0], ends[1]);
    }
    format!("{}\n{indent}  {}\n{indent}{}", ends[0], items.join(&format!(",\n{indent}  ")), ends[1])
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::games::Games;

    #[test]
    fn a_board_has_a_line_for_each_row() {
        let level = json!({"rows": ["a.", ".\""], "first": [0, 1], "none": [], "piles": {"0,0": "aa"}});
        let text = "{\n  \"rows\": [\n    \"a.\",\n    \".\\\"\"\n  ],\n  \"first\": [0, 1],\n  \"none\": [],\n  \"piles\": {\"0,0\": \"aa\"}\n}";
        assert_eq!(laid_out(&level), text);
    }

    #[test]
    fn every_built_in_level_reads_back_from_its_text() {
        for name in [
            "sort",
            "screw",
            "piles",
            "swap",
            "sandpile",
            "sliding",
            "sudoku",
            "nonogram",
            "mines",
            "quest",
            "constraints",
        ] {
            let game = Games::built_in().find(name).unwrap();
            let params = game.params(&json!({})).unwrap();
            let level = (0..).find_map(|seed| game.generate(&params, seed).unwrap()).unwrap();
            let text = write(game.as_ref(), &level);
            assert_eq!(read(game.as_ref(), &text).unwrap().0.level, level, "{name}");
            assert!(name != "nonogram" || !text.contains("columns"));
            assert_eq!(text.starts_with('{'), name != "sudoku");
        }
    }
}
