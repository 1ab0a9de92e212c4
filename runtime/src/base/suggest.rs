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

/// How one name may have come of mistyping another, surest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Slip {
    /// `Gold`, `glod` or `golld`, which nobody means beside `gold`.
    Sure,
    /// A letter more or less, or another in a long word.
    Likely,
    /// Another letter in a short word, as in `wood` and `wool`.
    Possible,
}

/// A stricter test than [`did_you_mean`], for names that may both be meant.
/// Those of a series, such as `door1` and `door2` or `key_a` and `key_b`, are no slips.
pub(crate) fn slip(one: &str, other: &str) -> Option<Slip> {
    if one.len().abs_diff(other.len()) > 4 || one.len() > LONGEST_COMPARED {
        return None;
    }
    let letters = |name: &str| name.to_lowercase().chars().filter(|c| c.is_alphabetic()).collect::<Vec<_>>();
    let (mut short, mut long) = (letters(one), letters(other));
    if short == long {
        let digits = |name| str::chars(name).filter(|c| c.is_numeric());
        return (one != other && short.len() > 1 && digits(one).eq(digits(other))).then_some(Slip::Sure);
    }
    if short.len() > long.len() {
        std::mem::swap(&mut short, &mut long);
    }
    let stem = |name| str::split(name, ['_', '-', ' ', '.']).filter(|part| part.chars().count() > 1);
    if long.len() < 3 || stem(one).eq(stem(other)) {
        return None;
    }
    let at = short.iter().zip(&long).take_while(|(a, b)| a == b).count();
    match (&short[at..], &long[at..]) {
        ([a, b, rest @ ..], [c, d, same @ ..]) if (a, b, rest) == (d, c, same) => Some(Slip::Sure),
        // Another first letter makes another word: `lock` and `block`, `gold` and `cold`.
        _ if long.len() < 4 || (at == 0 && long.len() < 7) => None,
        (rest, [more, same @ ..]) if rest == same => {
            Some(if long[..at].last() == Some(more) { Slip::Sure } else { Slip::Likely })
        }
        ([_, rest @ ..], [_, same @ ..]) if rest == same && at > 0 => {
            Some(if long.len() < 6 { Slip::Possible } else { Slip::Likely })
        }
        _ => None,
    }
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
