use eframe::egui::{self, Pos2, pos2};
use trapline::{Rect, Vec2};

/// Pixels across a tile. From 16 up they are multiples of it, so that pixel art is enlarged evenly.
const ZOOMS: [f64; 10] = [4.0, 8.0, 16.0, 32.0, 48.0, 64.0, 80.0, 96.0, 128.0, 192.0];
const USUAL_ZOOM: usize = 4;
/// A longer move in one frame is a jump, which the camera glides after. In tiles.
const JUMP: f64 = 3.0;
/// How fast a glide closes the gap, in e-foldings a second.
const GLIDE: f64 = 12.0;

/// How far the subject may stand from the middle, as a share of the way to the edge, where the cards are.
const LEASH: Vec2 = Vec2::new(0.7, 0.55);

/// The tiles that a game without the workbench shows at least, as the workbench does at first.
const GAME_VIEW: Vec2 = Vec2::new(24.0, 13.5);

/// What the window looks at.
#[derive(Debug)]
pub struct Camera {
    zoom: usize,
    /// Pixels across a tile, in place of the zoom's.
    fitted: Option<f64>,
    /// The part of a notch that the wheel has turned.
    wheel: f32,
    /// Unset until it has first been aimed.
    aim: Option<Vec2>,
    /// What is left of a jump.
    lag: Vec2,
    /// Whether it stays with the player, as it does until it is dragged.
    pub following: bool,
}

impl Default for Camera {
    fn default() -> Self {
        Self { zoom: USUAL_ZOOM, fitted: None, wheel: 0.0, aim: None, lag: Vec2::ZERO, following: true }
    }
}

impl Camera {
    pub fn zoom(&mut self, by: isize) {
        self.zoom = self.zoom.saturating_add_signed(by).min(ZOOMS.len() - 1);
    }

    /// Shows as much of the world in any size of window, and a level smaller than that as large as fits.
    pub fn fit(&mut self, pixels: egui::Vec2, level: Option<Rect>, tile_size: f64) {
        let fitting = |tiles: Vec2| (f64::from(pixels.x) / tiles.x).min(f64::from(pixels.y) / tiles.y);
        let whole = level.map_or(0.0, |level| fitting(level.size() / tile_size));
        self.fitted = Some(fitting(GAME_VIEW).max(whole).floor().max(1.0));
    }

    pub fn roll(&mut self, notches: f32) {
        self.wheel += notches;
        self.zoom(self.wheel.trunc() as isize);
        self.wheel = self.wheel.fract();
    }

    /// Cuts to wherever it is next aimed.
    pub fn reset(&mut self) {
        *self = Self { zoom: self.zoom, ..Self::default() };
    }

    pub fn pan(&mut self, by: Vec2) {
        self.aim = Some(self.centre() + by);
        self.lag = Vec2::ZERO;
        self.following = false;
    }

    pub fn gliding(&self) -> bool {
        self.lag != Vec2::ZERO
    }

    fn centre(&self) -> Vec2 {
        self.aim.unwrap_or_default() + self.lag
    }

    /// Keeps `subject` in the middle, but shows no more beyond `level` than it must.
    pub fn follow(
        &mut self,
        subject: Option<Vec2>,
        level: Option<Rect>,
        lens: &Lens,
        tile_size: f64,
        seconds: f64,
    ) {
        if !self.following {
            return;
        }
        let mut aim = subject.or(self.aim).or(level.map(Rect::centre)).unwrap_or_default();
        if let Some(level) = level {
            let (middle, half_view) = (level.centre(), lens.view().size() / 2.0);
            let slack = level.size() / 2.0 - half_view;
            let within = |off: f64, slack: f64, leash: f64| match slack > 0.0 {
                true => off.clamp(-slack, slack).clamp(off - leash, off + leash),
                false => 0.0,
            };
            let x = within(aim.x - middle.x, slack.x, half_view.x.abs() * LEASH.x);
            aim = middle + Vec2::new(x, within(aim.y - middle.y, slack.y, half_view.y.abs() * LEASH.y));
        }
        if let Some(old) = self.aim.replace(aim).filter(|&old| (old - aim).length() > JUMP * tile_size) {
            self.lag += old - aim;
        }
        self.lag = self.lag * (-GLIDE * seconds).exp();
        if self.lag.length() < tile_size / 50.0 {
            self.lag = Vec2::ZERO;
        }
    }

    pub fn lens(&self, screen: egui::Rect, pixels_per_point: f32, tile_size: f64, shake: Vec2) -> Lens {
        let zoomed = ZOOMS[self.zoom] * f64::from(pixels_per_point).round().max(1.0);
        let scale = self.fitted.unwrap_or(zoomed) / tile_size;
        Lens::new(screen, pixels_per_point, self.centre() + shake, scale)
    }
}

/// Maps the world onto part of the screen. Every point lands on a pixel's corner, so tiles leave no seams.
#[derive(Clone, Copy, Debug)]
pub struct Lens {
    pub screen: egui::Rect,
    pixels_per_point: f64,
    /// Pixels to a unit.
    scale: f64,
    /// The pixel at which the world's origin lies.
    origin: Vec2,
}

impl Lens {
    pub fn new(screen: egui::Rect, pixels_per_point: f32, centre: Vec2, scale: f64) -> Self {
        let pixels_per_point = f64::from(pixels_per_point);
        let middle = Vec2::new(screen.center().x.into(), screen.center().y.into()) * pixels_per_point;
        Self { screen, pixels_per_point, scale, origin: rounded(middle) - rounded(centre * scale) }
    }

    pub fn point(&self, at: Vec2) -> Pos2 {
        let point = (self.origin + rounded(at * self.scale)) / self.pixels_per_point;
        pos2(point.x as f32, point.y as f32)
    }

    pub fn rect(&self, rect: Rect) -> egui::Rect {
        egui::Rect::from_min_max(self.point(rect.min), self.point(rect.max))
    }

    pub fn length(&self, units: f64) -> f32 {
        (units * self.scale / self.pixels_per_point) as f32
    }

    pub fn world(&self, point: Pos2) -> Vec2 {
        (Vec2::new(point.x.into(), point.y.into()) * self.pixels_per_point - self.origin) / self.scale
    }

    pub fn view(&self) -> Rect {
        Rect { min: self.world(self.screen.min), max: self.world(self.screen.max) }
    }

    /// The same lens, drawing everything `by` further on.
    pub fn shifted(&self, by: Vec2) -> Self {
        Self { origin: self.origin + rounded(by * self.scale), ..*self }
    }
}

/// Just short of a half rounds up too, so that an edge which two tiles reach by different sums falls alike.
fn rounded(pixels: Vec2) -> Vec2 {
    Vec2::new((pixels.x + 0.501).floor(), (pixels.y + 0.501).floor())
}
