//! Error codes, their messages, and the catch that keeps a panic from crossing into C.

use std::cell::RefCell;
use std::ffi::CString;
use std::mem::MaybeUninit;
use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::text::{TraplineText, terminated};

/// What a call gives back. After any but the first, `trapline_error` has the message, and no result is written.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TraplineCode {
    Ok,
    /// A pointer is null, or text is not UTF-8.
    Argument,
    /// The thing is gone, or the handle has been freed or is another thread's.
    Stale,
    /// It is not JSON, or not of the form that is asked for.
    Json,
    /// The content does not load.
    Content,
    /// A level or an action names what does not exist, or holds a number out of bounds.
    Refused,
    /// The bytes are not a save that this release can read.
    Unreadable,
    /// A file or a folder could not be read, written or watched.
    Io,
    /// It cannot be done from within a callback.
    Busy,
    /// A fault in Trapline itself. All that can still be done with that game is to free it.
    Panic,
}

#[derive(Debug)]
pub struct Error(pub TraplineCode, pub String);

pub type Result<T = ()> = std::result::Result<T, Error>;

impl From<trapline::Error> for Error {
    fn from(error: trapline::Error) -> Self {
        let code = match error {
            trapline::Error::Content(_) => TraplineCode::Content,
            trapline::Error::Unreadable(_) => TraplineCode::Unreadable,
            trapline::Error::Io { .. } | trapline::Error::Watch(_) => TraplineCode::Io,
            _ => TraplineCode::Refused,
        };
        Self(code, error.to_string())
    }
}

impl From<trapline::Problems> for Error {
    fn from(problems: trapline::Problems) -> Self {
        trapline::Error::from(problems).into()
    }
}

impl From<serde_json::Error> for Error {
    fn from(error: serde_json::Error) -> Self {
        Self(TraplineCode::Json, format!("bad JSON: {error}"))
    }
}

impl Error {
    pub fn null(name: &str) -> Self {
        Self(TraplineCode::Argument, format!("`{name}` is null"))
    }
}

thread_local! {
    static MESSAGE: RefCell<CString> = RefCell::default();
}

/// The body of every exported function.
pub fn guarded(body: impl FnOnce() -> Result) -> TraplineCode {
    let result = catch_unwind(AssertUnwindSafe(body)).unwrap_or_else(|panic| {
        let cause = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref().copied());
        let message =
            format!("a fault in Trapline itself; please report it: {}", cause.unwrap_or("no cause"));
        Err(Error(TraplineCode::Panic, message))
    });
    let Err(Error(code, message)) = result else { return TraplineCode::Ok };
    // There is no place for it while the thread ends.
    MESSAGE.try_with(|last| last.replace(terminated(&message))).ok();
    code
}

/// Where a result goes. Ask for it first, so that a call with a null in it does nothing.
pub fn out<'a, T>(place: Option<&'a mut MaybeUninit<T>>, name: &str) -> Result<&'a mut MaybeUninit<T>> {
    place.ok_or_else(|| Error::null(name))
}

/// # Safety
/// `first` must be null, or point to so many items.
pub unsafe fn items<'a, T>(first: *const T, count: usize, name: &str) -> Result<&'a [T]> {
    match count {
        0 => Ok(&[]),
        _ if first.is_null() => Err(Error::null(name)),
        // SAFETY: the caller's promise.
        _ => Ok(unsafe { std::slice::from_raw_parts(first, count) }),
    }
}

/// Why this thread's last failed call failed. It lasts until the next one that does.
#[unsafe(no_mangle)]
pub extern "C" fn trapline_error() -> TraplineText {
    MESSAGE.try_with(|last| TraplineText::of(&last.borrow())).unwrap_or(TraplineText::of(c""))
}
