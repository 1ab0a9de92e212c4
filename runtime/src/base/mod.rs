//! Small values that every layer shares.

mod edit;
mod id;
mod id_map;
mod id_set;
pub mod limits;
mod name;
mod origin;
mod profile;
mod shape;
mod suggest;
mod text;
pub(crate) mod time;
mod value;
mod vec2;

pub(crate) use edit::same_after_edit;
pub use id::ThingId;
pub(crate) use id_map::IdMap;
pub(crate) use id_set::IdSet;
pub use name::Name;
pub use origin::Origin;
pub use profile::{FunctionCost, Profile};
pub use shape::Shape;
pub(crate) use suggest::{Slip, did_you_mean, slip, unknown, unknown_of_all};
pub use text::printable;
pub use time::TICKS_PER_SECOND;
pub(crate) use time::Ticks;
pub use value::Value;
pub(crate) use value::is_lua_word;
pub use vec2::{Rect, Vec2};
