//! `shoot`: one shot, or a fan of them.

use crate::base::{Name, Origin, ThingId, Value, Vec2};
use crate::sim::rules::{health, lifecycle, movement};
use crate::sim::world::{Flight, Intent};
use crate::sim::{Reply, Sim};
use crate::vocabulary::Spot;

pub(in crate::sim) enum Aim {
    At(Spot),
    /// Of length 1.
    Along(Vec2),
}

pub(in crate::sim) struct Shots<'a> {
    pub name: &'a Name,
    pub aim: Aim,
    pub range: Option<f64>,
    /// With one, the reply is a list.
    pub count: Option<u64>,
    pub spread: Option<f64>,
    pub keys: Option<&'a Value>,
}

pub(in crate::sim) fn shoot(
    sim: &mut Sim,
    shooter: ThingId,
    shots: &Shots,
    origin: Option<&Origin>,
) -> Result<Reply, String> {
    let (name, Some(from)) = (shots.name, sim.world.position(shooter)) else { return Ok(Reply::Nil) };
    let (def, _) = sim.definition("projectile", name, |content| &content.things)?;
    if !def.traits.flies {
        let kind = def.kind.as_str();
        return Err(format!("only a projectile can be shot, and this is [{kind}.{name}]; spawn it instead"));
    }
    let (line, mark) = match shots.aim {
        Aim::At(spot) => (sim.world.locate(spot).ok_or("what it is shot at has long gone")?, Some(spot)),
        Aim::Along(direction) => (direction, None),
    };
    let (count, spread) = (shots.count.unwrap_or(1), shots.spread.unwrap_or(0.0));
    let mut made = Vec::new();
    for turn in (0..count).map(|nth| turn_of(nth as f64, count as f64, spread)) {
        let id = lifecycle::spawn_named(sim, name, from, shots.keys, origin)?;
        let earner = health::earner_through(sim, shooter);
        sim.world.set_source(id, shooter, earner);
        let Some(flight) = sim.world.get_mut::<Flight>(id) else { continue };
        let range = shots.range.unwrap_or(flight.range);
        let to = match mark {
            Some(_) if turn == 0.0 => line,
            Some(_) => from + (line - from).turned(turn),
            None => from + line.turned(turn) * range,
        };
        flight.shooter = Some(shooter);
        flight.passes.push(shooter);
        flight.mark = if let Some(Spot::Thing(mark)) = mark { Some(mark) } else { None };
        flight.range = range.max((to - from).length());
        movement::steer(sim, id, Intent::To(to), origin);
        lifecycle::announce(sim, id);
        made.push(id);
        if made.len() as u64 != count && !sim.count_work(|_| origin.cloned()) {
            break;
        }
    }
    Ok(if shots.count.is_some() { Reply::of(Value::list(made)) } else { Reply::of(made.pop()) })
}

/// The degrees by which one shot of a fan is turned from its aim.
fn turn_of(nth: f64, count: f64, spread: f64) -> f64 {
    match (spread, count) {
        (360.0, _) => 360.0 * nth / count,
        (_, 1.0) => 0.0,
        _ => spread * (nth / (count - 1.0) - 0.5),
    }
}
