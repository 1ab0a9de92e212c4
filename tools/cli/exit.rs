//! How a command ends, and the exit status for each way.

use std::fmt;
use std::process::ExitCode;

use trapline::{Problems, printable};

use crate::console::{self, BAD};

/// What every command returns. An error has not been printed yet.
pub type Exit = anyhow::Result<Verdict>;

/// The end of a command that has said all it has to say.
#[derive(Clone, Copy, PartialEq)]
pub enum Verdict {
    Fine,
    Faulty,
}

impl Verdict {
    pub fn fine_if(fine: bool) -> Self {
        if fine { Self::Fine } else { Self::Faulty }
    }
}

/// An error in the command line, not in the project.
#[derive(Debug)]
struct WrongCall(String);

impl fmt::Display for WrongCall {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for WrongCall {}

pub fn wrong_call(message: impl fmt::Display) -> anyhow::Error {
    WrongCall(message.to_string()).into()
}

pub fn report(error: &anyhow::Error) {
    match error.downcast_ref::<Problems>() {
        Some(problems) => console::aside(problems.render(true).trim_end()),
        None => console::aside(format_args!("{BAD}error{BAD:#}: {}", printable(&format!("{error:#}")))),
    }
}

pub fn code(exit: Exit) -> ExitCode {
    match exit {
        Ok(Verdict::Fine) => ExitCode::SUCCESS,
        Ok(Verdict::Faulty) => ExitCode::from(1),
        Err(error) => {
            report(&error);
            ExitCode::from(if error.is::<WrongCall>() { 2 } else { 1 })
        }
    }
}
