//! The rules of sort, over packed tubes.

use super::level::{Deal, MOST_TUBES, Rule};
use super::tube::{ByColor, Tube};
use super::{appeal, bound, draw};
use crate::game::{Key, Picture, Rules};

/// The rules for one level.
pub(crate) struct Rack {
    pub(super) deal: Deal,
    /// How many tubes each colour fills.
    pub(super) fills: ByColor<u8>,
}

/// The tubes. Up to 16 tubes of 4 pieces in 15 colours need no allocation; places past the last
/// tube hold 0.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Tubes {
    Small([u16; 16]),
    Large(Box<[u128]>),
}

/// Runs code that is generic over [`Tube`] on either form.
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
    /// [`bound::pours`] of the tubes, kept up move by move. It is 0 exactly in a won state.
    pub(super) pours: u32,
}

impl State {
    /// A tube's colours, from the bottom up.
    pub(super) fn pieces(&self, tube: usize) -> Vec<usize> {
        with_tubes!(&self.tubes, tubes => tubes[tube].pieces().collect())
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Move {
    pub(super) from: u8,
    pub(super) to: u8,
}

impl Rack {
    pub(super) fn new(deal: Deal) -> Self {
        let mut pieces: ByColor<u32> = [0; 32];
        deal.tubes.iter().flatten().for_each(|&color| pieces[color] += 1);
        Self { fills: pieces.map(|count| (count / deal.capacity) as u8), deal }
    }

    /// The start in the form that holds any level.
    pub(super) fn large_start(&self) -> State {
        let tubes: Box<[u128]> = self.deal.tubes.iter().map(|pieces| pack(pieces)).collect();
        State { pours: bound::pours(&tubes, &self.fills), tubes: Tubes::Large(tubes) }
    }

    #[inline]
    fn list<T: Tube>(&self, tubes: &[T], moves: &mut Vec<Move>) {
        let tubes = &tubes[..self.deal.tubes.len()];
        let least_full = T::from(1) << (T::PIECE * (self.deal.capacity - 1));
        // The tubes with room, by the colour that they show.
        let mut open: ByColor<u64> = [0; 32];
        for (place, &tube) in tubes.iter().enumerate() {
            open[tube.top()] |= u64::from(tube < least_full) << place;
        }
        let empty = open[0];
        let targets = |from: usize| (open[tubes[from].top()] | empty) & !(1 << from);
        // Most tubes have no move; finding the others first saves a mispredicted branch for each.
        let sources = (0..tubes.len()).fold(0, |set, from| set | u64::from(targets(from) != 0) << from);
        for from in members(sources & !empty) {
            moves.extend(members(targets(from)).map(|to| Move { from: from as u8, to: to as u8 }));
        }
    }

    /// Makes a move, and returns the new value of [`State::pours`].
    #[inline]
    fn pour<T: Tube>(&self, tubes: &mut [T], mv: Move, pours: u32) -> u32 {
        let (source, target) = (tubes[usize::from(mv.from)], tubes[usize::from(mv.to)]);
        let (color, run) = (source.top(), source.run());
        let count = match self.deal.rule {
            Rule::Pour => run.min(self.deal.capacity - target.height()),
            Rule::Single => 1,
        };
        let left = source.without(count);
        let (emptied, started) = (left == T::EMPTY, target == T::EMPTY);
        let mut pours = pours - u32::from(count == run && !emptied);
        if emptied != started {
            let bottoms = tubes.iter().filter(|tube| tube.bottom() == color).count();
            let fills = usize::from(self.fills[color]);
            pours = pours + u32::from(started && bottoms >= fills) - u32::from(emptied && bottoms > fills);
        }
        let moved = if emptied { source } else { source ^ left << (T::PIECE * count) };
        tubes[usize::from(mv.from)] = left;
        tubes[usize::from(mv.to)] = if started { moved } else { target << (T::PIECE * count) | moved };
        pours
    }

    /// Under either rule, empty tubes are alike, and a one-colour stack gains nothing by moving to one.
    #[inline]
    fn needless<T: Tube>(&self, tubes: &[T], mv: Move) -> bool {
        let (from, to) = (usize::from(mv.from), usize::from(mv.to));
        if tubes[to] == T::EMPTY && (tubes[from].plain() || tubes[..to].contains(&T::EMPTY)) {
            return true;
        }
        self.deal.rule == Rule::Single && self.needless_single(&tubes[..self.deal.tubes.len()], from, to)
    }

    /// Pieces that move one at a time are interchangeable, which allows two more prunings.
    ///
    /// Until a top run has wholly gone, moves only trade pieces between the same tops, and can be
    /// reordered so that this run goes first. So a run need not be touched until all of it can go.
    ///
    /// Of two one-colour tubes of a colour, it never hurts to have the fuller one fuller: whatever
    /// empties one of an even pair empties one of an uneven pair as soon.
    #[inline]
    fn needless_single<T: Tube>(&self, tubes: &[T], from: usize, to: usize) -> bool {
        let (source, target) = (tubes[from], tubes[to]);
        let (from_plain, to_plain, run) = (source.plain(), target.plain(), source.run());
        if !from_plain && !to_plain && run == 1 {
            return false;
        }
        let mut room = 0;
        for (place, &tube) in tubes.iter().enumerate() {
            if place == from || tube != T::EMPTY && tube.top() != source.top() {
                continue;
            }
            let free = self.deal.capacity - tube.height();
            room += free;
            // One-colour tubes of one colour compare as their heights do.
            let better_source = from_plain && tube != T::EMPTY && tube < source;
            let better_target = to_plain && free > 0 && tube > target;
            if (better_source || better_target) && tube.plain() {
                return true;
            }
        }
        room < run
    }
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
        State { pours: bound::pours(&small, &self.fills), tubes: Tubes::Small(small) }
    }

    #[inline]
    fn moves(&self, state: &State, moves: &mut Vec<Move>) {
        with_tubes!(&state.tubes, tubes => self.list(tubes, moves));
    }

    #[inline]
    fn play(&self, state: &State, mv: Move) -> State {
        let mut next = state.clone();
        next.pours = with_tubes!(&mut next.tubes, tubes => self.pour(tubes, mv, state.pours));
        next
    }

    #[inline]
    fn won(&self, state: &State) -> bool {
        state.pours == 0
    }

    fn text(&self, _: &State, mv: Move) -> String {
        format!("{}>{}", mv.from, mv.to)
    }

    #[inline]
    fn key(&self, state: &State, key: &mut Key) {
        match &state.tubes {
            Tubes::Small(tubes) => key.extend(&small_key(tubes)),
            Tubes::Large(tubes) => large_key(tubes, self.deal.capacity, key),
        }
    }

    #[inline]
    fn lower_bound(&self, state: &State) -> Option<u32> {
        Some(match self.deal.rule {
            Rule::Pour => state.pours,
            Rule::Single => with_tubes!(&state.tubes, tubes => bound::singles(tubes, &self.fills)),
        })
    }

    #[inline]
    fn redundant(&self, state: &State, mv: Move) -> bool {
        with_tubes!(&state.tubes, tubes => self.needless(tubes, mv))
    }

    fn appeal(&self, state: &State, mv: Move, _: &State) -> Option<i64> {
        let count = self.deal.tubes.len();
        Some(with_tubes!(&state.tubes, tubes => appeal::of(&tubes[..count], mv, self.deal.capacity)))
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

/// The places of a set's bits, lowest first.
#[inline]
pub(super) fn members(mut set: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (set != 0).then(|| set.trailing_zeros() as usize)?;
        set &= set - 1;
        Some(lowest)
    })
}

/// Each tube at the place given by the number of smaller ones. Equal tubes share a place and leave
/// a gap that says how many they were. It has no branch, and compiles to vector compares.
#[inline]
fn small_key(tubes: &[u16; 16]) -> [u64; 4] {
    let mut places = [0_u16; 16];
    for &other in tubes {
        for (place, &tube) in places.iter_mut().zip(tubes) {
            *place += u16::from((other as i16) < tube as i16);
        }
    }
    let mut sorted = [0_u16; 16];
    for (&place, &tube) in places.iter().zip(tubes) {
        sorted[usize::from(place & 15)] = tube;
    }
    std::array::from_fn(|word| (0..4).fold(0, |all, at| all | u64::from(sorted[4 * word + at]) << (16 * at)))
}

/// The tubes in order, end to end.
fn large_key(tubes: &[u128], capacity: u32, key: &mut Key) {
    let mut sorted = [0; MOST_TUBES];
    let sorted = &mut sorted[..tubes.len()];
    sorted.copy_from_slice(tubes);
    sorted.sort_unstable();
    let (width, mut pending, mut filled) = (capacity * u128::PIECE, 0_u128, 0);
    for &tube in sorted.iter() {
        for shift in (0..width).step_by(64) {
            pending |= u128::from((tube >> shift) as u64) << filled;
            filled += (width - shift).min(64);
            if filled >= 64 {
                key.push(pending as u64);
                (pending, filled) = (pending >> 64, filled - 64);
            }
        }
    }
    if filled > 0 {
        key.push(pending as u64);
    }
}
