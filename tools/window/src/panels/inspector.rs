use eframe::egui::{Label, RichText, ScrollArea, Sense, Ui, vec2};
use trapline::{Game, Kind, ModifierInfo, Shape, Thing, Value, Written};

use super::hud;
use super::widgets::{button, clipped, dim, header, origin, pair, section, time};
use crate::command::Command;
use crate::desk::{Brush, Desk};
use crate::session::journal::Journal;
use crate::session::{Session, number};
use crate::theme;

/// The most lines of one table or list.
const LISTED: usize = 40;

/// All about the thing that was clicked, or else about the world.
pub fn inspector(ui: &mut Ui, session: &Session, desk: &mut Desk) {
    let Some(game) = session.stage.game() else { return };
    desk.inspector = !header(ui, "Inspector", "inspector");
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 3.0;
        let Some(thing) = desk.selected.and_then(|thing| game.thing(thing)) else {
            ui.weak(match desk.selected {
                Some(gone) => format!("{} is not in the world at this tick.", session.journal.name(gone)),
                None => "Click a thing to look inside it.".into(),
            });
            world(ui, game);
            return game.level().into_iter().for_each(|level| desk.keys.of_level(ui, game.project(), level));
        };
        identity(ui, game, &thing, desk);
        hud::health(ui, &thing);
        firing(ui, &thing, &session.journal);
        stats(ui, &thing);
        statuses(ui, &thing, &session.journal);
        actions(ui, &thing);
        sequences(ui, &thing);
        table(ui, "State", &thing.state());
        table(ui, "Params", &thing.params());
        table(ui, "Resources", &Value::table(thing.resources()));
        body(ui, &thing);
        if let Some(run) = session.stage.run() {
            section(ui, "In the level");
            ui.weak(match (run.edits.home(&thing), thing.placement().map(|placed| placed.written)) {
                (Err(why), _) => format!("Changes cannot be saved: {why}."),
                (Ok(None), _) => "Placed by hand, and not saved yet.".into(),
                (_, Some(Written::Map { column, row })) => format!("Column {column}, row {row} of the map."),
                _ => "An entry of `place`.".into(),
            });
        }
        ui.add_space(6.0);
        ui.horizontal(|ui| {
            if ui.button("Its events").clicked() {
                (desk.log, desk.filter) = (true, thing.id().to_string());
            }
            if session.stage.run().is_some() {
                button(ui, desk, "Delete", Command::Delete);
            }
        });
        desk.keys.of_thing(ui, game.project(), &thing);
    });
}

fn world(ui: &mut Ui, game: &Game) {
    section(ui, "World");
    pair(ui, dim("Level"), game.level().unwrap_or("none"));
    if let Some(written) = game.level().and_then(|level| game.project().level_origin(level)) {
        origin(ui, written);
    }
    pair(ui, dim("Seed"), game.seed().to_string());
    pair(ui, dim("Things"), game.things().count().to_string());
    let packs = Vec::from_iter(game.project().packs());
    if !packs.is_empty() {
        section(ui, "Packs");
        ui.label(clipped(&packs.join(", "), 300));
    }
    table(ui, "World state", &game.world_state());
}

fn identity(ui: &mut Ui, game: &Game, thing: &Thing<'_>, desk: &mut Desk) {
    ui.horizontal_top(|ui| {
        let (frame, _) = ui.allocate_exact_size(vec2(56.0, 56.0), Sense::hover());
        ui.painter().rect_filled(frame, 6, theme::RAISED);
        desk.canvas.portrait(
            ui.painter(),
            frame.shrink(4.0),
            desk.pictures.get(game.project(), &Brush::Thing(thing.name().to_string())),
        );
        ui.add_space(4.0);
        ui.vertical(|ui| {
            ui.add(Label::new(RichText::new(thing.name().as_str()).heading()).truncate());
            let life = if thing.alive() { "" } else { ", dead" };
            ui.label(dim(format!("{} {}{life}", thing.kind().as_str(), thing.id())).small());
            origin(ui, &thing.origin());
        });
    });
    ui.add_space(4.0);
}

fn firing(ui: &mut Ui, thing: &Thing<'_>, journal: &Journal) {
    let fires = matches!(thing.kind(), Kind::Trap | Kind::Pickup | Kind::Projectile);
    let wired = !thing.sends().is_empty() || !thing.listens().is_empty();
    if !(fires || wired || !thing.armed() || thing.charges().is_some() || thing.last_skip().is_some()) {
        return;
    }
    section(ui, "Firing");
    let (state, color) = match (thing.fuse(), thing.armed(), thing.charges()) {
        (Some(left), ..) => (format!("fires in {left:.2} s"), theme::BAD),
        (_, true, _) => ("armed".into(), theme::GOOD),
        (_, _, Some(0)) => ("spent".into(), theme::DIM),
        _ => ("not armed".into(), theme::ACCENT),
    };
    pair(ui, dim("Now"), RichText::new(state).color(color));
    pair(ui, dim("Charges"), thing.charges().map_or("infinite".into(), |left| left.to_string()));
    for (title, names) in [("Sends", thing.sends()), ("Listens for", thing.listens())] {
        if !names.is_empty() {
            pair(ui, dim(title), clipped(&names.join(", "), 24));
        }
    }
    if let Some(skip) = thing.last_skip() {
        let why = match skip.reason.as_str() {
            "not_target" => "it has no tag of `targets`",
            "ignored" => "it has a tag of `ignores`",
            "unarmed" => "this was not armed",
            "spent" => "no charge was left",
            "declined" => "`can_trigger` returned false",
            "landed" => "it was teleported here",
            "pierced" => "this has hit it already",
            other => other,
        };
        let whom = skip.target.map(|target| format!(" for {}", journal.name(target))).unwrap_or_default();
        let text = format!("Did not fire{whom} at {}: {why}.", time(skip.tick));
        ui.colored_label(theme::ACCENT, text);
    }
}

