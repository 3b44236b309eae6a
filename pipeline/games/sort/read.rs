//! Levels that are only their tubes: bare JSON lists, and plain text with a tube a line.

use std::collections::BTreeMap;

use serde_json::Value;

use super::level::{Level, MOST_CAPACITY, Rule, Written};
use super::padding;
use crate::game::Invalid;
use crate::game::kit::json_values;

type Levels = Result<Vec<(usize, Level)>, Invalid>;

/// `None` for JSON that is not bare lists of tubes, which the general reader takes.
pub(super) fn levels(text: &str) -> Option<Levels> {
    match text.trim_start().chars().next()? {
        '{' => None,
        '[' => bare_lists(text),
        _ => Some(plain_text(text)),
    }
}

/// One or more JSON lists of tubes, one after another.
fn bare_lists(text: &str) -> Option<Levels> {
    let mut levels = Vec::new();
    for value in json_values::<Vec<Written>>(text) {
        let (line, tubes) = value.filter(|(_, tubes)| !tubes.is_empty())?;
        levels.push(Draft { line, tubes, ..Draft::default() }.finish());
    }
    Some(levels.into_iter().collect())
}

fn plain_text(text: &str) -> Levels {
    // In a paste from a spreadsheet, an empty tube is a row of empty cells.
    let is_sheet = text.lines().any(|line| line.trim().contains('\t'));
    let is_empty_row = |line: &str| is_sheet && line.contains('\t') && line.trim().is_empty();
    let lines = text
        .lines()
        .map(|line| if is_empty_row(line) { "-" } else { line.trim() })
        .zip(1..)
        .filter(|(line, _)| !is_comment(line));
    let lines: Vec<_> = lines.collect();
    let (mut levels, mut capacity, mut rule) = (Vec::new(), None, Rule::default());
    for block in lines.split(|(line, _)| line.is_empty()) {
        let mut rows = Vec::new();
        for &(line, number) in block {
            let Some((key, value)) = line.split_once([':', '=']) else {
                let words = line.split([' ', '\t', ',']).filter(|word| !word.is_empty() && line != "-");
                rows.push((number, words.collect::<Vec<_>>()));
                continue;
            };
            let refuse = || {
                let settings = "`rule: pour`, `rule: single` or `capacity: NUMBER`";
                Invalid::on_line(number, format!("expected a tube, {settings}"))
            };
            match (key.trim(), value.trim()) {
                ("rule", "pour") => rule = Rule::Pour,
                ("rule", "single") => rule = Rule::Single,
                ("capacity", number) => capacity = Some(number.parse().map_err(|_| refuse())?),
                _ => return Err(refuse()),
            }
        }
        let Some(&(line, _)) = rows.first() else { continue };
        let listed = rows.iter().any(|(_, words)| words.len() > 1);
        let numbers = rows.iter().flat_map(|(_, words)| words).all(|word| word.parse::<i64>().is_ok());
        let piece =
            |word: &&str| word.parse::<i64>().ok().filter(|_| numbers).map_or((*word).into(), Value::from);
        let tube = |(_, words): &(usize, Vec<&str>)| match listed {
            true => Written::List(words.iter().map(piece).collect()),
            false => Written::Letters(words.concat()),
        };
        let (line, level) =
            Draft { line, tubes: rows.iter().map(tube).collect(), capacity, rule }.finish()?;
        refuse_missing_tubes(&level, capacity.is_some()).map_err(|cause| Invalid::on_line(line, cause))?;
        levels.push((line, level));
    }
    Ok(levels)
}

/// Blank lines separate levels, so an empty tube written as a blank line would be lost.
fn refuse_missing_tubes(level: &Level, has_capacity: bool) -> Result<(), String> {
    let tubes = level.tubes.iter().map(Written::names).collect::<Result<Vec<_>, _>>();
    // Checking the level will name a bad piece.
    let Ok(tubes) = tubes else { return Ok(()) };
    let capacity = level.capacity as usize;
    let cause = if tubes.iter().all(|tube| tube.len() == capacity) {
        padding::doubt(&tubes, capacity).unwrap_or_else(|| "every tube is full".to_owned())
    } else if !has_capacity && tubes.iter().all(|tube| (1..capacity).contains(&tube.len())) {
        "no tube is full and none is empty; if each line is a tube, state the `capacity`".to_owned()
    } else {
        return Ok(());
    };
    Err(format!("{cause}; write an empty tube as `-`"))
}

/// `#ff8800` is a colour, and so are `#f80` and `#ff8800ff` on a line of nothing but colours.
fn is_comment(line: &str) -> bool {
    let hex_digits = |word: &str| {
        let digits = word.strip_prefix('#').filter(|rest| rest.bytes().all(|byte| byte.is_ascii_hexdigit()));
        digits.map_or(0, str::len)
    };
    let mut words = line.split([' ', '\t', ',']).filter(|word| !word.is_empty()).map(hex_digits);
    line.starts_with('#')
        && words.clone().next() != Some(6)
        && !words.all(|digits| matches!(digits, 3 | 6 | 8))
}

#[derive(Default)]
struct Draft {
    line: usize,
    tubes: Vec<Written>,
    capacity: Option<u32>,
    rule: Rule,
}

impl Draft {
    /// A capacity that is left out is taken from the pieces, but only where one alone fits them.
    fn finish(self) -> Result<(usize, Level), Invalid> {
        let (mut counts, mut tallest) = (BTreeMap::<String, usize>::new(), 1);
        for names in self.tubes.iter().filter_map(|tube| tube.names().ok()) {
            tallest = tallest.max(names.len());
            names.into_iter().for_each(|name| *counts.entry(name.into_owned()).or_default() += 1);
        }
        let fits = |size: &usize| !counts.is_empty() && counts.values().all(|count| count % size == 0);
        let sizes: Vec<_> = (tallest..=MOST_CAPACITY as usize).filter(fits).collect();
        let capacity = match (self.capacity, &sizes[..]) {
            (Some(capacity), _) => capacity,
            (None, [1]) => {
                let cause =
                    "no tube has more than one piece; write a tube as \"ABAB\", or as a list of its pieces";
                return Err(Invalid::on_line(self.line, cause));
            }
            (None, &[only]) => only as u32,
            // Checking the level will name the colours that do not add up.
            (None, []) => tallest.min(MOST_CAPACITY as usize) as u32,
            (None, [one, other, ..]) => {
                let cause = format!("these tubes could hold {one} or {other} pieces; state the `capacity`");
                return Err(Invalid::on_line(self.line, cause));
            }
        };
        Ok((self.line, Level { tubes: self.tubes, capacity, rule: self.rule, budget: None }))
    }
}
