//! The inspector's list of who set each key.

use eframe::egui::{Label, RichText, Ui};
use trapline::{KeyInfo, Project, Thing};

use super::widgets::{clipped, dim, origin, section};

/// The keys of the definition that was last looked at, as working them out costs about a reload.
#[derive(Default)]
pub struct Keys(Option<(Project, String, Vec<KeyInfo>)>);

impl Keys {
    fn of(&mut self, project: &Project, definition: String) -> &[KeyInfo] {
        // A rewind past a reload changes the project too.
        self.0.take_if(|(old, known, _)| !std::ptr::eq(old.files(), project.files()) || *known != definition);
        let (.., keys) = self.0.get_or_insert_with(|| {
            let keys = project.explain(&definition).unwrap_or_default();
            (project.clone(), definition, keys)
        });
        keys
    }

    pub fn of_thing(&mut self, ui: &mut Ui, project: &Project, thing: &Thing<'_>) {
        let own = thing.own_keys();
        let is_own = |key: &str| !key.split('.').fold(&own, |table, key| table.get(key)).is_nil();
        let keys = self.of(project, format!("{}.{}", thing.kind().as_str(), thing.name()));
        show(ui, keys.iter().filter(|key| !is_own(&key.key)));
        if !own.is_nil() {
            line(ui, &own.to_string());
            ui.label(dim("set for this one alone").small());
        }
    }

    pub fn of_level(&mut self, ui: &mut Ui, project: &Project, level: &str) {
        show(ui, self.of(project, format!("level.{level}")).iter());
    }
}

/// Defaults are left out, as nobody set them.
fn show<'k>(ui: &mut Ui, keys: impl Iterator<Item = &'k KeyInfo>) {
    section(ui, "Who set each key");
    for (key, written) in keys.filter_map(|key| Some((key, key.origin.as_ref()?))).take(200) {
        line(ui, &format!("{} = {}", key.key, key.to_toml()));
        origin(ui, written);
    }
}

fn line(ui: &mut Ui, text: &str) {
    ui.add(Label::new(RichText::new(clipped(text, 120)).monospace()).wrap());
}
