use serde_json::{Value, json};

use crate::harness::{Ended, Folder, keys};

fn project() -> Folder {
    let content = r#"
[actor.player]

[trap.pit]
effects = [{ damage = 5 }]
params = { depth = 1 }

[trap.deep]
extends = "pit"
"#;
    let scenarios = r#"
scenario("falls", function()
  local player = world.spawn("player", 0, 0)
  world.spawn("deep", 0, 0)
  wait("1t")
  measure("health", player.health)
end)
scenario("rolls", function()
  measure("roll", math.random(1000) / 7)
  measure("=1+1", -1)
end)
scenario("-it's $lucky", function()
  local roll = math.random(1000)
  assert(roll > world.spawn("pit", 0, 0).params.depth, "rolled " .. roll)
end)"#;
    Folder::with([("content/a.toml", content), ("tests/a.lua", scenarios)])
}

fn means(folder: &Folder, settings: &str) -> Vec<f64> {
    let rows = folder.run(&format!("sweep falls --seeds 2 --json {settings}")).exits(0).json();
    rows.iter().map(|row| row["mean"].as_f64().unwrap()).collect()
}

#[test]
fn every_mix_of_values_gets_a_row() {
    let call = "sweep falls --seeds 3 --json --set actor.player.health=50,80 --set trap.pit.fuse=0,2s";
    let rows = project().run(call).exits(0).json();
    let fields = ["scenario", "set", "measure", "runs", "failed", "mean", "min", "p5", "p50", "p95", "max"];
    assert_eq!(keys(&rows[0]), fields);
    assert_eq!(rows[1]["set"], json!({ "actor.player.health": 50, "trap.pit.fuse": "2s" }));
    assert_eq!(rows.iter().map(|row| &row["p50"]).collect::<Vec<_>>(), [45.0, 50.0, 75.0, 80.0]);
    assert_eq!([&rows[0]["runs"], &rows[0]["failed"]], [3, 0]);
}

#[test]
fn the_statistics_are_those_of_a_spreadsheet() {
    let scenario =
        "scenario('s', function() for _, n in ipairs({ 40, 10, 130, 20 }) do measure('n', n) end end)";
    let rows = Folder::with([("content/a.toml", ""), ("tests/a.lua", scenario)])
        .run("sweep s --seeds 1 --json")
        .json();
    assert_eq!(
        ["mean", "min", "p5", "p50", "p95", "max"].map(|key| &rows[0][key]),
        [50.0, 10.0, 11.5, 30.0, 116.5, 130.0]
    );
}

#[test]
fn set_reaches_lists_inherited_keys_and_values_with_commas() {
    let folder = project();
    assert_eq!(means(&folder, "--set trap.pit.effects.0.damage=1,2.5"), [99.0, 97.5]);
    assert_eq!(means(&folder, "--set trap.deep.effects[0].damage=7"), [93.0]);
    assert_eq!(means(&folder, "--set 'trap.pit.effects.0.damage=[3, 3],10%'"), [97.0, 90.0]);
    assert_eq!(
        means(&folder, "--set 'trap.pit.effects=[{ damage = 1, type = \"a,]\" }, { damage = 2 }],[]'"),
        [97.0, 100.0]
    );
    assert_eq!(means(&folder, "--set actor.player.resist.physical=0.2"), [96.0]);
}

#[test]
fn set_works_on_files_as_people_save_them() {
    let folder = project();
    let content = "\u{feff}actor.player.health = 100\r\n[trap.deep]\r\n[[trap.deep.effects]]\r\ndamage = 5";
    folder.write("content/a.toml", content);
    assert_eq!(means(&folder, "--set trap.deep.effects.0.damage=1 --set actor.player.health=10"), [9.0]);
}

#[test]
fn a_wrong_setting_names_its_cause() {
    let folder = project();
    for (setting, cause) in [
        ("trap.pti.fuse=1s", "`trap.pit`"),
        ("trap.pit.fuze=1s", "`fuse`"),
        ("trap.pit.fuse=1s,500", "500ms"),
        ("trap.deep.params.detph=1", "`depth`"),
        ("trap.pit.effects.1.damage=1", "a list of one"),
        ("trap.pit.effects.damage=1", "is a list"),
        ("trap.pit.params.depth.x=1", "single value"),
        ("trap.pit.size=[1,", "not a TOML value"),
        ("trap.pit.fuse=1s,", "missing"),
        ("trap.pit.fuse", "PATH=VALUE"),
        ("trap.pit=1", "a kind, a name and a key"),
        ("trap.pit.fuse=1s --set trap.pit.fuse=2s", "twice"),
    ] {
        folder.run(&format!("sweep falls --seeds 1 --set {setting}")).exits(2).says(cause);
    }
    folder.run("sweep falls --seeds 99999999999").exits(2).says("at most");
}

