//! Scenarios: a project's tests, written in Lua.

mod outcome;
mod report;
mod run;
mod suite;

pub use outcome::{Outcome, RunOptions};
pub use suite::{Scenario, Suite};
