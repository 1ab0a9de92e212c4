use std::sync::Arc;

use super::{NoLua, build, load, meaning, png, project};
use crate::base::{Origin, Shape, Value, Vec2};
use crate::content::{Content, Tile, Written};
use crate::vocabulary::{Amount, Modifier, Span, Verb};

#[test]
fn kinds_differ_in_their_defaults() {
    let content = load("[actor.a]\n[trap.t]\n[obstacle.o]\n[pickup.u]\n[projectile.p]");
    let square = Shape::Box(Vec2::splat(0.5));
    for (name, expected) in [
        ("a", (Shape::Circle(0.2), false, Some(100.0), Some(4.0), None, "player", false)),
        ("t", (square, false, None, None, Some(1), "player", false)),
        ("o", (square, true, None, None, None, "actor", false)),
        ("u", (square, false, None, None, Some(1), "player", false)),
        ("p", (Shape::Circle(0.1), false, None, Some(5.0), Some(1), "player", true)),
    ] {
        let t = &content.things[name];
        assert_eq!(
            (t.body, t.solid, t.health, t.speed, t.charges, &*t.targets[0], t.triggers().enter),
            expected,
            "{name}"
        );
    }
}

#[test]
fn extends_merges_tables_and_replaces_all_else() {
    let content = load(
        r#"
        [trap.child]
        extends = "parent"
        tags = "new"
        radius = 2
        params = { inner = { b = 3 } }
        stats = { luck = 2 }
        [trap.parent]
        extends = "root"
        tags = "old"
        size = [1, 2]
        params = { kept = true, inner = { a = 1, b = 2 } }
        stats = { attack = 1 }
        [trap.root]
        fuse = "1s"
        [status.strong]
        modifiers = { attack = { mul = 2 }, speed = 0.5 }
        [status.stronger]
        extends = "strong"
        modifiers = { attack = { add = -1 } }
        "#,
    );
    let child = &content.things["child"];
    assert_eq!(child.tags, ["child", "new", "parent", "root", "trap"]);
    assert_eq!(
        (child.body, child.fuse, child.stats.len(), child.origin.line),
        (Shape::Circle(2.0), 60, 2, 2)
    );
    assert_eq!(child.params.to_string(), "{ inner = { a = 1, b = 3 }, kept = true }");
    let status = &content.statuses["stronger"];
    assert_eq!(status.tags, ["strong", "stronger"]);
    assert_eq!(status.modifiers["attack"], Modifier { add: -1.0, mul: 2.0, set: None });
    assert_eq!(status.modifiers["speed"].mul, 0.5);
}

const LEVEL: &str = r#"
[trap.t]
tags = "old"
params = { a = 1 }
[projectile.dart]
[level.main]
tile_size = 2
map = """
#t~
.u
"""
legend = { t = "t", u = { thing = "t", tile = "water", tags = "new", params = { b = 2 }, fuse = "1s" } }
place = [{ thing = "t", at = [1, 2.5], effects = [{ shoot = "dart", direction = [0, 3], speed = 9 }] }]
scatter = [{ thing = "t", count = [2, 3], water_margin = 1, radius = 1 }]
"#;

#[test]
fn a_level_places_its_map_and_then_its_list() {
    let content = load(LEVEL);
    let level = &content.levels["main"];
    let tiles = [Tile::Wall, Tile::Floor, Tile::Water, Tile::Floor, Tile::Water, Tile::Floor];
    assert_eq!(level.map.as_ref().unwrap().tiles, tiles);
    let [plain, keyed, listed] = &level.placements[..] else { panic!("{:?}", level.placements) };
    assert!(Arc::ptr_eq(&plain.def, &content.things["t"]));
    assert_eq!((keyed.at, keyed.written), (Vec2::new(3.0, 3.0), Written::Map { column: 1, row: 1 }));
    assert_eq!(keyed.def.tags, ["new", "old", "t", "trap"]);
    assert_eq!(keyed.def.params.to_string(), "{ a = 1, b = 2 }");
    assert_eq!((listed.at, listed.written), (Vec2::new(1.0, 2.5), Written::Place(0)));
    let Verb::Shoot { direction: Some(ahead), range: None, keys: Some(options), .. } =
        &listed.def.effects[0].verb
    else {
        panic!()
    };
    assert_eq!((*ahead, options.to_string()), (Vec2::new(0.0, 1.0), "{ speed = 9 }".into()));
    assert_eq!((level.scatter[0].count, level.scatter[0].water_margin), ([2, 3], 1));
}

#[test]
fn a_placements_keys_give_the_same_thing_when_laid_on_again() {
    let content = load(LEVEL);
    let level = &content.levels["main"];
    for def in level.placements.iter().map(|placed| &placed.def).chain([&level.scatter[0].def]) {
        let again = content.place(&content.things["t"], &def.overrides, &Origin::default()).unwrap();
        assert_eq!(meaning(again), meaning(def));
    }
}

