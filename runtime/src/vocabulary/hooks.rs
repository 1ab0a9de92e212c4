//! The functions of a script that the game calls. A rule calls one with `Sim::call`.

use super::Class;

/// Worked out as it compiles, as every call of a hook asks.
const fn is_before(name: &str) -> bool {
    matches!(name.as_bytes().first_chunk(), Some(b"before_"))
}

/// Each row is `Variant = "name" for Classes (parameter: Class)`, with `self` left out.
macro_rules! hooks {
    ($(#[doc = $meaning:literal] $hook:ident = $name:literal for $($owner:ident)+
        ($($parameter:ident $(: $class:ident)?),*);)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub(crate) enum Hook { $($hook),* }

        impl Hook {
            pub const ALL: &[Hook] = &[$(Self::$hook),*];

            pub fn name(self) -> &'static str {
                match self { $(Self::$hook => $name),* }
            }

            /// It runs in the middle of a verb, so its own verbs wait until that has finished.
            pub fn is_before(self) -> bool {
                match self { $(Self::$hook => const { is_before($name) }),* }
            }

            /// What its `self` can be.
            pub fn owners(self) -> &'static [Class] {
                match self { $(Self::$hook => &[$(Class::$owner),+]),* }
            }

            /// What follows `self`, each with its class if it has one.
            pub fn parameters(self) -> &'static [(&'static str, &'static [Class])] {
                match self { $(Self::$hook => &[$((stringify!($parameter), &[$(Class::$class)?])),*]),* }
            }

            #[cfg(test)]
            pub fn meaning(self) -> &'static str {
                match self { $(Self::$hook => $meaning.trim_ascii()),* }
            }
        }
    };
}

hooks! {
    /// For each victim of a firing, or on a pulse.
    ApplyEffect = "apply_effect" for Thing Status Effect (target: Thing);
    /// Before a firing; `false` declines it. `who` may be nil.
    CanTrigger = "can_trigger" for Thing (who: Thing);
    /// Once a firing, before the victims.
    OnTrigger = "on_trigger" for Thing (who: Thing);
    /// It has appeared; in a level, once all its things have.
    OnSpawn = "on_spawn" for Thing ();
    /// A target came into its zone.
    OnEnter = "on_enter" for Thing (who: Thing);
    /// A target left its zone. There is one for each `on_enter`.
    OnExit = "on_exit" for Thing (who: Thing);
    /// A signal that it `listens` for came; `false` keeps that from setting it off.
    OnSignal = "on_signal" for Thing (name, from: Thing, data);
    /// `walk_to` or `go_to` has got there.
    OnArrive = "on_arrive" for Thing ();
    /// `go_to` has ended, as there is no way or its target has gone.
    OnNoPath = "on_no_path" for Thing ();
    /// A solid stopped it, or an actor whom it would pin; `by` is nil for a wall.
    OnBlocked = "on_blocked" for Thing (by: Thing);
    /// The use key, or `interact`.
    OnInteract = "on_interact" for Thing (who: Thing);
    /// It has died.
    OnDeath = "on_death" for Thing (hit: Hit);
    /// After each application that was admitted.
    OnApply = "on_apply" for Status (incoming: Incoming);
    /// `"expired"`, `"removed"` or `"died"`; for a thing also `"spent"`, `"arrived"`, `"blocked"` or `"harvested"`.
    OnRemove = "on_remove" for Thing Status (reason);
    /// Edit `hit.amount`, or return `false` to cancel.
    BeforeDamage = "before_damage" for Thing Status (hit: Hit);
    /// `false` leaves the victim 1 health.
    BeforeDeath = "before_death" for Thing Status (hit: Hit);
    /// Edit `incoming.duration` or `incoming.power`, or return `false` to refuse.
    BeforeStatus = "before_status" for Thing Status (incoming: Incoming);
    /// Health was lost.
    OnDamaged = "on_damaged" for Thing Status (hit: Hit);
    /// At the start of each tick.
    OnTick = "on_tick" for Thing Status ();
    /// After a hot reload.
    OnReload = "on_reload" for Thing Status ();
}

impl Hook {
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|hook| hook.name() == name)
    }

    /// Whoever calls it needs its answer to go on, so it cannot wait.
    pub fn answers_at_once(self) -> bool {
        self == Self::CanTrigger || self.is_before()
    }

    /// By it a status has a say in what happens to its owner.
    pub fn concerns_owner(self) -> bool {
        self.is_before() || self == Self::OnDamaged
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct HookSet(u32);

const _: () = assert!(Hook::ALL.len() <= u32::BITS as usize);

impl HookSet {
    pub fn has(self, hook: Hook) -> bool {
        self.0 & (1 << hook as u32) != 0
    }
}

impl FromIterator<Hook> for HookSet {
    fn from_iter<I: IntoIterator<Item = Hook>>(hooks: I) -> Self {
        Self(hooks.into_iter().fold(0, |set, hook| set | 1 << hook as u32))
    }
}
