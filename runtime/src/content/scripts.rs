//! What can be said of the Lua files from outside: their hooks, the names in them, and whether they are used.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::index::Index;
use super::reader::Reader;
use super::report::has_word;
use super::source::Source;
use super::{Diagnostic, Files, Named, ScriptFacts, Severity, ThingDef, labels, overrides, paths};
use crate::base::{Name, did_you_mean};
use crate::vocabulary::{Class, Hook};

const RESERVED: [&str; 4] = ["on_", "before_", "can_", "apply_"];

type Scripts = BTreeMap<Name, (Arc<Source>, Arc<ScriptFacts>)>;

/// Checks every file under `scripts/`, and notes the labels in them.
/// `displaced` are the paths that patches have overwritten, each after the file that wrote it.
pub(super) fn check(
    reader: &mut Reader,
    index: &Index,
    things: &Named<ThingDef>,
    displaced: &[(Name, Name)],
) {
    let scripts = read_all(reader);
    let used = with_required(reader.assets.scripts.keys(), &scripts);
    let methods: BTreeSet<&Name> = scripts.values().flat_map(|(_, facts)| &facts.methods).collect();
    for (path, (source, facts)) in &scripts {
        reader.source = source.clone();
        for problem in facts.problems.iter().cloned() {
            reader.report.add(if used.contains(path) { problem } else { problem.into_warning() });
        }
        if let Some(roles) = reader.assets.roles.remove(path) {
            check_hooks(reader, facts, &roles);
        }
        labels::note_script(reader, facts, &methods, things);
    }
    let files = reader.assets.files;
    for path in lua_files(files).filter(|path| !scripts.contains_key(*path)) {
        match files.text(path) {
            Err(cause) if !used.contains(path) => {
                reader.report.add(Diagnostic::of_file(Severity::Warning, path, cause))
            }
            _ => _ = reader.report.text_of(files, path),
        }
    }
    // The project needs its script again as soon as the pack is left out.
    let find = |(writer, typed): &(Name, Name)| {
        paths::find(files, &Vec::from_iter(reader.assets.packs.roots(writer)), "scripts", typed, false).ok()
    };
    let spare: Vec<Name> = displaced.iter().filter_map(find).collect();
    check_unused(reader, index, &scripts, &(&used | &with_required(spare.iter(), &scripts)));
}

fn lua_files(files: &Files) -> impl Iterator<Item = &Name> {
    files.paths().filter(|path| paths::under("scripts", path).is_some() && paths::has_ending(path, "lua"))
}

fn read_all(reader: &mut Reader) -> Scripts {
    let files = reader.assets.files;
    let mut scripts = Scripts::new();
    for path in lua_files(files) {
        let Ok(text) = files.text(path) else { continue };
        let named = reader.assets.scripts.get(path).map(|script| script.facts.clone());
        let facts = named.or_else(|| Some(reader.assets.lua.as_mut()?.read(path, false))).unwrap_or_default();
        scripts.insert(path.clone(), (Source::new(path.clone(), text), facts));
    }
    scripts
}

fn check_hooks(reader: &mut Reader, facts: &ScriptFacts, roles: &[Class]) {
    let fits = |hook: &&Hook| hook.owners().iter().any(|role| roles.contains(role));
    let hooks = || Hook::ALL.iter().filter(fits).map(|hook| hook.name());
    for (name, span) in facts.functions.iter().filter(|(name, _)| !hooks().any(|hook| *name == hook)) {
        let role = roles[0].noun();
        let listed = || hooks().collect::<Vec<_>>().join("`, `");
        if let Some(hook) = Hook::named(name) {
            let owners = hook.owners().iter().map(|owner| owner.noun()).collect::<Vec<_>>().join(" or ");
            let hint = format!("whose hooks are `{}`", listed());
            reader.error(
                span,
                format!("`{name}` is a hook of {owners}, but this is the script of {role}, {hint}"),
            );
        } else if let Some(prefix) = RESERVED.iter().find(|prefix| name.starts_with(**prefix)) {
            let hint = match did_you_mean(name, hooks()) {
                Some(hook) => format!("did you mean `{hook}`?"),
                None => format!(
                    "names that start with `{prefix}` are reserved, so rename it or use one of `{}`",
                    listed()
                ),
            };
            reader.error(span, format!("`{name}` is no hook of {role}; {hint}"));
        } else if !facts.strings.contains_key(name) {
            let letters = |name: &str| name.replace('_', "").to_lowercase();
            let typed = letters(name);
            if let Some(hook) = hooks().find(|hook| strsim::osa_distance(&letters(hook), &typed) <= 1) {
                reader.warn(
                    span,
                    format!("`{name}` is no hook, so the game never calls it; did you mean `{hook}`?"),
                );
            }
        }
    }
}

/// Some scripts, and all that those require.
fn with_required<'s>(named: impl Iterator<Item = &'s Name>, scripts: &'s Scripts) -> BTreeSet<Name> {
    let mut used = BTreeSet::new();
    let mut next: Vec<&Name> = named.collect();
    while let Some(path) = next.pop() {
        if used.insert(path.clone()) {
            next.extend(scripts.get(path).into_iter().flat_map(|(_, facts)| &facts.requires));
        }
    }
    used
}

fn check_unused(reader: &mut Reader, index: &Index, scripts: &Scripts, used: &BTreeSet<Name>) {
    for path in scripts.keys().filter(|path| !used.contains(*path)) {
        let inner = paths::under("scripts", path).unwrap_or(path);
        let module = inner[..inner.len() - ".lua".len()].replace('/', ".");
        // A module's name may reach `require` through a variable, or lie in a script that did not compile.
        let maybe_required = module.contains('.') && reader.labels.is_spare_string(&module);
        let hidden_by_error = || {
            let mut others = scripts.iter().filter(|(other, (_, facts))| *other != path && facts.failed());
            others.any(|(_, (source, _))| has_word(&source.text, &module))
        };
        if reader.report.has_enough_warnings()
            || maybe_required
            || reader.report.may_use(inner)
            || hidden_by_error()
        {
            continue;
        }
        let message = overrides::advice(reader.assets.files, index, path).unwrap_or_else(|| {
            format!("this script is unused; name it in a definition (`script = \"{inner}\"`) or `require` it")
        });
        reader.report.add(Diagnostic::of_file(Severity::Warning, path, message));
    }
}
