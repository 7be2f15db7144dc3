//! The clock, the user and their folders.

use std::path::PathBuf;

use backsight_record::{Error, ErrorCode, Instant, Result};

/// The only place that reads the clock.
pub(crate) fn now() -> Instant {
    chrono::Utc::now()
}

pub(crate) fn author() -> String {
    let given = ["BACKSIGHT_AUTHOR", "USER", "USERNAME"].into_iter().filter_map(|name| std::env::var(name).ok());
    given.map(|name| name.trim().to_owned()).find(|name| !name.is_empty()).unwrap_or_else(|| "unknown".to_owned())
}

pub(crate) fn in_data_folder(file: &str) -> Result<PathBuf> {
    let folders = directories::ProjectDirs::from("", "", "Backsight");
    let absent =
        || Error::new(ErrorCode::Io, "There is no home folder to keep a store in.").hint("Name a store's file.");
    Ok(folders.ok_or_else(absent)?.data_dir().join(file))
}

pub(crate) fn named_store() -> Option<PathBuf> {
    std::env::var_os("BACKSIGHT_STORE").filter(|path| !path.is_empty()).map(PathBuf::from)
}

/// `BACKSIGHT_STORE`, else a file in the user's data folder.
pub fn default_store() -> Result<PathBuf> {
    named_store().map_or_else(|| in_data_folder("main.backsight"), Ok)
}

/// `BACKSIGHT_CACHE`, else the user's cache folder. Nothing where it is `off`.
pub(crate) fn cache_root() -> Option<PathBuf> {
    match std::env::var_os("BACKSIGHT_CACHE").filter(|named| !named.is_empty()) {
        Some(named) if named == "off" => None,
        Some(named) => Some(named.into()),
        None => Some(directories::ProjectDirs::from("", "", "Backsight")?.cache_dir().join("stores")),
    }
}
