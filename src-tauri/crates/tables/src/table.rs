//! The record as of one evaluation time, with a row for each forecast, run, expected skill and reported figure.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use backsight_record::words::tally;
use backsight_record::{Catalog, Instant, Metric, Name, Progress, Result, RunStatus, TableKind, View, Zone};

use crate::forecasts::{self, ForecastFrames};
use crate::runs::{self, RunTables};
use crate::{ForecastRow, Frame, Records, ReportedRow, RouteRow, RowId, RunRow, Versions, reported};

/// The same rows twice: as columns to filter and group, and as typed values to grade.
pub struct Table<R> {
    pub rows: Vec<R>,
    pub frame: Frame,
    /// How many bad rows imports left out of each dataset.
    pub skipped: BTreeMap<Name, u32>,
    /// How many batches are kept from this reader, as filed under the wrong client.
    pub withheld: u32,
    /// How each derived regime was derived, by dimension.
    pub rules: BTreeMap<Name, Name>,
    /// The same for every table.
    pub versions: Arc<Versions>,
}

impl<R> Table<R> {
    /// `is_its` picks the kinds of file whose bad rows would have been among these.
    pub(crate) fn new(rows: Vec<R>, frame: Frame, catalog: &Catalog, is_its: impl Fn(TableKind) -> bool) -> Self {
        let mut skipped = BTreeMap::new();
        for (row, _) in catalog.skipped.iter().filter(|(row, entry)| is_its(row.table) && entry.stands()) {
            *skipped.entry(row.dataset.clone()).or_default() += 1;
        }
        // The house sees such a batch as retracted. A client sees only that there was one.
        let mut withheld = 0;
        if catalog.batches.is_empty() {
            withheld = tally(catalog.withheld.values().map(|batches| batches.len()).sum());
        }
        Self { rows, frame, skipped, withheld, rules: BTreeMap::new(), versions: Arc::default() }
    }

    pub fn row(&self, id: RowId) -> &R {
        &self.rows[id as usize]
    }
}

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
        let versions = Arc::new(Versions::of(catalog, &runs.rows, &forecasts.rows));
        Ok(Self {
            forecasts: Table { versions: versions.clone(), ..forecasts },
            routes: Table { versions: versions.clone(), ..routes },
            runs: Table { versions, ..runs },
            reported,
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

    pub fn catalog(&self) -> &Catalog {
        &self.records.catalog
    }

    pub fn versions(&self) -> &Versions {
        &self.runs.versions
    }

    /// How many forecasts were ever recorded, which leaves out those that a roster says are missing.
    pub fn recorded_forecasts(&self) -> u32 {
        tally(self.forecasts.rows.iter().filter(|row| row.is_recorded).count())
    }

    /// Each dataset and system that has a forecast, even one that was retracted.
    pub fn forecasters(&self) -> BTreeSet<(&Name, &Name)> {
        let mut stances = foldhash::HashSet::default();
        let distinct = self.forecasts.rows.iter().filter(|row| stances.insert(Arc::as_ptr(&row.stance)));
        distinct.map(|row| (&row.dataset, &row.system)).collect()
    }

    /// The runs that were ever recorded, which leaves out those that are only planned.
    pub fn recorded_runs(&self) -> impl Iterator<Item = &RunRow> {
        self.runs.rows.iter().filter(|row| row.status != RunStatus::Missing)
    }

    /// The dashboards that have something to show.
    pub fn views(&self) -> Vec<View> {
        let live = || self.forecasts.rows.iter().filter(|row| !row.facts.retracted);
        let runs = || self.runs.rows.iter().filter(|row| !row.facts.retracted);
        let reports = |metrics: &[Metric]| self.reported.rows.iter().any(|row| metrics.contains(&row.metric));
        let has_data = |view: &View| match view {
            View::Calibration => live().any(|row| row.scale.is_some()),
            View::Direction => live().any(|row| row.call.is_some()) || reports(&[Metric::Accuracy]),
            View::Edge => live().any(|row| row.call.is_some() && row.facts.day.is_some()),
            View::Returns => live().any(|row| row.call.is_some() && row.change().is_some()),
            View::Ranges => live().any(|row| row.range.is_some()),
            View::Compare => {
                live().any(|row| live().next().is_some_and(|first| first.system != row.system))
                    || runs()
                        .zip(runs().skip(1))
                        .any(|(a, b)| a.key.dataset == b.key.dataset && a.key.system != b.key.system)
            }
            View::Routing => {
                self.routes
                    .rows
                    .iter()
                    .any(|row| !row.facts.retracted && (row.expected.is_some() || row.forbidden.is_some()))
                    || reports(&[Metric::PlanInclusion, Metric::Top1, Metric::Top3])
            }
            View::Runs => runs().any(|row| !row.has_route || !row.checks.is_empty() || row.contract.is_some()),
            View::Reported => !self.reported.rows.is_empty(),
        };
        View::ALL.iter().copied().filter(has_data).collect()
    }
}
