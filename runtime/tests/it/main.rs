mod scenarios;
mod watcher;
