//! `[game]`

use super::{About, Form, Key};
use crate::content::GameDef;
use crate::content::index::Index;
use crate::content::reader::Reader;
use crate::vocabulary::{Section, scalar};

pub(in crate::content) const KEYS: &[Key<GameDef>] = keys! { |game, node, reader|
    "title": Form::Text, "The name that players see.", ""
        => game.title = Some(scalar::name(&node.value())?);
    "start": Form::Name, "The first level.", "`main`, or the only one"
        => game.start = Some(reader.reference(Section::Level, node)?);
};

pub(in crate::content) fn read(reader: &mut Reader, index: &Index) -> GameDef {
    let mut game = GameDef::default();
    if let Some(written) = index.section(Section::Game).list.first() {
        reader.source = written.source.clone();
        reader.apply(KEYS, &mut game, written.table(), &[]);
    }
    game
}
