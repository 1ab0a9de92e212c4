//! The likely fix for a member that is not there, or cannot be set.

use crate::base::did_you_mean;
use crate::vocabulary::Class;

/// What other engines call a member, and what it is called here.
const OTHER_WORDS: &[(&str, &str)] = &[
    ("hp", "health"),
    ("max_hp", "max_health"),
    ("has_status", "status"),
    ("get_status", "status"),
    ("add_status", "apply_status"),
    ("take_damage", "damage"),
    ("hurt", "damage"),
    ("destroy", "remove"),
    ("despawn", "remove"),
    ("is_alive", "alive"),
    ("dead", "alive"),
    ("position", "x"),
    ("pos", "x"),
];

/// `classes` are what the value can be.
pub(in crate::script) fn unknown_member(classes: &[Class], name: &str) -> String {
    let members = || classes.iter().flat_map(|class| class.members());
    let of_a_thing = Class::Thing.members().any(|member| member == name);
    let usual = || {
        let (_, ours) = OTHER_WORDS.iter().find(|(theirs, _)| *theirs == name)?;
        members().find(|member| member == ours)
    };
    let hint = match (usual().or_else(|| did_you_mean(name, members())), classes[0]) {
        (_, Class::Status) if of_a_thing => format!("did you mean `self.owner.{name}`?"),
        (_, Class::Effect) if of_a_thing => format!("did you mean `self.source.{name}`?"),
        (Some(member), _) => format!("did you mean `{member}`?"),
        (None, Class::Thing | Class::Status) => format!("your own data is `params.{name}` or `state.{name}`"),
        (None, _) => format!("it has `{}`", members().collect::<Vec<_>>().join("`, `")),
    };
    let noun = if let [class] = classes { class.noun() } else { "`self`" };
    format!("{noun} has no field `{name}`; {hint}")
}

/// Why `name` cannot be assigned.
pub(in crate::script) fn refuse_write(class: Class, name: &str) -> String {
    let settable = class.fields().iter().filter(|field| field.takes.is_some()).map(|field| field.name);
    let hint = match (class, name) {
        (Class::Thing, "health") => "call `set_health`, `damage` or `heal`".into(),
        (Class::Thing, "x" | "y") => "call `teleport`, `move_to` or `walk_to`".into(),
        (Class::Thing, "vx" | "vy") => "call `move`".into(),
        (Class::Thing, "speed") => "call `scale_speed`, or apply a status".into(),
        (Class::Thing, "armed") => "call `arm` or `disarm`".into(),
        (Class::Thing, "alive") => "call `set_health(0)`, `revive` or `remove`".into(),
        _ if !class.members().any(|member| member == name) => return unknown_member(&[class], name),
        _ => match &settable.collect::<Vec<_>>()[..] {
            [] => "none of its fields can".into(),
            settable => format!("those that can are `{}`", settable.join("`, `")),
        },
    };
    format!("`{name}` of {} cannot be set; {hint}", class.noun())
}

pub(in crate::script) fn unknown_timer<'a>(name: &str, functions: impl Iterator<Item = &'a str>) -> String {
    let hint = match did_you_mean(name, functions) {
        Some(function) => format!("did you mean `{function}`?"),
        None => format!("define `function {name}(self, data)` in it, without `local`"),
    };
    format!("the script has no function `{name}` for a timer to call; {hint}")
}
