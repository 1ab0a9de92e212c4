//! Whatever is done to a valid project, loading it ends in content or in problems that can be shown.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed};
use trapline::{Files, Project, Severity};

const DEFINITIONS: &str = r##"[actor.player]
stats = { attack = 10 }
sprite = "s"
[projectile.dart]
effects = [{ damage = [4, 8], type = "poison", over = "1s" }, { popup = "ouch" }]
[trap.base]
size = [1, 0.5]
charges = 2
params = { a = { b = 1 } }
[trap.launcher]
extends = "base"
trigger = ["timer", "death"]
every = "1.5s"
area = 3
effects = [{ shoot = "dart", direction = [1, 0], speed = 9 }, { effect = "e", chance = 0.5 }]
while_inside = [{ apply_status = "wet" }, { drift = [1, 0] }]
[status.wet]
modifiers = { speed = 0.5, attack = { add = 2 } }
tint = "#8080ff"
[effect.e]
script = "e.lua"
[popup.ouch]
text = "aïe"
[sprite.s]
image = "s.png"
cell = [8, 8]
fired = ["0-1", { frames = 1, duration = "0.5s" }]
[level.main]
map = """
  #P.é~
  #..
"""
legend = { P = "player", "é" = { thing = "launcher", facing = "up" } }
place = [{ thing = "base", at = [1, 1] }]
scatter = [{ thing = "base", count = [1, 2] }]
[level.drawn]
tiled = "m.tmx"
walls = "Rock"
"##;

const PATCHES: &str = r#"[patch.trap.launcher]
every = { times = 0.5, plus = "3t" }
size = { times = 2 }
params.a.b = { plus = 1 }
area = { offset = [1, 0] }
effects = { remove = [{ effect = "e" }], append = [{ effect = "e" }] }
while_inside.1.drift = { plus = [0, 1] }
[patch.status.wet]
was = ["damp"]
modifiers.speed = { times = 0.5 }
[patch.level.main]
map = "P.é"
place.0.at = [2, 2]
[patch.game]
start = "drawn"
"#;

const MAP: &str = r#"<?xml version="1.0" encoding="UTF-8"?>
<map version="1.10" orientation="orthogonal" width="2" height="1" tilewidth="8" tileheight="8">
 <tileset firstgid="1" name="s" tilewidth="8" tileheight="8" margin="0" spacing="0" tilecount="2" columns="2">
  <tileoffset x="0" y="1"/>
  <image source="s.png" width="16" height="8"/>
  <tile id="1" x="0" y="0"><image source="s.png" width="16" height="8"/></tile>
 </tileset>
 <group offsetx="4" opacity="0.5">
  <layer name="Rock" width="2" height="1"><data encoding="csv">1,2147483650</data></layer>
  <layer name="Moss" width="2" height="1"><data encoding="base64">AQAAAAAAAAA=</data></layer>
 </group>
 <objectgroup>
  <object gid="1" x="0" y="8" width="8" height="8" rotation="45"/>
  <object type="base" x="3" y="4"><properties><property name="zone" value="[1, 2]"/></properties></object>
 </objectgroup>
</map>
"#;

const SCRIPT: &str =
    "function apply_effect(self, target)\n  target:apply_status(\"wet\", { duration = \"1s\" })\nend\n";

const SCRAPS: &[&str] = &[
    "",
    "0",
    "-1",
    "0.0001",
    "1e308",
    "nan",
    "9999999",
    "4294967295",
    "99999999999999999999",
    "true",
    "1979-05-27",
    "base",
    "launcher",
    "extends",
    "times",
    "append",
    "patch",
    "{ plus = 1 }",
    "level",
    "layer",
    "data",
    "image",
    "\"\"",
    "[]",
    "{}",
    "[[1]]",
    "[",
    "]",
    "{",
    "}",
    "\"",
    "'''",
    "=",
    ",",
    ".",
    "#",
    "\\",
    "../",
    "<",
    ">",
    "&",
    "\n",
    "\t",
    "\r",
    "\0",
    "é",
    "e\u{301}",
    "“",
    "\u{feff}",
];

fn valid() -> Files {
    let mut image = Vec::new();
    png::Encoder::new(&mut image, 16, 8).write_header().unwrap().write_image_data(&[0; 128]).unwrap();
    let mut files = Files::from_iter([
        ("content/a.toml", DEFINITIONS),
        ("content/m.tmx", MAP),
        ("scripts/e.lua", SCRIPT),
        ("packs/p/content/a.toml", PATCHES),
        ("packs/p/pack.toml", "needs = ['q']"),
        ("packs/q/pack.toml", "needs = []"),
    ]);
    files.insert("content/s.png", image);
    files
}

fn edited(bytes: &[u8], how: u8, at: Index, scrap: &str) -> Vec<u8> {
    if bytes.is_empty() {
        return scrap.into();
    }
    let at = at.index(bytes.len());
    let around = |within: fn(&u8) -> bool| {
        let start = at - bytes[..at].iter().rev().take_while(|byte| within(byte)).count();
        start..at + bytes[at..].iter().take_while(|byte| within(byte)).count()
    };
    let line = around(|&byte| byte != b'\n');
    let (gone, new) = match how {
        0 => (at..bytes.len(), Vec::new()),
        1 => (at..at + 1, scrap.into()),
        2 => (line, Vec::new()),
        3 => (line.start..line.start, [&bytes[line], b"\n"].concat()),
        4 | 5 => (around(|byte| !b"=,\n".contains(byte)), scrap.into()),
        _ => (around(u8::is_ascii_alphanumeric), scrap.into()),
    };
    [&bytes[..gone.start], &new, &bytes[gone.end..]].concat()
}

#[test]
fn the_project_is_clean_before_any_edit() {
    assert_eq!(Project::load(valid()).unwrap().warnings(), []);
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..Config::default() })]

    #[test]
    fn no_edit_panics(edits in prop::collection::vec((0..13_usize, 0..10_u8, any::<Index>(), select(SCRAPS)), 1..4)) {
        let mut files = valid();
        for (file, how, at, scrap) in edits {
            let path = match file {
                0 => "content/s.png",
                1 => "scripts/e.lua",
                2..5 => "content/m.tmx",
                5..9 => "packs/p/content/a.toml",
                9 => "packs/p/pack.toml",
                _ => "content/a.toml",
            };
            files.insert(path, edited(files.get(path).unwrap(), how, at, scrap));
        }
        let loaded = Project::load(files.clone());
        let problems = loaded.as_ref().map_or_else(|problems| problems.iter().as_slice(), Project::warnings);
        prop_assert_eq!(loaded.is_err(), problems.iter().any(|problem| problem.severity == Severity::Error));
        for problem in problems {
            prop_assert!(files.get(&problem.file).or(files.get(&format!("{}/pack.toml", problem.file))).is_some() && problem.line > 0 && problem.column > 0, "{problem:?}");
            prop_assert!(!problem.render(false).contains(|c: char| c.is_control() && c != '\n'), "{problem:?}");
        }
    }
}
