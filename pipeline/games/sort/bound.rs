//! Lower bounds on the moves that a win needs.

use super::tube::{ByColor, Tube};

/// The borders between colours, plus each colour's bottoms beyond the tubes that it fills. A move
/// removes one border or one bottom at best.
pub(super) fn pours<T: Tube>(tubes: &[T], fills: &ByColor<u8>) -> u32 {
    let (mut borders, mut bottoms) = (0, [0_u8; 32]);
    for &tube in tubes.iter().filter(|&&tube| tube != T::EMPTY) {
        borders += tube.pieces().zip(tube.pieces().skip(1)).filter(|(below, above)| below != above).count();
        bottoms[tube.bottom()] += 1;
    }
    let extra = bottoms.iter().zip(fills).map(|(have, need)| u32::from(have.saturating_sub(*need)));
    borders as u32 + extra.sum::<u32>()
}

/// The pieces that must move: all but each colour's longest bottom runs.
pub(super) fn singles<T: Tube>(tubes: &[T], fills: &ByColor<u8>) -> u32 {
    let base = |tube: T| tube.pieces().take_while(|&color| color == tube.bottom()).count() as u32;
    let mut bases: Vec<_> = tubes.iter().map(|&tube| (base(tube), tube.bottom())).collect();
    bases.sort_unstable();
    let (mut homes, mut moves) = (*fills, tubes.iter().map(|tube| tube.height()).sum::<u32>());
    for &(base, color) in bases.iter().rev() {
        if homes[color] > 0 {
            homes[color] -= 1;
            moves -= base;
        }
    }
    moves
}
