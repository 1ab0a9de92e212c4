//! `new` and `add`.

use crate::harness::{Folder, THORNS};

const KINDS: [&str; 10] =
    ["actor", "trap", "obstacle", "pickup", "projectile", "status", "effect", "sprite", "popup", "level"];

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
