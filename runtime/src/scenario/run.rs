//! One scenario from a fresh game to its outcome.

use std::rc::Rc;

use super::{Outcome, RunOptions, Scenario, Suite, report};
use crate::base::Origin;
use crate::content::Files;
use crate::script::Vm;
use crate::script::scenario::{Declaration, Played, Stage, play};
use crate::sim::{Failure, Sim};
use crate::{Event, Game, Setup};

const DEFAULT_SEED: u64 = 1;

type Observer<'a> = &'a mut dyn FnMut(&Game, &[Event]);

pub(super) fn run(suite: &Suite, scenario: &Scenario, options: RunOptions, observer: Observer) -> Outcome {
    let own_seed = scenario.found.as_ref().ok().and_then(|(_, declaration)| declaration.seed);
    let seed = options.seed.or(own_seed).unwrap_or(DEFAULT_SEED);
    let (index, declaration) = match &scenario.found {
        Ok((index, declaration)) => (*index, declaration),
        Err(problem) => {
            return Outcome {
                passed: false,
                message: report::broken(problem),
                seed,
                ticks: 0,
                measures: Vec::new(),
                output: Vec::new(),
            };
        }
    };
    let take = Take { suite, origin: scenario.origin(), index, declaration, seed };
    let (played, ticks) = take.play(Runner { observer, saves_each_tick: false });
    let mut message =
        played.failure.as_ref().map(|failure| report::failed(&suite.files, failure, &played, seed, ticks));
    if message.is_none() && options.verify {
        let (again, _) = take.play(Runner { observer: &mut |_, _| {}, saves_each_tick: true });
        message = report::difference(&take.origin, &played, &again, seed);
    }
    Outcome {
        passed: message.is_none(),
        message: message.unwrap_or_default(),
        seed,
        ticks,
        output: report::output(&played),
        measures: played.measures,
    }
}

struct Take<'a> {
    suite: &'a Suite,
    origin: Origin,
    index: usize,
    declaration: &'a Declaration,
    seed: u64,
}

impl Take<'_> {
    /// Also gives the last tick.
    fn play(&self, mut runner: Runner) -> (Played, u64) {
        let project = self.suite.project();
        let setup = self
            .declaration
            .level
            .as_ref()
            .map_or_else(Setup::empty, |level| Setup::new().level(level.as_str()));
        let vm = Rc::new(Vm::new(project.host()));
        match Game::with_scripts(project, setup.seed(self.seed), vm.clone(), true) {
            Ok(mut game) => {
                let played =
                    play(&vm, &mut game.0, &mut runner, &self.suite.files, &self.origin.file, self.index);
                (played, game.tick())
            }
            Err(error) => {
                let failure =
                    Failure { origin: self.origin.clone(), message: error.to_string(), ran_away: false };
                (Played { failure: Some(failure), ..Played::default() }, 0)
            }
        }
    }
}

struct Runner<'a> {
    observer: Observer<'a>,
    saves_each_tick: bool,
}

impl Stage for Runner<'_> {
    fn show(&mut self, sim: &Sim, events: &[Event]) {
        (self.observer)(Game::over(sim), events);
    }

    fn step(&mut self, sim: &mut Sim) -> Result<(), String> {
        if self.saves_each_tick {
            Game::of(sim).save_and_load()?;
            // The game did not ask for this save, so its warnings would only be a difference.
            sim.note_unsaved(Vec::new());
        }
        sim.step();
        Ok(())
    }

    fn reload(&mut self, sim: &mut Sim, files: Files) -> Result<(), String> {
        Game::of(sim).reload(files).map_err(|problems| problems.to_string())
    }

    fn save_and_load(&mut self, sim: &mut Sim) -> Result<(), String> {
        Game::of(sim).save_and_load().map(|()| sim.tell_of_saves())
    }
}
