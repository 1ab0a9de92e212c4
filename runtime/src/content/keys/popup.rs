//! `[popup.NAME]`

use std::sync::Arc;

use super::{About, Form, Key};
use crate::base::limits;
use crate::content::extends::read_section;
use crate::content::index::Index;
use crate::content::reader::Reader;
use crate::content::{Named, PopupDef};
use crate::vocabulary::{Section, scalar};

pub(in crate::content) const KEYS: &[Key<PopupDef>] = keys! { |popup, node, reader|
    "sprite": Form::Name, "Its picture.", ""
        => popup.sprite = Some(reader.reference(Section::Sprite, node)?);
    "text": Form::Text, "Its words.", ""
        => popup.text = Some(scalar::text(&node.value())?);
    "color": Form::Color, "The colour of its text.", "`\"#ffffff\"`"
        => popup.color = scalar::color(&node.value())?;
    "rise": Form::Signed, "How many units it rises, evenly, from where the victim stood.", "3"
        => popup.rise = scalar::signed(&node.value(), limits::SIZE)?;
    "duration": Form::Duration, "How long it shows.", "`\"1.5s\"`"
        => popup.duration = reader.period(node)?;
};

pub(in crate::content) fn read_all(reader: &mut Reader, index: &Index) -> Named<PopupDef> {
    let blank = PopupDef { sprite: None, text: None, color: [255; 4], rise: 3.0, duration: 90 };
    let mut popups = Named::new();
    for draft in read_section(reader, index, Section::Popup, KEYS, |_| blank.clone()) {
        let (popup, site) = (draft.keys, draft.written.site());
        if draft.is_valid && !draft.extended && popup.sprite.is_none() && popup.text.is_none() {
            reader.report.warn(&site, "this popup shows nothing; add `text` or `sprite`".into());
        }
        popups.insert(draft.written.name.clone(), Arc::new(popup));
    }
    popups
}
