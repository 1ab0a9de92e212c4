use serde_json::json;

use crate::harness::{Ended, Folder, THORNS, command};

const SHARP: &str = "[patch.trap.thorns]\nscript = 'thorns.lua'\nevery = { times = 0.5 }";
const HURTS: &str = "scenario('hurts', { level = 'main' }, function()
  wait('1t')
  expect(world.find({ tag = 'player' })[1].health):to_be(100000 - require('helper'))
end)";

/// `game/` has the pack `tough`; `sharp/` lies beside it.
fn studio() -> Folder {
    let folder = Folder::with([
        ("game/tests/thorns.lua", HURTS),
        ("game/tests/helper.lua", "return 1"),
        ("game/packs/tough/content/a.toml", "[patch.actor.player]\nstats = { armour = 2 }"),
        ("sharp/content/a.toml", SHARP),
        ("sharp/scripts/thorns.lua", "function apply_effect(_, target) target:damage(7) end"),
        ("sharp/tests/thorns.lua", HURTS),
        ("sharp/tests/helper.lua", "return 7"),
    ]);
    THORNS.iter().for_each(|(file, text)| folder.write(&format!("game/{file}"), text));
    folder
}

fn damage(folder: &Folder, flags: &str) -> f64 {
    let events = folder.run(&format!("-C game run --ticks 20 --json {flags}")).exits(0).json();
    events
        .iter()
        .filter(|event| event["type"] == "damaged")
        .map(|event| event["amount"].as_f64().unwrap())
        .sum()
}

#[test]
fn test_runs_a_packs_scenarios_and_shows_what_it_broke() {
    let folder = studio();
    folder.run("-C game test").exits(0).says("1 passed");
    let cases = folder.run("-C game test --pack sharp --verify --json").exits(1).json();
    let seen = Vec::from_iter(cases.iter().map(|case| json!([case["file"], case["passed"]])));
    assert_eq!(seen, [json!(["packs/sharp/tests/thorns.lua", true]), json!(["tests/thorns.lua", false])]);
    folder
        .run("-C game sweep tests/thorns --seeds 1 --pack sharp --without tough")
        .exits(1)
        .says("trapline -C game --pack sharp --without tough test hurts --seed 1");
}

#[test]
fn run_takes_packs_and_settings_and_a_recording_keeps_them() {
    let folder = studio();
    let flags = ["", "--pack sharp/", "--pack sharp --without sharp", "--set trap.thorns.every=20t"];
    assert_eq!(flags.map(|flags| damage(&folder, flags)), [2.0, 28.0, 2.0, 1.0]);
    let played = folder.run(
        "-C game run --ticks 20 --pack sharp --set trap.thorns.every={times=2} --record a.rec --save a.save",
    );
    assert_eq!(folder.run("replay a.rec").exits(0).out, played.exits(0).out);
    folder.run("-C game replay a.rec --diff").exits(1);
    folder.run("-C game run --ticks 1 --load a.save").exits(0).says("the pack `sharp` is missing");
}

#[test]
fn inside_a_pack_a_command_works_on_its_project() {
    let folder = studio();
    folder.write("game/packs/tough/content/a.toml", "[patch.actor.player]\nhealth = 321");
    let inside = &mut command(&folder.path("game/packs/tough"), "explain actor.player");
    Ended::from(inside).exits(0).says("321");
    folder.run("-C game/packs/tough explain actor.player").exits(0).says("321");
}

#[test]
fn inside_a_pack_add_writes_into_the_pack() {
    let folder = studio();
    let inside = |arguments| Ended::from(&mut command(&folder.path("game/packs/tough/content"), arguments));
    inside("add actor ghoul --like spearman").exits(0).says("Wrote packs/tough/content/actors/ghoul.toml");
    inside("test packs/tough/tests/actors").exits(0);
    folder.run("-C game check --without tough").exits(0);
    assert!(!folder.path("game/content/actors").exists());
    folder.run("-C game add trap pit --pack sharp").exits(2);
}

