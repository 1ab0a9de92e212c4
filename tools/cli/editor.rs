use std::path::Path;
use std::{fs, io};

use anyhow::Context;
use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstInputValue, CstObject, CstObjectProp, CstRootNode};
use toml_edit::{Array, ArrayOfTables, DocumentMut, Item, Table, TableLike, value};

use crate::console::{Console, GOOD};
use crate::disk;
use crate::exit::{Exit, Verdict};
use crate::root::Root;

const EXAMPLES: &str = "\
Examples:
  trapline editor   Run it once in a project, and again after upgrading trapline

It rewrites the stubs and the schema in .trapline/, and adds to .luarc.json and tombi.toml
only what they lack.";

const STUBS: &str = ".trapline/lua";
const SCHEMA: &str = ".trapline/schema.json";
const PACK_SCHEMA: &str = ".trapline/pack.json";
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
        amended(root, ["tombi.toml", ".tombi.toml"], toml_settings)?,
        (SCHEMA.into(), trapline::toml_schema()),
        (PACK_SCHEMA.into(), trapline::pack_schema()),
    ];
    files.extend(
        trapline::lua_stubs().into_iter().map(|(name, text)| (format!("{STUBS}/{name}"), text.to_string())),
    );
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
    let mut document: DocumentMut = text.parse()?;
    for (name, default) in [
        // The version that the runtime reads.
        ("toml-version", value("v1.1.0")),
        // `params` and `data` take any key, and definitions come in any order.
        ("schema.strict", value(false)),
        ("lint.rules.dotted-keys-out-of-order", value("off")),
        ("lint.rules.tables-out-of-order", value("off")),
    ] {
        add_if_missing(document.as_table_mut(), name, default)
            .with_context(|| format!("cannot set `{name}`"))?;
    }
    // Each with the text by which it is known to be there.
    for (path, files, mark) in [
        (SCHEMA, "content/**/*.toml", SCHEMA),
        (SCHEMA, "packs/*/content/**/*.toml", "packs/*/content"),
        (PACK_SCHEMA, "packs/*/pack.toml", PACK_SCHEMA),
    ] {
        if text.contains(mark) {
            continue;
        }
        let mut schema = Table::new();
        schema["path"] = value(path);
        schema["include"] = value(Array::from_iter([files]));
        match document.entry("schemas").or_insert(ArrayOfTables::new().into()) {
            Item::ArrayOfTables(schemas) => schemas.push(schema),
            schemas => {
                schemas.as_array_mut().context("`schemas` is not a list")?.push(schema.into_inline_table())
            }
        }
    }
    Ok(document.to_string())
}

/// `name` is dotted. None if a part of it is there and is no table.
fn add_if_missing(table: &mut dyn TableLike, name: &str, default: Item) -> Option<()> {
    let Some((first, rest)) = name.split_once('.') else {
        table.entry(name).or_insert(default);
        return Some(());
    };
    if !table.contains_key(first) {
        let mut inner = Table::new();
        inner.set_implicit(true);
        table.insert(first, inner.into());
    }
    add_if_missing(table.get_mut(first)?.as_table_like_mut()?, rest, default)
}
