//! Sort against `pathfinding` and `stateright`.

use anyhow::{Context, Result};
use serde_json::{Value, json};

use super::{agree, column};
use crate::rig::{Rig, json_lines, source};
use crate::table::{Line, figure, grouped};

/// The first of the benchmark's deals under a rule, and the optimum that is on record for each.
fn deals(rule: &str, count: usize) -> Result<(Vec<Value>, Vec<Value>)> {
    let deal = |mut case: Value| {
        let optimum = if rule == "pour" { &case["expect"]["shortest"] } else { &case["shortest_if_single"] };
        let optimum = optimum.as_u64().unwrap_or(0).into();
        case["level"]["rule"] = rule.into();
        (case["level"].take(), optimum)
    };
    Ok(json_lines(&source("tests/cases/sort-bench.jsonl")?)?
        .into_iter()
        .take(count)
        .map(deal)
        .unzip::<_, Value, _, _>())
}

pub fn shortest(rig: &Rig) -> Result<Vec<Line>> {
    let line = |rule| {
        let (levels, optima) = deals(rule, rig.count(1000))?;
        let file = rig.file(&levels)?;
        let [ours, theirs] =
            rig.race([&rig.solve("sort", &file, &[]), &rig.peer(&["pathfinding", &file])])?;
        let optimum = |verdict: &Value| match verdict["status"].as_str() {
            Some("impossible") => json!(0),
            _ => verdict["shortest"].clone(),
        };
        let found: Vec<_> = json_lines(&ours.output)?.iter().map(optimum).collect();
        agree("the optimum", &found, &json_lines(&theirs.output)?)?;
        agree("the recorded optimum", &found, &optima)?;
        let work = format!("Optimal lines, sort deals of 12 colours, `{rule}`");
        Ok(Line::race(&work, levels.len(), ours.cpu, ("pathfinding", theirs.cpu), Some(3.0)))
    };
    ["pour", "single"].into_iter().map(line).collect()
}

pub fn prove(rig: &Rig) -> Result<Vec<Line>> {
    let (mut lines, mut largest) = (Vec::new(), (0, Value::Null));
    for (rule, count) in [("pour", 1000), ("single", 100)] {
        let (levels, _) = deals(rule, rig.count(count))?;
        let file = rig.file(&levels)?;
        let [ours, theirs] =
            rig.race([&rig.solve("sort", &file, &["--prove"]), &rig.peer(&["stateright", &file])])?;
        let reachable = column(&json_lines(&ours.output)?, "reachable");
        agree("the count of states", &reachable, &json_lines(&theirs.output)?)?;
        let states: Vec<usize> = serde_json::from_value(reachable.into())?;
        let work = format!("Every reachable state of {} deals, `{rule}`", grouped(levels.len()));
        lines.push(Line::race(&work, states.iter().sum(), ours.cpu, ("stateright", theirs.cpu), Some(3.0)));
        let sized = states.into_iter().zip(levels).chain([largest]);
        largest = sized.max_by_key(|&(states, _)| states).context("there are no deals")?;
    }
    lines.push(memory(rig, largest)?);
    Ok(lines)
}

/// What proving a deal adds to the peak memory of proving one that is a move from won.
fn memory(rig: &Rig, (states, level): (usize, Value)) -> Result<Line> {
    let mut tubes: Vec<String> = ('A'..='L').map(|color| color.to_string().repeat(4)).collect();
    tubes.splice(..1, ["AAA", "A", ""].map(String::from));
    let small = rig.file([json!({"tubes": tubes, "capacity": 4, "rule": "pour"})])?;
    let large = rig.file([level])?;
    let each = |job: &dyn Fn(&str) -> _| {
        let [small, large] = rig.race([&job(&small), &job(&large)])?;
        anyhow::Ok((large.peak - small.peak) / states as f64)
    };
    let ours = each(&|file| rig.solve("sort", file, &["--prove"]))?;
    let theirs = each(&|file| rig.peer(&["stateright", file]))?;
    Ok(Line {
        work: format!("Peak memory for each state of the largest, which has {}", grouped(states)),
        ours: format!("{} bytes", figure(ours)),
        beside: format!("`stateright`: {} bytes", figure(theirs)),
        result: String::new(),
        target: Some(("80 bytes".to_owned(), ours <= 80.0)),
    })
}