#[test]
fn a_setting_outlasts_a_reload() {
    let folder = studio();
    let running =
        folder.start("-C game run --watch --json --pack sharp --set actor.player.resist.physical=0.5");
    running.next("amount", 3.5);
    folder.write("sharp/scripts/thorns.lua", "function apply_effect(_, target) target:damage(9) end");
    running.next("amount", 4.5);
}

#[test]
fn render_takes_a_setting() {
    let folder = studio();
    let picture = |flags: &str| {
        folder.run(&format!("-C game render --ticks 0 --out a.png {flags}")).exits(0);
        folder.bytes("a.png")
    };
    assert_ne!(picture(""), picture("--set trap.thorns.size=3"));
}

#[test]
fn explain_prints_each_key_with_its_line() {
    let folder = studio();
    let keys = folder.run("-C game explain trap.thorns --pack sharp --json").exits(0).json();
    for key in [
        json!({ "key": "every", "value": "5t", "file": "packs/sharp/content/a.toml", "line": 3 }),
        json!({ "key": "trigger", "value": "stay", "file": "content/game.toml", "line": 6 }),
        json!({ "key": "hidden", "value": false, "file": null, "line": null }),
    ] {
        assert!(keys.contains(&key), "{key}");
    }
    let text = folder.run("-C game explain actor.player").exits(0).out;
    assert!(
        text.lines().any(|line| line
            .split_whitespace()
            .eq("stats.armour = 2 # packs/tough/content/a.toml:2".split(' '))),
        "{text}"
    );
}

#[test]
fn a_wrong_choice_is_a_wrong_call() {
    let folder = studio();
    for (call, cause) in [
        ("check --pack nowhere", "no folder `nowhere`"),
        ("check --pack game/packs", "is not a pack"),
        ("check --without tuogh", "it has `tough`"),
        ("explain trap.thron", "`trap.thorns`"),
        ("explain thorns", "`trap.thorns`"),
        ("run --ticks 1 --set trap.thorns.evry=1s", "`every`"),
        ("run --ticks 1 --set game.start=nowhere", "unknown level"),
        ("play --set trap.thorn.every=1s", "`trap.thorns`"),
        ("run --ticks 1 --pack sharp --save sharp/content/a.toml", "will not write"),
    ] {
        folder.run(&format!("-C game {call}")).exits(2).says(cause);
    }
    folder.write("sharp/pack.toml", "needs = ['tough']");
    folder.run("-C game check --pack sharp --without tough").exits(1).says("`sharp` needs the pack `tough`");
}

#[cfg(feature = "window")]
#[test]
fn an_export_carries_the_chosen_packs_and_takes_more() {
    let folder = studio();
    folder.run("-C game export sharp/content/out --pack sharp").exits(2);
    folder.run("-C game export out --pack sharp").exits(0);
    folder.write("out/packs/later/content/a.toml", "[patch.actor.player]\nhealth = 5");
    assert!(trapline::Project::open(folder.path("out")).unwrap().packs().eq(["later", "sharp", "tough"]));
    assert!(!folder.path("out/packs/sharp/tests").exists());
    // The tester's own pack stays.
    folder.run("-C game export out --without tough").exits(0);
    assert!(trapline::Project::open(folder.path("out")).unwrap().packs().eq(["later"]));
}

#[test]
fn add_starts_a_pack_that_passes_in_any_project() {
    let sour = "function on_spawn() error('not here') end";
    for (folder, scenarios) in [
        (Folder::with(THORNS), 2),
        (Folder::with([("content/a.toml", "[trap.'hard_plate']\n[obstacle.'a \"b\"']")]), 2),
        (Folder::with([("content/a.toml", "[actor.player]\nscript = 'a.lua'"), ("scripts/a.lua", sour)]), 1),
        (Folder::with([("content/a.toml", "")]), 1),
    ] {
        folder.run("add pack hard").exits(0).says("trapline test packs/hard/");
        folder.run("add pack Très-dur").exits(0);
        folder.run("check").exits(0).says("No problems");
        assert_eq!(folder.run("test packs/hard/ --verify --json").exits(0).json().len(), scenarios);
        folder.run("add pack HARD").exits(2).says("there is already");
        folder.run("add pack ../out").exits(2).says("use letters");
    }
}
