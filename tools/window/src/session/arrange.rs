//! Placing, moving and deleting things and painting tiles by hand, and writing that into the level.

use trapline::{Action, Files, Game, Project, Rect, Setup, ThingId, Value, Vec2};

use super::edits::Change;
use super::folder::Folder;
use super::level_file::{Ground, rewrite, same};
use super::run::Run;

impl Run {
    /// How the level in play differs from its file.
    pub fn changes(&self) -> Vec<Change> {
        self.edits.changes(self.game().tick(), self.game().level())
    }

    pub fn place(&mut self, name: &str, at: Vec2) -> Result<(), String> {
        self.spawn(name, at).map(|change| self.note(change, None))
    }

    fn spawn(&mut self, name: &str, at: Vec2) -> Result<Change, String> {
        self.take_over();
        let newest = self.game().things().map(|thing| thing.id()).max();
        self.act(Action::Spawn { name: name.into(), at, options: Value::Nil })
            .map_err(|error| error.to_string())?;
        // Its `on_spawn` may have spawned more, or removed it.
        let thing = self.game().things().filter(|thing| Some(thing.id()) > newest && thing.name() == name);
        let thing = thing.map(|thing| thing.id()).min();
        let thing = thing.unwrap_or_else(|| self.edits.spare_id());
        Ok(Change { thing, name: name.into(), from: None, to: Some(at), paints: false })
    }

    /// Paints the tile whose centre is `at`.
    pub fn paint(&mut self, name: &str, at: Vec2) -> Result<(), String> {
        let is_on_map = |map: Rect| (0.0..map.max.x).contains(&at.x) && (0.0..map.max.y).contains(&at.y);
        if self.game().tile_name_at(at) == name || !self.game().bounds().is_some_and(is_on_map) {
            return Ok(());
        }
        self.set_tile(name, at)?;
        let change = Change {
            thing: self.edits.spare_id(),
            name: name.into(),
            from: None,
            to: Some(at),
            paints: true,
        };
        let under = self.edits.under(self.game().level(), &change);
        self.note(change, under);
        Ok(())
    }

    pub(super) fn set_tile(&mut self, name: &str, at: Vec2) -> Result<(), String> {
        let [column, row] = [at.x, at.y].map(|part| (part / self.game().tile_size()).floor() as i64);
        self.act(Action::SetTile { column, row, name: name.into() }).map_err(|error| error.to_string())
    }

    /// Moves a thing, or with nowhere to go deletes it. An error may only mean that this cannot be saved.
    pub fn shift(&mut self, thing: ThingId, to: Option<Vec2>) -> Result<(), String> {
        self.relocate(thing, to).map(|change| self.note(change, None))
    }

    pub(super) fn relocate(&mut self, thing: ThingId, to: Option<Vec2>) -> Result<Change, String> {
        self.take_over();
        let found = self.game().thing(thing).ok_or("That thing is gone")?;
        let (name, home) = (found.name().to_string(), self.edits.home(&found));
        let action = to.map_or(Action::Remove { thing }, |to| Action::Teleport { thing, to });
        self.act(action).map_err(|error| error.to_string())?;
        let from = home.map_err(|why| format!("This change to `{name}` lasts for this run only: {why}"))?;
        Ok(Change { thing, name, from, to, paints: false })
    }

    fn note(&mut self, change: Change, replaces: Option<ThingId>) {
        let game = self.timeline.game();
        self.edits.push(game.tick(), game.level(), change, replaces);
    }

    fn cancel(&mut self, change: &Change) {
        self.note(Change { to: change.from, ..change.clone() }, None);
    }

    /// Rearms everything. What comes back does so as the designer has arranged it.
    pub fn rearm(&mut self) -> Result<(), String> {
        let undone = self.undone();
        self.act(Action::RearmAll).map_err(|error| error.to_string())?;
        self.repeat(undone)
    }

