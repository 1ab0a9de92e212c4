//! The API as a host game uses and misuses it.

use trapline::*;

const CONTENT: &str =
    "[actor.player]\nscript = 'a.lua'\n[level.main]\ntile_size = 1\nmap = 'P~#'\nlegend = { P = 'player' }";

fn game(extensions: Extensions, more_content: &str, script: &str) -> Game {
    let files = Files::from_iter([
        ("content/a.toml", CONTENT),
        ("content/b.toml", more_content),
        ("scripts/a.lua", script),
    ]);
    Game::new(&Project::load_with(files, extensions).unwrap(), Setup::new()).unwrap()
}

fn errors(game: &mut Game) -> Vec<String> {
    let error = |event: Event| match event.kind {
        EventKind::ScriptError { origin, message, .. } => Some(format!("{origin}: {message}")),
        _ => None,
    };
    game.drain_events().filter_map(error).collect()
}

#[test]
fn an_error_of_the_host_points_at_the_designers_line() {
    let extensions = Extensions::new()
        .function("ask", |_, _| Err("no answer".into()))
        .verb("hex", |_, _| Err("no hex".into()));
    let mut game =
        game(extensions, "[trap.t]\neffects = [{ hex = 1 }]", "function on_spawn(self)\n  ask()\nend");
    game.spawn("t", [0.5, 0.5]).unwrap();
    game.step();
    assert_eq!(errors(&mut game), ["scripts/a.lua:2: no answer", "content/b.toml:2: no hex"]);
}

#[test]
fn a_verb_or_function_of_the_host_takes_the_place_of_a_built_in_one() {
    let extensions = Extensions::new().function("seconds", |_, _| Ok(7.into())).verb("heal", |game, call| {
        let entry = Value::table([("damage", call.arguments.get("heal").clone())]);
        game.act(Action::Verb { target: call.target, entry }).map_err(|error| error.to_string())
    });
    let mut game = game(
        extensions,
        "[trap.t]\neffects = [{ heal = 3 }]",
        "function on_spawn(self) self:damage(seconds(1)) end",
    );
    game.spawn("t", [0.5, 0.5]).unwrap();
    game.step();
    assert_eq!(game.thing(ThingId::new(1)).unwrap().health(), Some(90.0));
}

#[test]
fn values_come_back_from_lua_as_they_went_in() {
    let sent = Value::table([
        ("at", Vec2::new(0.5, 2.5).into()),
        ("who", ThingId::new(1).into()),
        ("on", Value::Bool(true)),
    ]);
    let answer = sent.clone();
    let extensions = Extensions::new().function("ask", move |_, _| Ok(answer.clone()));
    let game = game(extensions, "", "function on_spawn(self) world.state.answer = ask() end");
    assert_eq!(game.world_state().get("answer"), &sent);
    assert_eq!(sent.get("on").as_bool(), Some(true));
    assert_eq!(
        Value::table([("a", Some(1)), ("b", Some(2)), ("a", Some(3)), ("b", None)]).to_string(),
        "{ a = 3 }"
    );
}

#[test]
fn a_value_that_lua_cannot_hold_is_a_script_error() {
    for key in [Value::Nil, Value::Float(f64::NAN)] {
        let extensions = Extensions::new().function("ask", move |_, _| Ok(Value::table([(key.clone(), 1)])));
        assert_eq!(errors(&mut game(extensions, "", "function on_spawn(self) ask() end")).len(), 1);
    }
}

#[test]
fn a_panic_of_the_host_is_a_script_error_and_the_game_goes_on() {
    let extensions = Extensions::new().verb("hex", |_, _| panic!("no hex")).function("hurry", |game, _| {
        game.step();
        Ok(Value::Nil)
    });
    let script = "function on_tick(self) pcall(self.effect, self, 'e') hurry() end";
    let mut game = game(extensions, "[effect.e]\neffects = [{ hex = 1 }]", script);
    (0..2).for_each(|_| game.step());
    let errors = errors(&mut game);
    assert_eq!((game.tick(), errors.len()), (2, 2), "{errors:?}");
    assert_eq!(errors[0], "content/b.toml:2: the host game's code panicked: no hex");
    assert!(errors[1].starts_with("scripts/a.lua:1: the host game's code panicked: `Game::step` was called"));
}

#[test]
fn a_host_can_read_the_map() {
    let game = game(Extensions::new(), "", "");
    let tiles = [0.5, 1.5, 2.5, -0.5, 1e300].map(|x| game.tile_at([x, 0.5]));
    assert_eq!(tiles, [Tile::Floor, Tile::Water, Tile::Wall, Tile::Wall, Tile::Wall]);
    assert_eq!(Game::new(game.project(), Setup::empty()).unwrap().tile_at([-9.0, 9.0]), Tile::Floor);
}

#[test]
fn numbers_out_of_bounds_are_refused_and_any_view_can_be_drawn() {
    let mut game = game(Extensions::new(), "", "");
    let thing = game.player().unwrap();
    let whole = game.scene(game.bounds().unwrap()).draws.len();
    for bad in [f64::NAN, f64::INFINITY, -1e300] {
        let to = Vec2::new(bad, 0.0);
        assert!(matches!(game.act(Action::Carry { thing, to }), Err(Error::Action(_))));
        assert!(matches!(game.spawn("player", to), Err(Error::Action(_))));
        assert_eq!(game.things_in(Rect::centred(to, [1.0, 1.0])).count(), 0);
        assert!(game.scene(Rect::centred(to, [1.0, 1.0])).draws.len() <= 1);
    }
    for side in [1e12, f64::INFINITY] {
        let all = Rect::centred(Vec2::ZERO, [side, side]);
        assert_eq!((game.things_in(all).count(), game.scene(all).draws.len()), (1, whole));
    }
}

#[test]
fn a_wrong_folder_is_named_in_full() {
    let looked_in = std::env::current_dir().unwrap().join("nowhere");
    let message = Project::open("nowhere").unwrap_err().to_string();
    assert!(message.contains(&format!("no `content/` folder in {}", looked_in.display())), "{message}");
}

#[test]
fn a_recording_of_content_with_a_hosts_verb_replays_with_its_extensions() {
    let extensions = Extensions::new().verb("hex", |game, call| {
        game.act(Action::Verb { target: call.target, entry: Value::table([("damage", 4)]) })
            .map_err(|error| error.to_string())
    });
    let mut timeline = Timeline::new(game(extensions, "[trap.t]\neffects = [{ hex = 1 }]", ""));
    timeline.act(Action::Spawn { name: "t".into(), at: Vec2::new(0.5, 0.5), options: Value::Nil }).unwrap();
    timeline.step();
    let recording = Recording::from_bytes(&timeline.recording().to_bytes()).unwrap();

    assert!(matches!(recording.replay(), Err(Error::Content(_))));
    let mut replay = recording.replay_with(timeline.game().project()).unwrap();
    replay.step();
    assert_eq!(replay.events(), timeline.events());
    assert_eq!(replay.game().thing(ThingId::new(1)).unwrap().health(), Some(96.0));
}
