//! Single values, checked alike for TOML, Lua and the host. A bare number is seconds here, as in Lua.

use super::{Amount, Color, Corner, Destination, Modifier, Span, Spot};
use crate::base::{Name, Shape, ThingId, Ticks, Value, Vec2, limits, time, unknown};

/// "expected a number, found the text "fast"".
pub(crate) fn expected(what: &str, value: &Value) -> String {
    let found = match value {
        Value::Nil => "nothing".into(),
        Value::Text(_) => format!("the text {value}"),
        Value::Thing(_) => "a thing".into(),
        Value::List(items) => format!("a list of {}", items.len()),
        Value::Table(_) => "a table".into(),
        _ => value.to_string(),
    };
    format!("expected {what}, found {found}")
}

/// Any finite number within `most` of 0.
pub(crate) fn signed(value: &Value, most: f64) -> Result<f64, String> {
    let Some(number) = value.as_f64() else {
        let text = value.as_str().unwrap_or_default().trim();
        let is_number = |text: &str| text.parse().is_ok_and(f64::is_finite);
        let hint = match () {
            () if is_number(text) => "; drop the quotes",
            () if is_number(&text.replace(',', ".")) => {
                "; drop the quotes, and write a point for a decimal comma"
            }
            () => "",
        };
        return Err(expected("a number", value) + hint);
    };
    if !number.is_finite() {
        Err(format!("expected a finite number, found {}", if number.is_nan() { "NaN" } else { "infinity" }))
    } else if number.abs() > most {
        Err(format!("{value} is too large: the limit is {most}"))
    } else {
        Ok(number + 0.0)
    }
}

/// A number from 0 to `most`.
pub(crate) fn up_to(value: &Value, most: f64) -> Result<f64, String> {
    match signed(value, most)? {
        ..0.0 => Err(format!("{value} is negative; it must be 0 or more")),
        number => Ok(number),
    }
}

/// A power, a multiplier or a stat.
pub(crate) fn number(value: &Value) -> Result<f64, String> {
    up_to(value, limits::AMOUNT)
}

/// A number from a thousandth to `most`.
pub(crate) fn positive(value: &Value, most: f64) -> Result<f64, String> {
    match up_to(value, most)? {
        ..0.001 => Err(format!("{value} is too small; it must be at least 0.001")),
        number => Ok(number),
    }
}

pub(crate) fn whole(value: &Value, most: u64) -> Result<u64, String> {
    let number = up_to(value, most as f64)?;
    if number.fract() == 0.0 { Ok(number as u64) } else { Err(expected("a whole number", value)) }
}

/// A whole number, or a range of them, as its two ends.
pub(crate) fn whole_range(value: &Value, most: u64) -> Result<[u64; 2], String> {
    range(value, |end| whole(end, most))
}

fn range(value: &Value, end: impl Fn(&Value) -> Result<u64, String>) -> Result<[u64; 2], String> {
    let Value::List(ends) = value else { return end(value).map(|both| [both; 2]) };
    let [least, most] = &**ends else { return Err(expected("a range with two ends", value)) };
    let ends = [end(least)?, end(most)?];
    if ends[0] > ends[1] {
        return Err(format!("the range from {least} to {most} runs backwards; put the smaller end first"));
    }
    Ok(ends)
}

fn percent(value: &Value) -> Option<Result<f64, String>> {
    let digits = value.as_str()?.trim().strip_suffix('%')?.trim();
    Some(match digits.parse() {
        Ok(percent) => number(&Value::number(percent)),
        Err(_) if digits.contains(',') => {
            Err(format!("the comma in {value} is ambiguous; write decimals with a point"))
        }
        Err(_) => Err(expected("a percentage such as \"5%\"", value)),
    })
}

/// From 0 to 1, or a percentage.
pub(crate) fn share(value: &Value) -> Result<f64, String> {
    match percent(value).map_or_else(|| number(value), |percent| Ok(percent? / 100.0))? {
        share @ ..=1.0 => Ok(share),
        _ => {
            Err(format!("{value} is more than the whole; write a share from 0 to 1, such as 0.5 or \"50%\""))
        }
    }
}

pub(crate) fn amount(value: &Value) -> Result<Amount, String> {
    if let Some(percent) = percent(value) {
        return percent.map(Amount::Percent);
    }
    match value {
        Value::List(_) => {
            whole_range(value, limits::AMOUNT as u64).map(|[least, most]| Amount::Between(least, most))
        }
        Value::Int(_) | Value::Float(_) => number(value).map(Amount::Exact),
        Value::Text(text) if text.replace(',', ".").trim().parse::<f64>().is_ok() => {
            number(value).map(Amount::Exact)
        }
        _ => Err(expected(
            "an amount: a number, a range of two whole numbers or a percentage such as \"5%\"",
            value,
        )),
    }
}

