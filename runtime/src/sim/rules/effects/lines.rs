//! Running a list of `effects`, and an `[effect.NAME]`.

use std::sync::Arc;

use super::verbs::{run_verb, shoot};
use crate::base::{Name, Origin, ThingId, Value, Vec2};
use crate::content::Entry;
use crate::sim::dispatch::{Acting, ChainStep, Outcome};
use crate::sim::rules::ground;
use crate::sim::rules::projectiles::Aim;
use crate::sim::world::Def;
use crate::sim::{Arguments, Effect, Function, Owner, Reply, Sim, This, Version};
use crate::vocabulary::{Hook, Spot, Verb};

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

/// Whose `effects` they are.
pub(in crate::sim) enum List {
    /// Of a thing or a status.
    Own(Owner),
    /// With the `params` of this use.
    Effect { name: Name, params: Value, is_action: bool },
}

/// An effect that has been deleted is looked for in `version`.
pub(in crate::sim) fn entries(sim: &Sim, list: &List, version: Option<Version>) -> Option<Arc<[Entry]>> {
    match list {
        &List::Own(Owner::Thing(id)) => Some(sim.world.get::<Def>(id)?.effects.clone()),
        &List::Own(Owner::Status(which)) => {
            sim.world.with_status(which, |status| Some(status.def.as_ref()?.effects.clone()))?
        }
        List::Own(Owner::World) => None,
        List::Effect { name, is_action, .. } => {
            Some(sim.world.find_effect(version, name, *is_action)?.0.effects.clone())
        }
    }
}

/// Runs the list for each victim, or once for nobody, and says whether all went well.
pub(in crate::sim) fn run_on_each(
    sim: &mut Sim,
    list: &List,
    who: Option<ThingId>,
    victims: &[ThingId],
) -> bool {
    let mut first = true;
    for &victim in victims {
        if !sim.world.exists(victim) {
            continue;
        }
        if let &List::Own(Owner::Thing(id)) = list {
            sim.world.move_surface_to((id, victim));
        }
        let pass = Pass { victim: Some(victim), who, first: std::mem::take(&mut first), scale: 1.0 };
        if !run_list(sim, list, 0, pass) {
            return false;
        }
    }
    !first || run_list(sim, list, 0, Pass { victim: None, who, first, scale: 1.0 })
}

