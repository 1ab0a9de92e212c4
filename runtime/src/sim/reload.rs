//! Swapping the content under a live world.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::Arc;

use super::health::Health;
use super::movement::Motion;
use super::projectile::Flight;
use super::scatter::Floors;
use super::spawn::Provenance;
use super::status::Statuses;
use super::things::{Def, Identity, Life};
use super::{Arguments, EventKind, Owner, Sim};
use crate::base::{Name, Origin, ThingId};
use crate::content::{Content, Hook, Kind, LevelDef, Placement, Scatter};

/// What an edit of the level asks for, by index of its placements and its `scatter`.
#[derive(Default)]
struct LevelEdit {
    deleted: Vec<ThingId>,
    added: Vec<usize>,
    scattered: Vec<usize>,
}

impl Sim {
    pub fn reload(&mut self, content: Arc<Content>) {
        let files = content.files.changed_since(&self.content().files);
        let was_unarmed: Vec<ThingId> = self.ids().into_iter().filter(|&id| !self.is_armed(id)).collect();
        self.contents.insert(self.version() + 1, content);
        self.is_fresh = false;
        self.scripts.restart();
        self.run.faults = Default::default();
        self.record(EventKind::Reloaded { files });
        self.log_top_level_prints();

        let edit = self.follow_level();
        let ids = self.ids();
        for &id in ids.iter().filter(|id| edit.deleted.binary_search(id).is_err()) {
            self.follow_definition(id);
            self.follow_statuses(id);
        }
        self.rebuild_index();
        self.apply_level_edit(edit);
        for &id in &ids {
            if self.exists(id) && self.kind(id) == Some(Kind::Projectile) && !self.things.has::<Flight>(id) {
                self.launch(id);
            }
            self.scope(|sim| sim.refresh_holds(id));
        }
        was_unarmed.into_iter().for_each(|id| self.scope(|sim| sim.follow_readiness(id, false)));
        for id in ids {
            let statuses = self.statuses(id).into_iter().map(Owner::Status);
            for owner in statuses.chain(self.exists(id).then_some(Owner::Thing(id))) {
                self.call(owner, Hook::OnReload, Arguments::None);
            }
        }
        self.clear_away();
        self.drop_unused_contents();
    }

    /// Matches the level's new placements with its old ones, by name and position.
    fn follow_level(&mut self) -> LevelEdit {
        let mut edit = LevelEdit::default();
        let Some((old, mut stage)) = self.level().map(|(level, _)| level.clone()).zip(self.run.stage.clone())
        else {
            return edit;
        };
        let Some(new) = self.content().levels.get(&old.name).cloned() else {
            self.warn_deleted("level", &old.name, &old.origin);
            return edit;
        };
        let key = |placement: &Placement| {
            (placement.def.name.clone(), [placement.at.x, placement.at.y].map(f64::to_bits))
        };
        let mut known: BTreeMap<_, VecDeque<Option<ThingId>>> = BTreeMap::new();
        old.placements
            .iter()
            .zip(&stage.placed)
            .for_each(|(placement, &id)| known.entry(key(placement)).or_default().push_back(id));
        let matched: Vec<_> =
            new.placements.iter().map(|placement| known.get_mut(&key(placement))?.pop_front()).collect();
        let mut unmatched: Vec<ThingId> = known.into_values().flatten().flatten().collect();
        unmatched.sort_unstable();

        stage.placed.clear();
        for (index, (placement, matched)) in new.placements.iter().zip(matched).enumerate() {
            let mut id = matched.flatten();
            if matched.is_none() && placement.def.is_player() {
                // The player stays where it is, and takes the keys of its placement that has moved.
                let moved =
                    unmatched.iter().position(|&id| self.name(id).as_ref() == Some(&placement.def.name));
                id = moved.map(|at| unmatched.remove(at));
            } else if matched.is_none() {
                edit.added.push(index);
            }
            id.into_iter().for_each(|id| self.things.insert(id, Provenance::Level(index)));
            stage.placed.push(id);
        }

        let same = |a: &Scatter, b: &Scatter| {
            (&a.def.name, &a.def.overrides, a.count, a.water_margin)
                == (&b.def.name, &b.def.overrides, b.count, b.water_margin)
        };
        let mut known: Vec<_> = old.scatter.iter().zip(std::mem::take(&mut stage.scattered)).collect();
        for (index, entry) in new.scatter.iter().enumerate() {
            let kept = known.iter().position(|(other, _)| same(entry, other)).map(|at| known.remove(at).1);
            edit.scattered.extend(kept.is_none().then_some(index));
            kept.iter().flatten().for_each(|&(id, _)| self.things.insert(id, Provenance::Scatter(index)));
            stage.scattered.push(kept.unwrap_or_default());
        }
        unmatched.extend(known.into_iter().flat_map(|(_, put)| put).map(|(id, _)| id));

        for id in unmatched {
            self.things.insert(id, Provenance::Spawned(old.origin.clone()));
            edit.deleted.extend(self.def(id).filter(|def| !def.is_player()).map(|_| id));
        }
        edit.deleted.sort_unstable();
        stage.version = self.version();
        self.run.stage = Some(stage);
        edit
    }

