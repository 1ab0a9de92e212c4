use std::collections::VecDeque;

use super::{Version, World};
use crate::base::{Name, ThingId, Ticks, Vec2, limits};
use crate::content::PopupDef;
use crate::save::current as stored;

pub(super) type Popups = VecDeque<Popup>;

pub(crate) struct Popup {
    pub name: Name,
    pub version: Version,
    pub started: Ticks,
    pub duration: Ticks,
    pub(super) from: Vec2,
    rise: f64,
    /// In place of its definition's.
    text: Option<Name>,
}

stored_as!(Popup => stored::Popup { name, version, started, duration, from, rise, text });

impl World {
    /// Those showing, oldest first, each with where it is now.
    pub fn popups(&self) -> impl Iterator<Item = (&Popup, Vec2)> {
        self.popups.iter().map(|popup| {
            let risen = popup.rise * (self.tick - popup.started) as f64 / popup.duration as f64;
            (popup, popup.from - Vec2::new(0.0, risen))
        })
    }

    pub fn popup_def(&self, popup: &Popup) -> Option<&PopupDef> {
        Some(self.find_in(Some(popup.version), &popup.name, |content| &content.popups)?.0)
    }

    pub fn popup_text(&self, popup: &Popup) -> Option<Name> {
        popup.text.clone().or_else(|| self.popup_def(popup)?.text.clone())
    }

    pub(in crate::sim) fn start_popup(
        &mut self,
        target: ThingId,
        name: &Name,
        def: &PopupDef,
        version: Version,
        text: Option<Name>,
    ) {
        let (from, started) = (self.position(target).unwrap_or_default(), self.now());
        if self.popups.len() >= limits::POPUPS {
            self.popups.pop_front();
        }
        if def.duration > 0 {
            self.popups.push_back(Popup {
                name: name.clone(),
                version,
                started,
                duration: def.duration,
                from,
                rise: def.rise,
                text,
            });
        }
    }

    pub(in crate::sim) fn end_popups(&mut self) {
        self.popups.retain(|popup| popup.started + popup.duration > self.tick);
    }
}
