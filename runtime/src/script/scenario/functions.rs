//! What a scenario can call beside the API of scripts.

use mlua::{MultiValue, Value};

use super::expect::is_true;
use super::{Declaration, Run, Stage, events};
use crate::base::{ThingId, Ticks, Value as Data, time};
use crate::content::{MANIFEST, paths};
use crate::script::api::{Arguments, one};
use crate::script::fault::Result;
use crate::script::sandbox::Sandbox;
use crate::sim::{Command, Screen, Sim};
use crate::vocabulary::{Verb, scalar};

/// Ticks in one scenario: over four hours.
const MOST_TICKS: Ticks = 1_000_000;
const DEFAULT_TIMEOUT: Ticks = 10 * time::TICKS_PER_SECOND as Ticks;
/// The instructions that a tick adds to the scenario's allowance.
const INSTRUCTIONS_A_TICK: u32 = 2000;
/// What a reload or a save counts as, in instructions, and what anything else that is kept does.
const SWAP_COST: usize = 50_000;
const RECORD_COST: usize = 100;

type Binding = fn(&Run, &Arguments) -> Result<MultiValue>;

pub(super) const FUNCTIONS: &[(&str, Binding)] = &[
    ("scenario", scenario),
    ("wait", wait),
    ("wait_until", wait_until),
    ("events", events::matching),
    ("edit", edit),
    ("reload", reload),
    ("save_and_load", save_and_load),
    ("measure", measure),
    ("popups", popups),
    ("hud", hud),
    ("screen", screen),
    ("choose", |_, call| {
        call.command(Command::Verb { verb: Verb::Choose { name: call.read(0, scalar::name)? }, target: None })
    }),
    ("thing_by_id", thing_by_id),
    ("rearm_all", |_, call| call.command(Command::Verb { verb: Verb::RearmAll {}, target: None })),
    ("carry", |_, call| {
        let thing = call.thing(0)?.ok_or_else(|| call.refuse("expected a thing, found nothing"))?;
        call.command(Command::on(thing, Verb::Carry { to: call.xy(1)? }))
    }),
];

fn scenario(run: &Run, call: &Arguments) -> Result<MultiValue> {
    let sandbox = call.sandbox;
    if !sandbox.sim.is_empty() {
        return Err(call.refuse("one scenario cannot lie inside another; is an `end)` missing?"));
    }
    let (options, body) = if call.value(1).is_function() { (2, 1) } else { (1, 2) };
    let body = call.value(body);
    let body =
        body.as_function().ok_or_else(|| call.refuse("write `scenario(\"name\", function() ... end)`"))?;
    let options = call.options(options, &["level", "seed", "allow_errors"])?;
    let declaration = Declaration {
        name: call.read(0, scalar::name)?,
        origin: sandbox.guard.line().unwrap_or_default(),
        level: options.read("level", scalar::name)?,
        seed: options.read("seed", seed)?,
        allow_errors: options.read("allow_errors", scalar::flag)?.unwrap_or(false),
    };
    sandbox.guard.charge(RECORD_COST)?;
    // The scenarios of a file that this one requires are that file's own.
    if run.package.borrow().as_ref().is_some_and(|package| package.files_loading() == 1) {
        run.declared.borrow_mut().push((declaration, body.clone()));
    }
    Ok(MultiValue::new())
}

/// Lua writes the seeds from 2^63 on in hexadecimal, and reads them as negative.
fn seed(value: &Data) -> Result<u64, String> {
    if let Data::Int(seed) = *value { Ok(seed as u64) } else { scalar::whole(value, 1 << 53) }
}

fn wait(run: &Run, call: &Arguments) -> Result<MultiValue> {
    let ticks = call.read(0, scalar::duration)?;
    call.sandbox.with_sim(|sim| {
        check_length(sim.world.tick() + ticks)?;
        (0..ticks).try_for_each(|_| run.tick(call.sandbox, sim))
    })?;
    Ok(MultiValue::new())
}

