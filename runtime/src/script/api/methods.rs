//! The answer to each method of the vocabulary.

use super::fields::Object;
use super::{Answer, unknown_timer};
use crate::base::{Origin, Value};
use crate::sim::rules::{levels, movement, queries};
use crate::sim::{Command, Owner, PathRequest, Search, Sim, Until, World};
use crate::vocabulary::Method;

/// `line` says where the call stands.
pub(super) fn answer(
    sim: &mut Sim,
    this: &impl Object,
    method: Method,
    line: impl Fn() -> Option<Origin>,
) -> Result<Answer, String> {
    method.labels(|how, name| sim.check_label(how, name, &line));
    if let Method::After { .. } | Method::SetModifier { .. } = method {
        sim.check_not_gone(this.owner(), method.name(), &line);
    }
    let world = &mut sim.world;
    Ok(match (method, this.owner()) {
        (Method::Stat { name }, Owner::Thing(id)) => Answer::number(world.stat(id, &name)),
        (Method::HasTag { tag } | Method::IncomingHasTag { tag }, _) => Answer::of(this.has_tag(world, &tag)),
        (Method::Status { name }, Owner::Thing(id)) => {
            world.status(id, &name).map_or(Answer::NIL, Answer::Status)
        }
        (Method::Statuses {}, Owner::Thing(id)) => Answer::Statuses(world.statuses(id)),
        (Method::Count { resource }, Owner::Thing(id)) => Answer::number(world.count(id, &resource)),
        (Method::Resources {}, Owner::Thing(id)) => Answer::of(Value::table(
            world.resources(id).into_iter().map(|(name, count)| (name, Value::number(count))),
        )),
        (Method::Play { clip }, Owner::Thing(id)) => {
            Answer::seconds(world.play(id, &clip).map_err(|cause| format!("`play`: {cause}"))?)
        }
        (Method::Occupants {}, Owner::Thing(id)) => Answer::Things(world.occupants(id)),
        (Method::DistanceTo { point }, Owner::Thing(id)) => {
            Answer::of(world.position(id).zip(world.locate(point)).map(|(a, b)| (a - b).length()))
        }
        (Method::AngleTo { point }, Owner::Thing(id)) => Answer::number(movement::angle_to(world, id, point)),
        (Method::Face { point }, Owner::Thing(id)) => {
            let degrees = movement::angle_to(world, id, point);
            movement::turn(sim, id, degrees);
            Answer::NIL
        }
        (Method::Raycast { from, to, angle, range, tag }, _) => {
            Answer::of(queries::raycast(world, from, (to, angle, range), tag.as_ref())?)
        }
        (Method::EndStatus {}, Owner::Status(status)) => {
            sim.perform(Command::EndStatus(status), line(), None)?.into()
        }
        (Method::SetModifier { stat, modifier }, Owner::Status(status)) => {
            world.edit_status(status, |status| match modifier {
                Some(modifier) => status.own.insert(stat, modifier),
                None => status.own.remove(&stat),
            });
            Answer::NIL
        }
        (Method::After { duration, name, data }, owner) => {
            check_function(world, owner, &name).map_err(|cause| format!("`after`: {cause}"))?;
            let delay = sim.roll_span(duration);
            sim.world.after(owner, delay, name, data.unwrap_or_default())?;
            Answer::NIL
        }
        (Method::Cancel { name }, owner) => {
            sim.cancel(owner, &name);
            Answer::NIL
        }
        (Method::Wait { duration }, _) => {
            Answer::Wait(Until { delay: Some(sim.roll_span(duration)), signal: None })
        }
        (Method::WaitFor { signal, timeout }, _) => {
            Answer::Wait(Until { delay: timeout.map(|timeout| sim.roll_span(timeout)), signal: Some(signal) })
        }
        (Method::Find { near, radius, size, tag, in_sight }, _) => Answer::Things(world.find(&Search {
            near,
            radius,
            size,
            tag: tag.as_deref(),
            in_sight: in_sight == Some(true),
        })),
        (Method::Tile { column, row }, _) => Answer::of(world.terrain().kind([column, row]).name()),
        (Method::TileHasTag { column, row, tag }, _) => {
            Answer::of(world.terrain().kind([column, row]).has_tag(&tag))
        }
        (Method::Flood { from, steps }, _) => Answer::of(queries::flood(world, from, steps)?),
        (Method::Object { id }, _) => Answer::of(id.and_then(|id| world.object(id))),
        (Method::Path { from, to, within, avoid, .. }, _) => {
            let request = PathRequest {
                to,
                within: within.unwrap_or(0.0),
                follow: false,
                avoid: avoid.unwrap_or_default(),
            };
            world.path(from, &request)?.map_or(Answer::NIL, Answer::Points)
        }
        (Method::Definition { name }, _) => {
            Answer::ReadOnly(world.content().keys_in_force(&name).cloned().unwrap_or_default())
        }
        (Method::CanPlace { name, at }, _) => {
            let (def, _) = sim.definition("thing", &name, |content| &content.things)?;
            Answer::of(sim.world.has_room(def.body, at))
        }
        (Method::FreeSpot { near, min, max }, _) => {
            let near = near.and_then(|near| world.locate(near));
            levels::free_spot(sim, near, min, max).map_or(Answer::NIL, Answer::Point)
        }
        (method, owner) => return Err(format!("{method:?} has no answer for {owner:?}")),
    })
}

/// The answer, if it needs no world and so can be had at the top level of a file.
pub(super) fn answer_alone(method: &Method) -> Option<Answer> {
    if let Method::Seconds { duration } = method { Some(Answer::seconds(*duration)) } else { None }
}

/// A wrong name fails now, in the line that has it, and not when the timer is due.
fn check_function(world: &World, owner: Owner, name: &str) -> Result<(), String> {
    if !world.lasts(owner) {
        return Ok(());
    }
    let script =
        world.script_of(owner).ok_or_else(|| format!("it has no script in which to call `{name}`"))?;
    let functions = script.facts.functions.iter().map(|(name, _)| name.as_str());
    script.facts.function(name).map(drop).ok_or_else(|| unknown_timer(name, functions))
}
