//! What lies over the world: the labels and bars of `world.hud`, and the screens that hold the game.

use super::World;
use crate::base::{Name, limits};
use crate::save::current as stored;
use crate::vocabulary::{Color, Corner};

pub(crate) struct HudItem {
    pub text: Option<Name>,
    pub value: Option<f64>,
    /// With one it is a bar.
    pub max: Option<f64>,
    pub at: Corner,
    pub color: Option<Color>,
}

/// What `world.screen` shows. The game is held until [`Action::Choose`](crate::Action::Choose) answers it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Screen {
    /// It may be empty.
    pub title: Name,
    /// It may be empty, or have several lines.
    pub text: Name,
    /// At least one. Each is a button's words, and the name of the signal that it sends.
    pub choices: Vec<Name>,
}

stored_as!(HudItem => stored::HudItem { text, value, max, at, color });
stored_as!(enum Corner => stored::Corner { Stack(column, row), At(shares) });
stored_as!(Screen => stored::Screen { title, text, choices });

impl World {
    /// In the order in which they were first shown.
    pub fn hud(&self) -> &[(Name, HudItem)] {
        &self.hud
    }

    /// None takes it away.
    pub(in crate::sim) fn set_hud(&mut self, name: &Name, item: Option<HudItem>) -> Result<(), String> {
        self.charge_fuel(self.hud.len());
        match (self.hud.iter().position(|(own, _)| own == name), item) {
            (Some(at), Some(item)) => self.hud[at].1 = item,
            (Some(at), None) => _ = self.hud.remove(at),
            (None, Some(_)) if self.hud.len() >= limits::HUD_ITEMS => {
                return Err(format!(
                    "the HUD is full: it holds {} items at most; take one away with `world.hud(name, nil)`",
                    limits::HUD_ITEMS
                ));
            }
            (None, item) => self.hud.extend(item.map(|item| (name.clone(), item))),
        }
        Ok(())
    }

    /// The one that shows. Others wait behind it.
    pub fn screen(&self) -> Option<&Screen> {
        self.screens.first()
    }

    /// Says whether it is new: a crowd that all call for the same screen gets one.
    pub(in crate::sim) fn add_screen(&mut self, screen: Screen) -> Result<bool, String> {
        if self.screens.contains(&screen) {
            return Ok(false);
        }
        if self.screens.len() >= limits::SCREENS {
            return Err(format!(
                "{} screens wait already; to show one after another, `wait_for` the choice of each",
                limits::SCREENS
            ));
        }
        self.screens.push(screen);
        Ok(true)
    }

    pub(in crate::sim) fn close_screen(&mut self) {
        self.screens.drain(..self.screens.len().min(1));
    }
}
