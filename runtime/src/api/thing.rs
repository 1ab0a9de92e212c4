use std::sync::Arc;

use crate::base::time::seconds;
use crate::content::ThingDef;
use crate::scene::outline;
use crate::sim::rules::actions;
use crate::sim::{Owner, SequenceView, Sim, StatusRef};
use crate::vocabulary::Modifier;
use crate::{Color, Kind, Name, Origin, Shape, Skip, ThingId, Value, Vec2, Written};

/// A view of one thing in a [`Game`](crate::Game). Change it with an [`Action`](crate::Action).
///
/// ```
/// # use trapline::*;
/// # let project = Project::load(Files::from_iter([("content/a.toml", "[actor.player]")]))?;
/// # let mut game = Game::new(&project, Setup::empty())?;
/// let id = game.spawn("player", [0.0, 0.0])?;
/// game.act(Action::Verb { target: Some(id), entry: Value::table([("scale_speed", 0.5)]) })?;
/// let player = game.thing(id).unwrap();
/// assert_eq!((player.kind(), player.speed(), player.statuses().len()), (Kind::Actor, 2.0, 1));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy)]
pub struct Thing<'a> {
    sim: &'a Sim,
    id: ThingId,
    position: Vec2,
}

/// One status on a thing.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct StatusInfo {
    /// Its name. One without goes by its `key`, or else by the verb that made it.
    pub name: Name,
    /// Seconds left, if it has an end.
    pub remaining: Option<f64>,
    /// The seconds that it had left when it was last applied.
    pub duration: Option<f64>,
    /// Its magnitude.
    pub power: f64,
    /// At least 1.
    pub stacks: u32,
    /// The colour that it gives its owner.
    pub tint: Option<Color>,
    /// Whether it is to be left out of the list that a player sees.
    pub hidden: bool,
    /// What applied it.
    pub source: Option<ThingId>,
    /// The line that applied it.
    pub origin: Option<Origin>,
    /// A copy of its Lua `state`.
    pub state: Value,
}

/// One of a thing's `actions`.
///
/// Send [`Action::Act`](crate::Action::Act) when one of its keys is pressed. With `while_held`, send it
/// again before each tick in which the key is down and there is no `refusal`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ActionInfo {
    /// Its definition.
    pub name: Name,
    /// Each is one of [`KEY_NAMES`](crate::KEY_NAMES).
    pub keys: Vec<Name>,
    /// Whether it repeats.
    pub while_held: bool,
    /// Its whole cooldown, in seconds.
    pub cooldown: f64,
    /// The seconds that are left of that.
    pub remaining: f64,
    /// Why it would be refused now: `blocked`, `cooldown` or `cost`.
    pub refusal: Option<Name>,
}

/// One stat, with the reasons for its value.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct StatInfo {
    /// Such as `speed`.
    pub name: Name,
    /// As the thing is defined.
    pub base: f64,
    /// After the modifiers.
    pub value: f64,
    /// Oldest first.
    pub modifiers: Vec<ModifierInfo>,
}

/// What one status does to a stat, with all its stacks.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ModifierInfo {
    /// As in [`StatusInfo::name`].
    pub status: Name,
    /// Added to the base.
    pub add: f64,
    /// Multiplies the sum.
    pub mul: f64,
    /// Takes the place of the result.
    pub set: Option<f64>,
    /// The line that applied the status.
    pub origin: Option<Origin>,
}

/// How the level placed a thing.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Placed {
    /// Where that stands in the level's table.
    pub written: Written,
    /// The position that it was given.
    pub at: Vec2,
}

impl<'a> Thing<'a> {
    pub(super) fn new(sim: &'a Sim, id: ThingId) -> Option<Self> {
        Some(Self { sim, id, position: sim.world.live_position(id)? })
    }

    fn def(&self) -> Arc<ThingDef> {
        self.sim.world.def(self.id).expect("a view borrows the game, so its thing cannot go")
    }

    /// Its id.
    pub fn id(&self) -> ThingId {
        self.id
    }

    /// The name of its definition.
    pub fn name(&self) -> Name {
        self.def().name.clone()
    }

    /// The table that it is defined in.
    pub fn kind(&self) -> Kind {
        self.def().kind
    }

    /// Where it is defined.
    pub fn origin(&self) -> Origin {
        self.def().origin.clone()
    }

    /// How the level placed it, if it did.
    pub fn placement(&self) -> Option<Placed> {
        self.sim.world.placement(self.id).map(|(written, at)| Placed { written, at })
    }

