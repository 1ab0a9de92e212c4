//! What a Tiled map means in play and on the screen.

use trapline::{Draw, EventKind, Files, Game, Project, Rect, Setup, Shape, Thing, Value, Vec2};

const TOML: &str = r#"
[actor.player]
[trap.spikes]
[obstacle.gate]
size = [3, 1]
[pickup.coin]
effects = [{ give = "gold" }]
[tile.ice]
[tile.cracked]
extends = "wall"
[trap.probe]
script = "probe.lua"
[level.main]
tiled = "m.tmx"
tile_size = 1
"#;

/// Prints the map, a letter for each tile.
const PROBE: &str = r#"
function on_spawn(self)
  if self.params.link then return print(world.object(self.params.link), world.object(99)) end
  local rows = {}
  for row = 0, world.rows - 1 do
    rows[row + 1] = ""
    for column = 0, world.columns - 1 do
      local name = world.tile(column, row)
      rows[row + 1] = rows[row + 1] .. (({ floor = ".", wall = "W", water = "~" })[name] or name:sub(1, 1))
    end
  end
  print(table.concat(rows, " "))
end"#;

/// Tile 1 is plain, 2 a coin, 3 ice, 4 cracked, 5 solid in its left two thirds, 6 in one corner, and 7 animated.
const TILESET: &str = r#"<tileset firstgid="1" name="set" tilewidth="8" tileheight="8"><image source="sheet.png"/>
<tile id="1" type="coin"/><tile id="2" class="ice"/><tile id="3" type="cracked"/>
<tile id="4"><objectgroup><object width="5" height="8"/></objectgroup></tile>
<tile id="5"><objectgroup><object width="2" height="2"/></objectgroup></tile>
<tile id="6"><animation><frame tileid="0" duration="100"/><frame tileid="1" duration="200"/></animation></tile>
</tileset>"#;

/// A map of 4 x 3 tiles of 8 pixels, each a unit wide.
fn files(keys: &str, attributes: &str, layers: &str) -> Files {
    let map = format!(
        "<map orientation='orthogonal' width='4' height='3' tilewidth='8' tileheight='8' {attributes}>{TILESET}{layers}</map>"
    );
    let texts = [
        ("content/a.toml", format!("{TOML}{keys}")),
        ("content/m.tmx", map),
        ("scripts/probe.lua", PROBE.into()),
    ];
    let (mut files, mut sheet) = (Files::from_iter(texts), Vec::new());
    png::Encoder::new(&mut sheet, 32, 16).write_header().unwrap().write_image_data(&[0; 32 * 16]).unwrap();
    files.insert("content/sheet.png", sheet);
    files
}

fn start(files: Files) -> Game {
    Game::new(&Project::load(files).unwrap(), Setup::new()).unwrap()
}

fn game(keys: &str, layers: &str) -> Game {
    start(files(keys, "", layers))
}

/// `tiles` has a digit for each.
fn layer(name: &str, tiles: &str) -> String {
    let tiles: Vec<String> = tiles.chars().filter(char::is_ascii_digit).map(String::from).collect();
    format!("<layer name='{name}'><data encoding='csv'>{}</data></layer>", tiles.join(","))
}

fn objects(objects: &str) -> String {
    format!("<objectgroup name='Objects'>{objects}</objectgroup>")
}

fn printed(game: &mut Game) -> String {
    let log = |kind| if let EventKind::Log { message, .. } = kind { Some(message) } else { None };
    game.drain_events().filter_map(|event| log(event.kind)).collect()
}

fn terrain(mut game: Game) -> String {
    game.spawn("probe", [0.0, 0.0]).unwrap();
    printed(&mut game)
}

/// Of each picture in view, its tile as a layer numbers it; 0 for a plain shape.
fn drawn(game: &Game, view: Rect) -> Vec<u32> {
    let tile = |draw: &Draw| match draw {
        Draw::Image { source: [left, top, ..], .. } => 1 + left / 8 + top / 8 * 4,
        _ => 0,
    };
    game.scene(view).draws.iter().map(tile).collect()
}

fn all() -> Rect {
    Rect::centred([2.0, 1.5], [4.0, 3.0])
}

#[test]
fn shapes_in_a_named_layer_make_the_tiles_whose_centres_they_cover() {
    for (shape, expected) in [
        ("<object x='3' y='3' width='14' height='2'/>", "WW.. .... ...."),
        ("<object x='32' y='0' width='24' height='8' rotation='90'/>", "...W ...W ...W"),
        ("<object x='2' y='2' width='20' height='20'><ellipse/></object>", ".W.. WWW. .W.."),
        ("<object><polygon points='0,0 26,0 0,26'/></object>", "WWW. WW.. W..."),
        ("<object gid='1' x='8' y='24' width='16' height='8'/>", ".... .... .WW."),
        ("<object x='-900' y='16' width='9000' height='900'/>", ".... .... WWWW"),
    ] {
        assert_eq!(terrain(game("walls = 'Objects'", &objects(shape))), expected, "{shape}");
        assert_eq!(
            terrain(game("water = 'Objects'", &objects(shape))),
            expected.replace('W', "~"),
            "{shape}"
        );
    }
}

