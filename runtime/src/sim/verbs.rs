//! The verbs, and the lines of `effects` that hold them.

use super::calls::Outcome;
use super::chain::{Acting, Step};
use super::{Arguments, EventKind, Function, Reply, Sim, This};
use crate::base::{Name, Origin, ThingId, Value};
use crate::content::{Amount, Entry, Hook, Span, Verb};

/// An effect has failed, and has reported its own error.
const EFFECT_FAILED: &str = "failed";

/// One run through a list of `effects`.
#[derive(Clone, Copy)]
pub(super) struct Pass {
    pub victim: Option<ThingId>,
    /// Whoever set it off.
    pub who: Option<ThingId>,
    /// Also run the lines that are run once a firing.
    pub first: bool,
    /// Multiplies `damage` and `heal`.
    pub scale: f64,
}

impl Pass {
    pub fn only(victim: ThingId, scale: f64) -> Self {
        Self { victim: Some(victim), who: None, first: true, scale }
    }
}

impl Sim {
    /// Says whether all went well. A line that fails is reported, and ends the pass.
    pub(super) fn run_entries(&mut self, entries: &[Entry], pass: Pass) -> bool {
        for entry in entries {
            let runs = if entry.verb.needs_victim() {
                pass.victim.is_some_and(|id| self.exists(id))
            } else {
                pass.first
            };
            if !runs {
                continue;
            }
            if !self.count_work(|| Some(entry.origin.clone())) {
                return false;
            }
            match self.run_entry(entry, pass.victim, pass.who, pass.scale, Some(&entry.origin)) {
                Ok(Reply::Refused(EFFECT_FAILED)) => return false,
                Ok(_) => {}
                Err(message) => {
                    self.report(entry.origin.clone(), message);
                    return false;
                }
            }
        }
        true
    }

    pub(super) fn run_entry(
        &mut self,
        entry: &Entry,
        victim: Option<ThingId>,
        who: Option<ThingId>,
        scale: f64,
        origin: Option<&Origin>,
    ) -> Result<Reply, String> {
        let asked = if entry.verb.needs_victim() { victim } else { who.or(victim) };
        if !self.passes_tags(asked, &entry.if_tag, &entry.unless_tag) || !self.wins(entry.chance) {
            return Ok(Reply::Nil);
        }
        match (&entry.verb, self.chain.acting.thing) {
            (Verb::Shoot { name, aim, range, options }, Some(shooter)) => {
                self.shoot(shooter, name, (*aim, victim), *range, options, origin)
            }
            (verb, _) => self.run_verb(verb, victim, scale, origin),
        }
    }

    pub(super) fn passes_tags(&self, asked: Option<ThingId>, wanted: &[Name], unwanted: &[Name]) -> bool {
        let has = |tags: &[Name]| asked.is_some_and(|id| self.has_any_tag(id, tags));
        (wanted.is_empty() || has(wanted)) && !has(unwanted)
    }

    pub(super) fn wins(&mut self, chance: Option<f64>) -> bool {
        chance.is_none_or(|chance| self.random().unit() < chance)
    }

