//! The arguments that say which game to start.

use trapline::{Game, Project, Setup};

use crate::exit::wrong_call;

#[derive(clap::Args, Default)]
pub struct Start {
    /// The level [default: the `start` of [game], main, or the only level]
    pub level: Option<String>,
    /// The seed of all randomness [default: 1]
    #[arg(long, value_name = "S")]
    pub seed: Option<u64>,
}

impl Start {
    pub fn seed(&self) -> u64 {
        self.seed.unwrap_or(1)
    }

    pub fn game(&self, project: &Project) -> anyhow::Result<Game> {
        let mut setup = Setup::new().seed(self.seed());
        if let Some(level) = &self.level {
            setup = setup.level(level);
        }
        Game::new(project, setup).map_err(wrong_call)
    }
}
