//! One puzzle in play.

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::{Arc, OnceLock};

use super::draw;
use super::layout::Layout;
use super::model::Model;
use super::propagator::Propagator;
use super::rule::Strength;
use super::search::{Solutions, solutions};
use super::values::{Values, is_single, singles};
use crate::game::kit::series;
use crate::game::picture::cell_and_key;
use crate::game::{Answer, Key, Meter, Picture, Rules};
use crate::text::{count, grouped};

pub(crate) struct Board {
    pub(super) model: Arc<Model>,
    pub(super) start: Position,
    layout: OnceLock<Layout>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Position {
    pub(super) marks: Vec<Values>,
    /// How many cells have more than one.
    pub(super) empty: usize,
}

/// Fills a cell with a value, or strikes that mark from it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Move {
    pub(super) cell: usize,
    pub(super) value: Values,
    pub(super) strikes: bool,
}

impl Move {
    pub(super) fn fill(cell: usize, value: Values) -> Self {
        Self { cell, value, strikes: false }
    }
}

impl Board {
    pub(super) fn new(model: Arc<Model>, marks: Vec<Values>) -> Self {
        let empty = marks.iter().filter(|&&marks| !is_single(marks)).count();
        Self { model, start: Position { marks, empty }, layout: OnceLock::new() }
    }

    pub(crate) fn empty_cells(&self) -> usize {
        self.start.empty
    }

    pub(crate) fn cells(&self) -> usize {
        self.model.cells.len()
    }

    /// For telling, within one run, whether two boards are the same.
    pub(crate) fn digest(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        (&self.model.cells, &self.model.values, &self.model.rules, &self.start).hash(&mut hasher);
        hasher.finish()
    }

    /// The first part of these explanations that is not the text of a rule.
    pub(crate) fn first_unknown_rule<'r>(&self, reasons: impl Iterator<Item = &'r str>) -> Option<&'r str> {
        let known: HashSet<_> = self.model.rules.iter().flat_map(|rule| rule.text.split("; ")).collect();
        reasons.flat_map(|reason| reason.split("; ")).find(|text| !known.contains(text))
    }

    /// The marks after a winning line.
    pub(super) fn solution(&self, from: &Position, line: &[Move]) -> Vec<Values> {
        let mut end = from.clone();
        line.iter().for_each(|&mv| self.apply(&mut end, mv));
        end.marks
    }

    /// Where a cell has only two values, to strike one is to fill in the other.
    pub(super) fn can_strike_in(&self, cell: usize) -> bool {
        self.model.cells[cell].values.count_ones() > 2
    }

    fn layout(&self) -> &Layout {
        self.layout.get_or_init(|| Layout::of(&self.model))
    }

    /// Why a position has no solution. It names a rule if the fault is a simple one.
    fn fault(&self, marks: &[Values]) -> String {
        let mut rules = self.model.rules.iter();
        if let Some(rule) = rules.find(|rule| rule.narrow(Strength::Full, marks, &mut Vec::new()).is_err()) {
            return format!("the rule \"{}\" cannot be met", rule.text);
        }
        match Propagator::new(&self.model, marks, Strength::Full).propagate() {
            Err(rule) => {
                format!("what the other rules force breaks the rule \"{}\"", self.model.rules[rule].text)
            }
            Ok(()) => "every way to fill the cells breaks some rule".to_owned(),
        }
    }

    /// How many solutions there are, and where two of them differ.
    fn difference(&self, all: &Solutions, first: &[Values], second: &[Values]) -> String {
        const SHOWN: usize = 6;
        let (model, cells) = (&self.model, (0..first.len()).filter(|&cell| first[cell] != second[cell]));
        let shown = cells.clone().take(SHOWN).map(|cell| {
            format!(
                "{} ({} or {})",
                model.cells[cell].word,
                model.word(first[cell]),
                model.word(second[cell])
            )
        });
        let more = cells.skip(SHOWN).count();
        let places = series(shown.chain((more > 0).then(|| count(more, "more cell"))), "and");
        match (all.count, all.is_all) {
            (2, true) => format!("there are two, which differ in {places}"),
            (2, false) => format!("two solutions differ in {places}"),
            (many, true) => format!("there are {}, and two of them differ in {places}", grouped(many.into())),
            (many, false) => {
                format!("there are at least {}, and two of them differ in {places}", grouped(many.into()))
            }
        }
    }
}

