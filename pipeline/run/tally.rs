//! What became of a stage's candidates, and why a stage could not be filled.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use crate::curve::Criteria;
use crate::game::Metrics;
use crate::steps::filter::{FEW_ATTEMPTS, NEVER_WON, NO_LEVEL, RATE_NOT_REACHED, TOO_ALIKE};
use crate::steps::generate::Origin;
use crate::text::{count, grouped};

/// The rejected levels that are remembered for each reason, and the values for each metric.
const EXAMPLES: usize = 3;
const VALUES: usize = 2000;

#[derive(Clone, Debug, Default)]
pub(crate) struct Tally {
    pub(crate) sampled: u32,
    /// The levels that were tried by the climbs among those.
    pub(crate) tried: u64,
    pub(crate) rejected: BTreeMap<String, u32>,
    /// The first few levels that were rejected for each reason.
    pub(crate) examples: BTreeMap<String, Vec<Example>>,
    /// For each metric, how it fell among the candidates that got far enough to be measured.
    pub(crate) spreads: BTreeMap<String, Spread>,
}

#[derive(Clone, Debug)]
pub(crate) struct Example {
    pub(crate) origin: Origin,
    /// Null if the seed gave none.
    pub(crate) level: Value,
    /// The budget that it was solved under, and the states that solving took.
    pub(crate) budget: Option<u32>,
    pub(super) states: u64,
    /// A win, if it has one, and the seed of the luck that it needs.
    pub(crate) solution: Vec<String>,
    pub(crate) attempt: Option<u32>,
    /// If the win is the corner bot's: the tags of its corner.
    pub(crate) corner: Option<BTreeSet<String>>,
    pub(crate) why: String,
}

#[derive(Clone, Debug)]
pub(crate) struct Spread {
    pub(crate) least: f64,
    pub(crate) most: f64,
    /// The first of them, which are as good a sample as any.
    pub(crate) values: Vec<f64>,
}

impl Spread {
    fn add(&mut self, value: f64) {
        (self.least, self.most) = (self.least.min(value), self.most.max(value));
        if self.values.len() < VALUES {
            self.values.push(value);
        }
    }

    pub(crate) fn median(&self) -> f64 {
        let mut values = self.values.clone();
        values.sort_by(f64::total_cmp);
        values[values.len() / 2]
    }
}

impl Tally {
    pub(crate) fn sample(&mut self, metrics: &Metrics) {
        self.sampled += 1;
        for (name, value) in metrics.iter() {
            match self.spreads.get_mut(name) {
                Some(spread) => spread.add(value),
                None => {
                    self.spreads
                        .insert(name.to_owned(), Spread { least: value, most: value, values: vec![value] });
                }
            }
        }
    }

    pub(super) fn reject(&mut self, name: &str, example: impl FnOnce() -> Example) {
        let examples = self.examples.entry(name.to_owned()).or_default();
        if examples.len() < EXAMPLES {
            examples.push(example());
        }
        *self.rejected.entry(name.to_owned()).or_default() += 1;
    }

    pub(super) fn survivors(&self) -> u32 {
        self.sampled - self.rejected.values().sum::<u32>()
    }

    pub(super) fn count_of(&self, rejection: &str) -> u32 {
        self.rejected.get(rejection).copied().unwrap_or(0)
    }

    /// Adds the tally of another of the stage's segments.
    pub(super) fn merge(&mut self, other: Self) {
        self.sampled += other.sampled;
        self.tried += other.tried;
        for (name, times) in other.rejected {
            *self.rejected.entry(name).or_default() += times;
        }
        for (name, more) in other.examples {
            let examples = self.examples.entry(name).or_default();
            examples.extend(more.into_iter().take(EXAMPLES - examples.len()));
        }
        for (name, more) in other.spreads {
            let spread = self.spreads.entry(name).or_insert(Spread { values: Vec::new(), ..more });
            (spread.least, spread.most) = (spread.least.min(more.least), spread.most.max(more.most));
            spread.values.extend(more.values);
        }
    }

    /// The reasons with their counts, the commonest first.
    pub(crate) fn by_count(&self) -> Vec<(&str, u32)> {
        let mut reasons: Vec<_> = self.rejected.iter().map(|(name, &times)| (name.as_str(), times)).collect();
        reasons.sort_by_key(|&(_, times)| std::cmp::Reverse(times));
        reasons
    }

