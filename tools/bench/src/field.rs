//! Actors crossing a field of traps: the scene of `love-field/main.lua`, number for number.

use std::io::read_to_string;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use trapline::{Action, Game, Kind, Setup, ThingId, Vec2};
use wait4::Wait4;

use crate::measure::{ROUNDS, Rounds, count_events, cpu_ms, in_turn, print_ratio, project};

const TICKS: usize = 600;
const CELL: f64 = 4.0;

const CONTENT: &str = r#"
[actor.player]
radius = 0.25
health = 1e6

[trap.lasting]
charges = "infinite"
script = "bench.lua"

[trap.one_shot]
script = "bench.lua"

[obstacle.block]
size = [1, 1]
"#;
const SCRIPT: &str = "function apply_effect(self, target) target:damage(1) end";

/// Park-Miller, as in the peer.
struct Random(u64);

impl Random {
    fn next(&mut self) -> f64 {
        self.0 = self.0 * 16807 % 2_147_483_647;
        self.0 as f64 / 2_147_483_647.0
    }

    fn within(&mut self, corner: Vec2) -> Vec2 {
        corner + Vec2::new(1.5 + 2.0 * self.next(), 1.5 + 2.0 * self.next())
    }

    fn direction(&mut self) -> Vec2 {
        loop {
            let direction = Vec2::new(2.0 * self.next() - 1.0, 2.0 * self.next() - 1.0);
            if direction.length() > 0.1 && direction.length() <= 1.0 {
                return direction;
            }
        }
    }
}

struct Field {
    game: Game,
    side: f64,
    actors: Vec<(ThingId, Vec2)>,
    entries: usize,
}

impl Field {
    /// Set up, and past the first tick, which finds all that overlaps at the start.
    fn new(trap: &str, traps: usize, actors: usize) -> Result<Self> {
        let mut game = Game::new(&project(CONTENT, SCRIPT)?, Setup::empty())?;
        let mut spawn = |name: &str, at: Vec2| {
            let id = game.spawn(name, at);
            game.drain_events().for_each(drop);
            id
        };
        let (mut random, columns) = (Random(12345), (traps as f64).sqrt().ceil() as usize);
        let corner = |cell: usize| Vec2::new((cell % columns) as f64, (cell / columns) as f64) * CELL;
        (0..traps).try_for_each(|cell| spawn(trap, random.within(corner(cell))).map(drop))?;
        for block in 0..traps / 10 {
            spawn("block", corner(10 * block + (10.0 * random.next()) as usize) + Vec2::new(0.5, 0.5))?;
        }
        let mut walkers = Vec::new();
        for _ in 0..actors {
            let cell = (traps as f64 * random.next()) as usize;
            walkers.push((spawn("player", random.within(corner(cell)))?, random.direction()));
        }
        walkers.iter().for_each(|&(id, direction)| game.steer(id, direction));
        let mut field = Self { game, side: columns as f64 * CELL, actors: walkers, entries: 0 };
        field.tick()?;
        Ok(field)
    }

    /// As in the peer, the host reads every position on every tick, and turns back whoever has left.
    fn tick(&mut self) -> Result<()> {
        for (id, direction) in &mut self.actors {
            let at = self.game.thing(*id).context("an actor is gone")?.position();
            let turned = |at: f64, along: f64| {
                if (at < 0.0 && along < 0.0) || (at > self.side && along > 0.0) { -along } else { along }
            };
            let wanted = Vec2::new(turned(at.x, direction.x), turned(at.y, direction.y));
            if wanted != *direction {
                *direction = wanted;
                self.game.steer(*id, wanted);
            }
        }
        self.game.step();
        // One for each entry, as every entry runs the Lua that deals damage.
        self.entries += count_events(&mut self.game, "damaged")?;
        Ok(())
    }
}

#[derive(Serialize, Deserialize)]
struct Report {
    cpu_ms_per_tick: f64,
    enters: usize,
}

pub fn run_ours(traps: usize, actors: usize) -> Result<()> {
    let mut field = Field::new("lasting", traps, actors)?;
    let cpu = cpu_ms(|| (1..TICKS).try_for_each(|_| field.tick()))?;
    println!(
        "{}",
        serde_json::to_string(&Report { cpu_ms_per_tick: cpu / (TICKS - 1) as f64, enters: field.entries })?
    );
    Ok(())
}

/// Runs one side in a process of its own, and gives its report and its peak memory in megabytes.
fn run_side(command: &mut Command) -> Result<(Report, f64)> {
    let program = command.get_program().display().to_string();
    let mut child = command
        .stdout(Stdio::piped())
        .spawn()
        .with_context(|| format!("cannot run `{program}`; is it installed?"))?;
    let output = read_to_string(child.stdout.take().context("no output")?)?;
    let used = child.wait4()?;
    ensure!(used.status.success(), "`{program}` failed");
    Ok((serde_json::from_str(&output)?, used.rusage.maxrss as f64 / 1e6))
}

pub fn against_love() -> Result<()> {
    let sizes = [
        (1000, 100, [0.75, 0.3]),
        (10_000, 1000, [0.2, 0.12]),
        (100_000, 100, [0.75, 0.3]),
        (100_000, 10_000, [0.5, 0.2]),
    ];
    for (traps, actors, goals) in sizes {
        let size = [traps.to_string(), actors.to_string()];
        let (mut ours, mut love) = (Command::new(std::env::current_exe()?), Command::new("love"));
        ours.arg("--field").args(&size);
        love.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/love-field")).args(&size);
        let rounds = (0..ROUNDS)
            .map(|_| Ok([run_side(&mut ours)?, run_side(&mut love)?]))
            .collect::<Result<Vec<_>>>()?;
        let figures = |figure: fn(&(Report, f64)) -> f64| -> Rounds {
            rounds.iter().map(|round| round.each_ref().map(figure)).collect()
        };

        let [entries, theirs] = figures(|(report, _)| report.enters as f64)[0];
        ensure!(
            (entries / theirs - 1.0).abs() <= 0.03,
            "the two sides did different work: {entries} entries against {theirs}"
        );
        let work = format!("{traps} traps and {actors} actors");
        let counts = format!("A tick against LOVE, {work} ({entries} entries against {theirs})");
        print_ratio(&counts, &figures(|(report, _)| report.cpu_ms_per_tick), "ms", goals);
        if actors == 10_000 {
            print_ratio(
                &format!("Peak memory against LOVE, {work}"),
                &figures(|&(_, memory)| memory),
                "MB",
                [1.0, 0.5],
            );
        }
    }
    Ok(())
}

pub fn idle_traps() -> Result<()> {
    let spend = |traps: usize| {
        let mut field = Field::new("one_shot", traps, 100)?;
        let places: Vec<Vec2> = field
            .game
            .things()
            .filter(|thing| thing.kind() == Kind::Trap)
            .map(|trap| trap.position())
            .collect();
        let jumper = field.game.spawn("player", [-9.0, -9.0])?;
        let cpu = cpu_ms(|| {
            (0..TICKS).try_for_each(|tick| {
                field
                    .game
                    .act(Action::Teleport { thing: jumper, to: places[tick * places.len() / TICKS] })?;
                field.tick()
            })
        })?;
        ensure!(field.entries >= TICKS, "only {} traps were spent", field.entries);
        Ok(cpu / TICKS as f64)
    };
    let figures = in_turn(|| spend(100_000), || spend(1000))?;
    print_ratio(
        "A tick with 100000 traps against 1000, 100 actors, one trap spent each tick",
        &figures,
        "ms",
        [2.0, 1.2],
    );
    Ok(())
}
