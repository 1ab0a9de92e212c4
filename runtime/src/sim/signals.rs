use super::calls::Outcome;
use super::chain::Job;
use super::{Arguments, EventKind, Owner, Sim};
use crate::base::{Name, ThingId, Value, Vec2};
use crate::content::Hook;

impl Sim {
    /// Who a signal or an emit comes from, and where.
    pub(super) fn sender(&self) -> (Option<ThingId>, Option<Vec2>) {
        let sender = self.chain.acting.source.or(self.chain.acting.thing);
        (sender, sender.and_then(|id| self.position(id)))
    }

    pub(super) fn signal(&mut self, name: &Name, data: &Value) {
        let (from, at) = self.sender();
        self.record(EventKind::Signal { name: name.clone(), data: data.clone(), thing: from, at });
        self.defer(Job::Signal { name: name.clone(), from, data: data.clone() });
    }

    pub(super) fn deliver(&mut self, name: &Name, from: Option<ThingId>, data: &Value) {
        let listeners: Vec<ThingId> = self.index.listeners.get(name).iter().collect();
        for id in listeners {
            if self.exists(id)
                && self.call(Owner::Thing(id), Hook::OnSignal, Arguments::Signal { name, from, data })
                    == Outcome::Done
            {
                self.set_off(id, None);
            }
        }
    }
}
