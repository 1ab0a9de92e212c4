//! Errors on their way from a binding, through Lua, to a [`Failure`].

use std::fmt;

use crate::base::{Origin, limits};
use crate::content::paths;
use crate::sim::Failure;

/// The chunk name of the Lua that is part of the runtime. Its lines mean nothing to a designer.
pub(super) const LIBRARY_CHUNK: &str = "library";

const LONGEST_MESSAGE: usize = 4000;

pub(super) type Result<T, E = Fault> = std::result::Result<T, E>;

/// What a binding fails with. It lets `?` take the simulation's messages and mlua's errors alike.
#[derive(Debug)]
pub(super) struct Fault(Box<mlua::Error>);

impl From<mlua::Error> for Fault {
    fn from(error: mlua::Error) -> Self {
        Self(Box::new(error))
    }
}

impl From<String> for Fault {
    fn from(message: String) -> Self {
        mlua::Error::RuntimeError(message).into()
    }
}

impl From<&str> for Fault {
    fn from(message: &str) -> Self {
        message.to_owned().into()
    }
}

impl From<Failure> for Fault {
    fn from(failure: Failure) -> Self {
        mlua::Error::external(Passed(failure)).into()
    }
}

impl From<Fault> for mlua::Error {
    fn from(fault: Fault) -> Self {
        *fault.0
    }
}

impl Fault {
    /// As a failure at `origin`, unless it has a line of its own.
    pub fn at(&self, origin: Origin) -> Failure {
        of_error(&self.0, origin)
    }
}

/// The failure of a call further in, which keeps its line.
#[derive(Debug)]
struct Passed(Failure);

impl fmt::Display for Passed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.0.origin, self.0.message)
    }
}

impl std::error::Error for Passed {}

pub(super) fn of_error(error: &mlua::Error, origin: Origin) -> Failure {
    match error {
        mlua::Error::CallbackError { cause, .. } => of_error(cause, origin),
        mlua::Error::RuntimeError(message)
        | mlua::Error::MemoryError(message)
        | mlua::Error::SyntaxError { message, .. } => {
            of_message(message.split("\nstack traceback:").next().unwrap_or_default(), origin)
        }
        other => match other.downcast_ref::<Passed>() {
            Some(passed) => passed.0.clone(),
            None => of_message(&other.to_string(), origin),
        },
    }
}

/// Moves the `file:line:` that Lua puts before a message into the origin.
pub(super) fn of_message(text: &str, mut origin: Origin) -> Failure {
    let mut message = text;
    if let Some((file, line, rest)) = split_position(text) {
        // Lua keeps only the end of a long path.
        let shortened = file.strip_prefix("...").is_some_and(|end| origin.file.ends_with(end));
        if shortened {
            (origin.line, message) = (line, rest);
        } else if paths::under("scripts", file).or(paths::under("tests", file)).is_some() {
            (origin, message) = (Origin { file: file.into(), line }, rest);
        } else if file == LIBRARY_CHUNK || file.starts_with("__mlua") {
            message = rest;
        }
    }
    let runaway = match message {
        "not enough memory" => Some(out_of_memory()),
        _ if message.starts_with("stack overflow") || message.starts_with("C stack overflow") => Some(
            "stack overflow: functions call one another without end; does the recursion have a way out?"
                .into(),
        ),
        _ => None,
    };
    Failure {
        origin,
        ran_away: runaway.is_some(),
        message: runaway.unwrap_or_else(|| shortened(message, LONGEST_MESSAGE)),
    }
}

pub(super) fn out_of_memory() -> String {
    let limit = limits::LUA_MEMORY_BYTES >> 20;
    format!("Lua's memory would pass its limit of {limit} MB; does a string or a table grow without end?")
}

fn split_position(text: &str) -> Option<(&str, u32, &str)> {
    let (position, rest) = text.split_once(": ")?;
    let (file, line) = position.rsplit_once(':')?;
    Some((file, line.parse().ok()?, rest))
}

pub(super) fn shortened(text: &str, most: usize) -> String {
    if text.len() <= most { text.into() } else { format!("{}...", &text[..text.floor_char_boundary(most)]) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn takes_the_position_out_of_a_message() {
        let raised = Origin { file: "scripts/deep/down/trap.lua".into(), line: 9 };
        for (text, origin, message) in [
            ("scripts/caller.lua:3: no", "scripts/caller.lua:3", "no"),
            ("...down/trap.lua:4: no", "scripts/deep/down/trap.lua:4", "no"),
            ("library:12: no", "scripts/deep/down/trap.lua:9", "no"),
            ("at 10:30: lunch", "scripts/deep/down/trap.lua:9", "at 10:30: lunch"),
        ] {
            let failure = of_message(text, raised.clone());
            assert_eq!((failure.origin.to_string().as_str(), failure.message.as_str()), (origin, message));
        }
    }
}
