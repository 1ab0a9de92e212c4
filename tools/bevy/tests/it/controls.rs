use bevy::input::ButtonState;
use bevy::input::keyboard::{Key as Logical, KeyboardInput, NativeKey};
use bevy::prelude::*;
use bevy_trapline::Key;
use bevy_trapline::prelude::*;

use crate::harness::*;

const WORLD: &str = r#"
[actor.player]
actions = ["jab", "spray", "crouch"]

[action.jab]
keys = ["J"]
effects = [{ emit = "jab" }]

[action.spray]
keys = ["Shift"]
while_held = true
effects = [{ emit = "spray" }]

[action.crouch]
keys = ["Down"]
effects = [{ emit = "crouch" }]

[obstacle.sign]
script = "it.lua"

[level.main]
place = [{ thing = "player", at = [0, 0] }, { thing = "sign", at = [-0.8, 0] }]
"#;

fn begin() -> (App, Entity) {
    let script = "function on_interact() world.screen { title = 'Which?', choices = { 'a', 'b', 'c' } } end";
    let mut app = play_with(WORLD, script);
    let player = app.only("player");
    (app, player)
}

fn key(app: &mut App, key_code: KeyCode, state: ButtonState) {
    let logical_key = Logical::Unidentified(NativeKey::Unidentified);
    let window = Entity::PLACEHOLDER;
    app.world_mut().write_message(KeyboardInput {
        key_code,
        logical_key,
        state,
        text: None,
        repeat: false,
        window,
    });
}

fn hold(app: &mut App, code: KeyCode, frames: u32) {
    key(app, code, ButtonState::Pressed);
    app.frames(frames);
    key(app, code, ButtonState::Released);
    app.frames(2);
}

#[test]
fn every_name_has_a_key_of_its_own() {
    let keys = Vec::from_iter(trapline::KEY_NAMES.iter().map(|name| Key::named(name).expect(name)));
    assert!(keys.iter().enumerate().all(|(index, key)| !keys[..index].contains(key)));
}

#[test]
fn keys_walk_unless_an_action_has_them() {
    let (mut app, player) = begin();
    hold(&mut app, KeyCode::KeyW, 30);
    hold(&mut app, KeyCode::ArrowRight, 15);
    hold(&mut app, KeyCode::ArrowDown, 15);
    assert_near(app.at(player), Vec2::new(10.0, 20.0));
    assert_eq!(app.events("acted").len(), 1);
}

#[test]
fn an_action_is_done_once_a_press_or_once_a_tick() {
    let (mut app, _) = begin();
    for (code, frames, times) in
        [(KeyCode::KeyJ, 9, 1), (KeyCode::ShiftRight, 9, 9), (KeyCode::ShiftLeft, 0, 1)]
    {
        hold(&mut app, code, frames);
        assert_eq!(app.events("acted").len(), times, "{code:?}");
    }
}

#[test]
fn keys_pressed_in_a_pause_are_not_kept_for_its_end() {
    let (mut app, _) = begin();
    app.world_mut().resource_mut::<Time<Virtual>>().pause();
    hold(&mut app, KeyCode::KeyJ, 1);
    app.world_mut().resource_mut::<Time<Virtual>>().unpause();
    app.frames(3);
    assert_eq!(app.events("acted").len(), 0);
}

#[test]
fn a_game_saved_in_mid_stride_is_loaded_standing() {
    let (mut app, _) = begin();
    key(&mut app, KeyCode::KeyD, ButtonState::Pressed);
    app.frames(15);
    let save = app.game().save();
    hold(&mut app, KeyCode::KeyD, 1);
    app.trapline_mut().load(&save).unwrap();
    app.frames(30);
    let player = app.only("player");
    assert_near(app.at(player), Vec2::new(10.0, 0.0));
}

#[test]
fn the_keys_choose_on_a_screen() {
    let (mut app, player) = begin();
    for (keys, choice) in [(&[KeyCode::ArrowUp, KeyCode::KeyW][..], "b"), (&[], "a")] {
        hold(&mut app, KeyCode::KeyE, 1);
        assert!(!app.trapline().is_playing());
        keys.iter().for_each(|&code| hold(&mut app, code, 1));
        hold(&mut app, KeyCode::Enter, 1);
        let [signal] = &app.events("signal")[..] else { panic!("one choice") };
        assert!(matches!(&signal.kind, EventKind::Signal { name, .. } if name == choice), "{}", signal.event);
    }
    assert_eq!((app.trapline().is_playing(), app.at(player)), (true, Vec2::ZERO));
}
