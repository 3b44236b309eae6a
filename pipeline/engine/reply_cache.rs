//! What an engine answered in a level's last session, so that the next need not ask again.
//!
//! Each probe opens the level afresh, follows the same solution, and mostly maps the same states.
//! As long as a session asks just what the last one did, it reads the answers from here. Keeping
//! the last session open would be simpler, but which state stands for a folded key would then
//! depend on which probes had run.

use super::tables::{Id, NewStates};

/// The most states and moves in the cache, which the memory limit does not count.
const LONGEST: usize = 1 << 21;

/// One call of `expand`: each request's states, and its reply.
pub(super) type Step = Vec<(Vec<Id>, NewStates)>;

#[derive(Default)]
pub(super) struct ReplyCache {
    steps: Vec<Step>,
    /// How many steps this session has taken, and their states and moves.
    taken: usize,
    length: usize,
    /// Whether this session has done something that is not in the cache.
    stopped: bool,
}

impl ReplyCache {
    pub(super) fn rewound(self) -> Self {
        Self { steps: self.steps, ..Self::default() }
    }

    /// The next step, if it expanded just these states.
    pub(super) fn play(&mut self, states: &[Id]) -> Option<Step> {
        let is_same = |step: &&Step| step.iter().flat_map(|(piece, _)| piece).eq(states);
        let step = self.steps.get(self.taken).filter(|_| !self.stopped).filter(is_same)?.clone();
        self.pass(&step);
        Some(step)
    }

    /// Records a step, discarding any cached steps from this point on.
    pub(super) fn record(&mut self, step: Step) {
        self.stopped |= self.length > LONGEST;
        if !self.stopped {
            self.steps.truncate(self.taken);
            self.pass(&step);
            self.steps.push(step);
        }
    }

    pub(super) fn stop(&mut self) {
        self.stopped = true;
    }

    fn pass(&mut self, step: &Step) {
        self.taken += 1;
        self.length += step.iter().map(|(piece, made)| piece.len() + made.next.len()).sum::<usize>();
    }
}
