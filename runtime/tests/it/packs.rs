//! Packs as a host meets them: on disk, in saves and recordings, and explained.

use std::fs;
use std::path::Path;
use std::time::Duration;

use tempfile::TempDir;
use trapline::{
    Error, EventKind, Fidelity, Files, Game, Project, ProjectDir, Recording, Setup, Timeline, Value, Watcher,
};

const GAME: &str = "[actor.player]\nspeed = 2\n[level.main]\nmap = 'P.......'\nlegend = { P = 'player' }";
const LEECHES: &str = "
[patch.actor.player]
speed = { times = 3 }
[patch.level.main]
place.append = [{ thing = 'leech', at = [0.25, 0.25] }]
scatter.append = [{ thing = 'leech', count = 2 }]
[trap.leech]
trigger = 'stay'
every = '10t'
charges = 'infinite'
script = 'leech.lua'";
const LEECH: &str =
    "function apply_effect(self, target) self.state.n = (self.state.n or 0) + 1 target:give('bites') end";

fn plain() -> Files {
    Files::from_iter([("content/a.toml", GAME)])
}

fn with_leeches() -> Files {
    let mut files = plain();
    files.add_pack("leeches", &Files::from_iter([("content/a.toml", LEECHES), ("scripts/leech.lua", LEECH)]));
    files
}

fn load(files: &[(&str, &str)]) -> Project {
    Project::load(files.iter().copied().collect()).unwrap()
}

fn warnings(game: &mut Game) -> String {
    let warnings = game.drain_events().filter(|event| matches!(event.kind, EventKind::Warning { .. }));
    warnings.map(|event| event.to_string()).collect()
}

/// Each thing's id and `state`.
fn cast(game: &Game) -> Vec<String> {
    game.things().map(|thing| format!("{} {}", thing.id(), thing.state())).collect()
}

fn speed(game: &Game) -> f64 {
    game.thing(game.player().unwrap()).unwrap().speed()
}

fn write(root: &Path, files: &[(&str, &str)]) {
    for (path, text) in files {
        fs::create_dir_all(root.join(path).parent().unwrap()).unwrap();
        fs::write(root.join(path), text).unwrap();
    }
}

#[test]
fn a_pack_comes_and_goes_in_play_and_a_recording_holds_both() {
    let mut timeline = Timeline::new(Game::new(&Project::load(plain()).unwrap(), Setup::new()).unwrap());
    for (files, things, fast) in [(with_leeches(), 4, 6.0), (plain(), 1, 2.0), (with_leeches(), 4, 6.0)] {
        timeline.reload(files).unwrap();
        (0..30).for_each(|_| timeline.step());
        assert_eq!((timeline.game().things().count(), speed(timeline.game())), (things, fast));
    }
    let mut replay = Recording::from_bytes(&timeline.recording().to_bytes()).unwrap().replay().unwrap();
    (0..90).for_each(|_| replay.step());
    assert_eq!((cast(replay.game()), replay.fidelity()), (cast(timeline.game()), Fidelity::Same));
}

#[test]
fn a_save_without_its_pack_says_so_and_loses_nothing() {
    let [with, without] = [with_leeches(), plain()].map(|files| Project::load(files).unwrap());
    let mut game = Game::new(&with, Setup::new()).unwrap();
    (0..30).for_each(|_| game.step());

    let mut bare = Game::load(&without, &game.save()).unwrap();
    assert!(warnings(&mut bare).contains("the pack `leeches` is missing"));
    assert_eq!((cast(&bare), speed(&bare)), (cast(&game), 2.0));
    for _ in 0..30 {
        bare.step();
        game.step();
    }
    assert_eq!(cast(&bare), cast(&game));

    // Its placements find their things again, and make no more.
    let mut back = Game::load(&with, &bare.save()).unwrap();
    assert_eq!((cast(&back), speed(&back), warnings(&mut back)), (cast(&game), 6.0, String::new()));
    back.reload(plain()).unwrap();
    assert_eq!(back.things().count(), 1);
}

