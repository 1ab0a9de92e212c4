//! Which frame a thing shows. It follows from the one clock, so nothing is advanced each tick.

use std::sync::Arc;

use super::renames::Rename;
use super::{Def, Identity, Life, Motion, Plain, Trigger, Version, World};
use crate::base::{Name, ThingId, Ticks, Vec2, unknown};
use crate::content::{Clip, Faces, Image, SpriteDef, Turn};
use crate::save::current as stored;
use crate::vocabulary::{Color, Section, scalar};

#[derive(Clone, Debug, Default)]
pub(in crate::sim) struct Look {
    /// What a script or a firing set, which outlasts a reload.
    pub hidden: Option<bool>,
    sprite: SpriteChoice,
    pub fired: Option<Ticks>,
    pub died: Option<Ticks>,
    /// The clip that was last asked for, and when.
    pub(super) playing: Option<(Name, Ticks)>,
    /// As it was written.
    tint: Option<Name>,
    scale: Option<f64>,
}

#[derive(Clone, Debug, Default, PartialEq)]
enum SpriteChoice {
    #[default]
    AsDefined,
    Plain,
    Sprite {
        name: Name,
        since: Ticks,
    },
}

#[derive(Clone, Copy)]
pub(crate) struct Frame<'a> {
    pub sprite: &'a SpriteDef,
    pub image: &'a Arc<Image>,
    /// The cell, counted from 0.
    pub index: u32,
}

impl Plain for Look {}

impl Look {
    pub(super) fn rename(&mut self, rename: Rename) {
        if let SpriteChoice::Sprite { name, .. } = &mut self.sprite {
            rename(Section::Sprite, name);
        }
    }
}

stored_as!(Look => stored::Look { hidden, sprite, fired, died, playing, tint, scale });
stored_as!(enum SpriteChoice => stored::SpriteChoice { AsDefined, Plain, Sprite { name, since } });

impl World {
    fn look(&self, id: ThingId) -> Look {
        self.get::<Look>(id).map(|look| (*look).clone()).unwrap_or_default()
    }

    pub fn is_hidden(&self, id: ThingId) -> bool {
        self.look(id).hidden.or_else(|| Some(self.get::<Def>(id)?.hidden)).unwrap_or(false)
            || self.is_lingering(id)
    }

    pub fn set_hidden(&mut self, id: ThingId, hidden: bool) {
        if let Some(look) = self.get_or_default::<Look>(id) {
            look.hidden = Some(hidden);
        }
    }

    pub fn sprite(&self, id: ThingId) -> Option<Name> {
        match self.look(id).sprite {
            SpriteChoice::AsDefined => self.get::<Def>(id)?.sprite.clone(),
            SpriteChoice::Plain => None,
            SpriteChoice::Sprite { name, .. } => Some(name),
        }
    }

    /// None draws it as a plain shape.
    pub fn set_sprite(&mut self, id: ThingId, name: Option<Name>) {
        let unchanged = self.look(id).sprite != SpriteChoice::AsDefined && self.sprite(id) == name;
        let choice =
            name.map_or(SpriteChoice::Plain, |name| SpriteChoice::Sprite { name, since: self.now() });
        if let Some(look) = self.get_or_default::<Look>(id).filter(|_| !unchanged) {
            (look.sprite, look.playing) = (choice, None);
            self.consider_leaving(id);
        }
    }

    pub fn tint(&self, id: ThingId) -> Option<Name> {
        self.get::<Look>(id)?.tint.clone()
    }

    pub fn tint_color(&self, id: ThingId) -> Option<Color> {
        scalar::color(&self.tint(id)?.into()).ok()
    }

    pub fn set_tint(&mut self, id: ThingId, tint: Option<Name>) {
        if let Some(look) = self.get_or_default::<Look>(id) {
            look.tint = tint;
        }
    }

    pub fn scale(&self, id: ThingId) -> f64 {
        self.get::<Look>(id).and_then(|look| look.scale).unwrap_or(1.0)
    }

    pub fn set_scale(&mut self, id: ThingId, scale: Option<f64>) {
        if let Some(look) = self.get_or_default::<Look>(id) {
            look.scale = scale;
        }
    }

    /// Starts a clip of its sprite, and gives its length.
    pub fn play(&mut self, id: ThingId, name: &Name) -> Result<Ticks, String> {
        let Some(sprite) = self.sprite_of(id) else { return Ok(0) };
        let lacking = || unknown("clip", name, sprite.all_clips().map(|(name, _)| name));
        let (length, now) = (sprite.clip(name).ok_or_else(lacking)?.duration(), self.now());
        if let Some(look) = self.get_or_default::<Look>(id) {
            look.playing = Some((name.clone(), now));
        }
        self.consider_leaving(id);
        Ok(length)
    }

