//! The entities that the renderer would be given.

use bevy::camera::RenderTargetInfo;
use bevy::prelude::*;
use bevy_trapline::prelude::*;
use trapline::Draw;

use crate::harness::*;

const WORLD: &str = r#"
[actor.ball]
script = "it.lua"

[level.main]
place = [{ thing = "ball", at = [1, 2] }]

[level.empty]
map = "..."
"#;

/// The picture is 200 by 100 pixels, each half a unit of Bevy's.
fn watched() -> (App, Entity) {
    let script = "function on_spawn() world.hud('a', { text = 'hello', at = { 0.75, 0.25 } }) end";
    let mut app = play_with(WORLD, script);
    app.init_resource::<Assets<Image>>().init_resource::<Assets<Mesh>>();
    app.init_resource::<Assets<ColorMaterial>>().add_plugins(TraplineDrawPlugin);
    let mut camera = Camera::default();
    camera.computed.target_info =
        Some(RenderTargetInfo { physical_size: UVec2::new(200, 100), scale_factor: 1.0 });
    let area = Rect::new(-50.0, -25.0, 50.0, 25.0);
    let projection =
        Projection::from(OrthographicProjection { area, ..OrthographicProjection::default_2d() });
    let camera = app.world_mut().spawn((TraplineCamera, camera, projection)).id();
    app.update();
    (app, camera)
}

fn places<C: Component>(app: &mut App) -> Vec<Vec2> {
    let mut drawn = app.world_mut().query_filtered::<&Transform, With<C>>();
    drawn.iter(app.world()).map(|transform| transform.translation.xy()).collect()
}

#[test]
fn the_world_stays_put_and_the_hud_goes_with_the_camera() {
    let (mut app, camera) = watched();
    let Some(Draw::Text { at, .. }) = app.game().overlay([200.0, 100.0]).draws.pop() else {
        panic!("a label")
    };
    let label = Vec2::new(at.x as f32 / 2.0 - 50.0, 25.0 - at.y as f32 / 2.0);
    assert_eq!(places::<Mesh2d>(&mut app), [Vec2::new(10.0, -20.0)]);
    assert_near(*places::<Text2d>(&mut app).last().unwrap(), label);

    app.world_mut().entity_mut(camera).insert(Transform::from_xyz(3.0, -4.0, 0.0));
    app.update();
    assert_eq!(places::<Mesh2d>(&mut app), [Vec2::new(10.0, -20.0)]);
    assert_near(*places::<Text2d>(&mut app).last().unwrap(), label + Vec2::new(3.0, -4.0));
}

#[test]
fn what_is_gone_is_no_longer_drawn() {
    let (mut app, camera) = watched();
    app.trapline_mut().restart(Setup::new().level("empty")).unwrap();
    app.update();
    assert_eq!((places::<Mesh2d>(&mut app), places::<Text2d>(&mut app)), (vec![], vec![]));

    assert_ne!(places::<Sprite>(&mut app), []);
    app.world_mut().despawn(camera);
    app.update();
    assert_eq!(places::<Sprite>(&mut app), []);
}

#[test]
fn what_the_app_despawns_is_drawn_again() {
    let (mut app, _) = watched();
    let drawn = app.world_mut().query_filtered::<Entity, With<Mesh2d>>().single(app.world()).unwrap();
    app.world_mut().despawn(drawn);
    app.update();
    assert_eq!(places::<Mesh2d>(&mut app), [Vec2::new(10.0, -20.0)]);
}
