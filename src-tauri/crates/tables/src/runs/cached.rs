//! The tables of runs in the cache. A run's standing owes much to the others, so any new record builds them all again.

use backsight_record::{Instant, Progress, Record, Result};
use backsight_store::StoredSegment;
use polars::prelude::DataFrame;
use serde::{Deserialize, Serialize};

use super::stored::FRAMES;
use super::{RunFrames, RunTables};
use crate::Records;
use crate::cache::{added_since, prints_of};

pub(crate) const CACHED_AS: &str = "runs";

/// The kinds other than those about questions that change no run.
const UNRELATED: [&str; 13] = [
    "batch",
    "mapping",
    "issued",
    "decision",
    "trace",
    "trace_index",
    "price",
    "reported",
    "period",
    "regime_rule",
    "skipped",
    "correction",
    "policy",
];

#[derive(Serialize, Deserialize)]
struct Header {
    at: Instant,
    expires: Option<Instant>,
}

fn sources(records: &Records) -> Vec<&StoredSegment> {
    let is_unrelated = |kind: &&str| UNRELATED.contains(kind) || Record::OF_QUESTIONS.contains(kind);
    records.segments().list().iter().filter(|segment| !is_unrelated(&segment.kind)).collect()
}

fn cached(records: &Records, at: Instant) -> Option<[DataFrame; FRAMES]> {
    let mut file = records.cache()?.open(CACHED_AS)?;
    let header: Header = file.header()?;
    let is_current = header.at <= at && header.expires.is_none_or(|due| due > at);
    if !is_current || !added_since(&file.frame(0)?, &sources(records))?.is_empty() {
        return None;
    }
    (1..=FRAMES).map(|place| file.frame(place)).collect::<Option<Vec<DataFrame>>>()?.try_into().ok()
}

impl RunTables {
    pub fn current(records: &Records, at: Instant, progress: &Progress) -> Result<Self> {
        let catalog = &records.catalog;
        if let Some(frames) = cached(records, at).and_then(|frames| RunFrames::from_frames(frames, catalog).ok()) {
            return frames.into_tables(catalog);
        }
        let has_runs = catalog.holds(&["run", "planned"]);
        let frames = if has_runs { RunFrames::build(records, at, progress)? } else { RunFrames::default() };
        match records.cache() {
            Some(cache) if has_runs && records.is_large() => {
                let header = Header { at, expires: frames.runs.iter().filter_map(|row| row.falls_due).min() };
                let prints = prints_of(&sources(records))?;
                cache.write(CACHED_AS, &header, &Vec::from_iter([&prints].into_iter().chain(&frames.to_frames()?)));
            }
            Some(cache) => cache.remove(CACHED_AS),
            None => {}
        }
        frames.into_tables(catalog)
    }

    pub fn cache_agrees(records: &Records, at: Instant, progress: &Progress) -> Result<bool> {
        let Some(cached) = cached(records, at) else { return Ok(true) };
        let right = RunFrames::build(records, at, progress)?.to_frames()?;
        Ok(cached.iter().zip(&right).all(|(cached, right)| cached.equals_missing(right)))
    }
}
