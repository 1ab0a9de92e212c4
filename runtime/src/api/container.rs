//! The file that a save or a recording is stored in.
//!
//! Sixteen bytes say which of the two it is. Then come its version (4 bytes), the length of the
//! rest (8) and a CRC-32 of the rest (4), all little-endian. The rest is MessagePack with named fields.

use std::path::Path;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use crate::{Error, Files, Name};

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Format {
    noun: &'static str,
    magic: &'static [u8; 16],
    version: u32,
}

impl Format {
    pub const SAVE: Self = Self { noun: "save", magic: b"trapline save\0\0\0", version: 1 };
    pub const RECORDING: Self = Self { noun: "recording", magic: b"trapline record\0", version: 1 };

    pub fn encode(self, value: &impl Serialize) -> Vec<u8> {
        let body = rmp_serde::to_vec_named(value).expect("plain data can be written to memory");
        let (length, check) = (body.len() as u64, crc32fast::hash(&body));
        [self.magic, &self.version.to_le_bytes()[..], &length.to_le_bytes(), &check.to_le_bytes(), &body]
            .concat()
    }

    pub fn decode<T: DeserializeOwned>(self, bytes: &[u8]) -> Result<T, Error> {
        let noun = self.noun;
        let cut =
            || Error::Unreadable(format!("this {noun} is cut short: it ends after {} bytes", bytes.len()));
        let Some(rest) = bytes.strip_prefix(self.magic) else {
            return Err(
                match [Self::SAVE, Self::RECORDING].iter().find(|other| bytes.starts_with(other.magic)) {
                    Some(other) => Error::Unreadable(format!("this is a {}, not a {noun}", other.noun)),
                    None if self.magic.starts_with(bytes) => cut(),
                    None => Error::Unreadable(format!("this is not a Trapline {noun}")),
                },
            );
        };
        let (version, rest) = rest.split_first_chunk().ok_or_else(cut)?;
        let (length, rest) = rest.split_first_chunk().ok_or_else(cut)?;
        let (check, body) = rest.split_first_chunk().ok_or_else(cut)?;
        let version = u32::from_le_bytes(*version);
        if version > self.version {
            let known = self.version;
            return Err(Error::Unreadable(format!(
                "this {noun} has version {version}, and this release reads up to {known}; upgrade Trapline"
            )));
        }
        if (body.len() as u64) < u64::from_le_bytes(*length) {
            return Err(cut());
        }
        if crc32fast::hash(body) != u32::from_le_bytes(*check) {
            return Err(self.damaged("its checksum does not match"));
        }
        rmp_serde::from_slice(body).map_err(|cause| self.damaged(cause))
    }

    pub fn damaged(self, cause: impl std::fmt::Display) -> Error {
        Error::Unreadable(format!("this {} is damaged: {cause}", self.noun))
    }

    pub fn read(path: &Path) -> Result<Vec<u8>, Error> {
        std::fs::read(path).map_err(|cause| Error::Io { path: path.into(), cause })
    }

    /// The file is whole or as it was, whenever the writing stops.
    pub fn write(path: &Path, bytes: &[u8]) -> Result<(), Error> {
        crate::write_file(path, bytes).map_err(|cause| Error::Io { path: path.into(), cause })
    }
}

/// One version of a project's files, as its differences from another. None is a deletion.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct StoredFiles(Vec<(Name, Option<ByteBuf>)>);

impl StoredFiles {
    pub fn between(old: &Files, new: &Files) -> Self {
        let stored = |path: Name| (path.clone(), new.get(&path).map(ByteBuf::from));
        Self(new.changed_since(old).into_iter().map(stored).collect())
    }

    pub fn apply(&self, files: &mut Files) {
        for (path, bytes) in &self.0 {
            match bytes {
                Some(bytes) => files.insert(path, bytes),
                None => files.remove(path),
            }
        }
    }
}
