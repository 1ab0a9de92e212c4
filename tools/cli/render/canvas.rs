//! A `Scene` and its `Overlay` as pixels.

use std::collections::HashMap;

use ab_glyph::FontRef;
use anyhow::Context;
use tiny_skia::{
    ColorU8, FillRule, FilterQuality, LineJoin, Paint, PathBuilder, Pattern, Pixmap, SpreadMode, Stroke,
    Transform,
};
use trapline::{Align, Color, Draw, Game, Image, Rect, Shape, Vec2};

use super::text;

const BACKGROUND: Color = [20, 18, 28, 255];
/// A fading popup needs a tinted copy for each step of its fade, so the cache is emptied now and then.
const MOST_CELLS: usize = 4096;

pub struct Canvas {
    pixmap: Pixmap,
    font: FontRef<'static>,
    cells: HashMap<(u64, [u32; 4], Color), Option<Pixmap>>,
    corner: Vec2,
    scale: f64,
}

impl Canvas {
    pub fn new([width, height]: [u32; 2]) -> anyhow::Result<Self> {
        Ok(Self {
            pixmap: Pixmap::new(width, height).context("the picture has no size")?,
            font: FontRef::try_from_slice(epaint_default_fonts::HACK_REGULAR)?,
            cells: HashMap::new(),
            corner: Vec2::ZERO,
            scale: 1.0,
        })
    }

    /// Every pixel is opaque.
    pub fn pixmap(&self) -> &Pixmap {
        &self.pixmap
    }

    pub fn draw(&mut self, game: &Game, view: Rect) {
        (self.corner, self.scale) = (view.min, (f64::from(self.pixmap.width()) / view.size().x).round());
        let [r, g, b, a] = BACKGROUND;
        self.pixmap.fill(tiny_skia::Color::from_rgba8(r, g, b, a));
        if self.cells.len() > MOST_CELLS {
            self.cells.clear();
        }
        self.paint(&game.scene(view).draws);
        (self.corner, self.scale) = (Vec2::ZERO, 1.0);
        self.paint(&game.overlay([self.pixmap.width(), self.pixmap.height()].map(f64::from)).draws);
    }

    fn paint(&mut self, draws: &[Draw]) {
        for draw in draws {
            // `None` means that it covers no pixel.
            match *draw {
                Draw::Image { ref image, source, rect, mirrored, degrees, tint, .. } => {
                    self.image(image, source, tint, rect, mirrored, degrees)
                }
                Draw::Shape { shape, at, color, .. } => self.shape(shape, at, color),
                Draw::Polygon { ref points, color, .. } => self.polygon(points, color),
                Draw::Text { ref text, at, height, color, align, .. } => {
                    self.text(text, at, height, color, align)
                }
                _ => None,
            };
        }
    }

    fn image(
        &mut self,
        image: &Image,
        source: [u32; 4],
        tint: Color,
        rect: Rect,
        mirrored: bool,
        degrees: f64,
    ) -> Option<()> {
        // Whole pixels leave no seams between upright images, and would make some between turned ones.
        let target = if degrees == 0.0 { self.pixels(rect) } else { self.exact(rect) }?;
        let cell = self
            .cells
            .entry((image.fingerprint, source, tint))
            .or_insert_with(|| cut(image, source, tint))
            .as_ref()?;
        let (across, down) = (target.width() / cell.width() as f32, target.height() / cell.height() as f32);
        let fit = match mirrored {
            false => Transform::from_row(across, 0.0, 0.0, down, target.left(), target.top()),
            true => Transform::from_row(-across, 0.0, 0.0, down, target.right(), target.top()),
        };
        let shader = Pattern::new(cell.as_ref(), SpreadMode::Pad, FilterQuality::Nearest, 1.0, fit);
        let centre = (target.left().midpoint(target.right()), target.top().midpoint(target.bottom()));
        let turn = Transform::from_rotate_at(degrees as f32, centre.0, centre.1);
        self.pixmap.fill_rect(target, &Paint { shader, anti_alias: false, ..Paint::default() }, turn, None);
        Some(())
    }

    fn shape(&mut self, shape: Shape, at: Vec2, color: Color) -> Option<()> {
        let bounds = self.pixels(shape.bounds(at))?;
        let path = match shape {
            Shape::Circle(_) => PathBuilder::from_oval(bounds)?,
            _ => PathBuilder::from_rect(bounds),
        };
        self.pixmap.fill_path(&path, &solid(color, false), FillRule::Winding, Transform::identity(), None);
        Some(())
    }

    fn polygon(&mut self, points: &[Vec2], color: Color) -> Option<()> {
        let mut path = PathBuilder::new();
        for (nth, &point) in points.iter().enumerate() {
            let [x, y] = <[f64; 2]>::from((point - self.corner) * self.scale).map(|part| part as f32);
            if nth == 0 { path.move_to(x, y) } else { path.line_to(x, y) }
        }
        self.pixmap.fill_path(
            &path.finish()?,
            &solid(color, false),
            FillRule::Winding,
            Transform::identity(),
            None,
        );
        Some(())
    }

    fn text(&mut self, text: &str, at: Vec2, height: f64, color: Color, align: Align) -> Option<()> {
        let height = (height * self.scale) as f32;
        let path = text::outline(&self.font, text, height, align)?;
        let [x, y] = self.pixel(at);
        let place = Transform::from_translate(x, y);
        // A dark edge keeps it readable on any ground.
        let edge = Stroke { width: (height / 6.0).max(2.0), line_join: LineJoin::Round, ..Stroke::default() };
        self.pixmap.stroke_path(&path, &solid([0, 0, 0, color[3]], false), &edge, place, None);
        self.pixmap.fill_path(&path, &solid(color, true), FillRule::Winding, place, None);
        Some(())
    }

    fn pixel(&self, point: Vec2) -> [f32; 2] {
        // The nudge makes two tiles agree on an edge that falls midway between two pixels.
        <[f64; 2]>::from((point - self.corner) * self.scale).map(|part| (part + 1e-6).round() as f32)
    }

    fn exact(&self, Rect { min, max }: Rect) -> Option<tiny_skia::Rect> {
        let [min, max] = [min, max].map(|point| (point - self.corner) * self.scale);
        tiny_skia::Rect::from_ltrb(min.x as f32, min.y as f32, max.x as f32, max.y as f32)
    }

    fn pixels(&self, rect: Rect) -> Option<tiny_skia::Rect> {
        let ([left, top], [right, bottom]) = (self.pixel(rect.min), self.pixel(rect.max));
        (left < right && top < bottom).then(|| tiny_skia::Rect::from_ltrb(left, top, right, bottom))?
    }
}

fn solid([r, g, b, a]: Color, anti_alias: bool) -> Paint<'static> {
    let mut paint = Paint { anti_alias, ..Paint::default() };
    paint.set_color_rgba8(r, g, b, a);
    paint
}

/// One cell of an image, tinted.
fn cut(image: &Image, [left, top, width, height]: [u32; 4], tint: Color) -> Option<Pixmap> {
    let mut cell = Pixmap::new(width, height)?;
    let rows = image.rgba.as_chunks::<4>().0.chunks(image.width as usize).skip(top as usize);
    for (to, from) in cell.pixels_mut().chunks_mut(width as usize).zip(rows) {
        for (to, from) in to.iter_mut().zip(from.iter().skip(left as usize)) {
            let [r, g, b, a] = std::array::from_fn(|i| (u16::from(from[i]) * u16::from(tint[i]) / 255) as u8);
            *to = ColorU8::from_rgba(r, g, b, a).premultiply();
        }
    }
    Some(cell)
}
