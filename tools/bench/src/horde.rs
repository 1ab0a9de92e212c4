//! Enemies that think in Lua on every tick: the scene of `love-horde/main.lua`, number for number.

use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use trapline::{Files, Game, Project, Setup};

use crate::measure::{ROUNDS, count_events, cpu_ms, print_ratio};

const TICKS: usize = 600;

const CONTENT: &str = r#"
[actor.prey]
health = 1000000000

[actor.enemy]
speed = 2
script = "enemy.lua"

[trap.start]
script = "start.lua"
"#;

const START: &str = r#"
function on_spawn(self)
  local prey
  for i = 0, COUNT - 1 do
    local x, y, distance = i // 50 % 10 * 20, i // 500 * 20, 4 + i % 5
    if i % 50 == 0 then prey = world.spawn("prey", x, y) end
    local enemy = world.spawn("enemy", x + distance * math.cos(i), y + distance * math.sin(i))
    enemy.state = { prey = prey, rest = 0, clock = i % 15, push_x = 0, push_y = 0 }
  end
  self:remove()
end"#;

#[derive(Deserialize)]
pub struct Report {
    pub cpu_ms_per_tick: f64,
    pub hits: usize,
}

pub fn love(enemies: usize) -> Result<Report> {
    let mut love = Command::new("love");
    love.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/love-horde")).arg(enemies.to_string());
    let output = love.output().context("cannot run `love`; is it installed?")?;
    ensure!(output.status.success(), "`love` failed");
    Ok(serde_json::from_slice(&output.stdout)?)
}

pub fn ours(enemies: usize) -> Result<Report> {
    let start = START.replace("COUNT", &enemies.to_string());
    let files = [
        ("content/a.toml", CONTENT),
        ("scripts/enemy.lua", include_str!("horde.lua")),
        ("scripts/start.lua", &start),
    ];
    let mut game = Game::new(&Project::load(Files::from_iter(files))?, Setup::empty())?;
    game.spawn("start", [0.0, 0.0])?;
    game.step();
    let mut hits = count_events(&mut game, "damaged")?;
    let cpu = cpu_ms(|| {
        (0..TICKS).try_for_each(|_| {
            game.step();
            count_events(&mut game, "damaged").map(|more| hits += more)
        })
    })?;
    Ok(Report { cpu_ms_per_tick: cpu / TICKS as f64, hits })
}

pub fn against_love(only: &str) -> Result<()> {
    for enemies in [2000, 20_000].into_iter().filter(|enemies| only.is_empty() || enemies.to_string() == only)
    {
        let rounds = (0..ROUNDS).map(|_| Ok([ours(enemies)?, love(enemies)?])).collect::<Result<Vec<_>>>()?;
        let [hits, theirs] = rounds[0].each_ref().map(|report| report.hits as f64);
        ensure!(
            (hits / theirs - 1.0).abs() <= 0.03,
            "the two sides did different work: {hits} hits against {theirs}"
        );
        let times: Vec<_> =
            rounds.iter().map(|round| round.each_ref().map(|report| report.cpu_ms_per_tick)).collect();
        let work = format!(
            "A tick against LOVE, {enemies} enemies that think in Lua ({hits} hits against {theirs})"
        );
        print_ratio(&work, &times, "ms", [1.0, 0.7]);
    }
    Ok(())
}
