//! From files to `Content`, and the two doors through which the running game hands in keys of its own.

use std::sync::Arc;

use super::assets::Assets;
use super::audio::is_audio;
use super::document::Document;
use super::index::Index;
use super::keys::{action, effect, entry, game, level, placement, popup, sound, sprite, status, thing, tile};
use super::labels::{self, Owner};
use super::node::Node;
use super::patch::{self, Patched};
use super::problems::in_order;
use super::reader::{Fault, Read, Reader};
use super::report::Report;
use super::{Content, Diagnostic, Entry, Files, Image, Named, Problems, ScriptReader, Severity, ThingDef};
use super::{MANIFEST, Packs, overrides, paths, scan, scripts};
use crate::base::{Name, Origin, Value};
use crate::vocabulary::Section;

/// A parsed file takes many times its size, which is too much to keep for a huge level.
const LARGEST_KEPT: usize = 512 << 10;

/// Work that need not be done again while a file stays as it is, by path.
#[derive(Debug, Default)]
pub(super) struct Cache {
    documents: Named<Document>,
    pub images: Named<Image>,
    /// This alone serves only its own version.
    pub in_force: patch::InForce,
}

/// Why content is not fit to play.
pub(crate) struct Refusal {
    pub problems: Problems,
    /// It may be one that only its host game knows.
    pub lacks_verb: bool,
}

impl Content {
    /// Reads and checks a whole project, leaving out whatever has a mistake. `previous` only spares work.
    pub fn build(
        mut files: Files,
        host_verbs: Vec<Name>,
        scripts: &mut dyn ScriptReader,
        previous: Option<&Content>,
    ) -> (Content, Option<Refusal>) {
        files.keep_content();
        if let Some(previous) = previous {
            files.share_with(&previous.files);
        }
        let mut report = Report::default();
        check_files(&files, &mut report);
        let packs = Packs::read(&files, &mut report);
        packs.warn_of_empty(&files, &mut report);
        let documents = parse_all(&files, &packs, previous, &mut report);
        let mut index = Index::new(documents.iter().map(Arc::as_ref), &mut report);
        let Patched { renames, displaced } =
            patch::apply(&mut index, documents.iter().map(|document| &document.source), &packs, &mut report);

        let mut reader =
            Reader::new(&index, &host_verbs, Assets::new((&files, &packs), Some(scripts), previous), None);
        reader.report = report;
        let sprites = sprite::read_all(&mut reader, &index);
        let things = thing::read_all(&mut reader, &index);
        let statuses = status::read_all(&mut reader, &index);
        let effects = effect::read_all(&mut reader, &index);
        let actions = action::read_all(&mut reader, &index);
        reader.sounds = sound::read_all(&mut reader, &index);
        let game = game::read(&mut reader, &index);
        let popups = popup::read_all(&mut reader, &index);
        reader.tiles = tile::read_all(&mut reader, &index);
        let levels = level::read_all(&mut reader, &index, &things);
        placement::check_pending(&mut reader, &things);
        let tiles = reader.tiles.clone();
        let owners = [
            Owner::all(Section::Tile, &tiles, |def| (&def.surface.script, &def.surface.params)),
            Owner::all(Section::Thing, &things, |def| (&def.script, &def.params)),
            Owner::all(Section::Status, &statuses, |def| (&def.script, &def.params)),
            Owner::all(Section::Effect, &effects, |def| (&def.script, &def.params)),
            Owner::all(Section::Action, &actions, |def| (&def.effect.script, &def.effect.params)),
        ];
        scripts::check(&mut reader, &index, &things, &displaced);
        overrides::check(&mut reader, &index);
        let labels = labels::check(&mut reader, &index, &owners.concat());

        let Reader {
            report: Report { errors, warnings, lacks_verb, .. },
            assets: Assets { scripts, images, opened, .. },
            tiles,
            sounds,
            ..
        } = reader;
        let refusal = (!errors.is_empty())
            .then(|| Refusal { problems: Problems::new([errors, warnings.clone()].concat()), lacks_verb });
        // Any script may be required by a name that is made in play.
        let is_text = |path: &str| paths::has_ending(path, "toml") || paths::has_ending(path, "lua");
        let used = files
            .only(|path| is_text(path) || paths::setting_number(path).is_some() || opened.contains(path));
        let kept = documents.iter().filter(|document| document.source.text.len() <= LARGEST_KEPT);
        let documents = kept.map(|document| (document.source.file.clone(), document.clone())).collect();
        let images = images.into_iter().filter_map(|(path, image)| Some((path, image?))).collect();
        let (cache, warnings) =
            (Cache { documents, images, in_force: Default::default() }, in_order(warnings));
        let content = Content {
            host: None,
            files,
            used,
            packs,
            renames,
            things,
            statuses,
            effects,
            actions,
            sounds,
            game,
            sprites,
            popups,
            tiles,
            levels,
            scripts: scripts.into_iter().collect(),
            host_verbs,
            labels,
            warnings,
            cache,
        };
        (content, refusal)
    }

