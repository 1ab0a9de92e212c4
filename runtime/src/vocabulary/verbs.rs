//! The calls that change the world. `sim/rules/effects/verbs.rs` has the rule of each.

use std::sync::LazyLock;

use super::signature::{Call, Class, Parameter, Signature, read};
use super::types::*;
use crate::base::{Name, Vec2};

pub(crate) static DEFAULT_DAMAGE_TYPE: LazyLock<Name> = LazyLock::new(|| "physical".into());
/// The choice of a screen that is given none.
pub(crate) const DEFAULT_CHOICE: &str = "Continue";
/// How far a projectile flies in a `direction`.
pub(crate) const DEFAULT_RANGE: f64 = 20.0;

calls! {
    /// A change to the world with its arguments checked. TOML, Lua and the host all make these.
    Verb in VERBS {
        /// Takes health, at once or `over` a time.
        Damage = "damage" for Toml Thing (amount: Amount) { r#type: DamageType, over: Over, key: Key }
            -> ["number lost The health lost now."];
        /// Gives health, at once or `over` a time.
        Heal = "heal" for Toml Thing (amount: Amount) { over: Over, key: Key }
            -> ["number gained The health gained now."];
        /// Applies a `[status.NAME]`.
        ApplyStatus = "apply_status" for Toml Thing (name: StatusName) { duration: Lasts, power: Power } -> [
            "Status? status The status,",
            r#""immune"|"blocked"|"cancelled"|"ignored"|"dead"|"instant"|nil reason or nil and the reason."#
        ];
        /// Ends every status with this name, tag or key.
        RemoveStatus = "remove_status" for Toml Thing (name: StatusLabel);
        /// Multiplies speed; 0 stops the victim.
        ScaleSpeed = "scale_speed" for Toml Thing (factor: Number) { duration: Lasts, key: Key };
        /// Pushes this many units away, over 12 ticks.
        Knockback = "knockback" for Toml Thing (distance: Amount) { from: PushedFrom };
        /// Moves the victim to a point, or to the nearest other thing with a name or tag, touching nothing on the way. It ends a knockback.
        Teleport = "teleport" for Toml Thing (to: Destination);
        /// Gives a resource.
        Give = "give" for Toml Thing (resource: Gift, amount: Option<Count>);
        /// Takes a resource: all of the amount, or nothing.
        Take = "take" for Toml Thing (resource: Price, amount: Option<Count>)
            -> ["boolean taken Whether it had enough."];
        /// Shows a `[popup.NAME]` at the victim.
        Popup = "popup" for Toml Thing (name: PopupName) { text: Shown };
        /// Plays a `[sound.NAME]` at the thing, or at whoever calls `world.sound`.
        Sound = "sound" for Toml Thing World (name: SoundName) { at: Heard };
        /// Shoots a projectile `at` a point, or in a `direction` or at an `angle`; or a fan of `count` of them.
        Shoot = "shoot" for Toml Thing (name: ThingName)
            { at: Mark, direction: Direction, angle: Angle, range: Range, count: Shots, spread: Spread, keys: Placement }
            -> ["Thing|Thing[] projectile The projectile, or with `count` a list."];
        /// Makes a thing.
        Spawn = "spawn" for Toml World (name: ThingName, at: Option<Position>) { keys: Placement }
            -> ["Thing thing The thing."];
        /// Sends a signal to every thing that `listens` for it.
        Signal = "signal" for Toml World (name: Signal, data: Option<Data>);
        /// Writes an event for the host game.
        Emit = "emit" for Toml World (name: Word, data: Option<Data>);
        /// Puts off the lines after it, and then `apply_effect`, for the same victims.
        Wait = "wait" for Toml (duration: Delay);
        /// Runs an `[effect.NAME]`.
        Effect = "effect" for Toml Thing (name: EffectName, params: Option<Params>);
        /// Changes every tile whose centre is in the thing's `area`, or else the one under it.
        SetTiles = "set_tile" for Toml Thing (name: TileName) { only: Only };

        /// Holds a direction at full speed; 0, 0 stops.
        Move = "move" for Thing (direction: Heading);
        /// Walks straight there and stops. `on_arrive` follows.
        WalkTo = "walk_to" for Thing (to: Position);
        /// Walks to a point or a thing by the cheapest way. `on_arrive` or `on_no_path` follows.
        GoTo = "go_to" for Thing (target: Spot) { within: Reach, follow: Flag, avoid: Tags }
            -> ["boolean found Whether there is a way."];
        /// Is there after the next movement, whatever its speed, touching what lies on the way.
        MoveTo = "move_to" for Thing (to: Position);
        /// Sets its health outside the damage path, clamped; 0 kills.
        SetHealth = "set_health" for Thing (health: Health);
        /// Brings back a dead thing that has stayed.
        Revive = "revive" for Thing ();
        /// Sets it off as a contact would, whatever `targets` says.
        Trigger = "trigger" for Thing (who: Option<Thing>) -> ["boolean fired Whether it did."];
        /// Arms it and refills its charges.
        Arm = "arm" for Thing ();
        /// Disarms it and puts out its fuse.
        Disarm = "disarm" for Thing ();
        /// Calls its `on_interact`.
        Interact = "interact" for Thing (who: Option<Thing>);
        /// Does for this thing what the use key does.
        Use = "use" for Thing ();
        /// Does an `[action.NAME]`, as its key would.
        Act = "act" for Thing (name: ActionName)
            -> ["true? done True,", r#""blocked"|"cooldown"|"cost"|nil reason or nil and the reason."#];
        /// Removes it and credits `by` with its `yields`.
        Harvest = "harvest" for Thing (by: Option<Thing>) -> ["table<string,number>? yields Its yields, or nil."];
        /// Takes it out of the world.
        Remove = "remove" for Thing ();
        /// Harvests the oldest thing with `yields` that overlaps a tile.
        HarvestTile = "harvest" for World (column: TileIndex, row: TileIndex, by: Option<Thing>)
            -> ["table<string,number>? yields Its yields, or nil."];
        /// Changes one tile of the map, at once and for as long as the level lasts.
        SetTile = "set_tile" for World (column: TileIndex, row: TileIndex, name: TileName)
            -> ["boolean changed False if it was that already, or lies beyond the map."];
        /// Goes to another level after this tick. Every thing goes that is not `persistent`; `world.state` stays.
        LoadLevel = "load_level" for World (name: LevelName);
        /// Shows a label on the screen, or with `max` a bar, until the name is given nil.
        Hud = "hud" for World (name: Word) { text: Shown, value: Figure, max: Number, at: Corner, color: Color };
        /// Holds the game until one of the `choices` is made, which is then sent as a signal.
        Screen = "screen" for World () { title: Shown, text: Shown, choices: Choices };

        /// The host owns the thing's position from now on, and this is the next.
        Carry = "carry" for (to: Position);
        /// Sets the thing's `aim`.
        Aim = "aim" for (at: Option<Position>);
        /// Answers the screen that shows.
        Choose = "choose" for (name: Word);
        /// Rearms everything, and brings back what the level placed and has been used up.
        RearmAll = "rearm_all" for ();
        /// A verb of the host game's; `arguments` is the line without its conditions.
        Host = "" for (name: Word, arguments: Data);
    }
}

calls! {
    /// What a line of `while_inside` keeps up.
    Hold in HOLDS {
        /// Holds a status.
        Status = "apply_status" for Toml (name: StatusName) { power: Power };
        /// Multiplies speed.
        ScaleSpeed = "scale_speed" for Toml (factor: Number) { key: Key };
        /// Carries movers at this many units a second, as if facing right.
        Drift = "drift" for Toml (velocity: Velocity);
    }
}

impl Verb {
    /// Whether a line of it runs once a victim, rather than once a firing.
    pub fn needs_victim(&self) -> bool {
        match self {
            Self::Shoot { at, spread, .. } => {
                at.is_none() && self.course().is_none() && *spread != Some(360.0)
            }
            Self::SetTiles { .. } | Self::Wait { .. } => false,
            _ => !self.is_for(Class::World),
        }
    }

    /// Whether it is a shot that says nothing of where it goes.
    pub fn is_bare_shot(&self) -> bool {
        matches!(self, Self::Shoot { at: None, direction: None, angle: None, .. })
    }

    /// The `direction` or the `angle` of a shot, at length 1.
    pub fn course(&self) -> Option<Vec2> {
        let Self::Shoot { direction, angle, .. } = self else { return None };
        direction.or(angle.map(Vec2::from_degrees))
    }

    /// An option that cannot stand beside the others, and why.
    pub fn conflict(&self) -> Option<(&'static str, &'static str)> {
        let Self::Shoot { at, direction, angle, .. } = self else { return None };
        match (at, direction, angle) {
            (Some(_), Some(_), _) => Some(("direction", "a shot has `at` or `direction`, not both")),
            (Some(_), _, Some(_)) => Some(("angle", "a shot has `at` or `angle`, not both")),
            (_, Some(_), Some(_)) => Some(("angle", "a shot has `direction` or `angle`, not both")),
            _ => None,
        }
    }

    /// An option that does nothing, and why.
    pub fn idle_option(&self, in_action: bool) -> Option<(&'static str, &'static str)> {
        match self {
            Self::Shoot { spread: Some(_), count: None, .. } => {
                Some(("spread", "without a `count`; add one"))
            }
            Self::Shoot { range: Some(_), at, .. } if at.is_some() || (self.needs_victim() && !in_action) => {
                Some(("range", "without a `direction`: an aimed shot ends at its mark"))
            }
            _ => None,
        }
    }
}
