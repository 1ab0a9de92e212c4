//! `add pack NAME`

use std::sync::LazyLock;

use anyhow::ensure;
use clap::ValueEnum;
use clap::builder::PossibleValue;
use toml_edit::Key;
use trapline::{Definition, Files, Project};

use super::template::inside_quotes;
use super::{Kind, Target, first_free, stem};
use crate::built_in;

/// What `add` can add.
#[derive(Clone, Copy)]
pub(super) enum What {
    Definition(Kind),
    Pack,
}

impl ValueEnum for What {
    fn value_variants<'a>() -> &'a [Self] {
        static ALL: LazyLock<Vec<What>> = LazyLock::new(|| {
            Kind::value_variants().iter().copied().map(What::Definition).chain([What::Pack]).collect()
        });
        &ALL
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        match self {
            Self::Definition(kind) => kind.to_possible_value(),
            Self::Pack => Some("pack".into()),
        }
    }
}

/// A pack with a trap of its own and, where the project has a thing that can bear it, a patch.
pub(super) fn start(name: &str, target: &Target) -> anyhow::Result<Files> {
    let folder = format!("packs/{name}");
    ensure!(
        name.chars().all(|c| c.is_alphanumeric() || c == '_' || c == '-') && !name.starts_with('-'),
        "a pack's name is its folder's; use letters, digits, `_` and `-`, as in `{}`",
        stem(name),
    );
    let is_taken = target.files.packs().iter().any(|other| other.eq_ignore_ascii_case(name));
    ensure!(!is_taken && !target.has_file(&folder), "there is already a `{folder}`; choose another name");

    let things = Project::load(target.files.clone()).map_or(Vec::new(), |project| project.things().collect());
    let trap = first_free(&format!("{}_plate", stem(name)), |trap| things.iter().all(|it| it.name != trap));
    let own = || things.iter().filter(|thing| !thing.origin.file.starts_with("packs/"));
    let patched = own().find(|thing| thing.name == "player").or(own().next());
    let ways = [patched, None].map(|thing| fill(name, &trap, thing));
    target.first_that_passes(Kind::Trap, &trap, ways.into_iter())
}

fn fill(name: &str, trap: &str, patched: Option<&Definition>) -> Files {
    let part = |(place, part): (usize, &str)| match (place % 2, part, patched) {
        (1, "trap_key", _) => Key::new(trap).to_string(),
        (1, "trap", _) => inside_quotes(trap),
        (1, "tag", _) => inside_quotes(&format!("{}_touched", stem(name))),
        (1, "heading", Some(thing)) => format!("{}.{}", thing.kind.as_str(), Key::new(&*thing.name)),
        (1, "thing", Some(thing)) => inside_quotes(&thing.name),
        _ => part.into(),
    };
    let (template, mut files) = (built_in::template("pack"), Files::new());
    for (path, bytes) in template.iter().filter(|(path, _)| patched.is_some() || !path.contains("patches")) {
        let text: String = String::from_utf8_lossy(bytes).split('%').enumerate().map(part).collect();
        files.insert(&format!("packs/{name}/{path}"), text);
    }
    files
}
