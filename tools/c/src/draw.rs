//! The draw list.

use std::mem::MaybeUninit;
use std::sync::Arc;

use trapline::{Draw, Image, Rect, Shape, Vec2};

use crate::error::{TraplineCode, out};
use crate::handles::{TraplineGame, with_game};
use crate::text::{Lent, TraplineText};

/// Its top left corner and its size; y goes down.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct TraplineRect {
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
}

impl From<Rect> for TraplineRect {
    fn from(Rect { min, max }: Rect) -> Self {
        Self { x: min.x, y: min.y, width: max.x - min.x, height: max.y - min.y }
    }
}

impl From<TraplineRect> for Rect {
    fn from(TraplineRect { x, y, width, height }: TraplineRect) -> Self {
        Self { min: Vec2::new(x, y), max: Vec2::new(x + width, y + height) }
    }
}

#[repr(C)]
pub struct TraplineImage {
    /// Four bytes a pixel, row by row from the top.
    pub rgba: *const u8,
    pub width: u32,
    pub height: u32,
    /// Differs between images, and changes when one is edited: the key for a cache of textures.
    pub fingerprint: u64,
}

/// Pass over any that you do not know.
#[repr(C)]
pub enum TraplineDrawKind {
    /// The `source` part of `image` in `rect`, `mirrored` and then turned by `degrees`, with `color` as its tint.
    Image,
    /// All of `rect`.
    Box,
    /// The circle in `rect`.
    Circle,
    /// Between `corners`.
    Triangle,
    /// One line of `text`, as high as `rect`, which has no width. The share `align` of the line lies left of it.
    Text,
    /// Nothing to draw: a click in `rect` makes the choice `text`.
    Button,
}

#[repr(C)]
pub struct TraplineDraw {
    pub kind: TraplineDrawKind,
    /// Red, green, blue and alpha.
    pub color: [u8; 4],
    pub rect: TraplineRect,
    pub image: TraplineImage,
    /// Left, top, width and height, in pixels.
    pub source: [u32; 4],
    pub mirrored: bool,
    /// Clockwise about its centre.
    pub degrees: f64,
    /// x and y of each.
    pub corners: [f64; 6],
    pub text: TraplineText,
    pub align: f64,
}

impl TraplineDraw {
    fn new(kind: TraplineDrawKind, rect: Rect, color: [u8; 4]) -> Self {
        let (source, mirrored, degrees, corners, align) = Default::default();
        let (image, text) = (
            TraplineImage { rgba: std::ptr::null(), width: 0, height: 0, fingerprint: 0 },
            TraplineText::NULL,
        );
        Self { kind, color, rect: rect.into(), image, source, mirrored, degrees, corners, text, align }
    }
}

fn list(draws: Vec<Draw>) -> Lent<TraplineDraw, Arc<Image>> {
    use TraplineDrawKind as Kind;
    let mut list = Lent::default();
    for draw in draws {
        match draw {
            Draw::Image { image: whole, source, rect, mirrored, degrees, tint, .. } => {
                let Image { width, height, fingerprint, .. } = *whole;
                let image = TraplineImage { rgba: whole.rgba.as_ptr(), width, height, fingerprint };
                list.items.push(TraplineDraw {
                    image,
                    source,
                    mirrored,
                    degrees,
                    ..TraplineDraw::new(Kind::Image, rect, tint)
                });
                list.kept.push(whole);
            }
            Draw::Shape { shape, at, color, .. } => {
                let kind = if let Shape::Circle(_) = shape { Kind::Circle } else { Kind::Box };
                list.items.push(TraplineDraw::new(kind, shape.bounds(at), color));
            }
            Draw::Polygon { points, triangles, color, .. } => {
                list.items.extend(triangles.iter().map(|triangle| {
                    let [a, b, c] = triangle.map(|corner| points[corner as usize]);
                    let corners = [a.x, a.y, b.x, b.y, c.x, c.y];
                    TraplineDraw {
                        corners,
                        ..TraplineDraw::new(Kind::Triangle, TraplineRect::default().into(), color)
                    }
                }))
            }
            Draw::Text { text, at, height, color, align, .. } => {
                let align = align.share();
                let (text, rect) = (list.text(&text), Rect::centred(at, [0.0, height]));
                list.items.push(TraplineDraw { text, align, ..TraplineDraw::new(Kind::Text, rect, color) });
            }
            _ => {}
        }
    }
    list
}

/// What shows in a part of the world, back to front, in world units.
#[unsafe(no_mangle)]
pub extern "C" fn trapline_scene(
    game: TraplineGame,
    view: TraplineRect,
    draws: Option<&mut MaybeUninit<*const TraplineDraw>>,
    count: Option<&mut MaybeUninit<usize>>,
) -> TraplineCode {
    with_game(game, |game, kept| {
        let (draws, count) = (out(draws, "draws")?, out(count, "count")?);
        kept.scene = list(game.scene(view.into()).draws);
        kept.scene.give(draws, count)
    })
}

/// The HUD and any screen, in pixels, to draw over a picture of this size.
#[unsafe(no_mangle)]
pub extern "C" fn trapline_overlay(
    game: TraplineGame,
    width: f64,
    height: f64,
    draws: Option<&mut MaybeUninit<*const TraplineDraw>>,
    count: Option<&mut MaybeUninit<usize>>,
) -> TraplineCode {
    with_game(game, |game, kept| {
        let (draws, count, overlay) =
            (out(draws, "draws")?, out(count, "count")?, game.overlay([width, height]));
        kept.overlay = list(overlay.draws);
        for button in overlay.buttons {
            let text = kept.overlay.text(&button.choice);
            kept.overlay.items.push(TraplineDraw {
                text,
                ..TraplineDraw::new(TraplineDrawKind::Button, button.rect, [0; 4])
            });
        }
        kept.overlay.give(draws, count)
    })
}
