//! One puzzle in play.

use std::sync::OnceLock;

use super::draw;
use super::grid::{
    ByDigit, Grid, PEERS, Unit, cell_name, digit_at, digits_at, for_each_written, line_of, lowest, numeral,
    with_article,
};
use super::lanes::fastest;
use super::solver::Search;
use crate::game::kit::{members, series};
use crate::game::picture::cell_and_key;
use crate::game::{Answer, Key, Meter, Picture, Rules};
use crate::text::count;

pub(crate) struct Puzzle {
    pub(super) start: Grid,
    /// Two givens of one digit that share a unit.
    clash: OnceLock<Option<[usize; 2]>>,
}

/// Writes a digit in a cell, or strikes out its pencil mark there.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Move {
    cell: u8,
    digit: u8,
    strikes: bool,
}

impl Move {
    #[inline]
    pub(super) fn place(cell: usize, digit: usize) -> Self {
        Self { cell: cell as u8, digit: digit as u8, strikes: false }
    }

    pub(super) fn strike(cell: usize, digit: usize) -> Self {
        Self { strikes: true, ..Self::place(cell, digit) }
    }
}

impl Puzzle {
    pub(super) fn new(givens: &ByDigit) -> Self {
        Self { start: Grid::new(givens), clash: OnceLock::new() }
    }

    pub(super) fn clash(&self) -> Option<[usize; 2]> {
        *self.clash.get_or_init(|| {
            self.start.digits().into_iter().find_map(|cells| {
                members(cells).find_map(|cell| Some([cell, members(cells & PEERS[cell]).next()?]))
            })
        })
    }

    /// Why a grid has no solution. It names the place if the fault is a simple one.
    fn fault(&self, grid: &Grid) -> String {
        if let Some([one, other]) = self.clash() {
            let shared = Unit::around(one).into_iter().find(|unit| unit.cells() >> other & 1 == 1);
            let (unit, digit) = (shared.expect("peers share a unit"), digit_at(&grid.places, one));
            let (one, other) = (cell_name(one), cell_name(other));
            return format!("{unit} has two {}s, in {one} and {other}", numeral(digit));
        }
        if let Some(cell) = members(grid.empty).find(|&cell| digits_at(&grid.places, cell) == 0) {
            return format!("no digit fits in {}", cell_name(cell));
        }
        let mut needs = (0..27).flat_map(|unit| (0..9).map(move |digit| (Unit(unit), digit)));
        match needs.find(|&(unit, digit)| grid.places[digit] & unit.cells() == 0) {
            Some((unit, digit)) => format!("{unit} has no place for {}", with_article(digit)),
            None => "no two digits clash yet, but every way to fill the grid makes two clash".to_owned(),
        }
    }
}

/// Where two solutions differ.
fn difference(first: &ByDigit, second: &ByDigit) -> String {
    const SHOWN: usize = 6;
    let cells = first.iter().zip(second).fold(0, |cells, (a, b)| cells | a ^ b);
    let digit = |solution, cell| numeral(digit_at(solution, cell));
    let shown = members(cells)
        .take(SHOWN)
        .map(|cell| format!("{} ({} or {})", cell_name(cell), digit(first, cell), digit(second, cell)));
    let more = members(cells).skip(SHOWN).count();
    let rest = (more > 0).then(|| count(more, "more cell"));
    format!("two solutions differ in {}", series(shown.chain(rest), "and"))
}

impl Rules for Puzzle {
    type State = Grid;
    type Move = Move;

    fn start(&self) -> Grid {
        self.start
    }

    fn moves(&self, grid: &Grid, moves: &mut Vec<Move>) {
        if self.clash().is_none() {
            for kind in [Move::place, Move::strike] {
                for cell in members(grid.empty) {
                    moves.extend(members(digits_at(&grid.places, cell)).map(|digit| kind(cell, digit)));
                }
            }
        }
    }

