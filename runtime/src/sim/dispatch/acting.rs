//! On whose behalf the running code acts, and what follows from that: its random numbers and its definitions.

use std::sync::Arc;

use crate::base::{Name, ThingId, Ticks, unknown};
use crate::content::{Content, Named};
use crate::sim::{Rng, Sim, Version};
use crate::vocabulary::{Amount, Span};

#[derive(Clone, Copy, Debug, Default)]
pub(in crate::sim) struct Acting {
    /// The thing whose hook or firing it is, or the status's owner. Its random stream is used.
    pub thing: Option<ThingId>,
    /// What its verbs name as their source.
    pub source: Option<ThingId>,
    pub version: Option<Version>,
    /// It is in a hook of the damage path.
    pub secondary: bool,
    /// It is in a `before_*` hook, so its commands wait.
    pub waits: bool,
    /// The step that it belongs to, as an index of `Chain::links`.
    pub link: Option<usize>,
}

impl Acting {
    pub(super) fn of(thing: ThingId, source: Option<ThingId>, version: Version) -> Self {
        Self { thing: Some(thing), source, version: Some(version), ..Self::default() }
    }
}

impl Sim {
    pub(in crate::sim) fn acting(&self) -> Acting {
        self.dispatch.acting
    }

    pub(in crate::sim) fn acting_as<T>(&mut self, acting: Acting, run: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.dispatch.acting, acting);
        let result = run(self);
        self.dispatch.acting = outer;
        result
    }

    /// Whether a command would have to wait for the outermost verb.
    pub fn commands_wait(&self) -> bool {
        self.acting().waits
    }

    /// A definition in force, or else in the content that the acting thing is from.
    pub fn definition<T>(
        &self,
        what: &str,
        name: &str,
        table: fn(&Content) -> &Named<T>,
    ) -> Result<(Arc<T>, Version), String> {
        let found = self.world.find_in(self.acting().version, name, table);
        let (def, version) =
            found.ok_or_else(|| unknown(what, name, table(self.world.content()).keys().map(Name::as_str)))?;
        Ok((def.clone(), version))
    }

    /// The stream of the thing that is acting, or else the world's.
    pub fn random(&mut self) -> &mut Rng {
        self.world.random(self.dispatch.acting.thing)
    }

    pub(in crate::sim) fn wins(&mut self, chance: Option<f64>) -> bool {
        chance.is_none_or(|chance| self.random().unit() < chance)
    }

    pub(in crate::sim) fn roll(&mut self, amount: Amount, victim: ThingId) -> f64 {
        match amount {
            Amount::Exact(number) => number,
            Amount::Between(least, most) => self.random().between(least, most) as f64,
            Amount::Percent(percent) => self.world.max_health(victim).unwrap_or(0.0) * percent / 100.0,
        }
    }

    pub fn roll_span(&mut self, span: Span) -> Ticks {
        if span.least == span.most { span.least } else { self.random().between(span.least, span.most) }
    }
}
