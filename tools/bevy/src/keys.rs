use bevy::prelude::*;

/// What a name among an action's `keys` stands for. Letters go by their place on a US keyboard.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Key {
    /// Any of these keys, as a modifier has two.
    Keyboard(&'static [KeyCode]),
    /// A button of the mouse.
    Mouse(MouseButton),
}

macro_rules! key_codes {
    ($wanted:ident; $($same:ident)*; $($name:literal $($code:ident)+,)*) => {
        match $wanted {
            $(stringify!($same) => &[KeyCode::$same],)*
            $($name => &[$(KeyCode::$code),+],)*
            _ => return None,
        }
    };
}

impl Key {
    /// The key of one of [`trapline::KEY_NAMES`].
    pub fn named(name: &str) -> Option<Self> {
        Some(match name {
            "MouseLeft" => Self::Mouse(MouseButton::Left),
            "MouseRight" => Self::Mouse(MouseButton::Right),
            "MouseMiddle" => Self::Mouse(MouseButton::Middle),
            _ => Self::Keyboard(key_codes! { name;
                F1 F2 F3 F4 F5 F6 F7 F8 F9 F10 F11 F12 Space Tab Backspace Escape Insert Delete Home End
                PageUp PageDown Comma Period Slash Backslash Semicolon Quote Minus;
                "A" KeyA, "B" KeyB, "C" KeyC, "D" KeyD, "E" KeyE, "F" KeyF, "G" KeyG, "H" KeyH, "I" KeyI,
                "J" KeyJ, "K" KeyK, "L" KeyL, "M" KeyM, "N" KeyN, "O" KeyO, "P" KeyP, "Q" KeyQ, "R" KeyR,
                "S" KeyS, "T" KeyT, "U" KeyU, "V" KeyV, "W" KeyW, "X" KeyX, "Y" KeyY, "Z" KeyZ,
                "0" Digit0, "1" Digit1, "2" Digit2, "3" Digit3, "4" Digit4,
                "5" Digit5, "6" Digit6, "7" Digit7, "8" Digit8, "9" Digit9,
                "Up" ArrowUp, "Down" ArrowDown, "Left" ArrowLeft, "Right" ArrowRight,
                "Enter" Enter NumpadEnter, "Equals" Equal, "Backtick" Backquote,
                "OpenBracket" BracketLeft, "CloseBracket" BracketRight,
                "Shift" ShiftLeft ShiftRight, "Ctrl" ControlLeft ControlRight, "Alt" AltLeft AltRight,
            }),
        })
    }

    /// Whether it is down.
    pub fn pressed(self, keys: &ButtonInput<KeyCode>, mouse: &ButtonInput<MouseButton>) -> bool {
        match self {
            Self::Keyboard(codes) => keys.any_pressed(codes.iter().copied()),
            Self::Mouse(button) => mouse.pressed(button),
        }
    }

    /// Whether it went down in this frame.
    pub fn just_pressed(self, keys: &ButtonInput<KeyCode>, mouse: &ButtonInput<MouseButton>) -> bool {
        match self {
            Self::Keyboard(codes) => keys.any_just_pressed(codes.iter().copied()),
            Self::Mouse(button) => mouse.just_pressed(button),
        }
    }
}
