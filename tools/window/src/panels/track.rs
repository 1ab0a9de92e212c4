use eframe::egui::{Color32, CursorIcon, Rangef, Rect, Sense, Shape, Stroke, Ui, WidgetInfo, pos2, vec2};

use super::widgets::time;
use crate::session::Session;
use crate::session::clock::ticks;
use crate::session::journal::Mark;
use crate::theme;

pub const LANES: [(Mark, &str, Color32); 3] = [
    (Mark::Firing, "firing", theme::ACCENT),
    (Mark::Damage, "damage", theme::BAD),
    (Mark::Reload, "reload", theme::INFO),
];

/// The track is at least this many seconds long, so that its first marks do not race.
const SHORTEST: u32 = 20;
/// Points within which a click lands on a mark.
const MAGNET: f32 = 3.0;

/// The strip of time with its marks, which a click or a drag scrubs.
pub fn track(ui: &mut Ui, session: &mut Session) {
    let (rect, response) =
        ui.allocate_exact_size(vec2(ui.available_width(), 28.0), Sense::CLICK | Sense::DRAG);
    let (start, end) = session.stage.span().into_inner();
    let length = (end - start).max(if session.stage.run().is_some() { ticks(SHORTEST) } else { 1 }) as f32;
    let inner = rect.shrink2(vec2(6.0, 3.0));
    let x = |tick: u64| inner.left() + inner.width() * tick.saturating_sub(start) as f32 / length;
    let tick_at = |x: f32| (start + ((x - inner.left()) / inner.width() * length).round() as u64).min(end);

    if let Some(point) = response.interact_pointer_pos() {
        let marks = session.journal.marks.iter().map(|&(tick, _)| (tick, (x(tick) - point.x).abs()));
        let near =
            marks.filter(|&(_, gap)| response.clicked() && gap <= MAGNET).min_by(|a, b| a.1.total_cmp(&b.1));
        let tick = near.map_or(tick_at(point.x), |(tick, _)| tick);
        session.seek(tick);
        ui.ctx().request_repaint();
    }
    let now = session.stage.tick();
    response.widget_info(|| WidgetInfo::slider(true, now as f64, "Timeline"));

    let painter = ui.painter();
    let stretch = |from: f32, to: f32| Rect::from_x_y_ranges(from..=to, rect.y_range());
    painter.rect_filled(rect, 5, theme::VOID);
    painter.rect_filled(stretch(rect.left(), x(end) + 6.0), 5, theme::RAISED.gamma_multiply(0.55));
    painter.rect_filled(stretch(rect.left(), x(now)), 5, theme::RAISED);
    if let Some(run) = session.stage.run() {
        if session.redo_on_save {
            painter.rect_filled(stretch(x(run.redo_start()), x(end)), 0, theme::GHOST.gamma_multiply(0.16));
        }
        if let Some(at) = run.mark.map(x) {
            painter.vline(at, rect.y_range(), Stroke::new(1.5, theme::GHOST));
            let flag =
                vec![pos2(at, rect.top()), pos2(at + 9.0, rect.top() + 4.5), pos2(at, rect.top() + 9.0)];
            painter.add(Shape::convex_polygon(flag, theme::GHOST, Stroke::NONE));
        }
    }
    let lane_height = inner.height() / LANES.len() as f32;
    for (lane, (kind, _, color)) in LANES.into_iter().enumerate() {
        let top = inner.top() + lane as f32 * lane_height;
        let mut last = f32::MIN;
        for at in
            session.journal.marks.iter().filter(|(_, mark)| *mark == kind).map(|&(tick, _)| x(tick).round())
        {
            if at > std::mem::replace(&mut last, at) {
                painter.vline(at, Rangef::new(top + 0.5, top + lane_height - 0.5), Stroke::new(2.0, color));
            }
        }
    }
    painter.vline(x(now), rect.y_range().expand(2.0), Stroke::new(2.0, Color32::WHITE));

    if let Some(point) = response.hover_pos() {
        painter.vline(point.x, rect.y_range(), Stroke::new(1.0, theme::DIM));
        response
            .on_hover_cursor(CursorIcon::ResizeHorizontal)
            .on_hover_text_at_pointer(time(tick_at(point.x)));
    }
}
