//! Sudoku done the slow and obvious way, sharing no code with the game.

use std::collections::BTreeSet;

/// For each cell, the digits it may hold, a bit each.
type Marks = [u16; 81];

fn units() -> Vec<Vec<usize>> {
    let unit_of: [fn(usize) -> usize; 3] =
        [|cell| cell / 9, |cell| cell % 9, |cell| cell / 27 * 3 + cell % 9 / 3];
    unit_of
        .iter()
        .flat_map(|of| (0..9).map(move |n| (0..81).filter(|&cell| of(cell) == n).collect()))
        .collect()
}

fn sees(a: usize, b: usize) -> bool {
    a != b && (a / 9 == b / 9 || a % 9 == b % 9 || (a / 27, a % 9 / 3) == (b / 27, b % 9 / 3))
}

/// How many solutions there are, counting to two.
pub(super) fn solutions(grid: &str) -> usize {
    fn count(grid: &mut [u8], used: [[u16; 9]; 3]) -> usize {
        let homes = |cell: usize| [cell / 9, cell % 9, cell / 27 * 3 + cell % 9 / 3];
        let taken = |cell| (0..3).fold(0, |taken, kind| taken | used[kind][homes(cell)[kind]]);
        let Some(cell) =
            (0..81).filter(|&cell| grid[cell] == b'.').max_by_key(|&cell| taken(cell).count_ones())
        else {
            return 1;
        };
        let mut found = 0;
        for digit in (0..9).filter(|digit| taken(cell) >> digit & 1 == 0) {
            let mut used = used;
            (0..3).for_each(|kind| used[kind][homes(cell)[kind]] |= 1 << digit);
            grid[cell] = b'1' + digit;
            found += count(grid, used);
            grid[cell] = b'.';
            if found >= 2 {
                return 2;
            }
        }
        found
    }
    let mut grid = grid.as_bytes().to_vec();
    let mut used = [[0; 9]; 3];
    for cell in (0..81).filter(|&cell| grid[cell] != b'.') {
        if (0..cell).any(|other| grid[other] == grid[cell] && sees(cell, other)) {
            return 0;
        }
        for (kind, home) in [cell / 9, cell % 9, cell / 27 * 3 + cell % 9 / 3].into_iter().enumerate() {
            used[kind][home] |= 1 << (grid[cell] - b'1');
        }
    }
    count(&mut grid, used)
}

/// The first grade whose rules, applied until they change nothing, leave one digit in each cell.
pub(super) fn grade(grid: &str) -> Option<&'static str> {
    let mut marks: Marks = std::array::from_fn(|cell| {
        if grid.as_bytes()[cell] == b'.' { 0o777 } else { 1 << (grid.as_bytes()[cell] - b'1') }
    });
    let units = units();
    for grade in ["easy", "hard", "expert"] {
        loop {
            let before = marks;
            subsets(&mut marks, &units, 1);
            if marks == before && grade != "easy" {
                subsets(&mut marks, &units, 4);
                locked(&mut marks, &units);
            }
            if marks == before && grade == "expert" {
                fish(&mut marks, &units);
                xy_wings(&mut marks);
            }
            if marks == before {
                break;
            }
        }
        if marks.iter().all(|digits| digits.count_ones() == 1) {
            return Some(grade);
        }
    }
    None
}

fn choices(most: u32) -> Vec<u16> {
    (1..512_u16).filter(|choice| choice.count_ones() <= most).collect()
}

fn subsets(marks: &mut Marks, units: &[Vec<usize>], most: u32) {
    for digits in choices(most) {
        for unit in units {
            let size = digits.count_ones() as usize;
            if unit.iter().filter(|&&cell| marks[cell] & !digits == 0).count() == size {
                unit.iter()
                    .for_each(|&cell| marks[cell] &= if marks[cell] & !digits == 0 { !0 } else { !digits });
            }
            if unit.iter().filter(|&&cell| marks[cell] & digits != 0).count() == size {
                unit.iter()
                    .for_each(|&cell| marks[cell] &= if marks[cell] & digits == 0 { !0 } else { digits });
            }
        }
    }
}

fn locked(marks: &mut Marks, units: &[Vec<usize>]) {
    for (one, other) in units.iter().flat_map(|one| units.iter().map(move |other| (one, other))) {
        let outside =
            one.iter().filter(|cell| !other.contains(cell)).fold(0, |digits, &cell| digits | marks[cell]);
        other.iter().filter(|cell| !one.contains(cell)).for_each(|&cell| marks[cell] &= outside);
    }
}

fn fish(marks: &mut Marks, units: &[Vec<usize>]) {
    for lines in [&units[..9], &units[9..18]] {
        for (digit, chosen) in
            (0..9).flat_map(|digit| choices(4).into_iter().map(move |chosen| (1 << digit, chosen)))
        {
            let base = || (0..9).filter(|line| chosen >> line & 1 == 1);
            let crossing: BTreeSet<_> =
                (0..9).filter(|&at| base().any(|line| marks[lines[line][at]] & digit != 0)).collect();
            if crossing.len() == base().count() {
                for line in (0..9).filter(|line| chosen >> line & 1 == 0) {
                    crossing.iter().for_each(|&at| marks[lines[line][at]] &= !digit);
                }
            }
        }
    }
}

fn xy_wings(marks: &mut Marks) {
    let seen = *marks;
    let pairs = || (0..81).filter(|&cell| seen[cell].count_ones() == 2);
    for pivot in pairs() {
        for one in pairs().filter(|&cell| sees(pivot, cell)) {
            for other in pairs().filter(|&cell| sees(pivot, cell) && seen[cell] == seen[pivot] ^ seen[one]) {
                let between = (0..81).filter(|&cell| sees(cell, one) && sees(cell, other));
                between.for_each(|cell| marks[cell] &= !(seen[one] & seen[other]));
            }
        }
    }
}
