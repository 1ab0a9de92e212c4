//! TOML's syntax errors, told by their likely cause.

use std::ops::Range;

use super::index::GAME;
use super::node::{Field, Node};
use super::source::Site;
use super::{Diagnostic, Severity};
use crate::base::time;

/// The parser's complaint about `site`, improved where the cause can be seen.
pub(super) fn explain(site: &Site, message: &str) -> Diagnostic {
    let text = &site.source.text;
    let line = line_around(text, site.span.start);
    if let Some((at, c, cause)) = stray_character(&text[line.clone()]) {
        let at = line.start + at;
        return site.source.site(at..at + c.len_utf8()).diagnostic(Severity::Error, cause.into());
    }
    let hint = hint(&text[line.clone()], text.get(site.span.clone()).unwrap_or_default(), message);
    let above = text[..line.start].trim_end();
    let last = &above[line_around(above, above.len())];
    let left_open =
        last.contains('=') && !is_whole_pair(last) && !last.ends_with([',', '[', '{']) && !last.contains('#');
    let hint = hint.or_else(|| {
        left_open.then(|| format!("a bracket on line {} is not closed", site.source.line(above.len())))
    });
    site.diagnostic(Severity::Error, hint.map_or(message.into(), |hint| format!("{message}; {hint}")))
}

/// `heading` is that of a definition. `note` says more of why the two clash, or is empty.
pub(super) fn defined_twice(
    heading: Option<&str>,
    name: &str,
    first: &Site,
    again: &Site,
    note: &str,
) -> Diagnostic {
    let patch = heading.map(|heading| match heading {
        GAME => format!(", or change the first with `[patch.{GAME}]`"),
        _ => format!(", or change the first with `[patch.{heading}.{name}]`"),
    });
    let (place, patch) = (first.origin(), patch.unwrap_or_default());
    let message = format!("`{name}` is defined twice, first at {place}{note}; rename or delete one{patch}");
    again.diagnostic(Severity::Error, message).also(first.excerpt(), "first defined here")
}

/// The nearest `key` before `offset`, at any depth.
pub(super) fn last_before<'a>(node: &'a Node, key: &str, offset: usize) -> Option<&'a Field> {
    let own = node.field(key).filter(|field| field.key_span.start < offset);
    let inner = node.children().filter_map(|child| last_before(child, key, offset));
    inner.chain(own).max_by_key(|field| field.key_span.start)
}

pub(super) fn line_around(text: &str, offset: usize) -> Range<usize> {
    let offset = text.floor_char_boundary(offset);
    text[..offset].rfind('\n').map_or(0, |at| at + 1)
        ..text[offset..].find('\n').map_or(text.len(), |at| offset + at)
}

/// Whether a line is `key = value` with nothing left open, so that the next line starts afresh.
pub(super) fn is_whole_pair(line: &str) -> bool {
    let count = |marks: &[char]| line.matches(marks).count();
    line.contains('=')
        && count(&['[', '{']) == count(&[']', '}'])
        && count(&['"', '“', '”']).is_multiple_of(2)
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
    } else if line.starts_with("```") {
        "this line is a Markdown code fence; delete it".into()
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
    } else if matches!(value, "True" | "TRUE" | "yes" | "False" | "FALSE" | "no") {
        "write `true` or `false`".into()
    } else if message.contains("unquoted key") {
        "put the key in quotes".into()
    } else {
        return None;
    })
}
