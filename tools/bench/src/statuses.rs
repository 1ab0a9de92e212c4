//! Pulsing statuses, natively and as one would write them in Lua.

use anyhow::{Result, anyhow, ensure};
use trapline::{Action, Game, Setup, Value};

use crate::measure::{count_events, cpu_ms, in_turn, print_ratio, project};

const ACTORS: usize = 10_000;
const TICKS: usize = 600;
/// Each status pulses once a second, and the actors' seconds start on different ticks.
const PERIOD: usize = 60;
const PULSES: usize = 3 * ACTORS * TICKS / PERIOD;

const CONTENT: &str = r#"
[actor.player]
health = 1e6

[status.a]
duration = "1min"
every = "1s"
effects = [{ damage = 1 }]

[status.b]
extends = "a"

[status.c]
extends = "a"
"#;

pub fn against_lua() -> Result<()> {
    let figures = in_turn(native, plain_lua)?;
    print_ratio(
        "A tick of 10000 actors with three pulsing statuses each, against a plain Lua 5.4 loop",
        &figures,
        "ms",
        [0.25, 0.1],
    );
    Ok(())
}

fn native() -> Result<f64> {
    let mut game = Game::new(&project(CONTENT, "")?, Setup::empty())?;
    let actors =
        (0..ACTORS).map(|nth| game.spawn("player", [nth as f64, 0.0])).collect::<Result<Vec<_>, _>>()?;
    for phase in 0..PERIOD {
        game.step();
        for &actor in actors.iter().skip(phase).step_by(PERIOD) {
            for name in ["a", "b", "c"] {
                game.act(Action::Verb {
                    target: Some(actor),
                    entry: Value::table([("apply_status", name)]),
                })?;
            }
        }
    }
    game.drain_events().for_each(drop);
    let mut pulses = 0;
    let cpu = cpu_ms(|| {
        (0..TICKS).try_for_each(|_| {
            game.step();
            pulses += count_events(&mut game, "damaged")?;
            Ok(())
        })
    })?;
    ensure!(pulses == PULSES, "{pulses} native pulses");
    Ok(cpu / TICKS as f64)
}

fn plain_lua() -> Result<f64> {
    let failed = |error: mlua::Error| anyhow!("{error}");
    let lua = mlua::Lua::new();
    let tick: mlua::Function =
        lua.load(include_str!("statuses.lua")).call((ACTORS, PERIOD)).map_err(failed)?;
    let mut pulses = 0;
    let cpu = cpu_ms(|| {
        (0..TICKS).try_for_each(|_| tick.call(()).map(|now: usize| pulses += now).map_err(failed))
    })?;
    ensure!(pulses == PULSES, "{pulses} pulses in Lua");
    Ok(cpu / TICKS as f64)
}
