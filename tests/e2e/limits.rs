//! Past a limit the refusal is quick and clear: each of these runs under a cap on processor time and memory.

use std::process::Command;

use crate::harness::{BINARY, Ended, Folder, THORNS, hook};

const SECONDS: u32 = 30;
const MEGABYTES: u32 = 1500;

fn capped(folder: &Folder, megabytes: u32, arguments: &str) -> Ended {
    let script = format!("ulimit -t {SECONDS} && ulimit -d {} && exec \"$0\" {arguments}", megabytes * 1024);
    Ended::from(
        Command::new("sh")
            .args(["-c", &script, BINARY])
            .current_dir(folder.path(""))
            .env("RAYON_NUM_THREADS", "2"),
    )
}

#[test]
fn content_past_a_limit_is_refused() {
    let wide_map = format!("[level.wide]\nmap = \"{}\"", ".".repeat(trapline::limits::MAP_SIDE + 1));
    let nested = format!("[trap.a]\nparams = {{ a = {}{} }}", "[".repeat(100_000), "]".repeat(100_000));
    for content in [
        &wide_map,
        &nested,
        "[actor.a]\nspeed = 1e300",
        "[trap.a]\nsize = [1e300, 1]",
        "[trap.a]\ncooldown = \"99999999999min\"",
        "[level.far]\nplace = [{ thing = \"player\", at = [1e300, 0] }]",
        "[level.full]\nmap = \"..\"\nscatter = [{ thing = \"thorns\", count = 99999999999 }]",
    ] {
        let folder = Folder::with(THORNS.into_iter().chain([("content/past.toml", content)]));
        assert_eq!(
            capped(&folder, MEGABYTES, "check --json").exits(1).json()[0]["file"],
            "content/past.toml"
        );
    }
}

#[test]
fn a_huge_file_is_refused_unread() {
    let folder = Folder::with(THORNS);
    // It is sparse, and takes no room on the disk.
    std::fs::File::create(folder.path("content/huge.toml")).unwrap().set_len(4 << 30).unwrap();
    capped(&folder, MEGABYTES, "check").exits(1).says("content/huge.toml");
}

#[test]
fn a_runaway_script_ends_with_its_file_and_line() {
    for body in [
        "while true do end",
        "while true do pcall(function() while true do end end) end",
        "local function deeper() return 1 + deeper() end deeper()",
        "local text = 'x' while true do text = text .. text end",
        "print(string.rep('x', 1e15))",
        "print(string.find(string.rep('a', 5000), string.rep('a*', 40) .. 'b'))",
        "while true do world.spawn('thorns', math.random(9, 9999), math.random(9, 9999)) end",
        "while true do self:after(9, 'apply_effect') end",
        "while true do world.signal('flood') end",
        "while true do print('flood') end",
    ] {
        let folder = Folder::with(THORNS);
        folder.write("scripts/thorns.lua", hook(body));
        let ended = capped(&folder, MEGABYTES, "run --ticks 2 --json");
        assert_eq!(ended.code, Some(1), "{body}\n{}", ended.err);
        let error = ended.out.lines().find(|line| line.contains("script_error")).expect(body);
        assert!(error.contains(r#""file":"scripts/thorns.lua","line":2"#), "{body}\n{error}");
    }
}

#[test]
fn a_long_run_does_not_keep_its_events() {
    let folder = Folder::with(THORNS);
    folder.write("scripts/thorns.lua", hook("world.emit('noise', string.rep('x', 20000) .. world.tick)"));
    // It prints 100 MB.
    capped(&folder, 64, "run --ticks 50000 --json > /dev/null").exits(0);
}
