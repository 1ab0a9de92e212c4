//! A look at a Tiled file before the `tiled` crate has it. The crate believes the sizes and counts
//! that a file states, and keeps no positions.

use std::collections::BTreeMap;
use std::io::{self, Read};
use std::ops::Range;

use base64::Engine;
use quick_xml::events::{BytesStart, Event};

use crate::base::limits;
use crate::content::text_map::check_size;

/// Pixels from the origin, so that no sum of offsets overflows.
const FARTHEST: f64 = 1e7;

/// Where a map's parts are written, in order.
#[derive(Default)]
pub(super) struct Outline {
    /// All but groups.
    pub layers: Vec<Range<usize>>,
    pub objects: Vec<Range<usize>>,
    /// Where `"color"` stands as the type of a property without a value.
    pub unset_colors: Vec<usize>,
}

/// Keeps count across a map, its tilesets and its templates.
#[derive(Default)]
pub(super) struct Vetter {
    map_tiles: usize,
    layer_tiles: usize,
    tileset_tiles: usize,
}

struct Tag {
    name: String,
    attributes: BTreeMap<String, String>,
    span: Range<usize>,
}

impl Tag {
    fn new(tag: &BytesStart, span: Range<usize>) -> Result<Self, quick_xml::Error> {
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        let attributes = tag.attributes().map(|attribute| {
            let attribute = attribute?;
            Ok((text(attribute.key.local_name().as_ref()), attribute.unescape_value()?.into_owned()))
        });
        Ok(Self {
            name: text(tag.local_name().as_ref()),
            attributes: attributes.collect::<Result<_, quick_xml::Error>>()?,
            span,
        })
    }

    fn get(&self, key: &str) -> &str {
        self.attributes.get(key).map_or("", String::as_str)
    }

    /// 0 if it is missing.
    fn count(&self, key: &str) -> Result<usize, String> {
        let Some(text) = self.attributes.get(key) else { return Ok(0) };
        text.parse::<u32>()
            .map(|count| count as usize)
            .map_err(|_| format!("`{key}` must be a whole number, not \"{text}\""))
    }

    fn tiles(&self) -> Result<usize, String> {
        let (columns, rows) = (self.count("width")?, self.count("height")?);
        check_size(columns, rows).map(|()| columns * rows)
    }
}

impl Vetter {
    pub fn vet(&mut self, text: &str) -> Result<Outline, (Range<usize>, String)> {
        let mut xml = quick_xml::Reader::from_str(text);
        xml.expand_empty_elements(true);
        let (mut outline, mut open, mut data) = (Outline::default(), Vec::<Tag>::new(), None);
        loop {
            let before = xml.buffer_position();
            let event = xml.read_event();
            // Text ends only once the `<` behind it has been read.
            let overran = before > 0 && text.as_bytes().get(before - 1) == Some(&b'<');
            let span = before - usize::from(overran)..xml.buffer_position();
            let broken = |error| {
                (span.clone(), format!("this is not valid XML ({error}); save the file again in Tiled"))
            };
            match event.map_err(broken)? {
                Event::Start(tag) => {
                    let tag = Tag::new(&tag, span.clone()).map_err(broken)?;
                    self.check(&tag, &open).map_err(|cause| (span.clone(), cause))?;
                    outline.note(&tag, &open, text);
                    open.push(tag);
                    data = None;
                }
                Event::Text(part) if data.is_none() => {
                    data = Some(part.unescape().map_err(broken)?.into_owned())
                }
                Event::CData(part) if data.is_none() => {
                    data = Some(String::from_utf8_lossy(&part).into_owned())
                }
                Event::End(_) => {
                    if let (Some(tag), Some(layer)) = (open.pop(), open.last())
                        && (tag.name == "data" && layer.name == "layer")
                    {
                        check_data(layer, &tag, &data.take().unwrap_or_default())
                            .map_err(|cause| (layer.span.clone(), cause))?;
                    }
                }
                Event::Eof => {
                    let Some(tag) = open.pop() else { return Ok(outline) };
                    return Err((
                        tag.span,
                        format!("the file ends inside this `<{}>`; save it again in Tiled", tag.name),
                    ));
                }
                _ => {}
            }
        }
    }

