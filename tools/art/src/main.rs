//! Makes the stock project's pixel art and sounds, and those of the templates: `cargo run -p trapline-art`.
//!
//! A tile is 16 pixels, and the light comes from the upper left.

mod actors;
mod canvas;
mod cookbook;
mod dungeon;
mod flame;
mod items;
mod noise;
mod obstacles;
mod palette;
mod scenery;
mod siege;
mod sound;
mod starter;
mod tiles;
mod traps;
mod warden;

use std::error::Error;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use canvas::Canvas;
use sound::Sound;

/// A file's name, without `.png`, and its picture.
type Sheet = (&'static str, Canvas);

const STARTER: &str = "tools/cli/templates/new/content";

fn file(path: String) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(path)
}

fn pictures() -> impl Iterator<Item = (PathBuf, Canvas)> {
    let subjects = [
        tiles::sheets,
        actors::sheets,
        traps::sheets,
        obstacles::sheets,
        scenery::sheets,
        items::sheets,
        dungeon::sheets,
        warden::sheets,
        siege::sheets,
        cookbook::sheets,
    ];
    let under = |content| move |(name, canvas)| (file(format!("{content}/art/{name}.png")), canvas);
    let stock = subjects.into_iter().flat_map(|draw| draw()).map(under("content"));
    stock.chain(starter::sheets().into_iter().map(under(STARTER)))
}

fn sounds() -> impl Iterator<Item = (PathBuf, Sound)> {
    let under = |content| move |(name, sound)| (file(format!("{content}/sounds/{name}.wav")), sound);
    let stock = sound::effects().into_iter().chain(sound::music()).map(under("content"));
    let template = (file("tools/cli/templates/add/sound/content.wav".into()), sound::chime());
    stock.chain(starter::sounds().into_iter().map(under(STARTER))).chain([template])
}

fn create(path: &Path) -> std::io::Result<File> {
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    File::create(path)
}

fn main() -> Result<(), Box<dyn Error>> {
    for (path, canvas) in pictures() {
        let mut encoder = png::Encoder::new(create(&path)?, canvas.width as u32, canvas.height as u32);
        encoder.set_color(png::ColorType::Rgba);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(&canvas.rgba())?;
        writer.finish()?;
    }
    let (sample_rate, sample_format) = (sound::RATE, hound::SampleFormat::Int);
    let spec = hound::WavSpec { channels: 1, sample_rate, bits_per_sample: 8, sample_format };
    for (path, sound) in sounds() {
        let mut writer = hound::WavWriter::new(std::io::BufWriter::new(create(&path)?), spec)?;
        sound.samples().into_iter().try_for_each(|sample| writer.write_sample(sample))?;
        writer.finalize()?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use std::io::BufReader;

    use super::*;

    const STALE: &str = "is out of date: run `cargo run -p trapline-art`";

    #[test]
    fn the_committed_files_have_the_pixels_that_are_drawn() -> Result<(), Box<dyn Error>> {
        for (path, canvas) in pictures() {
            let mut reader = png::Decoder::new(BufReader::new(File::open(&path)?)).read_info()?;
            let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
            let width = reader.next_frame(&mut pixels)?.width;
            assert!(width == canvas.width as u32 && pixels == canvas.rgba(), "{} {STALE}", path.display());
        }
        Ok(())
    }

    #[test]
    fn the_committed_files_have_the_samples_that_are_made() -> Result<(), Box<dyn Error>> {
        for (path, sound) in sounds() {
            let samples: Vec<i8> = hound::WavReader::open(&path)?.samples().collect::<Result<_, _>>()?;
            assert!(samples == sound.samples(), "{} {STALE}", path.display());
        }
        Ok(())
    }

    /// A jump there is heard as a click.
    #[test]
    fn an_effect_ends_in_silence_and_music_ends_where_it_starts() {
        for (name, sound) in sound::effects() {
            let samples = sound.samples();
            assert_eq!([samples[0], samples[samples.len() - 1]], [0, 0], "{name}");
        }
        for (name, sound) in sound::music() {
            let samples = sound.samples();
            assert!(samples[0].abs_diff(samples[samples.len() - 1]) < 12, "{name}");
        }
    }
}
