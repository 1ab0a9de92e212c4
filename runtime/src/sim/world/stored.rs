//! The whole world to its stored form, and back.

use rustc_hash::FxHashMap;

use super::ground::Ground;
use super::remains::Removed;
use super::space::{Body, Route, Spin};
use super::statuses::Statuses;
use super::{
    ActionState, Contents, Credit, Def, Flight, Health, Holds, Identity, Level, Look, Motion, Provenance,
    Resources, Skip,
};
use super::{Status, Trigger, World};
use crate::base::ThingId;
use crate::save::{Convert, current as stored};

impl World {
    /// Its stored form but for faults and states, and its things' definitions. With `held`, it leaves out
    /// the remains that neither those things nor the world refer to.
    pub(in crate::sim) fn store(&self, held: Option<Vec<ThingId>>) -> (stored::World, Vec<Def>) {
        let (things, defs) =
            self.things.ids().into_iter().filter_map(|id| store_thing(self.things.all_of(id)?)).unzip();
        let world = stored::World {
            tick: self.tick,
            seed: self.seed,
            last_thing: self.things.last_id,
            last_status: self.statuses.last_id,
            last_sequence: self.last_sequence,
            random: self.random.convert(),
            level: self.level.convert(),
            ground: self.ground.convert(),
            next_level: self.next_level.clone(),
            things,
            remains: self.stored_remains(held),
            contacts: self.contacts.convert(),
            timers: self.timers.all().map(Convert::convert).collect(),
            popups: self.popups.iter().map(Convert::convert).collect(),
            hud: self.hud.convert(),
            screens: self.screens.convert(),
            faults: Default::default(),
            states: Default::default(),
        };
        (world, defs)
    }

    /// Without `defs`, each thing's is looked up by its name.
    pub(in crate::sim) fn restore(
        stored: &stored::World,
        contents: Contents,
        defs: Option<&[Def]>,
    ) -> Result<Self, String> {
        let level: Option<Level> = stored.level.convert();
        let ground: Ground = stored.ground.convert();
        let mut provenances: FxHashMap<_, _> =
            level.iter().flat_map(Level::provenances).chain(ground.provenances()).collect();
        let mut world = Self {
            tick: stored.tick,
            seed: stored.seed,
            last_sequence: stored.last_sequence,
            random: stored.random.convert(),
            contents,
            removed: Removed::of(&stored.remains),
            contacts: stored.contacts.convert(),
            level,
            ground,
            next_level: stored.next_level.clone(),
            popups: stored.popups.iter().map(Convert::convert).collect(),
            hud: stored.hud.convert(),
            screens: stored.screens.convert(),
            ..Self::default()
        };
        (world.things.last_id, world.statuses.last_id) = (stored.last_thing, stored.last_status);
        stored.timers.iter().for_each(|timer| world.timers.add(timer.convert()));
        for (index, thing) in stored.things.iter().enumerate() {
            let placed =
                thing.keys_at.clone().map(Provenance::Spawned).or(provenances.remove(&thing.identity.id));
            let def = match defs {
                Some(defs) => defs[index].clone(),
                None => world
                    .resolve(
                        (&thing.name, &thing.keys),
                        placed.as_ref(),
                        thing.identity.version,
                        |content, def, keys, at| Ok(content.place_stored(def, keys, at)),
                    )
                    .ok_or_else(|| format!("it has no thing `{}`", thing.name))??,
            };
            world.restore_thing(thing, def, placed)?;
        }
        world.reindex();
        Ok(world)
    }

    fn restore_thing(
        &mut self,
        thing: &stored::Thing,
        def: Def,
        placed: Option<Provenance>,
    ) -> Result<(), String> {
        let mut statuses: Option<Vec<Status>> = thing.statuses.convert();
        for status in statuses.iter_mut().flatten() {
            let Some(name) = status.name() else { continue };
            let found = self.contents.get(&status.version).and_then(|content| content.statuses.get(name));
            status.def = Some(found.ok_or_else(|| format!("it has no status `{name}`"))?.clone());
        }
        let mut parts = hecs::EntityBuilder::new();
        parts.add(def).add::<Identity>(thing.identity.convert());
        parts.add::<Body>(thing.body.convert()).add::<Trigger>(thing.trigger.convert());
        thing.health.as_ref().map(|health| parts.add::<Health>(health.convert()));
        thing.motion.as_deref().map(|motion| parts.add::<Motion>(motion.convert()));
        thing.spin.map(|rate| parts.add(Spin::set_to(rate)));
        thing.route.as_deref().map(|route| parts.add::<Route>(route.convert()));
        thing.flight.as_deref().map(|flight| parts.add::<Flight>(flight.convert()));
        thing.holds.as_ref().map(|holds| parts.add(Holds(holds.convert())));
        thing.resources.clone().map(|resources| parts.add(Resources(resources)));
        thing.look.as_deref().map(|look| parts.add::<Look>(look.convert()));
        thing.skip.as_deref().map(|skip| parts.add::<Skip>(skip.convert()));
        thing.credit.as_deref().map(|credit| parts.add::<Credit>(credit.convert()));
        thing.actions.as_deref().map(|doer| parts.add::<ActionState>(doer.convert()));
        statuses.map(|list| parts.add(Statuses::of(list)));
        placed.map(|placed| parts.add(placed));
        self.things.spawn(thing.identity.id, parts.build());
        Ok(())
    }
}

fn store_thing(entity: hecs::EntityRef) -> Option<(stored::Thing, Def)> {
    let def = (*entity.get::<&Def>()?).clone();
    let keys_at = |placed: &Provenance| {
        if let Provenance::Spawned(origin) = placed { Some(origin.clone()) } else { None }
    };
    let thing = stored::Thing {
        name: def.name.clone(),
        keys: def.overrides.clone(),
        keys_at: entity.get::<&Provenance>().and_then(|placed| keys_at(&placed)),
        identity: entity.get::<&Identity>()?.convert(),
        body: entity.get::<&Body>()?.convert(),
        trigger: entity.get::<&Trigger>()?.convert(),
        health: entity.get::<&Health>().map(|health| health.convert()),
        motion: entity.get::<&Motion>().map(|motion| Box::new(motion.convert())),
        spin: entity.get::<&Spin>().and_then(|spin| spin.set),
        route: entity.get::<&Route>().map(|route| Box::new(route.convert())),
        flight: entity.get::<&Flight>().map(|flight| Box::new(flight.convert())),
        statuses: entity.get::<&Statuses>().map(|all| all.iter().map(Convert::convert).collect()),
        holds: entity.get::<&Holds>().map(|holds| holds.0.convert()),
        resources: entity.get::<&Resources>().map(|held| held.0.clone()),
        look: entity.get::<&Look>().map(|look| Box::new(look.convert())),
        skip: entity.get::<&Skip>().map(|skip| Box::new(skip.convert())),
        credit: entity.get::<&Credit>().map(|credit| Box::new(credit.convert())),
        actions: entity.get::<&ActionState>().map(|doer| Box::new(doer.convert())),
    };
    Some((thing, def))
}
