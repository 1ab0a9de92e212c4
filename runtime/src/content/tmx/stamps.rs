//! Tiled's tiles and images, as pictures laid on the map.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

use tiled::{ImageLayer, LayerTile, Map, ObjectTile, TileId, TileLayer, TileRenderSize, Tileset};

use super::Leaf;
use crate::base::{Rect, Vec2};
use crate::content::reader::{Fault, Reader};
use crate::content::{Image, Scenery, Stamp};

type Rgb = [u8; 3];

pub(super) struct Stamps<'m> {
    map: &'m Map,
    /// World units in a pixel.
    scale: Vec2,
    /// By path and the colour that stands for transparency.
    images: BTreeMap<(PathBuf, Option<Rgb>), Option<Arc<Image>>>,
}

impl<'m> Stamps<'m> {
    pub fn new(map: &'m Map, tile_size: f64) -> Self {
        let scale = Vec2::new(tile_size / f64::from(map.tile_width), tile_size / f64::from(map.tile_height));
        Self { map, scale, images: BTreeMap::new() }
    }

    pub fn in_units(&self, pixels: Vec2) -> Vec2 {
        Vec2::new(pixels.x * self.scale.x, pixels.y * self.scale.y)
    }

    pub fn of_tiles(
        &mut self,
        reader: &mut Reader,
        leaf: &Leaf,
        layer: &TileLayer,
        span: &Range<usize>,
    ) -> Scenery {
        let (mut cells, mut stamps, mut seen) = (Vec::new(), Vec::new(), BTreeMap::new());
        for row in 0..self.map.height as i32 {
            cells.extend((0..self.map.width as i32).map(|column| {
                let Some(tile) = layer.get_tile(column, row) else { return 0 };
                *seen
                    .entry((tile.tileset_index(), tile.id(), tile.flip_h, tile.flip_v, tile.flip_d))
                    .or_insert_with(|| {
                        let Some(stamp) = self.of_tile(reader, leaf, &tile, span) else { return 0 };
                        stamps.push(stamp);
                        stamps.len() as u32
                    })
            }));
        }
        Scenery::Tiles { cells, stamps }
    }

    fn of_tile(
        &mut self,
        reader: &mut Reader,
        leaf: &Leaf,
        tile: &LayerTile,
        span: &Range<usize>,
    ) -> Option<Stamp> {
        let tileset = tile.get_tileset();
        let (image, source) = self.cut(reader, tileset, tile.id(), span)?;
        let grid = whole(self.map.tile_width, self.map.tile_height);
        let turned = |size: Vec2| if tile.flip_d { Vec2::new(size.y, size.x) } else { size };
        let size = match tileset.tile_render_size {
            TileRenderSize::Tile => turned(whole(source[2], source[3])),
            TileRenderSize::Grid => grid,
        };
        // A tile larger than the grid stands on its cell's bottom left corner.
        let centre = Vec2::new(size.x / 2.0, grid.y - size.y / 2.0)
            + leaf.offset
            + whole(tileset.offset_x, tileset.offset_y);
        let rect = Rect::centred(self.in_units(centre), turned(self.in_units(size)));
        let (mirrored, degrees) = orientation(tile.flip_d, tile.flip_h, tile.flip_v);
        Some(Stamp { image, source, rect, mirrored, degrees, opacity: leaf.opacity })
    }

    /// `frame` is the object's box in pixels, before it is turned by `degrees`.
    pub fn of_object(
        &mut self,
        reader: &mut Reader,
        tile: &ObjectTile,
        frame: Rect,
        degrees: f64,
        span: &Range<usize>,
    ) -> Option<Stamp> {
        let tileset = tile.get_tileset();
        let (image, source) = self.cut(reader, tileset, tile.id(), span)?;
        let (size, shift) = (frame.size(), whole(tileset.offset_x, tileset.offset_y));
        let shift =
            Vec2::new(shift.x * size.x / f64::from(source[2]), shift.y * size.y / f64::from(source[3]));
        let rect = Rect::centred(self.in_units(frame.centre() + shift.turned(degrees)), self.in_units(size));
        let (mirrored, flipped) = orientation(false, tile.flip_h, tile.flip_v);
        Some(Stamp {
            image,
            source,
            rect,
            mirrored,
            degrees: (flipped + degrees).rem_euclid(360.0),
            opacity: 1.0,
        })
    }

