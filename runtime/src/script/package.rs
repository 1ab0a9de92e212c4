//! The Lua files of one version of a project, each run once, with globals of its own.

use std::cell::RefCell;
use std::rc::{Rc, Weak};

use mlua::chunk::ChunkMode;
use mlua::{Function, Table, Value};
use rustc_hash::FxHashMap;

use super::fault::{self, Fault, Result};
use super::globals::Globals;
use super::guard::Allowance;
use super::sandbox::Sandbox;
use crate::base::{Name, Origin, unknown};
use crate::content::Files;
use crate::sim::Failure;

/// Files that are loading inside one another.
const DEEPEST_REQUIRE: usize = 50;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Folder {
    Scripts,
    /// A scenario's `require` looks under `tests/` first, and its globals are always writable.
    Tests,
}

pub(super) struct Package {
    pub files: Files,
    folder: Folder,
    globals: Globals,
    loaded: RefCell<FxHashMap<Name, Result<Loaded, Failure>>>,
    loading: RefCell<Vec<Name>>,
    /// For each file, the paths that its top level required.
    required: RefCell<FxHashMap<Name, Vec<Name>>>,
}

/// A file whose top level has run.
#[derive(Clone)]
pub(super) struct Loaded {
    pub globals: Table,
    pub returned: Value,
}

impl Loaded {
    /// Its function `name`, from the table that it returned or else from its globals.
    pub fn function(&self, name: &str) -> Result<Option<Function>> {
        let returned = self.returned.as_table().map(super::proxy::contents).transpose()?;
        for table in returned.iter().chain([&self.globals]) {
            if let Value::Function(function) = table.raw_get(name)? {
                return Ok(Some(function));
            }
        }
        Ok(None)
    }
}

impl Package {
    /// `extra` are globals beside the sandbox's own.
    pub fn new(sandbox: &Sandbox, files: Files, folder: Folder, extra: &[(Name, Value)]) -> Result<Rc<Self>> {
        let globals = Globals::new(sandbox, extra)?;
        let (loaded, loading, required) = Default::default();
        let package = Rc::new(Self { files, folder, globals, loaded, loading, required });
        let weak = Rc::downgrade(&package);
        package
            .globals
            .add("require", sandbox.function(move |sandbox, name| require(sandbox, &weak, name))?)?;
        Ok(package)
    }

    /// The names that every file has before it defines any.
    pub fn common_globals(&self) -> &Table {
        self.globals.common()
    }

    /// How many top levels are running, inside one another.
    pub fn files_loading(&self) -> usize {
        self.loading.borrow().len()
    }

    pub fn compile(&self, sandbox: &Sandbox, path: &Name, environment: Table) -> Result<Function, Failure> {
        let start = Origin { file: path.clone(), line: 1 };
        let mut text = self.files.text(path).map_err(|message| fault::of_message(&message, start.clone()))?;
        if text.starts_with("#!") {
            text.replace_range(..2, "--");
        }
        let chunk = sandbox.lua.load(text).set_name(format!("@{path}")).set_mode(ChunkMode::Text);
        chunk.set_environment(environment).into_function().map_err(|error| {
            let mut failure = fault::of_error(&error, start);
            if failure.ran_away {
                (failure.message, failure.ran_away) =
                    ("blocks or expressions are nested too deeply".into(), false);
            }
            failure
        })
    }

    /// Runs the top level of `path`, unless it has run.
    pub fn load(&self, sandbox: &Sandbox, path: &Name) -> Result<Loaded, Failure> {
        if let Some(known) = self.loaded.borrow().get(path) {
            return known.clone();
        }
        self.loading.borrow_mut().push(path.clone());
        let outer_stream = sandbox.fixed_stream.take();
        let loaded = sandbox.sim.withhold(|| sandbox.guard.unwatched(|| self.run(sandbox, path)));
        sandbox.fixed_stream.set(outer_stream);
        self.loading.borrow_mut().pop();
        self.loaded.borrow_mut().insert(path.clone(), loaded.clone());
        loaded
    }

