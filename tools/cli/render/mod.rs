mod animation;
mod camera;
mod canvas;
mod source;
mod text;

use std::path::PathBuf;

use anyhow::{Context, ensure};
use trapline::{Game, printable};

use crate::console::Console;
use crate::exit::{Exit, Verdict};
use crate::output::{self, Kind, RENDER_MARK};
use crate::root::Root;
use crate::setting::Settings;
use crate::start::Start;
use crate::{disk, picture};
use animation::Animation;
use camera::{Framing, Survey};
use canvas::Canvas;
use source::Source;

const EXAMPLES: &str = "\
Examples:
  trapline render --ticks 1 --out main.png              The whole level
  trapline render forest --ticks 180 --out forest.gif   Three seconds of it
  trapline render --test poison --out poison.gif        A scenario
  trapline render --replay bug.rec --follow --size 480x270 --out bug.gif";

/// Draw a level, a scenario or a recording as PNG or GIF, with no display
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Render {
    #[command(flatten)]
    start: Start,
    #[command(flatten)]
    settings: Settings,
    /// How many ticks to run [default: all of a scenario or a recording]
    #[arg(long, value_name = "N", required_unless_present_any = ["test", "replay"], value_parser = crate::counts::ticks)]
    ticks: Option<u64>,
    /// A .png of the last tick, or a .gif of them all
    #[arg(long, value_name = "FILE", value_parser = parse_path)]
    out: PathBuf,
    /// Draw the first scenario whose file or name contains FILTER
    #[arg(long, value_name = "FILTER", conflicts_with_all = ["level", "replay"])]
    test: Option<String>,
    /// Draw a recording
    #[arg(long, value_name = "FILE", conflicts_with_all = ["level", "seed", "set"])]
    replay: Option<PathBuf>,
    #[command(flatten)]
    framing: Framing,
    /// A GIF's frames a second; it plays at the game's speed whatever this is
    #[arg(long, value_name = "N", default_value_t = 20, value_parser = clap::value_parser!(u64).range(1..=50))]
    fps: u64,
}

fn parse_path(text: &str) -> anyhow::Result<PathBuf> {
    let path = PathBuf::from(text);
    ensure!(
        matches!(disk::extension(&path).as_str(), "png" | "gif"),
        "the picture's name ends in .png or .gif"
    );
    Ok(path)
}

impl Render {
    pub fn run(self, root: &Root) -> Exit {
        let dir = || self.settings.lay_on(root.dir()?);
        let source = match (&self.test, &self.replay) {
            (Some(filter), _) => Source::scenario(dir()?, filter, self.start.seed)?,
            (_, Some(path)) => Source::recording(path)?,
            _ => Source::level(&dir()?, self.start)?,
        };
        output::prepare(root, &[(Kind::Render, Some(&self.out))], false)?;

        // The game is deterministic, so it can be played once to choose the framing and again to draw.
        let mut survey = Survey::default();
        let faults = source.play(self.ticks, &mut |_, game| survey.look_at(game))?;
        faults.iter().for_each(|fault| crate::console::aside(printable(fault)));
        let last = survey.last_tick().context("there is nothing to draw")?;
        let mut camera = self.framing.camera(&survey);
        let mut canvas = Canvas::new(camera.size())?;

        let is_gif = disk::extension(&self.out) == "gif";
        let mut animation = is_gif.then(|| Animation::new(camera.size(), self.fps, last)).transpose()?;
        let mut written = Ok(());
        source.play(Some(last), &mut |tick, game: &Game| {
            if written.is_ok() && animation.as_ref().map_or(tick == last, |animation| animation.wants(tick)) {
                let view = camera.view(game);
                canvas.draw(game, view);
                if let Some(animation) = &mut animation {
                    written = animation.add(tick, canvas.pixmap());
                }
            }
        })?;
        written?;
        let bytes = match animation {
            Some(animation) => animation.finish()?,
            None => picture::png(&canvas.pixmap().clone().take_demultiplied(), camera.size(), RENDER_MARK)?,
        };
        disk::write(&self.out, &bytes)?;
        let ([width, height], name) = (camera.size(), self.out.to_string_lossy());
        Console::new(false).say(format_args!(
            "Wrote {}: {width} x {height}, {} kB",
            printable(&name),
            bytes.len().div_ceil(1000)
        ))?;
        Ok(Verdict::fine_if(faults.is_empty()))
    }
}
