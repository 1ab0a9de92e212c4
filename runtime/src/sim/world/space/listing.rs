//! A thing's entry in the index of space.

use super::{Body, Motion, covered, extent};
use crate::base::{Name, Rect, ThingId};
use crate::content::{PLAYER, ThingDef};
use crate::physics::{Filter, Group, Layer, Profile, Roles, Slot};
use crate::sim::world::statuses::Statuses;
use crate::sim::world::{Def, Identity, Life, World};

/// The bits of a [`Filter`] that have a meaning of their own.
const FIXED_BITS: usize = 2;

/// A [`Slot`] without its bounds. Those of a fixed thing follow from where it stands, and a mover's are its `room`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Listing {
    pub group: Group,
    pub roles: Roles,
    pub layer: Layer,
}

impl Listing {
    fn bounds(self, def: &ThingDef, body: &Body, motion: Option<&Motion>) -> Rect {
        let room = motion.filter(|_| self.group != Group::Fixed).map(|motion| motion.room);
        room.unwrap_or_else(|| extent(def).bounds(body.at))
    }
}

/// The tags by which sensing movers pick their targets, each of which has a bit of a [`Filter`].
#[derive(Default)]
pub(super) struct Sought(Vec<Name>);

impl Sought {
    fn bit(&self, tag: &Name) -> Option<u32> {
        let listed = || self.0.iter().position(|known| known == tag).map(|at| 1 << (at + FIXED_BITS));
        if tag == PLAYER { Some(Filter::PLAYER) } else { listed() }
    }

    /// Says whether it was new and got a bit. One that gets none costs time, and nothing else.
    fn add(&mut self, tag: &Name) -> bool {
        let is_new = self.bit(tag).is_none() && self.0.len() + FIXED_BITS < u32::BITS as usize;
        self.0.extend(is_new.then(|| tag.clone()));
        is_new
    }

    fn bits(&self, tags: &[Name], unknown: u32) -> u32 {
        tags.iter().fold(0, |bits, tag| bits | self.bit(tag).unwrap_or(unknown))
    }
}

impl World {
    /// Brings its entry up to date after anything but movement, and has its surroundings look again.
    pub(in crate::sim::world) fn relist(&mut self, id: ThingId) {
        self.learn_sought_tags(id);
        let entry = self.listing_for(id).and_then(|listing| {
            let (def, body, motion) = self.things.parts::<(&Def, &Body, Option<&Motion>)>(id)?;
            Some((listing, covered(def, body, motion)))
        });
        let old = self.things.get_mut::<Body>(id).and_then(|body| body.listing);
        let bars_ways = old.iter().chain(entry.iter().map(|(new, _)| new)).any(|it| it.roles.bars_ways);
        self.ground.revision += u64::from(bars_ways);
        self.fill_slot(id, entry);
        let Some((listing, bounds)) = entry else { return };
        self.space.disturbed.push(id);
        self.wake(id);
        if listing.roles.solid {
            self.wake_within(bounds, true);
        }
    }

    /// Moves its entry to another layer if its tags call for that.
    pub(in crate::sim::world) fn refile(&mut self, id: ThingId) {
        let parts = self.things.parts::<(&Def, &Body, Option<&Motion>)>(id);
        let old = parts.and_then(|(def, body, motion)| {
            body.listing.map(|listing| (listing.layer, listing.bounds(def, body, motion)))
        });
        let Some((layer, bounds)) = old else { return };
        if let Some(new) = self.listing_for(id).filter(|new| new.layer != layer) {
            self.fill_slot(id, Some((new, bounds)));
        }
    }

    fn learn_sought_tags(&mut self, id: ThingId) {
        let def = self.things.get_mut::<Def>(id).filter(|def| def.speed.is_some() && def.senses());
        let Some(def) = def.cloned() else { return };
        for tag in def.targets.iter().chain(&def.ignores) {
            if self.space.sought.add(tag) {
                Vec::from_iter(self.things.tagged.get(tag).iter()).into_iter().for_each(|id| self.refile(id));
            }
        }
    }

    /// None once it is removed.
    fn listing_for(&mut self, id: ThingId) -> Option<Listing> {
        let (def, identity, body, motion, statuses) =
            self.things.parts::<(&Def, &Identity, &Body, Option<&Motion>, Option<&Statuses>)>(id)?;
        let (alive, sought) = (identity.life == Life::Alive, &self.space.sought);
        let group = match motion {
            _ if identity.life == Life::Removed || def.traits.surface => return None,
            None => Group::Fixed,
            Some(_) if def.traits.flies => Group::Projectile,
            Some(_) => Group::Moving,
        };
        let solid = alive && body.solid.unwrap_or(def.solid);
        let opaque = alive && def.blocks_sight.unwrap_or(solid && def.traits.occludes);
        let sensor = alive && def.senses();
        let roles = Roles {
            solid,
            sensor,
            opaque,
            walks: alive && def.traits.walks,
            bars_ways: solid && !def.traits.collides,
            looks: sensor && def.looks(),
            pushable: solid && def.pushable,
        };
        let granted = statuses.map_or(0, |all| sought.bits(all.granted(), 0));
        let (targets, ignores) = match def.speed {
            Some(_) if roles.sensor => {
                (sought.bits(&def.targets, Filter::ANYONE), sought.bits(&def.ignores, 0))
            }
            _ => (Filter::ANYONE, 0),
        };
        let filter = Filter { tags: Filter::ANYONE | sought.bits(&def.tags, 0) | granted, targets, ignores };
        Some(Listing { group, roles, layer: self.space.index.layer(Profile { group, roles, filter }) })
    }

    /// Swaps its entry for another, and tells the movers whose slots it reaches into.
    pub(super) fn fill_slot(&mut self, id: ThingId, entry: Option<(Listing, Rect)>) {
        let Some((def, body, motion)) = self.things.parts::<(&Def, &mut Body, Option<&mut Motion>)>(id)
        else {
            return;
        };
        if let Some(old) = std::mem::replace(&mut body.listing, entry.map(|(listing, _)| listing)) {
            let bounds = old.bounds(def, body, motion.as_deref());
            self.space.index.remove(id, Slot { bounds, layer: old.layer });
            if old.roles.bars_ways {
                self.space.paths.disturb(bounds);
            }
            if old.roles.opaque {
                self.space.occluders.remove(&id);
                self.space.notice_view(bounds);
            }
        }
        let Some((Listing { layer, roles, group }, bounds)) = entry else { return };
        if roles.bars_ways {
            self.space.paths.disturb(bounds);
        }
        if roles.opaque {
            self.space.occluders.extend((group != Group::Fixed).then_some(id));
            self.space.notice_view(bounds);
        }
        let slot = Slot { bounds, layer };
        if let Some(motion) = motion {
            (motion.room, motion.near) = (bounds, self.space.index.survey(slot));
            motion.near.walls = self.terrain.survey(bounds);
            motion.near.sensors = motion.near.sensors.union(self.terrain.survey_surfaces(bounds));
        }
        self.space.index.concerned(slot, |other, relation| {
            if let Some(motion) = self.things.get_mut::<Motion>(other) {
                motion.near.add(relation, bounds);
            }
        });
        self.space.index.insert(id, slot);
    }
}
