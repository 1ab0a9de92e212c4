//! Joins the rows of the vocabulary to Lua.

use mlua::{MetaMethod, MultiValue, Table, UserDataFields, UserDataMethods, Value};

use super::arguments::{Arguments, Values};
use super::fields::Object;
use super::hints::{refuse_write, unknown_member};
use super::{Answer, methods};
use crate::script::fault::Result;
use crate::script::proxy::contents;
use crate::script::sandbox::Sandbox;
use crate::sim::{Command, Owner};
use crate::vocabulary::{Call, Class, Fields, METHODS, Method, Signature, VERBS, Verb};

/// What a search counts as, in instructions, before the things that it finds.
const SEARCH_COST: usize = 100;
/// The same for each cell that the search for a way may have looked at.
const CELL_COST: usize = 2;

#[derive(Clone, Copy)]
pub(super) enum Callee {
    Verb(&'static Call<Verb>),
    Method(&'static Call<Method>),
}

pub(super) fn callees(class: Class) -> impl Iterator<Item = Callee> {
    let all = VERBS.iter().map(Callee::Verb).chain(METHODS.iter().map(Callee::Method));
    all.filter(move |callee| callee.signature().is_for(class))
}

impl Callee {
    pub fn signature(self) -> &'static Signature {
        match self {
            Self::Verb(verb) => &verb.signature,
            Self::Method(method) => &method.signature,
        }
    }

    pub fn call(self, sandbox: &Sandbox, this: &impl Object, values: Values) -> Result<MultiValue> {
        let given = Arguments::new(sandbox, self.signature().name, values);
        let method = match self {
            Self::Method(method) => given.read_call(method)?.0,
            Self::Verb(verb) => {
                let (verb, source) = given.read_call(verb)?;
                if let Some((_, cause)) = verb.conflict() {
                    return Err(given.refuse(cause));
                }
                let target = if let Owner::Thing(id) = this.owner() { Some(id) } else { None };
                let searches = matches!(verb, Verb::GoTo { .. });
                let results = given.perform(Command::Verb { verb, target }, source)?;
                return if searches { charge_for_paths(sandbox).and(Ok(results)) } else { Ok(results) };
            }
        };
        if matches!(method, Method::Find { .. } | Method::Raycast { .. } | Method::FreeSpot { .. }) {
            sandbox.guard.charge(SEARCH_COST)?;
        }
        let searches = matches!(method, Method::Path { .. });
        let results = sandbox.results(match methods::answer_alone(&method) {
            Some(answer) => answer,
            None => {
                sandbox.with_sim(|sim| Ok(methods::answer(sim, this, method, || sandbox.guard.line())?))?
            }
        })?;
        if searches { charge_for_paths(sandbox).and(Ok(results)) } else { Ok(results) }
    }
}

fn charge_for_paths(sandbox: &Sandbox) -> Result<()> {
    sandbox.guard.charge(CELL_COST * sandbox.with_sim(|sim| Ok(sim.world.take_effort()))? as usize)
}

impl Sandbox {
    pub(super) fn results(&self, answer: Answer) -> Result<MultiValue> {
        Ok(MultiValue::from_vec(match answer {
            Answer::Point(at) => vec![Value::Number(at.x), Value::Number(at.y)],
            Answer::Refused(reason) => vec![Value::Nil, self.text(reason)?],
            one => vec![self.result(one)?],
        }))
    }

