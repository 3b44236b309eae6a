//! Why a level or a set of parameters was refused.

use std::fmt;

/// Bad input: its cause and, where that is known, its place.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Invalid {
    pub(crate) cause: String,
    pub(crate) key: Option<String>,
    pub(crate) line: Option<usize>,
}

impl Invalid {
    /// A cause, in words that tell the reader what to change.
    pub fn new(cause: impl Into<String>) -> Self {
        Self { cause: cause.into(), key: None, line: None }
    }

    /// A cause that lies in one key of the parameters or the level.
    pub fn at(key: &str, cause: impl Into<String>) -> Self {
        Self { key: Some(key.to_owned()), ..Self::new(cause) }
    }

    /// A cause that lies on one line of a file, counted from 1.
    pub fn on_line(line: usize, cause: impl Into<String>) -> Self {
        Self { line: Some(line), ..Self::new(cause) }
    }

    /// Refuses the value of `key` unless it lies in `range`.
    pub fn unless_within<T: PartialOrd + fmt::Display>(
        key: &str,
        value: T,
        range: std::ops::RangeInclusive<T>,
    ) -> Result<(), Self> {
        if range.contains(&value) {
            return Ok(());
        }
        Err(Self::at(key, format!("`{key}` must be from {} to {}, not {value}", range.start(), range.end())))
    }
}

impl fmt::Display for Invalid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.cause)
    }
}

impl std::error::Error for Invalid {}

/// What to say after an unknown name: the nearest known one, or else all of them.
pub(crate) fn suggest<S: AsRef<str>>(unknown: &str, known: impl IntoIterator<Item = S>) -> String {
    let known: Vec<String> = known.into_iter().map(|name| name.as_ref().to_owned()).collect();
    let unknown: String = unknown.to_lowercase().chars().take(100).collect();
    let nearest = known
        .iter()
        .map(|name| (strsim::normalized_damerau_levenshtein(&unknown, &name.to_lowercase()), name))
        .filter(|&(likeness, name)| likeness >= 0.5 || unknown.len() > 2 && name.contains(&unknown))
        .max_by(|a, b| a.0.total_cmp(&b.0));
    match nearest {
        Some((_, name)) => format!("did you mean `{name}`?"),
        None if known.is_empty() => "there are none to choose from".to_owned(),
        None if known.len() > 40 => format!("choose from {}, …", known[..40].join(", ")),
        None => format!("choose from {}", known.join(", ")),
    }
}
