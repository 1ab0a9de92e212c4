use std::path::Path;
use std::{fs, io};

use anyhow::Context;
use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstInputValue, CstObject, CstObjectProp, CstRootNode};
use toml_edit::{Array, ArrayOfTables, DocumentMut, InlineTable, Item, Table, value};

use crate::console::{Console, GOOD};
use crate::disk;
use crate::exit::{Exit, Verdict};
use crate::root::Root;

const EXAMPLES: &str = "\
Examples:
  trapline editor   Run it once in a project, and again after upgrading trapline

It rewrites the stubs and the schema in .trapline/, and adds to .luarc.json and .taplo.toml
only what they lack.";

const STUBS: &str = ".trapline/lua";
const SCHEMA: &str = ".trapline/schema.json";
/// The parts of Lua's library that scripts do not have.
const ABSENT: [&str; 4] = ["coroutine", "debug", "io", "os"];

/// Set up completion and checks for the project's Lua and TOML in your editor
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Editor {}

impl Editor {
    pub fn run(self, root: &Root) -> Exit {
        let mut console = Console::new(false);
        let written = set_up(&root.require()?)?;
        written.iter().try_for_each(|path| console.say(format_args!("{GOOD}Wrote{GOOD:#} {path}")))?;
        if written.is_empty() {
            console.say("Editor support is up to date")?;
        }
        Ok(Verdict::Fine)
    }
}

/// Returns the files that it changed. If the user's settings cannot be read, it changes none.
pub fn set_up(root: &Path) -> anyhow::Result<Vec<String>> {
    let mut files = vec![
        amended(root, [".luarc.json", ".luarc.jsonc"], lua_settings)?,
        amended(root, [".taplo.toml", "taplo.toml"], toml_settings)?,
        (SCHEMA.into(), trapline::toml_schema()),
    ];
    files.extend(
        trapline::lua_stubs().into_iter().map(|(name, text)| (format!("{STUBS}/{name}"), text.to_string())),
    );

    // A stub of an older version would declare things twice.
    for entry in fs::read_dir(root.join(STUBS)).into_iter().flatten() {
        let path = entry?.path();
        if disk::extension(&path) == "lua" && !files.iter().any(|(name, _)| root.join(name) == path) {
            fs::remove_file(&path).with_context(|| format!("cannot remove `{}`", path.display()))?;
        }
    }
    files.retain(|(name, text)| fs::read(root.join(name)).ok().as_deref() != Some(text.as_bytes()));
    files.into_iter().map(|(name, text)| disk::write(&root.join(&name), text).map(|()| name)).collect()
}

/// The settings file under whichever of its names is there, with our part added.
fn amended(
    root: &Path,
    names: [&str; 2],
    amend: fn(&str) -> anyhow::Result<String>,
) -> anyhow::Result<(String, String)> {
    let name = names.into_iter().find(|name| root.join(name).exists()).unwrap_or(names[0]);
    let text = match fs::read_to_string(root.join(name)) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(String::new()),
        read => read,
    };
    let text = text.map_err(Into::into).and_then(|text| amend(text.trim_start_matches('\u{feff}')));
    Ok((name.into(), text.with_context(|| format!("cannot add to {name}; mend it or delete it"))?))
}

fn lua_settings(text: &str) -> anyhow::Result<String> {
    let document = CstRootNode::parse(text, &ParseOptions::default())?;
    let settings = document.object_value_or_create().context("it is not a JSON object")?;
    let setting = |name: &str, default: CstInputValue| {
        find(&settings, name)
            .or_else(|| find(&settings, &format!("Lua.{name}")))
            .unwrap_or_else(|| settings.append(name, default))
    };
    setting("runtime.version", "Lua 5.4".into());
    setting("runtime.path", vec!["scripts/?.lua", "tests/?.lua"].into());
    setting(
        "runtime.builtin",
        CstInputValue::Object(ABSENT.map(|name| (name.into(), "disable".into())).into()),
    );
    // Hooks are global functions with names in lower case.
    for (name, entry) in [("workspace.library", STUBS), ("diagnostics.disable", "lowercase-global")] {
        let list = setting(name, CstInputValue::Array(Vec::new())).array_value();
        let list = list.with_context(|| format!("`{name}` is not a list"))?;
        let mut entries =
            list.elements().into_iter().filter_map(|node| node.as_string_lit()?.decoded_value().ok());
        if !entries.any(|known| known == entry) {
            list.append(entry.into());
        }
    }
    Ok(document.to_string())
}

/// A setting may be written `"a.b": 1` or `"a": { "b": 1 }`.
fn find(settings: &CstObject, name: &str) -> Option<CstObjectProp> {
    let nested = |(dot, _)| find(&settings.object_value(&name[..dot])?, &name[dot + 1..]);
    settings.get(name).or_else(|| name.match_indices('.').find_map(nested))
}

fn toml_settings(text: &str) -> anyhow::Result<String> {
    if text.contains(SCHEMA) {
        return Ok(text.into());
    }
    let mut document: DocumentMut = text.parse()?;
    let mut rule = Table::new();
    rule["include"] = value(Array::from_iter(["content/**/*.toml"]));
    rule["schema"] = value(InlineTable::from_iter([("path", SCHEMA)]));
    match document.entry("rule").or_insert(ArrayOfTables::new().into()) {
        Item::ArrayOfTables(rules) => rules.push(rule),
        rules => rules.as_array_mut().context("`rule` is not a list")?.push(rule.into_inline_table()),
    }
    Ok(document.to_string())
}
