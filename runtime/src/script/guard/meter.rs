//! The accounts: what the running call may still spend.

use std::cell::{Cell, RefCell};
use std::time::Duration;

use super::raw::Thread;
use super::stopwatch::Stopwatch;
use crate::base::{Origin, limits};
use crate::script::fault::out_of_memory;
use crate::sim::Failure;

/// Instructions between two looks at the accounts.
const PERIOD: usize = 100;
/// The same while there is a huge string, on which one `<` or `==` can take long.
const SHORT_PERIOD: usize = 4;

/// The clock's allowance for [`limits::INSTRUCTIONS`], which take about a tenth of it.
const HOOK_TIME: Duration = Duration::from_secs(1);
const LEAST_TIME: Duration = Duration::from_millis(100);

/// What one call into Lua may spend.
#[derive(Clone, Copy)]
pub(in crate::script) struct Allowance {
    instructions: u64,
    time: Duration,
    /// Hooks that run inside one another share their instructions.
    shared: bool,
    /// How a message names the code.
    what: &'static str,
}

impl Allowance {
    pub const TOP_LEVEL: Self =
        Self { instructions: limits::INSTRUCTIONS, time: HOOK_TIME, shared: false, what: "this file" };

    pub(super) const UNWATCHED: Self =
        Self { instructions: 0, time: Duration::ZERO, shared: false, what: "" };

    pub fn hook(instructions: u64) -> Self {
        let time = if instructions < limits::INSTRUCTIONS { LEAST_TIME } else { HOOK_TIME };
        Self { instructions, time, shared: true, what: "this hook" }
    }

    pub fn scenario(instructions: u64, time: Duration) -> Self {
        Self { instructions, time, shared: false, what: "this scenario" }
    }
}

#[derive(Clone, Copy)]
pub(super) enum Cause {
    Instructions,
    Time,
    Memory,
}

/// One call into Lua.
#[derive(Clone, Copy)]
struct Account {
    allowance: Allowance,
    number: u64,
    clock: Stopwatch,
    /// A hook inside this one has run away at no cost to it.
    forgave: bool,
}

/// The call that waits for the running one.
pub(super) struct Outer {
    account: Account,
    left: i64,
    stop: Option<(Cause, Origin)>,
    /// What the inner call began with.
    granted: i64,
}

pub(super) struct Meter {
    pub thread: Thread,
    account: Cell<Account>,
    left: Cell<i64>,
    /// Instructions from one look to the next, and those that looks have seen but not yet spent.
    period: Cell<usize>,
    unspent: Cell<usize>,
    /// The size of the large block that grew last, and how long it has been growing without a look.
    stall: Cell<(usize, Stopwatch)>,
    calls: Cell<u64>,
    pub spent_by_hooks: Cell<u64>,
    stop: RefCell<Option<(Cause, Origin)>>,
    /// Where the latest error was raised.
    pub raised_at: Cell<Option<Origin>>,
    pub memory: Cell<usize>,
    /// Memory has passed the limit, which may be only garbage.
    pub crowded: Cell<bool>,
    /// The size of the block that was refused last, unless it was then granted.
    pub refused: Cell<usize>,
    /// Their addresses.
    pub huge_strings: RefCell<Vec<usize>>,
}

impl Meter {
    pub fn new(thread: Thread, memory: usize) -> Self {
        let allowance = Allowance::UNWATCHED;
        Self {
            thread,
            account: Cell::new(Account { allowance, number: 0, clock: Stopwatch::default(), forgave: false }),
            left: Cell::new(allowance.instructions as i64),
            period: Cell::new(PERIOD),
            unspent: Cell::new(0),
            stall: Cell::default(),
            calls: Cell::new(0),
            spent_by_hooks: Cell::new(0),
            stop: RefCell::new(None),
            raised_at: Cell::new(None),
            memory: Cell::new(memory),
            crowded: Cell::new(false),
            refused: Cell::new(0),
            huge_strings: RefCell::default(),
        }
    }

    pub fn begin(&self, allowance: Allowance) -> Outer {
        let (outer, left) = (self.account.get(), self.left.get());
        let mut granted = allowance.instructions as i64;
        if allowance.shared && outer.allowance.shared {
            // A little is always left, so that an endless loop is stopped in its own line and not in a
            // harmless hook that it keeps setting off.
            granted = granted.min(left.max(limits::INSTRUCTIONS_AFTER_RUNAWAY as i64));
        }
        self.calls.set(self.calls.get() + 1);
        self.refused.set(0);
        self.account.set(Account {
            allowance,
            number: self.calls.get(),
            clock: Stopwatch::default(),
            forgave: false,
        });
        self.left.set(granted);
        let stop = self.stop.take();
        self.rearm();
        Outer { account: outer, left, stop, granted }
    }

