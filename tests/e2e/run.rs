use crate::harness::{Folder, THORNS, hook, stock};

#[test]
fn it_runs_exactly_the_ticks_asked_for() {
    let folder = Folder::with(THORNS);
    let hits = |ticks: u32| {
        let events = folder.run(&format!("run --ticks {ticks} --json")).exits(0).json();
        events.iter().filter(|event| event["type"] == "damaged").count()
    };
    assert_eq!([hits(0), hits(1), hits(20), hits(21)], [0, 1, 2, 3]);
}

#[test]
fn two_processes_give_the_same_events_and_another_seed_others() {
    let events = |seed: u32| stock(&format!("run forest --ticks 300 --seed {seed} --json")).exits(0).out;
    assert_eq!(events(7), events(7));
    assert_ne!(events(7), events(8));

    let folder = Folder::with(THORNS);
    let body =
        "for key in pairs({ a = 1, b = 2, c = 3, d = 4, [target] = 5 }) do print(key, {}, math.random()) end";
    folder.write("scripts/thorns.lua", hook(body));
    assert_eq!(folder.run("run --ticks 30").exits(0).says("log"), folder.run("run --ticks 30"));
}

#[test]
fn a_script_error_exits_with_1_after_all_the_ticks() {
    let folder = Folder::with(THORNS);
    folder.write("scripts/thorns.lua", hook("target:damage(1) target:dammage(1)"));
    let events = folder.run("run --ticks 21 --json").exits(1).json();
    let error = events.iter().find(|event| event["type"] == "script_error").unwrap();
    assert_eq!((error["file"].as_str(), error["line"].as_u64()), (Some("scripts/thorns.lua"), Some(2)));
    assert_eq!(events.last().unwrap()["tick"], 21);
}

#[test]
fn a_loaded_game_goes_on_as_the_original_would() {
    let folder = Folder::with(THORNS);
    folder.write("scripts/thorns.lua", hook("target:damage(math.random(1000))"));
    let whole = folder.run("run --ticks 100 --seed 5 --json").exits(0).out;
    let first = folder.run("run --ticks 45 --seed 5 --json --save saves/a.save").exits(0).out;
    let second = folder.run("run --ticks 55 --json --load saves/a.save").exits(0).out;
    assert_eq!(first + &second, whole);
}

#[test]
fn a_cut_foreign_or_missing_save_is_refused() {
    let folder = Folder::with(THORNS);
    folder.run("run --ticks 5 --save a.save").exits(0);
    folder.write("cut.save", &folder.bytes("a.save")[..40]);
    for file in ["cut.save", "content/game.toml", "missing.save"] {
        assert_eq!(folder.run(&format!("run --ticks 1 --json --load {file}")).exits(1).says(file).out, "");
    }
}

#[test]
fn printed_text_cannot_drive_the_terminal() {
    let folder = Folder::with(THORNS);
    folder.write("scripts/thorns.lua", hook(r#"print("\27[2Jgone")"#));
    let ended = crate::harness::Ended::from(folder.command("run --ticks 1").env("CLICOLOR_FORCE", "1"));
    assert!(!ended.says("gone").out.contains("\x1b[2J"));
}

#[test]
fn a_profile_counts_the_calls_of_each_hook_and_leaves_the_events_alone() {
    let folder = Folder::with(THORNS);
    folder.write("scripts/thorns.lua", hook("target:damage(1)"));
    let profiled = folder.run("run --ticks 21 --profile").exits(0);
    assert_eq!(profiled.out, folder.run("run --ticks 21").out);
    profiled.says("over 21 ticks").says(" 3  scripts/thorns.lua apply_effect");
}

#[test]
fn a_screen_ends_the_run_and_is_still_there_after_a_load() {
    let folder = Folder::with(THORNS);
    folder.write("scripts/thorns.lua", hook("world.screen({ title = 'Ouch' })"));
    let events = folder.run("run --ticks 600 --json --save a.save").exits(0).says("ends at tick 1,").json();
    assert_eq!(events.last().unwrap()["type"], "screen");
    assert!(folder.run("run --ticks 600 --json --load a.save").exits(0).says("Ouch").json().is_empty());
}
