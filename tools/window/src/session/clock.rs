use trapline::TICKS_PER_SECOND;

/// Game seconds to one real second.
pub const SPEEDS: [f64; 6] = [0.1, 0.25, 0.5, 1.0, 2.0, 4.0];

/// After a longer stall the game loses the time, so that a slow tick cannot make the next frame slower.
const LONGEST_FRAME: f64 = 0.25;
/// A frame this near to one tick counts as one, or a 60 Hz screen would show none and then two.
const JITTER: f64 = 0.02;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pace {
    Running,
    Paused,
    /// Stopped by the window itself; walking starts it again.
    Waiting,
}

/// Turns real time into whole ticks.
#[derive(Debug)]
pub struct Clock {
    pub pace: Pace,
    pub speed: f64,
    owed: f64,
}

impl Default for Clock {
    fn default() -> Self {
        Self { pace: Pace::Running, speed: 1.0, owed: 0.5 }
    }
}

impl Clock {
    pub fn running(&self) -> bool {
        self.pace == Pace::Running
    }

    /// The ticks that are due after `seconds` more.
    pub fn advance(&mut self, seconds: f64) -> u32 {
        if !self.running() {
            return 0;
        }
        let ticks = seconds.min(LONGEST_FRAME) * f64::from(TICKS_PER_SECOND);
        self.owed += self.speed * if (ticks - 1.0).abs() < JITTER { 1.0 } else { ticks };
        let due = self.owed.floor();
        self.owed -= due;
        due as u32
    }

    /// Goes `by` places up or down `SPEEDS`.
    pub fn shift(&mut self, by: isize) {
        let now = SPEEDS.partition_point(|&speed| speed < self.speed);
        self.speed = SPEEDS[now.saturating_add_signed(by).min(SPEEDS.len() - 1)];
    }
}

pub fn ticks(seconds: u32) -> u64 {
    u64::from(seconds) * u64::from(TICKS_PER_SECOND)
}

pub fn seconds(ticks: u64) -> f64 {
    ticks as f64 / f64::from(TICKS_PER_SECOND)
}
