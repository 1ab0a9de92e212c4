//! No output destroys a file, by a slip of the hand or on a full disk.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use crate::harness::{Ended, Folder, THORNS};

/// Each output flag, and an ending that it takes.
const OUTPUTS: [(&str, &str); 8] = [
    ("run --ticks 5 --save", "save"),
    ("run --ticks 5 --force --record", "rec"),
    ("test --junit", "xml"),
    ("sweep counts --seeds 2 --csv", "csv"),
    ("sweep counts --seeds 2 --plot", "png"),
    ("sweep counts --seeds 2 --plot", "svg"),
    ("render --ticks 1 --size 32x32 --out", "png"),
    ("render --ticks 1 --size 32x32 --out", "gif"),
];

fn project() -> Folder {
    let test = ("tests/a.lua", r#"scenario("counts", function() measure("n", 1) end)"#);
    Folder::with(THORNS.into_iter().chain([test]))
}

/// Every file with its bytes, and every folder.
fn tree(folder: &Path) -> BTreeMap<PathBuf, Option<Vec<u8>>> {
    let mut all = BTreeMap::new();
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            all.extend(tree(&path));
        }
        all.insert(path.clone(), fs::read(path).ok());
    }
    all
}

#[track_caller]
fn changes_nothing(folder: &Folder, run: impl FnOnce() -> Ended) -> Ended {
    let before = tree(&folder.path(""));
    let ended = run();
    assert!(tree(&folder.path("")) == before, "files changed: {ended:?}");
    ended
}

#[track_caller]
fn refuses(folder: &Folder, call: &str, cause: &str) {
    assert_eq!(changes_nothing(folder, || folder.run(call)).exits(2).says(cause).out, "", "{call}");
}

#[test]
fn an_output_replaces_only_its_own_kind() {
    let folder = project();
    let sprite = tiny_skia::Pixmap::new(2, 2).unwrap().encode_png().unwrap();
    let mut earlier = vec![
        ("", b"my notes".to_vec()),
        ("", sprite),
        ("", b"GIF89a".to_vec()),
        ("", b"<svg/>".to_vec()),
        ("", b"scenario,owner\npit,me\n".to_vec()),
        ("", b"<?xml version=\"1.0\"?>\n<testsuites name=\"pytest\"/>".to_vec()),
    ];
    for (call, ending) in OUTPUTS {
        // As `mktemp` leaves it.
        let file = format!("a.{ending}");
        folder.write(&file, "");
        folder.run(&format!("{call} {file}")).exits(0);
        earlier.push((call, folder.bytes(&file)));
    }
    for (call, ending) in OUTPUTS {
        let file = format!("b.{ending}");
        for (made_by, bytes) in &earlier {
            let padded = [bytes, &b"stale"[..]].concat();
            folder.write(&file, &padded);
            if *made_by == call {
                folder.run(&format!("{call} {file}")).exits(0);
                assert!(!folder.bytes(&file).ends_with(b"stale"), "{call}");
            } else {
                refuses(&folder, &format!("{call} {file}"), &format!("will not write `{file}`"));
            }
        }
    }
}

#[test]
fn no_output_takes_the_place_of_a_source() {
    let folder = project();
    folder.write("scripts/empty.lua", "");
    // A picture that `render` made is a sprite like any other once it is in content/.
    folder.run("render --ticks 1 --size 32x32 --out content/hero.png").exits(0);
    for call in [
        "test --junit tests/a.lua",
        "test --watch --junit tests/a.lua",
        "run --ticks 1 --save content/game.toml",
        "run --ticks 1 --force --save content/new.toml",
        "run --ticks 1 --force --record scripts/thorns.lua",
        "run --ticks 1 --record scripts/empty.lua",
        "sweep counts --seeds 1 --csv tests/../tests/a.lua",
        "sweep counts --seeds 1 --plot content/hero.png",
        "render --ticks 1 --out content/hero.png",
    ] {
        refuses(&folder, call, "source");
    }
    (0..2).for_each(|_| drop(folder.run("test --junit tests/report.xml").exits(0)));
}

