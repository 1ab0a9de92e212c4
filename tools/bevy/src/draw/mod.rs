//! The game's draw lists as sprites, meshes and text.

mod canvas;
pub(crate) mod pointer;
mod pool;

use bevy::asset::AssetEventSystems;
use bevy::camera::CameraUpdateSystems;
use bevy::prelude::*;
use bevy::text::detect_text_needs_rerender;
use trapline::{Align, Overlay};

use self::canvas::{Canvas, Layer, Paint};
use crate::{SelectedChoice, Trapline, WorldScale};

/// Draws the level, its things, the HUD and the screens, as far as the [`TraplineCamera`] sees.
///
/// The world lies between z = -1 and 0, so your own sprites are in front of it. The HUD is at z = 900.
#[derive(Clone, Copy, Debug, Default)]
pub struct TraplineDrawPlugin;

/// The one camera that the game is drawn for. Move and zoom it as you like, but give it no parent.
#[derive(Component, Reflect, Clone, Copy, Debug, Default)]
#[reflect(Component)]
// Multisampling reads beyond the edge of a tile, which shows as seams. The window and `render` blend in sRGB.
#[require(Camera2d, Msaa::Off, CompositingSpace::Srgb)]
pub struct TraplineCamera;

impl Plugin for TraplineDrawPlugin {
    fn build(&self, app: &mut App) {
        app.add_systems(
            PostUpdate,
            draw.after(CameraUpdateSystems)
                .before(AssetEventSystems)
                .before(TransformSystems::Propagate)
                .before(detect_text_needs_rerender),
        );
    }
}

const WORLD_Z: f32 = -1.0;
const OVERLAY_Z: f32 = 900.0;

fn draw(
    trapline: NonSend<Trapline>,
    scale: Res<WorldScale>,
    selected: Option<Res<SelectedChoice>>,
    camera: Query<(&Camera, &Projection, &Transform), With<TraplineCamera>>,
    mut canvas: Canvas,
) {
    if let Ok((camera, Projection::Orthographic(projection), transform)) = camera.single()
        && let Some(size) = camera.logical_viewport_size().filter(|size| size.min_element() > 0.0)
    {
        // From pixels, with y up from the top left corner, to Bevy's world.
        let area = projection.area;
        let corner = Transform::from_xyz(area.min.x, area.max.y, 0.0);
        let screen = *transform * corner.with_scale((area.size() / size).extend(1.0));
        let screen = screen.with_translation(screen.translation.with_z(OVERLAY_Z));
        let overlay = Layer { transform: screen, pixels: 1.0 };

        if let Some(game) = trapline.game() {
            let world =
                Transform::from_xyz(0.0, 0.0, WORLD_Z).with_scale(Vec2::splat(scale.get()).extend(1.0));
            let world = Layer { transform: world, pixels: scale.get() / screen.scale.y.abs() };
            canvas.draw_list(world, &game.scene(view(screen, size, *scale)).draws);

            let hud = game.overlay([f64::from(size.x), f64::from(size.y)]);
            canvas.draw_list(overlay, &hud.draws);
            selected.inspect(|selected| underline(&mut canvas, overlay.above(), &hud, selected.0));
        }
        trapline
            .problem()
            .inspect(|problem| show_problem(&mut canvas, overlay.above().above(), size, problem));
    }
    canvas.finish();
}

/// The part of the game's world that holds the picture, however the camera is turned.
fn view(screen: Transform, size: Vec2, scale: WorldScale) -> trapline::Rect {
    let corners = [Vec2::ZERO, Vec2::X, Vec2::NEG_Y, Vec2::new(1.0, -1.0)];
    let corners = corners.map(|corner| screen.transform_point((corner * size).extend(0.0)).xy());
    let seen = corners.into_iter().fold(Rect::EMPTY, |seen, corner| seen.union_point(corner));
    trapline::Rect {
        min: scale.to_game(Vec2::new(seen.min.x, seen.max.y)),
        max: scale.to_game(Vec2::new(seen.max.x, seen.min.y)),
    }
}

fn underline(canvas: &mut Canvas, layer: Layer, overlay: &Overlay, index: usize) {
    let Some(rect) = overlay.buttons.get(index).map(|button| button.rect) else { return };
    let line = trapline::Rect { min: trapline::Vec2::new(rect.min.x, rect.max.y - 3.0), ..rect };
    canvas.rectangle(Paint { layer, depth: 0.0, color: Color::WHITE }, line);
}

fn show_problem(canvas: &mut Canvas, layer: Layer, size: Vec2, problem: &str) {
    const LINE: f64 = 18.0;
    let lines = Vec::from_iter(problem.lines().take(12));
    let max = trapline::Vec2::new(size.x.into(), LINE * (lines.len() + 1) as f64);
    let back = Paint { layer, depth: 0.0, color: Color::srgb(0.2, 0.0, 0.0) };
    canvas.rectangle(back, trapline::Rect { min: trapline::Vec2::ZERO, max });
    for (row, line) in (1..).zip(lines) {
        let at = trapline::Vec2::new(LINE, LINE * f64::from(row));
        canvas.text(Paint { layer, depth: 0.5, color: Color::WHITE }, line, at, LINE, Align::Left);
    }
}
