//! The mix, rendered into a buffer.

use std::cell::RefCell;
use std::f64::consts::TAU;

use kira::backend::Renderer;

use super::*;
use crate::sound::Speaker;
use crate::sound::mixer::detached::{self, RATE};

thread_local!(static RENDERER: RefCell<Option<Renderer>> = const { RefCell::new(None) });

const BELLS: &str = r#"[sound.ding]
file = "ding.wav"

[sound.theme]
file = "theme.wav"
volume = 0.5

[trap.bell]
trigger = "none"
script = "bell.lua"
"#;

struct Room {
    sandbox: Sandbox,
    session: Session,
    speaker: Speaker,
    volume: f64,
}

/// A quarter of a second at a quarter of full scale.
fn write_tone(sandbox: &Sandbox, file: &str, hertz: f64) {
    let spec = hound::WavSpec {
        channels: 1,
        sample_rate: 8000,
        bits_per_sample: 16,
        sample_format: hound::SampleFormat::Int,
    };
    let mut writer = hound::WavWriter::create(sandbox.0.path().join("content").join(file), spec).unwrap();
    (0..2000).for_each(|n| {
        writer.write_sample(((f64::from(n) * hertz * TAU / 8000.0).sin() * 8192.0) as i16).unwrap()
    });
}

impl Room {
    fn new() -> Self {
        let sandbox = Sandbox::new();
        sandbox.write("content/bells.toml", BELLS);
        sandbox.write("scripts/bell.lua", "function on_spawn(self) self:sound('ding') end");
        write_tone(&sandbox, "ding.wav", 400.0);
        write_tone(&sandbox, "theme.wav", 200.0);
        let speaker = Speaker::on(|| {
            let (mixer, renderer) = detached::mixer();
            RENDERER.set(Some(renderer));
            Some(mixer)
        });
        Self { session: sandbox.open(), sandbox, speaker, volume: 1.0 }
    }

    /// From the player, in tiles.
    fn ring(&mut self, x: f64, y: f64) {
        let at = thing(&self.session, "player").position() + Vec2::new(x, y) * 0.5;
        self.session.with_run(|run| run.place("bell", at));
    }

    /// Plays half a second, and gives the left and right channels.
    fn listen(&mut self) -> [Vec<f32>; 2] {
        let mut samples = vec![0.0; RATE as usize];
        for frame in samples.chunks_mut(RATE as usize / 30) {
            pass(&mut self.session, 1);
            let (ear, with_music) = (thing(&self.session, "player").position(), self.session.clock.running());
            self.speaker.follow(&mut self.session, ear, self.volume, with_music);
            while self.speaker.is_busy() {
                self.speaker.follow(&mut self.session, ear, self.volume, with_music);
            }
            RENDERER
                .with_borrow_mut(|renderer| renderer.iter_mut().for_each(|it| detached::render(it, frame)));
        }
        [0, 1].map(|channel| samples.iter().skip(channel).step_by(2).copied().collect())
    }

    /// Each channel's peak in hundredths, once a fade has had time to end.
    fn peaks(&mut self) -> [u32; 2] {
        let peak = |channel: Vec<f32>| channel[2400..].iter().fold(0.0, |peak: f32, it| peak.max(it.abs()));
        self.listen().map(|channel| (peak(channel) * 100.0).round() as u32)
    }

    /// Over the second tenth of a second.
    fn hertz(&mut self) -> usize {
        let rises =
            self.listen()[0][4800..9600].windows(2).filter(|pair| pair[0] < 0.0 && pair[1] >= 0.0).count();
        (rises * 10 + 50) / 100 * 100
    }

    fn reload(&mut self) {
        self.session.take_in(Files::read(self.sandbox.0.path()));
    }
}

#[test]
fn a_sound_comes_from_its_side_and_fades_with_distance() {
    let mut room = Room::new();
    let mut heard = |x, y| {
        room.ring(x, y);
        room.peaks()
    };
    assert_eq!(heard(0.0, 1.0), [25, 25]);
    assert_eq!(heard(0.0, 20.0), [6, 6]);
    assert_eq!(heard(0.0, 40.0), [0, 0]);
    let [left, right] = heard(12.0, 0.0);
    assert!(right > 2 * left && left > 0);
    assert_eq!(heard(-12.0, 0.0), [right, left]);
}

