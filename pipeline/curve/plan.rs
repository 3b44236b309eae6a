//! The playing order of levels. A sawtooth interleaves several stages in a repeating pattern.

use super::Stage;
use super::node::{Mistake, Node};
use super::schema::{SAWTOOTH, keys};
use crate::text::suggest;

/// The index of the stage that `node` names.
pub(super) fn stage_named(node: &Node, stages: &[Stage]) -> Result<usize, Mistake> {
    let (name, names) = (node.text()?, stages.iter().map(|stage| &stage.name));
    let unknown = || node.mistake(format!("unknown stage `{name}`; {}", suggest(name, names)));
    stages.iter().position(|stage| stage.name == name).ok_or_else(unknown)
}

/// The stage of each level. A sawtooth stands where the first of its stages does, and goes round
/// its pattern until they have all run out.
pub(super) fn plan(sawtooths: &[Node], stages: &[Stage]) -> Result<Vec<usize>, Mistake> {
    let mut patterns: Vec<Vec<usize>> = Vec::new();
    for sawtooth in sawtooths {
        let names =
            sawtooth.table(keys(SAWTOOTH))?.get("pattern").filter(|pattern| !pattern.list().is_empty());
        let names = names.ok_or_else(|| sawtooth.mistake("a sawtooth needs a `pattern` of stage names"))?;
        let member = |name: &Node| match stage_named(name, stages)? {
            stage if patterns.iter().any(|pattern| pattern.contains(&stage)) => {
                Err(name.mistake("this stage is in another sawtooth already"))
            }
            stage => Ok(stage),
        };
        patterns.push(names.list().iter().map(member).collect::<Result<_, _>>()?);
    }

    let (mut plan, mut left): (_, Vec<u32>) = (Vec::new(), stages.iter().map(|stage| stage.keep).collect());
    for stage in 0..stages.len() {
        let mut pattern =
            patterns.iter().find(|pattern| pattern.contains(&stage)).cloned().unwrap_or(vec![stage]);
        while !pattern.is_empty() {
            pattern.retain(|&member| {
                let has_more = left[member] > 0;
                if has_more {
                    left[member] -= 1;
                    plan.push(member);
                }
                has_more
            });
        }
    }
    Ok(plan)
}
