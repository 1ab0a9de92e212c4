use clap::CommandFactory;
use clap_complete::Shell;

use crate::Cli;
use crate::console::Console;
use crate::exit::{Exit, Verdict};

const EXAMPLES: &str = "\
Examples:
  source <(trapline completions bash)
  trapline completions zsh > ~/.zfunc/_trapline
  trapline completions fish > ~/.config/fish/completions/trapline.fish";

/// Print the script that completes trapline's arguments in a shell
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Completions {
    /// The shell to complete in
    shell: Shell,
}

impl Completions {
    pub fn run(self) -> Exit {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "trapline", &mut script);
        Console::new(false).say(String::from_utf8(script)?.trim_end())?;
        Ok(Verdict::Fine)
    }
}
