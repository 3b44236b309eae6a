//! Level files: JSON in any of its usual shapes, or the game's own format.

use std::ops::Range;
use std::path::Path;

use serde_json::Value;

use super::{Document, Problem, json, name_of};
use crate::driver::native::spelling;
use crate::driver::{AnyGame, Refusal, guard};
use crate::game::{Invalid, Source};

/// The largest level file, in megabytes.
pub(crate) const MOST_MB: u64 = 64;

/// A checked level, and where it came from.
#[derive(Clone, Debug)]
pub(crate) struct Record {
    pub(crate) file: String,
    pub(crate) line: usize,
    pub(crate) level: Value,
    /// The fewest moves, as its author claims them.
    pub(crate) par: Option<Value>,
    /// The budget among the metrics of the catalogue entry that it came in. It is no part of the level.
    pub(crate) shipped_budget: Option<u64>,
}

impl Record {
    pub(crate) fn place(&self) -> String {
        format!("{}:{}", self.file, self.line)
    }
}

/// Every level of a file. `top_first` says that its stacks are listed from the top down.
pub(crate) fn read(game: &dyn AnyGame, path: &Path, top_first: bool) -> Result<Vec<Record>, Problem> {
    parse(game, &name_of(path), &super::read(path, MOST_MB)?, top_first)
}

/// As [`read`], for a file that has been read already.
pub(crate) fn parse(
    game: &dyn AnyGame,
    name: &str,
    source: &Source,
    top_first: bool,
) -> Result<Vec<Record>, Problem> {
    let document = Document { name: name.to_owned(), text: source.text().unwrap_or("").to_owned() };
    let written = written(game, &document, source)?;
    if written.is_empty() {
        return Err(Problem::input(format!("{name}: there is no level in it")));
    }
    let check = |Written { line, span, mut level, mut par, shipped_budget }| {
        let check = |level: &Value| guard(|| game.level(level, top_first));
        par = par.or(take(&mut level.clone(), "par"));
        // A claimed par is no part of a level, unless the game makes it one.
        let checked =
            check(&level).or_else(|refusal| take(&mut level, "par").map_or(Err(refusal), |_| check(&level)));
        match checked {
            Ok(level) => Ok(Record { file: name.to_owned(), line, level, par, shipped_budget }),
            Err(Refusal::Invalid(invalid)) => Err(locate(&document, line, span, &invalid)),
            Err(Refusal::Fault(fault)) => {
                Err(Problem::failure(format!("{name}:{line}: the game's code failed: {fault}")))
            }
        }
    };
    written.into_iter().map(check).collect()
}

struct Written {
    line: usize,
    /// Its bytes, if it was written in JSON.
    span: Option<Range<usize>>,
    level: Value,
    par: Option<Value>,
    shipped_budget: Option<u64>,
}

fn written(game: &dyn AnyGame, document: &Document, source: &Source) -> Result<Vec<Written>, Problem> {
    let not_json = match source.require_text() {
        Err(why) => Problem::input(format!("{}: {why}", document.name)),
        Ok(_) => match from_json(document) {
            Ok(written) => return Ok(written),
            Err(problem) => problem,
        },
    };
    let looks_like_json =
        document.text.trim_start_matches(|c: char| c.is_whitespace() || c == '[').starts_with('{');
    let own =
        if looks_like_json { Ok(None) } else { guard(|| Ok::<_, crate::driver::Fault>(game.read(source))) };
    match own
        .map_err(|fault| Problem::failure(format!("{}: the game's code failed: {fault}", document.name)))?
    {
        Some(Ok(levels)) => Ok(levels
            .into_iter()
            .map(|(line, level)| Written { line, span: None, level, par: None, shipped_budget: None })
            .collect()),
        Some(Err(Invalid { line: None, cause, .. })) => {
            Err(Problem::input(format!("{}: {cause}", document.name)))
        }
        Some(Err(invalid)) => Err(locate(document, 1, None, &invalid)),
        None => Err(not_json),
    }
}

fn from_json(document: &Document) -> Result<Vec<Written>, Problem> {
    let mut values = json::values(document)?;
    if let [(_, whole)] = &mut values[..]
        && whole.get("format").is_some()
        && let Some(Value::Array(entries)) = whole.get_mut("levels")
    {
        // A whole catalogue. Each of its entries opens with its number.
        let mut starts = document.text.match_indices("{\"number\"").map(|(at, _)| at);
        values =
            entries.drain(..).map(|entry| (starts.next().map_or(0..0, |at| at..at + 1), entry)).collect();
    }
    let (mut line, mut counted) = (1, 0);
    let unwrap = |(span, mut value): (Range<usize>, Value)| {
        if !value.is_object() {
            return Err(document.problem(span, "a level in JSON is an object, such as {\"key\": …}"));
        }
        line += document.text[counted..span.start.max(counted)].matches('\n').count();
        counted = span.start.max(counted);
        let is_wrapper = value.as_object().is_some_and(|keys| {
            keys.iter().any(|(key, inner)| spelling(key) == "level" && inner.is_object())
        });
        Ok(match is_wrapper.then(|| take(&mut value, "level")).flatten() {
            Some(level) => Written {
                line,
                span: Some(span),
                level,
                par: take(&mut value, "par"),
                shipped_budget: value["metrics"]["budget"].as_u64(),
            },
            None => Written { line, span: Some(span), level: value, par: None, shipped_budget: None },
        })
    };
    values.into_iter().map(unwrap).collect()
}

/// Removes one of our keys from an object, however it is spelt.
fn take(value: &mut Value, name: &str) -> Option<Value> {
    let keys = value.as_object_mut()?;
    let key = keys.keys().find(|key| spelling(key) == name)?.clone();
    keys.shift_remove(&key)
}

/// Points at the key or the line that `invalid` names, or else at the level.
fn locate(document: &Document, line: usize, span: Option<Range<usize>>, invalid: &Invalid) -> Problem {
    if document.text.is_empty() {
        return Problem::input(format!("{}: {invalid}", document.name));
    }
    let key = span.clone().zip(invalid.key.as_ref()).and_then(|(span, key)| {
        let at = span.start + document.text[span].find(&format!("\"{key}\""))?;
        Some(at..at + key.len() + 2)
    });
    document.problem(key.or(span).unwrap_or_else(|| document.line(invalid.line.unwrap_or(line))), invalid)
}

/// The names in a folder, but for hidden ones, with `level-2` before `level-10`.
pub(crate) fn files_and_folders_in(dir: &Path) -> std::io::Result<Vec<String>> {
    let names = std::fs::read_dir(dir)?.map(|entry| Ok(entry?.file_name().to_string_lossy().into_owned()));
    let mut names = names.collect::<std::io::Result<Vec<_>>>()?;
    names.retain(|name| !name.starts_with('.'));
    names.sort_by_cached_key(|name| {
        let runs = name.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
        let padded = |run: &[u8]| {
            [&vec![b'0'; if run[0].is_ascii_digit() { 20_usize.saturating_sub(run.len()) } else { 0 }], run]
                .concat()
        };
        (runs.flat_map(padded).collect::<Vec<u8>>(), name.clone())
    });
    Ok(names)
}

/// The level files in a folder, in that order. Unity and Godot put a file beside each asset.
pub(crate) fn files_in(dir: &Path) -> std::io::Result<Vec<String>> {
    let mut names = files_and_folders_in(dir)?;
    names.retain(|name| {
        dir.join(name).is_file() && ![".meta", ".import", ".md"].iter().any(|ending| name.ends_with(ending))
    });
    Ok(names)
}
