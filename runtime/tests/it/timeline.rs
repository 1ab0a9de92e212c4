//! Seeking, redo, recordings, and files that are not what they should be.

use trapline::{Action, Error, Game, Recording, RunOptions, Setup, Suite, Timeline, Value};

use crate::support::{files, game, project};

/// The player walks into the fire on tick 24, and has burnt out on tick 144.
const CORRIDOR: &str = r#"
[actor.player]
speed = 4
[trap.fire]
effects = [{ apply_status = "burning" }]
[status.burning]
duration = "2s"
every = "1s"
effects = [{ damage = 5 }]
[level.main]
place = [{ thing = "player", at = [0, 0] }, { thing = "fire", at = [2, 0] }]
"#;

fn edited(old: &str, new: &str) -> String {
    assert!(CORRIDOR.contains(old));
    CORRIDOR.replace(old, new)
}

fn run(timeline: &mut Timeline, ticks: u64) {
    (0..ticks).for_each(|_| timeline.step());
}

fn steer(timeline: &mut Timeline, x: f64) {
    let thing = timeline.game().player().unwrap();
    timeline.act(Action::Steer { thing, direction: [x, 0.0].into() }).unwrap();
}

/// One second to the right, and four at rest.
fn walk() -> Timeline {
    let mut timeline = Timeline::new(game(CORRIDOR, 1));
    steer(&mut timeline, 1.0);
    run(&mut timeline, 60);
    steer(&mut timeline, 0.0);
    run(&mut timeline, 240);
    timeline
}

fn health(timeline: &Timeline) -> f64 {
    let game = timeline.game();
    game.thing(game.player().unwrap()).unwrap().health().unwrap()
}

fn ticks_of(timeline: &Timeline, name: &str) -> Vec<u64> {
    timeline.events().iter().filter(|event| event.name() == name).map(|event| event.tick).collect()
}

#[test]
fn seeking_goes_either_way_and_keeps_the_future() {
    let mut timeline = walk();
    timeline.drain_events().for_each(drop);
    for (tick, expected) in [(83, 100.0), (144, 90.0), (143, 95.0), (0, 100.0), (999, 90.0)] {
        timeline.seek(tick);
        assert_eq!((timeline.game().tick(), health(&timeline)), (tick.min(300), expected));
    }
    assert_eq!((timeline.span(), ticks_of(&timeline, "damaged")), (0..=300, vec![84, 144]));
    assert_eq!(timeline.drain_events().count(), 0);
}

#[test]
fn seeking_reaches_back_fifteen_minutes_and_the_recording_to_the_start() {
    let mut timeline = walk();
    run(&mut timeline, 60_000);
    assert!((6000..=6300).contains(timeline.span().start()));
    timeline.seek(0);
    assert_eq!(timeline.game().tick(), *timeline.span().start());
    let mut replay = timeline.recording().replay().unwrap();
    run(&mut replay, 100);
    assert_eq!(health(&replay), 95.0);
}

#[test]
fn acting_in_the_past_drops_the_future() {
    let mut timeline = walk();
    timeline.seek(10);
    steer(&mut timeline, -1.0);
    assert_eq!(timeline.span(), 0..=10);
    run(&mut timeline, 200);
    timeline.seek(150);
    assert_eq!((health(&timeline), ticks_of(&timeline, "damaged")), (100.0, vec![]));
}

#[test]
fn the_past_has_its_own_content_and_resuming_takes_the_newest() {
    let mut timeline = walk();
    timeline.reload(files(&edited("damage = 5", "damage = 7"))).unwrap();
    timeline.seek(100);
    assert_eq!(health(&timeline), 95.0);
    timeline.resume();
    run(&mut timeline, 100);
    assert_eq!((health(&timeline), ticks_of(&timeline, "reloaded")), (88.0, vec![100]));
}

#[test]
fn an_action_in_the_past_is_judged_by_the_newest_content() {
    let mut timeline = walk();
    timeline.reload(files(&CORRIDOR.replace("burning", "blazing"))).unwrap();
    timeline.seek(10);
    let target = timeline.game().player();
    let apply = |name| Action::Verb { target, entry: Value::table([("apply_status", name)]) };
    timeline.act(apply("burning")).unwrap_err();
    assert_eq!(timeline.span(), 0..=300);
    timeline.act(apply("blazing")).unwrap();
    assert_eq!(ticks_of(&timeline, "status_applied"), [10]);
}

#[test]
fn a_reload_refused_in_the_past_keeps_the_future() {
    let mut timeline = walk();
    timeline.seek(100);
    timeline.reload(files("[trap")).unwrap_err();
    timeline.redo(files("[trap"), 0).unwrap_err();
    assert_eq!((timeline.game().tick(), timeline.span()), (100, 0..=300));
}

#[test]
fn redo_plays_the_same_inputs_with_the_new_content() {
    let mut timeline = walk();
    let redo = timeline.redo(files(&edited("damage = 5", "damage = 7")), 12).unwrap();
    assert_eq!(redo.to_string(), "took 10, now 14; first differs at 1.2 s");
    assert_eq!((redo.from, redo.to, redo.old.len(), redo.new.len()), (12, 300, 289, 289));
    assert_eq!((redo.old[72].health, redo.new[72].health), (Some(95.0), Some(93.0)));
    assert_eq!(redo.old[288].position, redo.new[288].position);
    assert_eq!((timeline.game().tick(), health(&timeline)), (300, 86.0));

    let mut replay = timeline.recording().replay().unwrap();
    run(&mut replay, 300);
    assert_eq!(replay.events(), timeline.events());
}

