//! The boxes, the buffer and the plates, for the terminal and for the browser.

use super::boxes::{BOX, Color, letter};
use super::level::Outline;
use super::state::{Move, ScrewRules, Spot, State};
use crate::game::Picture;
use crate::game::picture::{Paint, Shape, Style};

/// A buffer is drawn with no more empty slots than this.
const MOST_SLOTS: u32 = 12;

/// The height of the boxes and the buffer, above the plates.
const HEADER: f32 = 2.6;

fn slots(rules: &ScrewRules, state: &State) -> Vec<Option<Color>> {
    let mut slots: Vec<_> = state.boxes.buffer().map(Some).collect();
    slots.resize(slots.len().max(rules.level.buffer.min(MOST_SLOTS) as usize), None);
    slots
}

pub(super) fn text(rules: &ScrewRules, state: &State) -> String {
    let open = state.boxes.open(&rules.queue).into_iter();
    let mut boxes: Vec<String> = open
        .map(|(color, held)| format!("[{} {}{}]", letter(color), "●".repeat(held), "○".repeat(BOX - held)))
        .collect();
    let coming = &rules.level.boxes[state.boxes.opened.into()..];
    if !coming.is_empty() {
        boxes.push(format!("then {coming}"));
    }
    let buffer: Vec<String> =
        slots(rules, state).iter().map(|slot| slot.map_or('·', letter).into()).collect();
    let mut lines =
        vec![format!("boxes     {}", boxes.join(" ")), format!("buffer    [{}]", buffer.join(" "))];

    let mut plates = vec![Vec::new(); rules.level.plates.len()];
    for (screw, (plate, _, pin)) in (0..).zip(rules.level.screws()) {
        let above: Vec<_> = pin.under.iter().filter(|&&above| rules.stands(state, above)).collect();
        // A deep screw can lie under a dozen plates, which would not fit a terminal.
        plates[plate].push(match above[..] {
            _ if !state.left.contains(screw) => " · ".to_owned(),
            [] => format!("({})", pin.color),
            [one] => format!(" {}▾{one}", pin.color),
            [one, two] => format!(" {}▾{one},{two}", pin.color),
            [one, ..] => format!(" {}▾{one}+{}", pin.color, above.len() - 1),
        });
    }
    let pitch = plates.iter().flatten().map(|screw| screw.chars().count()).max().unwrap_or(0);
    for (plate, screws) in plates.iter().enumerate().rev().filter(|&(plate, _)| rules.stands(state, plate)) {
        let screws: String = screws.iter().map(|screw| format!(" {screw:<pitch$}")).collect();
        lines.push(format!("plate {plate:<3}{screws}"));
    }
    lines.iter().map(|line| line.trim_end()).collect::<Vec<_>>().join("\n")
}

pub(super) fn picture(rules: &ScrewRules, state: &State) -> Picture {
    let level = &rules.level;
    // Without geometry, each plate is a bar of its own, with the top plate first.
    let bar = |plate: usize| Outline {
        x: 0,
        y: (level.plates.len() - 1 - plate) as u16,
        width: level.plates[plate].len() as u16,
        height: 1,
    };
    let outlines: Vec<Outline> = (0..level.plates.len())
        .map(|plate| level.shapes.get(plate).copied().unwrap_or_else(|| bar(plate)))
        .collect();
    let reach = |far: fn(&Outline) -> f32| outlines.iter().map(far).fold(0.0, f32::max) + 0.4;
    let board =
        [reach(|o| f32::from(o.x) + f32::from(o.width)), reach(|o| f32::from(o.y) + f32::from(o.height))];
    let boxes = rules.queue.len().min(level.open as usize) as f32 * 2.4 + 2.2;
    let width = board[0].max(boxes).max(slots(rules, state).len() as f32 * 0.8);
    let list = List::new(rules, width + 0.3, HEADER + board[1]);
    let mut picture = Picture::new(list.right(), list.bottom().max(HEADER + board[1]));
    header(rules, state, &mut picture);
    picture.add(Shape::rect(0.0, HEADER, width, board[1], 0.3).fill(Paint::Board));

    let (left, top) = ((width - board[0]) / 2.0 + 0.2, HEADER + 0.2);
    let standing: Vec<_> =
        outlines.iter().enumerate().filter(|&(plate, _)| rules.stands(state, plate)).collect();
    for (depth, &(plate, outline)) in standing.iter().enumerate() {
        // Plates differ a little in size, so that edges which coincide can be told apart.
        let inset = 0.02 + 0.025 * (plate % 4) as f32;
        let [x, y, width, height] = [outline.x, outline.y, outline.width, outline.height].map(f32::from);
        let shape =
            Shape::rect(left + x + inset, top + y + inset, width - 2.0 * inset, height - 2.0 * inset, 0.25);
        picture.add(painted_as(plate, shape));
        // Its number goes in the corner of the first of its cells that no plate covers.
        let is_seen = |&cell: &[u16; 2]| {
            standing[depth + 1..].iter().all(|(_, above)| !cells_of(above).any(|it| it == cell))
        };
        if let Some([x, y]) = cells_of(outline).find(is_seen).map(|cell| cell.map(f32::from)) {
            picture.add(Shape::text(left + x + 0.25, top + y + 0.22, 0.2, plate.to_string()));
        }
        list.add_plate(&mut picture, plate);
    }
    for screw in (0..rules.spots.len() as Move).filter(|&screw| state.left.contains(screw)) {
        let Spot { plate, place, color, .. } = rules.spots[usize::from(screw)];
        let (is_free, [x, y]) = (state.free.contains(screw), list.place(plate, place + 1));
        picture.add(if is_free { head(x, y, 0.2, color) } else { head(x, y, 0.2, color).style(Style::Pale) });
        let [x, y] =
            level.plates[plate][place].at.unwrap_or([place as u16, outlines[plate].y]).map(f32::from);
        let head = head(left + x + 0.56, top + y + 0.56, 0.27, color);
        if is_free {
            picture.add(head.stroke(Paint::Ink).tag(rules.name(screw)));
        } else if level.shapes.is_empty() {
            picture.add(head.style(Style::Pale));
        }
    }
    picture
}

