//! The techniques, with an explanation of each deduction.

use super::grid::{
    Cells, Grid, PEERS, Unit, cell_name, digit_at, digits_at, lowest, numeral, overlaps, with_article,
};
use super::master::Reason;
use super::rules::{Move, Puzzle};
use super::solver::search;
use super::techniques::{Grade, Pattern, Single, Why, grade};
use crate::game::kit::{members, series};
use crate::game::{Deduction, Logic, Technique};

impl Logic for Puzzle {
    /// [`Single::ALL`], then [`Pattern::ALL`].
    const LADDER: &'static [Technique] = &[
        Technique::new("hidden single in a box", "easy"),
        Technique::new("hidden single in a line", "easy"),
        Technique::new("naked single", "easy"),
        Technique::new("pointing", "hard"),
        Technique::new("claiming", "hard"),
        Technique::new("naked pair", "hard"),
        Technique::new("hidden pair", "hard"),
        Technique::new("naked triple", "hard"),
        Technique::new("hidden triple", "hard"),
        Technique::new("naked quad", "hard"),
        Technique::new("hidden quad", "hard"),
        Technique::new("X-wing", "expert"),
        Technique::new("XY-wing", "expert"),
        Technique::new("swordfish", "expert"),
        Technique::new("jellyfish", "expert"),
        Technique::new("turbot fish", "master"),
        Technique::new("empty rectangle", "master"),
        Technique::new("finned X-wing", "master"),
        Technique::new("XYZ-wing", "master"),
        Technique::new("W-wing", "master"),
        Technique::new("finned swordfish", "master"),
        Technique::new("X-chain", "master"),
        Technique::new("XY-chain", "master"),
        Technique::new("alternating inference chain", "master"),
    ];

    fn deduce(&self, technique: usize, grid: &Grid) -> Option<Deduction<Move>> {
        if self.clash().is_some() {
            return None;
        }
        if let Some(&single) = Single::ALL.get(technique) {
            return place(single, grid);
        }
        let finding = Pattern::ALL[technique - Single::ALL.len()].first(grid)?;
        let marks =
            |cell| members(digits_at(&finding.strikes, cell)).map(move |digit| Move::strike(cell, digit));
        let moves = members(overlaps(&finding.strikes)[0]).flat_map(marks).collect();
        Some(Deduction::new(moves, explain(finding.why, Self::LADDER[technique], grid)))
    }

    fn open(&self, technique: usize, grid: &Grid) -> Option<u32> {
        Some(match Single::ALL.get(technique) {
            Some(_) => Single::open(grid)[technique].count_ones(),
            None => Pattern::ALL[technique - Single::ALL.len()].count(grid),
        })
    }

    fn forcing(&self, technique: usize, grid: &Grid) -> Vec<String> {
        let forcing = match Single::ALL.get(technique) {
            Some(&single) => first_single(single, grid).map(|found| behind_single(found, grid)),
            None => {
                Pattern::ALL[technique - Single::ALL.len()].first(grid).map(|it| behind_pattern(it.why, grid))
            }
        };
        let (units, cells) = forcing.unwrap_or_default();
        members(units).map(|unit| Unit(unit).to_string()).chain(members(cells).map(cell_name)).collect()
    }

    fn advice(&self, stuck: &Grid) -> Option<String> {
        let solution = search(&stuck.places, false).first?;
        let lets_finish = |&cell: &usize| {
            let mut grid = *stuck;
            grid.place(cell, digit_at(&solution, cell));
            grade(&grid.places, Grade::Master).is_some()
        };
        let undecided = format!("deduction stops with {} cells empty", stuck.empty.count_ones());
        Some(match members(stuck.empty).find(lets_finish) {
            Some(cell) => {
                let digit = with_article(digit_at(&solution, cell));
                format!("{undecided}; giving {digit} in {} lets it finish", cell_name(cell))
            }
            None => format!("{undecided}, and takes more than one more given to finish"),
        })
    }
}

/// A cell, its digit, and the unit that has no other place for it, unless the single is a naked one.
type FoundSingle = (usize, usize, Option<Unit>);

