//! Screens, which hold the game until a choice is made.

use crate::base::{Name, Value, limits, unknown};
use crate::sim::rules::triggers;
use crate::sim::{EventKind, Screen, Sim, World};
use crate::vocabulary::DEFAULT_CHOICE;

pub(in crate::sim) fn show(
    sim: &mut Sim,
    title: Name,
    text: Name,
    mut choices: Vec<Name>,
) -> Result<(), String> {
    if choices.len() > limits::CHOICES {
        return Err(format!("`screen`: these are too many `choices`: the limit is {}", limits::CHOICES));
    }
    choices.extend(choices.is_empty().then(|| DEFAULT_CHOICE.into()));
    let event = EventKind::Screen { title: title.clone(), choices: choices.clone() };
    if sim.world.add_screen(Screen { title, text, choices })? {
        sim.record(event);
    }
    Ok(())
}

pub(crate) fn check_choice(world: &World, name: &Name) -> Result<(), String> {
    let screen = world.screen().ok_or_else(|| format!("no screen shows, so `{name}` cannot be chosen"))?;
    let lacking = || unknown("choice", name, screen.choices.iter().map(Name::as_str));
    screen.choices.contains(name).then_some(()).ok_or_else(lacking)
}

/// The screen goes first, so that whoever hears the choice can show the next.
pub(in crate::sim) fn choose(sim: &mut Sim, name: &Name) -> Result<(), String> {
    check_choice(&sim.world, name)?;
    sim.world.close_screen();
    triggers::signal(sim, name, &Value::Nil);
    Ok(())
}
