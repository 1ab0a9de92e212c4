//! The colours, type and spacing of every panel.

use eframe::egui::{
    Color32, Context, CornerRadius, FontDefinitions, FontFamily, FontId, Frame, Margin, Shadow, Stroke,
    TextStyle, Theme, vec2,
};

/// Behind the level.
pub const VOID: Color32 = Color32::from_rgb(0x0d, 0x0e, 0x14);
pub const PANEL: Color32 = Color32::from_rgb(0x18, 0x1a, 0x23);
pub const RAISED: Color32 = Color32::from_rgb(0x25, 0x28, 0x35);
pub const HOVERED: Color32 = Color32::from_rgb(0x33, 0x37, 0x48);
pub const LINE: Color32 = Color32::from_rgb(0x2e, 0x32, 0x41);
pub const TEXT: Color32 = Color32::from_rgb(0xdd, 0xe0, 0xea);
pub const DIM: Color32 = Color32::from_rgb(0x93, 0x99, 0xad);
pub const ACCENT: Color32 = Color32::from_rgb(0xf5, 0xb9, 0x55);
pub const GOOD: Color32 = Color32::from_rgb(0x74, 0xd0, 0x8c);
pub const BAD: Color32 = Color32::from_rgb(0xf2, 0x70, 0x6e);
pub const INFO: Color32 = Color32::from_rgb(0x6c, 0xb8, 0xf5);
/// The run before a redo.
pub const GHOST: Color32 = Color32::from_rgb(0xbb, 0xa2, 0xf7);

/// Between the edge of the game and the cards over it.
pub const INSET: f32 = 12.0;

pub fn install(ctx: &Context) {
    // The monospace font has the arrows and signs that the other lacks.
    let mut fonts = FontDefinitions::default();
    let monospace = fonts.families[&FontFamily::Monospace].clone();
    fonts.families.entry(FontFamily::Proportional).or_default().extend(monospace.into_iter().take(1));
    ctx.set_fonts(fonts);

    ctx.set_theme(Theme::Dark);
    ctx.style_mut_of(Theme::Dark, |style| {
        style.text_styles.extend([
            (TextStyle::Heading, FontId::proportional(18.0)),
            (TextStyle::Body, FontId::proportional(13.5)),
            (TextStyle::Button, FontId::proportional(13.5)),
            (TextStyle::Small, FontId::proportional(11.5)),
            (TextStyle::Monospace, FontId::monospace(11.5)),
        ]);
        style.spacing.item_spacing = vec2(6.0, 6.0);
        style.spacing.button_padding = vec2(9.0, 4.0);
        style.spacing.interact_size = vec2(24.0, 24.0);
        style.spacing.icon_width = 16.0;
        style.interaction.selectable_labels = false;

        let visuals = &mut style.visuals;
        visuals.panel_fill = PANEL;
        visuals.window_fill = PANEL;
        visuals.window_stroke = Stroke::new(1.0, LINE);
        visuals.extreme_bg_color = VOID;
        visuals.weak_text_color = Some(DIM);
        visuals.hyperlink_color = INFO;
        visuals.selection.bg_fill = Color32::from_rgb(0x4a, 0x3b, 0x22);
        visuals.selection.stroke = Stroke::new(1.0, ACCENT);
        visuals.popup_shadow =
            Shadow { offset: [0, 4], blur: 12, spread: 0, color: Color32::from_black_alpha(110) };
        let widgets = &mut visuals.widgets;
        for (widget, fill, text) in [
            (&mut widgets.noninteractive, PANEL, TEXT),
            (&mut widgets.inactive, RAISED, TEXT),
            (&mut widgets.hovered, HOVERED, Color32::WHITE),
            (&mut widgets.active, HOVERED, Color32::WHITE),
            (&mut widgets.open, HOVERED, TEXT),
        ] {
            widget.bg_fill = fill;
            widget.weak_bg_fill = fill;
            widget.bg_stroke = Stroke::NONE;
            widget.fg_stroke.color = text;
            widget.corner_radius = CornerRadius::same(5);
            widget.expansion = 0.0;
        }
        widgets.noninteractive.bg_stroke = Stroke::new(1.0, LINE);
    });
}

/// A panel at an edge of the window.
pub fn panel() -> Frame {
    Frame::new().fill(PANEL).inner_margin(Margin::symmetric(12, 8))
}

/// A card over the game.
pub fn card() -> Frame {
    Frame::new()
        .fill(PANEL.gamma_multiply(0.95))
        .stroke(Stroke::new(1.0, LINE))
        .corner_radius(8)
        .inner_margin(Margin::symmetric(12, 9))
}

pub fn dialog() -> Frame {
    card().fill(PANEL).inner_margin(22)
}

pub fn color([red, green, blue, alpha]: trapline::Color) -> Color32 {
    Color32::from_rgba_unmultiplied(red, green, blue, alpha)
}
