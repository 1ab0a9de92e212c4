//! Copies the stock project to where `include_dir!` takes it from, without editor litter and Rust tests.

use std::error::Error;
use std::path::PathBuf;
use std::{env, fs};

use walkdir::{DirEntry, WalkDir};

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=tools/cli/templates");
    let stock = PathBuf::from(env::var("OUT_DIR")?).join("stock");
    if stock.exists() {
        fs::remove_dir_all(&stock)?;
    }
    for folder in ["content", "scripts", "tests"] {
        println!("cargo::rerun-if-changed={folder}");
        for entry in WalkDir::new(folder).into_iter().filter_entry(belongs) {
            let entry = entry?;
            let copy = stock.join(entry.path());
            if entry.file_type().is_dir() {
                fs::create_dir_all(copy)?;
            } else {
                fs::copy(entry.path(), copy)?;
            }
        }
    }
    Ok(())
}

fn belongs(entry: &DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy();
    !name.starts_with(['.', '#']) && !name.ends_with('~') && !entry.path().starts_with("tests/e2e")
}
