//! The verbs that TOML has too, as a thing's methods.

use std::sync::LazyLock;

use mlua::MultiValue;

use super::arguments::Arguments;
use crate::base::{Name, ThingId, Value as Data, limits};
use crate::content::DEFAULT_RANGE;
use crate::content::{Aim, Amount, Destination, Verb, scalar};
use crate::script::fault::Result;

static PHYSICAL: LazyLock<Name> = LazyLock::new(|| "physical".into());

pub(super) fn damage(call: &Arguments, &target: &ThingId) -> Result<MultiValue> {
    let options = call.options(1, &["type", "over", "key", "source"])?;
    let verb = Verb::Damage {
        amount: call.read(0, scalar::amount)?,
        damage_type: options.read("type", scalar::name)?.unwrap_or_else(|| PHYSICAL.clone()),
        over: options.read("over", scalar::span)?.unwrap_or_default(),
        key: options.read("key", scalar::name)?,
    };
    options.run(target, verb)
}

pub(super) fn heal(call: &Arguments, &target: &ThingId) -> Result<MultiValue> {
    let options = call.options(1, &["over", "key", "source"])?;
    let verb = Verb::Heal {
        amount: call.read(0, scalar::amount)?,
        over: options.read("over", scalar::span)?.unwrap_or_default(),
        key: options.read("key", scalar::name)?,
    };
    options.run(target, verb)
}

pub(super) fn apply_status(call: &Arguments, &target: &ThingId) -> Result<MultiValue> {
    let options = call.options(1, &["duration", "power", "source"])?;
    let verb = Verb::ApplyStatus {
        name: call.read(0, scalar::name)?,
        duration: options.read("duration", scalar::span)?,
        power: options.read("power", scalar::number)?,
    };
    options.run(target, verb)
}

pub(super) fn remove_status(call: &Arguments, &target: &ThingId) -> Result<MultiValue> {
    call.options(1, &["source"])?.run(target, Verb::RemoveStatus { label: call.read(0, scalar::name)? })
}

pub(super) fn scale_speed(call: &Arguments, &target: &ThingId) -> Result<MultiValue> {
    let options = call.options(1, &["duration", "key", "source"])?;
    let verb = Verb::ScaleSpeed {
        factor: call.read(0, scalar::number)?,
        duration: options.read("duration", scalar::span)?,
        key: options.read("key", scalar::name)?,
    };
    options.run(target, verb)
}

pub(super) fn knockback(call: &Arguments, &target: &ThingId) -> Result<MultiValue> {
    let options = call.options(1, &["from", "source"])?;
    options
        .run(target, Verb::Knockback { distance: call.read(0, scalar::amount)?, from: options.spot("from")? })
}

pub(super) fn teleport(call: &Arguments, &target: &ThingId) -> Result<MultiValue> {
    call.options(2, &["source"])?.run(target, Verb::Teleport { to: Destination::Point(call.xy(0)?) })
}

pub(super) fn give(call: &Arguments, &target: &ThingId) -> Result<MultiValue> {
    let (resource, amount) = goods(call)?;
    call.options(2, &["source"])?.run(target, Verb::Give { resource, amount })
}

pub(super) fn take(call: &Arguments, &target: &ThingId) -> Result<MultiValue> {
    let (resource, amount) = goods(call)?;
    call.options(2, &["source"])?.run(target, Verb::Take { resource, amount })
}

fn goods(call: &Arguments) -> Result<(Name, Amount)> {
    Ok((call.read(0, scalar::name)?, call.optional(1, scalar::amount)?.unwrap_or(Amount::Exact(1.0))))
}

pub(super) fn popup(call: &Arguments, &target: &ThingId) -> Result<MultiValue> {
    call.options(1, &["source"])?.run(target, Verb::Popup { name: call.read(0, scalar::name)? })
}

pub(super) fn shoot(call: &Arguments, &shooter: &ThingId) -> Result<MultiValue> {
    let (options, placement) = call.placement(1, &["at", "direction", "range", "source"])?;
    let aim = match (options.spot("at")?, options.read("direction", scalar::direction)?) {
        (Some(spot), None) => Aim::At(spot),
        (None, Some(direction)) => Aim::Along(direction),
        (None, None) => return Err(call.refuse("aim it with `{ at = thing }` or `{ direction = { 1, 0 } }`")),
        (Some(_), Some(_)) => return Err(call.refuse("give `at` or `direction`, not both")),
    };
    let range =
        options.read("range", |range| scalar::up_to(range, limits::COORDINATE))?.unwrap_or(DEFAULT_RANGE);
    options.run(shooter, Verb::Shoot { name: call.read(0, scalar::name)?, aim, range, options: placement })
}

pub(super) fn effect(call: &Arguments, &target: &ThingId) -> Result<MultiValue> {
    let params = call.read(1, |params| match params {
        Data::Nil | Data::Table(_) => Ok(params.clone()),
        other => Err(scalar::expected("a table of params such as `{ amount = 3 }`", other)),
    })?;
    call.options(2, &["source"])?.run(target, Verb::Effect { name: call.read(0, scalar::name)?, params })
}
