//! `--set PATH=VALUE`: one TOML value, changed in memory.

use std::fmt;

use anyhow::{Context, anyhow, bail, ensure};
use toml_edit::{Item, Key, Value};
use trapline::{Files, Severity, Suite};

use crate::documents::Documents;
use crate::exit::wrong_call;

#[derive(Clone)]
pub struct Setting {
    /// As typed.
    pub path: String,
    text: String,
    keys: Vec<String>,
    value: Value,
}

impl Setting {
    /// Reads `PATH=VALUE`.
    pub fn parse(argument: &str) -> anyhow::Result<Self> {
        let [one] = Self::parse_list(argument)?
            .try_into()
            .map_err(|_| anyhow!("one value is wanted here; `trapline sweep` takes several"))?;
        Ok(one)
    }

    /// Reads `PATH=A,B,..` as one setting for each value.
    pub fn parse_list(argument: &str) -> anyhow::Result<Vec<Self>> {
        let path = split_outside_brackets(argument, '=')[0];
        let values = argument[path.len()..]
            .strip_prefix('=')
            .context("write PATH=VALUE, such as `trap.venom.params.duration=4s`")?;
        split_outside_brackets(values, ',')
            .into_iter()
            .map(|text| Self::new(path.trim(), text.trim()))
            .collect()
    }

    fn new(path: &str, text: &str) -> anyhow::Result<Self> {
        let keys = keys(path).with_context(|| format!("`{path}` is not a dotted TOML path"))?;
        ensure!(keys.len() > 2, "a path has a kind, a name and a key, as in `trap.venom.cooldown`");
        ensure!(!text.is_empty(), "a value is missing");
        let value = match text.parse::<Value>() {
            Err(error) if text.starts_with(['[', '{', '"', '\'']) => {
                bail!("`{text}` is not a TOML value: {}", error.message())
            }
            // The shell has taken the quotes off "4s".
            Ok(Value::Datetime(_)) | Err(_) => text.into(),
            Ok(value) => value,
        };
        Ok(Self { path: path.into(), text: text.into(), keys, value })
    }

    /// The value, without the quotes round a string.
    pub fn label(&self) -> String {
        self.value.as_str().unwrap_or(&self.text).into()
    }

    pub fn json(&self) -> serde_json::Value {
        json(&self.value)
    }

    fn apply(&self, documents: &mut Documents, files: &mut Files) -> anyhow::Result<()> {
        let (kind, name, keys) = (&self.keys[0], &self.keys[1], &self.keys[2..]);
        let Some((file, _)) = documents.definition(kind, name) else {
            let known = documents.names().map(|(kind, name)| format!("{kind}.{name}"));
            bail!("the project has no [{kind}.{name}]{}", hint(&format!("{kind}.{name}"), known));
        };
        let file = file.to_owned();
        let lineage: Vec<Item> = documents.lineage(kind, name).cloned().collect();
        refuse_unread_param(keys, &lineage, files)?;

        let document = documents.document_mut(&file).expect("it has the definition");
        let mut item = &mut document[kind.as_str()][name.as_str()];
        for (depth, key) in keys.iter().enumerate() {
            let reached = self.keys[..depth + 2].join(".");
            // Tables merge with those of `extends`, but a list must be taken over whole.
            if item.is_none()
                && let Some(mut list) =
                    written(&lineage, &keys[..depth]).filter(|item| length(item).is_some()).cloned()
            {
                list.make_value();
                *item = list;
            }
            item = match (length(item), key.parse::<usize>()) {
                (Some(length), Ok(index)) if index < length => &mut item[index],
                (Some(0), _) => bail!("`{reached}` is an empty list"),
                (Some(length), _) => {
                    bail!("`{reached}` is a list, so `{key}` must be a number from 0 to {}", length - 1)
                }
                (None, Ok(_)) if item.is_none() => bail!("there is no list `{reached}`"),
                (None, _) if item.is_none() || item.is_table_like() => &mut item[key.as_str()],
                (None, _) => bail!("`{reached}` is a single value, so it has no `{key}`"),
            };
        }
        ensure!(!item.is_table() || self.value.is_inline_table(), "that is a table; name one of its keys");
        *item = match (&*item, self.value.clone()) {
            (Item::Table(_), Value::InlineTable(table)) => Item::Table(table.into_table()),
            (_, value) => Item::Value(value),
        };
        files.insert(&file, document.to_string());
        Ok(())
    }
}

impl fmt::Display for Setting {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}={}", self.path, self.text)
    }
}

