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
