//! Random play in `tests/chaos`, where every hook removes, spawns, kills and teleports at random.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use proptest::prelude::*;
use proptest::sample::Index;
use trapline::{Action, Event, EventKind, Files, Game, Project, Recording, Setup, Timeline, Value, Vec2};

use crate::support::seeded;

const CONTENT: &str = include_str!("../chaos/content/chaos.toml");
const EDITS: &[(&str, &str)] = &[
    ("charges = 3", "charges = 1"),
    ("zone = 1", "zone = 2.5"),
    ("health = 20", "health = 4"),
    ("every = \"4t\"", "every = \"2t\""),
    ("scale_speed = 0.7", "scale_speed = 2"),
    ("speed = 3\n", "solid = false\n"),
    ("stacking = \"strongest\"", "stacking = \"extend\""),
    ("#t..m.#..#", "#.#m.t...#"),
    ("count = [1, 2]", "count = 3"),
    ("[trap.pad]", "[actor.pad]"),
    ("boulder", "millstone"),
    ("hex", "jinx"),
    ("faces = \"aim\"", "faces = \"movement\""),
    ("{ wait = \"3t\" }, ", ""),
];

static PROJECT: LazyLock<Project> =
    LazyLock::new(|| Project::open(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/chaos")).unwrap());

/// What is done before a tick.
#[derive(Clone, Debug)]
enum Move {
    Nothing,
    Act(u8, Index, Vec2),
    Reload(Index),
}

fn moves() -> impl Strategy<Value = Vec<Move>> {
    let act = (0..12u8, any::<Index>(), 1.0..9.0, 1.0..5.0)
        .prop_map(|(what, whom, x, y)| Move::Act(what, whom, Vec2::new(x, y)));
    let one = prop_oneof![40 => Just(Move::Nothing), 15 => act, 1 => any::<Index>().prop_map(Move::Reload)];
    prop::collection::vec(one, 130..200)
}

fn action(game: &Game, what: u8, whom: Index, to: Vec2) -> Action {
    let things: Vec<_> = game.things().map(|thing| thing.id()).collect();
    let Some(&other) = things.get(whom.index(things.len().max(1))) else { return Action::RearmAll };
    let thing = game.player().unwrap_or(other);
    match what {
        0 | 1 => Action::Steer { thing, direction: to - Vec2::new(5.0, 3.0) },
        2 => Action::WalkTo { thing: other, to },
        3 => Action::Teleport { thing: other, to },
        4 => Action::Use { thing },
        5 => Action::Revive { thing: other },
        6 => Action::Carry { thing: other, to },
        7 => Action::RearmAll,
        8 | 9 => Action::Act { thing, name: if what == 8 { "swing" } else { "bow" }.into() },
        10 => Action::Aim { thing, at: Some(to) },
        _ => Action::Spawn { name: "mine".into(), at: to, options: Value::table([("charges", 9)]) },
    }
}

/// The answer to the screen that shows, if one does.
fn choice(game: &Game) -> Option<Action> {
    game.screen().map(|screen| Action::Choose { name: screen.choices[game.tick() as usize % 2].clone() })
}

/// The project with one edit, made in its scripts too.
fn edited(which: Index) -> Files {
    let (old, new) = which.get(EDITS);
    assert!(CONTENT.contains(old));
    let mut files = PROJECT.files().clone();
    files.insert("content/chaos.toml", CONTENT.replace(old, new));
    files.insert("scripts/meddle.lua", include_str!("../chaos/scripts/meddle.lua").replace(old, new));
    files
}

fn start(seed: u64) -> Game {
    Game::new(&PROJECT, Setup::new().seed(seed)).unwrap()
}

fn play(game: &mut Game, moves: &[Move]) -> Vec<Event> {
    for one in moves {
        match *one {
            Move::Nothing => {}
            Move::Act(what, whom, to) => game.act(action(game, what, whom, to)).unwrap(),
            Move::Reload(which) => game.reload(edited(which)).unwrap(),
        }
        while let Some(choice) = choice(game) {
            game.act(choice).unwrap();
        }
        game.step();
    }
    game.drain_events().collect()
}

fn record(seed: u64, moves: &[Move]) -> Timeline {
    let mut timeline = Timeline::new(start(seed));
    for one in moves {
        match *one {
            Move::Nothing => {}
            Move::Act(what, whom, to) => timeline.act(action(timeline.game(), what, whom, to)).unwrap(),
            Move::Reload(which) => timeline.reload(edited(which)).unwrap(),
        }
        while let Some(choice) = choice(timeline.game()) {
            timeline.act(choice).unwrap();
        }
        timeline.step();
    }
    timeline
}

fn play_to_the_end(timeline: &mut Timeline) -> Vec<Event> {
    while timeline.game().tick() < *timeline.span().end() {
        timeline.step();
    }
    timeline.drain_events().collect()
}

/// Shows where they part, rather than all of both.
#[track_caller]
fn assert_same(old: &[Event], new: &[Event]) {
    if let Some(at) = (0..old.len().max(new.len())).find(|&at| old.get(at) != new.get(at)) {
        let around = |events: &[Event]| -> String {
            events.iter().skip(at.saturating_sub(6)).take(9).map(|event| format!("{event}\n")).collect()
        };
        panic!("event {at} differs:\n{}\nagainst\n{}", around(old), around(new));
    }
}

proptest! {
    #![proptest_config(seeded(5))]

    #[test]
    fn meddling_hooks_break_nothing_and_every_entry_has_one_exit(seed: u64, moves in moves()) {
        let mut game = start(seed);
        let events = play(&mut game, &moves);
        let (mut inside, mut dead, mut gone) = (BTreeSet::new(), BTreeSet::new(), BTreeSet::new());
        for event in &events {
            let in_order = match event.kind {
                EventKind::Entered { thing, target, .. } => {
                    inside.insert((thing, target)) && [thing, target].iter().all(|id| !gone.contains(id) && !dead.contains(id))
                }
                EventKind::Exited { thing, target, .. } => inside.remove(&(thing, target)),
                EventKind::Died { target, .. } => dead.insert(target) && !gone.contains(&target),
                EventKind::Revived { target, .. } => dead.remove(&target) && !gone.contains(&target),
                EventKind::Damaged { target, .. } | EventKind::StatusApplied { target, .. } => {
                    !dead.contains(&target) && !gone.contains(&target)
                }
                EventKind::Removed { thing, .. } => gone.insert(thing),
                // A script that outlives an edit may name what is gone.
                EventKind::ScriptError { .. } => moves.iter().any(|one| matches!(one, Move::Reload(_))),
                _ => true,
            };
            assert!(in_order, "{event}");
        }
        for id in inside.into_iter().flat_map(|(thing, target)| [thing, target]) {
            let is_tile = game.name_of(id).is_some_and(|name| name == "bog");
            assert!(is_tile || game.thing(id).is_some_and(|thing| thing.alive()), "{id} has had no exit");
        }
        game.scene(game.bounds().unwrap());
        game.overlay([640.0, 360.0]);
    }

    #[test]
    fn a_loaded_game_goes_on_as_the_saved_one(seed: u64, moves in moves(), at: Index) {
        let (before, after) = moves.split_at(at.index(moves.len()));
        let mut game = start(seed);
        play(&mut game, before);
        let mut loaded = Game::load(game.project(), &game.save()).unwrap();
        assert_same(&play(&mut game, after), &play(&mut loaded, after));
        assert!(game.save() == loaded.save());
    }

    #[test]
    fn loading_against_edited_content_is_a_reload(seed: u64, moves in moves(), at: Index, edit: Index) {
        let (before, after) = moves.split_at(at.index(moves.len()));
        let mut game = start(seed);
        play(&mut game, before);
        let project = PROJECT.reloaded(edited(edit)).unwrap();
        prop_assume!(project.files() != game.project().files());
        let mut loaded = Game::load(&project, &game.save()).unwrap();
        game.reload(edited(edit)).unwrap();
        assert_same(&play(&mut game, after), &play(&mut loaded, after));
    }

    #[test]
    fn a_refused_reload_changes_nothing(seed: u64, moves in moves(), at: Index, edit: Index, in_lua: bool) {
        let (before, after) = moves.split_at(at.index(moves.len()));
        let [mut calm, mut troubled] = [start(seed), start(seed)];
        assert_same(&play(&mut calm, before), &play(&mut troubled, before));
        let mut broken = edited(edit);
        match in_lua {
            true => broken.insert("scripts/status.lua", "print(math.random()) error('half written')"),
            false => broken.insert("content/more.toml", "[trap.more]\nsprite = 'none'"),
        }
        troubled.reload(broken).unwrap_err();
        assert_eq!(troubled.drain_events().map(|event| event.name()).collect::<Vec<_>>(), ["reload_failed"]);
        assert_same(&play(&mut calm, after), &play(&mut troubled, after));
    }

    #[test]
    fn seeking_and_replaying_repeat_the_first_play(seed: u64, moves in moves(), ticks: [Index; 2]) {
        let mut timeline = record(seed, &moves);
        let first: Vec<Event> = timeline.drain_events().collect();
        for tick in ticks.map(|tick| tick.index(moves.len()) as u64) {
            timeline.seek(tick);
            assert_same(&first[first.partition_point(|event| event.tick <= tick)..], &play_to_the_end(&mut timeline));
        }
        assert_same(&first, timeline.events());
        let recording = Recording::from_bytes(&timeline.recording().to_bytes()).unwrap();
        assert_same(&first, &play_to_the_end(&mut recording.replay().unwrap()));
    }

    #[test]
    fn any_recording_becomes_a_test_that_passes(seed: u64, mut moves in moves()) {
        moves.retain(|one| !matches!(one, Move::Reload(_)));
        let mut files = PROJECT.files().clone();
        files.insert("tests/a.lua", record(seed, &moves).recording().to_test(&PROJECT, "played").unwrap());
        let suite = trapline::Suite::load(files).unwrap();
        assert_eq!(suite.run(&suite.scenarios()[0], trapline::RunOptions::new()).message, "");
    }
}
