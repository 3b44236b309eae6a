//! The rules of piles.

use super::board::{Board, MOST_CELLS, members};
use super::bound::{Survey, Tiles};
use super::pile::{NO_PILE, Pile, Shapes};
use super::{draw, progress};
use crate::game::{Key, LOST, Picture, Rng, Rules, scramble};

/// The rules for one level.
pub(crate) struct Table {
    pub(super) board: Board,
    pub(super) shapes: Shapes,
    /// The cells at the start.
    pub(super) first: [Pile; MOST_CELLS],
    pub(super) feed: Vec<Pile>,
    /// The tiles in each pile of the feed.
    pub(super) tallies: Vec<Tiles>,
    pub(super) hand: usize,
    pub(super) clear: u32,
    pub(super) target: u32,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct State {
    pub(super) cells: [Pile; MOST_CELLS],
    pub(super) occupied: u64,
    pub(super) cleared: u16,
    /// Where in the feed the current hand starts.
    pub(super) dealt: u16,
    /// The slots of that hand that are still to play, as a set.
    pub(super) held: u16,
    /// Where the feed ends. In a player's guess, that is after the current hand.
    pub(super) horizon: u16,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Move {
    pub(super) slot: u8,
    pub(super) cell: u8,
}

impl Table {
    /// The piles still in the hand, with their slots.
    #[inline]
    pub(super) fn in_hand(&self, state: &State) -> impl Iterator<Item = (usize, Pile)> {
        members(state.held.into()).map(|slot| (slot, self.feed[usize::from(state.dealt) + slot]))
    }

    /// The slots of a fresh hand that starts at this place in the feed.
    #[inline]
    pub(super) fn slots(&self, dealt: u16, horizon: u16) -> u16 {
        (1 << horizon.saturating_sub(dealt).min(self.hand as u16)) - 1
    }

    /// The runs on the board.
    #[inline]
    pub(super) fn runs(&self, state: &State) -> i64 {
        members(state.occupied).map(|cell| i64::from(self.shapes.top(state.cells[cell]).depth)).sum()
    }

    /// Makes a move, and returns how many waves it set off.
    #[inline]
    fn place(&self, state: &mut State, mv: Move) -> u32 {
        let played = usize::from(mv.cell);
        state.cells[played] = self.feed[usize::from(state.dealt) + usize::from(mv.slot)];
        state.occupied |= 1 << played;
        state.held &= !(1 << mv.slot);
        if state.held == 0 {
            state.dealt += self.hand as u16;
            state.held = self.slots(state.dealt, state.horizon);
        }
        // A new group needs a new top, so each wave starts from the cells of the last.
        let (mut changed, mut waves) = (1 << played, 0);
        loop {
            // Cells that this wave has touched already show their next tops, and must wait.
            let mut touched = 0;
            for cell in members(changed & state.occupied) {
                if touched >> cell & 1 == 0 {
                    let group = self.group(state, cell, state.occupied & !touched);
                    if group != 1 << cell {
                        self.merge(state, group, played);
                        touched |= group;
                    }
                }
            }
            if touched == 0 {
                return waves;
            }
            (changed, waves) = (touched, waves + 1);
        }
    }

    /// The piles among `within` that are joined to this one by its top colour.
    #[inline]
    fn group(&self, state: &State, cell: usize, within: u64) -> u64 {
        let color = |cell: usize| self.shapes.top(state.cells[cell]).color;
        let (mut group, mut edge) = (0, 1 << cell);
        while edge != 0 {
            group |= edge;
            let beside = members(self.board.around(edge) & within & !group);
            edge = beside.fold(0, |edge, other| edge | u64::from(color(other) == color(cell)) << other);
        }
        group
    }

    #[inline]
    fn merge(&self, state: &mut State, group: u64, played: usize) {
        let (mut total, mut best, mut receiver) = (0, 0, (0, NO_PILE, 0));
        for cell in members(group) {
            let pile = state.cells[cell];
            let run = self.shapes.top(pile);
            total += u16::from(run.tiles);
            let claim = if cell == played { u8::MAX } else { run.tiles };
            if claim > best {
                (best, receiver) = (claim, (cell, pile, u16::from(run.tiles)));
            }
            state.cells[cell] = run.below;
            state.occupied &= !(u64::from(run.below == NO_PILE) << cell);
        }
        if u32::from(total) >= self.clear {
            state.cleared += total;
        } else {
            let (cell, pile, own) = receiver;
            state.cells[cell] = pile + (total - own);
            state.occupied |= 1 << cell;
        }
    }
}

impl Rules for Table {
    type State = State;
    type Move = Move;

    fn start(&self) -> State {
        let occupied = self.first.iter().rev().fold(0, |set, &pile| set << 1 | u64::from(pile != NO_PILE));
        let horizon = self.feed.len() as u16;
        State { cells: self.first, occupied, cleared: 0, dealt: 0, held: self.slots(0, horizon), horizon }
    }

    #[inline]
    fn moves(&self, state: &State, moves: &mut Vec<Move>) {
        for slot in members(state.held.into()) {
            let empty = members(self.board.all & !state.occupied);
            moves.extend(empty.map(|cell| Move { slot: slot as u8, cell: cell as u8 }));
        }
    }

    #[inline]
    fn play(&self, state: &State, mv: Move) -> State {
        let mut next = state.clone();
        self.place(&mut next, mv);
        next
    }

    #[inline]
    fn won(&self, state: &State) -> bool {
        u32::from(state.cleared) >= self.target
    }

    fn text(&self, _: &State, mv: Move) -> String {
        format!("{}@{}", mv.slot, self.board.name(mv.cell.into()))
    }

    /// The cleared tiles follow from the rest. Ties go by reading order, so mirrors do not fold.
    #[inline]
    fn key(&self, state: &State, key: &mut Key) {
        let pack = |parts: &[u16]| parts.iter().fold(0, |word, &part| word << 16 | u64::from(part));
        let (fours, _) = state.cells.as_chunks::<4>();
        fours[..self.board.places.len().div_ceil(4)].iter().for_each(|four| key.push(pack(four)));
        key.push(pack(&[state.dealt, state.held, state.horizon]));
    }

    #[inline]
    fn lower_bound(&self, state: &State) -> Option<u32> {
        if self.won(state) {
            return Some(0);
        }
        Some(Survey::new(self, state).soonest().map_or(LOST, |win| win.moves))
    }

    #[inline]
    fn progress(&self, state: &State) -> Option<i64> {
        Some(progress::of(self, state))
    }

    /// Which piles are on the board and in the hand, wherever they lie.
    #[inline]
    fn outline(&self, state: &State) -> Option<u64> {
        let piles = members(state.occupied).map(|cell| u64::from(scramble(state.cells[cell].into())));
        Some(piles.sum::<u64>() << 3 | u64::from(state.held))
    }

    /// Of equal piles in a hand, the first will do.
    #[inline]
    fn redundant(&self, state: &State, mv: Move) -> bool {
        let pile = self.feed[usize::from(state.dealt) + usize::from(mv.slot)];
        self.in_hand(state).any(|(slot, other)| slot < usize::from(mv.slot) && other == pile)
    }

    fn supply(&self) -> Option<u32> {
        Some(self.feed.len() as u32)
    }

    /// Most tiles cleared, then fewest cells occupied, then fewest runs.
    #[inline]
    fn appeal(&self, _: &State, _: Move, next: &State) -> Option<i64> {
        Some(
            (i64::from(next.cleared) << 32) - (i64::from(next.occupied.count_ones()) << 16) - self.runs(next),
        )
    }

    #[inline]
    fn guess(&self, state: &State, _: &mut Rng) -> Option<State> {
        Some(State { horizon: state.horizon.min(state.dealt + self.hand as u16), ..*state })
    }

    fn in_corner(&self, _: &State, mv: Move, corner: usize) -> Option<bool> {
        Some(self.board.corners[corner] >> mv.cell & 1 == 1)
    }

    fn cascade(&self, state: &State, mv: Move) -> Option<u32> {
        Some(self.place(&mut state.clone(), mv))
    }

    fn hint_key(&self, state: &State) -> Option<String> {
        let cells = state.cells[..self.board.places.len()].iter().map(|&pile| self.shapes.spell(pile));
        let slots: String = self.in_hand(state).map(|(slot, _)| slot.to_string()).collect();
        let hand = usize::from(state.dealt) / self.hand;
        Some(format!("{}/{hand}/{slots}", cells.collect::<Vec<_>>().join("|")))
    }

    fn draw(&self, state: &State) -> Option<String> {
        Some(draw::text(self, state))
    }

    fn picture(&self, state: &State) -> Option<Picture> {
        Some(draw::picture(self, state))
    }

    fn clicks(&self, _: &State, mv: Move) -> Vec<String> {
        vec![format!("slot {}", mv.slot), self.board.name(mv.cell.into())]
    }
}
