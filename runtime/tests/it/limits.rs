use std::collections::BTreeMap;

use trapline::limits::*;

use crate::source;

macro_rules! by_name {
    ($($limit:ident)*) => { BTreeMap::from([$((stringify!($limit).to_string(), $limit as f64)),*]) };
}

#[test]
fn the_manual_gives_every_limit_its_value() {
    let limits = by_name! {
        TEXT_FILE_BYTES ASSET_FILE_BYTES IMAGE_SIDE MAP_SIDE LAYER_TILES TILESET_TILES EXTENDS_DEPTH FRAMES
        TILE_KINDS PATH_COST FLOOD_TILES POLYGON_POINTS SPIN SHOTS WALKER_TILES PATH_POINTS
        THINGS STATUSES TIMERS TIMERS_OF_ONE POPUPS COORDINATE SIZE SPEED AMOUNT DURATION_TICKS STATE_VALUES
        DATA_DEPTH INSTRUCTIONS RUNAWAYS LUA_MEMORY_BYTES CHAIN_ROUNDS CHAIN_DEPTH CHAIN_WORK
        PRINTS JUDGED_LABELS NAME_BYTES CONTACTS REST_TICKS TIMER_DATA_BYTES SWEEP_TICKS
        HUD_ITEMS SCREENS CHOICES SHOWN_BYTES FACTOR
    };
    for item in source::items("base/limits.rs") {
        if let syn::Item::Const(limit) = item {
            assert!(limits.contains_key(&limit.ident.to_string()), "add {} to the list above", limit.ident);
        }
    }

    let page = std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/limits.md")).unwrap();
    let row = |line: &str| {
        let [_, _, limit, _, constant, _] = line.split('|').map(str::trim).collect::<Vec<_>>()[..] else {
            return None;
        };
        Some((constant.strip_prefix('`')?.trim_end_matches('`').to_string(), figure(limit)))
    };
    assert_eq!(page.lines().filter_map(row).collect::<BTreeMap<_, _>>(), limits);
}

fn figure(text: &str) -> f64 {
    let (number, unit) = text.split_once(' ').unwrap_or((text, ""));
    let unit = match unit {
        "" => 1.0,
        "MiB" => f64::from(1 << 20),
        "days" => f64::from(24 * 3600 * trapline::TICKS_PER_SECOND),
        other => panic!("unknown unit `{other}`"),
    };
    number.replace(',', "").parse::<f64>().unwrap() * unit
}
