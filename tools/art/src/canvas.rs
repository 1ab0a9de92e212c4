//! A grid of palette colours, and the few tools that every drawing uses.

use crate::noise::speckle;
use crate::palette::{self, CLEAR, Color, INK, SHADOW};

#[derive(Clone)]
pub struct Canvas {
    pub width: i32,
    pub height: i32,
    pixels: Vec<Color>,
}

impl Canvas {
    pub fn new(width: i32, height: i32) -> Self {
        Self { width, height, pixels: vec![CLEAR; (width * height) as usize] }
    }

    /// A clear canvas the size of a tile.
    pub fn tile() -> Self {
        Self::new(16, 16)
    }

    /// Drawings typed side by side, with spaces between them.
    pub fn typed<const N: usize>(text: &str) -> [Self; N] {
        let lines: Vec<Vec<&str>> =
            text.trim().lines().map(|line| line.split_whitespace().collect()).collect();
        std::array::from_fn(|nth| {
            let width = lines[0][nth].len();
            assert!(lines.iter().all(|line| line.len() == N && line[nth].len() == width), "ragged:{text}");
            let pixels = lines.iter().flat_map(|line| line[nth].bytes()).collect();
            Self { width: width as i32, height: lines.len() as i32, pixels }
        })
    }

    /// Frames of one size in one row.
    pub fn strip(frames: impl IntoIterator<Item = Self>) -> Self {
        let frames: Vec<Self> = frames.into_iter().collect();
        Self::grid(frames.len() as i32, frames)
    }

    /// Frames of one size, row by row.
    pub fn grid(columns: i32, frames: Vec<Self>) -> Self {
        let (width, height) = (frames[0].width, frames[0].height);
        let sheet = Self::new(width * columns, height * (frames.len() as i32 / columns));
        (0..)
            .zip(&frames)
            .fold(sheet, |sheet, (n, frame)| sheet.paste(frame, n % columns * width, n / columns * height))
    }

    pub fn rgba(&self) -> Vec<u8> {
        self.pixels.iter().flat_map(|&color| palette::rgba(color)).collect()
    }

    pub fn get(&self, x: i32, y: i32) -> Color {
        let inside = (0..self.width).contains(&x) && (0..self.height).contains(&y);
        if inside { self.pixels[(y * self.width + x) as usize] } else { CLEAR }
    }

    /// Asks `brush` about every pixel, given its present colour. `None` leaves it as it is.
    pub fn paint(mut self, brush: impl Fn(i32, i32, Color) -> Option<Color>) -> Self {
        for (n, pixel) in (0..).zip(&mut self.pixels) {
            *pixel = brush(n % self.width, n / self.width, *pixel).unwrap_or(*pixel);
        }
        self
    }

    pub fn dot(self, x: i32, y: i32, color: Color) -> Self {
        self.rect(x, y, 1, 1, color)
    }

    pub fn rect(self, left: i32, top: i32, width: i32, height: i32, color: Color) -> Self {
        self.paint(|x, y, _| {
            ((left..left + width).contains(&x) && (top..top + height).contains(&y)).then_some(color)
        })
    }

    pub fn line(self, from: (i32, i32), to: (i32, i32), color: Color) -> Self {
        let steps = (to.0 - from.0).abs().max((to.1 - from.1).abs()).max(1);
        let along = |a: i32, b: i32, step: i32| a + (((b - a) * step) as f32 / steps as f32).round() as i32;
        (0..=steps).fold(self, |canvas, step| {
            canvas.dot(along(from.0, to.0, step), along(from.1, to.1, step), color)
        })
    }

    pub fn oval(self, oval: Oval, color: Color) -> Self {
        self.paint(|x, y, _| (oval.reach(x, y) <= 1.0).then_some(color))
    }

    /// An oval lit from the upper left. `grain` roughens its light and its edge, as for leaves.
    pub fn ball(self, oval: Oval, ramp: &[Color], grain: f32) -> Self {
        self.paint(|x, y, _| {
            let rough = (speckle((x + y % 2) / 2, y, 7) - 0.5) * grain;
            let (dx, dy) = oval.offset(x, y);
            let from_light = ((dx + 0.35) * (dx + 0.35) + (dy + 0.5) * (dy + 0.5)).sqrt();
            (oval.reach(x, y) + rough <= 1.0).then(|| palette::shade(ramp, 1.0 - from_light / 1.6 + rough))
        })
    }

    pub fn paste(self, other: &Self, left: i32, top: i32) -> Self {
        self.paint(|x, y, _| Some(other.get(x - left, y - top)).filter(|&color| color != CLEAR))
    }

    /// Fills what is still clear of `oval`: a shadow or a glow.
    pub fn behind(self, oval: Oval, color: Color) -> Self {
        self.paint(|x, y, old| (old == CLEAR && oval.reach(x, y) <= 1.0).then_some(color))
    }

    /// Outlines it and sets it on a shadow, `radius` wide, at the bottom.
    pub fn standing(self, radius: f32) -> Self {
        let ground = Oval(self.width as f32 / 2.0, self.height as f32 - 2.5, radius, 2.5);
        self.outlined(INK).behind(ground, SHADOW)
    }

    pub fn outlined(self, color: Color) -> Self {
        let before = self.clone();
        self.paint(|x, y, old| {
            let beside = [(-1, 0), (1, 0), (0, -1), (0, 1)].map(|(dx, dy)| before.get(x + dx, y + dy));
            (!palette::is_opaque(old) && beside.into_iter().any(palette::is_opaque)).then_some(color)
        })
    }

    /// Changes each colour of `from` to the one at its place in `to`.
    pub fn recolored(self, from: &[Color], to: &[Color]) -> Self {
        self.paint(|_, _, old| from.iter().position(|&color| color == old).map(|n| to[n]))
    }

    /// A quarter turn clockwise.
    pub fn turned(&self) -> Self {
        Self::new(self.height, self.width).paint(|x, y, _| Some(self.get(y, self.height - 1 - x)))
    }

    /// In the middle of a canvas of this size.
    pub fn centred(&self, width: i32, height: i32) -> Self {
        Self::new(width, height).paste(self, (width - self.width) / 2, (height - self.height) / 2)
    }

    /// At the bottom of a canvas of this size, `lift` pixels up.
    pub fn footed(&self, width: i32, height: i32, lift: i32) -> Self {
        Self::new(width, height).paste(self, (width - self.width) / 2, height - self.height - lift)
    }
}

/// Centre x and y, then the radii across and down.
#[derive(Clone, Copy)]
pub struct Oval(pub f32, pub f32, pub f32, pub f32);

impl Oval {
    fn offset(self, x: i32, y: i32) -> (f32, f32) {
        ((x as f32 + 0.5 - self.0) / self.2, (y as f32 + 0.5 - self.1) / self.3)
    }

    /// 0 for a pixel at the centre, and 1 for one on the edge.
    pub fn reach(self, x: i32, y: i32) -> f32 {
        let (dx, dy) = self.offset(x, y);
        (dx * dx + dy * dy).sqrt()
    }
}

/// How far a pixel is from `apex`, and how many degrees it lies off the line to the right of that.
pub fn polar(x: i32, y: i32, apex: (f32, f32)) -> (f32, f32) {
    let (dx, dy) = (x as f32 + 0.5 - apex.0, y as f32 + 0.5 - apex.1);
    (dx.hypot(dy), dy.atan2(dx).to_degrees().abs())
}
