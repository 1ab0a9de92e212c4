//! `math.random`, on the seeded stream of whatever is acting.

use mlua::Value;

use super::integer;
use crate::script::fault::Result;
use crate::script::sandbox::Sandbox;
use crate::sim::Stream;

pub(super) fn random(sandbox: &Sandbox, (first, second): (Value, Value)) -> Result<Value> {
    let range = match (integer(sandbox, first, 1, "random")?, integer(sandbox, second, 2, "random")?) {
        (None, None) => None,
        (Some(0), None) => Some((i64::MIN, i64::MAX)),
        (Some(most), None) => Some((1, most)),
        (Some(least), Some(most)) => Some((least, most)),
        (None, Some(_)) => return Err(super::bad_argument(1, "random", "number", &Value::Nil)),
    };
    if range.is_some_and(|(least, most)| least > most) {
        return Err("bad argument to 'random' (interval is empty)".into());
    }
    let draw = |stream: &mut Stream| match range {
        Some((least, most)) => {
            Value::Integer(least.wrapping_add_unsigned(stream.between(0, most.abs_diff(least))))
        }
        None => Value::Number(stream.unit()),
    };
    Ok(sandbox.sim.borrow(|sim| draw(sim.random())).unwrap_or_else(|| {
        let mut stream = sandbox.fixed_stream.get();
        let drawn = draw(&mut stream);
        sandbox.fixed_stream.set(stream);
        drawn
    }))
}
