//! How promising a state looks to the solver, which knows the whole feed.
//!
//! The weights were fitted so that narrow beams end as near the lower bound as they can, on boards
//! of 18 cells. They only order searches.

use super::bound::Survey;
use super::state::{PilesRules, State};
use crate::game::kit::members;

const MOVE_NEEDED: i64 = -72;
/// For each tile, up to ten, that the soonest win could do without.
const SPARE_TILE: i64 = 9;
const RUN_ON_BOARD: i64 = -24;
const RUN_IN_HAND: i64 = -32;
/// Runs side by side are easier to reach than runs on top of each other.
const PILE: i64 = 10;
/// For each patch, after the first, of a colour that can clear.
const EXTRA_PATCH: i64 = -8;
/// No empty cell touches this patch.
const SHUT_PATCH: i64 = -10;
/// No one empty cell touches all of a colour's patches.
const SCATTERED_COLOR: i64 = -12;
/// A neighbour holds the colour of a pile's top run, or shows the colour of its second.
const LINK: i64 = 8;
/// For each run under a top that neither a neighbour nor a coming pile can lift.
const TRAPPED_RUN: i64 = -12;

pub(super) fn of(rules: &PilesRules, state: &State) -> i64 {
    let (board, shapes, survey) = (&rules.board, &rules.shapes, Survey::new(rules, state));
    if u32::from(state.cleared) >= rules.target {
        return 1 << 20;
    }
    let Some(win) = survey.soonest() else { return -(1 << 30) };
    let mut score = MOVE_NEEDED * i64::from(win.moves) + SPARE_TILE * i64::from(win.spare.min(10));
    score +=
        rules.in_hand(state).map(|(_, pile)| RUN_IN_HAND * i64::from(shapes.top(pile).depth)).sum::<i64>();

    let empty = board.all & !state.occupied;
    for color in members(survey.colors).filter(|&color| survey.clears(win.tiles.counts[color]) > 0) {
        let mut bridges = empty;
        for patch in board.patches(survey.holders[color]) {
            let beside = board.around(patch) & empty;
            bridges &= beside;
            score += EXTRA_PATCH + SHUT_PATCH * i64::from(beside == 0);
        }
        score += SCATTERED_COLOR * i64::from(bridges == 0) - EXTRA_PATCH;
    }

    let mut showing = [0_u64; 32];
    members(state.occupied).for_each(|cell| showing[shapes.top(state.cells[cell]).color()] |= 1 << cell);
    for cell in members(state.occupied) {
        let (top, neighbors) = (shapes.top(state.cells[cell]), board.neighbors[cell]);
        let buried = i64::from(top.depth) - 1;
        let liftable = neighbors & survey.holders[top.color()] != 0;
        let follows = neighbors & showing[shapes.top(top.below).color()] != 0;
        let trapped = !liftable && win.tiles.coming >> top.color() & 1 == 0;
        score += PILE + RUN_ON_BOARD * (buried + 1) + TRAPPED_RUN * buried * i64::from(trapped);
        score += LINK * (i64::from(liftable && buried > 0) + i64::from(follows));
    }
    score
}
