//! The userdata by which Lua knows a thing or a status. There is one at a time for each, so that
//! handles are equal and work as table keys. Each carries its `state` and its `params`.

use std::rc::Rc;

use mlua::{Lua, RegistryKey, Table};

use super::api::Given;
use super::fault::Result;
use super::ffi::{Payload, Slot, Stack};
use crate::base::ThingId;
use crate::sim::{Owner, StatusRef, World};
use crate::vocabulary::Class;

/// What a handle carries.
pub(super) const STATE: u8 = 1;
pub(super) const PARAMS: u8 = 2;
/// What `patch.h` reads of a thing's position, numbered after those.
pub(super) const X: u8 = 3;
pub(super) const Y: u8 = 4;

pub(super) struct Handles {
    /// By `number`: the handles that are kept, and those that last only while Lua refers to them.
    living: RegistryKey,
    gone: RegistryKey,
    /// By class.
    metatables: Vec<RegistryKey>,
}

/// A table whose `mode` is in force in every collection, unlike a script's.
pub(super) fn weak_table(lua: &Lua, mode: &str) -> Result<Table> {
    let table = lua.create_table()?;
    table.set_metatable(Some(lua.create_table_from([("__mode", format!("{mode}!"))])?))?;
    Ok(table)
}

/// Things count up from 1 and statuses down from -1.
fn number(owner: Owner) -> i64 {
    match owner {
        Owner::Thing(id) => id.get() as i64,
        Owner::Status(status) => (status.id as i64).wrapping_neg(),
        Owner::World => 0,
    }
}

impl Payload {
    pub fn owner(&self) -> Option<Owner> {
        match *self {
            Self::Thing(id) => Some(Owner::Thing(id)),
            Self::Status(status) => Some(Owner::Status(status)),
            Self::Given(_) => None,
        }
    }

    pub fn class(&self) -> Class {
        match self {
            Self::Thing(_) => Class::Thing,
            Self::Status(_) => Class::Status,
            Self::Given(given) => given.class(),
        }
    }
}

impl Stack<'_> {
    #[inline]
    pub fn thing(self, slot: Slot) -> Option<ThingId> {
        if let Payload::Thing(id) = self.payload(slot)? { Some(*id) } else { None }
    }
}

impl Handles {
    pub fn new(lua: &Lua) -> Result<Self> {
        let table = || lua.create_registry_value(lua.create_table()?);
        let metatables = (0..=Class::Global as usize).map(|_| table()).collect::<Result<_, _>>()?;
        Ok(Self { living: table()?, gone: lua.create_registry_value(weak_table(lua, "v")?)?, metatables })
    }

    pub fn metatable(&self, class: Class) -> &RegistryKey {
        &self.metatables[class as usize]
    }

    #[inline]
    pub fn thing(&self, stack: Stack, id: ThingId) -> Slot {
        self.push(stack, id.get() as i64, || Payload::Thing(id))
    }

    /// Things tick in the order of their ids.
    #[inline]
    pub fn prefetch_after(&self, stack: Stack, id: ThingId) {
        stack.prefetch_after(&self.living, id.get() as i64);
    }

    pub fn status(&self, stack: Stack, status: StatusRef) -> Slot {
        let (number, payload) = (number(Owner::Status(status)), || Payload::Status(status));
        let handle = self.push(stack, number, payload);
        // After a rewind, its number may have been another thing's status.
        if !matches!(stack.payload(handle), Some(Payload::Status(held)) if *held == status) {
            stack.scoped(|| self.renew(stack, handle, number, payload()));
        }
        handle
    }

    /// The world's is a stand-in that no script sees, and only carries its `state`.
    pub fn owner(&self, stack: Stack, owner: Owner) -> Slot {
        match owner {
            Owner::Thing(id) => self.thing(stack, id),
            Owner::Status(status) => self.status(stack, status),
            Owner::World => self.thing(stack, ThingId::new(0)),
        }
    }

    pub fn given(&self, stack: Stack, given: Rc<Given>) -> Slot {
        let class = given.class();
        stack.push_payload(Payload::Given(given), self.metatable(class))
    }

    #[inline]
    fn push(&self, stack: Stack, number: i64, payload: impl FnOnce() -> Payload) -> Slot {
        let handle = stack.push_kept_at(&self.living, number);
        if stack.is_nil(handle) {
            stack.scoped(|| {
                stack.set(handle, stack.push_kept_at(&self.gone, number));
                if stack.is_nil(handle) {
                    return self.renew(stack, handle, number, payload());
                }
                // After a rewind, what was gone may be there again.
                stack.put_at(stack.push_kept(&self.living), number, handle);
                stack.put_at(stack.push_kept(&self.gone), number, stack.push_nil());
            });
        }
        handle
    }

    fn renew(&self, stack: Stack, handle: Slot, number: i64, payload: Payload) {
        let class = payload.class();
        stack.set(handle, stack.push_payload(payload, self.metatable(class)));
        stack.put_at(stack.push_kept(&self.living), number, handle);
    }

    /// Leaves the handle of what is gone to the collector.
    pub fn forget(&self, stack: Stack, owner: Owner) {
        stack.scoped(|| {
            let (handle, nil) = (stack.push_kept_at(&self.living, number(owner)), stack.push_nil());
            if !stack.is_nil(handle) {
                stack.set_carried(handle, STATE, nil);
                stack.set_carried(handle, PARAMS, nil);
                stack.put_at(stack.push_kept(&self.gone), number(owner), handle);
                stack.put_at(stack.push_kept(&self.living), number(owner), nil);
            }
        });
    }

    /// Keeps the handles of all that is in `world` and of nothing else, and drops their cached `params`.
    pub fn sort(&self, stack: Stack, world: &World) {
        stack.scoped(|| {
            let (living, gone, nil) =
                (stack.push_kept(&self.living), stack.push_kept(&self.gone), stack.push_nil());
            for (from, to, is_for_living) in [(living, gone, false), (gone, living, true)] {
                _ = stack.each::<()>(from, |number, handle| {
                    let owner = stack.payload(handle).and_then(Payload::owner).ok_or(())?;
                    stack.set_carried(handle, PARAMS, nil);
                    if (world.lasts(owner) || stack.integer(number) == Some(0)) == is_for_living {
                        stack.put(to, number, handle);
                        stack.put(from, number, nil);
                    }
                    Ok(())
                });
            }
        });
    }

    /// The things that are gone and have a handle still, in no order.
    pub fn of_the_gone(&self, stack: Stack) -> Vec<ThingId> {
        let mut held = Vec::new();
        _ = stack.scoped(|| {
            stack.each::<()>(stack.push_kept(&self.gone), |_, handle| {
                held.extend(match stack.payload(handle) {
                    Some(Payload::Status(status)) => Some(status.owner),
                    _ => stack.thing(handle),
                });
                Ok(())
            })
        });
        held
    }
}
