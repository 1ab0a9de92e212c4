//! What content is once it has been checked. Definitions name one another; they hold no links.

mod action;
mod entry;
mod level;
mod region;
mod script;
mod sound;
mod sprite;
mod status;
mod thing;
mod tile;

use std::collections::BTreeMap;
use std::sync::Arc;

pub(crate) use action::*;
pub(crate) use entry::*;
pub use level::Written;
pub(crate) use level::*;
pub(crate) use region::*;
pub(crate) use script::*;
pub use sound::Audio;
pub(crate) use sound::*;
pub use sprite::Image;
pub(crate) use sprite::*;
pub(crate) use status::*;
pub use thing::Kind;
pub(crate) use thing::*;
pub use tile::Tile;
pub(crate) use tile::*;

use super::{Diagnostic, Files};
use crate::base::Name;

pub(crate) type Named<T> = BTreeMap<Name, Arc<T>>;

/// `[game]`
#[derive(Clone, Debug, Default)]
pub(crate) struct GameDef {
    pub title: Option<Name>,
    pub start: Option<Name>,
}

/// One version of a project, whole and without errors.
#[derive(Debug, Default)]
pub(crate) struct Content {
    /// What it was built from: all that lies under `content/` and `scripts/`, with its packs and settings.
    pub files: Files,
    /// Those of them that it would miss, which is all that a save or a recording holds.
    pub used: Files,
    pub packs: super::Packs,
    pub renames: super::Renames,
    pub things: Named<ThingDef>,
    pub statuses: Named<StatusDef>,
    pub effects: Named<EffectDef>,
    pub actions: Named<ActionDef>,
    pub sounds: Named<SoundDef>,
    pub sprites: Named<SpriteDef>,
    pub popups: Named<PopupDef>,
    pub tiles: Named<TileDef>,
    pub levels: Named<LevelDef>,
    pub game: GameDef,
    /// The scripts that definitions name, by path from the project's root.
    pub scripts: Named<Script>,
    /// The TOML verbs that the host game adds.
    pub host_verbs: Vec<Name>,
    pub labels: super::Labels,
    pub warnings: Vec<Diagnostic>,
    /// What the layers above keep with it: the host's extensions, and what reading the scripts showed.
    pub host: Option<Arc<dyn std::any::Any + Send + Sync>>,
    /// What the next version can take over.
    pub(super) cache: super::build::Cache,
}
