//! Whole numbers on the command line, refused in words that say what to type.

use trapline::{TICKS_PER_SECOND, Value};

pub fn ticks(text: &str) -> Result<u64, String> {
    text.parse().map_err(|_| match Value::from(text).as_seconds() {
        Some(seconds) => {
            format!("this counts ticks; for {text}, write {:.0}", seconds * TICKS_PER_SECOND as f64)
        }
        None => format!("expected a whole number of ticks; there are {TICKS_PER_SECOND} in a second"),
    })
}

pub fn seeds(text: &str) -> Result<u64, String> {
    let count = text.parse().ok().filter(|&count| count > 0);
    count.ok_or_else(|| "expected how many seeds to run, as a whole number from 1 up".into())
}
