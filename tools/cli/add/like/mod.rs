//! `add --like`: a copy of a stock definition, with all that it needs and its scenarios.

mod scenarios;
mod stock;
mod strings;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

use anyhow::{Result, bail};
use toml_edit::{Array, DocumentMut, Item, Table};
use trapline::{Files, printable};

use self::stock::Part;
pub use self::stock::Stock;
use self::strings::{replace_in_lua, replace_in_toml};
use super::{Kind, Player, Target, first_free, quoted, stem};
use crate::console::shell_word;

impl Stock {
    /// The files that give `target` the stock's `original` as `[kind.name]`.
    pub(super) fn copy(&self, original: &str, kind: Kind, name: &str, target: &Target) -> Result<Files> {
        let subject = self.find(kind, original, name)?;
        let scenarios = scenarios::about(self, &subject).or_else(|| plain_scenario(kind, original));
        let order = Order { stock: self, target, subject, kind, original, name, scenarios };
        // What the project already has is used where it can be. It may have been changed too much for that.
        let ways = [true, false]
            .into_iter()
            .flat_map(|reuse| target.players(name).into_iter().map(move |player| (reuse, player)));
        target.first_that_passes(kind, name, ways.map(|(reuse, player)| order.files(reuse, &player)))
    }

    fn find(&self, kind: Kind, original: &str, name: &str) -> Result<Part> {
        let part = Part::Definition(kind, original.into());
        if self.definitions.contains_key(&part) {
            return Ok(part);
        }
        let all = self.definitions.keys().filter_map(|part| match part {
            Part::Definition(kind, name) => Some((*kind, name.as_str())),
            _ => None,
        });
        if let Some((other, _)) = all.clone().find(|&(_, known)| known == original) {
            let (other, name) = (other.word(), shell_word(name));
            bail!(
                "the stock project has [{other}.{original}]; try `trapline add {other} {name} --like {original}`"
            );
        }
        let names: Vec<&str> = all.filter(|&(other, _)| other == kind).map(|(_, name)| name).collect();
        let (kind, original) = (kind.word(), printable(original));
        bail!("the stock project has no {kind} `{original}`; it has {}", names.join(", "))
    }
}

/// For a thing that no stock scenario is about.
fn plain_scenario(kind: Kind, original: &str) -> Option<String> {
    let name = quoted(original);
    let body = format!(
        "  local thing = world.spawn({name}, 0, 0)\n  expect(thing.alive):to_be(true)\n  wait(\"1s\")\n"
    );
    Kind::THINGS
        .contains(&kind)
        .then(|| format!("scenario(\"it appears, and plays without an error\", function()\n{body}end)\n"))
}

/// What is to be copied, and where to.
struct Order<'a> {
    stock: &'a Stock,
    target: &'a Target<'a>,
    subject: Part,
    kind: Kind,
    original: &'a str,
    name: &'a str,
    scenarios: Option<String>,
}

