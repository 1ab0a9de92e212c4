//! What holds for every command.

use std::process::Stdio;

use crate::harness::{Ended, Folder, THORNS};

const COMMANDS: [&str; 13] = [
    "play",
    "run",
    "test",
    "check",
    "explain",
    "new",
    "add",
    "export",
    "replay",
    "render",
    "sweep",
    "editor",
    "completions",
];
const PASSING: (&str, &str) = ("tests/a.lua", r#"scenario("counts", function() measure("n", 1) end)"#);

#[test]
fn help_is_as_promised() {
    let folder = Folder::empty();
    let top = folder.run("--help").exits(0).out;
    let listed = top
        .lines()
        .skip_while(|line| *line != "Commands:")
        .skip(1)
        .map_while(|line| line.split_whitespace().next());
    assert_eq!(listed.filter(|name| *name != "help").collect::<Vec<_>>(), COMMANDS);
    let help = |name| {
        format!(
            "$ trapline {name} --help\n{}",
            folder.run(&format!("{name} --help")).exits(0).says("Examples:").out
        )
    };
    insta::assert_snapshot!("help", format!("$ trapline --help\n{top}\n{}", COMMANDS.map(help).join("\n")));
}

#[test]
fn the_project_is_named_before_or_after_the_command_or_found_above() {
    let folder =
        Folder::with([("my game/content/a.toml", "[trap.a]\nsise = 1"), ("my game/deep/down/x", "")]);
    let before = folder.run("-C 'my game' check").exits(1).says("content/a.toml:2");
    assert_eq!(folder.run("check -C 'my game'"), before);
    assert_eq!(Ended::from(folder.command("check").current_dir(folder.path("my game/deep/down"))), before);
}

#[test]
fn a_wrong_call_exits_with_2() {
    Folder::empty().run("check").exits(2).says("trapline new");
    let folder = Folder::with(THORNS);
    for (call, cause) in [
        ("-C nowhere check", "no folder `nowhere`"),
        ("-C scripts check", "no content/"),
        ("chek", "check"),
        ("run", "--ticks"),
        ("run --ticks many", "60 in a second"),
        ("render --out a.gif --ticks 1.5s", "write 90"),
        ("run mian --ticks 1", "main"),
        ("render --ticks 1 --out a.jpg", ".png or .gif"),
        ("render --out a.png", "--ticks"),
        ("render --ticks 1 --out a.png --size 0x9", "WIDTHxHEIGHT"),
        ("sweep a", "--seeds"),
        ("sweep a --seeds 0", "from 1 up"),
        ("sweep a --seeds 5 --shard 0/2", "from 1 to N"),
        ("sweep a --seeds 5 --plot a.pdf", ".png or .svg"),
        ("add monster a", "actor"),
    ] {
        assert_eq!(folder.run(call).exits(2).says(cause).out, "", "{call}");
    }
}

#[test]
fn json_output_stays_json_when_the_project_does_not_load() {
    let folder = Folder::with([("content/a.toml", "[trap.a]\nsise = 1"), PASSING]);
    for call in ["run --ticks 1", "run --watch", "test", "sweep counts --seeds 2"] {
        assert_eq!(folder.run(&format!("{call} --json")).exits(1).says("sise").out, "", "{call}");
    }
}

#[test]
fn a_closed_pipe_is_no_fault() {
    let folder = Folder::with(THORNS.into_iter().chain([PASSING]));
    for call in [
        "run --ticks 999999999999",
        "run --watch",
        "test",
        "test --watch",
        "check",
        "sweep counts --seeds 2",
        "completions bash",
    ] {
        let (_, writer) = std::io::pipe().unwrap();
        assert_eq!(Ended::from(folder.command(call).stdout(Stdio::from(writer))).exits(0).err, "", "{call}");
    }
}

#[test]
fn colour_follows_the_terminal_and_no_color() {
    let folder = Folder::with([("content/a.toml", "[trap.a]\nsise = 1")]);
    let coloured = |call: &str, variables: &[&str]| {
        let ended = Ended::from(folder.command(call).envs(variables.iter().map(|name| (name, "1"))));
        (ended.out + &ended.err).contains('\x1b')
    };
    for call in ["check", "test"] {
        assert!(!coloured(call, &[]));
        assert!(coloured(call, &["CLICOLOR_FORCE"]));
        assert!(!coloured(call, &["CLICOLOR_FORCE", "NO_COLOR"]));
    }
    assert!(!coloured("check --json", &["CLICOLOR_FORCE"]));
}

#[test]
fn completions_know_the_flags() {
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        Folder::empty().run(&format!("completions {shell}")).exits(0).says("to-test");
    }
}

#[test]
#[cfg(all(feature = "window", target_os = "linux"))]
fn no_command_plays_and_the_stock_content_is_built_in() {
    let folder = Folder::empty();
    let without_display = |call| {
        Ended::from(
            folder
                .command(call)
                .env_remove("DISPLAY")
                .env_remove("WAYLAND_DISPLAY")
                .env_remove("WAYLAND_SOCKET"),
        )
    };
    without_display("").exits(1).says("cannot open a window");
    without_display("play forrest").exits(2).says("`forest`");
}

#[test]
#[cfg(not(feature = "window"))]
fn play_says_that_there_is_no_window() {
    Folder::empty().run("").exits(2).says("without the window");
}