#[test]
fn collision_shapes_are_walls_unless_the_level_names_its_own() {
    let layers = layer("A", "5600 0000 0000")
        + &layer("Lake", "0000 5000 0000")
        + &objects("<object gid='5' x='0' y='24' width='24' height='8'/>");
    assert_eq!(terrain(game("water = 'Lake'", &layers)), "W... ~... WW..");
    assert_eq!(terrain(game("water = 'Lake'\nwalls = []", &layers)), ".... ~... ....");
    let mirrored = objects("<object gid='2147483653' x='0' y='24' width='24' height='8'/>");
    assert_eq!(terrain(game("", &mirrored)), ".... .... .WW.");
}

#[test]
fn a_painted_class_is_a_kind_of_tile_or_else_a_thing_on_each() {
    let layers = layer("Ground", "3333 1111 2000")
        + &layer("Rock", "1400 0000 0000")
        + &layer("Loot", "0000 0220 0000");
    let mut game = game("walls = 'Rock'", &layers);
    let coins: Vec<[f64; 2]> =
        game.things().filter(|it| it.name() == "coin").map(|it| it.position().into()).collect();
    assert_eq!(coins, [[0.5, 2.5], [1.5, 1.5], [2.5, 1.5]]);
    let view = Rect::centred([1.5, 1.5], [0.4, 0.4]);
    assert_eq!(drawn(&game, view), [1, 2], "the coin looks like its tile");
    let player = game.spawn("player", [1.5, 1.5]).unwrap();
    (0..2).for_each(|_| game.step());
    game.act(trapline::Action::Remove { thing: player }).unwrap();
    assert_eq!(drawn(&game, view), [1], "and takes it along");
    assert_eq!(terrain(game), "Wcii .... ....");
}

#[test]
fn an_object_gives_its_thing_a_tag_a_body_a_facing_and_points() {
    let game = game(
        "legend = { Pit = 'spikes' }",
        &objects(
            "<object name='Pit' width='16' height='8' rotation='90' x='8'/>
            <object name='player' type='spikes' width='16' height='16'><ellipse/></object>
            <object type='gate' width='8' height='8'/>
            <object type='player' width='16' height='16'/>
            <object type='spikes' gid='2147483649' y='16' width='16' height='16'/>
            <object type='spikes' x='8' y='8' rotation='90'><polyline points='0,0 8,0'/></object>
            <object type='spikes' rotation='90'><polyline points='0,0 8,0'/><properties>
              <property name='points' type='int' value='7'/><property name='facing' value='up'/></properties></object>",
        ),
    );
    let things: Vec<Thing> = game.things().collect();
    let [ellipse, gate, player, tile, line, scored, pit] = &things[..] else { panic!("{}", things.len()) };
    assert_eq!((pit.body(), pit.facing(), pit.has_tag("Pit")), (Shape::Box(Vec2::new(1.0, 2.0)), 90.0, true));
    assert_eq!((ellipse.body(), ellipse.has_tag("player")), (Shape::Circle(1.0), false));
    assert_eq!((gate.body(), player.body()), (Shape::Box(Vec2::new(3.0, 1.0)), Shape::Circle(0.2)));
    assert_eq!((tile.body(), tile.facing()), (Shape::Box(Vec2::new(0.5, 0.5)), 180.0));
    let point = |x: f64, y: f64| Value::table([("x", x), ("y", y)]);
    assert_eq!(*line.params().get("points"), Value::list([point(1.0, 1.0), point(1.0, 2.0)]));
    assert_eq!((scored.params().to_string(), scored.facing()), ("{ points = 7 }".into(), 270.0));
}

#[test]
fn a_script_finds_a_thing_by_its_id_in_tiled() {
    let link = "<properties><property name='link' type='object' value='40'/></properties>";
    let mut game = game(
        "",
        &objects(&format!("<object id='7' type='probe'>{link}</object><object id='40' type='gate'/>")),
    );
    assert_eq!(printed(&mut game), "gate#2\tnil");
}

