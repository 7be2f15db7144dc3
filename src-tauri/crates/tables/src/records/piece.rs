//! The columns of some segments' bodies, in memory or in the cache. An append adds a piece, and changes none.

use std::collections::BTreeMap;

use backsight_record::words::to_u32;
use backsight_record::{Record, Result, digest};
use backsight_store::{StoredSegment, VerifiedSegments};
use polars::prelude::{ChunkUnique, DataFrame, IntoColumn};
use serde::{Deserialize, Serialize};

use super::kinds::{BODY, KEY, frames_of};
use crate::Cache;
use crate::columns::{OrInternal, stacked};

/// The first word of a cached piece's name.
pub(super) const RECORDS: &str = "records";

/// Small segments are turned into columns together, this many records at a time.
const RECORDS_AT_ONCE: usize = 4096;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Body {
    pub print: u64,
    pub records: u32,
    /// Of its JSON Lines.
    pub bytes: usize,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Piece {
    pub bodies: Vec<Body>,
    /// Those that it has a frame of, in order.
    pub kinds: Vec<String>,
    /// Empty once they are in the cache.
    #[serde(skip)]
    frames: Vec<DataFrame>,
}

#[derive(Default)]
pub(super) struct PieceBuilder(BTreeMap<String, Vec<DataFrame>>);

impl PieceBuilder {
    /// `bodies` says which of the piece's bodies each record is from.
    pub fn add(&mut self, records: &[Record], bodies: &[u32]) -> Result<()> {
        for (kind, frame) in frames_of(records, bodies)? {
            self.0.entry(kind.to_owned()).or_default().push(frame);
        }
        Ok(())
    }

    pub fn finish(self, bodies: Vec<Body>) -> Result<Piece> {
        let kinds = self.0.keys().cloned().collect();
        Ok(Piece { bodies, kinds, frames: self.0.into_values().map(stacked).collect::<Result<_>>()? })
    }
}

/// The same rows, for a list of bodies in which their own come after some others.
pub(super) fn after_bodies(mut frame: DataFrame, others: usize) -> Result<DataFrame> {
    if others > 0 {
        let moved = frame.column(BODY).and_then(|bodies| bodies.u32()).or_internal()? + to_u32(others);
        frame.with_column(moved.into_column()).or_internal()?;
    }
    Ok(frame)
}

impl Piece {
    /// Each body is checked against its hash.
    pub fn decode(
        verified: &VerifiedSegments,
        segments: &[&StoredSegment],
        step: &impl Fn() -> Result<()>,
    ) -> Result<Self> {
        let mut builder = PieceBuilder::default();
        let mut bodies = Vec::new();
        let mut records: Vec<Record> = Vec::new();
        let mut places: Vec<u32> = Vec::new();
        for (segment, place) in segments.iter().zip(0..) {
            step()?;
            let mut opened = verified.open(segment)?.records;
            bodies.push(Body { print: segment.body_print, records: to_u32(opened.len()), bytes: segment.bytes });
            records.append(&mut opened);
            places.resize(records.len(), place);
            if records.len() >= RECORDS_AT_ONCE || bodies.len() == segments.len() {
                for (records, places) in records.chunks(RECORDS_AT_ONCE).zip(places.chunks(RECORDS_AT_ONCE)) {
                    builder.add(records, places)?;
                }
                records.clear();
                places.clear();
            }
        }
        builder.finish(bodies)
    }

    /// Two that are in memory, as one.
    pub fn joined(self, later: Self) -> Result<Self> {
        let mut builder = PieceBuilder::default();
        for (kind, frame) in self.kinds.into_iter().zip(self.frames) {
            builder.0.entry(kind).or_default().push(frame);
        }
        for (kind, frame) in later.kinds.into_iter().zip(later.frames) {
            builder.0.entry(kind).or_default().push(after_bodies(frame, self.bodies.len())?);
        }
        builder.finish([self.bodies, later.bodies].concat())
    }

    pub fn bytes(&self) -> usize {
        self.bodies.iter().map(|body| body.bytes).sum()
    }

    pub fn is_in_memory(&self) -> bool {
        self.frames.len() == self.kinds.len()
    }

    pub fn name(&self) -> String {
        format!("{RECORDS}.{}", digest(&Vec::from_iter(self.bodies.iter().map(|body| body.print))))
    }

    /// Each key of its rows, once.
    pub fn distinct_keys(&self) -> Result<DataFrame> {
        let keys = stacked(self.frames.iter().map(|frame| frame.select([KEY]).or_internal()).collect::<Result<_>>()?)?;
        let keys = keys.column(KEY).and_then(|keys| keys.u32()?.unique()).or_internal()?;
        DataFrame::new_infer_height(vec![keys.into_column()]).or_internal()
    }

    /// Moves its frames into the cache, if that can be written.
    pub fn save(&mut self, cache: &Cache) -> Result<()> {
        if self.frames.is_empty() {
            return Ok(());
        }
        let keys = self.distinct_keys()?;
        if cache.write(&self.name(), self, &Vec::from_iter([&keys].into_iter().chain(&self.frames))) {
            self.frames.clear();
        }
        Ok(())
    }

    /// The frame of the kind at a place in `kinds`. Nothing if the cache has lost it.
    pub fn frame(&self, place: usize, cache: Option<&Cache>) -> Option<DataFrame> {
        match self.frames.get(place) {
            Some(frame) => Some(frame.clone()),
            None => cache?.open(&self.name())?.frame(1 + place),
        }
    }

    /// What `distinct_keys` gave when it was saved, which is far quicker to read than its rows.
    pub fn saved_keys(&self, cache: Option<&Cache>) -> Option<DataFrame> {
        if self.is_in_memory() { None } else { cache?.open(&self.name())?.frame(0) }
    }
}
