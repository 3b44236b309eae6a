//! A nonogram as text and as shapes: the grid, with its clues to the left and above.

use super::grid::{Cell, Clues, Grid, Size};
use super::line::runs_of;
use crate::game::Picture;
use crate::game::kit::cell_name;
use crate::game::picture::{Paint, Shape};

/// Each line's clue as it is printed, the rows' and then the columns'.
fn printed(clues: &Clues) -> [Vec<Vec<String>>; 2] {
    let print = |runs: &Vec<u32>| {
        if runs.is_empty() { vec!["0".to_owned()] } else { runs.iter().map(u32::to_string).collect() }
    };
    let (rows, columns) = clues.lines.split_at(clues.size.height);
    [rows, columns].map(|lines| lines.iter().map(print).collect())
}

fn longest(clues: &[Vec<String>]) -> usize {
    clues.iter().map(Vec::len).max().unwrap_or(0)
}

pub(super) fn text(clues: &Clues, grid: &Grid, won: bool) -> String {
    let [rows, columns] = printed(clues);
    let rows: Vec<String> = rows.iter().map(|clue| clue.join(" ")).collect();
    let margin = rows.iter().map(String::len).max().unwrap_or(0);
    // Cells widen where two-digit clues would run together.
    let wide = if columns.iter().flatten().any(|run| run.len() > 1) { 3 } else { 2 };
    let mut lines = Vec::new();
    for above in (1..=longest(&columns)).rev() {
        let run = |clue: &Vec<String>| {
            format!("{:>wide$}", clue.len().checked_sub(above).map_or("", |index| &clue[index]))
        };
        lines.push(format!("{:margin$}  {}", "", columns.iter().map(run).collect::<String>().trim_end()));
    }
    let rule = "─".repeat(wide * columns.len());
    lines.push(format!("{:margin$} ┌{rule}┐", ""));
    for (row, clue) in rows.iter().enumerate() {
        let cell = |column| match grid.get((row, column)) {
            Some(true) => "█".repeat(wide),
            _ if won => " ".repeat(wide),
            Some(false) => format!("{:>wide$}", "×"),
            None => format!("{:>wide$}", "·"),
        };
        lines.push(format!("{clue:>margin$} │{}│", (0..columns.len()).map(cell).collect::<String>()));
    }
    lines.push(format!("{:margin$} └{rule}┘", ""));
    lines.join("\n")
}

/// Where line reasoning is stuck, with rows and columns numbered. `pixel` says, where the picture
/// is known, whether a cell is filled in it and whether it is to be edited.
pub(super) fn undecided(size: Size, stuck: &Grid, pixel: impl Fn(Cell) -> Option<(bool, bool)>) -> String {
    let ruler: String = (0..size.width).step_by(5).map(|column| format!("{column:<10}")).collect();
    let mut lines = vec![format!("    {}", ruler.trim_end())];
    for row in 0..size.height {
        let cell = |column| match (pixel((row, column)), stuck.get((row, column))) {
            (Some((true, true)), _) => "- ",
            (Some((false, true)), _) => "+ ",
            (_, None) => "? ",
            (_, Some(true)) => "██",
            (_, Some(false)) => "· ",
        };
        lines.push(format!("{row:>3} {}", (0..size.width).map(cell).collect::<String>().trim_end()));
    }
    lines.join("\n")
}

pub(super) fn picture(clues: &Clues, grid: &Grid, won: bool) -> Picture {
    /// The height that one number of a column's clue takes.
    const STEP: f32 = 0.75;
    let width_of = |run: &String| 0.38 * (run.len() + 1) as f32;
    let size = clues.size;
    let [rows, columns] = printed(clues);
    let left = rows.iter().map(|clue| clue.iter().map(width_of).sum()).fold(0.0, f32::max) + 0.1;
    let top = longest(&columns) as f32 * STEP + 0.1;
    let (right, bottom) = (left + size.width as f32, top + size.height as f32);
    let mut picture = Picture::new(right + 0.1, bottom + 0.1);

    for (line, clue) in rows.iter().chain(&columns).enumerate() {
        let done = runs_of(grid.lines[line].filled).eq(clues.lines[line].iter().copied());
        let ((row, column), is_row, mut away) = (size.cell(line, 0), line < size.height, 0.1);
        let (x, y) = (left + column as f32, top + row as f32);
        for run in clue.iter().rev() {
            let room = if is_row { width_of(run) } else { STEP };
            let middle = away + room / 2.0;
            let (x, y) = if is_row { (left - middle, y + 0.5) } else { (x + 0.5, top - middle) };
            picture.add(Shape::text(x, y, 0.6, run).fill(if done { Paint::Muted } else { Paint::Ink }));
            away += room;
        }
        // Unseen, so that a step can mark the line that it names, with its clue.
        let whole = match is_row {
            true => Shape::rect(left - away, y, right - left + away, 1.0, 0.1),
            false => Shape::rect(x, top - away, 1.0, bottom - top + away, 0.1),
        };
        picture.add(whole.tag(size.name(line)));
    }
    picture.add(Shape::rect(left, top, size.width as f32, size.height as f32, 0.0).fill(Paint::Board));
    for cell in size.cells() {
        let square = Shape::rect(left + cell.1 as f32 + 0.04, top + cell.0 as f32 + 0.04, 0.92, 0.92, 0.06)
            .tag(cell_name(cell.0, cell.1));
        picture.add(match grid.get(cell) {
            Some(true) => square.fill(Paint::Ink),
            Some(false) if !won => square.fill(Paint::Paper).label("×"),
            _ => square.fill(Paint::Paper),
        });
    }
    // A rule after every fifth line helps the player count.
    let fifths = |side: usize| (0..side).step_by(5).chain([side]).map(|place| place as f32);
    let across = fifths(size.height).map(|y| ([left, top + y], [right, top + y]));
    let down = fifths(size.width).map(|x| ([left + x, top], [left + x, bottom]));
    for (from, to) in across.chain(down) {
        picture.add(Shape::line(from, to, 0.06).stroke(Paint::Muted));
    }
    picture
}
