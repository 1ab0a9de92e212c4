use std::borrow::Cow;

/// Makes a designer's text safe for a terminal: control characters other than line feeds and
/// tabs are written as escapes.
///
/// ```
/// assert_eq!(trapline::printable("red\x1b[31m"), "red\\u{1b}[31m");
/// ```
pub fn printable(text: &str) -> Cow<'_, str> {
    let acts = |c: char| c.is_control() && c != '\n' && c != '\t';
    if !text.contains(acts) {
        return text.into();
    }
    text.chars().map(|c| if acts(c) { c.escape_default().to_string() } else { c.to_string() }).collect()
}
