//! Throw-away projects, and the binary run in them.

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use serde_json::Value;
use tempfile::TempDir;

pub const BINARY: &str = env!("CARGO_BIN_EXE_trapline");
pub const REPOSITORY: &str = env!("CARGO_MANIFEST_DIR");
/// Only a hang takes this long.
const PATIENCE: Duration = Duration::from_secs(60);

/// A player who stands on a trap that deals 1 six times a second.
pub const THORNS: [(&str, &str); 2] = [
    (
        "content/game.toml",
        r#"
[actor.player]
health = 100000

[trap.thorns]
trigger = "stay"
every = "10t"
charges = "infinite"
script = "thorns.lua"

[level.main]
place = [{ thing = "player", at = [0, 0] }, { thing = "thorns", at = [0, 0] }]
"#,
    ),
    ("scripts/thorns.lua", "function apply_effect(self, target) target:damage(1) end"),
];

pub fn hook(body: &str) -> String {
    format!("function apply_effect(self, target)\n  {body}\nend\n")
}

pub struct Folder(TempDir);

impl Folder {
    pub fn empty() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn with<'a>(files: impl IntoIterator<Item = (&'a str, &'a str)>) -> Self {
        let folder = Self::empty();
        files.into_iter().for_each(|(path, text)| folder.write(path, text));
        folder
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.0.path().join(path)
    }

    pub fn write(&self, path: &str, bytes: impl AsRef<[u8]>) {
        let path = self.path(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }

    pub fn bytes(&self, path: &str) -> Vec<u8> {
        fs::read(self.path(path)).unwrap()
    }

    pub fn text(&self, path: &str) -> String {
        String::from_utf8(self.bytes(path)).unwrap()
    }

    /// `trapline` with these arguments, split as a shell would, in this folder.
    pub fn command(&self, arguments: &str) -> Command {
        command(self.0.path(), arguments)
    }

    pub fn run(&self, arguments: &str) -> Ended {
        Ended::from(&mut self.command(arguments))
    }

    pub fn start(&self, arguments: &str) -> Running {
        let mut child = self.command(arguments).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let (sender, lines) = mpsc::channel();
        let out = BufReader::new(child.stdout.take().unwrap());
        std::thread::spawn(move || out.lines().map_while(Result::ok).try_for_each(|line| sender.send(line)));
        Running { child, lines }
    }
}

pub fn command(dir: &Path, arguments: &str) -> Command {
    let mut command = Command::new(BINARY);
    command
        .current_dir(dir)
        .args(shlex::split(arguments).unwrap())
        .env_remove("CLICOLOR_FORCE")
        .env_remove("NO_COLOR");
    command
}

/// `trapline` in the stock project.
pub fn stock(arguments: &str) -> Ended {
    Ended::from(&mut command(Path::new(REPOSITORY), arguments))
}

#[derive(Debug, PartialEq)]
pub struct Ended {
    pub code: Option<i32>,
    pub out: String,
    pub err: String,
}

impl Ended {
    pub fn from(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self { code: output.status.code(), out: text(output.stdout), err: text(output.stderr) }
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "\n{}\n{}", self.out, self.err);
        self
    }

    /// On either stream.
    #[track_caller]
    pub fn says(self, words: &str) -> Self {
        assert!(
            self.out.contains(words) || self.err.contains(words),
            "no `{words}` in:\n{}\n{}",
            self.out,
            self.err
        );
        self
    }

    /// Standard output, which must be nothing but a JSON object a line.
    #[track_caller]
    pub fn json(&self) -> Vec<Value> {
        self.out.lines().map(object).collect()
    }
}

fn object(line: &str) -> Value {
    serde_json::from_str(line)
        .ok()
        .filter(Value::is_object)
        .unwrap_or_else(|| panic!("not a JSON object: {line}"))
}

pub fn keys(object: &Value) -> Vec<&str> {
    object.as_object().unwrap().keys().map(String::as_str).collect()
}

/// A command with `--json` that is still going. Dropping it ends it.
pub struct Running {
    child: Child,
    lines: Receiver<String>,
}

impl Running {
    /// The next line whose `key` has this value.
    #[track_caller]
    pub fn next(&self, key: &str, value: impl Into<Value>) -> Value {
        let (value, deadline) = (value.into(), Instant::now() + PATIENCE);
        loop {
            let line = self.lines.recv_timeout(deadline.saturating_duration_since(Instant::now()));
            let line = object(&line.unwrap_or_else(|_| panic!("no line came with {key} = {value}")));
            if line[key] == value {
                return line;
            }
        }
    }

    /// Sends it a signal, and returns its exit status and the lines not yet read.
    #[cfg(unix)]
    pub fn signal(mut self, name: &str) -> (Option<i32>, Vec<Value>) {
        let kill = format!("kill -s {name} {}", self.child.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
        (self.child.wait().unwrap().code(), self.lines.iter().map(|line| object(&line)).collect())
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