    pub fn of_image(
        &mut self,
        reader: &mut Reader,
        leaf: &Leaf,
        layer: &ImageLayer,
        span: &Range<usize>,
    ) -> Option<Scenery> {
        let image = self.image(reader, layer.image.as_ref()?, span)?;
        let rect = Rect {
            min: self.in_units(leaf.offset),
            max: self.in_units(leaf.offset + whole(image.width, image.height)),
        };
        let source = [0, 0, image.width, image.height];
        Some(Scenery::Loose(vec![Stamp {
            image,
            source,
            rect,
            mirrored: false,
            degrees: 0.0,
            opacity: leaf.opacity,
        }]))
    }

    /// The image that a tile is in, and where.
    fn cut(
        &mut self,
        reader: &mut Reader,
        tileset: &Tileset,
        id: TileId,
        span: &Range<usize>,
    ) -> Option<(Arc<Image>, [u32; 4])> {
        let tile = tileset.get_tile(id);
        let own = tile.as_ref().and_then(|tile| tile.image.as_ref().zip(tile.image_rect));
        let found = match (own, &tileset.image) {
            (Some((image, part)), _) => {
                Some((image, [part.x, part.y, part.width, part.height].map(i64::from)))
            }
            (None, Some(image)) if tile.is_some() && tileset.columns > 0 => {
                let start = |nth: u32, side: u32| {
                    i64::from(tileset.margin) + i64::from(nth) * i64::from(side + tileset.spacing)
                };
                let (width, height) = (tileset.tile_width, tileset.tile_height);
                Some((
                    image,
                    [
                        start(id % tileset.columns, width),
                        start(id / tileset.columns, height),
                        width.into(),
                        height.into(),
                    ],
                ))
            }
            _ => None,
        };
        if let Some((image, source @ [left, top, width, height])) = found {
            let image = self.image(reader, image, span)?;
            let fits =
                |start, length, side: u32| start >= 0 && length > 0 && start + length <= i64::from(side);
            if fits(left, width, image.width) && fits(top, height, image.height) {
                return Some((image, source.map(|pixels| pixels as u32)));
            }
        }
        let name = &tileset.name;
        reader.warn(span, format!("a tile here is not drawn, as it lies outside the tileset `{name}` or its image; mend it in Tiled"));
        None
    }

    fn image(
        &mut self,
        reader: &mut Reader,
        image: &tiled::Image,
        span: &Range<usize>,
    ) -> Option<Arc<Image>> {
        let clear = image.transparent_colour.map(|color| [color.red, color.green, color.blue]);
        let load = || match reader.image(&image.source.to_string_lossy()) {
            Ok(image) => Some(clear.map_or(image.clone(), |clear| Arc::new(without(&image, clear)))),
            Err(Fault::Here(cause)) => {
                reader.error(span, cause);
                None
            }
            Err(Fault::Told) => None,
        };
        self.images.entry((image.source.clone(), clear)).or_insert_with(load).clone()
    }
}

fn whole(x: impl Into<f64>, y: impl Into<f64>) -> Vec2 {
    Vec2::new(x.into(), y.into())
}

/// Tiled's three flips, as a mirroring and then a turn.
fn orientation(diagonal: bool, across: bool, down: bool) -> (bool, f64) {
    let degrees = match (diagonal, across, down) {
        (false, _, false) => 0.0,
        (false, _, true) => 180.0,
        (true, true, _) => 90.0,
        (true, false, _) => 270.0,
    };
    (diagonal ^ across ^ down, degrees)
}

/// `image` with every pixel of one colour made transparent.
fn without(image: &Image, clear @ [red, green, blue]: Rgb) -> Image {
    let pixels = image.rgba.as_chunks::<4>().0.iter();
    let rgba = pixels.flat_map(|&pixel| if pixel[..3] == clear { [0; 4] } else { pixel }).collect();
    let fingerprint = image.fingerprint ^ u64::from(u32::from_be_bytes([1, red, green, blue]));
    Image { path: image.path.clone(), rgba, fingerprint, ..*image }
}