    pub fn end(&self, mut outer: Outer) {
        let ran_away = self.stop.replace(outer.stop).is_some();
        if self.account.get().allowance.shared && outer.account.allowance.shared {
            if ran_away && !outer.account.forgave {
                (outer.account.forgave, outer.account.clock) = (true, Stopwatch::default());
            } else {
                outer.left -= outer.granted - self.left.get() + PERIOD as i64;
            }
        } else if self.account.get().allowance.shared {
            self.spent_by_hooks
                .set(self.spent_by_hooks.get() + (outer.granted - self.left.get().max(0)).max(0) as u64);
        }
        self.account.set(outer.account);
        self.left.set(outer.left);
        if self.is_running() {
            self.rearm();
            // The count starts afresh, so a loop of short calls would never come to a look.
            if self.spend(0) {
                self.read_clock();
            }
        }
    }

    /// Returns whether the running call may go on.
    pub fn spend(&self, instructions: usize) -> bool {
        if !self.is_running() {
            return true;
        }
        self.left.set(self.left.get().saturating_sub(instructions.min(1 << 62) as i64));
        if self.left.get() < 0 {
            self.stop(Cause::Instructions);
        } else if instructions >= PERIOD {
            self.read_clock();
        }
        !self.has_stopped()
    }

    /// The count hook. Whatever the period, instructions run out at the same point.
    pub fn look(&self) -> bool {
        self.stall.take();
        self.unspent.set(self.unspent.get() + self.period.get());
        if self.unspent.get() >= PERIOD {
            return self.spend(self.unspent.take());
        }
        if self.is_running() {
            self.read_clock();
        }
        !self.has_stopped()
    }

    /// Whether a large block may grow. Lua follows a circle of `__call` tables within one instruction, in which
    /// only the growth of its stack shows.
    pub fn lets_grow(&self, from: usize, to: usize) -> bool {
        // One block after another is a loop of slow calls, which the next look stops in its line.
        let (size, clock) = self.stall.get();
        let mut clock = if size == from { clock } else { Stopwatch::default() };
        let is_stuck = self.is_running() && clock.has_passed(self.account.get().allowance.time);
        self.stall.set((to, clock));
        if is_stuck {
            // No line is known: the stack cannot be read while it moves.
            self.stop.borrow_mut().get_or_insert((Cause::Time, Origin::default()));
            self.rearm();
        }
        !is_stuck
    }

    fn read_clock(&self) {
        let mut account = self.account.get();
        if account.clock.has_passed(account.allowance.time) {
            self.stop(Cause::Time);
        }
        self.account.set(account);
    }

    pub fn extend(&self, instructions: u64) {
        self.left.set(self.left.get().saturating_add_unsigned(instructions));
        self.account.set(Account { clock: Stopwatch::default(), ..self.account.get() });
    }

    pub fn stop(&self, cause: Cause) {
        if !self.has_stopped() {
            self.stop.replace(Some((cause, self.thread.lines().next().unwrap_or_default())));
            self.rearm();
        }
    }

    pub fn rearm(&self) {
        self.stall.take();
        self.period.set(match () {
            () if self.has_stopped() || self.crowded.get() => 1,
            () if self.huge_strings.borrow().is_empty() => PERIOD,
            () => SHORT_PERIOD,
        });
        self.unspent.set(0);
        self.thread.look_every(self.period.get());
    }

    pub fn has_stopped(&self) -> bool {
        self.stop.borrow().is_some()
    }

    pub fn is_running(&self) -> bool {
        self.account.get().allowance.instructions != 0
    }

    pub fn call_number(&self) -> u64 {
        self.account.get().number
    }

    /// Why the running call was stopped, if it was.
    pub fn failure(&self) -> Option<Failure> {
        let (cause, origin) = self.stop.borrow().clone()?;
        let what = self.account.get().allowance.what;
        let message = match cause {
            Cause::Instructions => {
                format!("{what} was stopped at its limit on instructions; is there an endless loop?")
            }
            Cause::Time => format!("{what} was stopped at its limit on time; is there an endless loop?"),
            Cause::Memory => out_of_memory(),
        };
        Some(Failure { origin, message, ran_away: true })
    }
}
