use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Entry, Figure, Held, Region, Script};
use crate::base::{Name, Origin, Shape, Ticks, Value};
use crate::vocabulary::{Amount, Hook};

/// The TOML table that a thing is defined in. Kinds share one schema and differ in defaults.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Kind {
    /// `[actor.NAME]`
    Actor,
    /// `[trap.NAME]`
    Trap,
    /// `[obstacle.NAME]`
    Obstacle,
    /// `[pickup.NAME]`
    Pickup,
    /// `[projectile.NAME]`
    Projectile,
}

impl Kind {
    pub(crate) const ALL: [Self; 5] =
        [Self::Actor, Self::Trap, Self::Obstacle, Self::Pickup, Self::Projectile];

    /// Its name in TOML and Lua.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Actor => "actor",
            Self::Trap => "trap",
            Self::Obstacle => "obstacle",
            Self::Pickup => "pickup",
            Self::Projectile => "projectile",
        }
    }
}

/// What a thing can do that no key sets. The rules ask these, and never its kind.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Traits {
    /// It is shot: it hits what is in its way, and ends with its flight.
    pub flies: bool,
    /// Water stops it, and it is never left inside a solid.
    pub walks: bool,
    /// Walls and solids stop it even while it is not solid itself.
    pub collides: bool,
    /// It is somebody: zones notice it though it is no target, and it outlasts its charges.
    pub creature: bool,
    /// It stands for every tile of one kind: those are its zone, and it has no body.
    pub surface: bool,
    /// It blocks sight while it is solid, unless `blocks_sight` says otherwise.
    pub occludes: bool,
}

impl Traits {
    pub fn of(kind: Kind) -> Self {
        match kind {
            Kind::Actor => Self { walks: true, collides: true, creature: true, ..Self::default() },
            Kind::Projectile => Self { flies: true, collides: true, ..Self::default() },
            Kind::Trap | Kind::Obstacle | Kind::Pickup => Self { occludes: true, ..Self::default() },
        }
    }
}

/// A thing's keys, with its defaults, what it extends and its placement's keys worked in.
#[derive(Clone, Debug)]
pub(crate) struct ThingDef {
    pub name: Name,
    pub kind: Kind,
    pub traits: Traits,
    pub origin: Origin,
    /// The placement's keys as written; nil for a definition as it stands.
    pub overrides: Value,
    /// Its kind, its name and the names that it extends are among them.
    pub tags: Vec<Name>,
    pub body: Shape,
    /// Whether `size` or `radius` is written.
    pub is_sized: bool,
    pub solid: bool,
    pub blocks_sight: Option<bool>,
    pub health: Option<f64>,
    pub speed: Option<f64>,
    pub separation: Option<f64>,
    pub stats: BTreeMap<Name, f64>,
    /// Degrees clockwise from right, from 0 up to 360.
    pub facing: f64,
    /// Degrees a second.
    pub spin: f64,
    pub pushable: bool,
    /// `None` is infinite.
    pub bounces: Option<u32>,
    pub resist: BTreeMap<Name, f64>,
    pub immune: Vec<Name>,
    pub targets: Vec<Name>,
    pub ignores: Vec<Name>,
    pub zone: Option<Region>,
    /// As written; `triggers()` supplies the default.
    pub trigger: Option<Triggers>,
    /// At least one tick, and present with a `stay` or `timer` trigger.
    pub every: Option<Ticks>,
    pub area: Option<Area>,
    pub in_sight: bool,
    /// `None` is infinite.
    pub charges: Option<u32>,
    pub cooldown: Cooldown,
    pub arm_delay: Ticks,
    pub fuse: Ticks,
    pub lifetime: Option<Ticks>,
    pub when_spent: Fate,
    pub when_dead: Fate,
    pub effects: Arc<[Entry]>,
    pub while_inside: Arc<[Held]>,
    pub sends: Vec<Name>,
    pub listens: Vec<Name>,
    pub yields: BTreeMap<Name, Amount>,
    pub hidden: bool,
    pub health_bar: bool,
    pub persistent: bool,
    pub actions: Vec<Name>,
    pub faces: Faces,
    pub script: Option<Arc<Script>>,
    /// Always a table.
    pub params: Value,
    pub sprite: Option<Name>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Triggers {
    pub enter: bool,
    pub stay: bool,
    pub timer: bool,
    pub death: bool,
    pub land: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Area {
    Within(Region),
    Zone,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Cooldown {
    For(Ticks),
    UntilClear,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fate {
    Remove,
    Stay,
}

/// What keeps `facing` turned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Faces {
    None,
    Aim,
    Movement,
}

/// An actor's by default, and so what a search for room or a way goes by when it is given no body.
pub(crate) const ACTOR_BODY: Shape = Shape::Circle(0.2);

/// The one tag that the runtime knows.
pub(crate) const PLAYER: &str = "player";

impl ThingDef {
    pub fn is_player(&self) -> bool {
        self.tags.iter().any(|tag| tag == PLAYER)
    }

    pub fn has_hook(&self, hook: Hook) -> bool {
        self.script.as_ref().is_some_and(|script| script.hooks.has(hook))
    }

    pub fn triggers(&self) -> Triggers {
        self.trigger.unwrap_or_else(|| {
            let acts = !self.effects.is_empty()
                || !self.sends.is_empty()
                || self.has_hook(Hook::ApplyEffect)
                || self.has_hook(Hook::OnTrigger);
            let enter = self.traits.flies || (!self.traits.creature && acts);
            Triggers { enter, land: self.traits.flies && self.area.is_some(), ..Triggers::default() }
        })
    }

    /// Whether it keeps track of who is in its zone.
    pub fn senses(&self) -> bool {
        let triggers = self.triggers();
        triggers.enter
            || triggers.stay
            || !self.while_inside.is_empty()
            || self.area == Some(Area::Zone)
            || (self.traits.surface && triggers.timer)
            || self.has_hook(Hook::OnEnter)
            || self.has_hook(Hook::OnExit)
    }

    /// Its zone, or else its body. For a zone that turns, it is the circle that holds that.
    pub fn sensor(&self) -> Shape {
        self.zone.as_ref().map_or(self.body, |zone| zone.bounds)
    }

    /// Its zone, if that turns.
    pub fn figure(&self) -> Option<&Figure> {
        self.zone.as_ref()?.figure.as_deref()
    }

    /// What its `area` comes to.
    pub fn region(&self) -> Option<Region> {
        Some(match self.area.as_ref()? {
            Area::Within(region) => region.clone(),
            Area::Zone => self.zone.clone().unwrap_or(Region::upright(self.body)),
        })
    }

    /// The beam that is its zone, or else its area.
    pub fn beam(&self) -> Option<&Figure> {
        let area = if let Some(Area::Within(region)) = &self.area { region.figure.as_deref() } else { None };
        self.figure().into_iter().chain(area).find(|figure| figure.beam().is_some())
    }

    /// Whether what it senses depends on what can be seen.
    pub fn looks(&self) -> bool {
        self.in_sight || self.figure().is_some_and(|figure| figure.beam().is_some())
    }
}
