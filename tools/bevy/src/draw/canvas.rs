//! Each sort of `Draw` in Bevy's terms.

use std::collections::HashMap;
use std::sync::{Arc, Weak};

use bevy::asset::RenderAssetUsages;
use bevy::ecs::system::SystemParam;
use bevy::image::ImageSampler;
use bevy::mesh::{Indices, PrimitiveTopology};
use bevy::prelude::*;
use bevy::render::render_resource::{Extent3d, TextureDimension, TextureFormat};
use bevy::sprite::Anchor;
use bevy::sprite_render::AlphaMode2d;
use trapline::{Align, Draw, Shape};

use super::pool::Pool;
use crate::WorldScale;

/// Bevy's line height, as a share of the size of the font.
const LINE_HEIGHT: f32 = 1.2;
/// Larger text is stretched, which bounds the glyphs that a zooming camera makes.
const LARGEST_FONT: f32 = 128.0;
/// Turns y up, and leaves the scale to the layer.
const FLIP: WorldScale = WorldScale(1.0);

/// A draw list's place in Bevy's world. It is one unit deep.
#[derive(Clone, Copy)]
pub(super) struct Layer {
    pub transform: Transform,
    /// The screen's pixels to one of its units.
    pub pixels: f32,
}

impl Layer {
    pub fn above(mut self) -> Self {
        self.transform.translation.z += 1.0;
        self
    }
}

#[derive(Clone, Copy)]
pub(super) struct Paint {
    pub layer: Layer,
    /// From 0, at the back of the layer, to 1.
    pub depth: f32,
    pub color: Color,
}

impl Paint {
    fn at(self, at: trapline::Vec2) -> Transform {
        self.layer.transform * Transform::from_translation(FLIP.to_bevy(at).extend(self.depth))
    }
}

#[derive(PartialEq)]
struct Picture {
    image: Handle<Image>,
    source: Option<Rect>,
    size: Vec2,
    mirrored: bool,
    color: Color,
}

#[derive(PartialEq)]
enum Figure {
    Circle(f32),
    Polygon(Vec<Vec2>, Vec<[u32; 3]>),
}

#[derive(PartialEq)]
struct Label {
    text: String,
    size: f32,
    anchor: Anchor,
    color: Color,
}

#[derive(Default)]
struct Shown {
    pictures: Pool<Picture>,
    figures: Pool<(Figure, Color)>,
    labels: Pool<Label>,
    /// By fingerprint, for as long as some content holds the image.
    textures: HashMap<u64, (Weak<trapline::Image>, Handle<Image>)>,
    /// Figures have their colour in their vertices, so that one material does for all.
    material: Option<Handle<ColorMaterial>>,
}

#[derive(SystemParam)]
pub(super) struct Canvas<'w, 's> {
    commands: Commands<'w, 's>,
    images: ResMut<'w, Assets<Image>>,
    meshes: ResMut<'w, Assets<Mesh>>,
    materials: ResMut<'w, Assets<ColorMaterial>>,
    shown: Local<'s, Shown>,
}

impl Canvas<'_, '_> {
    pub fn draw_list(&mut self, layer: Layer, draws: &[Draw]) {
        // A power of two, so that the depths stay as they are while a few items come and go.
        let steps = draws.len().next_power_of_two() as f32;
        for (index, draw) in draws.iter().enumerate() {
            let paint = |&[r, g, b, a]: &[u8; 4]| Paint {
                layer,
                depth: index as f32 / steps,
                color: Color::srgba_u8(r, g, b, a),
            };
            match draw {
                Draw::Image { image, source, rect, mirrored, degrees, tint, .. } => {
                    let (paint, [left, top, width, height]) =
                        (paint(tint), source.map(|pixels| pixels as f32));
                    let picture = Picture {
                        image: self.texture(image),
                        // A sliver within the cell, so that its edge never samples the next one.
                        source: Some(Rect::new(left, top, left + width, top + height).inflate(-0.01)),
                        size: FLIP.to_bevy(rect.size()).abs(),
                        mirrored: *mirrored,
                        color: paint.color,
                    };
                    let turn = Transform::from_rotation(Quat::from_rotation_z(-degrees.to_radians() as f32));
                    self.picture(picture, paint.at(rect.centre()) * turn);
                }
                Draw::Shape { shape: Shape::Circle(radius), at, color, .. } => {
                    self.figure(paint(color), Figure::Circle(*radius as f32), *at);
                }
                Draw::Shape { shape, at, color, .. } => self.rectangle(paint(color), shape.bounds(*at)),
                Draw::Polygon { points, triangles, color, .. } => {
                    let points = points.iter().map(|&point| FLIP.to_bevy(point)).collect();
                    self.figure(
                        paint(color),
                        Figure::Polygon(points, triangles.clone()),
                        trapline::Vec2::ZERO,
                    );
                }
                Draw::Text { text, at, height, color, align, .. } => {
                    self.text(paint(color), text.as_str(), *at, *height, *align);
                }
                _ => {}
            }
        }
    }

