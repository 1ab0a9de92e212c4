use clap::ValueEnum;

/// The kinds of definition. A bare name is looked for in this order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, ValueEnum)]
pub enum Kind {
    Actor,
    Trap,
    Obstacle,
    Pickup,
    Projectile,
    Status,
    Tile,
    Action,
    Effect,
    Popup,
    Level,
    Sprite,
    Sound,
}

impl Kind {
    pub const THINGS: [Self; 5] = [Self::Actor, Self::Trap, Self::Obstacle, Self::Pickup, Self::Projectile];

    pub fn word(self) -> String {
        self.to_possible_value().expect("no kind is hidden").get_name().into()
    }

    pub fn folder(self) -> String {
        self.word() + if self == Self::Status { "es" } else { "s" }
    }

    pub fn sharing_names(self) -> Vec<Self> {
        if Self::THINGS.contains(&self) { Self::THINGS.into() } else { vec![self] }
    }
}
