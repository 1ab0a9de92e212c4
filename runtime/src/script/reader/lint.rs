//! Warnings about what would fail, or do nothing, once a function runs.

use std::collections::BTreeSet;

use mlua::Value;

use super::mentions::{self, text};
use super::outline::{Outline, Subject, Use, Word};
use super::spans;
use crate::base::{Name, unknown};
use crate::content::{Diagnostic, Literal, ScriptFacts, Severity, Spelt};
use crate::script::api;
use crate::script::fault::Result;
use crate::script::globals::{string_keys, unknown_global, written_global};
use crate::script::package::{Loaded, Package};
use crate::vocabulary::{Class, Form, Hook};

const MOST_WARNINGS: usize = 100;

pub(super) struct File<'a> {
    pub path: &'a Name,
    pub text: &'a str,
    pub package: &'a Package,
    /// If its top level has run.
    pub loaded: Option<&'a Loaded>,
}

struct Lint<'a> {
    file: File<'a>,
    facts: &'a mut ScriptFacts,
    /// The globals that the file assigns.
    own: BTreeSet<Name>,
}

pub(super) fn check(file: File, outline: Outline, facts: &mut ScriptFacts) -> Result<()> {
    let own = outline.writes.iter().map(|(name, _)| name.text.clone()).collect();
    let mut lint = Lint { file, facts, own };
    lint.globals(&outline.reads, &outline.writes, &outline.locals)?;
    lint.local_hooks(&outline.locals);
    for used in &outline.uses {
        mentions::of_use(used, lint.global(used), lint.facts);
        lint.timers(used);
        lint.waits(used);
        lint.member(used)?;
        if let (None, Some("require"), Some(name)) =
            (&used.member, lint.global(used), used.literals.first().and_then(text))
        {
            lint.module(&name, used);
        }
    }
    mentions::of_file(outline, facts);
    Ok(())
}