#[test]
fn a_save_goes_over_a_rename() {
    let old =
        load(&[("content/a.toml", "[trap.old]\n[level.old]\nplace = [{ thing = 'old', at = [1, 1] }]")]);
    let new = "[trap.new]\nwas = 'old'\n[level.new]\nwas = 'old'\nplace = [{ thing = 'new', at = [1, 1] }]";
    let game = Game::new(&old, Setup::new()).unwrap();
    let mut loaded = Game::load(&load(&[("content/a.toml", new)]), &game.save()).unwrap();
    assert_eq!((cast(&loaded), warnings(&mut loaded)), (cast(&game), String::new()));
    assert_eq!((loaded.level(), loaded.things().next().unwrap().name().as_str()), (Some("new"), "new"));
}

#[test]
fn only_strangers_that_overwrite_one_key_are_warned_of() {
    for (first, second, needs, clash) in [
        ("hidden = true", "hidden = false", "[]", Some("hidden")),
        ("params = { a = 1 }", "params = { a = 2, b = 2 }", "[]", Some("params.a")),
        ("size = 1", "radius = 1", "[]", Some("radius")),
        ("tags = ['a']", "tags = ['b']", "[]", Some("tags")),
        ("hidden = true", "hidden = false", "['first']", None),
        ("hidden = true", "hidden = false", "['middle']", None),
        ("params = { a = 1 }", "params = { b = 2 }", "[]", None),
        ("charges = 2", "charges = { plus = 1 }", "[]", None),
        ("tags.append = ['a']", "tags.append = ['b']", "[]", None),
    ] {
        let project = load(&[
            ("content/a.toml", "[trap.t]\nhidden = false"),
            ("packs/first/content/a.toml", &format!("[patch.trap.t]\n{first}")),
            ("packs/middle/pack.toml", "needs = ['first']"),
            ("packs/second/pack.toml", &format!("needs = {needs}")),
            ("packs/second/content/a.toml", &format!("[patch.trap.t]\n{second}")),
        ]);
        let told = Vec::from_iter(project.warnings().iter().map(|it| it.message.split(',').next().unwrap()));
        let expected = clash.map(|key| format!("the packs `first` and `second` both set `{key}`"));
        assert_eq!(told, Vec::from_iter(expected), "{second}");
    }
}

#[test]
fn what_does_nothing_is_warned_of_and_notes_are_not() {
    let project = load(&[
        ("content/a.toml", "[trap.t]\n[trap.u]\nwas = 't'"),
        ("packs/p/content/a.toml", "[patch.trap.t]\ntargets.remove = ['player', 'trap']"),
        ("packs/p/README.md", "Notes"),
    ]);
    let told = Vec::from_iter(project.warnings().iter().filter_map(|it| it.message.split(';').next()));
    assert_eq!(
        told,
        ["`was` does nothing while `t` is still defined", "`targets` has no \"trap\" to remove"]
    );
}

#[test]
fn a_slip_in_a_patch_does_not_pass_for_something_else() {
    let trap = "[trap.saw]\ncooldown = '2s'\nscript = 'saw.lua'\nparams = { depth = 1 }\n\
        effects = [{ heal = 1 }, { damage = 5 }]\n[status.slow]\nmodifiers = { speed = 0.5 }";
    let script = "function apply_effect(self, target) local own = self.params target:damage(own.depth) end";
    let said = |patch: &str| {
        let files =
            [("content/a.toml", trap), ("scripts/saw.lua", script), ("packs/p/content/a.toml", patch)];
        match Project::load(Files::from_iter(files)) {
            Ok(project) => project.warnings().iter().map(ToString::to_string).collect(),
            Err(problems) => problems.to_string(),
        }
    };
    for (line, words) in [
        ("effects.damage = 2", "`damage` must be a number from 0 to 1"),
        ("cooldown = { multiply = 2 }", "`times`"),
        ("effects = { add = [{ heal = 1 }] }", "`append`"),
        ("params.depth = { minus = 2 }", "`plus`"),
        ("[[patch.trap.saw.effects]]\nheal = 2", "end the heading with `effects.append`"),
        ("params.depht = 2", "did you mean `depth`?"),
    ] {
        let message = said(&format!("[patch.trap.saw]\n{line}"));
        assert!(message.contains(words), "{line}: {message}");
    }
    assert!(said("[patch.trap.portal]\nhidden = true").contains("if another pack defines it"));
    assert!(!said("[patch.trap.sow]\nhidden = true").contains("another pack"));
    assert_eq!(said("[[patch.trap.saw.effects.append]]\nheal = 2"), "");
    assert_eq!(said("[patch.status.slow]\nmodifiers.speed = { add = 1 }"), "");
}

