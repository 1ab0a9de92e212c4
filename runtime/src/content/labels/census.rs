//! What a project does with each label, and what that says of one of them.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use crate::base::{Name, Slip, did_you_mean, slip};
use crate::content::index::Known;
use crate::content::{Kind, SpriteDef, Tile};
use crate::vocabulary::{DEFAULT_CHOICE, DEFAULT_DAMAGE_TYPE, Family, OWN_STATS, Section, Use};

/// Every label that a project's files spell out.
#[derive(Debug, Default)]
pub(crate) struct Labels {
    families: [FxHashMap<Name, Label>; Family::ALL.len()],
    /// The uses to which some script puts a name that it computes.
    open: Uses,
}

#[derive(Clone, Copy, Debug, Default)]
struct Label {
    uses: Uses,
    count: u32,
    in_toml: bool,
    /// It is the runtime's, or the name of a definition, and so no slip.
    is_fixed: bool,
}

#[derive(Clone, Copy, Debug, Default)]
struct Uses(u32);

const _: () = assert!(Use::ALL.len() <= u32::BITS as usize);

impl Uses {
    fn add(&mut self, how: Use) {
        self.0 |= 1 << how as u32;
    }

    fn has_any(self, uses: &[Use]) -> bool {
        uses.iter().any(|&how| self.0 & 1 << how as u32 != 0)
    }

    fn needs(self) -> impl Iterator<Item = &'static [Use]> {
        Use::ALL.iter().filter(move |&&how| self.has_any(&[how])).filter_map(|how| Some(how.need()?.answers))
    }

    /// Whether it is both asked for and given.
    fn meet(self) -> bool {
        self.needs().any(|answers| self.has_any(answers))
    }

    fn are_in_vain(self) -> bool {
        self.needs().next().is_some() && !self.meet()
    }
}

impl Label {
    /// Of two spellings, the greater is taken for the right one.
    fn rank(self, name: &str) -> (bool, u32, bool, bool) {
        (self.uses.meet(), self.count, self.in_toml, !name.contains(char::is_uppercase))
    }
}

impl Labels {
    pub(super) fn open(&mut self, how: Use) {
        self.open.add(how);
    }

    pub(super) fn is_open(&self, how: Use) -> bool {
        self.open.has_any(&[how])
    }

    pub(super) fn count(&mut self, how: Use, name: &Name, in_lua: bool) {
        let label = self.families[how.family() as usize].entry(name.clone()).or_default();
        label.uses.add(how);
        (label.count, label.in_toml) = (label.count + 1, label.in_toml || !in_lua);
    }

    pub(super) fn fix(&mut self, how: Use, name: &str) {
        let label = self.families[how.family() as usize].entry(name.into()).or_default();
        label.uses.add(how);
        label.is_fixed = true;
    }

    /// Adds the labels that are there without being given.
    pub(super) fn settle(&mut self, known: &dyn Known) {
        let mut fix = |uses: &[Use], name: &str| uses.iter().for_each(|&how| self.fix(how, name));
        OWN_STATS.map(|(name, _)| name).iter().for_each(|stat| fix(&[Use::HasStat, Use::ReadsStat], stat));
        fix(&[Use::DealsDamage, Use::ResistsDamage], &DEFAULT_DAMAGE_TYPE);
        SpriteDef::KEYED.iter().for_each(|clip| fix(&[Use::HasClip], clip));
        fix(&[Use::Offers], DEFAULT_CHOICE);
        Kind::ALL.iter().for_each(|kind| fix(&[Use::HasTag], kind.as_str()));
        known.names(Section::Thing).for_each(|name| fix(&[Use::HasTag], name));
        Tile::ALL.iter().for_each(|tile| fix(&[Use::HasTileTag], tile.as_str()));
        known.names(Section::Tile).for_each(|name| fix(&[Use::HasTileTag], name));
        known.names(Section::Status).for_each(|name| fix(&[Use::HasStatusLabel], name));
    }

    /// Whether the files spell it out, so that `check` has judged it.
    #[inline]
    pub fn has(&self, family: Family, name: &str) -> bool {
        self.families[family as usize].contains_key(name)
    }

    /// In no useful order.
    pub(super) fn used(&self, how: Use) -> impl Iterator<Item = &str> + Clone {
        self.all(how.family()).filter(move |(_, label)| label.uses.has_any(&[how])).map(|(name, _)| name)
    }

