//! The files inside the binary.

use include_dir::{Dir, include_dir};
use trapline::Files;

static TEMPLATES: Dir = include_dir!("$CARGO_MANIFEST_DIR/tools/cli/templates");

/// The stock project, as `build.rs` gathered it.
pub fn stock() -> Files {
    static STOCK: Dir = include_dir!("$OUT_DIR/stock");
    files(&STOCK)
}

/// The files of one folder of `templates/`, by their paths within it.
pub fn template(name: &str) -> Files {
    TEMPLATES.get_dir(name).map(files).unwrap_or_default()
}

fn files(top: &Dir) -> Files {
    let mut files = Files::new();
    let mut folders = vec![top];
    while let Some(folder) = folders.pop() {
        folders.extend(folder.dirs());
        for file in folder.files() {
            let path = file.path().strip_prefix(top.path()).unwrap_or(file.path());
            files.insert(&path.to_string_lossy().replace('\\', "/"), file.contents());
        }
    }
    files
}
