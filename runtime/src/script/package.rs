//! The Lua files of one version of a project, each run once, with globals of its own.

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::BTreeSet;
use std::rc::{Rc, Weak};

use mlua::chunk::ChunkMode;
use mlua::{Function, Table, Value};
use rustc_hash::FxHashMap;

use super::fault::{self, Fault, Result};
use super::ffi::Allowance;
use super::globals::Globals;
use super::sandbox::Sandbox;
use super::state::{self, Catalogue, first_serial};
use crate::base::{Name, Origin, unknown};
use crate::content::{Files, Packs, paths};
use crate::sim::Failure;

/// Files that are loading inside one another.
const DEEPEST_REQUIRE: usize = 50;

#[derive(PartialEq, Eq)]
pub(super) enum Folder {
    /// With the files that are known to be scripts, whoever requires them.
    Scripts(BTreeSet<Name>),
    /// A scenario's `require` looks under `tests/` first, and its globals are always writable.
    Tests,
}

pub(super) struct Package {
    pub files: Files,
    /// Worked out when a pack's file first requires another.
    packs: OnceCell<Packs>,
    this: Weak<Self>,
    folder: Folder,
    globals: Globals,
    catalogue: Option<Rc<Catalogue>>,
    loaded: RefCell<FxHashMap<Name, Result<Loaded, Failure>>>,
    loading: RefCell<Vec<Name>>,
    /// The files that have run and wait to be catalogued, while several load together.
    batch: Cell<Option<Vec<(Name, Loaded)>>>,
    /// For each file, the paths that its top level required.
    required: RefCell<FxHashMap<Name, Vec<Name>>>,
    /// What a hook was the first to require: by name, or by its path if it is a pack's.
    required_late: RefCell<Vec<Name>>,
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
        for table in self.returned.as_table().into_iter().chain([&self.globals]) {
            if let Value::Function(function) = table.raw_get(name)? {
                return Ok(Some(function));
            }
        }
        Ok(None)
    }
}

impl Package {
    /// `extra` are globals beside the sandbox's own.
    pub fn new(
        sandbox: &Sandbox,
        files: Files,
        folder: Folder,
        extra: &[(Name, Value)],
        catalogue: Option<Rc<Catalogue>>,
    ) -> Result<Rc<Self>> {
        let globals = Globals::new(sandbox, extra)?;
        let (loaded, loading, batch, required, required_late) = Default::default();
        let package = Rc::new_cyclic(|this| Self {
            files,
            packs: OnceCell::new(),
            this: this.clone(),
            folder,
            globals,
            catalogue,
            loaded,
            loading,
            batch,
            required,
            required_late,
        });
        package.globals.add("require", package.require_for(sandbox, Name::default())?)?;
        Ok(package)
    }

    /// The `require` of `file`, which looks in its pack first.
    fn require_for(&self, sandbox: &Sandbox, file: Name) -> Result<Function> {
        let weak = self.this.clone();
        sandbox.function(move |sandbox, name: Value| {
            let name =
                name.as_string().ok_or("`require` takes a module's name, as in `require(\"lib.maths\")`")?;
            sandbox.guard.charge(100 + name.as_bytes().len())?;
            let (package, name) =
                (weak.upgrade().ok_or("this script has been reloaded")?, name.to_string_lossy());
            package.require(sandbox, package.resolve(&file, &name)?, &name)
        })
    }

    pub fn has_loaded(&self, path: &Name) -> bool {
        self.loaded.borrow().contains_key(path)
    }

    pub fn required_late(&self) -> Vec<Name> {
        self.required_late.borrow().clone()
    }