#[test]
fn a_script_that_a_patch_has_replaced_is_not_called_unused() {
    let project = load(&[
        ("content/a.toml", "[trap.t]\nscript = 's.lua'"),
        ("scripts/s.lua", "require('m')"),
        ("scripts/m.lua", ""),
        ("packs/p/content/a.toml", "[patch.trap.t]\nscript = 's.lua'"),
        ("packs/p/scripts/s.lua", ""),
        ("packs/p/scripts/spare.lua", ""),
    ]);
    assert_eq!(Vec::from_iter(project.warnings().iter().map(|it| &*it.file)), ["packs/p/scripts/spare.lua"]);
}

#[test]
fn a_file_that_is_meant_to_replace_the_projects_says_how() {
    let stock = Files::read(Path::new(env!("CARGO_MANIFEST_DIR")).join(".."));
    let [art, other_art] =
        ["player", "spikes"].map(|name| stock.get(&format!("content/art/{name}.png")).unwrap());
    let mut files = Files::from_iter([
        (
            "content/a.toml",
            "[sprite.s]\nimage = 'a.png'\n[sprite.t]\nimage = 'b.png'\n[trap.t]\nscript = 's.lua'",
        ),
        ("scripts/s.lua", ""),
        ("packs/p/scripts/s.lua", "function apply_effect() end"),
    ]);
    for (path, bytes) in [
        ("content/a.png", art),
        ("content/b.png", art),
        ("packs/p/content/a.png", other_art),
        ("packs/p/content/b.png", art),
        ("packs/p/content/spare.png", other_art),
    ] {
        files.insert(path, bytes);
    }
    let told = |files: &Files| {
        let project = Project::load(files.clone()).unwrap();
        Vec::from_iter(project.warnings().iter().map(|it| it.message.rsplit("; ").next().unwrap().to_owned()))
    };
    let fixes = [
        "write `[patch.sprite.s]` with `image = \"a.png\"`",
        "write `[patch.trap.t]` with `script = \"s.lua\"`",
    ];
    assert_eq!(told(&files), fixes);
    files.insert(
        "packs/p/content/a.toml",
        "[patch.sprite.s]\nimage = 'a.png'\n[patch.trap.t]\nscript = 's.lua'",
    );
    assert_eq!(told(&files), [""; 0]);
}

