//! The scripts of one version of a project, and the way of what they remember from one to the next.

use std::cell::Cell;
use std::rc::Rc;
use std::sync::Arc;

use mlua::RegistryKey;

use super::api::unknown_timer;
use super::fault::Result;
use super::ffi::{Kind, Slot};
use super::package::{Folder, Package};
use super::sandbox::{HAS_MEMORY, Sandbox};
use super::sequence::Restarts;
use super::state::{Catalogue, Export, Import};
use super::vm::Vm;
use crate::base::limits;
use crate::content::{Content, Script};
use crate::save::current::{Place, States};
use crate::sim::{Function, Loss, Version, World};
use crate::vocabulary::Hook;

pub(super) struct Program {
    content: Arc<Content>,
    package: Rc<Package>,
    catalogue: Rc<Catalogue>,
    /// By `hook_index`, for the scripts that have loaded.
    hooks: RegistryKey,
    has_loaded: Vec<Cell<bool>>,
}

fn hook_index(script: &Script, hook: Hook) -> i64 {
    (script.index * Hook::ALL.len() + hook as usize + 1) as i64
}

impl Program {
    /// A script loads when it is first needed. Those that share modules load at once, so that their order
    /// is the same in every run.
    fn new(vm: &Vm, content: &Arc<Content>, version: Version) -> Result<Rc<Self>> {
        let sandbox = &*vm.sandbox;
        let catalogue = sandbox.catalogues.open(&sandbox.lua, version, true)?;
        let folder = Folder::Scripts(content.scripts.keys().cloned().collect());
        let package = Package::new(sandbox, content.files.clone(), folder, &[], Some(catalogue.clone()))?;
        let hooks = sandbox.lua.create_registry_value(sandbox.lua.create_table()?)?;
        let has_loaded = vec![Cell::new(false); content.scripts.len()];
        let program = Self { content: content.clone(), package, catalogue, hooks, has_loaded };
        let sharing = content.scripts.values().filter(|script| !script.facts.requires.is_empty());
        program.package.together(sandbox, || sharing.for_each(|script| _ = program.load(sandbox, script)));
        Ok(Rc::new(program))
    }

    fn load(&self, sandbox: &Sandbox, script: &Script) -> Result<()> {
        let loaded = self.package.load(sandbox, &script.path, None)?;
        if !self.has_loaded[script.index].replace(true) {
            let hooks: mlua::Table = sandbox.lua.registry_value(&self.hooks)?;
            Hook::ALL.iter().try_for_each(|&hook| {
                Result::<_>::Ok(hooks.raw_set(hook_index(script, hook), loaded.function(hook.name())?)?)
            })?;
        }
        Ok(())
    }

    /// Nil for a hook that the script does not have.
    #[inline]
    pub fn push_function(&self, sandbox: &Sandbox, script: &Script, which: Function) -> Result<Slot> {
        if !self.has_loaded[script.index].get() {
            self.load(sandbox, script)?;
        }
        match which {
            Function::Hook(hook) => Ok(sandbox.stack().push_kept_at(&self.hooks, hook_index(script, hook))),
            Function::Resume(name, _) => {
                Ok(sandbox.push(self.package.load(sandbox, &script.path, None)?.function(name)?))
            }
            Function::Timer(name) => {
                let unknown =
                    || unknown_timer(name, script.facts.functions.iter().map(|(name, _)| name.as_str()));
                Ok(sandbox.push(
                    self.package.load(sandbox, &script.path, None)?.function(name)?.ok_or_else(unknown)?,
                ))
            }
        }
    }

    fn follow(&self, sandbox: &Sandbox, place: &Place) -> Option<usize> {
        match self.content.scripts.get(&place.file) {
            Some(script) => self.load(sandbox, script).ok()?,
            None if self.package.has_loaded(&place.file) => {}
            None => self
                .content
                .used
                .get(&place.file)
                .and_then(|_| self.package.require_file(sandbox, &place.file).ok())
                .map(drop)?,
        }
        self.catalogue.follow(place)
    }
}

impl Vm {
    #[inline]
    pub(super) fn program(&self, world: &World, version: Version) -> Result<Rc<Program>> {
        let known = self.programs.borrow().iter().find(|known| known.catalogue.version == version).cloned();
        known.map_or_else(|| self.start_program(world, version), Ok)
    }

    #[cold]
    fn start_program(&self, world: &World, version: Version) -> Result<Rc<Program>> {
        let program = Program::new(
            self,
            world.contents().get(&version).ok_or("this script has been reloaded")?,
            version,
        )?;
        self.programs.borrow_mut().push(program.clone());
        Ok(program)
    }

    fn locate(&self, world: &World, place: &Place) -> Option<(Rc<Catalogue>, usize)> {
        if place.file.is_empty() {
            let library = self.sandbox.catalogues.library();
            return library.follow(place).map(|entry| (library, entry));
        }
        let program = self.program(world, place.version).ok()?;
        Some((program.catalogue.clone(), program.follow(&self.sandbox, place)?))
    }

    /// The modules that hooks have required, in the order in which they did.
    fn modules(&self) -> Vec<(Version, crate::base::Name)> {
        let programs = self.programs.borrow();
        let of = |program: &Program| {
            program
                .package
                .required_late()
                .into_iter()
                .map(|name| (program.catalogue.version, name))
                .collect::<Vec<_>>()
        };
        let mut modules: Vec<_> = programs.iter().flat_map(|program| of(program)).collect();
        modules.sort_by_key(|(version, _)| *version);
        modules
    }

