//! `new` and `add`.

use crate::harness::{Folder, THORNS};

const KINDS: [&str; 13] = [
    "actor",
    "trap",
    "obstacle",
    "pickup",
    "projectile",
    "status",
    "tile",
    "action",
    "effect",
    "popup",
    "level",
    "sprite",
    "sound",
];

#[track_caller]
fn assert_clean(folder: &Folder, scenarios: usize) {
    assert_eq!(folder.run("check --json").exits(0).out, "");
    assert_eq!(folder.run("test --verify --json").exits(0).json().len(), scenarios);
}

fn add_every_kind(folder: &Folder) {
    for kind in KINDS {
        folder.run(&format!("add {kind} my_{kind}")).exits(0);
    }
}

#[test]
fn a_new_project_runs_and_takes_every_kind() {
    let folder = Folder::empty();
    folder.run("new .").exits(0);
    assert_clean(&folder, 2);
    folder.run("run --ticks 60").exits(0).says("player");
    add_every_kind(&folder);
    assert_clean(&folder, 2 + KINDS.len());
    assert!(folder.text("tests/traps/my_trap.lua").contains(r#"world.spawn("player""#));
}

#[test]
fn add_works_without_a_player_or_with_an_odd_one() {
    for content in ["", "[actor.player]\nspeed = 0\nresist = { physical = 1 }\nhealth = 3"] {
        let folder = Folder::with([("content/a.toml", content)]);
        add_every_kind(&folder);
        assert_clean(&folder, KINDS.len());
    }
}

#[test]
fn add_takes_odd_names() {
    let names =
        ["Fire Pit", "fire-pit", "fire_pit", "1up", "end", "épée", "a.b", "../up", r#"say "%name%" \"#];
    let folder = Folder::with([("content/a.toml", "")]);
    for name in names {
        folder.run(&format!("add trap {}", shlex::try_quote(name).unwrap())).exits(0);
    }
    assert_clean(&folder, names.len());
    folder.run("add trap ''").exits(2);
}

#[test]
fn add_works_in_a_project_that_does_not_load() {
    let folder = Folder::with(THORNS.into_iter().chain([("content/broken.toml", "[trap")]));
    folder.run("add trap pit").exits(0).says("has errors");
    folder.write("content/broken.toml", "");
    assert_clean(&folder, 1);
}

#[test]
fn neither_overwrites() {
    let folder = Folder::with(THORNS.into_iter().chain([("tests/traps/pit.lua", "-- mine")]));
    folder.run("new .").exits(2).says("never overwrites");
    folder.run("add pickup thorns").exits(2).says("[trap.thorns] in content/game.toml");
    folder.run("add trap pit").exits(0);
    folder.run("add trap pit").exits(2);
    folder.run("add status pit").exits(0);
    assert_eq!(folder.text("tests/traps/pit.lua"), "-- mine");
    assert!(!folder.path(".luarc.json").exists());
    assert_clean(&folder, 2);
}

#[test]
fn like_copies_art_sound_script_and_scenarios_under_the_new_name() {
    let folder = Folder::empty();
    folder.run("new .").exits(0);
    folder.run("add trap rime --like freeze").exits(0).says("trapline test tests/traps/rime.lua");
    assert!(folder.path("content/art/rime.png").exists() && folder.path("content/sounds/rime.wav").exists());
    assert!(folder.text("scripts/traps/rime.lua").contains("apply_status(\"frozen\""));
    assert_eq!(folder.run("check --json").exits(0).out, "");
    folder.run("test").exits(0).says("the ice grows");

    // A second copy shares the status, and the scenarios are about the copy.
    folder.run("add trap frost --like freeze").exits(0);
    assert!(!folder.text("content/traps/frost.toml").contains("[status."));
    folder.write("scripts/traps/frost.lua", "function apply_effect() end");
    folder.run("test rime").exits(0);
    folder.run("test frost").exits(1);
}

#[test]
fn like_leaves_alone_what_has_the_same_name() {
    let mine = [
        ("content/a.toml", "[status.burning]\nduration = '1s'"),
        ("content/art/burning.png", "mine"),
        ("packs/cold/content/a.toml", "[status.burning_2]\nduration = '2s'"),
    ];
    let folder = Folder::with(mine);
    folder.run("add trap 'Hot Coals' --like burn").exits(0);
    assert!(mine.iter().all(|(path, text)| folder.text(path) == *text));
    assert!(folder.text("scripts/traps/hot_coals.lua").contains("\"burning_3\""));
    assert!(folder.text("content/traps/hot_coals.toml").contains("art/burning_2.png"));
    folder.run("test").exits(0).says("1 each second");
    folder.run("add trap 'Hot Coals' --like spikes").exits(2).says("there is already");
}

#[test]
fn like_says_what_there_is() {
    let folder = Folder::with(THORNS);
    folder.run("add trap orc --like spearman").exits(2).says("trapline add actor orc --like spearman");
    folder.run("add trap pit --like spike").exits(2).says("spikes, ");
}

#[test]
fn the_tutorial_can_borrow_a_guard_and_a_roll() {
    let folder = Folder::empty();
    for call in ["new .", "add actor orc --like spearman", "add action dodge --like roll"] {
        folder.run(call).exits(0);
    }
    assert_eq!(folder.run("check --json").exits(0).out, "");
    folder.run("test").exits(0).says("draws back").says("a roll adds");
}
