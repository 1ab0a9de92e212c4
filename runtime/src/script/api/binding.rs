//! Joins the rows of the vocabulary to Lua.

use mlua::{Table, Value};

use super::arguments::Arguments;
use super::fields::Object;
use super::hints::{refuse_write, unknown_member};
use super::{Answer, Held, methods};
use crate::base::{ThingId, Value as Data, Vec2, limits};
use crate::script::fault::Result;
use crate::script::ffi::{Kind, Slot, Stack, UNWIND, native};
use crate::script::handles::{PARAMS, STATE, X, Y};
use crate::script::sandbox::Sandbox;
use crate::sim::{Command, Owner};
use crate::vocabulary::{Call, Class, Fields, METHODS, Method, Signature, VERBS, Verb};

/// What a field, a call and each thing in a list count as, in instructions.
const FIELD_COST: usize = 5;
const CALL_COST: usize = 20;
const ITEM_COST: usize = 8;

#[derive(Clone, Copy)]
enum Callee {
    Verb(&'static Call<Verb>),
    Method(&'static Call<Method>),
}

impl Callee {
    #[inline]
    fn nth(number: usize) -> Option<Self> {
        VERBS.get(number).map(Self::Verb).or_else(|| METHODS.get(number - VERBS.len()).map(Self::Method))
    }

    /// That of the native function which is running.
    #[inline]
    fn running(stack: Stack) -> Result<Self> {
        let number = stack.scoped(|| stack.integer(stack.own_upvalue(1)));
        Ok(number.and_then(|number| Self::nth(number as usize)).ok_or("this is no call")?)
    }

    fn signature(self) -> &'static Signature {
        match self {
            Self::Verb(verb) => &verb.signature,
            Self::Method(method) => &method.signature,
        }
    }

    /// Its arguments start at `first`.
    #[inline]
    fn call(self, sandbox: &Sandbox, this: &impl Object, first: Slot) -> Result<usize> {
        sandbox.guard.charge(CALL_COST)?;
        let given = Arguments::new(sandbox, self.signature().name, first);
        let answer = match self {
            Self::Verb(verb) => {
                let (verb, source) = given.read_call(verb)?;
                if let Some((_, cause)) = verb.conflict() {
                    return Err(given.refuse(cause));
                }
                let target = if let Owner::Thing(id) = this.owner() { Some(id) } else { None };
                given.perform(Command::Verb { verb, target }, source)?.into()
            }
            Self::Method(method) => {
                let method = given.read_call(method)?.0;
                match methods::answer_alone(&method) {
                    Some(answer) => answer,
                    None => {
                        sandbox.working(|sim| methods::answer(sim, this, method, || sandbox.guard.line()))?
                    }
                }
            }
        };
        sandbox.push_answer(answer)
    }
}

impl Sandbox {
    /// Says how many values it has pushed.
    #[inline]
    fn push_answer(&self, answer: Answer) -> Result<usize> {
        let stack = self.stack();
        match answer {
            Answer::Data(data) => self.push_data(&data)?,
            Answer::Things(ids) => self.push_list(ids, |id| self.handles.thing(stack, id))?,
            Answer::Points(points) => self.push_points(points)?,
            Answer::Status(status) => self.handles.status(stack, status),
            Answer::Statuses(all) => self.push_list(all, |status| self.handles.status(stack, status))?,
            Answer::ReadOnly(data) => self.guard.unwatched(|| self.push_read_only(&data))?,
            Answer::State(owner) => self.push_state(owner),
            Answer::Wait(until) => return self.suspend(until).map(|()| UNWIND),
            Answer::Point(at) => return Ok([at.x, at.y].map(|part| stack.push_number(part)).len()),
            Answer::Refused(reason) => return Ok([stack.push_nil(), stack.push_text(reason)].len()),
        };
        Ok(1)
    }

    fn push_points(&self, points: Vec<Vec2>) -> Result<Slot> {
        let stack = self.stack();
        self.guard.charge(CALL_COST * points.len())?;
        let keys = ["x", "y"].map(|key| stack.push_text(key));
        self.push_list(points, |at| {
            let point = stack.push_table(0, 2);
            for (key, part) in keys.into_iter().zip([at.x, at.y]) {
                stack.scoped(|| stack.put(point, key, stack.push_number(part)));
            }
            point
        })
    }

