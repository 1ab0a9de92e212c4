//! Keeps one entity for each thing. It compares the whole world, as not every change writes an event.

use bevy::ecs::component::Mutable;
use bevy::ecs::entity_disabling::Disabled;
use bevy::ecs::query::QueryData;
use bevy::ecs::schedule::ScheduleConfigs;
use bevy::ecs::system::ScheduleSystem;
use bevy::prelude::*;
use trapline::Game;

use crate::session::Link;
use crate::{
    Carried, Dead, Facing, Health, Hidden, Inventory, Motion, Player, Statuses, Teleported, Thing, Trapline,
    WorldScale, actions, messages,
};

/// The messages come after the spawns and before the despawns, so that they can name both.
pub(crate) fn systems() -> ScheduleConfigs<ScheduleSystem> {
    (despawn_outdated, actions::remove, update, messages::write, despawn_removed).chain()
}

#[derive(QueryData)]
#[query_data(mutable)]
struct Copies {
    thing: &'static Thing,
    transform: Option<&'static mut Transform>,
    name: Option<&'static mut Name>,
    facing: Option<&'static mut Facing>,
    motion: Option<&'static mut Motion>,
    health: Option<&'static mut Health>,
    statuses: Option<&'static mut Statuses>,
    inventory: Option<&'static mut Inventory>,
    player: Option<&'static mut Player>,
    dead: Option<&'static mut Dead>,
    hidden: Option<&'static mut Hidden>,
    carried: Has<Carried>,
}

fn despawn_outdated(mut commands: Commands, mut trapline: NonSendMut<Trapline>) {
    for entity in trapline.outdated.drain(..) {
        commands.entity(entity).try_despawn();
    }
}

fn update(
    mut commands: Commands,
    mut trapline: NonSendMut<Trapline>,
    scale: Res<WorldScale>,
    mut copies: Query<Copies, Allow<Disabled>>,
    mut teleports: MessageWriter<Teleported>,
) {
    let is_playing = trapline.is_playing();
    let Trapline { game: Some(game), links, changed: true, .. } = &mut *trapline else { return };
    let player = game.player();
    for thing in game.things() {
        let Some(link) = links.get_mut(&thing.id()) else {
            let mut entity =
                commands.spawn(Transform::from_translation(scale.to_bevy(thing.position()).extend(0.0)));
            links.insert(thing.id(), Link::new(entity.id(), thing.position()));
            furnish(&mut entity, game, thing, *scale);
            continue;
        };
        let Ok(copies) = copies.get_mut(link.entity) else { continue };

        let (at, was_moved) = (scale.to_bevy(thing.position()), !link.is_at(thing.position()));
        link.at = thing.position();
        if copies.carried && was_moved {
            teleports.write(Teleported { entity: link.entity, to: at });
        }
        let app_moves_it = copies.carried && !was_moved && thing.alive() && is_playing;
        if let Some(mut transform) = copies.transform.filter(|it| !app_moves_it && it.translation.xy() != at)
        {
            transform.translation = at.extend(transform.translation.z);
        }
        if let Some(mut name) = copies.name.filter(|name| name.as_str() != thing.name().as_str()) {
            name.set(thing.name().to_string());
        }

        let entity = &mut commands.entity(link.entity);
        if copies.thing.kind() != thing.kind() {
            entity.try_insert(Thing::of(thing));
        }
        keep(entity, copies.facing, Some(Facing::of(thing)));
        keep(entity, copies.motion, Some(Motion::of(thing, *scale)));
        keep(entity, copies.health, Health::of(thing));
        keep(entity, copies.statuses, Some(Statuses::of(thing)));
        keep(entity, copies.inventory, Some(Inventory::of(thing)));
        keep(entity, copies.player, (player == Some(thing.id())).then_some(Player));
        keep(entity, copies.dead, (!thing.alive()).then_some(Dead));
        keep(entity, copies.hidden, thing.hidden().then_some(Hidden));
    }
}

/// Touches the component only where it differs, so that `Changed` and `Added` mean something.
fn keep<C>(entity: &mut EntityCommands, has: Option<Mut<C>>, wanted: Option<C>)
where
    C: Component<Mutability = Mutable> + PartialEq,
{
    match (has, wanted) {
        (Some(mut has), Some(wanted)) => _ = has.set_if_neq(wanted),
        (None, Some(wanted)) => _ = entity.try_insert(wanted),
        (Some(_), None) => _ = entity.try_remove::<C>(),
        (None, None) => {}
    }
}

/// Gives an entity all that stands for a thing. [`Thing`] is last, so that its observers see the rest.
pub(crate) fn furnish(entity: &mut EntityCommands, game: &Game, thing: trapline::Thing, scale: WorldScale) {
    entity.try_insert((
        Name::new(thing.name().to_string()),
        Facing::of(thing),
        Motion::of(thing, scale),
        Statuses::of(thing),
        Inventory::of(thing),
    ));
    keep(entity, None, Health::of(thing));
    keep(entity, None, (game.player() == Some(thing.id())).then_some(Player));
    keep(entity, None, (!thing.alive()).then_some(Dead));
    keep(entity, None, thing.hidden().then_some(Hidden));
    entity.try_insert(Thing::of(thing));
}

fn despawn_removed(mut commands: Commands, mut trapline: NonSendMut<Trapline>) {
    let Trapline { game: Some(game), links, changed: changed @ true, .. } = &mut *trapline else { return };
    *changed = false;
    for (_, link) in links.extract_if(.., |&id, _| game.thing(id).is_none()) {
        commands.entity(link.entity).try_despawn();
    }
}
