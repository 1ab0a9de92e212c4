//! Which of those near a firing or an action it catches.

use crate::base::{Name, ThingId, Vec2};
use crate::content::Region;
use crate::sim::World;

/// The keys by which a thing or an action picks its victims.
pub(in crate::sim) struct Filter<'a> {
    pub targets: &'a [Name],
    pub ignores: &'a [Name],
    pub area: Option<&'a Region>,
    pub in_sight: bool,
}

impl Filter<'_> {
    /// Those of `candidates` that `id` catches, nearest first. `met` is whoever set it off.
    pub fn apply(
        &self,
        world: &World,
        id: ThingId,
        candidates: Vec<ThingId>,
        met: Option<ThingId>,
    ) -> Vec<ThingId> {
        let here = world.position(id).unwrap_or_default();
        let is_target = |&victim: &ThingId| {
            victim != id
                && world.is_alive(victim)
                && world.has_any_tag(victim, self.targets)
                && !world.has_any_tag(victim, self.ignores)
        };
        let reaches = |victim: ThingId, (from, to): (Vec2, Vec2)| {
            self.area.is_none_or(|area| world.covers((id, from), area, (victim, to)))
                && (!self.in_sight || world.is_clear(from, to, |other| other == id || other == victim))
        };
        let distance_if_caught = |victim: ThingId| {
            let at = world.position(victim)?;
            // One who is fast may be out of it again by the end of the tick.
            let as_they_met = || world.where_met(id).zip(world.where_met(victim));
            let is_caught = reaches(victim, (here, at))
                || (met == Some(victim) && as_they_met().is_some_and(|places| reaches(victim, places)));
            is_caught.then(|| ((at - here).length(), victim))
        };
        let mut victims =
            Vec::from_iter(candidates.into_iter().filter(is_target).filter_map(distance_if_caught));
        victims.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        victims.into_iter().map(|(_, victim)| victim).collect()
    }
}