impl Lint<'_> {
    fn warn(&mut self, at: &Word, message: impl FnOnce() -> String) {
        if self.facts.problems.len() < MOST_WARNINGS {
            let File { path, text, .. } = self.file;
            self.facts.problems.push(Diagnostic::new(
                Severity::Warning,
                path,
                text,
                at.span.clone(),
                message(),
            ));
        }
    }

    fn globals(&mut self, reads: &[Word], writes: &[(Word, bool)], locals: &BTreeSet<Name>) -> Result<()> {
        let globals = self.file.loaded.map_or(self.file.package.common_globals(), |loaded| &loaded.globals);
        let mut known: BTreeSet<Name> = string_keys(globals)?.into_iter().map(Name::from).collect();
        known.extend(self.own.iter().cloned().chain(["_G".into(), "_ENV".into()]));
        // A module may ask whether a name exists, as in `unpack or table.unpack`, so only a likely slip counts.
        let is_slip = |name: &&Word| {
            let near = |other: &Name| name.text.len() > 3 && strsim::osa_distance(other, &name.text) == 1;
            self.file.loaded.is_some() || name.text == "self" || known.iter().chain(locals).any(near)
        };
        for name in Vec::from_iter(reads.iter().filter(|name| !known.contains(&name.text)).filter(is_slip)) {
            self.warn(name, || unknown_global(&name.text, known.iter().chain(locals).map(Name::as_str)));
        }
        for (name, _) in writes
            .iter()
            .filter(|(_, in_function)| *in_function && self.file.loaded.is_some())
            .collect::<Vec<_>>()
        {
            self.warn(name, || written_global(&name.text));
        }
        Ok(())
    }

    /// Habit writes `local function`, and the hook would then silently never run.
    fn local_hooks(&mut self, locals: &BTreeSet<Name>) {
        for hook in Hook::ALL.iter().map(|hook| hook.name()).filter(|hook| locals.contains(*hook)) {
            let is_defined = self.facts.function(hook).is_some();
            let span =
                spans::word(self.file.text, 0..self.file.text.len(), &format!("local function {hook}"));
            if let Some(span) = span.filter(|_| self.file.loaded.is_some() && !is_defined) {
                let message =
                    || format!("the game cannot see a local `{hook}`, and never calls it; drop the `local`");
                self.warn(&Word { text: hook.into(), span }, message);
            }
        }
    }

    /// A member that the world, a library or a hook's parameter does not have.
    fn member(&mut self, used: &Use) -> Result<()> {
        let Some(member) = used.member.as_ref().filter(|_| used.in_function) else { return Ok(()) };
        let classes = match (&used.subject, self.global(used)) {
            (Subject::Parameter(hook, 0), _) => hook.owners(),
            (Subject::Parameter(hook, index), _) => {
                hook.parameters().get(index - 1).map_or(&[][..], |(_, classes)| classes)
            }
            (_, Some("world")) => &[Class::World],
            (_, Some("math")) if member.text == "randomseed" => {
                self.warn(member, || "`math.randomseed` does nothing: the run's seed decides".into());
                return Ok(());
            }
            (_, Some(name)) => return self.library_member(name, member),
            _ => return Ok(()),
        };
        let Some(&first) = classes.first() else { return Ok(()) };
        if !classes.iter().any(|class| class.members().any(|known| member.text == known)) {
            self.warn(member, || api::unknown_member(classes, &member.text));
        } else if used.is_call && used.is_method == (first == Class::World) {
            let sign = if used.is_method { "a dot: `world." } else { "a colon: `:" };
            // `self.damage(target, 1)` is odd but right, so only a call with no such argument is certain.
            let is_no_thing =
                |first: &Literal| text(first).is_some() || !matches!(first.value, Spelt::Text(_));
            if used.is_method || used.literals.first().is_none_or(is_no_thing) {
                self.warn(member, || format!("call `{0}` with {sign}{0}(...)`", member.text));
            }
        }
        Ok(())
    }

    fn library_member(&mut self, name: &str, member: &Word) -> Result<()> {
        if let Value::Table(library) = self.file.package.common_globals().raw_get(name)? {
            let known = string_keys(&library)?;
            if !known.iter().any(|known| member.text == **known) {
                self.warn(member, || {
                    unknown(&format!("`{name}` member"), &member.text, known.iter().map(String::as_str))
                });
            }
        }
        Ok(())
    }

    fn module(&mut self, name: &Word, used: &Use) {
        match self.file.package.resolve(self.file.path, &name.text) {
            Ok(path) if self.facts.requires.contains(&path) => {}
            Ok(path) => self.facts.requires.push(path),
            // Running the top level has reported it.
            Err(_) if !used.in_function => {}
            Err(message) => self.warn(name, || message),
        }
    }

    fn waits(&mut self, used: &Use) {
        let Some(name @ ("wait" | "wait_for")) = self.global(used).filter(|_| used.member.is_none()) else {
            return;
        };
        // A script's top level is run, which finds it out.
        let at_top = (!used.in_function && self.file.loaded.is_none())
            .then_some("at the top level of a file; move it into a hook");
        if let Some(why) = used.cannot_wait.as_deref().or(at_top) {
            self.warn(&Word { text: name.into(), span: used.start.clone() }, || {
                format!("`{name}` cannot be used {why}")
            });
        }
    }

    fn timers(&mut self, used: &Use) {
        let (Subject::Parameter(_, 0), Some(member)) = (&used.subject, &used.member) else { return };
        let call = Class::Thing.calls().find(|call| used.is_method && member.text == call.name);
        for (about, literal) in call.iter().flat_map(|call| mentions::arguments(call, &used.literals)) {
            if let (Form::Function, Some(name)) = (about.form, text(literal)) {
                self.timer(&name);
            }
        }
    }

    fn timer(&mut self, name: &Word) {
        let functions: Vec<Name> = self.facts.functions.iter().map(|(name, _)| name.clone()).collect();
        if self.file.loaded.is_some() && !functions.contains(&name.text) {
            self.warn(name, || api::unknown_timer(&name.text, functions.iter().map(Name::as_str)));
        }
    }

    /// The subject's name, if it is a global of the sandbox's.
    fn global<'a>(&self, used: &'a Use) -> Option<&'a str> {
        match &used.subject {
            Subject::Global(name) if !self.own.contains(name) => Some(name),
            _ => None,
        }
    }
}
