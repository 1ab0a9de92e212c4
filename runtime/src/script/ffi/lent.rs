//! Hands a `&mut T` to callbacks that cannot borrow it.

use std::cell::Cell;
use std::ptr::NonNull;

/// A slot for an exclusive borrow. At any moment one caller at most holds what is in it.
pub(in crate::script) struct Lent<T>(Cell<Option<NonNull<T>>>);

impl<T> Lent<T> {
    pub fn empty() -> Self {
        Self(Cell::new(None))
    }

    /// Leaves `value` in the slot while `body` runs.
    pub fn lend<R>(&self, value: &mut T, body: impl FnOnce() -> R) -> R {
        let _restore = Restore(self, self.0.replace(Some(NonNull::from(value))));
        body()
    }

    /// Takes the value out of the slot while `body` runs, which may lend it again.
    pub fn borrow<R>(&self, body: impl FnOnce(&mut T) -> R) -> Option<R> {
        let mut pointer = self.0.take()?;
        let _restore = Restore(self, Some(pointer));
        // SAFETY: the pointer is in the slot only while the `lend` that made it still runs and so holds the
        // exclusive borrow. It is out of the slot for as long as this reference lives.
        Some(body(unsafe { pointer.as_mut() }))
    }

    /// Keeps the slot empty while `body` runs.
    pub fn withhold<R>(&self, body: impl FnOnce() -> R) -> R {
        let _restore = Restore(self, self.0.take());
        body()
    }

    pub fn is_empty(&self) -> bool {
        self.0.get().is_none()
    }
}

/// Puts back what the slot held, on a panic too.
struct Restore<'a, T>(&'a Lent<T>, Option<NonNull<T>>);

impl<T> Drop for Restore<'_, T> {
    fn drop(&mut self) {
        self.0.0.set(self.1);
    }
}

#[cfg(test)]
mod tests {
    use super::Lent;

    #[test]
    fn has_one_holder_at_a_time() {
        let (slot, mut count) = (Lent::empty(), 0);
        slot.lend(&mut count, || {
            slot.borrow(|outer| {
                assert!(slot.borrow(|_| ()).is_none());
                slot.lend(outer, || slot.borrow(|inner| *inner += 1));
                *outer += 1;
            });
            assert!(slot.withhold(|| slot.is_empty()));
            slot.borrow(|again| *again += 1);
        });
        assert!(slot.is_empty());
        assert_eq!(count, 3);
    }
}
