//! A binary of its own, as it counts every allocation. Lua's go through the same allocator.

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use trapline::{Files, Game, Project, Setup};

static IN_USE: AtomicUsize = AtomicUsize::new(0);

struct Counting;

// SAFETY: every call goes to the system's allocator unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        IN_USE.fetch_add(layout.size(), Relaxed);
        // SAFETY: the caller upholds the same conditions.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        IN_USE.fetch_sub(layout.size(), Relaxed);
        // SAFETY: the caller upholds the same conditions.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

/// Every version has names and code of its own, and every tenth does not load.
fn version(n: u32) -> Files {
    let toml = format!(
        "[actor.player]\n[status.s{n}]\nduration = '3t'\n[trap.t]\nscript = 't.lua'\ncharges = 'infinite'\n\
         trigger = 'stay'\nevery = '1t'\neffects = [{{ apply_status = 's{n}' }}]\n[level.main]\n\
         place = [{{ thing = 'player', at = [0, 0] }}, {{ thing = 't', at = [0, 0] }}]"
    );
    let lua = format!(
        "local ballast = string.rep('{n:4}', 500)\n\
         function apply_effect(self) self.state.last = {{ ballast }} self:after('2t', 'later') end\n\
         function later(self) self.state.n = require('m') {}",
        if n % 10 == 9 { "" } else { "end" }
    );
    Files::from_iter([
        ("content/a.toml", toml),
        ("scripts/t.lua", lua),
        ("scripts/m.lua", format!("return {n}")),
    ])
}

#[test]
fn memory_stays_flat_over_a_thousand_reloads() {
    let mut game = Game::new(&Project::load(version(0)).unwrap(), Setup::new()).unwrap();
    // The least in each 200, as Lua's collector comes and goes.
    let mut least = [usize::MAX; 5];
    for n in 0..1000 {
        assert_eq!(game.reload(version(n)).is_ok(), n % 10 != 9);
        game.step();
        assert!(game.drain_events().all(|event| event.name() != "script_error"));
        let least = &mut least[n as usize / 200];
        *least = IN_USE.load(Relaxed).min(*least);
    }
    assert!(least[4] < least[1] + 30_000, "{least:?}");
}
