use std::collections::BTreeMap;

use super::board::{CLOSED, FLAG, Field, MAX_SIDE, Size, View};
use super::generate::First;
use super::layouts::Layouts;
use super::solve::{Grade, Sweeper};
use super::*;
use crate::game::{Limit, Limits, Logic, Meter, Outcome};
use crate::puzzle::{AnyGame, GameKind, Native, Question};
use crate::search::deduce::deduce;

const GRADES: [Grade; 5] = [Grade::Easy, Grade::Easy, Grade::Medium, Grade::Hard, Grade::Expert];

fn meter() -> Meter {
    Meter::new(Limits::default())
}

fn level(rows: &[&str], first: [usize; 2]) -> Level {
    Level { rows: rows.iter().map(|&row| row.to_owned()).collect(), first }
}

/// A board with mines laid at random, on which the first click is safe and usually a zero.
fn random_board(rng: &mut Rng, width: usize, height: usize, density: f64) -> Board {
    let size = Size { width, height };
    let first = size.cell(rng.below(height), rng.below(width));
    let opening = if rng.chance(0.9) { size.around(first) } else { [first; 8] };
    let mut field = Field::empty(size);
    for cell in size.cells().filter(|cell| *cell != first && !opening.contains(cell)) {
        if rng.chance(density) {
            field.toggle(cell);
        }
    }
    Board { field, first }
}

/// The grade that deduction needs, if it clears the board. Every move is checked on the way.
fn deduced_grade(board: &Board) -> Option<Grade> {
    let (steps, end) = deduce(board, board.start());
    let mut view = board.start();
    for &click in steps.iter().flat_map(|step| &step.deduction.moves) {
        assert!(!board.won(&view));
        assert_eq!(click.flag, board.field.mined(click.cell));
        assert_eq!(board.parse(&view, &board.text(&view, click)), Some(click));
        board.apply(&mut view, click);
    }
    assert!(steps.iter().all(|step| step.open > Some(0)));
    board.won(&end).then(|| steps.iter().map(|step| GRADES[step.technique]).max().unwrap_or(Grade::Easy))
}

fn sweeper_grade(board: &Board) -> Option<Grade> {
    let mut sweeper = Sweeper::new(board.start());
    sweeper.run(&board.field, Grade::Expert, &mut meter()).unwrap().then_some(sweeper.grade)
}

/// Those of `cells` that are safe in every placing of mines on them that gives the numbers shown,
/// and the count if there is one. It shares nothing with the solvers but the board's geometry.
fn brute_safe(view: &View, cells: &[Cell], mines: Option<usize>) -> Vec<Cell> {
    fn place(view: &View, cells: &[Cell], mines: Option<usize>, laid: &mut Vec<Cell>, ever: &mut [bool]) {
        let fits = view.size.cells().filter(|&cell| view.spots[cell].is_number()).all(|number| {
            let count =
                |cells: &[Cell]| view.size.around(number).iter().filter(|at| cells.contains(at)).count();
            (count(laid)..=count(laid) + count(cells)).contains(&view.spots[number].shown.into())
        });
        if !fits || mines.is_some_and(|mines| !(laid.len()..=laid.len() + cells.len()).contains(&mines)) {
            return;
        }
        let Some((&cell, rest)) = cells.split_first() else {
            return laid.iter().for_each(|&cell| ever[cell] = true);
        };
        place(view, rest, mines, laid, ever);
        laid.push(cell);
        place(view, rest, mines, laid, ever);
        laid.pop();
    }
    let mut ever = vec![false; view.spots.len()];
    place(view, cells, mines, &mut Vec::new(), &mut ever);
    cells.iter().copied().filter(|&cell| !ever[cell]).collect()
}

#[test]
fn the_known_cases_match() {
    let game = Native::deduced(Mines, GameKind::BuiltIn);
    for line in include_str!("../../../tests/cases/mines.jsonl").lines() {
        let case: serde_json::Value = serde_json::from_str(line).unwrap();
        let verdict = game.open(&case["level"]).unwrap().solve(&Question::new(Limits::default(), None));
        assert_eq!(verdict.unwrap().guess_free(), case["expect"]["guess_free"].as_bool(), "{line}");
    }
}

#[test]
fn reasoning_proves_exactly_what_brute_force_does() {
    let mut rng = Rng::new(1);
    let mut verdicts = BTreeMap::new();
    for round in 0..1200 {
        let (width, height) = [(4, 4), (5, 4), (2, 8), (6, 3), (9, 1)][round % 5];
        let board = random_board(&mut rng, width, height, 0.25);
        let mut view = board.start();
        while !view.cleared() {
            let mut cells: Vec<Cell> = view.undecided().collect();
            let safe = brute_safe(&view, &cells, Some(board.field.mines));
            let layouts = Layouts::of(&view, &Vec::from_iter(view.live()), &mut meter()).unwrap();
            assert_eq!(layouts.safe_by_count(&view, &mut meter()).unwrap(), safe, "{:?}", board.field.rows());
            cells.retain(|&cell| !view.is_interior(cell));
            let agreed = layouts.agreed().into_iter().filter(|&(_, mine)| !mine).map(|(cell, _)| cell);
            assert_eq!(Vec::from_iter(agreed), brute_safe(&view, &cells, None), "{:?}", board.field.rows());
            let Some(&cell) = safe.first() else { break };
            view.click(cell, &board.field);
        }
        let grade = deduced_grade(&board);
        assert_eq!(grade.is_some(), view.cleared(), "{:?}", board.field.rows());
        *verdicts.entry(grade).or_insert(0) += 1;
    }
    assert_eq!(verdicts.len(), 5, "{verdicts:?}");
}

