//! The last guard. It counts the thread's own time, so that a busy or sleeping machine stops no script.

use std::time::{Duration, Instant};

/// The thread's clock is slow to read, so it is read only this often.
const INTERVAL: Duration = Duration::from_millis(5);

/// It starts when it is first asked, so that a short hook reads no clock.
#[derive(Clone, Copy, Default)]
pub(super) struct Stopwatch {
    next_reading: Option<Instant>,
    started: Option<Duration>,
}

impl Stopwatch {
    pub fn has_passed(&mut self, time: Duration) -> bool {
        let now = Instant::now();
        let due = *self.next_reading.get_or_insert(now + INTERVAL);
        if now < due {
            return false;
        }
        self.next_reading = Some(now + INTERVAL);
        let reading = thread_time();
        // One slow call can make the first reading late, but so can a machine that slept.
        let start = reading.saturating_sub((now - due).min(time / 2));
        reading.saturating_sub(*self.started.get_or_insert(start)) > time
    }
}

#[cfg(unix)]
fn thread_time() -> Duration {
    let mut time = std::mem::MaybeUninit::<libc::timespec>::zeroed();
    // SAFETY: the call writes only to `time`, for which zeroes are valid too.
    let time = unsafe {
        libc::clock_gettime(libc::CLOCK_THREAD_CPUTIME_ID, time.as_mut_ptr());
        time.assume_init()
    };
    Duration::new(time.tv_sec as u64, time.tv_nsec as u32)
}

/// Elsewhere the wall clock stands in.
#[cfg(not(unix))]
fn thread_time() -> Duration {
    static START: std::sync::LazyLock<Instant> = std::sync::LazyLock::new(Instant::now);
    START.elapsed()
}
