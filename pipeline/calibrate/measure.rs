//! Measuring the played levels, once for each error rate that the bot might have.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use rayon::prelude::*;

use super::Study;
use super::results::Played;
use crate::bots::imperfect::Bot;
use crate::curve::Terms;
use crate::driver::Stop;
use crate::driver::probe::{Metric, Probe, metrics_of};
use crate::game::{About, Metrics, suggest};
use crate::input::Problem;
use crate::steps::analyze::Lab;
use crate::steps::candidate::Found;
use crate::steps::stopped;

/// The usual rate is first, so that it wins a tie.
const ERROR_RATES: [f64; 6] = [0.1, 0.02, 0.05, 0.2, 0.3, 0.5];

/// What the model may be made of.
pub(super) struct Menu {
    pub(super) metrics: Vec<Metric>,
    pub(super) error_rates: Vec<f64>,
}

impl Menu {
    /// With no `named` metrics, it has all but those that qualify another, that give the bot an aid,
    /// or that take a proof, which a curve would then pay for on every candidate.
    pub(super) fn new(about: &About, named: &[String], error_rate: Option<f64>) -> Result<Self, Problem> {
        let mut metrics = metrics_of(about);
        let is = |metric: &Metric, name: &str| metric.name.eq_ignore_ascii_case(name.trim());
        if let Some(name) = named.iter().find(|name| !metrics.iter().any(|metric| is(metric, name))) {
            let advice = suggest(name, metrics.iter().map(|metric| &metric.name));
            return Err(Problem::input(format!(
                "--metrics: unknown metric `{name}` for {}; {advice}",
                about.name
            )));
        }
        metrics.retain(|metric| match metric.probe {
            _ if !named.is_empty() => named.iter().any(|name| is(metric, name)),
            Probe::Undo | Probe::Helper(_) | Probe::Proof => false,
            Probe::Trace => true,
            _ => !["_exact", "_low", "_high"].iter().any(|ending| metric.name.ends_with(ending)),
        });
        let error_rates = match error_rate {
            Some(rate) => vec![rate],
            None if metrics.iter().any(needs_bot) => ERROR_RATES.to_vec(),
            None => ERROR_RATES[..1].to_vec(),
        };
        Ok(Self { metrics, error_rates })
    }

    /// Each level's metrics at each error rate; `None` for a level on which no win was found.
    pub(super) fn measure(
        &self,
        study: &Study,
        file: &str,
        played: &[Played],
    ) -> Result<Vec<Option<Vec<Metrics>>>, Problem> {
        let done = AtomicUsize::new(0);
        let measure = |level: &Played| {
            let measured = self.measure_one(study, level);
            (study.progress)(done.fetch_add(1, Relaxed) + 1, played.len());
            measured.map_err(|stop| stopped(&format!("{file}:{}", level.line), stop))
        };
        played.par_iter().map(measure).collect()
    }

    fn measure_one(&self, study: &Study, played: &Played) -> Result<Option<Vec<Metrics>>, Stop> {
        let terms = played.known.terms;
        let lab = |error_rate| {
            let limits = study.limits.with_states(terms.max_states);
            Lab::new(study.game, Terms { bot: Bot { error_rate, ..terms.bot }, ..terms }, limits)
        };
        let (mut candidate, verdict) = lab(terms.bot.error_rate).solve(&played.known.level, true)?;
        if let Some(limit) = verdict.limit.filter(|&limit| limit != crate::game::Limit::States) {
            return Err(limit.into());
        } else if candidate.found != Found::Win {
            return Ok(None);
        }
        let take = |candidate: &mut _, error_rate, wanted: fn(&Metric) -> bool| {
            let lab = lab(error_rate);
            let mut analysis = lab.examine(candidate, false);
            for metric in self.metrics.iter().filter(|metric| wanted(metric)) {
                analysis.metric(&metric.name)?;
            }
            Ok::<_, Stop>(analysis.metrics)
        };
        // The candidate remembers what is measured here, so only the bot plays again below.
        take(&mut candidate, terms.bot.error_rate, |metric| !needs_bot(metric))?;
        let at_rate = |&rate: &f64| take(&mut candidate.clone(), rate, |_| true);
        self.error_rates.iter().map(at_rate).collect::<Result<_, _>>().map(Some)
    }
}

/// Whether a metric changes with the bot's error rate.
pub(super) fn needs_bot(metric: &Metric) -> bool {
    matches!(metric.probe, Probe::PassRate | Probe::Undo | Probe::Helper(_))
}
