//! Every answer that a puzzle gives, held against a brute force on random state graphs.

use std::collections::BTreeSet;

use super::probe::Probe;
use super::question::{Question, Strategy};
use super::verdict::{Status, Verdict};
use super::wording::headline;
use crate::curve::MeasureSettings;
use crate::game::{LOST, Limits, Metrics, Rng};
use crate::games::maze::{Maze, game};
use crate::search::brute;
use crate::steps::analyze::{Analyzer, BotRuns};

/// Each room's true distance to the win.
fn distances(maze: &Maze) -> Vec<Option<u32>> {
    let mut far = vec![None; maze.doors.len()];
    far[maze.doors.len() - 1] = Some(0);
    for _ in 0..far.len() {
        for room in 0..far.len() - 1 {
            far[room] = maze.doors[room].iter().filter_map(|&to| far[to]).min().map(|moves| moves + 1);
        }
    }
    far
}

/// Every other maze has a bound, which is admissible but seldom consistent; two in three, a budget.
fn mazes(count: u32) -> impl Iterator<Item = Maze> {
    (0..count).map(|seed| {
        let mut rng = Rng::new(seed);
        let mut maze = Maze::random(2 + rng.below(14), &mut rng);
        if seed % 2 == 1 {
            let bound = |far: Option<u32>| {
                far.map_or([0, 3, LOST][rng.below(3)], |far| rng.below(far as usize + 1) as u32)
            };
            maze.bounds = distances(&maze).into_iter().map(bound).collect();
        }
        maze.budget = (seed % 3 > 0).then(|| rng.below(9) as u32);
        maze
    })
}

fn ask(maze: &Maze, question: impl FnOnce(Question) -> Question) -> Verdict {
    game(false)
        .open(&maze.json())
        .unwrap()
        .solve(&question(Question::new(Limits::default(), maze.budget)))
        .unwrap()
}

fn can_win(far: Option<u32>, left: Option<u32>) -> bool {
    far.is_some_and(|far| far <= left.unwrap_or(u32::MAX))
}

/// The room that moves lead to, and the moves left there.
fn walk(maze: &Maze, moves: &[String]) -> (usize, Option<u32>) {
    let room = moves.iter().fold(0, |room, mv| {
        maze.doors[room][mv.strip_prefix(&format!("{room}.")).unwrap().parse::<usize>().unwrap()]
    });
    (room, maze.budget.map(|budget| budget - moves.len() as u32))
}

fn won_mazes(count: u32) -> impl Iterator<Item = (Maze, Vec<String>)> {
    mazes(count).filter_map(|maze| ask(&maze, |it| it).solution.map(|solution| (maze, solution)))
}

#[test]
fn the_solver_finds_the_true_optimum() {
    for maze in mazes(1500) {
        assert_eq!(brute::check(maze.clone(), 100).unwrap(), distances(&maze)[0]);
    }
}

#[test]
fn a_limit_or_a_narrow_beam_never_makes_a_verdict_false() {
    let mut seen = BTreeSet::new();
    for (maze, states) in mazes(2000).zip((0..14).cycle()) {
        let (far, limits) = (distances(&maze)[0], Limits::default().with_states(states));
        for prove in [false, true] {
            let verdict = ask(&maze, |question| Question { limits, prove, beam_width: 1, ..question });
            assert!(verdict.states <= states);
            assert!(verdict.shortest.is_none() || verdict.shortest == far, "{maze:?}");
            match verdict.status {
                Status::Impossible => assert!(!can_win(far, maze.budget), "{maze:?}"),
                Status::Truncated => assert!(headline(&verdict).contains("--max-states")),
                status if prove => {
                    assert_eq!(status, ask(&maze, |question| Question { prove, ..question }).status)
                }
                _ => assert!(can_win(far, maze.budget)),
            }
            seen.insert(verdict.status);
        }
    }
    assert_eq!(seen.len(), 4);
}

