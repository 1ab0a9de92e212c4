//! What things hold, and harvesting.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::health::{points, thousandths};
use super::things::Def;
use super::{EventKind, Search, Sim};
use crate::base::{Name, ThingId, Value, limits};
use crate::content::{Hook, Spot};
use crate::physics::TOUCH;

/// How far the use key reaches, between centres.
const REACH: f64 = 1.0;

/// In thousandths.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Resources(BTreeMap<Name, i64>);

impl Sim {
    pub fn count(&self, id: ThingId, resource: &str) -> f64 {
        points(self.things.get::<Resources>(id).and_then(|held| held.0.get(resource).copied()).unwrap_or(0))
    }

    /// All that it holds, by name.
    pub fn resources(&self, id: ThingId) -> Vec<(Name, f64)> {
        let held = self.things.get::<Resources>(id);
        held.iter().flat_map(|held| &held.0).map(|(name, &count)| (name.clone(), points(count))).collect()
    }

    pub(super) fn give(&mut self, id: ThingId, resource: &Name, amount: f64) {
        let room = limits::AMOUNT - self.count(id, resource);
        self.change_resource(id, resource, thousandths(amount.min(room)));
    }

    pub(super) fn take(&mut self, id: ThingId, resource: &Name, amount: f64) -> bool {
        let enough = thousandths(self.count(id, resource)) >= thousandths(amount);
        if enough {
            self.change_resource(id, resource, -thousandths(amount));
        }
        enough
    }

    fn change_resource(&mut self, target: ThingId, name: &Name, by: i64) {
        let changes = by != 0 && self.exists(target);
        let Some(Resources(held)) = changes.then(|| self.things.get_or_default(target)).flatten() else {
            return;
        };
        let count = held.remove(name).unwrap_or(0) + by;
        held.extend((count > 0).then(|| (name.clone(), count)));
        self.record(EventKind::ResourceChanged {
            target,
            name: name.clone(),
            amount: points(by),
            count: points(count),
        });
    }

    pub(super) fn roll_yields(&mut self, id: ThingId) -> Vec<(Name, f64)> {
        let Some(def) = self.def(id) else { return Vec::new() };
        let own = super::chain::Acting { thing: Some(id), ..self.chain.acting };
        self.acting_as(own, |sim| {
            def.yields.iter().map(|(name, &amount)| (name.clone(), sim.roll(amount, id))).collect()
        })
    }

    pub(super) fn credit(&mut self, id: ThingId, yields: &[(Name, f64)]) {
        yields.iter().for_each(|(resource, amount)| self.give(id, resource, *amount));
    }

    /// The dead have yielded already.
    fn has_yields(&self, id: ThingId) -> bool {
        self.is_alive(id) && self.things.get::<Def>(id).is_some_and(|def| !def.yields.is_empty())
    }

    /// Its yields, or nil if it has none.
    pub(super) fn harvest(&mut self, id: ThingId, by: Option<ThingId>) -> Value {
        if !self.has_yields(id) {
            return Value::Nil;
        }
        let rolled = self.roll_yields(id);
        let yields = Value::table(rolled.iter().map(|(name, amount)| (name.clone(), Value::number(*amount))));
        self.record(EventKind::Harvested { thing: id, target: by, yields: yields.clone() });
        by.into_iter().for_each(|by| self.credit(by, &rolled));
        self.remove(id, "harvested");
        yields
    }

    pub(super) fn harvest_tile(&mut self, column: i64, row: i64, by: Option<ThingId>) -> Value {
        let terrain = &self.index.terrain;
        let found =
            self.overlapping(terrain.shape(), terrain.centre([column, row])).find(|&id| self.has_yields(id));
        found.map_or(Value::Nil, |id| self.harvest(id, by))
    }

    /// The use key. A thing too large to get within reach of its centre is used by touching it.
    pub(super) fn use_nearest(&mut self, user: ThingId) {
        let Some((body, at)) = self.outline(user).filter(|_| self.is_alive(user)) else { return };
        let mut near =
            self.find(&Search { near: Some(Spot::Thing(user)), radius: Some(REACH), ..Search::default() });
        let hands = crate::base::Shape::Box(body.size() + crate::base::Vec2::splat(2.0 * TOUCH));
        near.extend(self.overlapping(hands, at).filter(|&id| id != user && self.is_alive(id)));
        if let Some(&id) =
            near.iter().find(|&&id| self.def(id).is_some_and(|def| def.has_hook(Hook::OnInteract)))
        {
            self.interact(id, Some(user));
        } else if let Some(&id) = near.iter().find(|&&id| self.has_yields(id)) {
            self.harvest(id, Some(user));
        }
    }
}
