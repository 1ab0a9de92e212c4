//! Actions, sound, the HUD and screens, as a host and the timeline see them.

use std::collections::BTreeSet;

use trapline::*;

use crate::support::{files, game, project};

const BEEP: &[u8] = include_bytes!("../rules/content/beep.wav");

/// A swing kills the rat, whose death asks for a choice, which gives a prize.
const FIGHT: &str = r#"
[actor.player]
actions = "swing"
faces = "aim"
[actor.rat]
health = 10
script = "rat.lua"
[action.swing]
keys = ["j", "Mouse Left", "ShiftRight"]
while_held = true
cooldown = "10t"
area = { cone = 90, radius = 1 }
effects = [{ damage = 5 }]
[level.main]
place = [{ thing = "player", at = [0, 0] }, { thing = "rat", at = [-1, 0] }]
"#;
const RAT: &str = r#"
function on_damaged(self) world.hud("rat", { text = "Rat", value = self.health, max = self.max_health }) end
function on_death()
  world.screen({ title = "Won", choices = { "Gold", "No \"thanks\"" } })
  wait_for("Gold")
  world.find({ tag = "player" })[1]:give("gold")
end
"#;

fn scripted(toml: &str, script: &str) -> Files {
    let mut all = files(toml);
    all.insert("scripts/rat.lua", script);
    all
}

fn start(files: Files) -> Game {
    Game::new(&Project::load(files).unwrap(), Setup::new()).unwrap()
}

fn run(timeline: &mut Timeline, ticks: u64) {
    (0..ticks).for_each(|_| timeline.step());
}

fn choose(name: &str) -> Action {
    Action::Choose { name: name.into() }
}

/// Swings on ticks 10 and 20, chooses, and ends on tick 30.
fn fight() -> Timeline {
    let mut timeline = Timeline::new(start(scripted(FIGHT, RAT)));
    let thing = timeline.game().player().unwrap();
    timeline.act(Action::Aim { thing, at: Some(Vec2::new(-5.0, 0.1)) }).unwrap();
    for _ in 0..2 {
        run(&mut timeline, 10);
        timeline.act(Action::Act { thing, name: "swing".into() }).unwrap();
    }
    let held = timeline.game().save();
    run(&mut timeline, 99);
    assert!(timeline.game().save() == held && timeline.act(choose("Silver")).is_err());
    timeline.act(choose("Gold")).unwrap();
    run(&mut timeline, 10);
    timeline
}

fn has_gold(timeline: &Timeline) -> bool {
    timeline.game().things().any(|thing| thing.resources().count() > 0)
}

fn words(draws: &[Draw]) -> Vec<&str> {
    draws
        .iter()
        .filter_map(|draw| if let Draw::Text { text, .. } = draw { Some(&**text) } else { None })
        .collect()
}

fn boxes(draws: &[Draw]) -> Vec<Rect> {
    let bounds =
        |draw: &Draw| if let Draw::Shape { shape, at, .. } = draw { Some(shape.bounds(*at)) } else { None };
    draws.iter().filter_map(bounds).collect()
}

#[test]
fn a_host_lists_actions_with_their_keys_and_refusals() {
    let mut game = start(scripted(FIGHT, RAT));
    let thing = game.player().unwrap();
    game.act(Action::Act { thing, name: "swing".into() }).unwrap();
    (0..4).for_each(|_| game.step());
    let [swing] = &game.thing(thing).unwrap().actions()[..] else { panic!() };
    assert_eq!(swing.keys, ["J", "MouseLeft", "Shift"]);
    assert_eq!((swing.while_held, swing.remaining, swing.refusal.as_deref()), (true, 0.1, Some("cooldown")));
    assert!(
        game.act(Action::Act { thing, name: "swign".into() }).unwrap_err().to_string().contains("`swing`?")
    );
    assert!(game.act(Action::Aim { thing, at: Some(Vec2::new(f64::NAN, 0.0)) }).is_err());
}

