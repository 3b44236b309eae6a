//! Reading one stage.

use std::collections::HashMap;
use std::path::Path;

use serde_json::{Map, Value};

use super::node::{Mistake, Node, Refused};
use super::ramp::{MadeWith, Ramp};
use super::schema::{RANGE, keys};
use super::{Criteria, Model, Order, Requirement, Segment, Stage, choosing, givens, measuring};
use crate::constraints::MOST_RULES;
use crate::game::formats::cell_text;
use crate::game::{About, FileLayout, Rejection};
use crate::input::{self, Problem, Record, levels};
use crate::puzzle::{AnyGame, Refusal, guard, is_share, metrics_of};
use crate::text::{spelling, suggest};

/// The most levels in a curve.
pub(super) const MOST_LEVELS: u32 = 1_000_000;

/// By a stage's name, its locked levels in playing order.
pub(super) type Locked<'a> = HashMap<&'a str, Vec<MadeWith<'a>>>;

/// What reading a stage needs from the rest of the curve.
pub(super) struct Reader<'a> {
    pub(super) game: &'a dyn AnyGame,
    pub(super) dir: &'a Path,
    /// The names that a stage may use as metrics.
    pub(super) metrics: Vec<String>,
    pub(super) hints: bool,
    locked: &'a Locked<'a>,
    /// The level files read so far, each with a digest of its text.
    pub(super) files: Vec<(String, String)>,
    pub(super) notes: Vec<String>,
}

impl<'a> Reader<'a> {
    pub(super) fn new(game: &'a dyn AnyGame, dir: &'a Path, hints: bool, locked: &'a Locked<'a>) -> Self {
        let metrics = metrics_of(game.about()).into_iter().map(|metric| metric.name).collect();
        Self { game, dir, metrics, hints, locked, files: Vec::new(), notes: Vec::new() }
    }

    /// `node` is the stage over the curve's defaults, and `own` is the stage alone.
    pub(super) fn stage(&mut self, node: &Node, own: &Node) -> Result<Stage, Refused> {
        let name = own.get("name").ok_or_else(|| own.mistake("a stage needs a `name`"))?;
        if name.text()?.trim().is_empty() {
            return Err(name.mistake("a stage's name cannot be empty").into());
        }
        let count = |key, most| node.read(key, |count| count.whole(1..=most));
        let layout = file_layout(node)?;
        let mut records =
            node.get("files").map(|files| self.records(files, &layout)).transpose()?.unwrap_or_default();
        let metric = |name: &Node| self.metric(name.text()?, &name.span);
        let order = node.read("order", |order| self.order(order))?;
        let mut criteria = Criteria {
            allow: node.read("allow", |allow| allow.list().iter().map(waiver).collect())?.unwrap_or_default(),
            require: node
                .read("require", |all| all.entries()?.iter().map(|range| self.range(range)).collect())?
                .unwrap_or_default(),
            best_rating: false,
        };
        let measure =
            node.read("measure", |all| all.list().iter().map(metric).collect())?.unwrap_or_default();
        let mut givens = node.read("givens", |node| givens::givens(node, self.game.about()))?.flatten();
        // Finished puzzles stay as they are under a `givens` that was meant for other stages.
        let is_finished =
            |record: &Record| record.level["givens"].as_object().is_some_and(|all| !all.is_empty());
        givens = givens.filter(|_| own.get("givens").is_some() || !records.iter().any(is_finished));
        let blanks: Vec<_> =
            records.extract_if(.., |_| givens.is_some()).map(|record| record.level).collect();
        let (mut segments, budget_rates);
        let keep = if !records.is_empty() {
            if let Some(key) = ["params", "keep", "climb", "variety", "spread", "remove_idle"]
                .iter()
                .find_map(|key| own.get(key))
            {
                let message = format!(
                    "a stage with `files` keeps all of their levels and samples none, so it takes no `{}`",
                    key.key
                );
                return Err(Mistake(key.key_span.clone(), message).into());
            }
            (segments, budget_rates) =
                (Vec::new(), measuring::budget_rates(node, records.len() as u32, &[])?);
            records.len() as u32
        } else {
            let keep = count("keep", MOST_LEVELS)?.unwrap_or(12);
            budget_rates = measuring::budget_rates(node, keep, self.locked_in(name))?;
            let bands = node
                .read("spread", |spread| choosing::bands(spread, &criteria, order.as_ref(), keep, &metric))?;
            if let Some(params) = own.get("params").filter(|_| !blanks.is_empty()) {
                let message = "a stage with `files` takes its puzzles from them, so it takes no `params`";
                return Err(Mistake(params.key_span.clone(), message.to_owned()).into());
            }
            let params = node.get("params").filter(|_| blanks.is_empty());
            segments = self.segments(params, name, keep, &budget_rates, &bands.unwrap_or_default())?;
            segments
                .iter_mut()
                .filter(|_| !blanks.is_empty())
                .for_each(|segment| segment.params = Map::new().into());
            keep
        };
        let most = segments.iter().map(|segment| segment.count).max().unwrap_or(1);
        let settings = measuring::settings(node, self.game.about(), &budget_rates)?;
        criteria.best_rating = self.hints && !settings.plays(self.game.about());
        let mut stage = Stage {
            name: name.text()?.to_owned(),
            span: name.span.clone(),
            keep,
            segments,
            records,
            is_top_first: layout.top_first,
            givens,
            blanks,
            settings,
            budget_rates,
            criteria,
            climb: None,
            variety: None,
            weights: node.read("weights", |weights| self.weights(weights))?.unwrap_or_default(),
            order,
            measure,
            sets_beam_width: node.get("beam_width").is_some(),
            choice: count("choice", 10_000)?.unwrap_or(3),
            max_samples: node.read("max_samples", |samples| samples.whole(most..=1_000_000_000))?,
            shard_samples: count("shard_samples", 1_000_000_000)?,
        };
        if stage.records.is_empty() {
            self.read_climbing(node, &mut stage)?;
        } else {
            stage.settings.remove_idle = false;
        }
        self.unmeasurable(&stage).map_or(Ok(stage), |why| Err(name.mistake(why).into()))
    }

