//! Generated programs run here, with a save before each tick, and as real coroutines.

use mlua::{Lua, Thread};
use proptest::prelude::*;
use proptest::test_runner::{RngAlgorithm, TestRng, TestRunner};

use trapline::{EventKind, Files, Game, Project, Setup, Timeline};

/// Each of these waits, and all but `steps` say so. `fuel` ends every loop.
const PRELUDE: &str = r#"
local fuel = 25
local function more() fuel = fuel - 1 return fuel > 0 end
local function one(n) wait("1t") print("one", n) return n end
local function several(...) local count = select('#', ...) wait("1t") return count, ... end
local function deep(n, ...) if n <= 0 then return several(...) end return deep(n - 1, n, ...) end
local function sum(n) if n <= 0 then return one(0) end return n + sum(n - 1) end
local function tail() return wait("1t") end
local function steps(last, at) if at < last then tail() return at + 1, -at end end
local Box = { __call = function(box, n) return one(box.n + n) end }
Box.__index = Box
function Box:add(n) tail() self.n = self.n + n return self.n end
local function main(...)
local a, b, c, t, box = 1, 2, 3, { 5, 6, k = 7 }, setmetatable({ n = 0 }, Box)
"#;
const END: &str = "\nprint(a, b, c, #t, t.k, box.n, ...) end\nfunction on_spawn() main(8, nil, 9) end";

fn name() -> impl Strategy<Value = String> + Clone {
    prop::sample::select(vec!["a", "b", "c"]).prop_map(String::from)
}

/// One of `patterns`, with a value from `parts` for each of `$0`, `$1` and so on.
fn filled(patterns: &'static [&str], parts: Vec<BoxedStrategy<String>>) -> BoxedStrategy<String> {
    let fill = |(pattern, parts): (&str, Vec<String>)| {
        parts
            .iter()
            .enumerate()
            .fold(pattern.to_string(), |text, (nth, part)| text.replace(&format!("${nth}"), part))
    };
    (prop::sample::select(patterns), parts).prop_map(fill).boxed()
}

/// Each is a whole number.
fn expression() -> BoxedStrategy<String> {
    const FORMS: &[&str] = &[
        "one($0)",
        "($0 + one($1)) % 97",
        "($0 * $1 - $2) % 89",
        "($0 > $1 and one($2) or one($1))",
        "(not (one($0) == $1) and $2 or 4)",
        "select(2, several($0, $1))",
        "select('#', deep($0 % 3, $1, ...))",
        "#{ $0, one($1), x = one($2), several($0, $1) }",
        "({ $0, one($1), $2 })[2]",
        "#($0 .. one($1) .. 'x' .. $2)",
        "sum($0 % 3)",
        "box:add($0 % 5)",
        "box($0 % 5)",
        "math.max($0, one($1), $2)",
        "(select('#', tail()) + $0)",
        "(-one($0) // 2 & $1)",
    ];
    let leaf =
        prop_oneof![name(), (0..9).prop_map(|number: i32| number.to_string()), Just("(t.k)".to_string())];
    leaf.prop_recursive(2, 8, 3, |inner| filled(FORMS, vec![inner; 3]).prop_map(|text| format!("({text})")))
        .boxed()
}

fn block() -> BoxedStrategy<String> {
    const SIMPLE: &[&str] = &[
        "$0 = $1",
        "local $0 = $1",
        "local $0, d = $1, $2 tail() print(d)",
        "a, b = $1, $2",
        "t[#t + 1], t.k = $1, $2",
        "t[one(1)] = $1",
        "local _, $0 = several($1, $2)",
        "print($1, several(...))",
        "do local f = function() return $0 end $0 = f() + 1 tail() end",
        "local e <const> = $1 tail() print(e)",
    ];
    const NESTED: &[&str] = &[
        "if $1 % 2 == 0 then $3 elseif $2 > 3 then $4 else tail() end",
        "for $0 = $1 % 3, 2 do if not more() then break end $3 end",
        "for x = 1.5, 0.5, -0.5 do if not more() then break end $3 print(x) end",
        "for _, $0 in ipairs({ $1, $2 }) do if not more() then break end $3 end",
        "for k, $0 in pairs({ p = $1, q = $2 }) do if more() then $3 end print(k) end",
        "for k, $0 in next, { $1, $2 } do if more() then $3 end print(k) end",
        "for n, $0 in steps, 2, 0 do if more() then $3 end print(n) end",
        "while more() and $1 % 3 > 0 do $3 end",
        "repeat local stop = $1 % 2 == 0 $3 until stop or not more()",
        "for _ = 1, 2 do if $1 % 2 == 0 or not more() then goto NEXT end do $3 end ::NEXT:: end",
        "do ::BACK:: do $3 end if more() and $1 % 2 == 0 then goto BACK end end",
        "do $3 end $4",
    ];
    let parts = || vec![name().boxed(), expression(), expression()];
    let statements =
        |one: BoxedStrategy<String>| prop::collection::vec(one, 1..4).prop_map(|all| all.join(";\n"));
    let nested = move |inner: BoxedStrategy<String>| {
        // A label's name must be new in its function.
        let labelled = (filled(NESTED, [parts(), vec![inner; 2]].concat()), any::<u32>());
        statements(
            labelled
                .prop_map(|(text, n)| {
                    text.replace("NEXT", &format!("next{n}")).replace("BACK", &format!("back{n}"))
                })
                .boxed(),
        )
    };
    statements(filled(SIMPLE, parts())).prop_recursive(2, 12, 3, nested).boxed()
}

