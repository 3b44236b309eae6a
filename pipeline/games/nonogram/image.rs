//! Reading a picture from a PNG file: dark pixels are filled, light and transparent ones blank.

use std::io::Cursor;

use png::{Decoder, DecodingError, Transformations};

use super::grid::{Drawing, Size};
use super::line::MAX_SIDE;
use crate::game::Invalid;

pub(super) const SIGNATURE: &[u8] = b"\x89PNG";

/// The most pixels along a side of the file, which may be enlarged pixel art.
const MAX_PIXELS: u32 = 4096;

pub(super) fn read(bytes: &[u8]) -> Result<Drawing, Invalid> {
    let (pixels, tones) = decode(bytes)?;
    let filled = dark(&tones);
    let Size { width, height } = pixels;
    let block = block_side(&filled, pixels);
    // A small picture of small blocks may well be meant as it is, so it is left alone.
    let enlarged = width.max(height) > MAX_SIDE || block >= 4 && width.min(height) / block >= 5;
    let scale = if enlarged { block } else { 1 };
    let size = Size { width: width / scale, height: height / scale };
    if size.width.max(size.height) > MAX_SIDE {
        return Err(Invalid::new(format!(
            "the picture is {width}×{height} pixels, and a nonogram is at most {MAX_SIDE}×{MAX_SIDE}; \
             save it with one pixel, or one exact square of pixels, for each cell"
        )));
    }
    Ok(Drawing::new(size, |(row, column)| filled[(row * width + column) * scale]))
}

/// Each pixel's tone, or `None` where it is more than half transparent.
fn decode(bytes: &[u8]) -> Result<(Size, Vec<Option<u8>>), Invalid> {
    let damaged = |error: DecodingError| Invalid::new(format!("the PNG file is damaged: {error}"));
    let mut decoder = Decoder::new(Cursor::new(bytes));
    decoder.set_transformations(Transformations::normalize_to_color8());
    let (width, height) = decoder.read_header_info().map_err(damaged)?.size();
    if width.max(height) > MAX_PIXELS {
        return Err(Invalid::new(format!(
            "the picture is {width}×{height} pixels, and the most is {MAX_PIXELS}×{MAX_PIXELS}"
        )));
    }
    let mut reader = decoder.read_info().map_err(damaged)?;
    let mut samples = vec![0; reader.output_buffer_size().unwrap_or(0)];
    let frame = reader.next_frame(&mut samples).map_err(damaged)?;
    let pixels = || {
        samples[..frame.buffer_size()].chunks(frame.color_type.samples()).map(|pixel| {
            let (colour, alpha) = pixel.split_at(if pixel.len() < 3 { 1 } else { 3 });
            alpha.first().is_none_or(|&alpha| alpha >= 128).then_some(colour)
        })
    };
    // On a white or transparent background, any strong colour counts as filled, even a bright yellow.
    let on_paper = pixels().any(|colour| colour.is_none_or(|colour| colour.iter().all(|&part| part >= 240)));
    let tone = |colour: &[u8]| match *colour {
        [red, green, blue] if on_paper => red.min(green).min(blue),
        [red, green, blue] => {
            ((77 * u32::from(red) + 150 * u32::from(green) + 29 * u32::from(blue)) >> 8) as u8
        }
        _ => colour[0],
    };
    let tones = pixels().map(|colour| colour.map(tone)).collect();
    Ok((Size { width: frame.width as usize, height: frame.height as usize }, tones))
}

/// Which pixels are nearer the picture's darkest tone than its lightest. Transparency counts as white.
fn dark(tones: &[Option<u8>]) -> Vec<bool> {
    let on_white = || tones.iter().map(|tone| u32::from(tone.unwrap_or(u8::MAX)));
    let (darkest, lightest) = (on_white().min().unwrap_or(0), on_white().max().unwrap_or(0));
    if lightest - darkest >= 32 {
        on_white().map(|tone| 2 * tone < darkest + lightest).collect()
    } else if tones.contains(&None) {
        // A white shape on a transparent background.
        tones.iter().map(Option::is_some).collect()
    } else {
        vec![darkest < 128; tones.len()]
    }
}

/// The side of the largest squares of one colour that the picture is tiled with.
fn block_side(filled: &[bool], Size { width, height }: Size) -> usize {
    fn gcd(a: usize, b: usize) -> usize {
        if b == 0 { a } else { gcd(b, a % b) }
    }
    let rows: Vec<_> = filled.chunks(width).collect();
    let row_edges = (1..height).filter(|&row| rows[row] != rows[row - 1]);
    let column_edges = (1..width).filter(|&column| rows.iter().any(|row| row[column] != row[column - 1]));
    row_edges.chain(column_edges).fold(gcd(width, height), gcd)
}
