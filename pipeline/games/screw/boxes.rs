//! The boxes and the buffer.
//!
//! What they hold depends only on how many screws of each colour have been taken, and not on the
//! order. The boxes of one colour fill in queue order, and that colour waits in the buffer only
//! while none of them has room. So with `k` boxes opened the counts alone say how many are full,
//! `full(k)`, and boxes open until `k = open + full(k)` or the queue ends. `full` only grows with
//! `k` and with the counts, so every order stops at the same `k`: the least that will do.
//!
//! That is why the set of screws left is a sufficient key.

/// The screws that fill a box.
pub(super) const BOX: usize = 3;

/// A colour, from 0 for `a`.
pub(super) type Color = u8;

pub(super) fn letter(color: Color) -> char {
    char::from(b'a' + color)
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Boxes {
    /// For each colour, the free places in its open boxes; below zero, its screws in the buffer.
    room: [i16; 26],
    /// How many boxes have left the queue.
    pub(super) opened: u16,
    /// How many screws are in the buffer.
    pub(super) waiting: u16,
}

impl Boxes {
    pub(super) fn new(queue: &[Color], open: u32) -> Self {
        let mut boxes = Self { room: [0; 26], opened: 0, waiting: 0 };
        for _ in queue.iter().take(open as usize) {
            boxes.open_next(queue);
        }
        boxes
    }

    /// Whether an open box takes this colour.
    #[inline]
    pub(super) fn fits(&self, color: Color) -> bool {
        self.room[usize::from(color)] > 0
    }

    /// Puts a screw in its box, or else in the buffer.
    #[inline]
    pub(super) fn put(&mut self, color: Color, queue: &[Color]) {
        let room = &mut self.room[usize::from(color)];
        *room -= 1;
        if *room < 0 {
            self.waiting += 1;
        } else if *room % BOX as i16 == 0 {
            self.open_next(queue);
        }
    }

    /// Opens boxes until one is not filled at once from the buffer.
    fn open_next(&mut self, queue: &[Color]) {
        while let Some(&color) = queue.get(usize::from(self.opened)) {
            let room = &mut self.room[usize::from(color)];
            self.opened += 1;
            self.waiting -= (-*room).clamp(0, BOX as i16) as u16;
            *room += BOX as i16;
            if *room > 0 {
                return;
            }
        }
    }

    /// The open boxes, oldest first, each with the number of screws in it.
    pub(super) fn open(&self, queue: &[Color]) -> Vec<(Color, usize)> {
        let (mut room, mut open) = (self.room, Vec::new());
        for &color in queue[..self.opened.into()].iter().rev() {
            let room = &mut room[usize::from(color)];
            if *room > 0 {
                open.insert(0, (color, BOX.saturating_sub(*room as usize)));
                *room -= BOX as i16;
            }
        }
        open
    }

    /// The screws in the buffer, by colour.
    pub(super) fn buffer(&self) -> impl Iterator<Item = Color> {
        (0..).zip(self.room).flat_map(|(color, room)| (room..0).map(move |_| color))
    }
}
