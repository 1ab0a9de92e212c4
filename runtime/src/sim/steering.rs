//! What sets a thing moving: its own will, knockback and teleports.

use serde::{Deserialize, Serialize};

use super::Sim;
use super::movement::Motion;
use super::things::Def;
use crate::base::time::RATE;
use crate::base::{Origin, ThingId, Vec2, limits};
use crate::content::{Destination, Spot};
use crate::physics::Path;

const KNOCKBACK_TICKS: u8 = 12;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) enum Intent {
    #[default]
    Still,
    /// A direction of length 1.
    Along(Vec2),
    To(Vec2),
    /// The host moves it, and nothing else does.
    Carried,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Knock {
    step: Vec2,
    ticks_left: u8,
}

impl Motion {
    /// Whether movement can leave it alone until something wakes it.
    pub fn is_idle(&self) -> bool {
        let wants_to_move = matches!(self.intent, Intent::Along(_) | Intent::To(_)) || self.leap.is_some();
        !(self.restless || wants_to_move || self.knock.is_some() || self.drift != Vec2::ZERO)
    }

    /// What knockback and drift add to its next step.
    fn push(&self) -> Vec2 {
        self.drift * (1.0 / RATE) + self.knock.map_or(Vec2::ZERO, |knock| knock.step)
    }

    /// Its next step if nothing is in the way, and whether that ends a `walk_to`.
    pub fn next_step(&self, at: Vec2) -> (Vec2, bool) {
        let stride = self.speed / RATE;
        match (self.leap, self.intent) {
            (Some(to), _) => (to - at, false),
            (None, Intent::Carried) => (Vec2::ZERO, false),
            (None, Intent::Still) => (self.push(), false),
            (None, Intent::Along(direction)) => (direction * stride + self.push(), false),
            (None, Intent::To(to)) => {
                let distance = (to - at).length();
                // Rounding gathers over a walk, and must not cost it one more tick.
                let arrives = distance <= stride + 1e-9;
                (if arrives { to - at } else { (to - at) * (stride / distance) } + self.push(), arrives)
            }
        }
    }

    /// The point at which its next step is meant to end, to the last bit.
    pub fn exact_end(&self, arrives: bool) -> Option<Vec2> {
        match self.intent {
            Intent::To(to) if arrives => Some(to),
            _ => self.leap,
        }
    }

    pub fn finish(&mut self, path: Path) {
        let walks = self.leap.is_some() || self.intent != Intent::Still;
        self.velocity = (path.to - path.from) * RATE;
        if walks && self.knock.is_none() && self.velocity.x.abs() > 1e-3 {
            self.leftward = Some(self.velocity.x < 0.0);
        }
        self.restless = self.velocity != Vec2::ZERO;
        self.path = path;
        self.leap = None;
        self.knock = self
            .knock
            .filter(|knock| knock.ticks_left > 1)
            .map(|k| Knock { ticks_left: k.ticks_left - 1, ..k });
    }
}

impl Sim {
    /// Knockback and drift, in units a second.
    pub fn push(&self, id: ThingId) -> Vec2 {
        self.things.get::<Motion>(id).map_or(Vec2::ZERO, |motion| motion.push() * RATE)
    }

    pub(super) fn is_mover(&self, id: ThingId) -> bool {
        self.things.get::<Def>(id).is_some_and(|def| def.speed.is_some())
    }

    pub(super) fn steer(&mut self, id: ThingId, intent: Intent, origin: Option<&Origin>) {
        if !self.is_alive(id) {
            return;
        }
        if let Some(def) = self.def(id).filter(|def| def.speed.is_none() && intent != Intent::Still) {
            let message =
                format!("`{}` cannot walk, as it has no `speed`; give it one, or use `move_to`", def.name);
            return self.warn(origin.unwrap_or(&def.origin).clone(), message);
        }
        let intent = self.redirect_flight(id, intent);
        if let Some(motion) = self.things.get_mut::<Motion>(id) {
            (motion.intent, motion.leap) = (intent, None);
            self.wake(id);
        }
    }

    pub(super) fn leap(&mut self, id: ThingId, to: Vec2) {
        if !self.is_alive(id) {
            return;
        }
        if !self.things.has::<Motion>(id) {
            self.things.insert(id, Motion::default());
            self.stand_still(id);
            self.place_in_space(id);
        }
        if let Some(motion) = self.things.get_mut::<Motion>(id) {
            motion.leap = Some(to);
            self.wake(id);
        }
    }

    pub(super) fn carry(&mut self, id: ThingId, to: Vec2) {
        self.leap(id, to);
        if let Some(motion) = self.things.get_mut::<Motion>(id) {
            motion.intent = Intent::Carried;
        }
    }

    pub(super) fn halt(&mut self, id: ThingId) {
        if let Some(motion) = self.things.get_mut::<Motion>(id) {
            (motion.leap, motion.knock, motion.velocity) = (None, None, Vec2::ZERO);
            if motion.intent != Intent::Carried {
                motion.intent = Intent::Still;
            }
        }
    }

    pub(super) fn knock_back(&mut self, id: ThingId, distance: f64, from: Option<Spot>) {
        let distance = distance * self.stat(id, "push_taken");
        if distance == 0.0 || !self.is_alive(id) || !self.is_mover(id) {
            return;
        }
        let from = from.or(self.chain.acting.source.map(Spot::Thing));
        let pusher =
            if let Some(Spot::Thing(pusher)) = from { Some(pusher) } else { self.chain.acting.source };
        let away = from.and_then(|from| (self.position(id)? - self.locate(from)?).unit());
        let away =
            away.unwrap_or_else(|| Vec2::from_degrees(pusher.map_or(0.0, |pusher| self.facing(pusher))));
        let stride = (distance / f64::from(KNOCKBACK_TICKS)).min(limits::SPEED / RATE);
        if let Some(motion) = self.things.get_mut::<Motion>(id) {
            motion.knock = Some(Knock { step: away * stride, ticks_left: KNOCKBACK_TICKS });
            self.wake(id);
        }
    }

    pub fn locate(&self, spot: Spot) -> Option<Vec2> {
        match spot {
            Spot::Point(point) => Some(point),
            Spot::Thing(id) => self.position(id),
        }
    }

    pub(super) fn teleport(&mut self, id: ThingId, to: &Destination) {
        let source = self.chain.acting.source;
        let to = match to {
            Destination::Point(point) => Some(*point),
            Destination::Tagged(tag) => self.nearest(id, tag, source).and_then(|other| self.position(other)),
        };
        let Some(to) = to else { return };
        self.put(id, to);
        self.things.get_mut::<Motion>(id).into_iter().for_each(|motion| motion.leap = None);
        self.land(id, source.and_then(|source| self.name(source)));
    }
}
