use std::path::Path;

use rayon::prelude::*;
use trapline::Project;

use super::*;
use crate::built_in;

/// `copy` has loaded the result and run its scenarios.
#[test]
fn every_stock_definition_can_be_copied_into_a_new_project() {
    let (stock, nowhere) = (Stock::new(), Path::new("no such folder"));
    let target = Target::new(nowhere, built_in::template("new"), String::new());
    let parts: Vec<&Part> = stock.definitions.keys().collect();
    assert!(target.loads && parts.len() > 200);
    let fault = |part: &&Part| {
        let Part::Definition(kind, original) = part else { return None };
        let fault = match stock.copy(original, *kind, "my \"copy\"", &target) {
            Ok(added) => judge(&target, *kind, &added)?,
            Err(error) => format!("{error:#}"),
        };
        Some(format!("{} {original}: {fault}\n", kind.word()))
    };
    let faults: String = parts.par_iter().filter_map(fault).collect();
    assert!(faults.is_empty(), "\n{faults}");
}

fn judge(target: &Target, kind: Kind, added: &Files) -> Option<String> {
    if let Some((path, _)) = added.iter().find(|(path, _)| target.files.get(path).is_some()) {
        return Some(format!("it overwrites {path}"));
    }
    if Kind::THINGS.contains(&kind) && !added.iter().any(|(path, _)| path.starts_with("tests/")) {
        return Some("it has no scenario".into());
    }
    // A tag, a signal or a resource may wait for the user to give it a use. A definition may not be missing.
    let may_wait = |message: &str| message.starts_with("nothing ") || message.contains("name, tag or key");
    let project = Project::load(target.files.iter().chain(added.iter()).collect()).ok()?;
    project.warnings().iter().map(|warning| warning.message.clone()).find(|message| !may_wait(message))
}
