//! Tiled's tiles and images, as pictures laid on the map.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tiled::{ImageLayer, TileId, Tileset};

use super::figure::Pose;
use super::layers::{Grid, Leaf};
use super::whole;
use crate::base::{Rect, Vec2};
use crate::content::reader::{Fault, Reader};
use crate::content::{Cut, Drawing, Image, Stamp, paths};

type Rgb = [u8; 3];

type Use = (PathBuf, Option<PathBuf>, Option<Rgb>);

pub(super) struct Stamps {
    grid: Grid,
    /// By path, tileset and the colour that stands for transparency.
    images: BTreeMap<Use, Option<Arc<Image>>>,
}

impl Stamps {
    pub fn new(grid: Grid) -> Self {
        Self { grid, images: BTreeMap::new() }
    }

    /// A tile's size in pixels.
    pub fn size(&mut self, reader: &mut Reader, tileset: &Tileset, id: TileId, span: &Range<usize>) -> Vec2 {
        let own = tileset.image.is_none().then(|| self.cut(reader, tileset, id, span)).flatten();
        let [.., width, height] =
            own.map_or([0, 0, tileset.tile_width, tileset.tile_height], |cut| cut.source);
        whole(width.max(1), height.max(1))
    }

    pub fn of_tile(
        &mut self,
        reader: &mut Reader,
        (tileset, id): (&Tileset, TileId),
        pose: Pose,
        tint: [f64; 4],
        span: &Range<usize>,
    ) -> Option<Stamp> {
        let tile = tileset.get_tile(id);
        let animation = tile.as_ref().and_then(|tile| tile.animation.as_deref()).unwrap_or_default();
        let (mut frames, mut end) = (Vec::new(), 0_u64);
        for frame in animation {
            // In Tiled an animation comes to rest at a frame of no length.
            end = if frame.duration == 0 { u64::MAX } else { end.saturating_add(frame.duration.into()) };
            frames.push((end, self.cut(reader, tileset, frame.tile_id, span)?));
        }
        if frames.is_empty() {
            frames.push((u64::MAX, self.cut(reader, tileset, id, span)?));
        }
        Some(self.stamp(frames.into(), pose, tint))
    }

    pub fn of_image(&mut self, reader: &mut Reader, leaf: &Leaf, layer: &ImageLayer) -> Option<Drawing> {
        let image = self.image(reader, (layer.image.as_ref()?, None), &leaf.span)?;
        let size = whole(image.width, image.height);
        let pose = Pose {
            centre: leaf.offset + self.grid.shift() + size / 2.0,
            size,
            mirrored: false,
            degrees: 0.0,
        };
        let frames = [(u64::MAX, Cut { source: [0, 0, image.width, image.height], image })];
        Some(Drawing::Image {
            stamp: self.stamp(frames.into(), pose, leaf.tint),
            repeats: [layer.repeat_x, layer.repeat_y],
        })
    }

    fn stamp(&self, frames: Arc<[(u64, Cut)]>, pose: Pose, tint: [f64; 4]) -> Stamp {
        let Pose { centre, size, mirrored, degrees } = pose;
        // Tiles that are not square in pixels are in the world.
        let lying = |size: Vec2| if degrees % 180.0 == 90.0 { Vec2::new(size.y, size.x) } else { size };
        let rect = Rect::centred(self.grid.in_units(centre), lying(self.grid.in_units(lying(size))));
        Stamp { frames, rect, mirrored, degrees, tint: tint.map(|part| (part * 255.0).round() as u8) }
    }

    /// The image that a tile is in, and where. As in Tiled, the image's true size counts and not the stated one.
    fn cut(
        &mut self,
        reader: &mut Reader,
        tileset: &Tileset,
        id: TileId,
        span: &Range<usize>,
    ) -> Option<Cut> {
        let (tile, name) = (tileset.get_tile(id), &tileset.name);
        let own = tile.as_ref().and_then(|tile| tile.image.as_ref().zip(tile.image_rect));
        if let Some(image) = own.map(|(image, _)| image).or(tileset.image.as_ref()) {
            let image = self.image(reader, (image, Some(&tileset.source)), span)?;
            let [across, down] = [image.width, image.height].map(i64::from);
            let source @ [left, top, width, height] = if let Some((_, part)) = own {
                let [left, top, width, height] = [part.x, part.y, part.width, part.height].map(i64::from);
                [
                    left,
                    top,
                    if width == 0 { across - left } else { width },
                    if height == 0 { down - top } else { height },
                ]
            } else {
                let [id, margin, spacing, width, height] =
                    [id, tileset.margin, tileset.spacing, tileset.tile_width, tileset.tile_height]
                        .map(i64::from);
                let columns = ((across - margin + spacing) / (width + spacing)).max(1);
                if ![0, columns].contains(&tileset.columns.into()) {
                    let message = format!(
                        "the image of the tileset `{name}` has changed its width, which renumbers its tiles; \
                         open the map in Tiled, and let it adjust them"
                    );
                    reader.warn(span, message);
                }
                [
                    margin + id % columns * (width + spacing),
                    margin + id / columns * (height + spacing),
                    width,
                    height,
                ]
            };
            let fits = |start, length, side| start >= 0 && length > 0 && start + length <= side;
            if fits(left, width, across) && fits(top, height, down) {
                return Some(Cut { image, source: source.map(|pixels| pixels as u32) });
            }
        }
        reader.warn(span, format!("a tile here is not drawn, as it lies outside the tileset `{name}` or its image; mend it in Tiled"));
        None
    }

    fn image(
        &mut self,
        reader: &mut Reader,
        (image, tileset): (&tiled::Image, Option<&Path>),
        span: &Range<usize>,
    ) -> Option<Arc<Image>> {
        let clear = image.transparent_colour.map(|color| [color.red, color.green, color.blue]);
        let path = image.source.to_string_lossy();
        let load = || {
            // Without a `source` the path is that of a folder.
            if path.is_empty() || path.ends_with(['/', '\\']) {
                reader.warn(
                    span,
                    "an image here is not drawn, as it is no file of its own; in Tiled, choose a PNG file",
                );
                return None;
            }
            if !paths::has_ending(path.trim(), "png") {
                let path = paths::tidy(&path);
                reader.warn(
                    span,
                    format!("`{path}` is not drawn, as it is not a PNG file; export the image as `.png`"),
                );
                return None;
            }
            // A tileset's image is looked for from where the tileset was found.
            let set = tileset.and_then(|set| reader.file("content", &set.to_string_lossy(), span).ok());
            let writer = set.unwrap_or_else(|| reader.source.file.clone());
            match reader.image_for(&writer, &path) {
                Ok(image) => {
                    return Some(clear.map_or(image.clone(), |clear| Arc::new(without(&image, clear))));
                }
                Err(Fault::Here(cause)) => _ = reader.error(span, cause),
                Err(Fault::Told) => {}
            }
            None
        };
        self.images.entry((image.source.clone(), tileset.map(Into::into), clear)).or_insert_with(load).clone()
    }
}

/// `image` with every pixel of one colour made transparent.
fn without(image: &Image, clear @ [red, green, blue]: Rgb) -> Image {
    let pixels = image.rgba.as_chunks::<4>().0.iter();
    let rgba = pixels.flat_map(|&pixel| if pixel[..3] == clear { [0; 4] } else { pixel }).collect();
    let fingerprint = image.fingerprint ^ u64::from(u32::from_be_bytes([1, red, green, blue]));
    Image { path: image.path.clone(), rgba, fingerprint, ..*image }
}
