//! `assert`, `expect` and its matchers.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use mlua::{Function, MultiValue, Table, Value};

use crate::base::{Origin, unknown};
use crate::script::fault::{self, Fault, Result};
use crate::script::library::sorted_entries;
use crate::script::sandbox::Sandbox;

const DEFAULT_TOLERANCE: f64 = 0.001;
const DEEPEST_COMPARED: usize = 100;
const LONGEST_TRAIL: usize = 6;

/// `None` if the value passes; otherwise what was expected of it.
type Verdict = Result<Option<String>>;
type Matcher = fn(&Sandbox, &Value, &Value, &Value) -> Verdict;

pub(in crate::script) const MATCHERS: &[(&str, Matcher)] = &[
    ("to_be", to_be),
    ("not_to_be", |lua, value, other, _| {
        unless(!same(lua, value, other)?, || format!("anything but {}", lua.describe(other)))
    }),
    ("to_equal", |lua, value, wanted, _| unless(equal(lua, value, wanted, 0)?, || lua.describe(wanted))),
    ("to_be_near", to_be_near),
    ("to_be_above", |lua, value, bound, _| compare(lua, value, "more than", bound, f64::gt)),
    ("to_be_below", |lua, value, bound, _| compare(lua, value, "less than", bound, f64::lt)),
    ("to_be_at_least", |lua, value, bound, _| compare(lua, value, "at least", bound, f64::ge)),
    ("to_be_at_most", |lua, value, bound, _| compare(lua, value, "at most", bound, f64::le)),
    ("to_be_between", to_be_between),
    ("to_contain", to_contain),
    ("to_fail", to_fail),
];

/// What a scenario has checked.
#[derive(Default)]
pub(super) struct Checks {
    pub any: Cell<bool>,
    /// The lines of the `expect`s that no matcher has completed yet.
    pub open: RefCell<Vec<Origin>>,
    /// The calls that led to the latest failed check, from the innermost out.
    pub trail: RefCell<Vec<Origin>>,
}

impl Checks {
    pub fn fail(&self, sandbox: &Sandbox, message: String) -> Fault {
        self.trail.replace(sandbox.guard.lines().take(LONGEST_TRAIL).collect());
        message.into()
    }
}

pub(super) fn assert(sandbox: &Sandbox, checks: Rc<Checks>) -> Result<Function> {
    sandbox.function(move |sandbox, arguments: MultiValue| {
        checks.any.set(true);
        let message = match (arguments.front(), arguments.get(1)) {
            (Some(value), _) if is_true(value) => return Ok(arguments),
            (_, Some(Value::String(message))) => message.to_string_lossy(),
            (_, Some(message)) if !message.is_nil() => {
                format!("assertion failed: {}", sandbox.describe(message))
            }
            (value, _) => format!("assertion failed: got {}", sandbox.describe(value.unwrap_or(&Value::Nil))),
        };
        Err(checks.fail(sandbox, message))
    })
}

pub(super) fn expect(sandbox: &Sandbox, checks: Rc<Checks>) -> Result<Function> {
    let (lua, matchers) = (&sandbox.lua, sandbox.lua.create_table()?);
    let meta = lua.create_table_from([("__index", &matchers)])?;
    for &(name, matcher) in MATCHERS {
        let (checks, meta) = (checks.clone(), meta.clone());
        let method = sandbox.function(move |sandbox, (this, first, second): (Value, Value, Value)| {
            let this = this.as_table().filter(|this| this.metatable().as_ref() == Some(&meta));
            let value = this
                .ok_or_else(|| format!("call `{name}` with a colon: `expect(value):{name}(...)`"))?
                .raw_get(1)?;
            checks.any.set(true);
            let still_open = checks.open.borrow().len().saturating_sub(1);
            let verdict = matcher(sandbox, &value, &first, &second);
            // Also those that a function under `to_fail` began.
            checks.open.borrow_mut().truncate(still_open);
            match verdict? {
                None => Ok(()),
                Some(wanted) if value.is_function() => {
                    Err(checks.fail(sandbox, format!("expected {wanted}")))
                }
                Some(wanted) => {
                    Err(checks.fail(sandbox, format!("expected {wanted}, got {}", sandbox.describe(&value))))
                }
            }
        })?;
        matchers.raw_set(name, method)?;
    }
    let refuse = sandbox.function(|sandbox, (_, name): (Value, Value)| {
        Err::<(), _>(
            unknown("matcher", &sandbox.key_text(&name), MATCHERS.iter().map(|(name, _)| *name)).into(),
        )
    })?;
    matchers.set_metatable(Some(lua.create_table_from([("__index", refuse)])?))?;
    sandbox.function(move |sandbox, value: Value| {
        checks.open.borrow_mut().extend(sandbox.guard.line());
        let expectation = sandbox.lua.create_sequence_from([value])?;
        expectation.set_metatable(Some(meta.clone()))?;
        Ok(expectation)
    })
}

