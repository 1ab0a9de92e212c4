//! What part of the world a picture shows.

use anyhow::Context;
use trapline::{Game, Rect, Vec2};

const LONGEST_SIDE: u32 = 4096;
/// A picture that is left to choose its size is no larger.
const ROOM: [u32; 2] = [1280, 960];
const SIZE_WHEN_FOLLOWING: [u32; 2] = [640, 360];
/// Powers of two keep the pixels of the usual art square.
const SCALES: [u32; 3] = [64, 32, 16];
/// World units round the things of a world that has no map.
const MARGIN: f64 = 1.5;

#[derive(clap::Args)]
pub struct Framing {
    /// The picture's size in pixels [default: the level's, or 640x360 when following]
    #[arg(long, value_name = "WxH", value_parser = parse_size)]
    size: Option<[u32; 2]>,
    /// Pixels in a world unit [default: 64, 32 or 16, the largest at which the level fits]
    #[arg(long, value_name = "PIXELS", value_parser = clap::value_parser!(u32).range(4..=1024))]
    scale: Option<u32>,
    /// Keep the player in the middle, as also happens when the level does not fit
    #[arg(long)]
    follow: bool,
}

fn parse_size(text: &str) -> anyhow::Result<[u32; 2]> {
    let side = |text: &str| text.trim().parse().ok().filter(|side| (1..=LONGEST_SIDE).contains(side));
    text.split_once(['x', 'X'])
        .and_then(|(width, height)| Some([side(width)?, side(height)?]))
        .with_context(|| format!("write WIDTHxHEIGHT, such as `640x360`, each from 1 to {LONGEST_SIDE}"))
}

impl Framing {
    pub fn camera(&self, survey: &Survey) -> Camera {
        let subject = survey.subject.unwrap_or(Rect::centred(Vec2::ZERO, [MARGIN * 2.0; 2]));
        let pixels =
            |scale: u32| <[f64; 2]>::from(subject.size()).map(|side| (side * f64::from(scale)).ceil() as u32);
        let room = self.size.unwrap_or(if self.scale.is_some() { [LONGEST_SIDE; 2] } else { ROOM });
        let fits =
            |&scale: &u32| !self.follow && pixels(scale).iter().zip(room).all(|(&side, room)| side <= room);
        let whole =
            self.scale.map_or_else(|| SCALES.into_iter().find(fits), |scale| Some(scale).filter(fits));
        Camera {
            size: self
                .size
                .unwrap_or(whole.map_or(SIZE_WHEN_FOLLOWING, |scale| pixels(scale).map(|side| side.max(1)))),
            scale: whole.or(self.scale).unwrap_or(SCALES[0]).into(),
            follows: whole.is_none(),
            centre: subject.centre(),
        }
    }
}

/// Where the whole run took place.
#[derive(Default)]
pub struct Survey {
    subject: Option<Rect>,
    looks: u64,
}

impl Survey {
    pub fn look_at(&mut self, game: &Game) {
        self.looks += 1;
        match game.bounds() {
            Some(map) => self.take_in(map),
            None => game.things().for_each(|thing| {
                self.take_in(Rect::centred(thing.position(), thing.body().size() + [MARGIN * 2.0; 2].into()));
            }),
        }
    }

    pub fn last_tick(&self) -> Option<u64> {
        self.looks.checked_sub(1)
    }

    fn take_in(&mut self, rect: Rect) {
        self.subject = Some(self.subject.map_or(rect, |all| all.union(rect)));
    }
}

pub struct Camera {
    size: [u32; 2],
    scale: f64,
    follows: bool,
    centre: Vec2,
}

impl Camera {
    pub fn size(&self) -> [u32; 2] {
        self.size
    }

    /// The part of the world to draw now. It starts on a whole pixel, so that still art never shimmers.
    pub fn view(&mut self, game: &Game) -> Rect {
        let size = Vec2::from(self.size.map(f64::from)) / self.scale;
        if let Some(player) = game.player().filter(|_| self.follows).and_then(|id| game.thing(id)) {
            self.centre = player.position();
        }
        let mut corner = self.centre - size / 2.0;
        if let Some(Rect { min, max }) = game.bounds() {
            let within = |start: f64, first: f64, last: f64| {
                if first < last { start.clamp(first, last) } else { first.midpoint(last) }
            };
            corner =
                Vec2::new(within(corner.x, min.x, max.x - size.x), within(corner.y, min.y, max.y - size.y));
        }
        let min = Vec2::from(<[f64; 2]>::from(corner * self.scale).map(f64::round)) / self.scale;
        Rect { min, max: min + size }
    }
}
