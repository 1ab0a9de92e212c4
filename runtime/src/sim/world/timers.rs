//! Lua's `after`, and the waits of sequences. A timer holds a function's name, so that it survives reloads and saves.

use std::collections::{BTreeMap, BTreeSet};

use super::renames::Rename;
use super::{Def, Next, Sequence, StatusRef, World};
use crate::base::{Name, ThingId, Ticks, Value, Vec2, limits};
use crate::save::current as stored;
use crate::vocabulary::{Hook, Section};

/// When a timer is due that only a signal or a revival can set off.
pub(super) const NEVER: Ticks = Ticks::MAX;

/// What a hook, a timer or a `state` belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Owner {
    World,
    Thing(ThingId),
    Status(StatusRef),
}

#[derive(Default)]
pub(super) struct Timers {
    started: u64,
    /// Of all their `data`.
    weight: usize,
    /// By tick, then in the order in which they were started.
    queue: BTreeMap<(Ticks, u64), Owner>,
    by_owner: BTreeMap<Owner, BTreeMap<u64, Timer>>,
    /// The sequences that wait for each signal.
    awaited: BTreeMap<Name, BTreeSet<(u64, Owner)>>,
    /// Whose `on_tick` is in a wait, and whose has been since the last tick began.
    ticking: BTreeSet<Owner>,
    have_ticked: Vec<Owner>,
}

#[derive(Clone)]
pub(in crate::sim) struct Timer {
    pub owner: Owner,
    pub(super) due: Ticks,
    pub function: Name,
    pub data: Value,
    /// It goes on with `function`, rather than calling it.
    pub sequence: Option<Box<Sequence>>,
    /// For a kind of tile, which is one thing: the tile that it stood for as the timer began.
    pub(super) tile: Option<Vec2>,
}

impl Timer {
    pub fn left(&self, tick: Ticks) -> Option<Ticks> {
        let paused = self.sequence.as_ref().and_then(|sequence| sequence.paused);
        if paused.unwrap_or(self.due) == NEVER {
            None
        } else {
            paused.or(Some(self.due.saturating_sub(tick)))
        }
    }

    fn signal(&self) -> Option<&Name> {
        self.sequence.as_ref().filter(|sequence| sequence.paused.is_none())?.signal.as_ref()
    }

    fn is_in_on_tick(&self) -> bool {
        self.sequence.is_some() && self.function == Hook::OnTick.name()
    }
}

stored_as!(enum Owner => stored::Owner { World, Thing(id), Status(status) });
stored_as!(Timer => stored::Timer { owner, due, function, data, sequence, tile });

impl Timers {
    pub fn rename(&mut self, rename: Rename) {
        for sequence in self.sequences_mut() {
            let section = if sequence.is_action { Section::Action } else { Section::Effect };
            if let Some(name) = &mut sequence.effect {
                rename(section, name);
            }
        }
    }

    fn all_mut(&mut self) -> impl Iterator<Item = &mut Timer> {
        self.by_owner.values_mut().flat_map(BTreeMap::values_mut)
    }

    /// For changes that no index depends on.
    pub fn sequences_mut(&mut self) -> impl Iterator<Item = &mut Sequence> {
        self.all_mut().filter_map(|timer| timer.sequence.as_deref_mut())
    }

    /// The whole map has moved.
    pub fn shift(&mut self, by: Vec2) {
        self.all_mut().flat_map(|timer| &mut timer.tile).for_each(|tile| *tile += by);
    }

    pub fn wait_for(&self, owner: Owner) -> bool {
        self.by_owner.contains_key(&owner)
    }

    /// In the order in which they were started.
    pub fn all(&self) -> impl Iterator<Item = &Timer> {
        BTreeMap::from_iter(self.by_owner.values().flatten()).into_values()
    }

    pub fn add(&mut self, timer: Timer) {
        (self.started, self.weight) = (self.started + 1, self.weight + timer.data.weight());
        self.queue.insert((timer.due, self.started), timer.owner);
        timer.signal().inspect(|&signal| {
            _ = self.awaited.entry(signal.clone()).or_default().insert((self.started, timer.owner))
        });
        self.ticking.extend(timer.is_in_on_tick().then_some(timer.owner));
        self.by_owner.entry(timer.owner).or_default().insert(self.started, timer);
    }

