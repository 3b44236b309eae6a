//! Adding to a lock file: pinning shipped levels, and vetoing one.

use rayon::prelude::*;

use super::analyze::Lab;
use super::verify::{self, Depth};
use crate::catalogue::lock::{Lock, Veto};
use crate::catalogue::{Catalogue, Entry};
use crate::curve::Curve;
use crate::game::Limits;
use crate::input::Problem;

/// The lock with the catalogue's levels up to `through` in it. The curve may have been edited
/// since: what has shipped is the catalogue. A level is never unlocked.
pub(crate) fn lock(curve: &Curve, lock: &Lock, catalogue: &Catalogue, through: u32) -> Result<Lock, Problem> {
    let refuse = |why: &str| Problem::failure(format!("nothing was locked: {why}"));
    catalogue.level(through)?;
    if catalogue.digests.levels != catalogue.digest() {
        return Err(refuse("catalogue.json has been edited; restore it, or run `winnable generate`"));
    }
    if let Some(fault) = verify::against_lock(curve, lock, catalogue).first() {
        return Err(refuse(&format!("{fault}; run `winnable generate` first")));
    }
    let new = catalogue.levels.get(lock.levels.len()..through as usize).unwrap_or_default();
    let lab = Lab::of(curve, &curve.stages[0], Limits::default());
    let flaw = |entry: &Entry| Some((entry.number, verify::flaw(&lab, entry, Depth::Replay, None)?));
    if let Some((number, flaw)) = new.par_iter().find_map_first(flaw) {
        return Err(refuse(&format!("level {number} no longer holds: {flaw}")));
    }
    let mut lock = lock.clone();
    lock.levels.extend(new.iter().map(|entry| Entry { hints: None, ..entry.clone() }));
    Ok(lock)
}

/// The lock with a veto on the catalogue's level of this number.
pub(crate) fn veto(curve: &Curve, lock: &Lock, catalogue: &Catalogue, number: u32) -> Result<Lock, Problem> {
    let entry = catalogue.level(number)?;
    if number as usize <= lock.levels.len() {
        return Err(Problem::input(format!("level {number} is locked, and a locked level never changes")));
    }
    if let Some((file, line)) = entry.file.as_ref().zip(entry.line) {
        return Err(Problem::input(format!("level {number} is hand-made; change it at {file}:{line}")));
    }
    if catalogue.digests.curve != curve.digest {
        return Err(Problem::failure(
            "the curve has been edited since its catalogue was generated; run `winnable generate` first",
        ));
    }
    let mut lock = lock.clone();
    lock.vetoes.push(Veto { number, level: entry.level.clone() });
    Ok(lock)
}
