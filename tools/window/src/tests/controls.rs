//! A project's own keys, the mouse, and its screens.

use eframe::egui::{Event, Key, Modifiers, PointerButton};
use egui_kittest::kittest::Queryable;
use trapline::{EventKind, RunOptions, Suite};

use super::panels::Window;
use super::*;

const HERO: &str = r#"[actor.player]
actions = ["swing", "roll", "spray", "pray", "guard"]
faces = "aim"

[action.swing]
keys = ["R", "MouseLeft"]
area = { cone = 90, radius = 2 }
targets = "dummy"
effects = [{ damage = 10 }]

[action.roll]
keys = "Space"
effects = [{ give = "rolls" }]

[action.spray]
keys = "1"
while_held = true
cooldown = "10t"
effects = [{ give = "drops" }]

[action.guard]
keys = "Ctrl"
effects = [{ give = "guards" }]

[action.pray]
keys = "Q"
script = "pray.lua"

[actor.dummy]
"#;

const PRAY: &str = r#"function apply_effect(self, target)
  world.screen { title = "<b>Ask</b>", choices = { "Gold", "Wood" } }
  if wait_for("Wood", "1t") then target:give("wood", 1) end
end"#;

fn arena() -> Window {
    let sandbox = Sandbox::new();
    sandbox.edit("content/things.toml", "[actor.player]\nwhen_dead = \"stay\"\n", HERO);
    sandbox.edit("content/levels.toml", "# who is who", "\nplace = { thing = 'dummy', at = [0.75, 1.75] }");
    sandbox.write("scripts/pray.lua", PRAY);
    let mut window = Window::with(sandbox.options(), sandbox);
    window.settle();
    window
}

fn acted(window: &mut Window, wanted: &str) -> usize {
    let is_it = |kind: &EventKind| matches!(kind, EventKind::Acted { name, .. } if name == wanted);
    window.session().stage.events().iter().filter(|event| is_it(&event.kind)).count()
}

fn click_at(window: &mut Window, at: [f64; 2]) {
    let pos = window.point(at);
    window.harness.hover_at(pos);
    for pressed in [true, false] {
        let (button, modifiers) = (PointerButton::Primary, Modifiers::NONE);
        window.harness.event(Event::PointerButton { pos, button, pressed, modifiers });
    }
    window.settle();
}

#[test]
fn a_projects_key_wins_in_play_and_the_workbenchs_when_paused_or_with_alt() {
    let mut window = arena();
    window.press(Key::Space);
    window.press(Key::R);
    assert!(window.session().clock.running() && window.session().notices.all().is_empty());
    assert_eq!([acted(&mut window, "roll"), acted(&mut window, "swing")], [1, 1]);

    window.harness.key_press_modifiers(Modifiers::ALT, Key::Space);
    window.settle();
    assert!(!window.session().clock.running());
    window.press(Key::R);
    assert_eq!(last_notice(window.session()), "Rearmed every trap");
    window.hold(Key::Space, 5);
    assert!(window.session().clock.running());
    assert_eq!([acted(&mut window, "roll"), acted(&mut window, "swing")], [1, 1]);

    // With Ctrl as the game's, a guarded swing must not restart the level.
    window.harness.key_press_modifiers(Modifiers::CTRL | Modifiers::COMMAND, Key::R);
    window.settle();
    assert_eq!([acted(&mut window, "guard"), acted(&mut window, "swing")], [1, 2]);
    window.press(Key::H);
    window.harness.get_by_label_contains("pause first or hold Alt");
    window.harness.get_by_label_contains("Q: pray");
}

#[test]
fn a_held_key_repeats_only_an_action_that_asks_for_it() {
    let mut window = arena();
    window.hold(Key::Num1, 35);
    window.hold(Key::Space, 35);
    assert_eq!([acted(&mut window, "spray"), acted(&mut window, "roll")], [4, 1]);
    assert!(window.session().stage.events().iter().all(|event| event.name() != "action_refused"));
}

#[test]
fn the_mouse_aims_and_strikes_and_the_fight_becomes_a_test() {
    let mut window = arena();
    let dummy = |window: &mut Window| thing(window.session(), "dummy").health().unwrap();
    click_at(&mut window, [3.0, 0.75]);
    assert_eq!(dummy(&mut window), 100.0);
    click_at(&mut window, [0.75, 1.75]);
    assert_eq!((dummy(&mut window), window.harness.state().desk.selected), (90.0, None));

    window.press(Key::P);
    click_at(&mut window, [0.75, 1.75]);
    assert_eq!(Some(id(window.session(), "dummy")), window.harness.state().desk.selected);
    window.press(Key::Home);
    assert_eq!(dummy(&mut window), 100.0);
    window.press(Key::End);
    assert_eq!((dummy(&mut window), acted(&mut window, "swing")), (90.0, 2));

    window.session().save_as_test("duel").unwrap();
    let passes = || {
        let suite = Suite::open(window.sandbox.0.path()).unwrap();
        suite.run(suite.scenarios().iter().find(|it| it.matches("duel")).unwrap(), RunOptions::new()).passed
    };
    assert!(passes());
    window.sandbox.edit("content/things.toml", "radius = 2", "radius = 0.2");
    assert!(!passes());
}

#[test]
fn a_game_with_no_use_for_aim_records_none() {
    let mut window = Window::new();
    window.settle();
    click_at(&mut window, [2.0, 1.5]);
    assert_eq!(thing(window.session(), "player").aim(), None);
}

#[test]
fn a_screen_holds_the_game_until_a_key_or_a_click_chooses() {
    let ways: [fn(&mut Window); 3] = [
        |window| [Key::ArrowDown, Key::Enter].into_iter().for_each(|key| window.press(key)),
        |window| window.press(Key::Num2),
        |window| {
            let world = window.harness.get_by_label("World").rect();
            let overlay =
                game(window.session()).overlay([f64::from(world.width()), f64::from(world.height())]);
            let centre = overlay.buttons[1].rect.centre();
            let on_screen = world.min + [centre.x as f32, centre.y as f32].into();
            let at = window.harness.state().desk.controls.lens.unwrap().world(on_screen);
            click_at(window, at.into());
        },
    ];
    for choose in ways {
        let mut window = arena();
        window.press(Key::Q);
        let held_at = window.session().stage.tick();
        window.hold(Key::R, 30);
        assert_eq!(window.session().stage.tick(), held_at);
        choose(&mut window);
        assert!(window.session().stage.tick() > held_at);
        assert_eq!(acted(&mut window, "swing"), 0);
        assert!(thing(window.session(), "player").resources().any(|(name, _)| name == "wood"));
    }
}
