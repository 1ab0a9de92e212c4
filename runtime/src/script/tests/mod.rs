//! What Lua scenarios cannot reach. Those are in `tests/lua`.

mod patterns;
mod reader;
mod states;
mod stubs;