#[test]
fn a_recording_is_replaced_only_with_force() {
    let folder = project();
    folder.run("run --ticks 5 --record bug.rec").exits(0);
    refuses(&folder, "run --ticks 9 --record bug.rec", "--force");
    refuses(&folder, "run --ticks 9 --force --save bug.rec", "it is a recording, not a save");
    folder.run("run --ticks 9 --record bug.rec --force").exits(0);
    assert_eq!(trapline::Recording::open(folder.path("bug.rec")).unwrap().last_tick(), 9);
}

#[test]
fn two_outputs_cannot_share_a_file() {
    let folder = project();
    refuses(&folder, "run --ticks 1 --force --save x --record ./x", "--save writes that file too");
    refuses(
        &folder,
        "sweep counts --seeds 1 --csv x.svg --plot tests/../x.svg",
        "--csv writes that file too",
    );
}

#[test]
#[cfg(all(feature = "window", target_os = "linux"))]
fn a_window_that_does_not_open_records_nothing() {
    let folder = project();
    folder.run("run --ticks 5 --record bug.rec").exits(0);
    for (flags, code, cause) in [
        ("bug.rec", 2, "--force"),
        ("scripts/thorns.lua --force", 2, "source"),
        ("bug.rec --force", 1, "cannot open a window"),
        ("new.rec", 1, "cannot open a window"),
    ] {
        let mut play = folder.command(&format!("play --record {flags}"));
        play.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").env_remove("WAYLAND_SOCKET");
        changes_nothing(&folder, || Ended::from(&mut play)).exits(code).says(cause);
    }
}

#[test]
#[cfg(unix)]
fn a_link_is_followed_and_judged_by_its_target() {
    let folder = project();
    let link = |name: &str, target: &str| std::os::unix::fs::symlink(target, folder.path(name)).unwrap();
    for (number, (call, ending)) in OUTPUTS.into_iter().enumerate() {
        let (name, target) = (format!("link{number}.{ending}"), format!("target{number}"));
        link(&name, &target);
        (0..2).for_each(|_| drop(folder.run(&format!("{call} {name}")).exits(0)));
        assert!(folder.path(&name).is_symlink() && !folder.bytes(&target).is_empty(), "{call}");
    }
    link("a.save", "content/game.toml");
    refuses(&folder, "run --ticks 1 --save a.save", "source");
    link("b.save", "b.rec");
    refuses(&folder, "run --ticks 1 --save b.save --record b.rec", "that file too");
    folder.run("render --ticks 1 --size 32x32 --out art/hero.png").exits(0);
    link("content/art", "../art");
    refuses(&folder, "render --ticks 1 --out art/hero.png", "source");
}

#[test]
#[cfg(unix)]
fn an_output_can_go_down_a_pipe() {
    project().run("sweep counts --seeds 2 --csv /dev/stdout").exits(0).says("counts,n,2,0,1,");
}

/// Runs it where no file can grow past `bytes`, which fails a write as a full disk does.
#[cfg(target_os = "linux")]
fn with_room_for(bytes: usize, folder: &Folder, call: &str) -> Ended {
    let script = format!("trap '' XFSZ && exec prlimit --fsize={bytes} \"$0\" {call}");
    let mut shell = std::process::Command::new("sh");
    Ended::from(shell.args(["-c", &script, crate::harness::BINARY]).current_dir(folder.path("")))
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_leaves_every_file_as_it_was() {
    let folder = project();
    folder.write(".luarc.json", "{ \"mine\": true }");
    let mut calls = OUTPUTS.map(|(call, ending)| format!("{call} {}.{ending}", &call[..3])).to_vec();
    calls.iter().for_each(|call| drop(folder.run(call).exits(0)));
    calls.extend(["editor", "add trap pit", "replay run.rec --to-test tests/b.lua"].map(String::from));
    for call in calls {
        changes_nothing(&folder, || with_room_for(10, &folder, &call)).exits(1).says("cannot write `");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn add_takes_back_its_files_if_a_later_one_does_not_fit() {
    let (folder, roomy) = (project(), project());
    roomy.run("add trap pit").exits(0);
    let room = roomy.bytes("scripts/traps/pit.lua").len();
    let ended = changes_nothing(&folder, || with_room_for(room, &folder, "add trap pit"));
    ended.exits(1).says("nothing was added").says("tests/traps/pit.lua");
}
