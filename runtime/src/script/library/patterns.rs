//! `string.find`, `match`, `gmatch` and `gsub`, on the metered matcher.

use std::cell::Cell;
use std::ops::Range;

use mlua::{Function, IntoLuaMulti, LuaString, MultiValue, Value};

use super::matcher::{Capture, Matcher};
use super::{bad_argument, integer};
use crate::base::limits;
use crate::script::fault::Result;
use crate::script::sandbox::Sandbox;

/// Bytes that are scanned or copied in the time of one instruction.
const BYTES_AN_INSTRUCTION: usize = 16;

pub(super) fn find(
    sandbox: &Sandbox,
    (text, pattern, init, plain): (Value, Value, Value, bool),
) -> Result<MultiValue> {
    let (text, pattern) = (string(sandbox, text, 1, "find")?, string(sandbox, pattern, 2, "find")?);
    let (text, pattern) = (text.as_bytes(), pattern.as_bytes());
    let from = start(integer(sandbox, init, 3, "find")?, text.len());
    let pay = |steps| sandbox.guard.charge(steps);
    pay(pattern.len() / BYTES_AN_INSTRUCTION)?;
    let (found, mut results) = if plain || !pattern.iter().any(|byte| b"^$*+?.([%-".contains(byte)) {
        (find_plain(&text, &pattern, from, &pay)?, MultiValue::new())
    } else {
        let (anchored, pattern) = anchor(&pattern);
        let mut matcher = Matcher::new(&text, pattern, &pay);
        (matcher.search(from, anchored, None)?, captures(sandbox, &text, matcher.captures())?)
    };
    let Some(found) = found else { return nil() };
    results.push_front(Value::Integer(found.end as i64));
    results.push_front(Value::Integer(found.start as i64 + 1));
    Ok(results)
}

pub(super) fn first_match(
    sandbox: &Sandbox,
    (text, pattern, init): (Value, Value, Value),
) -> Result<MultiValue> {
    let (text, pattern) = (string(sandbox, text, 1, "match")?, string(sandbox, pattern, 2, "match")?);
    let (text, pattern) = (text.as_bytes(), pattern.as_bytes());
    let from = start(integer(sandbox, init, 3, "match")?, text.len());
    let ((anchored, pattern), pay) = (anchor(&pattern), |steps| sandbox.guard.charge(steps));
    let mut matcher = Matcher::new(&text, pattern, &pay);
    match matcher.search(from, anchored, None)? {
        Some(found) => captures_or_whole(sandbox, &text, &matcher, found),
        None => nil(),
    }
}

pub(super) fn gmatch(sandbox: &Sandbox, (text, pattern, init): (Value, Value, Value)) -> Result<Function> {
    let (text, pattern) = (string(sandbox, text, 1, "gmatch")?, string(sandbox, pattern, 2, "gmatch")?);
    let from = start(integer(sandbox, init, 3, "gmatch")?, text.as_bytes().len());
    let last_end = Cell::new(None);
    sandbox.guard.charge(100)?;
    let step = sandbox.function(move |sandbox, (text, pattern): (LuaString, LuaString)| {
        let (text, pattern, pay) = (text.as_bytes(), pattern.as_bytes(), |steps| sandbox.guard.charge(steps));
        let mut matcher = Matcher::new(&text, &pattern, &pay);
        let Some(found) = matcher.search(last_end.get().unwrap_or(from), false, last_end.get())? else {
            return Ok(MultiValue::new());
        };
        last_end.set(Some(found.end));
        captures_or_whole(sandbox, &text, &matcher, found)
    })?;
    // Bound rather than captured, so that the collector sees the strings.
    Ok(step.bind((text, pattern))?)
}

pub(super) fn gsub(
    sandbox: &Sandbox,
    (text, pattern, with, most): (Value, Value, Value, Value),
) -> Result<(LuaString, i64)> {
    let (text, pattern) = (string(sandbox, text, 1, "gsub")?, string(sandbox, pattern, 2, "gsub")?);
    let (text, pattern) = (text.as_bytes(), pattern.as_bytes());
    let most = integer(sandbox, most, 4, "gsub")?.unwrap_or(i64::MAX);
    let with = match with {
        Value::Table(_) | Value::Function(_) => with,
        Value::String(_) | Value::Integer(_) | Value::Number(_) => {
            Value::String(string(sandbox, with, 3, "gsub")?)
        }
        other => return Err(bad_argument(3, "gsub", "string/function/table", &other)),
    };
    let ((anchored, pattern), pay) = (anchor(&pattern), |steps| sandbox.guard.charge(steps));
    let mut matcher = Matcher::new(&text, pattern, &pay);
    let mut output = Output { sandbox, bytes: Vec::new() };
    let (mut last_end, mut count) = (None, 0);
    while count < if anchored { most.min(1) } else { most } {
        let Some(found) = matcher.search(last_end.unwrap_or(0), anchored, last_end)? else { break };
        output.add(&text[last_end.unwrap_or(0)..found.start])?;
        (last_end, count) = (Some(found.end), count + 1);
        output.replace(&text, &matcher, found, &with)?;
    }
    output.add(&text[last_end.unwrap_or(0)..])?;
    Ok((sandbox.lua.create_string(output.bytes)?, count))
}

/// The result of `gsub`. It lies outside Lua's memory, so each byte is paid for before it is added.
struct Output<'a> {
    sandbox: &'a Sandbox,
    bytes: Vec<u8>,
}

