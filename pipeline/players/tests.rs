//! Each way of judging a move, on games so small that the pass rate can be worked out by hand.

use super::dumb::{Dumb, Habit};
use super::imperfect::Imperfect;
use super::judge::Judge;
use super::runs::Runs;
use crate::game::{Limits, Rng, Rules};
use crate::search::Local;

const WIN: usize = 99;
/// A room with no doors.
const TRAP: usize = 98;
/// A door that leads to the win if the prize is behind it, and otherwise to the trap.
const LEFT: usize = 96;
const RIGHT: usize = 97;

/// Rooms joined by doors. A state is a room, and the door that hides the prize.
#[derive(Default)]
struct Rooms {
    doors: Vec<Vec<usize>>,
    /// How each room looks, as the game's `appeal` or as its `progress`.
    appeal: Vec<i64>,
    progress: Vec<i64>,
    hides_the_prize: bool,
}

impl Rules for Rooms {
    type State = (usize, usize);
    type Move = usize;

    fn start(&self) -> Self::State {
        (0, LEFT)
    }
    fn moves(&self, &(room, _): &Self::State, moves: &mut Vec<usize>) {
        moves.extend(0..self.doors.get(room).map_or(0, Vec::len));
    }
    fn play(&self, &(room, prize): &Self::State, door: usize) -> Self::State {
        match self.doors[room][door] {
            to @ (LEFT | RIGHT) => (if to == prize { WIN } else { TRAP }, prize),
            to => (to, prize),
        }
    }
    fn won(&self, state: &Self::State) -> bool {
        state.0 == WIN
    }
    fn text(&self, _: &Self::State, door: usize) -> String {
        door.to_string()
    }
    fn appeal(&self, _: &Self::State, _: usize, next: &Self::State) -> Option<i64> {
        (!self.appeal.is_empty()).then(|| self.appeal.get(next.0).copied().unwrap_or(0))
    }
    fn progress(&self, state: &Self::State) -> Option<i64> {
        (!self.progress.is_empty()).then(|| self.progress.get(state.0).copied().unwrap_or(0))
    }
    fn guess(&self, &(room, _): &Self::State, rng: &mut Rng) -> Option<Self::State> {
        self.hides_the_prize.then(|| (room, [LEFT, RIGHT][rng.below(2)]))
    }
}

fn rooms(doors: &[&[usize]]) -> Rooms {
    Rooms { doors: doors.iter().map(|doors| doors.to_vec()).collect(), ..Rooms::default() }
}

fn runs() -> Runs {
    Runs { count: 4000, seed: 1, budget: None, patience: 100, undos: 0, limits: Limits::default() }
}

fn judge(space: &Local<Rooms>) -> Judge<'_, Local<Rooms>> {
    let root = space.0.start();
    Judge::new(space, &root).unwrap().with_distances(&root, &[], None, Limits::default()).unwrap()
}

/// A rate of 0 or 1 must be exact, and any other within four standard errors.
#[track_caller]
fn assert_rate(game: Rooms, error_rate: f64, runs: Runs, expected: f64) {
    let space = Local(game);
    let results =
        runs.play(&space, &space.0.start(), &mut Imperfect::new(judge(&space), error_rate)).unwrap();
    let rate = results.iter().flatten().count() as f64 / f64::from(runs.count);
    let error = (expected * (1.0 - expected) / f64::from(runs.count)).sqrt();
    assert!((rate - expected).abs() <= 4.0 * error, "{rate} in place of {expected}");
}

#[test]
fn appeal_decides_and_an_error_is_any_move() {
    // Room 1 is a dead end, and room 2 leads to the win.
    let fork = |appeal: &[i64]| Rooms { appeal: appeal.to_vec(), ..rooms(&[&[1, 2], &[], &[WIN]]) };
    assert_rate(fork(&[0, 1, 5]), 0.0, runs(), 1.0);
    assert_rate(fork(&[0, 5, 1]), 0.0, runs(), 0.0);
    // It errs 3 times in 10, and half of its errors take each door.
    assert_rate(fork(&[0, 1, 5]), 0.3, runs(), 0.85);
    assert_rate(fork(&[0, 5, 1]), 0.3, runs(), 0.15);
}

#[test]
fn ties_are_random_and_a_win_beats_any_appeal() {
    assert_rate(
        Rooms { appeal: vec![0, 5, 5, 5, 1], ..rooms(&[&[1, 2, 3, 4], &[], &[WIN], &[], &[WIN]]) },
        0.0,
        runs(),
        1.0 / 3.0,
    );
    assert_rate(Rooms { appeal: vec![0, 9], ..rooms(&[&[1, WIN], &[]]) }, 0.0, runs(), 1.0);
}

