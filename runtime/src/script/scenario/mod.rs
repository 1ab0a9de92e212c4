//! The Lua side of scenarios: finding them in a file, and playing one.
//!
//! A scenario runs in its game's own Lua state, so that its handles and tables are those of the hooks.

mod events;
mod expect;
mod functions;

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use mlua::{Function, Value};

#[cfg(test)]
pub(super) use expect::MATCHERS;

use self::events::History;
use self::expect::Checks;
use super::api::Arguments;
use super::fault::{Fault, Result};
use super::ffi::Allowance;
use super::package::{Folder, Package};
use super::sandbox::Sandbox;
use super::{Host, Vm, reader};
use crate::base::{Name, Origin};
use crate::content::{Diagnostic, Files};
use crate::sim::{Event, Failure, Sim, Version};

/// A scenario's own Lua instructions, before those that each tick adds.
const INSTRUCTIONS: u64 = 200_000_000;

/// One call of `scenario`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Declaration {
    pub name: Name,
    pub origin: Origin,
    pub level: Option<Name>,
    pub seed: Option<u64>,
    pub allow_errors: bool,
}

/// What a scenario needs of the layers above this one.
pub(crate) trait Stage {
    /// Comes before the first tick and after each, with the events since the last call.
    fn show(&mut self, sim: &Sim, events: &[Event]);
    fn step(&mut self, sim: &mut Sim) -> Result<(), String>;
    /// Gives the problems as text if it is refused.
    fn reload(&mut self, sim: &mut Sim, files: Files) -> Result<(), String>;
    fn save_and_load(&mut self, sim: &mut Sim) -> Result<(), String>;
}

/// How a scenario went.
#[derive(Default)]
pub(crate) struct Played {
    pub failure: Option<Failure>,
    /// The scenario's lines that led to the failure, from the innermost out.
    pub trail: Vec<Origin>,
    pub measures: Vec<(String, f64)>,
    pub events: Vec<Event>,
    /// The project's files with the scenario's edits, if it made any.
    pub edited: Option<Files>,
}

/// What the functions of one scenario share.
#[derive(Default)]
struct Run<'a> {
    /// None while a file is only searched for scenarios.
    stage: RefCell<Option<&'a mut dyn Stage>>,
    declared: RefCell<Vec<(Declaration, Function)>>,
    /// Tells the file itself from those that it requires.
    package: RefCell<Option<Rc<Package>>>,
    allow_errors: Cell<bool>,
    checks: Rc<Checks>,
    history: RefCell<History>,
    edited: RefCell<Option<Files>>,
    measures: RefCell<Vec<(String, f64)>>,
}

/// The scenarios of the file `path`, in order.
pub(crate) fn declarations(files: &Files, path: &Name, host: &Host) -> Result<Vec<Declaration>, Diagnostic> {
    let run = Run::default();
    let found = run.with_file(&Vm::new(host), files, path, || Ok(()));
    found.map_err(|failure| reader::diagnostic(files, failure))?;
    Ok(run.declared.take().into_iter().map(|(declaration, _)| declaration).collect())
}

/// Plays scenario number `index` of the file `path`. `vm` must be the one that runs the scripts of `sim`.
pub(crate) fn play(
    vm: &Vm,
    sim: &mut Sim,
    stage: &mut dyn Stage,
    files: &Files,
    path: &Name,
    index: usize,
) -> Played {
    let (sandbox, run) = (&vm.sandbox, Run { stage: RefCell::new(Some(stage)), ..Run::default() });
    vm.has_scenario.set(true);
    let result = run.with_file(vm, files, path, || {
        let (declaration, body) =
            run.declared.borrow().get(index).cloned().ok_or("this scenario is not in its file")?;
        run.allow_errors.set(declaration.allow_errors);
        run.checks.any.set(false);
        sandbox.sim.lend(sim, || sandbox.run(Allowance::scenario(INSTRUCTIONS), &body, ()))?;
        if let Some(origin) = run.checks.open.take().into_iter().next().filter(|_| run.checks.any.get()) {
            let message =
                "this `expect` checks nothing; complete it with a matcher, as in `expect(value):to_be(3)`";
            return Err(Fault::from(message).at(origin).into());
        }
        if run.checks.any.get() {
            return Ok(());
        }
        let message = "this scenario neither asserts nor measures anything; \
            add an `expect`, an `assert` or a `measure`";
        Err(Fault::from(message).at(declaration.origin).into())
    });
    let mut history = run.history.take();
    history.take_from(sim);
    if let Some(stage) = run.stage.take().filter(|_| history.shown.is_none()) {
        stage.show(sim, &history.events);
    }
    let mut trail = run.checks.trail.take();
    let ended = result.err();
    if let Some(ended) = ended.as_ref().filter(|ended| trail.first() != Some(&ended.origin)) {
        trail = vec![ended.origin.clone()];
    }
    let failure = history.script_error.filter(|_| !run.allow_errors.get()).or(ended);
    Played {
        failure,
        trail,
        measures: run.measures.take(),
        events: history.events,
        edited: run.edited.take(),
    }
}

#[cfg(test)]
pub(super) fn function_names() -> impl Iterator<Item = &'static str> {
    functions::FUNCTIONS.iter().map(|(name, _)| *name).chain(["expect"])
}

impl Run<'_> {
    /// Runs the top level of `path`, and then `body`, while the scenario's functions can be called.
    fn with_file(
        &self,
        vm: &Vm,
        files: &Files,
        path: &Name,
        body: impl FnOnce() -> Result<()>,
    ) -> Result<(), Failure> {
        let sandbox: &Sandbox = &vm.sandbox;
        let result = sandbox.lua.scope(|scope| {
            let mut globals = Vec::new();
            let mut add = |name: &str, function| globals.push((name.into(), Value::Function(function)));
            add("assert", expect::assert(sandbox, self.checks.clone())?);
            add("expect", expect::expect(sandbox, self.checks.clone())?);
            // A host's function keeps its name when a later release brings one that is called the same.
            let is_free = |name: &str| name == "wait" || !vm.host.functions.contains_key(name);
            for &(name, function) in functions::FUNCTIONS.iter().filter(|(name, _)| is_free(name)) {
                let entry = sandbox.entry();
                let call = move |_: &_, (first, b, c, d): (Value, Value, Value, Value)| {
                    entry.enter(|sandbox| {
                        sandbox.with(first, |_, first| {
                            [b, c, d].into_iter().for_each(|value| _ = sandbox.push(value));
                            function(self, &Arguments::new(sandbox, name, first))
                        })
                    })
                };
                add(name, scope.create_function(call)?);
            }
            let catalogue = sandbox.catalogues.open(&sandbox.lua, Version::MAX, false)?;
            let package = Package::new(sandbox, files.clone(), Folder::Tests, &globals, Some(catalogue))?;
            self.package.replace(Some(package.clone()));
            package.load(sandbox, path, None).map_err(Fault::from)?;
            Ok(body()?)
        });
        result.map_err(|error| Fault::from(error).at(Origin { file: path.clone(), line: 1 }))
    }
}