/// Runs the lines from number `from` on, and then `apply_effect`, and says whether all went well.
/// A line that fails is reported, and ends the pass.
pub(in crate::sim) fn run_list(sim: &mut Sim, list: &List, from: usize, pass: Pass) -> bool {
    let Some(entries) = entries(sim, list, sim.acting().version) else { return true };
    let action = if let List::Effect { name, is_action: true, .. } = list { Some(name) } else { None };
    for (line, entry) in entries.iter().enumerate().skip(from) {
        if let Verb::Wait { duration } = entry.verb {
            if !applies(sim, pass.victim.or(pass.who), entry) {
                continue;
            }
            let delay = sim.roll_span(duration);
            return sim
                .put_off_lines(list, line + 1, pass, delay)
                .map_err(|cause| sim.report(entry.origin.clone(), cause))
                .is_ok();
        }
        // In an action a bare shot is the doer's, whoever the victims are.
        let is_doers = action.is_some() && entry.verb.is_bare_shot();
        let pass = if is_doers { Pass { victim: pass.who, ..pass } } else { pass };
        let runs = if entry.verb.needs_victim() && !is_doers {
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
        match run_entry(sim, entry, (pass, action), Some(&entry.origin)) {
            Ok(Reply::Failed) => return false,
            Ok(_) => {}
            Err(message) => {
                sim.report(entry.origin.clone(), message);
                return false;
            }
        }
    }
    // A victim that a line has just removed is still told; one that went during a wait is not.
    pass.victim
        .filter(|&victim| from == 0 || sim.world.exists(victim))
        .is_none_or(|victim| apply_effect(sim, list, victim) != Outcome::Failed)
}

fn apply_effect(sim: &mut Sim, list: &List, victim: ThingId) -> Outcome {
    let (name, params, is_action) = match list {
        &List::Own(Owner::Status(which)) if !sim.world.status_lasts(which) => return Outcome::Done,
        &List::Own(owner) => return sim.call(owner, Hook::ApplyEffect, Arguments::Thing(Some(victim))),
        List::Effect { name, params, is_action } => (name, params, *is_action),
    };
    let Some((def, _)) = sim.world.find_effect(sim.acting().version, name, is_action) else {
        return Outcome::Done;
    };
    let Some(script) = def.script.clone().filter(|script| script.hooks.has(Hook::ApplyEffect)) else {
        return Outcome::Done;
    };
    let kept =
        def.params.entries().iter().filter(|(key, _)| params.entries().iter().all(|(given, _)| given != key));
    let effect = Effect {
        name: name.clone(),
        params: Value::table(kept.chain(params.entries()).cloned()),
        source: sim.acting().source,
        is_action,
    };
    sim.run_script(
        &script,
        Function::Hook(Hook::ApplyEffect),
        This::Effect(&effect),
        Arguments::Thing(Some(victim)),
        sim.acting(),
    )
}

/// `action` is the one whose line it is, if any.
pub(in crate::sim) fn run_entry(
    sim: &mut Sim,
    entry: &Entry,
    (pass, action): (Pass, Option<&Name>),
    origin: Option<&Origin>,
) -> Result<Reply, String> {
    let asked = if entry.verb.needs_victim() { pass.victim } else { pass.who.or(pass.victim) };
    if !applies(sim, asked, entry) {
        return Ok(Reply::Nil);
    }
    // Most verbs work on the victim. These three are the firing thing's own.
    match (&entry.verb, sim.acting().thing) {
        (Verb::SetTiles { name, only }, Some(own)) => {
            ground::set_tiles(sim, (own, action), name, only.as_deref(), origin).map(|()| Reply::Nil)
        }
        (Verb::Sound { .. }, Some(own)) => run_verb(sim, &entry.verb, Some(own), pass.scale, origin),
        (&Verb::Shoot { at, .. }, Some(own)) => {
            let aim = aim_of_line(sim, own, (at, entry.verb.course()), pass.victim);
            shoot(sim, own, &entry.verb, aim, origin)
        }
        _ => run_verb(sim, &entry.verb, pass.victim, pass.scale, origin),
    }
}

/// At the victim, unless the line gives a mark, or a course as if the shooter faced right.
fn aim_of_line(
    sim: &Sim,
    shooter: ThingId,
    (at, course): (Option<Spot>, Option<Vec2>),
    victim: Option<ThingId>,
) -> Aim {
    match at.or(victim.filter(|_| course.is_none()).map(Spot::Thing)) {
        Some(Spot::Thing(mark)) if mark == shooter && at.is_none() && sim.world.is_doer(shooter) => {
            Aim::Along(sim.world.line_of_fire(shooter))
        }
        Some(spot) => Aim::At(spot),
        None => Aim::Along(course.unwrap_or(Vec2::new(1.0, 0.0)).turned(sim.world.facing(shooter))),
    }
}

/// It rolls the line's `chance`.
fn applies(sim: &mut Sim, asked: Option<ThingId>, entry: &Entry) -> bool {
    passes_tags(sim, asked, entry) && sim.wins(entry.chance)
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
    let list = List::Effect { name: name.clone(), params: params.clone(), is_action: false };
    let run = |sim: &mut Sim| run_list(sim, &list, 0, Pass::only(victim, scale));
    let went_well = sim.link(ChainStep::Effect, acting, |_| def.origin.clone(), run);
    Ok(if went_well == Some(true) { Reply::Nil } else { Reply::Failed })
}
