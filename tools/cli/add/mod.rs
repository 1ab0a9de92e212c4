mod documents;
mod kind;
mod like;
mod pack;
mod template;

use std::path::Path;

use anyhow::{Context, ensure};
use trapline::{Files, Project, RunOptions, Suite, Value, printable};

use self::documents::Documents;
use self::kind::Kind;
use self::like::Stock;
use self::pack::What;
use crate::console::{self, Console, GOOD, WARY, shell_word};
use crate::disk;
use crate::exit::{Exit, Verdict, wrong_call};
use crate::root::Root;

const EXAMPLES: &str = "\
Examples:
  trapline add trap pit                     content/traps/pit.toml, scripts/traps/pit.lua, tests/traps/pit.lua
  trapline add status dazed
  trapline add pack hard                    packs/hard/, with a patch
  trapline add actor orc --like spearman    With the spearman's art, sounds, script, thrust and scenarios

Run in a pack's folder, it adds to that pack. It never overwrites. A game that is being played takes it up at once.";

const STAND_IN: &str = "# Stands in for the player in the scenario.";
const LONGEST_STEM: usize = 50;

/// Add a definition or a pack, with its script and a passing scenario
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Add {
    /// What to add
    #[arg(ignore_case = true)]
    kind: What,
    /// Its name in TOML and Lua
    #[arg(value_parser = parse_name)]
    name: String,
    /// Copy this from the stock project or the cookbook, with all that it needs
    #[arg(long, value_name = "STOCK_NAME")]
    like: Option<String>,
}

fn parse_name(name: &str) -> anyhow::Result<String> {
    ensure!(!name.trim().is_empty(), "a name cannot be empty");
    ensure!(!name.contains(char::is_control), "a name cannot hold control characters");
    Ok(name.trim().into())
}

impl Add {
    pub fn run(self, root: &Root) -> Exit {
        if root.adds_packs() {
            return Err(wrong_call(
                "--pack does not say where to add; run this in a folder under the project's packs/",
            ));
        }
        let pack = root.enclosing_pack()?.filter(|_| !matches!(self.kind, What::Pack));
        let root = root.require()?;
        let target = Target::new(
            &root,
            Files::read_with_tests(&root),
            pack.map_or(String::new(), |pack| format!("packs/{pack}/")),
        );
        let added = match (self.kind, &self.like) {
            (What::Pack, Some(_)) => {
                return Err(wrong_call("--like copies a definition, and a pack is none"));
            }
            (What::Pack, None) => pack::start(&self.name, &target),
            (What::Definition(kind), Some(original)) => {
                Stock::new().copy(original, kind, &self.name, &target)
            }
            (What::Definition(kind), None) => {
                let fill = |player| template::fill(kind, &self.name, &target, player);
                target.first_that_passes(kind, &self.name, target.players(&self.name).into_iter().map(fill))
            }
        };
        let added = added.map_err(|error| wrong_call(format!("{error:#}")))?;

        let mut console = Console::new(false);
        // The definition goes last, so that a running game never finds it without its script or image.
        let (definitions, others): (Vec<_>, Vec<_>) =
            added.iter().partition(|(path, _)| path.ends_with(".toml"));
        let in_order = [others, definitions].concat();
        disk::write_all_new(&root, &in_order).context("nothing was added")?;
        for (path, _) in in_order {
            console.say(format_args!("{GOOD}Wrote{GOOD:#} {}", printable(path)))?;
        }
        let test = match self.kind {
            What::Definition(kind) => {
                let tests = format!("{}tests/{}/", target.prefix, kind.folder());
                added.iter().map(|(path, _)| path.to_owned()).find(|path| path.starts_with(&tests))
            }
            What::Pack => Some(format!("packs/{}/", self.name)),
        };
        match &test {
            Some(test) => {
                console.say(format_args!("Run its scenario with: trapline test {}", shell_word(test)))?
            }
            None => console.say(format_args!("The original has no scenario of its own."))?,
        }
        let stands_in = |(_, bytes): &(&str, &[u8])| String::from_utf8_lossy(bytes).contains(STAND_IN);
        if let Some((file, _)) = added.iter().find(stands_in).filter(|_| target.has_player()) {
            console::aside(format_args!(
                "{WARY}note{WARY:#}: the scenario fails with your `player`, so it uses a stand-in; \
                 {} shows what that has and yours may lack",
                printable(file)
            ));
        }
        if !target.loads {
            console::aside(format_args!(
                "{WARY}warning{WARY:#}: the project has errors; `trapline check` shows them"
            ));
        }
        Ok(Verdict::Fine)
    }
}

