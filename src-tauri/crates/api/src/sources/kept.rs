//! The list of a store's sources.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::time::SystemTime;

use backsight_record::{Instant, Result, digest};
use chrono::TimeDelta;
use serde::{Deserialize, Serialize};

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
    /// None for a reader who could not have kept any.
    pub(super) fn kept_sources(&self) -> Result<Vec<KeptSource>> {
        if self.client.is_some() || self.pin.is_some() {
            return Ok(Vec::new());
        }
        self.own_list("sources")
    }

    /// The list is read again just before, since another program may have changed it during an import.
    pub(super) fn change_sources(&self, change: impl FnOnce(&mut Vec<KeptSource>)) -> Result<()> {
        let mut sources = self.kept_sources()?;
        change(&mut sources);
        self.write_own_list("sources", &sources)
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
