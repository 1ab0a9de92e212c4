use std::collections::HashMap;

use trapline::{Draw, Project, Rect, Vec2};

use crate::desk::Brush;

/// Fainter pixels, such as a glow or a shadow, are not counted as part of a figure.
const OPAQUE: u8 = 160;

/// How a definition looks at the origin.
pub struct Picture {
    pub draws: Vec<Draw>,
    /// Round the figure, without the empty margins of its cell.
    pub bounds: Option<Rect>,
}

/// The picture of each definition, worked out when it is first wanted.
#[derive(Default)]
pub struct Pictures(HashMap<Brush, Picture>);

impl Pictures {
    pub fn get(&mut self, project: &Project, brush: &Brush) -> &Picture {
        self.0.entry(brush.clone()).or_insert_with(|| {
            let draws = match brush {
                Brush::Thing(name) => project.preview(name).draws,
                Brush::Tile(name) => project.preview_tile(name).draws,
            };
            Picture { bounds: draws.iter().filter_map(bounds).reduce(Rect::union), draws }
        })
    }
}

fn bounds(draw: &Draw) -> Option<Rect> {
    match draw {
        Draw::Image { image, source: [left, top, width, height], rect, .. } => {
            let alpha = |x: u32, y: u32| image.rgba[(((top + y) * image.width + left + x) * 4 + 3) as usize];
            let pixel = Vec2::new(rect.size().x / f64::from(*width), rect.size().y / f64::from(*height));
            let corner =
                |x: u32, y: u32| rect.min + Vec2::new(f64::from(x) * pixel.x, f64::from(y) * pixel.y);
            let rows = (0..*height).filter_map(|y| {
                let mut filled = (0..*width).filter(|&x| alpha(x, y) >= OPAQUE);
                let first = filled.next()?;
                Some(Rect {
                    min: corner(first, y),
                    max: corner(filled.next_back().unwrap_or(first) + 1, y + 1),
                })
            });
            rows.reduce(Rect::union).or(Some(*rect))
        }
        Draw::Shape { shape, at, .. } => Some(shape.bounds(*at)),
        _ => None,
    }
}
