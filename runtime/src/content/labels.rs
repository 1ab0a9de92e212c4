//! Tags, signals and other names without a definition: who asks for one, and whether anything answers.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::report::Report;
use super::source::Site;
use crate::base::{Name, did_you_mean};
use crate::vocabulary::{DEFAULT_DAMAGE_TYPE, Use};

/// The stats that the runtime itself reads.
const OWN_STATS: [&str; 3] = ["speed", "damage_taken", "push_taken"];

/// Each name by how it is used, with the first place.
#[derive(Default)]
pub(super) struct Labels(BTreeMap<Use, FxHashMap<Name, Site>>);

/// What the scripts may do with a name, which cannot be known for sure.
#[derive(Default)]
pub(super) struct InLua<'a> {
    pub strings: FxHashSet<&'a str>,
    /// The strings of the scripts that give something a `listens`.
    pub signals: FxHashSet<&'a str>,
    /// The strings of the scripts that give a verb a `key`.
    pub keys: FxHashSet<&'a str>,
}

impl Labels {
    pub fn note(&mut self, how: Use, name: &Name, site: Site) {
        self.0.entry(how).or_default().entry(name.clone()).or_insert(site);
    }

    pub fn has(&self, how: Use, name: &str) -> bool {
        self.0.get(&how).is_some_and(|names| names.contains_key(name))
    }

    /// In no useful order.
    fn all(&self, how: Use) -> impl Iterator<Item = (&str, &Site)> {
        self.0.get(&how).into_iter().flatten().map(|(name, site)| (name.as_str(), site))
    }

    /// Warns of each name that is asked for in vain.
    pub fn check(&self, lua: &InLua, report: &mut Report) {
        // Where no advice is given, the name is harmless unless it looks like a slip.
        let rules = [
            (Use::NeedsTag, Use::HasTag, "nothing has the tag", Some("add it to the `tags` of a thing")),
            (Use::AsksTag, Use::HasTag, "nothing has the tag", None),
            (
                Use::Sends,
                Use::Listens,
                "nothing listens for the signal",
                Some("add it to the `listens` of a thing"),
            ),
            (
                Use::NeedsStatusLabel,
                Use::HasStatusLabel,
                "no status has the name, tag or key",
                Some("define or tag one"),
            ),
            (Use::NeedsTileTag, Use::HasTileTag, "no tile has the name or tag", Some("define or tag one")),
            (Use::ModifiesStat, Use::HasStat, "nothing has the stat", None),
            (Use::ResistsDamage, Use::DealsDamage, "nothing deals damage of the type", None),
        ];
        for (asks, answers, complaint, advice) in rules {
            let built_in: &[&str] = match answers {
                Use::HasStat => &OWN_STATS,
                Use::DealsDamage => &[DEFAULT_DAMAGE_TYPE.as_str()],
                _ => &[],
            };
            let in_lua = match asks {
                Use::Sends => &lua.signals,
                Use::NeedsStatusLabel => &lua.keys,
                _ => &lua.strings,
            };
            let unanswered =
                |name: &str| !self.has(answers, name) && !built_in.contains(&name) && !in_lua.contains(name);
            let in_vain: BTreeMap<_, _> = self.all(asks).filter(|(name, _)| unanswered(name)).collect();
            for (nth, (name, site)) in in_vain.into_iter().enumerate() {
                if report.has_enough_warnings() || report.may_use(name) {
                    continue;
                }
                let known = self.all(answers).map(|(name, _)| name).chain(built_in.iter().copied());
                let close = (nth < 100 && report.gives_hints()).then(|| did_you_mean(name, known)).flatten();
                match (close, advice) {
                    (Some(close), _) => {
                        report.warn(site, format!("{complaint} `{name}`; did you mean `{close}`?"))
                    }
                    (None, Some(advice)) => report.warn(site, format!("{complaint} `{name}`; {advice}")),
                    (None, None) => {}
                }
            }
        }
    }
}