#[test]
fn the_mine_count_is_followed_past_one_word() {
    // Seventy mines are each in one of two cells, and two more cells are seen by no number.
    for (hidden, safe) in [(0, 2), (1, 0)] {
        let size = Size { width: 107, height: 7 };
        let (mut field, interior) = (Field::empty(size), [size.cell(0, 106), size.cell(6, 106)]);
        let mut closed = interior.to_vec();
        for (row, column) in [1, 4].into_iter().flat_map(|row| (0..35).map(move |pair| (row, 3 * pair))) {
            field.toggle(size.cell(row, column));
            closed.extend([size.cell(row, column), size.cell(row, column + 1)]);
        }
        interior[..hidden].iter().for_each(|&cell| field.toggle(cell));
        let mut view = View::new(size, field.mines);
        // Only one number under each pair is shown. The other cells become flags, without changing the
        // mine counter or the numbers, so that they prove nothing.
        for cell in size.cells().filter(|cell| !closed.contains(cell)) {
            let [row, column] = size.place(cell);
            let shown = [2, 5].contains(&row) && column % 3 == 0 && column < 105;
            view.show(cell, if shown { field.under(cell) } else { 0 });
            if !shown {
                view.spots[cell].shown = FLAG;
            }
        }
        let layouts = Layouts::of(&view, &Vec::from_iter(view.live()), &mut meter()).unwrap();
        assert_eq!(layouts.safe_by_count(&view, &mut meter()).unwrap(), interior[..safe]);
    }
}

#[test]
fn the_sweeper_and_the_techniques_agree_on_grades() {
    let mut rng = Rng::new(2);
    let mut verdicts = BTreeMap::new();
    for round in 0..500 {
        let (width, height) = [(9, 9), (16, 12), (7, 14)][round % 3];
        let board = random_board(&mut rng, width, height, 0.19);
        let grade = deduced_grade(&board);
        assert_eq!(sweeper_grade(&board), grade, "{:?}", board.field.rows());
        *verdicts.entry(grade).or_insert(0) += 1;
    }
    assert_eq!(verdicts.len(), 5, "{verdicts:?}");
}

#[test]
fn generated_boards_need_no_guess_and_have_the_grade_asked_for() {
    let asked = [Grade::Easy, Grade::Medium, Grade::Hard, Grade::Expert].map(Some);
    let small = asked.map(|grade| Params { width: 9, height: 9, mines: 14, grade, first: First::Center });
    let dense = Params { width: 30, height: 16, mines: 130, ..Params::default() };
    for params in small.iter().chain([&dense, &Params::default()]) {
        for seed in 0..12 {
            let board = Mines.generate(params, &mut Rng::new(seed)).unwrap().board().unwrap();
            let grade = deduced_grade(&board).unwrap();
            assert_eq!((board.field.mines, params.grade.unwrap_or(grade)), (params.mines, grade));
            assert!(board.field.under(board.first) == 0 && !board.won(&board.start()));
        }
    }
}

#[test]
fn a_board_that_cannot_be_made_is_not_dealt() {
    let params = Params { width: 6, height: 6, mines: 1, grade: Some(Grade::Hard), ..Params::default() };
    assert_eq!(Mines.generate(&params, &mut Rng::new(1)), None);
    for mines in 1..=15 {
        let params = Params { width: 5, height: 5, mines, ..Params::default() };
        let level = Mines.generate(&params, &mut Rng::new(1));
        assert!(level.is_none_or(|level| deduced_grade(&level.board().unwrap()).is_some()));
    }
    assert_eq!(Params { mines: 247, ..Params::default() }.check().unwrap_err().key.unwrap(), "mines");
}

#[test]
fn a_spent_limit_is_no_verdict() {
    let board = level(&["..", "..", "..", "*."], [0, 0]).board().unwrap();
    let stuck = deduce(&board, board.start()).1;
    let solve =
        |states| board.solve(&stuck, None, &mut Meter::new(Limits::default().with_states(states))).unwrap();
    assert_eq!(solve(3).outcome, Outcome::Unknown(Limit::States));
    assert!(matches!(solve(100).outcome, Outcome::Won { line, .. } if line.len() == 1));
    assert_eq!(solve(100).unique, None);
    assert!(board.advice(&stuck).unwrap().contains("│ ? ? │"));
}