impl Rules for Board {
    type State = Position;
    type Move = Move;

    fn start(&self) -> Position {
        self.start.clone()
    }

    fn moves(&self, position: &Position, moves: &mut Vec<Move>) {
        for strikes in [false, true] {
            for (cell, &marks) in position.marks.iter().enumerate() {
                if !is_single(marks) && (!strikes || self.can_strike_in(cell)) {
                    moves.extend(singles(marks).map(|value| Move { cell, value, strikes }));
                }
            }
        }
    }

    fn play(&self, position: &Position, mv: Move) -> Position {
        let mut next = position.clone();
        self.apply(&mut next, mv);
        next
    }

    fn apply(&self, position: &mut Position, Move { cell, value, strikes }: Move) {
        position.marks[cell] &= if strikes { !value } else { value };
        position.empty -= usize::from(is_single(position.marks[cell]));
    }

    fn won(&self, position: &Position) -> bool {
        position.empty == 0 && self.model.rules.iter().all(|rule| rule.holds(&position.marks))
    }

    fn text(&self, _: &Position, mv: Move) -> String {
        [
            self.model.cells[mv.cell].word.as_str(),
            if mv.strikes { "!=" } else { "=" },
            self.model.word(mv.value),
        ]
        .concat()
    }

    fn parse(&self, position: &Position, text: &str) -> Option<Move> {
        let (left, word) = text.split_once('=')?;
        let (cell, strikes) =
            (*self.model.cell_of.get(left.strip_suffix('!').unwrap_or(left))?, left.ends_with('!'));
        let value = singles(position.marks[cell]).find(|&value| self.model.word(value) == word)?;
        (position.marks[cell] != value && (!strikes || self.can_strike_in(cell))).then_some(Move {
            cell,
            value,
            strikes,
        })
    }

    fn key(&self, position: &Position, key: &mut Key) {
        key.extend(&position.marks);
    }

    fn solve(&self, from: &Position, _within: Option<u32>, meter: &mut Meter) -> Option<Answer<Move>> {
        let all = solutions(&self.model, &from.marks, meter);
        let Some(first) = all.found.first() else {
            return Some(
                all.limit.map_or_else(|| Answer::impossible().note(self.fault(&from.marks)), Answer::unknown),
            );
        };
        let empty = (0..first.len()).filter(|&cell| !is_single(from.marks[cell]));
        let mut answer = Answer::shortest(empty.map(|cell| Move::fill(cell, first[cell])).collect());
        answer.solutions = Some(all.count);
        Some(match (all.limit, all.found.get(1)) {
            (Some(limit), _) => answer.cut_short_by(limit),
            (None, Some(second)) => answer.unique(false).note(self.difference(&all, first, second)),
            (None, None) => answer.unique(true),
        })
    }

    fn draw(&self, position: &Position) -> Option<String> {
        let clues = if *position == self.start { draw::clues(&self.model) } else { String::new() };
        Some(draw::text(&self.model, self.layout(), &position.marks) + &clues)
    }

    fn picture(&self, position: &Position) -> Option<Picture> {
        Some(draw::picture(&self.model, self.layout(), &self.start.marks, &position.marks))
    }

    fn clicks(&self, _: &Position, mv: Move) -> Vec<String> {
        cell_and_key(self.model.cells[mv.cell].word.clone(), self.model.word(mv.value), mv.strikes)
    }
}
