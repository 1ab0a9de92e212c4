//! The parts of `math` that would differ from run to run or from machine to machine.
//!
//! The C library picks its code by processor, and the last bit differs. `libm` is the same everywhere.

use mlua::ffi::lua_CFunction;

use crate::script::fault::Result;
use crate::script::ffi::{Kind, Slot, Stack, native};
use crate::script::sandbox::Sandbox;
use crate::sim::Rng;

/// What a call counts as, in instructions.
const COST: usize = 6;

macro_rules! functions {
    ($($name:ident($($argument:ident $(= $default:expr)?),*) = $result:expr;)*) => {
        pub(super) const FUNCTIONS: &[(&str, lua_CFunction)] = &[$((stringify!($name), native(|sandbox, stack| {
            let [$($argument),*] = stack.arguments();
            $(let $argument = stack.number($argument)$(.or(stack.is_nil($argument).then_some($default)))?
                .ok_or_else(|| sandbox.bad_argument($argument, stringify!($name), "number"))?;)*
            stack.push_number($result);
            sandbox.guard.charge(COST).map(|()| 1)
        })),)* ("random", native(random)), ("randomseed", native(|_, _| Ok(0)))];
    };
}

functions! {
    sin(x) = libm::sin(x);
    cos(x) = libm::cos(x);
    tan(x) = libm::tan(x);
    asin(x) = libm::asin(x);
    acos(x) = libm::acos(x);
    atan(y, x = 1.0) = libm::atan2(y, x);
    exp(x) = libm::exp(x);
    log(x, base = std::f64::consts::E) = match base {
        2.0 => libm::log2(x),
        10.0 => libm::log10(x),
        std::f64::consts::E => libm::log(x),
        _ => libm::log(x) / libm::log(base),
    };
    // Lua 5.1's, which libraries for LÖVE use.
    atan2(y, x) = libm::atan2(y, x);
    cosh(x) = libm::cosh(x);
    log10(x) = libm::log10(x);
    pow(x, y) = libm::pow(x, y);
    sinh(x) = libm::sinh(x);
    tanh(x) = libm::tanh(x);
}

/// It draws from the seeded stream of whatever is acting.
fn random(sandbox: &Sandbox, stack: Stack) -> Result<usize> {
    let whole = |slot: Slot| match (stack.whole(slot), stack.kind(slot)) {
        (None, Kind::Number) => Err(format!(
            "bad argument #{} to 'random' (number has no integer representation)",
            slot.position()
        )
        .into()),
        (whole, _) => whole.ok_or_else(|| sandbox.bad_argument(slot, "random", "number")),
    };
    let [first, second] = stack.arguments();
    let range = match (stack.is_nil(first), stack.is_nil(second)) {
        (true, true) => None,
        (false, true) if stack.whole(first) == Some(0) => Some((i64::MIN, i64::MAX)),
        (false, true) => Some((1, whole(first)?)),
        _ => Some((whole(first)?, whole(second)?)),
    };
    if range.is_some_and(|(least, most)| least > most) {
        return Err("bad argument to 'random' (interval is empty)".into());
    }
    let draw = |stream: &mut Rng| match range {
        Some((least, most)) => {
            stack.push_integer(least.wrapping_add_unsigned(stream.between(0, most.abs_diff(least))))
        }
        None => stack.push_number(stream.unit()),
    };
    if sandbox.sim.borrow(|sim| draw(sim.random())).is_none() {
        let mut stream = sandbox.fixed_stream.get();
        draw(&mut stream);
        sandbox.fixed_stream.set(stream);
    }
    sandbox.guard.charge(COST).map(|()| 1)
}
