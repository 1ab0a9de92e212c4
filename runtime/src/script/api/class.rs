//! A kind of userdata as a table of its members, from which come its bindings, its suggestions and the
//! checks of `trapline check`.

use mlua::{MetaMethod, MultiValue, UserDataFields, UserDataMethods, Value};

use super::arguments::Arguments;
use super::{given, status, thing, world};
use crate::base::{Value as Data, did_you_mean};
use crate::script::fault::{Fault, Result};
use crate::script::sandbox::Sandbox;
use crate::sim::Sim;

pub(super) type Getter<T> = fn(&Sandbox, &Sim, &T) -> Result<Value>;
pub(super) type Method<T> = fn(&Arguments, &T) -> Result<MultiValue>;

pub(super) enum Setter<T> {
    Data(fn(&mut Sim, &T, &Data) -> Result<(), String>),
    Lua(fn(&Sandbox, &Sim, &T, Value) -> Result<()>),
}

pub(super) struct Members<T: 'static> {
    pub class: Class,
    pub fields: &'static [(&'static str, Getter<T>)],
    pub setters: &'static [(&'static str, Setter<T>)],
    pub methods: &'static [(&'static str, Method<T>)],
    /// For `tostring`. There is no simulation at the top level of a file.
    pub show: fn(Option<&Sim>, &T) -> String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::script) enum Class {
    Thing,
    Status,
    Effect,
    Hit,
    Incoming,
    World,
}

impl Class {
    pub fn members(self) -> impl Iterator<Item = &'static str> {
        let [fields, _, methods] = self.names();
        fields.into_iter().chain(methods)
    }

    /// Its fields, those of them that can be set, and its methods.
    pub fn names(self) -> [Vec<&'static str>; 3] {
        match self {
            Self::Thing => thing::THING.names(),
            Self::Status => status::STATUS.names(),
            Self::Effect => given::EFFECT.names(),
            Self::Hit => given::HIT.names(),
            Self::Incoming => given::INCOMING.names(),
            Self::World => world::WORLD.names(),
        }
    }

    fn noun(self) -> &'static str {
        match self {
            Self::Thing => "a thing",
            Self::Status => "a status",
            Self::Effect => "an effect",
            Self::Hit => "`hit`",
            Self::Incoming => "`incoming`",
            Self::World => "`world`",
        }
    }

    /// Why `name` cannot be assigned.
    pub(super) fn refuse_write(self, name: &str) -> Fault {
        let hint = match (self, name) {
            (Self::Thing, "health") => "call `set_health`, `damage` or `heal`".into(),
            (Self::Thing, "x" | "y") => "call `teleport`, `move_to` or `walk_to`".into(),
            (Self::Thing, "vx" | "vy") => "call `move`".into(),
            (Self::Thing, "speed") => "call `scale_speed`, or apply a status".into(),
            (Self::Thing, "armed") => "call `arm` or `disarm`".into(),
            (Self::Thing, "alive") => "call `set_health(0)`, `revive` or `remove`".into(),
            _ if !self.members().any(|member| member == name) => return unknown_member(&[self], name).into(),
            _ => match &self.names()[1][..] {
                [] => "none of its fields can".into(),
                settable => format!("those that can are `{}`", settable.join("`, `")),
            },
        };
        format!("`{name}` of {} cannot be set; {hint}", self.noun()).into()
    }
}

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

impl<T> Setter<T> {
    pub fn set(&self, sandbox: &Sandbox, this: &T, name: &str, value: Value) -> Result<()> {
        match self {
            Self::Lua(set) => sandbox.with_sim(|sim| set(sandbox, sim, this, value)),
            Self::Data(set) => {
                let value = sandbox.to_data(&value)?;
                sandbox
                    .with_sim(|sim| Ok(set(sim, this, &value).map_err(|cause| format!("`{name}`: {cause}"))?))
            }
        }
    }
}

impl<T> Members<T> {
    fn names(&self) -> [Vec<&'static str>; 3] {
        fn of<F>(members: &[(&'static str, F)]) -> Vec<&'static str> {
            members.iter().map(|(name, _)| *name).collect()
        }
        [of(self.fields), of(self.setters), of(self.methods)]
    }

    pub fn register(&'static self, sandbox: &Sandbox) -> Result<()> {
        let class = self.class;
        Ok(sandbox.lua.register_userdata_type::<T>(|registry| {
            for (name, get) in self.fields {
                let door = sandbox.door();
                registry.add_field_method_get(*name, move |_, this| {
                    door.enter(|sandbox| sandbox.with_sim(|sim| get(sandbox, sim, this)))
                });
            }
            for (name, setter) in self.setters {
                let door = sandbox.door();
                // mlua's other form borrows exclusively, and setting a field may run a hook that reads it.
                registry.add_field_function_set(*name, move |_, this, value| {
                    this.borrow_scoped(|this| door.enter(|sandbox| setter.set(sandbox, this, name, value)))?
                });
            }
            for (name, method) in self.methods {
                let door = sandbox.door();
                registry.add_function(*name, move |_, (this, a, b, c, d): (Value, _, _, _, _)| {
                    door.enter(|sandbox| {
                        let call = |this: &T| method(&Arguments::new(sandbox, name, (a, b, c, d)), this);
                        let called = this.as_userdata().and_then(|this| this.borrow_scoped(call).ok());
                        called.unwrap_or_else(|| {
                            Err(format!("call `{name}` on {} with a colon: `:{name}(...)`", class.noun())
                                .into())
                        })
                    })
                });
            }
            let door = sandbox.door();
            registry.add_meta_function(MetaMethod::Index, move |_, (_, name): (Value, Value)| {
                door.enter::<()>(|sandbox| Err(unknown_member(&[class], &sandbox.key_text(&name)).into()))
            });
            let door = sandbox.door();
            registry.add_meta_function(MetaMethod::NewIndex, move |_, (_, name): (Value, Value)| {
                door.enter::<()>(|sandbox| Err(class.refuse_write(&sandbox.key_text(&name))))
            });
            let door = sandbox.door();
            registry.add_meta_method(MetaMethod::ToString, move |_, this, ()| {
                let show = self.show;
                door.enter_free(|sandbox| {
                    Ok(sandbox.sim.borrow(|sim| show(Some(sim), this)).unwrap_or_else(|| show(None, this)))
                })
            });
            registry.add_meta_field(MetaMethod::Type, format!("{class:?}").to_lowercase());
        })?)
    }
}
