use std::collections::HashMap;
use std::sync::{Arc, Weak};

use eframe::egui::{
    self, Align2, Color32, ColorImage, FontId, Mesh, Painter, TextureHandle, TextureId, TextureOptions,
    emath::Rot2, pos2, vec2,
};
use trapline::{Align, Draw, Image, Shape};

use super::Lens;
use super::pictures::Picture;
use crate::theme;

/// Paints draw lists, and keeps their images on the graphics card.
#[derive(Default)]
pub struct Canvas {
    textures: HashMap<u64, (Weak<Image>, TextureHandle)>,
}

impl Canvas {
    /// Frees the textures of images that a reload has replaced.
    pub fn sweep(&mut self) {
        self.textures.retain(|_, (image, _)| image.strong_count() > 0);
    }

    /// `wash` multiplies every colour.
    pub fn paint(&mut self, painter: &Painter, lens: &Lens, draws: &[Draw], wash: Color32) {
        for draw in draws {
            match draw {
                Draw::Image { image, source, rect, mirrored, degrees, tint, .. } => {
                    let [left, top, width, height] = source.map(|pixels| pixels as f32);
                    let whole = vec2(image.width as f32, image.height as f32);
                    // Drawn in a little, so that no sample falls in the next cell.
                    let cell = egui::Rect::from_min_size(pos2(left, top), vec2(width, height)).shrink(0.01);
                    let uv = |point: egui::Pos2| (point.to_vec2() / whole).to_pos2();
                    let (from, to) =
                        if *mirrored { (cell.right_top(), cell.left_bottom()) } else { (cell.min, cell.max) };
                    let rect = lens.rect(*rect);
                    let mut mesh = Mesh::with_texture(self.texture(painter.ctx(), image));
                    mesh.add_rect_with_uv(
                        rect,
                        egui::Rect::from_min_max(uv(from), uv(to)),
                        theme::color(*tint) * wash,
                    );
                    if *degrees != 0.0 {
                        mesh.rotate(Rot2::from_angle(degrees.to_radians() as f32), rect.center());
                    }
                    painter.add(mesh);
                }
                Draw::Shape { shape: Shape::Circle(radius), at, color, .. } => {
                    painter.circle_filled(lens.point(*at), lens.length(*radius), theme::color(*color) * wash);
                }
                Draw::Shape { shape, at, color, .. } => {
                    // A mesh has hard edges, where a painted rectangle would blur into its neighbour.
                    let mut mesh = Mesh::default();
                    mesh.add_colored_rect(lens.rect(shape.bounds(*at)), theme::color(*color) * wash);
                    painter.add(mesh);
                }
                Draw::Polygon { points, triangles, color, .. } => {
                    let mut mesh = Mesh { indices: triangles.concat(), ..Mesh::default() };
                    points
                        .iter()
                        .for_each(|&at| mesh.colored_vertex(lens.point(at), theme::color(*color) * wash));
                    painter.add(mesh);
                }
                Draw::Text { text, at, height, color, align, .. } => {
                    let anchor = match align {
                        Align::Left => Align2::LEFT_CENTER,
                        Align::Right => Align2::RIGHT_CENTER,
                        _ => Align2::CENTER_CENTER,
                    };
                    let font = FontId::proportional(lens.length(*height).round().clamp(6.0, 96.0));
                    let (at, color) = (lens.point(*at), theme::color(*color) * wash);
                    let shadow = Color32::from_black_alpha(color.a());
                    // An outline, as the HUD lies over any art.
                    for offset in [vec2(1.0, 1.0), vec2(1.0, -1.0), vec2(-1.0, 1.0), vec2(-1.0, -1.0)] {
                        painter.text(at + offset, anchor, text, font.clone(), shadow);
                    }
                    painter.text(at, anchor, text, font, color);
                }
                _ => {}
            }
        }
    }

    /// Paints `picture` as large as fits in `frame`.
    pub fn portrait(&mut self, painter: &Painter, frame: egui::Rect, picture: &Picture) {
        let Picture { draws, bounds: Some(bounds) } = picture else { return };
        let painter = &painter.with_clip_rect(frame);
        let density = painter.pixels_per_point();
        let mut scale = f64::from(frame.size().min_elem() * density) / bounds.size().x.max(bounds.size().y);
        if let Some(Draw::Image { source, rect, .. }) = draws.first() {
            let native = f64::from(source[2]) / rect.size().x;
            if scale > native {
                scale = native * (scale / native).floor();
            }
        }
        self.paint(painter, &Lens::new(frame, density, bounds.centre(), scale), draws, Color32::WHITE);
    }

    fn texture(&mut self, ctx: &egui::Context, image: &Arc<Image>) -> TextureId {
        let (_, texture) = self.textures.entry(image.fingerprint).or_insert_with(|| {
            let pixels = shrunk(image, ctx.input(|input| input.max_texture_side));
            (Arc::downgrade(image), ctx.load_texture(image.path.as_str(), pixels, TextureOptions::NEAREST))
        });
        texture.id()
    }
}

/// The image, with pixels left out if a side is longer than the graphics card allows.
fn shrunk(image: &Image, longest: usize) -> ColorImage {
    let [width, height] = [image.width as usize, image.height as usize];
    let size = [width.min(longest), height.min(longest)];
    let pixels = image.rgba.as_chunks::<4>().0;
    let row =
        |y: usize| (0..size[0]).map(move |x| pixels[y * height / size[1] * width + x * width / size[0]]);
    ColorImage::new(size, (0..size[1]).flat_map(row).map(theme::color).collect())
}
