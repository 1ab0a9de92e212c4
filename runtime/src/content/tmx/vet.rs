//! The limits that the `tiled` crate does not check: it believes the sizes that a file states.

use std::io::{self, Read};
use std::ops::Range;

use base64::Engine;

use super::xml::Tag;
use crate::base::limits;
use crate::content::text_map::check_size;

/// Pixels from the origin, so that no sum of offsets overflows.
const FARTHEST: f64 = 1e7;
const MEASURES: &str =
    "x y width height offsetx offsety rotation opacity margin spacing tilewidth tileheight";
/// The crate keeps an infinite layer in squares of this many tiles a side.
const CHUNK_SIDE: usize = 16;

/// Keeps count across a map, its tilesets and its templates.
#[derive(Default)]
pub(super) struct Vetter {
    layer_tiles: usize,
    tileset_tiles: usize,
}

impl Vetter {
    pub fn check_start(&mut self, tag: &Tag, open: &[Tag]) -> Result<(), String> {
        if open.len() > limits::DATA_DEPTH {
            return Err(format!("this is nested too deeply: the limit is {} levels", limits::DATA_DEPTH));
        }
        let is_wild =
            |text: &str| text.parse::<f64>().is_ok_and(|number| number.is_nan() || number.abs() > FARTHEST);
        let is_out = |key: &&str| tag.get(key).split([' ', ',']).any(is_wild);
        if let Some(key) = MEASURES.split(' ').chain(["points"]).find(is_out) {
            return Err(format!("`{key}` must be a finite number within {FARTHEST} of 0"));
        }
        match (tag.name.as_str(), open.last().map(|parent| parent.name.as_str())) {
            ("tile", Some("tileset")) => self.tileset_tiles += 1,
            ("tile" | "chunk", _) => {}
            (_, Some("data" | "chunk")) => {
                return Err("a layer's data cannot hold tags; save the map again in Tiled".into());
            }
            // A template that uses itself would never end.
            ("object", _) if tag.has("template") && open.first().is_some_and(|root| root.name != "map") => {
                return Err("only a map's objects can use a template; detach this one in Tiled".into());
            }
            ("map", _) => check_map(tag)?,
            _ => {}
        }
        if self.tileset_tiles > limits::TILESET_TILES {
            let most = limits::TILESET_TILES;
            return Err(format!("the tilesets describe too many tiles: the limit is {most} in all"));
        }
        Ok(())
    }

    pub fn check_end(&mut self, tag: &Tag, open: &[Tag]) -> Result<(), (Range<usize>, String)> {
        let (layer, data, sized, padding) = match (tag.name.as_str(), open) {
            ("data", [map, .., layer]) if layer.name == "layer" && map.get("infinite") != "1" => {
                (layer, tag, layer, 0)
            }
            ("chunk", [.., layer, data]) => (layer, data, tag, CHUNK_SIDE),
            _ => return Ok(()),
        };
        let mut check = || {
            let [columns, rows] = size(sized)?;
            self.layer_tiles += (columns + padding) * (rows + padding);
            check_layer_tiles(self.layer_tiles)?;
            check_data(&tag.text, data, columns * rows).map_err(|cause| {
                format!("the layer `{}` is damaged ({cause}); save the map again in Tiled", layer.get("name"))
            })
        };
        check().map_err(|cause| (sized.span.clone(), cause))
    }
}

pub(super) fn check_layer_tiles(tiles: usize) -> Result<(), String> {
    match tiles {
        ..=limits::LAYER_TILES => Ok(()),
        _ => Err(format!("the map has too many layers: the limit is {} tiles in all", limits::LAYER_TILES)),
    }
}

/// What is no number is left for the crate to refuse.
fn size(tag: &Tag) -> Result<[usize; 2], String> {
    let [columns, rows] = ["width", "height"].map(|key| tag.get(key).parse().unwrap_or(0));
    check_size(columns, rows).map(|()| [columns, rows])
}

fn check_map(map: &Tag) -> Result<(), String> {
    if let other @ ("isometric" | "staggered" | "hexagonal" | "oblique") = map.get("orientation") {
        return Err(format!("this map is {other}, which is not supported; make its orientation orthogonal"));
    }
    let is_infinite = map.get("infinite") == "1";
    let sides =
        ["tilewidth", "tileheight", "width", "height"].into_iter().take(if is_infinite { 2 } else { 4 });
    match sides.into_iter().find(|key| map.get(key).parse() == Ok(0)) {
        Some(key) => Err(format!("the map needs a `{key}` above 0")),
        None if is_infinite => Ok(()),
        None => size(map).map(drop),
    }
}

/// Checks that there are as many tiles as stated, without unpacking more than that.
fn check_data(text: &str, data: &Tag, stated: usize) -> Result<(), String> {
    let found = if data.get("encoding") == "base64" {
        let packed = base64::engine::general_purpose::STANDARD.decode(text.trim());
        let packed = packed.map_err(|error| error.to_string())?;
        let bytes = unpacked_size(&packed, data.get("compression"), 4 * (stated as u64 + 1));
        bytes.map_err(|error| error.to_string())? as usize / 4
    } else {
        text.split(',').filter(|tile| !tile.trim().is_empty()).count()
    };
    match found.cmp(&stated) {
        std::cmp::Ordering::Equal => Ok(()),
        std::cmp::Ordering::Less => Err(format!("it has {found} of its {stated} tiles")),
        std::cmp::Ordering::Greater => Err(format!("it has more than its {stated} tiles")),
    }
}

fn unpacked_size(packed: &[u8], compression: &str, most: u64) -> io::Result<u64> {
    let unpacked: Box<dyn Read> = match compression {
        "zlib" => Box::new(flate2::bufread::ZlibDecoder::new(packed)),
        "gzip" => Box::new(flate2::bufread::GzDecoder::new(packed)),
        "zstd" => Box::new(zstd::stream::read::Decoder::with_buffer(packed)?),
        _ => Box::new(packed),
    };
    io::copy(&mut unpacked.take(most), &mut io::sink())
}
