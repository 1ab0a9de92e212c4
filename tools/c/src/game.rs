//! A game's life: starting, stepping, saving and reloading.

use std::mem::MaybeUninit;

use trapline::{Game, Setup, Watcher};

use crate::error::{Error, TraplineCode, guarded, items, out};
use crate::handles::{self, TraplineGame, TraplineProject, between_ticks};
use crate::project::TraplineSource;
use crate::text::TraplineText;

/// Begins a run. A null `level` is the project's first, and "" an empty floor without end.
#[unsafe(no_mangle)]
pub extern "C" fn trapline_game_new(
    project: TraplineProject,
    level: TraplineText,
    seed: u64,
    game: Option<&mut MaybeUninit<TraplineGame>>,
) -> TraplineCode {
    guarded(|| {
        let setup = match level.optional("level")? {
            None => Setup::new(),
            Some("") => Setup::empty(),
            Some(name) => Setup::new().level(name),
        };
        out(game, "game")?
            .write(handles::add_game(Game::new(&handles::project(project)?, setup.seed(seed))?));
        Ok(())
    })
}

/// Goes on from a save. Where the project has been edited since, the rules of a reload apply.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn trapline_game_load(
    project: TraplineProject,
    bytes: *const u8,
    size: usize,
    game: Option<&mut MaybeUninit<TraplineGame>>,
) -> TraplineCode {
    guarded(|| {
        // SAFETY: the caller has so many bytes there.
        let save = unsafe { items(bytes, size, "bytes") }?;
        out(game, "game")?.write(handles::add_game(Game::load(&handles::project(project)?, save)?));
        Ok(())
    })
}

/// Frees it, and all that its functions have given.
#[unsafe(no_mangle)]
pub extern "C" fn trapline_game_free(game: TraplineGame) -> TraplineCode {
    guarded(|| handles::free_game(game))
}

/// Takes up what `trapline_watch` has noticed, and runs one tick. There are 60 to a second.
#[unsafe(no_mangle)]
pub extern "C" fn trapline_step(game: TraplineGame) -> TraplineCode {
    between_ticks(game, |game, kept| {
        if let Some(files) = kept.watcher.as_ref().and_then(Watcher::poll) {
            // An event says how it went.
            game.reload(files).ok();
        }
        game.step();
        Ok(())
    })
}

/// The whole world and its content, as bytes that every later release reads.
#[unsafe(no_mangle)]
pub extern "C" fn trapline_save(
    game: TraplineGame,
    bytes: Option<&mut MaybeUninit<*const u8>>,
    size: Option<&mut MaybeUninit<usize>>,
) -> TraplineCode {
    between_ticks(game, |game, kept| {
        let (bytes, size) = (out(bytes, "bytes")?, out(size, "size")?);
        kept.save = game.save();
        bytes.write(kept.save.as_ptr());
        size.write(kept.save.len());
        Ok(())
    })
}

/// The same to a file, which is never left half written.
#[unsafe(no_mangle)]
pub extern "C" fn trapline_save_to(game: TraplineGame, path: TraplineText) -> TraplineCode {
    between_ticks(game, |game, _| Ok(game.save_to(path.read("path")?)?))
}

/// Swaps in new content and keeps the live world; or, on any error, changes nothing.
#[unsafe(no_mangle)]
pub extern "C" fn trapline_reload(game: TraplineGame, source: Option<&TraplineSource>) -> TraplineCode {
    between_ticks(game, |game, _| Ok(game.reload(source.ok_or_else(|| Error::null("source"))?.read()?)?))
}

/// From now on each edit in a project's folder is reloaded, with a "reloaded" or "reload_failed" event.
/// A null `folder` stops that.
#[unsafe(no_mangle)]
pub extern "C" fn trapline_watch(game: TraplineGame, folder: TraplineText) -> TraplineCode {
    between_ticks(game, |_, kept| {
        kept.watcher =
            folder.optional("folder")?.map(Watcher::new).transpose().map_err(trapline::Error::from)?;
        Ok(())
    })
}