    fn play(&self, grid: &Grid, mv: Move) -> Grid {
        let mut grid = *grid;
        match mv.strikes {
            true => grid.places[usize::from(mv.digit)] &= !(1 << mv.cell),
            false => grid.place(mv.cell.into(), mv.digit.into()),
        }
        grid
    }

    fn won(&self, grid: &Grid) -> bool {
        grid.empty == 0 && self.clash().is_none()
    }

    fn text(&self, _: &Grid, mv: Move) -> String {
        let mut text = cell_name(mv.cell.into());
        text.extend([if mv.strikes { '-' } else { '=' }, numeral(mv.digit.into())]);
        text
    }

    fn parse(&self, grid: &Grid, text: &str) -> Option<Move> {
        let &[b'r', row @ b'1'..=b'9', b'c', column @ b'1'..=b'9', sign @ (b'=' | b'-'), digit @ b'1'..=b'9'] =
            text.as_bytes()
        else {
            return None;
        };
        let mv =
            Move { cell: (row - b'1') * 9 + (column - b'1'), digit: digit - b'1', strikes: sign == b'-' };
        (grid.marks(mv.digit.into()) >> mv.cell & 1 == 1 && self.clash().is_none()).then_some(mv)
    }

    fn key(&self, grid: &Grid, key: &mut Key) {
        // Each set has 81 bits: the low 64 take a word, and the other 17 go three to a word.
        let [a, b, c, d, e, f, g, h, i] = grid.places;
        for sets in [&[a, b, c][..], &[d, e, f], &[g, h, i], &[grid.empty]] {
            sets.iter().for_each(|&cells| key.push(cells as u64));
            key.push(sets.iter().fold(0, |word, &cells| word << 17 | (cells >> 64) as u64));
        }
    }

    fn lower_bound(&self, grid: &Grid) -> Option<u32> {
        Some(grid.empty.count_ones())
    }

    /// A shortest win strikes nothing, and may fill the cells in reading order.
    fn redundant(&self, grid: &Grid, mv: Move) -> bool {
        mv.strikes || usize::from(mv.cell) != lowest(grid.empty)
    }

    fn solve(&self, from: &Grid, within: Option<u32>, meter: &mut Meter) -> Option<Answer<Move>> {
        let empty = from.empty.count_ones();
        if within.is_some_and(|within| within < empty) {
            return Some(Answer::impossible().note(format!("{empty} cells are empty")));
        }
        let found = fastest(Search { places: &from.places, both: true, meter });
        let Some(first) = found.first else {
            return Some(
                found.limit.map_or_else(|| Answer::impossible().note(self.fault(from)), Answer::unknown),
            );
        };
        let mut line = Vec::with_capacity(empty as usize);
        for_each_written(&first, from.empty, |cell, digit| line.push(Move::place(cell, digit)));
        let answer = Answer::shortest(line);
        Some(match (found.second, found.limit) {
            (Some(second), _) => answer.unique(false).note(difference(&first, &second)),
            (None, Some(limit)) => answer.cut_short_by(limit),
            (None, None) => answer.unique(true),
        })
    }

    /// The digits, then each mark that the player has struck and the digits do not rule out.
    fn hint_key(&self, grid: &Grid) -> Option<String> {
        let implied = Grid::new(&grid.digits());
        let mut key = line_of(&grid.digits());
        for cell in members(grid.empty) {
            for digit in members(digits_at(&implied.places, cell) & !digits_at(&grid.places, cell)) {
                key = key + " " + &self.text(grid, Move::strike(cell, digit));
            }
        }
        Some(key)
    }

    fn draw(&self, grid: &Grid) -> Option<String> {
        Some(draw::text(grid))
    }

    fn picture(&self, grid: &Grid) -> Option<Picture> {
        Some(draw::picture(&self.start, grid))
    }

    fn clicks(&self, _: &Grid, mv: Move) -> Vec<String> {
        cell_and_key(cell_name(mv.cell.into()), numeral(mv.digit.into()), mv.strikes)
    }
}
