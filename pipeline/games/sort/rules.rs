//! The rules of sort, over packed tubes.

use super::level::{Deal, Rule};
use super::row::{Large, Row, Small, members};
use super::tube::{ByColor, Tube};
use super::{appeal, bound, draw, shortcuts};
use crate::game::{Answer, Key, Meter, Picture, Rules};

/// The rules for one level.
pub(crate) struct Rack {
    pub(super) deal: Deal,
    /// How many tubes each colour fills.
    pub(super) fills: ByColor<u8>,
    /// Every tube's place, as a set.
    pub(super) all: u64,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Tubes {
    Small(Small),
    Large(Large),
}

/// Runs code that is generic over [`Row`] on either form.
macro_rules! with_tubes {
    ($from:expr, $tubes:ident => $body:expr) => {
        match $from {
            Tubes::Small($tubes) => $body,
            Tubes::Large($tubes) => $body,
        }
    };
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct State {
    pub(super) tubes: Tubes,
    /// The rule's [`bound`], kept up move by move. It is 0 exactly in a won state.
    pub(super) needed: u32,
}

impl State {
    /// A tube's colours, from the bottom up.
    pub(super) fn pieces(&self, tube: usize) -> Vec<usize> {
        with_tubes!(&self.tubes, row => row.tubes()[tube].pieces().collect())
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Move {
    pub(super) from: u8,
    pub(super) to: u8,
}

impl Move {
    /// Without `format!`, since a proof names every move that loses.
    pub(super) fn text(self) -> String {
        let digits = |place: u8| [place / 10, place % 10].into_iter().skip(usize::from(place < 10));
        let spell = |place| digits(place).map(|digit| char::from(b'0' + digit));
        spell(self.from).chain(['>']).chain(spell(self.to)).collect()
    }
}

impl Rack {
    pub(super) fn new(deal: Deal) -> Self {
        let mut pieces: ByColor<u32> = [0; 32];
        deal.tubes.iter().flatten().for_each(|&color| pieces[color] += 1);
        Self {
            fills: pieces.map(|count| (count / deal.capacity) as u8),
            all: !0 >> (64 - deal.tubes.len()),
            deal,
        }
    }

    /// The start in the form that holds any level.
    pub(super) fn large_start(&self) -> State {
        let tubes: Large = self.deal.tubes.iter().map(|pieces| pack(pieces)).collect();
        State { needed: bound::of(self, &tubes), tubes: Tubes::Large(tubes) }
    }

    #[inline(always)]
    fn list<R: Row>(&self, row: &R, moves: &mut Vec<Move>) {
        let (open, empty) = (row.with_room(self.deal.capacity) & self.all, row.showing(0) & self.all);
        let alike = |place: usize| row.showing(row.tubes()[place].top()) & !(1 << place);
        // Most tubes have no move; finding the others first saves a mispredicted branch for each.
        let sources =
            if empty == 0 { members(open).fold(0, |set, to| set | alike(to)) } else { self.all & !empty };
        for from in members(sources) {
            for to in members(alike(from) & open | empty) {
                moves.push(Move { from: from as u8, to: to as u8 });
            }
        }
    }

    /// Makes a move, and returns the new tubes with the new value of [`State::needed`].
    #[inline(always)]
    pub(super) fn shift<R: Row>(&self, row: &R, mv: Move, mut needed: u32) -> (R, u32) {
        let (from, to, empty) = (usize::from(mv.from), usize::from(mv.to), R::Tube::EMPTY);
        let (source, target) = (row.tubes()[from], row.tubes()[to]);
        let (color, run) = (source.top(), source.run());
        let count = match self.deal.rule {
            Rule::Pour => run.min(self.deal.capacity - target.height()),
            Rule::Single => 1,
        };
        let (left, filled) = (source.without(count), target.with_top_of(source, count));
        let after = row.with([(from, left), (to, filled)]);
        // Of the tubes that had this base, all but one fewer than the colour fills.
        let last = |base| (1..self.fills[color % 32]).fold(row.based_on(base), |set, _| drop_one(set));
        match self.deal.rule {
            Rule::Pour => {
                let (emptied, started, last) = (left == empty, target == empty, last(empty.with(color)));
                needed -= u32::from((count == run) & !emptied);
                needed += u32::from(started & !emptied & (last != 0));
                needed -= u32::from(emptied & !started & (drop_one(last) != 0));
            }
            Rule::Single if source == filled && source.plain() => {}
            Rule::Single => {
                needed += u32::from(source.plain() && drop_one(last(source)) == 0);
                needed -= u32::from(target.plain() && last(filled) == 0);
            }
        }
        (after, needed)
    }

    /// Kept out of line, so that the usual case stays small enough to inline.
    #[inline(never)]
    fn play_large(&self, row: &Large, mv: Move, needed: u32) -> State {
        let (row, needed) = self.shift(row, mv, needed);
        State { tubes: Tubes::Large(row), needed }
    }
}

#[inline(always)]
fn drop_one(set: u64) -> u64 {
    set & set.wrapping_sub(1)
}

impl Rules for Rack {
    type State = State;
    type Move = Move;

    fn start(&self) -> State {
        let Deal { tubes, capacity, names, .. } = &self.deal;
        if tubes.len() > 16 || *capacity > 4 || names.len() > 15 {
            return self.large_start();
        }
        let small = std::array::from_fn(|place| tubes.get(place).map_or(0, |pieces| pack(pieces)));
        State { needed: bound::of(self, &small), tubes: Tubes::Small(Small(small)) }
    }

    #[inline]
    fn moves(&self, state: &State, moves: &mut Vec<Move>) {
        with_tubes!(&state.tubes, row => self.list(row, moves));
    }

    #[inline(always)]
    fn play(&self, state: &State, mv: Move) -> State {
        match &state.tubes {
            Tubes::Small(row) => {
                let (row, needed) = self.shift(row, mv, state.needed);
                State { tubes: Tubes::Small(row), needed }
            }
            Tubes::Large(tubes) => self.play_large(tubes, mv, state.needed),
        }
    }

    #[inline]
    fn won(&self, state: &State) -> bool {
        state.needed == 0
    }

    fn text(&self, _: &State, mv: Move) -> String {
        mv.text()
    }

    #[inline(always)]
    fn key(&self, state: &State, key: &mut Key) {
        with_tubes!(&state.tubes, row => row.key(self.deal.capacity, key));
    }

    #[inline]
    fn lower_bound(&self, state: &State) -> Option<u32> {
        Some(state.needed)
    }

    fn solve(&self, from: &State, within: Option<u32>, meter: &mut Meter) -> Option<Answer<Move>> {
        Some(with_tubes!(&from.tubes, row => shortcuts::solve(self, row, within, meter)))
    }

    #[inline]
    fn redundant(&self, state: &State, mv: Move) -> bool {
        with_tubes!(&state.tubes, row => shortcuts::View::new(self, row).targets(mv.from.into()) >> mv.to & 1 == 0)
    }

    fn appeal(&self, state: &State, mv: Move, _: &State) -> Option<i64> {
        let count = self.deal.tubes.len();
        Some(with_tubes!(&state.tubes, row => appeal::of(&row.tubes()[..count], mv, self.deal.capacity)))
    }

    fn hint_key(&self, state: &State) -> Option<String> {
        let tubes = (0..self.deal.tubes.len()).map(|tube| self.deal.spell(&state.pieces(tube)));
        Some(tubes.collect::<Vec<_>>().join("|"))
    }

    fn draw(&self, state: &State) -> Option<String> {
        Some(draw::text(&self.deal, state))
    }

    fn picture(&self, state: &State) -> Option<Picture> {
        Some(draw::picture(&self.deal, state))
    }

    fn clicks(&self, _: &State, mv: Move) -> Vec<String> {
        vec![mv.from.to_string(), mv.to.to_string()]
    }
}

fn pack<T: Tube>(pieces: &[usize]) -> T {
    pieces.iter().fold(T::EMPTY, |tube, &color| tube.with(color))
}