#[test]
fn a_fight_rewinds_replays_and_becomes_a_test() {
    let mut timeline = fight();
    assert_eq!((timeline.span(), has_gold(&timeline)), (0..=30, true));
    for (tick, shown) in [(9, &[][..]), (15, &["Rat"])] {
        timeline.seek(tick);
        assert_eq!(words(&timeline.game().overlay([640.0, 360.0]).draws), shown);
    }
    assert!(timeline.act(choose("Gold")).is_err() && !has_gold(&timeline));
    timeline.seek(30);
    assert!(has_gold(&timeline));

    let recording = Recording::from_bytes(&timeline.recording().to_bytes()).unwrap();
    let mut replay = recording.replay().unwrap();
    replay.seek(30);
    assert_eq!((replay.fidelity(), has_gold(&replay)), (Fidelity::Same, true));

    let test = recording.to_test(timeline.game().project(), "fight").unwrap();
    for (toml, passes) in [(FIGHT, true), (&FIGHT.replace("cone = 90, radius = 1", "radius = 0.1"), false)] {
        let mut all = scripted(toml, RAT);
        all.insert("tests/a.lua", &test);
        let suite = Suite::load(all).unwrap();
        assert_eq!(suite.run(&suite.scenarios()[0], RunOptions::new()).passed, passes, "{test}");
    }
}

#[test]
fn a_redo_stops_at_a_screen_that_comes_early_and_the_next_has_all_the_actions() {
    let (mut timeline, stronger) = (fight(), scripted(&FIGHT.replace("damage = 5", "damage = 10"), RAT));
    let early = Project::load(stronger.clone()).unwrap();
    assert_eq!(timeline.recording().diff(&early).unwrap().unwrap().tick, 10);
    let redo = timeline.redo(stronger, 0).unwrap();
    assert_eq!((redo.to, redo.new.len(), timeline.span()), (30, 31, 0..=10));
    assert_eq!(timeline.game().screen().unwrap().title, "Won");
    timeline.redo(scripted(FIGHT, RAT), 0).unwrap();
    assert_eq!((timeline.span(), has_gold(&timeline)), (0..=30, true));
}

#[test]
fn a_replay_that_meets_an_unrecorded_screen_ends_there() {
    let toml = "[actor.rat]\nscript = 'rat.lua'\n[level.main]\nplace = { thing = 'rat', at = [0, 0] }";
    let script = "function on_spawn() wait('5t') if asks() then world.screen({}) end end";
    let load = |asks: bool| {
        Project::load_with(
            scripted(toml, script),
            Extensions::new().function("asks", move |_, _| Ok(asks.into())),
        )
    };
    let mut timeline = Timeline::new(Game::new(&load(false).unwrap(), Setup::new()).unwrap());
    run(&mut timeline, 20);
    let mut replay = timeline.recording().replay_with(&load(true).unwrap()).unwrap();
    replay.seek(20);
    assert_eq!((replay.span(), replay.fidelity()), (0..=5, Fidelity::DiffersAt(5)));
}

fn showing(lua: &str) -> Game {
    let toml = "[actor.rat]\nscript = 'rat.lua'\n[level.main]\nplace = { thing = 'rat', at = [0, 0] }";
    start(scripted(toml, &format!("function on_spawn(self) {lua} end")))
}

#[test]
fn a_bar_is_filled_by_its_share_and_labels_stack_in_their_corner() {
    let game = showing(
        "world.hud('z', { text = 'Gold', value = 3, at = 'bottom_right' }) \
         world.hud('a', { text = '<b>%s\\27\\n2', at = 'bottom_right' }) \
         world.hud('bar', { value = 1, max = 4, at = 'top' }) world.hud('over', { value = 9, max = 4 })",
    );
    let draws = game.overlay([800.0, 600.0]).draws;
    assert_eq!(words(&draws), ["Gold 3", "<b>%s ", "2"]);
    let [back, fill, whole, full] = boxes(&draws)[..] else { panic!("{draws:?}") };
    assert!((fill.size().x / back.size().x - 0.25).abs() < 0.01 && back.centre().x == 400.0);
    assert!((0.95..1.0).contains(&(full.size().x / whole.size().x)));
    let (Draw::Text { at: upper, align: Align::Right, .. }, Draw::Text { at: lower, .. }) =
        (&draws[0], &draws[2])
    else {
        panic!()
    };
    assert!(upper.x > 780.0 && 500.0 < upper.y && upper.y < lower.y && lower.y < 600.0);
}