    fn run(&self, sandbox: &Sandbox, path: &Name) -> Result<Loaded, Failure> {
        let at_start = |fault: Fault| fault.at(Origin { file: path.clone(), line: 1 });
        let (environment, globals) = self.globals.for_file(sandbox).map_err(at_start)?;
        let returned =
            sandbox.run(Allowance::TOP_LEVEL, &self.compile(sandbox, path, environment.clone())?, ())?;
        if self.folder == Folder::Scripts {
            self.globals.close(&environment).map_err(at_start)?;
        }
        Ok(Loaded { globals, returned })
    }

    /// The paths that the top level of `path` required, directly or not.
    pub fn required_by(&self, path: &Name) -> Vec<Name> {
        let (required, mut found, mut next) = (self.required.borrow(), vec![path.clone()], 0);
        while let Some(file) = found.get(next) {
            let new: Vec<Name> = required
                .get(file)
                .into_iter()
                .flatten()
                .filter(|path| !found.contains(path))
                .cloned()
                .collect();
            found.extend(new);
            next += 1;
        }
        found.split_off(1)
    }

    /// The file that `require(name)` loads.
    pub fn resolve(&self, name: &str) -> Result<Name, String> {
        let slashed = name.replace('\\', "/");
        let relative = slashed.trim_start_matches("./");
        if relative.starts_with('/') || relative.contains("..") || relative.contains(':') {
            return Err(format!(
                "`require(\"{name}\")` would leave `scripts/`; name a module from there, as in \"lib.maths\""
            ));
        }
        let folders: &[&str] =
            if self.folder == Folder::Tests { &["tests/", "scripts/"] } else { &["scripts/"] };
        let stems = [relative.replace('.', "/"), relative.trim_end_matches(".lua").into()];
        let paths = stems.iter().flat_map(|stem| {
            let spelt_out =
                folders.iter().any(|folder| stem.starts_with(folder)).then(|| format!("{stem}.lua"));
            folders.iter().map(move |folder| format!("{folder}{stem}.lua")).chain(spelt_out)
        });
        paths.map(Name::from).find(|path| self.files.get(path).is_some()).ok_or_else(|| {
            let modules = self.files.iter().filter_map(|(path, _)| {
                Some(
                    folders
                        .iter()
                        .find_map(|folder| path.strip_prefix(folder))?
                        .strip_suffix(".lua")?
                        .replace('/', "."),
                )
            });
            let modules: Vec<String> = modules.collect();
            let problem = unknown("module", name, modules.iter().map(String::as_str));
            format!("there is no file `{}{}.lua`: {problem}", folders[0], stems[1].replace('.', "/"))
        })
    }
}

fn require(sandbox: &Sandbox, package: &Weak<Package>, name: Value) -> Result<Value> {
    let package = package.upgrade().ok_or("this script has been reloaded")?;
    let name = name.as_string().ok_or("`require` takes a module's name, as in `require(\"lib.maths\")`")?;
    sandbox.guard.charge(100 + name.as_bytes().len())?;
    let path = package.resolve(&name.to_string_lossy())?;
    let loading = package.loading.borrow().clone();
    if let Some(file) = loading.last() {
        let mut required = package.required.borrow_mut();
        let paths = required.entry(file.clone()).or_default();
        if !paths.contains(&path) {
            paths.push(path.clone());
        }
    }
    if let Some(start) = loading.iter().position(|file| *file == path) {
        let cycle: Vec<&str> = loading[start..].iter().chain([&path]).map(Name::as_str).collect();
        return Err(format!(
            "a cycle of `require`: {}; move what they share into a module of its own, or require it inside a function",
            cycle.join(" -> ")
        )
        .into());
    }
    if loading.len() == DEEPEST_REQUIRE {
        return Err(format!("modules require one another more than {DEEPEST_REQUIRE} deep").into());
    }
    let loaded = package.load(sandbox, &path);
    sandbox.guard.realign();
    Ok(match loaded?.returned {
        Value::Nil => Value::Boolean(true),
        value => value,
    })
}