    /// Its centre.
    pub fn position(&self) -> Vec2 {
        self.position
    }

    /// Units a second, in the last tick.
    pub fn velocity(&self) -> Vec2 {
        self.sim.world.velocity(self.id)
    }

    /// What knockback and drift add to its next movement, in units a second.
    #[doc(alias = "knockback", alias = "drift")]
    pub fn push(&self) -> Vec2 {
        self.sim.world.push(self.id)
    }

    /// The corners that `go_to` has planned for it, and then its goal if they lead that far. Empty unless it is on its way.
    #[doc(alias = "route")]
    pub fn path(&self) -> Vec<Vec2> {
        self.sim.world.route(self.id)
    }

    /// Its `speed` after modifiers.
    pub fn speed(&self) -> f64 {
        self.stat("speed")
    }

    /// Degrees clockwise from right.
    pub fn facing(&self) -> f64 {
        self.sim.world.facing(self.id)
    }

    /// The point that it aims at.
    pub fn aim(&self) -> Option<Vec2> {
        self.sim.world.aim(self.id)
    }

    /// Its `actions`, in the order in which they are written.
    pub fn actions(&self) -> Vec<ActionInfo> {
        let describe = |name: &Name| {
            let def = self.sim.world.action_def(self.id, name)?;
            Some(ActionInfo {
                name: name.clone(),
                keys: def.keys.clone(),
                while_held: def.while_held,
                cooldown: seconds(def.cooldown),
                remaining: seconds(self.sim.world.cooldown_left(self.id, name)),
                refusal: actions::refusal(self.sim, self.id, name, def).map(Name::from),
            })
        };
        self.def().actions.iter().filter_map(describe).collect()
    }

    /// Whether its health is to be shown by a bar that the game has not asked for.
    pub fn health_bar(&self) -> bool {
        self.def().health_bar
    }

    /// Its health, if it has any to lose.
    pub fn health(&self) -> Option<f64> {
        self.sim.world.health(self.id)
    }

    /// The most health that it can have.
    pub fn max_health(&self) -> Option<f64> {
        self.sim.world.max_health(self.id)
    }

    /// False once it has died.
    pub fn alive(&self) -> bool {
        self.sim.world.is_alive(self.id)
    }

    /// Whether it can be set off now.
    pub fn armed(&self) -> bool {
        self.sim.world.is_armed(self.id)
    }

    /// Whether it is left out of the scene.
    pub fn hidden(&self) -> bool {
        self.sim.world.is_hidden(self.id)
    }

    /// Whether it blocks actors.
    pub fn solid(&self) -> bool {
        self.sim.world.is_solid(self.id)
    }

    /// Firings left; `None` is infinite.
    pub fn charges(&self) -> Option<u32> {
        self.sim.world.charges(self.id)
    }

    /// Seconds until it fires, while its fuse is lit.
    pub fn fuse(&self) -> Option<f64> {
        self.sim.world.fuse(self.id).map(seconds)
    }

    /// The last time that it was set off and did not fire.
    pub fn last_skip(&self) -> Option<Skip> {
        self.sim.world.last_skip(self.id)
    }

    /// Its tags, with its kind, its name and those that statuses grant.
    pub fn tags(&self) -> Vec<Name> {
        self.sim.world.tags(self.id)
    }

    /// Whether `tag` is among its [`tags`](Self::tags).
    pub fn has_tag(&self, tag: &str) -> bool {
        self.sim.world.has_tag(self.id, tag)
    }

    /// Its body.
    pub fn body(&self) -> Shape {
        self.def().body
    }

    /// Its sensor, where that is not its body. For one that turns, this is the circle that it stays within.
    pub fn zone(&self) -> Option<Shape> {
        self.def().zone.as_ref().map(|zone| zone.bounds)
    }

    /// Where the victims of a firing are, unless that is only whoever set it off; as for [`zone`](Self::zone).
    pub fn area(&self) -> Option<Shape> {
        self.def().region().map(|area| area.bounds)
    }

    /// The outline of a zone that turns, as it lies in the world now. With `in_sight` it ends where sight does.
    pub fn zone_outline(&self) -> Option<Vec<Vec2>> {
        self.def().figure().map(|figure| outline(&self.sim.world, self.id, figure))
    }

    /// The same for its area.
    pub fn area_outline(&self) -> Option<Vec<Vec2>> {
        self.def().region()?.figure.map(|figure| outline(&self.sim.world, self.id, &figure))
    }

    /// The length of its beam now, if it has one.
    pub fn reach(&self) -> Option<f64> {
        self.sim.world.reach(self.id)
    }

