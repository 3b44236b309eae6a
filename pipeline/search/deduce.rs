//! Solving a logic puzzle as a person would: at every step, with the easiest technique that applies.

use crate::game::{Deduction, Limit, Logic, Meter, Metrics, Rules};

/// One deduction that was made.
pub(crate) struct Step<M> {
    pub(crate) technique: usize,
    pub(crate) deduction: Deduction<M>,
    /// How many deductions that technique had open.
    pub(crate) open: Option<u32>,
}

/// Rules that can be solved by deduction: a game's own [`Logic`], or a puzzle of cells and rules.
pub(crate) trait Deduce: Rules {
    /// The deductions from `from`, as far as they go. `win` is a line that wins from there, and `unique`
    /// says whether that is the only solution. It fails only if the time runs out.
    fn steps(
        &self,
        from: Self::State,
        win: &[Self::Move],
        unique: Option<bool>,
        meter: &mut Meter,
    ) -> Result<Vec<Step<Self::Move>>, Limit>;

    /// Sets the metrics of these steps that not every logic game has.
    fn measure_steps(_steps: &[Step<Self::Move>], _metrics: &mut Metrics) {}

    /// The tags of the shapes that force a step, given the state before it. See [`Logic::forcing`].
    fn forcing_tags(&self, state: &Self::State, moves: &[Self::Move], reason: &str) -> Vec<String>;

    /// See [`Logic::advice`].
    fn advise(&self, stuck: &Self::State) -> Option<String>;
}

impl<L: Logic> Deduce for L {
    fn steps(
        &self,
        from: L::State,
        _: &[L::Move],
        _: Option<bool>,
        meter: &mut Meter,
    ) -> Result<Vec<Step<L::Move>>, Limit> {
        Ok(deduce_in_time(self, from, meter)?.0)
    }

    fn forcing_tags(&self, state: &L::State, _: &[L::Move], reason: &str) -> Vec<String> {
        let made = easiest(self, state).filter(|(_, deduction)| deduction.reason == reason);
        made.map_or_else(Vec::new, |(technique, _)| self.forcing(technique, state))
    }

    fn advise(&self, stuck: &L::State) -> Option<String> {
        self.advice(stuck)
    }
}

/// The first technique that finds anything, and what it finds.
fn easiest<L: Logic>(rules: &L, state: &L::State) -> Option<(usize, Deduction<L::Move>)> {
    (0..L::LADDER.len()).find_map(|technique| Some((technique, rules.deduce(technique, state)?)))
}

type Deduced<L> = (Vec<Step<<L as Rules>::Move>>, <L as Rules>::State);

/// Deduces from `state` until the puzzle is won or no technique finds anything. Returns the steps
/// and the state that they end in. It fails only if the time runs out.
fn deduce_in_time<L: Logic>(rules: &L, mut state: L::State, meter: &mut Meter) -> Result<Deduced<L>, Limit> {
    let mut steps: Vec<Step<L::Move>> = Vec::new();
    while !rules.won(&state) {
        meter.spend(0)?;
        let Some((technique, deduction)) = easiest(rules, &state) else { break };
        let open = rules.open(technique, &state);
        // A deduction that changes nothing would be found again for ever. Only a repeat pays for the check.
        let is_repeat = steps.last().is_some_and(|last| last.deduction.reason == deduction.reason);
        let before = is_repeat.then(|| state.clone());
        deduction.moves.iter().for_each(|&mv| rules.apply(&mut state, mv));
        assert!(before.as_ref() != Some(&state), "the deduction \"{}\" changed nothing", deduction.reason);
        steps.push(Step { technique, deduction, open });
    }
    Ok((steps, state))
}

/// The same with no time limit.
#[cfg(test)]
pub(crate) fn deduce<L: Logic>(rules: &L, state: L::State) -> Deduced<L> {
    deduce_in_time(rules, state, &mut Meter::new(crate::game::Limits::default())).unwrap()
}
