//! What the page can ask, and who answers it.

use serde::Deserialize;
use serde_json::Value;

use super::changes::Change;
use super::design::Edit;
use super::play::Position;
use super::state::Studio;
use crate::input::Problem;
use crate::review::design::Direction;

/// A `version` is that of the run which the page shows.
#[derive(Deserialize)]
#[serde(tag = "do", rename_all = "snake_case")]
pub(super) enum Ask {
    Status,
    Part { version: u64, name: String },
    Drafts { version: u64 },
    Look { version: u64, position: Position },
    Solve { version: u64, position: Position },
    Blame { version: u64, position: Position },
    Prove { version: u64, position: Position },
    Veto { version: u64, number: u32 },
    Lock { version: u64, number: u32 },
    Revise { version: u64, number: u32, change: Change },
    Read { version: u64, edit: Edit },
    Judge { version: u64, edit: Edit },
    Vary { version: u64, edit: Edit, direction: Direction, draws: u32 },
    Keep { version: u64, edit: Edit },
    Replace { version: u64, edit: Edit, number: u32 },
    Save { version: u64, edit: Edit },
}

pub(super) fn reply(studio: &Studio, ask: Ask) -> Result<Value, Problem> {
    let (game, limits) =
        (|version| studio.curve(version).map(|curve| curve.game.clone()), studio.options.limits);
    match ask {
        Ask::Status => Ok(studio.status()),
        Ask::Part { version, name } => studio.shown(version)?.report().part(&name),
        Ask::Drafts { version } => studio.drafts(version),
        Ask::Look { version, position } => position.look(game(version)?.as_ref(), limits),
        Ask::Solve { version, position } => position.ask(game(version)?.as_ref(), limits),
        Ask::Blame { version, position } => position.blame(game(version)?.as_ref(), limits),
        Ask::Prove { version, position } => position.prove(game(version)?.as_ref(), limits),
        Ask::Veto { version, number } => studio.veto(version, number),
        Ask::Lock { version, number } => studio.lock(version, number),
        Ask::Revise { version, number, change } => studio.revise(version, number, change),
        Ask::Read { version, edit } => edit.read(&*studio.curve(version)?),
        Ask::Judge { version, edit } => studio.judge(version, &edit),
        Ask::Vary { version, edit, direction, draws } => studio.vary(version, &edit, direction, draws),
        Ask::Keep { version, edit } => studio.keep(version, &edit),
        Ask::Replace { version, edit, number } => studio.replace(version, &edit, number),
        Ask::Save { version, edit } => studio.save(version, &edit),
    }
}
