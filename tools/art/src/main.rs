//! Draws the stock project's pixel art into `content/art/`: `cargo run -p trapline-art`.
//!
//! A tile is 16 pixels, and the light comes from the upper left.

mod actors;
mod canvas;
mod cookbook;
mod flame;
mod items;
mod noise;
mod obstacles;
mod palette;
mod scenery;
mod tiles;
mod traps;

use std::error::Error;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use canvas::Canvas;

/// A file's name, without `.png`, and its picture.
type Sheet = (&'static str, Canvas);

fn sheets() -> impl Iterator<Item = Sheet> {
    let subjects = [
        tiles::sheets,
        actors::sheets,
        traps::sheets,
        obstacles::sheets,
        scenery::sheets,
        items::sheets,
        cookbook::sheets,
    ];
    subjects.into_iter().flat_map(|draw| draw())
}

fn folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../content/art")
}

fn main() -> Result<(), Box<dyn Error>> {
    fs::create_dir_all(folder().join("cookbook"))?;
    for (name, canvas) in sheets() {
        let file = File::create(folder().join(format!("{name}.png")))?;
        let mut encoder = png::Encoder::new(file, canvas.width as u32, canvas.height as u32);
        encoder.set_color(png::ColorType::Rgba);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(&canvas.rgba())?;
        writer.finish()?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use std::io::BufReader;

    use super::*;

    #[test]
    fn the_committed_files_have_the_pixels_that_are_drawn() -> Result<(), Box<dyn Error>> {
        for (name, canvas) in sheets() {
            let file = File::open(folder().join(format!("{name}.png")))?;
            let mut reader = png::Decoder::new(BufReader::new(file)).read_info()?;
            let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
            let width = reader.next_frame(&mut pixels)?.width;
            let same = width == canvas.width as u32 && pixels == canvas.rgba();
            assert!(same, "{name}.png is out of date: run `cargo run -p trapline-art`");
        }
        Ok(())
    }
}
