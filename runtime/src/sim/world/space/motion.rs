//! What a mover wants, and what wakes it.

use hecs::{Entity, Or, Without};
use smallvec::SmallVec;

use super::routes::Route;
use super::{Body, Space, Turner};
use crate::base::time::RATE;
use crate::base::{Rect, ThingId, Vec2};
use crate::physics::{Group, Near, Profile, Trajectory};
use crate::save::current as stored;
use crate::sim::world::things::Record;
use crate::sim::world::{Def, Life, World};

#[derive(Default)]
pub(in crate::sim) struct Motion {
    pub intent: Intent,
    /// Where `move_to` or the host puts it next.
    pub leap: Option<Vec2>,
    pub knock: Option<Knock>,
    /// Units a second, in the last movement.
    pub velocity: Vec2,
    /// Whether it last walked left, once it has walked sideways.
    pub leftward: Option<bool>,
    /// What it was up against in the last movement; `None` is the map.
    pub(super) against: SmallVec<[Option<ThingId>; 1]>,
    /// Its stats, kept here for the movement loop.
    pub(super) speed: f64,
    pub(super) drift: Vec2,
    /// What the crowd adds to its heading in this tick, as a share of its speed.
    pub(super) sway: Vec2,
    /// This tick's movement; a point while it rests.
    pub(super) trajectory: Trajectory,
    /// The bounds of its slot, and what reaches into them.
    pub(super) room: Rect,
    pub(super) near: Near,
    /// It is among `Space::awake`.
    pub(super) awake: bool,
    /// `steer_walker` has taken it for a plain walker, and nothing else has touched it since.
    pub(super) steered: bool,
    /// Something has happened to it since a movement last found it at rest.
    pub(super) restless: bool,
    /// The last movement left it overlapping a solid.
    pub(super) stuck: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(in crate::sim) enum Intent {
    #[default]
    Still,
    /// A direction, of length 1 for full speed.
    Along(Vec2),
    To(Vec2),
    /// The host moves it, and nothing else does.
    Carried,
}

#[derive(Clone, Copy, Debug)]
pub(in crate::sim) struct Knock {
    pub step: Vec2,
    pub ticks_left: u8,
}

stored_as!(Motion => stored::Motion {
    intent, leap, knock, velocity, leftward, against; speed, drift, sway, trajectory, room, near, awake, steered, restless, stuck
});
stored_as!(enum Intent => stored::Intent { Still, Along(direction), To(point), Carried });
stored_as!(Knock => stored::Knock { step, ticks_left });

impl Motion {
    /// It has bounced: it is up against nothing, and makes up `owed` in its next step.
    pub fn rebound(&mut self, owed: Vec2) {
        self.against.clear();
        self.knock = self.knock.or(Some(Knock { step: owed, ticks_left: 1 }));
    }

    /// Whether movement can leave it alone until something wakes it.
    pub(super) fn is_idle(&self) -> bool {
        let wants_to_move = matches!(self.intent, Intent::Along(_) | Intent::To(_)) || self.leap.is_some();
        !(self.restless
            || wants_to_move
            || self.knock.is_some()
            || self.drift != Vec2::ZERO
            || self.sway != Vec2::ZERO)
    }

    /// What knockback and drift add to its next step.
    pub(super) fn push(&self) -> Vec2 {
        self.drift * (1.0 / RATE) + self.knock.map_or(Vec2::ZERO, |knock| knock.step)
    }

    /// Its next step if nothing is in the way, and whether that ends a `walk_to`.
    #[inline]
    pub(super) fn next_step(&self, at: Vec2) -> (Vec2, bool) {
        let stride = self.speed / RATE;
        match (self.leap, self.intent) {
            (Some(to), _) => (to - at, false),
            (None, Intent::Carried) => (Vec2::ZERO, false),
            (None, Intent::Still) => (self.swayed(Vec2::ZERO) * stride + self.push(), false),
            (None, Intent::Along(direction)) => (self.swayed(direction) * stride + self.push(), false),
            (None, Intent::To(to)) => {
                let distance = (to - at).length();
                // The last steps are its own, or a crowd would keep it circling.
                if self.sway != Vec2::ZERO && distance > 3.0 * stride {
                    return (self.swayed((to - at) / distance) * stride + self.push(), false);
                }
                // Rounding gathers over a walk, and must not cost it one more tick.
                let arrives = distance <= stride + 1e-9;
                (if arrives { to - at } else { (to - at) * (stride / distance) } + self.push(), arrives)
            }
        }
    }

    fn swayed(&self, heading: Vec2) -> Vec2 {
        if self.sway == Vec2::ZERO {
            heading
        } else {
            (heading + self.sway) / (heading + self.sway).length().max(1.0)
        }
    }

