//! C holds numbers rather than pointers, so that one which has been freed is an error and not a crash.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::ffi::CString;
use std::ptr::NonNull;
use std::rc::Rc;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use trapline::{Game, Image, Project, Sound, Watcher};

use crate::draw::TraplineDraw;
use crate::error::{Error, Result, TraplineCode, guarded};
use crate::events::TraplineEvent;
use crate::text::Lent;
use crate::things::TraplineThing;

/// Loaded content. Any thread may use it. It is never 0.
pub type TraplineProject = u32;
/// A running world. Only the thread that made it may use it. It is never 0.
pub type TraplineGame = u32;

static LAST: AtomicU32 = AtomicU32::new(0);
static PROJECTS: Mutex<BTreeMap<TraplineProject, Project>> = Mutex::new(BTreeMap::new());

thread_local! {
    static GAMES: RefCell<BTreeMap<TraplineGame, Rc<Entry>>> = RefCell::default();
}

struct Entry {
    held: RefCell<(Held, Kept)>,
    /// Still set after a panic, which may have left a tick half done.
    is_in_call: Cell<bool>,
}

enum Held {
    Own(Box<Game>),
    /// For the time of a callback.
    Borrowed(NonNull<Game>),
}

/// What lives beside a game: above all, each function's last result.
#[derive(Default)]
pub struct Kept {
    pub watcher: Option<Watcher>,
    pub events: Lent<TraplineEvent, Sound>,
    pub things: Lent<TraplineThing>,
    pub thing: Lent<TraplineThing>,
    pub scene: Lent<TraplineDraw, Arc<Image>>,
    pub overlay: Lent<TraplineDraw, Arc<Image>>,
    pub music: Option<Sound>,
    pub description: CString,
    pub save: Vec<u8>,
}

fn fresh() -> u32 {
    LAST.fetch_add(1, Ordering::Relaxed).wrapping_add(1)
}

fn stale(what: &str, handle: u32) -> Error {
    Error(TraplineCode::Stale, format!("{handle} is not {what}, or has been freed"))
}

fn projects() -> MutexGuard<'static, BTreeMap<TraplineProject, Project>> {
    PROJECTS.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn add_project(project: Project) -> TraplineProject {
    let handle = fresh();
    projects().insert(handle, project);
    handle
}

pub fn project(handle: TraplineProject) -> Result<Project> {
    projects().get(&handle).cloned().ok_or_else(|| stale("a project", handle))
}

pub fn free_project(handle: TraplineProject) -> Result {
    projects().remove(&handle).map(drop).ok_or_else(|| stale("a project", handle))
}

fn add(held: Held) -> TraplineGame {
    // Callbacks take a number each, so the count does come round.
    let is_free = |handle: &u32| *handle != 0 && GAMES.with_borrow(|games| !games.contains_key(handle));
    let handle = std::iter::repeat_with(fresh).find(is_free).unwrap_or_default();
    let entry = Entry { held: RefCell::new((held, Kept::default())), is_in_call: Cell::new(false) };
    GAMES.with_borrow_mut(|games| games.insert(handle, Rc::new(entry)));
    handle
}

pub fn add_game(game: Game) -> TraplineGame {
    add(Held::Own(Box::new(game)))
}

/// One that is in a call lasts until that returns.
pub fn free_game(handle: TraplineGame) -> Result {
    let entry = GAMES.with_borrow_mut(|games| games.remove(&handle));
    entry.map(drop).ok_or_else(|| stale("a game of this thread", handle))
}

/// Gives `game` a handle for as long as `body`, which must not panic, runs.
pub fn lend<T>(game: &mut Game, body: impl FnOnce(TraplineGame) -> T) -> T {
    let handle = add(Held::Borrowed(game.into()));
    let result = body(handle);
    free_game(handle).ok();
    result
}

/// The body of a function that a callback may call too.
pub fn with_game(handle: TraplineGame, body: impl FnOnce(&mut Game, &mut Kept) -> Result) -> TraplineCode {
    enter(handle, |held, kept| match held {
        Held::Own(game) => body(game, kept),
        // SAFETY: the entry is there only while `lend` holds the borrow, and its `RefCell` lets in one call at a time.
        Held::Borrowed(game) => body(unsafe { game.as_mut() }, kept),
    })
}

/// The body of one that it may not.
pub fn between_ticks(
    handle: TraplineGame,
    body: impl FnOnce(&mut Game, &mut Kept) -> Result,
) -> TraplineCode {
    enter(handle, |held, kept| match held {
        Held::Own(game) => body(game, kept),
        Held::Borrowed(_) => {
            Err(Error(TraplineCode::Busy, "a callback can only read the game and act on it".into()))
        }
    })
}

fn enter(handle: TraplineGame, body: impl FnOnce(&mut Held, &mut Kept) -> Result) -> TraplineCode {
    guarded(|| {
        let entry = GAMES.with_borrow(|games| games.get(&handle).cloned());
        let entry = entry.ok_or_else(|| stale("a game of this thread", handle))?;
        let busy =
            |_| Error(TraplineCode::Busy, "within a callback, use the handle that it was given".into());
        let (held, kept) = &mut *entry.held.try_borrow_mut().map_err(busy)?;
        if entry.is_in_call.replace(true) {
            return Err(Error(
                TraplineCode::Panic,
                "this game has had a fault; free it, and load a save".into(),
            ));
        }
        let result = body(held, kept);
        entry.is_in_call.set(false);
        result
    })
}

#[cfg(test)]
mod tests {
    use trapline::{Files, Setup};

    use super::*;

    #[test]
    fn a_panic_is_a_code_and_ends_only_that_game() {
        let project = Project::load(Files::from_iter([("content/a.toml", "[actor.player]")])).unwrap();
        let [broken, other] = [(); 2].map(|()| add_game(Game::new(&project, Setup::empty()).unwrap()));
        assert_eq!(with_game(broken, |_, _| panic!("on purpose")), TraplineCode::Panic);
        assert!(crate::error::trapline_error().read("it").unwrap().ends_with("on purpose"));
        assert_eq!(with_game(broken, |_, _| Ok(())), TraplineCode::Panic);
        assert_eq!(with_game(other, |_, _| Ok(())), TraplineCode::Ok);
        let elsewhere = std::thread::spawn(move || with_game(other, |_, _| Ok(())));
        assert_eq!(elsewhere.join().unwrap(), TraplineCode::Stale);
        free_game(broken).unwrap();
    }
}
