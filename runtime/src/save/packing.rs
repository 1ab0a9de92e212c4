//! The project's files in a save or a recording: the bytes of each once, and each version as its changes.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use crate::base::Name;
use crate::content::Files;

/// Paths that differ from the version before, each with an index of `bytes`, or none if it was deleted.
pub(super) type Changes = Vec<(Name, Option<usize>)>;

#[derive(Serialize, Deserialize)]
pub(super) struct Packed<T> {
    bytes: Vec<ByteBuf>,
    body: T,
}

#[derive(Default)]
pub(super) struct Packer {
    places: FxHashMap<ByteBuf, usize>,
    last: Files,
}

impl Packer {
    pub fn pack(&mut self, files: &Files) -> Changes {
        let files = &files.without_audio();
        let changed = files.changed_since(&std::mem::replace(&mut self.last, files.clone()));
        let mut place = |bytes: &[u8]| {
            let next = self.places.len();
            *self.places.entry(bytes.to_vec().into()).or_insert(next)
        };
        changed.into_iter().map(|path| (path.clone(), files.get(&path).map(&mut place))).collect()
    }

    pub fn finish<T>(self, body: T) -> Packed<T> {
        let mut places = Vec::from_iter(self.places);
        places.sort_unstable_by_key(|&(_, place)| place);
        Packed { bytes: places.into_iter().map(|(bytes, _)| bytes).collect(), body }
    }
}

impl<T> Packed<T> {
    /// `with_files` asks for the versions in the order in which they were packed.
    pub fn unpack<R>(self, with_files: impl FnOnce(T, &mut dyn FnMut(&Changes) -> Files) -> R) -> R {
        let bytes: Vec<Arc<[u8]>> = self.bytes.into_iter().map(|bytes| bytes.into_vec().into()).collect();
        let mut files = Files::new();
        with_files(self.body, &mut |changes| {
            for (path, place) in changes {
                match place.and_then(|place| bytes.get(place)) {
                    Some(bytes) => files.insert_shared(path.clone(), bytes.clone()),
                    None => files.remove(path),
                }
            }
            files.clone()
        })
    }
}
