//! Properties of movement, sensors, speed and `scatter`, checked with geometry of their own.

use proptest::prelude::*;
use trapline::{Action, EventKind, Game, Shape, ThingId, Value, Vec2};

use crate::support::{game, seeded};

const THINGS: &str = r#"
[actor.player]
[obstacle.rock]
[trap.wire]
charges = "infinite"
sends = "crossed"
[projectile.dart]
[status.hex]
stacking = "stack"
modifiers = { speed = { add = 0.1, mul = 0.7 } }
"#;
const SIDE: usize = 10;
const TOLERANCE: f64 = 1e-3;

fn level(tiles: &[char], rest: &str) -> String {
    let map: String = tiles.chunks(SIDE).flat_map(|row| row.iter().chain(&['\n'])).collect();
    format!("{THINGS}\n[level.main]\nmap = '''\n{map}'''\n{rest}")
}

fn tiles() -> impl Strategy<Value = Vec<char>> {
    prop::collection::vec(prop_oneof![12 => Just('.'), 2 => Just('#'), 1 => Just('~')], SIDE * SIDE)
}

fn point() -> impl Strategy<Value = Vec2> {
    (0.3..4.7, 0.3..4.7).prop_map(|(x, y)| Vec2::new(x, y))
}

fn speed() -> impl Strategy<Value = f64> {
    prop_oneof![1.0..10.0, 10.0..300.0, 300.0..90_000.0]
}

/// A `radius` or a `size`, as a placement's key.
fn body() -> impl Strategy<Value = (&'static str, Value)> {
    prop_oneof![
        (0.05..0.4).prop_map(|radius: f64| ("radius", radius.into())),
        (0.05..0.8, 0.05..0.8).prop_map(|(w, h): (f64, f64)| ("size", Value::list([w, h]))),
    ]
}