fn actions(ui: &mut Ui, thing: &Thing<'_>) {
    let actions = thing.actions();
    if !actions.is_empty() {
        section(ui, "Actions");
    }
    for action in actions.iter().take(LISTED) {
        let (state, color) = match action.refusal.as_deref() {
            None => ("ready".into(), theme::GOOD),
            Some("cooldown") => (format!("in {:.2} s", action.remaining), theme::ACCENT),
            Some("cost") => ("cannot pay".into(), theme::BAD),
            Some(other) => (other.into(), theme::BAD),
        };
        pair(ui, action.name.as_str(), RichText::new(state).color(color));
    }
}

fn stats(ui: &mut Ui, thing: &Thing<'_>) {
    let stats = thing.stats();
    if !stats.is_empty() {
        section(ui, "Stats");
    }
    for stat in stats.iter().take(LISTED) {
        let value = match stat.modifiers.is_empty() {
            true => RichText::new(number(stat.value)),
            false => {
                RichText::new(format!("{} → {}", number(stat.base), number(stat.value))).color(theme::ACCENT)
            }
        };
        pair(ui, dim(stat.name.as_str()), value);
        for modifier in stat.modifiers.iter().take(LISTED) {
            ui.indent(stat.name.as_str(), |ui| {
                pair(ui, modifier.status.as_str(), arithmetic(modifier));
                if let Some(line) = &modifier.origin {
                    origin(ui, line);
                }
            });
        }
    }
}

fn arithmetic(modifier: &ModifierInfo) -> String {
    let add = (modifier.add != 0.0).then(|| format!("{:+}", modifier.add));
    let set = modifier.set.map(|set| format!("= {}", number(set)));
    let mul = (modifier.mul != 1.0 || (add.is_none() && set.is_none()))
        .then(|| format!("× {}", number(modifier.mul)));
    [add, mul, set].into_iter().flatten().collect::<Vec<_>>().join("  ")
}

fn statuses(ui: &mut Ui, thing: &Thing<'_>, journal: &Journal) {
    let statuses = thing.statuses();
    if !statuses.is_empty() {
        section(ui, "Statuses");
    }
    for status in statuses.iter().take(LISTED) {
        hud::status(ui, status);
        let source = status.source.map(|source| format!(", from {}", journal.name(source)));
        ui.label(dim(format!("power {}{}", number(status.power), source.unwrap_or_default())).small());
        if let Some(line) = &status.origin {
            origin(ui, line);
        }
        entries(ui, &status.state);
    }
}

fn sequences(ui: &mut Ui, thing: &Thing<'_>) {
    let sequences = thing.sequences();
    if !sequences.is_empty() {
        section(ui, "Waiting");
    }
    for sequence in sequences.iter().take(LISTED) {
        let signal = sequence.signal.as_ref().map(|signal| format!("for {}", clipped(signal, 20)));
        let left = sequence.remaining.map(|left| format!("{left:.2} s"));
        let until = [signal, left, sequence.paused.then(|| "paused".into())];
        pair(ui, sequence.function.as_str(), until.into_iter().flatten().collect::<Vec<_>>().join(", "));
        for (line, locals) in sequence.calls.iter().take(LISTED) {
            origin(ui, line);
            entries(ui, locals);
        }
    }
}

fn body(ui: &mut Ui, thing: &Thing<'_>) {
    section(ui, "Body");
    let at = thing.position();
    pair(ui, dim("Position"), format!("{:.2}, {:.2}", at.x, at.y));
    pair(ui, dim("Facing"), format!("{:.0}°", thing.facing()));
    if thing.spin() != 0.0 {
        pair(ui, dim("Spin"), format!("{}° a second", number(thing.spin())));
    }
    if let Some(reach) = thing.reach() {
        pair(ui, dim("Reach"), format!("{reach:.2}"));
    }
    let body = if thing.solid() { "Solid body" } else { "Body" };
    let regions =
        [("Zone", thing.zone(), thing.zone_outline()), ("Area", thing.area(), thing.area_outline())];
    for (title, shape, outline) in [(body, Some(thing.body()), None)].into_iter().chain(regions) {
        match shape {
            Some(Shape::Circle(radius)) if outline.is_some() => {
                pair(ui, dim(title), format!("turns, out to {radius:.2}"))
            }
            Some(Shape::Circle(radius)) => pair(ui, dim(title), format!("radius {}", number(radius))),
            Some(shape) => {
                pair(ui, dim(title), format!("{} × {}", number(shape.size().x), number(shape.size().y)))
            }
            None => {}
        }
    }
    if thing.hidden() {
        pair(ui, dim("Hidden"), "until it fires");
    }
    section(ui, "Tags");
    ui.label(thing.tags().join(", "));
}

fn table(ui: &mut Ui, title: &str, value: &Value) {
    if !lines(value).is_empty() {
        section(ui, title);
        entries(ui, value);
    }
}

fn entries(ui: &mut Ui, value: &Value) {
    for line in lines(value) {
        ui.add(Label::new(RichText::new(clipped(&line, 300)).monospace()).wrap());
    }
}

fn lines(value: &Value) -> Vec<String> {
    let line = |(key, value): &(Value, Value)| {
        format!("{} = {value}", key.as_str().map_or(format!("[{key}]"), str::to_owned))
    };
    match value {
        Value::Table(entries) => entries.iter().take(LISTED).map(line).collect(),
        Value::List(items) if !items.is_empty() => vec![value.to_string()],
        _ => Vec::new(),
    }
}
