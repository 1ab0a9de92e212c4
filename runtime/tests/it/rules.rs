//! The scenarios of `tests/rules`, which pin the rules of the simulation.

use trapline::{RunOptions, Suite};

/// Each runs twice, the second time with a save and a load before every tick.
#[test]
fn every_rule_holds() {
    let suite = Suite::open(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/rules")).unwrap();
    assert!(suite.scenarios().len() > 200);
    let failures: Vec<String> = (suite.scenarios().iter())
        .map(|scenario| (scenario, suite.run(scenario, RunOptions::new().verify(true))))
        .filter(|(_, outcome)| !outcome.passed)
        .map(|(scenario, outcome)| format!("{}\n{}", scenario.name, outcome.message))
        .collect();
    assert!(failures.is_empty(), "{}", failures.join("\n\n"));
}
