use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

use crate::base::Name;
use crate::content::{Diagnostic, Severity};

/// A Lua file that a definition names.
#[derive(Debug)]
pub(crate) struct Script {
    /// From the project's root: `scripts/traps/venom.lua`.
    pub path: Name,
    /// Its place among the content's scripts, from 0, for tables that are looked up on every call.
    pub index: usize,
    pub hooks: HookSet,
    pub facts: Arc<ScriptFacts>,
}

/// What a script is attached to, which decides the hooks that it may define.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Role {
    Thing,
    Status,
    Effect,
}

macro_rules! hooks {
    ($($hook:ident = $name:literal for $($role:ident)+,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub(crate) enum Hook { $($hook),* }

        impl Hook {
            pub const ALL: &[Hook] = &[$(Self::$hook),*];

            pub fn name(self) -> &'static str {
                match self { $(Self::$hook => $name),* }
            }

            pub fn roles(self) -> &'static [Role] {
                match self { $(Self::$hook => &[$(Role::$role),+]),* }
            }
        }
    };
}

hooks! {
    ApplyEffect = "apply_effect" for Thing Status Effect,
    CanTrigger = "can_trigger" for Thing,
    OnTrigger = "on_trigger" for Thing,
    OnSpawn = "on_spawn" for Thing,
    OnEnter = "on_enter" for Thing,
    OnExit = "on_exit" for Thing,
    OnSignal = "on_signal" for Thing,
    OnArrive = "on_arrive" for Thing,
    OnBlocked = "on_blocked" for Thing,
    OnInteract = "on_interact" for Thing,
    OnDeath = "on_death" for Thing,
    OnApply = "on_apply" for Status,
    OnRemove = "on_remove" for Thing Status,
    BeforeDamage = "before_damage" for Thing Status,
    BeforeDeath = "before_death" for Thing Status,
    BeforeStatus = "before_status" for Thing Status,
    OnDamaged = "on_damaged" for Thing Status,
    OnTick = "on_tick" for Thing Status,
    OnReload = "on_reload" for Thing Status,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct HookSet(u32);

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

/// Looks into Lua files on behalf of this layer, which cannot read them.
pub(crate) trait ScriptReader {
    /// Reads one file under `scripts/`. With `run`, its top level is run to find its functions.
    fn read(&mut self, path: &Name, run: bool) -> Arc<ScriptFacts>;
}

/// What reading one Lua file showed. Spans are bytes of `Files::text`.
#[derive(Debug, Default)]
pub(crate) struct ScriptFacts {
    /// The functions that it defines as globals or returns in a table, with where each starts.
    pub functions: Vec<(Name, Range<usize>)>,
    /// Errors from compiling and running it (perhaps in a module), and warnings from reading it.
    pub problems: Vec<Diagnostic>,
    /// What its top level printed.
    pub prints: Vec<String>,
    /// The paths of the modules that it requires, at the top or by a literal name in a function.
    pub requires: Vec<Name>,
    pub mentions: Vec<Mention>,
    /// Every string literal, for checks that must stay silent about a name that Lua might use.
    pub strings: BTreeSet<Name>,
}

impl ScriptFacts {
    pub fn failed(&self) -> bool {
        self.problems.iter().any(|problem| problem.severity == Severity::Error)
    }
}

/// A literal name in a call such as `target:apply_status("wet")`.
#[derive(Debug)]
pub(crate) struct Mention {
    pub of: Mentioned,
    pub name: Name,
    pub span: Range<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mentioned {
    Thing,
    Status,
    /// A status's name or tag, or a verb's `key`.
    StatusLabel,
    Effect,
    Popup,
    Sprite,
    Level,
    /// A signal that is sent.
    Signal,
}
