//! Puzzles that are solved by deduction.

use super::Rules;

/// One rung of a logic puzzle's ladder.
#[derive(Clone, Copy, Debug)]
pub struct Technique {
    pub(crate) name: &'static str,
    pub(crate) grade: &'static str,
}

impl Technique {
    /// A technique, and the grade of a puzzle that needs nothing harder.
    pub const fn new(name: &'static str, grade: &'static str) -> Self {
        Self { name, grade }
    }
}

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

/// A puzzle with one right answer, which a player must reach without guessing.
///
/// Its [`Rules::solve`] says whether there is an answer and whether there is only one; the ladder
/// says whether reasoning finds it. Its move texts hold no space and no colon, because a step is
/// stored as `MOVE MOVE: reason`.
pub trait Logic: Rules {
    /// The techniques, easiest first, with those of one grade side by side.
    const LADDER: &'static [Technique];

    /// One deduction that the technique at this place in the ladder makes from what a player
    /// sees in `state`. It is asked only once every easier technique has found nothing.
    fn deduce(&self, technique: usize, state: &Self::State) -> Option<Deduction<Self::Move>>;

    /// How many deductions that technique has open in `state`. The fewer there are, the longer a
    /// player hunts for one.
    fn open(&self, _technique: usize, _state: &Self::State) -> Option<u32> {
        None
    }

    /// What to tell a designer about a state in which the ladder is stuck: the undecided cells,
    /// perhaps, and an edit that would mend the puzzle. It is never asked of a sampled level, so
    /// it may take a moment.
    fn advice(&self, _stuck: &Self::State) -> Option<String> {
        None
    }
}