pub(crate) fn duration(value: &Value) -> Result<Ticks, String> {
    match (value.as_str(), value.as_f64()) {
        (Some(text), _) => time::parse(text),
        (_, Some(seconds)) => time::from_seconds(seconds),
        _ => Err(expected("a duration such as \"1.5s\"", value)),
    }
}

/// A duration, or a range of two.
pub(crate) fn span(value: &Value) -> Result<Span, String> {
    range(value, duration).map(|[least, most]| Span { least, most })
}

fn pair(value: &Value, what: &str, part: impl Fn(&Value) -> Result<f64, String>) -> Result<Vec2, String> {
    let (x, y) = match value {
        Value::List(parts) if parts.len() == 2 => (&parts[0], &parts[1]),
        _ => (value.get("x"), value.get("y")),
    };
    if x.is_nil() || y.is_nil() {
        return Err(expected(what, value));
    }
    Ok(Vec2::new(part(x)?, part(y)?))
}

pub(crate) fn point(value: &Value) -> Result<Vec2, String> {
    pair(value, "two numbers, x and y", coordinate)
}

fn coordinate(value: &Value) -> Result<f64, String> {
    signed(value, limits::COORDINATE)
}

pub(crate) fn thing(value: &Value) -> Result<ThingId, String> {
    value.as_thing().ok_or_else(|| expected("a thing", value))
}

pub(crate) fn spot(value: &Value) -> Result<Spot, String> {
    if matches!(value, Value::List(items) if items.first().is_some_and(|item| item.as_thing().is_some())) {
        return Err("expected one thing, found a list of them; for the first, add `[1]`".into());
    }
    let point = || pair(value, "a thing, or a point with x and y", coordinate).map(Spot::Point);
    value.as_thing().map_or_else(point, |id| Ok(Spot::Thing(id)))
}

pub(crate) fn destination(value: &Value) -> Result<Destination, String> {
    match value {
        Value::Text(_) => name(value).map(Destination::Tagged),
        _ => spot(value).map(Destination::At),
    }
}

/// Units a second.
pub(crate) fn velocity(value: &Value) -> Result<Vec2, String> {
    let velocity = point(value)?;
    up_to(&Value::number(velocity.length()), limits::SPEED).map(|_| velocity)
}

/// A search may reach across the whole world, and no farther.
pub(crate) fn reach(value: &Value) -> Result<f64, String> {
    number(value).map(|distance| distance.min(4.0 * limits::COORDINATE))
}

/// A column or a row.
pub(crate) fn tile_index(value: &Value) -> Result<i64, String> {
    match signed(value, limits::AMOUNT)? {
        index if index.fract() == 0.0 => Ok(index as i64),
        _ => {
            Err(expected("a whole column or row", value)
                + "; from a position, that is `x // world.tile_size`")
        }
    }
}

/// A direction, at length 1.
pub(crate) fn direction(value: &Value) -> Result<Vec2, String> {
    if value.as_str().is_some() {
        return facing(value).map(Vec2::from_degrees);
    }
    point(value)?.unit().ok_or_else(|| "0, 0 is no direction; make x or y other than 0".into())
}

pub(crate) const FACINGS: &[(&str, f64)] = &[("right", 0.0), ("down", 90.0), ("left", 180.0), ("up", 270.0)];

/// Degrees clockwise from right, from 0 up to 360.
pub(crate) fn facing(value: &Value) -> Result<f64, String> {
    match value {
        Value::Text(_) => word(value, FACINGS),
        // The remainder of a tiny negative angle rounds to 360.
        _ => Ok(signed(value, limits::AMOUNT)?.rem_euclid(360.0) % 360.0),
    }
}

/// A radius, or a width and height.
pub(crate) fn shape(value: &Value) -> Result<Shape, String> {
    match value {
        Value::Int(_) | Value::Float(_) => up_to(value, limits::SIZE / 2.0).map(Shape::Circle),
        _ => {
            pair(value, "a radius, or a width and a height", |side| up_to(side, limits::SIZE)).map(Shape::Box)
        }
    }
}

/// A width and a height above 0; one number is both.
pub(crate) fn size(value: &Value) -> Result<Vec2, String> {
    match value {
        Value::Int(_) | Value::Float(_) => positive(value, limits::SIZE).map(Vec2::splat),
        _ => pair(value, "a width and a height", |side| positive(side, limits::SIZE)),
    }
}

/// `None` is infinite.
pub(crate) fn charges(value: &Value) -> Result<Option<u32>, String> {
    if value.as_str().is_some_and(|text| text.parse::<u32>().is_err()) {
        return word(value, &[("infinite", None)]);
    }
    let count = whole(value, u32::MAX.into()).map_err(|cause| cause + " (for no end, write \"infinite\")")?;
    Ok(Some(count as u32))
}