pub(super) fn is_true(value: &Value) -> bool {
    !matches!(value, Value::Nil | Value::Boolean(false))
}

fn unless(holds: bool, wanted: impl FnOnce() -> String) -> Verdict {
    Ok((!holds).then(wanted))
}

fn to_be(sandbox: &Sandbox, value: &Value, wanted: &Value, _: &Value) -> Verdict {
    if same(sandbox, value, wanted)? {
        return Ok(None);
    }
    let hint = match (number(value), number(wanted)) {
        (Some(a), Some(b)) if (a - b).abs() < 1e-6 => " exactly (`to_be_near` allows for rounding)",
        _ if value.is_table() && wanted.is_table() => " itself (`to_equal` compares contents)",
        _ => "",
    };
    Ok(Some(sandbox.describe(wanted) + hint))
}

fn to_be_near(sandbox: &Sandbox, value: &Value, wanted: &Value, tolerance: &Value) -> Verdict {
    let tolerance = if tolerance.is_nil() { DEFAULT_TOLERANCE } else { bound(sandbox, tolerance)? };
    let centre = bound(sandbox, wanted)?;
    let holds = number(value).is_some_and(|value| (value - centre).abs() <= tolerance);
    unless(holds, || format!("{} within {tolerance}", sandbox.describe(wanted)))
}

fn compare(
    sandbox: &Sandbox,
    value: &Value,
    words: &str,
    limit: &Value,
    holds: fn(&f64, &f64) -> bool,
) -> Verdict {
    let bound = bound(sandbox, limit)?;
    unless(number(value).is_some_and(|value| holds(&value, &bound)), || {
        format!("{words} {}", sandbox.describe(limit))
    })
}

fn to_be_between(sandbox: &Sandbox, value: &Value, least: &Value, most: &Value) -> Verdict {
    let range = bound(sandbox, least)?..=bound(sandbox, most)?;
    unless(number(value).is_some_and(|value| range.contains(&value)), || {
        format!("from {} to {}", range.start(), range.end())
    })
}

fn to_contain(sandbox: &Sandbox, value: &Value, part: &Value, _: &Value) -> Verdict {
    let mut holds = false;
    match (value, part) {
        (Value::String(text), Value::String(part)) => {
            sandbox.guard.charge(text.as_bytes().len() / 8)?;
            holds = text.to_string_lossy().contains(&part.to_string_lossy());
        }
        (Value::Table(table), _) => {
            for (_, item) in entries(sandbox, table)? {
                holds |= equal(sandbox, &item, part, 0)?;
            }
        }
        _ => {}
    }
    unless(holds, || format!("something that contains {}", sandbox.describe(part)))
}

fn to_fail(sandbox: &Sandbox, value: &Value, text: &Value, _: &Value) -> Verdict {
    let body =
        value.as_function().ok_or("`to_fail` calls a function: `expect(function() ... end):to_fail()`")?;
    let Err(fault) = sandbox.call(body, ()) else {
        return Ok(Some("an error, but the function returned".into()));
    };
    let message = fault.at(Origin::default()).message;
    let holds = text.is_nil() || message.contains(&sandbox.key_text(text));
    unless(holds, || {
        format!("an error with {}, got: {}", sandbox.describe(text), fault::shortened(&message, 500))
    })
}

/// Lua's `==`
fn same(sandbox: &Sandbox, a: &Value, b: &Value) -> Result<bool> {
    sandbox.guard.charge(5)?;
    Ok(a.equals(b)?)
}

pub(super) fn equal(sandbox: &Sandbox, a: &Value, b: &Value, depth: usize) -> Result<bool> {
    let (false, Value::Table(a), Value::Table(b)) = (same(sandbox, a, b)?, a, b) else {
        return same(sandbox, a, b);
    };
    if depth == DEEPEST_COMPARED {
        return Err("these tables contain themselves, or are nested too deep to compare".into());
    }
    let (a, b) = (entries(sandbox, a)?, entries(sandbox, b)?);
    for ((key, item), (other_key, other_item)) in a.iter().zip(&b) {
        if key != other_key || !equal(sandbox, item, other_item, depth + 1)? {
            return Ok(false);
        }
    }
    Ok(a.len() == b.len())
}

fn entries(sandbox: &Sandbox, table: &Table) -> Result<Vec<(Value, Value)>> {
    sorted_entries(sandbox, table)
}

fn number(value: &Value) -> Option<f64> {
    value.as_number().or_else(|| value.as_integer().map(|whole| whole as f64))
}

fn bound(sandbox: &Sandbox, value: &Value) -> Result<f64> {
    number(value).ok_or_else(|| {
        format!("this matcher takes a number, not {}", sandbox.with(value, |_, slot| sandbox.kind_at(slot)))
            .into()
    })
}
