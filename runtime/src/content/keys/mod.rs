//! One table of keys for each kind of definition. The tables drive the loader, its hints, the JSON
//! Schema and the manual's reference.

use super::node::Node;
use super::reader::{Read, Reader};
use crate::vocabulary::{About, Form};

/// Builds a table of keys. Each row is `"name": form, "meaning", "default" => what reading it does;`.
macro_rules! keys {
    (|$target:ident, $node:ident, $reader:ident| $($name:literal: $form:expr, $meaning:literal, $default:literal => $read:expr;)*) => {
        &[$(Key {
            about: About { name: $name, form: $form, meaning: $meaning, default: $default },
            read: |#[allow(unused_variables)] $target, $node, #[allow(unused_variables)] $reader| {
                $read;
                Ok(())
            },
        }),*]
    };
}

/// The form of a value that is one of the words in a table of `(word, meaning)`.
macro_rules! one_of {
    ($words:expr) => {
        Form::Word(|| $words.iter().map(|(word, _)| *word).collect())
    };
}

pub(super) mod action;
pub(super) mod clip;
pub(super) mod effect;
pub(super) mod entry;
pub(super) mod game;
pub(super) mod level;
pub(super) mod placement;
pub(super) mod popup;
pub(super) mod region;
pub(super) mod sound;
pub(super) mod sprite;
pub(super) mod status;
pub(super) mod thing;
pub(super) mod tile;

pub(super) struct Key<T> {
    pub about: About,
    /// Lays the key's value on what has been read so far.
    pub read: fn(&mut T, &Node, &mut Reader) -> Read<()>,
}