#[test]
fn redo_again_compares_with_the_last_redo() {
    let mut timeline = walk();
    let mut redo = |toml: &str| timeline.redo(files(toml), 0).unwrap().to_string();
    assert_eq!(redo(&format!("# moved down\n{CORRIDOR}")), "took 10, now 10; nothing differs");
    assert_eq!(redo(&edited("\"2s\"", "\"3s\"")), "took 10, now 15; first differs at 2.4 s");
    assert_eq!(redo(&edited("speed = 4", "speed = 1")), "took 15, now 0; first differs at 0.0 s");
    assert_eq!(redo(&edited("[2, 0]", "[3, 0]")), "took 0, now 10; first differs at 0.0 s");
}

#[test]
fn a_diff_names_the_first_event_that_differs() {
    let recording = walk().recording();
    assert_eq!(recording.diff(&project(&format!("\n\n{CORRIDOR}"))).unwrap(), None);
    let difference = recording.diff(&project(&edited("\"2s\"", "\"3s\""))).unwrap().unwrap();
    let names = [difference.old, difference.new].map(|event| event.unwrap().name());
    assert_eq!((difference.tick, names), (144, ["status_ended", "damaged"]));
}

#[test]
fn a_written_test_passes_until_the_behaviour_changes() {
    let test = walk().recording().to_test(&project(CORRIDOR), "a \"walk\"").unwrap();
    let passes = |toml: &str| {
        let mut files = files(toml);
        files.insert("tests/walk.lua", test.as_str());
        let suite = Suite::load(files).unwrap();
        suite.run(&suite.scenarios()[0], RunOptions::new().verify(true)).passed
    };
    assert!(passes(&format!("# a comment\n{CORRIDOR}")), "{test}");
    for (old, new) in [("damage = 5", "damage = 6"), ("\"2s\"", "\"2.1s\""), ("speed = 4", "speed = 4.01")] {
        assert!(!passes(&edited(old, new)), "{new} goes unnoticed by\n{test}");
    }
}

#[test]
fn a_recording_can_start_from_a_save() {
    let mut first = walk();
    first.seek(50);
    let mut timeline = Timeline::new(Game::load(&project(CORRIDOR), &first.game().save()).unwrap());
    run(&mut timeline, 100);
    let recording = Recording::from_bytes(&timeline.recording().to_bytes()).unwrap();
    let mut replay = recording.replay().unwrap();
    run(&mut replay, 100);
    assert_eq!((replay.span(), health(&replay), replay.events()), (50..=150, 90.0, timeline.events()));
    assert!(matches!(recording.to_test(&project(CORRIDOR), "it"), Err(Error::Untestable(_))));
}

#[test]
fn a_save_loads_against_a_project_that_has_lost_its_definitions() {
    let mut timeline = walk();
    timeline.seek(50);
    let mut game = Game::load(&project("[actor.other]"), &timeline.game().save()).unwrap();
    (0..100).for_each(|_| game.step());
    assert_eq!(game.thing(game.player().unwrap()).unwrap().health(), Some(90.0));
}

#[test]
fn a_file_that_is_cut_foreign_damaged_or_too_new_is_refused_with_the_cause() {
    let (timeline, project) = (walk(), project(CORRIDOR));
    let (save, recording) = (timeline.game().save(), timeline.recording().to_bytes());
    let load = |bytes: &[u8]| Game::load(&project, bytes).unwrap_err().to_string();
    let open = |bytes: &[u8]| Recording::from_bytes(bytes).unwrap_err().to_string();
    assert_eq!(load(&recording), "this is a recording, not a save");
    assert_eq!(open(&save), "this is a save, not a recording");
    for (bytes, read) in [(save, &load as &dyn Fn(&[u8]) -> String), (recording, &open)] {
        assert!(read(b"\x89PNG\r\n").contains("not a Trapline"));
        let flipped = |at: usize| {
            let mut bytes = bytes.clone();
            bytes[at] ^= 0x40;
            read(&bytes)
        };
        assert!(flipped(16).contains("upgrade"));
        for at in (0..bytes.len()).step_by(7) {
            assert!(read(&bytes[..at]).contains("cut short"));
            assert!(at < 28 || flipped(at).contains("damaged"));
        }
    }
}

#[test]
fn saving_replaces_the_file_and_leaves_nothing_beside_it() {
    let (folder, project) = (tempfile::tempdir().unwrap(), project(CORRIDOR));
    let path = folder.path().join("slot");
    Game::new(&project, Setup::new()).unwrap().save_to(&path).unwrap();
    walk().game().save_to(&path).unwrap();
    assert_eq!(Game::load_from(&project, &path).unwrap().tick(), 300);
    assert_eq!(std::fs::read_dir(&folder).unwrap().count(), 1);
    assert!(matches!(walk().game().save_to(path.join("under")), Err(Error::Io { .. })));
}
