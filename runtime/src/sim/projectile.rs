use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::body::Body;
use super::movement::{Motion, Stop};
use super::steering::Intent;
use super::things::Identity;
use super::{Reply, Sim};
use crate::base::{Name, Origin, Rect, ThingId, Value, Vec2};
use crate::content::{Aim, DEFAULT_RANGE, Kind, Spot};
use crate::physics::{Pair, Terrain};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Flight {
    pub mark: Option<ThingId>,
    pub shooter: Option<ThingId>,
    /// The solids that do not stop it: its shooter, and those that it started in.
    pub passes: SmallVec<[ThingId; 1]>,
    /// It started in a wall and has yet to come out.
    in_wall: bool,
    /// How much further `move` can send it.
    range: f64,
    /// It goes after this tick's contacts, for this reason, unless a hook sends it on.
    #[serde(skip)]
    ending: Option<&'static str>,
}

impl Flight {
    /// Takes note of a movement, and says whether the flight is at its end.
    pub fn advance(&mut self, distance: f64, arrived: bool, blocked: bool) -> bool {
        self.range = (self.range - distance).max(0.0);
        self.ending = if blocked { Some("blocked") } else { arrived.then_some("arrived") };
        self.ending.is_some()
    }

    /// The share of this step that it spends in the wall that it started in.
    pub fn wall_left_after(&mut self, terrain: &Terrain, from: Vec2, step: Vec2) -> f64 {
        let share = if self.in_wall { terrain.emergence(from, step) } else { 0.0 };
        self.in_wall = share == 1.0 && terrain.in_wall(from + step);
        share
    }
}

impl Sim {
    /// `aim` comes with the victim that it may refer to.
    pub(super) fn shoot(
        &mut self,
        shooter: ThingId,
        name: &Name,
        (aim, victim): (Aim, Option<ThingId>),
        range: f64,
        options: &Value,
        origin: Option<&Origin>,
    ) -> Result<Reply, String> {
        let Some(from) = self.position(shooter) else { return Ok(Reply::Nil) };
        let (def, _) = self.definition("projectile", name, |content| &content.things)?;
        if def.kind != Kind::Projectile {
            let kind = def.kind.as_str();
            return Err(format!(
                "only a projectile can be shot, and this is [{kind}.{name}]; spawn it instead"
            ));
        }
        let along = |direction: Vec2| Some(Spot::Point(from + direction.unit()? * range));
        let spot = match aim {
            Aim::At(spot) => Some(spot),
            Aim::Victim => {
                victim.map(Spot::Thing).or_else(|| along(Vec2::from_degrees(self.facing(shooter))))
            }
            Aim::Ahead(direction) => along(direction.turned(self.facing(shooter))),
            Aim::Along(direction) => along(direction),
        };
        let to = spot.and_then(|spot| self.locate(spot)).ok_or("a shot needs a direction other than 0, 0")?;
        let id = self.spawn_named(name, from, options, origin)?;
        if let Some((identity, flight)) = self.things.parts::<(&mut Identity, &mut Flight)>(id) {
            identity.source = Some(shooter);
            flight.shooter = Some(shooter);
            flight.passes.push(shooter);
            flight.mark = if let Some(Spot::Thing(mark)) = spot { Some(mark) } else { None };
            flight.range = range.max((to - from).length());
        }
        self.steer(id, Intent::To(to), origin);
        self.announce(id);
        Ok(Reply::of(id))
    }

    /// Starts a new projectile along its `facing`.
    pub(super) fn launch(&mut self, id: ThingId) {
        let Some(at) = self.position(id) else { return };
        let solids = self.solids_within(Rect { min: at, max: at }, id).into_iter();
        let around = solids.filter(|solid| Pair::of(solid.shape).meets(at - solid.from - solid.step));
        let passes = around.filter_map(|solid| solid.id).collect();
        let in_wall = self.index.terrain.in_wall(at);
        self.things.insert(id, Flight { passes, in_wall, range: DEFAULT_RANGE, ..Flight::default() });
        self.steer(id, Intent::Along(Vec2::from_degrees(self.facing(id))), None);
    }

    /// A projectile always flies to a point, and faces it.
    pub(super) fn redirect_flight(&mut self, id: ThingId, intent: Intent) -> Intent {
        let Some((flight, body, motion)) = self.things.parts::<(&mut Flight, &mut Body, &mut Motion)>(id)
        else {
            return intent;
        };
        flight.ending = None;
        let to = match intent {
            Intent::Along(direction) => body.at + direction * flight.range,
            Intent::To(to) => to,
            Intent::Still | Intent::Carried => return intent,
        };
        if let Some(direction) = (to - body.at).unit() {
            body.facing = Some(direction.degrees());
            motion.velocity = direction * motion.speed;
        }
        Intent::To(to)
    }

    pub(super) fn end_flights(&mut self, stops: &[Stop]) {
        for id in stops.iter().map(|stop| stop.id) {
            let ending = self.things.get_mut::<Flight>(id).and_then(|flight| flight.ending.take());
            // One that is spent stays for its fuse and its animation, like any spent thing.
            if let Some(reason) = ending.filter(|_| self.is_alive(id) && !self.is_spent(id)) {
                self.scope(|sim| sim.remove(id, reason));
            }
        }
    }

    /// Runs a projectile's hit from where it struck, which a fast one has already flown past.
    pub(super) fn strike_from(&mut self, id: ThingId, time: f64, hit: impl FnOnce(&mut Self)) {
        let Some((body, motion)) = self.things.parts::<hecs::With<(&mut Body, &Motion), &Flight>>(id) else {
            return hit(self);
        };
        let (struck, end) = (motion.path.at(time), body.at);
        body.at = struck;
        hit(self);
        if self.index.jumped.contains(&id) {
            return;
        }
        if !self.is_alive(id) || self.is_spent(id) {
            self.put(id, struck);
        } else if let Some(body) = self.things.get_mut::<Body>(id) {
            body.at = end;
        }
    }
}
