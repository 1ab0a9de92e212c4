use std::fmt;

use crate::base::{Name, Origin, ThingId, Value, Vec2};

/// Something that happened in the world.
///
/// ```
/// # use trapline::*;
/// # let project = Project::load(Files::from_iter([("content/a.toml", "[actor.player]")]))?;
/// # let mut game = Game::new(&project, Setup::empty())?;
/// let player = game.spawn("player", [1.0, 2.0])?;
/// let event = game.drain_events().next().unwrap();
/// assert!(matches!(event.kind, EventKind::Spawned { thing, .. } if thing == player));
/// assert_eq!(event.to_json(), r#"{"tick":0,"type":"spawned","thing":1,"name":"player","x":1.0,"y":2.0}"#);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Event {
    /// When. One between two ticks carries the earlier.
    pub tick: u64,
    /// What.
    pub kind: EventKind,
}

type Fields = Vec<(&'static str, Value)>;

/// Declares each event once, for Rust, Lua and JSON.
macro_rules! events {
    ($($(#[$doc:meta])* $variant:ident = $name:literal {
        $($(#[$field_doc:meta])* $field:ident: $type:ty,)*
    })*) => {
        /// What happened. In Lua and JSON `at` is `x` and `y`, and `origin` is `file` and `line`.
        #[derive(Clone, Debug, PartialEq)]
        #[non_exhaustive]
        pub enum EventKind {
            $($(#[$doc])* #[non_exhaustive] $variant { $($(#[$field_doc])* $field: $type,)* },)*
        }

        impl Event {
            /// Every `type`, with the names of its fields in Rust.
            pub(crate) const TYPES: &[(&str, &[&str])] = &[$(($name, &[$(stringify!($field)),*])),*];

            /// Its `type` in Lua and JSON, such as `"damaged"`.
            pub fn name(&self) -> &'static str {
                match self.kind { $(EventKind::$variant { .. } => $name,)* }
            }

            /// Its fields as Lua and JSON name them, without `tick` and `type`.
            pub fn fields(&self) -> Vec<(&'static str, Value)> {
                let mut fields = Fields::new();
                match &self.kind {
                    $(EventKind::$variant { $($field),* } => { $($field.put(stringify!($field), &mut fields);)* })*
                }
                fields
            }
        }
    };
}

events! {
    /// A thing came into the world.
    Spawned = "spawned" {
        /// The new thing.
        thing: ThingId,
        /// Its definition.
        name: Name,
        /// Where.
        at: Vec2,
    }
    /// A thing left the world.
    Removed = "removed" {
        /// The thing.
        thing: ThingId,
        /// Its definition.
        name: Name,
        /// Where it was.
        at: Vec2,
        /// As `on_remove` is told it.
        reason: &'static str,
    }
    /// A target came into a zone.
    Entered = "entered" {
        /// Whose zone.
        thing: ThingId,
        /// Who came.
        target: ThingId,
    }
    /// A target left a zone.
    Exited = "exited" {
        /// Whose zone.
        thing: ThingId,
        /// Who left.
        target: ThingId,
    }
    /// A thing fired.
    Triggered = "triggered" {
        /// What fired.
        thing: ThingId,
        /// Who set it off; nobody for a timer, a death or a signal.
        target: Option<ThingId>,
    }
    /// A contact fired nothing.
    Skipped = "skipped" {
        /// What did not fire.
        thing: ThingId,
        /// Who touched it.
        target: ThingId,
        /// `not_target`, `ignored`, `unarmed`, `spent`, `declined`, `landed` or `pierced`.
        reason: &'static str,
    }
    /// A thing lost health to a hit.
    Damaged = "damaged" {
        /// The victim.
        target: ThingId,
        /// What dealt it.
        source: Option<ThingId>,
        /// The health lost.
        amount: f64,
        /// The health left.
        health: f64,
        /// Such as `"physical"`.
        damage_type: Name,
        /// The line that asked for it.
        origin: Option<Origin>,
    }
    /// A thing gained health.
    Healed = "healed" {
        /// Who was healed.
        target: ThingId,
        /// What healed it.
        source: Option<ThingId>,
        /// The health gained.
        amount: f64,
        /// The health now.
        health: f64,
        /// The line that asked for it.
        origin: Option<Origin>,
    }
    /// `set_health` changed a thing's health.
    HealthSet = "health_set" {
        /// Whose health.
        target: ThingId,
        /// What set it.
        source: Option<ThingId>,
        /// The health now.
        health: f64,
        /// The line that asked for it.
        origin: Option<Origin>,
    }
    /// A thing died.
    Died = "died" {
        /// Who.
        target: ThingId,
        /// What killed it.
        source: Option<ThingId>,
    }
    /// A dead thing came back.
    Revived = "revived" {
        /// Who.
        target: ThingId,
        /// What revived it.
        source: Option<ThingId>,
    }
    /// A status was admitted, as a new instance or onto one that was there.
    StatusApplied = "status_applied" {
        /// Its owner.
        target: ThingId,
        /// None for `scale_speed`, and for `damage` or `heal` over time.
        name: Option<Name>,
        /// The `key` of one without a name.
        key: Option<Name>,
        /// What applied it.
        source: Option<ThingId>,
        /// The line that asked for it.
        origin: Option<Origin>,
    }
    /// A status ended.
    StatusEnded = "status_ended" {
        /// Its owner.
        target: ThingId,
        /// None for `scale_speed`, and for `damage` or `heal` over time.
        name: Option<Name>,
        /// The `key` of one without a name.
        key: Option<Name>,
        /// `expired`, `removed` or `died`.
        reason: &'static str,
    }
    /// A status was not admitted.
    StatusRefused = "status_refused" {
        /// Who would have had it.
        target: ThingId,
        /// The status.
        name: Name,
        /// `immune`, `blocked`, `cancelled` or `ignored`.
        reason: &'static str,
    }
    /// A thing was harvested.
    Harvested = "harvested" {
        /// What was harvested.
        thing: ThingId,
        /// Who was credited.
        target: Option<ThingId>,
        /// Amounts by resource.
        yields: Value,
    }
    /// A thing gained or lost some of a resource.
    ResourceChanged = "resource_changed" {
        /// Who holds it.
        target: ThingId,
        /// The resource.
        name: Name,
        /// The change; negative for a loss.
        amount: f64,
        /// How much it holds now.
        count: f64,
    }
    /// A signal was sent.
    Signal = "signal" {
        /// The signal.
        name: Name,
        /// What came with it.
        data: Value,
        /// The sender.
        thing: Option<ThingId>,
        /// Where the sender was.
        at: Option<Vec2>,
    }
    /// Content has something to tell the host game.
    Emit = "emit" {
        /// What it is called.
        name: Name,
        /// What came with it.
        data: Value,
        /// The sender.
        thing: Option<ThingId>,
        /// Where the sender was.
        at: Option<Vec2>,
    }
    /// A popup began.
    Popup = "popup" {
        /// Its definition.
        name: Name,
        /// Over whom.
        target: ThingId,
    }
    /// A thing did an action.
    Acted = "acted" {
        /// The doer.
        thing: ThingId,
        /// The action.
        name: Name,
    }
    /// A thing could not do an action.
    ActionRefused = "action_refused" {
        /// Who tried.
        thing: ThingId,
        /// The action.
        name: Name,
        /// `blocked`, `cooldown` or `cost`.
        reason: &'static str,
    }
    /// A sound began. [`Project::sound_for`](crate::Project::sound_for) says what to play.
    Sound = "sound" {
        /// Its definition.
        name: Name,
        /// Where.
        at: Vec2,
    }
    /// A screen came up, which holds the game from the end of this tick. Its choice will be a `signal`.
    Screen = "screen" {
        /// Its title.
        title: Name,
        /// What can be chosen.
        choices: Vec<Name>,
    }
    /// A tile became another kind.
    TileChanged = "tile_changed" {
        /// Counted from 0.
        column: i64,
        /// Counted from 0.
        row: i64,
        /// What it is now.
        name: Name,
        /// What it was.
        was: Name,
        /// Its centre.
        at: Vec2,
        /// What changed it.
        source: Option<ThingId>,
    }
    /// A level began.
    LevelLoaded = "level_loaded" {
        /// The level.
        name: Name,
    }
    /// A script printed.
    Log = "log" {
        /// The text.
        message: String,
    }
    /// New content took effect.
    Reloaded = "reloaded" {
        /// The paths that changed.
        files: Vec<Name>,
    }
    /// New content was refused, and the old plays on.
    ReloadFailed = "reload_failed" {
        /// Its problems, as `trapline check` shows them.
        message: String,
    }
    /// A hook or an effect failed. Each place is reported once until the next reload.
    ScriptError = "script_error" {
        /// Where.
        origin: Origin,
        /// The cause and the likely fix.
        message: String,
    }
    /// The game goes on, but likely not as meant. Each is reported once until the next reload.
    Warning = "warning" {
        /// Where.
        origin: Origin,
        /// The cause and the likely fix.
        message: String,
    }
}

impl Event {
    /// One line of JSON: `tick`, `type` and its fields, with each thing as its id.
    pub fn to_json(&self) -> String {
        let head = [("tick", self.tick.into()), ("type", self.name().into())];
        let fields = self.fields().into_iter().map(|(name, value)| (name, value.json()));
        head.into_iter().chain(fields).collect::<serde_json::Value>().to_string()
    }
}

/// One line that is safe for a terminal: `61 damaged target=#1 amount=5 ...`.
impl fmt::Display for Event {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.tick, self.name())?;
        let mut fields = self.fields().into_iter().filter(|(_, value)| !value.is_nil());
        fields.try_for_each(|(name, value)| write!(f, " {name}={value}"))
    }
}

trait Field {
    fn put(&self, name: &'static str, fields: &mut Fields);
}

macro_rules! plain_fields {
    ($($type:ty),*) => {$(
        impl Field for $type {
            fn put(&self, name: &'static str, fields: &mut Fields) {
                fields.push((name, self.to_owned().into()));
            }
        }
    )*};
}

plain_fields!(i64, ThingId, Option<ThingId>, Name, Option<Name>, String, Value, str);

impl Field for f64 {
    fn put(&self, name: &'static str, fields: &mut Fields) {
        fields.push((name, Value::number(*self)));
    }
}

impl Field for Vec<Name> {
    fn put(&self, name: &'static str, fields: &mut Fields) {
        fields.push((name, Value::list(self.iter().cloned())));
    }
}

impl Field for Vec2 {
    fn put(&self, name: &'static str, fields: &mut Fields) {
        Some(*self).put(name, fields);
    }
}

impl Field for Option<Vec2> {
    fn put(&self, _: &'static str, fields: &mut Fields) {
        fields.extend([("x", self.map(|at| at.x).into()), ("y", self.map(|at| at.y).into())]);
    }
}

impl Field for Origin {
    fn put(&self, _: &'static str, fields: &mut Fields) {
        fields.extend([("file", self.file.clone().into()), ("line", self.line.into())]);
    }
}

impl Field for Option<Origin> {
    fn put(&self, name: &'static str, fields: &mut Fields) {
        self.iter().for_each(|origin| origin.put(name, fields));
    }
}
