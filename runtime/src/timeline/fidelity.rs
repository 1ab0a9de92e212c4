//! Whether a replay is the run that was recorded.

use crc32fast::Hasher;

use super::difference::is_play;
use crate::save::Fingerprint;
use crate::{Event, EventKind, Value};

/// How a replay compares with the run that was recorded. A release keeps no old rules, so it may differ.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Fidelity {
    /// The same events, as far as it has been played.
    Same,
    /// Other events, first on this tick.
    DiffersAt(u64),
    /// The recording is of version 1, which holds nothing to tell by.
    Unknown,
}

/// Leaves out the words of errors and all that is nil, so that rewording and new fields change nothing.
pub(super) fn add(fingerprint: &mut Fingerprint, events: &[Event]) {
    for event in events.iter().filter(|event| is_play(event)) {
        let before = fingerprint.ticks.pop_if(|(tick, _)| *tick == event.tick);
        let mut sum = Hasher::new_with_initial(before.map_or(0, |(_, sum)| sum));
        sum.update(event.name().as_bytes());
        let is_error = matches!(event.kind, EventKind::ScriptError { .. });
        for (name, value) in event.fields().iter().filter(|(_, value)| !value.is_nil() && !is_error) {
            sum.update(name.as_bytes());
            add_value(&mut sum, value);
        }
        fingerprint.ticks.push((event.tick, sum.finalize()));
    }
}

fn add_value(sum: &mut Hasher, value: &Value) {
    match value {
        Value::Bool(truth) => sum.update(&[u8::from(*truth)]),
        Value::Int(number) => sum.update(&number.to_le_bytes()),
        // The bits of a NaN differ between processors.
        Value::Float(number) if !number.is_nan() => sum.update(&number.to_le_bytes()),
        Value::Text(text) => sum.update(text.as_bytes()),
        Value::Thing(id) => sum.update(&id.get().to_le_bytes()),
        Value::List(items) => items.iter().for_each(|item| add_value(sum, item)),
        _ => {
            value.entries().iter().flat_map(|(key, value)| [key, value]).for_each(|part| add_value(sum, part))
        }
    }
}

/// Compares the ticks up to `last`.
pub(super) fn compare(recorded: &Fingerprint, seen: &Fingerprint, last: u64) -> Fidelity {
    let [mut recorded, mut seen] =
        [recorded, seen].map(|run| run.ticks.iter().take_while(|(tick, _)| *tick <= last));
    loop {
        match (recorded.next(), seen.next()) {
            (None, None) => return Fidelity::Same,
            (then, now) if then == now => {}
            (then, now) => {
                return Fidelity::DiffersAt(
                    then.iter().chain(&now).map(|(tick, _)| *tick).min().unwrap_or(last),
                );
            }
        }
    }
}
