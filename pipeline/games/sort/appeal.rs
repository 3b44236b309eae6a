//! What a casual player likes about a move. They see one move ahead, and no further.

use super::state::Move;
use super::tube::Tube;

/// Higher is better. In order: stacking onto a one-colour tube, freeing a tube, joining two runs,
/// using an empty tube, and last, moves that uncover nothing.
pub(super) fn of<T: Tube>(tubes: &[T], mv: Move, capacity: u32) -> i64 {
    let (from, to) = (usize::from(mv.from), usize::from(mv.to));
    let (source, target) = (tubes[from], tubes[to]);
    let (run, below) = (source.run(), source.without(source.run()));
    let others = || tubes.iter().enumerate().filter(move |&(at, _)| at != from && at != to).map(|(_, &t)| t);
    if below == T::EMPTY && target == T::EMPTY {
        return -100;
    }
    if run > capacity - target.height() {
        return -50;
    }
    if below == T::EMPTY {
        return match target.plain() {
            true if source <= target => 90,
            true => -10,
            false => 10,
        };
    }
    let uncovers_a_match = others().any(|tube| tube.top() == below.top() && tube.height() < capacity);
    let follow_up = 6 * i64::from(uncovers_a_match) + 4 * i64::from(below.plain());
    if target == T::EMPTY {
        let waiting = others().filter(|tube| tube.top() == source.top()).count().min(3) as i64;
        return 20 + 5 * waiting + follow_up;
    }
    follow_up + if target.plain() { 70 } else { 50 }
}
