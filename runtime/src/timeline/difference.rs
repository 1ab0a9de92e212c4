use crate::{Event, EventKind};

/// Where two runs part. Files, lines, reloads and warnings are not compared.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Difference {
    /// The earlier of the two events' ticks.
    pub tick: u64,
    /// The old run's event; none if it had no more.
    pub old: Option<Event>,
    /// The new run's.
    pub new: Option<Event>,
}

pub(super) fn is_play(event: &Event) -> bool {
    !matches!(
        event.kind,
        EventKind::Reloaded { .. } | EventKind::ReloadFailed { .. } | EventKind::Warning { .. }
    )
}

impl Difference {
    pub(super) fn first(old: impl Iterator<Item = Event>, new: impl Iterator<Item = Event>) -> Option<Self> {
        let gist = |event: &Event| {
            let mut fields = event.fields();
            fields.retain(|(name, _)| !matches!(*name, "file" | "line"));
            // Through JSON, so that a NaN in a signal's data equals itself.
            (event.tick, event.name(), fields.iter().map(|(_, value)| value.json()).collect::<Vec<_>>())
        };
        let (mut old, mut new) = (old.filter(is_play), new.filter(is_play));
        loop {
            let (old, new) = (old.next(), new.next());
            let tick = old.iter().chain(&new).map(|event| event.tick).min()?;
            if old != new && old.as_ref().map(gist) != new.as_ref().map(gist) {
                return Some(Self { tick, old, new });
            }
        }
    }
}
