use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::mpsc;
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use trapline::{Event, Files, Scenario, Suite, Watcher, printable};

use crate::console::{self, BAD, Console, GOOD, STRONG};
use crate::exit::{self, Exit, Verdict};
use crate::output::{self, Kind};
use crate::root::Root;
use crate::setting::{self, Settings};
use crate::{disk, junit, scenarios};

const EXAMPLES: &str = "\
Examples:
  trapline test                        Every scenario
  trapline test poison --watch         Those about poison, again after each save
  trapline test poison --verbose       With what they print, and their warnings
  trapline test --verify               Also prove that saving and loading changes nothing
  trapline test corridor --seed 17 --set trap.spikes.cooldown=2s

Finding no scenario is a failure.";

/// Run the scenarios under tests/
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Test {
    /// Only scenarios whose file or name contains this
    filter: Option<String>,
    /// The seed for every scenario, in place of its own
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    #[command(flatten)]
    settings: Settings,
    /// Rerun each scenario with a save and load between ticks, and compare the events
    #[arg(long)]
    verify: bool,
    /// Show what each scenario prints and its warnings, even if it passes
    #[arg(short, long)]
    verbose: bool,
    /// Run again after each save, until Ctrl-C
    #[arg(long)]
    watch: bool,
    /// Print one JSON object for each scenario
    #[arg(long)]
    json: bool,
    /// Write a JUnit XML report
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
}

/// How one scenario went.
pub struct Case {
    pub file: String,
    pub name: String,
    pub failure: Option<String>,
    /// Its prints and warnings, if they were asked for.
    pub output: Vec<Event>,
    pub time: Duration,
}

impl Test {
    pub fn run(self, root: &Root) -> Exit {
        let dir = root.dir()?.with_tests();
        output::prepare(root, &[(Kind::Junit, self.junit.as_deref())], false)?;
        let watcher = self.watch.then(|| Watcher::of(&dir)).transpose()?;
        let mut console = Console::new(self.json);
        let mut files = dir.read();
        let Some(watcher) = watcher else {
            return self.round(files, &mut console);
        };
        loop {
            let verdict = self.round(files, &mut console).unwrap_or_else(|error| {
                exit::report(&error);
                Verdict::Faulty
            });
            if console.is_closed() {
                return Ok(verdict);
            }
            console::aside("\nWaiting for a save; Ctrl-C ends.\n");
            files = loop {
                if let Some(files) = watcher.wait(Duration::from_secs(3600)) {
                    break files;
                }
            };
        }
    }

    fn round(&self, files: Files, console: &mut Console) -> Exit {
        let cases = self.run_all(files, console);
        if let Some(path) = &self.junit {
            // A report is written whatever happened, so that CI never reads an old one.
            let report = match &cases {
                Ok(cases) => junit::report(cases),
                Err(error) => junit::report_of_error(&format!("{error:#}")),
            };
            disk::write(path, report?)?;
        }
        let cases = cases?;
        if !self.json {
            summarise(&cases, console)?;
        }
        Ok(Verdict::fine_if(cases.iter().all(|case| case.failure.is_none())))
    }

    /// Runs them side by side, and prints each as soon as all before it are done.
    fn run_all(&self, files: Files, console: &mut Console) -> anyhow::Result<Vec<Case>> {
        let mut suite = Suite::load(files.clone())?;
        if !self.settings.set.is_empty() {
            suite = setting::suite_with(&files, suite.project(), &self.settings.set)?;
        }
        console::warnings(suite.project().warnings());
        let chosen = scenarios::matching(&suite, self.filter.as_deref().unwrap_or_default())?;
        scenarios::threads()?.in_place_scope_fifo(|scope| {
            let (sender, finished) = mpsc::channel();
            for (place, scenario) in chosen.into_iter().enumerate() {
                let (sender, suite) = (sender.clone(), &suite);
                scope.spawn_fifo(move |_| drop(sender.send((place, self.run_one(suite, scenario)))));
            }
            drop(sender);
            let (mut cases, mut early) = (Vec::new(), BTreeMap::new());
            for (place, case) in finished {
                early.insert(place, case);
                while let Some(case) = early.remove(&cases.len()) {
                    self.print(&case, cases.last(), console)?;
                    cases.push(case);
                }
            }
            Ok(cases)
        })
    }

    fn run_one(&self, suite: &Suite, scenario: &Scenario) -> Case {
        let started = Instant::now();
        let outcome = suite.run(scenario, scenarios::options(self.seed).verify(self.verify));
        Case {
            file: scenario.file.to_string(),
            name: scenario.name.to_string(),
            failure: (!outcome.passed).then_some(outcome.message),
            output: if self.verbose { outcome.output } else { Vec::new() },
            time: started.elapsed(),
        }
    }

    fn print(&self, case: &Case, before: Option<&Case>, console: &mut Console) -> anyhow::Result<()> {
        let Case { file, name, failure, output, .. } = case;
        if console.is_json() {
            let message = failure.as_deref().unwrap_or_default();
            let mut line =
                json!({ "file": file, "name": name, "passed": failure.is_none(), "message": message });
            if self.verbose {
                let events = output.iter().map(|event| serde_json::from_str::<Value>(&event.to_json()));
                line["output"] = events.collect::<Result<_, _>>()?;
            }
            console.line(line)?;
        } else {
            if before.is_none_or(|before| before.file != *file) {
                console.line(format_args!("{STRONG}{}{STRONG:#}", printable(file)))?;
            }
            let (style, mark) = if failure.is_none() { (GOOD, "ok  ") } else { (BAD, "FAIL") };
            console.line(format_args!("  {style}{mark}{style:#} {}", printable(name)))?;
            output.iter().try_for_each(|event| console.event(event))?;
        }
        console.flush()
    }
}

fn summarise(cases: &[Case], console: &mut Console) -> anyhow::Result<()> {
    let mut failed = 0;
    for case in cases {
        let Some(failure) = &case.failure else { continue };
        failed += 1;
        console.line(format_args!(
            "\n{BAD}FAIL{BAD:#} {}: {}",
            printable(&case.file),
            printable(&case.name)
        ))?;
        printable(failure).lines().try_for_each(|line| console.line(format_args!("  {line}")))?;
    }
    let style = if failed == 0 { GOOD } else { BAD };
    console.say(format_args!("\n{style}{} passed, {failed} failed{style:#}", cases.len() - failed))
}
