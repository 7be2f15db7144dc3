//! Notices that something was written where a store's sources are. It reads nothing itself.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use notify::{Event, RecommendedWatcher, RecursiveMode, Watcher};

#[derive(Default)]
pub(crate) struct SourceWatcher {
    paths: Vec<String>,
    watcher: Option<RecommendedWatcher>,
    changes: Arc<AtomicU32>,
}

/// The folder to watch. A file is often replaced, and a watch on the file itself would end with it.
fn folder_of(path: &str) -> Option<(PathBuf, RecursiveMode)> {
    let (depth, folder) = Path::new(path).ancestors().enumerate().find(|(_, folder)| folder.is_dir())?;
    let is_deep = depth == 0 || (depth > 1 && path.contains(['*', '?']));
    Some((folder.to_owned(), if is_deep { RecursiveMode::Recursive } else { RecursiveMode::NonRecursive }))
}

/// The store, or a log, may be written in the same folder as a kept file.
fn is_within(file: &Path, path: &str) -> bool {
    let is_of_a_store = file.file_name().is_some_and(|name| name.to_string_lossy().contains(".backsight"));
    !is_of_a_store
        && (file.starts_with(path)
            || glob::Pattern::new(path).is_ok_and(|pattern| file.ancestors().any(|own| pattern.matches_path(own))))
}

impl SourceWatcher {
    /// It moves on whenever the sources may have something new.
    pub fn changes(&self) -> Option<u32> {
        (!self.paths.is_empty()).then(|| self.changes.load(Ordering::Relaxed))
    }

    /// A folder that cannot be watched is still read whenever the window asks for a refresh.
    pub fn follow(&mut self, paths: Vec<String>) {
        if paths == self.paths {
            return;
        }
        self.paths.clone_from(&paths);
        self.changes.fetch_add(1, Ordering::Relaxed);
        let changes = self.changes.clone();
        let watcher = notify::recommended_watcher(move |event: notify::Result<Event>| {
            let is_relevant = |event: &Event| {
                !event.kind.is_access() && event.paths.iter().any(|file| paths.iter().any(|path| is_within(file, path)))
            };
            if event.as_ref().is_ok_and(is_relevant) {
                changes.fetch_add(1, Ordering::Relaxed);
            }
        });
        self.watcher = watcher.inspect_err(|cause| tracing::warn!("The sources cannot be watched: {cause}")).ok();
        let Some(watcher) = &mut self.watcher else { return };
        for (folder, mode) in self.paths.iter().filter_map(|path| folder_of(path)) {
            if let Err(cause) = watcher.watch(&folder, mode) {
                tracing::warn!("A source's folder cannot be watched: {cause}");
            }
        }
    }
}
