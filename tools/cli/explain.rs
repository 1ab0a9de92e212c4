use trapline::{Project, printable};

use crate::console::{self, Console};
use crate::exit::{Exit, Verdict, wrong_call};
use crate::root::Root;
use crate::setting::Settings;

const EXAMPLES: &str = "\
Examples:
  trapline explain trap.spikes                    With the project's own packs
  trapline explain trap.spikes --pack mods/hard   What that pack makes of it
  trapline explain level.main --json              {key, value, file, line} for each

A default has no file and no line.";

/// Values up to this long keep the last column in line.
const WIDEST: usize = 40;

/// List a definition's keys in force, and who last changed each
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Explain {
    /// A kind and a name, such as trap.spikes
    definition: String,
    #[command(flatten)]
    settings: Settings,
    /// Print one JSON object for each key
    #[arg(long)]
    json: bool,
}

impl Explain {
    pub fn run(self, root: &Root) -> Exit {
        let project = Project::load(self.settings.lay_on(root.dir()?)?.read())?;
        console::warnings(project.warnings());
        let keys = project.explain(&self.definition).map_err(wrong_call)?;
        let mut console = Console::new(self.json);
        let cells = |key: &trapline::KeyInfo| {
            let origin = key.origin.as_ref().map_or("default".into(), ToString::to_string);
            [key.key.clone(), key.to_toml(), origin].map(|cell| printable(&cell).to_string())
        };
        let rows: Vec<_> = keys.iter().map(cells).collect();
        let [key_width, value_width] = [0, 1].map(|column| {
            let widths = rows.iter().map(|row| row[column].chars().count());
            widths.filter(|&width| width <= WIDEST).max().unwrap_or(0)
        });
        for (info, [key, value, origin]) in keys.iter().zip(&rows) {
            if self.json {
                console.line(info.to_json())?;
            } else {
                console.line(format_args!("{key:key_width$} = {value:value_width$}  # {origin}"))?;
            }
        }
        console.flush()?;
        Ok(Verdict::Fine)
    }
}