    /// The point at which its next step is meant to end, to the last bit.
    pub(super) fn exact_end(&self, arrives: bool) -> Option<Vec2> {
        match self.intent {
            Intent::To(to) if arrives => Some(to),
            _ => self.leap,
        }
    }

    #[inline]
    pub(super) fn finish(&mut self, trajectory: Trajectory) {
        let walks = self.leap.is_some() || self.intent != Intent::Still;
        self.velocity = (trajectory.to - trajectory.from) * RATE;
        if walks && self.knock.is_none() && self.velocity.x.abs() > 1e-3 {
            self.leftward = Some(self.velocity.x < 0.0);
        }
        self.restless = self.velocity != Vec2::ZERO;
        self.trajectory = trajectory;
        (self.leap, self.sway) = (None, Vec2::ZERO);
        self.knock = self
            .knock
            .filter(|knock| knock.ticks_left > 1)
            .map(|k| Knock { ticks_left: k.ticks_left - 1, ..k });
    }
}

impl Space {
    #[inline]
    fn wake(&mut self, (id, entity): (ThingId, Entity), motion: &mut Motion, body: &Body) {
        motion.restless = true;
        if body.listing.is_some_and(|listing| listing.roles.solid) {
            self.awake_solids.insert(id);
        } else if !std::mem::replace(&mut motion.awake, true) {
            self.awake.push((id, entity));
        }
    }
}

impl World {
    /// Knockback and drift, in units a second.
    pub fn push(&self, id: ThingId) -> Vec2 {
        self.get::<Motion>(id).map_or(Vec2::ZERO, |motion| motion.push() * RATE)
    }

    /// Changes what it does, and has the next movement look at it.
    pub(in crate::sim) fn edit_motion(&mut self, id: ThingId, edit: impl FnOnce(&mut Motion)) {
        let Some(entity) = self.things.entity(id) else { return };
        let Some((motion, body)) = self.things.parts::<(&mut Motion, &Body)>(id) else { return };
        edit(motion);
        motion.steered = false;
        self.space.wake((id, entity), motion, body);
    }

    /// Says whether it is alive and has a speed, and neither flies, follows a route nor has `faces`; and only then steers it.
    #[inline]
    pub(in crate::sim) fn steer_walker(&mut self, id: ThingId, intent: Intent) -> bool {
        let Some(Record { entity, life: Life::Alive, .. }) = self.things.record(id) else { return false };
        if let Some(motion) = self.things.parts_of::<&mut Motion>(entity).filter(|it| it.steered && it.awake)
        {
            (motion.intent, motion.restless) = (intent, true);
            return true;
        }
        let parts = self.things.parts_of::<Without<(&mut Motion, &Body, &Def), Or<&Route, &Turner>>>(entity);
        let Some((motion, body, _)) = parts.filter(|(.., def)| def.speed.is_some() && !def.traits.flies)
        else {
            return false;
        };
        (motion.intent, motion.leap, motion.steered) = (intent, None, true);
        self.space.wake((id, entity), motion, body);
        true
    }

    pub(super) fn wake(&mut self, id: ThingId) {
        self.edit_motion(id, |_| {});
    }

    /// Wakes the movers there, with or without the solid ones.
    pub(super) fn wake_within(&mut self, rect: Rect, solids: bool) {
        let mut ids = Vec::new();
        let wakes = |profile: &Profile| profile.group != Group::Fixed && (solids || !profile.roles.solid);
        self.space.index.having(wakes, rect, |id| ids.push(id));
        ids.into_iter().for_each(|id| self.wake(id));
    }

    /// Lets a thing without a speed be moved.
    pub(in crate::sim) fn make_movable(&mut self, id: ThingId) {
        if !self.things.has::<Motion>(id) {
            self.things.insert(id, Motion::default());
            self.index_body(id);
        }
    }

    /// Takes over what its statuses and the zones around it come to.
    pub(in crate::sim::world) fn set_pace(&mut self, id: ThingId, speed: Option<f64>, drift: Vec2) {
        let Some(motion) = self.things.get_mut::<Motion>(id) else { return };
        motion.speed = speed.unwrap_or(motion.speed);
        if std::mem::replace(&mut motion.drift, drift) != drift {
            self.wake(id);
        }
    }

    pub(in crate::sim) fn halt(&mut self, id: ThingId) {
        self.end_route(id);
        if let Some(motion) = self.things.get_mut::<Motion>(id) {
            (motion.leap, motion.knock, motion.velocity) = (None, None, Vec2::ZERO);
            if motion.intent != Intent::Carried {
                motion.intent = Intent::Still;
            }
        }
    }
}
