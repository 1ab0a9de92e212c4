//! Which packs a project has, the order in which they load, and whose files each of them sees.

use std::collections::{BTreeSet, VecDeque};

use rustc_hash::{FxHashMap, FxHashSet};

use super::document::Document;
use super::report::Report;
use super::source::Site;
use super::{Diagnostic, Files, Severity, paths};
use crate::base::{Name, unknown};
use crate::vocabulary::{About, Form, scalar};

pub(crate) const MANIFEST: &str = "pack.toml";

pub(super) const NEEDS: About = About {
    name: "needs",
    form: Form::Names,
    meaning: "The packs that must be there. They load first, and its paths and `require` reach their files.",
    default: "",
};

#[derive(Debug, Default)]
pub(crate) struct Packs {
    /// In order of name.
    list: Vec<Pack>,
    places: FxHashMap<Name, usize>,
    /// Places in `list`, in the order of loading.
    order: Vec<usize>,
}

#[derive(Debug)]
struct Pack {
    name: Name,
    /// `packs/NAME/`
    root: String,
    /// Places in the list, as written.
    needs: Vec<usize>,
    /// Its place in the order of loading.
    turn: usize,
}

impl Packs {
    /// Without a word on what is wrong with them.
    pub fn of(files: &Files) -> Self {
        Self::read(files, &mut Report::default())
    }

    pub(super) fn read(files: &Files, report: &mut Report) -> Self {
        let pack =
            |name| Pack { name: Name::from(name), root: paths::root_of(name), needs: Vec::new(), turn: 0 };
        let list: Vec<Pack> = files.packs().into_iter().map(pack).collect();
        let places = list.iter().enumerate().map(|(place, pack)| (pack.name.clone(), place)).collect();
        let (mut packs, mut sites) = (Self { list, places, order: Vec::new() }, Vec::new());
        for place in 0..packs.list.len() {
            let (needs, written): (_, Vec<_>) = packs.read_needs(place, files, report).into_iter().unzip();
            packs.list[place].needs = needs;
            sites.push(written);
        }
        packs.sort(&sites, report);
        packs
    }

    fn read_needs(&self, place: usize, files: &Files, report: &mut Report) -> Vec<(usize, Site)> {
        let (pack, mut needs) = (&self.list[place], Vec::new());
        let Some(path) = files.exact(&format!("{}{MANIFEST}", pack.root)) else { return needs };
        let Some(text) = report.text_of(files, path) else { return needs };
        let Document { source, root, errors, .. } = Document::parse(path.clone(), text);
        errors.into_iter().for_each(|error| report.add(error));
        for field in root.fields() {
            if field.key != NEEDS.name {
                let message = unknown("key", &field.key, [NEEDS.name]);
                report.error(&source.site(field.key_span.clone()), message);
                continue;
            }
            for item in field.node.items() {
                let site = source.site(item.span.clone());
                match scalar::name(&item.value()).map(|name| self.places.get(&name).ok_or(name)) {
                    Ok(Ok(&other)) => needs.push((other, site)),
                    Ok(Err(name)) => {
                        let others = self.list.iter().map(|pack| pack.name.as_str());
                        let hint =
                            crate::base::did_you_mean(&name, others.filter(|other| pack.name != *other))
                                .map_or(
                                    format!("put it in `packs/{name}/`, or leave `{}` out too", pack.name),
                                    |other| format!("did you mean `{other}`?"),
                                );
                        report.error(
                            &site,
                            format!("`{}` needs the pack `{name}`, which is missing; {hint}", pack.name),
                        );
                        // All that it would have defined is missing for the same reason.
                        report.lacks_definitions = true;
                    }
                    Err(cause) => report.error(&site, format!("`needs`: {cause}")),
                }
            }
        }
        needs
    }

    /// Of those whose needs have loaded, the first by name goes next. `sites` are where the needs are written.
    fn sort(&mut self, sites: &[Vec<Site>], report: &mut Report) {
        let count = self.list.len();
        let mut needed_by = vec![Vec::new(); count];
        for (place, pack) in self.list.iter().enumerate() {
            pack.needs.iter().for_each(|&other| needed_by[other].push(place));
        }
        let mut lacks: Vec<usize> = self.list.iter().map(|pack| pack.needs.len()).collect();
        let (mut ready, mut waiting): (BTreeSet<_>, BTreeSet<_>) =
            (0..count).partition(|&place| lacks[place] == 0);
        while let Some(place) = ready.pop_first().or_else(|| self.break_cycle(&mut waiting, sites, report)) {
            self.list[place].turn = self.order.len();
            self.order.push(place);
            for &other in &needed_by[place] {
                lacks[other] -= 1;
                ready.extend((lacks[other] == 0 && waiting.remove(&other)).then_some(other));
            }
        }
    }

    /// Reports a cycle among those that wait, and takes one of its packs out.
    fn break_cycle(
        &self,
        waiting: &mut BTreeSet<usize>,
        sites: &[Vec<Site>],
        report: &mut Report,
    ) -> Option<usize> {
        let (mut chain, mut seen, mut place) = (Vec::new(), FxHashSet::default(), *waiting.first()?);
        while seen.insert(place) {
            let nth = self.list[place].needs.iter().position(|other| waiting.contains(other))?;
            chain.push((place, &sites[place][nth]));
            place = self.list[place].needs[nth];
        }
        let cycle = &chain[chain.iter().position(|link| link.0 == place)?..];
        let names: Vec<&str> = cycle.iter().chain(&cycle[..1]).map(|link| &*self.list[link.0].name).collect();
        report.error(cycle[0].1, format!("`needs` forms a cycle: {}; remove one link", names.join(" -> ")));
        waiting.take(&place)
    }

