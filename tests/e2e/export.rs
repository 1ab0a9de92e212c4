use std::env::consts::EXE_SUFFIX;
use std::fs;
use std::path::Path;

use crate::harness::{Folder, THORNS};

/// The project is in `Hot Feet/`.
fn studio() -> Folder {
    let folder = Folder::empty();
    let others = [
        ("tests/thorns.lua", "scenario('a', function() end)"),
        ("content/notes.txt", "the twist"),
        ("content/concept.png", "no sprite names this"),
        ("saves/main-1.save", "mine"),
        (".env", "secret"),
    ];
    THORNS.iter().chain(&others).for_each(|(file, text)| folder.write(&format!("Hot Feet/{file}"), text));
    folder
}

fn listing(dir: &Path) -> Vec<String> {
    let mut files = Vec::new();
    for entry in fs::read_dir(dir).unwrap().map(Result::unwrap) {
        let name = entry.file_name().into_string().unwrap();
        match entry.path().is_dir() {
            true => files.extend(listing(&entry.path()).iter().map(|file| format!("{name}/{file}"))),
            false => files.push(name.trim_end_matches(EXE_SUFFIX).into()),
        }
    }
    files.sort();
    files
}

#[test]
fn an_export_holds_the_game_alone_and_the_next_replaces_only_that() {
    let folder = studio();
    let export = || folder.run("-C 'Hot Feet' export out");
    export().exits(0).says("hot-feet");
    let game = ["content/game.toml", "hot-feet", "scripts/thorns.lua", "trapline-export.json"];
    assert_eq!(listing(&folder.path("out")), game);
    folder.run("-C out run --ticks 10").exits(0).says("damaged");

    folder.write("out/README.txt", "have fun");
    fs::remove_file(folder.path("Hot Feet/scripts/thorns.lua")).unwrap();
    folder.write("Hot Feet/content/game.toml", "[level.main]");
    export().exits(0);
    assert_eq!(listing(&folder.path("out")), ["README.txt", game[0], game[1], game[3]]);
    assert_eq!(folder.text("out/content/game.toml"), "[level.main]");

    folder.write("out/content/game.toml", "# a week of work in the wrong folder");
    export().exits(2).says("`content/game.toml` was changed");
    assert!(folder.text("out/content/game.toml").contains("week"));
    folder.write("out/content/game.toml", "[level.main]");
    export().exits(0);

    #[cfg(target_os = "linux")]
    {
        let run = |arguments: &[&str]| {
            let mut game = std::process::Command::new(folder.path("out/hot-feet"));
            game.args(arguments)
                .env_clear()
                .env("HOME", folder.path("home"))
                .current_dir(folder.path("Hot Feet"));
            crate::harness::Ended::from(&mut game)
        };
        run(&["check"]).exits(2);
        run(&[]).exits(1).says("cannot open a window");
    }
}

#[test]
fn an_export_takes_the_place_of_nothing_else() {
    let folder = studio();
    folder.write("photos/cat.png", "cat");
    folder
        .write("odd/trapline-export.json", r#"{ "name": "", "program": "../photos/cat.png", "files": {} }"#);
    let before = listing(&folder.path(""));
    for dir in [
        "photos",
        "photos/cat.png",
        "odd",
        ".",
        "new/..",
        "'Hot Feet'",
        "'Hot Feet/content/out'",
        "'Hot Feet/packs'",
    ] {
        folder.run(&format!("-C 'Hot Feet' export {dir}")).exits(2).says("will not write");
    }
    folder.write("Hot Feet/content/game.toml", "[trap.pit]\nsise = 1");
    folder.run("-C 'Hot Feet' export out").exits(1).says("sise");
    folder.write("Hot Feet/content/game.toml", "[trap.pit]");
    folder.run("-C 'Hot Feet' export out").exits(1).says("no level");
    assert_eq!(listing(&folder.path("")), before);
}

#[test]
fn an_export_carries_its_packs_and_keeps_one_that_is_dropped_in() {
    let folder = studio();
    for (pack, health) in [("Hot Feet/packs/own", 1), ("Hot Feet/packs/draft", 2), ("guest", 3)] {
        folder.write(&format!("{pack}/content/a.toml"), format!("[actor.imp{health}]\nhealth = {health}"));
        folder.write(&format!("{pack}/tests/a.lua"), "scenario('a', function() end)");
    }
    let export = |dir| folder.run(&format!("-C 'Hot Feet' export {dir} --pack guest --without draft"));
    export("guest/content").exits(2);
    export("out").exits(0);
    folder.write("out/packs/fan/content/a.toml", "[actor.elf]");
    export("out").exits(0);
    assert_eq!(
        listing(&folder.path("out/packs")),
        ["fan", "guest", "own"].map(|it| format!("{it}/content/a.toml"))
    );
}
