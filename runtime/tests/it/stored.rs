//! What saves and recordings hold, and what becomes of them in a later release.

use trapline::{Action, Fidelity, Files, Game, Project, Recording, Setup, Timeline};

const TOML: &str = r#"
[actor.player]
[pickup.coin]
effects = [{ give = "gold" }]
[trap.pit]
charges = "infinite"
cooldown = "1s"
effects = [{ damage = 5 }]
[level.main]
place = [{ thing = "coin", at = [1, 0] }, { thing = "coin", at = [9, 0] }, { thing = "pit", at = [2, 0] }, { thing = "player", at = [0, 0] }]
"#;

fn files(toml: &str) -> Files {
    let mut files = Files::from_iter([("content/a.toml", toml)]);
    files.insert("content/concept.png", vec![7; 1 << 20]);
    files
}

/// The player takes the first coin, and falls into the pit on tick 24.
fn walk() -> Timeline {
    let mut timeline = Timeline::new(Game::new(&Project::load(files(TOML)).unwrap(), Setup::new()).unwrap());
    timeline
        .act(Action::Steer { thing: timeline.game().player().unwrap(), direction: [1.0, 0.0].into() })
        .unwrap();
    (0..60).for_each(|_| timeline.step());
    timeline
}

fn count(bytes: &[u8], text: &str) -> usize {
    bytes.windows(text.len()).filter(|window| *window == text.as_bytes()).count()
}

/// The file as an earlier release might have written it, with `new` in place of the first `old`.
fn altered(mut bytes: Vec<u8>, old: &str, new: &str) -> Vec<u8> {
    let at = bytes.windows(old.len()).position(|window| window == old.as_bytes()).unwrap();
    bytes[at..at + old.len()].copy_from_slice(new.as_bytes());
    let check = crc32fast::hash(&bytes[32..]);
    bytes[28..32].copy_from_slice(&check.to_le_bytes());
    bytes
}

fn replayed(bytes: &[u8]) -> Timeline {
    let recording = Recording::from_bytes(bytes).unwrap();
    let mut timeline = recording.replay().unwrap();
    timeline.seek(recording.last_tick());
    timeline
}

#[test]
fn art_that_nothing_uses_is_neither_stored_nor_missed() {
    let timeline = walk();
    let save = timeline.game().save();
    assert!(save.len() < 5000 && timeline.recording().to_bytes().len() < 5000);
    assert_eq!(Game::load(timeline.game().project(), &save).unwrap().drain_events().count(), 0);
}

#[test]
fn a_recording_holds_each_file_once() {
    let walked = walk();
    let mut timeline = Timeline::new(Game::load(walked.game().project(), &walked.game().save()).unwrap());
    for toml in [&TOML.replace("damage = 5", "damage = 6"), TOML].repeat(3) {
        timeline.reload(files(toml)).unwrap();
    }
    let bytes = timeline.recording().to_bytes();
    assert_eq!([count(&bytes, "damage = 5"), count(&bytes, "damage = 6")], [1, 1]);
    assert_eq!(replayed(&bytes).events(), timeline.events());
}

#[test]
fn the_words_of_messages_are_not_stored() {
    let mut timeline = walk();
    let pit = timeline.game().things().find(|thing| thing.name() == "pit").unwrap().id();
    let push = Action::Steer { thing: pit, direction: [1.0, 0.0].into() };
    timeline.act(push.clone()).unwrap();
    timeline.reload(files(&TOML.replace("cooldown", "cooldwn"))).unwrap_err();
    let (save, recording) = (timeline.game().save(), timeline.recording().to_bytes());
    assert_eq!([count(&save, "cannot walk"), count(&recording, "did you mean")], [0, 0]);
    assert_eq!(replayed(&recording).events(), timeline.events());

    let mut loaded = Game::load(timeline.game().project(), &save).unwrap();
    loaded.act(push).unwrap();
    assert_eq!(loaded.drain_events().count(), 0, "the warning came again");
}

#[test]
fn a_save_opens_whole_though_todays_checks_refuse_its_content() {
    let timeline = walk();
    let things =
        |game: &Game| Vec::from_iter(game.things().map(|it| (it.id(), it.position(), it.placement())));
    for (old, new) in
        [("cooldown", "cooldowm"), ("[trap.pit]", "[trab.pit]"), ("[level.main]", "[lebel.main]")]
    {
        let game = Game::load(timeline.game().project(), &altered(timeline.game().save(), old, new)).unwrap();
        assert_eq!(things(&game), things(timeline.game()), "{new}");
    }
}

#[test]
fn a_save_knows_its_placements_though_todays_loader_reads_fewer() {
    let timeline = walk();
    let bytes = altered(timeline.game().save(), "at = [1, 0]", "at = [1   ]");
    let game = Game::load(
        &Project::load(files(&TOML.replace("{ thing = \"coin\", at = [1, 0] }, ", ""))).unwrap(),
        &bytes,
    )
    .unwrap();
    let ids = |game: &Game| Vec::from_iter(game.things().map(|thing| thing.id()));
    assert_eq!(ids(&game), ids(timeline.game()));
}

#[test]
fn a_replay_says_on_which_tick_it_parts_from_the_recording() {
    let timeline = walk();
    let hurt = timeline.events().iter().find(|event| event.name() == "damaged").unwrap().tick;
    let bytes = timeline.recording().to_bytes();
    assert_eq!(replayed(&bytes).fidelity(), Fidelity::Same);
    for (old, new, tick) in
        [("damage = 5", "damage = 6", hurt), ("damage = 5", "damage =-5", hurt), ("[9, 0]", "[8, 0]", 0)]
    {
        let differing = replayed(&altered(bytes.clone(), old, new));
        assert_eq!(differing.fidelity(), Fidelity::DiffersAt(tick), "{new}");
        assert_eq!(replayed(&differing.recording().to_bytes()).fidelity(), Fidelity::DiffersAt(tick));
    }
}

#[test]
fn a_run_that_was_rewound_redone_or_resumed_replays_as_recorded() {
    let mut timeline = walk();
    timeline.redo(files(&TOML.replace("damage = 5", "damage = 6")), 10).unwrap();
    timeline.seek(30);
    timeline.act(Action::RearmAll).unwrap();
    (0..5).for_each(|_| timeline.step());
    let mut resumed = replayed(&timeline.recording().to_bytes());
    assert_eq!(resumed.fidelity(), Fidelity::Same);
    resumed.act(Action::RearmAll).unwrap();
    (0..200).for_each(|_| resumed.step());
    assert_eq!(replayed(&resumed.recording().to_bytes()).fidelity(), Fidelity::Same);
}
