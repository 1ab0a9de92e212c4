//! `[sprite.NAME]`

use std::collections::BTreeMap;
use std::sync::Arc;

use super::clip::{self, Frames, Sheet, WrittenStep};
use super::{About, Form, Key};
use crate::base::{Name, Ticks, Value, Vec2};
use crate::content::extends::read_section;
use crate::content::index::Index;
use crate::content::reader::{Reader, table};
use crate::content::report::Report;
use crate::content::source::Site;
use crate::content::{Anchor, Image, Layer, Named, SpriteDef, Turn};
use crate::vocabulary::{Section, Use, scalar};

const ANCHORS: &[(&str, Anchor)] =
    &[("centre", Anchor::Centre), ("center", Anchor::Centre), ("feet", Anchor::Feet)];
const LAYERS: &[(&str, Layer)] = &[("floor", Layer::Floor), ("upright", Layer::Upright), ("air", Layer::Air)];
const TURNS: &[(&str, Turn)] =
    &[("none", Turn::None), ("flip", Turn::Flip), ("rotate", Turn::Rotate), ("four", Turn::Four)];
const DEFAULT_FRAME_TIME: Ticks = 6;

type WrittenClip = Option<Vec<WrittenStep>>;

#[derive(Clone, Default)]
pub(in crate::content) struct Sprite {
    image: Option<Arc<Image>>,
    cell: Option<[u32; 2]>,
    /// The width, and the height unless it follows the cell.
    size: Option<(f64, Option<f64>)>,
    anchor: Option<Anchor>,
    offset: Vec2,
    layer: Option<Layer>,
    turn: Option<Turn>,
    frame_time: Option<Ticks>,
    variants: Option<Frames>,
    idle: WrittenClip,
    appear: WrittenClip,
    moving: WrittenClip,
    unarmed: WrittenClip,
    lit: WrittenClip,
    fired: WrittenClip,
    dying: WrittenClip,
    clips: BTreeMap<Name, Vec<WrittenStep>>,
}

pub(in crate::content) const KEYS: &[Key<Sprite>] = keys! { |sprite, node, reader|
    "image": Form::Path, "A PNG file, from `content/`.", ""
        => sprite.image = Some(reader.image(&scalar::name(&node.value())?, &node.span)?);
    "cell": Form::Size, "Pixels in one frame. Cells count from 0, row by row.", "the whole image"
        => sprite.cell = Some(cell(&node.value())?);
    "size": Form::Size, "World units. One number is the width, and the height follows the cell.", "as wide as the body" => {
        let size = scalar::size(&node.value())?;
        sprite.size = Some((size.x, node.as_f64().is_none().then_some(size.y)));
    };
    "anchor": one_of!(ANCHORS), "With `\"feet\"` its bottom edge lies on the body's.", "`\"centre\"`"
        => sprite.anchor = Some(scalar::word(&node.value(), ANCHORS)?);
    "offset": Form::Point, "A shift, in the image's pixels.", "`[0, 0]`"
        => sprite.offset = scalar::point(&node.value())?;
    "layer": one_of!(LAYERS), "What it is drawn over. Upright sprites are sorted by where they stand.",
        "trap `\"floor\"`; projectile `\"air\"`; else `\"upright\"`"
        => sprite.layer = Some(scalar::word(&node.value(), LAYERS)?);
    "turn": one_of!(TURNS), "`\"flip\"` mirrors it when it faces or walks left; `\"rotate\"` turns it to its `facing`; `\"four\"` picks a row by that.", "`\"none\"`"
        => sprite.turn = Some(scalar::word(&node.value(), TURNS)?);
    "frame_time": Form::Duration, "How long each frame shows.", "`\"0.1s\"`"
        => sprite.frame_time = Some(reader.period(node)?);
    "variants": Form::Frames, "For a map's tiles: each tile shows one of these cells.", ""
        => sprite.variants = Some(clip::frames(reader, node)?);
    "idle": Form::Clip, "Loops when nothing else plays.", "every cell in turn"
        => sprite.idle = Some(clip::read(reader, node)?);
    "appear": Form::Clip, "Plays once, on spawning.", ""
        => sprite.appear = Some(clip::read(reader, node)?);
    "moving": Form::Clip, "Loops while it moves.", ""
        => sprite.moving = Some(clip::read(reader, node)?);
    "unarmed": Form::Clip, "Loops while it is unarmed, resting or spent. Without it, a spent thing that stays is not drawn after `fired`.", ""
        => sprite.unarmed = Some(clip::read(reader, node)?);
    "lit": Form::Clip, "Loops while its fuse burns.", ""
        => sprite.lit = Some(clip::read(reader, node)?);
    "fired": Form::Clip, "Plays once a firing. A spent thing is removed when it ends.", ""
        => sprite.fired = Some(clip::read(reader, node)?);
    "dying": Form::Clip, "Plays once, on death. A thing that stays keeps the last frame.", ""
        => sprite.dying = Some(clip::read(reader, node)?);
    "clips": Form::Map(&Form::Clip), "Clips by name, each of which plays once when a script or an action asks.", "" => {
        reader.note_keys(Use::HasClip, node);
        for field in table(node)? {
            let steps = reader.attempt(&field.key, &field.node, clip::read);
            sprite.clips.extend(steps.map(|steps| (field.key.clone(), steps)));
        }
    };
};

