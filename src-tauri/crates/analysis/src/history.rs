//! Everything that was ever recorded about one row.

use std::collections::HashSet;

use backsight_record::{
    Catalog, Change, Error, ForecastKey, Instant, Moment, Name, Progress, QuestionRecords, Result, Revisable,
    RevisionHistory, RunKey, RunRecords, Stamp, of_run, referred,
};
use backsight_tables::keys_of;
use serde::Serialize;
use specta::Type;

use crate::Analysis;
use crate::query::RowTable;
use crate::rows::{column_label, shown};

#[derive(Debug, Clone, Serialize, Type)]
pub struct History {
    pub title: String,
    /// The row as it stands.
    pub fields: Vec<Field>,
    /// Oldest first.
    pub events: Vec<HistoryEvent>,
}

#[derive(Debug, Clone, Serialize, Type)]
pub struct Field {
    pub name: String,
    pub value: String,
}

#[derive(Debug, Clone, Serialize, Type)]
pub struct HistoryEvent {
    pub at: String,
    pub author: String,
    pub batch: String,
    pub what: String,
    pub reason: Option<String>,
    /// Its batch was retracted later.
    pub retracted: bool,
    pub changes: Vec<Change>,
    /// It changed or withdrew what had been recorded.
    #[serde(skip)]
    #[specta(skip)]
    pub is_correction: bool,
}

struct Timeline<'a> {
    catalog: &'a Catalog,
    events: Vec<(Instant, HistoryEvent)>,
    withdrawn: HashSet<Name>,
}

impl<'a> Timeline<'a> {
    fn new(catalog: &'a Catalog) -> Self {
        Self { catalog, events: Vec::new(), withdrawn: HashSet::new() }
    }

    fn in_order(mut self) -> Vec<HistoryEvent> {
        self.events.sort_by_key(|(time, _)| *time);
        self.events.into_iter().map(|(_, event)| event).collect()
    }

    fn push(&mut self, stamp: &Stamp, what: String, reason: Option<String>, retracted: bool, changes: Vec<Change>) {
        let event = HistoryEvent {
            is_correction: reason.is_some() || changes.iter().any(|change| change.old.is_some()),
            at: Moment::to_the_second(stamp.time).written_in(self.catalog.zone()),
            author: stamp.author.to_string(),
            batch: stamp.batch.to_string(),
            what,
            reason,
            retracted,
            changes,
        };
        self.events.push((stamp.time, event));
    }

    fn add<T: Revisable>(&mut self, noun: &str, entry: Option<&RevisionHistory<T>>) {
        let mut stands = false;
        for (revision, changes) in entry.into_iter().flat_map(RevisionHistory::steps) {
            let verb = match stands {
                false => "recorded",
                true if changes.has_conflict() => "corrected",
                true if changes.fields.is_empty() => continue,
                true => "filled in",
            };
            let reason = if changes.has_conflict() {
                self.catalog.correction_reasons.get(&revision.stamp.batch).cloned()
            } else {
                None
            };
            self.push(&revision.stamp, format!("{noun} {verb}"), reason, revision.withdrawal.is_some(), changes.fields);
            match &revision.withdrawal {
                Some(by) if self.withdrawn.insert(revision.stamp.batch.clone()) => {
                    let what = format!("Batch {} retracted", revision.stamp.batch);
                    self.push(&by.stamp, what, Some(by.reason.clone()), false, Vec::new());
                }
                Some(_) => {}
                None => stands = true,
            }
        }
    }
}

pub(crate) fn forecast_events(catalog: &Catalog, records: &QuestionRecords, key: &ForecastKey) -> Vec<HistoryEvent> {
    let mut timeline = Timeline::new(catalog);
    timeline.add("Question", referred(&records.questions, &key.question));
    timeline.add("Forecast", records.forecasts.get(key));
    timeline.add("Outcome", referred(&records.outcomes, &key.question));
    timeline.add("Settlement", records.settlements.get(&key.call()));
    timeline.add("Regime", records.regimes.get(&key.call()));
    timeline.in_order()
}

pub(crate) fn run_events(catalog: &Catalog, records: &RunRecords, key: &RunKey) -> Vec<HistoryEvent> {
    let mut timeline = Timeline::new(catalog);
    timeline.add("Planned run", records.planned.get(key));
    timeline.add("Run", records.runs.get(key));
    for entry in of_run(&records.expectations, key) {
        timeline.add(&format!("Expected skill {}", entry.last_known().expected), Some(entry));
    }
    for entry in of_run(&records.verdicts, key) {
        timeline.add(&format!("Verdict of check {}", entry.last_known().check), Some(entry));
    }
    timeline.in_order()
}

pub(crate) fn row_is_gone() -> Error {
    Error::usage("That row is no longer in the table.")
}

impl Analysis {
    pub fn history(&self, table: RowTable, row: u32) -> Result<History> {
        let (title, events) = match table {
            RowTable::Forecasts => {
                let key = &self.forecasts.key(row)?.ok_or_else(row_is_gone)?;
                let records = self.records.questions(&keys_of([&key.question.question]), &Progress::default())?;
                (format!("{} on {}", key.system, key.question.question), forecast_events(self.catalog(), &records, key))
            }
            RowTable::Routes | RowTable::Runs => {
                let key = match table {
                    RowTable::Routes => self.routes.rows.get(row as usize).map(|row| &row.key),
                    _ => self.runs.rows.get(row as usize).map(|row| &row.key),
                };
                let key = key.ok_or_else(row_is_gone)?;
                let records = self.records.runs(&keys_of([&key.case]), &Progress::default())?;
                (
                    format!("{} on case {}, trial {}", key.system, key.case, key.trial),
                    run_events(self.catalog(), &records, key),
                )
            }
        };
        let frame = self.frame(table);
        let cells = frame.listed.iter().zip(frame.cells(&[row], &frame.listed)?.concat());
        let fields = cells
            .filter_map(|(column, cell)| Some(Field { name: column_label(column), value: shown(cell, self.zone)? }))
            .collect();
        Ok(History { title, fields, events })
    }
}
