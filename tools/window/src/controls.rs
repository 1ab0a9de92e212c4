//! The keys and the mouse as the game's: walking, the project's actions, aim, and a screen's choices.
//!
//! It takes their events out of the frame's input, so a project's key wins over the window's own.

use eframe::egui::{Context, Event, FocusDirection, InputState, Key, Modifiers, Order, PointerButton, Pos2};
use trapline::{ActionInfo, Name, Vec2};

use crate::session::Session;
use crate::view::Lens;

/// Seconds for which a new screen takes no click, as that was meant for the fight.
const GRACE: f64 = 0.4;

#[derive(Clone, Copy, PartialEq)]
enum Button {
    Key(Key),
    Shift,
    Ctrl,
    Alt,
    Mouse(PointerButton),
}

impl Button {
    fn named(name: &str) -> Option<Self> {
        Some(match name {
            "Shift" => Self::Shift,
            "Ctrl" => Self::Ctrl,
            "Alt" => Self::Alt,
            "MouseLeft" => Self::Mouse(PointerButton::Primary),
            "MouseRight" => Self::Mouse(PointerButton::Secondary),
            "MouseMiddle" => Self::Mouse(PointerButton::Middle),
            key => Self::Key(Key::from_name(key)?),
        })
    }
}

/// How much of the input is the game's.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
pub enum Share {
    #[default]
    Nothing,
    /// Walking, which also sets a stopped game going, and a screen's choices.
    Walking,
    Keys,
    KeysAndMouse,
}

#[derive(Default)]
pub struct Controls {
    /// Those of the last player, so that its keys do not turn into the window's as it dies.
    pub actions: Vec<ActionInfo>,
    /// The world as it was last drawn.
    pub lens: Option<Lens>,
    /// The selected choice of the game's screen.
    pub choice: usize,
    /// Seconds for which that has shown.
    screen_age: f64,
    share: Share,
    /// What is held, each with the button that the project knows it as.
    down: Vec<(Button, Button)>,
    modifiers: Modifiers,
}

impl Controls {
    pub fn read(&mut self, ctx: &Context, session: &mut Session, share: Share) {
        let game = session.stage.game();
        if let Some(player) = game.and_then(|game| game.thing(game.player()?)) {
            self.actions = player.actions();
        }
        self.share = share;
        let choices = session.screen().map(|screen| screen.choices).filter(|_| share > Share::Nothing);
        match &choices {
            Some(choices) => self.read_screen(ctx, session, choices),
            None => (self.choice, self.screen_age) = (0, 0.0),
        }

        let pointer = ctx.input(|input| input.pointer.latest_pos()).filter(|&at| self.is_on_world(ctx, at));
        let direction = ctx.input(|input| self.direction(input));
        let mut pressed = Vec::new();
        ctx.input_mut(|input| {
            input.events.retain_mut(|event| !self.take(event, pointer.is_some(), &mut pressed))
        });
        if share < Share::Keys {
            self.down.clear();
        }
        if self.has(Button::Key(Key::Tab)) {
            ctx.memory_mut(|memory| memory.move_focus(FocusDirection::None));
        }

        session.steer(if share > Share::Nothing && choices.is_none() { direction } else { Vec2::ZERO });
        let held = Vec::from_iter(self.down.iter().map(|&(_, button)| button));
        let input = &mut session.input;
        input.held = self.bound_to(&held).collect();
        input.pressed.extend(self.bound_to(&pressed));
        if share < Share::Keys || choices.is_some() {
            input.pressed.clear();
        }
        let rounded = |at: Vec2| Vec2::new((at.x * 100.0).round(), (at.y * 100.0).round()) / 100.0;
        input.aim = self.lens.zip(pointer).map(|(lens, at)| rounded(lens.world(at)));
    }

    /// Whether this button of the mouse is the game's now.
    pub fn has_mouse(&self, button: PointerButton, modifiers: Modifiers) -> bool {
        self.has(Button::Mouse(button)) && !self.is_escape(modifiers)
    }

    pub fn is_screen_ready(&self) -> bool {
        self.screen_age > GRACE
    }

    fn has(&self, button: Button) -> bool {
        let needed = if let Button::Mouse(_) = button { Share::KeysAndMouse } else { Share::Keys };
        self.share >= needed && self.bound_to(&[button]).next().is_some()
    }

    fn bound_to(&self, buttons: &[Button]) -> impl Iterator<Item = Name> {
        let is_among = |key: &Name| Button::named(key).is_some_and(|button| buttons.contains(&button));
        self.actions.iter().filter(move |action| action.keys.iter().any(is_among)).map(|it| it.name.clone())
    }

    /// Alt reaches what the project's key hides.
    fn is_escape(&self, modifiers: Modifiers) -> bool {
        modifiers.alt && !self.has(Button::Alt)
    }

    fn is_shortcut(&self, modifiers: Modifiers) -> bool {
        modifiers.mac_cmd || (modifiers.command && !self.has(Button::Ctrl))
    }

    fn is_on_world(&self, ctx: &Context, at: Pos2) -> bool {
        self.lens.is_some_and(|lens| lens.screen.contains(at))
            && ctx.layer_id_at(at).is_none_or(|layer| layer.order == Order::Background)
    }

