//! The rule of each verb in the vocabulary.

use super::lines::run_effect;
use crate::base::{Name, Origin, ThingId, Value};
use crate::sim::rules::projectiles::{self, Aim, Shots};
use crate::sim::rules::{
    actions, ground, health, levels, lifecycle, movement, resources, screens, statuses, triggers,
};
use crate::sim::world::Intent;
use crate::sim::{EventKind, HudItem, PathRequest, Reply, Sim};
use crate::vocabulary::{Amount, Corner, DEFAULT_DAMAGE_TYPE, Span, Verb};

const ONE: Amount = Amount::Exact(1.0);

/// `scale` multiplies `damage` and `heal`.
pub(in crate::sim) fn run_verb(
    sim: &mut Sim,
    verb: &Verb,
    target: Option<ThingId>,
    scale: f64,
    origin: Option<&Origin>,
) -> Result<Reply, String> {
    let it = || target.ok_or("this verb needs a thing to act on");
    let or_nil = |value: &Option<Value>| value.clone().unwrap_or_default();
    match verb {
        Verb::Damage { amount, r#type, over, key } => {
            let damage_type = r#type.as_ref().unwrap_or(&DEFAULT_DAMAGE_TYPE);
            return change_health(sim, it()?, (*amount, scale), Some(damage_type), (*over, key), origin);
        }
        Verb::Heal { amount, over, key } => {
            return change_health(sim, it()?, (*amount, scale), None, (*over, key), origin);
        }
        Verb::ApplyStatus { name, duration, power } => {
            let term = duration.map(|span| sim.roll_span(span)).into();
            return statuses::apply_status(sim, it()?, name, term, *power, origin);
        }
        Verb::RemoveStatus { name } => statuses::end_labelled(sim, it()?, std::slice::from_ref(name), None),
        Verb::ScaleSpeed { factor, duration, key } => {
            let term = duration.map(|span| sim.roll_span(span)).into();
            return statuses::scale_speed(sim, it()?, *factor, term, key.clone(), origin);
        }
        Verb::Knockback { distance, from } => {
            let distance = sim.roll(*distance, it()?);
            movement::knock_back(sim, it()?, distance, *from);
        }
        Verb::Teleport { to } => movement::teleport(sim, it()?, to),
        Verb::Give { resource, amount } => {
            let amount = sim.roll(amount.unwrap_or(ONE), it()?);
            resources::give(sim, it()?, resource, amount);
        }
        Verb::Take { resource, amount } => {
            let amount = sim.roll(amount.unwrap_or(ONE), it()?);
            return Ok(Reply::of(resources::take(sim, it()?, resource, amount)));
        }
        Verb::Popup { name, text } => {
            let (target, (def, version)) = (it()?, sim.definition("popup", name, |content| &content.popups)?);
            sim.world.start_popup(target, name, &def, version, text.clone());
            sim.record(EventKind::Popup { name: name.clone(), target });
        }
        Verb::Sound { name, at } => {
            sim.definition("sound", name, |content| &content.sounds)?;
            let maker = || target.or(sim.acting().thing).or_else(|| sim.world.player());
            let at = at.and_then(|at| sim.world.locate(at)).or_else(|| sim.world.position(maker()?));
            sim.record(EventKind::Sound { name: name.clone(), at: at.unwrap_or_default() });
        }
        Verb::Act { name } => return actions::act(sim, it()?, name),
        Verb::Aim { at } => actions::set_aim(sim, it()?, *at),
        Verb::Hud { name, text, value, max, at, color } => {
            let (is_shown, at) =
                (text.is_some() || value.or(*max).is_some(), at.unwrap_or(Corner::Stack(0, 0)));
            let item = HudItem { text: text.clone(), value: *value, max: *max, at, color: *color };
            sim.world.set_hud(name, is_shown.then_some(item))?;
        }
        Verb::Screen { title, text, choices } => {
            let [title, text] = [title, text].map(|words| words.clone().unwrap_or_default());
            screens::show(sim, title, text, choices.clone().unwrap_or_default())?;
        }
        Verb::Choose { name } => screens::choose(sim, name)?,
        Verb::Shoot { at, count, .. } => {
            let may_be_bare = |&id: &ThingId| count.is_some() || sim.world.is_doer(id);
            let ahead = target.filter(may_be_bare).map(|id| sim.world.line_of_fire(id));
            let aim = at.map(Aim::At).or(verb.course().or(ahead).map(Aim::Along));
            let aim = aim.ok_or(
                "`shoot`: aim it with `{ at = thing }`, `{ angle = 90 }` or `{ direction = { 1, 0 } }`",
            )?;
            return shoot(sim, it()?, verb, aim, origin);
        }
        Verb::Effect { name, params } => return run_effect(sim, it()?, name, &or_nil(params), scale),
        Verb::Spawn { name, at, keys } => {
            let here = || sim.world.position(sim.acting().thing.or(target)?);
            let at = at.or_else(here).unwrap_or_default();
            let id = lifecycle::spawn_named(sim, name, at, keys.as_ref(), origin)?;
            lifecycle::announce(sim, id);
            return Ok(Reply::of(id));
        }
        Verb::Wait { .. } => return Err("`wait` stands only in a list of `effects`".into()),
        Verb::Signal { name, data } => triggers::signal(sim, name, &or_nil(data)),
        Verb::Emit { name, data } => {
            let (thing, at) = triggers::sender(sim);
            sim.record(EventKind::Emit { name: name.clone(), data: or_nil(data), thing, at });
        }
        Verb::SetTiles { name, only } => {
            ground::set_tiles(sim, (it()?, None), name, only.as_deref(), origin)?
        }
        Verb::SetTile { column, row, name } => {
            return ground::set_tile(sim, [*column, *row], name).map(Reply::of);
        }
        Verb::Move { direction } => {
            movement::steer(sim, it()?, direction.unit().map_or(Intent::Still, Intent::Along), origin)
        }
        Verb::WalkTo { to } => movement::steer(sim, it()?, Intent::To(*to), origin),
        Verb::GoTo { target, within, follow, avoid } => {
            let (within, follow) = (within.unwrap_or(0.0), *follow == Some(true));
            let request =
                PathRequest { to: *target, within, follow, avoid: avoid.clone().unwrap_or_default() };
            return movement::go_to(sim, it()?, request, origin).map(Reply::of);
        }
        Verb::MoveTo { to } => movement::leap(sim, it()?, *to),
        Verb::Carry { to } => movement::carry(sim, it()?, *to),
        Verb::SetHealth { health } => health::set_health(sim, it()?, *health, origin),
        Verb::Revive {} => health::revive(sim, it()?),
        Verb::Trigger { who } => return Ok(Reply::of(triggers::set_off(sim, it()?, *who))),
        Verb::Arm {} => triggers::arm(sim, it()?),
        Verb::Disarm {} => triggers::disarm(sim, it()?),
        Verb::Interact { who } => resources::interact(sim, it()?, *who),
        Verb::Use {} => resources::use_nearest(sim, it()?),
        Verb::Harvest { by } => return Ok(Reply::Value(resources::harvest(sim, it()?, *by))),
        Verb::HarvestTile { column, row, by } => {
            return Ok(Reply::Value(resources::harvest_tile(sim, *column, *row, *by)));
        }
        Verb::Remove {} => lifecycle::remove(sim, it()?, "removed"),
        Verb::LoadLevel { name } => {
            sim.definition("level", name, |content| &content.levels)?;
            sim.world.request_level(name.clone());
        }
        Verb::RearmAll {} => levels::rearm_all(sim),
        Verb::Host { name, arguments } => {
            let source = sim.acting().source;
            sim.scripts().clone().host_verb(sim, name, arguments, source, target)?;
        }
    }
    Ok(Reply::Nil)
}

