//! What the app tells the game.

use bevy::ecs::entity_disabling::Disabled;
use bevy::prelude::*;
use trapline::Action;

use crate::components::Despawned;
use crate::session::Link;
use crate::{Thing, Trapline, WorldScale, mirror};

/// Something for the game to do before its next tick. Points and directions are in Bevy's space.
///
/// One on an entity that has no [`Thing`] does nothing.
#[derive(Message, Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum GameAction {
    /// Holds a direction of any length at full speed, until the next. Zero stops.
    Steer(Entity, Vec2),
    /// Walks straight to a point, and stops there.
    WalkTo(Entity, Vec2),
    /// Puts a thing at a point, touching nothing on the way.
    Teleport(Entity, Vec2),
    /// Aims at a point, or at nothing.
    Aim(Entity, Option<Vec2>),
    /// The use key.
    Use(Entity),
    /// Does an `[action.NAME]`.
    Act(Entity, trapline::Name),
    /// Makes a choice on the screen that holds the game.
    Choose(trapline::Name),
    /// Any other, in the game's own ids and space.
    Other(Action),
}

/// The actions whose keys are down. Each is done before every tick on which it would not be refused.
#[derive(Component, Clone, Debug, Default, PartialEq)]
pub struct Holding(pub Vec<trapline::Name>);

/// Spawns the thing of this name at the entity's `Transform`, with this entity standing for it.
///
/// It gives way to a [`Thing`] at the next [`Act`](crate::TraplineSystems::Act). If the spawn is refused,
/// the entity stays without one.
#[derive(Component, Clone, Debug, PartialEq)]
#[require(Transform)]
pub struct SpawnThing(pub trapline::Name);

impl SpawnThing {
    /// By the name of its definition.
    pub fn new(name: &str) -> Self {
        Self(name.into())
    }
}

pub(crate) fn remove(mut trapline: NonSendMut<Trapline>, mut despawned: ResMut<Despawned>) {
    for (entity, thing) in despawned.0.drain(..) {
        if let Some(thing) = trapline.id_of(entity, &thing) {
            trapline.links.remove(&thing);
            trapline.act(Action::Remove { thing });
        }
    }
}

pub(crate) fn spawn(
    mut commands: Commands,
    mut trapline: NonSendMut<Trapline>,
    scale: Res<WorldScale>,
    wanted: Query<(Entity, &SpawnThing, &Transform), Without<Thing>>,
) {
    let Trapline { game: Some(game), links, errors, changed, .. } = &mut *trapline else { return };
    for (entity, SpawnThing(name), transform) in &wanted {
        let at = scale.to_game(transform.translation.xy());
        let mut entity = commands.entity(entity);
        entity.try_remove::<SpawnThing>();
        *changed = true;
        match game.spawn(name.as_str(), at) {
            Ok(id) => {
                links.insert(id, Link::new(entity.id(), at));
                // Its `on_spawn` may have removed it.
                game.thing(id).into_iter().for_each(|it| mirror::furnish(&mut entity, game, it, *scale));
            }
            Err(error) => errors.push(error),
        }
    }
}

pub(crate) fn act(
    mut trapline: NonSendMut<Trapline>,
    scale: Res<WorldScale>,
    things: Query<&Thing, Allow<Disabled>>,
    mut actions: MessageReader<GameAction>,
) {
    for action in actions.read() {
        let id_of = |entity| trapline.id_of(entity, things.get(entity).ok()?);
        if let Some(action) = translate(action.clone(), id_of, *scale) {
            trapline.act(action);
        }
    }
}

fn translate(
    action: GameAction,
    id_of: impl Fn(Entity) -> Option<trapline::ThingId>,
    scale: WorldScale,
) -> Option<Action> {
    let point = |point| scale.to_game(point);
    Some(match action {
        // A zero vector that was normalised is not a number, and means no direction.
        GameAction::Steer(entity, direction) => Action::Steer {
            thing: id_of(entity)?,
            direction: WorldScale(1.0).to_game(if direction.is_finite() { direction } else { Vec2::ZERO }),
        },
        GameAction::WalkTo(entity, to) => Action::WalkTo { thing: id_of(entity)?, to: point(to) },
        GameAction::Teleport(entity, to) => Action::Teleport { thing: id_of(entity)?, to: point(to) },
        GameAction::Aim(entity, at) => Action::Aim { thing: id_of(entity)?, at: at.map(point) },
        GameAction::Use(entity) => Action::Use { thing: id_of(entity)? },
        GameAction::Act(entity, name) => Action::Act { thing: id_of(entity)?, name },
        GameAction::Choose(name) => Action::Choose { name },
        GameAction::Other(action) => action,
    })
}
