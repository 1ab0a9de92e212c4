//! What Lua scenarios cannot reach. Those are in `tests/lua`.

mod patterns;
mod reader;
mod states;
mod stubs;

use std::rc::Rc;

use mlua::Value;

use super::package::{Folder, Package};
use super::sandbox::Sandbox;
use crate::content::Files;

/// Runs `source` as the top level of a script, with `globals` added, and describes what it returns.
fn run(sandbox: &Rc<Sandbox>, source: &str, globals: &[(crate::Name, Value)]) -> Result<String, String> {
    let files = Files::from_iter([("scripts/a.lua", source)]);
    let package = Package::new(sandbox, files, Folder::Scripts, globals).unwrap();
    let loaded = package.load(sandbox, &"scripts/a.lua".into()).map_err(|failure| failure.message)?;
    Ok(sandbox.describe(&loaded.returned))
}
