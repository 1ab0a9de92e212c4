mod arrange;
mod camera;
mod controls;
mod level_file;
mod panels;
mod play;
mod replay;
mod shell;
mod sound;
mod time_travel;
mod unsaved;

use std::fs;

use tempfile::TempDir;
use trapline::{Files, Game, Thing, ThingId, Vec2};

use crate::Options;
use crate::session::Session;

const RIGHT: Vec2 = Vec2::new(1.0, 0.0);

const THINGS: &str = r#"[actor.player]
when_dead = "stay"

[trap.fire]
effects = [{ damage = 10, type = "fire" }]

[trap.tar]
script = "tar.lua"
sends = "stuck"
when_spent = "stay"

[trap.gong]
listens = "stuck"
trigger = "none"
effects = [{ emit = "shake", data = { strength = 0.5, duration = "500ms" } }, { emit = "bong" }]

[obstacle.tree]
yields = { wood = 20 }

[status.slowed]
duration = "5s"
modifiers = { speed = 0.5 }
"#;

const LEVELS: &str = r#"# The first level.
[level.main]
map = """
############
#P.f.t....g#
#T.........#
#..........#
############
"""
legend = { P = "player", f = "fire", t = "tar", g = "gong", T = "tree" } # who is who

[level.wood]
map = """
#####
#P..#
#####
"""
legend = { P = "player" }
scatter = [{ thing = "tree", count = 1 }]
"#;

const TAR: &str = r#"function apply_effect(self, target)
  self.state.caught = target.name
  target:apply_status("slowed")
end
"#;

const SCENARIOS: &str = r#"scenario("fire deals 10", { level = "main" }, function()
  local player = world.find({ tag = "player" })[1]
  player:walk_to(1.75, 0.75)
  wait("1s")
  expect(player.health):to_be(90)
end)

scenario("fire heals", function()
  wait("2t")
  expect(1):to_be(2)
end)
"#;

/// A small project on disk.
struct Sandbox(TempDir);

impl Sandbox {
    fn new() -> Self {
        let sandbox = Self(TempDir::new().unwrap());
        sandbox.write("content/things.toml", THINGS);
        sandbox.write("content/levels.toml", LEVELS);
        sandbox.write("scripts/tar.lua", TAR);
        sandbox.write("tests/fire.lua", SCENARIOS);
        sandbox
    }

    fn write(&self, file: &str, text: &str) {
        let path = self.0.path().join(file);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    fn read(&self, file: &str) -> String {
        fs::read_to_string(self.0.path().join(file)).unwrap()
    }

    /// Changes a file, and returns what the watcher would bring.
    fn edit(&self, file: &str, old: &str, new: &str) -> Files {
        assert!(self.read(file).contains(old), "{file} has no {old}");
        self.write(file, &self.read(file).replace(old, new));
        Files::read(self.0.path())
    }

    fn set_damage(&self, old: u32, new: &str) -> Files {
        self.edit("content/things.toml", &format!("damage = {old}"), &format!("damage = {new}"))
    }

    fn options(&self) -> Options {
        let (root, files) =
            (Some(trapline::ProjectDir::new(self.0.path())), Files::read_with_tests(self.0.path()));
        Options { root, files, level: None, seed: None, record: None, load: None, replay: None, test: None }
    }

    fn open(&self) -> Session {
        Session::open(self.options()).unwrap()
    }
}

fn pass(session: &mut Session, ticks: u32) {
    (0..ticks).for_each(|_| session.advance(1.0 / 60.0));
}

/// The fire is 15 ticks to the right, and the tar 30.
fn walk(session: &mut Session, ticks: u32) {
    session.steer(RIGHT);
    pass(session, ticks);
    session.steer(Vec2::ZERO);
    pass(session, 1);
}

fn game(session: &Session) -> &Game {
    session.stage.game().unwrap()
}

fn thing<'a>(session: &'a Session, name: &str) -> Thing<'a> {
    game(session).things().find(|thing| thing.name() == name).unwrap()
}

fn id(session: &Session, name: &str) -> ThingId {
    thing(session, name).id()
}

fn health(session: &Session) -> f64 {
    thing(session, "player").health().unwrap()
}

fn last_notice(session: &Session) -> &str {
    &session.notices.all().last().unwrap().text
}
