//! A Tiled file on its way to the `tiled` crate, which insists on attributes that the format makes optional,
//! reads numbers to seven digits, and keeps no positions.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::ops::Range;

use quick_xml::escape::escape;
use quick_xml::events::{BytesStart, Event};

use super::vet::Vetter;
use crate::base::Vec2;

/// A number passes the crate as an empty class, whose name is this and the number's digits.
pub(super) const NUMBER: &str = "\0";
/// Only the editor needs these.
const DROPPED: [&str; 3] = ["wangsets", "terraintypes", "editorsettings"];

/// The file as the crate is to read it.
#[derive(Default)]
pub(super) struct Rewritten {
    pub text: String,
    /// Where each tag of `text` ends, and where it was written.
    pub tags: Vec<(usize, Range<usize>)>,
    pub outline: Outline,
}

/// A map's parts as they are written, in order.
#[derive(Default)]
pub(super) struct Outline {
    pub map: Range<usize>,
    /// All but groups.
    pub layers: Vec<Range<usize>>,
    pub objects: Vec<WrittenObject>,
}

pub(super) struct WrittenObject {
    pub span: Range<usize>,
    /// `x`, `y`, `width`, `height` and `rotation`, unless they are left to a template.
    pub numbers: [Option<f64>; 5],
    pub points: Option<Vec<Vec2>>,
    /// It has a class of its own beside a template's, in the way of Tiled 1.9.
    pub is_reclassed: bool,
}

pub(super) struct Tag {
    pub name: String,
    attributes: BTreeMap<String, String>,
    pub span: Range<usize>,
    pub text: String,
}

impl Tag {
    fn new(tag: &BytesStart, span: Range<usize>) -> Result<Self, quick_xml::Error> {
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        let attributes = tag.attributes().map(|attribute| {
            let attribute = attribute?;
            Ok((text(attribute.key.as_ref()), attribute.unescape_value()?.into_owned()))
        });
        let attributes = attributes.collect::<Result<_, quick_xml::Error>>()?;
        Ok(Self { name: text(tag.local_name().as_ref()), attributes, span, text: String::new() })
    }

    pub fn get(&self, key: &str) -> &str {
        self.attributes.get(key).map_or("", String::as_str)
    }

    pub fn has(&self, key: &str) -> bool {
        self.attributes.contains_key(key)
    }

    /// The crate would take the end of one of these for the end of the map.
    fn is_reference(&self) -> bool {
        self.name == "tileset" && self.has("source")
    }

    fn set(&mut self, key: &str, value: &str) {
        self.attributes.insert(key.into(), value.into());
    }

    fn default(&mut self, key: &str, value: &str) {
        self.attributes.entry(key.into()).or_insert_with(|| value.into());
    }

    fn rename(&mut self, old: &str, new: &str) {
        self.attributes.remove(old).inspect(|value| self.default(new, value));
    }

    /// Gives it what the crate insists on. Sizes are 0, as those of the images themselves count.
    fn complete(&mut self, open: &[Tag]) {
        const UNSET: [&str; 5] = ["backgroundcolor", "tintcolor", "color", "trans", "compression"];
        self.attributes.retain(|key, value| !value.is_empty() || !UNSET.contains(&key.as_str()));
        match self.name.as_str() {
            "map" => self.default("version", "1.0"),
            "tileset" if !self.has("source") => {
                self.set("tilecount", "0");
                self.default("columns", "0");
            }
            "image" => {
                self.default("source", "");
                ["width", "height"].iter().for_each(|key| self.set(key, "0"));
            }
            "tileoffset" => ["x", "y"].iter().for_each(|key| self.default(key, "0")),
            "layer" => open.iter().take(1).for_each(|map| {
                ["width", "height"].iter().for_each(|key| self.default(key, map.get(key)));
            }),
            "imagelayer" => {
                [("x", "offsetx"), ("y", "offsety")].iter().for_each(|(old, new)| self.rename(old, new))
            }
            "data" => self.default("encoding", "csv"),
            "object" => self.rename("class", "type"),
            "polygon" | "polyline" => {
                let points = self.get("points").split_whitespace().collect::<Vec<_>>().join(" ");
                self.set("points", if points.is_empty() { "0,0" } else { &points });
            }
            "property" | "item" => match (self.get("type"), self.get("value").trim()) {
                ("color", "") => self.set("type", "string"),
                ("bool", "") => self.set("value", "false"),
                ("int" | "float" | "object", "") => self.set("value", "0"),
                ("int" | "float", digits) if digits.parse::<f64>().is_ok() => {
                    let point =
                        if self.get("type") == "float" && digits.parse::<i64>().is_ok() { "." } else { "" };
                    self.set("propertytype", &format!("{NUMBER}{digits}{point}"));
                    self.set("type", "class");
                }
                _ => {}
            },
            _ => {}
        }
    }
}