fn cells_of(outline: &Outline) -> impl Iterator<Item = [u16; 2]> {
    let Outline { x, y, width, height } = *outline;
    (0..height).flat_map(move |down| (0..width).map(move |across| [x + across, y + down]))
}

fn painted_as(plate: usize, shape: Shape) -> Shape {
    let paint = Paint::Piece((plate % 26) as u8);
    shape.fill(paint).stroke(paint).style(Style::Pale)
}

/// The list beside the board: a row for each plate, the top one first, with its number and its screws.
struct List {
    left: f32,
    plates: usize,
    /// The rows in one of its columns, and the places in a row.
    rows: usize,
    places: usize,
}

impl List {
    const PITCH: [f32; 2] = [0.48, 0.56];

    fn new(rules: &ScrewRules, left: f32, height: f32) -> Self {
        let plates = &rules.level.plates;
        let rows =
            ((height / Self::PITCH[1]) as usize).max(2 * plates.len().isqrt()).min(plates.len()).max(1);
        Self { left, plates: plates.len(), rows, places: 1 + plates.iter().map(Vec::len).max().unwrap_or(0) }
    }

    fn column_width(&self) -> f32 {
        self.places as f32 * Self::PITCH[0] + 0.25
    }

    fn right(&self) -> f32 {
        self.left + self.plates.div_ceil(self.rows) as f32 * self.column_width()
    }

    fn bottom(&self) -> f32 {
        self.rows as f32 * Self::PITCH[1]
    }

    /// The centre of a place in a plate's row. Place 0 has its number.
    fn place(&self, plate: usize, place: usize) -> [f32; 2] {
        let row = self.plates - 1 - plate;
        let left = self.left + (row / self.rows) as f32 * self.column_width();
        [left + (place as f32 + 0.5) * Self::PITCH[0], ((row % self.rows) as f32 + 0.5) * Self::PITCH[1]]
    }

    fn add_plate(&self, picture: &mut Picture, plate: usize) {
        let [x, y] = self.place(plate, 0);
        picture.add(
            painted_as(plate, Shape::rect(x - 0.23, y - 0.21, 0.44, 0.42, 0.08)).label(plate.to_string()),
        );
    }
}

fn head(x: f32, y: f32, radius: f32, color: Color) -> Shape {
    Shape::circle(x, y, radius).fill(Paint::Piece(color)).label(letter(color))
}

fn header(rules: &ScrewRules, state: &State, picture: &mut Picture) {
    let mut x = 0.0;
    for (color, held) in state.boxes.open(&rules.queue) {
        picture.add(Shape::rect(x, 0.1, 2.2, 1.1, 0.25).fill(Paint::Piece(color)));
        for place in 0..BOX {
            let hole = Shape::circle(x + 0.42 + 0.68 * place as f32, 0.65, 0.28).label(letter(color));
            picture.add(if place < held {
                hole.fill(Paint::Piece(color)).stroke(Paint::Ink)
            } else {
                hole.fill(Paint::Paper)
            });
        }
        x += 2.4;
    }
    for &color in rules.queue[state.boxes.opened.into()..].iter().take(4) {
        picture.add(Shape::rect(x, 0.42, 0.46, 0.46, 0.1).fill(Paint::Piece(color)).label(letter(color)));
        x += 0.55;
    }
    for (place, slot) in slots(rules, state).into_iter().enumerate() {
        let x = 0.4 + 0.8 * place as f32;
        let empty = || Shape::circle(x, 1.9, 0.3).fill(Paint::Paper).stroke(Paint::Muted);
        picture.add(slot.map_or_else(empty, |color| head(x, 1.9, 0.3, color)));
    }
}