fn wait_until(run: &Run, call: &Arguments) -> Result<MultiValue> {
    let condition = call.value(0);
    let condition = condition
        .as_function()
        .ok_or_else(|| call.refuse("give a function to ask: `wait_until(function() return ... end)`"))?;
    let timeout = call.optional(1, scalar::duration)?.unwrap_or(DEFAULT_TIMEOUT);
    run.checks.any.set(true);
    for waited in 0..=timeout {
        let answer = call.sandbox.call(condition, ())?;
        if is_true(&answer) {
            return one(answer);
        }
        if waited < timeout {
            call.sandbox.with_sim(|sim| {
                check_length(sim.world.tick() + 1).and_then(|()| run.tick(call.sandbox, sim))
            })?;
        }
    }
    let message =
        format!("`wait_until` timed out: its function was still not true after {} s", time::seconds(timeout));
    Err(run.checks.fail(call.sandbox, message))
}

fn check_length(last_tick: Ticks) -> Result<()> {
    if last_tick <= MOST_TICKS {
        return Ok(());
    }
    Err(format!(
        "a scenario can last {MOST_TICKS} ticks at most; \
        is there an endless loop, or a duration in the wrong unit?"
    )
    .into())
}

impl Run<'_> {
    fn tick(&self, sandbox: &Sandbox, sim: &mut Sim) -> Result<()> {
        if self.history.borrow().shown.is_none() {
            self.show(sim)?;
        }
        if let Some(screen) = sim.world.screen() {
            let (title, choice) =
                (Data::from(screen.title.clone()), Data::from(screen.choices.first().cloned()));
            let tick = sim.world.tick();
            return Err(format!(
                "the screen {title} holds the game at tick {tick}, so no time can pass; answer it with `choose({choice})`, \
                 or stop at it with `wait_until(screen)`"
            )
            .into());
        }
        self.on_stage(sandbox, |stage| stage.step(sim))??;
        sandbox.guard.extend(INSTRUCTIONS_A_TICK);
        self.show(sim)
    }

    /// Fails as soon as a script has, since what follows would only mislead.
    fn show(&self, sim: &mut Sim) -> Result<()> {
        let mut history = self.history.borrow_mut();
        history.take_from(sim);
        if let Some(stage) = self.stage.borrow_mut().as_mut() {
            stage.show(sim, history.unshown());
        }
        if history.script_error.is_some() && !self.allow_errors.get() {
            return Err("a script has failed".into());
        }
        history.check_length()
    }

    /// The game's own work is no part of the scenario's allowance.
    fn on_stage<R>(&self, sandbox: &Sandbox, work: impl FnOnce(&mut dyn Stage) -> R) -> Result<R> {
        let mut stage = self.stage.borrow_mut();
        let stage = stage.as_mut().ok_or("no scenario is running")?;
        Ok(sandbox.guard.unwatched(|| work(*stage)))
    }
}

fn edit(run: &Run, call: &Arguments) -> Result<MultiValue> {
    let path = paths::tidy(call.text(0)?).into_owned();
    let is_manifest = paths::pack_of(&path).is_some() && paths::split(&path).1 == MANIFEST;
    if !is_manifest && paths::under("content", &path).or(paths::under("scripts", &path)).is_none() {
        return Err(
            call.refuse(format!("`{path}` is no project file; a path starts with `content/` or `scripts/`, for a pack after `packs/NAME/`"))
        );
    }
    let mut edited = run.edited.borrow_mut();
    let files =
        call.sandbox.with_sim(|sim| Ok(edited.get_or_insert_with(|| sim.world.content().files.clone())))?;
    let bytes = match (call.value(1), call.value(2)) {
        (Value::String(whole), Value::Nil) => whole.as_bytes().to_vec(),
        _ => {
            let (old, new) = (call.text(1)?, call.text(2)?);
            let text = files.text(&path).map_err(|cause| call.refuse(cause))?;
            if old.is_empty() || !text.contains(old) {
                return Err(call
                    .refuse(format!("`{path}` does not contain {}", call.sandbox.describe(&call.value(1)))));
            }
            text.replacen(old, new, 1).into_bytes()
        }
    };
    call.sandbox.guard.charge(RECORD_COST + bytes.len() / 4)?;
    files.insert(&path, bytes);
    Ok(MultiValue::new())
}

