//! The examples in the manual.
//!
//! Each `toml` or `lua` block starts with a comment that gives its path. If the repository has that
//! file, the block is an excerpt of it. The other blocks of a page together form a project.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use crate::harness::{Ended, Folder, REPOSITORY};

const SOURCES: &[&str] = &["toml", "lua"];

#[test]
fn the_examples_of_every_page_hold() {
    let root = Path::new(REPOSITORY);
    let mut pages: Vec<_> =
        fs::read_dir(root.join("docs")).unwrap().map(|entry| entry.unwrap().path()).collect();
    pages.retain(|path| path.extension().is_some_and(|extension| extension == "md"));
    pages.push(root.join("README.md"));
    let mut faults = String::new();
    let mut examples = 0;
    for path in pages {
        let page = fs::read_to_string(&path).unwrap();
        examples += blocks(&page, SOURCES).len();
        faults.extend(faults_of(&page).iter().map(|fault| format!("{}: {fault}\n", path.display())));
    }
    assert!(faults.is_empty(), "\n{faults}");
    assert!(examples > 0);
}

/// A `console` block is a command on the stock project, and all that it prints.
#[test]
fn the_sweeps_of_the_worked_example_print_what_it_shows() {
    let page = fs::read_to_string(Path::new(REPOSITORY).join("docs/balance.md")).unwrap();
    let (sessions, elsewhere) = (blocks(&page, &["console"]), Folder::empty());
    assert!(!sessions.is_empty());
    for (_, lines) in sessions {
        let arguments = lines[0].strip_prefix("$ trapline ").unwrap();
        let ended = Ended::from(elsewhere.command(arguments).args(["-C", REPOSITORY])).exits(0);
        assert_eq!(ended.out.lines().collect::<Vec<_>>(), lines[1..]);
    }
}

#[test]
fn the_hard_mode_passes_and_is_as_hard_as_the_manual_shows() {
    let page = fs::read_to_string(Path::new(REPOSITORY).join("docs/packs.md")).unwrap();
    let sessions = blocks(&page, &["console"]);
    assert_eq!(sessions.len(), 3);
    for (_, lines) in sessions {
        let ended = crate::harness::stock(lines[0].strip_prefix("$ trapline ").unwrap()).exits(0);
        assert_eq!((ended.out.lines().collect::<Vec<_>>(), &*ended.err), (lines[1..].into(), ""));
    }
}

#[test]
fn a_wrong_example_is_caught() {
    let content = "```toml\n# content/example.toml\n[trap.a]\n```\n";
    let scenario = |value| {
        format!("{content}```lua\n-- tests/example.lua\nscenario('a', function() assert({value}) end)\n```")
    };
    assert_eq!(faults_of(&scenario(true)), [""; 0]);
    for (page, fault) in [
        (&*scenario(false), "`test`"),
        ("```toml\n# content/example.toml\n[trap.a]\nsise = 1\n```", "`check`"),
        ("  ```lua\n  print(1)\n  ```", "path"),
        ("```toml\n# Cargo.toml\n[no.such.table]\n```", "excerpt"),
    ] {
        assert!(faults_of(page).concat().contains(fault), "{page}");
    }
}

fn faults_of(page: &str) -> Vec<String> {
    let mut faults = Vec::new();
    let mut own: BTreeMap<&str, String> = BTreeMap::new();
    for (number, lines) in blocks(page, SOURCES) {
        let comment = lines.first().and_then(|line| line.strip_prefix("# ").or(line.strip_prefix("-- ")));
        let Some(path) = comment.filter(|path| path.ends_with(".toml") || path.ends_with(".lua")) else {
            faults.push(format!("the block on line {number} does not start with its path"));
            continue;
        };
        let text = lines[1..].join("\n");
        match fs::read_to_string(Path::new(REPOSITORY).join(path)) {
            Ok(real) if real.replace("\r\n", "\n").contains(text.trim()) => {}
            Ok(_) => faults.push(format!("the block on line {number} is no excerpt of {path}")),
            Err(_) => *own.entry(path).or_default() += &(text + "\n"),
        }
    }
    if !own.is_empty() {
        let project = Folder::with(own.iter().map(|(path, text)| (*path, text.as_str())));
        let has_scenarios = own.keys().any(|path| path.starts_with("tests/"));
        for command in ["check"].into_iter().chain(has_scenarios.then_some("test")) {
            let ended = project.run(command);
            if ended.code != Some(0) {
                faults.push(format!("its examples fail `{command}`:\n{}{}", ended.out, ended.err));
            }
        }
    }
    faults
}

/// The line number and the lines of each block in one of `languages`.
fn blocks<'a>(page: &'a str, languages: &[&str]) -> Vec<(usize, Vec<&'a str>)> {
    let mut blocks = Vec::new();
    let mut lines = (1..).zip(page.lines());
    while let Some((number, line)) = lines.next() {
        let Some((indent, language)) = line.split_once("```").filter(|(indent, _)| indent.trim().is_empty())
        else {
            continue;
        };
        let inside = lines.by_ref().map(|(_, line)| line.strip_prefix(indent).unwrap_or(line));
        let inside = inside.take_while(|line| !line.starts_with("```")).collect();
        if languages.contains(&language.trim()) {
            blocks.push((number, inside));
        }
    }
    blocks
}
