mod diagnostics;
mod random_edits;
mod scenarios;
mod watcher;
