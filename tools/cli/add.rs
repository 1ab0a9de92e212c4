use std::path::Path;

use anyhow::{Context, ensure};
use clap::ValueEnum;
use trapline::{Files, Project, RunOptions, Suite, Value, printable};

use crate::console::{self, Console, GOOD, WARY, shell_word};
use crate::documents::Documents;
use crate::exit::{Exit, Verdict, wrong_call};
use crate::root::Root;
use crate::{built_in, disk};

const EXAMPLES: &str = "\
Examples:
  trapline add trap pit       content/traps/pit.toml, scripts/traps/pit.lua, tests/traps/pit.lua
  trapline add status dazed

It never overwrites. A game that is being played takes it up at once.";

const LONGEST_STEM: usize = 50;

/// Add a definition, with its script and a passing scenario
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Add {
    /// What to add
    #[arg(ignore_case = true)]
    kind: Kind,
    /// Its name in TOML and Lua
    #[arg(value_parser = parse_name)]
    name: String,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Kind {
    Actor,
    Trap,
    Obstacle,
    Pickup,
    Projectile,
    Status,
    Effect,
    Sprite,
    Popup,
    Level,
}

impl Kind {
    const THINGS: [Self; 5] = [Self::Actor, Self::Trap, Self::Obstacle, Self::Pickup, Self::Projectile];

    fn word(self) -> String {
        self.to_possible_value().expect("no kind is hidden").get_name().into()
    }

    fn folder(self) -> String {
        self.word() + if self == Self::Status { "es" } else { "s" }
    }

    /// Where a definition of this name stands that a new one of this kind would clash with.
    fn clash(self, name: &str, documents: &Documents) -> Option<String> {
        let sharing_names = if Self::THINGS.contains(&self) { &Self::THINGS[..] } else { &[self] };
        sharing_names.iter().map(|kind| kind.word()).find_map(|kind| {
            let (file, _) = documents.definition(&kind, name)?;
            Some(format!("[{kind}.{}] in {file}", toml_edit::Key::new(name)))
        })
    }
}

fn parse_name(name: &str) -> anyhow::Result<String> {
    ensure!(!name.trim().is_empty(), "a name cannot be empty");
    ensure!(!name.contains(char::is_control), "a name cannot hold control characters");
    Ok(name.trim().into())
}

impl Add {
    pub fn run(self, root: &Root) -> Exit {
        let root = root.require()?;
        let files = Files::read(&root);
        let documents = Documents::parse(&files);
        if let Some(clash) = self.kind.clash(&self.name, &documents) {
            return Err(wrong_call(format!("there is already {clash}; choose another name")));
        }
        let project_loads = Project::load(files.clone()).is_ok();

        // The scenario reads best with the project's own player. Where there is none, or one whose
        // rules would fail it, an actor is added for the purpose.
        let mut added = self.files(&root, None);
        let has_player = documents.definition("actor", "player").is_some();
        if !has_player || project_loads && trial(&files, &added).is_err() {
            let stand_in = numbered(&format!("{}_tester", self.name))
                .find(|name| Kind::Actor.clash(name, &documents).is_none());
            added = self.files(&root, stand_in.as_deref());
            if project_loads {
                trial(&files, &added).map_err(|error| wrong_call(format!("nothing was added: {error:#}")))?;
            }
        }

        let mut console = Console::new(false);
        // The definition goes last, so that a running game never finds it without its script or image.
        let (definitions, others): (Vec<_>, Vec<_>) =
            added.iter().partition(|(path, _)| path.ends_with(".toml"));
        let in_order = [others, definitions].concat();
        disk::write_all_new(&root, &in_order).context("nothing was added")?;
        for (path, _) in in_order {
            console.say(format_args!("{GOOD}Wrote{GOOD:#} {}", printable(path)))?;
        }
        let (test, _) =
            added.iter().find(|(path, _)| path.starts_with("tests/")).context("no scenario was written")?;
        console.say(format_args!("Run its scenario with: trapline test {}", shell_word(test)))?;
        if !project_loads {
            console::aside(format_args!(
                "{WARY}warning{WARY:#}: the project has errors; `trapline check` shows them"
            ));
        }
        Ok(Verdict::Fine)
    }

    /// The template of this kind, filled in, at paths that are free.
    fn files(&self, root: &Path, stand_in: Option<&str>) -> Files {
        let template = built_in::template(&format!("add/{}", self.kind.word()));
        let places = |stem: &str| -> Vec<String> {
            // The template `scripts.lua` becomes `scripts/traps/pit.lua`.
            template
                .iter()
                .map(|(file, _)| file.replacen('.', &format!("/{}/{stem}.", self.kind.folder()), 1))
                .collect()
        };
        let plain = self.name.chars().map(|c| if c.is_alphanumeric() { c } else { '_' }).take(LONGEST_STEM);
        // In lower case, as names that differ only in case would collide on Windows and macOS.
        let stem = numbered(&plain.collect::<String>().to_lowercase())
            .find(|stem| places(stem).iter().all(|path| root.join(path).symlink_metadata().is_err()))
            .expect("the numbers have no end");

        let actor = stand_in.unwrap_or("player");
        let fill = |text: &str| -> String {
            let part = |(place, part): (usize, &str)| match (place % 2, part) {
                (1, "key") => toml_edit::Key::new(&self.name).to_string(),
                (1, "name") => inside_quotes(&self.name),
                (1, "player") => inside_quotes(actor),
                (1, "path") => format!("{}/{stem}", self.kind.folder()),
                _ => part.into(),
            };
            text.split('%').enumerate().map(part).collect()
        };
        let mut files = Files::new();
        for (path, (_, bytes)) in places(&stem).iter().zip(template.iter()) {
            let Ok(mut text) = str::from_utf8(bytes).map(fill) else {
                files.insert(path, bytes);
                continue;
            };
            if let Some(name) = stand_in.filter(|_| path.ends_with(".toml") && needs_player(&template)) {
                let key = toml_edit::Key::new(name);
                text += &format!(
                    "\n# Stands in for the player in the scenario.\n[actor.{key}]\ntags = [\"player\"]\n"
                );
            }
            files.insert(path, text);
        }
        files
    }
}

fn needs_player(template: &Files) -> bool {
    template.iter().any(|(_, bytes)| String::from_utf8_lossy(bytes).contains("%player%"))
}

/// Text for a string in Lua or in TOML, which escape alike where there are no control characters.
fn inside_quotes(text: &str) -> String {
    let quoted = Value::from(text).to_string();
    quoted[1..quoted.len() - 1].into()
}

/// `pit`, `pit_2`, `pit_3` and so on.
fn numbered(stem: &str) -> impl Iterator<Item = String> + use<> {
    let stem = stem.to_owned();
    (1..).map(move |number| if number == 1 { stem.clone() } else { format!("{stem}_{number}") })
}

/// Loads the project with these files added, in memory, and runs their scenario.
fn trial(project: &Files, added: &Files) -> anyhow::Result<()> {
    let suite = Suite::load(project.iter().chain(added.iter()).collect())?;
    for scenario in suite.scenarios() {
        let outcome = suite.run(scenario, RunOptions::new());
        ensure!(outcome.passed, "its scenario would fail: {}", outcome.message);
    }
    Ok(())
}
