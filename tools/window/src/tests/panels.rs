//! The whole window, driven by keys and clicks. The harness also fails on a character that no font has.

use eframe::egui::{Key, Modifiers, Pos2, Role, ViewportCommand, ViewportEvent, ViewportId, vec2};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;

use super::*;
use crate::quit::{self, Quitting};
use crate::theme;
use crate::workbench::Workbench;

pub struct Window {
    pub harness: Harness<'static, Workbench>,
    pub sandbox: Sandbox,
}

impl Window {
    pub fn new() -> Self {
        let sandbox = Sandbox::new();
        Self::with(sandbox.options(), sandbox)
    }

    pub fn with(options: Options, sandbox: Sandbox) -> Self {
        let builder = Harness::builder().with_size([1280.0, 720.0]).with_step_dt(1.0 / 60.0);
        let workbench = Workbench::new(Session::open(options).unwrap());
        let frame = |ui: &mut eframe::egui::Ui, all: &mut Workbench| {
            quit::intercept(ui.ctx(), &mut all.session, &mut all.desk);
            all.show(ui);
        };
        let harness = builder.with_context_setup(theme::install).build_ui_state(frame, workbench);
        Self { harness, sandbox }
    }

    pub fn session(&mut self) -> &mut Session {
        &mut self.harness.state_mut().session
    }

    pub fn settle(&mut self) {
        self.harness.run_steps(3);
    }

    pub fn press(&mut self, key: Key) {
        self.harness.key_press(key);
        self.settle();
    }

    pub fn hold(&mut self, key: Key, ticks: usize) {
        self.harness.key_down(key);
        self.harness.run_steps(ticks);
        self.harness.key_up(key);
        self.settle();
    }

    pub fn click(&mut self, label: &str) {
        self.harness.get_by_label(label).click();
        self.settle();
    }

    pub fn type_in(&mut self, field: &str, text: &str) {
        self.harness.get_by_role_and_label(Role::TextInput, field).focus();
        self.settle();
        self.harness.get_by_role_and_label(Role::TextInput, field).type_text(text);
        self.settle();
    }

    /// Where a point of the world is on the screen.
    pub fn point(&self, at: [f64; 2]) -> Pos2 {
        let screen = self.harness.get_by_label("World").rect();
        self.harness.state().desk.camera.lens(screen, 1.0, 0.5, Vec2::ZERO).point(at.into())
    }

    pub fn drag(&mut self, from: Pos2, to: Pos2) {
        self.harness.hover_at(from);
        self.harness.drag_at(from);
        self.harness.hover_at(to);
        self.harness.drop_at(to);
        self.settle();
    }

    pub fn click_world(&mut self, at: [f64; 2]) {
        self.drag(self.point(at), self.point(at));
    }

    pub fn save(&mut self, file: &str, old: &str, new: &str) {
        let files = self.sandbox.edit(file, old, new);
        self.session().take_in(files);
        self.settle();
    }

    pub fn press_quit(&mut self) {
        self.harness.key_press_modifiers(Modifiers::COMMAND, Key::Q);
        self.settle();
    }

    pub fn has_quit(&self) -> bool {
        self.harness.state().desk.quitting == Quitting::Yes
    }

    /// Asks to close it as the system does, and says whether it would close.
    pub fn close(&mut self) -> bool {
        self.harness
            .input_mut()
            .viewports
            .entry(ViewportId::ROOT)
            .or_default()
            .events
            .push(ViewportEvent::Close);
        self.harness.step();
        let commands = &self.harness.output().viewport_output[&ViewportId::ROOT].commands;
        let closes = !commands.contains(&ViewportCommand::CancelClose);
        self.settle();
        closes
    }

    pub fn delete_the_tree(&mut self) {
        self.settle();
        arrange::shift(self.session(), "tree", None);
        self.settle();
    }

    pub fn has(&self, text: &str) -> bool {
        self.harness.query_all_by_label_contains(text).next().is_some()
    }

