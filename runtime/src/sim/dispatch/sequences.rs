//! Starting a sequence, going on with it, and carrying it through a reload.

use std::sync::Arc;

use super::{Acting, Arguments, Function, Step, This, Until};
use crate::base::{Name, Origin, ThingId, Ticks, Value, same_after_edit};
use crate::content::{Entry, Script};
use crate::sim::rules::effects::{self, List, Pass};
use crate::sim::world::{Life, Next, Sequence, Timer};
use crate::sim::{Owner, Sim};
use crate::vocabulary::Hook;

/// A sequence, for people to read.
pub(crate) struct Waiting {
    pub function: Name,
    pub signal: Option<Name>,
    pub left: Option<Ticks>,
    pub is_paused: bool,
    /// From the innermost call out: its line, and its locals.
    pub frames: Vec<(Origin, Value)>,
}

/// How things stood when a function was called, which decides what becomes of it if it waits.
pub(super) enum Start<'a> {
    Call { was_dead: bool, was_spent: bool },
    Resume(Owner, &'a Sequence),
}

impl Sim {
    /// What belongs to an effect belongs to its source, or else to its target.
    fn effect_owner(&self, source: Option<ThingId>, target: Option<ThingId>) -> Owner {
        let can_own = |id: &ThingId| {
            self.world.is_alive(*id) || (self.world.exists(*id) && self.is_in(Step::Firing(*id)))
        };
        source.filter(can_own).or(target).map_or(Owner::World, Owner::Thing)
    }

    /// `effect` is the name of one, and whether it is an action.
    fn sequence(
        &self,
        next: Next,
        effect: Option<(&Name, bool)>,
        owner: Owner,
        after_death: bool,
    ) -> Sequence {
        let Acting { thing, source, version, secondary, .. } = self.acting();
        let is_firing = matches!(owner, Owner::Thing(id) if self.is_in(Step::Firing(id)));
        let (version, keeps_owner) = (version.unwrap_or(self.world.version()), after_death || is_firing);
        Sequence {
            next,
            effect: effect.map(|(name, _)| name.clone()),
            is_action: effect.is_some_and(|(_, is_action)| is_action),
            thing,
            source,
            version,
            secondary,
            signal: None,
            has_heard: false,
            paused: None,
            after_death,
            keeps_owner,
        }
    }

    /// A function has come to a `wait`.
    pub(super) fn begin_wait(
        &mut self,
        (this, target): (This, Option<ThingId>),
        function: Function,
        start: Start,
        (number, until): (u64, Until),
    ) -> Result<(), String> {
        let (owner, sequence) = match (start, this) {
            (Start::Resume(owner, sequence), _) => (owner, sequence.clone()),
            (_, This::Effect(effect)) => {
                let owner = self.effect_owner(effect.source, target);
                (
                    owner,
                    self.sequence(
                        Next::Lua(number),
                        Some((&effect.name, effect.is_action)),
                        owner,
                        self.is_dying(owner),
                    ),
                )
            }
            (Start::Call { was_dead, was_spent }, this) => {
                // The blow that kills is no part of the death.
                let sequence = self.sequence(
                    Next::Lua(number),
                    None,
                    this.owner(),
                    was_dead && !matches!(function, Function::Hook(Hook::OnDamaged)),
                );
                (this.owner(), Sequence { keeps_owner: sequence.keeps_owner || was_spent, ..sequence })
            }
        };
        if self.was_cancelled(owner, function.name()) {
            return Ok(());
        }
        self.world.wait(
            owner,
            function.name().into(),
            until.delay,
            Sequence { signal: until.signal, has_heard: false, ..sequence },
        )
    }

    fn is_dying(&self, owner: Owner) -> bool {
        matches!(owner, Owner::Thing(id) if self.world.life(id) == Life::Dead && self.is_in(Step::Firing(id)))
    }

