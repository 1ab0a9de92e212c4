use std::path::Path;

use super::{Outcome, RunOptions, run};
use crate::base::{Name, Origin};
use crate::content::paths::{has_ending, is_litter, under};
use crate::content::{Diagnostic, Files, Problems};
use crate::script::scenario::{Declaration, declarations};
use crate::{Event, Extensions, Game, Project};

/// A project with its scenarios. Threads can share it, and each run has a world of its own.
///
/// ```
/// use trapline::{Files, RunOptions, Suite};
///
/// let test = r#"scenario("a hit hurts", function()
///   expect(world.spawn("hero", 0, 0):damage(5)):to_be(5)
/// end)"#;
/// let suite = Suite::load(Files::from_iter([("content/a.toml", "[actor.hero]"), ("tests/a.lua", test)]))?;
/// assert!(suite.run(&suite.scenarios()[0], RunOptions::new()).passed);
/// # Ok::<(), trapline::Problems>(())
/// ```
#[derive(Clone, Debug)]
pub struct Suite {
    project: Project,
    /// With those under `tests/`.
    pub(super) files: Files,
    scenarios: Vec<Scenario>,
    problems: Vec<Diagnostic>,
}

/// One call of `scenario`, or a test file that does not load.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Scenario {
    /// The path from the project's root.
    pub file: Name,
    /// What it is called.
    pub name: Name,
    /// Where in `file` it starts; 1 if a helper in another file adds it.
    pub line: u32,
    /// Its place in the file and its options, or why the file does not load.
    pub(super) found: Result<(usize, Declaration), Diagnostic>,
}

impl Scenario {
    /// Whether its file or its name contains `filter`.
    pub fn matches(&self, filter: &str) -> bool {
        self.name.contains(filter)
            || self.file.contains(filter)
            || self.file.contains(&filter.replace('\\', "/"))
    }
}

impl Suite {
    /// Reads the project in `dir` with its `tests/`.
    pub fn open(dir: impl AsRef<Path>) -> Result<Self, Problems> {
        Self::load(Files::read_with_tests(dir))
    }

    /// Only problems under `content/` and `scripts/` refuse it. A test file that does not load becomes one
    /// scenario that fails, and does not hide the others.
    pub fn load(files: Files) -> Result<Self, Problems> {
        Self::load_with(files, Extensions::new())
    }

    /// As [`load`](Self::load), for a project that uses a host game's functions and verbs.
    pub fn load_with(files: Files, extensions: Extensions) -> Result<Self, Problems> {
        let project = Project::load_with(files.clone(), extensions)?;
        let mut scenarios = Vec::new();
        for file in test_files(&files) {
            match declarations(&files, &file, project.host()) {
                Ok(declared) => {
                    scenarios.extend(declared.into_iter().enumerate().map(|(index, declaration)| {
                        let line = if declaration.origin.file == file { declaration.origin.line } else { 1 };
                        Scenario {
                            file: file.clone(),
                            name: declaration.name.clone(),
                            line,
                            found: Ok((index, declaration)),
                        }
                    }))
                }
                // A helper's faults show in the files that require it.
                Err(_)
                    if files
                        .text(&file)
                        .is_ok_and(|text| !text.contains("scenario") && !text.contains("require")) => {}
                Err(problem) => {
                    let line = if problem.file == file { problem.line } else { 1 };
                    scenarios.push(Scenario {
                        file,
                        name: "the file loads".into(),
                        line,
                        found: Err(problem),
                    });
                }
            }
        }
        let mut problems: Vec<Diagnostic> =
            scenarios.iter().filter_map(|scenario| scenario.found.clone().err()).collect();
        problems.dedup();
        Ok(Self { project, files, scenarios, problems })
    }

    /// The project that it tests.
    pub fn project(&self) -> &Project {
        &self.project
    }

    /// In order of file, then as they stand.
    pub fn scenarios(&self) -> &[Scenario] {
        &self.scenarios
    }

    /// Why the test files that do not load do not.
    pub fn problems(&self) -> &[Diagnostic] {
        &self.problems
    }

    /// Runs one scenario, of this suite or of one with the same test files.
    pub fn run(&self, scenario: &Scenario, options: RunOptions) -> Outcome {
        self.observe(scenario, options, |_, _| {})
    }

    /// As [`run`](Self::run), calling `observer` before the first tick and after each, with the events
    /// since its last call.
    pub fn observe(
        &self,
        scenario: &Scenario,
        options: RunOptions,
        mut observer: impl FnMut(&Game, &[Event]),
    ) -> Outcome {
        run::run(self, scenario, options, &mut observer)
    }
}

impl Scenario {
    pub(super) fn origin(&self) -> Origin {
        Origin { file: self.file.clone(), line: self.line }
    }
}

/// A folder with a `content/` of its own is another project.
fn test_files(files: &Files) -> Vec<Name> {
    let paths = || files.paths().map(Name::as_str).chain(files.unread().map(|(path, _)| path.as_str()));
    let others: Vec<&str> = paths()
        .filter_map(|path| {
            let inner = under("tests", path)?;
            Some(&path[..=path.len() - inner.len() + inner.find("/content/")?])
        })
        .collect();
    let is_test = |path: &&str| {
        under("tests", path).is_some()
            && has_ending(path, "lua")
            && !path.split('/').any(is_litter)
            && !others.iter().any(|root| path.starts_with(root))
    };
    let mut found: Vec<Name> = paths().filter(is_test).map(Name::from).collect();
    found.sort();
    found
}
