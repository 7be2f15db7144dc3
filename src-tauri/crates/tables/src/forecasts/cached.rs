//! The forecasts' frames in the cache: kept, brought up to date, or built again.

use backsight_record::{Instant, Progress, Record, Result};
use backsight_store::StoredSegment;
use polars::prelude::DataFrame;
use serde::{Deserialize, Serialize};

use super::columns::columns;
use super::frames::{ForecastFrames, SHARED};
use super::neighbours::may_have_early;
use crate::cache::{CachedFile, added_since, prints_of, shared_rows};
use crate::columns::{OrInternal, to_frame};
use crate::{Cache, FILE_PREFIX, ForecastRow, Frame, Records};

pub(crate) const CACHED_AS: &str = "forecasts";

/// The file's frames are the prints, the three shared lists, and then each column of the rows.
const SHARED_ANSWERS: usize = 3;
const FIRST_COLUMN: usize = 4;

#[derive(Serialize, Deserialize)]
struct Header {
    at: Instant,
    expires: Option<Instant>,
    has_roster: bool,
    height: usize,
    columns: Vec<String>,
}

fn is_governing(segment: &StoredSegment) -> bool {
    Record::GOVERNING.contains(&segment.kind)
}

/// Prices and runs change no forecast. They are among these so that no body goes unchecked while the cache is read.
fn sources(records: &Records) -> Vec<&StoredSegment> {
    records.segments().list().iter().filter(|segment| Record::is_bulk(segment.kind) || is_governing(segment)).collect()
}

/// The cached file, if it still holds for some questions, with the segments that have come since.
fn open(records: &Records, at: Instant) -> Option<(CachedFile, Header, Vec<&StoredSegment>)> {
    let mut file = records.cache()?.open(CACHED_AS)?;
    let header: Header = file.header()?;
    let added = added_since(&file.frame(0)?, &sources(records))?;
    if header.at > at || header.expires.is_some_and(|due| due <= at) || added.iter().any(|added| is_governing(added)) {
        return None;
    }
    Some((file, header, added))
}

fn column_names(rows: &DataFrame) -> Vec<String> {
    rows.columns().iter().map(|column| column.name().to_string()).collect()
}

fn read_rows(file: &mut CachedFile, header: &Header, is_wanted: impl Fn(&str) -> bool) -> Option<DataFrame> {
    let mut columns = Vec::new();
    for (name, place) in header.columns.iter().zip(FIRST_COLUMN..) {
        if is_wanted(name) {
            columns.extend(file.frame(place)?.into_columns());
        }
    }
    DataFrame::new(header.height, columns).ok()
}

impl Frame {
    /// The forecasts with only the listed columns that are wanted, or nothing unless the cache has them as they are now.
    pub fn of_cached_forecasts(
        records: &Records,
        at: Instant,
        is_wanted: &dyn Fn(&str) -> bool,
    ) -> Result<Option<Self>> {
        let Some((mut file, header, added)) = open(records, at) else { return Ok(None) };
        if !added.is_empty() {
            return Ok(None);
        }
        // Early settlement changes these two, and is found only once the rows are together.
        if is_wanted("status") || is_wanted("verdict") {
            let answers = file.frame(SHARED_ANSWERS).and_then(|frame| shared_rows(&frame));
            if answers.is_none_or(|answers| may_have_early(&answers)) {
                return Ok(None);
            }
        }
        // A time is in several columns, such as `due_at.day`.
        let is_part = |column: &str| match column.strip_prefix(FILE_PREFIX) {
            Some(own) => is_wanted(own),
            None => !column.starts_with('#') && column.split('.').next().is_some_and(is_wanted),
        };
        let (_, layout) = columns(&records.catalog, &[])?;
        Ok(read_rows(&mut file, &header, is_part).map(|rows| Self::new(rows, &layout)))
    }
}

impl ForecastFrames {
    fn cached(records: &Records, at: Instant) -> Option<(Self, Vec<&StoredSegment>)> {
        let (mut file, header, added) = open(records, at)?;
        let frames = Self {
            context: shared_rows(&file.frame(1)?)?,
            clocks: shared_rows(&file.frame(2)?)?,
            shared_answers: shared_rows(&file.frame(SHARED_ANSWERS)?)?,
            rows: read_rows(&mut file, &header, |_| true)?,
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
        let mut frames = vec![
            prints_of(&sources(records))?,
            to_frame(self.context.iter().map(|shared| &**shared))?,
            to_frame(self.clocks.iter().map(|shared| &**shared))?,
            to_frame(self.shared_answers.iter().map(|shared| &**shared))?,
        ];
        for column in self.rows.columns() {
            frames.push(DataFrame::new(self.rows.height(), vec![column.clone()]).or_internal()?);
        }
        let header = Header {
            at,
            expires: self.expires,
            has_roster: self.has_roster,
            height: self.rows.height(),
            columns: column_names(&self.rows),
        };
        cache.write(CACHED_AS, &header, &Vec::from_iter(&frames));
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
        // A query finds its columns by the header's names.
        if open(records, at).is_some_and(|(_, header, _)| header.columns != column_names(&cached.rows)) {
            return Ok(false);
        }
        let cached = cached.with_added(&added, records, at, progress)?;
        let right = Self::build(records, at, progress)?;
        let is_same = |(one, other): (&ForecastRow, &ForecastRow)| {
            one.facts == other.facts && one.shared_answer == other.shared_answer
        };
        let Ok(cached_rows) = cached.typed_rows() else { return Ok(false) };
        Ok((cached.expires, cached.has_roster) == (right.expires, right.has_roster)
            && cached.rows.drop_many(SHARED).equals_missing(&right.rows.drop_many(SHARED))
            && cached_rows.iter().zip(&right.typed_rows()?).all(is_same))
    }
}
