use super::*;

pub fn tile(column: u32, row: u32) -> Vec2 {
    Vec2::new(f64::from(column) + 0.5, f64::from(row) + 0.5) * 0.5
}

pub fn layout(session: &Session) -> Vec<String> {
    let mut all: Vec<_> =
        game(session).things().map(|thing| format!("{} {:?}", thing.name(), thing.position())).collect();
    all.sort();
    all
}

pub fn shift(session: &mut Session, name: &str, to: Option<Vec2>) {
    let thing = id(session, name);
    session.with_run(|run| run.shift(thing, to));
}

/// Saves, and checks that the game and a fresh start from the file both look as the game did.
fn save(sandbox: &Sandbox, session: &mut Session) {
    let arranged = layout(session);
    session.save_to_level().unwrap();
    session.take_in(Files::read(sandbox.0.path()));
    assert_eq!(layout(session), arranged);
    assert_eq!(layout(&sandbox.open()), arranged);
    assert!(session.stage.run().unwrap().changes().is_empty());
}

#[test]
fn placed_moved_and_deleted_things_are_saved_into_the_map() {
    let sandbox = Sandbox::new();
    let mut session = sandbox.open();
    shift(&mut session, "fire", Some(tile(3, 3)));
    shift(&mut session, "tree", None);
    shift(&mut session, "player", Some(tile(2, 2)));
    session.with_run(|run| run.place("tar", tile(7, 2)));
    save(&sandbox, &mut session);
    let map = LEVELS
        .replace("#P.f.t....g#\n#T.........#\n#..........#", "#....t....g#\n#.P....t...#\n#..f.......#");
    assert_eq!(sandbox.read("content/levels.toml"), map);
}

#[test]
fn seeded_edits_are_never_doubled_or_lost() {
    let mut seed = 7_u64;
    let mut below = |n: u32| {
        seed = seed.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (seed >> 33) as u32 % n
    };
    let sandbox = Sandbox::new();
    let mut session = sandbox.open();
    for _ in 0..40 {
        for _ in 0..=below(5) {
            // Few spots, so that things often swap, follow and cover one another.
            let spot = tile(3 + below(3), 1) + Vec2::new(0.0, 0.125 * f64::from(below(2)));
            let things: Vec<_> = game(&session).things().map(|thing| thing.id()).collect();
            let thing = things[below(things.len() as u32) as usize];
            match below(4) {
                0 => session.with_run(|run| run.place("fire", spot)),
                1 if thing != id(&session, "player") => session.with_run(|run| run.shift(thing, None)),
                _ => session.with_run(|run| run.shift(thing, Some(spot))),
            }
        }
        save(&sandbox, &mut session);
    }
}

#[test]
fn a_rewind_can_take_an_edit_back_and_a_restart_keeps_it() {
    let mut session = Sandbox::new().open();
    let written = layout(&session);
    session.with_run(|run| run.place("fire", tile(5, 3)));
    shift(&mut session, "tree", None);
    let arranged = layout(&session);
    pass(&mut session, 10);
    shift(&mut session, "gong", None);
    pass(&mut session, 10);
    session.seek(5);
    session.undo_later_changes();
    pass(&mut session, 10);
    session.restart();
    assert_eq!((layout(&session), session.stage.run().unwrap().changes().len()), (arranged, 2));
    session.discard_changes();
    assert_eq!(layout(&session), written);
}

#[test]
fn rearming_brings_things_back_as_they_were_arranged() {
    let sandbox = Sandbox::new();
    let mut session = sandbox.open();
    shift(&mut session, "fire", Some(tile(2, 1)));
    shift(&mut session, "tree", None);
    session.with_run(|run| run.place("fire", tile(3, 1)));
    let arranged = layout(&session);
    walk(&mut session, 15);
    assert_eq!(health(&session), 80.0);
    shift(&mut session, "player", Some(tile(1, 1)));
    session.with_run(|run| run.rearm());
    assert_eq!(layout(&session), arranged);
    save(&sandbox, &mut session);
}

#[test]
fn playing_on_or_redoing_from_before_a_save_doubles_nothing() {
    let sandbox = Sandbox::new();
    let mut session = sandbox.open();
    session.with_run(|run| run.place("fire", tile(5, 3)));
    shift(&mut session, "gong", Some(tile(6, 3)));
    pass(&mut session, 10);
    save(&sandbox, &mut session);
    let arranged = layout(&session);
    pass(&mut session, 10);

    session.redo_on_save = true;
    session.take_in(sandbox.set_damage(10, "14"));
    session.seek(u64::MAX);
    assert_eq!(layout(&session), arranged);
    session.seek(5);
    session.play_from_here();
    assert_eq!(layout(&session), arranged);
}

#[test]
fn a_scattered_thing_moves_but_says_that_it_cannot_be_saved() {
    let mut session = Sandbox::new().open();
    session.start(Some("wood"));
    shift(&mut session, "tree", Some(Vec2::new(1.5, 0.75)));
    assert_eq!(thing(&session, "tree").position(), Vec2::new(1.5, 0.75));
    assert!(last_notice(&session).contains("`scatter`"));
    assert!(session.stage.run().unwrap().changes().is_empty());
}

