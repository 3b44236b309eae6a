//! What a technique finds in a logic puzzle.

/// One step of reasoning.
#[derive(Clone, Debug)]
pub struct Deduction<M> {
    pub(crate) moves: Vec<M>,
    pub(crate) reason: String,
}

impl<M> Deduction<M> {
    /// The moves that follow from a reason such as "row 3 has one place left for a 7". There is
    /// at least one, and each is legal after those before it.
    pub fn new(moves: Vec<M>, reason: impl Into<String>) -> Self {
        Self { moves, reason: reason.into() }
    }
}
