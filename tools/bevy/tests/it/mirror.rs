use bevy::ecs::entity_disabling::Disabled;
use bevy::prelude::*;
use bevy_trapline::prelude::*;
use trapline::{Action, Kind};

use crate::harness::*;

const WORLD: &str = r#"
[actor.player]
persistent = true
when_dead = "stay"

[actor.rat]

[status.wet]
duration = "10t"

[pickup.coin]
effects = [{ give = "gold" }]

[trap.snare]
hidden = true
facing = 90
effects = [{ damage = 10 }]

[level.main]
place = [
  { thing = "player", at = [1, 2] },
  { thing = "rat", at = [9, 9] },
  { thing = "coin", at = [3, 2] },
  { thing = "snare", at = [5, 2] },
]

[level.cellar]
place = [{ thing = "coin", at = [0, 0] }, { thing = "player", at = [-4, -4] }]
"#;

#[test]
fn things_are_entities_to_scale_with_y_up() {
    let mut app = play(WORLD);
    let (player, snare) = (app.only("player"), app.only("snare"));
    assert_eq!(app.at(player), Vec2::new(10.0, -20.0));
    assert_eq!(app.get::<Health>(player), &Health { current: 100.0, max: 100.0 });
    assert_eq!((app.has::<Player>(player), app.has::<Hidden>(player)), (true, false));
    assert_eq!(
        (app.has::<Player>(snare), app.has::<Hidden>(snare), app.has::<Health>(snare)),
        (false, true, false)
    );
    assert_eq!(app.get::<Thing>(snare).kind(), Kind::Trap);
    assert_near(*app.get::<Facing>(snare).0, Vec2::NEG_Y);
    app.assert_mirrored();
}

#[test]
fn depth_rotation_and_scale_stay_the_apps() {
    let mut app = play(WORLD);
    let player = app.only("player");
    let own = Transform::from_xyz(0.0, 0.0, 7.0)
        .with_scale(Vec3::splat(2.0))
        .with_rotation(Quat::from_rotation_z(1.0));
    app.world_mut().entity_mut(player).insert(own);
    app.update();
    assert_eq!(app.get::<Transform>(player), &own.with_translation(Vec3::new(10.0, -20.0, 7.0)));
}

#[test]
fn components_follow_the_game() {
    let mut app = play(WORLD);
    let player = app.only("player");
    app.send(GameAction::Steer(player, Vec2::X));
    app.verb(player, "apply_status", "wet");
    app.update();
    assert_near(app.get::<Motion>(player).velocity, Vec2::new(40.0, 0.0));
    assert!(app.get::<Statuses>(player).contains("wet"));

    app.frames(70);
    assert!(!app.get::<Statuses>(player).contains("wet"));
    assert_eq!((app.get::<Inventory>(player).count("gold"), app.get::<Health>(player).current), (1.0, 90.0));
    app.assert_mirrored();

    app.verb(player, "damage", 500);
    app.update();
    assert_eq!((app.has::<Dead>(player), app.has::<Player>(player)), (true, false));
    app.send(GameAction::Other(Action::Revive { thing: app.id(player) }));
    app.update();
    assert_eq!((app.has::<Dead>(player), app.has::<Player>(player)), (false, true));
}

#[test]
fn what_is_idle_is_not_marked_as_changed() {
    type Touched =
        Or<(Changed<Transform>, Changed<Health>, Changed<Motion>, Changed<Statuses>, Changed<Name>)>;
    let mut app = play(WORLD);
    let touched = app.register_system(|things: Query<Entity, Touched>| Vec::from_iter(&things));
    assert_eq!(app.world_mut().run_system(touched).unwrap().len(), 4);
    let rat = app.only("rat");
    app.verb(rat, "damage", 1);
    app.frames(5);
    assert_eq!(app.world_mut().run_system(touched).unwrap(), [rat]);
}

#[test]
fn an_observer_of_thing_sees_the_other_components() {
    #[derive(Component)]
    struct Seen(String, f32, Vec2);

    let mut app = play(WORLD);
    app.add_observer(
        |add: On<Add, Thing>, things: Query<(&Name, &Health, &Transform)>, mut commands: Commands| {
            let (name, health, transform) = things.get(add.entity).unwrap();
            commands.entity(add.entity).insert(Seen(
                name.to_string(),
                health.max,
                transform.translation.xy(),
            ));
        },
    );
    let before = app.only("rat");
    app.send(GameAction::Other(Action::Spawn {
        name: "rat".into(),
        at: [2.0, 7.0].into(),
        options: default(),
    }));
    app.update();
    let rat = app.named("rat").into_iter().find(|&rat| rat != before).unwrap();
    let Seen(name, health, at) = app.get(rat);
    assert_eq!((name.as_str(), *health, *at), ("rat", 100.0, Vec2::new(20.0, -70.0)));
}

