use trapline::ThingId;

use crate::command::Command;
use crate::quit::Quitting;
use crate::view::{Camera, Canvas, Pictures};

/// What is open, chosen and typed in the window. None of it reaches the game.
#[derive(Default)]
pub struct Desk {
    pub palette: bool,
    pub inspector: bool,
    pub log: bool,
    pub outlines: bool,
    pub wires: bool,
    pub profile: bool,
    pub help: bool,
    pub selected: Option<ThingId>,
    pub brush: Option<Brush>,
    /// The thing being dragged.
    pub carried: Option<ThingId>,
    pub search: String,
    pub filter: String,
    pub naming: Option<Naming>,
    pub quitting: Quitting,
    /// Whether the list of problems is unfolded.
    pub problems: bool,
    pub camera: Camera,
    pub canvas: Canvas,
    pub pictures: Pictures,
    /// What buttons have asked for in this frame.
    pub commands: Vec<Command>,
}

/// What a click in the world puts there, by name.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Brush {
    Thing(String),
    Tile(String),
}

impl Brush {
    pub fn name(&self) -> &str {
        let (Self::Thing(name) | Self::Tile(name)) = self;
        name
    }
}

/// The "Save as test" dialog.
#[derive(Default)]
pub struct Naming {
    pub name: String,
    pub refusal: Option<String>,
}
