//! Ten times the work should take ten times the time.

use std::fmt::Write;

use anyhow::{Result, ensure};
use trapline::{Files, Game, Project, Setup};

use crate::measure::{count_events, cpu_ms, in_turn, print_ratio, project};

const TICKS: usize = 120;

type Work = fn(usize) -> Result<f64>;

pub fn tenfold(only: &str) -> Result<()> {
    let works: [(&str, usize, Work); _] = [
        ("projectiles in flight", 1000, projectiles),
        ("wall tiles, loaded and walked among", 20_000, walls),
        ("definitions loaded", 1000, definitions),
        ("placements loaded and spawned", 5000, placements),
        ("`world.find` calls a tick, among as many things", 500, finds),
        ("far-reaching finds a tick for 50 tagged things, in a crowd with granted tags", 200, far_finds),
        ("actors that part from one spot, with a moving trap elsewhere", 1000, parting),
        ("`scatter` entries", 1000, |count| scatter_entries(count, true)),
        ("`scatter` entries that are all alike", 1000, |count| scatter_entries(count, false)),
        ("placements paired after a row is added to their map", 5000, shifted_map),
        ("spinning beams, each with a pillar and a target", 200, beams),
        ("fighters that aim and swing at a neighbour", 500, fighters),
        ("walkers in a maze", 500, crate::maze::walkers),
    ];
    for (work, few, run) in works.into_iter().filter(|(work, ..)| work.contains(only)) {
        let figures = in_turn(|| run(10 * few), || run(few))?;
        print_ratio(&format!("{} {work}, against {few}", 10 * few), &figures, "ms", [13.0, 10.0]);
    }
    Ok(())
}

/// Places a unit apart, in a square.
fn lattice(count: usize) -> impl Iterator<Item = [f64; 2]> {
    let columns = count.isqrt();
    (0..count).map(move |nth| [(nth % columns) as f64, (nth / columns) as f64])
}

fn play(game: &mut Game) -> Result<()> {
    (0..TICKS).try_for_each(|_| {
        game.step();
        count_events(game, "").map(drop)
    })
}

fn crowd(project: &Project, name: &str, count: usize) -> Result<Game> {
    let mut game = Game::new(project, Setup::empty())?;
    lattice(count).try_for_each(|at| game.spawn(name, at).map(drop))?;
    game.drain_events().for_each(drop);
    Ok(game)
}

fn projectiles(count: usize) -> Result<f64> {
    let mut game =
        crowd(&project("[actor.player]\n[projectile.dart]\neffects = [{ damage = 1 }]", "")?, "dart", count)?;
    // Targets stand between the lanes, so that each dart has some to miss.
    lattice(count).step_by(10).try_for_each(|[x, y]| game.spawn("player", [x, y + 0.5]).map(drop))?;
    let cpu = cpu_ms(|| play(&mut game))?;
    ensure!(game.things().filter(|thing| thing.name() == "dart").count() == count, "some darts came down");
    Ok(cpu)
}

fn fighters(count: usize) -> Result<f64> {
    let content = "[actor.fighter]\nhealth = 1e6\nfaces = 'aim'\nscript = 'bench.lua'\n[action.swing]\n\
        area = { cone = 100, radius = 0.9 }\neffects = [{ damage = 1 }]";
    let script = "function on_spawn(self) while true do \
        self.aim = { self.x + 1, self.y } self:act('swing') wait('10t') end end";
    let mut game = crowd(&project(content, script)?, "fighter", count)?;
    let cpu = cpu_ms(|| play(&mut game))?;
    ensure!(game.things().filter(|it| it.health() < Some(1e6 - 10.0)).count() > count / 2, "they miss");
    Ok(cpu)
}

fn beams(count: usize) -> Result<f64> {
    let content = "[actor.player]\nhealth = 1e6\n[obstacle.pillar]\n\
        [trap.laser]\nzone = { beam = 4 }\nspin = 360\ncharges = 'infinite'\neffects = [{ damage = 1 }]";
    let mut game = Game::new(&project(content, "")?, Setup::empty())?;
    for [x, y] in lattice(count) {
        for (name, right, down) in [("laser", 0.0, 0.0), ("pillar", 1.0, 1.0), ("player", 2.0, 0.5)] {
            game.spawn(name, [5.0 * x + right, 5.0 * y + down])?;
        }
    }
    let cpu = cpu_ms(|| play(&mut game))?;
    let is_hurt = |thing: &trapline::Thing| thing.health().is_some_and(|health| health < 1e6);
    ensure!(game.things().filter(is_hurt).count() == count, "some were skipped");
    Ok(cpu)
}

