//! Following one step of a list through an edit.

/// Steps on either side that are looked at, which bounds the work.
const REACH: usize = 1000;

/// Where step `at` of `old` is in `new`. A step is what it does, and how that is written.
///
/// The lists are lined up so that as many steps as can be are the same, or else at least do the same.
pub(crate) fn same_after_edit<A: PartialEq, B: PartialEq>(
    old: &[(A, B)],
    new: &[(A, B)],
    at: usize,
) -> Option<usize> {
    if old == new {
        return Some(at);
    }
    let likeness = |a: &(A, B), b: &(A, B)| u32::from(a.0 == b.0) * if a.1 == b.1 { 3 } else { 2 };
    // For each length of `new`, how well that much of it lines up with `old`.
    let scores = |old: &mut dyn Iterator<Item = &(A, B)>, new: &[&(A, B)]| {
        old.fold(vec![0; new.len() + 1], |above, step| {
            let mut row = vec![0; above.len()];
            (0..new.len())
                .for_each(|n| row[n + 1] = row[n].max(above[n + 1]).max(above[n] + likeness(step, new[n])));
            row
        })
    };
    let step = old.get(at)?;
    let before = scores(&mut old[at.saturating_sub(REACH)..at].iter(), &Vec::from_iter(new));
    let mut after = scores(&mut old[at + 1..].iter().take(REACH).rev(), &Vec::from_iter(new.iter().rev()));
    after.reverse();
    let without = (0..=new.len()).map(|n| before[n] + after[n]).max()?;
    let with = (0..new.len())
        .filter(|&n| likeness(step, &new[n]) > 0)
        .map(|n| (before[n] + likeness(step, &new[n]) + after[n + 1], n));
    let (score, n) = with.max_by_key(|&(score, n)| (score, std::cmp::Reverse(n.abs_diff(at))))?;
    (score >= without).then_some(n)
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_step_is_known_by_its_words_and_its_neighbours() {
        for (old, at, new, expected) in [
            ("a1 w2 b1", 1, "w1 a1 w2 b9", Some(2)),
            ("a1 w2 b1", 1, "a1 w3 b1", Some(1)),
            ("a1 w2 b1", 1, "w2 a1 w3 b1", Some(2)),
            ("a1 w1 b1 w1 c1", 3, "w1 a1 w1 b1 w1 c1 w1", Some(4)),
            ("a1 w1 b1 w1", 1, "a1 b1 w1", None),
            ("w1 w2", 0, "w2", None),
            ("w1", 0, "", None),
        ] {
            let steps =
                |text: &'static str| Vec::from_iter(text.split_whitespace().map(|step| step.split_at(1)));
            assert_eq!(super::same_after_edit(&steps(old), &steps(new), at), expected, "{old} -> {new}");
        }
    }
}
