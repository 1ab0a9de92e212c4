//! What is under way across ticks: a hook in a `wait`, or the `effects` after a `wait` line. Each is a timer.

use super::timers::{NEVER, Timer};
use super::{Life, Owner, Swap, Version, World};
use crate::base::{Name, Origin, ThingId, Ticks};
use crate::content::Fate;
use crate::save::current as stored;

#[derive(Clone)]
pub(in crate::sim) struct Sequence {
    pub next: Next,
    /// What it belongs to, if that is an `[effect.NAME]` or an action.
    pub effect: Option<Name>,
    pub is_action: bool,
    /// How it acts.
    pub thing: Option<ThingId>,
    pub source: Option<ThingId>,
    pub version: Version,
    pub secondary: bool,
    /// The signal that ends the wait early, and whether that has come.
    pub signal: Option<Name>,
    pub has_heard: bool,
    /// The ticks that are left, while its owner lies dead.
    pub paused: Option<Ticks>,
    /// It began in a death, or in a firing, which its owner stays for.
    pub after_death: bool,
    pub keeps_owner: bool,
}

#[derive(Clone)]
pub(in crate::sim) enum Next {
    /// The number by which the scripts know it.
    Lua(u64),
    /// From this line on. The others are as in `Pass`.
    Lines {
        line: u32,
        victim: Option<ThingId>,
        who: Option<ThingId>,
        first: bool,
        scale: f64,
        params: crate::base::Value,
    },
}

stored_as!(Sequence => stored::Sequence { next, effect, is_action, thing, source, version, secondary, signal, has_heard, paused, after_death, keeps_owner });
stored_as!(enum Next => stored::Next { Lua(number), Lines { line, victim, who, first, scale, params } });

impl Sequence {
    pub fn number(&self) -> Option<u64> {
        if let Next::Lua(number) = self.next { Some(number) } else { None }
    }

    pub(super) fn visit_things(&self, visit: &mut dyn FnMut(ThingId)) {
        [self.thing, self.source].into_iter().flatten().for_each(&mut *visit);
        if let Next::Lines { victim, who, params, .. } = &self.next {
            [*victim, *who].into_iter().flatten().for_each(&mut *visit);
            params.visit_things(&mut |id| visit(id));
        }
    }
}

impl World {
    pub fn new_sequence_number(&mut self) -> u64 {
        self.last_sequence += 1;
        self.last_sequence
    }

    /// In the order in which their waits began.
    pub fn sequence_numbers(&self) -> impl Iterator<Item = u64> {
        self.timers.all().filter_map(|timer| timer.sequence.as_ref()?.number())
    }

    /// Has `function` go on after `delay`, as `after` would call it.
    pub(in crate::sim) fn wait(
        &mut self,
        owner: Owner,
        function: Name,
        delay: Option<Ticks>,
        sequence: Sequence,
    ) -> Result<(), String> {
        let due = delay.map_or(NEVER, |delay| self.now() + delay.max(1));
        self.start_timer(Timer {
            owner,
            due,
            function,
            data: Default::default(),
            sequence: Some(Box::new(sequence)),
            tile: self.tile_under(owner),
        })?;
        if let Owner::Thing(id) = owner {
            if self.life(id) == Life::Dead {
                self.follow_life(id);
            }
            self.consider_leaving(id);
        }
        Ok(())
    }

    /// A death ends its sequences, or pauses them if it stays. A revival lets them go on.
    pub(super) fn follow_life(&mut self, id: ThingId) {
        let (is_dead, now) = (self.life(id) == Life::Dead, self.now());
        let changes =
            |sequence: &Sequence| if is_dead { !sequence.after_death } else { sequence.paused.is_some() };
        let stays = self.def(id).is_some_and(|def| def.when_dead == Fate::Stay);
        for mut timer in self
            .timers
            .take_where(Owner::Thing(id), |_, timer| timer.sequence.as_deref().is_some_and(changes))
        {
            let Some(sequence) = timer.sequence.as_mut().filter(|_| stays || !is_dead) else { continue };
            if is_dead {
                sequence.paused.get_or_insert(if timer.due == NEVER {
                    NEVER
                } else {
                    timer.due.saturating_sub(now)
                });
                timer.due = NEVER;
            } else {
                timer.due = now.saturating_add(sequence.paused.take().unwrap_or(0));
            }
            self.timers.add(timer);
        }
    }

    /// Whether it has a sequence that it stays for.
    pub(in crate::sim) fn is_kept(&self, id: ThingId) -> bool {
        let mut sequences =
            self.sequences(Some(Owner::Thing(id))).filter_map(|(_, timer)| timer.sequence.as_ref());
        sequences.any(|sequence| sequence.keeps_owner)
    }

    /// Of a thing that is ready to go.
    pub(super) fn end_idle_sequences(&mut self, id: ThingId) {
        self.timers.take_where(Owner::Thing(id), |_, timer| {
            timer.sequence.as_ref().is_some_and(|sequence| !sequence.keeps_owner)
        });
    }
}

impl Swap<'_> {
    /// Points the sequences of effects and actions at the new content, and gives the heading, name and place of
    /// each that it lacks. Those stay with the last version that had it.
    pub fn follow_effects(&mut self) -> Vec<(&'static str, Name, Origin)> {
        let (mut timers, mut deleted) = (std::mem::take(&mut self.0.timers), Vec::new());
        for sequence in timers.sequences_mut() {
            let Some(name) = &sequence.effect else { continue };
            match self.0.find_effect(Some(sequence.version), name, sequence.is_action) {
                Some((_, version)) if version == self.0.version() => sequence.version = version,
                Some((def, _)) => deleted.push((
                    if sequence.is_action { "action" } else { "effect" },
                    name.clone(),
                    def.origin.clone(),
                )),
                None => {}
            }
        }
        self.0.timers = timers;
        deleted
    }
}
