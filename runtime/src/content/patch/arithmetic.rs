//! `times` and `plus`, on numbers, percentages and durations. The result is written as what it came from was.

use super::forms::{self, may_be};
use crate::base::{Value, time};
use crate::vocabulary::{Form, scalar};

/// A number with what follows it in a text: `%` or a unit of time.
struct Quantity<'v> {
    count: f64,
    unit: &'v str,
}

impl<'v> Quantity<'v> {
    fn of(value: &'v Value) -> Option<Self> {
        let Some(text) = value.as_str().map(str::trim) else {
            return Some(Self { count: value.as_f64()?, unit: "" });
        };
        let number = text.trim_end_matches(|c: char| c.is_alphabetic() || c == '%');
        let it = Self { count: number.trim().parse().ok()?, unit: &text[number.len()..] };
        (it.unit == "%" || it.ticks().is_some() || text == "0").then_some(it)
    }

    /// In one of its unit.
    fn ticks(&self) -> Option<f64> {
        time::ticks_in(1.0, self.unit)
    }
}

/// A cause follows the key's name.
pub(super) fn apply(operator: &str, old: &Value, operand: &Value, form: Form) -> Result<Value, String> {
    if let Value::List(parts) = old {
        // Both ends of a range, or both sides of a size.
        let each = parts.iter().enumerate().map(|(nth, part)| match operand {
            Value::List(own) if own.len() == parts.len() => {
                apply(operator, part, &own[nth], forms::item(form))
            }
            _ => apply(operator, part, operand, forms::item(form)),
        });
        return each.collect::<Result<Vec<_>, _>>().map(Value::list);
    }
    let degrees =
        may_be(form, |form| matches!(form, Form::Degrees)).then(|| scalar::facing(old).ok()).flatten();
    let Some(mut own) = degrees.map(|count| Quantity { count, unit: "" }).or_else(|| Quantity::of(old))
    else {
        let advice =
            if matches!(old, Value::Table(_)) { "name one of its keys" } else { "write the value itself" };
        let found = scalar::expected("a number or a duration", old);
        return Err(format!(": {found}, so `{operator}` cannot change it; {advice}"));
    };
    let refuse = |cause: String| format!(": `{operator}`: {cause}");
    if operator == "times" {
        own.count *= scalar::signed(operand, f64::MAX).map_err(refuse)?;
    } else {
        own = sum(own, operand, form).map_err(refuse)?;
    }
    // Fifteen digits leave out what binary fractions add: 0.1 times 3 is 0.3.
    let count = format!("{:.14e}", own.count).parse().unwrap_or(own.count) + 0.0;
    Ok(match old {
        _ if !own.unit.is_empty() => format!("{count}{}", own.unit).into(),
        _ if may_be(form, |form| matches!(form, Form::Whole | Form::Count)) => Value::number(count.round()),
        Value::Float(_) => Value::Float(count),
        _ => Value::number(count),
    })
}

fn sum<'v>(own: Quantity<'v>, operand: &'v Value, form: Form) -> Result<Quantity<'v>, String> {
    let is_time = own.ticks().is_some() || may_be(form, |form| matches!(form, Form::Duration | Form::Span));
    let wanted = match own.unit {
        _ if is_time => "a duration such as \"0.5s\"",
        "%" => "a percentage such as \"5%\"",
        _ => "a number",
    };
    let mismatch = || scalar::expected(wanted, operand);
    let more = Quantity::of(operand).filter(|more| more.count.is_finite()).ok_or_else(mismatch)?;
    let is_share = matches!(form, Form::Share);
    let count = match (own.ticks(), more.ticks()) {
        _ if more.count == 0.0 => 0.0,
        (Some(own), Some(theirs)) => more.count * theirs / own,
        _ if is_time && more.ticks().is_none() => return Err(mismatch()),
        _ if own.unit == more.unit => more.count,
        // Nothing has no unit.
        _ if own.count == 0.0 && own.unit.is_empty() => return Ok(more),
        (None, None) if is_share && own.unit == "%" => more.count * 100.0,
        (None, None) if is_share => more.count / 100.0,
        _ => return Err(mismatch()),
    };
    Ok(Quantity { count: own.count + count, ..own })
}