    #[track_caller]
    pub fn shows(&self, texts: &[&str]) {
        for text in texts {
            assert!(self.has(text), "`{text}` is not in the window");
        }
    }
}

#[test]
fn the_hud_shows_health_statuses_and_resources() {
    let mut window = Window::new();
    window.press(Key::E);
    window.hold(Key::D, 15);
    window.hold(Key::ArrowRight, 12);
    window.shows(&["90 / 100", "slowed", "4.9 s", "wood", "20", "bong"]);
}

#[test]
fn the_transport_pauses_steps_and_scrubs() {
    let mut window = Window::new();
    window.hold(Key::D, 15);
    window.click("Pause");
    let now = window.session().stage.tick();
    window.click("One tick back");
    window.press(Key::Comma);
    window.press(Key::Period);
    assert_eq!(window.session().stage.tick(), now - 1);

    let track = window.harness.get_by_label("Timeline").rect();
    window.drag(track.center(), track.left_center());
    window.shows(&["Rewound", "100 / 100"]);
    window.click("Play on from here");
    window.shows(&["Live"]);
    assert!(*window.session().stage.span().end() < now);
}

#[test]
fn slow_motion_slows_the_ticks() {
    let mut window = Window::new();
    window.click("Speed");
    window.click("0.25×");
    let before = window.session().stage.tick();
    window.harness.run_steps(40);
    assert_eq!(window.session().stage.tick() - before, 10);
}

#[test]
fn the_inspector_says_who_set_each_key() {
    let sandbox = Sandbox::new();
    sandbox.write("packs/deep/content/tar.toml", "\n[patch.trap.tar]\nhidden = false");
    let mut window = Window::with(sandbox.options(), sandbox);
    window.click_world([2.75, 0.75]);
    window.shows(&["hidden = false", "packs/deep/content/tar.toml:3", "script = \"tar.lua\""]);
    window.save("packs/deep/content/tar.toml", "hidden = false", "\nspin = { plus = 5 }");
    window.shows(&["spin = 5", "packs/deep/content/tar.toml:4"]);
}

#[test]
fn the_inspector_explains_a_stat_and_a_trap_that_did_not_fire() {
    let mut window = Window::new();
    window.press(Key::O);
    window.press(Key::G);
    window.hold(Key::D, 26);
    window.hold(Key::A, 20);
    window.hold(Key::D, 30);
    window.hold(Key::S, 20);
    window.click_world([2.75, 0.75]);
    window.shows(&[
        "content/things.toml:7",
        "spent",
        "caught = \"player\"",
        "no charge was left",
        "Column 5, row 1",
    ]);

    let player = thing(window.session(), "player").position();
    window.click_world(player.into());
    window.shows(&["4 → 2", "× 0.5", "power 1, from tar#"]);
}

#[test]
fn a_wait_shows_in_the_inspector_and_its_hook_in_the_profile() {
    let mut window = Window::new();
    window.press(Key::C);
    window.save(
        "scripts/tar.lua",
        "function apply_effect",
        "function on_tick()\n  local depth = 3\n  wait('100s')\nend\nfunction apply_effect",
    );
    window.hold(Key::S, 2);
    window.click_world([2.75, 0.75]);
    window.shows(&["depth = 3", "scripts/tar.lua:3", "Time in scripts", "tar.lua"]);
}

#[test]
fn the_palette_finds_places_and_saves() {
    let mut window = Window::new();
    window.click("Palette");
    window.type_in("Search", "TRAP f");
    assert!(!window.has("tree") && !window.has("gong"));
    window.click("fire");
    window.click_world([3.6, 1.7]);
    window.press(Key::Escape);
    window.drag(window.point([5.25, 0.75]), window.point([5.1, 1.9]));
    window.click_world([0.75, 1.25]);
    window.press(Key::Delete);
    window.click("Save 3 changes to level");
    assert!(window.sandbox.read("content/levels.toml").contains("#P.f.t.....#\n#..........#\n#......f..g#"));
}