pub(in crate::content) fn read_all(reader: &mut Reader, index: &Index) -> Named<SpriteDef> {
    let mut sprites = Named::new();
    for draft in read_section(reader, index, Section::Sprite, KEYS, |_| Sprite::default()) {
        // One that others extend may leave the image to them; but then nothing can show it.
        let is_pattern = draft.extended && draft.keys.first_image().is_none();
        if is_pattern && draft.is_valid {
            reader.patterns.insert(draft.written.name.clone());
        } else if draft.is_valid {
            let sprite = draft.keys.settle(draft.written.site(), &mut reader.report);
            sprites.extend(sprite.map(|sprite| (draft.written.name.clone(), Arc::new(sprite))));
        }
    }
    sprites
}

fn cell(value: &Value) -> Result<[u32; 2], String> {
    let size = scalar::size(value)?;
    let side = |pixels| scalar::whole(&Value::number(pixels), u32::MAX.into()).map(|pixels| pixels as u32);
    Ok([side(size.x)?, side(size.y)?])
}

impl Sprite {
    fn first_image(&self) -> Option<&Arc<Image>> {
        self.image.as_ref().or_else(|| self.idle.as_ref()?.first()?.image())
    }

    fn settle(&self, site: Site, report: &mut Report) -> Option<SpriteDef> {
        let Some(first) = self.first_image() else {
            report.error(&site, "this sprite has no image; add `image = \"FILE.png\"`".into());
            return None;
        };
        let cell = self.cell.unwrap_or([first.width, first.height]);
        let has_bands = self.turn == Some(Turn::Four);
        if has_bands && first.band(cell).is_none() {
            let (path, rows) = (&first.path, first.height / cell[1]);
            let message = format!(
                "`turn = \"four\"` needs as many rows for each of right, down, left and up, but `{path}` has {rows} in all; check `cell`"
            );
            report.error(&site, message);
            return None;
        }
        let sheet = Sheet {
            image: first,
            cell,
            has_bands,
            frame_time: self.frame_time.unwrap_or(DEFAULT_FRAME_TIME),
        };
        let whole = [WrittenStep::whole_image(site.clone())];
        let idle = sheet.clip(self.idle.as_deref().unwrap_or(&whole), report);
        let [appear, moving, unarmed, lit, fired, dying] =
            [&self.appear, &self.moving, &self.unarmed, &self.lit, &self.fired, &self.dying]
                .map(|steps| sheet.clip(steps.as_ref()?, report));
        let clips =
            self.clips.iter().filter_map(|(name, steps)| Some((name.clone(), sheet.clip(steps, report)?)));
        let clips = clips.collect();
        let idle = idle?;
        let variants =
            self.variants.as_ref().and_then(|frames| sheet.within(&idle.0[0].image, frames, report));
        let aspect = f64::from(cell[1]) / f64::from(cell[0]);
        Some(SpriteDef {
            cell,
            size: self.size.map(|(width, height)| Vec2::new(width, height.unwrap_or(width * aspect))),
            anchor: self.anchor.unwrap_or(Anchor::Centre),
            offset: self.offset,
            layer: self.layer,
            turn: self.turn.unwrap_or(Turn::None),
            variants: variants.unwrap_or_default(),
            idle,
            appear,
            moving,
            unarmed,
            lit,
            fired,
            dying,
            clips,
        })
    }
}
