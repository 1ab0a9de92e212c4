//! The limits past which Trapline refuses. All lie far above real use, and a later release only raises them.

/// Bytes in one TOML or Lua file.
pub const TEXT_FILE_BYTES: usize = 8 << 20;
/// Bytes in one image, sound or Tiled file.
pub const ASSET_FILE_BYTES: usize = 32 << 20;
/// Bytes in a name or a tag.
pub const NAME_BYTES: usize = 1000;
/// Pixels along one side of an image.
pub const IMAGE_SIDE: u32 = 8192;
/// Tiles along one side of a map.
pub const MAP_SIDE: usize = 2048;
/// Tiles in all the layers of one Tiled map.
pub const LAYER_TILES: usize = 8 * MAP_SIDE * MAP_SIDE;
/// Tiles with a class, an image or other data of their own in all the tilesets of one Tiled map.
pub const TILESET_TILES: usize = 250_000;
/// Kinds of tile in one project.
pub const TILE_KINDS: usize = 10_000;
/// The `path_cost` of a tile.
pub const PATH_COST: f64 = 1e4;
/// Tiles that one `world.flood` gives.
pub const FLOOD_TILES: usize = 300_000;
/// Tiles across a body for which a way is found.
pub const WALKER_TILES: usize = 32;
/// Points in one `world.path` over an endless floor.
pub const PATH_POINTS: usize = 100_000;
/// Corners of a polygon.
pub const POLYGON_POINTS: usize = 256;
/// Degrees a second: under half a turn in a tick.
pub const SPIN: f64 = 1e4;
/// Shots in one fan.
pub const SHOTS: usize = 10_000;
/// Definitions in one chain of `extends`.
pub const EXTENDS_DEPTH: usize = 100;
/// Frames in one step of an animation.
pub const FRAMES: usize = 65_536;
/// Things in the world at once.
pub const THINGS: usize = 250_000;
/// Things in one another's zones, past which a thing that targets its own kind is not spawned.
pub const CONTACTS: usize = 250_000;
/// Statuses on one thing at once.
pub const STATUSES: usize = 1000;
/// Timers that wait at once.
pub const TIMERS: usize = 250_000;
/// Timers that wait for one thing or status.
pub const TIMERS_OF_ONE: usize = 10_000;
/// Bytes of `data` in all the timers that wait.
pub const TIMER_DATA_BYTES: usize = 128 << 20;
/// Popups that show at once.
pub const POPUPS: usize = 10_000;
/// Labels and bars in the HUD at once.
pub const HUD_ITEMS: usize = 1000;
/// Screens that wait to be answered.
pub const SCREENS: usize = 100;
/// Choices on one screen.
pub const CHOICES: usize = 100;
/// Bytes of text that a popup, the HUD or a screen is given.
pub const SHOWN_BYTES: usize = 10_000;
/// A thing's `scale`, and a sound's `volume` and `pitch`.
pub const FACTOR: f64 = 100.0;
/// Units from the origin, along either axis.
pub const COORDINATE: f64 = 1e6;
/// Units across a body, a zone or an area.
pub const SIZE: f64 = 1e4;
/// Units a second.
pub const SPEED: f64 = 1e5;
/// Health, damage, resources, stats and every other amount.
pub const AMOUNT: f64 = 1e12;
/// Ticks in a duration: a year.
pub const DURATION_TICKS: u64 = 60 * 60 * 60 * 24 * 365;
/// Values in one `state`, `params` or `data`, those in nested tables included.
pub const STATE_VALUES: usize = 100_000;
/// Levels of nesting in `params` or `data`.
pub const DATA_DEPTH: usize = 32;
/// Lua instructions in one hook. The hooks that it sets off have as many again between them.
pub const INSTRUCTIONS: u64 = 100_000_000;
/// Runaways of one function, in one tick or in ticks running, at which it is rested.
pub const RUNAWAYS: u32 = 3;
/// Ticks that a rest lasts.
pub const REST_TICKS: u64 = 300;
/// Ticks from one sweep of weak tables to the next.
pub const SWEEP_TICKS: u64 = 300;
/// Bytes that all Lua holds.
pub const LUA_MEMORY_BYTES: usize = 256 << 20;
/// Times that one thing's hook or firing may come round in one chain.
pub const CHAIN_ROUNDS: u32 = 256;
/// Hooks, firings and effects running inside one another.
pub const CHAIN_DEPTH: usize = 1000;
/// Hooks, firings, signals, spawns and other verbs in one chain.
pub const CHAIN_WORK: u64 = 300_000;
/// Lines that hooks print in one tick.
pub const PRINTS: u32 = 1000;
/// Tags, signals and the like that are made at run time and checked for slips, between reloads.
pub const JUDGED_LABELS: usize = 1000;
