//! A scope's chains in memory, with every link checked. Most bodies stay compressed until something needs them, and are
//! checked then.

use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;
use std::sync::Arc;

use backsight_record::{Audience, Error, Instant, Record, Result, Stamp, Stamped};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use crate::Team;
use crate::body::{fingerprint, stated_length};
use crate::chain::Sight;
use crate::fault::damaged;
use crate::segment::{NOTES, Segment};

const USUAL_LINE_BYTES: usize = 150;

enum Body {
    Closed(Box<Segment>),
    Open(Vec<Record>),
}

pub struct StoredSegment {
    pub stamp: Arc<Stamp>,
    pub kind: &'static str,
    /// Nothing where it has no records to show, as when it is withheld.
    pub audience: Option<Audience>,
    /// Stands for its records. Any change to its stored body changes it.
    pub body_print: u64,
    /// Stands for its records and its place in its chain.
    pub print: u64,
    /// Of its JSON Lines, roughly.
    pub bytes: usize,
    body: Body,
}

fn known_kind(kind: &str) -> &'static str {
    Record::KINDS.iter().find(|known| **known == kind).copied().unwrap_or_default()
}

impl StoredSegment {
    pub(crate) fn closed(segment: Segment, stamp: Arc<Stamp>) -> Self {
        let body_print = fingerprint(&segment.body_hash, &segment.body);
        Self {
            stamp,
            kind: known_kind(&segment.kind),
            audience: segment.audience.parse().ok(),
            body_print,
            print: xxh3_64_with_seed(&segment.link, body_print),
            bytes: stated_length(&segment.body).unwrap_or(segment.body.len() * 10),
            body: Body::Closed(Box::new(segment)),
        }
    }

    /// `records` may be fewer than its body holds, so they make its prints.
    pub(crate) fn open(segment: &Segment, Stamped { stamp, records }: Stamped) -> Self {
        // Nothing is derived from a batch's note, and there may be very many.
        let lines = if segment.kind == NOTES { Vec::new() } else { serde_json::to_vec(&records).unwrap_or_default() };
        let body_print = xxh3_64(&lines);
        Self {
            stamp,
            kind: known_kind(&segment.kind),
            audience: records.first().map(|first| first.audience().clone()),
            body_print,
            print: xxh3_64_with_seed(&segment.link, body_print),
            bytes: lines.len(),
            body: Body::Open(records),
        }
    }
}

/// How far a chain has been read.
pub(crate) struct ChainEnd {
    pub sequence: i64,
    pub link: Vec<u8>,
    /// The latest time that any of its segments states.
    pub latest: Instant,
}

#[derive(Default)]
pub struct VerifiedSegments {
    pub(crate) segments: Vec<StoredSegment>,
    /// By audience.
    pub(crate) ends: HashMap<String, ChainEnd>,
    /// Set where something is withheld, so that another reader would see other records.
    pub(crate) only_for: Option<Sight>,
    pub(crate) path: PathBuf,
    pub(crate) team: Option<Arc<Team>>,
}

impl VerifiedSegments {
    /// What was read of a damaged store is not kept, so that a mended one can be read.
    pub(crate) fn damage(&self, fault: String) -> Error {
        if let Some(team) = &self.team {
            team.forget();
        }
        damaged(&self.path, fault)
    }

    /// Each chain's are in its own order.
    pub fn list(&self) -> &[StoredSegment] {
        &self.segments
    }

    /// Adds records as if they had been stored, a segment for each audience and kind.
    pub fn suppose(&mut self, stamp: &Arc<Stamp>, records: Vec<Record>) {
        let mut groups: BTreeMap<(Audience, &'static str), Vec<Record>> = Default::default();
        for record in records {
            groups.entry((record.audience().clone(), record.kind())).or_default().push(record);
        }
        for ((audience, kind), records) in groups {
            self.segments.push(StoredSegment {
                stamp: stamp.clone(),
                kind,
                audience: Some(audience),
                body_print: rand::random(),
                print: rand::random(),
                bytes: records.len() * USUAL_LINE_BYTES,
                body: Body::Open(records),
            });
        }
    }

    pub(crate) fn open_all(&self) -> Result<Vec<Stamped>> {
        self.segments.iter().map(|segment| self.open(segment)).collect()
    }

    /// A segment's records, once its body matches its hash.
    pub fn open(&self, stored: &StoredSegment) -> Result<Stamped> {
        let records = match &stored.body {
            Body::Open(records) => records.clone(),
            Body::Closed(segment) => {
                let records = segment.lines().and_then(|lines| segment.records_in(&lines));
                records.map_err(|fault| self.damage(segment.at(&fault)))?
            }
        };
        Ok(Stamped { stamp: stored.stamp.clone(), records })
    }
}
