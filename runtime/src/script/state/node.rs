//! What is known about one state table without walking it: its size, and the tables that hold it.
//!
//! A write costs as many steps as the table lies deep. The sizes are exact, so that a write is refused or
//! not whether or not the game was saved and loaded before it.

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};

use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use crate::base::limits::STATE_VALUES;
use crate::script::fault::Result;

pub(super) const CYCLE: &str = "`state` is saved, so it cannot hold a table that contains itself";

#[derive(Default)]
pub(super) struct Node {
    /// Its values and those of the tables in it. A table that is there twice counts twice.
    size: Cell<usize>,
    /// Each with the number of times that it holds this one.
    holders: RefCell<FxHashMap<*const Node, (Weak<Node>, usize)>>,
    /// How many have it as their `state`.
    pub owners: Cell<usize>,
    /// No key from 1 to this is nil.
    pub filled: Cell<i64>,
}

/// An entry's weight, and the node of its value if that is a table.
type Entry<'a> = (usize, Option<&'a Rc<Node>>);

impl Node {
    pub fn size(&self) -> usize {
        self.size.get()
    }

    /// Whether a second state has it, as a whole or as a part.
    pub fn is_shared(self: &Rc<Self>) -> bool {
        self.and_above().iter().map(|(node, _)| node.owners.get()).sum::<usize>() > 1
    }

    /// Accounts for one entry taking the place of another, or says why it cannot.
    pub fn replace(self: &Rc<Self>, (old_weight, old): Entry, (weight, new): Entry) -> Result<()> {
        if weight == old_weight && old.is_none() && new.is_none() {
            return Ok(());
        }
        let above = self.and_above();
        if new.is_some_and(|new| above.iter().any(|(node, _)| Rc::ptr_eq(node, new))) {
            return Err(CYCLE.into());
        }
        let resize = |add: usize, remove: usize| {
            above.iter().for_each(|(node, times)| node.size.set(node.size() + add * times - remove * times));
        };
        resize(weight, old_weight);
        // A holder that no state has may be garbage, and must not decide anything.
        let counts = |node: &Rc<Node>| node.owners.get() > 0 || Rc::ptr_eq(node, self);
        if above.iter().any(|(node, _)| counts(node) && node.size() > STATE_VALUES) {
            resize(old_weight, weight);
            return Err(super::too_large());
        }
        old.inspect(|old| old.release(self));
        new.inspect(|new| new.hold(self));
        Ok(())
    }

    /// This table and all that hold it, once for each way up, with how many times they hold it that way.
    fn and_above(self: &Rc<Self>) -> SmallVec<[(Rc<Node>, usize); 4]> {
        let mut found: SmallVec<[_; 4]> = smallvec![(self.clone(), 1)];
        let mut next = 0;
        while let Some((node, times)) = found.get(next).cloned() {
            next += 1;
            for (holder, count) in node.holders.borrow().values() {
                // One that has outgrown the limit can never enter a state, and leaving it out bounds this walk.
                if let Some(holder) = holder.upgrade().filter(|holder| holder.size() <= STATE_VALUES) {
                    found.push((holder, times * count));
                }
            }
        }
        found
    }

    fn hold(&self, holder: &Rc<Node>) {
        let mut holders = self.holders.borrow_mut();
        if holders.len() == holders.capacity() {
            holders.retain(|_, (holder, _)| holder.strong_count() > 0);
        }
        holders.entry(Rc::as_ptr(holder)).or_insert_with(|| (Rc::downgrade(holder), 0)).1 += 1;
    }

    fn release(&self, holder: &Rc<Node>) {
        let mut holders = self.holders.borrow_mut();
        if let Some((weak, count @ 2..)) = holders.remove(&Rc::as_ptr(holder)) {
            holders.insert(Rc::as_ptr(holder), (weak, count - 1));
        }
    }
}
