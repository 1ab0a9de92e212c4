//! The game's 60 ticks a second, on the app's fixed clock.

use std::time::Duration;

use bevy::prelude::*;
use trapline::{Action, TICKS_PER_SECOND, ThingId};

use crate::{Holding, Thing, Trapline, WorldScale};

/// Your systems or your physics move this entity's `Transform`, and its thing follows, setting off
/// what lies on the way.
///
/// The game's walls and solids do not stop it, and its speed and knockback are yours to apply, from
/// [`Motion`](crate::Motion). While it is dead, or a screen holds the game, it is kept where it is.
#[derive(Component, Reflect, Clone, Copy, Debug, Default)]
#[reflect(Component)]
pub struct Carried;

/// Time that is not yet ticks, in sixtieths of a nanosecond, so that none is lost to rounding.
pub(crate) struct Owed(u128);

impl Owed {
    const TICK: u128 = Duration::from_secs(1).as_nanos();

    fn ticks_in(&mut self, time: Duration) -> u32 {
        self.0 += time.as_nanos() * u128::from(TICKS_PER_SECOND);
        let ticks = self.0 / Self::TICK;
        self.0 %= Self::TICK;
        ticks as u32
    }
}

impl Default for Owed {
    /// Half a tick ahead, so that a timestep a nanosecond either side of a tick always gives one.
    fn default() -> Self {
        Self(Self::TICK / 2)
    }
}

/// Hands back to the game what is no longer carried.
pub(crate) fn release(mut trapline: NonSendMut<Trapline>, carried: Query<(), With<Carried>>) {
    let Trapline { game: Some(game), links, .. } = &mut *trapline else { return };
    for (&id, link) in links.iter_mut().filter(|(_, link)| link.was_carried) {
        // The dead take no steering.
        if !carried.contains(link.entity) && game.thing(id).is_some_and(|thing| thing.alive()) {
            link.was_carried = false;
            game.steer(id, trapline::Vec2::ZERO);
        }
    }
}

pub(crate) fn step(
    mut trapline: NonSendMut<Trapline>,
    mut owed: Local<Owed>,
    time: Res<Time<Fixed>>,
    scale: Res<WorldScale>,
    carried: Query<(Entity, &Thing, &Transform), With<Carried>>,
    holding: Query<(Entity, &Thing, &Holding)>,
) {
    // In order of id, so that the run does not depend on what other components the entities have.
    let mut goals = Vec::from_iter(carried.iter().filter_map(|(entity, thing, transform)| {
        Some((trapline.id_of(entity, thing)?, scale.to_game(transform.translation.xy())))
    }));
    goals.sort_by_key(|&(id, _)| id);
    let mut held = Vec::from_iter(
        holding.iter().filter_map(|(entity, thing, names)| Some((trapline.id_of(entity, thing)?, names))),
    );
    held.sort_by_key(|&(id, _)| id);

    for ticks_left in (1..=owed.ticks_in(time.delta())).rev() {
        trapline.changed = true;
        if !trapline.is_playing() {
            break;
        }
        for &(id, Holding(names)) in &held {
            names.iter().for_each(|name| repeat(&mut trapline, id, name));
        }
        goals.retain(|&(id, goal)| carry(&mut trapline, id, goal, ticks_left).is_some());
        trapline.game.iter_mut().for_each(|game| game.step());
        trapline.acted.clear();
    }
    if !trapline.is_playing() {
        trapline.acted.clear();
    }
}

fn repeat(trapline: &mut Trapline, id: ThingId, name: &trapline::Name) {
    let Some(thing) = trapline.game().and_then(|game| game.thing(id)) else { return };
    let is_ready = thing.actions().iter().any(|action| action.name == *name && action.refusal.is_none());
    if is_ready && !trapline.acted.contains(&(id, name.clone())) {
        trapline.act(Action::Act { thing: id, name: name.clone() });
    }
}

/// Takes a thing one tick's share of the way. Once the game has moved it, the goal is out of date.
fn carry(trapline: &mut Trapline, id: ThingId, goal: trapline::Vec2, ticks_left: u32) -> Option<()> {
    let (game, link) = (trapline.game.as_mut()?, trapline.links.get_mut(&id)?);
    game.thing(id).filter(|thing| thing.alive() && link.is_at(thing.position()))?;
    let to = link.at + (goal - link.at) / f64::from(ticks_left);
    // If it is refused, the thing is not where the link has it, and the mirror puts the entity back.
    (link.at, link.was_carried) = (to, true);
    game.act(Action::Carry { thing: id, to }).map_err(|error| trapline.errors.push(error)).ok()
}