    fn check(&mut self, tag: &Tag, open: &[Tag]) -> Result<(), String> {
        if open.last().is_some_and(|data| data.name == "data" && !data.get("encoding").is_empty()) {
            return Err("a layer's data cannot hold tags; save the map again in Tiled".into());
        }
        if open.len() > limits::DATA_DEPTH {
            return Err(format!("this is nested too deeply: the limit is {} levels", limits::DATA_DEPTH));
        }
        for key in [
            "x",
            "y",
            "width",
            "height",
            "offsetx",
            "offsety",
            "rotation",
            "opacity",
            "margin",
            "spacing",
            "tilewidth",
            "tileheight",
        ] {
            if tag.get(key).parse::<f64>().is_ok_and(|number| number.is_nan() || number.abs() > FARTHEST) {
                return Err(format!("`{key}` must be a finite number within {FARTHEST} of 0"));
            }
        }
        match tag.name.as_str() {
            "map" => self.map_tiles = check_map(tag)?,
            "layer" => self.layer_tiles += tag.tiles()?.max(self.map_tiles),
            "tileset" if tag.get("source").is_empty() && tag.get("tilecount").is_empty() => {
                return Err(
                    "this tileset has no `tilecount`; save the file again with a current Tiled".into()
                );
            }
            "tileset" => self.tileset_tiles += tag.count("tilecount")?,
            "image" => {
                let margin = open.last().map_or(Ok(0), |tileset| tileset.count("margin"))?;
                if tag.count("width")? < margin {
                    return Err("this image is narrower than its tileset's `margin`".into());
                }
            }
            "object"
                if !tag.get("template").is_empty() && open.first().is_some_and(|root| root.name != "map") =>
            {
                return Err("only a map's objects can use a template; detach this one in Tiled".into());
            }
            _ => {}
        }
        if self.layer_tiles > limits::LAYER_TILES {
            return Err(format!(
                "the map has too many layers: the limit is {} tiles in all",
                limits::LAYER_TILES
            ));
        }
        if self.tileset_tiles > limits::TILESET_TILES {
            return Err(format!(
                "the tilesets are too large: the limit is {} tiles in all",
                limits::TILESET_TILES
            ));
        }
        Ok(())
    }
}

impl Outline {
    fn note(&mut self, tag: &Tag, open: &[Tag], text: &str) {
        let holds_layers = |tags: &[Tag]| tags.iter().skip(1).all(|tag| tag.name == "group");
        match (tag.name.as_str(), open.split_last()) {
            ("layer" | "imagelayer" | "objectgroup", _) if holds_layers(open) => {
                self.layers.push(tag.span.clone())
            }
            ("object", Some((layer, around))) if layer.name == "objectgroup" && holds_layers(around) => {
                self.objects.push(tag.span.clone());
            }
            ("property" | "item", _) if tag.get("type") == "color" && tag.get("value").is_empty() => {
                let at = text.get(tag.span.clone()).and_then(|written| written.find(" type=\"color\""));
                self.unset_colors.extend(at.map(|at| tag.span.start + at + " type=".len()));
            }
            _ => {}
        }
    }
}

fn check_map(map: &Tag) -> Result<usize, String> {
    match map.get("orientation") {
        "orthogonal" | "" => {}
        other => {
            return Err(format!(
                "this map is {other}, which is not supported; make its orientation orthogonal"
            ));
        }
    }
    if map.get("infinite") == "1" {
        return Err(
            "this map is infinite, which is not supported; untick Infinite in Tiled's Map Properties".into(),
        );
    }
    for key in ["width", "height", "tilewidth", "tileheight"] {
        if map.count(key)? == 0 {
            return Err(format!("the map needs a `{key}` above 0"));
        }
    }
    map.tiles()
}

/// Checks that a layer has as many tiles as it says, without unpacking more than that.
fn check_data(layer: &Tag, data: &Tag, text: &str) -> Result<(), String> {
    let (name, stated) = (layer.get("name"), layer.tiles()?);
    let damaged = |cause: &dyn std::fmt::Display| {
        format!("the layer `{name}` is damaged ({cause}); save the map again in Tiled")
    };
    let found = match data.get("encoding") {
        "csv" => text.split(',').filter(|tile| !tile.trim().is_empty()).count(),
        "base64" => {
            let packed = base64::engine::general_purpose::STANDARD
                .decode(text.trim())
                .map_err(|error| damaged(&error))?;
            unpacked_size(&packed, data.get("compression"), 4 * (stated as u64 + 1))
                .map_err(|error| damaged(&error))? as usize
                / 4
        }
        _ => {
            return Err(format!(
                "the layer `{name}` is stored as XML; in Tiled's Map Properties, set Tile Layer Format to CSV"
            ));
        }
    };
    match found.cmp(&stated) {
        std::cmp::Ordering::Equal => Ok(()),
        std::cmp::Ordering::Less => Err(damaged(&format!("it has {found} of its {stated} tiles"))),
        std::cmp::Ordering::Greater => Err(damaged(&format!("it has more than its {stated} tiles"))),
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
