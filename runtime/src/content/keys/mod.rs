//! One table of keys for each kind of definition. The tables drive the loader, its hints, the JSON
//! Schema and the manual's reference.

use super::node::Node;
use super::reader::{Read, Reader};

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

pub(super) mod clip;
pub(super) mod effect;
pub(super) mod entry;
pub(super) mod level;
pub(super) mod placement;
pub(super) mod popup;
pub(super) mod sprite;
pub(super) mod status;
pub(super) mod thing;
pub(super) mod verbs;

pub(super) use verbs::DEFAULT_DAMAGE_TYPE;

pub(super) struct Key<T> {
    pub about: About,
    /// Lays the key's value on what has been read so far.
    pub read: fn(&mut T, &Node, &mut Reader) -> Read<()>,
}

/// What editors and the manual say of a key.
#[derive(Clone, Copy)]
pub(super) struct About {
    pub name: &'static str,
    pub form: Form,
    pub meaning: &'static str,
    /// Empty if there is none.
    pub default: &'static str,
}

/// What a key's value looks like.
#[derive(Clone, Copy)]
pub(super) enum Form {
    Flag,
    /// 0 or more.
    Number,
    Signed,
    Degrees,
    Whole,
    /// A whole number or a range of them.
    Count,
    Share,
    Amount,
    Duration,
    /// A duration or a range of them.
    Span,
    Text,
    Name,
    Names,
    Path,
    Color,
    Point,
    Size,
    Shape,
    Modifier,
    Frames,
    Clip,
    Data,
    Table,
    Word(fn() -> Vec<&'static str>),
    Either(&'static [Form]),
    /// A list, or one item alone.
    List(&'static Form),
    /// A table whose keys are the designer's own.
    Map(&'static Form),
    /// A table whose keys have a section of their own in the reference.
    Of(&'static str),
}
