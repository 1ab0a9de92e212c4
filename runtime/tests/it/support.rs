use proptest::test_runner::{Config, RngSeed};
use trapline::{Files, Game, Project, Setup};

/// The same cases in every run. `PROPTEST_CASES` asks for more of them.
pub fn seeded(cases: u32) -> Config {
    let cases = if std::env::var_os("PROPTEST_CASES").is_some() { Config::default().cases } else { cases };
    Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 60,
        ..Config::default()
    }
}

pub fn files(toml: &str) -> Files {
    Files::from_iter([("content/a.toml", toml)])
}

pub fn project(toml: &str) -> Project {
    Project::load(files(toml)).unwrap()
}

/// On the only level of `toml`.
pub fn game(toml: &str, seed: u64) -> Game {
    Game::new(&project(toml), Setup::new().seed(seed)).unwrap()
}