#[test]
fn a_newer_key_stays_in_params_and_numbers_keep_their_digits() {
    let object = |value| {
        format!(
            "<object type='spikes' x='1.23456789012'><properties><property name='blocks_sight' value='{value}'/>
            <property name='fine' type='float' value='0.123456789012'/></properties></object>"
        )
    };
    let game = game("", &objects(&(object("true") + &object("at night"))));
    let params: Vec<String> = game.things().map(|it| it.params().to_string()).collect();
    assert_eq!(params[0], r#"{ blocks_sight = "true", fine = 0.123456789012 }"#);
    assert!(params[1].contains("at night"));
    assert_eq!(game.things().next().unwrap().position().x, 1.23456789012 / 8.0);
}

#[test]
fn a_projects_classes_give_their_objects_defaults() {
    let own = "<properties><property name='label' value='own'/></properties>";
    let mut files =
        files("", "", &objects(&format!("<object type='gate'/><object type='gate'>{own}</object>")));
    files.insert(
        "content/game.tiled-project",
        r##"{ "propertyTypes": [
            { "name": "Mood", "type": "enum", "values": ["calm"] },
            { "name": "Loot", "members": [{ "name": "a", "value": 1 }, { "name": "b", "value": 2 }] },
            { "name": "gate", "members": [
                { "name": "health", "type": "int", "value": 30 }, { "name": "radius", "type": "float", "value": 0 },
                { "name": "label", "value": "plain" }, { "name": "glow", "type": "color", "value": "#ff102030" },
                { "name": "loot", "type": "class", "propertyType": "Loot", "value": { "b": 3 } }] }] }"##,
    );
    let game = start(files);
    let found: Vec<_> = game.things().map(|it| (it.health(), it.params().to_string())).collect();
    let params = |label| format!(r##"{{ glow = "#102030", label = "{label}", loot = {{ a = 1, b = 3 }} }}"##);
    assert_eq!(found, [(Some(30.0), params("plain")), (Some(30.0), params("own"))]);
}

#[test]
fn an_infinite_map_reaches_as_far_as_it_is_painted() {
    let layers =
        "<layer name='Rock'><data encoding='csv'><chunk x='-2' y='0' width='2' height='1'>1,0</chunk>
        <chunk x='0' y='0' width='1' height='1'>1</chunk></data></layer>";
    let game = start(files(
        "walls = 'Rock'",
        "infinite='1'",
        &(layers.to_owned() + &objects("<object type='gate' x='4' y='12'/>")),
    ));
    assert_eq!(game.things().next().unwrap().position(), Vec2::new(16.5, 1.5));
    let terrain = terrain(game);
    assert_eq!(
        (terrain.split(' ').count(), terrain.split(' ').next()),
        (16, Some("..............W.W..............."))
    );
}

#[test]
fn layers_are_drawn_in_tileds_order_and_on_the_games_clock() {
    let layers = layer("Roof", "8000 0000 0000")
        + &layer("Ground", "1500 7000 0000")
        + &objects("<object type='gate' x='16' y='12'/>");
    let mut game = start(files("above = 'Roof'", "renderorder='left-up' backgroundcolor='#102030'", &layers));
    let mut seen = Vec::new();
    for tick in 0..19 {
        seen.extend([5, 6, 17, 18].contains(&tick).then(|| drawn(&game, all())));
        game.step();
    }
    assert_eq!(seen, [1, 2, 2, 1].map(|frame| [0, frame, 5, 1, 0, 8]));

    let props = "<object gid='1' y='16' width='8' height='16'/><object gid='5' y='12'/>";
    assert_eq!(drawn(&self::game("", &objects(props)), all()), [5, 1]);
    assert_eq!(
        drawn(&self::game("", &format!("<objectgroup draworder='index'>{props}</objectgroup>")), all()),
        [1, 5]
    );
}

#[test]
fn an_image_repeats_across_the_map() {
    let game = game("", "<imagelayer repeaty='1' offsety='4'><image source='sheet.png'/></imagelayer>");
    let top = |draw: &Draw| if let Draw::Image { rect, .. } = draw { rect.min.y } else { f64::NAN };
    assert_eq!(
        game.scene(Rect::centred([0.0, 0.0], [99.0, 99.0])).draws.iter().map(top).collect::<Vec<_>>(),
        [-1.5, 0.5, 2.5]
    );
}

#[test]
fn a_tile_shows_from_however_far_its_cell_is() {
    let mut files = files("", "", &layer("A", "0000 0000 0001"));
    let map = String::from_utf8(files.get("content/m.tmx").unwrap().to_vec()).unwrap();
    files.insert("content/m.tmx", map.replace("<image ", "<tileoffset y='-160'/><image "));
    assert_eq!(drawn(&start(files), Rect::centred([3.5, -17.5], [0.5, 0.5])), [1]);
}

