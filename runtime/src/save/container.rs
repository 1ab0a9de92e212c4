//! The file that a save or a recording is stored in.
//!
//! Sixteen bytes say which of the two it is. Then come its version (4 bytes), the length of the
//! rest (8) and a CRC-32 of the rest (4), all little-endian. The rest is MessagePack with named fields.

use serde::Serialize;
use serde::de::DeserializeOwned;

const VERSION: u32 = 2;

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Format {
    noun: &'static str,
    magic: &'static [u8; Self::MAGIC_BYTES],
}

impl Format {
    pub const MAGIC_BYTES: usize = 16;
    pub const SAVE: Self = Self { noun: "save", magic: b"trapline save\0\0\0" };
    pub const RECORDING: Self = Self { noun: "recording", magic: b"trapline record\0" };

    pub(super) fn encode(self, value: &impl Serialize) -> Vec<u8> {
        let body = rmp_serde::to_vec_named(value).expect("plain data can be written to memory");
        let (length, check) = (body.len() as u64, crc32fast::hash(&body));
        [self.magic, &VERSION.to_le_bytes()[..], &length.to_le_bytes(), &check.to_le_bytes(), &body].concat()
    }

    /// Its version and its body.
    pub(super) fn open(self, bytes: &[u8]) -> Result<(u32, &[u8]), String> {
        let noun = self.noun;
        let cut = || format!("this {noun} is cut short: it ends after {} bytes", bytes.len());
        let Some(rest) = bytes.strip_prefix(self.magic) else {
            return Err(
                match [Self::SAVE, Self::RECORDING].iter().find(|other| bytes.starts_with(other.magic)) {
                    Some(other) => format!("this is a {}, not a {noun}", other.noun),
                    None if self.magic.starts_with(bytes) => cut(),
                    None => format!("this is not a Trapline {noun}"),
                },
            );
        };
        let (version, rest) = rest.split_first_chunk().ok_or_else(cut)?;
        let (length, rest) = rest.split_first_chunk().ok_or_else(cut)?;
        let (check, body) = rest.split_first_chunk().ok_or_else(cut)?;
        let version = u32::from_le_bytes(*version);
        if version > VERSION {
            return Err(format!(
                "this {noun} has version {version}, and this release reads up to {VERSION}; upgrade Trapline"
            ));
        }
        if (body.len() as u64) < u64::from_le_bytes(*length) {
            return Err(cut());
        }
        if crc32fast::hash(body) != u32::from_le_bytes(*check) {
            return Err(self.damaged("its checksum does not match"));
        }
        Ok((version, body))
    }

    pub(super) fn decode<T: DeserializeOwned>(self, body: &[u8]) -> Result<T, String> {
        rmp_serde::from_slice(body).map_err(|cause| self.damaged(cause))
    }

    /// Whether a file that starts with `head` is one of these, be it cut short.
    pub fn may_replace(self, head: &[u8]) -> Result<(), String> {
        if self.magic.starts_with(head) {
            return Ok(());
        }
        Err(format!("it exists and is not a {}; choose another name, or delete it", self.noun))
    }

    pub fn damaged(self, cause: impl std::fmt::Display) -> String {
        format!("this {} is damaged: {cause}", self.noun)
    }
}
