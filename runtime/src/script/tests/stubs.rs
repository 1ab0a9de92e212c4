//! The scenarios' stubs and manual, against their bindings.

use std::collections::BTreeSet;

use crate::script::scenario::{MATCHERS, function_names};

#[test]
fn the_stubs_and_the_manual_name_what_a_scenario_can_call() {
    let bound: BTreeSet<&str> = MATCHERS.iter().map(|(name, _)| *name).chain(function_names()).collect();
    let (_, stubs) = crate::vocabulary::lua_stubs()[1];
    let declared = stubs
        .lines()
        .filter_map(|line| line.strip_prefix("function ")?.split('(').next()?.rsplit(':').next());
    assert_eq!(declared.collect::<BTreeSet<_>>(), bound);

    let manual =
        std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/scenarios.md")).unwrap();
    for name in bound {
        assert!(
            ["`", "(", "{"].iter().any(|end| manual.contains(&format!("`{name}{end}"))),
            "{name} is not in the manual"
        );
    }
}
