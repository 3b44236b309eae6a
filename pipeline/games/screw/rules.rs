//! One level, checked and ready to play.

use super::boxes::{Boxes, Color};
use super::draw;
use super::level::{Level, MOST_SCREWS, Pin};
use crate::game::{Invalid, Key, LOST, Picture, Rules};

/// A screw's number among all of the level's, in canonical order.
pub(crate) type Move = u16;

/// A set of screws.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Screws([u64; MOST_SCREWS / 64]);

impl Screws {
    #[inline]
    pub(super) fn contains(&self, screw: Move) -> bool {
        self.0[usize::from(screw / 64)] >> (screw % 64) & 1 == 1
    }

    #[inline]
    fn toggle(&mut self, screw: Move) {
        self.0[usize::from(screw / 64)] ^= 1 << (screw % 64);
    }

    #[inline]
    fn meets(&self, other: &Self) -> bool {
        self.0.iter().zip(&other.0).fold(0, |shared, (a, b)| shared | a & b) != 0
    }

    #[inline]
    fn shared(&self, other: &Self) -> u32 {
        self.0.iter().zip(&other.0).map(|(a, b)| (a & b).count_ones()).sum()
    }
}

impl FromIterator<Move> for Screws {
    /// No screw may come twice.
    fn from_iter<I: IntoIterator<Item = Move>>(screws: I) -> Self {
        let mut set = Self::default();
        screws.into_iter().for_each(|screw| set.toggle(screw));
        set
    }
}

/// Everything here follows from `left`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct State {
    pub(super) left: Screws,
    /// The screws left that nothing covers.
    pub(super) free: Screws,
    count: u16,
    pub(super) boxes: Boxes,
}

pub(super) struct Spot {
    pub(super) plate: usize,
    pub(super) place: usize,
    pub(super) color: Color,
    /// The screws of the plates that cover it.
    held_by: Screws,
    /// The earlier screws of its plate and colour.
    twins: Screws,
}

struct Plate {
    screws: Screws,
    covers: Vec<Move>,
}

pub(crate) struct ScrewRules {
    pub(super) level: Level,
    pub(super) queue: Vec<Color>,
    pub(super) spots: Vec<Spot>,
    plates: Vec<Plate>,
}

impl ScrewRules {
    pub(super) fn new(level: &Level) -> Result<Self, Invalid> {
        level.check()?;
        let screws: Vec<_> = level.screws().collect();
        let those = |wanted: &dyn Fn(usize) -> bool| {
            (0..screws.len()).filter(|&screw| wanted(screw)).map(|screw| screw as Move).collect::<Vec<_>>()
        };
        let spot = |(screw, &(plate, place, pin)): (usize, &(_, _, &Pin))| Spot {
            plate,
            place,
            color: pin.color as u8 - b'a',
            held_by: Screws::from_iter(those(&|other| pin.under.contains(&screws[other].0))),
            twins: (screw - place..screw)
                .filter(|&other| screws[other].2.color == pin.color)
                .map(|other| other as Move)
                .collect(),
        };
        let plate = |plate| Plate {
            screws: Screws::from_iter(those(&|screw| screws[screw].0 == plate)),
            covers: those(&|screw| screws[screw].2.under.contains(&plate)),
        };
        Ok(Self {
            level: level.clone(),
            queue: level.boxes.bytes().map(|letter| letter - b'a').collect(),
            spots: screws.iter().enumerate().map(spot).collect(),
            plates: (0..level.plates.len()).map(plate).collect(),
        })
    }

    /// Whether a plate has yet to fall.
    #[inline]
    pub(super) fn stands(&self, state: &State, plate: usize) -> bool {
        state.left.meets(&self.plates[plate].screws)
    }

    #[inline]
    fn lost(&self, state: &State) -> bool {
        u32::from(state.boxes.waiting) >= self.level.buffer
    }
}

impl Rules for ScrewRules {
    type State = State;
    type Move = Move;

    fn start(&self) -> State {
        let count = self.spots.len() as u16;
        let left: Screws = (0..count).collect();
        let free = (0..count).filter(|&screw| !left.meets(&self.spots[usize::from(screw)].held_by)).collect();
        State { left, free, count, boxes: Boxes::new(&self.queue, self.level.open) }
    }

    #[inline]
    fn moves(&self, state: &State, moves: &mut Vec<Move>) {
        if self.lost(state) {
            return;
        }
        for (first, mut word) in (0..).step_by(64).zip(state.free.0) {
            while word != 0 {
                moves.push(first + word.trailing_zeros() as Move);
                word &= word - 1;
            }
        }
    }

    #[inline]
    fn play(&self, state: &State, screw: Move) -> State {
        let (spot, mut next) = (&self.spots[usize::from(screw)], state.clone());
        next.left.toggle(screw);
        next.free.toggle(screw);
        next.count -= 1;
        next.boxes.put(spot.color, &self.queue);
        if !self.stands(&next, spot.plate) {
            for &below in &self.plates[spot.plate].covers {
                if !next.left.meets(&self.spots[usize::from(below)].held_by) {
                    next.free.toggle(below);
                }
            }
        }
        next
    }

    fn won(&self, state: &State) -> bool {
        state.count == 0
    }

    fn text(&self, _: &State, screw: Move) -> String {
        let spot = &self.spots[usize::from(screw)];
        format!("{}.{}", spot.plate, spot.place)
    }

    /// The screws left decide the boxes and the buffer: see [`super::boxes`].
    #[inline]
    fn key(&self, state: &State, key: &mut Key) {
        key.extend(&state.left.0[..self.spots.len().div_ceil(64)]);
    }

    /// Exact wherever a win exists, since every win takes each screw once.
    fn lower_bound(&self, state: &State) -> Option<u32> {
        Some(if self.lost(state) { LOST } else { state.count.into() })
    }

    /// Screws in boxes count for a state, and screws in the buffer against it.
    fn progress(&self, state: &State) -> Option<i64> {
        let uncovered = i64::from(state.free.shared(&state.left)) - i64::from(state.count);
        Some(uncovered - 4 * i64::from(state.count) - 8 * i64::from(state.boxes.waiting))
    }

    /// Free screws of one plate and colour can stand in for each other.
    fn redundant(&self, state: &State, screw: Move) -> bool {
        state.free.meets(&self.spots[usize::from(screw)].twins)
    }

    /// A screw that fits a box, and then the plate that is nearest to falling.
    fn appeal(&self, state: &State, screw: Move, _: &State) -> Option<i64> {
        let spot = &self.spots[usize::from(screw)];
        let fits = if state.boxes.fits(spot.color) { MOST_SCREWS as i64 } else { 0 };
        Some(fits - i64::from(state.left.shared(&self.plates[spot.plate].screws)))
    }

    fn hint_key(&self, state: &State) -> Option<String> {
        Some(
            (0..self.spots.len() as Move)
                .map(|screw| if state.left.contains(screw) { '1' } else { '0' })
                .collect(),
        )
    }

    fn draw(&self, state: &State) -> Option<String> {
        Some(draw::text(self, state))
    }

    fn picture(&self, state: &State) -> Option<Picture> {
        Some(draw::picture(self, state))
    }

    fn clicks(&self, state: &State, screw: Move) -> Vec<String> {
        vec![self.text(state, screw)]
    }
}