#[test]
fn the_running_game_gives_keys_as_lua_writes_them() {
    let content = load(LEVEL);
    let place = |key: &str, value: Value| {
        content.place(&content.things["t"], &Value::table([(key, value)]), &Origin::default())
    };
    assert_eq!(place("fuse", 1.5.into()).unwrap().fuse, 90);
    assert!(place("targets", Value::table::<&str, i32>([])).unwrap().targets.is_empty());
    assert_eq!(place("params", Value::list::<i32>([])).unwrap().params.to_string(), "{ a = 1 }");
    let shot = Value::table([("shoot", Value::from("dart")), ("speed", (-1).into())]);
    for (key, value, cause) in [
        ("fuze", 1.into(), "did you mean `fuse`?"),
        ("script", "a.lua".into(), "cannot set `script`"),
        ("sprite", "ghost".into(), "unknown sprite `ghost`"),
        ("trigger", "timer".into(), "needs a period"),
        ("speed", f64::NAN.into(), "NaN"),
        ("effects", shot, "negative"),
    ] {
        let refusal = place(key, value).unwrap_err();
        assert!(refusal.contains(cause), "{refusal}");
    }
}

#[test]
fn an_entry_is_a_built_in_verb_or_the_hosts() {
    let content = load("");
    let damage =
        content.entry(&Value::table([("damage", Value::from("5%")), ("over", Value::list([1, 2]))])).unwrap();
    let Verb::Damage { amount, over: Some(over), r#type: None, .. } = damage.verb else { panic!() };
    assert_eq!((amount, over), (Amount::Percent(5.0), Span { least: 60, most: 120 }));
    let rumble = content.entry(&Value::table([("rumble", 2.0), ("side", 1.0), ("chance", 0.5)])).unwrap();
    let Verb::Host { arguments, .. } = rumble.verb else { panic!() };
    assert_eq!((arguments.to_string(), rumble.chance), ("{ rumble = 2.0, side = 1.0 }".into(), Some(0.5)));
    assert!(content.entry(&Value::table([("rumbel", 2)])).unwrap_err().contains("`rumble`?"));
}

#[test]
fn clips_follow_the_sprite_that_inherits_them() {
    let content = load(
        r#"
        [sprite.pattern]
        cell = [8, 8]
        fired = ["0-2", { frames = [7, "1-0"], duration = "1s" }]
        [sprite.quick]
        extends = "pattern"
        image = "art/sheet.png"
        frame_time = "2t"
        [sprite.wide]
        image = "art/sheet.png"
        size = 3
        "#,
    );
    let quick = &content.sprites["quick"];
    assert_eq!(quick.idle.0[0].frames, [0, 1, 2, 3, 4, 5, 6, 7]);
    let steps: Vec<_> =
        quick.fired.iter().flat_map(|clip| &clip.0).map(|step| (&step.frames[..], step.duration)).collect();
    assert_eq!(steps, [(&[0, 1, 2][..], 6), (&[7, 1, 0][..], 60)]);
    assert_eq!(content.sprites["wide"].size, Some(Vec2::new(3.0, 1.5)));
}

#[test]
fn every_kind_of_png_becomes_rgba() {
    use png::ColorType::{Grayscale, GrayscaleAlpha, Rgb, Rgba};
    for (color, pixel, rgba) in [
        (Grayscale, &[9][..], [9, 9, 9, 255]),
        (GrayscaleAlpha, &[9, 7], [9, 9, 9, 7]),
        (Rgb, &[1, 2, 3], [1, 2, 3, 255]),
        (Rgba, &[1, 2, 3, 4], [1, 2, 3, 4]),
    ] {
        let mut files = project("[sprite.s]\nimage = 'x.png'");
        files.insert("content/x.png", png(2, 1, color, pixel));
        assert_eq!(build(&files).unwrap().sprites["s"].idle.0[0].image.rgba, rgba.repeat(2));
    }
}

#[test]
fn a_reload_decodes_only_the_images_that_changed() {
    let mut files = project("[sprite.s]\nimage = 'art/sheet.png'");
    let first = build(&files).unwrap();
    let image = |content: &Content| content.sprites["s"].idle.0[0].image.clone();
    let second = Content::build(files.clone(), Vec::new(), &mut NoLua, Some(&first)).0;
    assert!(Arc::ptr_eq(&image(&first), &image(&second)));
    files.insert("content/art/sheet.png", png(4, 4, png::ColorType::Grayscale, &[0]));
    files.insert("content/a.toml", "[sprite.s]\nimage = 'art/sheet.png'\n[trap.new]");
    let third = Content::build(files, Vec::new(), &mut NoLua, Some(&second)).0;
    assert_eq!((image(&third).width, third.things.len()), (4, 1));
    assert_ne!(image(&third).fingerprint, image(&first).fingerprint);
}
