//! Strings, in and out.

use std::ffi::{CStr, CString, c_char};
use std::mem::MaybeUninit;

use crate::error::{Error, Result, TraplineCode};

/// UTF-8 that ends with a zero.
#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct TraplineText(*const c_char);

impl TraplineText {
    pub(crate) const NULL: Self = Self(std::ptr::null());

    pub(crate) fn of(text: &CStr) -> Self {
        Self(text.as_ptr())
    }

    pub(crate) fn optional(&self, name: &str) -> Result<Option<&str>> {
        // SAFETY: only text that C has just passed in is read, and that is null or valid.
        let text = (!self.0.is_null()).then(|| unsafe { CStr::from_ptr(self.0) }.to_str());
        text.transpose().map_err(|_| Error(TraplineCode::Argument, format!("`{name}` is not UTF-8")))
    }

    pub(crate) fn read(&self, name: &str) -> Result<&str> {
        self.optional(name)?.ok_or_else(|| Error::null(name))
    }
}

/// A zero in a designer's text would cut it short.
pub fn terminated(text: &str) -> CString {
    CString::new(text.replace('\0', "\u{FFFD}")).unwrap_or_default()
}

/// A list that C is reading, with all that its items point into.
pub struct Lent<T, Kept = ()> {
    pub items: Vec<T>,
    pub kept: Vec<Kept>,
    texts: Vec<CString>,
}

impl<T, Kept> Default for Lent<T, Kept> {
    fn default() -> Self {
        Self { items: Vec::new(), kept: Vec::new(), texts: Vec::new() }
    }
}

impl<T, Kept> Lent<T, Kept> {
    pub fn text(&mut self, text: &str) -> TraplineText {
        TraplineText::of(self.texts.push_mut(terminated(text)))
    }

    pub fn give(&self, first: &mut MaybeUninit<*const T>, count: &mut MaybeUninit<usize>) -> Result {
        first.write(self.items.as_ptr());
        count.write(self.items.len());
        Ok(())
    }
}
