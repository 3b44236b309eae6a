//! Playing a nonogram: fill cells until every line reads as its clue. Crosses are only notes.

use std::sync::PoisonError;

use super::draw;
use super::grid::Grid;
use super::line::runs_of;
use super::puzzle::{Mark, Puzzle, list};
use super::search::Found;
use crate::game::kit::{cell_name, parse_cell};
use crate::game::picture::TOOL;
use crate::game::{Answer, Meter, Picture, Rules};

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
        cell_name(row, column) + if filled { "" } else { "x" }
    }

    fn parse(&self, grid: &Grid, text: &str) -> Option<Mark> {
        let place = text.strip_suffix('x');
        let cell = parse_cell(place.unwrap_or(text), self.clues.size.height, self.clues.size.width)?;
        grid.get(cell).is_none().then_some(Mark { cell, filled: place.is_none() })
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
        let tool = (!mark.filled).then(|| format!("{TOOL}cross"));
        tool.into_iter().chain([cell_name(mark.cell.0, mark.cell.1)]).collect()
    }
}
