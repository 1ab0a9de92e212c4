//! `--set PATH=VALUE`: one TOML value, which the runtime lays on after all patches.

use std::fmt;

use anyhow::{Context, anyhow, bail, ensure};
use toml_edit::{Key, Value};
use trapline::{Files, Problems, Project, ProjectDir, Severity, Suite};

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
        ensure!(
            keys.len() > if keys[0] == "game" { 1 } else { 2 },
            "a path has a kind, a name and a key, as in `trap.venom.cooldown`"
        );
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

    /// As the runtime takes it.
    fn toml(&self) -> String {
        let keys: Vec<_> = self.keys.iter().map(|key| Key::new(key).to_string()).collect();
        format!("{} = {}", keys.join("."), self.value)
    }

    /// `params` take any key, so a misspelt one would load and then change nothing.
    fn refuse_unread_param(&self, project: &Project) -> anyhow::Result<()> {
        let Some(at) = self.keys.iter().skip(2).position(|key| key == "params").map(|at| at + 2) else {
            return Ok(());
        };
        let (Some(param), Ok(in_force)) = (self.keys.get(at + 1), project.explain(&self.keys[..2].join(".")))
        else {
            return Ok(());
        };
        let mut known = Vec::new();
        for info in in_force {
            let path = keys(&info.key).unwrap_or_default();
            match self.keys[2..=at].strip_prefix(&path[..]) {
                Some(rest) => known.extend(keys_at(&info.value, rest)),
                None => known.extend(path.strip_prefix(&self.keys[2..=at]).and_then(<[_]>::first).cloned()),
            }
        }
        let reads = |lua: &[u8]| {
            let lua = String::from_utf8_lossy(lua);
            lua.split(|c: char| !c.is_alphanumeric() && c != '_').any(|word| word == param)
        };
        if known.contains(param)
            || project.files().iter().any(|(path, lua)| path.ends_with(".lua") && reads(lua))
        {
            return Ok(());
        }
        let closest = known.iter().min_by_key(|word| strsim::osa_distance(param, word));
        let hint = closest.map(|word| format!("; the closest is `{word}`")).unwrap_or_default();
        bail!("`params` has no `{param}`, and no script reads one{hint}")
    }
}

impl fmt::Display for Setting {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}={}", self.path, self.text)
    }
}

#[derive(clap::Args, Default)]
pub struct Settings {
    /// Change one TOML value for this run only
    #[arg(long, value_name = "PATH=VALUE", value_parser = Setting::parse)]
    pub set: Vec<Setting>,
}

impl Settings {
    /// `dir` with these values changed, through every reload.
    pub fn lay_on(&self, dir: ProjectDir) -> anyhow::Result<ProjectDir> {
        if !self.set.is_empty() {
            self.lay_on_files(dir.read())?;
        }
        Ok(self.set.iter().fold(dir, |dir, setting| dir.set(&setting.toml())))
    }

    /// Files that do not load as they are tell nothing of the settings, and are left for the command to report.
    pub fn lay_on_files(&self, files: Files) -> anyhow::Result<Files> {
        let changed = with(&files, &self.set);
        if let Some(Ok(project)) = (!self.set.is_empty()).then(|| Project::load(files)) {
            vet(&self.set, &project, || project.reloaded(changed.clone()))?;
        }
        Ok(changed)
    }
}

/// The suite of `files` with these values changed. `unchanged` is their project.
pub fn suite_with(files: &Files, unchanged: &Project, settings: &[Setting]) -> anyhow::Result<Suite> {
    vet(settings, unchanged, || Suite::load(with(files, settings)))
}

fn with(files: &Files, settings: &[Setting]) -> Files {
    let mut files = files.clone();
    settings.iter().for_each(|setting| files.set(&setting.toml()));
    files
}

/// As the project loads `unchanged`, any error of `load` is put down to the settings.
fn vet<T>(
    settings: &[Setting],
    unchanged: &Project,
    load: impl FnOnce() -> Result<T, Problems>,
) -> anyhow::Result<T> {
    for (place, setting) in settings.iter().enumerate() {
        if settings[..place].iter().any(|earlier| earlier.keys == setting.keys) {
            return Err(wrong_call(format!("`{}` is set twice", setting.path)));
        }
        setting
            .refuse_unread_param(unchanged)
            .map_err(|error| wrong_call(format!("--set {setting}: {error}")))?;
    }
    load().map_err(|problems| {
        let settings: Vec<_> = settings.iter().map(|setting| format!("--set {setting}")).collect();
        let errors = problems.iter().filter(|problem| problem.severity == Severity::Error);
        let errors: Vec<_> = errors.map(|error| error.message.as_str()).collect();
        wrong_call(format!("{}: {}", settings.join(" "), errors.join("\n")))
    })
}

/// The keys of the table that `path` leads to in `value`.
fn keys_at(value: &trapline::Value, path: &[String]) -> Vec<String> {
    match (value, path) {
        (trapline::Value::Table(pairs), []) => {
            pairs.iter().filter_map(|(key, _)| Some(key.as_str()?.into())).collect()
        }
        (trapline::Value::List(items), [index, rest @ ..]) => index
            .parse()
            .ok()
            .and_then(|index: usize| items.get(index))
            .map_or(Vec::new(), |item| keys_at(item, rest)),
        (_, [key, rest @ ..]) => keys_at(value.get(key), rest),
        _ => Vec::new(),
    }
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