    /// Drops its timers of one function, or all.
    pub fn cancel(&mut self, owner: Owner, function: Option<&str>) {
        self.take_where(owner, |_, timer| function.is_none_or(|name| timer.function == name));
    }

    pub(super) fn take_where(&mut self, owner: Owner, goes: impl Fn(u64, &Timer) -> bool) -> Vec<Timer> {
        let own = self.by_owner.get(&owner).into_iter().flatten();
        let numbers =
            Vec::from_iter(own.filter(|&(&number, timer)| goes(number, timer)).map(|(&number, _)| number));
        numbers.into_iter().filter_map(|number| self.take((number, owner))).collect()
    }

    fn take(&mut self, (number, owner): (u64, Owner)) -> Option<Timer> {
        let timers = self.by_owner.get_mut(&owner)?;
        let timer = timers.remove(&number)?;
        if timers.is_empty() {
            self.by_owner.remove(&owner);
        }
        self.queue.remove(&(timer.due, number));
        self.weight -= timer.data.weight();
        if let Some(signal) = timer.signal()
            && self.awaited.get_mut(signal).is_some_and(|all| all.remove(&(number, owner)) && all.is_empty())
        {
            self.awaited.remove(signal);
        }
        if timer.is_in_on_tick() && self.ticking.remove(&owner) {
            self.have_ticked.push(owner);
        }
        Some(timer)
    }
}

impl World {
    /// Whether it is still in the world.
    pub fn lasts(&self, owner: Owner) -> bool {
        match owner {
            Owner::Thing(id) => self.exists(id),
            Owner::Status(status) => self.status_lasts(status),
            Owner::World => false,
        }
    }

    /// Calls `function` of the owner's script later; never sooner than the next timer step.
    pub fn after(&mut self, owner: Owner, delay: Ticks, function: Name, data: Value) -> Result<(), String> {
        let due = self.now() + delay.max(1);
        self.start_timer(Timer { owner, due, function, data, sequence: None, tile: self.tile_under(owner) })
    }

    /// Where it stands now, if it is a kind of tile.
    pub(in crate::sim) fn tile_under(&self, owner: Owner) -> Option<Vec2> {
        let Owner::Thing(id) = owner else { return None };
        self.traits(id).surface.then(|| self.position(id))?
    }

    pub(in crate::sim) fn return_to_tile(&mut self, owner: Owner, tile: Option<Vec2>) {
        if let (Owner::Thing(id), Some(tile)) = (owner, tile) {
            self.put(id, tile);
        }
    }

    /// Takes a timer out in order to run it.
    fn take_to_run(&mut self, which @ (_, owner): (u64, Owner)) -> Option<Timer> {
        let timer = self.timers.take(which)?;
        self.return_to_tile(owner, timer.tile);
        self.stop_waiting(owner);
        Some(timer)
    }

    pub(super) fn start_timer(&mut self, timer: Timer) -> Result<(), String> {
        let Timer { owner, ref data, .. } = timer;
        if !self.lasts(owner) {
            return Ok(());
        }
        let timers = &mut self.timers;
        let own = timers.by_owner.get(&owner).map_or(0, BTreeMap::len);
        if own >= limits::TIMERS_OF_ONE || timers.queue.len() >= limits::TIMERS {
            return Err(format!(
                "too many timers are waiting (the limit is {} for one thing or status, and {} in all); \
                 look for an `after` or a `wait` that multiplies",
                limits::TIMERS_OF_ONE,
                limits::TIMERS
            ));
        }
        if timers.weight + data.weight() > limits::TIMER_DATA_BYTES {
            return Err(format!(
                "the timers that wait hold over {} MiB of data; keep what is large in `state`",
                limits::TIMER_DATA_BYTES >> 20
            ));
        }
        timers.add(timer);
        Ok(())
    }

