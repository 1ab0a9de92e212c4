//! The crate's own source, for the tests that read it.

use std::path::{Path, PathBuf};

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("src")
}

/// Every Rust file, from `src/` and with forward slashes.
pub fn paths() -> Vec<String> {
    let files = walkdir::WalkDir::new(root()).into_iter().map(|entry| entry.unwrap().into_path());
    let paths = files.map(|file| file.strip_prefix(root()).unwrap().to_str().unwrap().replace('\\', "/"));
    paths.filter(|path| path.ends_with(".rs")).collect()
}

pub fn tokens(path: &str) -> proc_macro2::TokenStream {
    std::fs::read_to_string(root().join(path)).unwrap().parse().unwrap()
}

pub fn items(path: &str) -> Vec<syn::Item> {
    syn::parse2::<syn::File>(tokens(path)).unwrap().items
}