    /// Arranges a level that has just begun as the designer left it.
    pub fn repeat_changes(&mut self) -> Result<(), String> {
        self.repeat(self.undone())
    }

    /// The level's changes whose things are not in the world.
    fn undone(&self) -> Vec<Change> {
        let mut undone = self.changes();
        undone.retain(|change| self.game().thing(change.thing).is_none());
        undone
    }

    pub(super) fn repeat(&mut self, changes: Vec<Change>) -> Result<(), String> {
        let repeat = |old: Change| {
            let new = match (old.from, old.to) {
                (_, Some(to)) if old.paints => match self.set_tile(&old.name, to) {
                    Ok(()) if self.game().tile_name_at(to) == old.name.as_str() => return Ok(()),
                    painted => painted.and(Err("the map no longer reaches there".into())),
                },
                (None, Some(to)) => self.spawn(&old.name, to),
                (from, to) => match from.and_then(|from| self.unchanged(&old.name, from)) {
                    Some(thing) => self.relocate(thing, to),
                    // Its thing is only missing from this run.
                    None if self.can_write(&old) => return Ok(()),
                    None => Err("the level no longer places it there".into()),
                },
            };
            self.cancel(&old);
            let new = new.map_err(|why| format!("Dropped the unsaved change to `{}`: {why}", old.name))?;
            self.note(new, Some(old.thing));
            Ok(())
        };
        changes.into_iter().map(repeat).fold(Ok(()), Result::and)
    }

    fn can_write(&self, change: &Change) -> bool {
        let (game, project) = (self.game(), self.game().project());
        game.level().is_some_and(|level| {
            let file = project.level_origin(level).and_then(|origin| project.files().get(&origin.file));
            let text = String::from_utf8_lossy(file.unwrap_or_default());
            rewrite(&text, level, &Ground::of(project, game.tile_size()), std::slice::from_ref(change))
                .is_ok()
        })
    }

    /// Finds the things of the level's changes in a loaded world, which must stay as it was saved.
    pub fn recognise_changes(&mut self) {
        for old in self.undone().into_iter().filter(|change| !change.paints) {
            let by_hand = |to: Vec2| {
                let things = self.game().things().filter(|thing| thing.name() == old.name.as_str());
                let there = things.filter(|thing| thing.placement().is_none() && same(thing.position(), to));
                there.map(|thing| thing.id()).filter(|&thing| !self.edits.has(thing)).min()
            };
            let found = match old.from {
                Some(from) => self.unchanged(&old.name, from),
                None => old.to.and_then(by_hand),
            };
            if let Some(thing) = found {
                self.cancel(&old);
                self.note(Change { thing, ..old }, Some(old.thing));
            }
        }
    }

    /// A thing that the level places at `at`, and that has no change yet.
    pub(super) fn unchanged(&self, name: &str, at: Vec2) -> Option<ThingId> {
        self.placed(name, at).filter(|&thing| !self.edits.has(thing)).min()
    }

    fn placed(&self, name: &str, at: Vec2) -> impl Iterator<Item = ThingId> {
        let things = self.game().things().filter(move |thing| thing.name() == name);
        things
            .filter(move |thing| thing.placement().is_some_and(|placed| same(placed.at, at)))
            .map(|thing| thing.id())
    }

