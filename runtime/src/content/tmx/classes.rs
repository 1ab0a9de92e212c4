//! The defaults that a `.tiled-project` gives the members of its classes.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value as Json;

use crate::base::{Name, Value, limits};
use crate::content::files::composed;
use crate::content::paths;
use crate::content::reader::Reader;
use crate::content::source::Source;

#[derive(Deserialize)]
struct Project {
    #[serde(default, rename = "propertyTypes")]
    types: Vec<Class>,
}

/// Or an enum, which has no members.
#[derive(Deserialize)]
struct Class {
    name: String,
    #[serde(default)]
    members: Vec<Member>,
}

#[derive(Deserialize)]
struct Member {
    name: String,
    #[serde(default)]
    r#type: String,
    #[serde(default, rename = "propertyType", alias = "propertytype")]
    class: String,
    #[serde(default)]
    value: Json,
}

pub(super) struct Classes(BTreeMap<String, Vec<Member>>);

impl Classes {
    /// Of two projects that have a class, the one nearer to the map counts.
    pub fn read(reader: &mut Reader, map: &str) -> Self {
        let (files, mut classes) = (reader.assets.files, BTreeMap::new());
        let roots = Vec::from_iter(reader.assets.packs.roots(map));
        let root = |path: &str| roots.iter().position(|root| *root == paths::split(path).0);
        let is_project = |path: &&Name| {
            paths::has_ending(path, "tiled-project")
                && paths::under("content", path).and(root(path)).is_some()
        };
        let mut projects: Vec<_> = files.paths().filter(is_project).collect();
        projects.sort_by_key(|path| {
            let shared = path.split('/').zip(map.split('/')).take_while(|(a, b)| a == b).count();
            (root(path), Reverse(shared), path.split('/').count())
        });
        for path in projects {
            reader.assets.opened.insert(path.clone());
            let Some(text) = reader.report.text_of(files, path) else { continue };
            match serde_json::from_str::<Project>(&text) {
                Ok(project) => project.types.into_iter().for_each(|class| {
                    classes.entry(composed(&class.name).into_owned()).or_insert(class.members);
                }),
                Err(error) => {
                    let at =
                        text.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
                    let message = format!("this is not a Tiled project ({error}); save it again in Tiled");
                    reader.report.error(&Source::new(path.clone(), text).site(at..at), message);
                }
            }
        }
        Self(classes)
    }

    /// A table, or nil if the class has no members.
    pub fn defaults(&self, class: &str) -> Value {
        self.members(class, &Json::Null, 0, &mut limits::STATE_VALUES.clone())
    }

    /// `set` has those that differ from the class's own. Classes may hold one another, so `room` counts down.
    fn members(&self, class: &str, set: &Json, depth: usize, room: &mut usize) -> Value {
        let members =
            self.0.get(&*composed(class)).filter(|all| !all.is_empty() && depth < limits::DATA_DEPTH / 2);
        let Some(members) = members.filter(|members| members.len() <= *room) else { return Value::Nil };
        *room -= members.len();
        Value::table(members.iter().map(|Member { name, r#type, class, value }| {
            let own = set.get(name);
            let value = match (r#type.as_str(), own.unwrap_or(value)) {
                ("class", _) => {
                    let mut both = value.as_object().cloned().unwrap_or_default();
                    both.extend(own.and_then(Json::as_object).cloned().unwrap_or_default());
                    self.members(class, &both.into(), depth + 1, room)
                }
                ("color", Json::String(text)) => text.parse().map_or("".into(), super::properties::color),
                (_, value) => plain(value),
            };
            (name.as_str(), value)
        }))
    }
}

fn plain(json: &Json) -> Value {
    match json {
        Json::Null => Value::Nil,
        Json::Bool(flag) => (*flag).into(),
        Json::Number(number) => number.as_i64().map_or(number.as_f64().into(), Value::Int),
        Json::String(text) => text.as_str().into(),
        // An item of a list is a value with its type.
        Json::Array(items) => Value::list(items.iter().map(|item| plain(item.get("value").unwrap_or(item)))),
        Json::Object(members) => {
            Value::table(members.iter().map(|(name, member)| (name.as_str(), plain(member))))
        }
    }
}
