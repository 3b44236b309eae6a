//! What the game reads and what it says.

use super::*;

const GRID: &str = "53..7....6..195....98....6.8...6...34..8.3..17...2...6.6....28....419..5....8..79";

fn read(text: &str) -> Result<Vec<(usize, String)>, Invalid> {
    let levels =
        crate::games::testing::read_file::<Level>(&formats::FORMATS, text).expect("this is not JSON")?;
    Ok(levels.into_iter().map(|(line, level)| (line, level.grid)).collect())
}

fn rows(write: impl Fn(&str) -> String) -> String {
    (0..9).map(|row| write(&GRID[9 * row..][..9]) + "\n").collect()
}

#[test]
fn every_customary_form_reads_the_same() {
    let fields = |between: &str| {
        rows(|row| {
            row.chars().map(|sign| sign.to_string().replace('.', "")).collect::<Vec<_>>().join(between)
        })
    };
    let barred = rows(|row| format!("|{}|{}|{}|\n|---+---+---|", &row[..3], &row[3..6], &row[6..]));
    for (line, text) in [
        (1, GRID.to_owned()),
        (1, GRID.replace('.', "0")),
        (1, GRID.replace('.', "-")),
        (1, format!("{GRID}  # a name\r\n")),
        (2, format!("id,puzzle,rating\n17,{GRID},2.3\n")),
        (1, rows(str::to_owned)),
        (2, format!("Grid 01\n{}", rows(|row| row.replace('.', "0")))),
        (2, format!("*-----------*\n{barred}")),
        (2, draw::text(&puzzle(GRID).start)),
        (1, rows(|row| format!("{row}\n"))),
        (1, fields(",")),
        (1, fields("\t")),
        (1, fields(",").replace('\n', ",\n")),
        (1, fields("\",\"").lines().map(|row| format!("\"{row}\"\n")).collect()),
        (2, format!("id,solution,puzzle\n17,{},{GRID}\n", GRID.replace('.', "1"))),
        (2, format!("[Hard]\n{GRID}\n")),
        (1, rows(|row| row.replace('.', "-"))),
        (3, format!("#AAn author\n#D123456789\n{}", rows(str::to_owned))),
        (2, format!("[Puzzle]\n{}[State]\n{}", rows(str::to_owned), rows(|row| row.replace('.', "1")))),
    ] {
        assert_eq!(read(&text), Ok(vec![(line, GRID.to_owned())]), "{text}");
    }
    let several = read(&format!("{GRID}\n\n{}\n{GRID}", rows(str::to_owned))).unwrap();
    assert_eq!(several.iter().map(|(line, _)| *line).collect::<Vec<_>>(), [1, 3, 13]);
    for json in ["{\"grid\": \"\"}", " [\n{}]", "[]"] {
        assert!(crate::games::testing::read_file::<Level>(&formats::FORMATS, json).is_none());
    }
}

#[test]
fn a_bad_file_is_refused_at_its_line() {
    let eight_rows = &rows(str::to_owned)[..80];
    for (text, line, cause) in [
        (format!("{GRID}\n{}", &GRID[1..]), 2, "80 cells"),
        (format!("{GRID}\no{}", &GRID[1..]), 2, "'o' is not a cell"),
        (format!("{},{}", &GRID[1..], GRID.replace('.', "1")), 1, "80 cells"),
        (format!("\n{eight_rows}"), 2, "8 rows"),
        (format!("{eight_rows}{GRID}"), 1, "8 rows"),
        (format!("{eight_rows}\n{}", rows(str::to_owned)), 1, "8 rows"),
        (format!("123456789\n{}\n", rows(str::to_owned)).repeat(9), 10, "1 rows"),
        (format!("{GRID} {}", GRID.replace('5', ".").replacen('3', "2", 1)), 1, "more than one puzzle"),
        (format!("{GRID} {}", &GRID[1..]), 1, "80 cells"),
        (format!("{} {},{}", &GRID[..40], &GRID[40..], GRID.replace('.', "1")), 1, "in pieces"),
        (format!("{GRID}\n[{GRID}]"), 2, "'[' is not a cell"),
    ] {
        let refusal = read(&text).unwrap_err();
        assert!(refusal.line == Some(line) && refusal.cause.contains(cause), "{refusal:?}");
    }
    assert!(read("# nothing\n").is_err());
    let refusal = |grid: &str| level::givens(grid).unwrap_err().cause;
    assert!(refusal("123").contains("not 3"));
    assert!(refusal(&GRID.replacen('6', "é", 1)).contains("'é' in r2c1"));
}

