//! Traps, obstacles, projectiles, pickups and status effects for 2D games, written in TOML and Lua.
//!
//! In order of importance:
//!
//! - **Designers need no Rust.** The runtime knows no content by name, and edits reach the running world.
//! - **Mistakes cost nothing.** Content loads whole or not at all, and a script that fails or runs away
//!   becomes an event with a file and a line.
//! - **Runs repeat.** The same content, seed and actions give the same events, so a world can be saved,
//!   rewound and replayed.
//! - **The host keeps the loop.** There is no window, input or clock here: step it, and draw what it lists.
//!
//! ```
//! use trapline::{Draw, EventKind, Files, Game, Project, Rect, Setup, TICKS_PER_SECOND};
//!
//! // `Project::open` reads the same files from a folder.
//! let project = Project::load(Files::from_iter([
//!     ("content/things.toml", "[actor.player]\n[trap.spikes]\nscript = 'spikes.lua'"),
//!     ("content/levels.toml", "[level.main]\nmap = 'P..^..'\nlegend = { P = 'player', '^' = 'spikes' }"),
//!     ("scripts/spikes.lua", "function apply_effect(self, target) target:damage(10) end"),
//! ]))?;
//! let mut game = Game::new(&project, Setup::new())?;
//! let player = game.player().expect("the level places one");
//!
//! for _ in 0..TICKS_PER_SECOND {
//!     game.steer(player, [1.0, 0.0]);
//!     game.step();
//!     for event in game.drain_events() {
//!         if let EventKind::Damaged { target, amount, .. } = event.kind {
//!             println!("{target} lost {amount} on tick {}", event.tick);
//!         }
//!     }
//!     for draw in game.scene(Rect::centred([1.5, 0.0], [16.0, 9.0])).draws {
//!         match draw {
//!             Draw::Image { image, source, rect, .. } => println!("{source:?} of {} in {rect:?}", image.path),
//!             Draw::Shape { shape, at, color, .. } => println!("{shape:?} at {at:?} in {color:?}"),
//!             Draw::Text { text, at, .. } => println!("{text} at {at:?}"),
//!             _ => {}
//!         }
//!     }
//! }
//! assert_eq!(game.thing(player).and_then(|player| player.health()), Some(90.0));
//! # Ok::<(), trapline::Error>(())
//! ```
//!
//! | To | Use |
//! |---|---|
//! | Load content | [`Project`], from [`Files`]; [`Problems`] says why not |
//! | Choose packs | [`ProjectDir`] |
//! | Play it | [`Game`]: [`Action`]s go in, and [`Event`]s, [`Thing`]s and a [`Scene`] come out |
//! | Add Lua functions and verbs | [`Extensions`] |
//! | Reload on save | [`Watcher`] and [`Game::reload`] |
//! | Save, rewind and replay | [`Game::save`], [`Timeline`] and [`Recording`] |
//! | Run the Lua scenarios | [`Suite`] |
//!
//! `examples/tour.rs` goes through all of these.

#![deny(unsafe_code)]
#![warn(missing_docs, missing_debug_implementations, unnameable_types)]

#[macro_use]
mod save;

mod api;
mod base;
mod content;
mod disk;
mod physics;
mod scenario;
mod scene;
mod script;
mod sim;
mod timeline;
mod vocabulary;
mod watch;

pub use api::{
    ActionInfo, Definition, Error, Extensions, Game, ModifierInfo, Placed, Project, SequenceInfo, Setup,
    Snapshot, Sound, StatInfo, StatusInfo, Thing, VerbCall,
};
pub use base::{
    FunctionCost, Name, Origin, Profile, Rect, Shape, TICKS_PER_SECOND, ThingId, Value, Vec2, limits,
    printable,
};
pub use content::{
    Audio, Diagnostic, Files, Image, KeyInfo, Kind, Problems, ProjectDir, Severity, Tile, Written,
    pack_schema, toml_schema,
};
pub use disk::{real_path, write_file, write_new_file};
pub use scenario::{Outcome, RunOptions, Scenario, Suite};
pub use scene::{Align, Button, Draw, Overlay, Scene};
pub use sim::{Event, EventKind, Screen, Skip};
pub use timeline::{Difference, Fidelity, Recording, Redo, Sample, Timeline};
pub use vocabulary::{Action, Color, KEY_NAMES, lua_stubs};
pub use watch::{WatchError, Watcher};

#[cfg(doctest)]
#[doc = include_str!("../../docs/embedding.md")]
struct EmbeddingPage;
