//! What Lua remembers between hooks, and how that is saved.
//!
//! | Part | Job |
//! |---|---|
//! | this file | `state`, and the writes that a table's guard stops |
//! | `survey` | Whether a value can be saved |
//! | `catalogue` | Names for what the top level of a file made |
//! | `export`, `import`, `inspect` | All of it as plain data |
//!
//! A `state` is an ordinary table. Each write that could spoil it comes here, so that a mistake fails in its
//! own line and nothing needs walking when a hook returns.

mod catalogue;
mod export;
mod import;
mod inspect;
mod survey;

use std::cell::{Cell, RefCell};

use catalogue::FIRST_OF_HOOKS;
pub(super) use catalogue::{Catalogue, Catalogues, File, first_serial};
pub(super) use export::Export;
pub(super) use import::Import;
use rustc_hash::FxHashMap;
pub(super) use survey::Keeper;

use super::data::extra_weight;
use super::fault::{Fault, Result};
use super::ffi::{Slot, Stack, Watch};
use super::handles::STATE;
use super::sandbox::Sandbox;
use crate::base::limits::STATE_VALUES;
use crate::save::current::Place;
use crate::sim::Owner;

/// What a write that comes here counts as, in instructions.
const WRITE_COST: usize = 10;
/// A `state` that was counted and found within its limit may grow by this much before the next count.
const SLACK: usize = STATE_VALUES / 20;

/// How much of its limit each `state` has used. A table counts towards the first that took it in.
///
/// Nothing is given back for a table that is dropped, so a `state` that seems full is counted again.
#[derive(Default)]
pub(super) struct Accounts {
    open: RefCell<FxHashMap<u32, (Owner, usize)>>,
    by_owner: RefCell<FxHashMap<Owner, u32>>,
    opened: Cell<u32>,
}

impl Accounts {
    fn open(&self, owner: Owner, used: usize) -> u32 {
        self.close(owner);
        let account = self.opened.get() % ((1 << 28) - 1) + 1;
        self.opened.set(account);
        self.open.borrow_mut().insert(account, (owner, used));
        self.by_owner.borrow_mut().insert(owner, account);
        account
    }

    pub fn close(&self, owner: Owner) {
        self.by_owner
            .borrow_mut()
            .remove(&owner)
            .inspect(|account| _ = self.open.borrow_mut().remove(account));
    }

    fn is_open(&self, account: u32) -> bool {
        self.open.borrow().contains_key(&account)
    }

    /// Gives the owner if that takes it past the limit.
    fn add(&self, account: u32, values: isize) -> Option<Owner> {
        let mut open = self.open.borrow_mut();
        let (owner, used) = open.get_mut(&account)?;
        *used = used.saturating_add_signed(values);
        (values > 0 && *used > STATE_VALUES).then_some(*owner)
    }

    /// By owner: the account, and what it has used.
    fn all(&self) -> Vec<(Owner, u32, usize)> {
        let mut all: Vec<_> =
            self.open.borrow().iter().map(|(&account, &(owner, used))| (owner, account, used)).collect();
        all.sort_unstable();
        all
    }
}

impl Sandbox {
    /// What is gone has no `state`, but a script that still writes to it does no harm.
    pub fn push_state(&self, owner: Option<Owner>) -> Slot {
        let stack = self.stack();
        let Some(owner) = owner else { return stack.push_table(0, 0) };
        let handle = self.handles.owner(stack, owner);
        let state = stack.carried(handle, STATE);
        if stack.is_nil(state) {
            stack.scoped(|| stack.set(state, stack.push_table(0, 0)));
            stack.set_carried(handle, STATE, state);
            self.keep(state, self.accounts.open(owner, 0));
        }
        state
    }

    pub fn set_state(&self, owner: Option<Owner>, state: Slot) -> Result<()> {
        let stack = self.stack();
        if stack.extra(state).is_none() {
            return Err(format!("`state` must be a table, not {}", self.kind_at(state)).into());
        }
        let Some(owner) = owner else { return Ok(()) };
        self.admit(state, 0)?;
        let handle = self.handles.owner(stack, owner);
        let old = stack.carried(handle, STATE);
        stack.set_carried(handle, STATE, state);
        self.count_again(owner, || stack.set_carried(handle, STATE, old))
    }

    fn keep(&self, table: Slot, account: u32) {
        if let Some(extra) = self.stack().extra(table) {
            // From now on its `#` goes up to the first nil.
            extra.border.set(0);
            extra.set_watch(Watch::Kept);
            extra.set_account(account);
        }
    }

    /// Makes the tables in `value` part of a `state`, and says how many values that adds to it.
    fn admit(&self, value: Slot, account: u32) -> Result<usize> {
        let stack = self.stack();
        if self.is_plain(value) {
            return Ok(0);
        }
        stack.scoped(|| {
            let found = self.survey(value, Keeper::State)?.map_err(|unfit| Fault::from(unfit.in_state()))?;
            (1..=found.count)
                .for_each(|index| stack.scoped(|| self.keep(stack.get_at(found.tables, index), account)));
            Ok(found.size)
        })
    }

    /// Opens a new account for what the `state` of `owner` holds now, and calls `undo` if that is too much.
    fn count_again(&self, owner: Owner, undo: impl FnOnce()) -> Result<()> {
        let account = self.accounts.open(owner, 0);
        let size = self.stack().scoped(|| self.admit(self.push_state(Some(owner)), account));
        let is_within = size.as_ref().is_ok_and(|&size| size <= STATE_VALUES);
        self.accounts
            .add(account, if is_within { size?.min(STATE_VALUES - SLACK) } else { STATE_VALUES } as isize);
        if is_within {
            return Ok(());
        }
        undo();
        Err(format!("this `state` would hold more than its limit of {STATE_VALUES} values").into())
    }

