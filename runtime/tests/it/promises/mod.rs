//! What later releases must keep. `tests/frozen/README.md` says how to add to it.

mod lua_api;
mod play;
mod rust_api;
mod rust_reader;
mod samples;
mod toml_keys;

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

fn frozen() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/frozen")
}

fn is_freezing() -> bool {
    std::env::var_os("TRAPLINE_FREEZE").is_some()
}

/// Holds today's lines against a frozen list, to which freezing adds but from which it never takes.
fn assert_kept(list: &str, today: &BTreeSet<String>) {
    let path = frozen().join(list);
    let promised: BTreeSet<String> = fs::read_to_string(&path).unwrap().lines().map(Into::into).collect();
    let text =
        |lines: &mut dyn Iterator<Item = &String>| lines.map(|line| format!("{line}\n")).collect::<String>();
    let (lost, new) = (text(&mut promised.difference(today)), text(&mut today.difference(&promised)));
    assert!(lost.is_empty(), "{list} promises what is gone or changed:\n{lost}\nNew:\n{new}");
    if is_freezing() {
        fs::write(path, text(&mut today.iter())).unwrap();
    } else {
        assert!(new.is_empty(), "to promise these for good, run this test with TRAPLINE_FREEZE=1:\n{new}");
    }
}
