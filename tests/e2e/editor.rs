//! The files that `editor` writes. `.ci/editor` tries them on the real language servers.

use serde_json::{Value, json};

use crate::harness::{Folder, THORNS};

#[test]
fn it_refreshes_its_own_files_and_no_others() {
    let folder = Folder::empty();
    folder.run("new .").exits(0);
    folder.run("editor").exits(0).says("up to date");
    folder.write(".trapline/schema.json", "{}");
    folder.write(".trapline/lua/mine.lua", "---@meta");
    assert_eq!(folder.run("editor").exits(0).out, "Wrote .trapline/schema.json\n");
    assert_eq!(folder.text(".trapline/schema.json"), trapline::toml_schema());
    assert_eq!(folder.text(".trapline/lua/mine.lua"), "---@meta");
}

#[test]
fn it_keeps_the_users_settings_and_comments() {
    let luarc = "{\n  // mine\n  \"workspace\": { \"library\": [\"lib\"] },\n  \"Lua.runtime.version\": \"Lua 5.3\"\n}";
    let tombi = "# mine\n[lint.rules]\ntables-out-of-order = \"warn\"\n";
    let folder = Folder::with(THORNS.into_iter().chain([(".luarc.json", luarc), (".tombi.toml", tombi)]));
    folder.run("editor").exits(0);
    let luarc = folder.text(".luarc.json");
    assert!(luarc.contains("// mine"));
    let settings: Value = serde_json::from_str(&luarc.replace("// mine", "")).unwrap();
    assert_eq!(settings["workspace"]["library"], json!(["lib", ".trapline/lua"]));
    assert_eq!(
        [&settings["Lua.runtime.version"], &settings["runtime.version"]],
        [&json!("Lua 5.3"), &Value::Null]
    );
    assert!(folder.text(".tombi.toml").contains(tombi));
    let amended: toml_edit::DocumentMut = folder.text(".tombi.toml").parse().unwrap();
    assert_eq!(amended["toml-version"].as_str(), Some("v1.1.0"));
    assert_eq!(amended["lint"]["rules"]["dotted-keys-out-of-order"].as_str(), Some("off"));
    assert_eq!(amended["schemas"][0]["path"].as_str(), Some(".trapline/schema.json"));
    folder.run("editor").exits(0).says("up to date");
}

#[test]
fn it_leaves_settings_that_it_cannot_read() {
    let folder = Folder::with(THORNS.into_iter().chain([(".luarc.json", "{ \"half")]));
    folder.run("editor").exits(1).says(".luarc.json");
    assert_eq!(folder.text(".luarc.json"), "{ \"half");
}