#[test]
fn a_tiled_level_takes_new_things_and_paint_but_its_objects_stay_with_tiled() {
    let sandbox = Sandbox::new();
    let map = r#"<map orientation="orthogonal" version="1.10" width="8" height="4" tilewidth="16" tileheight="16">
        <objectgroup id="1" name="things"><object id="1" type="tree" x="16" y="16" width="16" height="16"/></objectgroup>
    </map>"#;
    sandbox.write("content/yard.tmx", map);
    sandbox.write("content/levels.toml", "[level.main]\ntiled = \"yard.tmx\"\n");
    let mut session = sandbox.open();
    session.with_run(|run| run.place("fire", tile(4, 2)));
    for (name, column) in [("wall", 5), ("water", 6), ("wall", 7)] {
        session.with_run(|run| run.paint(name, tile(column, 3)));
    }
    save(&sandbox, &mut session);
    session.with_run(|run| run.paint("water", tile(7, 3)));
    save(&sandbox, &mut session);
    let written = sandbox.read("content/levels.toml");
    assert!(written.contains("paint.wall = [[5, 3]]\npaint.water = [[6, 3], [7, 3]]\n"), "{written}");
    assert_eq!(game(&sandbox.open()).tile_name_at(tile(5, 3)), "wall");
    assert_eq!(sandbox.read("content/yard.tmx"), map);
    shift(&mut session, "tree", None);
    assert!(last_notice(&session).contains("change it in Tiled"));
    assert!(session.stage.run().unwrap().changes().is_empty());
}

#[test]
fn a_change_that_a_patch_would_hide_is_not_saved() {
    for patch in ["map = '#P.T#'", "place = []"] {
        let sandbox = Sandbox::new();
        sandbox.write("packs/p/content/a.toml", &format!("[patch.level.main]\n{patch}"));
        let mut session = sandbox.open();
        session.with_run(|run| run.place("tar", tile(2, 0) + Vec2::new(0.1, 0.0)));
        session.save_to_level().unwrap_err();
        assert!(
            last_notice(&session).contains("packs/p/content/a.toml:2 replaces"),
            "{}",
            last_notice(&session)
        );
        assert_eq!(sandbox.read("content/levels.toml"), LEVELS);
    }
}

#[test]
fn a_level_is_not_saved_over_a_half_written_file() {
    let sandbox = Sandbox::new();
    let mut session = sandbox.open();
    shift(&mut session, "tree", None);
    sandbox.edit("content/levels.toml", "[level.wood]", "[level.wood");
    let half_written = sandbox.read("content/levels.toml");
    session.save_to_level().unwrap_err();
    assert!(last_notice(&session).contains("mend"));
    assert_eq!(sandbox.read("content/levels.toml"), half_written);
    assert_eq!(session.stage.run().unwrap().changes().len(), 1);
}

#[test]
fn painted_tiles_outlast_a_restart_and_are_saved_into_the_map() {
    let sandbox = Sandbox::new();
    sandbox.write("content/tiles.toml", "[tile.fen]\npath_cost = 3");
    let mut session = sandbox.open();
    let strokes = [
        ("wall", tile(4, 3)),
        ("fen", tile(4, 3)),
        ("floor", tile(0, 2)),
        ("fen", tile(3, 1)),
        ("floor", tile(40, 0)),
    ];
    strokes.into_iter().for_each(|(name, at)| session.with_run(|run| run.paint(name, at)));
    session.restart();
    assert_eq!(game(&session).tile_name_at(tile(4, 3)), "fen");
    assert_eq!(session.stage.run().unwrap().changes().len(), 3);

    save(&sandbox, &mut session);
    let written = sandbox.read("content/levels.toml");
    assert!(written.contains("#P.%.t....g#\n.T.........#\n#...%......#"), "{written}");
    assert!(written.contains(r#"T = "tree", "%" = { tile = "fen" } } # who is who"#), "{written}");
    assert_eq!(game(&sandbox.open()).tile_name_at(tile(3, 1)), "fen");
}

#[test]
fn playing_on_from_any_tick_keeps_every_change() {
    let ways: [fn(&Sandbox, &mut Session); 3] = [
        |_, session| session.play_from_here(),
        |sandbox, session| session.take_in(sandbox.set_damage(10, "14")),
        |_, session| session.save_to_level().unwrap(),
    ];
    for (tick, play_on) in (0..9).flat_map(|tick| ways.map(|way| (tick, way))) {
        let sandbox = Sandbox::new();
        let mut session = sandbox.open();
        let edits: [fn(&mut Session); 9] = [
            |session| session.with_run(|run| run.place("tree", tile(5, 3))),
            |session| shift(session, "gong", Some(tile(6, 3))),
            |session| session.with_run(|run| run.paint("wall", tile(8, 2))),
            |session| shift(session, "fire", Some(tile(3, 2))),
            |session| shift(session, "tar", None),
            |session| session.with_run(|run| run.place("tar", tile(7, 3))),
            |session| shift(session, "gong", Some(tile(10, 1))),
            |session| session.with_run(|run| run.paint("water", tile(8, 2))),
            |session| shift(session, "tar", Some(tile(8, 3))),
        ];
        for edit in edits {
            pass(&mut session, 1);
            edit(&mut session);
        }
        let arranged = layout(&session);
        session.seek(tick);
        play_on(&sandbox, &mut session);
        assert_eq!(layout(&session), arranged, "from tick {tick}");
        assert_eq!(game(&session).tile_name_at(tile(8, 2)), "water", "from tick {tick}");
        save(&sandbox, &mut session);
        assert_eq!(game(&sandbox.open()).tile_name_at(tile(8, 2)), "water", "from tick {tick}");
    }
}
