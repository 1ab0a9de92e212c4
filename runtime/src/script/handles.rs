//! The userdata by which Lua knows a thing or a status. There is one at a time for each, so that
//! handles are equal and work as table keys.

use std::cell::RefCell;

use mlua::{AnyUserData, IntoLua, Lua, Table, Value};
use rustc_hash::FxHashMap;

use super::fault::Result;
use super::proxy::weak_table;
use crate::base::ThingId;
use crate::sim::{Owner, StatusRef};

/// Each kept handle takes one of mlua's references, of which there are a million.
const MOST_KEPT: usize = 400_000;

pub(super) struct Handles {
    /// Every handle that still exists, by number.
    things: Table,
    statuses: Table,
    /// Saves making a handle anew after each collection.
    kept: RefCell<FxHashMap<Owner, AnyUserData>>,
}

impl Handles {
    pub fn new(lua: &Lua) -> Result<Self> {
        Ok(Self { things: weak_table(lua, "v")?, statuses: weak_table(lua, "v")?, kept: RefCell::default() })
    }

    pub fn thing(&self, lua: &Lua, id: ThingId) -> Result<AnyUserData> {
        self.handle(lua, Owner::Thing(id), &self.things, id.get(), id)
    }

    pub fn status(&self, lua: &Lua, status: StatusRef) -> Result<AnyUserData> {
        self.handle(lua, Owner::Status(status), &self.statuses, status.id, status)
    }

    fn handle<T: 'static>(
        &self,
        lua: &Lua,
        owner: Owner,
        all: &Table,
        key: impl IntoLua + Copy,
        data: T,
    ) -> Result<AnyUserData> {
        if let Some(handle) = self.kept.borrow().get(&owner) {
            return Ok(handle.clone());
        }
        let handle = match all.raw_get(key)? {
            Some(handle) => handle,
            None => {
                let handle = lua.create_any_userdata(data)?;
                all.raw_set(key, &handle)?;
                handle
            }
        };
        let mut kept = self.kept.borrow_mut();
        if kept.len() == MOST_KEPT {
            kept.clear();
        }
        kept.insert(owner, handle.clone());
        Ok(handle)
    }

    pub fn forget(&self, owner: Owner) {
        self.kept.borrow_mut().remove(&owner);
    }

    /// The things that Lua can still reach, in order.
    pub fn things_held(&self, lua: &Lua) -> Result<Vec<ThingId>> {
        self.kept.borrow_mut().clear();
        lua.gc_collect()?;
        let mut held = Vec::new();
        for handles in [&self.things, &self.statuses] {
            handles.for_each(|_: Value, handle: Value| {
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
