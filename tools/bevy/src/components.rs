//! What the plugin keeps on each thing's entity. These are copies: a `GameAction` changes the game.

use bevy::ecs::lifecycle::HookContext;
use bevy::ecs::world::DeferredWorld;
use bevy::prelude::*;
use trapline::{Kind, ThingId};

use crate::WorldScale;

/// An entity that stands for a thing. Despawning it, or removing this, removes the thing from the game.
///
/// It comes with a `Name`, a `Transform` and the other components at once, so an observer of
/// `On<Add, Thing>` is the place to add your own.
#[derive(Component, Debug)]
#[component(immutable, on_remove = note_despawn)]
pub struct Thing {
    id: ThingId,
    kind: Kind,
}

impl Thing {
    pub(crate) fn of(thing: trapline::Thing) -> Self {
        Self { id: thing.id(), kind: thing.kind() }
    }

    /// Its id, for [`Game::thing`](trapline::Game::thing). It is the same after a save and a load.
    pub fn id(&self) -> ThingId {
        self.id
    }

    /// The table that it is defined in.
    pub fn kind(&self) -> Kind {
        self.kind
    }
}

/// The entities that have lost their [`Thing`] since the game last heard.
#[derive(Resource, Default)]
pub(crate) struct Despawned(pub Vec<(Entity, Thing)>);

fn note_despawn(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    if let Some(&Thing { id, kind }) = world.get(entity)
        && let Some(mut despawned) = world.get_resource_mut::<Despawned>()
    {
        despawned.0.push((entity, Thing { id, kind }));
    }
}

/// The player: the oldest living thing with that tag.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq)]
#[reflect(Component)]
pub struct Player;

/// A thing that has died, and is still in the world.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq)]
#[reflect(Component)]
pub struct Dead;

/// A thing that should not be drawn.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq)]
#[reflect(Component)]
pub struct Hidden;

/// The health of a thing that has any to lose.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq)]
#[reflect(Component)]
pub struct Health {
    /// What it has.
    pub current: f32,
    /// The most that it can have.
    pub max: f32,
}

impl Health {
    pub(crate) fn of(thing: trapline::Thing) -> Option<Self> {
        Some(Self { current: thing.health()? as f32, max: thing.max_health()? as f32 })
    }
}

/// The way that a thing faces. The rotation of its `Transform` is left to you.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq, Deref)]
#[reflect(Component)]
pub struct Facing(pub Dir2);

impl Facing {
    pub(crate) fn of(thing: trapline::Thing) -> Self {
        Self(Rot2::degrees(-thing.facing() as f32) * Dir2::X)
    }
}

/// How a thing moves, in Bevy's units a second.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq)]
#[reflect(Component)]
pub struct Motion {
    /// How it moved in the last tick.
    pub velocity: Vec2,
    /// How fast it may walk, after slows and hastes. For the dead it is zero.
    pub speed: f32,
    /// What knockback and drift add to its walk.
    pub push: Vec2,
}

impl Motion {
    pub(crate) fn of(thing: trapline::Thing, scale: WorldScale) -> Self {
        Self {
            velocity: scale.to_bevy(thing.velocity()),
            speed: if thing.alive() { scale.length(thing.speed()) } else { 0.0 },
            push: scale.to_bevy(thing.push()),
        }
    }
}

/// The statuses on a thing. It changes when one comes, goes or stacks, and not as its time runs down.
#[derive(Component, Clone, Debug, PartialEq)]
pub struct Statuses(Vec<(trapline::Name, u32)>);

impl Statuses {
    pub(crate) fn of(thing: trapline::Thing) -> Self {
        Self(thing.status_stacks())
    }

    /// Whether it has this one.
    pub fn contains(&self, name: &str) -> bool {
        self.iter().any(|(status, _)| status == name)
    }

    /// Each one's name and stacks, oldest first.
    pub fn iter(&self) -> impl Iterator<Item = (&str, u32)> {
        self.0.iter().map(|(name, stacks)| (name.as_str(), *stacks))
    }
}

/// The resources that a thing holds.
#[derive(Component, Clone, Debug, PartialEq)]
pub struct Inventory(Vec<(trapline::Name, f64)>);

impl Inventory {
    pub(crate) fn of(thing: trapline::Thing) -> Self {
        Self(thing.resources().collect())
    }

    /// How much it holds of one, which may be zero.
    pub fn count(&self, name: &str) -> f64 {
        self.iter().find(|&(resource, _)| resource == name).map_or(0.0, |(_, count)| count)
    }

    /// Each one's name and count, in order of name.
    pub fn iter(&self) -> impl Iterator<Item = (&str, f64)> {
        self.0.iter().map(|(name, count)| (name.as_str(), *count))
    }
}