    /// Returns whether the event is the game's.
    fn take(&mut self, event: &mut Event, is_on_world: bool, pressed: &mut Vec<Button>) -> bool {
        match event {
            Event::Key { key, physical_key, pressed: is_down, repeat, modifiers, .. } => {
                // Shift makes a `1` a `!`, and may be let go before it is.
                let place = Button::Key(physical_key.unwrap_or(*key));
                let is_letter = key.name().len() == 1 && key.name() >= "A";
                let meant = if self.has(Button::Key(*key)) || is_letter { Button::Key(*key) } else { place };
                let is_hidden = self.has(meant) || (modifiers.ctrl && self.has(Button::Ctrl));
                if !*is_down {
                    self.down.retain(|&(held, _)| held != place);
                } else if is_hidden && self.is_escape(*modifiers) {
                    modifiers.alt = false;
                } else if is_hidden && !self.is_shortcut(*modifiers) {
                    if !*repeat {
                        self.down.push((place, meant));
                        pressed.push(meant);
                    }
                    return true;
                }
            }
            Event::PointerButton { button, pressed: is_down, modifiers, .. } => {
                let (own, is_wanted) =
                    (Button::Mouse(*button), is_on_world && self.has_mouse(*button, *modifiers));
                self.set(own, *is_down && is_wanted, pressed);
            }
            Event::ModifiersChanged(now) => {
                let old = std::mem::replace(&mut self.modifiers, *now);
                let each = [
                    (Button::Shift, old.shift, now.shift),
                    (Button::Ctrl, old.ctrl, now.ctrl),
                    (Button::Alt, old.alt, now.alt),
                ];
                each.into_iter()
                    .filter(|(_, was, is)| was != is)
                    .for_each(|(own, _, is)| self.set(own, is, pressed));
            }
            Event::WindowFocused(false) => self.down.clear(),
            _ => {}
        }
        false
    }

    fn set(&mut self, button: Button, is_down: bool, pressed: &mut Vec<Button>) {
        self.down.retain(|&(held, _)| held != button);
        if is_down {
            self.down.push((button, button));
            pressed.push(button);
        }
    }

    /// Where WASD and the arrows point. A tap that is over within the frame counts too.
    fn direction(&self, input: &InputState) -> Vec2 {
        let tapped = |wanted: Key| {
            input.events.iter().any(|event| {
                matches!(event, Event::Key { key, pressed: true, modifiers, .. } if *key == wanted && !self.is_shortcut(*modifiers))
            })
        };
        let held = |key: Key| tapped(key) || (input.key_down(key) && !self.is_shortcut(input.modifiers));
        let axis =
            |keys: [Key; 2]| f64::from(keys.into_iter().any(|key| held(key) && !self.has(Button::Key(key))));
        Vec2::new(
            axis([Key::D, Key::ArrowRight]) - axis([Key::A, Key::ArrowLeft]),
            axis([Key::S, Key::ArrowDown]) - axis([Key::W, Key::ArrowUp]),
        )
    }

    fn read_screen(&mut self, ctx: &Context, session: &mut Session, choices: &[Name]) {
        let (count, mut chosen) = (choices.len().max(1), None);
        self.screen_age += f64::from(ctx.input(|input| input.stable_dt));
        if !self.is_screen_ready() {
            ctx.request_repaint();
        }
        self.choice %= count;
        ctx.input_mut(|input| {
            input.events.retain(|event| {
                let Event::Key { key, pressed: true, repeat: false, modifiers, .. } = event else {
                    return true;
                };
                // A key of the fight may still be being hammered.
                let is_early = !self.is_screen_ready() && self.has(Button::Key(*key));
                match (key, key.name().parse::<usize>()) {
                    _ if modifiers.command || modifiers.alt || is_early => return true,
                    (Key::ArrowUp | Key::W | Key::ArrowLeft | Key::A, _) => {
                        self.choice = (self.choice + count - 1) % count
                    }
                    (Key::ArrowDown | Key::S | Key::ArrowRight | Key::D, _) => {
                        self.choice = (self.choice + 1) % count
                    }
                    (Key::Enter, _) => chosen = choices.get(self.choice),
                    (_, Ok(number @ 1..)) => chosen = choices.get(number - 1),
                    _ => return true,
                }
                false
            });
        });
        if let Some(name) = chosen {
            self.choose(session, name);
        }
    }

    pub fn choose(&mut self, session: &mut Session, name: &Name) {
        (self.choice, self.screen_age) = (0, 0.0);
        session.choose(name.clone());
    }
}

/// An action's keys, as the help writes them.
pub fn keys_of(action: &ActionInfo) -> String {
    let spelt = action.keys.iter().map(|key| match key.as_str() {
        "MouseLeft" => "Click",
        "MouseRight" => "Right-click",
        "MouseMiddle" => "Middle-click",
        key => key,
    });
    Vec::from_iter(spelt).join(", ")
}

#[test]
fn every_key_that_a_project_may_name_is_known() {
    trapline::KEY_NAMES.iter().for_each(|name| assert!(Button::named(name).is_some(), "{name}"));
}
