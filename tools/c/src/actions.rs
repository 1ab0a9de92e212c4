//! Doing things to the world. What a host does on every tick needs no JSON.

use std::mem::MaybeUninit;

use serde::Deserialize;
use serde_json::Value as Json;
use trapline::{Action, Game, Name, ThingId, Vec2};

use crate::error::{Result, TraplineCode, out};
use crate::handles::{TraplineGame, with_game};
use crate::json;
use crate::text::TraplineText;
use crate::things::{self, TraplineId};

/// `docs/c.md` lists these.
#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "snake_case", deny_unknown_fields)]
enum Order {
    Act { thing: u64, name: Name },
    Use { thing: u64 },
    Choose { name: Name },
    WalkTo { thing: u64, x: f64, y: f64 },
    Teleport { thing: u64, x: f64, y: f64 },
    StopAiming { thing: u64 },
    Remove { thing: u64 },
    Revive { thing: u64 },
    Verb { target: Option<u64>, entry: Json },
    SetTile { column: i64, row: i64, name: Name },
    LoadLevel { name: Name },
    RearmAll {},
}

fn present(game: &Game, id: TraplineId) -> Result<ThingId> {
    things::find(game, id).map(|thing| thing.id())
}

/// Any other action, such as `{ "type": "act", "thing": 1, "name": "swing" }`.
#[unsafe(no_mangle)]
pub extern "C" fn trapline_act(game: TraplineGame, json: TraplineText) -> TraplineCode {
    with_game(game, |game, _| {
        let id = |id| present(game, id);
        let action = match serde_json::from_str(json.read("json")?)? {
            Order::Act { thing, name } => Action::Act { thing: id(thing)?, name },
            Order::Use { thing } => Action::Use { thing: id(thing)? },
            Order::Choose { name } => Action::Choose { name },
            Order::WalkTo { thing, x, y } => Action::WalkTo { thing: id(thing)?, to: Vec2::new(x, y) },
            Order::Teleport { thing, x, y } => Action::Teleport { thing: id(thing)?, to: Vec2::new(x, y) },
            Order::StopAiming { thing } => Action::Aim { thing: id(thing)?, at: None },
            Order::Remove { thing } => Action::Remove { thing: id(thing)? },
            Order::Revive { thing } => Action::Revive { thing: id(thing)? },
            Order::Verb { target, entry } => {
                Action::Verb { target: target.map(id).transpose()?, entry: json::read(&entry) }
            }
            Order::SetTile { column, row, name } => Action::SetTile { column, row, name },
            Order::LoadLevel { name } => Action::LoadLevel { name },
            Order::RearmAll {} => Action::RearmAll,
        };
        Ok(game.act(action)?)
    })
}

fn act_on(game: TraplineGame, thing: TraplineId, action: impl FnOnce(ThingId) -> Action) -> TraplineCode {
    with_game(game, |game, _| Ok(game.act(action(present(game, thing)?))?))
}

/// Holds a direction at full speed, until the next. Zero stops.
#[unsafe(no_mangle)]
pub extern "C" fn trapline_steer(game: TraplineGame, thing: TraplineId, x: f64, y: f64) -> TraplineCode {
    act_on(game, thing, |thing| Action::Steer { thing, direction: Vec2::new(x, y) })
}

/// For a host that owns a thing's position: it is there after the next tick, and sets off what lies on the way.
#[unsafe(no_mangle)]
pub extern "C" fn trapline_carry(game: TraplineGame, thing: TraplineId, x: f64, y: f64) -> TraplineCode {
    act_on(game, thing, |thing| Action::Carry { thing, to: Vec2::new(x, y) })
}

/// Sets its `aim`, a point in the world.
#[unsafe(no_mangle)]
pub extern "C" fn trapline_aim(game: TraplineGame, thing: TraplineId, x: f64, y: f64) -> TraplineCode {
    act_on(game, thing, |thing| Action::Aim { thing, at: Some(Vec2::new(x, y)) })
}

/// Spawns a thing as it is defined.
#[unsafe(no_mangle)]
pub extern "C" fn trapline_spawn(
    game: TraplineGame,
    name: TraplineText,
    x: f64,
    y: f64,
    thing: Option<&mut MaybeUninit<TraplineId>>,
) -> TraplineCode {
    with_game(game, |game, _| {
        out(thing, "thing")?.write(game.spawn(name.read("name")?, [x, y])?.get());
        Ok(())
    })
}
