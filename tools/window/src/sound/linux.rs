//! Output through a sound library that is opened at run time, so that building needs no headers.
//!
//! PulseAudio's also reaches PipeWire and WSL. ALSA's is for systems with no sound server.

use std::ffi::{CStr, c_char, c_int, c_long, c_uint, c_ulong, c_void};
use std::mem::ManuallyDrop;
use std::ptr::{null, null_mut};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use libloading::Library;

use super::mixer::Mixer;
use super::mixer::detached::{self, RATE};

/// Ten milliseconds.
const CHUNK_FRAMES: usize = RATE as usize / 100;
/// Chunks that the system holds ready.
const LATENCY: u32 = 5;
const NAME: &CStr = c"Trapline";

type Chunk = [f32; 2 * CHUNK_FRAMES];
type Handle = *mut c_void;

trait Output {
    /// Waits until there is room. Returns false if the device has gone.
    fn write(&mut self, chunk: &Chunk) -> bool;
}

/// The output lasts as long as the process.
pub fn open() -> Option<Mixer> {
    let (mixer, mut renderer) = detached::mixer();
    let (tell, opened) = mpsc::channel();
    thread::spawn(move || {
        let mut output = connect();
        if tell.send(output.is_some()).is_err() || output.is_none() {
            return;
        }
        let mut chunk: Chunk = [0.0; _];
        loop {
            detached::render(&mut renderer, &mut chunk);
            if !output.as_mut().is_some_and(|output| output.write(&chunk)) {
                // The server may be restarting. What is played meanwhile must not pile up.
                drop(output);
                thread::sleep(Duration::from_secs(1));
                (0..100).for_each(|_| detached::render(&mut renderer, &mut chunk));
                output = connect();
            }
        }
    });
    // A server that does not answer must not hold up the game.
    opened.recv_timeout(Duration::from_secs(3)).ok()?.then_some(mixer)
}

fn connect() -> Option<Box<dyn Output>> {
    match Pulse::open() {
        Some(pulse) => Some(Box::new(pulse)),
        None => Some(Box::new(Alsa::open()?)),
    }
}

/// It is never closed, so its functions stay valid.
fn library(name: &str) -> Option<ManuallyDrop<Library>> {
    // SAFETY: loading the system's sound libraries runs nothing that has preconditions.
    unsafe { Library::new(name) }.ok().map(ManuallyDrop::new)
}

/// `pulse/simple.h`
struct Pulse {
    stream: Handle,
    write: unsafe extern "C" fn(Handle, *const f32, usize, *mut c_int) -> c_int,
    free: unsafe extern "C" fn(Handle),
}

#[repr(C)]
struct SampleSpec {
    format: c_int,
    rate: u32,
    channels: u8,
}

impl Pulse {
    fn open() -> Option<Self> {
        type Text = *const c_char;
        type New = unsafe extern "C" fn(
            Text,
            Text,
            c_int,
            Text,
            Text,
            *const SampleSpec,
            *const c_void,
            *const [u32; 5],
            *mut c_int,
        ) -> Handle;
        const PLAYBACK: c_int = 1;
        const FLOAT: c_int = if cfg!(target_endian = "little") { 5 } else { 6 };

        let library = library("libpulse-simple.so.0")?;
        let spec = SampleSpec { format: FLOAT, rate: RATE, channels: 2 };
        // `pa_buffer_attr`: the target length, and the server's choice for the rest.
        let buffer = [u32::MAX, LATENCY * size_of::<Chunk>() as u32, u32::MAX, u32::MAX, u32::MAX];
        // SAFETY: the signatures are the header's, the pointers outlive the call, and null means the default.
        unsafe {
            let new: New = *library.get(b"pa_simple_new").ok()?;
            let (write, free) =
                (*library.get(b"pa_simple_write").ok()?, *library.get(b"pa_simple_free").ok()?);
            let stream = new(
                null(),
                NAME.as_ptr(),
                PLAYBACK,
                null(),
                NAME.as_ptr(),
                &spec,
                null(),
                &buffer,
                null_mut(),
            );
            (!stream.is_null()).then(|| Self { stream, write, free })
        }
    }
}

impl Output for Pulse {
    fn write(&mut self, chunk: &Chunk) -> bool {
        // SAFETY: the stream is open, and the length is the chunk's.
        unsafe { (self.write)(self.stream, chunk.as_ptr(), size_of::<Chunk>(), null_mut()) >= 0 }
    }
}

impl Drop for Pulse {
    fn drop(&mut self) {
        // SAFETY: the stream is open, and is not used again.
        unsafe { (self.free)(self.stream) }
    }
}

/// `alsa/pcm.h`
struct Alsa {
    pcm: Handle,
    write: unsafe extern "C" fn(Handle, *const f32, c_ulong) -> c_long,
    recover: unsafe extern "C" fn(Handle, c_int, c_int) -> c_int,
    close: unsafe extern "C" fn(Handle) -> c_int,
}

impl Alsa {
    fn open() -> Option<Self> {
        type Handler = extern "C" fn(*const c_char, c_int, *const c_char, c_int, *const c_char, *mut c_void);
        const PLAYBACK: c_int = 0;
        const INTERLEAVED: c_int = 3;
        const FLOAT: c_int = if cfg!(target_endian = "little") { 14 } else { 15 };
        /// ALSA would print a screenful when there is no card.
        extern "C" fn quiet(
            _: *const c_char,
            _: c_int,
            _: *const c_char,
            _: c_int,
            _: *const c_char,
            _: *mut c_void,
        ) {
        }

        let library = library("libasound.so.2")?;
        // SAFETY: the signatures are the header's, and `pcm` is used only once it has been opened.
        unsafe {
            let set_handler: unsafe extern "C" fn(Handler) -> *const c_void =
                *library.get(b"snd_lib_error_set_local").ok()?;
            let open: unsafe extern "C" fn(*mut Handle, *const c_char, c_int, c_int) -> c_int =
                *library.get(b"snd_pcm_open").ok()?;
            let set_up: unsafe extern "C" fn(Handle, c_int, c_int, c_uint, c_uint, c_int, c_uint) -> c_int =
                *library.get(b"snd_pcm_set_params").ok()?;
            let (write, recover) =
                (*library.get(b"snd_pcm_writei").ok()?, *library.get(b"snd_pcm_recover").ok()?);
            let (close, mut pcm) = (*library.get(b"snd_pcm_close").ok()?, null_mut());
            set_handler(quiet);
            let alsa = (open(&mut pcm, c"default".as_ptr(), PLAYBACK, 0) >= 0).then(|| Self {
                pcm,
                write,
                recover,
                close,
            })?;
            (set_up(pcm, FLOAT, INTERLEAVED, 2, RATE, 1, LATENCY * 10_000) >= 0).then_some(alsa)
        }
    }
}

impl Output for Alsa {
    fn write(&mut self, chunk: &Chunk) -> bool {
        // SAFETY: the device is open, and the count of frames is the chunk's.
        unsafe {
            let written = (self.write)(self.pcm, chunk.as_ptr(), CHUNK_FRAMES as c_ulong);
            written >= 0 || (self.recover)(self.pcm, written as c_int, 1) >= 0
        }
    }
}

impl Drop for Alsa {
    fn drop(&mut self) {
        // SAFETY: the device is open, and is not used again.
        unsafe { (self.close)(self.pcm) };
    }
}
