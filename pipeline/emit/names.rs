//! Identifiers made from keys, which may hold any text.

use serde::Deserialize;

/// Longer names would pass a file system's limit once the JVM joins them into a class's file name.
const LONGEST: usize = 80;

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Case {
    Pascal,
    Camel,
    Snake,
}

impl Case {
    /// An ASCII identifier: `max_moves`, `maxMoves` and `Max moves` all give the same one.
    pub(super) fn of(self, key: &str) -> String {
        let mut words = words(key);
        match words.first_mut() {
            None => words.push("field".to_owned()),
            Some(first) if first.starts_with(|c: char| c.is_ascii_digit()) => first.insert(0, 'n'),
            Some(_) => {}
        }
        let capitals = match self {
            Self::Snake => return words.join("_"),
            Self::Camel => &mut words[1..],
            Self::Pascal => &mut words[..],
        };
        capitals.iter_mut().for_each(|word| word[..1].make_ascii_uppercase());
        words.concat()
    }

    /// A different identifier for each key. A reserved one gains `_`. Where two would be the same,
    /// the first key in sorted order keeps it and the next gains `_2`, whatever order they come in.
    pub(super) fn distinct(self, keys: &[&str], reserved: &[&str]) -> Vec<String> {
        let mut order: Vec<usize> = (0..keys.len()).collect();
        order.sort_by_key(|&at| (self.of(keys[at]) != keys[at], keys[at]));
        let mut names = vec![String::new(); keys.len()];
        for at in order {
            let plain = self.of(keys[at]);
            let first = if reserved.contains(&plain.as_str()) { format!("{plain}_") } else { plain.clone() };
            names[at] = unused(first, &plain, |name| names.iter().any(|taken| taken == name));
        }
        names
    }
}

/// `first`, or else the first of `stem_2`, `stem_3`, … that is not taken.
pub(super) fn unused(first: String, stem: &str, taken: impl Fn(&str) -> bool) -> String {
    let (mut name, mut count) = (first, 1);
    while taken(&name) {
        count += 1;
        name = format!("{stem}_{count}");
    }
    name
}

/// The lower-case words of a key, less whatever is not an ASCII letter or digit.
fn words(key: &str) -> Vec<String> {
    let mut spaced = String::new();
    let mut last = ' ';
    for c in key.chars().filter(char::is_ascii).take(LONGEST) {
        if !c.is_ascii_alphanumeric() || c.is_ascii_uppercase() && !last.is_ascii_uppercase() {
            spaced.push(' ');
        }
        spaced.extend(c.is_ascii_alphanumeric().then(|| c.to_ascii_lowercase()));
        last = c;
    }
    spaced.split_whitespace().map(str::to_owned).collect()
}

#[cfg(test)]
mod tests {
    use super::Case;

    #[test]
    fn any_key_gives_an_identifier() {
        for key in ["max_moves", "maxMoves", "Max moves", "MAX-MOVES", "__max__moves__"] {
            let cased = [Case::Pascal, Case::Camel, Case::Snake].map(|case| case.of(key));
            assert_eq!(cased, ["MaxMoves", "maxMoves", "max_moves"]);
        }
        assert_eq!(
            ["2nd", "", "名", "größe"].map(|key| Case::Snake.of(key)),
            ["n2nd", "field", "field", "gre"]
        );
    }

    #[test]
    fn clashes_are_settled_whatever_the_order() {
        let keys = ["aB", "if", "a_b", "If", "a_b_2"];
        assert_eq!(Case::Snake.distinct(&keys, &["if"]), ["a_b_3", "if_", "a_b", "if_2", "a_b_2"]);
        assert_eq!(Case::Snake.distinct(&["a_b", "aB"], &[]), ["a_b", "a_b_2"]);
    }
}
