//! Climbing a logic puzzle's ladder: at every step, the easiest technique that finds anything.

use crate::game::{Deduction, Logic};

/// One deduction that was made.
pub(crate) struct Step<M> {
    pub(crate) technique: usize,
    pub(crate) deduction: Deduction<M>,
    /// How many deductions that technique had open.
    pub(crate) open: Option<u32>,
}

/// Deduces from `state` until the puzzle is won or no technique finds anything. Returns the steps
/// and the state that they end in.
pub(crate) fn climb<L: Logic>(rules: &L, mut state: L::State) -> (Vec<Step<L::Move>>, L::State) {
    let mut steps = Vec::new();
    while !rules.won(&state) {
        let found =
            (0..L::LADDER.len()).find_map(|technique| Some((technique, rules.deduce(technique, &state)?)));
        let Some((technique, deduction)) = found else { break };
        let open = rules.open(technique, &state);
        let mut next = state.clone();
        deduction.moves.iter().for_each(|&mv| rules.apply(&mut next, mv));
        // A deduction that changes nothing would be found again for ever.
        assert!(next != state, "the deduction \"{}\" changed nothing", deduction.reason);
        state = next;
        steps.push(Step { technique, deduction, open });
    }
    (steps, state)
}
