//! Feeds the project's files to the `tiled` crate, and finds the line that its errors mean.

use std::cell::RefCell;
use std::io;
use std::ops::Range;
use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;

use tiled::{Loader, Map, ResourceReader};

use super::vet::Vetter;
use super::xml::{self, Outline, Rewritten};
use crate::base::Name;
use crate::content::paths;
use crate::content::reader::{Fault, Read, Reader};
use crate::content::source::{Site, Source};

pub(super) struct Opened {
    pub map: Map,
    pub source: Arc<Source>,
    pub outline: Outline,
}

/// `span` is where the level names the map.
pub(super) fn open(reader: &mut Reader, path: &Name, span: &Range<usize>) -> Read<Opened> {
    let at = Rc::new(RefCell::new(reader.site(span)));
    let feed = Feed { reader, at: at.clone(), vetter: Vetter::default(), first: None };
    let mut loader = Loader::with_reader(feed);
    // Every other path is joined to this one, and so starts at `content/` too.
    let map = loader.load_tmx_map(paths::under("content", path).unwrap_or(path));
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
        let path = self.reader.file_for(&self.at.borrow().source.file, "content", typed)?;
        let text = self.reader.report.text_of(self.reader.assets.files, &path).ok_or(Fault::Told)?;
        let source = Source::new(path, text);
        let Rewritten { text, tags, outline } =
            xml::rewrite(&source.text, &mut self.vetter).map_err(|(span, cause)| {
                self.reader.report.error(&source.site(span), cause);
                Fault::Told
            })?;
        self.first.get_or_insert((source.clone(), outline));
        Ok(Tags { source, text, tags, next: 0, read: 0, at: self.at.clone() })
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
    text: String,
    tags: Vec<(usize, Range<usize>)>,
    /// The tag to hand over, and the bytes that have been.
    next: usize,
    read: usize,
    at: Rc<RefCell<Site>>,
}

impl io::Read for Tags {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let Some((end, span)) = self.tags.get(self.next) else { return Ok(0) };
        let count = (&self.text.as_bytes()[self.read..*end]).read(buffer)?;
        self.read += count;
        self.next += usize::from(self.read == *end);
        *self.at.borrow_mut() = self.source.site(span.clone());
        Ok(count)
    }
}
