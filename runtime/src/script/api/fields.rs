//! What each field of the vocabulary reads, and what assigning to it does.

use std::cell::RefCell;

use super::Answer;
use crate::base::{ThingId, Value};
use crate::sim::rules::{actions, movement, statuses, triggers};
use crate::sim::{Effect, Hit, Incoming, Owner, Sim, Status, StatusRef, World};
use crate::vocabulary::*;

/// The Rust side of one of Lua's values.
pub(super) trait Object: 'static {
    type Field: Fields;

    fn get(&self, world: &World, field: Self::Field) -> Answer;
    /// The binding sets a `state` itself.
    fn set(&self, sim: &mut Sim, change: <Self::Field as Fields>::Change) -> Result<(), String>;
    /// For `tostring`. There is no world at the top level of a file.
    fn show(&self, world: Option<&World>) -> String;

    fn owner(&self) -> Owner {
        Owner::World
    }

    fn has_tag(&self, _: &World, _: &str) -> bool {
        false
    }
}

impl Object for ThingId {
    type Field = ThingField;

    fn get(&self, world: &World, field: ThingField) -> Answer {
        use ThingField::*;
        let id = *self;
        match field {
            Id => Answer::of(id.get() as i64),
            Name => Answer::of(world.name(id)),
            Kind => Answer::of(world.kind(id).map(|kind| kind.as_str())),
            X => Answer::of(world.position(id).map(|at| at.x)),
            Y => Answer::of(world.position(id).map(|at| at.y)),
            Vx => Answer::of(world.velocity(id).x),
            Vy => Answer::of(world.velocity(id).y),
            Health => Answer::number(world.health(id)),
            MaxHealth => Answer::number(world.max_health(id)),
            Speed => Answer::number(world.stat(id, "speed")),
            Alive => Answer::of(world.is_alive(id)),
            Armed => Answer::of(world.is_armed(id)),
            Params => params(world.def(id).map(|def| def.params.clone())),
            Source => Answer::of(world.source(id)),
            Mark => Answer::of(world.mark(id)),
            Frame => Answer::of(world.frame(id).map(|frame| {
                Value::table([
                    ("image", Value::from(frame.image.path.clone())),
                    ("index", frame.index.into()),
                ])
            })),
            State => Answer::State(world.version_of(id).map(|_| self.owner())),
            Solid => Answer::of(world.is_solid(id)),
            Hidden => Answer::of(world.is_hidden(id)),
            Sprite => Answer::of(world.sprite(id)),
            Facing => Answer::number(world.facing(id)),
            Spin => Answer::number(world.spin(id)),
            Reach => Answer::number(world.reach(id)),
            Aim => Answer::of(world.aim(id).map(|at| Value::table([("x", at.x), ("y", at.y)]))),
            Tint => Answer::of(world.tint(id)),
            Scale => Answer::number(world.scale(id)),
            Charges => Answer::number(world.charges(id).map(f64::from)),
            Fuse => Answer::seconds(world.fuse(id)),
        }
    }

    fn set(&self, sim: &mut Sim, change: ThingChange) -> Result<(), String> {
        match change {
            ThingChange::State(()) => {}
            ThingChange::Solid(solid) => sim.world.set_solid(*self, solid),
            ThingChange::Hidden(hidden) => sim.world.set_hidden(*self, hidden),
            ThingChange::Sprite(name) => {
                name.iter().try_for_each(|name| {
                    sim.definition("sprite", name, |content| &content.sprites).map(drop)
                })?;
                sim.world.set_sprite(*self, name);
            }
            ThingChange::Facing(degrees) => movement::turn(sim, *self, degrees),
            ThingChange::Spin(rate) => sim.world.set_spin(*self, rate),
            ThingChange::Aim(at) => actions::set_aim(sim, *self, at.and_then(|at| sim.world.locate(at))),
            ThingChange::Tint(tint) => sim.world.set_tint(*self, tint),
            ThingChange::Scale(scale) => sim.world.set_scale(*self, scale),
            ThingChange::Charges(left) => triggers::set_charges(sim, *self, left.flatten()),
            ThingChange::Fuse(left) => triggers::set_fuse(sim, *self, left),
        }
        Ok(())
    }

    fn show(&self, world: Option<&World>) -> String {
        format!("{}{self}", world.and_then(|world| world.name(*self)).unwrap_or_default())
    }

    fn owner(&self) -> Owner {
        Owner::Thing(*self)
    }

    fn has_tag(&self, world: &World, tag: &str) -> bool {
        world.has_tag(*self, tag)
    }
}

impl Object for StatusRef {
    type Field = StatusField;

