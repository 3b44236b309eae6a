//! What a solver found.

use super::{Deduction, Limit};

/// A solver's answer: a win, a proof that there is none, or "not known" because a limit ran out.
#[derive(Clone, Debug)]
pub struct Answer<M> {
    pub(crate) outcome: Outcome<M>,
    pub(crate) unique: Option<bool>,
    /// How many solutions were counted, if any were.
    pub(crate) solutions: Option<u32>,
    pub(crate) note: Option<String>,
    /// The limit that kept a win from being proved the shortest.
    pub(crate) limit: Option<Limit>,
    /// In a logic puzzle, the moves that put right a player's wrong marks, and what is wrong. Deduction starts after them.
    pub(crate) correction: Option<Deduction<M>>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Outcome<M> {
    /// A win. It is the shortest unless a limit cut that proof short or none was tried.
    Won {
        line: Vec<M>,
        shortest: bool,
    },
    Impossible,
    Unknown(Limit),
}

impl<M> Answer<M> {
    fn of(outcome: Outcome<M>) -> Self {
        Self { outcome, unique: None, solutions: None, note: None, limit: None, correction: None }
    }

    /// The same answer with its winning line, if it has one, in another form.
    pub(crate) fn map_line<N, E>(
        self,
        convert: impl FnOnce(Vec<M>) -> Result<Vec<N>, E>,
    ) -> Result<Answer<N>, E> {
        let outcome = match self.outcome {
            Outcome::Won { line, shortest } => Outcome::Won { line: convert(line)?, shortest },
            Outcome::Impossible => Outcome::Impossible,
            Outcome::Unknown(limit) => Outcome::Unknown(limit),
        };
        Ok(Answer {
            outcome,
            unique: self.unique,
            solutions: self.solutions,
            note: self.note,
            limit: self.limit,
            correction: None,
        })
    }

    /// A win, proved to be the shortest.
    pub fn shortest(line: Vec<M>) -> Self {
        Self::of(Outcome::Won { line, shortest: true })
    }

    /// A win; there may be a shorter one.
    pub fn line(line: Vec<M>) -> Self {
        Self::of(Outcome::Won { line, shortest: false })
    }

    /// A proof that there is no win.
    pub fn impossible() -> Self {
        Self::of(Outcome::Impossible)
    }

    /// A limit ran out before any win was found.
    pub fn unknown(limit: Limit) -> Self {
        Self::of(Outcome::Unknown(limit))
    }

    /// Adds the limit that ran out before a win could be proved the shortest, or the only one.
    #[must_use]
    pub fn cut_short_by(mut self, limit: Limit) -> Self {
        self.limit = Some(limit);
        self
    }

    /// Adds that this is, or is not, the puzzle's only solution.
    #[must_use]
    pub fn unique(mut self, unique: bool) -> Self {
        self.unique = Some(unique);
        self
    }

    /// Adds a clause for the headline: why there is no win, or where two solutions differ.
    #[must_use]
    pub fn note(mut self, note: impl Into<String>) -> Self {
        self.note = Some(note.into());
        self
    }
}
