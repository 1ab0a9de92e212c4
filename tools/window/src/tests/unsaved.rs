//! Changes to a level last until they are saved or discarded.

use super::arrange::{layout, shift, tile};
use super::*;

/// Each level has a door to the other, one tile under the player's start.
fn linked_levels() -> Sandbox {
    let sandbox = Sandbox::new();
    let level = |name: &str, other: &str, tile_size: f64| {
        format!(
            "[level.{name}]\ntile_size = {tile_size}\nmap = '''\n########\n#P..f.T#\n#......#\n#D.....#\n########\n'''\n\
             legend = {{ P = 'player', f = 'fire', T = 'tree', D = {{ thing = 'door', params = {{ to = '{other}' }} }} }}\n"
        )
    };
    let door = "[trap.door]\nscript = 'door.lua'\nparams = { to = 'main' }\n";
    sandbox.write(
        "content/levels.toml",
        &[door, &level("main", "cave", 0.5), &level("cave", "main", 1.0)].concat(),
    );
    sandbox.write("scripts/door.lua", "function apply_effect(self) world.load_level(self.params.to) end");
    sandbox
}

fn walk_out(session: &mut Session, into: &str) {
    session.steer(Vec2::new(0.0, 1.0));
    (0..60)
        .find(|_| {
            pass(session, 1);
            game(session).level() == Some(into)
        })
        .expect("the door was not reached");
    session.steer(Vec2::ZERO);
    pass(session, 1);
}

/// Places, moves and deletes a thing in `main`, and returns how that looks.
fn arrange(session: &mut Session) -> Vec<String> {
    session.with_run(|run| run.place("tar", tile(5, 3)));
    shift(session, "fire", Some(tile(4, 2)));
    shift(session, "tree", None);
    layout(session)
}

fn unsaved(session: &Session) -> String {
    let levels = session.unsaved().into_iter();
    levels.map(|(level, changes)| format!("{level} {}", changes.len())).collect::<Vec<_>>().join(", ")
}

#[test]
fn changes_wait_behind_the_exit_and_every_level_is_saved() {
    let sandbox = linked_levels();
    let mut session = sandbox.open();
    let arranged = arrange(&mut session);
    for _ in 0..2 {
        walk_out(&mut session, "cave");
        walk_out(&mut session, "main");
        assert_eq!((layout(&session), unsaved(&session)), (arranged.clone(), "main 3".into()));
    }
    shift(&mut session, "fire", Some(tile(3, 2)));
    walk_out(&mut session, "cave");
    session.with_run(|run| run.place("fire", Vec2::new(6.5, 2.5)));
    assert_eq!(unsaved(&session), "cave 1, main 3");

    session.save_to_level().unwrap();
    let text = sandbox.read("content/levels.toml");
    assert!(text.contains("#P.....#\n#..f...#") && text.contains("#P..f.T#\n#.....f#"), "{text}");
    walk_out(&mut session, "main");
    assert_eq!((layout(&session), unsaved(&session)), (layout(&sandbox.open()), String::new()));
}

#[test]
fn the_picker_keeps_changes_and_discarding_drops_one_levels() {
    let mut session = linked_levels().open();
    pass(&mut session, 5);
    let arranged = arrange(&mut session);
    session.seek(0);
    session.start(Some("cave"));
    let written = layout(&session);
    shift(&mut session, "tree", None);
    assert_eq!(unsaved(&session), "cave 1, main 3");
    session.discard_changes();
    assert_eq!(layout(&session), written);
    session.start(Some("main"));
    assert_eq!((layout(&session), unsaved(&session)), (arranged, "main 3".into()));
}

#[test]
fn a_loaded_world_stays_as_it_was_saved_and_the_changes_are_kept() {
    let sandbox = linked_levels();
    let mut session = sandbox.open();
    let written = layout(&session);
    session.save_world();
    let arranged = arrange(&mut session);
    session.save_world();

    session.load_world(Some("saves/main-1.save".into()));
    assert_eq!((layout(&session), unsaved(&session)), (written, "main 3".into()));
    session.load_world(Some("saves/main-2.save".into()));
    assert_eq!(layout(&session), arranged);
    shift(&mut session, "tar", Some(tile(6, 3)));
    shift(&mut session, "fire", Some(tile(3, 2)));
    let arranged = layout(&session);
    assert_eq!(unsaved(&session), "main 3");
    session.save_to_level().unwrap();
    assert_eq!([layout(&session), layout(&sandbox.open())], [arranged.clone(), arranged]);
}

#[test]
fn a_rewind_through_the_exit_doubles_nothing_saved_or_not() {
    for saves in [false, true] {
        let sandbox = linked_levels();
        let mut session = sandbox.open();
        let arranged = arrange(&mut session);
        walk_out(&mut session, "cave");
        walk_out(&mut session, "main");
        if saves {
            session.save_to_level().unwrap();
        }
        session.seek(0);
        session.play_from_here();
        assert_eq!(layout(&session), arranged);
        assert_eq!(unsaved(&session), if saves { "" } else { "main 3" });
    }
}

#[test]
fn a_change_is_dropped_aloud_once_the_file_has_moved_its_thing() {
    let sandbox = linked_levels();
    let mut session = sandbox.open();
    arrange(&mut session);
    session.start(Some("cave"));
    session.take_in(sandbox.edit("content/levels.toml", "#P..f.T#", "#P.f..T#"));
    session.start(Some("main"));
    assert!(last_notice(&session).starts_with("Dropped the unsaved change to `fire`"));
    assert_eq!(unsaved(&session), "main 2");
}

#[test]
fn a_level_that_cannot_be_saved_keeps_its_changes_and_holds_no_other_back() {
    let sandbox = linked_levels();
    let mut session = sandbox.open();
    let arranged = arrange(&mut session);
    session.start(Some("cave"));
    shift(&mut session, "tree", None);
    sandbox.edit("content/levels.toml", "[level.cave]", "[level.grotto]");
    assert_eq!(session.save_to_level().unwrap_err(), "The level `cave` is gone");
    assert_eq!((layout(&sandbox.open()), unsaved(&session)), (arranged, "cave 1".into()));
}
