//! Finding the way through a maze: a horde that follows one goal, and a single search.

use anyhow::{Result, anyhow, ensure};
use trapline::{Action, Game, Setup, ThingId, Value, Vec2};

use crate::measure::{ROUNDS, Rounds, count_events, cpu_ms, in_turn, print_ratio, project};

const SIDE: usize = 256;
const WALKERS: usize = 5000;
const TICKS: usize = 300;
/// The searches of one round, each to a goal of its own so that none finds the last one's work.
const SEARCHES: usize = 10;

const SCRIPT: &str = r#"
function on_spawn(self)
  if self.name == "player" then
    world.state.prey = self
    assert(self:go_to({ 1.5, 1.5 }))
  elseif self.name == "walker" then
    assert(self:go_to(world.state.prey, { follow = true }))
  end
end

function on_trigger(self)
  assert(#world.path({ 1.5, 1.5 }, self) > 100)
end
"#;

pub fn against_peers(only: &str) -> Result<()> {
    if "walkers".contains(only) {
        walkers_against_love()?;
    }
    let work = "`world.path` across that maze, against A* in plain Lua 5.4";
    if work.contains(only) {
        print_ratio(work, &in_turn(search, lua_search)?, "ms", [0.1, 0.03]);
    }
    Ok(())
}

fn walkers_against_love() -> Result<()> {
    let (mut ticks, mut doors) = (Rounds::new(), Rounds::new());
    for _ in 0..ROUNDS {
        let mut game = horde(WALKERS)?;
        let usual = mean_tick(&mut game)?;
        ticks.push([usual, crate::horde::love(WALKERS)?.cpu_ms_per_tick]);
        doors.push([worst_tick_after_a_door(&mut game)?, usual]);
    }
    let work = format!("{WALKERS} walkers that follow one goal through a maze");
    print_ratio(&format!("A tick of {work}, against LOVE's horde"), &ticks, "ms", [0.6, 0.3]);
    print_ratio("Their worst tick when a door shuts, against their usual one", &doors, "ms", [4.0, 2.0]);
    Ok(())
}

/// For `scaling`.
pub fn walkers(count: usize) -> Result<f64> {
    mean_tick(&mut horde(count)?)
}

/// Corridors a tile wide, dug depth first. One wall in fifty is then knocked through, so that there are other ways.
fn maze() -> Vec<String> {
    let (mut tiles, mut seed) = (vec![vec!['#'; SIDE]; SIDE], 1_u64);
    let mut below = |count: usize| {
        seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (seed >> 33) as usize % count
    };
    let mut trail = vec![[1_usize, 1]];
    while let Some(&[x, y]) = trail.last() {
        tiles[y][x] = '.';
        let mut ways = vec![[x + 2, y], [x, y + 2], [x.wrapping_sub(2), y], [x, y.wrapping_sub(2)]];
        ways.retain(|&[x, y]| x.max(y) < SIDE - 1 && tiles[y][x] == '#');
        if ways.is_empty() {
            trail.pop();
        } else {
            let [to_x, to_y] = ways[below(ways.len())];
            tiles[y.midpoint(to_y)][x.midpoint(to_x)] = '.';
            trail.push([to_x, to_y]);
        }
    }
    for (y, row) in tiles.iter_mut().enumerate().take(SIDE - 2).skip(1) {
        (1 + y % 2..SIDE - 2).step_by(2).filter(|_| below(50) == 0).for_each(|x| row[x] = '.');
    }
    tiles.into_iter().map(String::from_iter).collect()
}

fn game() -> Result<Game> {
    let content = format!(
        "[actor.player]\nscript = 'bench.lua'\n[actor.walker]\nspeed = 3\nseparation = 0.5\nscript = 'bench.lua'\n\
         [obstacle.door]\nsize = 1\n[trap.seeker]\ntrigger = 'none'\nlistens = 'seek'\nscript = 'bench.lua'\n\
         [level.main]\ntile_size = 1\nmap = '''\n{}'''",
        maze().join("\n")
    );
    Ok(Game::new(&project(&content, SCRIPT)?, Setup::new())?)
}

/// The goal starts in the middle, and the walkers all over, a second into the chase.
fn horde(count: usize) -> Result<Game> {
    let (mut game, rooms) = (game()?, SIDE / 2 - 1);
    game.spawn("player", [127.5, 127.5])?;
    for room in (0..count).map(|nth| nth * rooms * rooms / count) {
        game.spawn("walker", [room % rooms, room / rooms].map(|n| 2.0 * n as f64 + 1.5))?;
    }
    (0..60).try_for_each(|_| tick(&mut game).map(drop))?;
    Ok(game)
}

fn tick(game: &mut Game) -> Result<f64> {
    cpu_ms(|| {
        game.step();
        count_events(game, "").map(drop)
    })
}

fn mean_tick(game: &mut Game) -> Result<f64> {
    let total = (0..TICKS).map(|_| tick(game)).sum::<Result<f64>>()?;
    let moving = game.things().filter(|thing| thing.velocity().length() > 1.0).count();
    ensure!(10 * moving > 9 * game.things().count(), "only {moving} are on their way");
    Ok(total / TICKS as f64)
}

/// It shuts behind the goal, where the horde was to come through. All have planned afresh within the time measured.
fn worst_tick_after_a_door(game: &mut Game) -> Result<f64> {
    let prey = |game: &Game| game.thing(ThingId::new(1)).map(|it| it.position()).ok_or(anyhow!("no goal"));
    let was = prey(game)?;
    (0..40).try_for_each(|_| tick(game).map(drop))?;
    let at = Vec2::new(was.x.floor() + 0.5, was.y.floor() + 0.5);
    game.act(Action::Spawn { name: "door".into(), at, options: Value::Nil })?;
    (0..70).try_fold(0.0, |worst: f64, _| Ok(worst.max(tick(game)?)))
}

fn goal(nth: usize) -> [usize; 2] {
    [SIDE - 3 - 2 * nth, SIDE - 3]
}

/// From a new game, so the first search also works out where a body fits.
fn search() -> Result<f64> {
    let mut game = game()?;
    let seekers = (0..SEARCHES).map(|nth| game.spawn("seeker", goal(nth).map(|n| n as f64 + 0.5)));
    let seekers = seekers.collect::<Result<Vec<_>, _>>()?;
    let cpu = cpu_ms(|| {
        game.act(Action::Verb { target: None, entry: Value::table([("signal", "seek")]) })?;
        ensure!(count_events(&mut game, "triggered")? == seekers.len(), "some did not search");
        Ok(())
    })?;
    Ok(cpu / SEARCHES as f64)
}

fn lua_search() -> Result<f64> {
    let failed = |error: mlua::Error| anyhow!("{error}");
    let lua = mlua::Lua::new();
    let search: mlua::Function = lua.load(include_str!("maze.lua")).call(maze()).map_err(failed)?;
    let cpu = cpu_ms(|| {
        (0..SEARCHES).map(goal).try_for_each(|[x, y]| {
            ensure!(search.call::<usize>((SIDE + 1, y * SIDE + x)).map_err(failed)? > 2 * SIDE, "a shortcut");
            Ok(())
        })
    })?;
    Ok(cpu / SEARCHES as f64)
}
