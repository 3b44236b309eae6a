//! An engine's plot, and how a level that has one is opened.

use std::collections::HashMap;
use std::rc::Rc;

use serde::Serialize;
use serde_json::Value;

use super::pool::Pool;
use super::remote::returned;
use super::session::Session;
use super::tables::Id;
use crate::driver::Fault;
use crate::game::Story;
use crate::search::story::Scene;

/// What `open` says beyond the level.
#[derive(Clone, Default, PartialEq, Serialize)]
pub(super) struct Opening {
    #[serde(skip_serializing_if = "Option::is_none")]
    checkpoint: Option<String>,
    /// The engine plays these after each state's moves, as if they were its last.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) signals: Vec<String>,
}

/// What is known of the scene that is open. By default there is none.
#[derive(Default)]
pub(super) struct Stage {
    pub(super) opening: Opening,
    /// The names of the chapters and objectives.
    pub(super) goals: Vec<String>,
    /// The key of each checkpoint that is looked for.
    pub(super) checkpoints: HashMap<String, String>,
}

impl Stage {
    pub(super) fn new(pool: &Pool, level: &Rc<Value>, scene: &Scene) -> Result<Self, Fault> {
        let key = |&name: &&str| {
            let opening = Opening { checkpoint: Some(name.to_owned()), signals: Vec::new() };
            let mut session = Session::open(pool, level.clone(), false, opening)?;
            let key = returned("key", session.described("key", Id::START)?).map_err(Fault)?;
            session.close();
            Ok((name.to_owned(), key))
        };
        let signals = scene.story.signals.iter().map(|signal| signal.name.clone()).collect();
        Ok(Self {
            opening: Opening { checkpoint: scene.from.map(str::to_owned), signals },
            goals: [&scene.story.chapters[..], &scene.story.objectives].concat(),
            checkpoints: scene.checkpoints.iter().map(key).collect::<Result<_, Fault>>()?,
        })
    }
}

/// The level's story, if the engine tells one and has the methods that it calls for.
pub(super) fn ask(pool: &Pool, level: &Value) -> Result<Option<Story>, Fault> {
    if !pool.hello.offers("story") {
        return Ok(None);
    }
    let story: Option<Story> = returned("story", &pool.call("story", &[level])?).map_err(Fault)?;
    let Some(story) = story else { return Ok(None) };
    for (list, count, method) in [
        ("chapters", story.chapters.len(), "reached"),
        ("objectives", story.objectives.len(), "reached"),
        ("checkpoints", story.checkpoints.len(), "checkpoint"),
        ("signals", story.signals.len(), "signal"),
    ] {
        if count > 0 && !pool.hello.offers(method) {
            return Err(Fault(format!("its story has `{list}`, but it has no `{method}`")));
        }
    }
    Ok(Some(story))
}