    /// Drops every script, so that each top level runs again, and gives the old ones.
    fn restart(&self, world: &World, modules: &[(Version, crate::base::Name)]) -> Vec<Rc<Program>> {
        let old = self.programs.take();
        for (version, name) in modules {
            _ = self
                .program(world, *version)
                .map(|program| program.package.require_again(&self.sandbox, name));
        }
        old
    }

    /// The runtime's own work, with the stack as it was afterwards.
    fn work<R>(&self, body: impl FnOnce(&Sandbox) -> Result<R>) -> R {
        let sandbox = &*self.sandbox;
        sandbox.stack().scoped(|| sandbox.guard.unwatched(|| body(sandbox))).expect(HAS_MEMORY)
    }

    fn losses(programs: &[Rc<Program>], mut losses: Vec<(Place, String)>) -> Vec<Loss> {
        losses.dedup();
        let loss = |(place, message): (Place, String)| {
            let program = programs.iter().find(|program| program.catalogue.version == place.version);
            let text = program.and_then(|program| program.content.files.text(&place.file).ok());
            Loss { origin: place.origin(&text.unwrap_or_default()), topic: place.to_string().into(), message }
        };
        losses.into_iter().map(loss).collect()
    }

    /// All that Lua remembers, with every place as it is.
    fn export<'a>(&'a self, world: &'a World) -> Result<Export<'a>> {
        // A scenario's copy of a module stands for the game's.
        let version = |own| if own == Version::MAX { world.version() } else { own };
        let stay = move |place: &Place, _| Some(Place { version: version(place.version), ..place.clone() });
        let mut export = Export::new(&self.sandbox, &self.sandbox.catalogues.saved(), Box::new(stay))?;
        export.sequences(world.sequence_numbers(), None);
        export.finish().map(|()| export)
    }

    pub(super) fn save(&self, world: &World) -> (States, Vec<Loss>) {
        let Export { states, losses, .. } = self.work(|_| self.export(world));
        (States { modules: self.modules(), ..states }, Self::losses(&self.programs.borrow(), losses))
    }

    pub(super) fn load(&self, world: &World, states: &States) {
        self.work(|sandbox| {
            // A scenario's own variables go on sharing the tables of a world that was saved and loaded.
            let now = self.has_scenario.get().then(|| self.export(world)).transpose()?;
            let live = now.filter(|now| now.states.objects == states.objects).map(|now| now.live);
            sandbox.catalogues.close(&sandbox.catalogues.saved());
            self.restart(world, &states.modules);
            self.take_up(world, states, live)
        });
    }

    fn take_up(&self, world: &World, states: &States, live: Option<Slot>) -> Result<Restarts> {
        let sandbox = &*self.sandbox;
        let restarts = Import::new(sandbox, states, live, &|place| self.locate(world, place))
            .sequences(&states.sequences);
        sandbox.handles.sort(sandbox.stack(), world);
        restarts
    }

    /// Runs every top level again, and moves what the version `from` made to the current one.
    pub(super) fn carry_over(&self, world: &World, from: Option<Version>) -> (Vec<Loss>, Restarts) {
        let moved = |version: Version, file: Option<&str>| {
            let is_still_used = file.is_none_or(|file| world.content().used.get(file).is_some());
            if world.contents().contains_key(&version) && (Some(version) != from || !is_still_used) {
                version
            } else {
                world.version()
            }
        };
        self.work(|sandbox| {
            let (stack, saved) = (sandbox.stack(), sandbox.catalogues.saved());
            let modules: Vec<_> =
                self.modules().into_iter().map(|(version, name)| (moved(version, None), name)).collect();
            let old = self.restart(world, &modules);
            let follow = |place: &Place, kind: Option<Kind>| {
                let version = if place.file.is_empty() {
                    place.version
                } else {
                    moved(place.version, Some(&place.file))
                };
                let place = Place { version, ..place.clone() };
                let (catalogue, entry) = self.locate(world, &place)?;
                let found = stack.scoped(|| {
                    kind.map_or(catalogue.holder(stack, entry).is_some(), |kind| {
                        stack.kind(catalogue.push(stack, entry)) == kind
                    })
                });
                found.then_some(place)
            };
            let edited = |function: Slot| {
                let (catalogue, entry) = sandbox.catalogues.find(stack, function)?;
                let (before, after) =
                    (catalogue.version, follow(&catalogue.place(entry)?, Some(Kind::Function))?);
                let new =
                    self.locate(world, &after).map(|(catalogue, entry)| catalogue.push(stack, entry))?;
                let old_files =
                    &old.iter().find(|program| program.catalogue.version == before)?.content.files;
                let new_files = &world.contents().get(&after.version)?.files;
                Some((
                    new,
                    old_files.text(stack.source(function)?).ok()?,
                    new_files.text(stack.source(new)?).ok()?,
                ))
            };
            let mut export = Export::new(sandbox, &saved, Box::new(follow))?;
            let mut restarts = export.sequences(world.sequence_numbers(), Some(&edited));
            export.finish()?;
            sandbox.catalogues.close(&saved);
            restarts.extend(self.take_up(world, &export.states, Some(export.live))?);
            Ok((Self::losses(&old, export.losses), restarts))
        })
    }

    /// A file-level variable that has taken the memory would starve every other script.
    pub(super) fn free_memory(&self) -> Vec<Loss> {
        let sandbox = &*self.sandbox;
        sandbox.guard.collect(false);
        if sandbox.guard.memory() <= limits::LUA_MEMORY_BYTES / 2 {
            return Vec::new();
        }
        let mut losses = Vec::new();
        self.work(|sandbox| {
            sandbox
                .catalogues
                .saved()
                .iter()
                .for_each(|catalogue| losses.extend(sandbox.reset_large(catalogue)));
            Ok(())
        });
        sandbox.guard.collect(false);
        Self::losses(&self.programs.borrow(), losses)
    }
}
