//! The one clock, and durations as designers write them.

use super::limits;

/// Ticks in a second of game time.
pub const TICKS_PER_SECOND: u32 = 60;

/// A moment or a length of time, in ticks.
pub(crate) type Ticks = u64;

pub(crate) const RATE: f64 = TICKS_PER_SECOND as f64;

pub(crate) fn seconds(ticks: Ticks) -> f64 {
    ticks as f64 / RATE
}

pub(crate) fn from_seconds(seconds: f64) -> Result<Ticks, String> {
    round(seconds * RATE)
}

/// Reads `"5s"`, `"1.5 s"`, `"250ms"`, `"2min"`, `"5t"` and their spelt-out forms.
pub(crate) fn parse(text: &str) -> Result<Ticks, String> {
    let text = text.trim();
    let number = text.trim_end_matches(|c: char| c.is_alphabetic());
    let (number, unit) = (number.trim(), text[number.len()..].to_lowercase());
    if number.contains(',') {
        let (point, joined) = (text.replace(',', "."), text.replace(',', ""));
        return Err(format!("the comma in \"{text}\" is ambiguous; write \"{point}\" or \"{joined}\""));
    }
    let Ok(count) = number.parse::<f64>() else {
        return Err(format!(
            "\"{text}\" is not a duration; write a number and a unit, such as \"1.5s\" or \"250ms\""
        ));
    };
    round(match unit.as_str() {
        _ if let Some(ticks) = ticks_in(count, &unit) => ticks,
        "" if count == 0.0 => 0.0,
        "" => return Err(needs_unit(number)),
        "m" => {
            return Err(format!(
                "the unit of \"{text}\" is ambiguous; write \"{number}ms\" or \"{number}min\""
            ));
        }
        _ => {
            return Err(format!(
                "unknown unit in the duration \"{text}\"; use `ms`, `s`, `min` or `t` (ticks)"
            ));
        }
    })
}

/// `count` of a unit of time, unrounded.
pub(crate) fn ticks_in(count: f64, unit: &str) -> Option<f64> {
    Some(match unit.to_lowercase().as_str() {
        "t" | "tick" | "ticks" => count,
        "ms" | "msec" | "millisecond" | "milliseconds" => count * RATE / 1000.0,
        "s" | "sec" | "secs" | "second" | "seconds" => count * RATE,
        "min" | "mins" | "minute" | "minutes" => count * RATE * 60.0,
        "h" | "hour" | "hours" => count * RATE * 3600.0,
        _ => return None,
    })
}

pub(crate) fn needs_unit(number: impl std::fmt::Display) -> String {
    format!("a duration needs a unit: write \"{number}ms\" or \"{number}s\"")
}

fn round(ticks: f64) -> Result<Ticks, String> {
    if !ticks.is_finite() {
        Err("a duration must be a finite number; leave it out for no end".into())
    } else if ticks < 0.0 {
        Err("a duration cannot be negative".into())
    } else if ticks > limits::DURATION_TICKS as f64 {
        Err("a duration can be a year at most; leave it out for no end".into())
    } else if ticks == 0.0 {
        Ok(0)
    } else {
        Ok((ticks.round() as Ticks).max(1))
    }
}

#[cfg(test)]
mod tests {
    use super::parse;

    #[test]
    fn reads_durations_as_people_type_them() {
        let forms = [("5s", 300), ("1.5 s", 90), ("250ms", 15), ("2min", 7200), ("5t", 5), ("1 S", 60)];
        for (text, ticks) in forms.into_iter().chain([("10 seconds", 600), ("1ms", 1), ("0", 0), (".5s", 30)])
        {
            assert_eq!(parse(text), Ok(ticks), "{text}");
        }
    }

    #[test]
    fn names_the_cause_of_a_refusal() {
        for (text, cause) in
            [("1,5s", "comma"), ("500", "500ms"), ("-1s", "negative"), ("2m", "2min"), ("é", "unit")]
        {
            assert!(parse(text).unwrap_err().contains(cause), "{text}");
        }
    }
}
