use crate::harness::{Folder, THORNS, hook};

#[test]
fn a_saved_script_takes_effect_and_a_broken_one_does_not() {
    let folder = Folder::with(THORNS);
    let game = folder.start("run --watch --json");
    let next_hit = || game.next("type", "damaged");
    assert_eq!(next_hit()["amount"], 1);

    folder.write("scripts/thorns.lua", hook("target:damage(7)"));
    assert_eq!(game.next("type", "reloaded")["files"][0], "scripts/thorns.lua");
    assert_eq!(next_hit()["amount"], 7);

    folder.write("scripts/thorns.lua", hook("target:damage(9"));
    assert!(game.next("type", "reload_failed")["message"].as_str().unwrap().contains("scripts/thorns.lua"));
    let hit = next_hit();
    assert_eq!(hit["amount"], 7);
    assert!(hit["health"].as_f64().unwrap() <= 100_000.0 - 15.0, "the world was not kept: {hit}");

    folder.write("scripts/thorns.lua", hook("target:damage(9)"));
    game.next("type", "reloaded");
    assert_eq!(next_hit()["amount"], 9);
}

#[test]
fn watching_ends_at_ticks() {
    let folder = Folder::with(THORNS);
    assert_eq!(folder.run("run --watch --ticks 15").exits(0), folder.run("run --ticks 15"));
}

#[test]
#[cfg(unix)]
fn a_signal_still_writes_the_save_and_the_recording() {
    for signal in ["INT", "TERM"] {
        let folder = Folder::with(THORNS);
        let game = folder.start("run --watch --json --save a.save --record a.rec");
        game.next("type", "damaged");
        folder.write("scripts/thorns.lua", hook("target:damage(7)"));
        let hit = game.next("amount", 7);
        let (code, rest) = game.signal(signal);
        assert_eq!(code, Some(0));

        let replayed = folder.run("replay a.rec --json").exits(0).json();
        assert!(replayed.contains(&hit) && replayed.ends_with(&rest));
        let later = folder.run("run --ticks 10 --json --load a.save").exits(0).json();
        assert!(later[0]["tick"].as_u64() > hit["tick"].as_u64());
    }
}

#[test]
fn what_is_added_shows_up_in_a_running_game() {
    let folder = Folder::with(THORNS);
    let game = folder.start("run --watch --json");
    game.next("type", "damaged");
    folder.run("add trap pit").exits(0);
    while !game.next("type", "reloaded")["files"].to_string().contains("content/traps/pit.toml") {}
}

#[test]
fn tests_run_again_after_each_save_broken_or_not() {
    let scenario = |value: u32| format!("scenario('is {value}', function() expect({value}):to_be(2) end)");
    let folder = Folder::with(THORNS.into_iter().chain([("tests/a.lua", &*scenario(1))]));
    let tests = folder.start("test --watch --json");
    assert_eq!(tests.next("name", "is 1")["passed"], false);
    folder.write("tests/a.lua", "scenario(");
    tests.next("passed", false);
    folder.write("tests/a.lua", scenario(2));
    assert_eq!(tests.next("name", "is 2")["passed"], true);
}
