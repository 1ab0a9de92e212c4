//! Sound files. Their headers are checked here; whoever plays them decodes them.

use std::ops::Range;
use std::sync::Arc;

use super::reader::{Read, Reader};
use super::{Audio, Files, paths};

pub(super) fn is_audio(path: &str) -> bool {
    paths::has_ending(path, "wav") || paths::has_ending(path, "ogg")
}

impl Reader<'_> {
    /// The sound file that `typed`, which stands at `span`, names from `content/`.
    pub fn audio(&mut self, typed: &str, span: &Range<usize>) -> Read<Arc<Audio>> {
        if typed.contains('.') && !is_audio(typed.trim()) {
            return Err(
                format!("`{typed}` is not a WAV or Ogg file; export the sound as `.wav` or `.ogg`").into()
            );
        }
        let path = self.file("content", typed, span)?;
        let bytes = self.assets.files.shared(&path).unwrap_or_default();
        check(&bytes).map_err(|cause| format!("`{path}` {cause}"))?;
        let fingerprint = super::assets::fingerprint(&path, &bytes);
        Ok(Arc::new(Audio {
            path: path.strip_prefix("content/").unwrap_or(&path).into(),
            bytes,
            fingerprint,
        }))
    }
}

fn check(bytes: &[u8]) -> Result<(), &'static str> {
    let starts = |at: usize, with: &[u8]| bytes.get(at..).is_some_and(|rest| rest.starts_with(with));
    if starts(0, b"OggS") {
        // The first packet follows the page's table of segments.
        let packet = 27 + usize::from(bytes.get(26).copied().unwrap_or(0));
        return starts(packet, b"\x01vorbis")
            .then_some(())
            .ok_or("is not Vorbis; export it as Ogg Vorbis or WAV");
    }
    if !starts(0, b"RIFF") || !starts(8, b"WAVE") {
        return Err("cannot be read as WAV or Ogg; export it again");
    }
    let (mut rest, mut has_format) = (&bytes[12..], false);
    while let Some((&[a, b, c, d, ref size @ ..], body)) = rest.split_first_chunk::<8>() {
        match &[a, b, c, d] {
            b"data" if has_format => return Ok(()),
            name => has_format |= name == b"fmt ",
        }
        // A chunk is padded to an even length.
        let size = u32::from_le_bytes(*size) as usize;
        rest = body.get(size.saturating_add(size % 2)..).unwrap_or_default();
    }
    Err("is a WAV file that is cut short or holds no sound; export it again")
}

/// Sound changes nothing in a game and is large, so a save or a recording keeps only the names of its files.
impl Files {
    pub(crate) fn without_audio(&self) -> Self {
        let mut files = self.clone();
        for path in self.paths().filter(|path| is_audio(path)) {
            files.insert_shared(path.clone(), Arc::default());
        }
        files
    }

    /// Puts back what `today` has of it.
    pub(crate) fn with_audio_of(&self, today: &Self) -> Self {
        let mut files = self.clone();
        for path in self.paths().filter(|path| is_audio(path) && self.get(path).is_some_and(<[u8]>::is_empty))
        {
            if let Some(bytes) = today.shared(path) {
                files.insert_shared(path.clone(), bytes);
            }
        }
        files
    }
}