#[test]
fn every_choice_is_within_any_picture() {
    let game = showing(
        "local all = {} for i = 1, 40 do all[i] = ('é'):rep(i) end \
         world.screen({ title = ('W'):rep(300), text = ('some words '):rep(800), choices = all })",
    );
    for size in [[1920.0, 1080.0], [100.0, 700.0], [8.0, 8.0]] {
        let buttons = game.overlay(size).buttons;
        let is_inside =
            |Rect { min, max }| min.x >= 0.0 && min.y >= 0.0 && max.x <= size[0] && max.y <= size[1];
        assert!(buttons.len() == 40 && buttons.iter().all(|button| is_inside(button.rect)));
    }
    assert!(game.overlay([0.0, f64::NAN]).draws.is_empty());
}

#[test]
fn tint_scale_and_health_bar_change_the_drawing() {
    let view = Rect::centred(Vec2::ZERO, [9.0, 9.0]);
    let draws = showing("self.tint, self.scale = '#f00', 3").scene(view).draws;
    let [Draw::Shape { shape, color: [1..=255, 0, 0, 255], .. }] = draws[..] else { panic!("{draws:?}") };
    assert!((shape.size().x - 1.2).abs() < 1e-9);
    for (keys, count) in [("", 3), ("health_bar = false", 1)] {
        let mut game = Game::new(&project(&format!("[actor.a]\n{keys}")), Setup::empty()).unwrap();
        let target = game.spawn("a", Vec2::ZERO).ok();
        game.act(Action::Verb { target, entry: Value::table([("damage", 1)]) }).unwrap();
        assert_eq!(game.scene(view).draws.len(), count);
    }
}

#[test]
fn a_shape_that_is_in_sight_is_drawn_up_to_the_wall() {
    for (keys, reach) in [("", 4.5), ("in_sight = true", 2.0)] {
        for look in ["", "sprite = 'glow'"] {
            let mut all = files(&format!(
                "[trap.lamp]\nzone = {{ cone = 20, radius = 4 }}\n{keys}\n{look}\n\
                 [sprite.glow]\nimage = 'a.png'\nsize = [4, 0.2]\noffset = [2, 0]\nturn = 'rotate'\n\
                 [level.main]\ntile_size = 1\nmap = 'L.#...'\nlegend = {{ L = 'lamp' }}"
            ));
            all.insert("content/a.png", include_bytes!("../rules/content/square.png"));
            let ends = start(all).scene(Rect::centred(Vec2::ZERO, [20.0, 20.0])).draws.into_iter().flat_map(
                |draw| match draw {
                    Draw::Polygon { points, .. } => points,
                    Draw::Image { rect, .. } => vec![rect.max],
                    _ => Vec::new(),
                },
            );
            let farthest = ends.map(|point| point.x).fold(0.0, f64::max);
            assert!(
                (farthest - reach).abs() <= if look.is_empty() { 0.02 } else { 0.5 },
                "{keys} {look}: {farthest}"
            );
        }
    }
}

#[test]
fn the_game_table_names_the_title_and_the_first_level() {
    let toml = "[game]\ntitle = 'Cellar'\nstart = 'upper'\n[level.main]\n[level.upper]";
    assert_eq!((project(toml).title(), game(toml, 1).level()), (Some("Cellar"), Some("upper")));
    let problems = |files| Project::load(files).unwrap_err().to_string();
    assert!(problems(files(&toml.replace("'upper'", "'uper'"))).contains("did you mean `upper`?"));
    assert!(
        problems(Files::from_iter([("content/a.toml", toml), ("content/b.toml", "[game]")]))
            .contains("twice")
    );
}

/// The first file is padded by so many bytes.
fn noisy(padding: usize, list: &str) -> Files {
    let mut all = files(&format!(
        "[sound.s]\nfile = {list}\nvolume = 0.5\npitch = [1, 2]\n[actor.a]\ntrigger = 'timer'\nevery = '1t'\n\
         effects = [{{ sound = 's' }}, {{ emit = 'luck', chance = 0.5 }}]\n\
         [level.main]\nmusic = 'a.wav'\nplace = {{ thing = 'a', at = [0, 0] }}"
    ));
    all.insert("content/a.wav", [BEEP, &vec![0; padding]].concat());
    all.insert("content/b.wav", BEEP);
    all
}

fn music_length(game: &Game) -> Option<usize> {
    game.music().map(|music| music.audio.bytes.len() - BEEP.len())
}

