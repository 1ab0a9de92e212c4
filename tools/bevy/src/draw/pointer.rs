use bevy::prelude::*;
use bevy::window::PrimaryWindow;

use crate::{GameAction, Player, SelectedChoice, Trapline, TraplineCamera};

/// The mouse aims, or picks among the choices of a screen.
#[expect(clippy::too_many_arguments, reason = "they are a system's")]
pub(crate) fn point(
    trapline: NonSend<Trapline>,
    window: Single<&Window, With<PrimaryWindow>>,
    camera: Single<(&Camera, &GlobalTransform), With<TraplineCamera>>,
    player: Query<Entity, With<Player>>,
    mouse: Res<ButtonInput<MouseButton>>,
    mut selected: ResMut<SelectedChoice>,
    mut last: Local<Option<Vec2>>,
    mut actions: MessageWriter<GameAction>,
) {
    let ((camera, transform), cursor) = (*camera, window.cursor_position());
    let has_moved = std::mem::replace(&mut *last, cursor) != cursor;
    if trapline.is_playing() {
        // With the cursor outside the window, aim is taken away once, and is then the scripts' to set.
        if let Some(player) = player.single().ok().filter(|_| cursor.is_some() || has_moved) {
            let at = cursor.and_then(|cursor| camera.viewport_to_world_2d(transform, cursor).ok());
            actions.write(GameAction::Aim(player, at));
        }
    } else if let (Some(game), Some(cursor), Some(viewport)) =
        (trapline.game(), cursor, camera.logical_viewport_rect())
    {
        let in_pixels = |point: Vec2| trapline::Vec2::new(point.x.into(), point.y.into());
        let at = in_pixels(cursor - viewport.min);
        let is_under =
            |trapline::Rect { min, max }| (min.x..max.x).contains(&at.x) && (min.y..max.y).contains(&at.y);
        let buttons = game.overlay(in_pixels(viewport.size())).buttons;
        let Some(index) = buttons.iter().position(|button| is_under(button.rect)) else { return };
        if has_moved {
            selected.0 = index;
        }
        if mouse.just_pressed(MouseButton::Left) {
            actions.write(GameAction::Choose(buttons[index].choice.clone()));
        }
    }
}
