//! A short line that stands for the whole of a store at one moment.

use std::collections::{BTreeMap, HashMap};

use backsight_record::{Audience, Error, Remedy, Result};
use sha2::{Digest, Sha256};

use crate::Head;
use crate::segment::Segment;

/// `bs1-SEGMENTS-HASH`. Each head's link covers its whole chain, so the hash of the heads covers every segment.
pub fn checkpoint(heads: &[Head]) -> String {
    let mut ordered: Vec<&Head> = heads.iter().collect();
    ordered.sort_by_key(|head| &head.audience);
    let mut hasher = Sha256::new();
    for part in ordered.iter().flat_map(|head| [&head.audience, &head.link]) {
        hasher.update((part.len() as u64).to_be_bytes());
        hasher.update(part);
    }
    let segments = heads.iter().fold(0i64, |total, head| total.saturating_add(head.sequence));
    format!("bs1-{segments}-{}", hex::encode(&hasher.finalize()[..16]))
}

/// A segment, as far as a checkpoint is concerned.
pub(crate) struct Mark {
    head: Head,
    batch: String,
    time_us: i64,
}

impl Mark {
    pub fn of(segment: &Segment) -> Self {
        let head =
            Head { audience: segment.audience.clone(), sequence: segment.sequence, link: hex::encode(&segment.link) };
        Self { head, batch: segment.batch.clone(), time_us: segment.time_us }
    }
}

pub(crate) struct Anchor {
    line: String,
    segments: usize,
}

impl Anchor {
    pub fn parse(line: &str) -> Result<Self> {
        let line = line.trim().to_lowercase();
        let segments = match line.split('-').collect::<Vec<_>>().as_slice() {
            ["bs1", segments, hash] if hash.len() == 32 && hash.bytes().all(|digit| digit.is_ascii_hexdigit()) => {
                segments.parse().ok()
            }
            _ => None,
        };
        let segments = segments.ok_or_else(|| {
            Error::usage("That is not a checkpoint.")
                .hint("One is a line such as bs1-12-, then 32 digits and letters.")
                .remedy(Remedy::SeeCheckpoint)
        })?;
        Ok(Self { line, segments })
    }

    /// How many segments are newer than it, or why the chains do not lead through it.
    pub fn newer(&self, chains: &[Vec<Mark>]) -> Result<usize, String> {
        let total: usize = chains.iter().map(Vec::len).sum();
        let Some(newer) = total.checked_sub(self.segments) else {
            return Err(format!(
                "the checkpoint covers {} segments and only {total} are here: the end was cut off, or this is an older copy",
                self.segments
            ));
        };
        let found = match chains {
            // A slice has no notes to order its two chains by, so each way to share the count between them is tried.
            [first, second] => (0..=self.segments).any(|taken| {
                let ends = first.get(..taken).zip(second.get(..self.segments - taken));
                ends.is_some_and(|(first, second)| self.is_of(first.last().into_iter().chain(second.last())))
            }),
            _ => self.is_of(in_order(chains).into_iter().take(self.segments)),
        };
        if !found {
            return Err(format!(
                "the first {} segments are not those of the checkpoint: history up to there was rewritten, or it is another store's or a slice's",
                self.segments
            ));
        }
        Ok(newer)
    }

    fn is_of<'a>(&self, marks: impl Iterator<Item = &'a Mark>) -> bool {
        let heads: BTreeMap<&String, &Head> = marks.map(|mark| (&mark.head.audience, &mark.head)).collect();
        checkpoint(&heads.into_values().cloned().collect::<Vec<_>>()) == self.line
    }
}

/// As they were appended. Every batch ends in the house chain, which is therefore their order. Without it, times are.
fn in_order(chains: &[Vec<Mark>]) -> Vec<&Mark> {
    let mut marks: Vec<&Mark> = chains.iter().flatten().collect();
    let house = Audience::House.to_string();
    let places: HashMap<&String, i64> =
        marks.iter().filter(|mark| mark.head.audience == house).map(|mark| (&mark.batch, mark.head.sequence)).collect();
    marks.sort_by_key(|mark| (places.get(&mark.batch).copied().unwrap_or(mark.time_us), mark.head.sequence));
    marks
}
