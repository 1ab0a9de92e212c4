//! WAV and Ogg Vorbis files, as kira plays them.

use std::error::Error;
use std::io::Cursor;

use hound::{SampleFormat, WavReader};
use kira::Frame;
use kira::sound::static_sound::StaticSoundData;
use lewton::inside_ogg::OggStreamReader;
use lewton::samples::InterleavedSamples;

/// Twenty minutes at 48 kHz. Silence packs so well that a small file can be far longer.
const MOST_FRAMES: usize = 20 * 60 * 48_000;

type Decoded = Result<(u32, Vec<Frame>), Box<dyn Error>>;

pub fn decode(bytes: &[u8]) -> Result<StaticSoundData, String> {
    let read = if bytes.starts_with(b"OggS") { ogg } else { wav };
    // A decoder's panic must not cost the game in progress.
    let decoded = std::panic::catch_unwind(|| read(bytes)).map_err(|_| "it is damaged")?;
    match decoded.map_err(|error| error.to_string())? {
        (_, frames) if frames.len() > MOST_FRAMES => Err("it is too long; keep it under 20 minutes".into()),
        (rate, frames) if frames.is_empty() || rate == 0 => Err("it holds no sound".into()),
        (rate, _) if rate > 384_000 => Err(format!("its rate of {rate} Hz is too high")),
        (sample_rate, frames) => Ok(StaticSoundData {
            sample_rate,
            frames: frames.into(),
            settings: Default::default(),
            slice: None,
        }),
    }
}

fn wav(bytes: &[u8]) -> Decoded {
    let bare = bare(bytes).ok_or("it has no `fmt` or no `data` chunk")?;
    let reader = WavReader::new(&bare[..])?;
    let spec = reader.spec();
    let full_scale = 2_f32.powi(i32::from(spec.bits_per_sample) - 1);
    let samples: Result<Vec<f32>, _> = match spec.sample_format {
        SampleFormat::Float => reader.into_samples().collect(),
        SampleFormat::Int => {
            reader.into_samples::<i32>().map(|it| it.map(|it| it as f32 / full_scale)).collect()
        }
    };
    Ok((spec.sample_rate, frames(&samples?, spec.channels.into()).collect()))
}

/// Only its format and its samples. hound trips on an editor's notes of odd length, and on the
/// length that a recorder has left open.
fn bare(wav: &[u8]) -> Option<Vec<u8>> {
    let (mut bare, mut rest, mut frame) = (wav.get(..12)?.to_vec(), &wav[12..], None);
    loop {
        let (&[a, b, c, d, ref size @ ..], body) = rest.split_first_chunk::<8>()?;
        let (name, size) = ([a, b, c, d], (u32::from_le_bytes(*size) as usize).min(body.len()));
        if &name == b"fmt " {
            frame = Some(usize::from(u16::from_le_bytes(*body.get(12..)?.first_chunk()?)));
            bare.extend(&rest[..8 + size]);
        } else if &name == b"data" {
            let size = size - size.checked_rem(frame?)?;
            return Some([&bare, &name[..], &(size as u32).to_le_bytes(), &body[..size]].concat());
        }
        rest = body.get(size + size % 2..)?;
    }
}

fn ogg(bytes: &[u8]) -> Decoded {
    let (mut reader, mut all) = (OggStreamReader::new(Cursor::new(bytes))?, Vec::new());
    while all.len() <= MOST_FRAMES
        && let Some(packet) = reader.read_dec_packet_generic::<InterleavedSamples<f32>>()?
    {
        all.extend(frames(&packet.samples, packet.channel_count));
    }
    Ok((reader.ident_hdr.audio_sample_rate, all))
}

/// Of more than two channels, the first two.
fn frames(samples: &[f32], channels: usize) -> impl Iterator<Item = Frame> {
    // One NaN would silence the limiter for good.
    let sane = |sample: f32| if sample.is_nan() { 0.0 } else { sample.clamp(-1.0, 1.0) };
    samples.chunks_exact(channels.max(1)).map(move |all| Frame::new(sane(all[0]), sane(all[1 % all.len()])))
}