fn spawn(game: &mut Game, name: &str, at: Vec2, keys: &[(&'static str, Value)]) -> ThingId {
    game.act(Action::Spawn { name: name.into(), at, options: Value::table(keys.iter().cloned()) }).unwrap();
    game.things().last().unwrap().id()
}

fn verb(game: &mut Game, target: ThingId, keys: &[(&'static str, Value)]) {
    game.act(Action::Verb { target: Some(target), entry: Value::table(keys.iter().cloned()) }).unwrap();
}

fn outline(game: &Game, id: ThingId) -> (Shape, Vec2) {
    game.thing(id).map(|thing| (thing.body(), thing.position())).unwrap()
}

/// The distance between two bodies, negative where they overlap.
fn gap((a, from): (Shape, Vec2), (b, to): (Shape, Vec2)) -> f64 {
    let parts = |shape: Shape| match shape {
        Shape::Circle(radius) => (Vec2::ZERO, radius),
        _ => (shape.size() * 0.5, 0.0),
    };
    let (half, round) = (parts(a).0 + parts(b).0, parts(a).1 + parts(b).1);
    let (x, y) = ((to.x - from.x).abs() - half.x, (to.y - from.y).abs() - half.y);
    x.max(0.0).hypot(y.max(0.0)) + x.max(y).min(0.0) - round
}

/// The tiles of those kinds, with the wall round the map.
fn squares(tiles: &[char], kinds: &str) -> Vec<(Shape, Vec2)> {
    let side = SIDE as i32;
    let tile =
        |x: i32, y: i32| if x.min(y) < 0 || x.max(y) >= side { '#' } else { tiles[(y * side + x) as usize] };
    (-1..=side)
        .flat_map(|y| (-1..=side).map(move |x| (x, y)))
        .filter(|&(x, y)| kinds.contains(tile(x, y)))
        .map(|(x, y)| {
            (Shape::Box(Vec2::new(0.5, 0.5)), Vec2::new(f64::from(x) + 0.5, f64::from(y) + 0.5) * 0.5)
        })
        .collect()
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn no_actor_ends_inside_a_solid_a_wall_or_water(
        tiles in tiles(),
        rocks in prop::collection::vec((point(), body(), prop::option::weighted(0.4, (speed(), point()))), 0..6),
        (start, speed) in (point(), speed()),
        moves in prop::collection::vec((0..4, point()), 1..12),
    ) {
        let mut game = game(&level(&tiles, ""), 1);
        let thing = spawn(&mut game, "player", start, &[("speed", speed.into())]);
        let mut solids = Vec::new();
        for (at, body, rolls) in rocks {
            let thing = spawn(&mut game, "rock", at, &[body, ("speed", rolls.map(|(speed, _)| speed).into())]);
            if let Some((_, to)) = rolls { game.steer(thing, to - at); }
            solids.push(thing);
        }
        let barriers = squares(&tiles, "#~");
        for (what, to) in moves {
            match what {
                0 => game.steer(thing, to - Vec2::new(2.5, 2.5)),
                1 => game.act(Action::WalkTo { thing, to }).unwrap(),
                2 => game.act(Action::Teleport { thing, to }).unwrap(),
                _ => verb(&mut game, thing, &[("knockback", (to.x * to.y).into())]),
            }
            for _ in 0..8 {
                game.step();
                let actor = outline(&game, thing);
                for other in solids.iter().map(|&id| outline(&game, id)).chain(barriers.iter().copied()) {
                    assert!(gap(actor, other) > -TOLERANCE, "tick {}: {actor:?} is in {other:?}", game.tick());
                }
                assert!([actor.1.x, actor.1.y].iter().all(|n| (0.0..5.0).contains(n)));
            }
        }
    }

    #[test]
    fn nothing_passes_a_wall(
        name in prop::sample::select(&["player", "rock", "dart"][..]),
        (start, body, speed) in (point(), body(), speed()),
        shover in prop::option::of(speed()),
        turns in prop::collection::vec(point(), 1..8),
    ) {
        // A wall that runs corner to corner, whose tiles only touch at their corners.
        let tiles: Vec<char> = (0..SIDE * SIDE).map(|at| if at / SIDE == at % SIDE { '#' } else { '.' }).collect();
        let mut game = game(&level(&tiles, ""), 1);
        let start = Vec2::new(0.5 + start.x / 5.0, 3.5 + start.y / 5.0);
        let thing = spawn(&mut game, name, start, &[body, ("speed", speed.into())]);
        if let Some(speed) = shover.filter(|_| name == "player") {
            let rock = spawn(&mut game, "rock", Vec2::new(0.25, 4.75), &[("speed", speed.into())]);
            game.steer(rock, [1.0, -1.0]);
        }
        for to in turns {
            game.steer(thing, to - start);
            for _ in 0..10 {
                game.step();
                let at = game.thing(thing).map_or(start, |thing| thing.position());
                assert!(at.x < at.y && at.x > 0.0 && at.y < 5.0, "tick {}: {at:?}", game.tick());
            }
        }
    }

    #[test]
    fn a_sensor_fires_if_and_only_if_the_two_meet(
        bodies in [body(), body()],
        paths in [(point(), point()), (point(), point())],
        ticks in 1..4u32,
    ) {
        let mut game = game(&format!("{THINGS}\n[level.main]"), 1);
        let ids = [0, 1].map(|n| {
            let (from, to) = paths[n];
            let speed = ("speed", ((to - from).length() * 60.0 / f64::from(ticks)).into());
            let thing = spawn(&mut game, ["player", "wire"][n], from, &[bodies[n].clone(), speed]);
            game.steer(thing, to - from);
            thing
        });
        let at = |n: usize, share: f64| (outline(&game, ids[n]).0, paths[n].0 + (paths[n].1 - paths[n].0) * share);
        let least = (0..=2000).map(|n| f64::from(n) / 2000.0).map(|t| gap(at(0, t), at(1, t))).fold(f64::MAX, f64::min);
        prop_assume!(least.abs() > 0.01);
        (0..ticks).for_each(|_| game.step());
        let fired = game.drain_events().filter(|event| matches!(event.kind, EventKind::Triggered { .. })).count();
        assert_eq!(fired, usize::from(least < 0.0), "they come within {least}");
    }

    #[test]
    fn speed_returns_to_its_base_bit_for_bit(
        base in 0.001..1000.0f64,
        changes in prop::collection::vec((0..5, 0.0..3.0f64, 1..20u32, 0..3u32), 1..25),
    ) {
        let mut game = game(&format!("{THINGS}\n[level.main]"), 1);
        let player = spawn(&mut game, "player", Vec2::ZERO, &[("speed", base.into())]);
        for (what, factor, ticks, key) in changes {
            let (scale, lasting) = (("scale_speed", Value::from(factor)), ("duration", Value::from(f64::from(ticks) / 60.0)));
            let key = Value::from(format!("key{key}").as_str());
            match what {
                0 => verb(&mut game, player, &[scale, lasting]),
                1 => verb(&mut game, player, &[scale, lasting, ("key", key)]),
                2 => verb(&mut game, player, &[("remove_status", key)]),
                3 => verb(&mut game, player, &[("apply_status", "hex".into()), lasting]),
                _ => {
                    let zone = [("while_inside", Value::list([Value::table([scale])])), ("lifetime", lasting.1)];
                    spawn(&mut game, "wire", Vec2::ZERO, &zone);
                }
            }
            game.step();
        }
        (0..20).for_each(|_| game.step());
        assert_eq!(game.thing(player).unwrap().speed().to_bits(), base.to_bits());
    }

    #[test]
    fn scatter_never_overlaps(tiles in tiles(), seed: u64, size in 0.1..1.2, radius in 0.1..0.6, margin in 0..2u32) {
        let rest = format!(
            "place = [{{ thing = 'player', at = [2.4, 2.6] }}]\nscatter = [{{ thing = 'rock', count = [2, 20], size = [{size}, 0.5], \
             water_margin = {margin} }}, {{ thing = 'wire', count = 30, radius = {radius} }}]"
        );
        let game = game(&level(&tiles, &rest), seed);
        let things: Vec<_> = game.things().map(|thing| outline(&game, thing.id())).collect();
        for (n, thing) in game.things().enumerate().skip(1) {
            for &other in things[..n].iter().chain(&squares(&tiles, "#~")) {
                assert!(gap(things[n], other) > -TOLERANCE, "{:?} overlaps {other:?}", things[n]);
            }
            for (_, water) in squares(&tiles, "~").into_iter().filter(|_| thing.name() == "rock") {
                let apart = water - thing.position();
                assert!(apart.x.abs().max(apart.y.abs()) > f64::from(margin) * 0.5);
            }
        }
    }
}
