//! A position for a terminal, and as a picture.

use super::layout::{Layout, SIDES};
use super::model::Model;
use super::rule::Kind;
use super::values::{Values, is_single, singles};
use crate::game::Picture;
use crate::game::picture::{Paint, Shape, Style, size_to_fit};

pub(super) fn text(model: &Model, layout: &Layout, marks: &[Values]) -> String {
    let Some([rows, columns]) = layout.size else {
        let line = |(cell, &marks): (usize, &Values)| {
            let words: Vec<_> = singles(marks).map(|value| model.word(value)).collect();
            format!("{}: {}", model.cells[cell].word, words.join(" or "))
        };
        return marks.iter().enumerate().map(line).collect::<Vec<_>>().join("\n");
    };
    let width = model.values.iter().map(|(_, word)| word.chars().count()).max().unwrap_or(1);
    // What stands between two places: a sign that opens towards the greater, or a region's border.
    let between = |one: [usize; 2], other: [usize; 2], [less, greater, border]: [char; 3]| match (
        layout.cell_at(one),
        layout.cell_at(other),
    ) {
        (Some(one), Some(other)) if layout.less.contains(&[one, other]) => less,
        (Some(one), Some(other)) if layout.less.contains(&[other, one]) => greater,
        (Some(one), Some(other)) if layout.regions.get(&one) != layout.regions.get(&other) => border,
        _ => ' ',
    };
    let gap = if layout.less.is_empty() && layout.regions.is_empty() { 1 } else { 3 };
    let mut lines = Vec::new();
    for row in 0..rows {
        let (mut cells, mut under) = (String::new(), String::new());
        for column in 0..columns {
            let word = layout
                .cell_at([row, column])
                .map_or("", |cell| if is_single(marks[cell]) { model.word(marks[cell]) } else { "·" });
            cells += &format!(
                "{word:>width$}{:^gap$}",
                between([row, column], [row, column + 1], ['<', '>', '│'])
            );
            under +=
                &format!("{:>width$}{:gap$}", between([row, column], [row + 1, column], ['^', 'v', '─']), "");
        }
        lines.push(cells.trim_end().to_owned());
        if !under.trim().is_empty() || !layout.less.is_empty() && row + 1 < rows {
            lines.push(under.trim_end().to_owned());
        }
    }
    lines.join("\n")
}

/// The most rules that are listed under a drawing. More than that are a game's general rules, and no level's clues.
const MOST_CLUES: usize = 100;

/// The texts of the sums and the tables, which a drawing in text cannot show, each after a line break.
pub(super) fn clues(model: &Model) -> String {
    let rules = model
        .rules
        .iter()
        .filter(|rule| matches!(rule.kind, Kind::Sum(_) | Kind::Allowed(_) | Kind::Forbidden(_)));
    let mut lines: Vec<_> = rules.map(|rule| format!("\n{}", rule.text)).collect();
    lines.dedup();
    if lines.len() <= MOST_CLUES { lines.concat() } else { String::new() }
}

/// The margin round the cells, and how many stand in a row if they have no places.
const EDGE: f32 = 0.1;
const IN_A_ROW: usize = 8;

pub(super) fn picture(model: &Model, layout: &Layout, start: &[Values], marks: &[Values]) -> Picture {
    let [rows, columns] = layout.size.unwrap_or([marks.len().div_ceil(IN_A_ROW), marks.len().min(IN_A_ROW)]);
    let (gap, top) = match layout.size {
        Some(_) => (if layout.less.is_empty() { 0.0 } else { 0.4 }, EDGE),
        None => (0.6, 0.45),
    };
    let [height, width] = [rows, columns].map(|cells| cells as f32 * (1.0 + gap) - gap);
    let mut drawing =
        Drawing { model, layout, gap, top, picture: Picture::new(width + 2.0 * EDGE, top + height + EDGE) };
    (0..marks.len()).for_each(|cell| drawing.add_cell(cell, start[cell], marks[cell]));
    (0..marks.len()).for_each(|cell| drawing.add_sides(cell));
    for &(cell, total) in &layout.totals {
        let [x, y] = drawing.corner(cell);
        drawing.picture.add(Shape::text(x + 0.23, y + 0.2, 0.2, total.to_string()));
    }
    drawing.picture
}