    pub(super) fn run_verb(
        &mut self,
        verb: &Verb,
        target: Option<ThingId>,
        scale: f64,
        origin: Option<&Origin>,
    ) -> Result<Reply, String> {
        let victim = || target.ok_or("this verb needs a thing to act on");
        match verb {
            Verb::Damage { amount, damage_type, over, key } => {
                return self.change_health(
                    victim()?,
                    (*amount, scale),
                    Some(damage_type),
                    (*over, key),
                    origin,
                );
            }
            Verb::Heal { amount, over, key } => {
                return self.change_health(victim()?, (*amount, scale), None, (*over, key), origin);
            }
            Verb::ApplyStatus { name, duration, power } => {
                let term = duration.map(|span| self.roll_span(span)).into();
                return self.apply_status(victim()?, name, term, *power, origin);
            }
            Verb::RemoveStatus { label } => {
                self.remove_statuses(victim()?, std::slice::from_ref(label), None)
            }
            Verb::ScaleSpeed { factor, duration, key } => {
                let term = duration.map(|span| self.roll_span(span)).into();
                return self.scale_speed(victim()?, *factor, term, key.clone(), origin);
            }
            Verb::Knockback { distance, from } => {
                let distance = self.roll(*distance, victim()?);
                self.knock_back(victim()?, distance, *from);
            }
            Verb::Teleport { to } => self.teleport(victim()?, to),
            Verb::Give { resource, amount } => {
                let amount = self.roll(*amount, victim()?);
                self.give(victim()?, resource, amount);
            }
            Verb::Take { resource, amount } => {
                let amount = self.roll(*amount, victim()?);
                return Ok(Reply::of(self.take(victim()?, resource, amount)));
            }
            Verb::Popup { name } => self.start_popup(victim()?, name)?,
            Verb::Shoot { name, aim, range, options } => {
                return self.shoot(victim()?, name, (*aim, None), *range, options, origin);
            }
            Verb::Spawn { name, at, options } => {
                let here = self.chain.acting.thing.or(target).and_then(|id| self.position(id));
                let id = self.spawn_named(name, at.or(here).unwrap_or_default(), options, origin)?;
                self.announce(id);
                return Ok(Reply::of(id));
            }
            Verb::Signal { name, data } => self.signal(name, data),
            Verb::Emit { name, data } => {
                let (thing, at) = self.sender();
                self.record(EventKind::Emit { name: name.clone(), data: data.clone(), thing, at });
            }
            Verb::Effect { name, params } => return self.run_effect(victim()?, name, params, scale),
            Verb::Host { name, arguments } => {
                let source = self.chain.acting.source;
                self.scripts.clone().host_verb(self, name, arguments, source, target)?;
            }
        }
        Ok(Reply::Nil)
    }

    /// Damage of a type, or healing; now, or over time.
    fn change_health(
        &mut self,
        victim: ThingId,
        (amount, scale): (Amount, f64),
        damage_type: Option<&Name>,
        (over, key): (Span, &Option<Name>),
        origin: Option<&Origin>,
    ) -> Result<Reply, String> {
        let (over, amount) = (self.roll_span(over), self.roll(amount, victim) * scale);
        if over == 0 {
            return Ok(Reply::Value(Value::number(self.pay(victim, amount, damage_type, origin))));
        }
        self.start_flow(victim, amount, damage_type.cloned(), over, key.clone(), origin)?;
        Ok(Reply::of(0))
    }

    fn run_effect(
        &mut self,
        victim: ThingId,
        name: &Name,
        params: &Value,
        scale: f64,
    ) -> Result<Reply, String> {
        let (def, version) = self.definition("effect", name, |content| &content.effects)?;
        let outer = self.chain.acting;
        let acting = Acting { thing: outer.thing.or(Some(victim)), version: Some(version), ..outer };
        let run = |sim: &mut Self| {
            let script = def.script.as_ref().filter(|script| script.hooks.has(Hook::ApplyEffect));
            sim.run_entries(&def.effects, Pass::only(victim, scale))
                && script.is_none_or(|script| {
                    let kept = def
                        .params
                        .entries()
                        .iter()
                        .filter(|(key, _)| params.entries().iter().all(|(given, _)| given != key));
                    let params = Value::table(kept.chain(params.entries()).cloned());
                    let this = This::Effect { name, params: &params, source: acting.source };
                    let function = Function::Hook(Hook::ApplyEffect);
                    sim.run_script(script, function, this, Arguments::Thing(Some(victim)), acting)
                        != Outcome::Failed
                })
        };
        let went_well = self.link(Step::Effect, acting, || def.origin.clone(), run);
        Ok(if went_well == Some(true) { Reply::Nil } else { Reply::Refused(EFFECT_FAILED) })
    }
}
