use super::{Identity, World};
use crate::base::ThingId;
use crate::save::Convert;

/// SplitMix64. It is written out because recordings depend on its numbers never changing.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Rng(u64);

impl Rng {
    /// The stream called `name` in the run with `seed`.
    pub fn new(seed: u64, name: u64) -> Self {
        Self(Self(Self(seed).bits() ^ name).bits())
    }

    pub fn bits(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ (mixed >> 31)
    }

    /// From 0 up to, but not including, 1.
    pub fn unit(&mut self) -> f64 {
        (self.bits() >> 11) as f64 / (1u64 << 53) as f64
    }

    /// Both ends included. A range of one number draws nothing.
    pub fn between(&mut self, least: u64, most: u64) -> u64 {
        if most <= least {
            return least;
        }
        least + ((u128::from(self.bits()) * (u128::from(most - least) + 1)) >> 64) as u64
    }
}

impl Convert<u64> for Rng {
    fn convert(&self) -> u64 {
        self.0
    }
}

impl Convert<Rng> for u64 {
    fn convert(&self) -> Rng {
        Rng(*self)
    }
}

impl World {
    /// A thing's own stream, or else the world's.
    pub fn random(&mut self, of: Option<ThingId>) -> &mut Rng {
        let own = of.and_then(|id| self.things.get_mut::<Identity>(id));
        own.map_or(&mut self.random, |identity| &mut identity.random)
    }
}
