use std::time::Duration;

use bevy::ecs::message::MessageCursor;
use bevy::input::InputPlugin;
use bevy::prelude::*;
use bevy::time::{TimePlugin, TimeUpdateStrategy};
use bevy_trapline::prelude::*;
use trapline::{Action, Files, Game, ThingId, Value};

/// Ten of Bevy's units to one of the game's, and so five to a tile.
pub const SCALE: f32 = 10.0;

pub fn files(toml: &str, script: &str) -> Files {
    Files::from_iter([("content/game.toml", toml), ("scripts/it.lua", script)])
}

pub fn play(toml: &str) -> App {
    play_with(toml, "")
}

/// The content may name the script as `it.lua`.
pub fn play_with(toml: &str, script: &str) -> App {
    let app = start(TraplinePlugin::from_files(files(toml, script)), 60.0);
    assert_eq!(app.trapline().problem(), None);
    app
}

/// An app at tick 0, in which each frame is one fixed step.
pub fn start(plugin: TraplinePlugin, hz: f64) -> App {
    let mut app = App::new();
    app.add_plugins((TimePlugin, InputPlugin, plugin.with_scale(SCALE), TraplineControlsPlugin))
        .insert_resource(Time::<Fixed>::from_hz(hz))
        .insert_resource(TimeUpdateStrategy::FixedTimesteps(1))
        .insert_resource(Time::<Virtual>::from_max_delta(Duration::from_secs(1)));
    record::<GameEvent>(&mut app);
    record::<PlaySound>(&mut app);
    record::<Teleported>(&mut app);
    app.insert_resource(Heard::<String>(Vec::new())).add_systems(
        Last,
        |mut errors: MessageReader<TraplineError>, mut heard: ResMut<Heard<String>>| {
            heard.0.extend(errors.read().map(|error| error.to_string()));
        },
    );
    app.update();
    app
}

#[derive(Resource)]
struct Heard<T>(Vec<T>);

fn record<M: Message + Clone>(app: &mut App) {
    app.insert_resource(Heard::<M>(Vec::new())).add_systems(
        Last,
        |messages: Res<Messages<M>>, mut cursor: Local<MessageCursor<M>>, mut heard: ResMut<Heard<M>>| {
            heard.0.extend(cursor.read(&messages).cloned());
        },
    );
}

pub trait Playing {
    fn frames(&mut self, count: u32);
    fn trapline(&self) -> &Trapline;
    fn trapline_mut(&mut self) -> Mut<'_, Trapline>;
    fn game(&self) -> &Game;
    fn send(&mut self, action: GameAction);
    /// Sends a line of `effects`.
    fn verb(&mut self, target: Entity, name: &str, value: impl Into<Value>);
    fn named(&mut self, name: &str) -> Vec<Entity>;
    fn only(&mut self, name: &str) -> Entity;
    fn get<C: Component>(&self, entity: Entity) -> &C;
    fn has<C: Component>(&self, entity: Entity) -> bool;
    fn id(&self, entity: Entity) -> ThingId;
    fn at(&self, entity: Entity) -> Vec2;
    /// The messages since it was last asked. Errors are `String`s.
    fn heard<M: Send + Sync + 'static>(&mut self) -> Vec<M>;
    fn events(&mut self, name: &str) -> Vec<GameEvent>;
    /// There is one entity for each thing, where it is, and no other.
    fn assert_mirrored(&mut self);
}

impl Playing for App {
    fn frames(&mut self, count: u32) {
        (0..count).for_each(|_| self.update());
    }

    fn trapline(&self) -> &Trapline {
        self.world().non_send()
    }

    fn trapline_mut(&mut self) -> Mut<'_, Trapline> {
        self.world_mut().non_send_mut()
    }

    fn game(&self) -> &Game {
        self.trapline().game().unwrap()
    }

    fn send(&mut self, action: GameAction) {
        self.world_mut().write_message(action);
    }

    fn verb(&mut self, target: Entity, name: &str, value: impl Into<Value>) {
        let entry = Value::table([(name, value)]);
        self.send(GameAction::Other(Action::Verb { target: Some(self.id(target)), entry }));
    }

    fn named(&mut self, wanted: &str) -> Vec<Entity> {
        let mut things = self.world_mut().query_filtered::<(Entity, &Name), With<Thing>>();
        things.iter(self.world()).filter(|(_, name)| name.as_str() == wanted).map(|(it, _)| it).collect()
    }

    #[track_caller]
    fn only(&mut self, name: &str) -> Entity {
        let found = self.named(name);
        assert_eq!(found.len(), 1, "of {name}");
        found[0]
    }

    #[track_caller]
    fn get<C: Component>(&self, entity: Entity) -> &C {
        self.world().get(entity).unwrap()
    }

    fn has<C: Component>(&self, entity: Entity) -> bool {
        self.world().get::<C>(entity).is_some()
    }

    fn id(&self, entity: Entity) -> ThingId {
        self.get::<Thing>(entity).id()
    }

    fn at(&self, entity: Entity) -> Vec2 {
        self.get::<Transform>(entity).translation.xy()
    }

    fn heard<M: Send + Sync + 'static>(&mut self) -> Vec<M> {
        std::mem::take(&mut self.world_mut().resource_mut::<Heard<M>>().0)
    }

    fn events(&mut self, name: &str) -> Vec<GameEvent> {
        self.heard::<GameEvent>().into_iter().filter(|event| event.name() == name).collect()
    }

    #[track_caller]
    fn assert_mirrored(&mut self) {
        let entities = self.world_mut().query::<&Thing>().iter(self.world()).count();
        assert_eq!(entities, self.game().things().count());
        for thing in self.game().things() {
            let entity = self.trapline().entity(thing.id()).unwrap();
            assert_eq!(
                (self.id(entity), self.get::<Name>(entity).as_str()),
                (thing.id(), thing.name().as_str())
            );
            let at = thing.position();
            assert_near(self.at(entity), Vec2::new(at.x as f32, -at.y as f32) * SCALE);
        }
    }
}

#[track_caller]
pub fn assert_near(found: Vec2, expected: Vec2) {
    assert!(found.distance(expected) < 1e-3, "{found} is not {expected}");
}
