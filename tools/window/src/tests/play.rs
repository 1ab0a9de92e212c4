use std::sync::mpsc;
use std::time::Duration;

use super::*;
use crate::Error;
use crate::session::clock::Clock;
use crate::session::emits;
use crate::session::run::Run;

#[test]
fn any_frame_rate_gives_sixty_ticks_a_second() {
    for (rate, speed, ticks) in
        [(24, 1.0, 600), (60, 1.0, 600), (144, 1.0, 600), (60, 0.25, 150), (30, 4.0, 2400)]
    {
        let mut clock = Clock::default();
        clock.speed = speed;
        let due: u32 = (0..10 * rate).map(|_| clock.advance(1.0 / f64::from(rate))).sum();
        assert_eq!(due, ticks, "{rate} frames a second at {speed}");
    }
    assert_eq!(Clock::default().advance(3600.0), 15, "a stall is not caught up");
}

#[test]
fn a_held_key_is_recorded_once() {
    let size_after = |ticks| {
        let mut session = Sandbox::new().open();
        session.steer(Vec2::new(0.0, -1.0));
        pass(&mut session, ticks);
        session.stage.run().unwrap().timeline.recording().to_bytes().len()
    };
    assert!(size_after(100) <= size_after(10) + 8);
}

#[test]
fn a_save_on_disk_wakes_the_window_and_changes_the_next_trap() {
    let sandbox = Sandbox::new();
    let mut session = sandbox.open();
    let (wake, woken) = mpsc::channel();
    session.on_change(move || _ = wake.send(()));
    sandbox.set_damage(10, "25");
    while session.notices.all().is_empty() {
        woken.recv_timeout(Duration::from_secs(30)).unwrap();
        session.poll();
    }
    assert_eq!(last_notice(&session), "Reloaded content/things.toml");
    walk(&mut session, 15);
    assert_eq!(health(&session), 75.0);
}

#[test]
fn a_broken_save_is_shown_while_the_old_content_plays_on() {
    let sandbox = Sandbox::new();
    let mut session = sandbox.open();
    session.take_in(sandbox.set_damage(10, "10, oops = 1"));
    assert!(session.trouble.refused[0].text.contains("content/things.toml:5"));
    walk(&mut session, 15);
    assert_eq!(health(&session), 90.0);

    session.take_in(sandbox.edit("content/things.toml", ", oops = 1", ""));
    assert_eq!(session.trouble.reports().count(), 0, "putting the file back as it was clears the error");
}

#[test]
fn a_project_with_errors_starts_once_they_are_mended() {
    let sandbox = Sandbox::new();
    sandbox.set_damage(10, "10 10");
    let mut session = sandbox.open();
    pass(&mut session, 5);
    assert!(session.stage.game().is_none() && !session.trouble.refused.is_empty());

    session.take_in(sandbox.set_damage(10, "7, over = 0 #"));
    assert!(session.stage.game().is_none());
    sandbox.write("content/things.toml", THINGS);
    session.take_in(Files::read(sandbox.0.path()));
    walk(&mut session, 15);
    assert_eq!((health(&session), session.trouble.reports().count()), (90.0, 0));
}

#[test]
fn a_wrong_level_save_or_filter_is_refused_before_a_window_opens() {
    let sandbox = Sandbox::new();
    for (options, cause) in [
        (Options { level: Some("mian".into()), ..sandbox.options() }, "main"),
        (Options { load: Some(sandbox.0.path().join("none.save")), ..sandbox.options() }, "none.save"),
        (Options { test: Some("ice".into()), ..sandbox.options() }, "no scenario has `ice`"),
    ] {
        let Err(Error::Project(message)) = Session::open(options) else { panic!("not refused: {cause}") };
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn rearming_brings_a_spent_trap_back() {
    let mut session = Sandbox::new().open();
    walk(&mut session, 15);
    session.with_run(Run::rearm);
    pass(&mut session, 2);
    assert_eq!(health(&session), 80.0);
}

#[test]
fn a_shake_fades_other_emits_are_captioned_and_both_rewind() {
    let mut session = Sandbox::new().open();
    walk(&mut session, 30);
    assert!(emits::shake(&session.stage).length() > 0.1);
    assert_eq!(emits::captions(&session.stage), ["bong"]);
    pass(&mut session, 30);
    assert_eq!(emits::shake(&session.stage).length(), 0.0);
    session.seek(10);
    assert!(emits::captions(&session.stage).is_empty());
}

#[test]
fn the_built_in_project_plays_and_writes_nothing() {
    let sandbox = Sandbox::new();
    let mut session = Session::open(Options { root: None, ..sandbox.options() }).unwrap();
    walk(&mut session, 15);
    assert_eq!(health(&session), 90.0);
    session.save_world();
    assert!(last_notice(&session).contains("trapline new"));
}

#[test]
fn the_manual_lists_every_key() {
    let manual = include_str!("../../../../docs/window.md");
    for binding in crate::command::bindings() {
        assert!(manual.contains(&format!("| `{}` |", binding.keys)), "{}", binding.keys);
    }
}