/// The project that is added to.
struct Target<'a> {
    root: &'a Path,
    /// `packs/NAME/` if the new files go into a pack.
    prefix: String,
    files: Files,
    documents: Documents,
    loads: bool,
}

/// Who plays the player's part in a scenario.
#[derive(Clone)]
enum Player {
    Own,
    /// An actor of this name, which is added for the purpose.
    StandIn(String),
}

impl Player {
    fn name(&self) -> &str {
        match self {
            Self::Own => "player",
            Self::StandIn(name) => name,
        }
    }

    /// The TOML that it takes.
    fn definition(&self) -> String {
        let Self::StandIn(name) = self else { return String::new() };
        let key = toml_edit::Key::new(name);
        let keys = "tags = [\"player\"]\nstats = { attack = 10 }\nwhen_dead = \"stay\"";
        format!("\n{STAND_IN}\n[actor.{key}]\n{keys}\n")
    }
}

impl<'a> Target<'a> {
    fn new(root: &'a Path, files: Files, prefix: String) -> Self {
        Self {
            root,
            prefix,
            documents: Documents::parse(&files),
            loads: Project::load(files.clone()).is_ok(),
            files,
        }
    }

    /// Where a definition stands that a new one of this kind and name would clash with.
    fn clash(&self, kind: Kind, name: &str) -> Option<String> {
        kind.sharing_names().into_iter().map(Kind::word).find_map(|kind| {
            let (file, _) = self.documents.definition(&kind, name)?;
            Some(format!("[{kind}.{}] in {file}", toml_edit::Key::new(name)))
        })
    }

    /// In a pack, a new file must not hide one of the project's either.
    fn has_file(&self, path: &str) -> bool {
        [path, &format!("{}{path}", self.prefix)].iter().any(|path| {
            self.root.join(path).symlink_metadata().is_ok()
                || self.files.iter().any(|(known, _)| known.eq_ignore_ascii_case(path))
        })
    }

    fn has_player(&self) -> bool {
        self.documents.definition("actor", "player").is_some()
    }

    /// A scenario reads best with the project's own player. But there may be none, or one whose rules fail it.
    fn players(&self, name: &str) -> Vec<Player> {
        let stand_in = first_free(&format!("{name}_tester"), |name| self.clash(Kind::Actor, name).is_none());
        let own = self.has_player().then_some(Player::Own);
        own.into_iter().chain([Player::StandIn(stand_in)]).collect()
    }

    /// The first of these ways to add a definition with which the project loads and the new scenarios pass.
    fn first_that_passes(
        &self,
        kind: Kind,
        name: &str,
        ways: impl Iterator<Item = Files>,
    ) -> anyhow::Result<Files> {
        if let Some(clash) = self.clash(kind, name) {
            anyhow::bail!("there is already {clash}; choose another name");
        }
        let mut failure = anyhow::anyhow!("there is no way to");
        for way in ways {
            let mut added = Files::new();
            way.iter().for_each(|(path, bytes)| added.insert(&format!("{}{path}", self.prefix), bytes));
            match if self.loads { self.trial(&added) } else { Ok(()) } {
                Ok(()) => return Ok(added),
                Err(error) => failure = error,
            }
        }
        Err(failure.context("nothing was added"))
    }

    /// Loads the project with these files added, in memory, and runs their scenarios.
    fn trial(&self, added: &Files) -> anyhow::Result<()> {
        let suite = Suite::load(self.files.iter().chain(added.iter()).collect())?;
        for scenario in suite.scenarios().iter().filter(|scenario| added.get(&scenario.file).is_some()) {
            let outcome = suite.run(scenario, RunOptions::new());
            ensure!(outcome.passed, "its scenario would fail: {}", outcome.message);
        }
        Ok(())
    }
}

/// A name as part of a path. In lower case, as names that differ only in case would collide on Windows and macOS.
fn stem(name: &str) -> String {
    let plain = name.chars().map(|c| if c.is_alphanumeric() { c } else { '_' }).take(LONGEST_STEM);
    plain.collect::<String>().to_lowercase()
}

/// Of `pit`, `pit_2`, `pit_3` and so on.
fn first_free(stem: &str, is_free: impl Fn(&str) -> bool) -> String {
    let mut numbered = (1..).map(|number| if number == 1 { stem.into() } else { format!("{stem}_{number}") });
    numbered.find(|name: &String| is_free(name)).expect("the numbers have no end")
}

/// A string in Lua or in TOML, which escape alike where there are no control characters.
fn quoted(text: &str) -> String {
    Value::from(text).to_string()
}