#[test]
fn where_deduction_gives_up_so_does_the_solver() {
    // Numbers on a lattice depend on each other in two dimensions, so the graph of layouts gets huge.
    let size = Size { width: 61, height: 61 };
    let with_parity =
        |parity| size.cells().filter(move |&cell| size.place(cell).map(|at| at % 2) == [parity; 2]);
    let mut field = Field::empty(size);
    with_parity(0).for_each(|cell| field.toggle(cell));
    let mut view = View::new(size, field.mines);
    with_parity(1).for_each(|cell| view.click(cell, &field));
    let board = Board { field, first: size.cell(1, 1) };
    assert!(board.deduce(4, &view).is_none());
    let answer = board.solve(&view, None, &mut Meter::new(Limits::default().with_states(u64::MAX)));
    assert_eq!(answer.unwrap().outcome, Outcome::Unknown(Limit::States));
}

#[test]
fn a_first_click_on_a_mine_is_impossible() {
    let board = level(&["*"], [0, 0]).board().unwrap();
    assert_eq!(board.solve(&board.start(), None, &mut meter()).unwrap().outcome, Outcome::Impossible);
    assert!(!board.won(&board.start()));
}

#[test]
fn wrong_flags_break_nothing() {
    let mut rng = Rng::new(3);
    for _ in 0..300 {
        let board = random_board(&mut rng, 6, 6, 0.2);
        let mut view = board.start();
        for cell in view.size.cells() {
            if view.spots[cell].shown == CLOSED && rng.chance(0.2) {
                view.show(cell, FLAG);
            }
        }
        deduce(&board, view.clone());
        let Outcome::Won { line, .. } = board.solve(&view, None, &mut meter()).unwrap().outcome else {
            panic!("flags are only notes")
        };
        assert!(line.iter().fold(view, |view, &click| board.play(&view, click)).cleared());
    }
}

#[test]
fn a_turned_board_with_the_same_opening_is_the_same_level() {
    let identity = |rows, first| Mines.identity(&level(rows, first)).unwrap();
    let board = identity(&["...*.", ".....", "....*"], [0, 0]);
    assert_eq!(board, identity(&["*..", "..*", "...", "...", "..."], [3, 1]));
    assert_ne!(board, identity(&["...*.", ".....", "....*"], [0, 4]));
}

#[test]
fn text_grids_are_read_and_their_faults_placed() {
    let read = |text: &str| crate::games::testing::read_file::<Level>(&FORMATS, text).unwrap();
    let boards = read("# Two boards\r\n. 1 * 1\r\no . . .\r\n\r\n\r\nxo\r\n").unwrap();
    assert_eq!(boards, [(2, level(&["..*.", "...."], [1, 0])), (6, level(&["*."], [0, 1]))]);
    let faults = [
        ("o.\n...", 2, "3 cells"),
        ("..\n*.", 1, "first click"),
        ("o.\n#.", 2, "'#'"),
        ("o..\n#.F\n...", 2, "'#'"),
        ("o.\n2*", 2, "make it 1"),
    ];
    for (text, line, cause) in faults {
        let invalid = read(text).unwrap_err();
        assert!(invalid.line == Some(line) && invalid.cause.contains(cause), "{invalid:?}");
    }
    assert!(crate::games::testing::read_file::<Level>(&FORMATS, "{}").is_none());
}

#[test]
fn bad_levels_are_refused() {
    let wide = ".".repeat(MAX_SIDE + 1);
    let bad =
        [level(&[], [0, 0]), level(&[&wide], [0, 0]), level(&["..", "."], [0, 0]), level(&["é"], [0, 0])];
    assert!(bad.iter().all(|level| level.board().err().unwrap().key.unwrap() == "rows"));
    assert_eq!(level(&[".."], [1, 0]).board().err().unwrap().key.unwrap(), "first");
}

#[test]
fn only_a_hopeless_density_is_refused() {
    let is_refused =
        |side, mines| Mines.check(&Params { width: side, height: side, mines, ..Params::default() }).is_err();
    assert!(is_refused(128, 8000) && is_refused(64, 3000));
    assert!(!is_refused(128, 6600) && !is_refused(128, 16_134) && !is_refused(32, 700));
}

#[test]
fn a_hint_after_wrong_flags_names_them_and_still_wins() {
    let (game, mut rng) = (crate::games::Games::built_in().find("mines").unwrap(), Rng::new(5));
    for round in 0..60 {
        let board = random_board(&mut rng, 7, 6, 0.15);
        let (size, start) = (board.field.size, board.start());
        let mut safe: Vec<_> = size
            .cells()
            .filter(|&cell| start.spots[cell].shown == CLOSED && !board.field.mined(cell))
            .collect();
        rng.shuffle(&mut safe);
        let wrong: Vec<_> = safe.iter().take(1 + round % 3).map(|&cell| size.name(cell)).collect();
        let level = serde_json::json!(Level { rows: board.field.rows(), first: size.place(board.first) });
        let question = Question {
            after: wrong.iter().map(|cell| format!("{cell}F")).collect(),
            ..Question::new(Limits::default(), None)
        };
        // A solution has been replayed to a win before it is returned.
        let solution = game.open(&level).unwrap().solve(&question).unwrap().solution.unwrap();
        assert!(
            wrong.iter().all(|cell| solution[0].contains(cell) && solution[0].contains("wrong")),
            "{level} {solution:?}"
        );
    }
}
