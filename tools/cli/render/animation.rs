//! A GIF that plays at the game's speed, and stores only what changes from frame to frame.

use anyhow::ensure;
use gif::{DisposalMethod, Encoder, Extension, Frame, Repeat};
use tiny_skia::Pixmap;
use trapline::TICKS_PER_SECOND;

use crate::output::RENDER_MARK;

const RATE: u64 = TICKS_PER_SECOND as u64;
/// Ten minutes, which also fit in one frame's delay.
const MOST_TICKS: u64 = 10 * 60 * RATE;
/// Browsers play a frame with a shorter delay far more slowly.
const SHORTEST_DELAY: u64 = 2;
/// From 1 (best) to 30, for a frame with more than 256 colours.
const QUANTISER_SPEED: i32 = 5;

type Pixel = [u8; 4];

pub struct Animation {
    encoder: Encoder<Vec<u8>>,
    fps: u64,
    last_tick: u64,
    shown: Option<Pixmap>,
    /// The newest frame and its start. Its delay is known once a different one comes.
    waiting: Option<(Frame<'static>, u64)>,
}

impl Animation {
    pub fn new([width, height]: [u32; 2], fps: u64, last_tick: u64) -> anyhow::Result<Self> {
        ensure!(last_tick <= MOST_TICKS, "a GIF holds {MOST_TICKS} ticks at most; give fewer with --ticks");
        let mut encoder = Encoder::new(Vec::new(), width.try_into()?, height.try_into()?, &[])?;
        encoder.set_repeat(Repeat::Infinite)?;
        encoder.write_raw_extension(Extension::Comment.into(), &[RENDER_MARK.as_bytes()])?;
        Ok(Self { encoder, fps, last_tick, shown: None, waiting: None })
    }

    pub fn wants(&self, tick: u64) -> bool {
        let frame = |tick: u64| tick * self.fps / RATE;
        tick == 0 || tick == self.last_tick || frame(tick) != frame(tick - 1)
    }

    pub fn add(&mut self, tick: u64, picture: &Pixmap) -> anyhow::Result<()> {
        if let Some(frame) = change(self.shown.as_ref(), picture) {
            let start = self.write_waiting(tick)?;
            self.waiting = Some((frame, start));
            self.shown = Some(picture.clone());
        }
        Ok(())
    }

    pub fn finish(mut self) -> anyhow::Result<Vec<u8>> {
        self.write_waiting(self.last_tick)?;
        Ok(self.encoder.into_inner()?)
    }

    /// Returns when it ends, in hundredths of a second. Counting from the start keeps rounding from adding up.
    fn write_waiting(&mut self, until_tick: u64) -> anyhow::Result<u64> {
        let Some((mut frame, start)) = self.waiting.take() else { return Ok(0) };
        let end = ((until_tick * 100 + RATE / 2) / RATE).max(start + SHORTEST_DELAY);
        frame.delay = (end - start).try_into()?;
        self.encoder.write_frame(&frame)?;
        Ok(end)
    }
}

/// The frame that turns `old` into `new`, or `None` if they are alike.
fn change(old: Option<&Pixmap>, new: &Pixmap) -> Option<Frame<'static>> {
    let width = new.width() as usize;
    let Some(old) = old else { return Some(frame(new.data().as_chunks().0.to_vec(), width, 0)) };
    let rows: Vec<_> = old.data().chunks(4 * width).zip(new.data().chunks(4 * width)).collect();
    let top = rows.iter().position(|(old, new)| old != new)?;
    let bottom = rows.iter().rposition(|(old, new)| old != new)?;

    let mut changed = vec![[0; 4]; width * (bottom + 1 - top)];
    let mut count = 0;
    for (changed, (old, new)) in
        changed.chunks_mut(width).zip(&rows[top..]).filter(|(_, (old, new))| old != new)
    {
        for (changed, (old, new)) in
            changed.iter_mut().zip(old.as_chunks::<4>().0.iter().zip(new.as_chunks().0))
        {
            if old != new {
                *changed = *new;
                count += 1;
            }
        }
    }
    // When the view scrolls, holes only break up the patterns that compress well.
    if count * 5 > changed.len() {
        changed.copy_from_slice(&new.data().as_chunks().0[top * width..(bottom + 1) * width]);
    }
    Some(frame(changed, width, top))
}

fn frame(mut pixels: Vec<Pixel>, width: usize, top: usize) -> Frame<'static> {
    let height = pixels.len() / width;
    let frame =
        Frame::from_rgba_speed(width as u16, height as u16, pixels.as_flattened_mut(), QUANTISER_SPEED);
    Frame { top: top as u16, dispose: DisposalMethod::Keep, ..frame }
}
