//! Reading a file within a limit, and digests of what was read.

use std::io::{self, Read};
use std::path::Path;

use sha2::{Digest as _, Sha256};

use super::problem::Problem;
use crate::game::Source;

/// Reads a file, or standard input for `-`, refusing more than `most_mb` megabytes.
pub(crate) fn read(path: &Path, most_mb: u64) -> Result<Source, Problem> {
    let (most, mut bytes) = (most_mb << 20, Vec::new());
    let too_big = || Problem::input(format!("{}: it is over the limit of {most_mb} MB", name_of(path)));
    let cannot = |error: io::Error| Problem::input(format!("cannot read {}: {error}", name_of(path)));
    if path == Path::new("-") {
        io::stdin().take(most + 1).read_to_end(&mut bytes).map_err(cannot)?;
    } else {
        let file = std::fs::File::open(path).map_err(cannot)?;
        if file.metadata().is_ok_and(|metadata| metadata.len() > most) {
            return Err(too_big());
        }
        file.take(most + 1).read_to_end(&mut bytes).map_err(cannot)?;
    }
    if bytes.len() as u64 > most { Err(too_big()) } else { Ok(Source::new(bytes)) }
}

/// The newest format of catalogues and lock files.
pub(crate) const FORMAT: u32 = 1;

/// Refuses a stored file of a format that this version does not know.
pub(crate) fn check_format(name: &str, what: &str, format: u64) -> Result<(), Problem> {
    if (1..=u64::from(FORMAT)).contains(&format) {
        return Ok(());
    }
    Err(Problem::input(format!(
        "{name} is a {what} of format {format}, and this winnable reads up to format {FORMAT}; upgrade it"
    )))
}

/// A path as messages show it.
pub(crate) fn name_of(path: &Path) -> String {
    if path == Path::new("-") { "standard input".to_owned() } else { path.display().to_string() }
}

/// The first 128 bits of a SHA-256, in hexadecimal.
pub(crate) fn digest(bytes: impl AsRef<[u8]>) -> String {
    let hash = Sha256::digest(bytes.as_ref());
    format!("{:032x}", hash[..16].iter().fold(0_u128, |all, &byte| all << 8 | u128::from(byte)))
}

/// The digest of a file's text, which its line ends and encoding do not change.
pub(crate) fn digest_text(source: &Source) -> String {
    source.text().map_or_else(|| digest(source.bytes()), digest)
}
