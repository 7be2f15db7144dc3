//! The forecasts' frames in the cache: kept, brought up to date, or built again.

use backsight_record::{Instant, Progress, Record, Result};
use backsight_store::StoredSegment;
use serde::{Deserialize, Serialize};

use super::frames::{ForecastFrames, SHARED};
use crate::cache::{added_since, prints_of, shared_rows};
use crate::columns::to_frame;
use crate::{Cache, ForecastRow, Records};

pub(crate) const CACHED_AS: &str = "forecasts";

#[derive(Serialize, Deserialize)]
struct Header {
    at: Instant,
    expires: Option<Instant>,
    has_roster: bool,
}

fn is_governing(segment: &StoredSegment) -> bool {
    Record::GOVERNING.contains(&segment.kind)
}

/// Prices and runs change no forecast. They are among these so that no body goes unchecked while the cache is read.
fn sources(records: &Records) -> Vec<&StoredSegment> {
    records.segments().list().iter().filter(|segment| Record::is_bulk(segment.kind) || is_governing(segment)).collect()
}

impl ForecastFrames {
    /// What the cache has, if it still holds for some questions, with the segments that have come since.
    fn cached(records: &Records, at: Instant) -> Option<(Self, Vec<&StoredSegment>)> {
        let mut file = records.cache()?.open(CACHED_AS)?;
        let header: Header = file.header()?;
        let added = added_since(&file.frame(0)?, &sources(records))?;
        if header.at > at
            || header.expires.is_some_and(|due| due <= at)
            || added.iter().any(|segment| is_governing(segment))
        {
            return None;
        }
        let frames = Self {
            rows: file.frame(1)?,
            context: shared_rows(&file.frame(2)?)?,
            clocks: shared_rows(&file.frame(3)?)?,
            stances: shared_rows(&file.frame(4)?)?,
            has_roster: header.has_roster,
            expires: header.expires,
        };
        Some((frames, added))
    }

    fn with_added(self, added: &[&StoredSegment], records: &Records, at: Instant, progress: &Progress) -> Result<Self> {
        if added.is_empty() {
            return Ok(self);
        }
        records.check_bodies(progress)?;
        let of_questions = added.iter().filter(|segment| Record::OF_QUESTIONS.contains(&segment.kind));
        let prints: foldhash::HashSet<u64> = of_questions.map(|segment| segment.print).collect();
        self.updated(records, &records.keys_in(|segment| prints.contains(&segment.print), progress)?, at, progress)
    }

    fn save(&self, cache: &Cache, records: &Records, at: Instant) -> Result<()> {
        let frames = [
            &prints_of(&sources(records))?,
            &self.rows,
            &to_frame(self.context.iter().map(|shared| &**shared))?,
            &to_frame(self.clocks.iter().map(|shared| &**shared))?,
            &to_frame(self.stances.iter().map(|shared| &**shared))?,
        ];
        cache.write(CACHED_AS, &Header { at, expires: self.expires, has_roster: self.has_roster }, &frames);
        Ok(())
    }

    pub fn current(records: &Records, at: Instant, progress: &Progress) -> Result<Self> {
        let frames = match Self::cached(records, at) {
            Some((frames, added)) if added.is_empty() => return Ok(frames),
            Some((frames, added)) => frames.with_added(&added, records, at, progress)?,
            None => {
                records.check_bodies(progress)?;
                Self::build(records, at, progress)?
            }
        };
        match records.cache() {
            Some(cache) if records.is_large() => frames.save(cache, records, at)?,
            // A store shrinks when a batch is withheld, and its rows must not stay behind here.
            Some(cache) => cache.remove(CACHED_AS),
            None => {}
        }
        Ok(frames)
    }

    pub fn cache_agrees(records: &Records, at: Instant, progress: &Progress) -> Result<bool> {
        let Some((cached, added)) = Self::cached(records, at) else { return Ok(true) };
        let cached = cached.with_added(&added, records, at, progress)?;
        let right = Self::build(records, at, progress)?;
        let is_same =
            |(one, other): (&ForecastRow, &ForecastRow)| one.facts == other.facts && one.stance == other.stance;
        let Ok(cached_rows) = cached.typed_rows() else { return Ok(false) };
        Ok((cached.expires, cached.has_roster) == (right.expires, right.has_roster)
            && cached.rows.drop_many(SHARED).equals_missing(&right.rows.drop_many(SHARED))
            && cached_rows.iter().zip(&right.typed_rows()?).all(is_same))
    }
}
