//! What makes a large store quick: its frames, kept as Arrow IPC. They are outside the format, made again whenever they
//! are missing or stale, and used only for the very bytes that they were made from.

mod folder;
mod ipc;
mod provenance;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use backsight_record::{Scope, digest};
use polars::prelude::DataFrame;
use serde::Serialize;
use serde::de::DeserializeOwned;

use self::folder::{Folder, Sections};
pub(crate) use self::provenance::{added_since, prints_of};
use crate::columns::Columnar;

/// Raise it whenever the same segments would give other frames. A test fails until it is raised.
pub(crate) const VERSION: u32 = 5;

/// Below this many bytes of JSON Lines, some 20,000 forecasts, reading the record is quick enough.
pub(crate) const LARGE_BYTES: usize = 8 << 20;

/// One scope's cached files. Each scope has its own, so none is ever wider than its reader's.
#[derive(Clone)]
pub struct Cache {
    folder: Folder,
    /// Follows the first word of each file's name.
    suffix: String,
    is_writable: bool,
}

/// A header, and then frames, each of which can be read alone.
pub(crate) struct CachedFile(Sections);

impl CachedFile {
    pub fn header<H: DeserializeOwned>(&mut self) -> Option<H> {
        serde_json::from_slice(&self.0.read(0)?).ok()
    }

    pub fn frame(&mut self, place: usize) -> Option<DataFrame> {
        let parts = [self.0.read(1 + 2 * place)?, self.0.read(2 + 2 * place)?];
        ipc::decode(parts).inspect_err(|error| tracing::warn!("A cached frame cannot be read: {error}")).ok()
    }
}

/// A frame's rows as values that other rows share.
pub(crate) fn shared_rows<T: Columnar>(frame: &DataFrame) -> Option<Vec<Arc<T>>> {
    T::read("", frame).ok()?.into_iter().map(|row| row.map(Arc::new)).collect()
}

impl Cache {
    /// `store` is a file's full path, or a team store's address.
    pub fn of(root: &Path, store: PathBuf, scope: &Scope) -> Self {
        let suffix = match scope {
            Scope::Everything => String::new(),
            Scope::Client(client) => format!("-{}", digest(client)),
        };
        Self { folder: Folder::of(root, store), suffix, is_writable: true }
    }

    /// For a reader of other segments than the store has now, whose frames would be of no use to the next.
    pub fn read_only(self) -> Self {
        Self { is_writable: false, ..self }
    }

    pub fn exists(&self) -> bool {
        self.folder.exists()
    }

    /// A name is a word, which may have a full stop and more after it.
    fn file_name(&self, name: &str) -> String {
        let (word, rest) = name.split_at(name.find('.').unwrap_or(name.len()));
        format!("{word}{}{rest}", self.suffix)
    }

    /// This scope's names that start with a word and a full stop, in order.
    pub(crate) fn names_under(&self, word: &str) -> Vec<String> {
        let start = self.file_name(&format!("{word}."));
        let own = |file: String| Some(format!("{word}.{}", file.strip_prefix(&start)?));
        self.folder.file_names().into_iter().filter_map(own).collect()
    }

    pub(crate) fn open(&self, name: &str) -> Option<CachedFile> {
        self.folder.open(&self.file_name(name)).map(CachedFile)
    }

    /// Says whether it was written. Failing to is no error, since the next reader can make it again.
    pub(crate) fn write(&self, name: &str, header: &impl Serialize, frames: &[&DataFrame]) -> bool {
        if !self.is_writable {
            return false;
        }
        let written = self.folder.write(&self.file_name(name), |add| {
            add(&serde_json::to_vec(header)?)?;
            for frame in frames {
                for part in ipc::encode(frame).map_err(std::io::Error::other)? {
                    add(&part)?;
                }
            }
            Ok(())
        });
        written.inspect_err(|error| tracing::warn!("The cache cannot be written: {error}")).is_ok()
    }

    pub(crate) fn remove(&self, name: &str) {
        if self.is_writable {
            self.folder.remove(&self.file_name(name));
        }
    }

    /// Removes the files of every scope, but for these of its own.
    pub(crate) fn keep_only(&self, names: &[String]) {
        let kept: Vec<String> = names.iter().map(|name| self.file_name(name)).collect();
        for file in self.folder.file_names().into_iter().filter(|file| !kept.contains(file)) {
            self.folder.remove(&file);
        }
    }
}
