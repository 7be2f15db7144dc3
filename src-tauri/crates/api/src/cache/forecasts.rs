//! The table of forecasts for one scope: kept, brought up to date, or built from the record in parts.

use backsight_analysis::ForecastColumns;
use backsight_record::{Error, Instant, Ledger, Progress, Record, Result};
use backsight_store::{Holding, Index, Since, Topic, topic_of};
use rayon::prelude::*;

/// A part of about this many bytes of JSON Lines is worked on within the processor's own cache.
const PART_BYTES: usize = 2 << 20;
const PART_TOPICS: usize = 5_000;

/// With more, each segment's share of a part would be too small to compress.
const MOST_PARTS: usize = 256;

#[derive(PartialEq)]
pub(crate) struct Forecasts {
    pub columns: ForecastColumns,
    /// The segments that they were made from, and when.
    prints: Vec<u64>,
    at: Instant,
    /// One question's rows can be made again without the others'.
    is_separable: bool,
}

/// Nothing where a question depends on others.
fn parts(
    holding: &Holding,
    count: usize,
    is_wanted: impl Fn(Topic) -> bool + Sync,
    index: &Index,
    at: Instant,
    progress: &Progress,
) -> Result<Option<Vec<ForecastColumns>>> {
    let count = count.clamp(1, MOST_PARTS);
    let dealt = holding.deal(count, |topic| is_wanted(topic).then_some(topic as usize % count), index, progress)?;
    let step = progress.counting("Preparing the tables", count);
    let build = |part| {
        step()?;
        Ok(ForecastColumns::part(&Ledger::new(holding.open_part(part)?), at))
    };
    dealt.into_par_iter().with_max_len(1).map(build).collect()
}

impl Forecasts {
    pub fn build(holding: &Holding, at: Instant, progress: &Progress) -> Result<Self> {
        let parts = parts(holding, holding.bulk() / PART_BYTES, |_| true, &Index::default(), at, progress)?;
        let merged = parts.and_then(|parts| ForecastColumns::merged(None, |_| false, &parts));
        let is_separable = merged.is_some();
        let whole = || {
            let segments = holding
                .open(|kind| Record::OF_QUESTIONS.contains(&kind) || Record::GOVERNING.contains(&kind), progress)?;
            Ok::<_, Error>(ForecastColumns::whole(&Ledger::new(segments), at))
        };
        Ok(Self { columns: merged.map_or_else(whole, Ok)?, prints: holding.prints(), at, is_separable })
    }

    /// As `build` would give them, and whether that took any change.
    pub fn update(
        self,
        holding: &Holding,
        index: impl FnOnce() -> Result<Index>,
        at: Instant,
        progress: &Progress,
    ) -> Result<(Self, bool)> {
        let is_current = self.at <= at && self.columns.expires().is_none_or(|due| due > at);
        match holding.since(&self.prints)? {
            Since::Unchanged if is_current => return Ok((Self { at, ..self }, false)),
            Since::Topics(topics) if is_current && self.is_separable => {
                let topics: foldhash::HashSet<Topic> = topics.into_iter().collect();
                let parts = parts(
                    holding,
                    topics.len() / PART_TOPICS,
                    |topic| topics.contains(&topic),
                    &index()?,
                    at,
                    progress,
                )?;
                let is_redone = |question: &[u8]| topics.contains(&topic_of(question));
                if let Some(columns) =
                    parts.and_then(|parts| ForecastColumns::merged(Some(self.columns), is_redone, &parts))
                {
                    return Ok((Self { columns, prints: holding.prints(), at, is_separable: true }, true));
                }
            }
            _ => drop(self),
        }
        Ok((Self::build(holding, at, progress)?, true))
    }

    pub fn write(&self, write: impl FnOnce(&mut dyn Iterator<Item = &Vec<u8>>)) -> Result<()> {
        let own = postcard::to_stdvec(&(&self.prints, self.at, self.is_separable)).map_err(Error::internal)?;
        let (heading, blobs) = self.columns.to_blobs()?;
        write(&mut [&own, &heading].into_iter().chain(blobs));
        Ok(())
    }

    pub fn from_blobs(blobs: Vec<Vec<u8>>) -> Option<Self> {
        let mut blobs = blobs.into_iter();
        let (prints, at, is_separable) = postcard::from_bytes(&blobs.next()?).ok()?;
        Some(Self { columns: ForecastColumns::from_blobs(blobs)?, prints, at, is_separable })
    }
}
