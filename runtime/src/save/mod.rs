//! The stored forms of saves and recordings, apart from the live structs so that those can change freely.
//!
//! `current` is what is written. Each earlier version is frozen in a file of its own, and read through
//! `migrate`. None holds an index, a cache or the words of a message.

#[macro_use]
mod convert;

mod container;
pub(crate) mod current;
mod migrate;
mod packing;
mod v1;

use std::sync::Arc;

use serde::{Deserialize, Serialize};

pub(crate) use container::Format;
pub(crate) use convert::Convert;
use packing::{Packed, Packer};

use crate::base::{Name, Ticks};
use crate::content::Files;
use crate::vocabulary::Action;

/// A world with its content, so that loading it against other content is one more reload.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Save<F = Files> {
    /// By version, oldest first.
    pub contents: Vec<(u32, F)>,
    /// What each entry of the level's `placed` stands for, as a later loader may read the level otherwise.
    /// Version 1 went by their order alone.
    pub placements: Option<Vec<current::Placement>>,
    pub world: Arc<current::World>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Recording<F = Files> {
    pub files: F,
    pub start: Start<F>,
    /// Each with the tick that it followed.
    pub inputs: Vec<(Ticks, Input<F>)>,
    pub last_tick: Ticks,
    /// Version 1 had none.
    pub fingerprint: Option<Fingerprint>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum Start<F = Files> {
    Fresh { level: Option<Name>, seed: u64 },
    Saved(Save<F>),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum Input<F = Files> {
    Act(Action),
    Reload(F),
    /// A reload that failed. Without a message, its files are read again for one.
    Refused {
        files: F,
        #[serde(skip)]
        message: Option<String>,
    },
}

/// Enough of a run's events to tell on which tick another run parts from it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Fingerprint {
    /// Whether it covers the events with which the world began.
    pub has_start: bool,
    /// A checksum for each tick that had any.
    pub ticks: Vec<(Ticks, u32)>,
}

impl Save {
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut packer = Packer::default();
        let body = self.with_files(&mut |files| packer.pack(files));
        Format::SAVE.encode(&packer.finish(body))
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self, String> {
        let format = Format::SAVE;
        match format.open(bytes)? {
            (1, body) => Ok(migrate::save(format.decode(body)?)),
            (_, body) => {
                Ok(format.decode::<Packed<Save<_>>>(body)?.unpack(|save, files| save.with_files(files)))
            }
        }
    }
}

impl Recording {
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut packer = Packer::default();
        let body = self.with_files(&mut |files| packer.pack(files));
        Format::RECORDING.encode(&packer.finish(body))
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self, String> {
        let format = Format::RECORDING;
        match format.open(bytes)? {
            (1, body) => migrate::recording(format.decode(body)?),
            (_, body) => {
                Ok(format.decode::<Packed<Recording<_>>>(body)?.unpack(|run, files| run.with_files(files)))
            }
        }
    }
}

impl<F> Save<F> {
    fn with_files<G>(&self, convert: &mut dyn FnMut(&F) -> G) -> Save<G> {
        let contents = self.contents.iter().map(|(version, files)| (*version, convert(files))).collect();
        Save { contents, placements: self.placements.clone(), world: self.world.clone() }
    }
}

impl<F> Recording<F> {
    pub fn with_files<G>(&self, convert: &mut dyn FnMut(&F) -> G) -> Recording<G> {
        let files = convert(&self.files);
        let start = match &self.start {
            Start::Fresh { level, seed } => Start::Fresh { level: level.clone(), seed: *seed },
            Start::Saved(save) => Start::Saved(save.with_files(convert)),
        };
        let inputs = self.inputs.iter().map(|(tick, input)| match input {
            Input::Act(action) => (*tick, Input::Act(action.clone())),
            Input::Reload(files) => (*tick, Input::Reload(convert(files))),
            Input::Refused { files, .. } => (*tick, Input::Refused { files: convert(files), message: None }),
        });
        let (last_tick, fingerprint) = (self.last_tick, self.fingerprint.clone());
        Recording { files, start, inputs: inputs.collect(), last_tick, fingerprint }
    }
}
