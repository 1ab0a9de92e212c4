//! One TOML file, parsed as far as it can be.

use std::ops::Range;
use std::sync::Arc;

use toml::de::DeTable;

use super::node::{Field, Node};
use super::source::Source;
use super::{Diagnostic, Severity};
use crate::base::{Name, time};

/// After so many syntax errors the file is likely not TOML at all.
const MOST_SYNTAX_ERRORS: usize = 20;

#[derive(Debug)]
pub(super) struct Document {
    pub source: Arc<Source>,
    pub root: Node,
    pub errors: Vec<Diagnostic>,
    /// The definitions that hold a syntax error, as bytes from one's name to the next one's, in order.
    pub damaged: Vec<Range<usize>>,
}

impl Document {
    pub fn parse(file: Name, text: String) -> Self {
        let source = Source::new(file, text);
        let (table, errors) = DeTable::parse_recoverable(&source.text);
        let root = Node::from_toml_table(table.into_inner(), 0..0);
        let mut errors: Vec<_> =
            errors.iter().map(|error| (error.span().unwrap_or(0..0), error.message())).collect();
        errors.sort_by_key(|(span, _)| span.start);
        let mut document = Self { source: source.clone(), root, errors: Vec::new(), damaged: Vec::new() };
        if !errors.is_empty() {
            document.explain(&errors);
        }
        document
    }

    pub fn is_damaged(&self, offset: usize) -> bool {
        let after = self.damaged.partition_point(|part| part.end <= offset);
        self.damaged.get(after).is_some_and(|part| part.contains(&offset))
    }

    fn definitions(&self) -> impl Iterator<Item = &Field> {
        self.root.children().flat_map(Node::fields)
    }

    fn explain(&mut self, errors: &[(Range<usize>, &str)]) {
        let text = &self.source.text;
        let mut starts: Vec<usize> = self.definitions().map(|field| field.key_span.start).collect();
        starts.sort_unstable();
        // Where the parser has lost its way, its further complaints follow from the first.
        let mut quiet_until = 0;
        for (span, message) in errors {
            let next = starts.partition_point(|&start| start <= span.start);
            let part = next.checked_sub(1).map_or(0, |own| starts[own])
                ..starts.get(next).map_or(text.len() + 1, |&at| at);
            if self.damaged.last() != Some(&part) {
                self.damaged.push(part.clone());
            }
            if span.start < quiet_until || self.errors.len() >= MOST_SYNTAX_ERRORS {
                continue;
            }
            let line = line_around(text, span.start);
            let stands_alone = is_whole_pair(&text[line.clone()]) && !message.contains("duplicate");
            quiet_until = if stands_alone { line.end + 1 } else { part.end.max(line.end + 1) };
            self.errors.push(self.diagnose(span.clone(), line, message));
        }
    }

    fn diagnose(&self, span: Range<usize>, line: Range<usize>, message: &str) -> Diagnostic {
        let text = &self.source.text;
        let error = |span, message| self.source.site(span).diagnostic(Severity::Error, message);
        let typed = text.get(span.clone()).unwrap_or_default();
        if message.contains("duplicate key") {
            let key = typed.trim_matches(['"', '\'']);
            let is_header = text[line.clone()].trim_start().starts_with('[');
            let definition = self.definitions().find(|field| is_header && field.key == key);
            if let Some(first) = definition.or_else(|| last_before(&self.root, key, span.start)) {
                let first = self.source.site(first.key_span.clone());
                let message =
                    format!("`{key}` is defined twice, first at {}; rename or delete one", first.origin());
                return error(span, message).also(first.excerpt(), "first defined here");
            }
        }
        if let Some((at, c, cause)) = stray_character(&text[line.clone()]) {
            let at = line.start + at;
            return error(at..at + c.len_utf8(), cause.into());
        }
        match hint(&text[line], typed, message) {
            Some(hint) => error(span, format!("{message}; {hint}")),
            None => error(span, message.into()),
        }
    }
}

