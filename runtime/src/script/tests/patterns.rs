//! Our matcher against Lua's own.

use mlua::{Function, Lua};
use proptest::prelude::*;
use proptest::test_runner::{RngAlgorithm, TestRng, TestRunner};

use crate::script::package::{Folder, Package};
use crate::script::sandbox::Sandbox;

/// Gives all that the four functions make of one case, errors included, as text.
const PROBE: &str = r#"
local function show(ok, ...)
  local parts = table.pack(...)
  for i = 1, parts.n do parts[i] = tostring(parts[i]) end
  local text = table.concat(parts, "|")
  return (ok and text or "error " .. text:gsub("^.-:%d+: ", ""):gsub(" in %a+ ?%a*$", "")) .. "\n"
end
local function all(text, pattern, init)
  local found = {}
  for a, b in text:gmatch(pattern, init) do found[#found + 1] = a .. "," .. tostring(b) end
  return table.concat(found, ";")
end
return function(text, pattern, template, init)
  return show(pcall(string.find, text, pattern, init)) .. show(pcall(string.find, text, pattern, init, true))
    .. show(pcall(string.match, text, pattern, init)) .. show(pcall(all, text, pattern, init))
    .. show(pcall(string.gsub, text, pattern, template)) .. show(pcall(string.gsub, text, pattern, template, init))
    .. show(pcall(string.gsub, text, pattern, { a = "A", b = false, [1] = 2.5, ["1"] = {} }))
    .. show(pcall(string.gsub, text, pattern, function(a, b) return b or a ~= "a" and a .. a end))
end"#;

const TEXT: &[&str] =
    &["a", "a", "b", "ab", "1", " ", "(", ")", "]", "-", "%", "^", "$", "B", "\0", "\x0b", "é"];
const PATTERN: &[&str] = &[
    "a", "a", "b", "1", ".", ".", "*", "*", "+", "-", "?", "^", "$", "(", ")", "()", "(.)", "(a*)", "(%w+)",
    "%a", "%A", "%c", "%d", "%g", "%l", "%p", "%s", "%S", "%u", "%x", "%z", "%", "%%", "%(", "%0", "%1",
    "%2", "%b()", "%baa", "%b", "%f[%w]", "%f[^a]", "%f", "[", "]", "[^", "[a-c]", "[^%s1]", "[]]", "[a-]",
    "[%]-]", "[ -%%]", "\0",
];
const TEMPLATE: &[&str] = &["x", "x", "%0", "%1", "%1", "%2", "%%", "%"];

fn joined(parts: &'static [&'static str], most: usize) -> impl Strategy<Value = String> {
    prop::collection::vec(prop::sample::select(parts), 0..most).prop_map(|parts| parts.concat())
}

#[test]
fn patterns_match_as_in_lua() {
    let (lua, sandbox) = (Lua::new(), Sandbox::new().unwrap());
    let theirs: Function = lua.load(PROBE).set_name("=probe").eval().unwrap();
    let package = Package::new(
        &sandbox,
        [("scripts/a.lua", PROBE)].into_iter().collect(),
        Folder::Scripts(Default::default()),
        &[],
        None,
    )
    .unwrap();
    let ours = package.load(&sandbox, &"scripts/a.lua".into(), None).unwrap().returned;
    let cases = (joined(TEXT, 9), joined(PATTERN, 6), joined(TEMPLATE, 3), prop::option::of(-10..10i64));
    let config = ProptestConfig { cases: 6000, failure_persistence: None, ..ProptestConfig::default() };
    let mut runner = TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::ChaCha));
    let compare = |case: (String, String, String, Option<i64>)| {
        let answer = |probe: &Function| probe.call::<mlua::BString>(case.clone()).unwrap();
        prop_assert_eq!(answer(ours.as_function().unwrap()), answer(&theirs));
        Ok(())
    };
    runner.run(&cases, compare).unwrap();
}
