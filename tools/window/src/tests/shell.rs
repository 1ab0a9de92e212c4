//! A player's window, driven by keys and clicks.

use std::path::PathBuf;

use eframe::egui::{Key, Ui};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;

use super::*;
use crate::shell::{Page, Shell};
use crate::theme;

struct Player {
    harness: Harness<'static, Shell>,
    home: PathBuf,
}

impl Player {
    /// As an export opens: from files, with no project folder.
    fn open(sandbox: &Sandbox) -> Self {
        let data = sandbox.0.path().join("data");
        let shell = Shell::open(Options { root: None, ..sandbox.options() }, "Hot/../Feet", &data).unwrap();
        let builder = Harness::builder().with_size([960.0, 600.0]).with_step_dt(1.0 / 60.0);
        let frame = |ui: &mut Ui, shell: &mut Shell| shell.show(ui);
        let harness = builder.with_context_setup(theme::install).build_ui_state(frame, shell);
        Self { harness, home: data.join("hot_feet") }
    }

    fn session(&self) -> &Session {
        &self.harness.state().session
    }

    fn page(&self) -> Page {
        self.harness.state().page
    }

    fn press(&mut self, key: Key) {
        self.harness.key_press(key);
        self.harness.run_steps(3);
    }

    fn hold(&mut self, key: Key, ticks: usize) {
        self.harness.key_down(key);
        self.harness.run_steps(ticks);
        self.harness.key_up(key);
        self.harness.run_steps(3);
    }

    fn click(&mut self, label: &str) {
        self.harness.get_by_label(label).click();
        self.harness.run_steps(3);
    }

    fn close(mut self) -> PathBuf {
        self.harness.state_mut().close().unwrap();
        self.home
    }
}

fn replay(sandbox: &Sandbox, file: PathBuf) -> Session {
    Session::open(Options { replay: Some(file), ..sandbox.options() }).unwrap()
}

#[test]
fn the_title_holds_the_game_and_no_key_opens_the_workbench() {
    let sandbox = Sandbox::new();
    let mut player = Player::open(&sandbox);
    player.hold(Key::D, 20);
    assert_eq!((player.page(), player.session().stage.tick()), (Page::Title, 0));
    assert!(player.harness.query_by_label("Continue").is_none());
    player.press(Key::Enter);
    player.hold(Key::D, 20);
    [Key::R, Key::B, Key::I, Key::L, Key::H, Key::Home].into_iter().for_each(|key| player.press(key));
    assert_eq!((player.page(), health(player.session())), (Page::Playing, 90.0));
    assert!(["Palette", "Timeline", "Restart"].iter().all(|it| player.harness.query_by_label(it).is_none()));

    player.press(Key::Escape);
    let paused_at = player.session().stage.tick();
    player.harness.run_steps(10);
    assert_eq!(player.session().stage.tick(), paused_at);
    player.click("Resume");
    assert!(player.session().stage.tick() > paused_at);
}

#[test]
fn a_modder_sees_the_packs_and_their_problems_and_a_player_sees_none() {
    let sandbox = Sandbox::new();
    sandbox.write("scripts/spare.lua", "");
    assert!(Player::open(&sandbox).harness.query_all_by_label_contains("warning").next().is_none());
    sandbox.write("packs/hard/hard.toml", "");
    let mut player = Player::open(&sandbox);
    player.harness.run_steps(2);
    player.harness.get_by_label("Packs: hard");
    player.click("1 warning");
    player.harness.get_by_label_contains("definitions belong under `content/`");
}

#[test]
fn closing_keeps_the_game_and_the_volume_and_a_new_game_spoils_no_save() {
    let sandbox = Sandbox::new();
    assert!(!Player::open(&sandbox).close().exists());
    let mut player = Player::open(&sandbox);
    [Key::S, Key::A, Key::A, Key::W, Key::Enter].into_iter().for_each(|key| player.press(key));
    player.hold(Key::D, 20);
    player.close();

    let mut player = Player::open(&sandbox);
    player.harness.get_by_label("Volume 80%");
    player.click("Continue");
    assert_eq!(health(player.session()), 90.0);
    player.press(Key::Escape);
    player.click("Quit to the title");
    player.click("New game");
    assert_eq!(health(player.session()), 100.0);
    player.press(Key::Escape);
    player.click("Load");
    player.click("main-1");
    assert_eq!(health(player.session()), 90.0);
}

#[test]
fn a_death_is_reported_even_after_trying_again() {
    let sandbox = Sandbox::new();
    sandbox.set_damage(10, "140");
    let mut player = Player::open(&sandbox);
    player.press(Key::Enter);
    player.hold(Key::D, 120);
    assert_eq!(player.page(), Page::Died);
    let death = player.session().death().unwrap().tick;
    player.press(Key::F6);
    player.click("Try again");
    assert_eq!((player.page(), health(player.session())), (Page::Playing, 100.0));
    player.press(Key::F6);

    let recordings = player.close().join("recordings");
    let died = |file| replay(&sandbox, recordings.join(file)).death().map(|death| death.tick);
    assert_eq!(["report-1.rec", "report-2-before.rec", "previous.rec"].map(died), [Some(death); 3]);
    assert_eq!(["report-2.rec", "latest.rec"].map(died), [None; 2]);
    replay(&sandbox, recordings.join("report-2.rec")).save_as_test("second try").unwrap();
}

#[test]
fn trying_again_and_continuing_after_a_death_go_back_to_the_levels_start() {
    let sandbox = Sandbox::new();
    sandbox.write("scripts/tar.lua", "function apply_effect() world.load_level('wood') end");
    sandbox.edit("content/levels.toml", "#P..#", "#P.x#");
    sandbox.edit(
        "content/levels.toml",
        r#"{ P = "player" }"#,
        r#"{ P = "player", x = { thing = "fire", effects = [{ damage = 500 }] } }"#,
    );
    sandbox.edit("content/levels.toml", r#"scatter = [{ thing = "tree", count = 1 }]"#, "");
    let mut player = Player::open(&sandbox);
    player.press(Key::Enter);
    player.hold(Key::D, 170);
    player.click("Try again");
    assert_eq!((game(player.session()).level(), health(player.session())), (Some("wood"), 100.0));
    player.hold(Key::D, 30);
    assert!(player.session().death().is_some());
    player.close();

    let mut player = Player::open(&sandbox);
    player.press(Key::Enter);
    assert_eq!((game(player.session()).level(), health(player.session())), (Some("wood"), 100.0));
}

#[test]
fn a_named_level_starts_at_once() {
    let sandbox = Sandbox::new();
    let options = Options { level: Some("wood".into()), ..sandbox.options() };
    let shell = Shell::open(options, "game", &sandbox.0.path().join("data")).unwrap();
    assert_eq!((shell.page, game(&shell.session).level()), (Page::Playing, Some("wood")));
}
