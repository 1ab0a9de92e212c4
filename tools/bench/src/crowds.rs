//! Many things in one place, where a careless rule would look at every pair.

use anyhow::{Result, ensure};
use trapline::{Game, Setup};

use crate::measure::{ROUNDS, count_events, cpu_ms, in_turn, print_figure, print_ratio, project};

const BITERS: usize = 300;
const SOLID_ACTORS: usize = 200;

type Work = fn(usize) -> Result<f64>;

pub fn run(only: &str) -> Result<()> {
    if "biters".contains(only) {
        let rounds = in_turn(|| biters(BITERS, true), || biters(BITERS, false))?;
        let work = format!("A tick of {BITERS} biters round one player, against the same with no trigger");
        print_ratio(&work, &rounds, "ms", [2.0, 1.2]);
    }
    if "solid actors".contains(only) {
        let mut figures = (0..ROUNDS).map(|_| solid_crowd(SOLID_ACTORS)).collect::<Result<Vec<_>>>()?;
        figures.sort_by(f64::total_cmp);
        let work = format!("A tick of {SOLID_ACTORS} solid actors in a room that holds half of them");
        print_figure(&work, figures[ROUNDS / 2], "ms", 4.0);
    }
    let works: [(&str, usize, Work); 4] = [
        ("biters", BITERS, |count| biters(count, true)),
        ("solid actors, in a room to match", SOLID_ACTORS, solid_crowd),
        ("traps on one spot, entered and left", 400, stacked_traps),
        ("statuses on each of 20 things, from first to last", 100, stacked_statuses),
    ];
    for (work, few, run) in works.into_iter().filter(|(work, ..)| work.contains(only)) {
        let rounds = in_turn(|| run(10 * few), || run(few))?;
        print_ratio(&format!("{} {work}, against {few}", 10 * few), &rounds, "ms", [13.0, 10.0]);
    }
    Ok(())
}

/// Milliseconds in all, and how many events of a type there were.
fn play(game: &mut Game, ticks: usize, event: &str) -> Result<(f64, usize)> {
    let mut count = 0;
    let cpu = cpu_ms(|| {
        (0..ticks).try_for_each(|_| {
            game.step();
            count_events(game, event).map(|more| count += more)
        })
    })?;
    Ok((cpu, count))
}

fn biters(count: usize, bite: bool) -> Result<f64> {
    const TICKS: usize = 300;
    let trigger = if bite { "trigger = 'stay'\nevery = '1s'\neffects = [{ damage = 1 }]" } else { "" };
    let content =
        format!("[actor.player]\nhealth = 1e6\nspeed = 1\n[actor.zombie]\nscript = 'bench.lua'\n{trigger}");
    let script = "function on_spawn() world.state.player = world.find({ tag = 'player' })[1] end
        function on_tick(self)
          local player = world.state.player
          self:walk_to(player.x, player.y)
        end";
    let mut game = Game::new(&project(&content, script)?, Setup::empty())?;
    let player = game.spawn("player", [0.0, 0.0])?;
    game.steer(player, [1.0, 0.0]);
    for turn in (0..count).map(|nth| nth as f64) {
        game.spawn("zombie", [2.0 * turn.cos(), 2.0 * turn.sin()])?;
    }
    let (cpu, bites) = play(&mut game, TICKS, "damaged")?;
    ensure!(bites == if bite { 5 * count } else { 0 }, "{count} biters bit {bites} times");
    Ok(cpu / TICKS as f64)
}

/// They spawn over 400 ticks, on top of one another, and make for one corner. The next 200 are timed.
fn solid_crowd(count: usize) -> Result<f64> {
    let scale = (count as f64 / SOLID_ACTORS as f64).sqrt();
    let side = (7.0 * scale).round() as usize;
    let map = format!("{}\n", ".".repeat(side)).repeat(side);
    let content = format!(
        "[actor.orc]\nsolid = true\nspeed = 1.5\n\
         [trap.gate]\ntrigger = 'timer'\nevery = '2t'\ncharges = 200\nscript = 'bench.lua'\n\
         [level.main]\nmap = '''\n{map}'''\nplace = [{{ thing = 'gate', at = [0.25, 0.25] }}]"
    );
    let (each, corner) = (count / 200, side as f64 / 2.0 - 0.25);
    let script = format!(
        "function on_trigger()
          for _ = 1, {each} do
            local x, y = (0.75 + math.random()) * {scale}, (0.75 + math.random()) * {scale}
            world.spawn('orc', x, y):walk_to({corner}, {corner})
          end
        end"
    );
    let mut game = Game::new(&project(&content, &script)?, Setup::new())?;
    play(&mut game, 400, "")?;
    ensure!(game.things().filter(|thing| thing.name() == "orc").count() == count, "some orcs are missing");
    Ok(play(&mut game, 200, "")?.0 / 200.0)
}

fn stacked_traps(count: usize) -> Result<f64> {
    let content = "[actor.player]\nhealth = 1e9\n[trap.spikes]\ncharges = 'infinite'\neffects = [{ damage = 1 }]\n\
        [trap.bog]\nextends = 'spikes'\nwhile_inside = [{ scale_speed = 0.9 }]";
    let mut game = Game::new(&project(content, "")?, Setup::empty())?;
    (0..count).try_for_each(|nth| game.spawn(["spikes", "bog"][nth % 2], [0.0, 0.0]).map(drop))?;
    let player = game.spawn("player", [-1.0, 0.0])?;
    game.steer(player, [1.0, 0.0]);
    let (cpu, exits) = play(&mut game, 40, "exited")?;
    ensure!(exits == count, "the player left {exits} of {count} traps");
    Ok(cpu)
}

fn stacked_statuses(count: usize) -> Result<f64> {
    let content = "[actor.player]\nhealth = 1e9\nscript = 'bench.lua'\n\
        [status.poison]\nstacking = 'independent'\nduration = '1s'\nevery = '10t'\neffects = [{ damage = 1 }]\n\
        modifiers = { speed = 0.999, damage_taken = 1.001 }\ngrants = 'sick'\n\
        [status.chill]\nextends = 'poison'\nstacking = 'strongest'";
    let script = format!(
        "function on_spawn(self)
          for n = 1, {count} // 4 do
            self:apply_status('poison')
            self:apply_status('chill', {{ power = n }})
            self:scale_speed(0.999, {{ duration = 1 + n % 30 / 60 }})
            self:damage(5, {{ over = '1s' }})
          end
        end"
    );
    let (mut game, mut ended) = (Game::new(&project(content, &script)?, Setup::empty())?, 0);
    let cpu = cpu_ms(|| {
        (0..20).try_for_each(|nth| game.spawn("player", [f64::from(nth), 0.0]).map(drop))?;
        play(&mut game, 90, "status_ended").map(|(_, count)| ended = count)
    })?;
    ensure!(ended == 20 * count, "{ended} statuses ended");
    Ok(cpu)
}
