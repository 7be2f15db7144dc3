//! The ledger as of one evaluation time, with a row for each forecast, run, expected skill and reported figure.

mod checks;
mod confirming;
mod ending;
mod forecast_row;
mod forecasts;
mod planning;
mod reported;
mod routes;
mod run_row;
mod runs;
mod standing;

use std::collections::{BTreeMap, HashMap};
use std::hash::Hash;

use backsight_record::words::{clipped, tally};
use backsight_record::{
    Audience, CheckKind, Entry, Error, EvidenceClass, Exclusion, Filter, Instant, Ledger, Measure, Metric, Name,
    Narrowing, Part, Result, RunStatus, Scale, TableKind, Timing, View, Zone, named_enum,
};
use chrono::{Datelike, NaiveDate};
use serde::Serialize;
use specta::Type;

pub(crate) use self::checks::Judged;
pub(crate) use self::forecast_row::ForecastRow;
pub(crate) use self::reported::ReportedRow;
pub(crate) use self::routes::RouteRow;
pub(crate) use self::run_row::RunRow;
pub(crate) use self::runs::KIND;
use crate::frame::{Dimension, DimensionValue, DimensionValues, Frame, RowId, natural_order};

const MOST_VALUES_OFFERED: usize = 200;

/// What any row brings to a figure, whatever is measured.
#[derive(Debug, Clone)]
pub(crate) struct Facts {
    pub id: RowId,
    pub evidence: EvidenceClass,
    pub timing: Timing,
    /// The question or case, numbered.
    pub item: u32,
    /// What two systems are paired on: the move, where prices settled it, else the question in its audience.
    pub strand: u32,
    pub made: Option<Instant>,
    pub flags: Vec<Flag>,
    /// What its source, or a person, says must stand beside any figure made from it.
    pub notes: Vec<Name>,
    pub cluster: Option<u32>,
    /// The day that the calendar dimensions follow.
    pub day: Option<NaiveDate>,
    pub due: Option<NaiveDate>,
    /// The day on which its horizon starts.
    pub start: Option<NaiveDate>,
    pub horizon: Option<u32>,
    pub retracted: bool,
    /// Corrected, filled in or imported anew after its outcome was known.
    pub altered: bool,
    pub clock: Clock,
}

/// When things became known, which decides what a study was registered in time for (rule 7).
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Clock {
    /// When the store first held it, or was first owed it.
    pub entered: Option<Instant>,
    /// The earliest that its result could have been known.
    pub knowable: Option<Instant>,
    /// When it could first be scored from the store. For a run that was planned, when it was owed, so that the order in
    /// which results are imported cannot choose among them.
    pub scorable: Option<Instant>,
    pub is_planned: bool,
    /// When a run was retracted, unless its file was imported again.
    pub withdrawn: Option<Instant>,
}