fn walls(count: usize) -> Result<f64> {
    let side = count.isqrt();
    let map = format!("{}\n{}\n", "#.".repeat(side), "..".repeat(side)).repeat(side);
    let content = format!("[actor.player]\n[level.main]\nmap = '''\n{map}'''");
    cpu_ms(|| {
        let mut game = Game::new(&project(&content, "")?, Setup::new())?;
        for [x, y] in lattice(count / 100) {
            let walker = game.spawn("player", [10.0 * x + 0.75, 10.0 * y + 0.75])?;
            game.steer(walker, [1.0, 0.3]);
        }
        play(&mut game)
    })
}

fn definitions(count: usize) -> Result<f64> {
    let mut content = String::from("[actor.player]\n");
    for nth in 0..count / 2 {
        writeln!(
            content,
            "[trap.t{nth}]\ncooldown = \"1s\"\ncharges = 2\neffects = [{{ apply_status = \"s{nth}\" }}]"
        )?;
        writeln!(content, "[status.s{nth}]\nduration = \"2s\"\nmodifiers = {{ speed = 0.5 }}")?;
    }
    cpu_ms(|| project(&content, "").map(drop))
}

fn placements(count: usize) -> Result<f64> {
    let mut content =
        String::from("[actor.player]\n[trap.pit]\neffects = [{ damage = 1 }]\n[level.main]\nplace = [\n");
    lattice(count).try_for_each(|[x, y]| writeln!(content, "{{ thing = \"pit\", at = [{x}, {y}] }},"))?;
    content.push(']');
    load_level(&content, count)
}

fn load_level(content: &str, count: usize) -> Result<f64> {
    cpu_ms(|| {
        let mut game = Game::new(&project(content, "")?, Setup::new())?;
        game.step();
        ensure!(count_events(&mut game, "spawned")? == count, "some placements are missing");
        Ok(())
    })
}

fn finds(count: usize) -> Result<f64> {
    let script =
        "function on_tick(self) assert(#world.find({ near = self, radius = 1.5, tag = 'scout' }) > 0) end";
    let mut game = crowd(&project("[actor.scout]\nscript = \"bench.lua\"", script)?, "scout", count)?;
    cpu_ms(|| play(&mut game))
}

fn far_finds(count: usize) -> Result<f64> {
    let content = "[actor.prey]\n[status.wet]\ngrants = \"soaked\"\n[actor.scout]\nscript = \"bench.lua\"";
    let script = "function on_spawn(self) self:apply_status('wet') end
        function on_tick(self) assert(#world.find({ near = self, radius = 100, tag = 'prey' }) == 50) end";
    let mut game = crowd(&project(content, script)?, "scout", count)?;
    lattice(50).try_for_each(|at| game.spawn("prey", at).map(drop))?;
    cpu_ms(|| play(&mut game))
}

fn parting(count: usize) -> Result<f64> {
    let content = "[actor.player]\n[trap.blade]\nspeed = 1\neffects = [{ damage = 1 }]";
    let mut game = Game::new(&project(content, "")?, Setup::empty())?;
    game.spawn("blade", [99.0, 99.0])?;
    cpu_ms(|| {
        for turn in (0..count).map(|nth| nth as f64) {
            let walker = game.spawn("player", [0.0, 0.0])?;
            game.steer(walker, [turn.cos(), turn.sin()]);
        }
        play(&mut game)
    })
}

fn scatter_entries(count: usize, differ: bool) -> Result<f64> {
    let side = (40 * count).isqrt();
    let map = format!("{}\n", ".".repeat(side)).repeat(side);
    let mut content = format!("[trap.pit]\n[level.main]\nmap = '''\n{map}'''\nscatter = [\n");
    let mut charges = (1..=count).map(|nth| if differ { nth } else { 1 });
    charges.try_for_each(|charges| writeln!(content, "{{ thing = \"pit\", charges = {charges} }},"))?;
    content.push(']');
    load_level(&content, count)
}

fn shifted_map(count: usize) -> Result<f64> {
    let side = count.isqrt();
    let map = format!("{}\n", "p".repeat(side)).repeat(side);
    let content =
        |top| format!("[trap.pit]\n[level.main]\nlegend = {{ p = 'pit' }}\nmap = '''\n{top}{map}'''");
    let mut game = Game::new(&project(&content(""), "")?, Setup::new())?;
    game.drain_events().for_each(drop);
    let cpu = cpu_ms(|| Ok(game.reload(Files::from_iter([("content/bench.toml", content("#\n"))]))?))?;
    ensure!(count_events(&mut game, "spawned")? == 0, "some placements found no partner");
    Ok(cpu)
}