    /// In the order of loading.
    pub fn names(&self) -> impl Iterator<Item = &Name> {
        self.order.iter().map(|&place| &self.list[place].name)
    }

    pub fn has(&self, name: &str) -> bool {
        self.places.contains_key(name)
    }

    /// Sorts files by when they load: the project's, each pack's, and then the settings.
    pub(super) fn turn_of(&self, file: &str) -> usize {
        match (self.place_of(file), paths::setting_number(file)) {
            (Some(place), _) => 1 + self.list[place].turn,
            (_, Some(number)) => 1 + self.list.len() + usize::from(number),
            _ => 0,
        }
    }

    fn place_of(&self, file: &str) -> Option<usize> {
        self.places.get(paths::pack_of(file)?).copied()
    }

    /// A pack, those that it needs as it lists them, those that they need, and so on.
    fn reach(&self, from: Option<usize>) -> impl Iterator<Item = &Pack> {
        let (mut next, mut seen, mut last) = (VecDeque::from_iter(from), FxHashSet::default(), None::<usize>);
        std::iter::from_fn(move || {
            let needs = last.iter().flat_map(|&place| &self.list[place].needs);
            next.extend(needs.filter(|&&other| Some(other) != from && seen.insert(other)));
            last = next.pop_front();
            Some(&self.list[last?])
        })
    }

    /// Where a path that `file` names is looked for, in turn: each as `packs/NAME/`, and the project as nothing.
    pub fn roots(&self, file: &str) -> impl Iterator<Item = &str> + use<'_> {
        // A setting belongs to no pack, and may name a file of any.
        let all = self.order.iter().rev().take(paths::setting_number(file).map_or(0, |_| usize::MAX));
        let own = self.reach(self.place_of(file)).map(|pack| pack.root.as_str());
        own.chain([""]).chain(all.map(|&place| self.list[place].root.as_str()))
    }

    /// The packs of two files, if the later one knows nothing of the earlier.
    pub(super) fn strangers<'f>(&self, earlier: &'f str, later: &'f str) -> Option<[&'f str; 2]> {
        let names = [paths::pack_of(earlier)?, paths::pack_of(later)?];
        self.reach(self.place_of(later)).all(|pack| pack.name != names[0]).then_some(names)
    }

    /// Warns of each pack that holds nothing, as when it was unpacked into a folder too many.
    pub(super) fn warn_of_empty(&self, files: &Files, report: &mut Report) {
        let is_more = |path: &&Name| paths::split(path).1 != MANIFEST || files.get(path) != Some(b"");
        let filled: FxHashSet<_> = files
            .paths()
            .filter(is_more)
            .chain(files.unread().map(|(path, _)| path))
            .filter_map(|path| paths::pack_of(path))
            .collect();
        for pack in self.list.iter().filter(|pack| !filled.contains(pack.name.as_str())) {
            let message = format!(
                "this pack holds nothing; its `content/` and `scripts/` go directly in `{}`",
                pack.root
            );
            report.add(Diagnostic::of_file(
                Severity::Warning,
                &pack.root.trim_end_matches('/').into(),
                message,
            ));
        }
    }
}

/// Packs and settings are files like any other, so saves, recordings and reloads hold them too.
impl Files {
    /// The names of the packs that have a file here, in order of name.
    pub fn packs(&self) -> Vec<&str> {
        let all = self.paths().chain(self.unread().map(|(path, _)| path));
        all.filter_map(|path| paths::pack_of(path)).collect::<BTreeSet<_>>().into_iter().collect()
    }

    /// Puts a pack under `packs/NAME/`, in place of any of that name. The paths of `pack` start at its own folder.
    ///
    /// ```
    /// # use trapline::*;
    /// let mut files = Files::from_iter([("content/a.toml", "[actor.player]")]);
    /// files.add_pack("frail", &Files::from_iter([("content/a.toml", "[patch.actor.player]\nhealth = 1")]));
    /// assert!(Project::load(files)?.packs().eq(["frail"]));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn add_pack(&mut self, name: &str, pack: &Files) {
        self.remove_pack(name);
        let root = paths::root_of(name);
        pack.iter().for_each(|(path, bytes)| self.insert(&format!("{root}{path}"), bytes));
        pack.unread().for_each(|(path, cause)| self.insert_unread(&format!("{root}{path}"), cause.into()));
    }

    /// Takes a pack's files out.
    pub fn remove_pack(&mut self, name: &str) {
        let name = paths::tidy(name);
        *self = self.only(|path| paths::pack_of(path) != Some(&name));
    }

    /// Changes one key after all packs have, as `--set` does. It is a line of TOML: `trap.spikes.cooldown = "2s"`.
    ///
    /// Each setting is kept as a file, `--set 1` and so on, which is where a problem with it is said to be.
    pub fn set(&mut self, setting: &str) {
        let last = self.paths().filter_map(|path| paths::setting_number(path)).max().unwrap_or(0);
        self.insert(&format!("{}{}", paths::SETTING, last.saturating_add(1)), setting);
    }
}