    /// Takes back a timer whose function is being rested.
    pub(in crate::sim) fn put_off(&mut self, timer: Timer, due: Ticks) {
        self.timers.add(Timer { due, ..timer });
    }

    pub fn cancel(&mut self, owner: Owner, function: &str) {
        self.timers.cancel(owner, Some(function));
        self.stop_waiting(owner);
    }

    /// A mark between the timers started so far and those to come. It does not outlast a save.
    pub(in crate::sim) fn timers_started(&self) -> u64 {
        self.timers.started
    }

    pub(in crate::sim) fn drop_timers_up_to(&mut self, owner: Owner, mark: u64) {
        self.timers.take_where(owner, |number, timer| number <= mark && timer.sequence.is_none());
        self.stop_waiting(owner);
    }

    /// Whose timers wait for which functions, in the order in which they were started.
    pub(in crate::sim) fn waiting_timers(&self) -> Vec<(Owner, Name)> {
        self.timers
            .all()
            .filter(|timer| timer.sequence.is_none())
            .map(|timer| (timer.owner, timer.function.clone()))
            .collect()
    }

    /// The next timer that is due.
    pub(in crate::sim) fn take_timer(&mut self) -> Option<Timer> {
        let (&(_, number), &owner) =
            self.timers.queue.first_key_value().filter(|((due, _), _)| *due <= self.tick)?;
        self.take_to_run((number, owner))
    }

    pub fn timer_count(&self) -> usize {
        self.timers.queue.len()
    }

    /// The sequences of one owner or of all, each with the number of its timer, in the order of those.
    pub(in crate::sim) fn sequences(&self, owner: Option<Owner>) -> impl Iterator<Item = (u64, &Timer)> {
        let owners =
            owner.map_or(self.timers.by_owner.range(..), |owner| self.timers.by_owner.range(owner..=owner));
        let all = owners.flat_map(|(_, timers)| timers).filter(|(_, timer)| timer.sequence.is_some());
        BTreeMap::from_iter(all.map(|(&number, timer)| (number, timer))).into_iter()
    }

    pub(in crate::sim) fn awaiting(&self, signal: &str) -> Vec<(u64, Owner)> {
        self.timers.awaited.get(signal).into_iter().flatten().copied().collect()
    }

    /// Takes a sequence out of its wait early. One that is paused goes on as soon as it can.
    pub(in crate::sim) fn take_waiting(&mut self, (number, owner): (u64, Owner)) -> Option<Timer> {
        let timer = self.timers.by_owner.get_mut(&owner)?.get_mut(&number)?;
        match timer.sequence.as_mut()?.paused.as_mut() {
            Some(left) => {
                *left = 0;
                None
            }
            None => self.take_to_run((number, owner)),
        }
    }

    pub(in crate::sim) fn set_next_line(&mut self, (number, owner): (u64, Owner), next: u32) {
        let sequence = self
            .timers
            .by_owner
            .get_mut(&owner)
            .and_then(|timers| timers.get_mut(&number)?.sequence.as_deref_mut());
        if let Some(Sequence { next: Next::Lines { line, .. }, .. }) = sequence {
            *line = next;
        }
    }

    /// Whatever has an `on_tick` that is not in a wait.
    pub(in crate::sim) fn tickers(&mut self) -> Vec<Owner> {
        for owner in std::mem::take(&mut self.timers.have_ticked) {
            let has_hook = match owner {
                Owner::Thing(id) => self.get::<Def>(id).is_some_and(|def| def.has_hook(Hook::OnTick)),
                Owner::Status(which) => {
                    self.with_status(which, |status| status.has_hook(Hook::OnTick)) == Some(true)
                }
                Owner::World => false,
            };
            if has_hook && self.lasts(owner) {
                self.schedule.tickers.insert(owner);
            }
        }
        if !self.timers.ticking.is_empty() {
            self.schedule.tickers.retain(|owner| !self.timers.ticking.contains(owner));
        }
        self.schedule.tickers.iter().copied().collect()
    }

    fn stop_waiting(&mut self, owner: Owner) {
        if let Owner::Thing(id) = owner {
            self.consider_leaving(id);
        }
    }
}
