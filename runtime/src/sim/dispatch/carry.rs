//! Carrying sequences through a reload.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::base::{Origin, same_after_edit};
use crate::content::{Entry, Script};
use crate::sim::Sim;
use crate::sim::world::{Next, Timer};

/// What a sequence was running before the reload.
pub(in crate::sim) enum Running {
    Lines(Arc<[Entry]>),
    Script(Arc<Script>),
}

impl Sim {
    /// By the number of each sequence's timer.
    pub(in crate::sim) fn sequences_running(&self) -> BTreeMap<u64, Running> {
        let running = |timer: &Timer| {
            let sequence = timer.sequence.as_deref()?;
            match sequence.next {
                Next::Lines { .. } => self.entries_of(timer).map(Running::Lines),
                Next::Lua(_) => self.script_of_sequence(timer.owner, sequence).map(Running::Script),
            }
        };
        self.world.sequences(None).filter_map(|(number, timer)| Some((number, running(timer)?))).collect()
    }

    /// Has each sequence follow its wait into the new content, and starts again those that cannot.
    /// `lost_in_lua` are those whose calls Lua could not rebuild, each with the reason.
    pub(in crate::sim) fn carry_sequences(
        &mut self,
        before: BTreeMap<u64, Running>,
        lost_in_lua: Vec<(u64, String)>,
    ) {
        let (mut lost_in_lua, mut restarts) = (BTreeMap::from_iter(lost_in_lua), Vec::new());
        let all = Vec::from_iter(self.world.sequences(None).map(|(number, timer)| (number, timer.clone())));
        for (number, timer) in all {
            let lost = match (timer.sequence.as_ref().map(|sequence| &sequence.next), before.get(&number)) {
                (Some(&Next::Lines { line, .. }), Some(Running::Lines(old))) => {
                    self.follow_lines((number, &timer), line, old)
                }
                (Some(&Next::Lua(in_lua)), Some(Running::Script(old))) => {
                    self.follow_script((in_lua, &timer), old, lost_in_lua.remove(&in_lua))
                }
                _ => None,
            };
            if let Some((origin, fate)) = lost {
                let function = &timer.function;
                self.warn(origin, &format!("restart {function}"), format!("`{function}` {fate}"));
                restarts.push((number, timer.owner));
            }
        }
        for which in restarts {
            if let Some(timer) = self.world.take_waiting(which) {
                self.resume(timer);
            }
        }
    }

    /// Says what becomes of the sequence, if it cannot go on.
    fn follow_lines(
        &mut self,
        (number, timer): (u64, &Timer),
        line: u32,
        old: &[Entry],
    ) -> Option<(Origin, String)> {
        let steps = |entries: &[Entry]| {
            Vec::from_iter(entries.iter().map(|entry| (entry.verb.name(), format!("{:?}", entry.verb))))
        };
        let (wait, new) = (line as usize).checked_sub(1).zip(self.entries_of(timer))?;
        let moved = same_after_edit(&steps(old), &steps(&new), wait);
        self.world.set_next_line((number, timer.owner), moved.map_or(0, |wait| wait as u32 + 1));
        let gone = old.get(wait).filter(|_| moved.is_none())?;
        Some((gone.origin.clone(), "starts again from the top: the `wait` that it was in is gone".into()))
    }

    /// As [`follow_lines`](Self::follow_lines). Lua has already followed an edit within the file.
    fn follow_script(
        &self,
        (in_lua, timer): (u64, &Timer),
        old: &Script,
        lost: Option<String>,
    ) -> Option<(Origin, String)> {
        let new = self.script_of_sequence(timer.owner, timer.sequence.as_deref()?);
        let reason = match &new {
            Some(new) if new.path == old.path => lost?,
            Some(new) => format!("its script is now {}", new.path),
            None => "it no longer has a script".into(),
        };
        self.scripts().drop_frames(in_lua);
        Some(match new.filter(|new| new.facts.function(&timer.function).is_some()) {
            Some(new) => (
                self.function_origin(None, &new, &timer.function),
                format!("starts again from the top: {reason}"),
            ),
            None => (
                Origin { file: old.path.clone(), line: 1 },
                "ends in mid-wait, as that function is gone".into(),
            ),
        })
    }
}
