//! The play that a new sample is made from.

use std::fs;
use std::path::Path;

use trapline::{Action, Files, Game, Project, Setup, ThingId, Timeline, Value, Vec2};

use super::samples::world;

const LAST_TICK: u64 = 480;

pub fn freeze(folder: &Path) {
    let mut timeline = play(folder);
    let (save, shown) = (timeline.game().save(), world(timeline.game()));
    let mut resumed = Timeline::new(Game::load(timeline.game().project(), &save).unwrap());
    for timeline in [&mut timeline, &mut resumed] {
        wait(timeline, LAST_TICK - timeline.game().tick());
    }

    let write = |name, bytes: Vec<u8>| fs::write(folder.join(name), bytes).unwrap();
    write(
        "events.jsonl",
        timeline.events().iter().flat_map(|event| (event.to_json() + "\n").into_bytes()).collect(),
    );
    write("world.jsonl", shown.iter().flat_map(|line| format!("{line}\n").into_bytes()).collect());
    write("game.recording", timeline.recording().to_bytes());
    write("resumed.recording", resumed.recording().to_bytes());
    write("game.save", save);
}

/// Takes every action and both kinds of reload, and stops with as much as possible under way.
fn play(folder: &Path) -> Timeline {
    let (last, earlier) = (Files::read(folder), Files::read(folder.join("earlier")));
    let project = Project::load(last.iter().chain(earlier.iter()).collect()).unwrap();
    let mut timeline = Timeline::new(Game::new(&project, Setup::new().level("cave").seed(7)).unwrap());
    let run = &mut timeline;
    let spawn =
        |name: &str, at: [f64; 2], options| Action::Spawn { name: name.into(), at: at.into(), options };
    let verb = |target, verb: &str, value: Value| Action::Verb {
        target: Some(target),
        entry: Value::table([(verb, value)]),
    };

    act(run, [Action::Use { thing: newest(run, "player") }, Action::LoadLevel { name: "main".into() }], 1);
    let thing = newest(run, "player");
    act(run, [Action::Teleport { thing, to: Vec2::new(1.5, 2.5) }], 2);
    act(run, [Action::Use { thing }, verb(thing, "damage", 999.into())], 2);
    act(run, [Action::Revive { thing }, Action::RearmAll, Action::Remove { thing: newest(run, "crate") }], 1);
    act(run, [spawn("relic", [5.5, 5.5], Value::Nil), spawn("guard", [1.5, 5.5], Value::Nil)], 1);
    act(run, [verb(newest(run, "guard"), "damage", 30.into())], 1);

    let friend = Value::table([("params", Value::table([("friend", thing)]))]);
    act(run, [spawn("player", [4.5, 2.5], friend)], 1);
    let carried = newest(run, "player");
    act(
        run,
        [
            Action::Carry { thing: carried, to: Vec2::new(5.5, 2.5) },
            verb(carried, "apply_status", "ward".into()),
        ],
        1,
    );

    act(
        run,
        [
            Action::Teleport { thing, to: Vec2::new(1.5, 1.5) },
            Action::Steer { thing, direction: Vec2::new(1.0, 0.0) },
        ],
        60,
    );
    run.reload(Files::from_iter([("content/things.toml", "[trap")])).unwrap_err();
    run.reload(last).unwrap();
    act(run, [Action::WalkTo { thing, to: Vec2::new(7.5, 1.5) }], 45);
    act(run, [spawn("squire", [2.5, 4.5], Value::Nil), Action::Choose { name: "yes".into() }], 1);
    let squire = newest(run, "squire");
    let aim = Action::Aim { thing: squire, at: Some(Vec2::new(2.5, 0.0)) };
    act(run, [aim, Action::Act { thing: squire, name: "jab".into() }], 1);
    act(run, [verb(thing, "knockback", 0.25.into())], 3);
    timeline
}

fn act(timeline: &mut Timeline, actions: impl IntoIterator<Item = Action>, then_wait: u64) {
    actions.into_iter().for_each(|action| timeline.act(action).unwrap());
    wait(timeline, then_wait);
}

fn wait(timeline: &mut Timeline, ticks: u64) {
    (0..ticks).for_each(|_| timeline.step());
}

fn newest(timeline: &Timeline, name: &str) -> ThingId {
    timeline.game().things().filter(|thing| thing.name() == name).last().unwrap().id()
}
