//! `[sound.NAME]`, and a level's `music`.

use std::sync::Arc;

use super::{About, Form, Key};
use crate::base::{Value, limits};
use crate::content::audio::is_audio;
use crate::content::extends::read_section;
use crate::content::index::{Definition, Index};
use crate::content::node::Node;
use crate::content::reader::{Fault, Read, Reader};
use crate::content::{Named, SoundDef};
use crate::vocabulary::{Section, scalar};

pub(in crate::content) const KEYS: &[Key<SoundDef>] = keys! { |sound, node, reader|
    "file": Form::List(&Form::Path), "A WAV or Ogg Vorbis file, from `content/`. Of several, one is picked each time.", ""
        => sound.files = reader.list("file", node, |reader, file| reader.audio(&scalar::name(&file.value())?, &file.span));
    "volume": Form::Number, "Multiplies its amplitude.", "1"
        => sound.volume = scalar::up_to(&node.value(), limits::FACTOR)?;
    "pitch": Form::List(&Form::Number), "Multiplies its speed, so that 2 is an octave up. Two numbers are a range to pick from.", "1"
        => sound.pitch = pitch(node)?;
};

pub(in crate::content) fn read_all(reader: &mut Reader, index: &Index) -> Named<SoundDef> {
    let mut sounds = Named::new();
    let blank = |written: &Definition| SoundDef::silent(written.name.clone());
    for draft in read_section(reader, index, Section::Sound, KEYS, blank) {
        if draft.is_valid && !draft.extended && draft.keys.files.is_empty() {
            let message = "this sound has no file; add `file = \"FILE.wav\"`";
            reader.report.error(&draft.written.site(), message.into());
        }
        let name = draft.written.name.clone();
        sounds.insert(name.clone(), Arc::new(SoundDef { name, ..draft.keys }));
    }
    sounds
}

fn pitch(node: &Node) -> Result<[f64; 2], String> {
    let rate = |value: &Value| scalar::positive(value, limits::FACTOR);
    match &node.value() {
        Value::List(ends) if ends.len() == 2 => {
            let (one, other) = (rate(&ends[0])?, rate(&ends[1])?);
            Ok([one.min(other), one.max(other)])
        }
        Value::List(only) if only.len() == 1 => rate(&only[0]).map(|both| [both; 2]),
        value => rate(value).map(|both| [both; 2]),
    }
}

/// A sound by its name, or a file as it is.
pub(super) fn music(reader: &mut Reader, node: &Node) -> Read<Arc<SoundDef>> {
    let name = scalar::name(&node.value())?;
    if is_audio(name.trim()) && !reader.sounds.contains_key(&name) {
        return Ok(Arc::new(SoundDef {
            files: vec![reader.audio(&name, &node.span)?],
            ..SoundDef::silent(name)
        }));
    }
    let name = reader.reference(Section::Sound, node)?;
    reader.sounds.get(&name).cloned().ok_or(Fault::Told)
}
