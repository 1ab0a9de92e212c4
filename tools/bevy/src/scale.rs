use bevy::prelude::*;

/// Converts between the game's space, where y is down, and Bevy's, where it is up. They share the origin.
///
/// The plugin's components and messages are in Bevy's space. The types of the crate [`trapline`] are in the game's.
#[derive(Resource, Clone, Copy, Debug, PartialEq)]
pub struct WorldScale(pub(crate) f32);

impl WorldScale {
    /// Bevy's units to one of the game's.
    pub fn get(self) -> f32 {
        self.0
    }

    /// A point or a velocity of the game's, in Bevy's space.
    pub fn to_bevy(self, point: trapline::Vec2) -> Vec2 {
        Vec2::new(self.length(point.x), self.length(-point.y))
    }

    /// A point or a velocity of Bevy's, in the game's space.
    pub fn to_game(self, point: Vec2) -> trapline::Vec2 {
        trapline::Vec2::new(point.x.into(), (-point.y).into()) / f64::from(self.0)
    }

    pub(crate) fn length(self, length: f64) -> f32 {
        (length * f64::from(self.0)) as f32
    }
}
