//! What the game tells the app.

use bevy::prelude::*;
use trapline::{Error, Event, EventKind, Sound};

use crate::{Trapline, WorldScale};

/// One of the game's events. It derefs to the [`trapline::Event`], for `tick` and `kind`.
///
/// The entities are those of the event's fields of the same names. That of a thing which has just left
/// the world is despawned already. There is none for a tile, or for a thing that had left before.
#[derive(Message, Clone, Debug, Deref)]
#[non_exhaustive]
pub struct GameEvent {
    /// What happened, in the game's ids and space.
    #[deref]
    pub event: Event,
    /// What fired, spawned, acted or sent it.
    pub thing: Option<Entity>,
    /// Whom it happened to.
    pub target: Option<Entity>,
    /// What caused it.
    pub source: Option<Entity>,
}

/// A sound for your audio plugin to play.
#[derive(Message, Clone, Debug)]
#[non_exhaustive]
pub struct PlaySound {
    /// The file's bytes, the volume and the pitch.
    pub sound: Sound,
    /// Where, in Bevy's space.
    pub at: Vec2,
}

/// The game has moved a [`Carried`](crate::Carried) entity, as a teleport or a new level does.
/// Its `Transform` is there already.
#[derive(Message, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Teleported {
    /// What was moved.
    pub entity: Entity,
    /// Where it is now.
    pub to: Vec2,
}

/// The project does not load or cannot be watched, or an action or a spawn was refused. It is logged too.
#[derive(Message, Debug, Deref)]
pub struct TraplineError(pub Error);

pub(crate) fn write(
    mut trapline: NonSendMut<Trapline>,
    scale: Res<WorldScale>,
    mut events: MessageWriter<GameEvent>,
    mut sounds: MessageWriter<PlaySound>,
    mut errors: MessageWriter<TraplineError>,
) {
    for error in trapline.errors.drain(..) {
        log::error!("{error}");
        errors.write(TraplineError(error));
    }
    let Some(drained) = trapline.game.as_mut().map(|game| game.drain_events()) else { return };
    for event in drained {
        match &event.kind {
            EventKind::ScriptError { .. } => log::error!("{event}"),
            EventKind::Warning { .. } => log::warn!("{event}"),
            EventKind::Log { .. } | EventKind::Reloaded { .. } => log::info!("{event}"),
            EventKind::Sound { at, .. } => {
                let sound = trapline.project().and_then(|project| project.sound_for(&event));
                sounds.write_batch(sound.map(|sound| PlaySound { sound, at: scale.to_bevy(*at) }));
            }
            _ => {}
        }
        let fields = event.fields();
        let [thing, target, source] = ["thing", "target", "source"].map(|wanted| {
            let (_, value) = fields.iter().find(|(name, _)| *name == wanted)?;
            trapline.entity(value.as_thing()?)
        });
        events.write(GameEvent { event, thing, target, source });
    }
}
