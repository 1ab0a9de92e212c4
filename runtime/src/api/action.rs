use crate::base::unknown;
use crate::content::Content;
use crate::sim::{Command, Reply};
use crate::vocabulary::{Destination, Spot, Verb, scalar};
use crate::{Action, Error, Game, Name, ThingId, Value, Vec2};

impl Game {
    /// Does one thing to the world, at once.
    pub fn act(&mut self, action: Action) -> Result<(), Error> {
        self.perform(action).map(drop)
    }

    /// Spawns a thing as it is defined: [`Action::Spawn`], with its id.
    ///
    /// From within a `before_*` hook a spawn has to wait, so this fails there; use [`act`](Self::act).
    pub fn spawn(&mut self, name: &str, at: impl Into<Vec2>) -> Result<ThingId, Error> {
        if self.0.commands_wait() {
            return Err(Error::Action("a spawn from a `before_*` hook waits, and has no id yet".into()));
        }
        let reply = self.perform(Action::Spawn { name: name.into(), at: at.into(), options: Value::Nil })?;
        let id = if let Reply::Value(spawned) = reply { spawned.as_thing() } else { None };
        id.ok_or_else(|| Error::Action(format!("`{name}` was not spawned")))
    }

    /// [`Action::Steer`]. A direction that is not finite stops the thing.
    pub fn steer(&mut self, thing: ThingId, direction: impl Into<Vec2>) {
        let direction =
            Some(direction.into()).filter(|to| to.x.is_finite() && to.y.is_finite()).unwrap_or_default();
        // Steering cannot fail, short of being part of a chain that was cut.
        self.0.perform(Command::on(thing, Verb::Move { direction }), None, None).ok();
    }

    fn perform(&mut self, action: Action) -> Result<Reply, Error> {
        let command = command_for(action, self.0.world.content()).map_err(Error::Action)?;
        self.0.perform(command, None, None).map_err(Error::Action)
    }
}

pub(crate) fn command_for(action: Action, content: &Content) -> Result<Command, String> {
    let point = |at: Vec2| scalar::point(&at.into());
    let in_world = |verb| Command::Verb { verb, target: None };
    Ok(match action {
        Action::Steer { thing, direction } => Command::on(thing, Verb::Move { direction: point(direction)? }),
        Action::WalkTo { thing, to } => Command::on(thing, Verb::WalkTo { to: point(to)? }),
        Action::Teleport { thing, to } => {
            Command::on(thing, Verb::Teleport { to: Destination::At(Spot::Point(point(to)?)) })
        }
        Action::Carry { thing, to } => Command::on(thing, Verb::Carry { to: point(to)? }),
        Action::Use { thing } => Command::on(thing, Verb::Use {}),
        Action::Spawn { name, at, options } => {
            in_world(Verb::Spawn { name, at: Some(point(at)?), keys: Some(options) })
        }
        Action::Remove { thing } => Command::on(thing, Verb::Remove {}),
        Action::Revive { thing } => Command::on(thing, Verb::Revive {}),
        Action::Verb { target, entry } => Command::Entry { entry: content.entry(&entry)?, target },
        Action::SetTile { column, row, name } => in_world(Verb::SetTile { column, row, name }),
        Action::Act { thing, name } => {
            let known = || content.actions.keys().map(Name::as_str);
            content.actions.get(&name).ok_or_else(|| unknown("action", &name, known()))?;
            Command::on(thing, Verb::Act { name })
        }
        Action::Aim { thing, at } => Command::on(thing, Verb::Aim { at: at.map(point).transpose()? }),
        Action::Choose { name } => in_world(Verb::Choose { name }),
        Action::RearmAll => in_world(Verb::RearmAll {}),
        Action::LoadLevel { name } => in_world(Verb::LoadLevel { name }),
    })
}
