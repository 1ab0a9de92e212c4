use trapline::{Diagnostic, Severity, Suite};

use crate::console::{BAD, Console, GOOD, WARY, count};
use crate::exit::{Exit, Verdict};
use crate::root::Root;

const EXAMPLES: &str = "\
Examples:
  trapline check          Show each problem with its source
  trapline check --json   {severity, file, line, column, message} for each

Warnings alone exit with 0.";

/// Report every problem in the project at once
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Check {
    /// Print one JSON object for each problem
    #[arg(long)]
    json: bool,
}

impl Check {
    pub fn run(self, root: &Root) -> Exit {
        let problems: Vec<Diagnostic> = match Suite::load(root.dir()?.with_tests().read()) {
            Ok(suite) => [suite.project().warnings(), suite.problems()].concat(),
            Err(problems) => problems.iter().cloned().collect(),
        };
        let mut console = Console::new(self.json);
        for problem in &problems {
            if self.json {
                console.line(problem.to_json())?;
            } else {
                console.line(format_args!("{}\n", problem.render(true).trim_end()))?;
            }
        }
        let errors = problems.iter().filter(|problem| problem.severity == Severity::Error).count();
        let warnings = count(problems.len() - errors, "warning");
        if !self.json {
            console.line(match (errors, problems.len()) {
                (0, 0) => format!("{GOOD}No problems{GOOD:#}"),
                (0, _) => format!("{WARY}{warnings}{WARY:#}"),
                _ => format!("{BAD}{}{BAD:#}, {warnings}", count(errors, "error")),
            })?;
        }
        console.flush()?;
        Ok(Verdict::fine_if(errors == 0))
    }
}