    /// A list of `effects` has come to a `wait`, and is to go on from `line`.
    pub(in crate::sim) fn put_off_lines(
        &mut self,
        list: &List,
        line: usize,
        pass: Pass,
        delay: Ticks,
    ) -> Result<(), String> {
        let Pass { victim, who, first, scale } = pass;
        let (owner, effect, params) = match list {
            List::Own(owner) => (*owner, None, Value::Nil),
            List::Effect { name, params, is_action } => {
                (self.effect_owner(self.acting().source, victim), Some((name, *is_action)), params.clone())
            }
        };
        let sequence = self.sequence(
            Next::Lines { line: line as u32, victim, who, first, scale, params },
            effect,
            owner,
            self.is_dying(owner),
        );
        self.world.wait(owner, "effects".into(), Some(delay), sequence)
    }

    /// Lets each of these go on that still waits for its signal.
    pub(in crate::sim) fn wake(&mut self, waiting: Vec<(u64, Owner)>, data: &Value) {
        for which in waiting {
            let Some(mut timer) = self.world.take_waiting(which) else { continue };
            timer.data = data.clone();
            timer
                .sequence
                .iter_mut()
                .for_each(|sequence| (sequence.signal, sequence.has_heard) = (None, true));
            self.resume(timer);
        }
    }

    fn script_of_sequence(&mut self, owner: Owner, sequence: &Sequence) -> Option<Arc<Script>> {
        let Some(effect) = &sequence.effect else {
            return self.script_of(owner, |_| true).map(|(script, ..)| script);
        };
        self.world.find_effect(Some(sequence.version), effect, sequence.is_action)?.0.script.clone()
    }

    pub(super) fn resume(&mut self, timer: Timer) {
        let (owner, Some(sequence)) = (timer.owner, timer.sequence.as_deref()) else { return };
        let version = match &sequence.effect {
            Some(name) => self
                .world
                .find_effect(Some(sequence.version), name, sequence.is_action)
                .map(|(_, version)| version),
            None => self.version_of(owner),
        };
        let acting = Acting {
            thing: sequence.thing,
            source: sequence.source,
            version,
            secondary: sequence.secondary,
            ..Acting::default()
        };
        match sequence.next {
            Next::Lines { line, victim, who, first, scale, .. } => {
                let (list, pass) = (list_of(&timer), Pass { victim, who, first, scale });
                // What a firing began is still part of it, so that its owner stays for the next wait too.
                let step = if let (Owner::Thing(id), true) = (owner, sequence.keeps_owner) {
                    Step::Firing(id)
                } else {
                    Step::Effect
                };
                self.scope(|sim| {
                    sim.link(
                        step,
                        acting,
                        |_| Origin::default(),
                        |sim| effects::run_list(sim, &list, line as usize, pass),
                    )
                });
            }
            Next::Lua(number) => {
                let Some(script) = self.script_of_sequence(owner, sequence) else { return };
                if let Some(until) = self.rest(&script, &timer.function) {
                    return self.world.put_off(timer, until);
                }
                let heard = (sequence.has_heard || sequence.signal.is_some()).then_some(sequence.has_heard);
                let (function, arguments) =
                    (Function::Resume(&timer.function, number), Arguments::Heard(heard, &timer.data));
                self.run_from(
                    &script,
                    function,
                    This::Thing(ThingId::new(0)),
                    arguments,
                    acting,
                    Start::Resume(owner, sequence),
                );
            }
        }
    }

    fn version_of(&self, owner: Owner) -> Option<crate::sim::Version> {
        match owner {
            Owner::Thing(id) => self.world.version_of(id),
            Owner::Status(which) => self.world.with_status(which, |status| status.version),
            Owner::World => None,
        }
    }

    /// The `effects` that each sequence of lines is in, by the number of its timer.
    pub(in crate::sim) fn lists_under_way(&self) -> Vec<(u64, Arc<[Entry]>)> {
        let of_lines = self
            .world
            .sequences(None)
            .filter(|(_, timer)| timer.sequence.as_ref().is_some_and(|sequence| sequence.number().is_none()));
        of_lines.filter_map(|(number, timer)| Some((number, self.entries_of(timer)?))).collect()
    }

