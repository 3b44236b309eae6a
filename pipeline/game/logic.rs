//! Puzzles that are solved by deduction.

use super::{Deduction, Rules};

/// A way of deducing moves, such as "naked single", and its grade.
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

/// A puzzle with one right answer, which a player must reach without guessing.
///
/// Its [`Rules::solve`] says whether there is an answer and whether there is only one; its techniques
/// say whether deduction finds it. Its move texts hold no space and no colon, because a step is stored
/// as `MOVE MOVE: reason`.
///
/// ```
/// # use serde::{Deserialize, Serialize};
/// # use winnable::game::*;
/// /// A row holds each number from 0 up once, and one of them is missing.
/// #[derive(Clone, Default, Serialize, Deserialize)]
/// struct Row {
///     given: Vec<usize>,
/// }
///
/// impl Row {
///     fn missing(&self) -> Option<usize> {
///         (0..=self.given.len()).find(|number| !self.given.contains(number))
///     }
/// }
///
/// impl Rules for Row {
///     type State = Option<usize>;
///     type Move = usize;
/// #   fn start(&self) -> Option<usize> { None }
/// #   fn moves(&self, gap: &Option<usize>, moves: &mut Vec<usize>) { moves.extend((0..=self.given.len()).filter(|_| gap.is_none())) }
/// #   fn play(&self, _: &Option<usize>, number: usize) -> Option<usize> { Some(number) }
/// #   fn won(&self, gap: &Option<usize>) -> bool { *gap == self.missing() }
/// #   fn text(&self, _: &Option<usize>, number: usize) -> String { number.to_string() }
///     // The five required methods, and:
///     fn solve(&self, gap: &Option<usize>, _: Option<u32>, _: &mut Meter) -> Option<Answer<usize>> {
///         Some(match gap {
///             None => Answer::shortest(vec![self.missing()?]).unique(true),
///             _ if self.won(gap) => Answer::shortest(Vec::new()).unique(true),
///             _ => Answer::impossible(),
///         })
///     }
/// }
///
/// impl Logic for Row {
///     const LADDER: &[Technique] = &[Technique::new("last number", "easy")];
///
///     fn deduce(&self, _: usize, gap: &Option<usize>) -> Option<Deduction<usize>> {
///         let number = self.missing().filter(|_| gap.is_none())?;
///         Some(Deduction::new(vec![number], format!("only {number} is missing")))
///     }
/// }
/// # struct Rows;
/// # impl Game for Rows {
/// #     type Params = Row;
/// #     type Level = Row;
/// #     type Rules = Row;
/// #     fn about(&self) -> About { About::new("rows", "fill the gap") }
/// #     fn generate(&self, _: &Row, _: &mut Rng) -> Option<Row> { None }
/// #     fn rules(&self, row: &Row) -> Result<Row, Invalid> { Ok(row.clone()) }
/// # }
///
/// let levels = winnable::Games::new().with_logic(Rows).levels("rows", r#"{"given": [2, 0]}"#)?;
/// assert_eq!(levels[0].solve(Limits::default()).solution().unwrap(), ["1: only 1 is missing"]);
/// # Ok::<(), winnable::Error>(())
/// ```
pub trait Logic: Rules {
    /// The techniques, easiest first, with those of one grade side by side.
    const LADDER: &'static [Technique];

    /// One deduction that the technique at this index in [`Logic::LADDER`] makes from what a player
    /// sees in `state`. It is asked only once every easier technique has found nothing.
    fn deduce(&self, technique: usize, state: &Self::State) -> Option<Deduction<Self::Move>>;

    /// How many deductions that technique has open in `state`. The fewer there are, the longer a
    /// player hunts for one.
    fn open(&self, _technique: usize, _state: &Self::State) -> Option<u32> {
        None
    }

    /// The tags of the shapes that force the deduction which that technique makes in `state`, for
    /// the report to mark. If there are none, it marks the tags that the deduction's reason names.
    fn forcing(&self, _technique: usize, _state: &Self::State) -> Vec<String> {
        Vec::new()
    }

    /// What to tell a designer about a state in which no technique finds anything: the undecided cells,
    /// perhaps, and an edit that would repair the puzzle. It is never asked of a sampled level, so it
    /// may take a moment.
    fn advice(&self, _stuck: &Self::State) -> Option<String> {
        None
    }
}
