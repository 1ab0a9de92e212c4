//! Lua gives only lines; a diagnostic wants bytes.

use std::ops::Range;

pub(super) struct Lines<'a> {
    text: &'a str,
    starts: Vec<usize>,
}

impl<'a> Lines<'a> {
    pub fn new(text: &'a str) -> Self {
        let text = text.trim_end();
        Self { text, starts: [0].into_iter().chain(text.match_indices('\n').map(|(at, _)| at + 1)).collect() }
    }

    /// A line without its indentation. One past the end is the last that holds anything.
    pub fn span(&self, line: u32) -> Range<usize> {
        let start = self.starts[(line as usize).clamp(1, self.starts.len()) - 1];
        let whole = self.text[start..].lines().next().unwrap_or_default();
        let code = whole.trim_start_matches([' ', '\t']);
        start + whole.len() - code.len()..start + whole.len()
    }
}

/// The first place in `within` where `word` is not part of a longer name.
pub(super) fn word(text: &str, within: Range<usize>, word: &str) -> Option<Range<usize>> {
    let in_name = |c: char| c.is_ascii_alphanumeric() || c == '_';
    let mut places = text[within.clone()]
        .match_indices(word)
        .map(|(at, _)| within.start + at..within.start + at + word.len());
    places.find(|place| {
        let joined_before = word.starts_with(in_name) && text[..place.start].ends_with(in_name);
        let joined_after = word.ends_with(in_name) && text[place.end..].starts_with(in_name);
        !(place.is_empty() || joined_before || joined_after)
    })
}
