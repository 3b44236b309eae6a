//! Results go to standard output, and progress and messages to standard error.

use std::fmt::Arguments;
use std::io::{self, Write};
use std::path::{Component, Path, PathBuf};

use crate::game::Metrics;

/// Prints a line of results.
macro_rules! say {
    ($($text:tt)*) => { $crate::cli::print::result(format_args!($($text)*)) };
}

/// Prints a message.
macro_rules! note {
    ($($text:tt)*) => { $crate::cli::print::message(format_args!($($text)*)) };
}

/// A closed pipe ends the program quietly, with the code that a shell gives to such an end. It must
/// not be 0, which would say that levels which were never looked at are solved.
pub(super) fn result(text: Arguments) {
    if let Err(error) = io::stdout().write_all(format!("{text}\n").as_bytes()) {
        if error.kind() == io::ErrorKind::BrokenPipe {
            super::quit(141);
        }
        note!("error: cannot write to standard output: {error}");
        super::quit(1);
    }
}

pub(super) fn message(text: Arguments) {
    let _ = io::stderr().write_all(format!("{text}\n").as_bytes());
}

/// One line of JSON.
pub(super) fn json(value: &impl serde::Serialize) {
    say!("{}", serde_json::to_string(value).expect("results are plain data"));
}

pub(super) fn indent(text: &str) -> String {
    text.lines().map(|line| format!("  {line}").trim_end().to_owned()).collect::<Vec<_>>().join("\n")
}

/// A user's text, on one line and unable to steer the terminal.
pub(super) fn inline(text: &str) -> String {
    text.chars().map(|c| if c.is_control() { c.escape_debug().to_string() } else { c.to_string() }).collect()
}

/// A path without the detours that joining it to a curve's folder has left in it.
pub(super) fn tidy(path: &Path) -> String {
    let mut tidy = PathBuf::new();
    for part in path.components() {
        let can_go_back =
            matches!(tidy.components().next_back(), Some(Component::Normal(_))) && !tidy.is_symlink();
        match part {
            Component::ParentDir if can_go_back => drop(tidy.pop()),
            Component::CurDir => {}
            _ => tidy.push(part),
        }
    }
    if tidy.as_os_str().is_empty() { ".".to_owned() } else { tidy.display().to_string() }
}

/// A metric's value as people read it: shares in percent, the rest to two decimals.
pub(super) fn value(metric: &str, value: f64) -> String {
    if crate::driver::probe::is_share(metric) {
        format!("{}%", (value * 1000.0).round() / 10.0)
    } else {
        format!("{}", (value * 100.0).round() / 100.0 + 0.0)
    }
}

/// Metrics, a line each, with an interval or a doubt beside the value that it belongs to.
pub(super) fn metrics(metrics: &Metrics) -> String {
    let is_aside = |name: &str| {
        ["_low", "_high", "_exact"]
            .iter()
            .any(|end| name.strip_suffix(end).is_some_and(|of| metrics.get(of).is_some()))
    };
    let row = |(name, number): (&str, f64)| {
        let aside = |end: &str| metrics.get(&format!("{name}_{end}"));
        let remark = match (aside("low").zip(aside("high")), aside("exact")) {
            (Some((low, high)), _) => {
                format!(" ({} to {}, with 95% confidence)", value(name, low), value(name, high))
            }
            (_, Some(0.0)) => " or more (an estimate)".to_owned(),
            _ => String::new(),
        };
        vec![name.to_owned(), value(name, number) + &remark]
    };
    super::table::columns(
        &metrics.iter().filter(|(name, _)| !is_aside(name)).map(row).collect::<Vec<_>>(),
        &[],
    )
}
