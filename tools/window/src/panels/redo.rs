use eframe::egui::{Color32, RichText, Stroke, Ui};
use egui_plot::{Line, LineStyle, Plot, VLine};
use trapline::{Redo, Sample};

use super::widgets::{header, swatch};
use crate::session::Session;
use crate::session::clock::seconds;
use crate::session::stage::Stage;
use crate::theme;

/// How the last redo compares with the run before it.
pub fn redo(ui: &mut Ui, session: &mut Session) {
    let Stage::Play(run) = &mut session.stage else { return };
    let (now, Some(redo)) = (run.game().tick(), &run.redo) else { return };
    let card = theme::card().stroke(Stroke::new(1.0, theme::GHOST.gamma_multiply(0.6))).show(ui, |ui| {
        ui.set_width(330.0);
        ui.spacing_mut().item_spacing.y = 3.0;
        let closed = header(ui, RichText::new("Redo").color(theme::GHOST), "redo");
        ui.label(redo.to_string());
        ui.add_space(4.0);
        curves(ui, redo, now);
        ui.spacing_mut().interact_size.y = 0.0;
        ui.horizontal(|ui| {
            swatch(ui, "health before", theme::GHOST);
            swatch(ui, "health now", theme::GOOD);
        });
        closed
    });
    if card.inner {
        run.redo = None;
    }
}

fn curves(ui: &mut Ui, redo: &Redo, now: u64) {
    let curve = |name: &str, samples: &[Sample], color: Color32| {
        let point = |sample: &Sample| [seconds(sample.tick - redo.from), sample.health.unwrap_or(0.0)];
        // Only the corners of the steps are drawn.
        let corner = |index: usize| {
            let around = samples.get(index.wrapping_sub(1)).zip(samples.get(index + 1));
            around.is_none_or(|(before, after)| {
                before.health != samples[index].health || after.health != samples[index].health
            })
        };
        let points: Vec<_> =
            (0..samples.len()).filter(|&index| corner(index)).map(|index| point(&samples[index])).collect();
        Line::new(name, points).color(color).width(2.0).allow_band(false)
    };
    let plot = Plot::new("health").height(110.0).show_background(false).grid_color(theme::HOVERED);
    let plot = plot.allow_drag(false).allow_zoom(false).allow_scroll(false).allow_boxed_zoom(false);
    let plot = plot.allow_axis_zoom_drag(false).x_axis_formatter(|mark, _| format!("{} s", mark.value));
    let step = (seconds(redo.to - redo.from) / 3.5).ceil().max(1.0);
    let plot = plot.x_grid_spacer(egui_plot::uniform_grid_spacer(move |_| [step; 3]));
    ui.style_mut().override_font_id = Some(eframe::egui::FontId::proportional(11.0));
    plot.set_margin_fraction([0.02, 0.12].into()).show(ui, |plot| {
        plot.line(curve("before", &redo.old, theme::GHOST).style(LineStyle::dashed_dense()));
        plot.line(curve("now", &redo.new, theme::GOOD));
        if (redo.from..=redo.to).contains(&now) {
            plot.vline(VLine::new("", seconds(now - redo.from)).color(theme::DIM));
        }
    });
}
