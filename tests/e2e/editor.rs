//! The files that `editor` writes. `.ci/editor` tries them on the real language servers.

use serde_json::{Value, json};

use crate::harness::{Folder, THORNS};

#[test]
fn it_refreshes_its_own_files() {
    let folder = Folder::empty();
    folder.run("new .").exits(0);
    folder.run("editor").exits(0).says("up to date");
    folder.write(".trapline/schema.json", "{}");
    folder.write(".trapline/lua/older.lua", "---@meta");
    assert_eq!(folder.run("editor").exits(0).out, "Wrote .trapline/schema.json\n");
    assert_eq!(folder.text(".trapline/schema.json"), trapline::toml_schema());
    assert!(!folder.path(".trapline/lua/older.lua").exists());
}

#[test]
fn it_keeps_the_users_settings_and_comments() {
    let luarc = "{\n  // mine\n  \"workspace\": { \"library\": [\"lib\"] },\n  \"Lua.runtime.version\": \"Lua 5.3\"\n}";
    let taplo = "# mine\n[formatting]\nalign_entries = true\n";
    let folder = Folder::with(THORNS.into_iter().chain([(".luarc.json", luarc), ("taplo.toml", taplo)]));
    folder.run("editor").exits(0);
    let luarc = folder.text(".luarc.json");
    assert!(luarc.contains("// mine"));
    let settings: Value = serde_json::from_str(&luarc.replace("// mine", "")).unwrap();
    assert_eq!(settings["workspace"]["library"], json!(["lib", ".trapline/lua"]));
    assert_eq!(
        [&settings["Lua.runtime.version"], &settings["runtime.version"]],
        [&json!("Lua 5.3"), &Value::Null]
    );
    let amended = folder.text("taplo.toml");
    assert!(amended.starts_with(taplo) && amended.contains(".trapline/schema.json"));
    folder.run("editor").exits(0).says("up to date");
}

#[test]
fn it_leaves_settings_that_it_cannot_read() {
    let folder = Folder::with(THORNS.into_iter().chain([(".luarc.json", "{ \"half")]));
    folder.run("editor").exits(1).says(".luarc.json");
    assert_eq!(folder.text(".luarc.json"), "{ \"half");
}