    fn get(&self, family: Family, name: &str) -> Label {
        self.families[family as usize].get(name).copied().unwrap_or_default()
    }

    fn all(&self, family: Family) -> impl Iterator<Item = (&str, Label)> + Clone {
        self.families[family as usize].iter().map(|(name, label)| (name.as_str(), *label))
    }

    /// Whether there is anything to judge. A pair of uses that meet is judged at the one that gives.
    pub(super) fn is_doubtful(&self, how: Use, name: &str) -> bool {
        let label = self.get(how.family(), name);
        match how.need() {
            Some(need) if !label.uses.has_any(need.answers) => true,
            need => !label.is_fixed && (need.is_none() || how == Use::Sends),
        }
    }

    /// What is wrong with this use of a label, if anything.
    ///
    /// A label that `may_be_given` out of sight needs a likely other to be wrong. Without `compares`, none is looked for.
    pub fn judge(&self, how: Use, name: &str, may_be_given: bool, compares: bool) -> Option<String> {
        let (family, label) = (how.family(), self.get(how.family(), name));
        let Some(need) = how.need().filter(|need| !label.uses.has_any(need.answers)) else {
            let other = compares.then(|| self.commoner(family, name))??;
            let noun = family.noun();
            return Some(format!(
                "the {noun} `{name}` is spelt nearly like another; did you mean `{other}`?"
            ));
        };
        let is_open = self.open.has_any(need.answers);
        let answers = self.all(family).filter(|(_, other)| compares && other.uses.has_any(need.answers));
        let mut slips: Vec<_> =
            answers.clone().filter_map(|(other, it)| Some((slip(name, other)?, other, it))).collect();
        slips.retain(|(slip, ..)| !is_open || *slip <= Slip::Likely);
        slips.sort_by_key(|&(slip, other, it)| (Reverse(it.rank(other)), slip, other));
        let likely = match slips.first() {
            // The slip is the other, and is told where that stands.
            Some(&(_, other, _)) if label.count > 0 && self.is_blamed(how, other, name) => return None,
            // The files may well hold it for the script that computes it. If not, that is told as it runs.
            Some(_) if is_open && may_be_given && label.count > 0 => return None,
            Some(&(_, other, _)) => Some(other),
            None if is_open || may_be_given || need.advice.is_none() => return None,
            None => did_you_mean(name, answers.map(|(other, _)| other)),
        };
        let hint =
            likely.map(|other| format!("did you mean `{other}`?")).or(need.advice.map(str::to_owned))?;
        Some(format!("{} `{name}`; {hint}", need.complaint))
    }

    /// Whether `name` is told as a slip of `meant`, which is put to the use `how`.
    fn is_blamed(&self, how: Use, name: &str, meant: &str) -> bool {
        let [label, other] = [name, meant].map(|name| self.get(how.family(), name));
        if label.uses.are_in_vain() {
            return (other.rank(meant), how == Use::Listens) > (label.rank(name), false);
        }
        !label.is_fixed && self.commoner(how.family(), name) == Some(meant)
    }

    /// The label that one which is given was probably meant to be.
    fn commoner(&self, family: Family, name: &str) -> Option<&str> {
        let label = self.get(family, name);
        let near = self.all(family).filter_map(|(other, it)| Some((slip(name, other)?, other, it)));
        let meant = near.filter(|&(slip, other, it)| {
            let (own, theirs) = (label.rank(name), it.rank(other));
            if label.uses.meet() {
                slip == Slip::Sure && it.uses.meet() && it.count > label.count
            } else if it.is_fixed && !it.uses.meet() {
                false
            } else if it.uses.are_in_vain() {
                // What is given is taken for the right one, unless much speaks against it.
                (slip <= Slip::Likely && it.in_toml && !label.in_toml) || it.count > 2 * label.count.max(1)
            } else if slip == Slip::Possible {
                label.count > 0 && it.count > 2 * label.count
            } else {
                // Of two that are only given, and as often, either may be the slip: one is told.
                theirs > own || (theirs == own && other > name)
            }
        });
        meant
            .min_by_key(|&(slip, other, it)| (Reverse(it.rank(other)), slip, other))
            .map(|(_, other, _)| other)
    }
}
