//! Placing, moving and deleting things by hand, and writing that into the level.

use trapline::{Action, Files, Project, ThingId, Value, Vec2};

use super::edits::Change;
use super::folder::Folder;
use super::level_file::{rewrite, same};
use super::run::Run;

impl Run {
    /// What "Save to level" would write.
    pub fn changes(&self) -> Vec<Change> {
        self.edits.changes(self.game().tick(), self.game().level())
    }

    pub fn place(&mut self, name: &str, at: Vec2) -> Result<(), String> {
        self.take_over();
        let newest = self.game().things().map(|thing| thing.id()).max();
        self.act(Action::Spawn { name: name.into(), at, options: Value::Nil })
            .map_err(|error| error.to_string())?;
        // Its `on_spawn` may have spawned more, or removed it.
        let thing = self.game().things().filter(|thing| Some(thing.id()) > newest && thing.name() == name);
        let thing = thing.map(|thing| thing.id()).min().unwrap_or(self.edits.spare_id());
        self.note(Change { thing, name: name.into(), from: None, to: Some(at) });
        Ok(())
    }

    /// Moves a thing, or with nowhere to go deletes it. An error may only mean that this cannot be saved.
    pub fn shift(&mut self, thing: ThingId, to: Option<Vec2>) -> Result<(), String> {
        let found = self.game().thing(thing).ok_or("That thing is gone")?;
        let (name, home) = (found.name().to_string(), self.edits.home(&found));
        let action = to.map_or(Action::Remove { thing }, |to| Action::Teleport { thing, to });
        self.act(action).map_err(|error| error.to_string())?;
        let from = home.map_err(|why| format!("This change to `{name}` lasts for this run only: {why}"))?;
        self.note(Change { thing, name, from, to });
        Ok(())
    }

    fn note(&mut self, change: Change) {
        let game = self.timeline.game();
        self.edits.push(game.tick(), game.level(), change);
    }

    /// Rearms everything. What comes back does so as the designer has arranged it.
    pub fn rearm(&mut self) -> Result<(), String> {
        let mut undone = self.changes();
        undone.retain(|change| self.game().thing(change.thing).is_none());
        self.act(Action::RearmAll).map_err(|error| error.to_string())?;
        undone.iter().for_each(|change| self.note(Change { to: change.from, ..change.clone() }));
        self.repeat(undone)
    }

    /// Makes the unsaved changes of an earlier run of this level again.
    pub fn repeat(&mut self, changes: Vec<Change>) -> Result<(), String> {
        let repeat = |change: Change| match (change.from, change.to) {
            (None, Some(to)) => self.place(&change.name, to),
            (from, to) => match from.and_then(|from| self.placed(&change.name, from).min()) {
                Some(thing) => self.shift(thing, to),
                None => Ok(()),
            },
        };
        changes.into_iter().map(repeat).fold(Ok(()), Result::and)
    }

    fn placed(&self, name: &str, at: Vec2) -> impl Iterator<Item = ThingId> {
        let things = self.game().things().filter(move |thing| thing.name() == name);
        things
            .filter(move |thing| thing.placement().is_some_and(|placed| same(placed.at, at)))
            .map(|thing| thing.id())
    }

    /// Writes the changes into the level's file and reloads. `files` is what is on disk now.
    pub fn save_to_level(
        &mut self,
        folder: &Folder,
        files: &Files,
        project: &Project,
    ) -> Result<String, String> {
        let changes = self.changes();
        let level = self.game().level().ok_or("This world has no level to save to")?.to_owned();
        if changes.is_empty() {
            return Ok("The level has no changes to save".into());
        }
        let broken = |_| "The level is not saved: mend the project's errors first".to_owned();
        let project = project.reloaded(files.clone()).map_err(broken)?;
        let file = project.level_origin(&level).ok_or(format!("The level `{level}` is gone"))?.file.clone();
        let text = String::from_utf8_lossy(files.get(&file).unwrap_or_default());

        let tile_size = self.game().tile_size();
        let refused = |why: String| format!("Cannot save to {file}: {why}");
        let rewritten = rewrite(&text, &level, tile_size, &changes).map_err(refused)?;
        let holding = |text: &str| {
            let mut files = files.clone();
            files.insert(&file, text);
            files
        };
        project.reloaded(holding(&rewritten)).map_err(|problems| refused(problems.to_string()))?;
        folder.replace(&file, &rewritten)?;

        // A reload knows a placement by its name and position, so it would take a thing that has
        // left a spot for its like that stands there now. Emptying such spots first tells them apart.
        let mut emptied = rewritten.clone();
        for change in &changes {
            for spot in [change.from, change.to].into_iter().flatten() {
                let deletion = [Change { from: Some(spot), to: None, ..change.clone() }];
                let without = |text: &str| rewrite(text, &level, tile_size, &deletion).ok();
                if without(&text).is_some() {
                    while let Some(less) = without(&emptied) {
                        emptied = less;
                    }
                }
            }
        }
        if emptied != rewritten {
            self.reload(holding(&emptied)).map_err(|problems| problems.to_string())?;
        }
        self.reload(holding(&rewritten)).map_err(|problems| problems.to_string())?;
        self.settle(&changes);
        Ok(format!("Saved {} to {file}", super::count(changes.len(), "change")))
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
                self.note(Change { from: Some(to), ..change.clone() });
            }
        }
    }
}
