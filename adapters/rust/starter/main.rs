//! Ice: the player (@) slides until a rock (#) or the edge stops them, and must pass over every gem (*).
//!
//! Replace it with your own game, or call your own game from here. This program is the whole
//! `winnable` command line: try `cargo run --release -- generate curve.toml`.

use std::process::ExitCode;

use serde::{Deserialize, Serialize};
use winnable::Games;
use winnable::game::{About, Game, Invalid, Rng, Rules};

fn main() -> ExitCode {
    winnable::main(Games::new().with(Ice))
}

struct Ice;

#[derive(Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Params {
    size: u8,
    rocks: u8,
    gems: u8,
}

impl Default for Params {
    fn default() -> Self {
        Self { size: 6, rocks: 6, gems: 3 }
    }
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Level {
    rows: Vec<String>,
}

fn rows(cells: &[u8], size: usize) -> Vec<String> {
    cells.chunks(size).map(|row| String::from_utf8_lossy(row).into_owned()).collect()
}

impl Game for Ice {
    type Params = Params;
    type Level = Level;
    type Rules = Rink;

    fn about(&self) -> About {
        About::new("ice", "Slide over every gem")
    }

    /// All randomness comes from `rng`. A level need not be winnable: winnable finds that out.
    fn generate(&self, params: &Params, rng: &mut Rng) -> Option<Level> {
        let size = usize::from(params.size);
        let mut cells =
            [vec![b'@'], vec![b'#'; params.rocks.into()], vec![b'*'; params.gems.into()]].concat();
        cells.resize(size * size, b'.');
        rng.shuffle(&mut cells);
        Some(Level { rows: rows(&cells, size) })
    }

    fn check(&self, params: &Params) -> Result<(), Invalid> {
        let fits = u32::from(params.rocks) + u32::from(params.gems) < u32::from(params.size).pow(2);
        if fits { Ok(()) } else { Err(Invalid::at("size", "`size` is too small for so many things")) }
    }

    fn rules(&self, level: &Level) -> Result<Rink, Invalid> {
        let (size, cells) = (level.rows.len(), level.rows.concat());
        if level.rows.iter().any(|row| row.len() != size) || cells.matches('@').count() != 1 {
            return Err(Invalid::at("rows", "`rows` must make a square with one @ in it"));
        }
        Ok(Rink { size, start: cells.into_bytes() })
    }
}

/// The rules, set up for one level.
struct Rink {
    size: usize,
    start: Vec<u8>,
}

const STEPS: [(&str, isize, isize); 4] = [("up", 0, -1), ("down", 0, 1), ("left", -1, 0), ("right", 1, 0)];

impl Rules for Rink {
    type State = Vec<u8>;
    /// A place in `STEPS`.
    type Move = usize;

    fn start(&self) -> Vec<u8> {
        self.start.clone()
    }

    fn moves(&self, cells: &Vec<u8>, moves: &mut Vec<usize>) {
        moves.extend((0..STEPS.len()).filter(|&mv| self.play(cells, mv) != *cells));
    }

    fn play(&self, cells: &Vec<u8>, mv: usize) -> Vec<u8> {
        let (size, (_, dx, dy)) = (self.size, STEPS[mv]);
        let inside = |place: usize, step| place.checked_add_signed(step).filter(|&place| place < size);
        let ahead = |at: usize| Some(inside(at / size, dy)? * size + inside(at % size, dx)?);
        let mut after = cells.clone();
        let mut at = cells.iter().position(|&cell| cell == b'@').expect("`rules` found the player");
        while let Some(next) = ahead(at).filter(|&next| cells[next] != b'#') {
            (after[at], after[next]) = (b'.', b'@');
            at = next;
        }
        after
    }

    fn won(&self, cells: &Vec<u8>) -> bool {
        !cells.contains(&b'*')
    }

    fn text(&self, _cells: &Vec<u8>, mv: usize) -> String {
        STEPS[mv].0.to_owned()
    }

    // The rest is optional.

    fn draw(&self, cells: &Vec<u8>) -> Option<String> {
        Some(rows(cells, self.size).join("\n"))
    }
}
