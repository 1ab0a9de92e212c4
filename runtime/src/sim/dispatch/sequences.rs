//! Starting a sequence, and going on with it.

use std::sync::Arc;

use super::{Acting, Arguments, ChainStep, Function, This, Until};
use crate::base::{Name, Origin, ThingId, Ticks, Value};
use crate::content::{Entry, Script};
use crate::sim::rules::effects::{self, List, Pass};
use crate::sim::world::{Life, Next, Sequence, Timer};
use crate::sim::{Owner, Sim};

/// A sequence, for people to read.
pub(crate) struct SequenceView {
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

impl Start<'_> {
    /// The owner, if it is to stay for the waits that this call begins.
    pub fn keeps(&self, this: This) -> Option<Owner> {
        match *self {
            Self::Call { was_dead, was_spent } => (was_dead || was_spent).then(|| this.owner()),
            Self::Resume(owner, sequence) => sequence.keeps_owner.then_some(owner),
        }
    }
}

impl Sim {
    /// What belongs to an effect belongs to its source, or else to its target. A dead source has what its own
    /// firing begins, and what no living target can.
    fn effect_owner(&self, source: Option<ThingId>, target: Option<ThingId>) -> Owner {
        let has_target = target.is_some_and(|id| self.world.is_alive(id));
        let stays = |id| self.world.exists(id) && self.keeps(id) && (self.is_in_firing(id) || !has_target);
        let can_own = |&id: &ThingId| self.world.is_alive(id) || stays(id);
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
        let is_kept = matches!(owner, Owner::Thing(id) if self.keeps(id));
        let (version, keeps_owner) = (version.unwrap_or(self.world.version()), after_death || is_kept);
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
            (Start::Call { was_dead, .. }, this) => {
                (this.owner(), self.sequence(Next::Lua(number), None, this.owner(), was_dead))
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
        matches!(owner, Owner::Thing(id) if self.world.life(id) == Life::Dead && self.keeps(id))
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
            // The sender may be the same kind of tile, at another tile.
            let tile = self.world.tile_under(which.1);
            let Some(mut timer) = self.world.take_waiting(which) else { continue };
            timer.data = data.clone();
            if let Some(sequence) = &mut timer.sequence {
                (sequence.signal, sequence.has_heard) = (None, true);
            }
            self.resume(timer);
            self.world.return_to_tile(which.1, tile);
        }
    }

    pub(super) fn script_of_sequence(&self, owner: Owner, sequence: &Sequence) -> Option<Arc<Script>> {
        let Some(effect) = &sequence.effect else {
            return self.world.script_of(owner);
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
                let go_on = |sim: &mut Sim| {
                    // Its owner stays for the next wait too.
                    if sequence.keeps_owner {
                        sim.keep(owner);
                    }
                    effects::run_list(sim, &list, line as usize, pass)
                };
                self.scope(|sim| sim.link(ChainStep::Effect, acting, |_| Origin::default(), go_on));
            }
            Next::Lua(number) => {
                let Some(script) = self.script_of_sequence(owner, sequence) else { return };
                if let Some(until) = self.rested_until(&script, &timer.function) {
                    return self.world.put_off(timer, until);
                }
                let heard = (sequence.has_heard || sequence.signal.is_some()).then_some(sequence.has_heard);
                let (function, arguments) =
                    (Function::Resume(&timer.function, number), Arguments::Heard(heard, &timer.data));
                self.run_from(
                    &script,
                    function,
                    This::Resumed,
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

    pub(super) fn entries_of(&self, timer: &Timer) -> Option<Arc<[Entry]>> {
        effects::entries(self, &list_of(timer), timer.sequence.as_ref().map(|sequence| sequence.version))
    }

    /// In the order in which their waits began.
    pub fn waiting(&self, owner: Owner) -> Vec<SequenceView> {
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
            Some(SequenceView { function, signal, left: timer.left(self.world.tick()), is_paused, frames })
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