    fn entries_of(&self, timer: &Timer) -> Option<Arc<[Entry]>> {
        effects::entries(self, &list_of(timer), timer.sequence.as_ref().map(|sequence| sequence.version))
    }

    /// After a reload: has each sequence of `lists` follow its wait, and starts again those that cannot.
    /// `in_lua` are the hooks that cannot, each with the reason.
    pub(in crate::sim) fn carry_sequences(
        &mut self,
        lists: Vec<(u64, Arc<[Entry]>)>,
        in_lua: Vec<(u64, String)>,
    ) {
        let (lists, in_lua) =
            (std::collections::BTreeMap::from_iter(lists), std::collections::BTreeMap::from_iter(in_lua));
        let steps = |entries: &[Entry]| {
            Vec::from_iter(entries.iter().map(|entry| (entry.verb.name(), format!("{:?}", entry.verb))))
        };
        let all = Vec::from_iter(self.world.sequences(None).map(|(number, timer)| (number, timer.clone())));
        let mut restarts = Vec::new();
        for (number, timer) in all {
            let (which, Some(sequence)) = ((number, timer.owner), timer.sequence.as_deref()) else {
                continue;
            };
            let lost = match (&sequence.next, lists.get(&number)) {
                (&Next::Lines { line, .. }, Some(old)) => {
                    let Some((wait, new)) = (line as usize).checked_sub(1).zip(self.entries_of(&timer))
                    else {
                        continue;
                    };
                    let moved = same_after_edit(&steps(old), &steps(&new), wait);
                    self.world.set_next_line(which, moved.map_or(0, |wait| wait as u32 + 1));
                    old.get(wait)
                        .filter(|_| moved.is_none())
                        .map(|entry| (entry.origin.clone(), "the `wait` that it was in is gone".to_string()))
                }
                (Next::Lua(number), _) => in_lua.get(number).map(|reason| {
                    let script = self.script_of_sequence(timer.owner, sequence);
                    (
                        script.map_or_else(Origin::default, |script| {
                            self.function_origin(None, &script, &timer.function)
                        }),
                        reason.clone(),
                    )
                }),
                _ => None,
            };
            if let Some((origin, reason)) = lost {
                self.warn(
                    origin,
                    &format!("restart {}", timer.function),
                    format!("`{}` starts again from the top: {reason}", timer.function),
                );
                restarts.push(which);
            }
        }
        for which in restarts {
            self.world.take_waiting(which).into_iter().for_each(|timer| self.resume(timer));
        }
    }

    /// In the order in which their waits began.
    pub fn waiting(&self, owner: Owner) -> Vec<Waiting> {
        let describe = |(_, timer): (u64, &Timer)| {
            let sequence = timer.sequence.as_deref()?;
            let frames = match sequence.next {
                Next::Lua(number) => self.scripts().inspect_sequence(number),
                Next::Lines { line, victim, .. } => {
                    let wait = self.entries_of(timer)?.get((line as usize).saturating_sub(1))?.origin.clone();
                    vec![(wait, Value::table([("target", victim)]))]
                }
            };
            let (function, signal, is_paused) =
                (timer.function.clone(), sequence.signal.clone(), sequence.paused.is_some());
            Some(Waiting { function, signal, left: timer.left(self.world.tick()), is_paused, frames })
        };
        self.world.sequences(Some(owner)).filter_map(describe).collect()
    }
}

fn list_of(timer: &Timer) -> List {
    match timer.sequence.as_deref() {
        Some(Sequence { effect: Some(name), is_action, next: Next::Lines { params, .. }, .. }) => {
            List::Effect { name: name.clone(), params: params.clone(), is_action: *is_action }
        }
        _ => List::Own(timer.owner),
    }
}
