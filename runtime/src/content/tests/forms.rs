//! Files as people type them load the same as clean ones.

use super::{build, meaning, project};
use crate::content::Files;

const CLEAN: &str = r##"[trap."piège"]
script = "my traps/piège.lua"
sprite = "s"
health = 5.0
charges = 2
cooldown = "10s"
targets = ["trap"]
effects = [{ damage = 1, chance = 0.5 }]
[sprite.s]
image = "art/sheet.png"
[popup.p]
text = "é"
color = "#ff0000"
[level.main]
map = """
####
#é..
#...
"""
legend = { "é" = "piège" }
"##;

fn meant(files: &Files) -> String {
    let content = build(files).unwrap();
    assert_eq!(content.warnings, []);
    meaning((&content.things, &content.sprites, &content.popups, &content.levels))
}

#[test]
fn other_ways_to_type_a_value() {
    let clean = meant(&project(CLEAN));
    for (old, new) in [
        ("\n", "\r\n"),
        ("\n", "\r"),
        ("\n", "  \n"),
        ("\n", "\n\t"),
        ("\n", "\n    "),
        ("[trap.", "\u{feff}[trap."),
        (" }\n", " }"),
        ("5.0", "5"),
        ("charges = 2", "charges = 2.0"),
        ("10s", "10 seconds"),
        ("10s", " 10 S "),
        ("10s", "10\u{a0}s"),
        ("10s", "10000ms"),
        ("0.5", "\"50 %\""),
        ("[\"trap\"]", "\"trap\""),
        ("[{ damage = 1, chance = 0.5 }]", "{ damage = 1, chance = 0.5 }"),
        ("effects = [{ damage = 1, chance = 0.5 }]", "[[trap.\"piège\".effects]]\ndamage = 1\nchance = 0.5"),
        ("\"my traps/piège.lua\"", r"'.\my traps\piège.lua'"),
        ("art/sheet", "./art//sheet"),
        ("art/sheet", "../content/art/sheet"),
        ("#ff0000", "#F00"),
        ("#...", "#"),
        ("#é..", "#é ."),
        ("####\n", "\n \n####\n"),
        ("#...\n", "#...\n\n"),
        ("é", "e\u{301}"),
        ("è", "e\u{300}"),
    ] {
        assert!(CLEAN.contains(old), "{old:?}");
        assert_eq!(meant(&project(&CLEAN.replace(old, new))), clean, "{new:?}");
    }
}

#[test]
fn other_ways_to_name_a_file() {
    let clean = meant(&project(CLEAN));
    for (old, new) in [
        ("content/a.toml", "content/A.TOML"),
        ("content/a.toml", r"content\mes pièges\a b.toml"),
        ("scripts/my traps/piège.lua", "scripts/my traps/pie\u{300}ge.lua"),
    ] {
        let files = project(CLEAN);
        let renamed =
            files.iter().map(|(path, bytes)| (if path == old { new } else { path }, bytes)).collect();
        assert_eq!(meant(&renamed), clean, "{new}");
    }
}

#[test]
fn litter_is_never_read() {
    let mut files = project(CLEAN);
    for path in [
        "content/._a.toml",
        "content/.#a.toml",
        "content/a.toml~",
        "content/#a.toml#",
        "content/.old/a.toml",
        "scripts/.#b.lua",
    ] {
        files.insert(path, b"\xff[trap.");
    }
    assert_eq!(meant(&files), meant(&project(CLEAN)));
}
