//! What is drawn over the scene for the designer's sake.

use std::collections::{BTreeMap, BTreeSet};

use eframe::egui::{self, Align2, Color32, FontId, Painter, Pos2, Stroke, StrokeKind, vec2};
use trapline::{EventKind, Game, Rect, Sample, Shape, Thing, ThingId, Vec2};

use super::{Canvas, Lens};
use crate::session::clock::ticks;
use crate::session::number;
use crate::session::stage::Stage;
use crate::theme;

const BODY: Color32 = theme::GOOD;
const SOLID: Color32 = theme::TEXT;
const ZONE: Color32 = theme::INFO;
const AREA: Color32 = theme::BAD;
const PATH: Color32 = theme::ACCENT;
pub const LEGEND: [(&str, Color32); 5] =
    [("body", BODY), ("solid", SOLID), ("zone", ZONE), ("area", AREA), ("path", PATH)];

/// Units beyond the view within which a thing may still reach into it.
const REACH: f64 = 12.0;
/// Ticks that a wire glows after its signal.
const GLOW: u64 = 30;
/// A signal that a script sent shows as a wire for this many seconds.
const SCRIPTED_WIRE: u32 = 10;
const MOST_WIRES: usize = 2000;

pub fn outlines(painter: &Painter, lens: &Lens, game: &Game) {
    let view = lens.view();
    for thing in game.things_in(Rect::centred(view.centre(), view.size() + Vec2::new(REACH, REACH) * 2.0)) {
        shapes(painter, lens, &thing);
    }
}

fn shapes(painter: &Painter, lens: &Lens, thing: &Thing<'_>) {
    let strength = if thing.armed() || thing.solid() { 1.0 } else { 0.45 };
    let body = if thing.solid() { SOLID } else { BODY };
    let parts = [(thing.area(), thing.area_outline(), AREA), (thing.zone(), thing.zone_outline(), ZONE)];
    for (shape, outline, color) in parts.into_iter().chain([(Some(thing.body()), None, body)]) {
        let (fill, stroke) = (color.gamma_multiply(0.025), Stroke::new(1.0, color.gamma_multiply(strength)));
        match shape {
            _ if let Some(points) = outline => painter
                .add(egui::Shape::closed_line(points.into_iter().map(|at| lens.point(at)).collect(), stroke)),
            Some(Shape::Circle(radius)) => {
                painter.circle(lens.point(thing.position()), lens.length(radius), fill, stroke)
            }
            Some(shape) => {
                painter.rect(lens.rect(shape.bounds(thing.position())), 0, fill, stroke, StrokeKind::Inside)
            }
            None => continue,
        };
    }
    path(painter, lens, thing);
}

/// The way that `go_to` has planned.
fn path(painter: &Painter, lens: &Lens, thing: &Thing<'_>) {
    let points = Vec::from_iter([thing.position()].into_iter().chain(thing.path()).map(|at| lens.point(at)));
    points[1..].iter().for_each(|&corner| _ = painter.circle_filled(corner, 2.5, PATH));
    painter.line(points, Stroke::new(1.5, PATH.gamma_multiply(0.7)));
}

pub fn selection(painter: &Painter, lens: &Lens, thing: &Thing<'_>) {
    shapes(painter, lens, thing);
    brackets(painter, lens.rect(thing.body().bounds(thing.position())), theme::ACCENT);
}

/// Marks the corners of `rect`.
pub fn brackets(painter: &Painter, rect: egui::Rect, color: Color32) {
    let rect = rect.expand(4.0);
    for (x, y) in [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)] {
        let corner = rect.center() + rect.size() / 2.0 * vec2(x, y);
        painter.line(
            vec![corner - vec2(8.0 * x, 0.0), corner, corner - vec2(0.0, 8.0 * y)],
            Stroke::new(2.0, color),
        );
    }
}

/// The player of the run before. Where the player of this one stands `now`, the ring and the label alone show it.
pub fn ghost(painter: &Painter, lens: &Lens, canvas: &mut Canvas, old: &Sample, now: Option<Vec2>) {
    if old.position != now {
        canvas.paint(painter, lens, &old.figure, theme::GHOST.gamma_multiply(0.65));
    }
    if let Some(at) = old.position {
        let (at, radius) = (lens.point(at), lens.length(0.36));
        painter.circle_stroke(at, radius, Stroke::new(1.5, theme::GHOST.gamma_multiply(0.8)));
        let label = old.health.map_or("before".into(), |health| format!("before: {}", number(health)));
        tag(painter, at + vec2(0.0, radius + 12.0), &label, theme::GHOST);
    }
}

/// An arrow from each sender of a signal to each thing that listens for it.
pub fn wires(painter: &Painter, lens: &Lens, game: &Game, stage: &Stage) {
    let mut listeners: BTreeMap<String, Vec<Vec2>> = BTreeMap::new();
    let mut senders: BTreeSet<(ThingId, String)> = BTreeSet::new();
    for thing in game.things() {
        thing
            .listens()
            .iter()
            .for_each(|name| listeners.entry(name.to_string()).or_default().push(thing.position()));
        senders.extend(thing.sends().iter().map(|name| (thing.id(), name.to_string())));
    }
    let sent = |within: u64| {
        stage.recent(within).iter().filter_map(|event| match &event.kind {
            EventKind::Signal { name, thing, .. } => Some(((*thing)?, name.to_string())),
            _ => None,
        })
    };
    senders.extend(sent(ticks(SCRIPTED_WIRE)));
    let glowing: BTreeSet<_> = sent(GLOW).collect();

    let mut left = MOST_WIRES;
    for sender in &senders {
        let Some(from) = game.thing(sender.0).map(|thing| lens.point(thing.position())) else { continue };
        let color = if glowing.contains(sender) { Color32::WHITE } else { theme::ACCENT };
        let ends = listeners.get(&sender.1).into_iter().flatten().map(|&at| lens.point(at));
        for to in ends
            .filter(|&to| to != from && lens.screen.intersects(egui::Rect::from_two_pos(from, to)))
            .take(left)
        {
            let back = (from - to).normalized() * 10.0;
            painter.line_segment([from, to], Stroke::new(3.5, Color32::from_black_alpha(120)));
            painter.line_segment([from, to], Stroke::new(1.5, color));
            let head = vec![to, to + back + back.rot90() * 0.45, to + back - back.rot90() * 0.45];
            painter.add(egui::Shape::convex_polygon(head, color, Stroke::NONE));
            left -= 1;
        }
        if lens.screen.contains(from) {
            painter.circle_filled(from, 3.5, color);
            tag(painter, from - vec2(0.0, 16.0), &sender.1, color);
        }
    }
}

/// A small label on a dark ground.
pub fn tag(painter: &Painter, centre: Pos2, text: &str, color: Color32) {
    let galley = painter.layout_no_wrap(text.into(), FontId::proportional(11.5), color);
    let rect = Align2::CENTER_CENTER.anchor_size(centre, galley.size());
    painter.rect_filled(rect.expand2(vec2(5.0, 2.0)), 4, theme::VOID.gamma_multiply(0.85));
    painter.galley(rect.min, galley, color);
}