fn reload(run: &Run, call: &Arguments) -> Result<MultiValue> {
    let sandbox = call.sandbox;
    sandbox.guard.charge(SWAP_COST)?;
    let reloaded = sandbox.with_sim(|sim| {
        let files = run.edited.borrow().clone().unwrap_or_else(|| sim.world.content().files.clone());
        run.on_stage(sandbox, |stage| stage.reload(sim, files))
    })?;
    match reloaded {
        Ok(()) => one(Value::Boolean(true)),
        Err(problems) => Ok(MultiValue::from_iter([Value::Boolean(false), sandbox.text(&problems)?])),
    }
}

fn save_and_load(run: &Run, call: &Arguments) -> Result<MultiValue> {
    call.sandbox.guard.charge(SWAP_COST / 10)?;
    call.sandbox.with_sim(|sim| {
        run.history.borrow_mut().take_from(sim);
        Ok(run.on_stage(call.sandbox, |stage| stage.save_and_load(sim))??)
    })?;
    Ok(MultiValue::new())
}

fn measure(run: &Run, call: &Arguments) -> Result<MultiValue> {
    let (name, figure) =
        (call.read(0, scalar::name)?, call.read(1, |figure| scalar::signed(figure, f64::MAX))?);
    call.sandbox.guard.charge(RECORD_COST + name.len())?;
    call.sandbox.with_sim(|_| Ok(()))?;
    run.checks.any.set(true);
    run.measures.borrow_mut().push((name.to_string(), figure));
    Ok(MultiValue::new())
}

fn popups(_: &Run, call: &Arguments) -> Result<MultiValue> {
    call.ask(|sim| {
        let showing = sim.world.popups().map(|(popup, at)| {
            let text = sim.world.popup_text(popup).into();
            Data::table([
                ("name", Data::from(popup.name.clone())),
                ("text", text),
                ("x", at.x.into()),
                ("y", at.y.into()),
            ])
        });
        call.sandbox.to_lua(&Data::list(showing))
    })
}

fn hud(_: &Run, call: &Arguments) -> Result<MultiValue> {
    let name = call.read(0, scalar::name)?;
    call.ask(|sim| {
        let item = sim.world.hud().iter().find(|(own, _)| *own == name).map(|(_, item)| {
            let [value, max] = [item.value, item.max].map(|number| Data::from(number.map(Data::number)));
            Data::table([("text", item.text.clone().into()), ("value", value), ("max", max)])
        });
        call.sandbox.to_lua(&item.into())
    })
}

fn screen(_: &Run, call: &Arguments) -> Result<MultiValue> {
    call.ask(|sim| {
        let screen = sim.world.screen().cloned().map(|Screen { title, text, choices }| {
            let [title, text] =
                [title, text].map(|words| Data::from(Some(words).filter(|it| !it.is_empty())));
            Data::table([("title", title), ("text", text), ("choices", Data::list(choices))])
        });
        call.sandbox.to_lua(&screen.into())
    })
}

fn thing_by_id(_: &Run, call: &Arguments) -> Result<MultiValue> {
    let id = ThingId::new(call.read(0, |id| scalar::whole(id, 1 << 53))?);
    call.ask(|sim| match sim.world.name(id) {
        Some(_) => call.sandbox.to_lua(&id.into()),
        None => Err(call.refuse(format!("no thing has had the id {}", id.get()))),
    })
}
