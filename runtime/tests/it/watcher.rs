//! Every way of saving gives one change, with the right files.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::time::Duration;

use tempfile::TempDir;
use trapline::{Files, Watcher};

const PATIENCE: Duration = Duration::from_secs(20);
/// Longer than the watcher ever waits for quiet.
const SILENCE: Duration = Duration::from_millis(350);

struct Folder {
    around: TempDir,
    root: PathBuf,
    watcher: Watcher,
}

fn write(path: &Path, text: &str) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, text).unwrap();
}

impl Folder {
    fn new() -> Self {
        let around = TempDir::new().unwrap();
        let root = around.path().join("my game");
        write(&root.join("content/a.toml"), "[trap.a]");
        write(&root.join("scripts/a.lua"), "-- old");
        Self { watcher: Watcher::new(&root).unwrap(), around, root }
    }

    fn at(&self, path: &str) -> PathBuf {
        self.root.join(path)
    }

    fn write(&self, path: &str, text: &str) {
        write(&self.at(path), text);
    }

    fn rename(&self, from: &str, to: &str) {
        fs::rename(self.at(from), self.at(to)).unwrap();
    }

    /// The very next change has `text` at `path`.
    #[track_caller]
    fn gives(&self, path: &str, text: &str) {
        let files = self.watcher.wait(PATIENCE).expect("no change was seen");
        assert_eq!(files.get(path).map(String::from_utf8_lossy).as_deref(), Some(text));
    }

    /// For work of many steps, between which a busy machine may pause for any time.
    #[track_caller]
    fn catches_up(&self) {
        let now = Files::read(&self.root);
        while self.watcher.wait(PATIENCE).expect("no change was seen") != now {}
    }

    #[track_caller]
    fn is_silent(&self) {
        assert_eq!(self.watcher.wait(SILENCE), None);
    }

    #[track_caller]
    fn still_watches(&self, path: &str) {
        self.is_silent();
        self.write(path, "-- later");
        self.gives(path, "-- later");
    }
}

fn one_save_is_one_change(save: impl Fn(&Folder)) {
    let folder = Folder::new();
    save(&folder);
    folder.gives("scripts/a.lua", "-- new");
    folder.still_watches("scripts/a.lua");
}

#[test]
fn in_place() {
    one_save_is_one_change(|folder| {
        fs::OpenOptions::new()
            .write(true)
            .open(folder.at("scripts/a.lua"))
            .unwrap()
            .write_all(b"-- new")
            .unwrap();
    });
}

#[test]
fn truncate_then_write_slowly() {
    one_save_is_one_change(|folder| {
        let mut file = fs::File::create(folder.at("scripts/a.lua")).unwrap();
        std::thread::sleep(Duration::from_millis(50));
        file.write_all(b"-- new").unwrap();
    });
}

#[test]
fn write_then_rename() {
    one_save_is_one_change(|folder| {
        folder.write("scripts/a.lua.tmp", "-- new");
        folder.rename("scripts/a.lua.tmp", "scripts/a.lua");
    });
}

#[test]
fn as_vim_does() {
    one_save_is_one_change(|folder| {
        folder.write("scripts/.a.lua.swp", "swap");
        folder.write("scripts/4913", "");
        fs::remove_file(folder.at("scripts/4913")).unwrap();
        folder.rename("scripts/a.lua", "scripts/a.lua~");
        folder.write("scripts/a.lua", "-- new");
        fs::remove_file(folder.at("scripts/a.lua~")).unwrap();
    });
}

#[test]
#[cfg(unix)]
fn as_emacs_does() {
    one_save_is_one_change(|folder| {
        std::os::unix::fs::symlink("me@desk.1234", folder.at("scripts/.#a.lua")).unwrap();
        folder.write("scripts/#a.lua#", "-- unsaved");
        folder.is_silent();
        folder.rename("scripts/a.lua", "scripts/a.lua~");
        folder.write("scripts/a.lua", "-- new");
        fs::remove_file(folder.at("scripts/.#a.lua")).unwrap();
    });
}

#[test]
fn a_replaced_folder() {
    one_save_is_one_change(|folder| {
        folder.write("fresh/a.lua", "-- new");
        folder.rename("scripts", "stale");
        folder.rename("fresh", "scripts");
    });
}

#[test]
fn a_folder_deleted_and_made_again() {
    one_save_is_one_change(|folder| {
        fs::remove_dir_all(folder.at("scripts")).unwrap();
        folder.write("scripts/a.lua", "-- new");
    });
}

#[test]
fn a_replaced_project() {
    one_save_is_one_change(|folder| {
        folder.write("../fresh/content/a.toml", "[trap.a]");
        folder.write("../fresh/scripts/a.lua", "-- new");
        fs::rename(&folder.root, folder.around.path().join("stale")).unwrap();
        fs::rename(folder.around.path().join("fresh"), &folder.root).unwrap();
    });
}

