//! A sprite's animations. They are settled last, as they depend on its `image`, `cell` and `frame_time`.

use std::sync::Arc;

use super::{About, Form, Key};
use crate::base::{Ticks, Value, limits};
use crate::content::node::Node;
use crate::content::reader::{Fault, Read, Reader};
use crate::content::report::Report;
use crate::content::source::Site;
use crate::content::{Clip, Image, Step};
use crate::vocabulary::scalar;

/// Cells of an image, as written.
#[derive(Clone)]
pub(super) struct Frames {
    cells: Vec<u32>,
    site: Site,
}

#[derive(Clone)]
pub(in crate::content) struct WrittenStep {
    site: Site,
    frames: Option<Frames>,
    image: Option<Arc<Image>>,
    frame_time: Option<Ticks>,
    duration: Option<Ticks>,
}

pub(in crate::content) const KEYS: &[Key<WrittenStep>] = keys! { |step, node, reader|
    "frames": Form::Frames, "The cells to show.", "all"
        => step.frames = Some(frames(reader, node)?);
    "image": Form::Path, "The sheet that they are in.", "the sprite's"
        => step.image = Some(reader.image(&scalar::name(&node.value())?, &node.span)?);
    "frame_time": Form::Duration, "How long each shows.", "the sprite's"
        => step.frame_time = Some(reader.period(node)?);
    "duration": Form::Duration, "Goes round the frames for this long.", "once through"
        => step.duration = Some(reader.period(node)?);
};

impl WrittenStep {
    pub(super) fn whole_image(site: Site) -> Self {
        Self { site, frames: None, image: None, frame_time: None, duration: None }
    }

    pub(super) fn image(&self) -> Option<&Arc<Image>> {
        self.image.as_ref()
    }
}

pub(super) fn read(reader: &mut Reader, node: &Node) -> Read<Vec<WrittenStep>> {
    let mut steps = Vec::new();
    let is_empty_table = node.is_table() && node.items().is_empty();
    for item in if is_empty_table { std::slice::from_ref(node) } else { node.items() } {
        let mut step = WrittenStep::whole_image(reader.site(&item.span));
        if item.is_table() {
            reader.apply(KEYS, &mut step, item, &[]);
        } else {
            step.frames = reader.attempt("frames", item, frames);
        }
        steps.push(step);
    }
    if steps.is_empty() { Err("an animation needs at least one frame".into()) } else { Ok(steps) }
}

pub(super) fn frames(reader: &mut Reader, node: &Node) -> Read<Frames> {
    let mut cells = Vec::new();
    for item in node.items() {
        let [first, last] = ends(&item.value()).map_err(|cause| reader.error(&item.span, cause))?;
        if cells.len() + first.abs_diff(last) as usize >= limits::FRAMES {
            return Err(too_many_frames().into());
        }
        cells.extend((first..=last).chain((last..=first).rev().filter(|_| first != last)));
    }
    if cells.is_empty() {
        return Err(Fault::from("name at least one frame"));
    }
    Ok(Frames { cells, site: reader.site(&node.span) })
}

fn ends(value: &Value) -> Result<[u32; 2], String> {
    let Some(text) = value.as_str() else {
        return scalar::whole(value, u32::MAX.into()).map(|cell| [cell as u32; 2]);
    };
    let (first, last) = text.split_once(['-', '–']).unwrap_or((text, text));
    match (first.trim().parse(), last.trim().parse()) {
        (Ok(first), Ok(last)) => Ok([first, last]),
        _ => Err(scalar::expected("a cell's number or a range such as \"0-3\"", value)),
    }
}

fn too_many_frames() -> String {
    format!("these are too many frames: the limit is {} in one step", limits::FRAMES)
}

/// What a sprite's steps fall back on.
pub(super) struct Sheet<'a> {
    pub image: &'a Arc<Image>,
    pub cell: [u32; 2],
    /// Frames are written for the first of four bands, in an image that has those.
    pub has_bands: bool,
    pub frame_time: Ticks,
}

impl Sheet<'_> {
    pub fn clip(&self, steps: &[WrittenStep], report: &mut Report) -> Option<Clip> {
        let steps: Vec<_> = steps.iter().map(|step| self.step(step, report)).collect();
        steps.into_iter().collect::<Option<_>>().map(Clip)
    }

    fn step(&self, step: &WrittenStep, report: &mut Report) -> Option<Step> {
        let mut refuse = |message| {
            report.error(&step.site, message);
            None
        };
        let image = step.image.as_ref().unwrap_or(self.image);
        let frames = match (&step.frames, self.cells_in(image)) {
            (_, 0) => {
                let (Image { path, width, height, .. }, [across, down]) = (&**image, self.cell);
                return refuse(format!(
                    "a cell of {across} x {down} does not fit in `{path}`, which is {width} x {height}"
                ));
            }
            (None, cells) if cells as usize > limits::FRAMES => return refuse(too_many_frames()),
            (None, cells) => (0..cells).collect(),
            (Some(frames), _) => self.within(image, frames, report)?,
        };
        let frame_time = step.frame_time.unwrap_or(self.frame_time);
        let duration = step.duration.unwrap_or(frame_time * frames.len() as Ticks);
        Some(Step { image: image.clone(), frames, frame_time, duration })
    }

    fn cells_in(&self, image: &Image) -> u32 {
        self.band(image).unwrap_or((image.width / self.cell[0]) * (image.height / self.cell[1]))
    }

    fn band(&self, image: &Image) -> Option<u32> {
        image.band(self.cell).filter(|_| self.has_bands)
    }

    pub fn within(&self, image: &Image, frames: &Frames, report: &mut Report) -> Option<Vec<u32>> {
        let cells = self.cells_in(image);
        let Some(outside) = frames.cells.iter().filter(|&&cell| cell >= cells).max() else {
            return Some(frames.cells.clone());
        };
        let (path, [across, down]) = (&image.path, self.cell);
        let hint = match cells {
            _ if self.band(image).is_some() => {
                format!(
                    "has cells 0 to {} for facing right, and `turn = \"four\"` finds the others",
                    cells - 1
                )
            }
            1 => "is one cell; set `cell` to the size of a frame".into(),
            _ => format!("has {cells} cells of {across} x {down}, counted from 0 to {}", cells - 1),
        };
        report.error(&frames.site, format!("frame {outside} is outside the image: `{path}` {hint}"));
        None
    }
}