#[test]
fn a_crowd_does_not_clip_and_muting_is_silence() {
    let mut room = Room::new();
    room.sandbox.edit("content/bells.toml", "\"ding.wav\"", "\"ding.wav\"\nvolume = 3");
    room.reload();
    (0..200).for_each(|_| room.ring(0.0, 1.0));
    assert!((50..100).contains(&room.peaks()[0]));
    room.volume = 0.0;
    room.ring(0.0, 1.0);
    assert_eq!(room.peaks(), [0, 0]);
}

#[test]
fn seeking_is_silent_and_playing_the_past_is_not() {
    let mut room = Room::new();
    pass(&mut room.session, 5);
    room.ring(0.0, 1.0);
    assert_eq!(room.peaks(), [25, 25]);
    for seek in [|it: &mut Session| it.seek(30), |it: &mut Session| it.step(30)] {
        room.session.seek(0);
        seek(&mut room.session);
        assert_eq!(room.peaks(), [0, 0]);
    }
    room.session.seek(0);
    room.session.toggle_pause();
    assert_eq!(room.peaks(), [25, 25]);
}

#[test]
fn an_edited_file_or_pitch_is_heard_at_once_and_a_damaged_one_is_named() {
    let mut room = Room::new();
    let heard = |room: &mut Room| {
        room.reload();
        room.ring(0.0, 1.0);
        room.hertz()
    };
    assert_eq!(heard(&mut room), 400);
    write_tone(&room.sandbox, "ding.wav", 600.0);
    assert_eq!(heard(&mut room), 600);
    let file = room.sandbox.0.path().join("content/ding.wav");
    let wav = fs::read(&file).unwrap();
    let annotated_and_unfinished =
        [&wav[..36], b"note\x03\0\0\0odd\0data\xff\xff\xff\xff", &wav[44..], b"\0"];
    fs::write(file, annotated_and_unfinished.concat()).unwrap();
    assert_eq!(heard(&mut room), 600);
    room.sandbox.edit("content/bells.toml", "\"ding.wav\"", "\"ding.wav\"\npitch = 0.5");
    assert_eq!(heard(&mut room), 300);

    fs::write(room.sandbox.0.path().join("content/ding.ogg"), include_bytes!("tone_500_hz.ogg")).unwrap();
    room.sandbox.edit("content/bells.toml", "ding.wav\"\npitch = 0.5", "ding.ogg\"");
    assert_eq!(heard(&mut room), 500);
    fs::write(room.sandbox.0.path().join("content/ding.ogg"), &include_bytes!("tone_500_hz.ogg")[..300])
        .unwrap();
    assert_eq!(heard(&mut room), 0);
    assert!(last_notice(&room.session).starts_with("Cannot play ding.ogg"));
}

#[test]
fn a_levels_music_loops_pauses_and_follows_its_edits() {
    let mut room = Room::new();
    room.sandbox.edit("content/levels.toml", "[level.main]", "[level.main]\nmusic = 'theme'");
    room.reload();
    assert_eq!([room.hertz(), room.hertz()], [200, 200]);
    room.sandbox.edit("content/bells.toml", "0.5", "0.8");
    room.reload();
    assert_eq!(room.peaks(), [20, 20]);
    room.session.seek(10);
    assert_eq!(room.peaks(), [0, 0]);
    room.session.play_from_here();
    assert_eq!(room.peaks(), [20, 20]);

    write_tone(&room.sandbox, "theme.wav", 700.0);
    room.reload();
    room.listen();
    assert_eq!(room.hertz(), 700);
    room.session.start(Some("wood"));
    room.listen();
    assert_eq!(room.peaks(), [0, 0]);
}

#[test]
fn with_no_device_the_game_plays_on_and_says_so_once() {
    let mut room = Room { speaker: Speaker::on(|| None), ..Room::new() };
    room.listen();
    assert!(room.session.notices.all().is_empty());
    room.ring(0.0, 1.0);
    room.listen();
    assert!(last_notice(&room.session).contains("no sound device"));
    pass(&mut room.session, 600);
    room.ring(0.0, 1.0);
    room.listen();
    assert!(room.session.notices.all().is_empty() && room.session.heard.is_empty());
}
