use std::time::Duration;

use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy_trapline::prelude::*;
use trapline::{Files, Game, Project};

use crate::harness::*;

const ROOM: &str = "[actor.player]\n[level.main]\nplace = [{ thing = 'player', at = [0, 0] }]";

#[test]
fn a_second_is_sixty_ticks_at_any_timestep() {
    for hz in [7, 30, 60, 64, 144] {
        let mut app = start(TraplinePlugin::from_files(files(ROOM, "")), hz.into());
        app.frames(3 * hz);
        assert_eq!(app.game().tick(), 180, "at {hz} Hz");
    }
}

#[test]
fn a_timestep_that_is_a_tick_but_for_rounding_gives_one_each_step() {
    for nanos in [16_666_666, 16_666_667] {
        let mut app = play(ROOM);
        app.insert_resource(Time::<Fixed>::from_duration(Duration::from_nanos(nanos)));
        for tick in 1..=100 {
            app.update();
            assert_eq!(app.game().tick(), tick);
        }
    }
}

#[test]
fn virtual_time_pauses_and_slows_the_game() {
    let mut app = play(ROOM);
    app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(101)));
    app.world_mut().resource_mut::<Time<Virtual>>().pause();
    app.frames(10);
    assert_eq!(app.game().tick(), 0);

    let mut time = app.world_mut().resource_mut::<Time<Virtual>>();
    time.unpause();
    time.set_relative_speed(0.5);
    app.frames(10);
    assert_eq!(app.game().tick(), 30);
}

#[test]
fn an_action_outlasts_frames_that_have_no_fixed_step() {
    let mut app = play(ROOM);
    app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(1)));
    let player = app.only("player");
    app.verb(player, "damage", 5);
    app.frames(60);
    assert_eq!(app.get::<Health>(player).current, 95.0);
}

#[test]
fn the_stock_project_has_the_events_that_it_has_without_bevy() {
    let files = Files::read(concat!(env!("CARGO_MANIFEST_DIR"), "/../.."));
    let mut game = Game::new(&Project::load(files.clone()).unwrap(), Setup::new().seed(5)).unwrap();
    let mut app = start(TraplinePlugin::from_files(files).with_setup(Setup::new().seed(5)), 64.0);
    if let Some(screen) = game.screen() {
        game.act(trapline::Action::Choose { name: screen.choices[0].clone() }).unwrap();
        app.send(GameAction::Choose(screen.choices[0].clone()));
    }
    let id = game.player().unwrap();
    game.steer(id, [1.0, 0.5]);
    (0..180).for_each(|_| game.step());

    let player = app.trapline().entity(id).unwrap();
    app.send(GameAction::Steer(player, Vec2::new(1.0, -0.5)));
    app.frames(3 * 64);

    let heard = Vec::from_iter(app.heard::<GameEvent>().into_iter().map(|event| event.event));
    assert_eq!(heard, Vec::from_iter(game.drain_events()));
    assert_eq!(app.game().thing(id).unwrap().position(), game.thing(id).unwrap().position());
    app.assert_mirrored();
}