    /// Reads `climb` and `variety`, and sets the defaults that follow from them.
    fn read_climbing(&self, node: &Node, stage: &mut Stage) -> Result<(), Mistake> {
        let (about, metric) = (self.game.about(), |name: &Node| self.metric(name.text()?, &name.span));
        stage.climb = node
            .read("climb", |climb| choosing::climb(climb, about, stage.usual_effort(about), &metric))?
            .flatten();
        stage.variety = node
            .read("variety", choosing::variety)?
            .unwrap_or(stage.climb.as_ref().map(|_| choosing::CLIMBED_VARIETY));
        if let Some(climb) = &stage.climb {
            stage.choice = if node.get("choice").is_some() { stage.choice } else { 1 };
            if let Some(aim) = &climb.aim {
                stage.measure.push(aim.metric.clone());
                if stage.weights.is_empty() {
                    stage.weights.push((aim.metric.clone(), if aim.descending { 1.0 } else { -1.0 }));
                }
            }
        }
        stage.measure.extend(stage.settings.remove_idle.then(|| "idle_parts".to_owned()));
        Ok(())
    }

    /// Why a stage can never have a metric that it uses, if that is so.
    fn unmeasurable(&self, stage: &Stage) -> Option<String> {
        let (about, settings) = (self.game.about(), stage.settings);
        let top = stage.criteria.range("pass_rate").and_then(|range| range.max);
        if let Some((top, rate)) =
            top.zip(stage.budget_rates.iter().copied().reduce(f64::max)).filter(|(top, rate)| top < rate)
        {
            return Some(format!(
                "stage `{}` sets a budget for a pass rate of {rate}, and so cannot require one of at most {top}",
                stage.name
            ));
        }
        if settings.remove_idle
            && stage.criteria.range("idle_parts").is_some_and(|range| !range.holds(Some(0.0)))
        {
            return Some(format!(
                "stage `{}` removes its idle pieces, and so cannot require any",
                stage.name
            ));
        }
        let saves: Vec<_> = about.variants.iter().map(|name| format!("saves_{name}")).collect();
        let of_optima: Vec<_> = saves.iter().map(String::as_str).chain(["idle_parts"]).collect();
        let lacking = [
            (
                of_optima.as_slice(),
                settings.plays(about),
                "it compares shortest wins, which only a search proves, and this stage plays",
            ),
            (
                ["shortest"].as_slice(),
                settings.plays(about),
                "only a search proves it, and this stage plays; use `moves`",
            ),
            (
                &["bot_moves", "bot_best_moves"],
                settings.plays(about),
                "it rests on a searched solution, and this stage plays; use `pass_rate`",
            ),
            (
                &["pass_rate_undo", "undo_gain"],
                settings.has_playouts(about),
                "a bot that plays whole games takes no move back",
            ),
            (&["two_star_score", "three_star_score"], settings.stars.is_none(), "it sets no `stars`"),
        ];
        lacking.into_iter().filter(|&(_, lacks, _)| lacks).find_map(|(metrics, _, why)| {
            let is_own = |metric: &str| about.metrics.iter().any(|(own, _)| own == metric);
            let metric = metrics.iter().find(|metric| stage.uses(metric) && !is_own(metric))?;
            Some(format!("stage `{}` can have no `{metric}`: {why}", stage.name))
        })
    }