    fn apply_level_edit(&mut self, edit: LevelEdit) {
        for id in edit.deleted {
            // An edit is no event of the game, so it runs no `on_remove`.
            self.scope(|sim| sim.remove_quietly(id, "removed"));
        }
        let Some(level) = self.level().map(|(level, _)| Arc::<LevelDef>::clone(level)) else { return };
        let first = self.run.last_thing;
        for index in edit.added {
            let id = self.put_placement(index);
            self.run.stage.iter_mut().for_each(|stage| stage.placed[index] = id);
        }
        let mut floors = Floors::default();
        for index in edit.scattered {
            let put = self.scatter(&level, index, &mut floors);
            self.run.stage.iter_mut().for_each(|stage| stage.scattered[index] = put.clone());
        }
        self.announce_since(first);
    }

    fn follow_definition(&mut self, id: ThingId) {
        let Some(old) = self.def(id) else { return };
        let (placed, version) =
            (self.things.get::<Provenance>(id).map(|placed| (*placed).clone()), self.version());
        let new = match self.resolve(&old.name, &old.overrides, placed.as_ref(), version) {
            Ok(new) => new,
            Err(_) if !self.content().things.contains_key(&old.name) => {
                return self.warn_deleted(old.kind.as_str(), &old.name, &old.origin);
            }
            Err(cause) => {
                return self.warn(
                    old.origin.clone(),
                    format!("a live `{}` keeps its old definition: {cause}", old.name),
                );
            }
        };
        let dead = self.life(id) == Life::Dead;
        match new.health {
            Some(max) if !self.things.has::<Health>(id) => self.things.insert(id, Health::full(max)),
            None if !dead => _ = self.things.take::<Health>(id),
            _ => {}
        }
        if new.speed.is_some() {
            self.things.get_or_default::<Motion>(id);
        }
        if new.kind != Kind::Projectile {
            self.things.take::<Flight>(id);
        }
        if let Some((def, identity)) = self.things.parts::<(&mut Def, &mut Identity)>(id) {
            (*def, identity.version) = (new, version);
        }
    }

    fn follow_statuses(&mut self, id: ThingId) {
        let (content, version, now) = (self.content().clone(), self.version(), self.now());
        let mut deleted = Vec::new();
        for status in self.things.get_mut::<Statuses>(id).into_iter().flat_map(|all| &mut all.list) {
            match status.def.as_ref().map(|old| content.statuses.get(&old.name).ok_or(old)) {
                Some(Err(old)) => deleted.push(old.clone()),
                Some(Ok(new)) => {
                    status.pulse = new.every.map(|every| status.pulse.unwrap_or(now + every));
                    status.stacks = status.stacks.min(new.max_stacks.unwrap_or(u32::MAX)).max(1);
                    (status.def, status.version) = (Some(new.clone()), version);
                }
                None => status.version = version,
            }
        }
        deleted.iter().for_each(|old| self.warn_deleted("status", &old.name, &old.origin));
    }

    fn warn_deleted(&mut self, table: &str, name: &Name, origin: &Origin) {
        self.warn(
            origin.clone(),
            format!("[{table}.{name}] was deleted; what is in the world keeps the old definition"),
        );
    }

    fn drop_unused_contents(&mut self) {
        let mut used = BTreeSet::from([self.version()]);
        used.extend(self.run.stage.iter().map(|stage| stage.version));
        let popups = self.run.popups.iter().filter(|popup| !self.content().popups.contains_key(&popup.name));
        used.extend(popups.map(|popup| popup.version));
        for (identity, statuses) in self.things.world.query_mut::<(&Identity, Option<&Statuses>)>() {
            used.insert(identity.version);
            used.extend(statuses.iter().flat_map(|all| &all.list).map(|status| status.version));
        }
        self.contents.retain(|version, _| used.contains(version));
    }
}
