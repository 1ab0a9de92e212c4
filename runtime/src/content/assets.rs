//! The scripts and images that definitions name, each loaded once.

use std::collections::BTreeMap;
use std::io::Cursor;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::audio::is_audio;
use super::node::Node;
use super::reader::{Fault, Read, Reader};
use super::{Content, Files, Image, Script, ScriptReader, paths};
use crate::base::{Name, limits};
use crate::vocabulary::{Class, Hook, scalar};

pub(super) struct Assets<'a> {
    pub files: &'a Files,
    /// Absent in the running game, where no key names a script.
    pub lua: Option<&'a mut dyn ScriptReader>,
    pub previous: Option<&'a Content>,
    pub scripts: FxHashMap<Name, Arc<Script>>,
    pub roles: FxHashMap<Name, Vec<Class>>,
    /// `None` for one that cannot be decoded.
    pub images: BTreeMap<Name, Option<Arc<Image>>>,
    /// Every file that a key or a map has named.
    pub opened: FxHashSet<Name>,
}

impl<'a> Assets<'a> {
    pub fn new(
        files: &'a Files,
        lua: Option<&'a mut dyn ScriptReader>,
        previous: Option<&'a Content>,
    ) -> Self {
        Self {
            files,
            lua,
            previous,
            scripts: FxHashMap::default(),
            roles: FxHashMap::default(),
            images: BTreeMap::new(),
            opened: FxHashSet::default(),
        }
    }
}

impl Reader<'_> {
    /// The file that `typed` names from `folder`, if it is there and could be read.
    pub fn file(&mut self, folder: &str, typed: &str) -> Read<Name> {
        let files = self.assets.files;
        let path = format!("{folder}/{typed}");
        let path = match files.exact(&path) {
            Some(path) => path.clone(),
            None if !self.report.gives_hints() && files.get(&path).is_none() => {
                return Err(format!("there is no file `{path}`").into());
            }
            None => paths::find(files, folder, typed)?,
        };
        // Sound files may lie about unused, so nothing has been said of them yet.
        let fault = |cause| if is_audio(&path) { format!("`{path}`: {cause}").into() } else { Fault::Told };
        files.checked(&path).map_err(fault)?;
        self.assets.opened.insert(path.clone());
        Ok(path)
    }

    pub fn script(&mut self, role: Class, node: &Node) -> Read<Arc<Script>> {
        let path = self.file("scripts", &scalar::name(&node.value())?)?;
        if !paths::has_ending(&path, "lua") {
            return Err(format!("`{path}` is not a script; its name must end in `.lua`").into());
        }
        let Assets { files, lua, scripts, roles, .. } = &mut self.assets;
        roles.entry(path.clone()).or_default().push(role);
        if !scripts.contains_key(&path) {
            files.text(&path).map_err(|_| Fault::Told)?;
            let facts = lua.as_mut().ok_or("a script cannot be named here")?.read(&path, true);
            let defined = |hook: &Hook| facts.functions.iter().any(|(name, _)| *name == hook.name());
            let hooks = Hook::ALL.iter().copied().filter(defined).collect();
            scripts.insert(
                path.clone(),
                Arc::new(Script { path: path.clone(), index: scripts.len(), hooks, facts }),
            );
        }
        let script = &scripts[&path];
        if script.facts.failed() { Err(Fault::Told) } else { Ok(script.clone()) }
    }

    /// The image that `typed` names from `content/`.
    pub fn image(&mut self, typed: &str) -> Read<Arc<Image>> {
        if typed.contains('.') && !paths::has_ending(typed.trim(), "png") {
            return Err(format!("`{typed}` is not a PNG file; export the image as `.png`").into());
        }
        let path = self.file("content", typed)?;
        let Assets { files, previous, images, .. } = &mut self.assets;
        if let Some(image) = images.get(&path) {
            return image.clone().ok_or(Fault::Told);
        }
        let kept = previous
            .filter(|old| files.same_in(&old.files, &path))
            .and_then(|old| old.cache.images.get(&path));
        let image = match kept {
            Some(image) => Ok(image.clone()),
            None => decode(&path, files.checked(&path)?).map(Arc::new),
        };
        images.insert(path.clone(), image.clone().ok());
        Ok(image.map_err(|cause| format!("`{path}` {cause}"))?)
    }
}

fn decode(path: &str, bytes: &[u8]) -> Result<Image, String> {
    let broken = |error: png::DecodingError| format!("cannot be read as a PNG ({error}); export it again");
    let mut decoder = png::Decoder::new(Cursor::new(bytes));
    decoder.set_transformations(png::Transformations::normalize_to_color8() | png::Transformations::ALPHA);
    let (width, height) = decoder.read_header_info().map_err(broken)?.size();
    if width.max(height) > limits::IMAGE_SIDE {
        return Err(format!(
            "is too large: {width} x {height} pixels, and the limit is {} a side",
            limits::IMAGE_SIDE
        ));
    }
    let mut reader = decoder.read_info().map_err(broken)?;
    let mut rgba = vec![0; reader.output_buffer_size().unwrap_or_default()];
    if reader.next_frame(&mut rgba).map_err(broken)?.color_type == png::ColorType::GrayscaleAlpha {
        rgba = rgba.as_chunks().0.iter().flat_map(|&[grey, alpha]| [grey, grey, grey, alpha]).collect();
    }
    let fingerprint = u64::from(crc32fast::hash(path.as_bytes())) << 32 | u64::from(crc32fast::hash(bytes));
    Ok(Image { path: path.strip_prefix("content/").unwrap_or(path).into(), width, height, rgba, fingerprint })
}
