use std::fs;

use toml_edit::{DocumentMut, Item};

use crate::session::folder::Folder;

const FILE: &str = "settings.toml";

/// What a player sets once and expects to find again.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Settings {
    /// From 0 to 100.
    pub volume: u8,
    pub muted: bool,
    pub fullscreen: bool,
}

impl Settings {
    /// Whatever is missing or spoilt is the default.
    pub fn read(home: &Folder) -> Self {
        let text = fs::read_to_string(home.path(FILE)).unwrap_or_default();
        let document: DocumentMut = text.parse().unwrap_or_default();
        let flag = |key| document.get(key).and_then(Item::as_bool).unwrap_or(false);
        let volume =
            document.get("volume").and_then(Item::as_integer).map_or(100, |it| it.clamp(0, 100) as u8);
        Self { volume, muted: flag("muted"), fullscreen: flag("fullscreen") }
    }

    pub fn write(self, home: &Folder) -> Result<(), String> {
        let Self { volume, muted, fullscreen } = self;
        home.replace(FILE, format!("volume = {volume}\nmuted = {muted}\nfullscreen = {fullscreen}\n"))
    }
}
