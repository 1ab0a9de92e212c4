//! Reads values with their place in mind, and goes on after a mistake.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::Arc;

use super::assets::Assets;
use super::index::Known;
use super::keys::Key;
use super::labels::Notes;
use super::node::{Field, Node};
use super::report::Report;
use super::source::{Site, Source};
use super::{Named, SoundDef, TileDef};
use crate::base::{Name, Origin, Ticks, Value, limits, time, unknown};
use crate::vocabulary::{Class, Section, Span, Use, scalar};

/// Why a value could not be read.
pub(super) enum Fault {
    /// The cause, to be shown at the value under its key's name.
    Here(String),
    /// It has been reported, or follows from what has been.
    Told,
}

impl<T: Into<String>> From<T> for Fault {
    fn from(cause: T) -> Self {
        Self::Here(cause.into())
    }
}

pub(super) type Read<T> = Result<T, Fault>;

/// The placement keys of a `spawn` or `shoot`, which can be checked only once every thing is read.
pub(super) struct Pending {
    pub thing: Name,
    pub options: Node,
    pub source: Arc<Source>,
}

pub(super) struct Reader<'a> {
    pub known: &'a dyn Known,
    pub host_verbs: &'a [Name],
    /// The file being read.
    pub source: Arc<Source>,
    /// Who asked, when the values come from the running game and not from a file.
    pub caller: Option<&'a Origin>,
    pub assets: Assets<'a>,
    pub report: Report,
    pub labels: Notes,
    pub pending: Vec<Pending>,
    /// The things whose definitions have a mistake.
    pub invalid: BTreeSet<Name>,
    /// The sprites that have no image, and serve only to be extended.
    pub patterns: BTreeSet<Name>,
    /// The kinds of tile, once they have been read.
    pub tiles: Named<TileDef>,
    /// The same for sounds.
    pub sounds: Named<SoundDef>,
}

impl<'a> Reader<'a> {
    pub fn new(
        known: &'a dyn Known,
        host_verbs: &'a [Name],
        assets: Assets<'a>,
        caller: Option<&'a Origin>,
    ) -> Self {
        let source = Source::new(Name::default(), String::new());
        let (report, labels, pending, invalid, patterns, tiles, sounds) = Default::default();
        Self {
            known,
            host_verbs,
            source,
            caller,
            assets,
            report,
            labels,
            pending,
            invalid,
            patterns,
            tiles,
            sounds,
        }
    }

    pub fn site(&self, span: &Range<usize>) -> Site {
        self.source.site(span.clone())
    }

    pub fn origin(&self, span: &Range<usize>) -> Origin {
        self.caller.cloned().unwrap_or_else(|| self.site(span).origin())
    }

    pub fn error(&mut self, span: &Range<usize>, message: impl Into<String>) -> Fault {
        self.report.error(&self.site(span), message.into());
        Fault::Told
    }

    pub fn warn(&mut self, span: &Range<usize>, message: impl Into<String>) {
        if self.caller.is_none() {
            self.report.warn(&self.site(span), message.into());
        }
    }

    /// Takes rows of a key, whether it does nothing, and why; and warns of those that `table` sets.
    pub fn warn_of_idle_keys(&mut self, table: &Node, rows: &[(&str, bool, &str)]) {
        for (key, _, cause) in rows.iter().filter(|(_, is_idle, _)| *is_idle) {
            if let Some(field) = table.field(key) {
                self.warn(&field.key_span, format!("`{key}` does nothing {cause}"));
            }
        }
    }

    /// Reads `node`, reporting any fault as one of `key`.
    pub fn attempt<T>(
        &mut self,
        key: &str,
        node: &Node,
        read: impl FnOnce(&mut Self, &Node) -> Read<T>,
    ) -> Option<T> {
        match read(self, node) {
            Ok(value) => return Some(value),
            Err(Fault::Here(cause)) => drop(self.error(&node.span, format!("`{key}`: {cause}"))),
            Err(Fault::Told) => self.report.failures += 1,
        }
        None
    }

    /// Whether `read` met no mistake.
    pub fn has_no_errors(&mut self, read: impl FnOnce(&mut Self)) -> bool {
        let before = self.report.failures;
        read(self);
        self.report.failures == before
    }

    /// Lays each key of `table` on `target`. `others` are the keys that the caller reads itself.
    pub fn apply<T>(&mut self, keys: &[Key<T>], target: &mut T, table: &Node, others: &[&str]) {
        for field in table.fields().iter().filter(|field| !others.contains(&&*field.key)) {
            match keys.iter().find(|key| field.key == key.about.name) {
                Some(key) => drop(
                    self.attempt(&field.key, &field.node, |reader, node| (key.read)(target, node, reader)),
                ),
                None => self
                    .unknown_key(field, keys.iter().map(|key| key.about.name).chain(others.iter().copied())),
            }
        }
    }

