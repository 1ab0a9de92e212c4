use std::collections::BTreeMap;
use std::sync::Arc;

use crate::base::{Name, Ticks, Vec2};
use crate::vocabulary::Color;

/// One of the project's images, decoded.
#[non_exhaustive]
pub struct Image {
    /// Its path from `content/`.
    pub path: Name,
    /// In pixels.
    pub width: u32,
    /// In pixels.
    pub height: u32,
    /// Four bytes a pixel as in [`Color`](crate::Color), row by row from the top.
    pub rgba: Vec<u8>,
    /// Differs between images, and changes when one is edited: the key for a cache of textures.
    pub fingerprint: u64,
}

impl std::fmt::Debug for Image {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Image({}, {} x {})", self.path, self.width, self.height)
    }
}

/// `[sprite.NAME]`
#[derive(Clone, Debug)]
pub(crate) struct SpriteDef {
    /// Pixels in a cell. Cells count from 0, row by row.
    pub cell: [u32; 2],
    /// World units. Without it the sprite is as wide as the body; its height follows the cell.
    pub size: Option<Vec2>,
    pub anchor: Anchor,
    /// In the image's pixels.
    pub offset: Vec2,
    /// Without it the thing's kind decides.
    pub layer: Option<Layer>,
    pub turn: Turn,
    /// For a map's tiles: cells of the `idle` image, one of which each tile shows.
    pub variants: Vec<u32>,
    /// Loops.
    pub idle: Clip,
    /// Plays once, on spawning.
    pub appear: Option<Clip>,
    /// Loops while it moves.
    pub moving: Option<Clip>,
    /// Loops while it is unarmed, resting or spent.
    pub unarmed: Option<Clip>,
    /// Loops while its fuse burns.
    pub lit: Option<Clip>,
    /// Plays once, on each firing.
    pub fired: Option<Clip>,
    /// Plays once, on death. A thing that stays keeps the last frame.
    pub dying: Option<Clip>,
    /// Each plays once, when it is asked for.
    pub clips: BTreeMap<Name, Clip>,
}

impl SpriteDef {
    /// The clips that have a key of their own.
    pub const KEYED: [&str; 7] = ["idle", "appear", "moving", "unarmed", "lit", "fired", "dying"];

    /// Its `clips`, and then the keyed ones.
    pub fn all_clips(&self) -> impl Iterator<Item = (&str, &Clip)> {
        let optional = [&self.appear, &self.moving, &self.unarmed, &self.lit, &self.fired, &self.dying];
        let keyed =
            Self::KEYED.into_iter().zip([Some(&self.idle)].into_iter().chain(optional.map(Option::as_ref)));
        let named = self.clips.iter().map(|(name, clip)| (name.as_str(), clip));
        named.chain(keyed.filter_map(|(name, clip)| Some((name, clip?))))
    }

    pub fn clip(&self, name: &str) -> Option<&Clip> {
        self.all_clips().find(|(own, _)| *own == name).map(|(_, clip)| clip)
    }
}

impl Image {
    /// The cells in each of its four bands, if its rows make four.
    pub(crate) fn band(&self, [across, down]: [u32; 2]) -> Option<u32> {
        let (columns, rows) = (self.width / across, self.height / down);
        (rows > 0 && rows.is_multiple_of(4)).then_some(columns * rows / 4)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Anchor {
    Centre,
    /// Its bottom edge lies on the body's.
    Feet,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Layer {
    Floor,
    /// Sorted by where it stands.
    Upright,
    Air,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Turn {
    None,
    /// Mirrored when it faces or last walked left.
    Flip,
    /// Turned to its `facing`; drawn as if facing right.
    Rotate,
    /// Its image has a band of rows for each of right, down, left and up.
    Four,
}

/// An animation: at least one step.
#[derive(Clone, Debug)]
pub(crate) struct Clip(pub Vec<Step>);

/// `frames`, each for `frame_time`, going round until `duration` is over. None is empty or zero.
#[derive(Clone, Debug)]
pub(crate) struct Step {
    pub image: Arc<Image>,
    pub frames: Vec<u32>,
    pub frame_time: Ticks,
    pub duration: Ticks,
}

impl Clip {
    pub fn duration(&self) -> Ticks {
        self.0.iter().map(|step| step.duration).sum()
    }

    /// The image and cell shown `elapsed` ticks in, or `None` once the clip is over.
    pub fn frame(&self, mut elapsed: Ticks) -> Option<(&Arc<Image>, u32)> {
        for step in &self.0 {
            if elapsed < step.duration {
                let nth = (elapsed / step.frame_time) as usize % step.frames.len();
                return Some((&step.image, step.frames[nth]));
            }
            elapsed -= step.duration;
        }
        None
    }

    pub fn looped(&self, elapsed: Ticks) -> Option<(&Arc<Image>, u32)> {
        self.frame(elapsed % self.duration())
    }
}

/// `[popup.NAME]`
#[derive(Clone, Debug)]
pub(crate) struct PopupDef {
    pub sprite: Option<Name>,
    pub text: Option<Name>,
    pub color: Color,
    pub rise: f64,
    pub duration: Ticks,
}
