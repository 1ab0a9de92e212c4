use std::collections::BTreeSet;
use std::sync::LazyLock;

use trapline::*;

use super::rust_reader::{api, exports, is_in_a_word};

static API: LazyLock<BTreeSet<String>> = LazyLock::new(api);

#[test]
fn the_rust_api_is_kept() {
    super::assert_kept("rust-api.txt", &API);
}

/// So no type of mlua, hecs, rapier or any other crate is in it, serde's two traits aside.
#[test]
fn the_rust_api_names_only_its_own_types_and_the_standard_ones() {
    let standard = "Add AddAssign Arc AsRef B Borrow Clone Copy Debug Default Deref Deserialize Display Div Duration \
        Eq Error Fn FnMut From FromIterator Hash I Into IntoIter IntoIterator Item Iter Iterator K Mul Neg Option Ord \
        Output P PartialEq PartialOrd Path PathBuf RangeInclusive Result Self Send Serialize String Sub SubAssign Sync \
        T Target V Vec Cow";
    let known: BTreeSet<String> = standard.split_whitespace().map(Into::into).chain(exports()).collect();
    for line in API.iter() {
        // A variant's or a constant's own name follows the first `::`.
        let types =
            line.split_once("::").map_or(line.as_str(), |(_, rest)| rest.trim_start_matches(is_in_a_word));
        let types = types.split(" => ").next().unwrap();
        let mut words = types.split(|c| !is_in_a_word(c)).filter(|word| word.starts_with(char::is_uppercase));
        let is_known = |word: &str| known.contains(word) || !word.contains(char::is_lowercase);
        assert!(words.all(is_known), "{line}");
        // Another crate's `Value` or `Error` has a known name, and gives itself away by its path.
        let mut paths = line.split(|c| !is_in_a_word(c) && c != ':').filter_map(|path| path.split_once("::"));
        let is_ours = |root: &str| !root.starts_with(char::is_lowercase) || ["std", "limits"].contains(&root);
        assert!(paths.all(|(root, _)| is_ours(root)), "{line}");
    }
}

/// What the source does not show.
const _: () = {
    const fn crosses_threads<T: Send + Sync>() {}
    crosses_threads::<(Project, Files, Extensions, Problems, Error, Setup, Action, Event, Value, Scene)>();
    crosses_threads::<(Snapshot, Recording, Redo, Suite, Scenario, Outcome, Watcher, StatusInfo, StatInfo)>();
};
