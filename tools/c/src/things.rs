//! Reading the world.

use std::mem::MaybeUninit;

use trapline::{Game, Thing, ThingId, Tile, Value};

use crate::draw::TraplineRect;
use crate::error::{Error, Result, TraplineCode, out};
use crate::handles::{TraplineGame, with_game};
use crate::text::{Lent, TraplineText, terminated};

/// A thing's id, which no other thing of its game ever has, and a save keeps. It is never 0.
pub type TraplineId = u64;

#[repr(C)]
#[derive(Clone, Copy)]
pub struct TraplineThing {
    pub id: TraplineId,
    /// Its definition.
    pub name: TraplineText,
    pub x: f64,
    pub y: f64,
    /// Units a second, in the last tick.
    pub vx: f64,
    pub vy: f64,
    /// Knockback and drift, in units a second, for a host that carries it.
    pub push_x: f64,
    pub push_y: f64,
    pub speed: f64,
    /// Degrees clockwise from right.
    pub facing: f64,
    /// Both are 0 if it has none.
    pub health: f64,
    pub max_health: f64,
    pub alive: bool,
}

#[repr(C)]
pub enum TraplineTile {
    Floor,
    Wall,
    Water,
}

pub fn find(game: &Game, id: TraplineId) -> Result<Thing<'_>> {
    game.thing(ThingId::new(id))
        .ok_or_else(|| Error(TraplineCode::Stale, format!("thing {id} is not in the world")))
}

fn list<'a>(things: impl IntoIterator<Item = Thing<'a>>) -> Lent<TraplineThing> {
    let mut list = Lent::default();
    for thing in things {
        let (name, at, velocity, push) =
            (list.text(&thing.name()), thing.position(), thing.velocity(), thing.push());
        list.items.push(TraplineThing {
            id: thing.id().get(),
            name,
            x: at.x,
            y: at.y,
            vx: velocity.x,
            vy: velocity.y,
            push_x: push.x,
            push_y: push.y,
            speed: thing.speed(),
            facing: thing.facing(),
            health: thing.health().unwrap_or(0.0),
            max_health: thing.max_health().unwrap_or(0.0),
            alive: thing.alive(),
        });
    }
    list
}

/// The oldest living thing tagged `player`, or 0.
#[unsafe(no_mangle)]
pub extern "C" fn trapline_player(
    game: TraplineGame,
    player: Option<&mut MaybeUninit<TraplineId>>,
) -> TraplineCode {
    with_game(game, |game, _| {
        out(player, "player")?.write(game.player().map_or(0, ThingId::get));
        Ok(())
    })
}

/// A thing that is in the world, alive or dead.
#[unsafe(no_mangle)]
pub extern "C" fn trapline_thing(
    game: TraplineGame,
    id: TraplineId,
    thing: Option<&mut MaybeUninit<TraplineThing>>,
) -> TraplineCode {
    with_game(game, |game, kept| {
        let thing = out(thing, "thing")?;
        kept.thing = list([find(game, id)?]);
        thing.write(kept.thing.items[0]);
        Ok(())
    })
}

/// The things that reach into a rectangle, or all of them if that is null, oldest first.
#[unsafe(no_mangle)]
pub extern "C" fn trapline_things(
    game: TraplineGame,
    within: Option<&TraplineRect>,
    things: Option<&mut MaybeUninit<*const TraplineThing>>,
    count: Option<&mut MaybeUninit<usize>>,
) -> TraplineCode {
    with_game(game, |game, kept| {
        let (things, count) = (out(things, "things")?, out(count, "count")?);
        kept.things = within.map_or_else(|| list(game.things()), |&rect| list(game.things_in(rect.into())));
        kept.things.give(things, count)
    })
}

/// What the tile under a point is or extends. All beyond the map is wall.
#[unsafe(no_mangle)]
pub extern "C" fn trapline_tile_at(
    game: TraplineGame,
    x: f64,
    y: f64,
    tile: Option<&mut MaybeUninit<TraplineTile>>,
) -> TraplineCode {
    with_game(game, |game, _| {
        out(tile, "tile")?.write(match game.tile_at([x, y]) {
            Tile::Floor => TraplineTile::Floor,
            Tile::Water => TraplineTile::Water,
            _ => TraplineTile::Wall,
        });
        Ok(())
    })
}

/// The rest of a thing as JSON: its `kind`, `tags`, `stats`, `statuses`, `resources`, `actions`, `params` and
/// `state`. For the id 0, that of the game: its `tick`, `level`, `tile_size`, `screen` and `state`.
#[unsafe(no_mangle)]
pub extern "C" fn trapline_describe(
    game: TraplineGame,
    id: TraplineId,
    json: Option<&mut MaybeUninit<TraplineText>>,
) -> TraplineCode {
    with_game(game, |game, kept| {
        let json = out(json, "json")?;
        let value = if id == 0 { describe_game(game) } else { describe_thing(&find(game, id)?) };
        kept.description = terminated(&value.to_json());
        json.write(TraplineText::of(&kept.description));
        Ok(())
    })
}

fn describe_game(game: &Game) -> Value {
    let screen = game.screen().map(|screen| {
        Value::table([
            ("title", screen.title.into()),
            ("text", screen.text.into()),
            ("choices", Value::list(screen.choices)),
        ])
    });
    Value::table([
        ("tick", Value::Int(game.tick() as i64)),
        ("level", game.level().into()),
        ("tile_size", game.tile_size().into()),
        ("screen", screen.into()),
        ("state", game.world_state()),
    ])
}

fn describe_thing(thing: &Thing) -> Value {
    let statuses = thing.statuses().into_iter().map(|status| {
        Value::table([
            ("name", Value::from(status.name)),
            ("remaining", status.remaining.into()),
            ("stacks", status.stacks.into()),
            ("power", status.power.into()),
            ("hidden", status.hidden.into()),
        ])
    });
    let actions = thing.actions().into_iter().map(|action| {
        Value::table([
            ("name", Value::from(action.name)),
            ("keys", Value::list(action.keys)),
            ("while_held", action.while_held.into()),
            ("remaining", action.remaining.into()),
            ("refusal", action.refusal.into()),
        ])
    });
    Value::table([
        ("kind", thing.kind().as_str().into()),
        ("tags", Value::list(thing.tags())),
        ("stats", Value::table(thing.stats().into_iter().map(|stat| (stat.name, stat.value)))),
        ("statuses", Value::list(statuses)),
        ("resources", Value::table(thing.resources())),
        ("actions", Value::list(actions)),
        ("params", thing.params()),
        ("state", thing.state()),
    ])
}
