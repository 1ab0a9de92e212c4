//! How a value is written, which is all that editors, the linter and the manual need to know of it.

use super::Use;

/// What editors and the manual say of a key or a parameter.
#[derive(Clone, Copy)]
pub(crate) struct About {
    pub name: &'static str,
    pub form: Form,
    pub meaning: &'static str,
    /// Empty if there is none.
    pub default: &'static str,
}

#[derive(Clone, Copy)]
pub(crate) enum Form {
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
    /// The name of a definition.
    Reference(Section),
    /// A name that has no definition.
    Label(Use),
    /// The name of a global function of the same script.
    Function,
    Path,
    Color,
    Point,
    /// A point that Lua gives as two arguments of these names.
    Coordinates([&'static str; 2]),
    /// A point, or in Lua a thing.
    Spot,
    /// As `Coordinates`, a `Spot` or a tag.
    Destination,
    Thing,
    Size,
    Shape,
    Modifier,
    Frames,
    Clip,
    Data,
    Table,
    /// Lua's `state`.
    State,
    /// All the keys of a call that are a thing's.
    Placement,
    Word(fn() -> Vec<&'static str>),
    Either(&'static [Form]),
    /// A list, or one item alone.
    List(&'static Form),
    /// A table whose keys are the designer's own.
    Map(&'static Form),
    /// A table whose keys have a section of their own in the reference.
    Of(&'static str),
}

/// A set of definitions' names. The five kinds of thing share one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Section {
    Thing,
    Status,
    Effect,
    Sprite,
    Popup,
    Tile,
    Level,
    Action,
    Sound,
    /// It has one definition at most, which nothing names.
    Game,
}

impl Section {
    pub const ALL: [Self; 10] = [
        Self::Thing,
        Self::Status,
        Self::Effect,
        Self::Sprite,
        Self::Popup,
        Self::Tile,
        Self::Level,
        Self::Action,
        Self::Sound,
        Self::Game,
    ];

    pub fn noun(self) -> &'static str {
        ["thing", "status", "effect", "sprite", "popup", "tile", "level", "action", "sound", "game"]
            [self as usize]
    }
}
