//! The [`Rules`] of an adventure, which the solver, `replay` and a player share.

use super::adventure::{Adventure, Move, Origin, Room, Step};
use super::state::State;
use crate::game::{Key, Picture, Rules, Story};

impl Rules for Adventure {
    type State = State;
    type Move = Move;

    fn start(&self) -> State {
        self.start.clone()
    }

    fn moves(&self, state: &State, moves: &mut Vec<Move>) {
        for actor in 0..self.characters.len() {
            let here = self.room_of(state, actor);
            let Room { exits, actions, .. } = &self.rooms[here];
            let allowed = |&&step: &&usize| self.allows(state, actor, &self.steps[step]);
            moves.extend(actions.iter().filter(allowed).map(|&step| Move::step(actor, step)));
            // Exits are sorted by destination, and several to one room count as one move.
            let mut last = None;
            for &exit in exits.iter().filter(allowed) {
                if last.replace(self.steps[exit].origin) != Some(self.steps[exit].origin) {
                    moves.push(Move::step(actor, exit));
                }
            }
            for (to, _) in self.rooms_of(state).enumerate().filter(|&(to, room)| to != actor && room == here)
            {
                let held = self.items.iter().filter(|&&item| self.holder(state, item) == Some(actor));
                moves.extend(held.map(|&item| Move::give(item, to)));
            }
        }
    }

    #[inline]
    fn play(&self, state: &State, mv: Move) -> State {
        let mut next = state.clone();
        self.apply(&mut next, mv);
        next
    }

    #[inline]
    fn won(&self, state: &State) -> bool {
        self.all_hold(state, None, &self.goal)
    }

    fn text(&self, state: &State, mv: Move) -> String {
        let name = |character: usize| &self.characters[character].name;
        match mv {
            Move::Step { actor, step } => match &self.steps[step as usize] {
                Step { origin: Origin::Signal, text, .. } => format!("signal: {text}"),
                Step { text, .. } => format!("{}: {text}", name(actor.into())),
            },
            Move::Give { item, to } => {
                let giver = self.holder(state, item as usize).expect("only a held item is given");
                format!("{}: give {} to {}", name(giver), self.things[item as usize].name, name(to.into()))
            }
        }
    }

    /// Signals can be played too, so that every path that a proof prints can be replayed.
    fn parse(&self, state: &State, text: &str) -> Option<Move> {
        if let Some(name) = text.strip_prefix("signal: ") {
            return self.signal(state, name);
        }
        let mut moves = Vec::new();
        self.moves(state, &mut moves);
        moves.into_iter().find(|&mv| self.text(state, mv) == text)
    }

    #[inline]
    fn key(&self, state: &State, key: &mut Key) {
        key.extend(state.words());
    }

    fn broken(&self, state: &State, names: &mut Vec<String>) {
        let broken = self.invariants.iter().filter(|never| self.all_hold(state, None, &never.tests));
        names.extend(broken.map(|never| never.name.clone()));
    }

    /// The step's text without its actor, so that softlocks are grouped by step.
    fn cause(&self, state: &State, mv: Move) -> String {
        let Move::Step { step, .. } = mv else { return self.text(state, mv) };
        let Step { text, origin, .. } = &self.steps[step as usize];
        match *origin {
            Origin::Exit { from, .. } => format!("{text} from {}", self.rooms[from].name),
            Origin::Action(_) => text.clone(),
            Origin::Signal => self.text(state, mv),
        }
    }

    fn story(&self) -> Option<Story> {
        Some(Story { warnings: self.warnings(), ..self.plot.clone() })
    }

    fn reached(&self, state: &State, goal: &str) -> bool {
        self.goals.iter().any(|watch| watch.name == goal && self.all_hold(state, None, &watch.tests))
    }

    fn checkpoint(&self, name: &str) -> Option<State> {
        self.checkpoints.iter().find(|written| written.name == name).map(|written| written.state.clone())
    }

    fn signal(&self, _state: &State, name: &str) -> Option<Move> {
        let &step = self.signals.iter().find(|&&step| self.steps[step].text == name)?;
        Some(Move::step(self.steps[step].by.unwrap_or(0), step))
    }

    fn hint_key(&self, state: &State) -> Option<String> {
        Some(self.lines(state).join("; "))
    }

    fn draw(&self, state: &State) -> Option<String> {
        Some(self.lines(state).join("\n"))
    }

    fn picture(&self, state: &State) -> Option<Picture> {
        Some(self.map(state))
    }

    fn clicks(&self, _state: &State, mv: Move) -> Vec<String> {
        let Move::Step { actor, step } = mv else { return Vec::new() };
        let place = match self.steps[step as usize] {
            Step { origin: Origin::Exit { to, .. }, .. } => self.room_tag(to),
            Step { room: Some(room), .. } if self.actions_drawn_in(room).any(|it| it == step as usize) => {
                self.action_tag(&self.steps[step as usize])
            }
            _ => return Vec::new(),
        };
        let who = (self.characters.len() > 1).then(|| self.character_tag(actor.into()));
        who.into_iter().chain([place]).collect()
    }
}