    /// Degrees a second by which its [`facing`](Self::facing) turns.
    pub fn spin(&self) -> f64 {
        self.sim.world.spin(self.id)
    }

    /// The signals that it sends on firing.
    pub fn sends(&self) -> Vec<Name> {
        self.def().sends.clone()
    }

    /// The signals that set it off.
    pub fn listens(&self) -> Vec<Name> {
        self.def().listens.clone()
    }

    /// How much it holds of each resource, in order of name.
    pub fn resources(&self) -> impl Iterator<Item = (Name, f64)> + use<> {
        self.sim.world.resources(self.id).into_iter()
    }

    /// Its `params`.
    pub fn params(&self) -> Value {
        self.def().params.clone()
    }

    /// The keys that its placement or its spawner laid on its definition; nil if there are none.
    pub fn own_keys(&self) -> Value {
        self.def().overrides.clone()
    }

    /// A copy of its Lua `state`, cut short where it is very large or deep.
    pub fn state(&self) -> Value {
        self.sim.scripts().inspect(Owner::Thing(self.id))
    }

    /// Its hooks and `effects` that are in a wait, and then those of its statuses.
    pub fn sequences(&self) -> Vec<SequenceInfo> {
        let statuses = self.sim.world.statuses(self.id).into_iter().map(Owner::Status);
        let describe = |SequenceView { function, signal, left, is_paused, frames }| SequenceInfo {
            function,
            signal,
            remaining: left.map(seconds),
            paused: is_paused,
            calls: frames,
        };
        [Owner::Thing(self.id)]
            .into_iter()
            .chain(statuses)
            .flat_map(|owner| self.sim.waiting(owner))
            .map(describe)
            .collect()
    }

    /// One stat after modifiers. One that it was never given starts from 0.
    pub fn stat(&self, name: &str) -> f64 {
        self.sim.world.stat(self.id, name)
    }

    /// Its stats in order of name, with the modifiers behind them.
    pub fn stats(&self) -> Vec<StatInfo> {
        let modifier = |which: StatusRef, stat: &str| {
            self.sim.world.with_status(which, |status| {
                let Modifier { add, mul, set } = status.stacked_modifier(stat)?;
                Some(ModifierInfo { status: status.title(), add, mul, set, origin: status.origin.clone() })
            })?
        };
        let describe = |name: Name| StatInfo {
            base: self.sim.world.base_stat(self.id, &name),
            value: self.stat(&name),
            modifiers: self
                .sim
                .world
                .statuses(self.id)
                .into_iter()
                .filter_map(|which| modifier(which, &name))
                .collect(),
            name,
        };
        self.sim.world.stat_names(self.id).into_iter().map(describe).collect()
    }

    /// Its statuses, oldest first.
    pub fn statuses(&self) -> Vec<StatusInfo> {
        let describe = |which| {
            let (remaining, state) = (
                self.sim.world.remaining(which).map(seconds),
                self.sim.scripts().inspect(Owner::Status(which)),
            );
            self.sim.world.with_status(which, |status| StatusInfo {
                name: status.title(),
                remaining,
                duration: status.duration.map(seconds),
                power: status.power,
                stacks: status.stacks,
                tint: status.def.as_ref().and_then(|def| def.tint),
                hidden: status.def.as_ref().is_some_and(|def| def.hidden),
                source: status.source,
                origin: status.origin.clone(),
                state,
            })
        };
        self.sim.world.statuses(self.id).into_iter().filter_map(describe).collect()
    }

    /// The name and the stacks of each of [`statuses`](Self::statuses). It copies no `state`, so it suits every tick.
    pub fn status_stacks(&self) -> Vec<(Name, u32)> {
        let world = &self.sim.world;
        let stacks = |which| world.with_status(which, |status| (status.title(), status.stacks));
        world.statuses(self.id).into_iter().filter_map(stacks).collect()
    }
}

/// A hook, a timer function or a list of `effects` that is in a wait.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SequenceInfo {
    /// The function that it began in, or `effects`.
    pub function: Name,
    /// The signal that it waits for.
    pub signal: Option<Name>,
    /// Seconds until it goes on, unless only a signal will do.
    pub remaining: Option<f64>,
    /// Whether its time stands still until a revival.
    pub paused: bool,
    /// From the innermost call out: its line, and its locals as a table.
    pub calls: Vec<(Origin, Value)>,
}

impl std::fmt::Debug for Thing<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} {}", self.name(), self.id)
    }
}