fn line_around(text: &str, offset: usize) -> Range<usize> {
    let offset = text.floor_char_boundary(offset);
    text[..offset].rfind('\n').map_or(0, |at| at + 1)
        ..text[offset..].find('\n').map_or(text.len(), |at| offset + at)
}

/// Whether a line is `key = value` with nothing left open, so that the next line starts afresh.
fn is_whole_pair(line: &str) -> bool {
    let count = |marks: &[char]| line.matches(marks).count();
    line.contains('=') && count(&['[', '{']) == count(&[']', '}']) && count(&['"']).is_multiple_of(2)
}

fn last_before<'a>(node: &'a Node, key: &str, offset: usize) -> Option<&'a Field> {
    let own = node.field(key).filter(|field| field.key_span.start < offset);
    let inner = node.children().filter_map(|child| last_before(child, key, offset));
    inner.chain(own).max_by_key(|field| field.key_span.start)
}

/// The first character outside strings and comments that a word processor or a web page put there.
fn stray_character(line: &str) -> Option<(usize, char, &'static str)> {
    let is_curly = |c| matches!(c, '“' | '”' | '„' | '‘' | '’' | '«' | '»');
    const CURLY: &str = "this is a curly quote, which TOML does not know; write a straight one: \"";
    let (mut open, mut curly_inside) = (None, None);
    for (at, c) in line.char_indices() {
        match (open, c) {
            (Some(quote), _) if c == quote => (open, curly_inside) = (None, None),
            (Some(_), _) if is_curly(c) => curly_inside = curly_inside.or(Some((at, c, CURLY))),
            (Some(_), _) => {}
            (None, '"' | '\'') => open = Some(c),
            (None, '#') => break,
            (None, _) if is_curly(c) => return Some((at, c, CURLY)),
            (None, '−' | '–' | '—') => {
                return Some((at, c, "this is a typographic dash; write a plain minus: -"));
            }
            (None, _) if !c.is_ascii() && (c.is_whitespace() || matches!(c, '\u{200b}' | '\u{feff}')) => {
                return Some((at, c, "this is a no-break or invisible space; write a plain space"));
            }
            _ => {}
        }
    }
    curly_inside
}

fn hint(line: &str, typed: &str, message: &str) -> Option<String> {
    let line = line.trim();
    let value =
        line.split_once('=').map_or("", |(_, value)| value.split('#').next().unwrap_or_default().trim());
    let all_digits = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
    Some(if ["<<<<<<<", "=======", ">>>>>>>"].iter().any(|marker| line.starts_with(marker)) {
        "this line marks a merge conflict; keep one side and delete the markers".into()
    } else if line.starts_with("--") || line.starts_with("//") || line.starts_with(';') {
        "a comment in TOML starts with `#`".into()
    } else if message.contains("escape") || (message.contains("unicode") && line.contains('\\')) {
        "in a path, write `/` or use single quotes".into()
    } else if value.split_once(',').is_some_and(|(whole, decimals)| all_digits(whole) && all_digits(decimals))
    {
        format!(
            "a comma in a number is ambiguous: write {} or {}",
            value.replace(',', "."),
            value.replace(',', "")
        )
    } else if value.ends_with(char::is_alphabetic) && time::parse(value).is_ok() {
        format!("a duration is written in quotes: \"{value}\"")
    } else if typed.strip_prefix('.').or(value.strip_prefix('.')).is_some_and(all_digits) {
        "write a 0 before the point".into()
    } else if line.starts_with('[') && !line.contains('=') && line.ends_with(']') {
        "a name with spaces or accents is written in quotes: [trap.\"my name\"]".into()
    } else if !line.contains('=') && line.contains(':') {
        "TOML has `=` between a key and its value".into()
    } else if message.contains("unquoted key") {
        "put the key in quotes".into()
    } else {
        return None;
    })
}
