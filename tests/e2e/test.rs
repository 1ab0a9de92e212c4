use crate::harness::{Ended, Folder, THORNS, hook, keys};

fn project() -> Folder {
    let first = r#"
scenario("slow", { level = "main" }, function() wait("2min") expect(1):to_be(1) end)
scenario("quick", function() expect(world.spawn("player", 0, 0).health):to_be(100000) end)
"#;
    let second = r#"scenario("wrong <&> \27[31m", function()
  wait("7t")
  expect(41):to_be(42)
end)"#;
    Folder::with(THORNS.into_iter().chain([("tests/first.lua", first), ("tests/second.lua", second)]))
}

#[test]
fn results_come_in_a_stable_order_on_any_number_of_threads() {
    let folder = project();
    let on = |threads| Ended::from(folder.command("test --json").env("RAYON_NUM_THREADS", threads)).exits(1);
    let results = on("4").json();
    assert_eq!(results, on("1").json());
    assert_eq!(keys(&results[0]), ["file", "name", "passed", "message"]);
    assert_eq!(results.iter().map(|result| &result["passed"]).collect::<Vec<_>>(), [true, true, false]);
    assert_eq!(results[0]["name"], "slow");
}

#[test]
fn a_failure_shows_its_line_both_values_the_seed_and_the_tick() {
    let ended = project().run("test --seed 99").exits(1);
    ended
        .says("tests/second.lua:3")
        .says("41")
        .says("42")
        .says("seed 99")
        .says("tick 7")
        .says("2 passed, 1 failed");
}

#[test]
fn a_filter_matches_file_or_name_and_must_match_something() {
    let folder = project();
    assert_eq!(folder.run("test first.lua --json").exits(0).json().len(), 2);
    assert_eq!(folder.run("test quick --json").exits(0).json().len(), 1);
    assert_eq!(folder.run("test nothing --json").exits(1).says("`nothing`").out, "");
    Folder::with(THORNS).run("test").exits(1).says("no scenarios");
}

#[test]
fn the_junit_report_is_written_whatever_happens() {
    let folder = project();
    folder.run("test --junit reports/a.xml").exits(1);
    let report = folder.text("reports/a.xml");
    assert!(report.contains(r#"<testsuites name="trapline" tests="3" failures="1" errors="0">"#), "{report}");
    assert!(report.contains("wrong &lt;&amp;&gt;") && !report.contains('\x1b'), "{report}");

    folder.write("content/broken.toml", "[trap");
    folder.run("test --junit reports/a.xml").exits(1);
    let report = folder.text("reports/a.xml");
    assert!(report.contains(r#"<testsuites name="trapline" tests="1" failures="0" errors="1">"#), "{report}");
    assert!(report.contains("broken.toml"), "{report}");
}

#[test]
fn verify_finds_a_count_that_no_save_can_hold() {
    let scenario = "scenario('a', { level = 'main' }, function() wait('1s') assert(true) end)";
    let folder = Folder::with(THORNS.into_iter().chain([("tests/a.lua", scenario)]));
    folder.run("test --verify").exits(0);
    folder.write(
        "scripts/thorns.lua",
        format!(
            "local last\n{}",
            hook(
                "local hits = last and last() + 1 or 1 last = function() return hits end target:damage(hits)"
            )
        ),
    );
    folder.run("test").exits(0);
    folder.run("test --verify").exits(1).says("file-level");
}

#[test]
fn set_changes_a_value_for_one_run() {
    let folder = project();
    folder.run("test quick --set actor.player.health=5").exits(1).says("100000");
    folder.run("test quick").exits(0);
    folder.run("test quick --set actor.player.health=5,6").exits(2).says("sweep");
}

#[test]
fn verbose_shows_the_prints_and_warnings_of_a_scenario_that_passes() {
    let scenario = r#"scenario("talks", { level = "main" }, function()
  print("first")
  world.spawn("thorns", 9, 9):walk_to(0, 0)
  wait("1t")
  print("last")
  assert(true)
end)"#;
    let folder = Folder::with(THORNS.into_iter().chain([("tests/a.lua", scenario)]));
    folder.write("scripts/thorns.lua", hook("print('from the hook')"));
    assert_eq!(folder.run("test").exits(0).out, "tests/a.lua\n  ok   talks\n\n1 passed, 0 failed\n");
    folder.run("test --verbose --junit a.xml").exits(0).says("1 log message=\"last\"").says("0 warning");
    assert!(folder.text("a.xml").contains("from the hook"));

    let result = &folder.run("test -v --verify --json").exits(0).json()[0];
    let [first, warning, hook, last] = &result["output"].as_array().unwrap()[..] else { panic!("{result}") };
    assert_eq!([&first["message"], &hook["message"], &last["message"]], ["first", "from the hook", "last"]);
    assert_eq!((warning["type"].as_str(), warning["line"].as_u64()), (Some("warning"), Some(3)));
}
