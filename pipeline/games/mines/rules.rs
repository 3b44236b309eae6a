//! Playing a board: open every safe cell. Flags are only notes.

use super::board::{Board, Cell, Click, FLAG, View};
use super::draw;
use super::solve::{Grade, Sweeper};
use crate::game::kit::{parse_cell, series};
use crate::game::picture::TOOL;
use crate::game::{Answer, Deduction, Meter, Picture, Rules};

impl Rules for Board {
    type State = View;
    type Move = Click;

    fn start(&self) -> View {
        let mut view = View::new(self.field.size, self.field.mines);
        view.click(self.first, &self.field);
        view
    }

    fn moves(&self, view: &View, moves: &mut Vec<Click>) {
        let clicks = view.size.cells().flat_map(|cell| [false, true].map(|flag| Click { cell, flag }));
        moves.extend(clicks.filter(|click| click.is_legal(view)));
    }

    fn play(&self, view: &View, click: Click) -> View {
        let mut next = view.clone();
        self.apply(&mut next, click);
        next
    }

    fn apply(&self, view: &mut View, Click { cell, flag }: Click) {
        if flag { view.show(cell, FLAG) } else { view.click(cell, &self.field) }
    }

    fn won(&self, view: &View) -> bool {
        view.cleared()
    }

    fn text(&self, view: &View, click: Click) -> String {
        view.size.name(click.cell) + if click.flag { "F" } else { "" }
    }

    fn parse(&self, view: &View, text: &str) -> Option<Click> {
        let place = text.strip_suffix('F');
        let (row, column) = parse_cell(place.unwrap_or(text), view.size.height, view.size.width)?;
        Some(Click { cell: view.size.cell(row, column), flag: place.is_some() })
            .filter(|click| click.is_legal(view))
    }

    /// Any board can be cleared by luck, so the real question is whether deduction clears it, and
    /// [`Logic`](crate::game::Logic) answers that. This runs the same deduction only to see whether it
    /// hits a limit. If so the answer is unknown, so that giving up is not reported as "needs a guess".
    fn solve(&self, from: &View, within: Option<u32>, meter: &mut Meter) -> Option<Answer<Click>> {
        if from.blown_up {
            let [row, column] = from.size.place(self.first);
            return Some(Answer::impossible().note(match self.field.mined(self.first) {
                true => {
                    format!("the first click is on a mine, in row {row} and column {column} counted from 0")
                }
                false => "a click is on a mine".to_owned(),
            }));
        }
        let line = self.clicks_to_clear(from);
        if within.is_some_and(|within| line.len() > within as usize) {
            return Some(Answer::impossible());
        }
        // Deduction trusts flags, so the wrongly flagged cells are opened first.
        let wrong: Vec<_> =
            from.select(|spot| spot.shown == FLAG).filter(|&cell| !self.field.mined(cell)).collect();
        let (mut view, mut opened) = (from.clone(), Vec::new());
        for click in wrong.iter().map(|&cell| Click { cell, flag: false }) {
            if !view.cleared() && click.is_legal(&view) {
                self.apply(&mut view, click);
                opened.push(click);
            }
        }
        let places = series(wrong.iter().map(|&cell| from.size.name(cell)), "and");
        let correction = match wrong.len() {
            0 => None,
            1 => {
                Some(Deduction::new(opened, format!("the flag at {places} is wrong, and that cell is safe")))
            }
            _ => Some(Deduction::new(
                opened,
                format!("the flags at {places} are wrong, and those cells are safe"),
            )),
        };
        Some(match Sweeper::new(view).run(&self.field, Grade::Expert, meter) {
            Ok(_) => Answer { correction, ..Answer::line(line) },
            Err(limit) => Answer::unknown(limit),
        })
    }

    fn hint_key(&self, view: &View) -> Option<String> {
        let letter = |cell: Cell| char::from(b"012345678.F*"[usize::from(view.spots[cell].shown)]);
        Some(view.size.cells().map(letter).collect())
    }

    fn draw(&self, view: &View) -> Option<String> {
        Some(draw::text(view, |_| None))
    }

    fn picture(&self, view: &View) -> Option<Picture> {
        Some(draw::picture(view))
    }

    fn clicks(&self, view: &View, click: Click) -> Vec<String> {
        let tool = click.flag.then(|| format!("{TOOL}flag"));
        tool.into_iter().chain([view.size.name(click.cell)]).collect()
    }
}