    fn result(&self, answer: Answer) -> Result<Value> {
        let status = |status| self.handles.status(&self.lua, status).map(Value::UserData);
        match answer {
            Answer::Data(data) => self.to_lua(&data),
            Answer::Things(ids) => {
                self.guard.charge(2 * ids.len())?;
                self.handles.list(&self.lua, &ids).map(Value::Table)
            }
            Answer::Status(one) => status(one),
            Answer::Statuses(all) => {
                self.guard.charge(2 * all.len())?;
                let handles = all.into_iter().map(status).collect::<Result<Vec<_>>>()?;
                Ok(Value::Table(self.lua.create_sequence_from(handles)?))
            }
            Answer::ReadOnly(data) => self.read_only(&data),
            Answer::State(owner) => self.state_if(owner.is_some(), owner.unwrap_or(Owner::World)),
            Answer::Point(_) | Answer::Refused(_) => Ok(Value::Nil),
        }
    }
}

fn get<T: Object>(sandbox: &Sandbox, this: &T, field: T::Field) -> Result<Value> {
    sandbox.result(sandbox.with_sim(|sim| Ok(this.get(&sim.world, field)))?)
}

fn set<T: Object>(sandbox: &Sandbox, this: &T, name: &Value, value: Value) -> Result<()> {
    let refuse = || refuse_write(T::Field::CLASS, &sandbox.key_text(name));
    let field = named::<T>(name).ok_or_else(refuse)?;
    sandbox.with_sim(|sim| {
        if let Answer::State(owner) = this.get(&sim.world, field) {
            return sandbox.set_state_if(owner.is_some(), this.owner(), value);
        }
        let change = field.change(&sandbox.to_data(&value)?).ok_or_else(refuse)?;
        let changed = change.and_then(|change| this.set(sim, change));
        Ok(changed.map_err(|cause| format!("`{}`: {cause}", sandbox.key_text(name)))?)
    })
}

fn named<T: Object>(name: &Value) -> Option<T::Field> {
    let name = name.as_string()?.as_bytes();
    Some(T::Field::ALL[T::Field::ABOUT.iter().position(|field| field.name.as_bytes() == &*name)?])
}

pub(super) fn register<T: Object>(sandbox: &Sandbox) -> Result<()> {
    let class = T::Field::CLASS;
    Ok(sandbox.lua.register_userdata_type::<T>(|registry| {
        for (&field, about) in T::Field::ALL.iter().zip(T::Field::ABOUT) {
            let entry = sandbox.entry();
            registry.add_field_method_get(about.name, move |_, this| {
                entry.enter(|sandbox| get(sandbox, this, field))
            });
        }
        for callee in callees(class) {
            let (entry, name) = (sandbox.entry(), callee.signature().name);
            registry.add_function(name, move |_, (this, a, b, c, d): (Value, _, _, _, _)| {
                entry.enter(|sandbox| {
                    let call = |this: &T| callee.call(sandbox, this, (a, b, c, d));
                    let called = this.as_userdata().and_then(|this| this.borrow_scoped(call).ok());
                    called.unwrap_or_else(|| {
                        Err(format!("call `{name}` on {} with a colon: `:{name}(...)`", class.noun()).into())
                    })
                })
            });
        }
        let entry = sandbox.entry();
        registry.add_meta_function(MetaMethod::Index, move |_, (_, name): (Value, Value)| {
            entry.enter::<()>(|sandbox| Err(unknown_member(&[class], &sandbox.key_text(&name)).into()))
        });
        let entry = sandbox.entry();
        registry.add_meta_method(MetaMethod::NewIndex, move |_, this, (name, value): (Value, Value)| {
            entry.enter(|sandbox| set(sandbox, this, &name, value))
        });
        let entry = sandbox.entry();
        registry.add_meta_method(MetaMethod::ToString, move |_, this, ()| {
            entry.enter_free(|sandbox| {
                Ok(sandbox.sim.borrow(|sim| this.show(Some(&sim.world))).unwrap_or_else(|| this.show(None)))
            })
        });
        registry.add_meta_field(MetaMethod::Type, format!("{class:?}").to_lowercase());
    })?)
}

/// It is a table and not userdata, so that finding one of its functions costs no call.
pub(super) fn world(sandbox: &Sandbox) -> Result<Table> {
    let functions = sandbox.lua.create_table()?;
    for callee in callees(Class::World) {
        let (own, name) = (functions.to_pointer(), callee.signature().name);
        let function = sandbox.function(move |sandbox, values: Values| {
            if values.0.as_table().is_some_and(|first| contents(first).is_ok_and(|it| it.to_pointer() == own))
            {
                return Err(format!("call `{name}` with a dot: `world.{name}(...)`").into());
            }
            callee.call(sandbox, &(), values)
        })?;
        functions.raw_set(name, function)?;
    }
    let read = sandbox.function(|sandbox, (_, name): (Value, Value)| match named::<()>(&name) {
        Some(field) => get(sandbox, &(), field),
        None => Err(unknown_member(&[Class::World], &sandbox.key_text(&name)).into()),
    })?;
    let write = sandbox
        .function(|sandbox, (_, name, value): (Value, Value, Value)| set(sandbox, &(), &name, value))?;
    functions.set_metatable(Some(sandbox.lua.create_table_from([("__index", read)])?))?;
    sandbox.guarded(functions, true, write)
}
