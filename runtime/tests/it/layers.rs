//! Imports point one way, and each large library is named in one place.

use std::collections::{BTreeMap, BTreeSet};

use proc_macro2::{TokenStream, TokenTree};
use quote::ToTokens;

use crate::source;

/// Each part of the crate, with the parts and the large libraries that it may name.
const MAY_NAME: [(&str, &[&str]); 13] = [
    ("base", &[]),
    ("disk", &[]),
    ("vocabulary", &["base"]),
    ("content", &["base", "vocabulary"]),
    ("save", &["base", "vocabulary", "content"]),
    ("watch", &["base", "content", "notify"]),
    ("physics", &["base", "content", "rapier2d"]),
    ("sim", &["base", "vocabulary", "content", "save", "physics", "hecs"]),
    ("scene", &["base", "vocabulary", "content", "sim"]),
    ("script", &["base", "vocabulary", "content", "save", "sim", "mlua"]),
    ("api", &["base", "disk", "vocabulary", "content", "save", "watch", "sim", "scene", "script"]),
    ("timeline", &["base", "vocabulary", "content", "save", "sim", "scene", "api"]),
    ("scenario", &["base", "content", "sim", "script", "api"]),
];
const LIBRARIES: [&str; 4] = ["hecs", "mlua", "notify", "rapier2d"];

#[test]
fn each_part_names_only_what_lies_below_it() {
    let homes = homes();
    let (allowed, mut seen) = (BTreeMap::from(MAY_NAME), BTreeSet::new());
    for path in source::paths().into_iter().filter(|path| path != "lib.rs") {
        let part = path.split(['/', '.']).next().unwrap();
        let depth = path.trim_end_matches("/mod.rs").split('/').count();
        for name in named(source::tokens(&path), depth) {
            let other = homes.get(&name).unwrap_or(&name).as_str();
            assert!(other == part || allowed[part].contains(&other), "{path} names `{name}`, of `{other}`");
            seen.insert(name);
        }
    }
    assert!(LIBRARIES.iter().chain(&["sim", "Game"]).all(|name| seen.contains(*name)), "the search is blind");
}

#[test]
fn the_world_runs_no_hook_and_no_rule_asks_for_a_kind() {
    let words = |path: &str| source::tokens(path).to_string();
    let paths = source::paths();
    let under = |folder: &'static str| paths.iter().filter(move |path| path.starts_with(folder));
    assert!(under("sim/world/").count() > 10 && under("sim/rules/").count() > 10);
    under("sim/world/").for_each(|path| assert!(!words(path).contains("Sim"), "{path} names `Sim`"));
    under("sim/").for_each(|path| assert!(!words(path).contains(" Kind ::"), "{path} tests `Kind`"));
}

/// The part that each export comes from.
fn homes() -> BTreeMap<String, String> {
    let mut homes = BTreeMap::new();
    for item in source::items("lib.rs") {
        if let syn::Item::Use(syn::ItemUse { tree: syn::UseTree::Path(path), .. }) = item {
            let names = heads(path.tree.to_token_stream().into_iter().next());
            homes.extend(names.into_iter().map(|name| (name, path.ident.to_string())));
        }
    }
    homes
}

/// The libraries that start a path, and what follows the crate's root in one. The root is `depth` modules up.
fn named(tokens: TokenStream, depth: usize) -> Vec<String> {
    let tokens: Vec<TokenTree> = tokens.into_iter().collect();
    let word = |at: usize| match tokens.get(at) {
        None | Some(TokenTree::Group(_)) => String::new(),
        Some(token) => token.to_string(),
    };
    let mut names = Vec::new();
    for (at, token) in tokens.iter().enumerate() {
        let starts_a_path = word(at + 1) == ":" && word(at + 2) == ":";
        if let TokenTree::Group(group) = token {
            names.extend(named(group.stream(), depth + usize::from(at >= 2 && word(at - 2) == "mod")));
        } else if starts_a_path && LIBRARIES.contains(&&*word(at)) {
            names.push(word(at));
        } else if starts_a_path && word(at) == "crate" {
            names.extend(heads(tokens.get(at + 3).cloned()));
        } else if starts_a_path && (0..depth).all(|step| word(at + 3 * step) == "super") {
            names.extend(heads(tokens.get(at + 3 * depth).cloned()));
        }
    }
    names
}

/// The `a` of `a`, or the `a` and `b` of `{a::x, b}`.
fn heads(token: Option<TokenTree>) -> Vec<String> {
    let Some(TokenTree::Group(group)) = token else { return token.iter().map(ToString::to_string).collect() };
    let tokens: Vec<String> = group.stream().into_iter().map(|token| token.to_string()).collect();
    tokens.split(|token| token == ",").filter_map(|path| path.first().cloned()).collect()
}
