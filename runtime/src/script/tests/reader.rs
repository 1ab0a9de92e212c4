use std::fmt::Write;
use std::sync::Arc;

use crate::content::{Files, ScriptFacts, ScriptReader};
use crate::script::{Host, Reader};

const PATH: &str = "scripts/a.lua";

fn read(source: &str) -> Arc<ScriptFacts> {
    let files =
        Files::from_iter([(PATH, source), ("scripts/lib/maths.lua", "return { f = function() end }")]);
    Reader::new(&files, &Host::default(), None).read(&PATH.into(), true)
}

fn problems(sources: &[&str]) -> String {
    let all = sources.iter().flat_map(|source| read(source).problems.clone());
    all.fold(String::new(), |mut text, problem| {
        _ = writeln!(text, "{problem}\n");
        text
    })
}

#[test]
fn errors_name_their_cause() {
    let found = problems(&[
        "local kind = \u{201c}fire\u{201d}",
        "local n =\u{a0}1",
        "local größe = 1",
        "if 'a!' != 2 then end",
        "local n = 1\nn += 1",
        "// a note",
        "if n = 1 then end",
        "local wait = 5s",
        "function on_tick(self)\n  if self.alive then\nend\n",
        "function on_tick(self) end end",
        "local name = 'open\nlocal n = 1",
        "local n = mth.pi",
        "local maths = require('lib.math')",
        "local now = world.tick",
        "\nwhile true do end",
    ]);
    insta::assert_snapshot!(found);
}

#[test]
fn the_inside_of_a_function_gives_warnings() {
    let found = problems(&["function apply_effect(self, target)
  total = targt.health
  target:damge(math.flor(1.5))
  target.heal()
  world.spwan('a', 0, 0)
  world:emit('a')
  self:after('1s', 'explod')
  math.randomseed(os.time())
  require('lib.gone')
end

function before_damage(self, hit) hit.amout = 0 end
function explode() end
local function on_tick(self) end"]);
    insta::assert_snapshot!(found);
}

#[test]
fn a_wait_that_cannot_work_gives_a_warning() {
    let found = read(
        "function can_trigger() wait(1) end
        function on_spawn() pcall(function() wait_for('bell') end) end
        function on_tick() local function inner() wait(1) end inner() end
        local function fine() wait(1) end
        function on_arrive() pcall(print, wait(1)) fine() end",
    );
    let found: Vec<_> = found.problems.iter().map(|problem| (problem.line, &problem.message[..34])).collect();
    let expected = [
        "`wait` cannot be used in `can_trig",
        "`wait_for` cannot be used inside `",
        "`wait` cannot be used in a functio",
    ];
    assert_eq!(found, Vec::from_iter((1..).zip(expected)));
}

#[test]
fn sound_lua_gives_none() {
    let source = "#!/usr/bin/env lua
        LIMIT = 3
        local M <const> = {}
        function M:method() return self.anything end
        local function again(n) if n > 0 then return again(n - 1) end end
        function on_signal(self, name, from, data)
          repeat local done = data.anything until done
          for i, v in ipairs(name:rep(2)) do print(i, v, LIMIT, later, seconds(1) // 1 & 1) goto next ::next:: end
          from = from or M
          from:method()
          local world = { own = 1 }
          self:after(1, 'later', world.own)
          self.remove(self)
        end
        function later() end";
    assert_eq!(problems(&[source]), "");
}

#[test]
fn finds_functions_names_and_modules() {
    let source = "local function weigh() end\non_enter = weigh\nfunction on_tick(self)
        self:apply_status 'wet' self.sprite = 'lit' world.spawn('bat', 0, 0):popup(\"up\") require('lib.maths') end";
    let facts = read(source);
    let functions: Vec<_> =
        facts.functions.iter().map(|(name, span)| (name.as_str(), &source[span.clone()])).collect();
    assert_eq!(functions, [("on_enter", "on_enter"), ("on_tick", "on_tick")]);
    let mentions: Vec<_> =
        facts.mentions.iter().map(|it| format!("{:?} {}", it.of, &source[it.span.clone()])).collect();
    assert_eq!(
        mentions,
        [
            "Definition(Status) 'wet'",
            "Definition(Sprite) 'lit'",
            "Definition(Thing) 'bat'",
            "Definition(Popup) \"up\""
        ]
    );
    assert_eq!(facts.requires, ["scripts/lib/maths.lua"]);
}

#[test]
fn any_shape_of_file_is_read_without_a_crash() {
    let nested =
        |depth: usize| format!("function f() return {}1{} end", "({".repeat(depth), "})".repeat(depth));
    assert_eq!(problems(&[&nested(90), &format!("function f(a) return a{} end", "+a".repeat(30_000))]), "");
    assert!(problems(&[&nested(5000)]).contains("nested too deeply"));
}

#[test]
fn reads_again_only_what_an_edit_reaches() {
    let mut files = Files::from_iter([
        ("scripts/a.lua", "require('b')"),
        ("scripts/b.lua", "require('c' .. '')"),
        ("scripts/c.lua", ""),
        ("scripts/d.lua", ""),
    ]);
    let (host, paths) = (Host::default(), ["scripts/b.lua", "scripts/a.lua", "scripts/d.lua"]);
    let mut reader = Reader::new(&files, &host, None);
    let before = paths.map(|path| reader.read(&path.into(), true));
    let readings = reader.finish();
    let old = files.clone();
    files.insert("scripts/c.lua", "return 1");
    let mut reader = Reader::new(&files, &host, Some((&old, &readings)));
    let reused = [0, 1, 2].map(|at| Arc::ptr_eq(&before[at], &reader.read(&paths[at].into(), true)));
    assert_eq!(reused, [false, false, true]);
}