pub(super) fn rewrite(text: &str, vetter: &mut Vetter) -> Result<Rewritten, (Range<usize>, String)> {
    let mut xml = quick_xml::Reader::from_str(text);
    xml.expand_empty_elements(true);
    let (mut out, mut open) = (Rewritten::default(), Vec::<Tag>::new());
    loop {
        let before = xml.buffer_position();
        let event = xml.read_event();
        // Text ends only once the `<` behind it has been read.
        let overran = before > 0 && text.as_bytes().get(before - 1) == Some(&b'<');
        let span = before - usize::from(overran)..xml.buffer_position();
        let broken =
            |error| (span.clone(), format!("this is not valid XML ({error}); save the file again in Tiled"));
        match (event.map_err(broken)?, open.last_mut()) {
            (Event::Start(tag), _) => {
                let mut tag = Tag::new(&tag, span.clone()).map_err(broken)?;
                out.outline.note(&tag, &open);
                tag.complete(&open);
                vetter.check_start(&tag, &open).map_err(|cause| (span.clone(), cause))?;
                if is_kept(&tag, &open) {
                    out.start(&tag);
                }
                open.push(tag);
            }
            (Event::Text(part), Some(tag)) => tag.text += &part.unescape().map_err(broken)?,
            (Event::CData(part), Some(tag)) => tag.text += &String::from_utf8_lossy(&part),
            (Event::End(_), _) => {
                let Some(tag) = open.pop() else { continue };
                vetter.check_end(&tag, &open)?;
                if is_kept(&tag, &open) {
                    out.end(&tag);
                } else if let Some(data) = open.last_mut().filter(|_| tag.name == "tile") {
                    let comma = if data.text.trim_end().is_empty() { "" } else { "," };
                    _ = write!(data.text, "{comma}{}", if tag.has("gid") { tag.get("gid") } else { "0" });
                }
            }
            (Event::Eof, None) if out.tags.is_empty() => {
                return Err((0..0, "this file holds no XML; save it again in Tiled".into()));
            }
            (Event::Eof, None) => return Ok(out),
            (Event::Eof, Some(Tag { span, name, .. })) => {
                return Err((
                    span.clone(),
                    format!("the file ends inside this `<{name}>`; save it again in Tiled"),
                ));
            }
            _ => {}
        }
    }
}

/// A layer's tiles may each be a tag, and those become CSV.
fn is_kept(tag: &Tag, open: &[Tag]) -> bool {
    let is_a_layers_tile = tag.name == "tile" && open.iter().any(|tag| tag.name == "data");
    !is_a_layers_tile
        && !open.iter().any(Tag::is_reference)
        && !open.iter().chain([tag]).any(|tag| DROPPED.contains(&tag.name.as_str()))
}

impl Rewritten {
    fn start(&mut self, tag: &Tag) {
        _ = write!(self.text, "<{}", tag.name);
        tag.attributes.iter().for_each(|(key, value)| _ = write!(self.text, " {key}=\"{}\"", escape(value)));
        self.text += if tag.is_reference() { "/>" } else { ">" };
        self.tags.push((self.text.len(), tag.span.clone()));
    }

    fn end(&mut self, tag: &Tag) {
        if tag.is_reference() {
            return;
        }
        _ = write!(self.text, "{}</{}>", escape(&tag.text.replace("\r\n", "\n")), tag.name);
        self.tags.push((self.text.len(), tag.span.clone()));
    }
}

impl Outline {
    fn note(&mut self, tag: &Tag, open: &[Tag]) {
        let holds_layers = |tags: &[Tag]| tags.iter().skip(1).all(|tag| tag.name == "group");
        let holds_objects = |tags: &[Tag]| matches!(tags, [around @ .., layer] if layer.name == "objectgroup" && holds_layers(around));
        match (tag.name.as_str(), open) {
            (_, []) => self.map = tag.span.clone(),
            ("layer" | "imagelayer" | "objectgroup", _) if holds_layers(open) => {
                self.layers.push(tag.span.clone())
            }
            ("object", _) if holds_objects(open) => self.objects.push(WrittenObject {
                span: tag.span.clone(),
                numbers: ["x", "y", "width", "height", "rotation"].map(|key| tag.get(key).parse().ok()),
                points: None,
                is_reclassed: tag.has("template") && tag.has("class") && !tag.has("type"),
            }),
            ("polygon" | "polyline", [around @ .., object])
                if object.name == "object" && holds_objects(around) =>
            {
                let point = |pair: &str| {
                    let (x, y) = pair.split_once(',')?;
                    Some(Vec2::new(x.parse().ok()?, y.parse().ok()?))
                };
                let points = tag.get("points").split_whitespace().map(point).collect();
                if let Some(object) = self.objects.last_mut() {
                    object.points.clone_from(&points);
                }
            }
            _ => {}
        }
    }
}