fn as_coroutine(program: &str) -> mlua::Result<Vec<String>> {
    let lua = Lua::new();
    let own = r#"said, tick = {}, 0
        function wait() coroutine.yield() end
        function pairs(t) local at, keys = 0, { "p", "q" } return function() at = at + 1 return keys[at], t[keys[at]] end end
        function print(...)
          local parts = table.pack(...)
          for nth = 1, parts.n do parts[nth] = tostring(parts[nth]) end
          said[#said + 1] = tick .. " " .. table.concat(parts, "\t")
        end"#;
    lua.load(own).exec()?;
    let thread: Thread = lua.load(format!("{program} return coroutine.create(on_spawn)")).eval()?;
    for tick in 0.. {
        lua.globals().set("tick", tick)?;
        thread.resume::<()>(())?;
        if !thread.is_resumable() {
            break;
        }
    }
    lua.globals().get("said")
}

fn as_sequence(program: &str) -> Vec<String> {
    let files = [("content/a.toml", "[actor.it]\nscript = 'it.lua'"), ("scripts/it.lua", program)];
    let project = Project::load(Files::from_iter(files)).unwrap();
    let (mut game, mut said) = (Game::new(&project, Setup::empty()).unwrap(), Vec::new());
    let it = game.spawn("it", [0.0, 0.0]).unwrap();
    loop {
        said.extend(game.drain_events().filter_map(|event| match event.kind {
            EventKind::Log { message, .. } => Some(format!("{} {message}", event.tick)),
            EventKind::Spawned { .. } => None,
            _ => Some(event.to_string()),
        }));
        if game.thing(it).unwrap().sequences().is_empty() {
            return said;
        }
        game.restore(&game.snapshot());
        if game.tick() % 8 == 1 {
            game = Game::load(&project, &game.save()).unwrap();
        }
        game.step();
    }
}

#[test]
fn a_sequence_runs_as_a_coroutine_does() {
    let cases = std::env::var("PROPTEST_CASES").map_or(60, |cases| cases.parse().unwrap());
    let config = ProptestConfig {
        cases,
        failure_persistence: None,
        max_shrink_iters: 200,
        ..ProptestConfig::default()
    };
    let compare = |body: String| {
        let program = format!("{PRELUDE}{body}{END}");
        prop_assert_eq!(as_sequence(&program), as_coroutine(&program).unwrap());
        Ok(())
    };
    TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::ChaCha))
        .run(&block(), compare)
        .unwrap();
}

#[test]
fn a_redo_enters_a_sequence_in_mid_wait() {
    let files = |word: &str| {
        let script = format!("function on_spawn() for n = 1, 3 do wait('100t') print('{word}', n) end end");
        Files::from_iter([("content/a.toml", "[actor.it]\nscript = 'it.lua'"), ("scripts/it.lua", &script)])
    };
    let mut game = Game::new(&Project::load(files("old")).unwrap(), Setup::empty()).unwrap();
    game.spawn("it", [0.0, 0.0]).unwrap();
    let mut timeline = Timeline::new(game);
    (0..300).for_each(|_| timeline.step());
    timeline.redo(files("new"), 150).unwrap();
    let said = timeline.events().iter().filter_map(|event| match &event.kind {
        EventKind::Log { message, .. } => Some(format!("{} {message}", event.tick)),
        _ => None,
    });
    assert_eq!(said.collect::<Vec<_>>(), ["100 old\t1", "200 new\t2", "300 new\t3"]);
}