    /// Writes the changes into `level`'s file and reloads. `files` is what is on disk now.
    pub fn save_to_level(
        &mut self,
        level: &str,
        changes: &[Change],
        folder: &Folder,
        files: &Files,
        project: &Project,
    ) -> Result<String, String> {
        let broken = |_| "The level is not saved: mend the project's errors first".to_owned();
        let project = project.reloaded(files.clone()).map_err(broken)?;
        let file = project.level_origin(level).ok_or(format!("The level `{level}` is gone"))?.file.clone();
        let text = String::from_utf8_lossy(files.get(&file).unwrap_or_default());

        let refused = |why: String| format!("Cannot save to {file}: {why}");
        let in_play = self.game().level() == Some(level);
        let tile_size = match in_play {
            true => self.game().tile_size(),
            false => Game::new(&project, Setup::new().level(level))
                .map_err(|error| refused(error.to_string()))?
                .tile_size(),
        };
        let ground = Ground::of(&project, tile_size);
        let keys = project.explain(&format!("level.{level}")).unwrap_or_default();
        let patch = keys.iter().filter_map(|key| key.origin.as_ref()).find(|origin| origin.file != file);
        let hint = patch.map(|origin| format!("; what a patch places is changed there, as at {origin}"));
        let rewritten = rewrite(&text, level, &ground, changes)
            .map_err(|why| refused(why + &hint.unwrap_or_default()))?;
        let holding = |text: &str| {
            let mut files = files.clone();
            files.insert(&file, text);
            files
        };
        let after =
            project.reloaded(holding(&rewritten)).map_err(|problems| refused(problems.to_string()))?;
        if rewritten != text {
            check_patches(&project, &after, level, &file).map_err(refused)?;
        }
        folder.replace(&file, &rewritten)?;

        // A reload pairs placements of one name by where they are, so it would take a thing that has left
        // a spot for its like that has come there, or near there. Emptying the spots first tells them apart.
        let mut emptied = rewritten.clone();
        let has_left = |name| changes.iter().any(|change| change.name == name && change.from.is_some());
        for change in
            changes.iter().filter(|change| in_play && !change.paints && has_left(change.name.clone()))
        {
            for spot in [change.from, change.to].into_iter().flatten() {
                let deletion = [Change { from: Some(spot), to: None, ..change.clone() }];
                while let Ok(less) = rewrite(&emptied, level, &ground, &deletion) {
                    emptied = less;
                }
            }
        }
        if emptied != rewritten {
            self.reload(holding(&emptied)).map_err(|problems| problems.to_string())?;
        }
        self.reload(holding(&rewritten)).map_err(|problems| problems.to_string())?;
        let lineages: Vec<_> = changes.iter().flat_map(|change| self.edits.lineage(change)).collect();
        self.settle(&lineages);
        Ok(format!("Saved {} of `{level}` to {file}", super::count(changes.len(), "change")))
    }

    /// Takes away the hand-placed things that the reload has brought the level's own copy of.
    pub(super) fn settle(&mut self, changes: &[Change]) {
        self.edits.forget(changes);
        for change in changes {
            self.saved.push((self.game().tick(), change.clone()));
            let there = self.game().thing(change.thing).is_some_and(|thing| thing.name() == *change.name);
            let Some(to) = change.to.filter(|_| there) else { continue };
            if self.placed(&change.name, to).any(|copy| copy == change.thing) {
                continue;
            }
            if self.placed(&change.name, to).next().is_some() {
                // Removing a thing that is there cannot fail.
                self.act(Action::Remove { thing: change.thing }).ok();
            } else {
                // A reload adds no player, so this one stands for the placement from now on.
                self.note(Change { from: Some(to), ..change.clone() }, None);
            }
        }
    }
}

/// Refuses a change to the level's own `file` that a patch would hide, or that was made on a patch's map.
fn check_patches(before: &Project, after: &Project, level: &str, file: &str) -> Result<(), String> {
    let [before, after] = [before, after].map(|it| it.explain(&format!("level.{level}")).unwrap_or_default());
    let is_hidden = before.iter().map(|key| &key.value).eq(after.iter().map(|key| &key.value));
    let matters = |key: &str| matches!(key, "map" | "tiled" | "tile_size") || (is_hidden && key == "place");
    let patched = before.iter().filter_map(|key| Some((&key.key, key.origin.as_ref()?)));
    match patched.into_iter().find(|(key, origin)| origin.file != file && matters(key)) {
        Some((key, origin)) => {
            Err(format!("{origin} replaces its `{key}`; change it there, or leave that pack out"))
        }
        None => Ok(()),
    }
}
