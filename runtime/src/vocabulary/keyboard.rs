//! The names of keys and mouse buttons.

use super::scalar;
use crate::base::{Name, Value, did_you_mean};

/// Every name that [`ActionInfo::keys`](crate::ActionInfo::keys) can hold.
#[rustfmt::skip]
pub const KEY_NAMES: &[&str] = &[
    "A", "B", "C", "D", "E", "F", "G", "H", "I", "J", "K", "L", "M", "N", "O", "P", "Q", "R", "S", "T", "U",
    "V", "W", "X", "Y", "Z", "0", "1", "2", "3", "4", "5", "6", "7", "8", "9", "F1", "F2", "F3", "F4", "F5",
    "F6", "F7", "F8", "F9", "F10", "F11", "F12", "Space", "Enter", "Tab", "Backspace", "Escape", "Insert",
    "Delete", "Home", "End", "PageUp", "PageDown", "Up", "Down", "Left", "Right", "Comma", "Period",
    "Slash", "Backslash", "Semicolon", "Quote", "Minus", "Equals", "OpenBracket", "CloseBracket",
    "Backtick", "Shift", "Ctrl", "Alt", "MouseLeft", "MouseRight", "MouseMiddle",
];

/// What other engines call a key, and what it is called here.
#[rustfmt::skip]
const OTHER_NAMES: &[(&str, &str)] = &[
    ("Return", "Enter"), ("Esc", "Escape"), ("Spacebar", "Space"), ("Control", "Ctrl"), ("Del", "Delete"),
    (",", "Comma"), (".", "Period"), ("/", "Slash"), ("\\", "Backslash"), (";", "Semicolon"), ("'", "Quote"),
    ("-", "Minus"), ("=", "Equals"), ("[", "OpenBracket"), ("]", "CloseBracket"), ("`", "Backtick"),
];
/// What may stand before or after a name, as in `ArrowUp`, `KeyJ` and `ShiftLeft`. Both of a pair are one key.
const AFFIXES: [(&[&str], &[&str]); 3] = [
    (&["arrow"], &["Up", "Down", "Left", "Right"]),
    (&["left", "right", "l", "r"], &["Shift", "Ctrl", "Alt"]),
    (&["key", "digit", "num"], KEY_NAMES),
];

/// One of [`KEY_NAMES`], in any case.
pub(crate) fn key_name(value: &Value) -> Result<Name, String> {
    let typed = if let Value::Int(digit) = value { digit.to_string().into() } else { scalar::name(value)? };
    let plain = typed.trim().replace([' ', '_'], "").to_lowercase();
    let find = |word: &str| {
        let all = KEY_NAMES.iter().map(|&name| (name, name)).chain(OTHER_NAMES.iter().copied());
        all.into_iter().find(|(name, _)| name.eq_ignore_ascii_case(word)).map(|(_, name)| name)
    };
    let affixed = AFFIXES.iter().flat_map(|(affixes, keys)| {
        let stems = affixes.iter().flat_map(|affix| [plain.strip_prefix(affix), plain.strip_suffix(affix)]);
        stems.flatten().filter_map(find).filter(|name| keys.contains(name))
    });
    find(&plain).into_iter().chain(affixed).next().map(Name::from).ok_or_else(|| {
        let hint = match did_you_mean(&typed, KEY_NAMES.iter().copied()) {
            Some(name) => format!("did you mean `{name}`?"),
            None => "write a letter, a digit, or a name such as `Space`, `Shift`, `F1` or `MouseLeft`".into(),
        };
        format!("unknown key or button `{typed}`; {hint}")
    })
}
