//! Projects, saves and recordings from each format version still open, and go on as they did.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use serde_json::{Value as Json, json};
use trapline::{
    Draw, Event, Fidelity, Game, Project, Recording, Rect, RunOptions, Setup, Suite, Thing, Timeline, Vec2,
};

pub fn folders() -> &'static [PathBuf] {
    static FOLDERS: LazyLock<Vec<PathBuf>> = LazyLock::new(|| {
        let paths = fs::read_dir(super::frozen()).unwrap().map(|entry| entry.unwrap().path());
        let folders: Vec<_> = paths.filter(|path| path.is_dir()).collect();
        let lacking =
            folders.iter().filter(|folder| super::is_freezing() && !folder.join("game.save").exists());
        lacking.for_each(|folder| super::play::freeze(folder));
        assert!(!folders.is_empty());
        folders
    });
    &FOLDERS
}

#[test]
fn projects_load_and_pass_their_scenarios() {
    for folder in folders() {
        let suite = Suite::open(folder).unwrap();
        assert!(!suite.scenarios().is_empty());
        for scenario in suite.scenarios() {
            let outcome = suite.run(scenario, RunOptions::new());
            assert!(outcome.passed, "{}: {}", folder.display(), outcome.message);
        }
    }
}

#[test]
fn saves_open_whole_and_go_on_with_the_same_events() {
    for folder in folders() {
        let mut game = Game::load_from(&Project::open(folder).unwrap(), folder.join("game.save")).unwrap();
        assert_same(&world(&game), &lines(folder, "world.jsonl"));

        let saved_at = game.tick();
        let last_tick = Recording::open(folder.join("game.recording")).unwrap().last_tick();
        (saved_at..last_tick).for_each(|_| game.step());
        assert_events(folder, &game.drain_events().collect::<Vec<_>>(), saved_at + 1);
    }
}

#[test]
fn recordings_replay_with_the_same_events() {
    for folder in folders() {
        for (name, starts_from_a_save) in [("game.recording", false), ("resumed.recording", true)] {
            let recording = Recording::open(folder.join(name)).unwrap();
            let mut timeline = recording.replay().unwrap();
            let start = timeline.game().tick();
            (start..recording.last_tick()).for_each(|_| timeline.step());
            assert_events(folder, timeline.events(), start + u64::from(starts_from_a_save));
            assert_eq!(
                timeline.fidelity(),
                if folder.ends_with("v1") { Fidelity::Unknown } else { Fidelity::Same }
            );
        }
    }
}

#[test]
fn the_format_versions_written_today_have_a_sample() {
    let game = Game::new(&Project::open(&folders()[0]).unwrap(), Setup::empty()).unwrap();
    for (name, today) in
        [("game.save", game.save()), ("game.recording", Timeline::new(game).recording().to_bytes())]
    {
        let kind_and_version = &today[..20];
        let found =
            folders().iter().any(|folder| fs::read(folder.join(name)).unwrap().starts_with(kind_and_version));
        assert!(found, "no {name} has today's version; see tests/frozen/README.md");
    }
}

/// All that the API shows of a world: a line for the run, and one for each thing.
pub fn world(game: &Game) -> Vec<Json> {
    let draws = game.scene(Rect::centred(Vec2::ZERO, [100.0, 100.0])).draws;
    let popups = draws
        .iter()
        .filter_map(|draw| if let Draw::Text { text, at, .. } = draw { Some((text, at)) } else { None });
    let run = json!({
        "tick": game.tick(), "seed": game.seed(), "level": game.level(),
        "state": game.world_state().to_string(), "popups": popups.collect::<Vec<_>>(),
    });
    [run].into_iter().chain(game.things().map(describe)).collect()
}

fn describe(thing: Thing) -> Json {
    let statuses = thing.statuses().into_iter().map(|status| {
        let (origin, state) = (status.origin.map(|origin| origin.to_string()), status.state.to_string());
        json!([
            status.name,
            status.remaining,
            status.duration,
            status.power,
            status.stacks,
            status.source,
            origin,
            state
        ])
    });
    let stats = thing.stats().into_iter().map(|stat| (stat.name, stat.value));
    json!({
        "id": thing.id(), "name": thing.name(), "tags": thing.tags(), "params": thing.params().to_string(),
        "at": thing.position(), "velocity": thing.velocity(), "push": thing.push(), "facing": thing.facing(),
        "alive": thing.alive(), "health": thing.health(), "solid": thing.solid(), "hidden": thing.hidden(),
        "armed": thing.armed(), "charges": thing.charges(), "fuse": thing.fuse(),
        "skip": thing.last_skip().map(|skip| (skip.tick, skip.target, skip.reason)),
        "placed": thing.placement().map(|placed| placed.at), "state": thing.state().to_string(),
        "resources": thing.resources().collect::<Vec<_>>(), "stats": stats.collect::<Vec<_>>(),
        "statuses": statuses.collect::<Vec<_>>(),
    })
}

fn lines(folder: &Path, name: &str) -> Vec<Json> {
    fs::read_to_string(folder.join(name)).unwrap().lines().map(|line| line.parse().unwrap()).collect()
}

/// Later releases may add types of event, and reword every message but a script's own.
fn assert_events(folder: &Path, today: &[Event], first_tick: u64) {
    let mut frozen = lines(folder, "events.jsonl");
    let types: BTreeSet<String> = frozen.iter().map(|event| event["type"].as_str().unwrap().into()).collect();
    frozen.retain(|event| event["tick"].as_u64().unwrap() >= first_tick);
    for event in frozen.iter_mut().filter(|event| event["type"] != "log") {
        event.as_object_mut().unwrap().remove("message");
    }
    let today = today.iter().filter(|event| types.contains(event.name()));
    assert_same(&today.map(|event| event.to_json().parse().unwrap()).collect::<Vec<_>>(), &frozen);
}

/// Later releases may add fields.
fn assert_same(today: &[Json], frozen: &[Json]) {
    for (today, frozen) in today.iter().zip(frozen) {
        for (field, value) in frozen.as_object().unwrap() {
            assert_eq!(today.get(field), Some(value), "`{field}` differs\ntoday:  {today}\nfrozen: {frozen}");
        }
    }
    assert!(!frozen.is_empty());
    assert_eq!(today.len(), frozen.len());
}