/// A `shoot`, once it is known who shoots and where.
pub(super) fn shoot(
    sim: &mut Sim,
    shooter: ThingId,
    verb: &Verb,
    aim: Aim,
    origin: Option<&Origin>,
) -> Result<Reply, String> {
    let Verb::Shoot { ref name, range, count, spread, ref keys, .. } = *verb else { return Ok(Reply::Nil) };
    projectiles::shoot(sim, shooter, &Shots { name, aim, range, count, spread, keys: keys.as_ref() }, origin)
}

/// What a verb gives back when its thing is gone.
pub(in crate::sim) fn idle_reply(verb: &Verb) -> Reply {
    match verb {
        Verb::Damage { .. } | Verb::Heal { .. } => Reply::of(0),
        Verb::GoTo { .. } | Verb::Take { .. } | Verb::Trigger { .. } => Reply::of(false),
        Verb::Shoot { count: Some(_), .. } => Reply::of(Value::List([].into())),
        Verb::ApplyStatus { .. } => Reply::Refused("dead"),
        Verb::Act { .. } => Reply::Refused("blocked"),
        _ => Reply::Nil,
    }
}

/// Damage of a type, or healing; now, or over time.
fn change_health(
    sim: &mut Sim,
    victim: ThingId,
    (amount, scale): (Amount, f64),
    damage_type: Option<&Name>,
    (over, key): (Option<Span>, &Option<Name>),
    origin: Option<&Origin>,
) -> Result<Reply, String> {
    let (over, amount) = (sim.roll_span(over.unwrap_or_default()), sim.roll(amount, victim) * scale);
    if over == 0 {
        return Ok(Reply::Value(Value::number(health::damage_or_heal(
            sim,
            victim,
            amount,
            damage_type,
            origin,
        ))));
    }
    statuses::start_over_time(sim, victim, amount, damage_type.cloned(), over, key.clone(), origin)?;
    Ok(Reply::of(0))
}
