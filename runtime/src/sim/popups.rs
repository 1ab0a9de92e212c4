use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use super::{EventKind, Sim, Version};
use crate::base::{Name, ThingId, Ticks, Vec2, limits};
use crate::content::PopupDef;

pub(super) type Popups = VecDeque<Popup>;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Popup {
    pub name: Name,
    pub version: Version,
    pub started: Ticks,
    pub duration: Ticks,
    from: Vec2,
    rise: f64,
}

impl Sim {
    /// Those showing, oldest first, each with where it is now.
    pub fn popups(&self) -> impl Iterator<Item = (&Popup, Vec2)> {
        self.run.popups.iter().map(|popup| {
            let risen = popup.rise * (self.run.tick - popup.started) as f64 / popup.duration as f64;
            (popup, popup.from - Vec2::new(0.0, risen))
        })
    }

    pub fn popup_def(&self, popup: &Popup) -> Option<&PopupDef> {
        Some(self.find_in(Some(popup.version), &popup.name, |content| &content.popups)?.0)
    }

    pub(super) fn start_popup(&mut self, target: ThingId, name: &Name) -> Result<(), String> {
        let (def, version) = self.definition("popup", name, |content| &content.popups)?;
        let (from, started) = (self.position(target).unwrap_or_default(), self.now());
        if self.run.popups.len() >= limits::POPUPS {
            self.run.popups.pop_front();
        }
        if def.duration > 0 {
            self.run.popups.push_back(Popup {
                name: name.clone(),
                version,
                started,
                duration: def.duration,
                from,
                rise: def.rise,
            });
        }
        self.record(EventKind::Popup { name: name.clone(), target });
        Ok(())
    }

    pub(super) fn end_popups(&mut self) {
        self.run.popups.retain(|popup| popup.started + popup.duration > self.run.tick);
    }
}
