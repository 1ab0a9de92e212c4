//! A `Scene` and its `Overlay` on macroquad's screen.

use std::collections::HashMap;

use macroquad::prelude::*;
use trapline::{Draw, Game, Image, Shape};

pub const PIXELS_A_UNIT: f64 = 96.0;

pub fn screen_size() -> trapline::Vec2 {
    trapline::Vec2::new(screen_width().into(), screen_height().into())
}

/// The game's HUD and screen, above this program's own two lines.
pub fn overlay(game: &Game) -> trapline::Overlay {
    game.overlay(screen_size() - trapline::Vec2::new(0.0, 56.0))
}

#[derive(Default)]
pub struct Renderer {
    textures: HashMap<u64, Texture2D>,
}

impl Renderer {
    /// Fills the screen with the world around `centre`, and lays the game's HUD and screen over that.
    pub fn draw(&mut self, game: &Game, centre: trapline::Vec2) {
        let view = trapline::Rect::centred(centre, screen_size() / PIXELS_A_UNIT);
        self.paint(game.scene(view).draws, view.min, PIXELS_A_UNIT);
        self.paint(overlay(game).draws, trapline::Vec2::ZERO, 1.0);
    }

    fn paint(&mut self, draws: Vec<Draw>, top_left: trapline::Vec2, scale: f64) {
        // Whole pixels leave no seams between tiles.
        let on_screen = |point: trapline::Vec2| {
            let pixels = (point - top_left) * scale;
            vec2(pixels.x as f32, pixels.y as f32).round()
        };
        let corner_and_size =
            |rect: trapline::Rect| (on_screen(rect.min), on_screen(rect.max) - on_screen(rect.min));

        for draw in draws {
            match draw {
                Draw::Image { image, source, rect, mirrored, degrees, tint, .. } => {
                    let ([left, top, width, height], (corner, size)) =
                        (source.map(|pixels| pixels as f32), corner_and_size(rect));
                    let params = DrawTextureParams {
                        source: Some(Rect::new(left, top, width, height)),
                        dest_size: Some(size),
                        flip_x: mirrored,
                        rotation: degrees.to_radians() as f32,
                        ..Default::default()
                    };
                    draw_texture_ex(self.texture(&image), corner.x, corner.y, tint.into(), params);
                }
                Draw::Shape { shape: Shape::Circle(radius), at, color, .. } => {
                    let at = on_screen(at);
                    draw_circle(at.x, at.y, (radius * scale) as f32, color.into());
                }
                Draw::Shape { shape, at, color, .. } => {
                    let (corner, size) = corner_and_size(shape.bounds(at));
                    draw_rectangle(corner.x, corner.y, size.x, size.y, color.into());
                }
                Draw::Polygon { points, triangles, color, .. } => {
                    for [a, b, c] in
                        triangles.iter().map(|corners| corners.map(|nth| on_screen(points[nth as usize])))
                    {
                        draw_triangle(a, b, c, color.into());
                    }
                }
                Draw::Text { text, at, height, color, align, .. } => {
                    let font_size = (height * scale) as u16;
                    let width = measure_text(&text, None, font_size, 1.0).width;
                    let start =
                        on_screen(at) + vec2(-width * align.share() as f32, f32::from(font_size) / 4.0);
                    draw_text(text.as_str(), start.x, start.y, font_size.into(), color.into());
                }
                _ => {}
            }
        }
    }

    fn texture(&mut self, image: &Image) -> &Texture2D {
        self.textures.entry(image.fingerprint).or_insert_with(|| {
            let texture = Texture2D::from_rgba8(image.width as u16, image.height as u16, &image.rgba);
            texture.set_filter(FilterMode::Nearest);
            texture
        })
    }
}