#[test]
fn a_proof_finds_exactly_the_dead_states_and_a_way_into_each_cause() {
    for maze in mazes(1500) {
        let (far, mut reached) = (distances(&maze), vec![(0, maze.budget)]);
        for next in 0.. {
            let Some(&(room, left)) = reached.get(next) else { break };
            for &to in maze.doors[room].iter().filter(|_| far[room] != Some(0) && left != Some(0)) {
                let state = (to, left.map(|left| left - 1));
                reached.extend((!reached.contains(&state)).then_some(state));
            }
        }
        let dead = reached.iter().filter(|&&(room, left)| !can_win(far[room], left)).count();
        let expected = match dead {
            0 => Status::Solved,
            _ if dead == reached.len() => Status::Impossible,
            _ => Status::Softlocks,
        };
        for strategy in [Strategy::Usual, Strategy::Plain] {
            let verdict = ask(&maze, |question| Question { prove: true, strategy, ..question });
            let census = verdict.census.unwrap();
            assert_eq!((verdict.status, census.dead), (expected, dead as u64), "{maze:?}");
            let softlocks = census.softlocks;
            assert_eq!(softlocks.is_empty(), expected != Status::Softlocks);
            for softlock in softlocks {
                let path = softlock.path;
                let alive = |moves| {
                    let (room, left) = walk(&maze, moves);
                    can_win(far[room], left)
                };
                assert!(alive(&path[..path.len() - 1]) && !alive(&path), "{maze:?}");
                let after = ask(&maze, |question| Question { after: path.clone(), ..question });
                assert_eq!(after.status, Status::Impossible);
            }
        }
    }
}

#[test]
fn an_invariant_is_checked_off_the_winning_line_too() {
    let maze = Maze { doors: vec![vec![2, 1], vec![2], vec![]], cursed: vec![1], ..Maze::default() };
    assert_eq!(ask(&maze, |it| it).status, Status::Solved);
    let verdict = ask(&maze, |question| Question { prove: true, ..question });
    assert_eq!((verdict.status, verdict.broken[0].path[0].as_str()), (Status::Broken, "0.1"));
}

#[test]
fn lines_and_decision_width_match_a_plain_count() {
    fn lines(maze: &Maze, room: usize, left: u32) -> u32 {
        match left.checked_sub(1) {
            _ if room + 1 == maze.doors.len() => 1,
            Some(left) => maze.doors[room].iter().map(|&to| lines(maze, to, left)).sum(),
            None => 0,
        }
    }
    let game = game(false);
    for (maze, solution) in won_mazes(2000) {
        let setup = Analyzer::new(game.as_ref(), MeasureSettings::default(), Limits::default())
            .setup(maze.budget, BotRuns::First);
        let measure = |probe, name| {
            game.open(&maze.json()).unwrap().measure(probe, &solution, &setup).unwrap().get(name)
        };
        if let Some(budget) = maze.budget {
            assert_eq!(
                measure(Probe::Lines, "winning_lines"),
                Some(lines(&maze, 0, budget).min(100).into()),
                "{maze:?}"
            );
        }
        let far = distances(&maze);
        let keeps = |made| {
            let (room, left) = walk(&maze, &solution[..made]);
            maze.doors[room].iter().map(|&to| can_win(far[to], left.map(|left| left - 1))).collect::<Vec<_>>()
        };
        let moves: Vec<_> = (0..solution.len()).flat_map(keeps).collect();
        let width = moves.iter().filter(|&&keeps| keeps).count() as f64 / moves.len() as f64;
        assert_eq!(measure(Probe::Width, "decision_width"), Some(Metrics::round(width)), "{maze:?}");
    }
}

#[test]
fn every_hint_leads_to_a_win_and_every_loss_is_real() {
    let (game, mut losses) = (game(false), 0);
    for (maze, solution) in won_mazes(1000) {
        let setup = Analyzer::new(game.as_ref(), MeasureSettings::default(), Limits::default())
            .setup(maze.budget, BotRuns::First);
        let (hints, far) = (
            game.open(&maze.json()).unwrap().hints(&solution, 2, &setup).unwrap().unwrap(),
            distances(&maze),
        );
        for (key, hint) in &hints {
            let mut numbers = key.split('/').map(|number| number.parse::<u32>().unwrap());
            let (mut room, mut left) = (numbers.next().unwrap() as usize, numbers.next());
            assert_eq!(hint.is_some(), can_win(far[room], left), "{key} in {maze:?}");
            losses += u32::from(hint.is_none());
            for made in (0..).take_while(|_| hint.is_some()) {
                if far[room] == Some(0) {
                    break;
                }
                assert!(made < 50);
                let hint =
                    hints[&left.map_or(room.to_string(), |left| format!("{room}/{left}"))].as_ref().unwrap();
                room = maze.doors[room][hint.split_once('.').unwrap().1.parse::<usize>().unwrap()];
                left = left.map(|left| left - 1);
            }
        }
    }
    assert!(losses > 100);
}
