//! The list of a store's sources. It is a file of this machine's user and no part of the store, so that no store or
//! slice from elsewhere can make Backsight read a path.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use backsight_files::{cannot_write, write_whole};
use backsight_record::{Error, ErrorCode, Instant, Result, digest};
use chrono::TimeDelta;
use serde::{Deserialize, Serialize};

use crate::environment::in_data_folder;
use crate::store::access::IfAbsent;
use crate::{Backsight, ImportRequest};

const MOST_ARRIVALS: usize = 12;
/// Until a source has shown its rhythm.
const USUAL_WAIT: TimeDelta = TimeDelta::days(7);
/// Enough for a weekend.
const LEAST_WAIT: TimeDelta = TimeDelta::days(3);

/// It changes whenever a file is written.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) struct FileStamp {
    pub bytes: u64,
    pub modified: SystemTime,
}

impl FileStamp {
    pub fn of(path: &Path) -> Option<Self> {
        let about = path.metadata().ok()?;
        Some(Self { bytes: about.len(), modified: about.modified().ok()? })
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct KeptSource {
    /// Its paths are absolute.
    pub request: ImportRequest,
    /// What its files were when it was kept: each table's headings, or its format.
    pub shapes: BTreeSet<String>,
    /// Its text files ended with a line end, so one that does not is still being written.
    pub ends_lines: bool,
    /// Each file as it was when it was last stored.
    pub read: BTreeMap<String, FileStamp>,
    /// The last times at which it had something new.
    pub arrivals: Vec<Instant>,
    pub checked_at: Instant,
    pub faults: Vec<String>,
}

impl KeptSource {
    pub fn id(&self) -> String {
        digest(&self.request.paths).chars().take(6).collect()
    }

    pub fn note_arrival(&mut self, at: Instant) {
        self.arrivals.push(at);
        self.arrivals.drain(..self.arrivals.len().saturating_sub(MOST_ARRIVALS));
    }

    /// The last arrival, if it had brought nothing for three times its usual wait when it was last read.
    pub fn quiet_since(&self) -> Option<Instant> {
        let mut waits: Vec<TimeDelta> = self.arrivals.windows(2).map(|two| two[1] - two[0]).collect();
        waits.sort_unstable();
        let allowed = if waits.len() < 2 { USUAL_WAIT } else { (waits[waits.len() / 2] * 3).max(LEAST_WAIT) };
        self.arrivals.last().copied().filter(|&last| self.checked_at - last > allowed)
    }
}

impl Backsight {
    /// Named for the store's place and its id, so that neither a copy of it nor another store in its place has them.
    fn sources_file(&self) -> Result<PathBuf> {
        let place = self.path.canonicalize().unwrap_or_else(|_| self.path.clone());
        let origin = self.with_store(IfAbsent::Fail, async |store| store.origin().await)?;
        in_data_folder(&format!("sources/{}.json", digest(&(place.to_string_lossy(), origin))))
    }

    /// None for a reader who could not have kept any.
    pub(super) fn kept_sources(&self) -> Result<Vec<KeptSource>> {
        if self.client.is_some() || self.pin.is_some() {
            return Ok(Vec::new());
        }
        let file = self.sources_file()?;
        let unreadable = |cause: &dyn std::fmt::Display| {
            Error::new(ErrorCode::Io, format!("Cannot read the list of sources, {}: {cause}.", file.display()))
                .hint("Delete that file, and keep the sources again.")
        };
        match std::fs::read(&file) {
            Ok(bytes) => serde_json::from_slice(&bytes).map_err(|cause| unreadable(&cause)),
            Err(cause) if cause.kind() == std::io::ErrorKind::NotFound => Ok(Vec::new()),
            Err(cause) => Err(unreadable(&cause)),
        }
    }

    /// The list is read again just before, since another program may have changed it during an import.
    pub(super) fn change_sources(&self, change: impl FnOnce(&mut Vec<KeptSource>)) -> Result<()> {
        let (file, mut sources) = (self.sources_file()?, self.kept_sources()?);
        change(&mut sources);
        if let Some(folder) = file.parent() {
            std::fs::create_dir_all(folder).map_err(|cause| cannot_write(folder, &cause))?;
        }
        write_whole(&file, |out| Ok(serde_json::to_writer_pretty(out, &sources)?))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_quiet(arrivals: &[i64], checked: i64) -> bool {
        let day = |day: &i64| Instant::UNIX_EPOCH + TimeDelta::days(*day);
        let source = KeptSource {
            request: ImportRequest::default(),
            shapes: BTreeSet::new(),
            ends_lines: true,
            read: BTreeMap::new(),
            arrivals: arrivals.iter().map(day).collect(),
            checked_at: day(&checked),
            faults: Vec::new(),
        };
        source.quiet_since().is_some()
    }

    #[test]
    fn a_source_is_quiet_by_its_own_rhythm() {
        assert_eq!([is_quiet(&[0, 1, 2, 3], 6), is_quiet(&[0, 1, 2, 3], 7)], [false, true]);
        assert_eq!([is_quiet(&[0, 7, 14], 34), is_quiet(&[0, 7, 14], 36)], [false, true]);
        assert_eq!([is_quiet(&[0], 7), is_quiet(&[0], 8)], [false, true]);
    }
}
