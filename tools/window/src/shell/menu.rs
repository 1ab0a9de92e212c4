//! The title, the pause and the other menus of a player's window.

use eframe::egui::{
    Align2, Area, AreaState, Button, Color32, Context, Event, Id, Key, Label, Order, RichText, Sense, Slider,
    Ui, vec2,
};

use super::{Page, Shell};
use crate::controls::keys_of;
use crate::panels::widgets::{clipped, dim};
use crate::theme;

const WIDTH: f32 = 320.0;
const LISTED_SAVES: usize = 8;
const VOLUME_STEP: i8 = 10;

#[derive(Clone, Debug, PartialEq)]
pub enum Item {
    Continue,
    Resume,
    NewGame,
    TryAgain,
    Save,
    Saves,
    Load(String),
    Back,
    Report,
    Volume,
    Fullscreen,
    ToTitle,
    Quit,
}

impl Shell {
    fn items(&self) -> Vec<Item> {
        use Item::*;
        let mut items = match self.page {
            Page::Playing => Vec::new(),
            Page::Title => vec![Continue, NewGame, Saves, Volume, Fullscreen, Quit],
            Page::Paused => vec![Resume, Save, Saves, TryAgain, Report, Volume, Fullscreen, ToTitle],
            Page::Died => vec![TryAgain, Saves, Report, ToTitle],
            Page::Saves => self.saves.iter().take(LISTED_SAVES).cloned().map(Load).chain([Back]).collect(),
        };
        items.retain(|item| match item {
            Continue => !self.saves.is_empty() || self.session.stage.has_begun(),
            Saves => !self.saves.is_empty(),
            Save => self.session.death().is_none(),
            _ => true,
        });
        items
    }

    fn label(&self, item: &Item) -> String {
        let text = match item {
            Item::Continue => "Continue",
            Item::Resume => "Resume",
            Item::NewGame => "New game",
            Item::TryAgain if self.page == Page::Died => "Try again",
            Item::TryAgain => "Restart the level",
            Item::Save => "Save",
            Item::Saves => "Load",
            Item::Load(file) => file.trim_start_matches("saves/").trim_end_matches(".save"),
            Item::Back => "Back",
            Item::Report => "Write the recording",
            Item::Volume if self.settings.muted => "Muted",
            Item::Volume => return format!("Volume {}%", self.settings.volume),
            Item::Fullscreen if self.settings.fullscreen => "Leave full screen",
            Item::Fullscreen => "Full screen",
            Item::ToTitle => "Quit to the title",
            Item::Quit => "Quit",
        };
        text.into()
    }

    /// Draws the page's menu, and gives the item that was chosen.
    pub(super) fn menu(&mut self, ctx: &Context) -> Option<Item> {
        let items = self.items();
        self.selected = self.selected.min(items.len().checked_sub(1)?);
        let mut chosen = self.read_menu_keys(ctx, &items);
        let area = Area::new(Id::unique("menu")).order(Order::Middle).fade_in(false);
        let before = AreaState::load(ctx, Id::unique("menu")).map(|state| state.rect());
        let shown = area.anchor(Align2::CENTER_CENTER, [0.0; 2]).show(ctx, |ui| {
            theme::dialog().show(ui, |ui| {
                ui.set_width(WIDTH);
                ui.spacing_mut().item_spacing.y = 4.0;
                ui.vertical_centered(|ui| {
                    self.heading(ui);
                    for (index, item) in items.iter().enumerate() {
                        chosen = self.row(ui, index, item).then(|| item.clone()).or(chosen.take());
                    }
                    self.footer(ui);
                });
            });
        });
        // It is placed by the size that it had in the frame before.
        if before.is_none_or(|before| (before.size() - shown.response.rect.size()).length() > 1.0) {
            ctx.request_repaint();
        }
        // The keys move one selection, not egui's focus as well.
        ctx.memory_mut(|memory| memory.stop_text_input());
        chosen
    }

