//! Plays the stock project, or the one in the folder that you name. F5 saves and F9 loads.

use bevy::camera::ScalingMode;
use bevy::input::common_conditions::input_just_pressed;
use bevy::prelude::*;
use bevy_trapline::prelude::*;

const STOCK_PROJECT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");

#[derive(Resource)]
struct Saved(Vec<u8>);

fn main() -> AppExit {
    let folder = std::env::args_os().nth(1).unwrap_or(STOCK_PROJECT.into());
    App::new()
        .add_plugins((
            DefaultPlugins,
            TraplinePlugin::new(folder),
            TraplineControlsPlugin,
            TraplineDrawPlugin,
        ))
        .insert_resource(Time::<Fixed>::from_hz(60.0))
        .insert_resource(ClearColor(Color::BLACK))
        .add_systems(Startup, spawn_camera)
        .add_systems(Update, follow_player)
        .add_systems(Update, save.run_if(input_just_pressed(KeyCode::F5)))
        .add_systems(Update, load.run_if(input_just_pressed(KeyCode::F9)))
        .run()
}

fn spawn_camera(mut commands: Commands) {
    let scaling_mode = ScalingMode::FixedVertical { viewport_height: 240.0 };
    let projection = OrthographicProjection { scaling_mode, ..OrthographicProjection::default_2d() };
    commands.spawn((TraplineCamera, Projection::from(projection)));
}

fn follow_player(
    player: Single<&Transform, With<Player>>,
    mut camera: Single<&mut Transform, (With<Camera>, Without<Player>)>,
) {
    camera.translation = player.translation;
}

fn save(mut commands: Commands, trapline: NonSend<Trapline>) {
    if let Some(game) = trapline.game() {
        commands.insert_resource(Saved(game.save()));
    }
}

fn load(mut trapline: NonSendMut<Trapline>, saved: If<Res<Saved>>) {
    if let Err(error) = trapline.load(&saved.0.0) {
        error!("{error}");
    }
}
