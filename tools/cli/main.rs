//! The `trapline` command. Each subcommand is the module of its name.

mod add;
mod built_in;
mod check;
mod completions;
mod console;
mod counts;
mod disk;
mod editor;
mod exit;
mod explain;
mod export;
mod junit;
mod new;
mod output;
mod picture;
mod play;
mod render;
mod replay;
mod root;
mod run;
mod scenarios;
mod setting;
mod start;
mod sweep;
mod test;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use exit::Exit;
use root::Root;

const EXAMPLES: &str = "\
Examples:
  trapline new my-game               Start a project
  trapline -C my-game                Play it; each file that you save takes effect at once
  trapline -C my-game add trap pit   Add a trap with its script and a scenario
  trapline -C my-game test           Run its scenarios

Exit status: 0 fine; 1 the content, a script, a test, a save or a recording is at fault; 2 wrong call.";

/// Play, test and balance traps and status effects written in TOML and Lua
#[derive(Parser)]
#[command(name = "trapline", bin_name = "trapline", version, after_help = EXAMPLES)]
struct Cli {
    #[command(flatten)]
    root: Root,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    Play(play::Play),
    Run(run::Run),
    Test(test::Test),
    Check(check::Check),
    Explain(explain::Explain),
    New(new::New),
    Add(add::Add),
    Export(export::Export),
    Replay(replay::Replay),
    Render(render::Render),
    Sweep(sweep::Sweep),
    Editor(editor::Editor),
    Completions(completions::Completions),
}

fn main() -> ExitCode {
    #[cfg(feature = "window")]
    if let Some(exit) = export::play_if_exported() {
        return exit::code(exit);
    }
    let Cli { root, command } = Cli::parse();
    exit::code(dispatch(&root, command.unwrap_or_else(|| Command::Play(play::Play::default()))))
}

fn dispatch(root: &Root, command: Command) -> Exit {
    match command {
        Command::Play(play) => play.run(root),
        Command::Run(run) => run.run(root),
        Command::Test(test) => test.run(root),
        Command::Check(check) => check.run(root),
        Command::Explain(explain) => explain.run(root),
        Command::New(new) => new.run(root),
        Command::Add(add) => add.run(root),
        Command::Export(export) => export.run(root),
        Command::Replay(replay) => replay.run(root),
        Command::Render(render) => render.run(root),
        Command::Sweep(sweep) => sweep.run(root),
        Command::Editor(editor) => editor.run(root),
        Command::Completions(completions) => completions.run(),
    }
}
