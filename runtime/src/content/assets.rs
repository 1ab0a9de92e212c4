//! The scripts and images that definitions name, each loaded once.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::io::Cursor;
use std::ops::Range;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::audio::is_audio;
use super::node::Node;
use super::reader::{Fault, Read, Reader};
use super::report::has_word;
use super::{Content, Files, Image, Packs, Script, ScriptReader, paths};
use crate::base::{Name, limits};
use crate::vocabulary::{Class, Hook, scalar};

pub(super) struct Assets<'a> {
    pub files: &'a Files,
    pub packs: &'a Packs,
    /// Absent in the running game, where no key names a script.
    pub lua: Option<&'a mut dyn ScriptReader>,
    pub previous: Option<&'a Content>,
    pub scripts: FxHashMap<Name, Arc<Script>>,
    pub roles: FxHashMap<Name, Vec<Class>>,
    /// `None` for one that cannot be decoded.
    pub images: BTreeMap<Name, Option<Arc<Image>>>,
    /// Every file that a key or a map has named.
    pub opened: FxHashSet<Name>,
    calls_trigger: OnceCell<bool>,
}

impl<'a> Assets<'a> {
    pub fn new(
        (files, packs): (&'a Files, &'a Packs),
        lua: Option<&'a mut dyn ScriptReader>,
        previous: Option<&'a Content>,
    ) -> Self {
        Self {
            files,
            packs,
            lua,
            previous,
            scripts: FxHashMap::default(),
            roles: FxHashMap::default(),
            images: BTreeMap::new(),
            opened: FxHashSet::default(),
            calls_trigger: OnceCell::new(),
        }
    }

    /// Whether some script may set a thing off itself. The running game does not look.
    pub fn may_call_trigger(&self) -> bool {
        let mut scripts = self.files.paths().filter(|path| paths::under("scripts", path).is_some());
        let has_it = |path: &Name| self.files.text(path).is_ok_and(|text| has_word(&text, "trigger"));
        self.lua.is_none() || *self.calls_trigger.get_or_init(|| scripts.any(has_it))
    }
}

impl Reader<'_> {
    /// The file that `typed`, which stands at `span`, names from `folder`, if it is there and could be read.
    pub fn file(&mut self, folder: &str, typed: &str, span: &Range<usize>) -> Read<Name> {
        self.file_for(&self.site(span).source.file, folder, typed)
    }

    /// As [`file`](Self::file), for a path in the file `writer`.
    pub fn file_for(&mut self, writer: &str, folder: &str, typed: &str) -> Read<Name> {
        let Assets { files, packs, .. } = self.assets;
        let path = match files.exact(&format!("{}{folder}/{typed}", paths::split(writer).0)) {
            Some(path) => path.clone(),
            None => paths::find(
                files,
                &Vec::from_iter(packs.roots(writer)),
                folder,
                typed,
                self.report.gives_hints(),
            )?,
        };
        // Sound files may lie about unused, so nothing has been said of them yet.
        let fault = |cause| if is_audio(&path) { format!("`{path}`: {cause}").into() } else { Fault::Told };
        files.checked(&path).map_err(fault)?;
        self.assets.opened.insert(path.clone());
        Ok(path)
    }

    pub fn script(&mut self, role: Class, node: &Node) -> Read<Arc<Script>> {
        let path = self.file("scripts", &scalar::name(&node.value())?, &node.span)?;
        if !paths::has_ending(&path, "lua") {
            return Err(format!("`{path}` is not a script; its name must end in `.lua`").into());
        }
        let Assets { files, lua, scripts, roles, .. } = &mut self.assets;
        roles.entry(path.clone()).or_default().push(role);
        if !scripts.contains_key(&path) {
            files.text(&path).map_err(|_| Fault::Told)?;
            let facts = lua.as_mut().ok_or("a script cannot be named here")?.read(&path, true);
            let defined = |hook: &Hook| facts.function(hook.name()).is_some();
            let hooks = Hook::ALL.iter().copied().filter(defined).collect();
            scripts.insert(
                path.clone(),
                Arc::new(Script { path: path.clone(), index: scripts.len(), hooks, facts }),
            );
        }
        let script = &scripts[&path];
        if script.facts.failed() { Err(Fault::Told) } else { Ok(script.clone()) }
    }

    /// The image that `typed`, which stands at `span`, names from `content/`.
    pub fn image(&mut self, typed: &str, span: &Range<usize>) -> Read<Arc<Image>> {
        self.image_for(&self.site(span).source.file, typed)
    }

    pub fn image_for(&mut self, writer: &str, typed: &str) -> Read<Arc<Image>> {
        if typed.contains('.') && !paths::has_ending(typed.trim(), "png") {
            return Err(format!("`{typed}` is not a PNG file; export the image as `.png`").into());
        }
        let path = self.file_for(writer, "content", typed)?;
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

/// It changes with the file, so that a host knows to load it again.
pub(super) fn fingerprint(path: &str, bytes: &[u8]) -> u64 {
    u64::from(crc32fast::hash(path.as_bytes())) << 32 | u64::from(crc32fast::hash(bytes))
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
    let fingerprint = fingerprint(path, bytes);
    Ok(Image { path: path.strip_prefix("content/").unwrap_or(path).into(), width, height, rgba, fingerprint })
}
