//! The record as of one evaluation time, with a row for each forecast, run, expected skill and reported figure.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use backsight_record::words::to_u32;
use backsight_record::{Catalog, EvidenceClass, Instant, Name, Progress, Result, RunStatus, Zone};
use chrono::NaiveDate;

use crate::forecasts::{self, ForecastFrames};
use crate::runs::{self, RunTables};
use crate::versions::Seen;
use crate::{ForecastRow, Records, ReportedRow, RouteRow, RunRow, Table, Versions, reported};

/// A day with fewer names than this has no fifths, and is not ranked.
pub const LEAST_NAMES: usize = 5;

pub struct Tables {
    pub forecasts: Table<ForecastRow>,
    pub routes: Table<RouteRow>,
    pub runs: Table<RunRow>,
    pub reported: Table<ReportedRow>,
    /// What they were made from.
    pub records: Arc<Records>,
    pub zone: Zone,
    pub at: Instant,
    /// When something next falls due, and the figures change with no new record.
    pub expires: Option<Instant>,
}

impl Tables {
    /// From the cache where that has them, and kept there if the record is large.
    pub fn new(records: Arc<Records>, at: Instant, progress: &Progress) -> Result<Self> {
        let catalog = &records.catalog;
        if !records.is_large() {
            records.check_bodies(progress)?;
        }
        let frames = ForecastFrames::current(&records, at, progress)?;
        let RunTables { runs, routes } = RunTables::current(&records, at, progress)?;
        let reported = reported::build(catalog, &records.reported(progress)?)?;
        progress.step("Preparing the tables", 0, 0)?;
        let settles_early = frames.expires;
        let forecasts = frames.into_table(catalog, at)?;
        let falling_due = runs.rows.iter().filter_map(|row| row.falls_due);
        let expires = falling_due.chain(settles_early).chain(forecasts::next_overdue(&forecasts.rows, at)).min();
        let versions = Arc::new(Versions::of(catalog, systems_in(&runs.rows, &forecasts.rows)));
        let today = at.with_timezone(&catalog.zone()).date_naive();
        Ok(Self {
            forecasts: forecasts.placed(&versions, catalog.zone(), today),
            routes: routes.placed(&versions, catalog.zone(), today),
            runs: runs.placed(&versions, catalog.zone(), today),
            reported: reported.placed(&Arc::default(), catalog.zone(), today),
            zone: catalog.zone(),
            records,
            at,
            expires,
        })
    }

    /// Whether the cache gives what the record does. What is wrong is removed, and so is what other scopes keep.
    pub fn cache_agrees(records: &Records, at: Instant, progress: &Progress) -> Result<bool> {
        let Some(cache) = records.cache() else { return Ok(true) };
        let Some(mut kept) = records.verified_pieces(progress)? else {
            cache.keep_only(&[]);
            return Ok(false);
        };
        let agrees =
            ForecastFrames::cache_agrees(records, at, progress)? && RunTables::cache_agrees(records, at, progress)?;
        kept.extend([forecasts::CACHED_AS, runs::CACHED_AS].map(str::to_owned));
        cache.keep_only(if agrees { &kept } else { &[] });
        Ok(agrees)
    }

    pub fn today(&self) -> NaiveDate {
        self.at.with_timezone(&self.zone).date_naive()
    }

    pub fn catalog(&self) -> &Catalog {
        &self.records.catalog
    }

    pub fn versions(&self) -> &Versions {
        &self.runs.versions
    }

    /// How many forecasts were ever recorded, which leaves out those that a roster says are missing.
    pub fn recorded_forecasts(&self) -> u32 {
        to_u32(self.forecasts.rows.iter().filter(|row| row.is_recorded).count())
    }

    /// Each dataset and system that has a forecast, even one that was retracted.
    pub fn forecasters(&self) -> BTreeSet<(&Name, &Name)> {
        let mut shared_answers = foldhash::HashSet::default();
        let distinct = self.forecasts.rows.iter().filter(|row| shared_answers.insert(Arc::as_ptr(&row.shared_answer)));
        distinct.map(|row| (&row.dataset, &row.system)).collect()
    }

    /// The runs that were ever recorded, which leaves out those that are only planned.
    pub fn recorded_runs(&self) -> impl Iterator<Item = &RunRow> {
        self.runs.rows.iter().filter(|row| row.status != RunStatus::Missing)
    }
}

fn earlier<T: Ord>(known: Option<T>, other: Option<T>) -> Option<T> {
    known.into_iter().chain(other).min()
}

fn systems_in<'a>(runs: &'a [RunRow], forecasts: &'a [ForecastRow]) -> BTreeMap<&'a Name, Seen<'a>> {
    let mut seen: BTreeMap<&Name, Seen> = BTreeMap::new();
    for row in runs.iter().filter(|row| !row.facts.retracted) {
        let own = seen.entry(&row.key.system).or_default();
        own.with_runs.insert(&row.key.dataset);
        own.first_run = earlier(own.first_run, row.facts.day.map(|day| (day, row.facts.clock.knowable)));
    }
    // Rows share their shared answers, and looking one up by its address is far quicker than by its names.
    let mut shared_answers: foldhash::HashMap<usize, (&ForecastRow, Option<NaiveDate>)> = Default::default();
    for row in forecasts.iter().filter(|row| !row.facts.retracted) {
        let (_, first) = shared_answers.entry(std::sync::Arc::as_ptr(&row.shared_answer).addr()).or_insert((row, None));
        // A replay's dates say nothing of when it was built.
        if row.facts.evidence != EvidenceClass::Replay {
            *first = earlier(*first, row.facts.day);
        }
    }
    for (row, first) in shared_answers.into_values() {
        let own = seen.entry(&row.system).or_default();
        own.with_forecasts.insert(&row.dataset);
        if row.call.is_some() || row.scale.is_some() || row.said.estimate.is_some() || row.said.outcomes.is_some() {
            own.with_calls.insert(&row.dataset);
        }
        own.first_forecast = earlier(own.first_forecast, first);
    }

    seen
}