named_enum! {
    /// A doubt about a row that is still scored.
    Flag {
        Lookahead = "evidence dated after the forecast",
        NoData = "made on no data",
        Split = "a jump that looks like a split",
        Holiday = "made on a weekday with no price, taken as a holiday",
        Crossing = "quantiles that cross",
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Grade {
    Hit,
    Miss,
    Out(Exclusion),
}

impl Grade {
    pub fn of(hit: bool) -> Self {
        if hit { Self::Hit } else { Self::Miss }
    }

    pub fn is_in(self, part: Part) -> bool {
        match part {
            Part::Total => true,
            Part::Counted => !matches!(self, Self::Out(_)),
            Part::Hits => self == Self::Hit,
            Part::Misses | Part::NonPass(_) => self == Self::Miss,
            Part::Excluded(reason) => self == Self::Out(reason),
        }
    }
}

pub(crate) trait Graded {
    /// What a row is called, and what its question or case is.
    const NOUN: &str;
    const ITEM: &str;
    /// Its rows are trials of cases, and not forecasts.
    const OF_TRIALS: bool = false;

    fn facts(&self) -> &Facts;

    /// The one place that decides where a row counts.
    fn grade(&self, measure: &Measure) -> Grade;

    /// Of runs: how it stands on a measure that tells kinds of non-pass apart.
    fn status(&self, _measure: &Measure) -> Option<RunStatus> {
        None
    }

    fn is_serious(&self) -> bool {
        false
    }

    /// The row as the gate reads it.
    fn confirmed(&self) -> &Self {
        self
    }

    fn kind(&self) -> Option<CheckKind> {
        None
    }

    /// Whether it is about a move, which calls over overlapping horizons share whatever their clusters.
    fn is_move(&self) -> bool {
        false
    }

    /// Its number on a scale, if it is scored there.
    fn on_scale(&self, _scale: Scale) -> Option<f64> {
        None
    }

    /// Whether it is left out in a way that could hide a wrong answer: rule 6 counts it as one.
    fn is_unanswered(&self, measure: &Measure) -> bool;

    fn is_within(&self, narrowing: &Narrowing) -> bool {
        match narrowing {
            Narrowing::Between { scale, low, high } => {
                self.on_scale(*scale).is_some_and(|value| (low.get()..=high.get()).contains(&value))
            }
            Narrowing::Days { from, to } => {
                self.facts().day.is_some_and(|day| (*from..=*to).contains(&day.num_days_from_ce()))
            }
            Narrowing::Graded { measure, hit } => self.grade(measure) == Grade::of(*hit),
            // That depends on the other rows.
            Narrowing::Cases => true,
        }
    }
}

/// The same rows twice: as columns to filter and group, and as typed values to grade.
pub(crate) struct Table<R> {
    pub rows: Vec<R>,
    pub frame: Frame,
    /// How many bad rows imports left out of each dataset.
    pub skipped: BTreeMap<Name, u32>,
    /// How many batches are kept from this reader, as filed under the wrong client.
    pub withheld: u32,
    /// How each derived regime was derived, by dimension.
    pub rules: BTreeMap<Name, Name>,
}

impl<R> Table<R> {
    pub fn row(&self, id: RowId) -> &R {
        &self.rows[id as usize]
    }
}

pub struct Tables {
    pub(crate) forecasts: Table<ForecastRow>,
    pub(crate) routes: Table<RouteRow>,
    pub(crate) runs: Table<RunRow>,
    pub(crate) reported: Table<ReportedRow>,
    pub(crate) zone: Zone,
    pub(crate) at: Instant,
    /// When a question that settled early falls due, and the figures change with no new record.
    pub expires: Option<Instant>,
}

#[derive(Debug, Clone, Serialize, Type)]
pub struct Dimensions {
    pub forecasts: Vec<Dimension>,
    /// Of expected skills.
    pub runs: Vec<Dimension>,
    pub trials: Vec<Dimension>,
    pub reported: Vec<Dimension>,
    pub first_day: Option<String>,
    pub last_day: Option<String>,
}

impl Tables {
    pub fn new(ledger: &Ledger, at: Instant) -> Result<Self> {
        let (forecasts, expires) = forecasts::build(ledger, at)?;
        let joined = runs::join(ledger);
        let (routes, runs) = (routes::build(ledger, &joined)?, runs::build(ledger, joined)?);
        Ok(Self { forecasts, routes, runs, reported: reported::build(ledger)?, zone: ledger.zone(), at, expires })
    }

    fn frames(&self) -> [&Frame; 4] {
        [&self.forecasts.frame, &self.runs.frame, &self.routes.frame, &self.reported.frame]
    }

    /// The dashboards that have something to show.
    pub fn views(&self) -> Vec<View> {
        let live = || self.forecasts.rows.iter().filter(|row| !row.facts.retracted);
        let runs = || self.runs.rows.iter().filter(|row| !row.facts.retracted);
        let reports = |metrics: &[Metric]| self.reported.rows.iter().any(|row| metrics.contains(&row.metric));
        let has_data = |view: &View| match view {
            View::Calibration => live().any(|row| row.scale().is_some()),
            View::Direction => live().any(|row| row.answer.call().is_some()) || reports(&[Metric::Accuracy]),
            View::Edge => live().any(|row| row.answer.call().is_some() && row.facts.day.is_some()),
            View::Returns => live().any(|row| row.answer.call().is_some() && row.change.is_some()),
            View::Ranges => live().any(|row| row.range.is_some()),
            View::Compare => {
                live().any(|row| live().next().is_some_and(|first| first.key.system != row.key.system))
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
            View::Runs => runs().next().is_some(),
            View::Reported => !self.reported.rows.is_empty(),
        };
        View::ALL.iter().copied().filter(has_data).collect()
    }

    /// Fails on a name that no table knows. One that only another table knows is blank, so that a filter
    /// can hold across views.
    pub(crate) fn check_dimensions<'a>(
        &self,
        filter: &'a Filter,
        others: impl IntoIterator<Item = &'a String>,
    ) -> Result<()> {
        let frames = self.frames();
        let mut names = filter.conditions.iter().map(|condition| &condition.dimension).chain(others);
        let is_empty = self.forecasts.rows.is_empty() && self.runs.rows.is_empty() && self.reported.rows.is_empty();
        match names.find(|name| !frames.iter().any(|frame| frame.has_dimension(name))) {
            Some(unknown) if !is_empty => {
                let mut known: Vec<&str> = frames.iter().flat_map(|frame| frame.dimension_names()).collect();
                known.sort_unstable();
                known.dedup();
                Err(Error::usage(format!("There is no dimension \"{unknown}\"."))
                    .hint(format!("The dimensions are {}.", clipped(&known.join(", "), 600))))
            }
            _ => Ok(()),
        }
    }

    pub fn dimensions_known(&self, filter: &Filter) -> Result<()> {
        self.check_dimensions(filter, [])
    }

    /// What the rows under a filter can be split by, and the days that the whole scope spans.
    pub fn dimensions(&self, filter: &Filter) -> Result<Dimensions> {
        let of = |frame: &Frame| frame.dimensions(&frame.select(filter)?);
        let days = || {
            self.forecasts
                .rows
                .iter()
                .map(|row| row.facts.day)
                .chain(self.runs.rows.iter().map(|row| row.facts.day))
                .chain(self.reported.rows.iter().map(|row| row.day))
                .flatten()
        };
        Ok(Dimensions {
            forecasts: of(&self.forecasts.frame)?,
            runs: of(&self.routes.frame)?,
            trials: of(&self.runs.frame)?,
            reported: of(&self.reported.frame)?,
            first_day: days().min().map(|day| day.to_string()),
            last_day: days().max().map(|day| day.to_string()),
        })
    }

    /// A dimension's values that contain `search`, with their rows in every table.
    pub fn dimension_values(&self, filter: &Filter, dimension: &str, search: &str) -> Result<DimensionValues> {
        let mut counts: HashMap<String, u32> = HashMap::new();
        // A run is counted once, and not again for each skill expected of it.
        let repeats =
            |frame: &Frame| std::ptr::eq(frame, &self.routes.frame) && self.runs.frame.has_dimension(dimension);
        for frame in self.frames().into_iter().filter(|frame| frame.has_dimension(dimension) && !repeats(frame)) {
            for (value, rows) in frame.group(&frame.select(filter)?, &[dimension])? {
                *counts.entry(value.concat()).or_default() += tally(rows.len());
            }
        }
        let search = search.trim().to_lowercase();
        let found = counts.into_iter().filter(|(value, _)| value.to_lowercase().contains(&search));
        let mut values: Vec<DimensionValue> = found.map(|(value, count)| DimensionValue { value, count }).collect();
        values.sort_by(|a, b| natural_order(&a.value, &b.value));
        let total = tally(values.len());
        values.truncate(MOST_VALUES_OFFERED);
        Ok(DimensionValues { values, total })
    }
}

/// Gives each distinct name the next number.
struct Numbering<K>(HashMap<K, u32>);

impl<K: Hash + Eq> Numbering<K> {
    fn new() -> Self {
        Self(HashMap::new())
    }

    fn of(&mut self, name: K) -> u32 {
        let next = tally(self.0.len());
        *self.0.entry(name).or_insert(next)
    }
}

fn skipped_by_dataset(ledger: &Ledger, wanted: impl Fn(TableKind) -> bool) -> BTreeMap<Name, u32> {
    let mut counts = BTreeMap::new();
    for (skipped, _) in ledger.skipped.iter().filter(|(skipped, entry)| wanted(skipped.table) && entry.stands()) {
        *counts.entry(skipped.dataset.clone()).or_default() += 1;
    }
    counts
}

/// What people have said about the batches that a row came from.
fn notes_on<'a, T>(
    ledger: &'a Ledger,
    entry: Option<&'a Entry<T>>,
    audience: &'a Audience,
) -> impl Iterator<Item = Name> {
    let notes = entry.into_iter().flat_map(|entry| ledger.annotations_on(entry, audience));
    notes
        .filter(|note| note.run.is_none())
        .map(|note| format!("{}: {}", if note.invalid { "Invalidated" } else { "Note" }, note.text).into())
}

/// The house sees such a batch as retracted. A client sees only that there was one.
fn withheld_batches(ledger: &Ledger) -> u32 {
    if ledger.batches.is_empty() { tally(ledger.withheld.values().map(|batches| batches.len()).sum()) } else { 0 }
}
