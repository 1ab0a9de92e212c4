//! What files become. The wording of problems is pinned in `tests/it/diagnostics.rs`.

mod defaults;
mod definitions;
mod forms;
mod tmx;

use std::sync::Arc;

use super::{Content, Files, Problems, ScriptFacts, ScriptReader};
use crate::base::Name;

/// Finds nothing in any script.
struct NoLua;

impl ScriptReader for NoLua {
    fn read(&mut self, _: &Name, _: bool) -> Arc<ScriptFacts> {
        Arc::default()
    }
}

fn build(files: &Files) -> Result<Content, Problems> {
    let (content, refusal) = Content::build(files.clone(), vec!["rumble".into()], &mut NoLua, None);
    refusal.map_or(Ok(content), |refusal| Err(refusal.problems))
}

/// A project of one TOML file, one script and an image of 4 x 2 cells of 8 pixels.
fn project(toml: &str) -> Files {
    let mut files = Files::from_iter([("content/a.toml", toml), ("scripts/my traps/piège.lua", "")]);
    files.insert("content/art/sheet.png", png(32, 16, png::ColorType::Rgb, &[255, 0, 255]));
    files.insert("content/a.wav", b"RIFF\0\0\0\0WAVEfmt \0\0\0\0data\0\0\0\0");
    files
}

fn load(toml: &str) -> Content {
    build(&project(toml)).unwrap()
}

fn png(width: u32, height: u32, color: png::ColorType, pixel: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width, height);
    encoder.set_color(color);
    encoder.write_header().unwrap().write_image_data(&pixel.repeat((width * height) as usize)).unwrap();
    bytes
}

/// What a definition says, apart from where it says it.
fn meaning(definition: impl std::fmt::Debug) -> String {
    let text = format!("{definition:#?}");
    let is_place =
        |line: &&str| ["file: ", "line: "].iter().any(|field| line.trim_start().starts_with(field));
    text.lines().filter(|line| !is_place(line)).collect::<Vec<_>>().join("\n")
}
