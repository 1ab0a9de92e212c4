//! Feeds the project's files to the `tiled` crate, and finds the line that its errors mean.

use std::cell::RefCell;
use std::io;
use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;

use tiled::{Loader, Map, ResourceReader};

use super::vet::{Outline, Vetter};
use crate::base::Name;
use crate::content::paths;
use crate::content::reader::{Fault, Read, Reader};
use crate::content::source::{Site, Source};

pub(super) struct Opened {
    pub map: Map,
    pub source: Arc<Source>,
    pub outline: Outline,
}

pub(super) fn open(reader: &mut Reader, path: &Name) -> Read<Opened> {
    let at = Rc::new(RefCell::new(reader.site(&(0..0))));
    let feed = Feed { reader, at: at.clone(), vetter: Vetter::default(), first: None };
    let mut loader = Loader::with_reader(feed);
    // Every other path is joined to this one, and so starts at `content/` too.
    let map = loader.load_tmx_map(path.strip_prefix("content/").unwrap_or(path));
    match (map, loader.into_inner().1.first) {
        (Ok(map), Some((source, outline))) => Ok(Opened { map, source, outline }),
        (Ok(_) | Err(tiled::Error::ResourceLoadingError { .. }), _) => Err(Fault::Told),
        (Err(error), _) => {
            let cause = error.to_string();
            reader.report.error(
                &at.borrow(),
                format!("{}; open the file in Tiled and save it again", cause.trim_end_matches('.')),
            );
            Err(Fault::Told)
        }
    }
}

struct Feed<'r, 'a> {
    reader: &'r mut Reader<'a>,
    /// The tag that the crate read last.
    at: Rc<RefCell<Site>>,
    vetter: Vetter,
    /// The map itself.
    first: Option<(Arc<Source>, Outline)>,
}

impl Feed<'_, '_> {
    fn fetch(&mut self, typed: &str) -> Read<Tags> {
        if ["tsj", "tj", "json"].iter().any(|ending| paths::has_ending(typed, ending)) {
            return Err(format!("`{typed}` is JSON; in Tiled, save it as XML (`.tsx` or `.tx`)").into());
        }
        let path = self.reader.file("content", typed)?;
        let text = self.reader.report.text_of(self.reader.assets.files, &path).ok_or(Fault::Told)?;
        let source = Source::new(path, text);
        let outline = self.vetter.vet(&source.text).map_err(|(span, cause)| {
            self.reader.report.error(&source.site(span), cause);
            Fault::Told
        })?;
        let mut bytes = source.text.clone().into_bytes();
        // Tiled writes a colour that is not set as empty text, which the crate takes only for other types.
        for at in &outline.unset_colors {
            bytes[*at..][..7].copy_from_slice(b"\"file\" ");
        }
        self.first.get_or_insert((source.clone(), outline));
        Ok(Tags { source, bytes, read: 0, at: self.at.clone() })
    }
}

impl ResourceReader for Feed<'_, '_> {
    type Resource = Tags;
    type Error = io::Error;

    fn read_from(&mut self, path: &Path) -> io::Result<Tags> {
        self.fetch(&path.to_string_lossy()).map_err(|fault| {
            if let Fault::Here(cause) = fault {
                self.reader.report.error(&self.at.borrow(), cause);
            }
            io::ErrorKind::Other.into()
        })
    }
}

/// Hands a file over one tag at a time.
struct Tags {
    source: Arc<Source>,
    bytes: Vec<u8>,
    read: usize,
    at: Rc<RefCell<Site>>,
}

impl io::Read for Tags {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let rest = &self.bytes[self.read..self.bytes.len().min(self.read + buffer.len())];
        let tag = rest.iter().position(|&byte| byte == b'>').map_or(rest, |end| &rest[..=end]);
        buffer[..tag.len()].copy_from_slice(tag);
        self.read += tag.len();
        *self.at.borrow_mut() = self.source.site(self.read - tag.trim_ascii_start().len()..self.read);
        Ok(tag.len())
    }
}
