//! Chance that falls the same way on every run.

/// A number from 0 up to 1 for each point and seed.
pub fn speckle(x: i32, y: i32, seed: i32) -> f32 {
    let mut bits = 0x2545_f491_u32;
    for part in [x, y, seed] {
        bits = (bits ^ part as u32).wrapping_mul(0x9e37_79b1);
        bits ^= bits >> 15;
    }
    (bits.wrapping_mul(0x85eb_ca6b) >> 8) as f32 / (1 << 24) as f32
}

/// The `nth` of a series of whole numbers below `limit`.
pub fn pick(limit: i32, nth: i32, seed: i32) -> i32 {
    (speckle(nth, limit, seed) * limit as f32) as i32
}

/// Smooth blotches one unit across, which repeat every `period` units so that they tile and loop.
pub fn blotch(x: f32, y: f32, period: i32, seed: i32) -> f32 {
    let corner = |dx: i32, dy: i32| {
        speckle((x.floor() as i32 + dx).rem_euclid(period), (y.floor() as i32 + dy).rem_euclid(period), seed)
    };
    let blend = |a: f32, b: f32, at: f32| {
        let t = at - at.floor();
        a + (b - a) * t * t * (3.0 - 2.0 * t)
    };
    blend(blend(corner(0, 0), corner(1, 0), x), blend(corner(0, 1), corner(1, 1), x), y)
}
