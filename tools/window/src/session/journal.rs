use std::collections::HashMap;

use trapline::{Event, EventKind, Name, ThingId, Value};

use super::stage::Stage;

/// What the timeline shows of an event, each in a lane of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    Firing,
    Damage,
    Reload,
}

/// An index of the stage's events, kept up as they come so that no frame reads them all.
#[derive(Default)]
pub struct Journal {
    pub marks: Vec<(u64, Mark)>,
    /// Indexes of the events that pass the filter.
    pub rows: Vec<usize>,
    /// The tick, the thing and its killer.
    deaths: Vec<(u64, ThingId, Option<ThingId>)>,
    /// They outlast the things.
    names: HashMap<ThingId, Name>,
    filter: String,
    read: usize,
    /// The revision and the first tick of the events that were read.
    source: Option<(u64, u64)>,
}

impl Journal {
    pub fn update(&mut self, stage: &Stage) {
        let events = stage.events();
        let source =
            Some((stage.run().map_or(0, |run| run.revision), events.first().map_or(0, |event| event.tick)));
        if source != self.source || events.len() < self.read {
            (self.source, self.read) = (source, 0);
            self.marks.clear();
            self.rows.clear();
            self.deaths.clear();
            let things = stage.game().into_iter().flat_map(|game| game.things());
            self.names.extend(things.map(|thing| (thing.id(), thing.name())));
        }
        for (index, event) in events.iter().enumerate().skip(self.read) {
            // No event says when a kind of tile comes into the world.
            if let EventKind::Entered { thing, .. }
            | EventKind::Skipped { thing, .. }
            | EventKind::Triggered { thing, .. } = event.kind
            {
                self.names
                    .extend(stage.game().and_then(|game| game.name_of(thing)).map(|name| (thing, name)));
            }
            self.index(event);
            if self.passes(event) {
                self.rows.push(index);
            }
        }
        self.read = events.len();
    }

    fn index(&mut self, event: &Event) {
        let mark = match &event.kind {
            EventKind::Triggered { .. } => Mark::Firing,
            EventKind::Damaged { .. } => Mark::Damage,
            EventKind::Reloaded { .. } => Mark::Reload,
            EventKind::Spawned { thing, name, .. } => {
                self.names.insert(*thing, name.clone());
                return;
            }
            EventKind::Died { target, source, .. } => {
                return self.deaths.push((event.tick, *target, *source));
            }
            _ => return,
        };
        if !self.marks.iter().rev().take(3).any(|&old| old == (event.tick, mark)) {
            self.marks.push((event.tick, mark));
        }
    }

    /// Starts on another game's events.
    pub fn reset(&mut self) {
        *self = Self { filter: std::mem::take(&mut self.filter), ..Self::default() };
    }

    /// Keeps the rows that have every word of `filter`, and none of those that start with `-`.
    pub fn set_filter(&mut self, filter: &str, stage: &Stage) {
        let filter = filter.to_lowercase();
        if filter != self.filter {
            (self.filter, self.source) = (filter, None);
            self.update(stage);
        }
    }

    fn passes(&self, event: &Event) -> bool {
        if self.filter.is_empty() {
            return true;
        }
        let line = format!("{} {}", event.name(), self.details(event)).to_lowercase();
        self.filter.split_whitespace().all(|word| match word.strip_prefix('-') {
            Some(word) => word.is_empty() || !has_word(&line, word),
            None => has_word(&line, word),
        })
    }

    /// Such as `goblin#4`.
    pub fn name(&self, thing: ThingId) -> String {
        format!("{}{thing}", self.names.get(&thing).map_or("", Name::as_str))
    }

    /// An event's fields on one line, with things by name.
    pub fn details(&self, event: &Event) -> String {
        let fields = event.fields();
        let field = |name: &str| fields.iter().find(|(key, _)| *key == name).map(|(_, value)| value);
        let own_name = field("thing").and_then(|thing| self.names.get(&thing.as_thing()?));
        let parts = fields.iter().filter_map(|(key, value)| {
            Some(match (*key, value) {
                (_, Value::Nil) | ("line", _) => return None,
                ("file", Value::Text(file)) => format!("({file}:{})", field("line")?),
                ("name", Value::Text(name)) if Some(name) == own_name => return None,
                ("source", Value::Thing(thing)) => format!("by {}", self.name(*thing)),
                (_, Value::Thing(thing)) => self.name(*thing),
                ("name" | "key" | "reason" | "message" | "damage_type", Value::Text(text)) => {
                    text.to_string()
                }
                (_, Value::Float(number)) => format!("{key} {}", super::number(*number)),
                _ => format!("{key} {value}"),
            })
        });
        trapline::printable(&parts.collect::<Vec<_>>().join(" ")).replace('\n', " ")
    }

    /// The tick and the killer of the last death of `thing` up to `now`.
    pub fn death(&self, thing: ThingId, now: u64) -> Option<(u64, Option<ThingId>)> {
        let death = self.deaths.iter().rev().find(|&&(tick, dead, _)| dead == thing && tick <= now);
        death.map(|&(tick, _, killer)| (tick, killer))
    }
}

/// Whether `word` is in `line`; `#1` is not in `#12`.
fn has_word(line: &str, word: &str) -> bool {
    let whole =
        |at: usize| !word.contains('#') || !line[at + word.len()..].starts_with(|c: char| c.is_ascii_digit());
    line.match_indices(word).any(|(at, _)| whole(at) || word.ends_with('#'))
}