struct Drawing<'a> {
    model: &'a Model,
    layout: &'a Layout,
    gap: f32,
    top: f32,
    picture: Picture,
}

impl Drawing<'_> {
    fn corner(&self, cell: usize) -> [f32; 2] {
        let [row, column] = self.model.cells[cell].place.unwrap_or([cell / IN_A_ROW, cell % IN_A_ROW]);
        [EDGE + column as f32 * (1.0 + self.gap), self.top + row as f32 * (1.0 + self.gap)]
    }

    fn add_cell(&mut self, number: usize, start: Values, marks: Values) {
        let (model, cell, [x, y]) = (self.model, &self.model.cells[number], self.corner(number));
        let fill =
            cell.color.map_or(if is_single(start) { Paint::Board } else { Paint::Paper }, Paint::Piece);
        // A stroke would be as heavy as a region's border on a large grid, so the outline is a square behind it.
        self.picture.add(Shape::rect(x - 0.01, y - 0.01, 1.02, 1.02, 0.0).fill(Paint::Muted));
        let square = Shape::rect(x + 0.01, y + 0.01, 0.98, 0.98, 0.0).fill(fill).tag(&cell.word);
        self.picture.add(if is_single(marks) { square.label(model.word(marks)) } else { square });
        if cell.place.is_none() {
            self.picture.add(Shape::text(x + 0.5, y - 0.2, size_to_fit(&cell.name, 1.2, 0.28), &cell.name));
        }
        // Up to nine marks keep their places; of more, only the last few fit.
        let slots = if cell.values.count_ones() <= 9 { cell.values } else { marks };
        if !is_single(marks) && cell.values.count_ones() > 2 && slots.count_ones() <= 9 {
            let (step, down) = if self.layout.cages.is_empty() { (0.28, 0.0) } else { (0.21, 0.09) };
            for value in singles(marks) {
                let (slot, word) = ((slots & (value - 1)).count_ones(), model.word(value));
                let [across, below] = [slot % 3, slot / 3].map(|at| 0.5 + step * (at as f32 - 1.0));
                let size = size_to_fit(word, step, 0.9 * step);
                self.picture.add(Shape::text(x + across, y + below + down, size, word).style(Style::Pencil));
            }
        }
    }

    /// Borders of regions, outlines of cages, and signs.
    fn add_sides(&mut self, cell: usize) {
        let (model, layout, [x, y]) = (self.model, self.layout, self.corner(cell));
        let shares = |groups: &std::collections::HashMap<usize, usize>, side| {
            layout.neighbour(model, cell, side).is_some_and(|other| groups.get(&other) == groups.get(&cell))
        };
        for (side @ [down, right], sign) in SIDES.into_iter().zip(["<", "∧", ">", "∨"]) {
            // A point so far out from the centre towards this side, and so far along it.
            let point = |out: f32, along: f32| {
                [
                    x + 0.5 + out * right as f32 + along * down as f32,
                    y + 0.5 + out * down as f32 + along * right as f32,
                ]
            };
            let (other, middle) = (layout.neighbour(model, cell, side), 0.5 + self.gap / 2.0);
            if other.is_some_and(|other| layout.less.contains(&[cell, other])) {
                let [x, y] = point(middle, 0.0);
                self.picture.add(Shape::text(x, y, 0.42, sign));
            } else if !layout.regions.is_empty()
                && !shares(&layout.regions, side)
                && other.is_none_or(|other| other > cell)
            {
                let out = if other.is_some() { middle } else { 0.5 };
                self.picture.add(Shape::line(point(out, -0.5), point(out, 0.5), 0.06));
            }
            if layout.cages.contains_key(&cell) && !shares(&layout.cages, side) {
                let [from, to] = [-1, 1].map(|end| {
                    end as f32 * if shares(&layout.cages, [end * right, end * down]) { middle } else { 0.42 }
                });
                self.picture.add(Shape::line(point(0.42, from), point(0.42, to), 0.02).stroke(Paint::Accent));
            }
        }
    }
}
