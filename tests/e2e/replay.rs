use crate::harness::{Ended, Folder, THORNS, hook};

fn recorded() -> (Folder, Ended) {
    let folder = Folder::with(THORNS);
    let run = folder.run("run --ticks 60 --json --record a.rec").exits(0);
    (folder, run)
}

#[test]
fn a_recording_plays_anywhere_with_its_own_content() {
    let (folder, run) = recorded();
    let elsewhere = Folder::empty();
    elsewhere.write("a.rec", folder.bytes("a.rec"));
    assert_eq!(elsewhere.run("replay a.rec --json"), run);
    elsewhere.run("replay a.rec --to-test a.lua").exits(0);
    assert!(elsewhere.text("a.lua").contains("scenario("));
    elsewhere.run("replay a.rec --diff").exits(2).says("no project");
}

#[test]
fn diff_ignores_moved_lines_and_finds_changed_behaviour() {
    let (folder, _) = recorded();
    folder.write("scripts/thorns.lua", format!("\n\n{}", hook("target:damage(1)")));
    assert_eq!(folder.run("replay a.rec --diff --json").exits(0).out, "");

    folder.write("scripts/thorns.lua", hook("target:damage(world.tick > 25 and 4 or 1)"));
    folder.run("replay a.rec --diff").exits(1).says("tick 31");
    let [difference] = &folder.run("replay a.rec --diff --json").exits(1).json()[..] else { panic!() };
    assert_eq!([&difference["tick"], &difference["old"]["amount"], &difference["new"]["amount"]], [31, 1, 4]);
}

#[test]
fn the_written_test_passes_until_the_behaviour_changes() {
    let (folder, _) = recorded();
    folder.run("replay a.rec --to-test tests/kept.lua").exits(0);
    folder.run("test kept").exits(0);
    folder.run("replay a.rec --to-test tests/kept.lua").exits(2).says("exists already");
    folder.write("scripts/thorns.lua", hook("target:damage(2)"));
    folder.run("test kept").exits(1);
}

#[test]
fn a_test_that_is_not_of_the_run_as_it_went_says_so() {
    let (folder, _) = recorded();
    assert_eq!(folder.run("replay a.rec --to-test tests/same.lua").exits(0).err, "");
    folder.write("scripts/thorns.lua", hook("target:damage(world.tick > 25 and 4 or 1)"));
    folder.run("replay a.rec --to-test tests/other.lua").exits(0).says("differently from tick 31 on");
}

#[test]
fn a_cut_foreign_or_missing_recording_is_refused() {
    let (folder, _) = recorded();
    folder.run("run --ticks 1 --save a.save").exits(0);
    folder.write("cut.rec", &folder.bytes("a.rec")[..40]);
    for file in ["cut.rec", "a.save", "missing.rec"] {
        assert_eq!(folder.run(&format!("replay {file} --json")).exits(1).says(file).out, "");
    }
}

#[test]
fn a_replay_says_when_it_differs_from_the_run_or_cannot_know() {
    let (folder, _) = recorded();
    let mut bytes = folder.bytes("a.rec");
    let at = bytes.windows(7).position(|window| window == b"damage(").unwrap();
    bytes[at + 7] = b'9';
    let check = crc32fast::hash(&bytes[32..]);
    bytes[28..32].copy_from_slice(&check.to_le_bytes());
    folder.write("other.rec", bytes);
    for flags in ["", "--diff", "--to-test tests/a.lua"] {
        folder.run(&format!("replay other.rec {flags}")).exits(1).says("differently from tick 1 on");
    }
    folder.write("old.rec", include_bytes!("../../runtime/tests/frozen/v1/resumed.recording"));
    folder.run("replay old.rec").says("cannot know");
}
