//! A new definition from `templates/add/`.

use trapline::Files;

use super::{Kind, Player, Target, first_free, quoted, stem};
use crate::built_in;

/// The template of this kind, filled in, at paths that are free.
pub fn fill(kind: Kind, name: &str, target: &Target, player: Player) -> Files {
    let template = built_in::template(&format!("add/{}", kind.word()));
    let places = |stem: &str| -> Vec<String> {
        // The template `scripts.lua` becomes `scripts/traps/pit.lua`.
        template
            .iter()
            .map(|(file, _)| file.replacen('.', &format!("/{}/{stem}.", kind.folder()), 1))
            .collect()
    };
    let stem = first_free(&stem(name), |stem| places(stem).iter().all(|path| !target.has_file(path)));
    let fill = |text: &str| -> String {
        let part = |(place, part): (usize, &str)| match (place % 2, part) {
            (1, "key") => toml_edit::Key::new(name).to_string(),
            (1, "name") => inside_quotes(name),
            (1, "player") => inside_quotes(player.name()),
            (1, "path") => format!("{}/{stem}", kind.folder()),
            _ => part.into(),
        };
        text.split('%').enumerate().map(part).collect()
    };
    let mut files = Files::new();
    for (path, (_, bytes)) in places(&stem).iter().zip(template.iter()) {
        match str::from_utf8(bytes).map(fill) {
            Ok(text) if path.ends_with(".toml") => files.insert(path, text + &player.definition()),
            Ok(text) => files.insert(path, text),
            Err(_) => files.insert(path, bytes),
        }
    }
    files
}

pub(super) fn inside_quotes(text: &str) -> String {
    let quoted = quoted(text);
    quoted[1..quoted.len() - 1].into()
}