    fn read_menu_keys(&mut self, ctx: &Context, items: &[Item]) -> Option<Item> {
        for event in ctx.input(|input| input.events.clone()) {
            let Event::Key { key, pressed: true, repeat, .. } = event else { continue };
            // A key that is still down from play does nothing.
            self.is_listening |= !repeat;
            let turn = |settings: &mut super::Settings, by| {
                (settings.volume, settings.muted) =
                    (settings.volume.saturating_add_signed(by).min(100), false);
            };
            match (key, &items[self.selected]) {
                _ if !self.is_listening => {}
                (Key::ArrowUp | Key::W, _) => self.selected = (self.selected + items.len() - 1) % items.len(),
                (Key::ArrowDown | Key::S | Key::Tab, _) => self.selected = (self.selected + 1) % items.len(),
                (Key::ArrowLeft | Key::A, Item::Volume) => turn(&mut self.settings, -VOLUME_STEP),
                (Key::ArrowRight | Key::D, Item::Volume) => turn(&mut self.settings, VOLUME_STEP),
                (Key::Enter | Key::Space, item) if !repeat => return Some(item.clone()),
                _ => {}
            }
        }
        None
    }

    fn heading(&self, ui: &mut Ui) {
        let (text, size, color) = match self.page {
            Page::Title | Page::Playing => (clipped(&self.title(), 60), 34.0, theme::ACCENT),
            Page::Paused => ("Paused".into(), 24.0, theme::TEXT),
            Page::Died => ("You died".into(), 28.0, theme::BAD),
            Page::Saves => ("Load, newest first".into(), 20.0, theme::TEXT),
        };
        ui.label(RichText::new(text).size(size).color(color));
        ui.add_space(10.0);
    }

    /// Returns whether it was clicked.
    fn row(&mut self, ui: &mut Ui, index: usize, item: &Item) -> bool {
        let (fill, color) = match index == self.selected {
            true => (theme::ACCENT, theme::VOID),
            false => (theme::RAISED, Color32::WHITE),
        };
        let text = RichText::new(self.label(item)).size(15.0).color(color);
        let response = ui.add_sized(vec2(WIDTH, 28.0), Button::new(text).fill(fill).truncate());
        if response.hovered() && ui.input(|input| input.pointer.delta() != vec2(0.0, 0.0)) {
            self.selected = index;
        }
        if *item == Item::Volume {
            ui.spacing_mut().slider_width = WIDTH;
            let slider =
                Slider::new(&mut self.settings.volume, 0..=100).show_value(false).trailing_fill(true);
            self.settings.muted &= !ui.add(slider).accessible_name("Volume").changed();
        }
        response.clicked()
    }

    fn footer(&self, ui: &mut Ui) {
        ui.add_space(8.0);
        if matches!(self.page, Page::Title | Page::Paused) {
            ui.label(dim(self.keys().join("   ")).size(12.5));
        }
        let packs = Vec::from_iter(self.session.project().into_iter().flat_map(|project| project.packs()));
        if self.page == Page::Title && !packs.is_empty() {
            ui.label(dim(clipped(&format!("Packs: {}", packs.join(", ")), 200)).small());
        }
        if matches!(self.page, Page::Paused | Page::Died) {
            let folder = self.keeper.home.path("recordings").display().to_string();
            let line = Label::new(dim(format!("Recordings go to {folder}")).small()).sense(Sense::CLICK);
            if ui.add(line).on_hover_text("Click to copy").clicked() {
                ui.ctx().copy_text(folder);
            }
        }
    }

    /// Each as one word, so that no line ends between a key and its meaning.
    fn keys(&self) -> Vec<String> {
        let actions =
            Vec::from_iter(self.desk.controls.actions.iter().filter(|action| !action.keys.is_empty()));
        let mut keys = vec!["WASD: walk".to_owned()];
        keys.extend(
            actions.iter().map(|action| format!("{}: {}", keys_of(action), action.name.replace('_', " "))),
        );
        let own =
            [("E", "E: use"), ("Escape", "Esc: pause"), ("M", "M: mute"), ("F6", "F6: write the recording")];
        keys.extend(own.map(|(key, line)| {
            match actions.iter().any(|action| action.keys.iter().any(|it| it == key)) {
                true => format!("Alt+{line}"),
                false => line.into(),
            }
        }));
        keys.iter().map(|line| line.replace(' ', "\u{a0}")).collect()
    }
}