    pub fn rectangle(&mut self, paint: Paint, rect: trapline::Rect) {
        let size = FLIP.to_bevy(rect.size()).abs();
        // The default image is white.
        let picture = Picture { image: default(), source: None, size, mirrored: false, color: paint.color };
        self.picture(picture, paint.at(rect.centre()));
    }

    pub fn text(&mut self, paint: Paint, text: &str, at: trapline::Vec2, height: f64, align: Align) {
        // It is set at its size on the screen, and then shrunk to the layer's units.
        let wanted = height as f32 / LINE_HEIGHT;
        let size = (wanted * paint.layer.pixels).round().clamp(1.0, LARGEST_FONT);
        let shrink = if size < LARGEST_FONT { 1.0 / paint.layer.pixels } else { wanted / size };
        let anchor = match align {
            Align::Left => Anchor::CENTER_LEFT,
            Align::Right => Anchor::CENTER_RIGHT,
            _ => Anchor::CENTER,
        };
        let label = Label { text: text.into(), size, anchor, color: paint.color };
        let transform = paint.at(at) * Transform::from_scale(Vec3::new(shrink, shrink, 1.0));
        self.shown.labels.show(&mut self.commands, label, transform, |label| {
            let font = TextFont { font_size: FontSize::Px(label.size), ..default() };
            (Text2d::new(&label.text), font, label.anchor, TextColor(label.color))
        });
    }

    pub fn finish(&mut self) {
        self.shown.pictures.finish(&mut self.commands);
        self.shown.figures.finish(&mut self.commands);
        self.shown.labels.finish(&mut self.commands);
        self.shown.textures.retain(|_, (image, _)| image.strong_count() > 0);
    }

    fn picture(&mut self, picture: Picture, transform: Transform) {
        self.shown.pictures.show(&mut self.commands, picture, transform, |picture| Sprite {
            image: picture.image.clone(),
            rect: picture.source,
            custom_size: Some(picture.size),
            flip_x: picture.mirrored,
            color: picture.color,
            ..default()
        });
    }

    fn figure(&mut self, paint: Paint, figure: Figure, at: trapline::Vec2) {
        let Shown { figures, material, .. } = &mut *self.shown;
        let material = material.get_or_insert_with(|| {
            self.materials.add(ColorMaterial { alpha_mode: AlphaMode2d::Blend, ..default() })
        });
        figures.show(&mut self.commands, (figure, paint.color), paint.at(at), |(figure, color)| {
            let mesh = match figure {
                Figure::Circle(radius) => Mesh::from(Circle::new(*radius)),
                Figure::Polygon(points, triangles) => Mesh::new(PrimitiveTopology::TriangleList, default())
                    .with_inserted_attribute(
                        Mesh::ATTRIBUTE_POSITION,
                        Vec::from_iter(points.iter().map(|point| point.extend(0.0))),
                    )
                    .with_inserted_indices(Indices::U32(triangles.concat())),
            };
            let colors = vec![color.to_linear().to_f32_array(); mesh.count_vertices()];
            let mesh = self.meshes.add(mesh.with_inserted_attribute(Mesh::ATTRIBUTE_COLOR, colors));
            (Mesh2d(mesh), MeshMaterial2d(material.clone()))
        });
    }

    fn texture(&mut self, image: &Arc<trapline::Image>) -> Handle<Image> {
        let (_, handle) = self.shown.textures.entry(image.fingerprint).or_insert_with(|| {
            let mut texture = Image::new(
                Extent3d { width: image.width, height: image.height, depth_or_array_layers: 1 },
                TextureDimension::D2,
                image.rgba.clone(),
                TextureFormat::Rgba8UnormSrgb,
                RenderAssetUsages::default(),
            );
            texture.sampler = ImageSampler::nearest();
            (Arc::downgrade(image), self.images.add(texture))
        });
        handle.clone()
    }
}