#[test]
fn the_palette_paints_a_stroke_of_tiles() {
    let mut window = Window::new();
    window.click("Palette");
    window.type_in("Search", "tile");
    window.click("water");
    window.drag(window.point([2.25, 1.75]), window.point([3.75, 1.75]));
    window.click("Save 4 changes to level");
    assert!(window.sandbox.read("content/levels.toml").contains("#T.........#\n#...~~~~...#"));
}

#[test]
fn the_log_filters_and_typing_in_it_moves_nobody() {
    let mut window = Window::new();
    window.hold(Key::D, 15);
    window.press(Key::L);
    window.shows(&["triggered", "player#1 by fire#2"]);
    window.type_in("Filter", "#2 -entered -removed -spawned -exited -triggered");
    window.shows(&["1 event", "damaged"]);
    let stood = thing(window.session(), "player").position();
    window.hold(Key::D, 5);
    assert_eq!(thing(window.session(), "player").position(), stood);

    window.harness.get_by_label_contains("player#1 by fire#2").click();
    window.settle();
    window.shows(&["Rewound"]);
}

#[test]
fn errors_and_warnings_show_over_the_running_game() {
    let mut window = Window::new();
    window.save("content/things.toml", "damage", "damge");
    window.shows(&["Not reloaded: 1 error", "damge", "Live"]);
    let card = window.harness.get_by_label_contains("--> content/things.toml").rect();
    assert!(window.harness.get_by_label("World").rect().contains_rect(card));
    window.save("content/things.toml", "damge", "damage");
    assert!(!window.has("Not reloaded"));

    window.save("scripts/tar.lua", "target.name", "nil + 1");
    window.hold(Key::D, 30);
    window.shows(&["Reloaded scripts/tar.lua", "scripts/tar.lua:2"]);

    window.save("scripts/tar.lua", "nil + 1", "1");
    window.save("content/things.toml", "listens = \"stuck\"", "");
    window.harness.get_by_label_contains(" warning").click();
    window.settle();
    window.shows(&["stuck"]);
}

#[test]
fn a_project_with_errors_is_shown_in_place_of_the_game() {
    let sandbox = Sandbox::new();
    sandbox.edit("content/things.toml", "damage", "damge");
    let mut window = Window::with(sandbox.options(), sandbox);
    // No key may mind that there is no game.
    for key in [Key::E, Key::R, Key::Space, Key::Period, Key::Enter, Key::F5, Key::F7, Key::L] {
        window.press(key);
    }
    window.shows(&["The project has 1 error"]);
    window.save("content/things.toml", "damge", "damage");
    window.shows(&["100 / 100"]);
}

#[test]
fn a_dead_player_is_told_and_can_come_back() {
    let mut window = Window::new();
    window.save("content/things.toml", "damage = 10", "damage = 500");
    for way_back in ["Rewind 3 s", "Revive"] {
        window.harness.key_press_modifiers(Modifiers::COMMAND, Key::R);
        window.hold(Key::D, 15);
        window.shows(&["You died", "killed by fire#2"]);
        window.click(way_back);
        assert!(!window.has("You died") && window.has("100 / 100"), "{way_back}");
    }
}

#[test]
fn a_redo_is_summed_up_and_saved_as_a_test() {
    let mut window = Window::new();
    window.click("Redo on save");
    window.hold(Key::D, 15);
    window.save("content/things.toml", "damage = 10", "damage = 14");
    window.shows(&["took 10, now 14; first differs at", "health before", "Replaying"]);

    window.click("File");
    window.harness.get_by_label_contains("Save as test").click();
    window.settle();
    window.type_in("Name", "fire");
    window.press(Key::Enter);
    window.shows(&["tests/fire.lua is there already"]);
    window.type_in("Name", " hurts");
    window.click("Save");
    assert!(window.sandbox.read("tests/fire_hurts.lua").contains("\"fire hurts\""));
}

