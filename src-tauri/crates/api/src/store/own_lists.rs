//! Lists that this machine's user keeps about a store. They are no part of it, so no store or slice from elsewhere can
//! make Backsight read or write a path.

use std::path::PathBuf;

use backsight_files::{cannot_write, write_whole};
use backsight_record::{Error, ErrorCode, Result, digest};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::Backsight;
use crate::environment::in_data_folder;
use crate::store::access::IfAbsent;

impl Backsight {
    /// Named for the store's place and its id, so that neither a copy of it nor another store in its place has the list.
    fn list_file(&self, kind: &str) -> Result<PathBuf> {
        let place = self.path.canonicalize().unwrap_or_else(|_| self.path.clone());
        let origin = self.with_store(IfAbsent::Fail, async |store| store.origin().await)?;
        in_data_folder(&format!("{kind}/{}.json", digest(&(place.to_string_lossy(), origin))))
    }

    pub(crate) fn own_list<T: DeserializeOwned>(&self, kind: &str) -> Result<Vec<T>> {
        let file = self.list_file(kind)?;
        let unreadable = |cause: &dyn std::fmt::Display| {
            Error::new(ErrorCode::Io, format!("Cannot read the list of {kind}, {}: {cause}.", file.display()))
                .hint(format!("Delete that file, and keep the {kind} again."))
        };
        match std::fs::read(&file) {
            Ok(bytes) => serde_json::from_slice(&bytes).map_err(|cause| unreadable(&cause)),
            Err(cause) if cause.kind() == std::io::ErrorKind::NotFound => Ok(Vec::new()),
            Err(cause) => Err(unreadable(&cause)),
        }
    }

    pub(crate) fn write_own_list(&self, kind: &str, list: &[impl Serialize]) -> Result<()> {
        let file = self.list_file(kind)?;
        if let Some(folder) = file.parent() {
            std::fs::create_dir_all(folder).map_err(|cause| cannot_write(folder, &cause))?;
        }
        write_whole(&file, |out| Ok(serde_json::to_writer_pretty(out, list)?))
    }
}
