//! What Lua costs here: against plain Lua, and at ten times the size.

use std::process::Command;

use anyhow::{Result, anyhow, ensure};
use trapline::{Game, Setup};

use crate::measure::{count_events, cpu_ms, in_turn, print_ratio, project};

const TICKS: usize = 120;
const GUARDS: usize = 2000;
const CONTENT: &str = r#"
[actor.it]
script = "bench.lua"
tags = ["brave"]
params = { patrol = 3, chase = 2, rest = 1, swing = 4, shout = 9 }
"#;

/// The same things as plain tables. It gives a function that plays a tick, and gives the last one's mood.
const PLAIN: &str = r#"
local Guard, guards, params = {}, {}, { patrol = 3, chase = 2, rest = 1, swing = 4, shout = 9 }
Guard.__index = Guard
function Guard:has_tag(tag) return self.tags[tag] == true end
for nth = 1, ... do guards[nth] = setmetatable({ state = {}, params = params, tags = { brave = true } }, Guard) end
return function()
  for nth = 1, #guards do on_tick(guards[nth]) end
  return guards[#guards].state.mood
end"#;

const SHARING: &str = r#"
function on_spawn(self)
  world.state.all = world.state.all or { seen = 0, places = {} }
  self.state.all = world.state.all
end
function on_tick(self) self.state.all.places[self] = world.tick % 2 == 0 and "here" or nil end"#;

const DRAINING: &str = r#"
function on_tick(self)
  if world.tick % 20 > 0 then return end
  local work = {}
  for nth = 1, COUNT do work["job" .. nth] = true end
  while next(work) do work[next(work)] = nil end
end"#;

const WAITING: &str = r#"function on_tick(self) wait("10min") end"#;

pub fn run(only: &str) -> Result<()> {
    let moods = include_str!("moods.lua");
    let draining = |count: usize| ticks(&DRAINING.replace("COUNT", &count.to_string()), 1);
    let among_movers = |count| {
        let mut game = crowd(WAITING, count)?;
        for nth in 0..100 {
            let mover = game.spawn("it", [f64::from(nth), -9.0])?;
            game.steer(mover, [0.0, -1.0]);
        }
        // They begin to wait in the first tick, and leave the list of those that tick in the second.
        (0..2).for_each(|_| game.step());
        play(&mut game)
    };
    type Side<'a> = &'a dyn Fn() -> Result<f64>;
    let rows: [(&str, Side, Side, [f64; 2]); 4] = [
        (
            "A tick of 2000 scripts with string states, `pairs`, `params` and `has_tag`, against plain tables in Lua 5.4",
            &|| ticks(moods, GUARDS),
            &|| plain_lua(moods),
            [8.0, 4.0],
        ),
        (
            "A tick of 10000 states that share a table, against 1000",
            &|| sharing(10_000),
            &|| sharing(1000),
            [13.0, 10.0],
        ),
        (
            "10000 keys drained by `next(t)` on every 20th tick, against 1000",
            &|| draining(10_000),
            &|| draining(1000),
            [13.0, 10.0],
        ),
        (
            "A tick of 100 movers beside 10000 things in a `wait`, against beside none",
            &|| among_movers(10_000),
            &|| among_movers(0),
            [2.0, 1.2],
        ),
    ];
    for (work, ours, other, goals) in rows.into_iter().filter(|(work, ..)| work.contains(only)) {
        print_ratio(work, &in_turn(ours, other)?, "ms", goals);
    }
    Ok(())
}

/// In a process of its own: in the holes that earlier rounds have left in the heap, the states would lie scattered.
fn sharing(count: usize) -> Result<f64> {
    let output = Command::new(std::env::current_exe()?).arg(format!("--sharing={count}")).output()?;
    Ok(String::from_utf8(output.stdout)?.trim().parse()?)
}

pub fn print_sharing(count: usize) -> Result<()> {
    ticks(SHARING, count).map(|cpu| println!("{cpu}"))
}

fn crowd(script: &str, count: usize) -> Result<Game> {
    let mut game = Game::new(&project(CONTENT, script)?, Setup::empty())?;
    (0..count).try_for_each(|nth| game.spawn("it", [(nth % 100) as f64, (nth / 100) as f64]).map(drop))?;
    count_events(&mut game, "").map(|_| game)
}

fn play(game: &mut Game) -> Result<f64> {
    let cpu = cpu_ms(|| {
        (0..TICKS).try_for_each(|_| {
            game.step();
            count_events(game, "").map(drop)
        })
    })?;
    Ok(cpu / TICKS as f64)
}

fn ticks(script: &str, count: usize) -> Result<f64> {
    play(&mut crowd(script, count)?)
}

fn plain_lua(script: &str) -> Result<f64> {
    let (lua, failed) = (mlua::Lua::new(), |error: mlua::Error| anyhow!("{error}"));
    let tick: mlua::Function = lua.load(format!("{script}{PLAIN}")).call(GUARDS).map_err(failed)?;
    let mut mood = String::new();
    let cpu = cpu_ms(|| (0..TICKS).try_for_each(|_| tick.call(()).map(|now| mood = now).map_err(failed)))?;
    let mut ours = crowd(script, 1)?;
    play(&mut ours)?;
    ensure!(ours.things().all(|it| it.state().get("mood").as_str() == Some(&mood)), "the two sides differ");
    Ok(cpu / TICKS as f64)
}
