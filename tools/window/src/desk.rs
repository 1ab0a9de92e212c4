use trapline::{ThingId, Vec2};

use crate::command::Command;
use crate::controls::Controls;
use crate::panels::Keys;
use crate::quit::Quitting;
use crate::session::Session;
use crate::view::{Camera, Canvas, Pictures};

/// What is open, chosen and typed in the window. None of it reaches the game.
#[derive(Default)]
pub struct Desk {
    /// Whether the window is a player's, with no workbench.
    pub is_game: bool,
    /// Whether that shows its title, with the level as a mere backdrop.
    pub is_on_title: bool,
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
    /// Points that the game's own HUD takes above the player's card, and below the captions.
    pub hud_top: f32,
    pub hud_bottom: f32,
    pub muted: bool,
    pub controls: Controls,
    pub camera: Camera,
    pub canvas: Canvas,
    pub pictures: Pictures,
    pub keys: Keys,
    /// What buttons have asked for in this frame.
    pub commands: Vec<Command>,
    /// The session's counts of games, versions and alarms when it last caught up.
    seen: [u64; 3],
}

impl Desk {
    /// Where sounds are heard from: the player, unless the camera has left it.
    pub fn ear(&self, session: &Session) -> Vec2 {
        let hero = session.hero().filter(|_| self.camera.following).map(|hero| hero.position());
        hero.or(self.controls.lens.map(|lens| lens.view().centre())).unwrap_or_default()
    }

    /// Lets go of what a new game or a reload has taken away.
    pub fn catch_up(&mut self, session: &Session) {
        let [games, versions, alarms] = &mut self.seen;
        let moved = |seen: &mut u64, now: u64| std::mem::replace(seen, now) != now;
        if moved(games, session.games) {
            (self.selected, self.carried) = (None, None);
            self.camera.reset();
            self.controls.actions.clear();
        }
        if moved(versions, session.versions) {
            self.pictures = Pictures::default();
            self.canvas.sweep();
            self.problems = false;
            let defined = |brush: &Brush| {
                session.project().is_some_and(|all| match brush {
                    Brush::Thing(name) => all.things().any(|def| def.name == name.as_str()),
                    Brush::Tile(name) => all.tiles().any(|tile| tile == name),
                })
            };
            self.brush = self.brush.take().filter(defined);
        }
        self.problems |= moved(alarms, session.trouble.alarms);
    }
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