#[test]
fn it_goes_somewhere_new_however_good_the_way_back_looks() {
    let game = Rooms { appeal: vec![9, 5, 1], ..rooms(&[&[1], &[0, 2], &[1, 0, WIN]]) };
    assert_rate(game, 0.0, Runs { patience: 3, ..runs() }, 1.0);
}

#[test]
fn with_progress_it_looks_two_moves_ahead_and_no_further() {
    // Room 1 looks better than room 2. What counts is room 3 against room 4, and only 4 wins.
    let game = |progress: &[i64]| Rooms {
        progress: progress.to_vec(),
        ..rooms(&[&[1, 2], &[3], &[4], &[TRAP], &[WIN]])
    };
    assert_rate(game(&[0, 9, 1, 2, 3]), 0.0, runs(), 1.0);
    assert_rate(game(&[0, 1, 9, 3, 2]), 0.0, runs(), 0.0);
    // Where those are equal, the first room decides.
    assert_rate(game(&[0, 1, 2, 3, 3]), 0.0, runs(), 1.0);
    // It sees that a room has no doors.
    assert_rate(
        Rooms { progress: vec![0, 9, 1, 1], ..rooms(&[&[1, 2], &[], &[3], &[WIN]]) },
        0.0,
        runs(),
        1.0,
    );
}

#[test]
fn where_something_is_hidden_it_plans_on_a_guess_and_cannot_peek() {
    // It finds its way past the first fork, and then has even odds.
    let doors: &[&[usize]] = &[&[1, 2], &[TRAP], &[3], &[LEFT, RIGHT]];
    assert_rate(Rooms { hides_the_prize: true, ..rooms(doors) }, 0.0, runs(), 0.5);
    assert_rate(Rooms { hides_the_prize: true, appeal: vec![0, 0, 1], ..rooms(doors) }, 0.0, runs(), 0.5);
    assert_rate(rooms(doors), 0.0, runs(), 1.0);
}

#[test]
fn with_six_methods_a_fork_is_clear_near_the_win_and_blurred_far_from_it() {
    let fork_at = |distance: usize| {
        let corridor = (1..distance).map(|room| vec![if room + 1 == distance { WIN } else { room + 1 }]);
        Rooms { doors: [vec![TRAP, 1]].into_iter().chain(corridor).collect(), ..Rooms::default() }
    };
    assert_rate(fork_at(2), 0.0, runs(), 1.0);
    // The doors look 19 ± 2.48 and 21 ± 2.72 moves from the win. The trap looks nearer in a corner
    // of that rectangle, a triangle whose sides are 2.48 + 2.72 - 2 long.
    assert_rate(fork_at(20), 0.0, runs(), 1.0 - (3.2 * 3.2 / 2.0) / (4.96 * 5.44));
}

#[test]
fn undo_the_budget_and_patience_each_count_as_they_should() {
    // The two best-looking doors of three are dead ends, and the win is two moves away.
    let game = || Rooms { appeal: vec![0, 9, 8, 1], ..rooms(&[&[1, 2, 3], &[], &[], &[WIN]]) };
    assert_rate(game(), 0.0, Runs { undos: 1, ..runs() }, 0.0);
    // An undo gives its move back to the budget, but takes a turn.
    assert_rate(game(), 0.0, Runs { undos: 2, budget: Some(2), patience: 6, ..runs() }, 1.0);
    assert_rate(game(), 0.0, Runs { undos: 2, patience: 5, ..runs() }, 0.0);
    assert_rate(game(), 0.0, Runs { undos: 2, budget: Some(1), ..runs() }, 0.0);
    assert_rate(game(), 1.0, runs(), 1.0 / 3.0);
}

#[test]
fn each_dumb_bot_keeps_to_its_habit() {
    let wins = |game: Rooms| {
        let space = Local(game);
        [Habit::First, Habit::Last, Habit::Greedy].map(|habit| {
            let player = &mut Dumb { habit, judge: &mut judge(&space), played: Vec::new() };
            Runs { count: 1, ..runs() }.play(&space, &space.0.start(), player).unwrap()[0].is_some()
        })
    };
    let doors = |first: [usize; 3]| rooms(&[&first, &[], &[], &[WIN]]);
    assert_eq!(wins(doors([3, 1, 2])), [true, false, true]);
    assert_eq!(wins(doors([1, 3, 2])), [false, false, true]);
    assert_eq!(wins(Rooms { appeal: vec![0, 9, 0, 1], ..doors([1, 2, 3]) }), [false, true, false]);
}
