//! Tells `content` what is in a Lua file: by compiling it, by running its top level under the guards, and
//! by reading the inside of its functions.

mod lint;
mod mentions;
mod outline;
mod spans;
mod syntax;

use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;

use mlua::Value;
use rustc_hash::FxHashMap;

use super::fault::Result;
use super::package::{Folder, Loaded, Package};
use super::sandbox::{Sandbox, definition};
use super::{Host, api};
use crate::base::{Name, Origin};
use crate::content::{Diagnostic, Files, MANIFEST, ScriptFacts, ScriptReader, Severity, paths};
use crate::sim::Failure;

/// What a [`Reader`] found in one version of a project, by path and by whether the file was run.
#[derive(Clone, Debug, Default)]
pub(crate) struct Readings(FxHashMap<(Name, bool), Arc<ScriptFacts>>);

pub(crate) struct Reader<'a> {
    files: Files,
    host: &'a Host,
    previous: Option<(&'a Files, &'a Readings)>,
    /// Whether the previous version had the same scripts, whatever was in them, and its packs the same needs.
    has_same_paths: bool,
    readings: Readings,
    /// Made when the first file has to be read.
    lua: Option<(Rc<Package>, Rc<Sandbox>)>,
}

impl<'a> Reader<'a> {
    /// What has not changed since `previous`, which must have had the same `host`, is not read again.
    pub fn new(files: &Files, host: &'a Host, previous: Option<(&'a Files, &'a Readings)>) -> Self {
        fn scripts(files: &Files) -> impl Iterator<Item = &str> {
            files.paths().map(Name::as_str).filter(|path| paths::under("scripts", path).is_some())
        }
        fn needs(files: &Files) -> impl Iterator<Item = (&str, &[u8])> {
            files.iter().filter(|(path, _)| paths::split(path).1 == MANIFEST)
        }
        let has_same_paths =
            previous.is_some_and(|(old, _)| scripts(old).eq(scripts(files)) && needs(old).eq(needs(files)));
        Self {
            files: files.clone(),
            host,
            previous,
            has_same_paths,
            readings: Readings::default(),
            lua: None,
        }
    }

    pub fn finish(self) -> Readings {
        self.readings
    }

    fn unchanged(&self, key: &(Name, bool)) -> Option<Arc<ScriptFacts>> {
        let (old, readings) = self.previous?;
        let facts = readings.0.get(key)?;
        let same = |path: &Name| self.files.same_in(old, path);
        // A problem may be about a module that was missing, and a name may now find a nearer one.
        let still_holds = (facts.problems.is_empty() && facts.requires.is_empty()) || self.has_same_paths;
        (still_holds && same(&key.0) && facts.requires.iter().all(same)).then(|| facts.clone())
    }

    fn read_afresh(&mut self, path: &Name, run: bool) -> Result<ScriptFacts> {
        let (package, sandbox) = match &mut self.lua {
            Some(lua) => lua,
            none => {
                let sandbox = Sandbox::new()?;
                api::install(&sandbox, self.host)?;
                none.insert((
                    Package::new(
                        &sandbox,
                        self.files.clone(),
                        Folder::Scripts(Default::default()),
                        &[],
                        None,
                    )?,
                    sandbox,
                ))
            }
        };
        let (mut facts, files) = (ScriptFacts::default(), &package.files);
        let text = files.text(path).unwrap_or_default();
        let compiled = package.compile(sandbox, path, sandbox.lua.create_table()?);
        if let Err(failure) = compiled {
            facts.problems.push(diagnostic(files, failure));
            return Ok(facts);
        }
        let mut loaded = None;
        if run {
            sandbox.prints.replace(Some(Vec::new()));
            match package.load(sandbox, path, None) {
                Ok(file) => facts.functions = functions(package, loaded.insert(file), path, &text)?,
                Err(failure) => facts.problems.push(diagnostic(files, failure)),
            }
            facts.prints = sandbox.prints.take().unwrap_or_default();
            facts.requires = package.required_by(path);
        }
        if let Some(outline) = outline::of(&text) {
            lint::check(
                lint::File { path, text: &text, package, loaded: loaded.as_ref() },
                outline,
                &mut facts,
            )?;
        }
        Ok(facts)
    }
}

impl ScriptReader for Reader<'_> {
    fn read(&mut self, path: &Name, run: bool) -> Arc<ScriptFacts> {
        let key = (path.clone(), run);
        let facts = self.unchanged(&key).unwrap_or_else(|| {
            Arc::new(self.read_afresh(path, run).unwrap_or_else(|fault| {
                let failure = fault.at(Origin { file: path.clone(), line: 1 });
                ScriptFacts { problems: vec![diagnostic(&self.files, failure)], ..ScriptFacts::default() }
            }))
        });
        self.readings.0.insert(key, facts.clone());
        facts
    }
}

/// The functions that a file defined, in the order in which they stand.
fn functions(
    package: &Package,
    loaded: &Loaded,
    path: &Name,
    text: &str,
) -> Result<Vec<(Name, Range<usize>)>> {
    let (mut found, lines) = (Vec::new(), spans::Lines::new(text));
    for table in loaded.returned.as_table().into_iter().chain([&loaded.globals]) {
        table.for_each(|name: Value, value: Value| {
            if let (Value::String(name), Value::Function(function)) = (name, &value)
                && package.common_globals().raw_get::<Value>(&name)? != value
                && (name != "require" || definition(function).is_some_and(|origin| origin.file == *path))
            {
                let name = name.to_string_lossy();
                let own_line = definition(function)
                    .filter(|origin| origin.file == *path)
                    .map(|origin| lines.span(origin.line));
                let span = own_line.clone().and_then(|line| spans::word(text, line, &name));
                let span = span.or_else(|| spans::word(text, 0..text.len(), &name)).or(own_line);
                found.push((Name::from(name), span.unwrap_or(0..0)));
            }
            Ok(())
        })?;
    }
    found.sort_by(|a, b| (a.1.start, &a.0).cmp(&(b.1.start, &b.0)));
    found.dedup();
    Ok(found)
}

/// A failure to compile or run a file, with a caret under the word that the message names.
pub(super) fn diagnostic(files: &Files, failure: Failure) -> Diagnostic {
    let text = files.text(&failure.origin.file).unwrap_or_default();
    let line = spans::Lines::new(&text).span(failure.origin.line);
    let (span, message) = syntax::explain(&text, line, failure.message);
    Diagnostic::new(Severity::Error, &failure.origin.file, &text, span, message)
}
