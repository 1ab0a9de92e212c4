//! A guided tour of the crate, without a window: `cargo run -p trapline --example tour`.

use std::error::Error;
use std::fs;
use std::time::Duration;

use trapline::{
    Action, Draw, EventKind, Extensions, Files, Game, Project, Rect, RunOptions, Setup, Shape, Suite,
    TICKS_PER_SECOND, Thing, Tile, Timeline, Value, Vec2, Watcher,
};

type Result<T = ()> = std::result::Result<T, Box<dyn Error>>;

const CONTENT: &str = r#"
[actor.player]

[trap.spikes]
script = "spikes.lua"

[trap.bumper]
effects = [{ knockback = 2 }, { scale_speed = 0.5, duration = "1s" }]

[level.main]
tile_size = 1
map = "P.^.."
legend = { P = "player", "^" = "spikes" }
"#;

const SPIKES: &str = r#"
function apply_effect(self, target)
  target:damage(10)
  world.emit("clang", { volume = 0.5 })
end
"#;

const RIGHT: Vec2 = Vec2::new(1.0, 0.0);

fn main() -> Result {
    load_a_project()?;
    steer_and_read_events()?;
    draw()?;
    own_a_position()?;
    add_a_function_and_a_verb()?;
    save_and_load()?;
    watch_for_edits()?;
    rewind_and_redo()?;
    run_scenarios()
}

#[test]
fn the_tour_holds() -> Result {
    main()
}

/// A project is a map of paths to bytes. `Files::read` fills one from a folder.
fn files() -> Files {
    Files::from_iter([("content/tour.toml", CONTENT), ("scripts/spikes.lua", SPIKES)])
}

fn sharper_spikes() -> String {
    SPIKES.replace("damage(10)", "damage(25)")
}

fn new_game() -> Result<Game> {
    Ok(Game::new(&Project::load(files())?, Setup::new())?)
}

fn player(game: &Game) -> Thing<'_> {
    game.player().and_then(|id| game.thing(id)).expect("the level places a player")
}

fn walk_right(game: &mut Game, ticks: u32) {
    game.steer(player(game).id(), RIGHT);
    (0..ticks).for_each(|_| game.step());
}

fn load_a_project() -> Result {
    let project = Project::load(files())?;
    assert!(project.levels().eq(["main"]));
    assert!(project.warnings().is_empty());

    // It loads whole or not at all. `Problems` prints as a compiler's errors do.
    let mut broken = files();
    broken.insert("content/pit.toml", "[trap.pit]\ncooldwn = '1s'");
    let problems = Project::load(broken).expect_err("the key is misspelt");
    println!("{problems}\n");
    assert!(problems.iter().any(|problem| problem.file == "content/pit.toml" && problem.line == 2));
    Ok(())
}

fn steer_and_read_events() -> Result {
    let mut game = new_game()?;
    walk_right(&mut game, TICKS_PER_SECOND);
    assert_eq!(player(&game).health(), Some(90.0));

    // `emit` is how content asks the host for a sound, a shake or anything else.
    let mut volumes = Vec::new();
    for event in game.drain_events() {
        println!("{event}");
        if let EventKind::Emit { name, data, .. } = event.kind
            && name == "clang"
        {
            volumes.extend(data.get("volume").as_f64());
        }
    }
    assert_eq!(volumes, [0.5]);
    Ok(())
}

fn draw() -> Result {
    let game = new_game()?;

    // The list runs back to front, in world units. Without sprites, tiles and things are plain shapes.
    let scene = game.scene(Rect::centred([2.5, 0.5], [8.0, 4.5]));
    let Some(Draw::Shape { shape, at, .. }) = scene.draws.last() else { panic!("no shape in {scene:?}") };
    assert_eq!((*shape, *at), (Shape::Circle(0.2), player(&game).position()));
    Ok(())
}

fn own_a_position() -> Result {
    let mut game = new_game()?;
    let (thing, mut position) = (player(&game).id(), player(&game).position());
    game.spawn("bumper", position - Vec2::new(0.1, 0.0))?;

    // The host moves the body, here with no input of its own, and tells the game where it is.
    for _ in 0..20 {
        position += player(&game).push() / f64::from(TICKS_PER_SECOND);
        game.act(Action::Carry { thing, to: position })?;
        game.step();
    }
    assert!((position.x - 2.5).abs() < 1e-9, "it is knocked back two units");
    assert_eq!(player(&game).speed(), 2.0);
    assert_eq!(player(&game).health(), Some(90.0), "onto the spikes");

    // Walls are then the host's business too.
    assert_eq!((game.tile_at(position), game.tile_at([2.5, 1.5])), (Tile::Floor, Tile::Wall));
    Ok(())
}