pub(crate) fn modifier(value: &Value) -> Result<Modifier, String> {
    let mut modifier = Modifier::NEUTRAL;
    match value {
        Value::Table(_) => {}
        Value::List(items) if items.is_empty() => {}
        _ => modifier.mul = number(value)?,
    }
    for (key, value) in value.entries() {
        match key.as_str().unwrap_or_default() {
            "add" => modifier.add = signed(value, limits::AMOUNT)?,
            "mul" => modifier.mul = number(value)?,
            "set" => modifier.set = Some(number(value)?),
            other => return Err(unknown("modifier key", other, ["add", "mul", "set"])),
        }
    }
    Ok(modifier)
}

pub(crate) fn flag(value: &Value) -> Result<bool, String> {
    match value {
        Value::Bool(flag) => Ok(*flag),
        Value::Text(text) if text.parse::<bool>().is_ok() => {
            Err(expected("true or false", value) + "; drop the quotes")
        }
        _ => Err(expected("true or false", value)),
    }
}

pub(crate) fn text(value: &Value) -> Result<Name, String> {
    if let Value::Text(text) = value { Ok(text.clone()) } else { Err(expected("text in quotes", value)) }
}

/// Text for players to read. A number is written as Lua does it, but without a `.0`.
pub(crate) fn shown(value: &Value) -> Result<Name, String> {
    match value {
        Value::Text(text) if text.len() > limits::SHOWN_BYTES => {
            Err(format!("this text is too long to show: the limit is {} bytes", limits::SHOWN_BYTES))
        }
        Value::Text(text) => Ok(text.clone()),
        Value::Int(whole) => Ok(whole.to_string().into()),
        Value::Float(_) => signed(value, f64::MAX).map(|number| format_number(number).into()),
        _ => Err(expected("text or a number", value)),
    }
}

/// To fourteen digits, so that 0.1 + 0.2 reads 0.3.
pub(crate) fn format_number(number: f64) -> String {
    Value::number(format!("{number:.13e}").parse().unwrap_or(number)).to_string()
}

pub(crate) const CORNERS: &[(&str, Corner)] = &[
    ("top_left", Corner::Stack(0, 0)),
    ("top", Corner::Stack(1, 0)),
    ("top_right", Corner::Stack(2, 0)),
    ("left", Corner::Stack(0, 1)),
    ("centre", Corner::Stack(1, 1)),
    ("center", Corner::Stack(1, 1)),
    ("right", Corner::Stack(2, 1)),
    ("bottom_left", Corner::Stack(0, 2)),
    ("bottom", Corner::Stack(1, 2)),
    ("bottom_right", Corner::Stack(2, 2)),
];

pub(crate) fn corner(value: &Value) -> Result<Corner, String> {
    match value.as_str() {
        Some(text) => {
            // The middle of an edge is that edge: `bottom_center` is `bottom`.
            let text = text.trim().replace(['-', ' '], "_");
            let edge = ["_center", "_centre"].into_iter().find_map(|middle| text.strip_suffix(middle));
            word(&edge.unwrap_or(&text).into(), CORNERS)
        }
        None => pair(value, "a place such as \"top\", or two shares of the screen", share).map(Corner::At),
    }
}

pub(crate) fn name(value: &Value) -> Result<Name, String> {
    match value {
        Value::Text(name) if name.trim().is_empty() => Err("a name cannot be empty".into()),
        Value::Text(name) if name.len() > limits::NAME_BYTES => {
            Err(format!("this name is too long: the limit is {} bytes", limits::NAME_BYTES))
        }
        Value::Text(name) => Ok(name.clone()),
        _ => Err(expected("a name in quotes", value)),
    }
}

/// A name or a list of them.
pub(crate) fn names(value: &Value) -> Result<Vec<Name>, String> {
    match value {
        Value::List(items) => items.iter().map(name).collect(),
        Value::Table(entries) if entries.is_empty() => Ok(Vec::new()),
        _ => Ok(vec![name(value)?]),
    }
}

/// One of a few fixed words.
pub(crate) fn word<T: Copy>(value: &Value, words: &[(&str, T)]) -> Result<T, String> {
    let known = || words.iter().map(|(word, _)| *word);
    let Some(typed) = value.as_str() else {
        return Err(expected(&format!("one of \"{}\"", known().collect::<Vec<_>>().join("\", \"")), value));
    };
    let found = words.iter().find(|(word, _)| *word == typed.trim());
    found.map(|(_, meaning)| *meaning).ok_or_else(|| unknown("value", typed, known()))
}

pub(crate) fn color(value: &Value) -> Result<Color, String> {
    let text = value.as_str().unwrap_or_default().trim();
    let digits: Option<Vec<u8>> =
        text.trim_start_matches('#').chars().map(|c| Some(c.to_digit(16)? as u8)).collect();
    match digits.unwrap_or_default()[..] {
        [r, g, b] => Ok([r * 17, g * 17, b * 17, 255]),
        ref digits if matches!(digits.len(), 6 | 8) => {
            Ok([0, 2, 4, 6].map(|at| digits.get(at..at + 2).map_or(255, |pair| pair[0] * 16 + pair[1])))
        }
        _ => Err(expected("a colour such as \"#ff8800\"", value)),
    }
}
