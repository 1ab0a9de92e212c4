//! Loading content.

use std::mem::MaybeUninit;

use trapline::{Files, Project};

use crate::error::{Error, Result, TraplineCode, guarded, items, out};
use crate::extensions::{self, TraplineExtension};
use crate::handles::{self, TraplineProject};
use crate::text::TraplineText;

/// A file in memory.
#[repr(C)]
pub struct TraplineFile {
    /// From the project's root, such as "content/traps.toml".
    pub path: TraplineText,
    pub bytes: *const u8,
    pub size: usize,
}

/// Where content comes from. Start with all zero, and fill in what you have.
#[repr(C)]
pub struct TraplineSource {
    /// A project's folder, with its packs.
    pub folder: TraplineText,
    /// Laid over the folder's files, if there is a folder.
    pub files: *const TraplineFile,
    pub file_count: usize,
    /// A reload keeps those that the project has, and passes over these.
    pub extensions: *const TraplineExtension,
    pub extension_count: usize,
}

impl TraplineSource {
    pub(crate) fn read(&self) -> Result<Files> {
        let mut files = self.folder.optional("folder")?.map(Files::read).unwrap_or_default();
        // SAFETY: C made this struct, and its lists are as long as it says.
        for file in unsafe { items(self.files, self.file_count, "files") }? {
            // SAFETY: as above.
            files.insert(file.path.read("path")?, unsafe { items(file.bytes, file.size, "bytes") }?);
        }
        Ok(files)
    }
}

/// Checks content. If it does not load, the message is what `trapline check` would print.
#[unsafe(no_mangle)]
pub extern "C" fn trapline_project_load(
    source: Option<&TraplineSource>,
    project: Option<&mut MaybeUninit<TraplineProject>>,
) -> TraplineCode {
    guarded(|| {
        let (source, project) = (source.ok_or_else(|| Error::null("source"))?, out(project, "project")?);
        // SAFETY: C made this struct, and its lists are as long as it says.
        let added = unsafe { items(source.extensions, source.extension_count, "extensions") }?;
        project.write(handles::add_project(Project::load_with(source.read()?, extensions::gather(added)?)?));
        Ok(())
    })
}

/// Its games play on.
#[unsafe(no_mangle)]
pub extern "C" fn trapline_project_free(project: TraplineProject) -> TraplineCode {
    guarded(|| handles::free_project(project))
}