#[test]
fn a_list_of_files_is_picked_from_without_changing_the_run() {
    let mut timeline = Timeline::new(start(noisy(0, "['a.wav', 'b.wav']")));
    run(&mut timeline, 30);
    let project = timeline.game().project();
    let sounds = Vec::from_iter(timeline.events().iter().filter_map(|event| project.sound_for(event)));
    assert_eq!((sounds.len(), BTreeSet::from_iter(sounds.iter().map(|it| &it.audio.path)).len()), (30, 2));
    assert!(sounds.iter().all(|it| it.volume == 0.5 && (1.0..2.0).contains(&it.pitch)));
    assert_eq!(timeline.recording().diff(&Project::load(noisy(0, "'a.wav'")).unwrap()).unwrap(), None);
}

#[test]
fn audio_reloads_and_rewinds_but_is_never_stored() {
    let mut timeline = Timeline::new(start(noisy(100_000, "'a.wav'")));
    run(&mut timeline, 5);
    timeline.reload(noisy(200_000, "'a.wav'")).unwrap();
    run(&mut timeline, 5);
    for (tick, length) in [(2, 100_000), (10, 200_000)] {
        timeline.seek(tick);
        assert_eq!(music_length(timeline.game()), Some(length));
    }
    let (save, bytes, today) =
        (timeline.game().save(), timeline.recording().to_bytes(), timeline.game().project());
    assert!(save.len() + bytes.len() < 5000);
    let mut loaded = Game::load(today, &save).unwrap();
    assert_eq!((music_length(&loaded), loaded.drain_events().count()), (Some(200_000), 0));

    let recording = Recording::from_bytes(&bytes).unwrap();
    for (mut replay, length) in [(recording.replay(), None), (recording.replay_with(today), Some(200_000))]
        .map(|(a, b)| (a.unwrap(), b))
    {
        replay.seek(10);
        assert_eq!((replay.fidelity(), music_length(replay.game())), (Fidelity::Same, length));
    }
}

#[test]
fn a_sound_file_is_no_problem_until_it_is_named() {
    for (toml, loads) in [("", true), ("[sound.s]\nfile = 'master.wav'", false)] {
        let mut all = files(toml);
        all.insert("content/master.wav", vec![0; limits::ASSET_FILE_BYTES + 1]);
        let problems = Project::load(all).err().map(|problems| problems.to_string());
        assert_eq!(problems.map(|text| text.contains("too large")), (!loads).then_some(true));
    }
}

#[test]
fn the_sprite_of_a_status_turns_with_its_owner_and_ends_at_the_wall() {
    for (facing, leftmost) in [("right", 3.0), ("left", 1.0)] {
        let mut all = files(&format!(
            "[actor.guard]\nzone = {{ cone = 20, radius = 4 }}\nin_sight = true\nfacing = '{facing}'\n\
             [status.lit]\nsprite = 'glow'\n\
             [sprite.glow]\nimage = 'a.png'\nsize = [4, 0.2]\noffset = [2, 0]\nturn = 'rotate'\n\
             [level.main]\ntile_size = 1\nmap = '#........'"
        ));
        all.insert("content/a.png", include_bytes!("../rules/content/square.png"));
        let mut game = start(all);
        let target = game.spawn("guard", [3.0, 0.5]).ok();
        game.act(Action::Verb { target, entry: Value::table([("apply_status", "lit")]) }).unwrap();
        let ends =
            game.scene(Rect::centred(Vec2::ZERO, [20.0, 20.0])).draws.into_iter().filter_map(
                |draw| match draw {
                    Draw::Image { rect, .. } => Some(rect.min.x),
                    _ => None,
                },
            );
        let found = ends.fold(f64::INFINITY, f64::min);
        assert!((found - leftmost).abs() <= 0.5, "{facing}: {found}");
    }
}

#[test]
fn a_hosts_own_screen_and_sound_are_still_its_own() {
    let extensions = Extensions::new().function("screen", |_, _| Ok(7.into())).verb("sound", |_, _| Ok(()));
    let mut all = files("[trap.t]\neffects = [{ sound = 'no such' }]");
    all.insert("tests/a.lua", "scenario('a', function() assert(screen() == 7) end)");
    let suite = Suite::load_with(all, extensions).unwrap();
    assert_eq!(suite.run(&suite.scenarios()[0], RunOptions::new()).message, "");
}
