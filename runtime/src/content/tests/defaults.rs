//! A patch takes a default from the words in its row, so those must be the truth.

use super::{Content, load, meaning};
use crate::base::Value;
use crate::content::index::headings;

fn all(content: &Content) -> String {
    let Content { things, statuses, effects, actions, sounds, sprites, popups, tiles, levels, .. } = content;
    // Writing a size or a flag also says that it is the designer's.
    meaning((things, statuses, effects, actions, sounds, sprites, popups, tiles, levels))
        .replace("is_sized: true", "is_sized: false")
}

#[test]
fn to_write_a_default_changes_nothing() {
    let mut tried = 0;
    for (heading, _) in headings() {
        let needed = match heading {
            "sprite" => "image = 'art/sheet.png'",
            "sound" => "[sound.child]\nextends = 'x'\nfile = 'a.wav'",
            _ => "",
        };
        let with = |line: &str| load(&format!("[{heading}.x]\n{line}\n{needed}"));
        let plain = with("");
        for key in plain.explain(&format!("{heading}.x")).unwrap().iter().filter(|key| key.origin.is_none()) {
            if (key.key.as_str(), &key.value) != ("blocks_sight", &Value::Bool(false)) {
                let line = format!("{} = {}", key.key, key.to_toml());
                assert!(all(&with(&line)) == all(&plain), "[{heading}.x] {line}");
                tried += 1;
            }
        }
    }
    assert!(tried > 80, "{tried}");
}
