//! FILTER: the reasons to turn a level down, tried from the cheapest to the costliest.

use super::analyze::{Analysis, Lab};
use super::candidate::Found;
use crate::curve::{Criteria, Requirement};
use crate::driver::Stop;
use crate::driver::probe::Probe;
use crate::driver::verdict::{count, grouped};
use crate::game::Rejection;

/// What a seed that gives no level is counted under.
pub(crate) const NO_LEVEL: &str = "no_level";

/// A reason, under the name that it is counted by, and in words.
#[derive(Clone, Debug, serde::Serialize)]
pub(crate) struct Rejected {
    pub(crate) name: String,
    pub(crate) why: String,
}

impl Rejected {
    pub(crate) fn new(name: impl ToString, why: impl Into<String>) -> Self {
        Self { name: name.to_string(), why: why.into() }
    }
}

enum Check {
    Ambiguous,
    NeedsGuess,
    Slack,
    Trivial,
    Dominated,
    OneLine,
    Softlocks,
    BestRating,
    Range(Requirement),
}

/// The checks that apply to one stage's levels. Duplicates are for KEEP to find.
pub(crate) struct Filter(Vec<Check>);

impl Filter {
    pub(crate) fn new(lab: &Lab, criteria: &Criteria) -> Self {
        let about = lab.game.about();
        let named = [
            (Probe::Solve, Rejection::Ambiguous, Check::Ambiguous),
            (Probe::Solve, Rejection::NeedsGuess, Check::NeedsGuess),
            (Probe::Solve, Rejection::ZeroSlack, Check::Slack),
            (Probe::Dumb, Rejection::Trivial, Check::Trivial),
            (Probe::Corner, Rejection::Dominated, Check::Dominated),
            (Probe::Lines, Rejection::ZeroSlack, Check::OneLine),
            (Probe::Proof, Rejection::Softlocks, Check::Softlocks),
        ];
        let mut checks: Vec<_> = named
            .into_iter()
            .filter(|(_, rejection, _)| about.rejects(*rejection) && !criteria.allow.contains(rejection))
            .map(|(probe, _, check)| (probe, check))
            .collect();
        checks.extend(criteria.best_rating.then_some((Probe::Trace, Check::BestRating)));
        // By name, so that the order of a curve's keys changes no count.
        let mut ranges = criteria.require.clone();
        ranges.sort_by(|a, b| a.metric.cmp(&b.metric));
        checks.extend(ranges.into_iter().map(|range| (lab.probe_of(&range.metric), Check::Range(range))));
        checks.sort_by_key(|&(probe, _)| probe);
        Self(checks.into_iter().map(|(_, check)| check).collect())
    }

    /// The names that rejections are counted by, in the order in which they are tried.
    pub(crate) fn names(&self) -> Vec<String> {
        let first = [NO_LEVEL, Rejection::Impossible.name(), Rejection::Tangled.name()].map(str::to_owned);
        first
            .into_iter()
            .chain(self.0.iter().map(Check::name))
            .chain([Rejection::Duplicate.to_string()])
            .collect()
    }

    /// The first reason to reject a level, for which nothing more is measured than it takes.
    pub(crate) fn first(&self, analysis: &mut Analysis) -> Result<Option<Rejected>, Stop> {
        if let Some(rejected) = without_a_win(analysis) {
            return Ok(Some(rejected));
        }
        self.0.iter().find_map(|check| check.apply(analysis).transpose()).transpose()
    }

    /// Every reason to reject a level, one of each name.
    pub(crate) fn all(&self, analysis: &mut Analysis) -> Result<Vec<Rejected>, Stop> {
        let mut all: Vec<_> = without_a_win(analysis).into_iter().collect();
        for check in if all.is_empty() { &self.0[..] } else { &[] } {
            // A puzzle with two answers needs a guess as a matter of course.
            if matches!(check, Check::NeedsGuess) && !all.is_empty() {
                continue;
            }
            let new = check.apply(analysis)?.filter(|new| all.iter().all(|old| old.name != new.name));
            all.extend(new);
        }
        Ok(all)
    }
}

