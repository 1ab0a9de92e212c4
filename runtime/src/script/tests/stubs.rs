//! The editor's stubs and the manual, against the bindings.

use std::collections::BTreeSet;

use crate::content::Hook;
use crate::script::api::Class;
use crate::script::scenario::{MATCHERS, function_names};
use crate::script::{Host, Vm, lua_stubs};

const CLASSES: [Class; 6] =
    [Class::Thing, Class::Status, Class::Effect, Class::Hit, Class::Incoming, Class::World];

/// As `Thing.x`, `Thing.solid=`, `Thing:heal` and `:wait`.
fn bound() -> BTreeSet<String> {
    let mut all = BTreeSet::new();
    for class in CLASSES {
        let [fields, settable, methods] = class.names();
        all.extend(fields.iter().map(|name| format!("{class:?}.{name}")));
        all.extend(settable.iter().map(|name| format!("{class:?}.{name}=")));
        all.extend(methods.iter().map(|name| format!("{class:?}:{name}")));
    }
    all.extend(MATCHERS.iter().map(|(name, _)| format!("Expectation:{name}")));
    all.extend(function_names().map(|name| format!(":{name}")));
    let vm = Vm::new(&Host::default());
    all.extend(
        vm.globals.iter().filter(|(_, value)| value.is_function()).map(|(name, _)| format!(":{name}")),
    );
    all
}

#[test]
fn the_stubs_declare_what_is_bound_and_no_more() {
    let (mut declared, mut class) = (BTreeSet::new(), "");
    for line in lua_stubs().iter().flat_map(|(_, text)| text.lines()) {
        if let Some(name) = line.strip_prefix("---@class ") {
            class = name.trim_start_matches("(exact) ");
        } else if let Some((name, rest)) =
            line.strip_prefix("---@field ").and_then(|field| field.split_once(' '))
        {
            declared.extend((class != "Event").then(|| format!("{class}.{name}")));
            declared.extend(rest.contains("Can be set").then(|| format!("{class}.{name}=")));
        } else if let Some((name, _)) =
            line.strip_prefix("function ").and_then(|function| function.split_once('('))
        {
            let name = name.replace("world.", "World:");
            declared.insert(if name.contains(':') { name } else { format!(":{name}") });
        }
    }
    assert_eq!(declared.symmetric_difference(&bound()).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn the_manual_names_every_member_and_hook() {
    let page =
        |name| std::fs::read_to_string(format!("{}/../docs/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap();
    let manual = page("lua.md") + &page("scenarios.md");
    let sections: Vec<&str> = manual.split("\n## ").collect();
    let hooks = Hook::ALL.iter().map(|hook| format!("Hook:{}", hook.name()));
    for member in bound().into_iter().chain(hooks) {
        let (class, name) = member.trim_end_matches('=').split_once(['.', ':']).unwrap();
        let wanted = [format!("`{name}`"), format!("`{name}("), format!("`{name}{{")];
        let is_about =
            |section: &&&str| section.lines().next().unwrap().to_lowercase().contains(&class.to_lowercase());
        let named =
            sections.iter().filter(is_about).any(|section| wanted.iter().any(|form| section.contains(form)));
        assert!(named, "{member} is not in the manual");
    }
}
