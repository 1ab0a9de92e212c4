//! From a tester's recording to a pinned test.

use trapline::{RunOptions, Suite};

use super::*;
use crate::session::clock::{Pace, ticks};

/// The tester idles for 20 seconds, dies in the fire, and takes 30 more to find the key.
fn reported(sandbox: &Sandbox) -> (Options, u64) {
    sandbox.set_damage(10, "140");
    let mut tester = sandbox.open();
    pass(&mut tester, 1200);
    walk(&mut tester, 20);
    pass(&mut tester, 1800);
    tester.save_recording();
    let replay = Some(sandbox.0.path().join("recordings/main-1.rec"));
    (Options { replay, ..sandbox.options() }, tester.death().unwrap().tick)
}

#[test]
fn a_recording_opens_at_the_death_and_each_save_redoes_that() {
    let sandbox = Sandbox::new();
    let (options, death) = reported(&sandbox);
    let mut session = Session::open(options).unwrap();
    assert_eq!((session.stage.tick(), session.clock.pace), (death, Pace::Paused));
    assert_eq!(session.death().unwrap().killer.map(|it| session.journal.name(it)).unwrap(), "fire#2");

    for (old, new) in [(140, 30), (30, 20)] {
        session.take_in(sandbox.set_damage(old, &new.to_string()));
        assert_eq!(session.stage.tick(), death - ticks(10));
        pass(&mut session, 700);
        assert_eq!(health(&session), f64::from(100 - new));
    }
    session.save_as_test("fire spares").unwrap();
    let passes = || {
        let suite = Suite::open(sandbox.0.path()).unwrap();
        let scenario = suite.scenarios().iter().find(|it| it.matches("spares")).unwrap();
        suite.run(scenario, RunOptions::new()).passed
    };
    assert!(passes());
    sandbox.set_damage(20, "140");
    assert!(!passes());
}

#[test]
fn a_recording_keeps_its_own_content_until_todays_is_asked_for() {
    let sandbox = Sandbox::new();
    let (options, death) = reported(&sandbox);
    sandbox.set_damage(140, "5");
    let mut session = Session::open(options.clone()).unwrap();
    assert!(session.death().is_some() && last_notice(&session).contains("has changed"));
    session.reload();
    session.seek(death);
    assert_eq!(health(&session), 95.0);

    let elsewhere = Session::open(Options { root: None, ..options.clone() }).unwrap();
    assert_eq!(elsewhere.death().unwrap().tick, death);
    let refused =
        Session::open(Options { replay: Some(sandbox.0.path().join("scripts/tar.lua")), ..options });
    assert!(refused.err().unwrap().to_string().contains("tar.lua"));
}