fn add_a_function_and_a_verb() -> Result {
    let extensions = Extensions::new()
        .function("headcount", |game, _| {
            Ok(Value::Int(game.things().filter(|thing| thing.has_tag("actor")).count() as i64))
        })
        .verb("hurl", |game, call| {
            let distance = call.arguments.get("hurl").as_f64().ok_or("`hurl` takes a distance")?;
            let victim = call.target.and_then(|id| game.thing(id)).ok_or("`hurl` needs a victim")?;
            let (thing, to) = (victim.id(), victim.position() + RIGHT * distance);
            game.act(Action::Teleport { thing, to }).map_err(|error| error.to_string())
        });
    let mut files = files();
    files.insert("content/spring.toml", "[trap.spring]\neffects = [{ hurl = 3 }]\nscript = 'spring.lua'");
    files.insert("scripts/spring.lua", "function apply_effect(self, target) target:damage(headcount()) end");

    let mut game = Game::new(&Project::load_with(files, extensions)?, Setup::new())?;
    game.spawn("spring", player(&game).position())?;
    game.step();
    assert_eq!((player(&game).position().x, player(&game).health()), (3.5, Some(99.0)));
    Ok(())
}

fn save_and_load() -> Result {
    let mut game = new_game()?;
    walk_right(&mut game, 10);
    game.drain_events().for_each(drop);

    // A loaded game goes on exactly as the one that was saved, held direction and all.
    let mut loaded = Game::load(game.project(), &game.save())?;
    for _ in 0..TICKS_PER_SECOND {
        game.step();
        loaded.step();
        assert!(loaded.drain_events().eq(game.drain_events()));
    }
    assert_eq!(player(&loaded).health(), Some(90.0));
    Ok(())
}

fn watch_for_edits() -> Result {
    let folder = tempfile::tempdir()?;
    let root = folder.path();
    fs::create_dir(root.join("content"))?;
    fs::create_dir(root.join("scripts"))?;
    files().iter().try_for_each(|(path, bytes)| fs::write(root.join(path), bytes))?;

    // Watching is on while there is a watcher. It comes first, so that it misses no save.
    let watcher = Watcher::new(root)?;
    let mut game = Game::new(&Project::open(root)?, Setup::new())?;
    fs::write(root.join("scripts/spikes.lua"), sharper_spikes())?;

    // A game would call `poll` once a frame, which never blocks.
    game.reload(watcher.wait(Duration::from_secs(60)).ok_or("the save went unnoticed")?)?;
    drop(watcher);

    walk_right(&mut game, TICKS_PER_SECOND);
    assert_eq!(player(&game).health(), Some(75.0));
    Ok(())
}

fn rewind_and_redo() -> Result {
    let mut timeline = Timeline::new(new_game()?);
    timeline.act(Action::Steer { thing: player(timeline.game()).id(), direction: RIGHT })?;
    (0..TICKS_PER_SECOND).for_each(|_| timeline.step());
    timeline.seek(10);
    assert_eq!(player(timeline.game()).health(), Some(100.0));

    // The same walk again, as if the script had been edited before it.
    let mut edited = files();
    edited.insert("scripts/spikes.lua", sharper_spikes());
    let redo = timeline.redo(edited, 0)?;
    println!("\n{redo}");
    assert_eq!(redo.to_string(), "took 10, now 25; first differs at 0.4 s");
    Ok(())
}

fn run_scenarios() -> Result {
    let mut files = files();
    files.insert(
        "tests/spikes.lua",
        r#"scenario("spikes hurt", function()
          local player = world.spawn("player", 0, 0)
          world.spawn("spikes", 0, 0)
          wait("1t")
          expect(player.health):to_be(90)
        end)"#,
    );
    // `Suite::load_with` takes extensions, which the `trapline` command cannot know.
    let suite = Suite::load(files)?;
    let outcome = suite.run(&suite.scenarios()[0], RunOptions::new());
    assert!(outcome.passed, "{}", outcome.message);
    Ok(())
}