    fn write_state(&self, table: Slot, key: Slot, value: Slot, account: u32) -> Result<()> {
        let stack = self.stack();
        let weight = |value| {
            if stack.is_nil(value) { 0 } else { 1 + extra_weight(stack, key) + extra_weight(stack, value) }
        };
        let mut added = 0;
        if !stack.is_nil(value) {
            added = self.admit(value, account)? + self.admit(stack.push_copy(key), account)?;
        }
        let old = stack.get(table, key);
        let put = |value| {
            stack.put(table, key, value);
            let hole = stack
                .whole(key)
                .filter(|_| stack.is_nil(value))
                .and_then(|index| u32::try_from(index.checked_sub(1)?).ok());
            stack
                .extra(table)
                .zip(hole)
                .inspect(|(extra, hole)| extra.border.set(extra.border.get().min(*hole)));
        };
        put(value);
        match self.accounts.add(account, (added + weight(value)) as isize - weight(old) as isize) {
            Some(owner) => self.count_again(owner, || put(old)),
            None => Ok(()),
        }
    }

    /// Asks the guard of `table` for leave to change it. A `state` has checks of its own.
    pub fn before_change(&self, table: Slot, key: Option<Slot>) -> Result<()> {
        match self.stack().extra(table).map(|extra| extra.watch()) {
            Some(Watch::Params) => Err("`params` are read-only; keep what changes in `self.state`".into()),
            Some(Watch::Sealed) => Err(self.library().refusal(self, table, key).into()),
            Some(Watch::Pristine) => {
                self.catalogues.note_change(self.stack(), table);
                Ok(())
            }
            _ => Ok(()),
        }
    }

    /// `setmetatable`, past the guard.
    pub fn change_metatable(&self, table: Slot, metatable: Slot) -> Result<()> {
        let stack = self.stack();
        self.before_change(table, None)?;
        if let Some(extra) = stack.extra(table).filter(|extra| extra.watch() == Watch::Kept) {
            let added = self.admit(metatable, extra.account())?;
            self.accounts.add(extra.account(), added as isize);
        }
        self.set_metatable(table, metatable);
        Ok(())
    }

    /// Names the library's tables and functions, with the `hidden` ones that no global leads to.
    pub fn catalogue_library(&self, hidden: &mlua::Table) -> Result<()> {
        let catalogue = self.catalogues.open(&self.lua, 0, false)?;
        self.with(&self.library().globals, |stack, globals| {
            let file = File { path: "".into(), globals, returned: self.push(hidden) };
            catalogue.add(stack, &[file], &|_| String::new(), &|_| false);
        });
        self.guard.set_serial(FIRST_OF_HOOKS);
        Ok(())
    }

    /// Puts each file-level variable and table that is larger than any `state` back as the top level left it.
    pub fn reset_large(&self, catalogue: &Catalogue) -> Vec<(Place, String)> {
        let (stack, mut reset) = (self.stack(), Vec::new());
        for entry in catalogue.changes(stack) {
            stack.scoped(|| {
                let (first, holder) = (catalogue.push(stack, entry), catalogue.holder(stack, entry));
                let now = holder
                    .and_then(|(function, nth)| stack.upvalue(function, nth))
                    .map_or_else(|| stack.push_duplicate(first), |(.., now)| now);
                let is_small = |found: survey::Found| found.size + extra_weight(stack, now) <= STATE_VALUES;
                if self.survey(now, Keeper::Variable).is_ok_and(|found| found.is_ok_and(is_small)) {
                    return;
                }
                if let Some((function, nth)) = holder {
                    stack.set_upvalue(function, nth, first);
                } else {
                    stack.clear(first);
                    _ = stack.each::<()>(catalogue.original(stack, entry), |key, value| {
                        Ok(_ = stack.put(first, key, value))
                    });
                }
                reset.extend(catalogue.place(entry));
            });
        }
        reset.sort();
        reset
            .into_iter()
            .map(|place| (place.clone(), format!("Lua's memory was full, so `{place}` starts afresh")))
            .collect()
    }

    fn set_metatable(&self, table: Slot, metatable: Slot) {
        let stack = self.stack();
        if !stack.is_nil(metatable) && stack.scoped(|| !stack.is_nil(stack.get_field(metatable, "__mode"))) {
            self.has_weak_tables.set(true);
        }
        stack.set_metatable(table, metatable);
    }
}

/// `rawset`, which is also how Lua makes a write that a guard stopped.
pub(super) fn store(sandbox: &Sandbox, stack: Stack) -> Result<usize> {
    let [table, key, value] = stack.arguments();
    let extra = stack.extra(table).ok_or_else(|| sandbox.bad_argument(table, "rawset", "table"))?;
    sandbox.guard.charge(WRITE_COST)?;
    if !stack.is_key(key) {
        return Err(if stack.is_nil(key) { "table index is nil" } else { "table index is NaN" }.into());
    }
    stack.scoped(|| {
        if extra.is_indexed() && !stack.is_nil(value) {
            sandbox.indexes.add(sandbox, table, key)?;
        }
        match extra.watch() {
            Watch::Kept => sandbox.write_state(table, key, value, extra.account()),
            // Libraries fill gaps with `table.unpack = table.unpack or unpack`.
            Watch::Sealed | Watch::Pristine if stack.same(stack.get(table, key), value) => Ok(()),
            _ => sandbox.before_change(table, Some(key)).map(|()| _ = stack.put(table, key, value)),
        }
    })?;
    stack.push_copy(table);
    Ok(1)
}