    /// Stands today's definitions in for those of stored content that could not be read at all.
    /// They serve only until the reload that follows a load.
    pub fn fill_from(&mut self, today: &Content) {
        fn fill<T>(own: &mut Named<T>, today: &Named<T>) {
            today.iter().for_each(|(name, def)| _ = own.entry(name.clone()).or_insert_with(|| def.clone()));
        }
        fill(&mut self.things, &today.things);
        fill(&mut self.statuses, &today.statuses);
        fill(&mut self.tiles, &today.tiles);
        fill(&mut self.levels, &today.levels);
    }

    /// `def` with a placement's keys laid on it, as Lua or the host gives them.
    pub fn place(
        &self,
        def: &Arc<ThingDef>,
        options: &Value,
        origin: &Origin,
    ) -> Result<Arc<ThingDef>, String> {
        if options.is_nil() {
            return Ok(def.clone());
        }
        self.read(options, origin, |reader, node| placement::place(reader, def, node, &[]))
    }

    /// As [`place`](Self::place), without the keys that today's checks refuse.
    pub fn place_stored(&self, def: &Arc<ThingDef>, options: &Value, origin: &Origin) -> Arc<ThingDef> {
        self.place(def, options, origin).unwrap_or_else(|_| {
            let each = options.entries().iter().map(|key| Value::table([key.clone()]));
            each.fold(def.clone(), |def, key| self.place(&def, &key, origin).unwrap_or(def))
        })
    }

    /// One line of `effects`, as Lua or the host gives it.
    pub fn entry(&self, entry: &Value) -> Result<Entry, String> {
        self.read(entry, &Origin::default(), entry::read)
    }

    fn read<T>(
        &self,
        value: &Value,
        caller: &Origin,
        read: impl FnOnce(&mut Reader, &Node) -> Read<T>,
    ) -> Result<T, String> {
        let mut reader = Reader::new(
            self,
            &self.host_verbs,
            Assets::new((&self.files, &self.packs), None, None),
            Some(caller),
        );
        let read = read(&mut reader, &Node::of(value, &(0..0)));
        placement::check_pending(&mut reader, &self.things);
        match (read, reader.report.errors.into_iter().next()) {
            (Ok(value), None) => Ok(value),
            (Err(Fault::Here(cause)), _) => Err(cause),
            (_, error) => Err(error.map(|error| error.message).unwrap_or_default()),
        }
    }
}

/// Reports the files that cannot be read, and those that would be passed over in silence.
fn check_files(files: &Files, report: &mut Report) {
    for (path, cause) in files.unread().filter(|(path, _)| !is_audio(path)) {
        let is_folder = !scan::is_read(path);
        report.lacks_definitions |=
            !["scripts", "tests"].iter().any(|folder| paths::split(path).1.starts_with(folder))
                && (is_folder || paths::has_ending(path, "toml"));
        report.add(Diagnostic::of_file(Severity::Error, path, cause.into()));
    }
    for path in files.paths().filter(|path| !is_audio(path)) {
        let (root, inner) = paths::split(path);
        let misplaced = |folder, ending| inner.starts_with(folder) && paths::has_ending(path, ending);
        let is_loose = !root.is_empty() && !inner.contains('/') && inner != MANIFEST;
        let (severity, message) = if let Some(meant) = scan::without_txt(path) {
            (
                Severity::Warning,
                format!("this file is not read, as its name ends in `.txt`; rename it to `{meant}`"),
            )
        } else if inner.starts_with("packs/") {
            (
                Severity::Warning,
                "this file is not read; a pack is a folder with a `content/` of its own".into(),
            )
        } else if misplaced("content/", "lua") || (is_loose && paths::has_ending(path, "lua")) {
            (Severity::Warning, "this file is not read; scripts belong under `scripts/`".into())
        } else if (misplaced("scripts/", "toml") || (is_loose && paths::has_ending(path, "toml")))
            && !["/stylua.toml", "/selene.toml", "/tombi.toml"].iter().any(|tool| path.ends_with(tool))
        {
            (Severity::Warning, "this file is not read; definitions belong under `content/`".into())
        } else if let Err(too_large) = files.checked(path) {
            (Severity::Error, too_large)
        } else {
            continue;
        };
        report.add(Diagnostic::of_file(severity, path, message));
    }
}

/// In the order of loading.
pub(super) fn parse_all(
    files: &Files,
    packs: &Packs,
    previous: Option<&Content>,
    report: &mut Report,
) -> Vec<Arc<Document>> {
    let is_document = |path: &&Name| {
        (paths::under("content", path).is_some() && paths::has_ending(path, "toml"))
            || paths::setting_number(path).is_some()
    };
    let mut all: Vec<_> = files.paths().filter(is_document).collect();
    all.sort_by_cached_key(|path| packs.turn_of(path));
    let document = |path: &Name| {
        let kept = previous
            .filter(|old| files.same_in(&old.files, path))
            .and_then(|old| old.cache.documents.get(path));
        let parse = || report.text_of(files, path).map(|text| Arc::new(Document::parse(path.clone(), text)));
        kept.cloned().or_else(parse)
    };
    all.into_iter().filter_map(document).collect()
}
