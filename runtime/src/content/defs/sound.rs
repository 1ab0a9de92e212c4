use std::sync::Arc;

use crate::base::Name;

/// One of the project's sound files, not decoded.
#[non_exhaustive]
pub struct Audio {
    /// Its path from `content/`.
    pub path: Name,
    /// The whole file: WAV or Ogg Vorbis. Only its headers have been checked.
    pub bytes: Arc<[u8]>,
    /// Differs between files, and changes when one is edited: the key for a cache of decoded sounds.
    pub fingerprint: u64,
}

impl std::fmt::Debug for Audio {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Audio({}, {} bytes)", self.path, self.bytes.len())
    }
}

/// `[sound.NAME]`
#[derive(Clone, Debug)]
pub(crate) struct SoundDef {
    pub name: Name,
    /// Stored content has only those that the project of today can supply.
    pub files: Vec<Arc<Audio>>,
    pub volume: f64,
    /// The least and the most.
    pub pitch: [f64; 2],
}

impl SoundDef {
    pub fn silent(name: Name) -> Self {
        Self { name, files: Vec::new(), volume: 1.0, pitch: [1.0; 2] }
    }
}
