//! `write_file` and its kin. The command's tests try them on a disk that is full.

use std::fs;
use std::io::ErrorKind;

use tempfile::TempDir;
use trapline::{write_file, write_new_file};

#[test]
fn a_file_is_replaced_whole_and_nothing_is_left_beside_it() {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("a");
    write_new_file(&path, "a long first text").unwrap();
    let reader = fs::File::open(&path).unwrap();
    write_file(&path, "second").unwrap();
    assert_eq!(write_new_file(&path, "third").unwrap_err().kind(), ErrorKind::AlreadyExists);
    assert_eq!(fs::read_to_string(&path).unwrap(), "second");
    assert_eq!(std::io::read_to_string(reader).unwrap(), "a long first text", "it was written in place");
    assert_eq!(write_file(folder.path().join("no/a"), "").unwrap_err().kind(), ErrorKind::NotFound);
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[test]
#[cfg(unix)]
fn links_are_followed_even_to_a_file_that_is_not_there_yet() {
    use std::os::unix::fs::symlink;
    let folder = TempDir::new().unwrap();
    let at = |path: &str| folder.path().join(path);
    fs::create_dir(at("deep")).unwrap();
    symlink("deep/second", at("first")).unwrap();
    symlink("../real", at("deep/second")).unwrap();
    assert_eq!(trapline::real_path(at("first")).unwrap(), folder.path().canonicalize().unwrap().join("real"));

    write_new_file(at("first"), "new").unwrap();
    assert_eq!(fs::read_to_string(at("real")).unwrap(), "new");
    write_file(at("first"), "newer").unwrap();
    assert_eq!(fs::read_to_string(at("real")).unwrap(), "newer");
    assert!(at("first").is_symlink() && at("deep/second").is_symlink());

    symlink("knot", at("knot")).unwrap();
    assert!(write_file(at("knot"), "").is_err() && write_new_file(at("knot"), "").is_err());
    assert!(at("knot").is_symlink());
}

#[test]
#[cfg(unix)]
fn permissions_stay_and_a_new_file_gets_the_usual_ones() {
    use std::os::unix::fs::PermissionsExt;
    let folder = TempDir::new().unwrap();
    let (ours, usual) = (folder.path().join("ours"), folder.path().join("usual"));
    let mode = |path| fs::metadata(path).unwrap().permissions().mode() & 0o777;
    write_file(&ours, "").unwrap();
    fs::write(&usual, "").unwrap();
    assert_eq!(mode(&ours), mode(&usual));

    fs::set_permissions(&ours, fs::Permissions::from_mode(0o750)).unwrap();
    write_file(&ours, "kept").unwrap();
    assert_eq!(mode(&ours), 0o750);

    // Root may write to a read-only file, and nobody else.
    for path in [&ours, &usual] {
        fs::set_permissions(path, fs::Permissions::from_mode(0o444)).unwrap();
    }
    assert_eq!(write_file(&ours, "").is_ok(), fs::write(&usual, "").is_ok());
}
