//! Each scenario of the stock project, as one test of `cargo test`.

use std::process::ExitCode;
use std::sync::Arc;

use libtest_mimic::{Arguments, Trial};
use trapline::{RunOptions, Suite};

fn main() -> ExitCode {
    let trials = match Suite::open(env!("CARGO_MANIFEST_DIR")) {
        Ok(suite) if suite.scenarios().is_empty() => failure("no scenario was found".into()),
        Ok(suite) => trials(&Arc::new(suite)),
        Err(problems) => failure(problems.to_string()),
    };
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}

fn trials(suite: &Arc<Suite>) -> Vec<Trial> {
    let trial = |scenario: &trapline::Scenario| {
        let (suite, scenario) = (suite.clone(), scenario.clone());
        Trial::test(format!("{}::{}", scenario.file, scenario.name), move || {
            let outcome = suite.run(&scenario, RunOptions::new());
            if outcome.passed { Ok(()) } else { Err(outcome.message.into()) }
        })
    };
    suite.scenarios().iter().map(trial).collect()
}

fn failure(message: String) -> Vec<Trial> {
    vec![Trial::test("the stock scenarios load", move || Err(message.into()))]
}
