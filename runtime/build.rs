//! Compiles Lua 5.4 with `src/script/ffi/patch.h`, which says why.

use std::env;

fn main() {
    println!("cargo:rerun-if-changed=src/script/ffi/patch.h");
    println!("cargo:rerun-if-changed=src/script/ffi/frames.h");
    let flags = env::var("CFLAGS").unwrap_or_default() + " -Isrc/script/ffi -DLUA_USER_H=<patch.h>";
    // SAFETY: a build script has one thread. `lua-src` takes flags in no other way.
    unsafe { env::set_var("CFLAGS", flags) };
    // A debug build keeps Lua's checks of its API, but not its slowness.
    let checks = env::var("PROFILE").is_ok_and(|profile| profile == "debug");
    let lua = lua_src::Build::new().debug(checks).opt_level("2").build(lua_src::Lua54);
    println!("cargo:rustc-link-search=native={}", lua.lib_dir().display());
    // GNU ld comes to mlua only after this crate, and by then has dropped what only mlua calls.
    lua.libs().iter().for_each(|name| println!("cargo:rustc-link-lib=static:+whole-archive={name}"));
}
