//! From the keyboard and the mouse to the player's own actions, its aim and a screen's choices.

use macroquad::prelude::*;
use trapline::{Action, ActionInfo, Game, Thing};

use crate::draw::{PIXELS_A_UNIT, overlay, screen_size};

fn mouse() -> trapline::Vec2 {
    let (x, y) = mouse_position();
    trapline::Vec2::new(x.into(), y.into())
}

/// The choice that has been clicked, or with Enter the first.
pub fn choice(game: &Game) -> Option<Action> {
    let (at, mut buttons) = (mouse(), overlay(game).buttons.into_iter());
    let chosen = buttons.find(|button| {
        let trapline::Rect { min, max } = button.rect;
        let is_under = (min.x..max.x).contains(&at.x) && (min.y..max.y).contains(&at.y);
        is_key_pressed(KeyCode::Enter) || (is_under && is_mouse_button_pressed(MouseButton::Left))
    });
    chosen.map(|button| Action::Choose { name: button.choice })
}

/// What the player asks for in this frame. `centre` is the point in the middle of the screen.
pub fn actions(player: Thing, centre: trapline::Vec2) -> Vec<Action> {
    let (thing, at) = (player.id(), Some(centre + (mouse() - screen_size() / 2.0) / PIXELS_A_UNIT));
    let (pressed, down) =
        (names(get_keys_pressed(), is_mouse_button_pressed), names(get_keys_down(), is_mouse_button_down));
    let is_wanted = |action: &ActionInfo| {
        let any_of = |names: &[String]| action.keys.iter().any(|key| names.iter().any(|name| key == &**name));
        any_of(&pressed) || (action.while_held && action.refusal.is_none() && any_of(&down))
    };
    let acts =
        player.actions().into_iter().filter(is_wanted).map(|action| Action::Act { thing, name: action.name });
    (player.aim() != at).then_some(Action::Aim { thing, at }).into_iter().chain(acts).collect()
}

/// As `trapline::KEY_NAMES` has them. For most keys that is macroquad's own name.
fn names(keys: impl IntoIterator<Item = KeyCode>, is_on: fn(MouseButton) -> bool) -> Vec<String> {
    let name = |key| match key {
        KeyCode::LeftShift | KeyCode::RightShift => "Shift".into(),
        KeyCode::LeftControl | KeyCode::RightControl => "Ctrl".into(),
        KeyCode::LeftAlt | KeyCode::RightAlt => "Alt".into(),
        KeyCode::Apostrophe => "Quote".into(),
        KeyCode::Equal => "Equals".into(),
        KeyCode::LeftBracket => "OpenBracket".into(),
        KeyCode::RightBracket => "CloseBracket".into(),
        KeyCode::GraveAccent => "Backtick".into(),
        _ => format!("{key:?}").replace("Key", ""),
    };
    let buttons =
        [MouseButton::Left, MouseButton::Right, MouseButton::Middle].into_iter().filter(|&it| is_on(it));
    keys.into_iter().map(name).chain(buttons.map(|button| format!("Mouse{button:?}"))).collect()
}
