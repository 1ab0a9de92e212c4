//! Text as a path.

use ab_glyph::{Font, FontRef, OutlineCurve, Point};
use tiny_skia::{Path, PathBuilder, Transform};
use trapline::Align;

/// The outline of `text` in lines `height` pixels high, about the origin.
pub fn outline(font: &FontRef, text: &str, height: f32, align: Align) -> Option<Path> {
    let mut path = PathBuilder::new();
    let line_height = font.height_unscaled();
    // The font's y runs upwards.
    let mut baseline = line_height * text.lines().count() as f32 / 2.0 - font.ascent_unscaled();
    for line in text.lines() {
        let glyphs = || line.chars().map(|c| font.glyph_id(c));
        let mut x = -glyphs().map(|glyph| font.h_advance_unscaled(glyph)).sum::<f32>() * align.share() as f32;
        for glyph in glyphs() {
            if let Some(outline) = font.outline(glyph) {
                trace(&mut path, &outline.curves, ab_glyph::point(x, baseline));
            }
            x += font.h_advance_unscaled(glyph);
        }
        baseline -= line_height;
    }
    path.finish()?.transform(Transform::from_scale(height / line_height, -height / line_height))
}

fn trace(path: &mut PathBuilder, curves: &[OutlineCurve], origin: Point) {
    let mut pen = None;
    for curve in curves {
        let points = match *curve {
            OutlineCurve::Line(from, to) => vec![from, to],
            OutlineCurve::Quad(from, a, to) => vec![from, a, to],
            OutlineCurve::Cubic(from, a, b, to) => vec![from, a, b, to],
        };
        let points: Vec<Point> = points.into_iter().map(|point| point + origin).collect();
        if pen != Some(points[0]) {
            path.move_to(points[0].x, points[0].y);
        }
        match points[1..] {
            [a, b, to] => path.cubic_to(a.x, a.y, b.x, b.y, to.x, to.y),
            [a, to] => path.quad_to(a.x, a.y, to.x, to.y),
            _ => path.line_to(points[1].x, points[1].y),
        }
        pen = points.last().copied();
    }
}