impl Output<'_> {
    fn add(&mut self, bytes: &[u8]) -> Result<()> {
        self.sandbox.guard.charge(1 + bytes.len() / BYTES_AN_INSTRUCTION)?;
        if self.bytes.len() + bytes.len() > limits::LUA_MEMORY_BYTES {
            return Err("not enough memory".into());
        }
        self.bytes.extend_from_slice(bytes);
        Ok(())
    }

    fn replace(&mut self, text: &[u8], matcher: &Matcher, found: Range<usize>, with: &Value) -> Result<()> {
        let (sandbox, whole) = (self.sandbox, &text[found.clone()]);
        let replacement = match with {
            Value::String(template) => return self.expand(&template.as_bytes(), text, matcher, found),
            Value::Table(table) => table.get(capture(sandbox, text, &nth(matcher, &found, 1)?)?)?,
            Value::Function(function) => {
                sandbox.call(function, captures_or_whole(sandbox, text, matcher, found)?)?
            }
            _ => Value::Nil,
        };
        sandbox.guard.charge(10)?;
        if matches!(replacement, Value::Nil | Value::Boolean(false)) {
            return self.add(whole);
        }
        let kind = super::type_name(&replacement);
        let replacement = sandbox.lua.coerce_string(replacement)?;
        self.add(&replacement.ok_or_else(|| format!("invalid replacement value (a {kind})"))?.as_bytes())
    }

    fn expand(
        &mut self,
        mut template: &[u8],
        text: &[u8],
        matcher: &Matcher,
        found: Range<usize>,
    ) -> Result<()> {
        while let Some(escape) = template.iter().position(|&byte| byte == b'%') {
            self.add(&template[..escape])?;
            match template.get(escape + 1) {
                Some(b'%') => self.add(b"%")?,
                Some(digit @ b'0'..=b'9') => match nth(matcher, &found, usize::from(digit - b'0'))? {
                    Capture::Text(part) => self.add(&text[part])?,
                    Capture::Position(at) => self.add((at + 1).to_string().as_bytes())?,
                    Capture::Open(_) => return Err(UNFINISHED.into()),
                },
                _ => return Err("invalid use of '%' in replacement string".into()),
            }
            template = &template[escape + 2..];
        }
        self.add(template)
    }
}

const UNFINISHED: &str = "unfinished capture";

/// What `%number` stands for in a replacement.
fn nth(matcher: &Matcher, found: &Range<usize>, number: usize) -> Result<Capture> {
    match matcher.captures().get(number.wrapping_sub(1)) {
        Some(capture) => Ok(capture.clone()),
        None if number <= 1 => Ok(Capture::Text(found.clone())),
        None => Err(format!("invalid capture index %{number}").into()),
    }
}

fn capture(sandbox: &Sandbox, text: &[u8], capture: &Capture) -> Result<Value> {
    match capture {
        Capture::Text(part) => Ok(Value::String(sandbox.lua.create_string(&text[part.clone()])?)),
        Capture::Position(at) => Ok(Value::Integer(*at as i64 + 1)),
        Capture::Open(_) => Err(UNFINISHED.into()),
    }
}

fn captures(sandbox: &Sandbox, text: &[u8], captures: &[Capture]) -> Result<MultiValue> {
    captures.iter().map(|one| capture(sandbox, text, one)).collect()
}

fn captures_or_whole(
    sandbox: &Sandbox,
    text: &[u8],
    matcher: &Matcher,
    found: Range<usize>,
) -> Result<MultiValue> {
    match matcher.captures() {
        [] => Ok(capture(sandbox, text, &Capture::Text(found))?.into_lua_multi(&sandbox.lua)?),
        some => captures(sandbox, text, some),
    }
}

fn find_plain(
    text: &[u8],
    wanted: &[u8],
    from: usize,
    pay: &dyn Fn(usize) -> Result<()>,
) -> Result<Option<Range<usize>>> {
    let Some(rest) = text.get(from..) else { return Ok(None) };
    let Some(first) = wanted.first() else { return Ok(Some(from..from)) };
    for (offset, window) in rest.windows(wanted.len()).enumerate() {
        if offset % 2048 == 2047 {
            pay(2048 / BYTES_AN_INSTRUCTION)?;
        }
        if window[0] == *first {
            if window == wanted {
                return Ok(Some(from + offset..from + offset + wanted.len()));
            }
            pay(1 + wanted.len() / 256)?;
        }
    }
    Ok(None)
}

fn anchor(pattern: &[u8]) -> (bool, &[u8]) {
    pattern.strip_prefix(b"^").map_or((false, pattern), |rest| (true, rest))
}

/// The index, from 0, that an `init` argument stands for. It may lie past the end.
fn start(init: Option<i64>, length: usize) -> usize {
    match init.unwrap_or(1) {
        0 => 0,
        init @ 1.. => init as usize - 1,
        back => length.saturating_sub(back.unsigned_abs() as usize),
    }
}

fn string(sandbox: &Sandbox, value: Value, position: usize, function: &str) -> Result<LuaString> {
    match value {
        Value::String(text) => Ok(text),
        other => sandbox
            .lua
            .coerce_string(other.clone())?
            .ok_or_else(|| bad_argument(position, function, "string", &other)),
    }
}

fn nil() -> Result<MultiValue> {
    Ok(MultiValue::from_vec(vec![Value::Nil]))
}
