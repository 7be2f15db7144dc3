//! The store that the window last had open, which is the one to start on.

use std::path::PathBuf;

use backsight_files::write_whole;

use crate::Backsight;
use crate::environment::{in_data_folder, named_store};
use crate::paths::create_parent;

const FILE: &str = "last-store";

/// Nothing where the environment names a store, or that file is gone.
pub(super) fn last_store() -> Option<PathBuf> {
    let path = PathBuf::from(std::fs::read_to_string(in_data_folder(FILE).ok()?).ok()?);
    (named_store().is_none() && path.is_file()).then_some(path)
}

/// A team store needs its password, so it is opened from the list of recent ones.
pub(super) fn remember_store(store: &Backsight) {
    let (Ok(path), Ok(file)) = (store.path.canonicalize(), in_data_folder(FILE)) else { return };
    // If this fails, so does the write, which logs why.
    create_parent(&file).ok();
    if let Err(error) = write_whole(&file, |out| out.write_all(path.to_string_lossy().as_bytes())) {
        tracing::warn!("The open store cannot be remembered: {error}");
    }
}
