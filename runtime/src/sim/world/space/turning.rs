//! Which way a thing faces, `spin` and `faces`.

use super::{Body, Intent, Motion};
use crate::base::time::RATE;
use crate::base::{ThingId, Vec2};
use crate::content::Faces;
use crate::sim::world::{Def, Identity, Life, World};

/// Only a thing that spins, or once did, has one.
#[derive(Default)]
pub(in crate::sim::world) struct Spin {
    /// What a script set, which outlasts a reload.
    pub set: Option<f64>,
    /// The degrees that it swept in this tick.
    pub(super) turned: f64,
}

/// Marks a thing that has `faces`, or once had.
#[derive(Default)]
pub(in crate::sim::world) struct Turner;

impl Spin {
    pub fn set_to(rate: f64) -> Self {
        Self { set: Some(rate), turned: 0.0 }
    }
}

impl World {
    /// Degrees clockwise from right.
    pub fn facing(&self, id: ThingId) -> f64 {
        let set = self.get::<Body>(id).and_then(|body| body.facing);
        set.or_else(|| Some(self.get::<Def>(id)?.facing)).unwrap_or(0.0)
    }

    /// It is to turning what a teleport is to movement: nothing on the way is touched.
    pub(in crate::sim) fn set_facing(&mut self, id: ThingId, degrees: f64) {
        let Some((body, def, spin)) = self.things.parts::<(&mut Body, &Def, Option<&mut Spin>)>(id) else {
            return;
        };
        body.facing = Some(degrees);
        if let Some(spin) = spin {
            spin.turned = 0.0;
        }
        if def.figure().is_some() {
            self.space.disturb(id);
        }
    }

    /// The things that keep facing so, oldest first.
    pub(in crate::sim) fn turners(&mut self, faces: Faces) -> Vec<ThingId> {
        let all = self.things.query::<(&Turner, &Def, &Identity)>().into_iter();
        let mut ids = Vec::from_iter(all.filter(|(_, def, _)| def.faces == faces).map(|(.., own)| own.id));
        ids.sort_unstable();
        ids
    }

    /// The facing that its `faces` calls for, if that is another.
    pub(in crate::sim) fn wanted_facing(&self, id: ThingId, faces: Faces) -> Option<f64> {
        let direction = match self.get::<Def>(id).filter(|def| def.faces == faces && self.is_alive(id))?.faces
        {
            Faces::None => None,
            // A player with no mouse has no aim, and must still be able to turn.
            Faces::Aim => self.towards_aim(id).or_else(|| self.heading(id)),
            Faces::Movement => self.heading(id),
        };
        direction.map(|direction| direction.degrees()).filter(|&degrees| degrees != self.facing(id))
    }

    /// The way that it means to go, whatever stops or pushes it.
    pub(in crate::sim) fn heading(&self, id: ThingId) -> Option<Vec2> {
        match *self.get::<Motion>(id)? {
            Motion { leap: Some(to), .. } | Motion { intent: Intent::To(to), .. } => {
                (to - self.position(id)?).unit()
            }
            Motion { intent: Intent::Along(direction), .. } => direction.unit(),
            _ => None,
        }
    }

    /// Degrees a second.
    pub fn spin(&self, id: ThingId) -> f64 {
        let set = self.get::<Spin>(id).and_then(|spin| spin.set);
        set.or_else(|| Some(self.get::<Def>(id)?.spin)).unwrap_or(0.0)
    }

    pub fn set_spin(&mut self, id: ThingId, rate: f64) {
        if let Some(spin) = self.things.get_or_default::<Spin>(id) {
            spin.set = Some(rate);
        }
    }

    /// Turns all that spin, and gives those among them that hold something on others, oldest first.
    pub(in crate::sim) fn spin_everything(&mut self) -> Vec<ThingId> {
        let mut holders = Vec::new();
        for (spin, body, def, identity) in self.things.query::<(&mut Spin, &mut Body, &Def, &Identity)>() {
            spin.turned =
                if identity.life == Life::Alive { spin.set.unwrap_or(def.spin) / RATE } else { 0.0 };
            if spin.turned != 0.0 {
                // The remainder of a tiny negative angle rounds to 360.
                body.facing =
                    Some((body.facing.unwrap_or(def.facing) + spin.turned).rem_euclid(360.0) % 360.0);
                if def.figure().is_some() {
                    self.space.disturb(identity.id);
                }
                holders.extend((!def.while_inside.is_empty()).then_some(identity.id));
            }
        }
        holders.sort_unstable();
        holders
    }
}
