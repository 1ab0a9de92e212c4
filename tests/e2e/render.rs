use tiny_skia::Pixmap;

use crate::harness::Folder;

const RED: [u8; 4] = [255, 0, 0, 255];
const BLUE: [u8; 4] = [0, 0, 255, 255];

/// A room of 6 by 2 units. The player is one unit wide: a red pixel beside a blue one.
fn project() -> Folder {
    let content = r##"
[actor.player]
sprite = "pair"

[sprite.pair]
image = "pair.png"
size = [1, 0.5]

[popup.hello]
text = "Hello"
color = "#00ff00"
rise = 0.1

[level.main]
map = "............\n............\n............\n............"
place = [{ thing = "player", at = [1, 1] }]
"##;
    let scenarios = r#"
scenario("walks", { level = "main" }, function()
  world.find({ tag = "player" })[1]:move(1, 0)
  wait("1s")
  assert(true)
end)
scenario("speaks", function()
  world.spawn("player", 50, 50):popup("hello")
  wait("2t")
  assert(false, "on purpose")
end)"#;
    let folder = Folder::with([("content/a.toml", content), ("tests/a.lua", scenarios)]);
    let pair = [RED, BLUE].concat();
    folder.write(
        "content/pair.png",
        tiny_skia::PixmapRef::from_bytes(&pair, 2, 1).unwrap().encode_png().unwrap(),
    );
    folder
}

fn png(folder: &Folder, arguments: &str) -> Pixmap {
    folder.run(&format!("render {arguments} --out a.png")).exits(0);
    Pixmap::decode_png(&folder.bytes("a.png")).unwrap()
}

/// Left, top, width and height of the pixels of one colour, which must fill that rectangle.
fn block(picture: &Pixmap, colour: [u8; 4]) -> [usize; 4] {
    let pixels = picture.data().as_chunks::<4>().0;
    let found: Vec<_> = (0..pixels.len()).filter(|&at| pixels[at] == colour).collect();
    let place = |at: usize| (at % picture.width() as usize, at / picture.width() as usize);
    let ((left, top), (right, bottom)) = (place(found[0]), place(found[found.len() - 1]));
    assert_eq!(found.len(), (right + 1 - left) * (bottom + 1 - top));
    [left, top, right + 1 - left, bottom + 1 - top]
}

#[test]
fn a_png_shows_the_whole_level_in_crisp_pixels() {
    let picture = png(&project(), "--ticks 1");
    assert_eq!((picture.width(), picture.height()), (384, 128));
    assert_eq!([block(&picture, RED), block(&picture, BLUE)], [[32, 48, 32, 32], [64, 48, 32, 32]]);
}

#[test]
fn scale_size_and_follow_frame_it() {
    let folder = project();
    assert_eq!(block(&png(&folder, "--ticks 1 --scale 10"), BLUE)[2], 5);
    assert_eq!(block(&png(&folder, "--test walks"), BLUE), [320, 48, 32, 32]);
    assert_eq!(block(&png(&folder, "--test walks --ticks 30"), BLUE), [192, 48, 32, 32]);
    assert_eq!(block(&png(&folder, "--test walks --follow --size 100x60"), BLUE), [50, 14, 32, 32]);
}

#[test]
fn a_gif_lasts_as_long_as_the_game_and_ends_on_the_last_tick() {
    let folder = project();
    let last = png(&folder, "--test walks");
    for fps in [7, 20, 30] {
        folder.run(&format!("render --test walks --fps {fps} --out a.gif")).exits(0);
        let mut options = gif::DecodeOptions::new();
        options.set_color_output(gif::ColorOutput::RGBA);
        let decoder = options.read_info(std::io::Cursor::new(folder.bytes("a.gif"))).unwrap();
        let frames: Vec<_> = decoder.into_iter().map(Result::unwrap).collect();
        let mut screen = vec![[0; 4]; last.pixels().len()];
        for frame in &frames {
            let below = &mut screen[usize::from(frame.top) * last.width() as usize..];
            for (to, from) in
                below.iter_mut().zip(frame.buffer.as_chunks::<4>().0).filter(|(_, from)| from[3] > 0)
            {
                *to = *from;
            }
        }
        assert!(screen.as_flattened() == last.data());
        assert_eq!(frames.len(), fps + 1);
        assert_eq!(frames[..fps].iter().map(|frame| frame.delay).sum::<u16>(), 100);
    }
}

#[test]
fn a_failing_scenario_is_drawn_all_the_same_text_included() {
    let folder = project();
    folder.run("render --test speaks --scale 200 --out a.png").exits(1).says("on purpose");
    let picture = Pixmap::decode_png(&folder.bytes("a.png")).unwrap();
    assert!(picture.data().as_chunks().0.iter().filter(|pixel| **pixel == [0, 255, 0, 255]).count() > 100);
}

#[test]
fn a_recording_is_drawn_without_its_project() {
    let (folder, elsewhere) = (project(), Folder::empty());
    folder.run("run --ticks 9 --record a.rec").exits(0);
    elsewhere.write("a.rec", folder.bytes("a.rec"));
    assert!(png(&elsewhere, "--replay a.rec") == png(&folder, "--ticks 9"));
}