#[test]
fn delete_and_restore() {
    let folder = Folder::new();
    for gone in [folder.at("content"), folder.root.clone()] {
        fs::remove_dir_all(gone).unwrap();
        folder.catches_up();
        folder.write("content/a.toml", "[trap.b]");
        folder.catches_up();
        folder.still_watches("content/a.toml");
    }
}

#[test]
fn a_new_folder_and_then_a_renamed_one() {
    let folder = Folder::new();
    folder.write("scripts/lib/deep/m.lua", "return 1");
    folder.catches_up();
    folder.still_watches("scripts/lib/deep/m.lua");
    folder.write("scripts/lib/deep/m.lua", "return 2");
    folder.rename("scripts/lib", "scripts/shared");
    folder.catches_up();
    folder.still_watches("scripts/shared/deep/m.lua");
}

#[test]
fn a_checkout_of_200_files() {
    let folder = Folder::new();
    (0..200).for_each(|n| folder.write(&format!("content/part {}/{n}.toml", n % 7), "[trap.x]"));
    folder.catches_up();
    folder.still_watches("content/part 3/3.toml");
}

#[test]
fn images_and_maps() {
    let folder = Folder::new();
    for path in ["content/a.png", "content/a.tmx", "content/a.tsx", "content/a.tx", "content/B.TOML"] {
        folder.write(path, "new");
        folder.catches_up();
    }
}

#[test]
#[cfg(unix)]
fn linked_folders_and_files() {
    use std::os::unix::fs::symlink;
    let folder = Folder::new();
    folder.write("../outside/lib/m.lua", "return 1");
    folder.write("../single/b.lua", "return 2");
    symlink("../../outside/lib", folder.at("scripts/lib")).unwrap();
    symlink("../../single/b.lua", folder.at("scripts/b.lua")).unwrap();
    symlink("..", folder.at("scripts/lib/up")).unwrap();
    symlink(".", folder.at("scripts/here")).unwrap();
    symlink("knot", folder.at("scripts/knot")).unwrap();
    folder.catches_up();
    let paths: Vec<_> = Files::read(&folder.root).iter().map(|(path, _)| path.to_owned()).collect();
    assert_eq!(paths, ["content/a.toml", "scripts/a.lua", "scripts/b.lua", "scripts/lib/m.lua"]);

    folder.write("../single/b.tmp", "return 3");
    folder.rename("../single/b.tmp", "../single/b.lua");
    folder.gives("scripts/b.lua", "return 3");
    fs::remove_dir_all(folder.at("../outside")).unwrap();
    folder.catches_up();
    folder.write("../outside/lib/m.lua", "return 4");
    folder.catches_up();
    folder.still_watches("scripts/lib/m.lua");
}

#[test]
fn a_save_that_gives_no_event() {
    // A write through a hard link is reported to the link's folder only.
    let folder = Folder::new();
    let link = folder.around.path().join("elsewhere/a.lua");
    fs::create_dir(link.parent().unwrap()).unwrap();
    fs::hard_link(folder.at("scripts/a.lua"), &link).unwrap();
    folder.is_silent();
    write(&link, "-- new");
    folder.gives("scripts/a.lua", "-- new");

    // With the same size and time, as on a mount with a coarse clock.
    let time = fs::metadata(&link).unwrap().modified().unwrap();
    write(&link, "-- two");
    fs::File::options().write(true).open(&link).unwrap().set_modified(time).unwrap();
    folder.gives("scripts/a.lua", "-- two");
    folder.still_watches("scripts/a.lua");
}

#[test]
fn reading_and_other_files_change_nothing() {
    let folder = Folder::new();
    Files::read(&folder.root);
    folder.write("scripts/a.lua", "-- old");
    for path in ["target/x.toml", ".git/index", "tests/a.lua", "content/notes.md", "content/.hidden/a.toml"] {
        folder.write(path, "x");
    }
    folder.still_watches("scripts/a.lua");
}

#[test]
fn scenarios_are_watched_on_request_but_not_another_projects() {
    let mut folder = Folder::new();
    folder.write("tests/other/content/a.toml", "");
    folder.write("tests/other/tests/a.lua", "");
    folder.watcher = Watcher::with_tests(&folder.root).unwrap();
    let (woken, wakes) = mpsc::channel();
    folder.watcher.on_change(move || woken.send(()).unwrap_or_default());
    folder.write("tests/a.tmp", "-- new");
    folder.rename("tests/a.tmp", "tests/a.lua");
    wakes.recv_timeout(PATIENCE).unwrap();
    let files = folder.watcher.poll().unwrap();
    assert_eq!(
        files.iter().map(|(path, _)| path).collect::<Vec<_>>(),
        ["content/a.toml", "scripts/a.lua", "tests/a.lua"]
    );
    assert_eq!(folder.watcher.poll(), None);
}

#[test]
fn a_missing_folder_cannot_be_watched() {
    let around = TempDir::new().unwrap();
    assert!(Watcher::new(around.path().join("nowhere")).unwrap_err().to_string().contains("nowhere"));
}
