/// The most that show at once.
const SHOWN: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tone {
    Good,
    Bad,
}

#[derive(Debug)]
pub struct Notice {
    pub tone: Tone,
    pub text: String,
    pub seconds_left: f64,
}

/// Short messages that fade by themselves, oldest first.
#[derive(Debug, Default)]
pub struct Notices(Vec<Notice>);

impl Notices {
    pub fn good(&mut self, text: impl ToString) {
        self.add(Notice { tone: Tone::Good, text: text.to_string(), seconds_left: 4.0 });
    }

    /// Good news that takes time to read.
    pub fn lasting(&mut self, text: impl ToString) {
        self.add(Notice { tone: Tone::Good, text: text.to_string(), seconds_left: 12.0 });
    }

    pub fn muted(&mut self, is_muted: bool) {
        let [on, off] = ["Sound on", "Sound off"];
        self.0.retain(|old| old.text != on && old.text != off);
        self.good(if is_muted { off } else { on });
    }

    pub fn bad(&mut self, text: impl ToString) {
        self.add(Notice { tone: Tone::Bad, text: text.to_string(), seconds_left: 8.0 });
    }

    pub fn report(&mut self, result: Result<String, String>) {
        match result {
            Ok(text) => self.good(text),
            Err(text) => self.bad(text),
        }
    }

    fn add(&mut self, notice: Notice) {
        self.0.retain(|old| old.text != notice.text);
        self.0.push(notice);
        self.0.drain(..self.0.len().saturating_sub(SHOWN));
    }

    pub fn age(&mut self, seconds: f64) {
        self.0.retain_mut(|notice| {
            notice.seconds_left -= seconds;
            notice.seconds_left > 0.0
        });
    }

    pub fn all(&self) -> &[Notice] {
        &self.0
    }
}
