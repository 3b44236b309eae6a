//! A puzzle's steps as deductions: their moves, their grades, and their explanations in the rules' own words.

use std::collections::BTreeSet;

use super::board::{Board, Move, Position};
use super::fewest_rules::MOST_RULES;
use super::model::Model;
use super::steps::{Forced, Steps};
use super::values::{Values, is_single, singles};
use crate::game::{Deduction, Limit, Meter, Metrics, Technique};
use crate::search::{Deduce, Step};
use crate::text::count;

pub(crate) const TECHNIQUES: &[Technique] = &[
    Technique::new("one rule", "easy"),
    Technique::new("one rule, on a group of its cells", "easy"),
    Technique::new("two rules together", "medium"),
    Technique::new("three rules together", "hard"),
    Technique::new("four rules together", "expert"),
    Technique::new("five rules together", "expert"),
    Technique::new("six rules together", "expert"),
];

/// The technique of a step that one rule forces, but not plainly. From here on, a technique's number is its size.
const SUBSET: usize = 1;

impl Deduce for Board {
    /// No step finishes a puzzle with several solutions, so it gets only those of one rule, which are quick to find.
    fn steps(
        &self,
        from: Position,
        win: &[Move],
        unique: Option<bool>,
        meter: &mut Meter,
    ) -> Result<Vec<Step<Move>>, Limit> {
        let (solution, most_rules) =
            (self.solution(&from, win), if unique == Some(true) { MOST_RULES } else { 1 });
        let (mut marks, mut empty) = (from.marks.clone(), from.empty);
        let (mut steps, mut deductions) = (Steps::new(&self.model, from.marks, &solution), Vec::new());
        while empty > 0
            && let Some(Forced { rules, is_plain, changes, open }) = steps.take(most_rules, meter)?
        {
            let mut moves = Vec::new();
            for (cell, left) in changes {
                add_moves(cell, std::mem::replace(&mut marks[cell], left), left, &mut moves);
                empty -= usize::from(is_single(left));
            }
            let (technique, deduction) =
                (if is_plain { 0 } else { rules.len() }, Deduction::new(moves, explain(&self.model, &rules)));
            deductions.push(Step { technique, deduction, open: Some(open as u32) });
        }
        Ok(deductions)
    }

    fn measure_steps(steps: &[Step<Move>], metrics: &mut Metrics) {
        metrics.set("largest_step", steps.iter().map(|step| step.technique.max(1)).max().unwrap_or(0) as u32);
        metrics.set("subset_steps", steps.iter().filter(|step| step.technique == SUBSET).count() as u32);
        metrics.set("hard_steps", steps.iter().filter(|step| step.technique > SUBSET).count() as u32);
    }

    /// The cells of the rules that the reason quotes. Where rules share a text, those are taken that
    /// have a cell of the step, or failing that a cell of a rule that has.
    fn forcing_tags(&self, _: &Position, moves: &[Move], reason: &str) -> Vec<String> {
        let (model, quoted) = (&self.model, format!("; {reason}; "));
        let mut left: Vec<_> =
            model.rules.iter().filter(|rule| quoted.contains(&format!("; {}; ", rule.text))).collect();
        let mut cells: BTreeSet<_> = moves.iter().map(|mv| mv.cell).collect();
        loop {
            let near: Vec<_> =
                left.extract_if(.., |rule| rule.cells.iter().any(|cell| cells.contains(cell))).collect();
            if near.is_empty() {
                return cells.into_iter().map(|cell| model.cells[cell].word.clone()).collect();
            }
            left.retain(|rule| near.iter().all(|taken| taken.text != rule.text));
            cells.extend(near.iter().flat_map(|rule| &rule.cells));
        }
    }

    fn advise(&self, stuck: &Position) -> Option<String> {
        Some(format!("deduction stops with {} empty", count(stuck.empty, "cell")))
    }
}

/// The most rules in a step of a puzzle of this grade, which is counted from 1.
pub(crate) fn largest_step_of(grade: usize) -> usize {
    if grade < 4 { grade } else { MOST_RULES }
}

fn add_moves(cell: usize, before: Values, after: Values, moves: &mut Vec<Move>) {
    if is_single(after) {
        moves.push(Move::fill(cell, after));
    } else {
        moves.extend(singles(before & !after).map(|value| Move { cell, value, strikes: true }));
    }
}

fn explain(model: &Model, rules: &[usize]) -> String {
    rules.iter().map(|&rule| model.rules[rule].text.as_str()).collect::<Vec<_>>().join("; ")
}