    fn push_list<T>(&self, items: Vec<T>, push: impl Fn(T) -> Slot) -> Result<Slot> {
        self.guard.charge(ITEM_COST * items.len())?;
        let list = self.stack().push_table(items.len(), 0);
        for (index, item) in (1..).zip(items) {
            push(item);
            self.stack().pop_into(list, index);
        }
        Ok(list)
    }
}

/// `__index`. Its upvalue has each call's function, and each field's number.
fn index<T: Object + Held>(sandbox: &Sandbox, stack: Stack) -> Result<usize> {
    let [this, name] = stack.arguments();
    let member = stack.get(stack.own_upvalue(1), name);
    sandbox.guard.charge(FIELD_COST)?;
    let Some(number) = stack.integer(member) else {
        let unknown = || unknown_member(&[T::Field::CLASS], &sandbox.key_text(&sandbox.value(name))).into();
        return if stack.is_nil(member) { Err(unknown()) } else { Ok(1) };
    };
    let (field, carried) = (T::Field::ALL[number as usize & 0xff], (number >> 8) as u8);
    if matches!(carried, STATE | PARAMS) && !stack.is_nil(stack.carried(this, carried)) {
        return Ok(1);
    }
    let object = T::at(stack, this).ok_or("this has no fields")?;
    sandbox.push_answer(sandbox.with_sim(|sim| Ok(object.get(&sim.world, field)))?)?;
    if carried == PARAMS {
        stack.set_carried(this, PARAMS, stack.top());
    }
    Ok(1)
}

fn new_index<T: Object + Held>(sandbox: &Sandbox, stack: Stack) -> Result<usize> {
    let [this, name, value] = stack.arguments();
    let shown = || sandbox.key_text(&sandbox.value(name));
    let refuse = || refuse_write(T::Field::CLASS, &shown());
    let number = T::Field::ABOUT.iter().position(|field| Some(field.name.as_bytes()) == stack.bytes(name));
    let (this, field) =
        T::at(stack, this).zip(number.map(|number| T::Field::ALL[number])).ok_or_else(refuse)?;
    sandbox.guard.charge(CALL_COST)?;
    if let Answer::State(owner) = sandbox.with_sim(|sim| Ok(this.get(&sim.world, field)))? {
        return sandbox.set_state(owner, value).map(|()| 0);
    }
    let change = field.change(&sandbox.name(value)?).ok_or_else(refuse)?;
    sandbox.working(|sim| {
        change.and_then(|change| this.set(sim, change)).map_err(|cause| format!("`{}`: {cause}", shown()))
    })?;
    Ok(0)
}

fn method<T: Object + Held>(sandbox: &Sandbox, stack: Stack) -> Result<usize> {
    let ([this, first, _, _, _], callee) = (stack.arguments(), Callee::running(stack)?);
    let Some(this) = T::at(stack, this) else {
        let name = callee.signature().name;
        return Err(
            format!("call `{name}` on {} with a colon: `:{name}(...)`", T::Field::CLASS.noun()).into()
        );
    };
    callee.call(sandbox, this, first)
}

/// `move`, or `walk_to`.
fn steer<const IS_GOAL: bool>(sandbox: &Sandbox, stack: Stack) -> Result<usize> {
    let [this, x, y] = stack.arguments();
    let coordinate = |slot| {
        stack
            .float(slot)
            .or(stack.integer(slot).map(|whole| whole as f64))
            .filter(|n| n.abs() <= limits::COORDINATE)
    };
    if let (Some(id), Some(x), Some(y)) = (stack.thing(this), coordinate(x), coordinate(y))
        && sandbox.sim.borrow(|sim| sim.steer_at_once(id, Vec2::new(x, y), IS_GOAL)) == Some(true)
    {
        stack.push_nil();
        return sandbox.guard.charge(FIELD_COST).map(|()| 1);
    }
    method::<ThingId>(sandbox, stack)
}

/// A function of `world`, which is its second upvalue, or a global one.
fn function(sandbox: &Sandbox, stack: Stack) -> Result<usize> {
    let ([first, _, _, _], callee) = (stack.arguments(), Callee::running(stack)?);
    if stack.kind(first) == Kind::Table && stack.same(first, stack.own_upvalue(2)) {
        return Err(format!("call `{0}` with a dot: `world.{0}(...)`", callee.signature().name).into());
    }
    callee.call(sandbox, &(), first)
}

/// A table of the calls of `class`.
fn push_calls(stack: Stack, class: Class, native: mlua::ffi::lua_CFunction) -> Slot {
    let calls = stack.push_table(0, 0);
    for (number, callee) in
        (0..).map_while(Callee::nth).enumerate().filter(|(_, callee)| callee.signature().is_for(class))
    {
        stack.scoped(|| {
            let function = stack.push_function(native, &[stack.push_integer(number as i64), calls]);
            stack.put_field(calls, callee.signature().name, function);
        });
    }
    calls
}

/// Fills the metatable of `T`, with `members` for its fields to join.
fn fill_metatable<T: Object + Held>(sandbox: &Sandbox, members: Slot) -> Slot {
    let (stack, class) = (sandbox.stack(), T::Field::CLASS);
    for (number, about) in (0..).zip(T::Field::ABOUT) {
        // Where `patch.h` finds it without a call: among what the handle carries, or in the position.
        let carried = match (class, about.name) {
            (Class::Thing | Class::Status, "state") => STATE,
            (Class::Thing | Class::Status | Class::Effect, "params") => PARAMS,
            (Class::Thing, "x") => X,
            (Class::Thing, "y") => Y,
            _ => 0,
        };
        stack.scoped(|| {
            stack.put_field(members, about.name, stack.push_integer(number | i64::from(carried) << 8))
        });
    }
    let metatable = stack.push_kept(sandbox.handles.metatable(class));
    stack.put_field(metatable, "__index", stack.push_function(native(index::<T>), &[members]));
    stack.put_field(metatable, "__newindex", stack.push_function(native(new_index::<T>), &[]));
    metatable
}

/// Teaches Lua a kind of userdata, and gives its members.
pub(super) fn register<T: Object + Held>(sandbox: &Sandbox) -> Result<Value> {
    sandbox.made(|stack| {
        let (class, members) = (T::Field::CLASS, push_calls(stack, T::Field::CLASS, native(method::<T>)));
        let metatable = fill_metatable::<T>(sandbox, members);
        if class == Class::Thing {
            stack.widen(members);
            sandbox.guard.quicken(metatable, members);
            // A crowd calls these on every tick, so they try a short cut first.
            for (name, steer) in [("move", native(steer::<false>)), ("walk_to", native(steer::<true>))] {
                let number = stack.upvalue(stack.get_field(members, name), 1).map(|(.., number)| number);
                stack.put_field(members, name, stack.push_function(steer, number.as_slice()));
            }
        }
        let show = native(|sandbox, stack| {
            let [this] = stack.arguments();
            sandbox.guard.charge(CALL_COST)?;
            sandbox.push_data(&Data::from(stack.payload(this).map(|this| sandbox.show(this)))).map(|_| 1)
        });
        stack.put_field(metatable, "__tostring", stack.push_function(show, &[]));
        stack.put_field(metatable, "__name", stack.push_text(format!("{class:?}").to_lowercase()));
        if !matches!(class, Class::Thing | Class::Status) {
            stack.put_field(metatable, "__gc", stack.push_function(Stack::finaliser(), &[]));
        }
        Ok(members)
    })
}

/// It is a table and not userdata, so that finding one of its functions costs no call.
pub(super) fn world(sandbox: &Sandbox) -> Result<Table> {
    let world: Table = sandbox.lua.unpack(sandbox.made(|stack| {
        let world = push_calls(stack, Class::World, native(function));
        stack.set_metatable(world, fill_metatable::<()>(sandbox, stack.push_table(0, 0)));
        Ok(world)
    })?)?;
    world.metatable().iter().chain([&world]).for_each(|table| sandbox.seal(table));
    Ok(world)
}

pub(super) fn global_functions(sandbox: &Sandbox) -> Result<Table> {
    Ok(sandbox.lua.unpack(sandbox.made(|stack| Ok(push_calls(stack, Class::Global, native(function))))?)?)
}