#[test]
fn what_is_passed_over_and_would_change_play_is_a_warning() {
    let property = |name, kind, value| {
        format!("<properties><property name='{name}' type='{kind}' value='{value}'/></properties>")
    };
    for (keys, layers, cause) in [
        ("walls = 'Objects'", objects("<object><polyline points='0,0 9,0'/></object>"), "makes no wall"),
        ("", layer("A", "6000 0000 0006"), "collision shapes"),
        ("", layer("Collisions", "1000 0000 0000"), "stops nobody"),
        ("", objects("<object name='gate'/>"), "has no class"),
        (
            "",
            objects(&format!("<object>{}</object>", property("health", "int", "3"))),
            "`health` does nothing",
        ),
        ("", objects("<object type='spikes' width='8' height='8' rotation='30'/>"), "upright box"),
        ("", objects("<object type='coin'><polygon points='0,0 9,0 0,9'/></object>"), "do not shape"),
        ("", objects("<object type='player' x='-9'/>"), "beyond the map"),
        (
            "",
            objects(&format!("<object type='probe'>{}</object>", property("link", "object", "5"))),
            "is no thing",
        ),
        ("", "<objectgroup parallaxx='2'><object type='gate'/></objectgroup>".into(), "parallax"),
        ("", "<imagelayer><image source='sky.jpg'/></imagelayer>".into(), "not a PNG"),
    ] {
        let project = Project::load(files(keys, "", &layers)).unwrap();
        let [warning] = project.warnings() else { panic!("{cause}: {:?}", project.warnings()) };
        assert!(warning.message.contains(cause) && warning.file == "content/m.tmx", "{warning}");
    }
    let named = objects("<object type='spikes' name='Spikes'/><object type='gate' name='Gaet'/>");
    assert_eq!(
        Project::load(files("", "", &(layer("A", "1234 5700 0000") + &named))).unwrap().warnings().len(),
        0
    );
}

#[test]
fn a_version_1_save_keeps_its_things_though_the_map_now_places_more() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/older_map");
    let (project, mut files) = (Project::open(folder).unwrap(), Files::read(folder));
    let things = |game: &Game| -> Vec<_> {
        let describe = |it: Thing| {
            format!("{}{} {:?} {}", it.name(), it.id(), it.health(), it.placement().unwrap().at.x)
        };
        game.things().map(describe).collect()
    };
    let saved = ["crate#1 Some(9.0) 1.75", "player#2 Some(100.0) 0.25", "crate#4 Some(7.0) 1.75"];
    let game = Game::load_from(&project, format!("{folder}/game.save")).unwrap();
    assert_eq!(things(&game), saved);
    assert_eq!(things(&Game::load(&project, &game.save()).unwrap()), saved);

    // After an edit the others arrive as any new placement does, and the coin that was taken stays gone.
    files.insert("content/more.toml", "[trap.other]");
    let edited = Game::load_from(&Project::load(files).unwrap(), format!("{folder}/game.save")).unwrap();
    assert_eq!(things(&edited)[..3], saved);
    assert_eq!(things(&edited)[3..], ["coin#5 None 0.25", "coin#6 None 0.75", "crate#7 Some(5.0) 1.25"]);
}

#[test]
fn a_changed_tile_looks_like_its_new_kind_and_stays_under_the_scenery() {
    let layers = layer("Ground", "1111 1111 1111")
        + &layer("Rock", "8800 0000 0000")
        + &objects("<object gid='7' x='0' y='24' width='8' height='8'/>");
    let mut game = game("walls = 'Rock'\npaint = { wall = [[3, 2]] }", &layers);
    let mut after = |column, row, name: &str| {
        game.act(trapline::Action::SetTile { column, row, name: name.into() }).unwrap();
        drawn(&game, all()).split_off(12)
    };
    // The object is the last 1, and a plain shape is a 0.
    assert_eq!(after(0, 0, "wall"), [8, 8, 8, 1]);
    assert_eq!(after(0, 0, "floor"), [8, 8, 1]);
    assert_eq!(after(1, 0, "ice"), [0, 8, 1]);
    assert_eq!(after(3, 2, "floor"), [0, 1]);
}

#[test]
fn paint_lies_over_the_map_and_is_checked() {
    let ground = layer("Ground", "1111 1111 1111");
    let load = |paint: &str| Project::load(files(&format!("paint = {{ {paint} }}"), "", &ground));
    assert_eq!(
        terrain(game("paint = { wall = [[0, 0], [3, 2]], ice = [[1, 1]] }", &ground)),
        "W... .i.. ...W"
    );
    assert!(
        load("ice = [[4, 0]]").unwrap().warnings().iter().any(|it| it.to_string().contains("beyond the map"))
    );
    for (paint, cause) in [("icy = [[0, 0]]", "did you mean `ice`"), ("ice = [0, 0]", "a list of tiles")] {
        assert!(load(paint).unwrap_err().to_string().contains(cause), "{paint}");
    }
}