/// The suite with these values changed. `files` must load as they are: any error is put down to the settings.
pub fn suite_with(files: &Files, settings: &[Setting]) -> anyhow::Result<Suite> {
    let (mut files, mut documents) = (files.clone(), Documents::parse(files));
    for (place, setting) in settings.iter().enumerate() {
        if settings[..place].iter().any(|earlier| earlier.keys == setting.keys) {
            return Err(wrong_call(format!("`{}` is set twice", setting.path)));
        }
        setting
            .apply(&mut documents, &mut files)
            .map_err(|error| wrong_call(format!("--set {setting}: {error}")))?;
    }
    Suite::load(files).map_err(|problems| {
        let settings: Vec<_> = settings.iter().map(|setting| format!("--set {setting}")).collect();
        let errors = problems.iter().filter(|problem| problem.severity == Severity::Error);
        let errors: Vec<_> = errors.map(|error| error.message.as_str()).collect();
        wrong_call(format!("{}: {}", settings.join(" "), errors.join("\n")))
    })
}

/// `params` take any key, so a misspelt one would load and then change nothing.
fn refuse_unread_param(keys: &[String], lineage: &[Item], files: &Files) -> anyhow::Result<()> {
    let Some(at) = keys.iter().position(|key| key == "params") else { return Ok(()) };
    let Some(param) = keys.get(at + 1) else { return Ok(()) };
    let reads = |lua: &[u8]| {
        let lua = String::from_utf8_lossy(lua);
        lua.split(|c: char| !c.is_alphanumeric() && c != '_').any(|word| word == param)
    };
    if written(lineage, &keys[..at + 2]).is_some()
        || files.iter().any(|(path, bytes)| path.ends_with(".lua") && reads(bytes))
    {
        return Ok(());
    }
    let tables = lineage.iter().filter_map(|item| descend(item, &keys[..=at])?.as_table_like());
    let known = tables.flat_map(|table| table.iter().map(|(key, _)| key.to_owned()));
    bail!("`params` has no `{param}`, and no script reads one{}", hint(param, known))
}

fn hint(typed: &str, known: impl Iterator<Item = String>) -> String {
    let closest = known.min_by_key(|word| strsim::osa_distance(typed, word));
    closest.map(|word| format!("; the closest is `{word}`")).unwrap_or_default()
}

fn written<'a>(lineage: &'a [Item], keys: &[String]) -> Option<&'a Item> {
    lineage.iter().find_map(|item| descend(item, keys))
}

fn descend<'a>(item: &'a Item, keys: &[String]) -> Option<&'a Item> {
    keys.iter().try_fold(item, |item, key| item.get(key).or_else(|| item.get(key.parse::<usize>().ok()?)))
}

fn length(list: &Item) -> Option<usize> {
    list.as_array().map(|array| array.len()).or_else(|| Some(list.as_array_of_tables()?.len()))
}

/// `effects[0].damage` and `effects.0.damage` give the same keys.
fn keys(path: &str) -> Option<Vec<String>> {
    let mut keys = Vec::new();
    for part in split_outside_brackets(path, '.') {
        let (mut key, mut indexes) = (part.trim(), Vec::new());
        while let Some((front, index)) = key.strip_suffix(']').and_then(|rest| rest.rsplit_once('[')) {
            indexes.push(index.trim().to_owned());
            key = front;
        }
        // The shell may have taken the quotes off a name such as "fire pit".
        let bare = !key.is_empty() && !key.starts_with(['"', '\'']);
        keys.push(if bare { key.to_owned() } else { key.parse::<Key>().ok()?.get().to_owned() });
        keys.extend(indexes.into_iter().rev());
    }
    Some(keys)
}

/// Splits at each `separator` that is in neither brackets nor quotes.
fn split_outside_brackets(text: &str, separator: char) -> Vec<&str> {
    let (mut depth, mut quote, mut escaped, mut in_word) = (0_usize, None, false, false);
    text.split(|c: char| {
        match (quote, c) {
            (Some(_), _) if escaped => escaped = false,
            (Some('"'), '\\') => escaped = true,
            (Some(open), _) => quote = (c != open).then_some(open),
            (None, '"' | '\'') if !in_word => quote = Some(c),
            (None, '[' | '{') => depth += 1,
            (None, ']' | '}') => depth = depth.saturating_sub(1),
            _ => {}
        }
        in_word = c.is_alphanumeric();
        c == separator && quote.is_none() && depth == 0
    })
    .collect()
}

fn json(value: &Value) -> serde_json::Value {
    match value {
        Value::String(text) => text.value().as_str().into(),
        Value::Integer(number) => (*number.value()).into(),
        Value::Float(number) => (*number.value()).into(),
        Value::Boolean(flag) => (*flag.value()).into(),
        Value::Datetime(time) => time.value().to_string().into(),
        Value::Array(items) => items.iter().map(json).collect(),
        Value::InlineTable(table) => table.iter().map(|(key, value)| (key, json(value))).collect(),
    }
}
