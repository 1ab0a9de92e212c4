//! The world as a list of things to draw. The window, `render` and host games all draw from it.

mod figure;
mod ground;
mod overlay;
mod repaint;
mod shadow;

use std::sync::Arc;

pub(crate) use figure::outline;
pub use overlay::{Button, Overlay};

use crate::content::{Content, Layer};
use crate::sim::World;
use crate::{Color, Image, Name, Rect, Shape, ThingId, Vec2};

const WHITE: Color = [255; 4];
/// How far a sprite may reach beyond its body and still be drawn at the edge of the view.
const OVERHANG: f64 = 4.0;
const TEXT_HEIGHT: f64 = 0.32;

/// What one view of the world shows.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Scene {
    /// Back to front, in world units.
    pub draws: Vec<Draw>,
}

/// One item of a [`Scene`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Draw {
    /// Part of an image, meant for nearest-neighbour filtering.
    #[non_exhaustive]
    Image {
        /// The whole image.
        image: Arc<Image>,
        /// The part: left, top, width and height in pixels.
        source: [u32; 4],
        /// Where it goes, before it is turned.
        rect: Rect,
        /// Left to right, before it is turned.
        mirrored: bool,
        /// Clockwise about its centre.
        degrees: f64,
        /// Multiplies its colours and its alpha.
        tint: Color,
    },
    /// A filled shape: a thing or a tile without a sprite, or a health bar.
    #[non_exhaustive]
    Shape {
        /// Its outline.
        shape: Shape,
        /// Its centre.
        at: Vec2,
        /// Its fill.
        color: Color,
    },
    /// A filled polygon: a beam, a cone or another shape that turns, of a thing without a sprite.
    #[non_exhaustive]
    Polygon {
        /// Its corners, in order. It need not be convex.
        points: Vec<Vec2>,
        /// The same shape, as indexes of `points`.
        triangles: Vec<[u32; 3]>,
        /// Its fill.
        color: Color,
    },
    /// The words of a popup, the HUD or a screen. They are never markup.
    #[non_exhaustive]
    Text {
        /// The words.
        text: Name,
        /// Their middle, or that of the end that `align` names.
        at: Vec2,
        /// The height of a line.
        height: f64,
        /// Their colour.
        color: Color,
        /// Which part of them is `at`.
        align: Align,
    },
}

/// How a [`Draw::Text`] lies about its point.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Align {
    /// It starts there.
    Left,
    /// Its middle is there.
    #[doc(alias = "Center")]
    Centre,
    /// It ends there.
    Right,
}

impl Align {
    /// The share of a line's width that lies left of its point: 0, a half or 1.
    pub fn share(self) -> f64 {
        f64::from(self as u8) / 2.0
    }
}

impl Scene {
    pub(crate) fn of(world: &World, view: Rect) -> Self {
        let mut draws = Vec::new();
        ground::draw(world, view, &mut draws);

        let around = view.grown(OVERHANG);
        let place = |id| {
            Some((figure::layer(world, id)?, world.body_at(id).map(|(body, at)| body.bounds(at).max.y)?, id))
        };
        let mut things: Vec<(Layer, f64, ThingId)> =
            world.ids_near(around).into_iter().filter_map(place).collect();
        things.sort_by(|a, b| {
            a.0.cmp(&b.0).then(if a.0 == Layer::Upright { a.1.total_cmp(&b.1) } else { a.2.cmp(&b.2) })
        });
        let first = draws.len();
        things.iter().for_each(|&(.., id)| figure::draw(world, id, &mut draws));
        things.iter().for_each(|&(.., id)| figure::draw_health(world, id, &mut draws));
        ground::draw_scenery(world, view, true, &mut draws);

        for (popup, at) in world.popups().filter(|&(_, at)| around.contains(Rect { min: at, max: at })) {
            let Some(def) = world.popup_def(popup) else { continue };
            let age = world.tick() - popup.started;
            // It fades over the last third of its time.
            let alpha = (3.0 * (1.0 - age as f64 / popup.duration as f64)).min(1.0);
            let faded = |[r, g, b, a]: Color| [r, g, b, (f64::from(a) * alpha) as u8];
            let sprite = def.sprite.as_ref().and_then(|name| world.sprite_def(name, Some(popup.version)));
            let body = Shape::Box(Vec2::splat(world.terrain().tile_size));
            draws.extend(sprite.and_then(|sprite| figure::idling(sprite, age, body, at, faded(WHITE))));
            let at = at - Vec2::new(0.0, if sprite.is_some() { body.size().y } else { 0.0 });
            draws.extend(world.popup_text(popup).map(|text| Draw::Text {
                text,
                at,
                height: TEXT_HEIGHT,
                color: faded(def.color),
                align: Align::Centre,
            }));
        }
        draws.extract_if(first.., |draw| !draw.may_show_in(view)).for_each(drop);
        Self { draws }
    }

    /// One thing by itself.
    pub(crate) fn figure(world: &World, id: ThingId) -> Vec<Draw> {
        let mut draws = Vec::new();
        figure::draw(world, id, &mut draws);
        draws
    }

    pub(crate) fn preview_tile(content: &Content, name: &str) -> Self {
        Self { draws: ground::preview(content, name).into_iter().collect() }
    }

    pub(crate) fn preview(content: &Content, name: &str) -> Self {
        let draw = content.things.get(name).and_then(|def| {
            match def.sprite.as_ref().and_then(|name| content.sprites.get(name)) {
                Some(sprite) => figure::idling(
                    sprite,
                    sprite.appear.as_ref().map_or(0, |clip| clip.duration()),
                    def.body,
                    Vec2::ZERO,
                    WHITE,
                ),
                None => {
                    Some(Draw::Shape { shape: def.body, at: Vec2::ZERO, color: figure::plain_color(def) })
                }
            }
        });
        Self { draws: draw.into_iter().collect() }
    }
}

impl Draw {
    fn may_show_in(&self, view: Rect) -> bool {
        match self {
            Self::Image { rect, degrees, .. } if *degrees == 0.0 => rect.meets(view),
            Self::Image { rect, .. } => rect.grown(rect.size().length() / 2.0).meets(view),
            Self::Shape { shape, at, .. } => shape.bounds(*at).meets(view),
            Self::Polygon { points, .. } => {
                points.iter().fold(Rect::NOWHERE, |all, &at| all.union(Rect { min: at, max: at })).meets(view)
            }
            Self::Text { .. } => true,
        }
    }
}
