//! The userdata by which Lua knows a thing or a status. There is one at a time for each, so that
//! handles are equal and work as table keys.

use std::cell::RefCell;

use mlua::{AnyUserData, Lua, Table, Value, ffi};
use roaring::RoaringTreemap;

use super::fault::Result;
use super::proxy::weak_table;
use crate::base::ThingId;
use crate::sim::{Owner, StatusRef};

pub(super) struct Handles {
    things: Pool,
    statuses: Pool,
}

/// Handles by number. One that is asked for twice is kept, which saves making it anew after each collection;
/// that of a trap which fires once is left to the collector.
struct Pool {
    existing: Table,
    kept: Table,
    asked_for: RefCell<RoaringTreemap>,
}

impl Pool {
    fn new(lua: &Lua) -> Result<Self> {
        Ok(Self { existing: weak_table(lua, "v")?, kept: lua.create_table()?, asked_for: RefCell::default() })
    }

    fn handle<T: 'static>(&self, lua: &Lua, number: u64, data: T) -> Result<AnyUserData> {
        let key = number as i64;
        if let Value::UserData(handle) = self.kept.raw_get(key)? {
            return Ok(handle);
        }
        let handle = match self.existing.raw_get(key)? {
            Some(handle) => handle,
            None => {
                let handle = lua.create_any_userdata(data)?;
                self.existing.raw_set(key, &handle)?;
                handle
            }
        };
        if !self.asked_for.borrow_mut().insert(number) {
            self.kept.raw_set(key, &handle)?;
        }
        Ok(handle)
    }

    fn forget(&self, number: u64) {
        if self.asked_for.borrow_mut().remove(number) {
            // Clearing a key takes no memory, so it cannot fail.
            _ = self.kept.raw_set(number as i64, Value::Nil);
        }
    }

    fn forget_all(&self) -> Result<()> {
        self.asked_for.take();
        Ok(self.kept.clear()?)
    }
}

impl Handles {
    pub fn new(lua: &Lua) -> Result<Self> {
        Ok(Self { things: Pool::new(lua)?, statuses: Pool::new(lua)? })
    }

    pub fn thing(&self, lua: &Lua, id: ThingId) -> Result<AnyUserData> {
        self.things.handle(lua, id.get(), id)
    }

    pub fn status(&self, lua: &Lua, status: StatusRef) -> Result<AnyUserData> {
        self.statuses.handle(lua, status.id, status)
    }

    /// The kept handles go into the list in one protected call, where mlua would make one for each.
    pub fn list(&self, lua: &Lua, ids: &[ThingId]) -> Result<Table> {
        let mut missing = Vec::new();
        // SAFETY: the one argument is a table, and there is room for two more values. The closure owns nothing
        // that needs dropping if making the list raises.
        let list: Table = unsafe {
            lua.exec_raw(&self.things.kept, |state| {
                ffi::lua_createtable(state, ids.len() as _, 0);
                for (place, &id) in (1..).zip(ids) {
                    if ffi::lua_rawgeti(state, -2, id.get() as i64) == ffi::LUA_TNIL {
                        missing.push((place, id));
                    }
                    ffi::lua_rawseti(state, -2, place);
                }
                ffi::lua_replace(state, -2);
            })
        }?;
        for (place, id) in missing {
            list.raw_set(place, self.thing(lua, id)?)?;
        }
        Ok(list)
    }

    pub fn forget(&self, owner: Owner) {
        match owner {
            Owner::Thing(id) => self.things.forget(id.get()),
            Owner::Status(status) => self.statuses.forget(status.id),
            Owner::World => {}
        }
    }

    /// The things that Lua can still reach, in order.
    pub fn things_held(&self, lua: &Lua) -> Result<Vec<ThingId>> {
        let pools = [&self.things, &self.statuses];
        pools.iter().try_for_each(|pool| pool.forget_all())?;
        lua.gc_collect()?;
        let mut held = Vec::new();
        for pool in pools {
            pool.existing.for_each(|_: Value, handle: Value| {
                held.extend(as_thing(&handle).or_else(|| Some(copied::<StatusRef>(&handle)?.owner)));
                Ok(())
            })?;
        }
        held.sort();
        held.dedup();
        Ok(held)
    }
}

pub(super) fn as_thing(value: &Value) -> Option<ThingId> {
    copied(value)
}

/// What the userdata `value` holds, if that is a `T`.
pub(super) fn copied<T: Copy + 'static>(value: &Value) -> Option<T> {
    value.as_userdata()?.borrow_scoped(|data: &T| *data).ok()
}