#[test]
fn notes_say_what_is_wrong() {
    let note = |start: &str| solve(&puzzle(&format!("{start:.<81}"))).note.unwrap();
    assert_eq!(note("5.........5"), "box 1 has two 5s, in r1c1 and r2c2");
    assert_eq!(note("12345678.........9"), "no digit fits in r1c9");
    assert_eq!(note("123456..........9"), "row 1 has no place for a 9");
    assert_eq!(
        note("53467891267219534819834256785976.42.42685.79.713924856961537284287419635345286179"),
        "two solutions differ in r4c6 (1 or 3), r4c9 (3 or 1), r5c6 (3 or 1) and r5c9 (1 or 3)"
    );
}

#[test]
fn moves_parse_when_legal_and_can_be_clicked() {
    let puzzle = puzzle(GRID);
    let grid = puzzle.play(&puzzle.start, puzzle.parse(&puzzle.start, "r1c3-2").unwrap());
    assert_eq!(puzzle.hint_key(&grid), Some(format!("{GRID} r1c3-2")));
    for text in ["r1c3=2", "r1c3-2", "r1c1=5", "r1c3=5", "r0c3=1", "r1c3=0", "r1c3=1 ", ""] {
        assert_eq!(puzzle.parse(&grid, text), None, "{text}");
    }
    let tags: BTreeSet<_> =
        puzzle.picture(&grid).unwrap().shapes.into_iter().filter_map(|shape| shape.tag).collect();
    let mut moves = Vec::new();
    puzzle.moves(&grid, &mut moves);
    for &mv in &moves {
        assert_eq!(puzzle.parse(&grid, &puzzle.text(&grid, mv)), Some(mv));
        let (text, clicks) = (puzzle.text(&grid, mv), puzzle.clicks(&grid, mv));
        let (cell, key) = (text[..4].to_owned(), format!("key:{}", &text[5..]));
        assert!(tags.contains(&cell) && clicks.ends_with(&[cell, key]));
        assert_eq!(clicks[0] == "tool:strike", text.contains('-'));
    }
    assert!(moves.len() > 200);
}

#[test]
fn the_cells_that_force_a_single_rule_out_every_other_choice() {
    use crate::game::Logic;
    use crate::games::sudoku::grid::{PEERS, Unit, cell_name};

    let (puzzle, mut seen) = (puzzle(GRID), [0; 3]);
    let mut grid = puzzle.start;
    while grid.empty != 0 {
        for (technique, seen) in seen.iter_mut().enumerate() {
            let Some(step) = puzzle.deduce(technique, &grid) else { continue };
            let (tags, text, written) =
                (puzzle.forcing(technique, &grid), puzzle.text(&grid, step.moves[0]), grid.digits());
            let marked = (0..81)
                .filter(|&cell| tags.contains(&cell_name(cell)))
                .fold(0_u128, |all, cell| all | 1 << cell);
            let (cell, digit) = (
                (0..81).find(|&cell| text.starts_with(&cell_name(cell))).unwrap(),
                text[5..].parse::<usize>().unwrap() - 1,
            );
            let is_ruled_out = |cell: usize, digit: usize| written[digit] & marked & PEERS[cell] != 0;
            match (0..27).map(Unit).find(|unit| tags.contains(&unit.to_string())) {
                Some(unit) => assert!((0..9).map(|at| unit.cell(at)).all(|other| other == cell
                    || grid.empty >> other & 1 == 0
                    || is_ruled_out(other, digit))),
                None => assert!((0..9).all(|other| other == digit || is_ruled_out(cell, other))),
            }
            *seen += 1;
        }
        grid = puzzle
            .play(&grid, (0..3).find_map(|technique| puzzle.deduce(technique, &grid)).unwrap().moves[0]);
    }
    assert!(seen.iter().all(|&times| times > 10), "{seen:?}");
}