    fn records(&mut self, files: &Node, layout: &FileLayout) -> Result<Vec<Record>, Refused> {
        let (mut reader, mut names) = (levels::LevelReader::new(self.game, layout)?, HashMap::new());
        for file in files.list() {
            let named = file.text()?.replace('\\', "/");
            for named in files_at(self.dir, &named)
                .map_err(|error| file.mistake(format!("cannot read `{named}`: {error}")))?
            {
                let path = self.dir.join(&named);
                let source = input::read(&path, levels::MOST_MB)?;
                reader.add(&input::name_of(&path), &source)?;
                names.insert(input::name_of(&path), named.clone());
                self.files.push((named, input::digest_text(&source)));
            }
        }
        let levels::Pack { mut records, notes, .. } = reader.finish()?.whole()?;
        // A catalogue names a file as the curve does, wherever the command is run.
        records.iter_mut().for_each(|record| record.place.file = names[&record.place.file].clone());
        for note in notes {
            self.notes.extend((!self.notes.contains(&note)).then_some(note));
        }
        if records.is_empty() {
            Err(files.mistake("`files` names no level file").into())
        } else {
            Ok(records)
        }
    }

    fn locked_in(&self, stage: &Node) -> &'a [MadeWith<'a>] {
        stage.text().ok().and_then(|name| self.locked.get(name)).map_or(&[], Vec::as_slice)
    }

    fn segments(
        &self,
        params: Option<&Node>,
        name: &Node,
        keep: u32,
        budget_rates: &[f64],
        bands: &[Requirement],
    ) -> Result<Vec<Segment>, Refused> {
        let entries = params.map_or(Ok(&[][..]), Node::entries)?;
        let ramp = |entry: &Node| {
            let value = |level: &MadeWith| {
                level
                    .params?
                    .as_object()?
                    .iter()
                    .find(|(key, _)| spelling(key) == spelling(&entry.key))?
                    .1
                    .as_f64()
            };
            Ok(Ramp::read(entry)?
                .map(|ramp| ramp.after(&Vec::from_iter(self.locked_in(name).iter().map(value)), keep)))
        };
        let ramps = entries.iter().map(ramp).collect::<Result<Vec<_>, Mistake>>()?;
        let mut written: Map<_, _> = entries.iter().map(|entry| (entry.key.clone(), entry.json())).collect();
        let mut segments: Vec<Segment> = Vec::new();
        for place in 0..keep {
            let mut changed =
                place == 0 || budget_rates.get(place as usize) != budget_rates.get(place as usize - 1);
            let band = bands.get(place as usize);
            changed |= segments.last().is_some_and(|last| last.band.as_ref() != band);
            for (entry, ramp) in entries.iter().zip(&ramps) {
                let Some(value) = ramp.as_ref().map(|at| at(place)) else { continue };
                changed |= written.insert(entry.key.clone(), value.clone()) != Some(value);
            }
            if changed {
                let checked =
                    guard(|| self.game.params(&Value::Object(written.clone()))).map_err(|refusal| {
                        match refusal {
                            Refusal::Invalid(invalid) => {
                                let key = invalid.key.as_ref().and_then(|key| params?.get(key));
                                let span = key.map_or_else(
                                    || params.unwrap_or(name).span.clone(),
                                    |key| key.key_span.start..key.span.end,
                                );
                                Refused::from(Mistake(
                                    span,
                                    format!("in the params of stage {}: {invalid}", name.json()),
                                ))
                            }
                            Refusal::Fault(fault) => Problem::failure(format!(
                                "the game's code failed on the params of stage {}: {fault}",
                                name.json()
                            ))
                            .into(),
                        }
                    })?;
                segments.push(Segment { first: place, count: 0, params: checked, band: band.cloned() });
            }
            segments.last_mut().expect("the first level opens a segment").count += 1;
        }
        Ok(segments)
    }

    fn metric(&self, name: &str, span: &std::ops::Range<usize>) -> Result<String, Mistake> {
        let found = self
            .metrics
            .iter()
            .find(|known| *known == name)
            .or(self.metrics.iter().find(|known| spelling(known) == spelling(name)));
        found.cloned().ok_or_else(|| {
            let advice = match spelling(name).as_str() {
                Model::METRIC => {
                    "it needs the [difficulty] table that `winnable calibrate` writes".to_owned()
                }
                of_variant if of_variant.starts_with("needs_") && self.game.about().variants.is_empty() => {
                    "it needs a `variant`, and its name under `variants` in the game's `about`".to_owned()
                }
                _ => suggest(name, &self.metrics),
            };
            Mistake(span.clone(), format!("unknown metric `{name}` for {}; {advice}", self.game.about().name))
        })
    }

    fn range(&self, node: &Node) -> Result<Requirement, Mistake> {
        let metric = self.metric(&node.key, &node.key_span)?;
        let About { grades, variants, .. } = self.game.about();
        let is_flag = variants.iter().any(|name| metric.strip_prefix("needs_") == Some(name));
        let bound = |bound: &Node| match bound.text() {
            Ok(name) if metric == "grade" && !grades.is_empty() => {
                let place = grades.iter().position(|grade| spelling(grade) == spelling(name));
                place.map(|place| place as f64 + 1.0).ok_or_else(|| {
                    bound.mistake(format!("unknown grade `{name}`; {}", suggest(name, grades)))
                })
            }
            _ => match bound.number()? {
                share if is_share(&metric) && !(0.0..=1.0).contains(&share) => Err(bound.mistake(format!(
                    "`{metric}` is a share from 0 to 1, so {share} is out of reach; 85% is 0.85"
                ))),
                flag if is_flag && !(0.0..=1.0).contains(&flag) => {
                    Err(bound.mistake(format!("`{metric}` is 0 or 1")))
                }
                number => Ok(number),
            },
        };
        let (min, max) = match node.plain() {
            Some(_) => (Some(bound(node)?), Some(bound(node)?)),
            None => (node.table(keys(RANGE))?.read("min", bound)?, node.read("max", bound)?),
        };
        if metric == "largest_step" && self.game.about().has_constraints && min > Some(MOST_RULES as f64) {
            return Err(
                node.mistake(format!("steps of more than {MOST_RULES} rules are beyond what is tried here"))
            );
        }
        match (min, max) {
            (Some(min), Some(max)) if min > max => {
                Err(node.mistake(format!("the range for `{metric}` is empty: min {min} is above max {max}")))
            }
            _ => Ok(Requirement { metric, min, max }),
        }
    }

    /// A table from metrics to numbers, in an order that the file's layout does not change.
    pub(super) fn weights(&self, node: &Node) -> Result<Vec<(String, f64)>, Mistake> {
        let weight = |entry: &Node| Ok((self.metric(&entry.key, &entry.key_span)?, entry.number()?));
        let mut weights = node.entries()?.iter().map(weight).collect::<Result<Vec<_>, _>>()?;
        weights.sort_by(|a, b| a.0.cmp(&b.0));
        Ok(weights)
    }

    fn order(&self, node: &Node) -> Result<Order, Mistake> {
        let text = node.text()?.trim();
        Ok(Order {
            metric: self.metric(text.strip_prefix('-').unwrap_or(text), &node.span)?,
            descending: text.starts_with('-'),
        })
    }
}