    pub fn unknown_key<'k>(&mut self, field: &Field, known: impl Iterator<Item = &'k str>) {
        let known: Vec<_> = known.collect();
        let mut message = unknown("key", &field.key, known.iter().copied());
        if known.contains(&"effects") && Class::Toml.calls().any(|verb| field.key == verb.name) {
            message =
                format!("unknown key `{0}`; it is a verb, so write `effects = [{{ {0} = ... }}]`", field.key);
        } else if !message.contains("; ") && known.contains(&"params") {
            message += "; data for a script goes under `params`";
        }
        self.error(&field.key_span, message);
    }

    /// Each item of a list that can be read.
    pub fn list<T>(
        &mut self,
        key: &str,
        node: &Node,
        mut item: impl FnMut(&mut Self, &Node) -> Read<T>,
    ) -> Vec<T> {
        node.items().iter().filter_map(|node| self.attempt(key, node, &mut item)).collect()
    }

    /// Merges a table whose keys are the designer's own into `map`.
    pub fn merge<T>(
        &mut self,
        map: &mut BTreeMap<Name, T>,
        node: &Node,
        value: impl Fn(&Value) -> Result<T, String>,
    ) -> Read<()> {
        for field in table(node)? {
            let read = self.attempt(&field.key, &field.node, |_, node| Ok(value(&node.value())?));
            map.extend(read.map(|value| (field.key.clone(), value)));
        }
        Ok(())
    }

    /// The name of a definition.
    pub fn reference(&mut self, section: Section, node: &Node) -> Read<Name> {
        let name = scalar::name(&node.value())?;
        if section == Section::Sprite && self.patterns.contains(&name) {
            return Err(format!("the sprite `{name}` has no image; name one that extends it").into());
        }
        if self.known.has(section, &name) {
            return Ok(name);
        }
        if self.report.may_define(&name) {
            return Err(Fault::Told);
        }
        Err(self.error(&node.span, self.unknown_name(section, &name)))
    }

    pub fn unknown_name(&self, section: Section, name: &str) -> String {
        let noun = section.noun();
        let mut message = self.report.unknown(noun, name, self.known.names(section));
        let other = Section::ALL.into_iter().find(|&other| self.known.has(other, name));
        if let Some(other) = other.filter(|_| !message.ends_with('?')) {
            message = format!("unknown {noun} `{name}`; only the {} has that name", other.noun());
        } else if !message.contains("; ") {
            let heading = if section == Section::Thing { "trap" } else { noun };
            message += &format!("; define it in a table such as `[{heading}.{name}]`");
        }
        message
    }

    /// A tag, a signal or another name that has no definition, noted for the checks of the whole project.
    pub fn label(&mut self, how: Use, node: &Node) -> Read<Name> {
        let name = scalar::name(&node.value())?;
        self.note(how, &name, &node.span);
        Ok(name)
    }

    pub fn labels(&mut self, how: Use, node: &Node) -> Read<Vec<Name>> {
        scalar::names(&node.value())?;
        node.items().iter().map(|item| self.label(how, item)).collect()
    }

    pub fn note(&mut self, how: Use, name: &Name, span: &Range<usize>) {
        if self.caller.is_none() {
            self.labels.note(how, name, self.source.site(span.clone()));
        }
    }

    /// Notes the keys of a table as labels.
    pub fn note_keys(&mut self, how: Use, node: &Node) {
        node.fields().iter().for_each(|field| self.note(how, &field.key, &field.key_span));
    }

    /// Notes the keys of a table of `params` that is laid on a definition's.
    pub fn note_overrides(&mut self, section: Section, name: &Name, params: &Node) {
        if self.caller.is_none() {
            self.labels.params.note(section, name, params, &self.source);
        }
    }

    pub fn duration(&mut self, node: &Node) -> Read<Ticks> {
        self.needs_unit(node)?;
        Ok(scalar::duration(&node.value())?)
    }

    /// A duration of at least one tick.
    pub fn period(&mut self, node: &Node) -> Read<Ticks> {
        match self.duration(node)? {
            0 => Err("this cannot be 0; the shortest is \"1t\"".into()),
            ticks => Ok(ticks),
        }
    }

    pub fn span(&mut self, node: &Node) -> Read<Span> {
        node.items().iter().try_for_each(|end| self.needs_unit(end))?;
        Ok(scalar::span(&node.value())?)
    }

    fn needs_unit(&self, node: &Node) -> Read<()> {
        let bare = node.as_f64().is_some_and(|number| number > 0.0 && number.is_finite());
        if bare && self.caller.is_none() { Err(time::needs_unit(node.value()).into()) } else { Ok(()) }
    }

    /// Any value within the limits on `params` and `data`.
    pub fn data(&mut self, node: &Node) -> Read<Value> {
        let (mut level, mut values) = (vec![node], 0);
        for _ in 0..=limits::DATA_DEPTH {
            values += level.len();
            if values > limits::STATE_VALUES + 1 {
                return Err(
                    format!("this holds too much: the limit is {} values", limits::STATE_VALUES).into()
                );
            }
            let endless = level.iter().find(|node| node.as_f64().is_some_and(|n| !n.is_finite()));
            if let Some(node) = endless.filter(|_| self.caller.is_none()) {
                return Err(self.error(&node.span, "NaN and infinity are not allowed; write a finite number"));
            }
            level = level.into_iter().flat_map(Node::children).collect();
            if level.is_empty() {
                return Ok(node.value());
            }
        }
        Err(format!("this is nested too deeply: the limit is {} levels", limits::DATA_DEPTH).into())
    }

    /// A table of data.
    pub fn params(&mut self, node: &Node) -> Read<Value> {
        self.note_keys(Use::HasParam, node);
        if node.is_table() { self.data(node) } else { table(node).map(|_| empty_table()) }
    }
}

pub(super) fn table(node: &Node) -> Read<&[Field]> {
    node.as_table().ok_or_else(|| scalar::expected("a table such as `{ key = value }`", &node.value()).into())
}

pub(super) fn empty_table() -> Value {
    Value::Table(Arc::default())
}
