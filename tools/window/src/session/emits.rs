//! What the window makes of `emit`. It is read from the events, so it rewinds with them.

use trapline::{EventKind, Value, Vec2};

use super::clock::{seconds, ticks};
use super::stage::Stage;

const SHAKE: &str = "shake";
/// In units and seconds, where `data` gives none.
const USUAL_SHAKE: (f64, f64) = (0.1, 0.3);
const STRONGEST_SHAKE: f64 = 2.0;
const LONGEST_SHAKE: u32 = 10;
const CAPTION_SECONDS: u32 = 3;
const CAPTIONS: usize = 3;

/// How far the camera is thrown at this tick.
pub fn shake(stage: &Stage) -> Vec2 {
    let strengths =
        emits(stage, LONGEST_SHAKE).filter(|(_, name, _)| *name == SHAKE).map(|(age, _, data)| {
            let strength = data.get("strength").as_f64().unwrap_or(USUAL_SHAKE.0);
            let duration =
                data.get("duration").as_seconds().unwrap_or(USUAL_SHAKE.1).min(LONGEST_SHAKE.into());
            if age < duration { strength.min(STRONGEST_SHAKE) * (1.0 - age / duration) } else { 0.0 }
        });
    let tick = stage.tick() as f64;
    Vec2::new((tick * 2.1).sin(), (tick * 2.9).cos()) * strengths.fold(0.0, f64::max)
}

/// The last few emits other than shakes, oldest first.
pub fn captions(stage: &Stage) -> Vec<String> {
    let mut captions = Vec::new();
    for (_, name, data) in emits(stage, CAPTION_SECONDS).rev().filter(|(_, name, _)| *name != SHAKE) {
        let caption = match data {
            Value::Nil => name.to_owned(),
            Value::Text(text) => format!("{name}: {text}"),
            _ => format!("{name} {data}"),
        };
        if !captions.contains(&caption) {
            captions.insert(0, caption);
        }
        if captions.len() == CAPTIONS {
            break;
        }
    }
    captions
}

/// The age in seconds, the name and the data of each.
fn emits(stage: &Stage, within: u32) -> impl DoubleEndedIterator<Item = (f64, &str, &Value)> {
    stage.recent(ticks(within)).iter().filter_map(|event| match &event.kind {
        EventKind::Emit { name, data, .. } => Some((seconds(stage.tick() - event.tick), name.as_str(), data)),
        _ => None,
    })
}