#[test]
fn the_picker_starts_another_level() {
    let mut window = Window::new();
    window.click("Level");
    window.click("wood");
    assert_eq!(game(window.session()).level(), Some("wood"));
}

#[test]
fn the_help_lists_every_key_and_fits_the_window() {
    let mut window = Window::new();
    window.press(Key::H);
    crate::command::bindings().for_each(|binding| window.shows(&[binding.meaning]));
    let corner = window.harness.get_by_label("Reload the files").rect().max;
    assert!((corner + vec2(20.0, 20.0)).y < 720.0 && corner.x < 1280.0);
    window.press(Key::Escape);
    assert!(!window.has("Zoom in"));
}

#[test]
fn a_scenario_keeps_its_own_seed_unless_one_is_given() {
    for (seed, shown) in [(None, "seed 7"), (Some(3), "seed 3")] {
        let sandbox = Sandbox::new();
        sandbox.write("tests/dice.lua", "scenario('dice', { seed = 7 }, function() end)");
        let mut window =
            Window::with(Options { test: Some("dice".into()), seed, ..sandbox.options() }, sandbox);
        window.harness.run_steps(3);
        window.shows(&[shown]);
    }
}

#[test]
fn a_scenario_plays_to_its_outcome() {
    let sandbox = Sandbox::new();
    let mut window = Window::with(Options { test: Some("fire".into()), ..sandbox.options() }, sandbox);
    window.shows(&["Running", "100 / 100", "1 of 2"]);
    window.harness.run_steps(70);
    window.shows(&["Passed", "90 / 100"]);
    window.click("Scenario");
    window.click("fire heals");
    window.shows(&["Failed", "tests/fire.lua:10"]);

    window.sandbox.edit("tests/fire.lua", "to_be(2)", "to_be(1)");
    let files = Files::read_with_tests(window.sandbox.0.path());
    window.session().take_in(files);
    window.settle();
    window.shows(&["Passed", "2 of 2"]);
}

#[test]
fn quitting_asks_only_about_unsaved_changes() {
    let mut window = Window::new();
    assert!(window.close());
    window.press_quit();
    assert!(window.has_quit());

    let mut window = Window::new();
    window.delete_the_tree();
    window.press_quit();
    window.shows(&["main: 1 unsaved change"]);
    window.press(Key::Escape);
    assert!(!window.has("unsaved change") && !window.has_quit());
    assert!(!window.close());
    window.click("Cancel");
    assert!(!window.close());
    window.click("Quit without saving");
    assert!(window.has_quit() && window.close());
    assert_eq!(window.sandbox.read("content/levels.toml"), LEVELS);
}

#[test]
fn enter_saves_and_quits_unless_saving_fails() {
    let mut window = Window::new();
    window.delete_the_tree();
    window.click("Level");
    window.click("wood");
    window.shows(&["Save 1 change to another level"]);
    window.sandbox.edit("content/things.toml", "damage", "damge");
    window.press_quit();
    window.press(Key::Enter);
    assert!(!window.has_quit());
    window.shows(&["mend the project's errors", "main: 1 unsaved change"]);

    window.sandbox.edit("content/things.toml", "damge", "damage");
    window.press(Key::Enter);
    assert!(window.has_quit());
    assert_eq!(window.sandbox.read("content/levels.toml"), LEVELS.replace("#T.", "#.."));
}

#[test]
fn quitting_from_the_past_saves_the_changes_of_the_present() {
    let mut window = Window::new();
    window.delete_the_tree();
    window.press(Key::Home);
    window.press_quit();
    window.click("Save and quit");
    assert_eq!(window.sandbox.read("content/levels.toml"), LEVELS.replace("#T.", "#.."));
}

#[test]
fn a_key_reloads_by_hand() {
    let mut window = Window::new();
    window.press(Key::F8);
    window.shows(&["newest files already"]);
    window.sandbox.set_damage(10, "14");
    window.press(Key::F8);
    window.hold(Key::D, 15);
    window.shows(&["Reloaded content/things.toml", "86 / 100"]);
}
