use bevy::prelude::*;
use bevy_trapline::prelude::*;
use trapline::Action;

use crate::harness::*;

/// The player is at the origin, and a trap with these effects is 20 to its right.
fn before_a_trap(effects: &str, hz: f64) -> (App, Entity) {
    let toml = format!(
        r#"
        [actor.player]
        persistent = true
        when_dead = "stay"
        [trap.it]
        effects = [{effects}]
        [level.main]
        place = [{{ thing = "player", at = [0, 0] }}, {{ thing = "it", at = [2, 0] }}]
        [level.next]
        place = [{{ thing = "player", at = [7, 7] }}]
        "#
    );
    let mut app = start(TraplinePlugin::from_files(files(&toml, "")), hz);
    assert_eq!(app.trapline().problem(), None);
    let player = app.only("player");
    app.world_mut().entity_mut(player).insert(Carried);
    (app, player)
}

fn put(app: &mut App, entity: Entity, x: f32) {
    app.world_mut().get_mut::<Transform>(entity).unwrap().translation.x = x;
}

/// Walks right, as an app's physics would.
fn walk_right(app: &mut App) {
    let walk = |time: Res<Time>, mut bodies: Query<(&mut Transform, &Motion), With<Carried>>| {
        for (mut transform, motion) in &mut bodies {
            transform.translation += ((Vec2::X * motion.speed + motion.push) * time.delta_secs()).extend(0.0);
        }
    };
    app.add_systems(FixedUpdate, walk.before(TraplineSystems::Step));
}

#[test]
fn it_sets_off_a_trap_that_it_jumps_across() {
    let (mut app, player) = before_a_trap("{ damage = 10 }", 60.0);
    let trap = app.only("it");
    put(&mut app, player, 50.0);
    app.update();
    let [hit] = &app.events("damaged")[..] else { panic!("one hit") };
    assert_eq!((hit.target, hit.source), (Some(player), Some(trap)));
    assert_eq!((app.at(player), app.heard::<Teleported>()), (Vec2::new(50.0, 0.0), vec![]));
    app.assert_mirrored();
}

#[test]
fn it_keeps_its_pace_at_any_timestep() {
    for hz in [10, 60, 64, 240] {
        let (mut app, player) = before_a_trap("{ damage = 10 }", hz.into());
        walk_right(&mut app);
        app.frames(hz);
        assert_near(app.at(player), Vec2::new(40.0, 0.0));
        assert_eq!(
            (app.get::<Health>(player).current, app.heard::<Teleported>()),
            (90.0, vec![]),
            "at {hz} Hz"
        );
        if hz != 64 {
            assert_near(app.get::<Motion>(player).velocity, Vec2::new(40.0, 0.0));
        }
    }
}

#[test]
fn a_teleport_moves_it_once_at_any_timestep() {
    for hz in [10, 60, 240] {
        let (mut app, player) = before_a_trap("{ teleport = [0, 5] }", hz.into());
        walk_right(&mut app);
        app.frames(hz);
        let [teleport] = app.heard::<Teleported>()[..] else { panic!("one teleport at {hz} Hz") };
        assert_eq!((teleport.entity, teleport.to), (player, Vec2::new(0.0, -50.0)));
        assert!(app.at(player).y == -50.0 && app.at(player).x > 20.0, "{} at {hz} Hz", app.at(player));
    }
}

#[test]
fn a_teleport_by_the_app_touches_nothing_on_the_way() {
    let (mut app, player) = before_a_trap("{ damage = 10 }", 60.0);
    app.send(GameAction::Teleport(player, Vec2::new(50.0, 0.0)));
    app.frames(3);
    assert_eq!((app.at(player), app.get::<Health>(player).current), (Vec2::new(50.0, 0.0), 100.0));
    assert_eq!(app.heard::<Teleported>().len(), 1);
}

#[test]
fn it_hears_of_knockback_and_speed_and_is_moved_by_neither() {
    let (mut app, player) = before_a_trap("{ knockback = 1 }, { scale_speed = 0.5 }", 60.0);
    put(&mut app, player, 18.0);
    app.update();
    assert_eq!(app.get::<Motion>(player).speed, 20.0);
    let mut pushed = Vec2::ZERO;
    for _ in 0..30 {
        pushed += app.get::<Motion>(player).push / 60.0;
        app.update();
    }
    assert_near(pushed, Vec2::new(-10.0, 0.0));
    assert_eq!(app.at(player), Vec2::new(18.0, 0.0));
}

#[test]
fn it_goes_to_its_place_in_a_new_level() {
    let (mut app, player) = before_a_trap("{ damage = 10 }", 60.0);
    app.send(GameAction::Other(Action::LoadLevel { name: "next".into() }));
    app.frames(3);
    assert_eq!((app.at(player), app.heard::<Teleported>().len()), (Vec2::new(70.0, -70.0), 1));
    app.assert_mirrored();
}

#[test]
fn dead_it_stays_where_it_fell() {
    let (mut app, player) = before_a_trap("{ damage = 500 }", 60.0);
    put(&mut app, player, 20.0);
    app.update();
    put(&mut app, player, 90.0);
    app.update();
    assert_eq!((app.at(player).x, app.get::<Motion>(player).speed), (20.0, 0.0));

    app.send(GameAction::Other(Action::Revive { thing: app.id(player) }));
    put(&mut app, player, 0.0);
    app.update();
    assert_eq!((app.at(player).x, app.heard::<Teleported>()), (0.0, vec![]));
}

#[test]
fn a_screen_holds_it() {
    let toml = "[actor.player]\nscript = 'it.lua'\n[level.main]\nplace = [{ thing = 'player', at = [0, 0] }]";
    let mut app = play_with(toml, "function on_spawn() world.screen { title = 'Ready?' } end");
    let player = app.only("player");
    app.world_mut().entity_mut(player).insert(Carried);
    walk_right(&mut app);
    app.frames(10);
    assert_eq!(app.at(player), Vec2::ZERO);
    app.send(GameAction::Choose("Continue".into()));
    app.frames(60);
    assert_near(app.at(player), Vec2::new(40.0, 0.0));
}

#[test]
fn no_longer_carried_it_is_the_games_to_push() {
    let (mut app, player) = before_a_trap("{ knockback = 1 }", 60.0);
    put(&mut app, player, 18.0);
    app.update();
    app.world_mut().entity_mut(player).remove::<Carried>();
    app.frames(30);
    assert_near(app.at(player), Vec2::new(8.0, 0.0));
}

#[test]
fn a_position_that_is_no_number_is_reported_and_put_right() {
    let (mut app, player) = before_a_trap("{ damage = 10 }", 60.0);
    put(&mut app, player, f32::NAN);
    app.frames(3);
    assert_eq!((app.at(player), app.heard::<String>().len()), (Vec2::ZERO, 1));
}
