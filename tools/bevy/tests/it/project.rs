use std::time::{Duration, Instant};
use std::{fs, thread};

use bevy::prelude::*;
use bevy_trapline::prelude::*;
use tempfile::TempDir;
use trapline::{Extensions, ProjectDir, Value};

use crate::harness::*;

fn room(keys: &str) -> String {
    format!("[actor.player]\n{keys}\n[level.main]\nplace = [{{ thing = 'player', at = [0, 0] }}]")
}

fn folder(toml: &str) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("content")).unwrap();
    edit(&folder, toml);
    folder
}

fn edit(folder: &TempDir, toml: &str) {
    trapline::write_file(folder.path().join("content/game.toml"), toml.as_bytes()).unwrap();
}

#[track_caller]
fn run_until(app: &mut App, done: impl Fn(&App) -> bool) {
    let began = Instant::now();
    while !done(app) {
        assert!(began.elapsed() < Duration::from_secs(20), "the edit never came");
        thread::sleep(Duration::from_millis(5));
        app.update();
    }
}

#[test]
fn an_edit_reaches_the_same_entities_and_a_bad_one_is_reported() {
    let folder = folder(&room("speed = 1"));
    let mut app = start(TraplinePlugin::new(folder.path()), 60.0);
    let player = app.only("player");

    edit(&folder, &room("sped = 2"));
    run_until(&mut app, |app| app.trapline().problem().is_some());
    let [error] = &app.heard::<String>()[..] else { panic!("one error") };
    assert!(error.contains("content/game.toml:2") && error.contains("`speed`"), "{error}");
    assert_eq!((app.get::<Motion>(player).speed, app.trapline().is_playing()), (10.0, true));

    app.insert_resource(bevy::time::TimeUpdateStrategy::FixedTimesteps(0));
    edit(&folder, &room("speed = 2"));
    run_until(&mut app, |app| app.trapline().problem().is_none());
    assert_eq!(app.get::<Motion>(player).speed, 20.0);
}

#[test]
fn a_broken_project_begins_once_it_is_mended() {
    for (broken, words) in [("[actor.player", "content/game.toml:1"), ("[actor.player]", "no level")] {
        let folder = folder(broken);
        let mut app = start(TraplinePlugin::new(folder.path()), 60.0);
        let own = app.world_mut().spawn(SpawnThing::new("player")).id();
        app.send(GameAction::Choose("Continue".into()));
        app.frames(3);
        let [error] = &app.heard::<String>()[..] else { panic!("one error") };
        assert!(error.contains(words) && app.trapline().game().is_none(), "{error}");
        assert!(app.trapline_mut().restart(Setup::new()).is_err());

        edit(&folder, &room(""));
        run_until(&mut app, |app| app.has::<Thing>(own));
        assert_eq!((app.named("player").len(), app.trapline().problem()), (2, None));
    }
}

#[test]
fn the_problem_is_the_errors_alone() {
    let mut files = files(&room("script = 'it.lua'"), "function on_tick() print(world.tik) end");
    files.insert("content/more.toml", "[trap.pit]\ncooldwn = 1");
    let mut app = start(TraplinePlugin::from_files(files), 60.0);
    assert!(app.heard::<String>()[0].contains("tik"));
    let problem = app.trapline().problem().unwrap();
    assert!(problem.contains("cooldwn") && !problem.contains("tik"), "{problem}");
}

#[test]
fn a_missing_folder_is_reported() {
    let folder = tempfile::tempdir().unwrap();
    let mut app = start(TraplinePlugin::new(folder.path().join("nowhere")), 60.0);
    app.frames(3);
    assert!(app.heard::<String>().iter().any(|error| error.contains("nowhere")));
    assert!(app.trapline().problem().is_some());
}

#[test]
fn a_wrong_first_level_leaves_the_others_to_play() {
    let plugin = TraplinePlugin::from_files(files(&room(""), "")).with_setup(Setup::new().level("mian"));
    let mut app = start(plugin, 60.0);
    assert!(app.trapline().problem().unwrap().contains("`main`"));
    app.trapline_mut().restart(Setup::new()).unwrap();
    app.update();
    assert_eq!((app.named("player").len(), app.trapline().problem()), (1, None));
}

#[test]
fn without_hot_reload_an_edit_changes_nothing() {
    let folder = folder(&room("speed = 1"));
    let mut still = start(TraplinePlugin::new(folder.path()).with_hot_reload(false), 60.0);
    let mut watching = start(TraplinePlugin::new(folder.path()), 60.0);
    edit(&folder, &room("sped = 2"));
    run_until(&mut watching, |app| app.trapline().problem().is_some());
    still.frames(3);
    assert_eq!(still.trapline().problem(), None);
}

#[test]
fn settings_and_extensions_reach_the_game() {
    let folder = folder(&room("script = 'it.lua'"));
    fs::create_dir(folder.path().join("scripts")).unwrap();
    fs::write(folder.path().join("scripts/it.lua"), "function on_spawn(self) self:damage(toll()) end")
        .unwrap();
    let plugin = TraplinePlugin::from_dir(ProjectDir::new(folder.path()).set("actor.player.health = 50"))
        .with_extensions(Extensions::new().function("toll", |_, _| Ok(Value::Int(8))));
    let mut app = start(plugin, 60.0);
    let player = app.only("player");
    assert_eq!(app.get::<Health>(player), &Health { current: 42.0, max: 50.0 });
}
