//! The usual causes behind Lua's terse syntax errors.

use std::ops::Range;

use super::spans;

/// Habits from other languages, with Lua's way.
const HABITS: &[(&str, &str)] = &[
    ("!=", "Lua writes \"not equal\" as `~=`"),
    ("+=", "Lua has no `+=`; write `n = n + 1`"),
    ("-=", "Lua has no `-=`; write `n = n - 1`"),
    ("*=", "Lua has no `*=`; write `n = n * 2`"),
    ("/=", "Lua has no `/=`; write `n = n / 2`"),
    ("..=", "Lua has no `..=`; write `s = s .. more`"),
    ("++", "Lua has no `++`; write `n = n + 1`"),
    ("&&", "Lua writes `and`"),
    ("||", "Lua writes `or`"),
    ("!", "Lua writes `not`"),
    ("/*", "a comment starts with `--`"),
    ("//", "a comment starts with `--`"),
];

/// Narrows `line` to the place that `message` is about, and adds the likely fix.
pub(super) fn explain(text: &str, line: Range<usize>, message: String) -> (Range<usize>, String) {
    let Some((_, near)) = message.rsplit_once(" near ") else {
        let named = message
            .split(['`', '\''])
            .skip(1)
            .step_by(2)
            .find_map(|word| spans::word(text, line.clone(), word));
        return (named.unwrap_or(line), message);
    };
    let token = near.trim_matches('\'');
    let code = blank_strings_and_comments(&text[line.clone()]);
    let place = |at: usize, length: usize| line.start + at..line.start + at + length;
    let (span, hint) = if let Some((at, odd)) = code.char_indices().find(|(_, c)| !c.is_ascii()) {
        (place(at, odd.len_utf8()), Some(foreign(odd)))
    } else if let Some((at, habit, hint)) = HABITS
        .iter()
        .filter(|(habit, _)| *habit != "//" || token == "//")
        .find_map(|&(habit, hint)| Some((code.find(habit)?, habit, hint)))
    {
        (place(at, habit.len()), Some(hint.into()))
    } else {
        (
            spans::word(text, line.clone(), token).unwrap_or(line),
            general_hint(&message, token).map(String::from),
        )
    };
    (span, hint.map_or_else(|| message.clone(), |hint| format!("{message}; {hint}")))
}

fn foreign(odd: char) -> String {
    match odd {
        '\u{201c}' | '\u{201d}' | '\u{201e}' | '\u{2018}' | '\u{2019}' => {
            format!("{odd} is a curly quote; write a straight one, \" or '")
        }
        '\u{2013}' | '\u{2014}' | '\u{2212}' => format!("{odd} is a dash; write `-`, or `--` for a comment"),
        _ if odd.is_whitespace() || matches!(odd, '\u{200b}' | '\u{feff}') => {
            format!("U+{:04X} is a non-breaking or invisible space; retype it as an ordinary one", odd as u32)
        }
        _ => format!(
            "`{odd}` can stand only in a string or a comment; a name is made of a-z, A-Z, digits and `_`"
        ),
    }
}

fn general_hint(message: &str, token: &str) -> Option<&'static str> {
    Some(match token {
        "=" if message.starts_with("'then' expected") || message.starts_with("'do' expected") => {
            "to compare, write `==`"
        }
        _ if message.starts_with("'end' expected") => {
            "an `end` is missing; `else if` needs one more than `elseif`"
        }
        "end" if message.starts_with("<eof> expected") => "there is one `end` too many",
        _ if message.starts_with("unfinished string") => "the closing quote is missing",
        _ if message.starts_with("invalid escape") => "write `/` in a path, or `\\\\` for a backslash",
        _ if message.starts_with("malformed number") => "a duration with a unit goes in quotes, as in \"5s\"",
        "<eof>" => "the file ends in the middle of something",
        _ => return None,
    })
}

/// Keeps every other byte where it is.
fn blank_strings_and_comments(line: &str) -> String {
    let (mut code, mut quote, mut escaped) = (String::new(), None, false);
    for (at, c) in line.char_indices() {
        match quote {
            None if line[at..].starts_with("--") => break,
            None => {
                code.push(c);
                quote = matches!(c, '"' | '\'').then_some(c);
            }
            Some(open) => {
                code.push_str(&" ".repeat(c.len_utf8()));
                quote = (escaped || c != open).then_some(open);
                escaped = !escaped && c == '\\';
            }
        }
    }
    code
}