#[test]
fn threads_and_shards_change_nothing() {
    let folder = project();
    let sweep = "sweep a.lua --seeds 11 --set trap.pit.params.depth=0,500";
    for format in ["", "--json"] {
        let on = |threads| {
            Ended::from(
                folder.command(&format!("{sweep} {format} --csv a.csv")).env("RAYON_NUM_THREADS", threads),
            )
        };
        let whole = on("1").exits(1);
        assert_eq!(on("5"), whole);

        let elsewhere = Folder::empty();
        for index in 1..=3 {
            elsewhere.write(&format!("{index}.json"), folder.run(&format!("{sweep} --shard {index}/3")).out);
        }
        assert_eq!(elsewhere.run(&format!("sweep --merge 3.json 1.json 2.json {format} --csv a.csv")), whole);
        assert_eq!(elsewhere.text("a.csv"), folder.text("a.csv"));
    }
}

#[test]
fn merge_refuses_missing_doubled_and_mismatched_shards() {
    let folder = project();
    let shard = |name: &str, arguments: &str| {
        folder.write(name, folder.run(&format!("sweep rolls {arguments}")).exits(0).out)
    };
    shard("1", "--seeds 1 --shard 1/2");
    shard("2", "--seeds 1 --shard 2/2");
    shard("seeds", "--seeds 2 --shard 2/2");
    shard("thirds", "--seeds 1 --shard 2/3");
    shard("set", "--seeds 1 --shard 2/2 --set trap.pit.fuse=1s");
    shard("plain", "--seeds 1 --json");
    folder.write("content/b.toml", "[trap.other]");
    shard("edited", "--seeds 1 --shard 2/2");
    folder.write("cut", folder.text("1").lines().next().unwrap());
    folder.write("both", folder.text("2") + &folder.text("1"));

    assert_eq!(folder.run("sweep --merge both").exits(0), folder.run("sweep --merge 1 2"));
    for (files, cause) in [
        ("1", "2/2 is missing"),
        ("1 2 1", "twice"),
        ("1 seeds", "--seeds"),
        ("1 thirds", "number of shards"),
        ("1 set", "--set"),
        ("1 edited", "project's files"),
        ("cut 2", "`cut` is not the whole output"),
        ("plain", "`plain` is not the whole output"),
    ] {
        assert_eq!(folder.run(&format!("sweep --merge {files}")).exits(1).says(cause).out, "");
    }
}

#[test]
fn a_failing_seed_is_printed_as_the_command_that_repeats_it() {
    let folder = project();
    let ended = folder.run("-C . sweep lucky --seeds 20 --json --set trap.pit.params.depth=500").exits(1);
    let [row] = &ended.json()[..] else { panic!() };
    assert!(row["measure"] == Value::Null && (1..20).contains(&row["failed"].as_u64().unwrap()), "{row}");
    let lines: Vec<_> = ended.err.lines().map(str::trim).collect();
    let at = lines.iter().position(|line| line.starts_with("trapline -C . test")).unwrap();
    assert!(lines[at - 1].contains("rolled"));
    folder.run(&lines[at]["trapline".len()..]).exits(1).says(lines[at - 1]);
}

#[test]
fn text_stays_text_in_csv() {
    let folder = project();
    folder.run("sweep rolls --seeds 2 --csv a.csv --set trap.pit.params.depth=-3").exits(0);
    let csv = folder.text("a.csv");
    let heading = "scenario,trap.pit.params.depth,measure,runs,failed,mean,min,p5,p50,p95,max";
    assert_eq!(csv.lines().take(2).collect::<Vec<_>>(), [heading, "rolls,-3,'=1+1,2,0,-1,-1,-1,-1,-1,-1"]);
}

#[test]
fn a_plot_is_a_histogram_or_a_line_for_each_mix() {
    let folder = project();
    folder.run("sweep rolls --seeds 9 --plot a.png").exits(0);
    let picture = tiny_skia::Pixmap::decode_png(&folder.bytes("a.png")).unwrap();
    assert!(picture.data().as_chunks().0.contains(&[0, 114, 178, 255]), "there is no bar");

    folder
        .run("sweep falls --seeds 1 --plot a.svg --set actor.player.health=10,20 --set trap.pit.tags=<a>,b")
        .exits(0);
    let svg = folder.text("a.svg");
    assert!(svg.contains("actor.player.health") && svg.contains("trap.pit.tags=&lt;a&gt;"), "{svg}");
    folder.run("sweep lucky --seeds 1 --plot a.svg").exits(1).says("nothing to plot");
}

#[test]
fn seeds_that_fail_alike_share_one_cause() {
    let test = r#"scenario("doomed", function() assert(false, "no way out") end)"#;
    let ended =
        Folder::with([("content/a.toml", ""), ("tests/a.lua", test)]).run("sweep doomed --seeds 5").exits(1);
    let count = |words| ended.out.matches(words).count();
    assert_eq!((count("no way out"), count("trapline test doomed --seed")), (1, 3), "{}", ended.out);
}