    /// The filter that let the smallest share through, of the candidates that reached it.
    pub(crate) fn tightest(&self, order: &[String]) -> Option<&str> {
        let mut reasons = self.by_count();
        reasons.sort_by_key(|(name, _)| order.iter().position(|other| other == name).unwrap_or(usize::MAX));
        let mut reached = self.sampled;
        let shares = reasons.into_iter().map(|(name, times)| {
            // The + 2 stops a filter that rejected 1 of 1 from ranking as the tightest.
            let share = f64::from(times) / f64::from(reached + 2);
            reached = reached.saturating_sub(times);
            (share, name)
        });
        shares.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, name)| name)
    }

    /// Lines that say what starved a stage, and what might help. `order` is that of its filters.
    pub(crate) fn explain(&self, criteria: &Criteria, order: &[String]) -> String {
        let tightest = self.tightest(order);
        let all = match self.tried {
            0 => count(self.sampled, "candidate"),
            tried => format!("{} through {}", count(self.sampled, "climb"), count(tried, "level")),
        };
        let mut lines = vec![match tightest {
            Some(name) => format!("`{name}` starved it. Of {all}:"),
            None => format!("No filter turned down any of its {all}."),
        }];
        for (name, times) in self.by_count() {
            lines.push(format!("  {:>7}  {name}{}", grouped(times.into()), self.took(criteria, name)));
        }
        let tightest = tightest.unwrap_or("");
        lines.push(format!("help: {}", self.advice_on_climbs(tightest).unwrap_or(advice(tightest))));
        lines.join("\n")
    }

    /// What to do about a range that climbs did not reach.
    fn advice_on_climbs(&self, rejection: &str) -> Option<&'static str> {
        let metric = rejection.strip_prefix("require.").filter(|_| self.tried > 0)?;
        let spread = self.spreads.get(metric)?;
        Some(if spread.least == spread.most && spread.values.len() > 1 {
            "every climb ended on the same value, which may be as far as these `params` go; change them or `require`"
        } else {
            "let each climb go further, as with `climb = { effort = 100000 }`, or change `params` or `require`"
        })
    }

    /// The range that the metric behind a rejection really took.
    pub(super) fn took(&self, criteria: &Criteria, rejection: &str) -> String {
        let metric = rejection.strip_prefix("require.").unwrap_or(match rejection {
            "zero_slack" => "slack",
            "trivial" => "dumb_wins",
            "dominated" => "corner_wins",
            _ => "",
        });
        let wanted =
            criteria.range(metric).map(|range| format!("; the stage wants {range}")).unwrap_or_default();
        match self.spreads.get(metric) {
            Some(spread) => {
                format!(
                    ": `{metric}` ran from {} to {}, median {}{wanted}",
                    spread.least,
                    spread.most,
                    spread.median()
                )
            }
            None if metric.is_empty() => String::new(),
            None if rejection == "zero_slack" => ": one line alone wins them".to_owned(),
            None if metric.starts_with("needs_") => {
                format!(": `variant` returned nothing, or `max_states` left `{metric}` unknown{wanted}")
            }
            None => format!(": no candidate had any `{metric}`{wanted}"),
        }
    }
}

fn advice(rejection: &str) -> &'static str {
    match rejection {
        NO_LEVEL => "the generator seldom makes a level from these `params`; loosen them",
        "impossible" => "few of these levels can be won; loosen `params`, or a fixed `budget`",
        NEVER_WON | FEW_ATTEMPTS => {
            "the bot seldom wins these levels; loosen `params` or `budget`, or give the game a better `choose`"
        }
        RATE_NOT_REACHED => {
            "the bot loses too often within `bot.give_up` moves and what the level can supply; loosen `params`, or ask for a lower `pass_rate`"
        }
        "tangled" => {
            "these levels are too big for the solver; shrink `params`, raise `max_states`, or set `solve = \"play\"`"
        }
        "zero_slack" => "loosen `budget` or `params`, or lower `min_slack`",
        "trivial" | "dominated" => {
            "make `params` harder, or waive it with `allow` if the stage is meant to be easy"
        }
        "duplicate" => "these `params` admit too few different levels; widen them, or lower `keep`",
        TOO_ALIKE => "lower `variety` or `keep`, or widen `params`",
        "" => "raise `max_samples`",
        _ => {
            "change `params` or `require`, or raise `max_samples`; `winnable tune` searches for `params` that fit"
        }
    }
}