impl Order<'_> {
    fn files(&self, reuse: bool, player: &Player) -> Files {
        let in_scenarios = self.scenarios.iter().flat_map(|source| self.stock.named_in_lua(source));
        let parts = [self.subject.clone()].into_iter().chain(in_scenarios);
        let parts = self.stock.with_needs(parts, |part| reuse && self.is_there(part));
        let place =
            |top: &str, stem: &str, ending: &str| format!("{top}/{}/{stem}.{ending}", self.kind.folder());
        let stem = first_free(&stem(self.name), |stem| {
            let places =
                [place("content", stem, "toml"), place("scripts", stem, "lua"), place("tests", stem, "lua")];
            places.iter().all(|path| !self.target.has_file(path))
        });

        let mut names = BTreeMap::new();
        for part in &parts {
            let name = match part {
                Part::File(_) if self.is_own_script(part) => place("scripts", &stem, "lua"),
                Part::File(path) => self.free_path(path, &stem, &names),
                Part::Definition(kind, name) => self.free_name(*kind, name, &names),
                Part::Player => player.name().into(),
            };
            names.insert(part.clone(), name);
        }
        let stock_player = Part::Definition(Kind::Actor, "player".into());
        let stands_in = names.contains_key(&Part::Player) && !names.contains_key(&stock_player);
        if let Some(copy) = names.get(&stock_player).cloned() {
            names.insert(Part::Player, copy);
        }

        let new_name = |within, word: &str, text: &str| {
            let part = self.stock.part(within, word, text)?;
            let name = names.get(&part)?.as_str();
            Some(match part {
                Part::File(_) if word == "require" => {
                    name.split_once('/')?.1.strip_suffix(".lua")?.replace('/', ".")
                }
                Part::File(_) => name.split_once('/')?.1.into(),
                _ => name.into(),
            })
            .filter(|name| name != text)
        };
        let lua = |source: &str| replace_in_lua(source, &mut |word, text| new_name(None, word, text));
        let (mut files, mut tables) = (Files::new(), Vec::new());
        for part in &parts {
            match part {
                Part::Definition(kind, _) => {
                    let mut item = self.stock.definitions[part].clone();
                    replace_in_toml(&mut item, &mut |word, text| new_name(Some(*kind), word, text));
                    if *part == stock_player && names[part] != "player" {
                        item["tags"] = toml_edit::value(Array::from_iter(["player"]));
                    }
                    tables.push(printed(*kind, &names[part], item));
                }
                Part::File(path) if path.ends_with(".lua") => {
                    files.insert(&names[part], lua(&String::from_utf8_lossy(self.stock.bytes(path))))
                }
                Part::File(path) => files.insert(&names[part], self.stock.bytes(path)),
                Part::Player => {}
            }
        }
        let stand_in = if stands_in { player.definition() } else { String::new() };
        files.insert(&place("content", &stem, "toml"), tables.join("\n") + &stand_in);
        if let Some(source) = &self.scenarios {
            files.insert(&place("tests", &stem, "lua"), lua(source));
        }
        files
    }

    /// Whether the project has this part as the stock has it, and the copy can share it.
    fn is_there(&self, part: &Part) -> bool {
        let same = match part {
            Part::Definition(kind, name) => {
                let theirs = stock::definition(&self.target.documents, *kind, name);
                let print = |item| printed(*kind, name, item);
                name != self.original
                    && theirs.map(print) == Some(print(self.stock.definitions[part].clone()))
            }
            Part::File(path) => {
                let is_own = self.is_own_script(part) || self.after_original(path).is_some();
                !is_own && self.target.files.get(path) == Some(self.stock.bytes(path))
            }
            Part::Player => false,
        };
        same && !self.stock.with_needs([part.clone()], |_| false).contains(&self.subject)
    }

    fn is_own_script(&self, part: &Part) -> bool {
        let script = self.stock.definitions[&self.subject].get("script").and_then(Item::as_str);
        script.is_some_and(|script| *part == Part::File(format!("scripts/{script}")))
    }

    /// For a file that is named after the original, such as `burn_loop.png`, the rest of its name.
    fn after_original<'a>(&self, path: &'a str) -> Option<&'a str> {
        path.rsplit('/').next()?.strip_prefix(self.original).filter(|rest| rest.starts_with(['.', '_']))
    }

    fn free_path(&self, path: &str, stem: &str, taken: &BTreeMap<Part, String>) -> String {
        let wanted = match self.after_original(path).zip(path.rsplit_once('/')) {
            Some((rest, (folder, _))) => format!("{folder}/{stem}{rest}"),
            None => path.into(),
        };
        let (start, ending) = wanted.rsplit_once('.').unwrap_or((&wanted, ""));
        let is_free =
            |path: String| !self.target.has_file(&path) && !taken.values().any(|other| *other == path);
        first_free(start, |start| is_free(format!("{start}.{ending}"))) + "." + ending
    }

    /// The sprite and the sound that are named after the original are named after the copy.
    fn free_name(&self, kind: Kind, name: &str, taken: &BTreeMap<Part, String>) -> String {
        let shares =
            |part: &Part| matches!(part, Part::Definition(other, _) if kind.sharing_names().contains(other));
        first_free(if name == self.original { self.name } else { name }, |name| {
            self.target.clash(kind, name).is_none()
                && !taken.iter().any(|(part, other)| shares(part) && other == name)
        })
    }
}

fn printed(kind: Kind, name: &str, item: Item) -> String {
    let mut of_kind = Table::from_iter([(name, item)]);
    of_kind.set_implicit(true);
    DocumentMut::from(Table::from_iter([(kind.word(), of_kind)])).to_string()
}
