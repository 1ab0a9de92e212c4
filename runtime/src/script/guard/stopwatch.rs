//! The last guard. It counts the thread's own time, so that a busy or sleeping machine stops no script.

use std::time::{Duration, Instant};

/// The thread's clock is slow to read, so it is read only this often.
const INTERVAL: Duration = Duration::from_millis(5);

/// It starts when it is first asked, so that a short hook reads no clock.
#[derive(Clone, Copy, Default)]
pub(super) struct Stopwatch {
    next_reading: Option<Instant>,
    first_reading: Option<Duration>,
}

impl Stopwatch {
    pub fn has_passed(&mut self, time: Duration) -> bool {
        let now = Instant::now();
        if now < *self.next_reading.get_or_insert(now + INTERVAL) {
            return false;
        }
        self.next_reading = Some(now + INTERVAL);
        let reading = thread_time();
        reading.saturating_sub(*self.first_reading.get_or_insert(reading)) > time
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