    fn get(&self, world: &World, field: StatusField) -> Answer {
        use StatusField::*;
        let it = *self;
        match field {
            Name => Answer::of(world.with_status(it, |status| status.name().cloned())),
            Owner => Answer::of(it.owner),
            Source => Answer::of(world.with_status(it, |status| status.source)),
            Params => {
                params(world.with_status(it, |status| Some(status.def.as_ref()?.params.clone())).flatten())
            }
            Duration => Answer::seconds(world.with_status(it, |status| status.duration).flatten()),
            State => Answer::State(world.with_status(it, |_| self.owner())),
            Remaining => Answer::seconds(world.remaining(it)),
            Power => Answer::number(world.with_status(it, |status| status.power).unwrap_or(0.0)),
            Stacks => Answer::of(world.with_status(it, |status| status.stacks).unwrap_or(0)),
        }
    }

    fn set(&self, sim: &mut Sim, change: StatusChange) -> Result<(), String> {
        match change {
            StatusChange::State(()) => {}
            StatusChange::Remaining(left) => statuses::set_remaining(sim, *self, left),
            StatusChange::Power(power) => _ = sim.world.edit_status(*self, |status| status.power = power),
            StatusChange::Stacks(stacks) => statuses::set_stacks(sim, *self, stacks),
        }
        Ok(())
    }

    fn show(&self, world: Option<&World>) -> String {
        let title = world.and_then(|world| world.with_status(*self, Status::title));
        title.map_or("status".into(), |title| format!("status {title}"))
    }

    fn owner(&self) -> Owner {
        Owner::Status(*self)
    }
}

impl Object for Effect {
    type Field = EffectField;

    fn get(&self, _: &World, field: EffectField) -> Answer {
        match field {
            EffectField::Name => Answer::of(self.name.clone()),
            EffectField::Params => Answer::ReadOnly(self.params.clone()),
            EffectField::Source => Answer::of(self.source),
        }
    }

    fn set(&self, _: &mut Sim, change: EffectChange) -> Result<(), String> {
        match change {}
    }

    fn show(&self, _: Option<&World>) -> String {
        format!("effect {}", self.name)
    }
}

impl Object for RefCell<Hit> {
    type Field = HitField;

    fn get(&self, _: &World, field: HitField) -> Answer {
        let hit = self.borrow();
        match field {
            HitField::Amount => Answer::number(hit.amount),
            HitField::Type => Answer::of(hit.damage_type.clone()),
            HitField::Source => Answer::of(hit.source),
            HitField::Target => Answer::of(hit.target),
            HitField::Secondary => Answer::of(hit.secondary),
        }
    }

    fn set(&self, _: &mut Sim, HitChange::Amount(amount): HitChange) -> Result<(), String> {
        self.borrow_mut().amount = amount;
        Ok(())
    }

    fn show(&self, _: Option<&World>) -> String {
        format!("hit of {} {}", self.borrow().amount, self.borrow().damage_type)
    }
}

impl Object for RefCell<Incoming> {
    type Field = IncomingField;

    fn get(&self, _: &World, field: IncomingField) -> Answer {
        let incoming = self.borrow();
        match field {
            IncomingField::Name => Answer::of(incoming.name.clone()),
            IncomingField::Duration => Answer::seconds(incoming.duration),
            IncomingField::Power => Answer::number(incoming.power),
            IncomingField::Source => Answer::of(incoming.source),
            IncomingField::First => Answer::of(incoming.first),
        }
    }

    fn set(&self, _: &mut Sim, change: IncomingChange) -> Result<(), String> {
        match change {
            IncomingChange::Duration(ticks) => self.borrow_mut().duration = ticks,
            IncomingChange::Power(power) => self.borrow_mut().power = power,
        }
        Ok(())
    }

    fn show(&self, _: Option<&World>) -> String {
        format!("incoming {}", self.borrow().name)
    }

    fn has_tag(&self, _: &World, tag: &str) -> bool {
        self.borrow().tags.iter().any(|own| own == tag)
    }
}

/// `world`
impl Object for () {
    type Field = WorldField;

    fn get(&self, world: &World, field: WorldField) -> Answer {
        match field {
            WorldField::Tick => Answer::of(world.tick() as i64),
            WorldField::Level => Answer::of(world.level().map(|(level, _)| Value::from(level.name.as_str()))),
            WorldField::TileSize => Answer::number(world.terrain().tile_size),
            WorldField::Columns => Answer::of(world.terrain().map.as_ref().map(|map| map.columns as i64)),
            WorldField::Rows => Answer::of(world.terrain().map.as_ref().map(|map| map.rows as i64)),
            WorldField::State => Answer::State(Some(Owner::World)),
        }
    }

    fn set(&self, _: &mut Sim, WorldChange::State(()): WorldChange) -> Result<(), String> {
        Ok(())
    }

    fn show(&self, _: Option<&World>) -> String {
        "world".into()
    }
}

fn params(params: Option<Value>) -> Answer {
    Answer::ReadOnly(params.unwrap_or_else(|| Value::Table([].into())))
}