fn first_single(single: Single, grid: &Grid) -> Option<FoundSingle> {
    let cell = members(Single::open(grid)[single as usize]).next()?;
    let mut digits = members(digits_at(&grid.places, cell));
    let last_place = |unit: Unit| {
        let digit = digits.clone().find(|&digit| grid.marks(digit) & unit.cells() == 1 << cell)?;
        Some((cell, digit, Some(unit)))
    };
    match single {
        Single::InBox => last_place(Unit::box_of(cell)),
        Single::InLine => last_place(Unit::row_of(cell)).or_else(|| last_place(Unit::column_of(cell))),
        Single::Naked => Some((cell, digits.next()?, None)),
    }
}

fn place(single: Single, grid: &Grid) -> Option<Deduction<Move>> {
    let (cell, digit, unit) = first_single(single, grid)?;
    let reason = match unit {
        Some(unit) => format!("{unit} has one place left for {}", with_article(digit)),
        None => format!("{} can only be {}", cell_name(cell), with_article(digit)),
    };
    Some(Deduction::new(vec![Move::place(cell, digit)], reason))
}

/// The set of units that a single rests on, and the written digits that rule out every other choice.
fn behind_single((cell, digit, unit): FoundSingle, grid: &Grid) -> (u32, Cells) {
    let (written, mut cells) = (grid.digits(), 0);
    let others: Vec<_> = match unit {
        Some(unit) => members(unit.cells() & grid.empty & !(1 << cell)).map(|other| (other, digit)).collect(),
        None => (0..9).filter(|&other| other != digit).map(|other| (cell, other)).collect(),
    };
    for (cell, digit) in others {
        let against = written[digit] & PEERS[cell];
        if against & cells == 0 {
            cells |= against & against.wrapping_neg();
        }
    }
    (unit.map_or(0, |unit| 1 << unit.0), cells)
}

/// The same for a pattern. It is empty where the explanation names every cell.
fn behind_pattern(why: Why, grid: &Grid) -> (u32, Cells) {
    let places_in =
        |units: u32, digit| members(units).fold(0, |all, unit| all | Unit(unit).cells()) & grid.marks(digit);
    match why {
        Why::Locked { digit, within, .. } => (1 << within.0, places_in(1 << within.0, digit)),
        Why::Naked { unit, cells, .. } | Why::Hidden { unit, cells, .. } => (1 << unit.0, cells),
        Why::Fish { digit, lines, .. } | Why::Master(Reason::FinnedFish { digit, lines, .. }) => {
            (lines, places_in(lines, digit))
        }
        Why::XyWing { .. } | Why::Master(_) => (0, 0),
    }
}

fn explain(why: Why, technique: Technique, grid: &Grid) -> String {
    let names = |cells: Cells| series(members(cells).map(cell_name), "and");
    let numerals =
        |digits: u16, joint| series(members(digits).map(|digit| numeral(digit).to_string()), joint);
    match why {
        Why::Locked { digit, within, meets } => {
            format!("the {} of {within} must be in {meets}, so the rest of {meets} has none", numeral(digit))
        }
        Why::Naked { unit, cells, digits } => {
            let (cells, digits) = (names(cells), numerals(digits, "and"));
            format!("{cells} must hold {digits} between them, so the rest of {unit} cannot")
        }
        Why::Hidden { unit, cells, digits } => {
            let (cells, digits) = (names(cells), numerals(digits, "and"));
            format!("{unit} has room for {digits} only in {cells}, so nothing else goes there")
        }
        Why::Fish { digit, lines: base, crossing } => format!(
            "the {}s of {} must be in {}, so the rest of those {}s have none ({})",
            numeral(digit),
            Unit::names(base),
            Unit::names(crossing),
            Unit(lowest(crossing)).kind(),
            technique.name,
        ),
        Why::XyWing { digit, pivot, wings: [one, other] } => format!(
            "whether {} is {}, {} or {} is {}, so no cell that sees both is (XY-wing)",
            cell_name(pivot),
            numerals(digits_at(&grid.places, pivot), "or"),
            cell_name(one),
            cell_name(other),
            with_article(digit),
        ),
        Why::Master(reason) => format!("{} ({})", reason.explain(), technique.name),
    }
}
