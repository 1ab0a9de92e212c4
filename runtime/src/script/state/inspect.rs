//! A value for people to read: cut short where it is large, deep or circular.

use crate::base::Value as Data;
use crate::script::fault::shortened;
use crate::script::ffi::{Kind, Slot};
use crate::script::handles::STATE;
use crate::script::sandbox::Sandbox;
use crate::sim::Owner;

const MOST_VALUES: usize = 2000;
const DEEPEST: usize = 16;
const LONGEST_STRING: usize = 1000;

impl Sandbox {
    pub fn inspect_state(&self, owner: Owner) -> Data {
        let stack = self.stack();
        stack.scoped(|| match stack.carried(self.handles.owner(stack, owner), STATE) {
            none if stack.is_nil(none) => Data::Table([].into()),
            state => self.inspect(state),
        })
    }

    pub fn inspect(&self, value: Slot) -> Data {
        self.inspect_within(value, &mut Vec::new(), &mut { MOST_VALUES })
    }

    /// `outer` are the tables that it lies in.
    fn inspect_within(&self, value: Slot, outer: &mut Vec<usize>, room: &mut usize) -> Data {
        let stack = self.stack();
        match stack.kind(value) {
            Kind::Text => {
                return shortened(
                    &String::from_utf8_lossy(stack.bytes(value).unwrap_or_default()),
                    LONGEST_STRING,
                )
                .into();
            }
            Kind::Table if outer.len() == DEEPEST || *room == 0 || outer.contains(&stack.address(value)) => {
                return "...".into();
            }
            Kind::Table => outer.push(stack.address(value)),
            _ => {
                let place =
                    self.catalogues.find(stack, value).and_then(|(catalogue, entry)| catalogue.place(entry));
                let named = || {
                    place.map_or_else(
                        || self.describe(&self.value(value)),
                        |place| format!("function {place}"),
                    )
                };
                return self.data(value).unwrap_or_else(|_| named().into());
            }
        }
        let (mut shown, mut is_cut) = (Vec::new(), false);
        _ = self.each_in_order(value, |key, value| {
            is_cut = *room == 0;
            *room = room.checked_sub(1).ok_or("")?;
            let key = match stack.kind(key) {
                Kind::Table => format!("table {}", shown.len() + 1).into(),
                _ => self.inspect_within(key, outer, room),
            };
            shown.push((key, self.inspect_within(value, outer, room)));
            Ok(())
        });
        outer.pop();
        if !shown.is_empty() && (1..).zip(&shown).all(|(at, (key, _))| *key == Data::Int(at)) {
            return Data::list(shown.into_iter().map(|(_, item)| item).chain(is_cut.then(|| "...".into())));
        }
        Data::table(shown.into_iter().chain(is_cut.then(|| ("...".into(), "...".into()))))
    }
}
