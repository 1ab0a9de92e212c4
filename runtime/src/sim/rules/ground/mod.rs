//! Changing the map in play, and the kinds of tile that act.

use crate::base::{Name, Origin, Rect, ThingId, Vec2, unknown};
use crate::content::{Tile, TileDef, TileKind};
use crate::sim::rules::lifecycle;
use crate::sim::world::Provenance;
use crate::sim::{EventKind, Sim, Version};

/// Tiles that are looked at for one piece of a chain's work.
const TILES_A_PIECE: usize = 64;

fn kind_named(sim: &Sim, name: &str) -> Result<(TileKind, Version), String> {
    sim.world.tile_kind(name, sim.acting().version).ok_or_else(|| {
        let own = sim.world.content().tiles.keys().map(Name::as_str);
        unknown("tile", name, own.chain(Tile::ALL.map(|tile| tile.as_str())))
    })
}

/// Says whether it changed.
pub(in crate::sim) fn set_tile(sim: &mut Sim, tile: [i64; 2], name: &str) -> Result<bool, String> {
    let (kind, version) = kind_named(sim, name)?;
    if sim.world.terrain().map.is_none() {
        return Err(
            "`set_tile`: an endless floor has no tiles to change; play on a level with a `map`".into()
        );
    }
    Ok(change(sim, tile, &kind, version))
}

/// The tiles whose centres are in a thing's `area`, or else the one under it. In an `action` the area is that one's.
pub(in crate::sim) fn set_tiles(
    sim: &mut Sim,
    (id, action): (ThingId, Option<&Name>),
    name: &str,
    only: Option<&[Name]>,
    origin: Option<&Origin>,
) -> Result<(), String> {
    let (kind, version) = kind_named(sim, name)?;
    let Some((def, at)) = sim.world.def(id).zip(sim.world.position(id)) else { return Ok(()) };
    let (area, in_sight) = match action.and_then(|action| sim.world.action_def(id, action)) {
        Some(action) => (action.area.clone(), action.in_sight),
        None => (def.region(), def.in_sight),
    };
    let bounds = area.as_ref().map_or(Rect { min: at, max: at }, |area| area.bounds.bounds(at));
    let area = area.map(|area| sim.world.point_test(id, area));
    // All are picked before any changes, so that a wall that goes does not bring those behind it in sight.
    let mut picked = Vec::new();
    for (nth, tile) in sim.world.terrain().tiles_under(bounds, 0).enumerate() {
        if nth % TILES_A_PIECE == 0 && !sim.count_work(|_| origin.cloned()) {
            return Ok(());
        }
        let terrain = sim.world.terrain();
        let centre = terrain.centre(tile);
        let within = area.as_ref().is_none_or(|holds| holds(centre));
        if within
            && only.is_none_or(|only| terrain.kind(tile).has_any_tag(only))
            && (!in_sight || terrain.in_sight(at, centre))
        {
            picked.push(tile);
        }
    }
    for tile in picked {
        if change(sim, tile, &kind, version) && !sim.count_work(|_| origin.cloned()) {
            break;
        }
    }
    Ok(())
}

fn change(sim: &mut Sim, tile @ [column, row]: [i64; 2], kind: &TileKind, version: Version) -> bool {
    let Some(was) = sim.world.set_tile(tile, kind, version) else { return false };
    let (at, source) = (sim.world.terrain().centre(tile), sim.acting().source);
    sim.record(EventKind::TileChanged {
        column,
        row,
        name: kind.name().into(),
        was: was.name().into(),
        at,
        source,
    });
    if let Some(id) = kind.own().and_then(|def| lay_surface(sim, def, at)) {
        lifecycle::announce(sim, id);
    }
    true
}

/// Gives each kind on the map that acts its surface, without `on_spawn`.
pub(in crate::sim) fn lay_surfaces(sim: &mut Sim) {
    let palette = sim.world.terrain().map.iter().flat_map(|map| map.palette().to_vec());
    for def in palette.collect::<Vec<_>>() {
        lay_surface(sim, &def, Vec2::ZERO);
    }
}

/// The surface, if it is new.
fn lay_surface(sim: &mut Sim, def: &TileDef, at: Vec2) -> Option<ThingId> {
    let name = &def.surface.name;
    let (_, version) = sim.world.tile_kind(name, sim.acting().version)?;
    if !def.acts() || sim.world.surface(name).is_some() {
        return None;
    }
    let laid = sim.world.spawn((def.surface.clone(), version), at, Some(Provenance::Surface), (None, 0));
    let id = laid.map_err(|message| sim.report(def.surface.origin.clone(), message)).ok()?;
    sim.world.set_surface(name.clone(), id);
    Some(id)
}
