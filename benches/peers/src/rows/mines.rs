//! No-guess boards against `sgt-mines`.

use anyhow::{Result, bail, ensure};
use serde_json::{Value, json};
use sha1_smol::Sha1;

use super::{Made, Makers, all_say};
use crate::rig::Rig;
use crate::table::Line;

const WIDTH: usize = 30;
const HEIGHT: usize = 16;

/// Flips the bits of `target` by the SHA-1 digests of `seed` followed by "0", "1", "2"…
fn unmask(target: &mut [u8], seed: &[u8]) {
    let digest = |number: u32| Sha1::from([seed, number.to_string().as_bytes()].concat()).digest().bytes();
    target.iter_mut().zip((0..).flat_map(digest)).for_each(|(byte, mask)| *byte ^= mask);
}

/// A board as Mines describes it: the first click, and a bitmap in hexadecimal. To hide it from a
/// player's eye, each half of the bitmap is masked by a digest of the other.
fn board_of(description: &str) -> Result<Value> {
    let [column, row, bitmap] = description.split(',').collect::<Vec<_>>()[..] else {
        bail!("Mines made {description}");
    };
    ensure!(bitmap.starts_with('m') && bitmap.len() == 1 + WIDTH * HEIGHT / 4, "Mines made {description}");
    let byte = |at: usize| u8::from_str_radix(&bitmap[at..at + 2], 16);
    let mut bytes: Vec<u8> = (1..bitmap.len()).step_by(2).map(byte).collect::<Result<_, _>>()?;
    let (front, back) = bytes.split_at_mut(WIDTH * HEIGHT / 16);
    unmask(back, front);
    unmask(front, back);
    let letter = |cell: usize| if bytes[cell / 8] << (cell % 8) >= 0x80 { '*' } else { '.' };
    let rows: Vec<String> =
        (0..HEIGHT).map(|row| (row * WIDTH..).take(WIDTH).map(letter).collect()).collect();
    Ok(json!({"rows": rows, "first": [row.parse::<usize>()?, column.parse::<usize>()?]}))
}

pub fn made(rig: &Rig) -> Result<Vec<Line>> {
    let mut all = Vec::new();
    for mines in [99, 130] {
        let params = json!({"width": WIDTH, "height": HEIGHT, "mines": mines});
        let work = &format!("No-guess boards, {WIDTH}×{HEIGHT} with {mines} mines");
        let tatham = ("sgt-mines", &*format!("{WIDTH}x{HEIGHT}n{mines}"));
        let Made { lines, ours: mut boards, theirs } =
            Makers { work, game: "mines", params, tatham, count: 400, target: 3.0 }.race(rig)?;
        boards.extend(theirs.iter().map(|game| board_of(game)).collect::<Result<Vec<_>>>()?);
        for board in &boards {
            ensure!(board["rows"].to_string().matches('*').count() == mines, "{board} has not {mines} mines");
        }
        all_say(&rig.verdicts("mines", &boards)?, "guess_free", true)?;
        all.extend(lines);
    }
    Ok(all)
}
