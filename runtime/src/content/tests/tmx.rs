use std::io::Write;

use base64::Engine;

use super::{build, meaning, project};
use crate::base::{Origin, Rect, Shape, Vec2};
use crate::content::{Content, Drawing, Files, Scenery, Stamp, Tile};

const TOML: &str = r#"
[action.jab]
[action.7]
[trap.t]
params = { a = 0 }
[level.main]
tiled = "maps/m.tmx"
tile_size = 8
legend = { Big = { thing = "t", size = [3, 3], tags = "big", params = { a = 1 } } }
"#;

const TILESET: &str = r#"<tileset name="set" tilewidth="8" tileheight="8" tilecount="8" columns="4">
 <image source="../art/sheet.png" width="32" height="16" trans="ff00ff"/>
 <tile id="7" type="t"><properties><property name="from_tile" type="int" value="1"/></properties></tile>
</tileset>"#;

const TEMPLATE: &str = r#"<template>
 <tileset firstgid="1" source="../sets/set.tsx"/>
 <object type="t" gid="2" width="8" height="8"><properties><property name="health" type="float" value="0.1"/></properties></object>
</template>"#;

/// A map of 3 x 2 tiles in which a pixel is a unit.
fn files(level_keys: &str, layers: &str) -> Files {
    let mut files = project(&format!("{TOML}{level_keys}"));
    let head =
        r#"<map version="1.10" orientation="orthogonal" width="3" height="2" tilewidth="8" tileheight="8">"#;
    files.insert(
        "content/maps/m.tmx",
        format!("{head}\n<tileset firstgid=\"1\" source=\"../sets/set.tsx\"/>\n{layers}\n</map>"),
    );
    files.remove("scripts/my traps/piège.lua");
    files.insert("content/sets/set.tsx", TILESET);
    files.insert("content/maps/thing.tx", TEMPLATE);
    files
}

fn load(level_keys: &str, layers: &str) -> Content {
    build(&files(level_keys, layers)).unwrap()
}

