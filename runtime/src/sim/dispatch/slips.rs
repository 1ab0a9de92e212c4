//! Warnings that `check` cannot give: of a label that is made at run time, and of a call on what is gone.

use super::Command;
use crate::base::{Name, Origin, ThingId, Value};
use crate::content::paths;
use crate::content::{Entry, ThingDef};
use crate::sim::{Owner, Sim, World};
use crate::vocabulary::{Family, Use, Verb};

impl Sim {
    pub(super) fn check_command(&mut self, command: &Command, origin: Option<&Origin>) {
        let (Command::Verb { verb, target } | Command::Entry { entry: Entry { verb, .. }, target }) = command
        else {
            return;
        };
        verb.labels(|how, name| self.check_label(how, name, || origin.cloned()));
        if let Verb::Effect { params: Some(params), .. } = verb {
            self.check_params(params, origin);
        }
        // To remove what is gone does all that was asked.
        if let Some(id) = target.filter(|_| !matches!(verb, Verb::Remove {} | Verb::Sound { .. })) {
            self.check_not_gone(Owner::Thing(id), verb.name(), || origin.cloned());
        }
    }

    /// The labels among the keys that a script or the host has laid on a thing.
    pub(in crate::sim) fn check_placement(&mut self, def: &ThingDef, origin: &Origin) {
        if def.overrides.is_nil() {
            return;
        }
        let lists = [
            (Use::HasTag, &def.tags),
            (Use::NeedsTag, &def.targets),
            (Use::SparesTag, &def.ignores),
            (Use::Sends, &def.sends),
            (Use::Listens, &def.listens),
            (Use::NeedsStatusLabel, &def.immune),
        ];
        let labels = lists.into_iter().flat_map(|(how, names)| names.iter().map(move |name| (how, name)));
        labels
            .chain(def.stats.keys().map(|name| (Use::HasStat, name)))
            .chain(def.resist.keys().map(|name| (Use::ResistsDamage, name)))
            .chain(def.yields.keys().map(|name| (Use::Gives, name)))
            .for_each(|(how, name)| self.check_label(how, name, || Some(origin.clone())));
        self.check_params(def.overrides.get("params"), Some(origin));
    }

    fn check_params(&mut self, params: &Value, origin: Option<&Origin>) {
        for (key, _) in params.entries() {
            if let Value::Text(key) = key {
                self.check_label(Use::HasParam, key, || origin.cloned());
            }
        }
    }

    /// Costs one look-up for a label that the files spell out. `line` says where the call stands.
    #[inline]
    pub fn check_label(&mut self, how: Use, name: &Name, line: impl FnOnce() -> Option<Origin>) {
        if !self.world.content().labels.has(how.family(), name) && self.is_new_label(how.family(), name) {
            self.judge_label(how, name, line().unwrap_or_default());
        }
    }

    #[cold]
    fn judge_label(&mut self, how: Use, name: &Name, origin: Origin) {
        // A scenario or the host may give labels of its own.
        let is_outsider = paths::under("scripts", &origin.file).is_none();
        let message = self.world.content().labels.judge(how, name, is_outsider, true);
        let is_answered = || {
            how.need().is_some() && self.world.ids().into_iter().any(|id| answers(&self.world, id, how, name))
        };
        if let Some(message) = message.filter(|_| !is_answered()) {
            self.warn(origin, name, message);
        }
    }

    /// Anything may go at any time, so only its own hook is sure to be mistaken in calling on it.
    #[inline]
    pub fn check_not_gone(&mut self, owner: Owner, call: &str, line: impl FnOnce() -> Option<Origin>) {
        let (acting, world) = (self.acting(), &self.world);
        let is_own = match owner {
            Owner::Thing(id) => acting.thing == Some(id) && acting.source == Some(id),
            Owner::Status(status) => acting.thing == Some(status.owner),
            Owner::World => false,
        };
        if !is_own || world.lasts(owner) {
            return;
        }
        let Some((script, origin)) = world.script_of(owner).zip(line()) else { return };
        // The hook may be that of a status or an effect on it. A module's line may be anybody's.
        if origin.file == script.path || !world.content().scripts.contains_key(&origin.file) {
            let message = format!(
                "`{call}` does nothing, as `self` is gone by now; call it earlier, or on something that stays"
            );
            self.warn(origin, "gone", message);
        }
    }
}

/// Whether a thing has the label, wherever that came from.
fn answers(world: &World, id: ThingId, how: Use, name: &Name) -> bool {
    let Some(def) = world.def(id) else { return false };
    match how.family() {
        Family::Tag => world.has_tag(id, name),
        Family::Signal if how == Use::Listens => def.sends.contains(name),
        Family::Signal => def.listens.contains(name),
        Family::Status => world.status(id, name).is_some(),
        Family::Stat => world.stat_names(id).contains(name),
        Family::Resource => world.count(id, name) > 0.0 || def.yields.contains_key(name),
        Family::Tile | Family::Damage | Family::Param | Family::Clip => false,
    }
}
