//! Running a list of `effects`, and an `[effect.NAME]`.

use super::verbs::{run_verb, shoot};
use crate::base::{Name, Origin, ThingId, Value, Vec2};
use crate::content::Entry;
use crate::sim::dispatch::{Acting, Outcome, Step};
use crate::sim::rules::projectiles::Aim;
use crate::sim::{Arguments, Effect, Function, Reply, Sim, This};
use crate::vocabulary::{Hook, Spot, Verb};

/// An effect has failed, and has reported its own error.
const EFFECT_FAILED: &str = "failed";

/// One run through a list of `effects`.
#[derive(Clone, Copy)]
pub(in crate::sim) struct Pass {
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

/// Says whether all went well. A line that fails is reported, and ends the pass.
pub(in crate::sim) fn run_entries(sim: &mut Sim, entries: &[Entry], pass: Pass) -> bool {
    for entry in entries {
        let runs = if entry.verb.needs_victim() {
            pass.victim.is_some_and(|id| sim.world.exists(id))
        } else {
            pass.first
        };
        if !runs {
            continue;
        }
        if !sim.count_work(|_| Some(entry.origin.clone())) {
            return false;
        }
        match run_entry(sim, entry, pass, Some(&entry.origin)) {
            Ok(Reply::Refused(EFFECT_FAILED)) => return false,
            Ok(_) => {}
            Err(message) => {
                sim.report(entry.origin.clone(), message);
                return false;
            }
        }
    }
    true
}

pub(in crate::sim) fn run_entry(
    sim: &mut Sim,
    entry: &Entry,
    pass: Pass,
    origin: Option<&Origin>,
) -> Result<Reply, String> {
    let asked = if entry.verb.needs_victim() { pass.victim } else { pass.who.or(pass.victim) };
    if !passes_tags(sim, asked, entry) || !sim.wins(entry.chance) {
        return Ok(Reply::Nil);
    }
    if let Verb::SetTiles { .. } = entry.verb {
        return run_verb(sim, &entry.verb, sim.acting().thing, pass.scale, origin);
    }
    let (Verb::Shoot { at, .. }, Some(shooter)) = (&entry.verb, sim.acting().thing) else {
        return run_verb(sim, &entry.verb, pass.victim, pass.scale, origin);
    };
    // In a line it is the firing thing that shoots: at the victim, or as if it faced right.
    let course = entry.verb.course();
    let aim = match at.or(pass.victim.filter(|_| course.is_none()).map(Spot::Thing)) {
        Some(spot) => Aim::At(spot),
        None => Aim::Along(course.unwrap_or(Vec2::new(1.0, 0.0)).turned(sim.world.facing(shooter))),
    };
    shoot(sim, shooter, &entry.verb, aim, origin)
}

pub(in crate::sim) fn passes_tags<V>(sim: &Sim, asked: Option<ThingId>, line: &Entry<V>) -> bool {
    let has = |tags: &[Name]| asked.is_some_and(|id| sim.world.has_any_tag(id, tags));
    (line.if_tag.is_empty() || has(&line.if_tag)) && !has(&line.unless_tag)
}

pub(super) fn run_effect(
    sim: &mut Sim,
    victim: ThingId,
    name: &Name,
    params: &Value,
    scale: f64,
) -> Result<Reply, String> {
    let (def, version) = sim.definition("effect", name, |content| &content.effects)?;
    let outer = sim.acting();
    let acting = Acting { thing: outer.thing.or(Some(victim)), version: Some(version), ..outer };
    let run = |sim: &mut Sim| {
        let script = def.script.as_ref().filter(|script| script.hooks.has(Hook::ApplyEffect));
        run_entries(sim, &def.effects, Pass::only(victim, scale))
            && script.is_none_or(|script| {
                let kept = def
                    .params
                    .entries()
                    .iter()
                    .filter(|(key, _)| params.entries().iter().all(|(given, _)| given != key));
                let params = Value::table(kept.chain(params.entries()).cloned());
                let this = This::Effect(&Effect { name: name.clone(), params, source: acting.source });
                let function = Function::Hook(Hook::ApplyEffect);
                sim.run_script(script, function, this, Arguments::Thing(Some(victim)), acting)
                    != Outcome::Failed
            })
    };
    let went_well = sim.link(Step::Effect, acting, |_| def.origin.clone(), run);
    Ok(if went_well == Some(true) { Reply::Nil } else { Reply::Refused(EFFECT_FAILED) })
}
