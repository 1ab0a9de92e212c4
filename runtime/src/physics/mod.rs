//! Geometry: the only place that names rapier.
//!
//! Positions are `f64`. Each question is put to rapier relative to one of its two shapes, so its
//! `f32` is as precise a million units out as at the origin.

mod escape;
mod figures;
mod grid;
mod pair;
mod paths;
mod space;
mod terrain;
mod trajectory;
mod travel;

pub(crate) use escape::nearest_free;
pub(crate) use figures::{Posed, first_closing, triangles};
pub(crate) use pair::{EDGE, Pair, SLOP, TOUCH};
pub(crate) use paths::{Goal, Obstacle, Paths, Request, Surroundings, Traveller, Way};
pub(crate) use space::{Filter, Group, Layer, Near, Profile, Relation, Roles, Slot, Space};
pub(crate) use terrain::{Barrier, Terrain};
pub(crate) use trajectory::Trajectory;
pub(crate) use travel::{Blocker, SQUEEZE, Trip, Walls, travel};
