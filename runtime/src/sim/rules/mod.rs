//! The rules of the game, a folder for each subject. Each is a plain function of the simulation.

pub(crate) mod actions;
pub(super) mod effects;
pub(super) mod ground;
pub(super) mod health;
pub(crate) mod levels;
pub(super) mod lifecycle;
pub(crate) mod movement;
pub(super) mod projectiles;
pub(crate) mod queries;
pub(super) mod resources;
pub(crate) mod screens;
pub(crate) mod statuses;
pub(crate) mod triggers;
