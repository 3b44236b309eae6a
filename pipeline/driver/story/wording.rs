//! What a verdict says of its scope, its chapters and its checkpoints.

use super::Plot;
use crate::driver::verdict::{Status, Verdict, count, grouped};
use crate::game::story::Checkpoint;
use crate::search::story::chapters::Part;

/// Keeps a verdict on a part of the game from reading as one on the whole.
pub(super) fn name_scope(verdict: &mut Verdict, plot: &Plot) {
    let goal = plot.goal.as_deref().map(|goal| match goal {
        "all" => "a win with every objective".to_owned(),
        goal => format!("the goal \"{goal}\""),
    });
    let scope = match (&plot.from, goal) {
        (None, None) => return,
        (None, Some(goal)) => format!("Towards {goal}"),
        (Some(from), None) => format!("From the checkpoint \"{from}\""),
        (Some(from), Some(goal)) => format!("From the checkpoint \"{from}\" towards {goal}"),
    };
    verdict.headline = match verdict.headline.strip_prefix("In the ") {
        Some(world) => format!("{scope}, in the {world}"),
        None => format!("{scope}: {}", verdict.headline),
    };
    for (key, name) in [("from", &plot.from), ("goal", &plot.goal)] {
        name.iter().for_each(|name| verdict.add(key, name));
    }
}

pub(super) fn describe(part: &Part, finished: bool) -> String {
    let name = part.chapter.as_ref().map_or("The ending".to_owned(), |name| format!("Chapter \"{name}\""));
    let result = match part {
        Part { starts: 0, .. } => return format!("{name}: no player gets to it."),
        _ if !finished => "not finished".to_owned(),
        Part { ends: 0, .. } => "its goal is never met".to_owned(),
        Part { dead: 0, ends, .. } => format!("proved, with {}", count(*ends, "end")),
        Part { dead, .. } => format!("lost in {}", grouped(*dead)),
    };
    format!("{name}: {} from {}; {result}.", count(part.reachable, "state"), count(part.starts, "start"))
}

pub(super) fn report_checkpoints(verdict: &mut Verdict, checkpoints: &[&Checkpoint], matched: &[String]) {
    let strays: Vec<_> = checkpoints.iter().filter(|it| !matched.contains(&it.name)).collect();
    for Checkpoint { name, after } in &strays {
        let chapter = after.as_ref().map_or("any chapter".to_owned(), |after| format!("\"{after}\""));
        verdict
            .details
            .push(format!("The checkpoint \"{name}\" matches no state in which {chapter} can end."));
    }
    if !checkpoints.is_empty() {
        verdict.add("mismatched_checkpoints", strays.iter().map(|it| &it.name).collect::<Vec<_>>());
    }
    if !strays.is_empty() && verdict.status == Status::Solved {
        verdict.status = Status::CheckpointMismatch;
        let strays = count(strays.len(), "written checkpoint");
        verdict.headline = format!("Every chapter is proved, but no player can reach {strays}.");
    }
}
