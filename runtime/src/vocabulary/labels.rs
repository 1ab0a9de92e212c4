//! Labels are the names that have no definition. Each comes to be by being given, and others ask for it.

/// The stats that the runtime itself reads, each with its value where a thing gives it none.
pub(crate) const OWN_STATS: [(&str, f64); 4] =
    [("speed", 0.0), ("max_health", 0.0), ("damage_taken", 1.0), ("push_taken", 1.0)];

#[inline]
pub(crate) fn default_stat(stat: &str) -> f64 {
    OWN_STATS.iter().find(|(name, _)| *name == stat).map_or(0.0, |&(_, value)| value)
}

/// A set of labels. Saves hold these names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
pub(crate) enum Family {
    Tag,
    /// A kind of tile's name or tag.
    Tile,
    Signal,
    /// A status's name or tag, or a verb's `key`.
    Status,
    Stat,
    Damage,
    Resource,
    Param,
    Clip,
}

impl Family {
    pub const ALL: [Self; 9] = [
        Self::Tag,
        Self::Tile,
        Self::Signal,
        Self::Status,
        Self::Stat,
        Self::Damage,
        Self::Resource,
        Self::Param,
        Self::Clip,
    ];

    pub fn noun(self) -> &'static str {
        ["tag", "tile tag", "signal", "status tag or key", "stat", "damage type", "resource", "param", "clip"]
            [self as usize]
    }
}

/// A use that comes to nothing unless the same label has another.
pub(crate) struct Need {
    /// Any one of these will do.
    pub answers: &'static [Use],
    pub complaint: &'static str,
    /// Without advice, the label is harmless unless it looks like a slip.
    pub advice: Option<&'static str>,
}

/// Each row is `Use in Family`, and then `needs Answers, "complaint", "advice"` if it asks for something.
macro_rules! uses {
    ($($(#[$doc:meta])* $use:ident in $family:ident
        $(needs $($answer:ident)+, $complaint:literal $(, $advice:literal)?)?;)*) => {
        /// What is done with a label.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub(crate) enum Use { $($(#[$doc])* $use),* }

        impl Use {
            pub const ALL: &[Self] = &[$(Self::$use),*];

            pub fn family(self) -> Family {
                match self { $(Self::$use => Family::$family),* }
            }

            pub fn need(self) -> Option<Need> {
                match self {
                    $($(Self::$use => Some(Need {
                        answers: &[$(Self::$answer),+],
                        complaint: $complaint,
                        advice: [$($advice)?].first().copied(),
                    }),)?)*
                    _ => None,
                }
            }
        }
    };
}

uses! {
    HasTag in Tag;
    NeedsTag in Tag needs HasTag, "nothing has the tag", "add it to the `tags` of a thing";
    /// Spares those with a tag, which may well come later.
    SparesTag in Tag needs HasTag, "nothing has the tag";
    HasTileTag in Tile;
    NeedsTileTag in Tile needs HasTileTag, "no tile has the name or tag", "define or tag one";
    Listens in Signal needs Sends Offers, "nothing sends the signal", "add it to the `sends` of a thing";
    Sends in Signal needs Listens, "nothing listens for the signal", "add it to the `listens` of a thing";
    /// Sends it as a screen's choice, which may well do no more than close that.
    Offers in Signal needs Listens, "nothing listens for the choice";
    /// Tells one signal that has come from another.
    AsksSignal in Signal needs Listens, "nothing listens for the signal", "add it to the `listens` of a thing";
    HasStatusLabel in Status;
    NeedsStatusLabel in Status needs HasStatusLabel, "no status has the name, tag or key", "define or tag one";
    HasStat in Stat;
    ModifiesStat in Stat needs HasStat ReadsStat, "nothing has the stat";
    ReadsStat in Stat needs HasStat ModifiesStat, "nothing has the stat", "add it to the `stats` of a thing";
    DealsDamage in Damage;
    ResistsDamage in Damage needs DealsDamage, "nothing deals damage of the type";
    Gives in Resource;
    NeedsResource in Resource needs Gives, "nothing gives the resource", "`give` it, or add it to the `yields` of a thing";
    HasParam in Param;
    ReadsParam in Param;
    HasClip in Clip;
    PlaysClip in Clip needs HasClip, "no sprite has the clip", "add it to the `clips` of a sprite";
}