fn without_a_win(analysis: &Analysis) -> Option<Rejected> {
    match analysis.candidate.found {
        Found::NoLevel => Some(Rejected::new(NO_LEVEL, "the generator made no level from this seed")),
        Found::Impossible => Some(Rejected::new(Rejection::Impossible, &analysis.candidate.headline)),
        Found::Tangled if analysis.lab.repeatable => Some(tangled(analysis, "a win was found")),
        Found::Tangled => Some(Rejected::new(Rejection::Tangled, &analysis.candidate.headline)),
        Found::Win => None,
    }
}

fn tangled(analysis: &Analysis, before: &str) -> Rejected {
    let lab = analysis.lab;
    let (states, key) =
        (grouped(lab.solve_limits.states), if lab.repeatable { "`max_states`" } else { "--max-states" });
    Rejected::new(
        Rejection::Tangled,
        format!("the limit of {states} states ran out before {before}; raise {key}"),
    )
}

impl Check {
    fn name(&self) -> String {
        match self {
            Self::Ambiguous => Rejection::Ambiguous.to_string(),
            Self::NeedsGuess => Rejection::NeedsGuess.to_string(),
            Self::Slack | Self::OneLine => Rejection::ZeroSlack.to_string(),
            Self::Trivial => Rejection::Trivial.to_string(),
            Self::Dominated => Rejection::Dominated.to_string(),
            Self::Softlocks => Rejection::Softlocks.to_string(),
            Self::BestRating => "require.stars".to_owned(),
            Self::Range(range) => format!("require.{}", range.metric),
        }
    }

    fn apply(&self, analysis: &mut Analysis) -> Result<Option<Rejected>, Stop> {
        let candidate = &analysis.candidate;
        let why = match self {
            Self::Ambiguous => (candidate.unique == Some(false)).then(|| candidate.headline.clone()),
            Self::NeedsGuess => (candidate.guess_free == Some(false)).then(|| candidate.headline.clone()),
            Self::Slack => {
                let (moves, least) = (candidate.solution.len() as u32, analysis.lab.terms.min_slack);
                let best = if analysis.metrics.get("shortest").is_some() {
                    "shortest win"
                } else {
                    "best win found"
                };
                candidate.budget.filter(|&budget| budget < moves + least).map(|budget| {
                    let (spare, moves) = (budget.saturating_sub(moves), count(moves, "move"));
                    format!("the {best} takes {moves} of {budget}: a slack of {spare}, below the minimum of {least}")
                })
            }
            Self::Trivial => {
                (analysis.metric("dumb_wins")? == Some(1.0)).then(|| "every dumb bot wins it".to_owned())
            }
            Self::Dominated => (analysis.metric("corner_wins")? > Some(0.0))
                .then(|| "a bot that keeps to one corner wins it".to_owned()),
            // Doubt is enough to pass over a sampled level, but not to find fault with a person's.
            Self::OneLine => match analysis.second_line()? {
                (false, true) => Some("exactly one line wins it".to_owned()),
                (false, false) if !analysis.candidate.authored => {
                    Some("no second winning line was found".to_owned())
                }
                _ => None,
            },
            Self::Softlocks => {
                let Some(dead) = analysis.metric("dead_states")? else {
                    return Ok(Some(tangled(analysis, "every state was explored")));
                };
                (dead > 0.0).then(|| format!("the win is lost in {}", count(dead as u64, "reachable state")))
            }
            Self::BestRating => {
                analysis.metric("stars_missed")?.filter(|&missed| missed > 0.0).map(|missed| {
                    format!(
                        "hints must earn the best rating, and its solution misses {}",
                        count(missed as u64, "star")
                    )
                })
            }
            Self::Range(range) => {
                let value = analysis.metric(&range.metric)?;
                (!range.holds(value)).then(|| {
                    let value = value.map_or_else(|| "not known".to_owned(), |value| value.to_string());
                    format!("`{}` is {value}, and must be {range}", range.metric)
                })
            }
        };
        Ok(why.map(|why| Rejected::new(self.name(), why)))
    }
}
