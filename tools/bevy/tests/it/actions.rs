use bevy::prelude::*;
use bevy_trapline::prelude::*;

use crate::harness::*;

const WORLD: &str = r#"
[actor.player]
faces = "aim"
actions = ["shout"]

[action.shout]
cooldown = "10t"
effects = [{ emit = "hey" }]

[actor.ghost]
script = "it.lua"

[level.main]
place = [{ thing = "player", at = [0, 0] }]
"#;

fn begin() -> (App, Entity) {
    let mut app = play_with(WORLD, "function on_spawn(self) self:remove() end");
    let player = app.only("player");
    (app, player)
}

#[test]
fn points_and_directions_are_in_bevys_space() {
    let (mut app, player) = begin();
    app.send(GameAction::Steer(player, Vec2::Y));
    app.frames(60);
    assert_near(app.at(player), Vec2::new(0.0, 40.0));
    assert!(app.game().thing(app.id(player)).unwrap().position().y < 0.0);

    app.send(GameAction::WalkTo(player, Vec2::new(10.0, 30.0)));
    app.send(GameAction::Aim(player, Some(Vec2::new(10.0, 100.0))));
    app.frames(60);
    assert_near(app.at(player), Vec2::new(10.0, 30.0));
    assert_near(*app.get::<Facing>(player).0, Vec2::Y);
}

#[test]
fn a_direction_that_is_no_number_stops() {
    let (mut app, player) = begin();
    app.send(GameAction::Steer(player, Vec2::X));
    app.send(GameAction::Steer(player, Vec2::NAN));
    app.frames(5);
    assert_eq!((app.at(player), app.heard::<String>()), (Vec2::ZERO, vec![]));
}

#[test]
fn a_held_action_repeats_on_the_same_ticks_at_any_timestep() {
    for hz in [4, 60, 144] {
        let mut app = start(TraplinePlugin::from_files(files(WORLD, "")), hz.into());
        let player = app.only("player");
        app.world_mut().entity_mut(player).insert(Holding(vec!["shout".into()]));
        app.frames(hz / 2);
        assert_eq!(
            Vec::from_iter(app.events("acted").iter().map(|event| event.tick)),
            [0, 10, 20],
            "at {hz} Hz"
        );
    }
}

#[test]
fn an_entity_of_the_apps_becomes_a_thing() {
    let (mut app, _) = begin();
    let own = app
        .world_mut()
        .spawn((SpawnThing::new("player"), Transform::from_xyz(30.0, 40.0, 5.0), Carried))
        .id();
    app.update();
    assert_eq!(app.game().thing(app.id(own)).unwrap().position(), [3.0, -4.0].into());
    assert_eq!((app.has::<SpawnThing>(own), app.get::<Transform>(own).translation.z), (false, 5.0));
    assert_eq!(app.events("spawned").last().unwrap().thing, Some(own));
    assert_eq!(app.heard::<Teleported>(), []);
    app.assert_mirrored();
}

#[test]
fn one_that_removes_itself_as_it_spawns_leaves_no_entity() {
    let (mut app, _) = begin();
    let own = app.world_mut().spawn(SpawnThing::new("ghost")).id();
    app.update();
    assert!(app.world().get_entity(own).is_err());
    app.assert_mirrored();
}

#[test]
fn what_is_refused_is_reported_once() {
    let (mut app, player) = begin();
    let own = app.world_mut().spawn(SpawnThing::new("playr")).id();
    app.send(GameAction::Act(player, "shoot".into()));
    app.send(GameAction::Use(own));
    app.frames(3);
    let [spawn, act] = &app.heard::<String>()[..] else { panic!("two errors") };
    assert!(spawn.contains("`player`") && act.contains("`shout`"), "{spawn}\n{act}");
    assert!(!app.has::<Thing>(own));
}

#[test]
fn a_sound_comes_with_its_bytes_and_its_place() {
    // Two silent samples, of 8 bits at 8 kHz.
    let wav = b"RIFF\x26\0\0\0WAVEfmt \x10\0\0\0\x01\0\x01\0\x40\x1f\0\0\x40\x1f\0\0\x01\0\x08\0data\x02\0\0\0\x80\x80";
    let toml = "[sound.ding]\nfile = 'ding.wav'\nvolume = 0.5\n[actor.player]\n\
                [trap.bell]\neffects = [{ sound = 'ding' }]\n\
                [level.main]\nplace = [{ thing = 'player', at = [1, 2] }, { thing = 'bell', at = [1, 2] }]";
    let mut files = files(toml, "");
    files.insert("content/ding.wav", wav);
    let mut app = start(TraplinePlugin::from_files(files), 60.0);
    app.update();
    let [PlaySound { sound, at, .. }] = &app.heard()[..] else { panic!("{:?}", app.trapline().problem()) };
    assert_eq!((&sound.audio.bytes[..], sound.volume, *at), (&wav[..], 0.5, Vec2::new(10.0, -20.0)));
}
