use trapline::{Action, Extensions, Files, Outcome, RunOptions, Suite, Value};

const CONTENT: &str =
    "[actor.player]\n[trap.counter]\nscript = 'counter.lua'\ntrigger = 'stay'\nevery = '1t'\ncharges = 9";
const COUNTER: &str = "local last\nfunction apply_effect(self, target) local n = last and last() or 0\n  n = n + 1\n  target:damage(n) last = function() return n end\nend";

fn suite(tests: &[(&str, &str)]) -> Suite {
    let project = [("content/a.toml", CONTENT), ("scripts/counter.lua", COUNTER)];
    Suite::load(Files::from_iter(project.iter().chain(tests).copied())).unwrap()
}

fn run(body: &str, options: RunOptions) -> Outcome {
    let test = format!("scenario('it', {{ seed = 7 }}, function()\n{body}\nend)");
    let helper = "return function(thing)\n  expect(thing.health):to_be(0)\nend";
    let suite = suite(&[("tests/a.lua", &test), ("tests/expect_dead.lua", helper)]);
    suite.run(&suite.scenarios()[0], options)
}

/// Runs a file of `tests/lua` on the small stack that threads get by default.
fn passes(file: &str, options: RunOptions) {
    let suite = Suite::open(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/lua")).unwrap();
    let chosen: Vec<_> = suite.scenarios().iter().filter(|scenario| scenario.file == file).collect();
    assert!(!chosen.is_empty());
    let run_all = || {
        let outcomes = chosen.iter().map(|scenario| (scenario, suite.run(scenario, options)));
        let failed = outcomes.filter(|(_, outcome)| !outcome.passed);
        failed
            .map(|(scenario, outcome)| format!("{}\n{}", scenario.name, outcome.message))
            .collect::<Vec<_>>()
    };
    let small = std::thread::Builder::new().stack_size(2 << 20);
    let failures = std::thread::scope(|scope| small.spawn_scoped(scope, run_all).unwrap().join().unwrap());
    assert!(failures.is_empty(), "{}", failures.join("\n\n"));
}

#[test]
fn the_guards_stop_what_runs_away() {
    passes("tests/guards.lua", RunOptions::new());
}

#[test]
fn the_library_is_lua_made_repeatable() {
    passes("tests/library.lua", RunOptions::new());
}

#[test]
fn modules_load() {
    passes("tests/modules.lua", RunOptions::new());
}

#[test]
fn what_a_top_level_made_outlasts_saves_and_edits() {
    passes("tests/memory.lua", RunOptions::new());
}

#[test]
fn sequences_outlast_saves_and_edits() {
    passes("tests/waiting.lua", RunOptions::new().verify(true));
}

#[test]
fn state_holds_what_can_be_saved() {
    passes("tests/state.lua", RunOptions::new());
}

#[test]
fn the_bindings_reach_the_simulation() {
    passes("tests/api.lua", RunOptions::new().verify(true));
}

#[test]
fn matchers_pass_and_fail() {
    passes("tests/matchers.lua", RunOptions::new());
}

#[test]
fn a_failure_shows_its_line_its_values_and_the_last_events() {
    let setup = "local player = world.spawn('player', 0, 0)\nworld.spawn('counter', 0, 0)\n";
    let failures = [
        format!("{setup}wait('2t')\nrequire('expect_dead')(player)"),
        format!("edit('scripts/counter.lua', 'n + 1', 'n + nil')\nassert(reload())\n{setup}wait('1s')"),
        "assert(world.find()[1])".into(),
        "wait(1)\nexpect(1)".into(),
        "wait(5000000)".into(),
        "error('red \\27[31m')".into(),
    ];
    let messages = failures.map(|body| run(&body, RunOptions::new()).message).join("\n\n");
    insta::assert_snapshot!(messages);
}

#[test]
fn floods_that_span_ticks_end() {
    passes("tests/floods.lua", RunOptions::new());
}

#[test]
fn an_expect_without_a_matcher_fails() {
    let outcome = run("assert(true) expect(1 == 2)", RunOptions::new());
    assert!(outcome.message.contains("checks nothing"), "{}", outcome.message);
}

#[test]
fn an_endless_scenario_ends() {
    // The call is paid for before it is refused, which spends the allowance quickly.
    for body in [
        "while true do pcall(string.rep, nil, 1e6) end",
        "while true do pcall(string.rep, nil, 1e6) wait('1t') end",
    ] {
        let message = run(body, RunOptions::new()).message;
        assert!(message.starts_with("tests/a.lua:2: this scenario was stopped"), "{message}");
    }
}

#[test]
fn verify_finds_a_count_in_a_closure() {
    let body = "world.spawn('player', 0, 0) world.spawn('counter', 0, 0) wait('3t') assert(true)";
    assert!(run(body, RunOptions::new()).passed);
    let message = run(body, RunOptions::new().verify(true)).message;
    for part in ["differ from tick 2", "amount=2", "amount=1", "file-level variable"] {
        assert!(message.contains(part), "{message}");
    }
}

#[test]
fn verify_leaves_a_scenario_its_own_variables() {
    let body = "local state = world.state wait('1t') state.n = 1 wait('1t') expect(world.state.n):to_be(1)";
    assert_eq!(run(body, RunOptions::new().verify(true)).message, "");
}

#[test]
fn the_seed_decides_the_measures() {
    let drawn = |options| run("measure('drawn', math.random())", options);
    assert_eq!(drawn(RunOptions::new()), drawn(RunOptions::new().seed(7)));
    assert_ne!(drawn(RunOptions::new()).measures, drawn(RunOptions::new().seed(8)).measures);
}

#[test]
fn a_broken_file_hides_no_other() {
    let suite = suite(&[
        ("tests/a.lua", "\nscenario('broken', function("),
        ("tests/b.lua", "require('c')\nscenario('second', function() assert(true) end)"),
        ("tests/c.lua", "scenario('third', { level = 'none' }, function() assert(true) end)"),
        ("tests/.#c.lua", "scenario("),
        ("tests/other/content/a.toml", ""),
        ("tests/other/tests/a.lua", "scenario("),
    ]);
    let found = suite
        .scenarios()
        .iter()
        .map(|it| (it.file.as_str(), it.line, suite.run(it, RunOptions::new()).passed));
    assert_eq!(
        found.collect::<Vec<_>>(),
        [("tests/a.lua", 2, false), ("tests/b.lua", 2, true), ("tests/c.lua", 1, false)]
    );
    assert_eq!(suite.problems().len(), 1);
}

#[test]
fn an_observer_sees_every_tick_with_its_events() {
    let suite = suite(&[(
        "tests/a.lua",
        "scenario('it', function() print() wait('1t') print() print() wait('1t') end)",
    )]);
    let mut seen = Vec::new();
    suite.observe(&suite.scenarios()[0], RunOptions::new(), |game, events| {
        seen.push((game.tick(), events.len()))
    });
    assert_eq!(seen, [(0, 1), (1, 0), (2, 2)]);
}

#[test]
fn a_host_adds_functions_and_verbs_that_last_through_a_reload() {
    let extensions = Extensions::new()
        .function("echo", |_, values| values.first().cloned().ok_or("nothing to echo".into()))
        .verb("smite", |game, call| {
            let entry = Value::table([("damage", call.arguments.get("smite").clone())]);
            game.act(Action::Verb { target: call.target, entry }).map_err(|error| error.to_string())
        });
    let test = "scenario('it', function()
        assert(reload())
        local player = world.spawn('player', 0, 0)
        world.spawn('altar', 0, 0)
        wait('1t')
        expect(player.health):to_be(93)
        expect(echo({ player, n = 1 })):to_equal({ player, n = 1 })
        expect(echo):to_fail('nothing to echo')
    end)";
    let content = "[actor.player]\n[trap.altar]\neffects = [{ smite = 7 }]";
    let suite =
        Suite::load_with(Files::from_iter([("content/a.toml", content), ("tests/a.lua", test)]), extensions);
    let suite = suite.unwrap();
    assert_eq!(suite.run(&suite.scenarios()[0], RunOptions::new().verify(true)).message, "");
}
