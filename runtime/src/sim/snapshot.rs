//! The whole world as plain data: in memory for rewinding, and by name for a file.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::arming::{Skip, Trigger};
use super::body::Body;
use super::health::Health;
use super::holds::Holds;
use super::look::Look;
use super::movement::Motion;
use super::projectile::Flight;
use super::resources::Resources;
use super::spawn::Provenance;
use super::status::Statuses;
use super::things::{Def, Identity, Things};
use super::{Cell, Run, Sim, States, Version};
use crate::base::{Name, Value, unknown};
use crate::content::Content;

/// Lists the components once.
macro_rules! record {
    ($($field:ident: $component:ty,)*) => {
        /// One thing's components, but for its definition.
        #[derive(Clone, Debug, Serialize, Deserialize)]
        struct Record {
            identity: Identity,
            $(#[serde(default, skip_serializing_if = "Option::is_none")] $field: Option<Box<$component>>,)*
        }

        impl Record {
            fn of(entity: hecs::EntityRef) -> Option<(Self, Def)> {
                let identity = (*entity.get::<&Identity>()?).clone();
                let record = Self { identity, $($field: entity.get::<&$component>().map(|part| Box::new((*part).clone())),)* };
                Some((record, (*entity.get::<&Def>()?).clone()))
            }

            fn spawn(&self, def: &Def, things: &mut Things) {
                let mut parts = hecs::EntityBuilder::new();
                $(self.$field.iter().for_each(|part| _ = parts.add((**part).clone()));)*
                things.spawn(self.identity.id, parts.add(self.identity.clone()).add(def.clone()).build());
            }
        }
    };
}

record! {
    body: Body,
    trigger: Trigger,
    health: Health,
    motion: Motion,
    flight: Flight,
    statuses: Statuses,
    holds: Holds,
    resources: Resources,
    look: Look,
    placed: Provenance,
    skip: Skip,
}

#[derive(Clone)]
pub(crate) struct Snapshot {
    run: Run,
    things: Vec<(Record, Def)>,
    states: States,
    pub contents: BTreeMap<Version, Arc<Content>>,
}

/// A snapshot with names in place of definitions. Its fields are the save format.
#[derive(Serialize, Deserialize)]
pub(crate) struct Saved {
    run: Run,
    /// Each with its name and its placement's keys.
    things: Vec<(Name, Value, Record)>,
    states: States,
}

impl Snapshot {
    pub fn tick(&self) -> u64 {
        self.run.tick
    }

    /// Roughly how much memory it takes, in things.
    pub fn weight(&self) -> u64 {
        (self.things.len()
            + self.run.remains.len() / 2
            + self.states.tables.iter().map(Vec::len).sum::<usize>() / 8) as u64
    }

    pub fn into_saved(self) -> Saved {
        let things =
            self.things.into_iter().map(|(record, def)| (def.name.clone(), def.overrides.clone(), record));
        Saved { run: self.run, things: things.collect(), states: self.states }
    }
}

impl Sim {
    /// Between ticks only.
    pub fn snapshot(&self) -> Snapshot {
        let states = self.scripts.export();
        let mut run = self.run.clone();
        if !self.keep_all_remains {
            let cells = states.tables.iter().flatten().flat_map(|(key, value)| [key, value]);
            run.remains = self.remains_in_use(
                cells.filter_map(|cell| if let Cell::Thing(id) = cell { Some(*id) } else { None }).collect(),
            );
        }
        let entities = self.things.ids().into_iter().filter_map(|id| self.things.all_of(id));
        Snapshot {
            run,
            things: entities.filter_map(Record::of).collect(),
            states,
            contents: self.contents.clone(),
        }
    }

    pub fn restore(&mut self, snapshot: &Snapshot) {
        (self.run, self.contents, self.things) =
            (snapshot.run.clone(), snapshot.contents.clone(), Things::default());
        snapshot.things.iter().for_each(|(record, def)| record.spawn(def, &mut self.things));
        self.is_fresh = false;
        self.scripts.restart();
        self.scripts.import(&snapshot.states);
        self.rebuild_index();
    }

    /// Takes up a saved world, with the contents that it was saved with. It changes nothing if it fails.
    pub fn restore_saved(
        &mut self,
        saved: Saved,
        contents: BTreeMap<Version, Arc<Content>>,
    ) -> Result<(), String> {
        let mut reader = Sim { contents, ..Sim::new(self.content().clone(), self.scripts.clone(), 0) };
        reader.run = saved.run;
        let mut things = Vec::with_capacity(saved.things.len());
        for (name, overrides, mut record) in saved.things {
            let def = reader.resolve(&name, &overrides, record.placed.as_deref(), record.identity.version)?;
            for status in record.statuses.iter_mut().flat_map(|all| &mut all.list) {
                let Some(name) = status.name() else { continue };
                let found =
                    reader.contents.get(&status.version).and_then(|content| content.statuses.get(name));
                status.def = Some(found.ok_or_else(|| format!("it has no status `{name}`"))?.clone());
            }
            things.push((record, def));
        }
        if reader.contents.is_empty() {
            return Err("it has no content".into());
        }
        self.restore(&Snapshot { run: reader.run, things, states: saved.states, contents: reader.contents });
        Ok(())
    }

    /// A thing's definition in one version of the content, with its placement's keys.
    pub(super) fn resolve(
        &self,
        name: &Name,
        overrides: &Value,
        placed: Option<&Provenance>,
        version: Version,
    ) -> Result<Def, String> {
        let level = self.level().filter(|&(_, its)| its == version).map(|(level, _)| level);
        let written = match placed {
            Some(Provenance::Level(index)) => {
                level.and_then(|level| Some(&level.placements.get(*index)?.def))
            }
            Some(Provenance::Scatter(index)) => level.and_then(|level| Some(&level.scatter.get(*index)?.def)),
            _ => None,
        };
        if let Some(def) = written {
            return Ok(def.clone());
        }
        let content = self.contents.get(&version).ok_or("a version of its content is missing")?;
        let plain = content.things.get(name).ok_or_else(|| unknown("thing", name, []))?;
        content.place(
            plain,
            overrides,
            if let Some(Provenance::Spawned(origin)) = placed { origin } else { &plain.origin },
        )
    }
}
