//! One TOML file, parsed as far as it can be.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use toml::de::DeTable;

use super::index::PATCH;
use super::node::{FromToml, Node};
use super::source::Source;
use super::{Diagnostic, syntax};
use crate::base::Name;

/// After so many syntax errors the file is likely not TOML at all.
const MOST_SYNTAX_ERRORS: usize = 50;

#[derive(Debug)]
pub(super) struct Document {
    pub source: Arc<Source>,
    pub root: Node,
    pub errors: Vec<Diagnostic>,
    /// The parts that hold a syntax error, in order. Of each, `root` has at most the heading.
    pub damaged: Vec<Range<usize>>,
}

/// What the parser made of some text: the tree, and its complaints in order.
struct Parsed {
    root: Node,
    errors: Vec<(Range<usize>, String)>,
}

impl Parsed {
    fn new(text: &str) -> Self {
        let (table, errors) = DeTable::parse_recoverable(text);
        let mut errors: Vec<_> =
            errors.iter().map(|error| (error.span().unwrap_or(0..0), error.message().to_owned())).collect();
        errors.sort_by_key(|(span, _)| span.start);
        Self { root: FromToml::default().table(table.get_ref(), 0..0), errors }
    }
}

impl Document {
    pub fn parse(file: Name, text: String) -> Self {
        let source = Source::new(file, text);
        let whole = Parsed::new(&source.text);
        let mut document = Self { source, root: whole.root, errors: Vec::new(), damaged: Vec::new() };
        if !whole.errors.is_empty() {
            let rest = Parsed::new(&document.without_damage());
            // These lie between definitions, so none can be trusted.
            if !rest.errors.is_empty() {
                document.explain(&rest, 0);
                document.damaged = Vec::from_iter(Some(0..document.source.text.len()));
            }
            document.root = rest.root;
        }
        document
    }

    pub fn is_damaged(&self, offset: usize) -> bool {
        let after = self.damaged.partition_point(|part| part.end <= offset);
        self.damaged.get(after).is_some_and(|part| part.contains(&offset))
    }

    /// Parses each definition alone, so that a bracket left open in one hides nothing in the next.
    /// Returns the text with the faulty ones blanked.
    fn without_damage(&mut self) -> String {
        let source = self.source.clone();
        let (mut mended, mut headings) = (String::new(), BTreeMap::new());
        for part in parts(&source.text) {
            let text = &source.text[part.clone()];
            let mut heading =
                text.split_inclusive('\n').next().filter(|line| is_heading(line)).unwrap_or_default();
            let (alone, parsed) = (Parsed::new(heading), Parsed::new(text));
            let mut is_valid = parsed.errors.is_empty();
            self.explain(&parsed, part.start);
            let keys: Vec<_> =
                std::iter::successors(alone.root.fields().first(), |key| key.node.fields().first()).collect();
            if !alone.errors.is_empty() {
                heading = "";
            } else if let Some(name) = keys.last() {
                let here = source.site(shifted(&name.key_span, part.start));
                let path = Vec::from_iter(keys.iter().map(|key| key.key.clone()));
                let first = headings.entry(path).or_insert_with(|| here.clone());
                if first.span != here.span {
                    let kind = Some(keys[0].key.as_str()).filter(|&kind| keys.len() == 2 && kind != PATCH);
                    self.add(|| syntax::defined_twice(kind, &name.key, first, &here, ""));
                    (is_valid, heading) = (false, "");
                }
            }
            let kept = if is_valid { text } else { heading };
            mended += kept;
            mended.extend(text[kept.len()..].bytes().map(|byte| if byte == b'\n' { '\n' } else { ' ' }));
            self.damaged.extend((!is_valid).then_some(part));
        }
        mended
    }

    /// Tells the errors of the text that starts at `offset`.
    fn explain(&mut self, parsed: &Parsed, offset: usize) {
        let source = self.source.clone();
        let mut quiet_until = 0;
        for (span, message) in &parsed.errors {
            let site = source.site(shifted(span, offset));
            if site.span.start < quiet_until || self.errors.len() == MOST_SYNTAX_ERRORS {
                continue;
            }
            let key = source.text.get(site.span.clone()).unwrap_or_default().trim_matches(['"', '\'']);
            let first = syntax::last_before(&parsed.root, key, span.start)
                .filter(|_| message.contains("duplicate key"));
            self.add(|| match first {
                Some(first) => syntax::defined_twice(
                    None,
                    key,
                    &source.site(shifted(&first.key_span, offset)),
                    &site,
                    "",
                ),
                None => syntax::explain(&site, message),
            });
            // Where the parser has lost its way, its further complaints follow from the first.
            let line = syntax::line_around(&source.text, site.span.start);
            quiet_until =
                if syntax::is_whole_pair(&source.text[line.clone()]) { line.end + 1 } else { usize::MAX };
        }
    }

    fn add(&mut self, error: impl FnOnce() -> Diagnostic) {
        self.errors.extend((self.errors.len() < MOST_SYNTAX_ERRORS).then(error));
    }
}

fn shifted(span: &Range<usize>, by: usize) -> Range<usize> {
    span.start + by..span.end + by
}

/// The text, cut before each heading.
fn parts(text: &str) -> Vec<Range<usize>> {
    let mut parts = Vec::<Range<usize>>::new();
    for line in text.split_inclusive('\n') {
        let start = parts.last().map_or(0, |part| part.end);
        match parts.last_mut().filter(|_| !is_heading(line)) {
            Some(part) => part.end += line.len(),
            None => parts.push(start..start + line.len()),
        }
    }
    parts
}

/// Whether a line starts like `[trap.NAME]`, and not like a table inside a definition or a row of a list.
fn is_heading(line: &str) -> bool {
    let Some(inside) = line.trim_start().strip_prefix('[') else { return false };
    let path = inside.split(']').next().unwrap_or_default().trim_start();
    let dots: usize = path.split(['"', '\'']).step_by(2).map(|unquoted| unquoted.matches('.').count()).sum();
    path.starts_with(|c: char| c.is_ascii_alphabetic()) && dots <= 1 + usize::from(path.starts_with("patch."))
}