/// The file of this name, or the files in the folder of this name, with numbers in their order.
fn files_at(dir: &Path, named: &str) -> std::io::Result<Vec<String>> {
    if !dir.join(named).metadata()?.is_dir() {
        return Ok(vec![named.to_owned()]);
    }
    let names = input::folder::files_under(&dir.join(named))?;
    Ok(names.into_iter().map(|name| format!("{}/{name}", named.trim_end_matches('/'))).collect())
}

fn file_layout(stage: &Node) -> Result<FileLayout, Mistake> {
    let path = |node: &Node| node.text().map(str::to_owned);
    let keys =
        |all: &Node| all.entries()?.iter().map(|entry| Ok((entry.key.clone(), path(entry)?))).collect();
    let set = |all: &Node| Ok(all.entries()?.iter().map(|entry| (entry.key.clone(), entry.json())).collect());
    let mark = |mark: &Node| mark.plain().map(cell_text).ok_or_else(|| mark.expected("a number or a text"));
    Ok(FileLayout {
        top_first: stage.read("top_first", Node::flag)?.unwrap_or(false),
        levels_at: stage.read("levels_at", path)?,
        keys: stage.read("keys", keys)?.unwrap_or_default(),
        set: stage.read("set", set)?.unwrap_or_default(),
        empty: stage.read("empty", mark)?,
    })
}

fn waiver(node: &Node) -> Result<Rejection, Mistake> {
    let name = node.text()?;
    match Rejection::ALL.into_iter().find(|rejection| rejection.name() == spelling(name)) {
        Some(rejection) if rejection.can_be_waived() => Ok(rejection),
        Some(rejection) => {
            Err(node
                .mistake(format!("`{rejection}` cannot be waived: a level without a proved win never ships")))
        }
        None => {
            let known =
                Rejection::ALL.into_iter().filter(|rejection| rejection.can_be_waived()).map(Rejection::name);
            Err(node.mistake(format!("unknown rejection `{name}`; {}", suggest(name, known))))
        }
    }
}