    pub fn sprite_def(&self, name: &str, known: Option<Version>) -> Option<&SpriteDef> {
        Some(self.find_in(known, name, |content| &content.sprites)?.0)
    }

    pub fn sprite_of(&self, id: ThingId) -> Option<&SpriteDef> {
        self.sprite_def(&self.sprite(id)?, Some(self.get::<Identity>(id)?.version))
    }

    /// Whether it last walked, or else faces, to the left.
    pub fn looks_left(&self, id: ThingId) -> bool {
        let aims = self.aim(id).is_some() && self.get::<Def>(id).is_some_and(|def| def.faces == Faces::Aim);
        let walked = self.get::<Motion>(id).and_then(|motion| motion.leftward).filter(|_| !aims);
        walked.unwrap_or_else(|| Vec2::from_degrees(self.facing(id)).x < 0.0)
    }

    /// Whether it is used up, with nothing more to show. A creature outlasts its charges.
    pub fn looks_spent(&self, id: ThingId) -> bool {
        self.is_spent(id) && self.fuse(id).is_none() && !self.traits(id).creature
    }

    /// The frame that it shows now; None if it has no sprite or is not drawn.
    pub fn frame(&self, id: ThingId) -> Option<Frame<'_>> {
        let (sprite, look, tick) = (self.sprite_of(id)?, self.look(id), self.tick);
        let identity =
            self.get::<Identity>(id).filter(|own| own.life != Life::Removed && !self.is_hidden(id))?;
        let since = if let SpriteChoice::Sprite { since, .. } = look.sprite { since } else { identity.born };
        let fuse = self.get::<Trigger>(id)?.fuse.as_ref().map(|fuse| fuse.lit);
        let age = (tick - since).saturating_sub(sprite.appear.as_ref().map_or(0, Clip::duration));
        let dying = look.died.zip(sprite.dying.as_ref());
        // A later firing cuts it short, as a death does.
        let playing =
            look.playing.as_ref().filter(|(_, began)| sprite.fired.is_none() || look.fired <= Some(*began));
        let (image, index) = (playing.and_then(|(name, began)| sprite.clip(name)?.frame(tick - began)))
            .or_else(|| dying.and_then(|(died, clip)| clip.frame((tick - died).min(clip.duration() - 1))))
            .or_else(|| sprite.lit.as_ref()?.looped(tick - fuse?))
            .or_else(|| sprite.fired.as_ref()?.frame(tick - look.fired?))
            .or_else(|| sprite.appear.as_ref().filter(|_| !self.looks_spent(id))?.frame(tick - since))
            .or_else(|| sprite.unarmed.as_ref().filter(|_| fuse.is_none() && !self.is_armed(id))?.looped(age))
            .or_else(|| {
                let moving = sprite.moving.as_ref().filter(|_| self.velocity(id) != Vec2::ZERO);
                moving.unwrap_or(&sprite.idle).looped(age).filter(|_| !self.looks_spent(id))
            })?;
        let band = (sprite.turn == Turn::Four).then(|| image.band(sprite.cell)).flatten();
        Some(Frame { sprite, image, index: index + band.map_or(0, |cells| cells * quarter(self.facing(id))) })
    }

    /// The tick on which its last firing and its death have been shown to the end.
    pub(super) fn animation_ends(&self, id: ThingId) -> Ticks {
        let (Some(sprite), look) = (self.sprite_of(id), self.look(id)) else { return 0 };
        let end = |clip: &Option<Clip>, start: Option<Ticks>| Some(start? + clip.as_ref()?.duration());
        // Of other clips only one that began with those counts, or a script could keep it for ever.
        let played = look.playing.as_ref().filter(|(_, began)| Some(*began) == look.fired.max(look.died));
        let played = played.and_then(|(name, began)| Some(began + sprite.clip(name)?.duration()));
        end(&sprite.fired, look.fired).max(end(&sprite.dying, look.died)).max(played).unwrap_or(0)
    }
}

/// 0 for right, and so on clockwise. A diagonal counts as sideways.
fn quarter(degrees: f64) -> u32 {
    match Vec2::from_degrees(degrees) {
        Vec2 { x, y } if x.abs() + 1e-9 >= y.abs() => {
            if x > 0.0 {
                0
            } else {
                2
            }
        }
        Vec2 { y, .. } => {
            if y > 0.0 {
                1
            } else {
                3
            }
        }
    }
}
