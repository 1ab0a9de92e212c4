//! The one palette. A colour is a character, so that a drawing can be typed.

pub type Color = u8;

pub const CLEAR: Color = b'.';
pub const INK: Color = b'k';
pub const WHITE: Color = b'w';

// Ramps run from dark to light.
pub const STONE: &[Color] = b"01234567";
pub const WOOD: &[Color] = b"abcde";
pub const LEAF: &[Color] = b"fghijJ";
pub const WATER: &[Color] = b"lmnop";
pub const FIRE: &[Color] = b"qrstuw";

// These let the ground show through.
pub const SHADOW: Color = b'_';
pub const WARM_GLOW: &[Color] = b"'*+";
pub const FUMES: &[Color] = b",;";
pub const DANGER: Color = b'!';
pub const COLD_GLOW: Color = b'-';
pub const CLEAR_ICE: Color = b'~';

pub fn rgba(color: Color) -> [u8; 4] {
    let rgba: u32 = match color {
        CLEAR => 0x00000000,
        INK => 0x17121fff,
        WHITE => 0xfbf7eeff,
        b'0' => 0x221c30ff,
        b'1' => 0x2e2842ff,
        b'2' => 0x413a58ff,
        b'3' => 0x4d4665ff,
        b'4' => 0x585270ff,
        b'5' => 0x77738fff,
        b'6' => 0xa09fb6ff,
        b'7' => 0xcfd0ddff,
        b'a' => 0x3d2429ff,
        b'b' => 0x643c30ff,
        b'c' => 0x93593aff,
        b'd' => 0xc4884fff,
        b'e' => 0xf2c493ff,
        b'f' => 0x1b3733ff,
        b'g' => 0x25553bff,
        b'h' => 0x377542ff,
        b'i' => 0x448545ff,
        b'j' => 0x6cb04cff,
        b'J' => 0xb4dc68ff,
        b'l' => 0x1f3468ff,
        b'm' => 0x28569aff,
        b'n' => 0x3886ccff,
        b'o' => 0x6cc4eeff,
        b'p' => 0xc6f1faff,
        b'q' => 0x701f38ff,
        b'r' => 0xc13438ff,
        b's' => 0xef6e2eff,
        b't' => 0xfaad38ff,
        b'u' => 0xfee878ff,
        b'v' => 0x472a6cff,
        b'x' => 0x8247b4ff,
        b'y' => 0xc684e8ff,
        b'z' => 0xf58ba6ff,
        SHADOW => 0x17121f60,
        b'\'' => 0xfa9a3810,
        b'*' => 0xfa9a3822,
        b'+' => 0xfaad383a,
        b',' => 0x6cb04c40,
        b';' => 0xb4dc6858,
        DANGER => 0xc1343858,
        COLD_GLOW => 0x6cc4ee30,
        CLEAR_ICE => 0x6cc4ee60,
        _ => panic!("`{}` is not in the palette", color as char),
    };
    rgba.to_be_bytes()
}

pub fn is_opaque(color: Color) -> bool {
    rgba(color)[3] == u8::MAX
}

/// The colour of `ramp` for a `light` from 0 to 1.
pub fn shade(ramp: &[Color], light: f32) -> Color {
    ramp[((light * ramp.len() as f32) as usize).min(ramp.len() - 1)]
}
