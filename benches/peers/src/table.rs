//! The table's lines.

use std::fmt;

pub const HEAD: &str = "| Work | winnable | Beside | Result | Target | Met |\n|---|--:|---|--:|---|---|";

pub struct Line {
    pub work: String,
    pub ours: String,
    /// What ours is compared with.
    pub beside: String,
    pub result: String,
    /// The target in words, and whether it is met.
    pub target: Option<(String, bool)>,
}

impl Line {
    /// Two sides that each did `count` of the same thing, in so many seconds.
    pub fn race(
        work: &str,
        count: usize,
        ours: f64,
        (peer, theirs): (&str, f64),
        target: Option<f64>,
    ) -> Self {
        let (ratio, rate) = (theirs / ours, |seconds| figure(count as f64 / seconds));
        Self {
            work: work.to_owned(),
            ours: format!("{}/s", rate(ours)),
            beside: format!("`{peer}`: {}/s", rate(theirs)),
            result: format!("{}×", figure(ratio)),
            target: target.map(|target| (format!("{target}×"), ratio >= target)),
        }
    }
}

impl fmt::Display for Line {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { work, ours, beside, result, target } = self;
        let (target, met) = match target {
            Some((target, met)) => (target.as_str(), if *met { "yes" } else { "**no**" }),
            None => ("", ""),
        };
        write!(f, "| {work} | {ours} | {beside} | {result} | {target} | {met} |")
    }
}

/// A measurement, to three significant digits.
pub fn figure(value: f64) -> String {
    let digits = if value > 0.0 { value.log10().floor() as i32 + 1 } else { 1 };
    if digits < 3 {
        return format!("{value:.*}", (3 - digits) as usize);
    }
    let unit = 10_f64.powi(digits - 3);
    grouped(((value / unit).round() * unit) as usize)
}

/// A count, with commas between its thousands.
pub fn grouped(count: usize) -> String {
    if count < 1000 { count.to_string() } else { format!("{},{:03}", grouped(count / 1000), count % 1000) }
}