    /// What `require` would be given for a file under `scripts/`.
    fn module_name(path: &str) -> String {
        paths::under("scripts", path)
            .unwrap_or(path)
            .trim_end_matches(".lua")
            .trim_end_matches("/init")
            .replace('/', ".")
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

    /// Runs the top level of `path`, unless it has run. `name` is what it was required by.
    pub fn load(&self, sandbox: &Sandbox, path: &Name, name: Option<&str>) -> Result<Loaded, Failure> {
        if let Some(known) = self.loaded.borrow().get(path) {
            return known.clone();
        }
        self.together(sandbox, || {
            let is_saved = paths::under("scripts", path).is_some();
            self.loading.borrow_mut().push(path.clone());
            let (stream, serial) =
                (sandbox.fixed_stream.take(), is_saved.then(|| sandbox.guard.set_serial(first_serial(path))));
            let loaded = sandbox.sim.withhold(|| self.run(sandbox, path, name));
            sandbox.fixed_stream.set(stream);
            serial.inspect(|&serial| _ = sandbox.guard.set_serial(serial));
            self.loading.borrow_mut().pop();
            self.loaded.borrow_mut().insert(path.clone(), loaded.clone());
            let done = loaded.iter().filter(|_| is_saved).map(|loaded| (path.clone(), loaded.clone()));
            self.batch.set(self.batch.take().map(|batch| batch.into_iter().chain(done).collect()));
            loaded
        })
    }

    /// What one file does to another's tables while they load together is no change that a save has to hold.
    pub fn together<R>(&self, sandbox: &Sandbox, load: impl FnOnce() -> R) -> R {
        let outer = self.batch.take();
        let is_outermost = outer.is_none();
        self.batch.set(Some(outer.unwrap_or_default()));
        let result = sandbox.guard.unwatched(load);
        let batch = if is_outermost { self.batch.take() } else { None };
        if let Some((catalogue, batch)) = self.catalogue.as_ref().zip(batch) {
            let (stack, text) = (sandbox.stack(), |path: &Name| self.files.text(path).unwrap_or_default());
            stack.scoped(|| {
                let file = |(path, loaded): (Name, Loaded)| state::File {
                    path,
                    globals: sandbox.push(loaded.globals),
                    returned: sandbox.push(loaded.returned),
                };
                catalogue.add(stack, &batch.into_iter().map(file).collect::<Vec<_>>(), &text, &|value| {
                    sandbox.catalogues.has(stack, value)
                });
            });
        }
        result
    }

    fn run(&self, sandbox: &Sandbox, path: &Name, name: Option<&str>) -> Result<Loaded, Failure> {
        let is_module =
            name.is_some() && !matches!(&self.folder, Folder::Scripts(scripts) if scripts.contains(path));
        let at_start = |fault: Fault| fault.at(Origin { file: path.clone(), line: 1 });
        let globals = self.globals.for_file(sandbox, is_module).map_err(at_start)?;
        if paths::pack_of(path).is_some() {
            let require = self.require_for(sandbox, path.clone());
            require.and_then(|require| Ok(globals.raw_set("require", require)?)).map_err(at_start)?;
        }
        let arguments = mlua::Variadic::from_iter(name.filter(|_| is_module));
        let returned =
            sandbox.run(Allowance::TOP_LEVEL, &self.compile(sandbox, path, globals.clone())?, arguments)?;
        if self.folder != Folder::Tests && !is_module {
            sandbox.seal(&globals);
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

    /// The file that `require(name)` loads for `file`.
    pub fn resolve(&self, file: &str, name: &str) -> Result<Name, String> {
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
        let inits = stems.clone().map(|stem| stem + "/init");
        let inner = stems.iter().chain(&inits).flat_map(|stem| {
            let spelt_out =
                folders.iter().any(|folder| stem.starts_with(folder)).then(|| format!("{stem}.lua"));
            folders.iter().map(move |folder| format!("{folder}{stem}.lua")).chain(spelt_out)
        });
        let roots: Vec<&str> = match paths::pack_of(file) {
            Some(_) => self.packs.get_or_init(|| Packs::of(&self.files)).roots(file).collect(),
            None => vec![""],
        };
        let all = roots.iter().flat_map(|root| inner.clone().map(move |path| format!("{root}{path}")));
        all.map(Name::from).find(|path| self.files.get(path).is_some()).ok_or_else(|| {
            let modules = self.files.iter().map(|(path, _)| paths::split(path)).filter_map(|(root, path)| {
                let path = folders.iter().find_map(|folder| path.strip_prefix(folder))?;
                Some(path.strip_suffix(".lua").filter(|_| roots.contains(&root))?.replace('/', "."))
            });
            let modules: Vec<String> = modules.collect();
            let problem = (inner.clone().find_map(|path| paths::out_of_reach(&self.files, &roots, &path)))
                .unwrap_or_else(|| unknown("module", name, modules.iter().map(String::as_str)));
            format!(
                "there is no file `{}{}{}.lua`: {problem}",
                roots[0],
                folders[0],
                stems[1].replace('.', "/")
            )
        })
    }

    /// Requires one of [`required_late`](Self::required_late), of this package or an earlier one.
    pub fn require_again(&self, sandbox: &Sandbox, name: &Name) -> Result<Value> {
        match paths::pack_of(name).and(self.files.get(name)) {
            Some(_) => self.require_file(sandbox, name),
            None => self.require(sandbox, self.resolve("", name)?, name),
        }
    }

    pub fn require_file(&self, sandbox: &Sandbox, path: &Name) -> Result<Value> {
        self.require(sandbox, path.clone(), &Self::module_name(path))
    }

    fn require(&self, sandbox: &Sandbox, path: Name, name: &str) -> Result<Value> {
        let loading = self.loading.borrow().clone();
        if let Some(file) = loading.last() {
            let mut required = self.required.borrow_mut();
            let paths = required.entry(file.clone()).or_default();
            if !paths.contains(&path) {
                paths.push(path.clone());
            }
        } else if !self.has_loaded(&path)
            && !matches!(&self.folder, Folder::Scripts(scripts) if scripts.contains(&path))
        {
            self.required_late.borrow_mut().push(paths::pack_of(&path).map_or(name.into(), |_| path.clone()));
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
        Ok(match self.load(sandbox, &path, Some(name))?.returned {
            Value::Nil => Value::Boolean(true),
            value => value,
        })
    }
}
