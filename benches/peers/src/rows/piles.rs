//! How often the optimum of a large board of piles is proved. This counts states, not seconds.

use anyhow::{Result, ensure};
use serde_json::json;

use crate::rig::{Rig, json_lines};
use crate::table::Line;

/// Start piles, colours, the most runs in a pile, the longest run, the target and the budget, from
/// a tutorial to the hardest that a small board can bear.
const RECIPES: [[u32; 6]; 8] = [
    [2, 3, 3, 3, 40, 12],
    [2, 4, 2, 4, 30, 12],
    [1, 4, 3, 4, 40, 12],
    [1, 4, 3, 4, 50, 13],
    [2, 5, 3, 4, 50, 14],
    [2, 5, 3, 4, 60, 15],
    [1, 5, 3, 4, 70, 17],
    [2, 6, 2, 4, 50, 18],
];

pub fn proved(rig: &Rig) -> Result<Vec<Line>> {
    let (each, mut levels) = (rig.count(10), Vec::new());
    for [start_piles, colors, max_runs, max_length, target, budget] in RECIPES {
        let params = json!({
            "rows": 4, "cols": 5, "blocked": 2, "start_piles": start_piles, "colors": colors,
            "max_runs": max_runs, "max_length": max_length, "target": target, "budget": budget,
        });
        levels.extend(json_lines(&rig.time(&rig.make("piles", &params, each))?.output)?);
    }
    let run =
        rig.time(&rig.solve_on_every_core("piles", &rig.file(&levels)?, &["--max-states", "200000"]))?;
    let verdicts = json_lines(&run.output)?;
    ensure!(verdicts.len() == levels.len(), "{} verdicts for {} levels", verdicts.len(), levels.len());
    let proved = verdicts.iter().filter(|verdict| verdict["shortest"].is_u64()).count();
    let share = 100.0 * proved as f64 / levels.len() as f64;
    Ok(vec![Line {
        work: "Piles, 18 open cells: optimum proved within 200,000 states".to_owned(),
        ours: format!("{proved} of {}", levels.len()),
        beside: String::new(),
        result: format!("{share:.0}%"),
        target: Some(("60%".to_owned(), share >= 60.0)),
    }])
}