#[test]
fn explain_says_who_last_changed_each_key() {
    let base =
        "[trap.base]\nradius = 1\nparams = { a = 1, 'b c' = 2 }\n[trap.t]\nextends = 'base'\nfuse = '1s'";
    let patch = "[patch.trap.base]\nparams.a = { plus = 1 }\n[patch.trap.t]\ntargets.append = 'trap'\n[patch.game]\ntitle = 'Hard'";
    let mut files = Files::from_iter([("content/a.toml", base), ("packs/p/content/a.toml", patch)]);
    files.set("trap.t.fuse = { times = 2 }");
    let project = Project::load(files).unwrap();
    let lines = |definition| {
        let keys = project.explain(definition).unwrap().into_iter();
        Vec::from_iter(
            keys.filter_map(|it| Some(format!("{} = {} {}", it.key, it.to_toml(), it.origin.as_ref()?))),
        )
    };
    let expected = [
        r#"extends = "base" content/a.toml:5"#,
        r#"fuse = "2s" --set 1:1"#,
        r#"params."b c" = 2 content/a.toml:3"#,
        "params.a = 2 packs/p/content/a.toml:2",
        "radius = 1 content/a.toml:2",
        r#"targets = ["player", "trap"] packs/p/content/a.toml:4"#,
    ];
    assert_eq!(lines("trap.t"), expected);
    assert_eq!((lines("game").len(), project.title()), (1, Some("Hard")));
    let default = |key: &str| {
        project.explain("trap.t").unwrap().into_iter().find(|it| it.key == key).map(|it| it.value)
    };
    assert_eq!([default("charges"), default("size"), default("health")], [Some(Value::Int(1)), None, None]);
    assert!(project.explain("trap.bsae").unwrap_err().to_string().contains("`trap.base`"));
}

#[test]
fn images_and_tilesets_are_looked_for_from_the_file_that_names_them() {
    let png = |width| {
        let mut bytes = Vec::new();
        png::Encoder::new(&mut bytes, width, 8)
            .write_header()
            .unwrap()
            .write_image_data(&vec![0; width as usize * 8])
            .unwrap();
        bytes
    };
    let map = r#"<map orientation="orthogonal" width="1" height="1" tilewidth="8" tileheight="8"><tileset firstgid="1" source="../set.tsx"/>
        <layer name="a" width="1" height="1"><data encoding="csv">1</data></layer></map>"#;
    let set = r#"<tileset name="s" tilewidth="8" tileheight="8" tilecount="1" columns="1"><image source="a.png" width="8" height="8"/></tileset>"#;
    let mut files = Files::from_iter([
        ("content/a.toml", "[sprite.s]\nimage = 'a.png'\n[trap.t]\nsprite = 's'\n[level.main]\nmap = '.'"),
        ("content/set.tsx", set),
        ("packs/p/content/maps/m.tmx", map),
        (
            "packs/p/content/a.toml",
            "[patch.sprite.s]\nimage = 'a.png'\n[patch.level.main]\ntiled = 'maps/m.tmx'",
        ),
    ]);
    files.insert("content/a.png", png(8));
    files.insert("packs/p/content/a.png", png(16));
    let project = Project::load(files).unwrap();
    let images = |scene: trapline::Scene| {
        let path = |draw| {
            if let trapline::Draw::Image { image, .. } = draw { Some(image.path.to_string()) } else { None }
        };
        Vec::from_iter(scene.draws.into_iter().filter_map(path))
    };
    let game = Game::new(&project, Setup::new()).unwrap();
    assert_eq!(images(project.preview("t")), ["packs/p/content/a.png"]);
    assert_eq!(images(game.scene(game.bounds().unwrap())), ["a.png"]);
}

#[test]
fn a_watcher_sees_packs_come_change_and_go_and_keeps_the_choice() {
    let around = TempDir::new().unwrap();
    let at = |path| around.path().join(path);
    write(around.path(), &[("game/content/a.toml", GAME), ("far/content/a.toml", "[trap.far]")]);
    let dir = ProjectDir::new(at("game")).pack(at("far")).without("off").set("actor.player.speed = 7");
    let watcher = Watcher::of(&dir).unwrap();
    let next = || {
        let now = dir.read();
        while watcher.wait(Duration::from_secs(20)).expect("no change was seen") != now {}
        let project = Project::load(now).unwrap();
        assert_eq!(speed(&Game::new(&project, Setup::new()).unwrap()), 7.0);
        Vec::from_iter(project.things().map(|thing| thing.name.to_string())).join(" ")
    };
    write(&at("game/packs"), &[("off/content/a.toml", "broken"), ("new/content/a.toml", "[trap.new]")]);
    assert_eq!(next(), "far new player");
    write(&at("far"), &[("content/a.toml", "[trap.farther]")]);
    assert_eq!(next(), "farther new player");
    write(&at("far"), &[("pack.toml", "needs = 'new'")]);
    next();
    assert!(Project::load(dir.read()).unwrap().packs().eq(["new", "far"]));
    fs::remove_file(at("far/pack.toml")).unwrap();
    fs::rename(at("game/packs/new"), at("away")).unwrap();
    assert_eq!(next(), "farther player");
    assert_eq!(dir.path_of("packs/far/content/a.toml"), at("far/content/a.toml"));
}

