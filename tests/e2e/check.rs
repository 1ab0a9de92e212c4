use crate::harness::{Folder, THORNS, keys, stock};

#[test]
fn the_stock_project_is_clean() {
    assert_eq!(stock("check --json").exits(0).out, "");
}

#[test]
fn every_problem_shows_at_once() {
    let folder = Folder::with([
        ("content/a.toml", "[trap.a]\ncooldwn = \"1s\""),
        ("content/b.toml", "[trap.b]\nscript = \"b.lua\""),
        ("scripts/b.lua", "function apply_effect(self, target)\n  x = = 1\nend"),
    ]);
    folder.run("check").exits(1).says("cooldwn = \"1s\"").says("2 errors");
    let problems = folder.run("check --json").exits(1).json();
    assert_eq!(keys(&problems[0]), ["severity", "file", "line", "column", "message"]);
    let places: Vec<_> =
        problems.iter().map(|problem| format!("{} {}", problem["file"], problem["line"])).collect();
    assert_eq!(places, ["\"content/a.toml\" 2", "\"scripts/b.lua\" 2"]);
    assert!(problems[0]["message"].as_str().unwrap().contains("`cooldown`"));
}

#[test]
fn warnings_alone_exit_with_0() {
    let folder = Folder::with(THORNS.into_iter().chain([("scripts/unused.lua", "return {}")]));
    assert_eq!(folder.run("check --json").exits(0).json()[0]["severity"], "warning");
}

#[test]
fn a_test_file_that_does_not_load_is_an_error() {
    let folder = Folder::with(THORNS.into_iter().chain([("tests/a.lua", "scenario('a', function()")]));
    assert_eq!(folder.run("check --json").exits(1).json()[0]["file"], "tests/a.lua");
}