fn layer(attributes: &str, tiles: &str) -> String {
    format!(r#"<layer {attributes} width="3" height="2"><data encoding="csv">{tiles}</data></layer>"#)
}

fn stamps(scenery: &Scenery) -> &[Stamp] {
    match &scenery.drawing {
        Drawing::Tiles { stamps, .. } | Drawing::Loose(stamps) => stamps,
        Drawing::Image { stamp, .. } => std::slice::from_ref(stamp),
        Drawing::Fill(..) => &[],
    }
}

#[test]
fn layers_make_walls_and_water_whether_shown_or_not() {
    let [rock, lake] = [layer("name='Rock'", "1,0,0,0,0,0"), layer("name='Lake'", "2,2,0,0,0,2")];
    let content = load(
        "walls = 'Solid'\nwater = ['Lake']",
        &format!("<group name='Solid' visible='0' offsetx='8'>{rock}</group>{lake}"),
    );
    let level = &content.levels["main"];
    use Tile::{Floor, Wall, Water};
    assert_eq!(level.map.as_ref().unwrap().tiles, [Water, Wall, Floor, Floor, Floor, Water]);
    let [Scenery { drawing: Drawing::Tiles { cells, stamps, .. }, .. }] = &level.scenery[..] else {
        panic!("{:?}", level.scenery)
    };
    assert_eq!((&cells[..], stamps[0].frame(0).source), (&[1, 1, 0, 0, 0, 1][..], [8, 0, 8, 8]));
    assert_eq!(stamps[0].frame(0).image.rgba[3], 0, "the tileset's transparent colour");
}

#[test]
fn groups_pass_on_offset_and_opacity() {
    let inner = layer("offsety='2' opacity='0.5'", "5,0,0,0,0,0");
    let image = "<imagelayer><image source='../art/sheet.png' width='32' height='16'/></imagelayer>";
    let content = load(
        "",
        &format!("<group offsetx='1' opacity='0.5'><group offsetx='3'>{inner}</group>{image}</group>"),
    );
    let [tile, image] = [0, 1].map(|nth| &stamps(&content.levels["main"].scenery[nth])[0]);
    assert_eq!(
        (tile.rect, tile.tint[3], tile.frame(0).source),
        (Rect::centred([8.0, 6.0], [8.0, 8.0]), 64, [0, 8, 8, 8])
    );
    assert_eq!((image.rect, image.tint[3]), (Rect::centred([17.0, 8.0], [32.0, 16.0]), 128));
}

#[test]
fn tints_multiply_and_a_tile_may_keep_its_shape() {
    let object =
        "<objectgroup tintcolor='#80ff8000'><object gid='1' y='8' width='24' height='8'/></objectgroup>";
    let mut files = files("", &format!("<group tintcolor='#808080'>{object}</group>"));
    files.insert("content/sets/set.tsx", TILESET.replace("name=\"set\"", "fillmode='preserve-aspect-fit'"));
    let content = build(&files).unwrap();
    let stamp = &stamps(&content.levels["main"].scenery[0])[0];
    assert_eq!((stamp.tint, stamp.rect), ([128, 64, 0, 128], Rect::centred([12.0, 4.0], [8.0, 8.0])));
}

#[test]
fn a_sheet_that_has_grown_is_cut_as_it_is_now() {
    let mut files = files("", &layer("", "10,0,0,0,0,0"));
    for (width, height, source, warnings) in [(32, 24, [8, 16, 8, 8], 0), (40, 16, [32, 8, 8, 8], 1)] {
        files.insert("content/art/sheet.png", super::png(width, height, png::ColorType::Rgb, &[0; 3]));
        let content = build(&files).unwrap();
        let found = stamps(&content.levels["main"].scenery[0])[0].frame(0).source;
        assert_eq!((found, content.warnings.len()), (source, warnings));
    }
}

#[test]
fn a_newer_key_is_set_only_by_a_value_that_fits() {
    let object = |value| {
        format!(
            "<object type='t'><properties><property name='blocks_sight' value='{value}'/></properties></object>"
        )
    };
    let content = load("", &format!("<objectgroup>{}{}</objectgroup>", object("true"), object("at night")));
    let found: Vec<_> = content.levels["main"].placements.iter().map(|it| it.def.blocks_sight).collect();
    assert_eq!(found, [Some(true), None]);
}

#[test]
fn each_flip_moves_a_corner_where_tiled_does() {
    for flags in 0..8_u32 {
        let content = load("", &layer("", &format!("{},0,0,0,0,0", flags << 29 | 1)));
        let stamp = &stamps(&content.levels["main"].scenery[0])[0];
        let ours = Vec2::new(if stamp.mirrored { -1.0 } else { 1.0 }, 2.0).turned(stamp.degrees);
        let [x, y] = if flags & 1 != 0 { [2.0, 1.0] } else { [1.0, 2.0] };
        let theirs = Vec2::new(if flags & 4 != 0 { -x } else { x }, if flags & 2 != 0 { -y } else { y });
        assert_eq!(ours, theirs, "{flags:03b}");
    }
}

fn packed(compression: &str, tiles: &[u32]) -> String {
    let raw: Vec<u8> = tiles.iter().flat_map(|tile| tile.to_le_bytes()).collect();
    let mut bytes = Vec::new();
    match compression {
        "zlib" => flate2::write::ZlibEncoder::new(&mut bytes, Default::default()).write_all(&raw).unwrap(),
        "gzip" => flate2::write::GzEncoder::new(&mut bytes, Default::default()).write_all(&raw).unwrap(),
        _ => zstd::stream::copy_encode(&raw[..], &mut bytes, 0).unwrap(),
    }
    let text = base64::engine::general_purpose::STANDARD.encode(bytes);
    format!(
        "<layer width='3' height='2'><data encoding='base64' compression='{compression}'>\n {text}\n</data></layer>"
    )
}

#[test]
fn every_form_of_a_layer_means_the_same() {
    let plain = meaning(&load("", &layer("", "1,2,3,0,5,6")).levels);
    let tags = "<tile gid='1'/><tile gid='2'/>\n<tile gid='3'/><tile/><tile gid='5'/><tile gid='6'/>";
    assert_eq!(meaning(&load("", &format!("<layer><data>\n{tags}</data></layer>")).levels), plain);
    for compression in ["zlib", "gzip", "zstd"] {
        assert_eq!(
            meaning(&load("", &packed(compression, &[1, 2, 3, 0, 5, 6])).levels),
            plain,
            "{compression}"
        );
    }
}

#[test]
fn things_stand_at_their_objects_centres() {
    let content = load(
        "",
        r#"<objectgroup offsetx="100">
        <object type="t" x="2" y="4" width="4" height="2"/>
        <object class="t" x="2" y="4" width="4" height="2" rotation="90"><ellipse/></object>
        <object type="t" x="2" y="4"><polygon points="0,0 9,9 0,9"/></object>
        <object gid="8" x="0" y="8" width="8" height="8"/>
        <object template="thing.tx" x="8" y="8"/>
        <object gid="1" x="0" y="0" width="8" height="4" rotation="90"/>
        <object gid="1" x="0" y="0" width="8" height="4" visible="0"/>
        </objectgroup>"#,
    );
    let level = &content.levels["main"];
    let centres: Vec<[f64; 2]> = level.placements.iter().map(|placed| placed.at.into()).collect();
    assert_eq!(centres, [[104.0, 5.0], [101.0, 6.0], [102.0, 4.0], [104.0, 4.0], [112.0, 4.0]]);
    assert_eq!(level.placements[3].def.params.to_string(), "{ a = 0, from_tile = 1 }");
    assert_eq!(level.placements[4].def.health, Some(0.1));
    let [drawn] = stamps(&level.scenery[0]) else { panic!("{:?}", level.scenery) };
    assert_eq!((drawn.rect, drawn.degrees), (Rect::centred([102.0, 4.0], [8.0, 4.0]), 90.0));
}

#[test]
fn properties_are_keys_or_else_params() {
    let content = load(
        "",
        r##"<objectgroup><object type="Big"><properties>
        <property name="radius" value="2"/>
        <property name="tags" value="boss, 7"/>
        <property name="actions" value="jab, 7"/>
        <property name="fuse" value="1s"/>
        <property name="lifetime" value=""/>
        <property name="effects" value="[{ damage = 5 }]"/>
        <property name="script" type="file" value="x.lua"/>
        <property name="code" value="007"/>
        <property name="glow" type="color" value="#ff102030"/>
        <property name="unset" type="color" value=""/>
        </properties></object></objectgroup>"##,
    );
    let def = &content.levels["main"].placements[0].def;
    assert_eq!((def.body, def.fuse, def.lifetime, def.effects.len()), (Shape::Circle(2.0), 60, None, 1));
    assert_eq!(def.actions, ["jab", "7"]);
    assert_eq!(def.tags, ["7", "big", "boss", "t", "trap"]);
    assert_eq!(
        def.params.to_string(),
        r##"{ a = 1, actions = "jab, 7", code = "007", glow = "#102030", script = "x.lua", unset = "" }"##
    );
    assert_eq!(
        meaning(content.place(&content.things["t"], &def.overrides, &Origin::default()).unwrap()),
        meaning(def)
    );
}

#[test]
fn a_map_that_cannot_be_used_says_why_and_where() {
    let (map, set, template) = ("content/maps/m.tmx", "content/sets/set.tsx", "content/maps/thing.tx");
    let tiles = layer("", "1,1,1,1,1,1");
    let good =
        files("", &format!("{tiles}\n<objectgroup>\n<object template='thing.tx' x='1'/></objectgroup>"));
    for (file, old, new, line, cause) in [
        (map, "orthogonal", "isometric", 1, "is isometric"),
        (map, "orthogonal", "hexagonal", 1, "is hexagonal"),
        (map, "width=\"3\"", "width=\"9000\"", 1, "too large"),
        (map, "tilewidth=\"8\"", "tilewidth=\"0\"", 1, "`tilewidth` above 0"),
        (map, "set.tsx", "Set.tsx", 2, "did you mean `sets/set.tsx`?"),
        (map, "set.tsx", "set.tsj", 2, "JSON"),
        (map, "../sets", "../../..", 2, "outside the project"),
        (map, "1,1,1,", "", 3, "3 of its 6 tiles"),
        (map, &tiles, &packed("zlib", &[0; 100_000]), 3, "more than its 6 tiles"),
        (map, &tiles, &"<group>".repeat(50_000), 3, "nested too deeply"),
        (map, "1,1,1,", "1,x,1,", 3, "invalid digit"),
        (map, "x='1'", "x='NaN'", 5, "finite"),
        (map, "x='1'", "x='1,5'", 5, "attribute 'x'"),
        (map, "x='1'", "x='9000000'", 5, "too large"),
        (map, "</objectgroup>", "", 6, "not valid XML"),
        (map, "</map>", "", 1, "ends inside"),
        (set, TILESET, "", 1, "no XML"),
        (set, "tilewidth=\"8\"", "", 1, "tilewidth"),
        (template, "<object ", "<object template='thing.tx' ", 3, "only a map's objects"),
    ] {
        let mut files = good.clone();
        files.insert(file, good.text(file).unwrap().replacen(old, new, 1));
        let problems = build(&files).unwrap_err();
        let [problem] = problems.iter().as_slice() else { panic!("{problems}") };
        assert!(
            problem.file == file && problem.line == line && problem.message.contains(cause),
            "{cause}: {problem}"
        );
    }
}