#[test]
fn what_lies_wrongly_under_packs_is_told() {
    let root = TempDir::new().unwrap();
    let files = [
        "content/a.toml",
        "packs/loose.toml",
        "packs/flat/a.toml",
        "packs/deep/deep/content/a.toml",
        "packs/checks/tests/a.lua",
    ];
    write(root.path(), &files.map(|path| (path, "")));
    let project = Project::open(root.path()).unwrap();
    let told = Vec::from_iter(project.warnings().iter().map(|it| &*it.file));
    assert_eq!(told, ["packs/deep", "packs/flat/a.toml", "packs/loose.toml"]);

    let twice = ProjectDir::new(root.path()).pack(root.path().join("packs/deep/deep"));
    assert!(Project::load(twice.read()).unwrap_err().to_string().contains("two packs are called `deep`"));
    assert_eq!(
        ProjectDir::new(root.path()).pack(root.path().join("packs/flat/")).read(),
        Files::read(root.path())
    );
}

#[cfg(unix)]
#[test]
fn no_link_leads_out_of_a_pack() {
    for (link, target, is_refused) in [
        ("scripts/s.lua", "../../private/s.lua", true),
        ("scripts/more", "../../private", true),
        ("content", "../private", true),
        ("pack.toml", "../private/s.lua", true),
        ("scripts/s.lua", "own.lua", false),
    ] {
        let around = TempDir::new().unwrap();
        let at = |path: &str| around.path().join(path);
        write(
            around.path(),
            &[("game/content/a.toml", ""), ("private/s.lua", "-- secret"), ("mod/scripts/own.lua", "")],
        );
        std::os::unix::fs::symlink(target, at("mod").join(link)).unwrap();
        // The pack itself may be a link.
        fs::create_dir(at("game/packs")).unwrap();
        std::os::unix::fs::symlink(at("mod"), at("game/packs/mod")).unwrap();
        let files = Files::read(at("game"));
        assert!(files.iter().all(|(_, bytes)| bytes.is_empty()), "{link}");
        let problems = Project::load(files).err().map(|problems| problems.to_string());
        assert_eq!(
            problems.is_some_and(|it| it.contains("leads outside the pack's folder")),
            is_refused,
            "{link}"
        );
    }
}

#[test]
fn save_to_replaces_only_its_own_kind_of_file() {
    let folder = TempDir::new().unwrap();
    let [save, recording, notes, empty] = ["a", "b", "c", "d"].map(|name| folder.path().join(name));
    write(folder.path(), &[("c", "my notes"), ("d", "")]);
    let timeline = Timeline::new(Game::new(&Project::load(plain()).unwrap(), Setup::new()).unwrap());
    for path in [&save, &save, &empty] {
        timeline.game().save_to(path).unwrap();
    }
    for path in [&recording, &recording] {
        timeline.recording().save_to(path).unwrap();
    }
    let before = [&save, &recording, &notes].map(|path| fs::read(path).unwrap());
    for refused in [
        timeline.game().save_to(&notes),
        timeline.game().save_to(&recording),
        timeline.recording().save_to(&save),
    ] {
        assert!(
            matches!(refused, Err(Error::Io { cause, .. }) if cause.kind() == std::io::ErrorKind::AlreadyExists)
        );
    }
    assert_eq!([&save, &recording, &notes].map(|path| fs::read(path).unwrap()), before);
}