#[test]
fn a_removed_thing_takes_its_entity_and_children_and_its_event_names_it() {
    let mut app = play(WORLD);
    let (player, coin) = (app.only("player"), app.only("coin"));
    let child = app.world_mut().spawn(ChildOf(coin)).id();
    app.send(GameAction::Teleport(player, app.at(coin)));
    app.frames(2);
    assert!(app.world().get_entity(coin).is_err() && app.world().get_entity(child).is_err());
    assert_eq!(Vec::from_iter(app.events("removed").iter().map(|event| event.thing)), [Some(coin)]);
    app.assert_mirrored();
}

#[test]
fn despawning_an_entity_removes_its_thing_even_in_a_pause() {
    let mut app = play(WORLD);
    app.insert_resource(bevy::time::TimeUpdateStrategy::FixedTimesteps(0));
    let (rat, snare) = (app.only("rat"), app.only("snare"));
    app.world_mut().despawn(rat);
    app.world_mut().entity_mut(snare).remove::<Thing>();
    app.frames(3);
    assert_eq!(Vec::from_iter(app.game().things().map(|thing| thing.name().to_string())), ["player", "coin"]);
    assert!(app.world().get_entity(snare).is_ok());
    app.assert_mirrored();
}

#[test]
fn a_disabled_entity_keeps_its_thing_and_follows_it() {
    let mut app = play(WORLD);
    let rat = app.only("rat");
    app.world_mut().entity_mut(rat).insert(Disabled);
    app.verb(rat, "damage", 1);
    app.frames(2);
    assert_eq!(app.get::<Health>(rat).current, 99.0);
}

#[test]
fn a_new_level_keeps_only_the_entities_of_what_persists() {
    let mut app = play(WORLD);
    let (player, coin) = (app.only("player"), app.only("coin"));
    app.send(GameAction::Other(Action::LoadLevel { name: "cellar".into() }));
    app.update();
    assert_eq!((app.only("player"), app.at(player)), (player, Vec2::new(-40.0, 40.0)));
    assert_ne!(app.only("coin"), coin);
    app.assert_mirrored();
}

#[test]
fn a_load_replaces_every_entity_and_nothing_old_reaches_the_new_game() {
    let mut app = play(WORLD);
    let save = app.game().save();
    let (player, rat, snare) = (app.only("player"), app.only("rat"), app.only("snare"));
    app.send(GameAction::Steer(player, Vec2::X));
    app.frames(40);
    assert_eq!(app.named("coin"), []);

    app.world_mut().despawn(rat);
    app.send(GameAction::Teleport(player, Vec2::ZERO));
    app.trapline_mut().load(&save).unwrap();
    app.world_mut().despawn(snare);
    app.frames(2);
    assert!(app.world().get_entity(player).is_err());
    let player = app.only("player");
    assert_eq!((app.at(player), app.game().things().count()), (Vec2::new(10.0, -20.0), 4));
    app.assert_mirrored();
}

#[test]
fn a_load_just_before_a_step_is_not_moved_by_the_old_entities() {
    let mut app = play(WORLD);
    let mut save = Some(app.game().save());
    let player = app.only("player");
    app.world_mut().entity_mut(player).insert((Carried, Transform::from_xyz(-90.0, 0.0, 0.0)));
    let load = move |mut trapline: NonSendMut<Trapline>| {
        save.take().inspect(|save| trapline.load(save).unwrap());
    };
    app.add_systems(FixedUpdate, load.after(TraplineSystems::Act).before(TraplineSystems::Step));
    app.update();
    let player = app.only("player");
    assert_eq!(app.at(player), Vec2::new(10.0, -20.0));
    app.assert_mirrored();
}

#[test]
fn a_restart_shows_in_a_pause_and_a_failed_one_changes_nothing() {
    let mut app = play(WORLD);
    app.insert_resource(bevy::time::TimeUpdateStrategy::FixedTimesteps(0));
    let player = app.only("player");
    assert!(app.trapline_mut().load(b"not a save").is_err());
    assert!(app.trapline_mut().restart(Setup::new().level("attic")).is_err());
    app.update();
    assert_eq!(app.only("player"), player);

    app.trapline_mut().restart(Setup::new().level("cellar")).unwrap();
    app.update();
    assert_eq!(app.named("rat"), []);
    app.assert_mirrored();
}
