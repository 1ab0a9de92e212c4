use trapline::{Recording, RunOptions, Suite};

use super::*;
use crate::session::journal::Mark;

/// Has walked into the fire and stood there, for 100 ticks in all.
fn burnt(sandbox: &Sandbox) -> Session {
    let mut session = sandbox.open();
    walk(&mut session, 15);
    pass(&mut session, 84);
    session
}

#[test]
fn the_past_plays_back_and_waits_at_the_present() {
    let mut session = burnt(&Sandbox::new());
    session.seek(2);
    assert_eq!(health(&session), 100.0);
    session.step(1);
    session.step(-2);
    assert_eq!(session.stage.tick(), 1);
    session.toggle_pause();
    pass(&mut session, 200);
    assert_eq!((session.stage.tick(), health(&session)), (100, 90.0));
    walk(&mut session, 1);
    assert_eq!(session.stage.tick(), 102);
}

#[test]
fn playing_on_drops_the_future_and_the_key_that_was_held_then() {
    let mut session = burnt(&Sandbox::new());
    assert_eq!(Vec::from_iter(session.journal.marks.iter().map(|mark| mark.1)), [Mark::Firing, Mark::Damage]);
    session.seek(3);
    session.play_from_here();
    pass(&mut session, 50);
    assert_eq!((session.stage.span(), health(&session)), (0..=53, 100.0));
    assert!(session.journal.marks.is_empty());
}

#[test]
fn a_broken_save_in_the_past_keeps_the_future() {
    for redo_on_save in [false, true] {
        let sandbox = Sandbox::new();
        let mut session = burnt(&sandbox);
        session.redo_on_save = redo_on_save;
        session.seek(3);
        session.take_in(sandbox.set_damage(10, "]"));
        assert_eq!((session.stage.tick(), session.stage.span()), (3, 0..=100));
    }
}

#[test]
fn each_save_redoes_the_same_stretch_beside_the_run_before() {
    let sandbox = Sandbox::new();
    let mut session = burnt(&sandbox);
    session.redo_on_save = true;
    session.look_away();
    pass(&mut session, 1000);
    for (old, new) in [(10, 14), (14, 3)] {
        session.take_in(sandbox.set_damage(old, &new.to_string()));
        assert_eq!(session.stage.tick(), 0);
        pass(&mut session, 1000);
        let run = session.stage.run().unwrap();
        assert!(run.redo.as_ref().unwrap().to_string().starts_with(&format!("took {old}, now {new};")));
        assert_eq!(run.ghost().unwrap().health, Some(f64::from(100 - old)));
        assert_eq!((session.stage.tick(), health(&session)), (100, f64::from(100 - new)));
    }
}

#[test]
fn a_redo_starts_at_the_mark_or_ten_seconds_back() {
    let sandbox = Sandbox::new();
    let mut session = burnt(&sandbox);
    session.redo_on_save = true;
    pass(&mut session, 900);
    assert_eq!(session.stage.run().unwrap().redo_start(), 400);
    session.seek(5);
    session.toggle_mark();
    session.take_in(sandbox.set_damage(10, "14"));
    session.seek(u64::MAX);
    assert_eq!((session.stage.tick(), health(&session)), (1000, 86.0));
}

#[test]
fn the_newest_save_loads_and_none_is_overwritten() {
    let sandbox = Sandbox::new();
    let mut session = sandbox.open();
    session.save_world();
    session.steer(RIGHT);
    pass(&mut session, 15);
    session.save_world();
    walk(&mut session, 30);

    let there =
        |session: &Session| (session.stage.tick(), health(session), thing(session, "player").position());
    session.load_world(None);
    let (tick, left, at) = there(&session);
    assert_eq!((tick, left), (15, 90.0));
    pass(&mut session, 5);
    assert_eq!(there(&session).2, at, "the key that was held at the save is up now");
    session.load_world(Some("saves/main-1.save".into()));
    assert_eq!(there(&session).0, 0);

    sandbox.write("saves/cut.save", "TRAP");
    session.load_world(Some("saves/cut.save".into()));
    assert!(!last_notice(&session).starts_with("Loaded"));
}

#[test]
fn recordings_hold_the_run_so_far() {
    let sandbox = Sandbox::new();
    let record = sandbox.0.path().join("all.rec");
    let mut session = Session::open(Options { record: Some(record.clone()), ..sandbox.options() }).unwrap();
    walk(&mut session, 149);
    assert!(Recording::open(&record).unwrap().last_tick() >= 119, "it is written as the game goes");
    session.save_recording();
    assert_eq!(Recording::open(sandbox.0.path().join("recordings/main-1.rec")).unwrap().last_tick(), 150);
}

#[test]
fn a_run_saved_as_a_test_passes_until_the_behaviour_changes() {
    let sandbox = Sandbox::new();
    let mut session = burnt(&sandbox);
    session.redo_on_save = true;
    session.take_in(sandbox.set_damage(10, "14"));
    session.save_as_test("../Fire \"deals\" 14").unwrap();
    let passes = || {
        let suite = Suite::open(sandbox.0.path()).unwrap();
        let scenario = suite.scenarios().iter().find(|each| each.matches("tests/fire_deals_14.lua")).unwrap();
        suite.run(scenario, RunOptions::new()).passed
    };
    assert!(passes());
    sandbox.set_damage(14, "15");
    assert!(!passes());

    assert!(session.save_as_test("fire").unwrap_err().contains("there already"));
    assert_eq!(sandbox.read("tests/fire.lua"), SCENARIOS);
}
