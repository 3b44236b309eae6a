//! Playing a nonogram: fill cells until every line reads as its clue. Crosses are only notes.

use std::fmt::Write;
use std::sync::{Mutex, PoisonError};

use super::draw;
use super::grid::{Cell, Clues, Drawing, Grid};
use super::ladder::Readings;
use super::line::runs_of;
use super::search::{Found, two_solutions};
use crate::game::{Answer, Limits, Meter, Picture, Rules};

/// One puzzle.
pub(crate) struct Puzzle {
    pub(super) clues: Clues,
    /// The picture that the clues were read from, if the level kept it.
    pub(super) goal: Option<Drawing>,
    /// How many cells the rows' clues fill.
    pub(super) total: u64,
    /// What the ladder last made of each line. A step changes few lines, and every step asks
    /// about them all.
    pub(super) readings: Mutex<Readings>,
    /// A meter with the clock and memory of the last search. Advice comes right after a search and
    /// is given no meter, but must keep to the same limits.
    last_meter: Mutex<Meter>,
}

/// Fills or crosses an undecided cell.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Mark {
    pub(super) cell: Cell,
    pub(super) filled: bool,
}

fn total(lines: &[Vec<u32>]) -> u64 {
    lines.iter().flatten().map(|&run| u64::from(run)).sum()
}

/// Cells as text, cut short where there are many.
pub(super) fn list(cells: &[Cell], most: usize) -> String {
    let shown: Vec<_> = cells.iter().take(most).map(|(row, column)| format!("{row},{column}")).collect();
    match cells.len() - shown.len() {
        0 => shown.join(" "),
        more => format!("{} and {more} more", shown.join(" ")),
    }
}

impl Puzzle {
    pub(super) fn new(clues: Clues, goal: Option<Drawing>) -> Self {
        let total = total(&clues.lines[..clues.size.height]);
        let last_meter = Mutex::new(Meter::new(Limits::default()));
        Self { readings: Mutex::default(), last_meter, clues, goal, total }
    }

    /// A meter for this many states, with the clock and memory of the last search.
    pub(super) fn meter_for(&self, states: u64) -> Meter {
        self.last_meter.lock().unwrap_or_else(PoisonError::into_inner).part(states)
    }

    /// What is wrong with the clues at a glance, if anything.
    fn flaw(&self) -> Option<String> {
        let Clues { size, lines } = &self.clues;
        for (line, runs) in lines.iter().enumerate() {
            let needed = (total(&lines[line..=line]) + runs.len() as u64).saturating_sub(1);
            let length = size.length(line);
            if needed > length as u64 {
                return Some(format!("{} needs {needed} cells and has {length}", size.name(line)));
            }
        }
        let (rows, columns) = (self.total, total(&lines[size.height..]));
        (rows != columns).then(|| format!("the rows' clues add up to {rows} and the columns' to {columns}"))
    }

    /// Up to two ways to finish `from`, or why there is none.
    pub(super) fn finish(&self, from: &Grid, meter: &mut Meter) -> Result<Found, String> {
        if let Some(flaw) = self.flaw() {
            return Err(flaw);
        }
        let (mut grid, mut work) = (from.clone(), 0);
        let deduced = grid.deduce_all(&self.clues, &mut work);
        if let Err(limit) = meter.spend(work) {
            return Ok(Found { solutions: Vec::new(), limit: Some(limit) });
        }
        deduced.map_err(|line| {
            format!("the clue of {} does not fit what the other lines force", self.clues.size.name(line))
        })?;
        let found = two_solutions(&self.clues, &grid, self.goal.as_ref(), meter);
        if found.solutions.is_empty() && found.limit.is_none() {
            let open = grid.undecided;
            return Err(format!(
                "every way to fill the {open} cells that line reasoning leaves breaks a clue"
            ));
        }
        Ok(found)
    }
}

impl Rules for Puzzle {
    type State = Grid;
    type Move = Mark;

    fn start(&self) -> Grid {
        Grid::new(self.clues.size)
    }

    fn moves(&self, grid: &Grid, moves: &mut Vec<Mark>) {
        moves.extend(grid.open_cells().flat_map(|cell| [true, false].map(|filled| Mark { cell, filled })));
    }

    fn play(&self, grid: &Grid, mark: Mark) -> Grid {
        let mut next = grid.clone();
        self.apply(&mut next, mark);
        next
    }

    fn apply(&self, grid: &mut Grid, mark: Mark) {
        grid.mark(mark.cell, mark.filled);
    }

    fn won(&self, grid: &Grid) -> bool {
        let mut lines = grid.lines.iter().zip(&self.clues.lines);
        grid.filled as u64 == self.total
            && lines.all(|(marks, runs)| runs_of(marks.filled).eq(runs.iter().copied()))
    }

    fn text(&self, _: &Grid, Mark { cell: (row, column), filled }: Mark) -> String {
        // `format!` would grow the text twice, which costs more than writing it.
        let mut text = String::with_capacity(8);
        write!(text, "{row},{column}").expect("a string takes any text");
        text + if filled { "" } else { "x" }
    }

    fn parse(&self, grid: &Grid, text: &str) -> Option<Mark> {
        let place = text.strip_suffix('x');
        let (row, column) = place.unwrap_or(text).split_once(',')?;
        let cell = (row.parse().ok()?, column.parse().ok()?);
        let size = self.clues.size;
        let legal = cell.0 < size.height && cell.1 < size.width && grid.get(cell).is_none();
        legal.then_some(Mark { cell, filled: place.is_none() })
    }

    fn solve(&self, from: &Grid, within: Option<u32>, meter: &mut Meter) -> Option<Answer<Mark>> {
        *self.last_meter.lock().unwrap_or_else(PoisonError::into_inner) = meter.part(0);
        // Every win fills the same number of cells.
        if within.is_some_and(|within| from.filled as u64 + u64::from(within) < self.total) {
            return Some(Answer::impossible());
        }
        let Found { solutions, limit } = match self.finish(from, meter) {
            Ok(found) => found,
            Err(why) => return Some(Answer::impossible().note(why)),
        };
        let Some(solution) = solutions.first() else { return limit.map(Answer::unknown) };
        let to_fill = from.open_cells().filter(|&cell| solution.get(cell) == Some(true));
        let answer = Answer::line(to_fill.map(|cell| Mark { cell, filled: true }).collect());
        Some(match (solutions.get(1), limit) {
            (Some(other), _) => {
                let differ: Vec<_> =
                    from.open_cells().filter(|&at| solution.get(at) != other.get(at)).collect();
                answer.unique(false).note(format!("two solutions differ at {}", list(&differ, 8)))
            }
            (None, Some(limit)) => answer.cut_short_by(limit),
            (None, None) => answer.unique(true),
        })
    }

    fn hint_key(&self, grid: &Grid) -> Option<String> {
        let letter = |cell| grid.get(cell).map_or('.', |filled| if filled { '#' } else { 'x' });
        Some(self.clues.size.cells().map(letter).collect())
    }

    fn draw(&self, grid: &Grid) -> Option<String> {
        Some(draw::text(&self.clues, grid, self.won(grid)))
    }

    fn picture(&self, grid: &Grid) -> Option<Picture> {
        Some(draw::picture(&self.clues, grid, self.won(grid)))
    }

    fn clicks(&self, _: &Grid, mark: Mark) -> Vec<String> {
        let tool = (!mark.filled).then(|| draw::CROSS_TOOL.to_owned());
        tool.into_iter().chain([draw::tag(mark.cell)]).collect()
    }
}
