//! What a designer is told. Each mistake gives one message, and no other follows from it.

use trapline::{Files, Project, Severity, limits};

/// A snapshot that does not repeat its input.
macro_rules! pin {
    ($shown:expr) => {
        insta::with_settings!({ omit_expression => true }, { insta::assert_snapshot!($shown) })
    };
}

/// Everything that `check` says of these files, beside an image of 4 x 2 cells of 8 pixels.
fn check(texts: &[(&str, &str)]) -> String {
    let mut files = Files::from_iter(texts.iter().copied());
    files.insert("content/art/sheet.png", blank_png(32, 16));
    render(files)
}

fn render(files: Files) -> String {
    match Project::load(files) {
        Ok(project) => project.warnings().iter().map(|warning| warning.render(false) + "\n\n").collect(),
        Err(problems) => format!("REFUSED\n\n{problems}"),
    }
}

fn toml(text: &str) -> String {
    check(&[("content/a.toml", text.trim_start())])
}

fn blank_png(width: u32, height: u32) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut writer = png::Encoder::new(&mut bytes, width, height).write_header().unwrap();
    writer.write_image_data(&vec![0; (width * height) as usize]).unwrap();
    drop(writer);
    bytes
}

#[test]
fn syntax() {
    pin!(toml(
        r#"
[trap.a]
sprite = “spikes”
cooldown = 5s
speed = 1,5
fuse = .5
[trap.b]
script = "traps\venom.lua"
[trap.c]
-- a comment
[trap.d]
effects = [{ damage = 1 }
hidden = true
[trap.e]
effects = [{ spawn = "a" }, { spawn = "d" }]
chargs = 2
[trap.f]
health: 5
[trap.g]
solid = True
tags = ["a”]
[trap.piège]
[trap.h]
```
"#
    ));
}

#[test]
fn duplicates() {
    pin!(check(&[
        (
            "content/a.toml",
            "[trap.spikes]\n[status.wet]\npower = 1\npower = 2\n[trap.x]\nfuse = 0\n[trap.x]\nfuse = 0\n"
        ),
        ("content/copy.toml", "[obstacle.spikes]\n[status.spikes]\n"),
    ]));
}

#[test]
fn headings() {
    pin!(toml(
        r#"
speed = 3
[traps.a]
[pickup]
health = 1
[[actor.b]]
[trap.user]
effects = [{ spawn = "a" }, { spawn = "b" }]
"#
    ));
}

#[test]
fn keys_and_values() {
    pin!(toml(
        r#"
[trap.a]
cooldwn = "1s"
poison = 3
fuse = 500
lifetime = "1,5s"
arm_delay = "-1s"
speed = "5"
health = nan
solid = "yes"
trigger = ["Enter", "stai"]
charges = -1
resist = { fire = 50 }
yields = { gold = [3, 1] }
zone = [1, 2, 3]
params = { far = inf }
[trap.b]
size = [1, 1]
radius = 1
trigger = "timer"
[status.s]
stacking = "stacks"
modifiers = { speed = { mult = 2 } }
tint = "red"
every = 0
"#
    ));
}

#[test]
fn verbs() {
    pin!(toml(
        r#"
[status.burning]
[trap.a]
effects = [
  { type = "fire", damge = 1 },
  { damage = 1, heal = 2 },
  { apply_status = "Burning", duraton = "1s" },
  { apply_status = "ghost", chance = 30 },
  { popup = "burning" },
  { drift = [1, 0] },
  { spawn = "a", lifetime = 3 },
  { shoot = "a", direction = [0, 0] },
  { chance = 1 },
  "damage",
]
while_inside = [{ damage = 1 }, { scale_speed = 0.5, duration = "1s" }]
"#
    ));
}

#[test]
fn extends() {
    pin!(toml(
        r#"
[trap.a]
extends = "b"
[trap.b]
extends = "a"
[trap.c]
extends = "a"
trigger = "stay"
[actor.d]
extends = "c"
[trap.broken]
every = "soon"
[trap.heir]
extends = "broken"
trigger = "stay"
[trap.orphan]
extends = "brokn"
"#
    ));
}

#[test]
fn sprites() {
    pin!(check(&[
        ("content/fake.png", "GIF89a"),
        (
            "content/a.toml",
            r#"[sprite.a]
image = "art/sheet.png"
cell = 8
fired = ["0-3", "6-8"]
[sprite.b]
image = "art/sheet.png"
idle = "0-3"
[sprite.c]
image = "art/sheet.png"
cell = 64
[sprite.d]
image = "fake.png"
[sprite.e]
[sprite.f]
image = "photo.jpg"
[trap.t]
sprite = "d"
"#
        ),
    ]));
}

#[test]
fn levels() {
    pin!(toml(
        r#"
[actor.player]
[level.main]
map = """
  #####
  #P.x#
  #p.x#
  """
legend = { P = "player", ab = "player", g = "gobln", w = { thing = "player", script = "a.lua" } }
place = [{ thing = "player" }, { thng = "player", at = [0, 0] }, { thing = "player", at = [1e9, 0] }]
[level.open]
scatter = [{ thing = "player", count = 3 }]
"#
    ));
}

#[test]
fn tiled() {
    let map = r#"<map version="1.10" orientation="orthogonal" width="1" height="1" tilewidth="8" tileheight="8">
 <layer name="Walls" width="1" height="1"><data encoding="csv">0</data></layer>
 <objectgroup>
  <object id="1" type="Spikes" x="0" y="0"/>
  <object id="2" type="Spikes" x="8" y="0"/>
  <object id="3" type="spikes" x="8" y="0">
   <properties><property name="fuse" type="int" value="500"/></properties>
  </object>
 </objectgroup>
</map>"#;
    let level = "[trap.spikes]\n[level.main]\ntiled = 'm.tmx'\nwalls = 'walls'";
    pin!(check(&[("content/m.tmx", map), ("content/a.toml", level)]));
}

#[test]
fn paths() {
    let names = [
        "Venom.lua",
        "venom",
        "scripts/venom.lua",
        "venon.lua",
        "../../secret.lua",
        "/etc/a.lua",
        "C:\\a.lua",
        ".a.lua",
    ];
    let traps = names.iter().enumerate().map(|(n, path)| format!("[trap.t{n}]\nscript = '{path}'\n"));
    pin!(check(&[("scripts/venom.lua", ""), ("content/a.toml", &traps.collect::<String>())]));
}

#[test]
fn whole_files() {
    let utf16: Vec<u8> = "\u{feff}[status.wet]".encode_utf16().flat_map(u16::to_le_bytes).collect();
    pin!(render(Files::from_iter([
        ("content/utf16.toml", &utf16[..]),
        ("content/latin1.toml", b"[popup.p]\ntext = \"caf\xe9\""),
        ("content/user.toml", b"[trap.t]\neffects = [{ apply_status = 'wet' }]"),
        ("content/notepad.toml.txt", b""),
        ("content/stray.lua", b""),
    ])));
}

#[test]
fn warnings() {
    pin!(toml(
        r#"
[actor.bat]
tags = "flying"
[trap.plate]
targets = ["flyng", "ghost"]
ignores = "not_yet_used"
sends = ["hall", "vents"]
every = "1s"
cooldown = "1s"
in_sight = true
[trap.vent]
listens = "vents"
trigger = "none"
effects = [{ damage = 1 }]
immune = "wett"
[status.wet]
every = "1s"
max_stacks = 3
modifiers = { sped = 0.5, luck = 2 }
[status.dry]
effects = [{ damage = 1 }]
"#
    ));
}

#[test]
fn scripts() {
    let definitions = r#"[trap.a]
script = "a.lua"
targets = "summoned"
[trap.both]
script = "both.lua"
[status.wet]
script = "both.lua"
"#;
    let a = r#"local used = require("lib.used")
function apply_efect(self, target) end
function on_apply(self) end
function on_collide(self) end
function onTick(self) end
function on_trigger(self, who)
  who:apply_status("wett")
  world.spawn("both", 0, 0, { tags = { "summoned" } })
  world.signal("unheard", used)
end
"#;
    pin!(check(&[
        ("content/a.toml", definitions),
        ("scripts/a.lua", a),
        ("scripts/both.lua", "function on_spawn(self) end\nfunction on_apply(self) end"),
        ("scripts/lib/used.lua", "return 1"),
        ("scripts/unused.lua", "function f(\n"),
    ]));
}

#[test]
fn control_characters_stay_text() {
    let text = "[trap.a]\n\"\\u001b[31m\\u009b\" = 1 # \u{9b}2J\n[trap.b]\nx = '\x1b[2J\x07'";
    let shown = check(&[("content/\x1b[0m.toml", text)]);
    assert!(shown.contains("unknown key"), "{shown}");
    assert!(!shown.contains(|c: char| c.is_control() && c != '\n'), "{shown:?}");
}

#[test]
fn json_counts_columns_in_characters_and_holds_the_hint() {
    let files = Files::from_iter([("content/é.toml", "\u{feff}[trap]\r\n\"é\" = { fuze = 0 }")]);
    let problems = Project::load(files).unwrap_err();
    assert_eq!(
        problems.iter().map(|problem| problem.to_json()).collect::<Vec<_>>(),
        [
            r#"{"severity":"error","file":"content/é.toml","line":2,"column":9,"message":"unknown key `fuze`; did you mean `fuse`?"}"#
        ]
    );
}

#[test]
fn past_a_limit_the_refusal_names_it() {
    let chain: String = (0..5000).map(|n| format!("[trap.t{n}]\nextends = 't{}'\n", n + 1)).collect();
    let rows = format!("{}\n", "t".repeat(600)).repeat(600);
    let nested = |depth| format!("[trap.t]\nparams = {}1{}", "{ a = ".repeat(depth), "}".repeat(depth));
    for (text, limit) in [
        (format!("[level.l]\nmap = '{}'", ".".repeat(limits::MAP_SIDE + 1)), "2048"),
        (format!("[trap.t]\n[level.l]\nlegend.t = 't'\nmap = '''{rows}'''"), "250000"),
        ("[trap.t]\n[level.l]\nmap = '.'\nscatter = { thing = 't', count = 1e9 }".into(), "250000"),
        ("[actor.a]\nspeed = 1e30".into(), "100000"),
        ("[actor.a]\nradius = 1e30".into(), "5000"),
        ("[actor.a]\nhealth = 99999999999999999999".into(), "1000000000000"),
        ("[sprite.s]\nimage = 'art/sheet.png'\nidle = '0-4000000000'".into(), "65536"),
        (chain + "[trap.t5000]", "100 definitions"),
        (nested(40), "32 levels"),
        (nested(50_000), "recurs"),
        (format!("[trap.t]\nparams{} = 1", ".a".repeat(50_000)), "recurs"),
    ] {
        let shown = toml(&text);
        assert!(
            shown.starts_with("REFUSED") && shown.contains(limit) && shown.len() < 5000,
            "{limit}: {shown}"
        );
    }
    let wide =
        [("content/a.toml", b"[sprite.s]\nimage = 'a.png'".to_vec()), ("content/a.png", blank_png(9000, 1))];
    assert!(render(Files::from_iter(wide)).contains("8192"));
}

#[test]
fn a_flood_of_mistakes_is_cut_short() {
    let text: String = (0..5000).map(|n| format!("[trap.t{n}]\nsprite = 's{n}'\n")).collect();
    let problems = Project::load(Files::from_iter([("content/a.toml", text)])).unwrap_err();
    assert_eq!(problems.iter().filter(|problem| problem.severity == Severity::Error).count(), 1001);
    assert!(problems.iter().any(|problem| problem.message.contains("more problems")));
}

#[test]
fn a_folder_without_content_is_no_project() {
    let folder = tempfile::TempDir::new().unwrap();
    assert!(render(Files::read(folder.path())).contains("no `content/` folder"));
}

#[test]
fn a_file_that_is_too_large_is_the_only_complaint() {
    let folder = tempfile::TempDir::new().unwrap();
    std::fs::create_dir(folder.path().join("content")).unwrap();
    std::fs::write(folder.path().join("content/user.toml"), "[trap.t]\nextends = 'in_the_huge_file'")
        .unwrap();
    let mut in_memory = Files::read(folder.path());
    let huge = vec![b' '; limits::TEXT_FILE_BYTES + 1];
    in_memory.insert("content/huge.toml", &huge);
    std::fs::write(folder.path().join("content/huge.toml"), huge).unwrap();
    for files in [in_memory, Files::read(folder.path())] {
        let problems = Project::load(files).unwrap_err();
        let [problem] = problems.iter().as_slice() else { panic!("{problems}") };
        assert!(problem.file == "content/huge.toml" && problem.message.contains("8 MiB"), "{problem}");
    }
}

#[test]
fn a_newcomers_slips_in_a_level_or_an_enemy_are_named() {
    let said = |toml: &str, lua: &str| {
        let toml = format!("[actor.player]\n[actor.bat]\nscript = 'bat.lua'\n{toml}");
        match Project::load(Files::from_iter([("content/a.toml", toml.as_str()), ("scripts/bat.lua", lua)])) {
            Ok(project) => project.warnings().iter().map(|it| it.message.clone()).collect(),
            Err(problems) => problems.to_string(),
        }
    };
    let placing =
        |at| said(&format!("[level.a]\nmap = '......'\nplace = [{{ thing = 'bat', at = {at} }}]"), "");
    assert!(placing("[5, 0]").ends_with("write `at = [2.75, 0.25]`"));
    assert_eq!([placing("[3, 0.5]"), placing("[-50, -50]")], ["", ""]);
    assert!(said("[level.a]\nmap = 'x'\nlegend.x = '.'", "").contains("write `\"floor\"`"));

    let bite = "effects = [{ damage = 1 }]";
    assert!(said(bite, "function on_spawn() end").contains("add a `trigger`"));
    assert_eq!(said(bite, "function on_spawn(self) self:trigger() end"), "");
}
