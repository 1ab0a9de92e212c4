//! The "did you mean" of every message.

const LONGEST_COMPARED: usize = 100;
const MOST_LISTED: usize = 8;

/// The known word that `typed` most likely stands for.
pub(crate) fn did_you_mean<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    if typed.len() > LONGEST_COMPARED {
        return None;
    }
    let typed = typed.to_lowercase();
    let allowed = (typed.chars().count() / 3).max(1);
    known
        .into_iter()
        .filter(|word| word.len().abs_diff(typed.len()) <= 4 * allowed)
        .map(|word| (strsim::osa_distance(&typed, &word.to_lowercase()), word))
        .filter(|&(distance, _)| distance <= allowed)
        .min()
        .map(|(_, word)| word)
}

/// "unknown status `ghots`; did you mean `ghost`?", or the few known names where none is close.
pub(crate) fn unknown<'a>(what: &str, typed: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    listing(MOST_LISTED, what, typed, known.into_iter().collect())
}

/// As [`unknown`], for a set of the runtime's own words, which is listed however long it is.
pub(crate) fn unknown_of_all<'a>(
    what: &str,
    typed: &str,
    known: impl IntoIterator<Item = &'a str>,
) -> String {
    listing(usize::MAX, what, typed, known.into_iter().collect())
}

fn listing(most: usize, what: &str, typed: &str, known: Vec<&str>) -> String {
    let hint = match did_you_mean(typed, known.iter().copied()) {
        Some(word) if word.to_lowercase() == typed.to_lowercase() => {
            format!("; upper and lower case differ: did you mean `{word}`?")
        }
        Some(word) => format!("; did you mean `{word}`?"),
        None if (1..=most).contains(&known.len()) => format!("; expected `{}`", known.join("`, `")),
        None => String::new(),
    };
    format!("unknown {what} `{typed}`{hint}")
}
