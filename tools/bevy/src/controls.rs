//! The keys of `trapline play`.

use bevy::prelude::*;
use trapline::ActionInfo;

use crate::{Carried, GameAction, GameEvent, Holding, Key, Player, Thing, Trapline};

/// Plays as `trapline play` does: WASD or the arrows walk, E uses, and each action has its `keys`.
/// On a screen the same keys select a choice, and Enter makes it.
///
/// With a `TraplineCamera`, the mouse aims and clicks on choices. It needs Bevy's `InputPlugin`.
#[derive(Clone, Copy, Debug, Default)]
pub struct TraplineControlsPlugin;

/// The index of the choice that Enter would make.
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct SelectedChoice(pub usize);

impl Plugin for TraplineControlsPlugin {
    fn build(&self, app: &mut App) {
        let systems = (walk, press, choose);
        #[cfg(feature = "draw")]
        let systems = (crate::draw::pointer::point, systems);
        app.init_resource::<SelectedChoice>().add_systems(
            RunFixedMainLoop,
            // Nothing reads actions in a pause, so they would all happen at its end.
            systems
                .chain()
                .run_if(|time: Res<Time<Virtual>>| !time.is_paused())
                .in_set(RunFixedMainLoopSystems::BeforeFixedMainLoop),
        );
    }
}

const LEFT: [KeyCode; 2] = [KeyCode::KeyA, KeyCode::ArrowLeft];
const RIGHT: [KeyCode; 2] = [KeyCode::KeyD, KeyCode::ArrowRight];
const UP: [KeyCode; 2] = [KeyCode::KeyW, KeyCode::ArrowUp];
const DOWN: [KeyCode; 2] = [KeyCode::KeyS, KeyCode::ArrowDown];

fn walk(
    trapline: NonSend<Trapline>,
    keys: Res<ButtonInput<KeyCode>>,
    player: Single<(Entity, &Thing), (With<Player>, Without<Carried>)>,
    mut standing: Local<Option<Entity>>,
    mut actions: MessageWriter<GameAction>,
) {
    let (player, thing) = *player;
    let bound = actions_of(&trapline, thing);
    let is_down = |codes: [KeyCode; 2]| codes.iter().any(|&code| keys.pressed(code) && !binds(&bound, code));
    let axis = |less, more| f32::from(is_down(more)) - f32::from(is_down(less));
    let direction = Vec2::new(axis(LEFT, RIGHT), axis(DOWN, UP));
    // Stopping is said once, which leaves a script free to walk the player. A loaded game is told too,
    // as it may have been saved in mid-stride.
    if trapline.is_playing() && (direction != Vec2::ZERO || *standing != Some(player)) {
        *standing = (direction == Vec2::ZERO).then_some(player);
        actions.write(GameAction::Steer(player, direction));
    }
}

fn press(
    mut commands: Commands,
    trapline: NonSend<Trapline>,
    keys: Res<ButtonInput<KeyCode>>,
    mouse: Res<ButtonInput<MouseButton>>,
    player: Query<(Entity, &Thing), With<Player>>,
    mut holder: Local<Option<(Entity, Holding)>>,
    mut actions: MessageWriter<GameAction>,
) {
    let mut holds = None;
    if let Some((player, thing)) = player.single().ok().filter(|_| trapline.is_playing()) {
        let (bound, mut held) = (actions_of(&trapline, thing), Vec::new());
        if keys.just_pressed(KeyCode::KeyE) && !binds(&bound, KeyCode::KeyE) {
            actions.write(GameAction::Use(player));
        }
        for action in &bound {
            if keys_of(action).any(|key| key.just_pressed(&keys, &mouse)) {
                actions.write(GameAction::Act(player, action.name.clone()));
            }
            if action.while_held && keys_of(action).any(|key| key.pressed(&keys, &mouse)) {
                held.push(action.name.clone());
            }
        }
        holds = (!held.is_empty()).then_some((player, Holding(held)));
    }
    if holds != *holder {
        if let Some((entity, _)) = std::mem::replace(&mut *holder, holds) {
            commands.entity(entity).try_remove::<Holding>();
        }
        if let Some((entity, held)) = holder.clone() {
            commands.entity(entity).try_insert(held);
        }
    }
}

fn choose(
    trapline: NonSend<Trapline>,
    keys: Res<ButtonInput<KeyCode>>,
    mut events: MessageReader<GameEvent>,
    mut selected: ResMut<SelectedChoice>,
    mut actions: MessageWriter<GameAction>,
) {
    let screens =
        events.read().filter(|event| matches!(event.kind, trapline::EventKind::Screen { .. })).count();
    let screen = trapline.game().and_then(|game| game.screen());
    if screens > 0 || screen.is_none() {
        selected.set_if_neq(SelectedChoice(0));
    }
    let Some(choices) = screen.map(|screen| screen.choices) else { return };
    let turn = |ways: [[KeyCode; 2]; 2]| usize::from(keys.any_just_pressed(ways.into_iter().flatten()));
    let index =
        (selected.0 % choices.len() + choices.len() + turn([DOWN, RIGHT]) - turn([UP, LEFT])) % choices.len();
    selected.set_if_neq(SelectedChoice(index));
    if keys.any_just_pressed([KeyCode::Enter, KeyCode::NumpadEnter]) {
        actions.write(GameAction::Choose(choices[index].clone()));
    }
}

fn actions_of(trapline: &Trapline, thing: &Thing) -> Vec<ActionInfo> {
    trapline.game().and_then(|game| game.thing(thing.id())).map(|thing| thing.actions()).unwrap_or_default()
}

fn keys_of(action: &ActionInfo) -> impl Iterator<Item = Key> {
    action.keys.iter().filter_map(|name| Key::named(name.as_str()))
}

/// A key that an action has is no longer one to walk or use with.
fn binds(actions: &[ActionInfo], code: KeyCode) -> bool {
    actions.iter().flat_map(keys_of).any(|key| matches!(key, Key::Keyboard(codes) if codes.contains(&code)))
}
