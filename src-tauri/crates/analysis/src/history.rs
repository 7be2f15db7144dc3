//! Everything that was ever recorded about one row.

use std::collections::HashSet;

use backsight_record::{
    Change, Entry, Error, Instant, Ledger, Moment, Name, Result, Revisable, Stamp, of_run, referred,
};
use serde::Serialize;
use specta::Type;

use crate::rows::{RowTable, column_label, shown};
use crate::tables::Tables;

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
}

struct Timeline<'a> {
    ledger: &'a Ledger,
    events: Vec<(Instant, HistoryEvent)>,
    withdrawn: HashSet<Name>,
}

impl Timeline<'_> {
    fn push(&mut self, stamp: &Stamp, what: String, reason: Option<String>, retracted: bool, changes: Vec<Change>) {
        let (at, author, batch) = (
            Moment::to_the_second(stamp.time).written_in(self.ledger.zone()),
            stamp.author.to_string(),
            stamp.batch.to_string(),
        );
        self.events.push((stamp.time, HistoryEvent { at, author, batch, what, reason, retracted, changes }));
    }

    fn add<T: Revisable>(&mut self, noun: &str, entry: Option<&Entry<T>>) {
        let mut stands = false;
        for (revision, changes) in entry.into_iter().flat_map(Entry::steps) {
            let verb = match stands {
                false => "recorded",
                true if changes.has_conflict() => "corrected",
                true if changes.fields.is_empty() => continue,
                true => "filled in",
            };
            let reason =
                self.ledger.correction_reasons.get(&revision.stamp.batch).filter(|_| changes.has_conflict()).cloned();
            self.push(&revision.stamp, format!("{noun} {verb}"), reason, revision.withdrawal.is_some(), changes.fields);
            match &revision.withdrawal {
                Some(by) if self.withdrawn.insert(revision.stamp.batch.clone()) => {
                    self.push(
                        &by.stamp,
                        format!("Batch {} retracted", revision.stamp.batch),
                        Some(by.reason.clone()),
                        false,
                        Vec::new(),
                    );
                }
                Some(_) => {}
                None => stands = true,
            }
        }
    }
}

impl Tables {
    /// The question whose records a row's history needs, if it is a forecast.
    pub fn question_of(&self, table: RowTable, row: u32) -> Option<&str> {
        (table == RowTable::Forecasts && (row as usize) < self.forecasts.rows.len())
            .then(|| self.forecasts.question(row))
    }

    /// `ledger` is the one that these tables were made from, or the part of it that is about the row.
    pub fn history(&self, ledger: &Ledger, table: RowTable, row: u32) -> Result<History> {
        let absent = || Error::usage("That row is no longer in the table.");
        let mut timeline = Timeline { ledger, events: Vec::new(), withdrawn: HashSet::new() };
        let title = match table {
            RowTable::Forecasts => {
                let key = &self.forecasts.key(row).ok_or_else(absent)?;
                timeline.add("Question", referred(&ledger.questions, &key.question));
                timeline.add("Forecast", ledger.forecasts.get(key));
                timeline.add("Outcome", referred(&ledger.outcomes, &key.question));
                timeline.add("Settlement", ledger.settlements.get(&key.call()));
                timeline.add("Regime", ledger.regimes.get(&key.call()));
                format!("{} on {}", key.system, key.question.question)
            }
            RowTable::Runs | RowTable::Trials => {
                let key = match table {
                    RowTable::Runs => self.routes.rows.get(row as usize).map(|row| &row.key),
                    _ => self.runs.rows.get(row as usize).map(|row| &row.key),
                };
                let key = key.ok_or_else(absent)?;
                timeline.add("Planned run", ledger.planned.get(key));
                timeline.add("Run", ledger.runs.get(key));
                for entry in of_run(&ledger.expectations, key) {
                    timeline.add(&format!("Expected skill {}", entry.last_known().expected), Some(entry));
                }
                for entry in of_run(&ledger.verdicts, key) {
                    timeline.add(&format!("Verdict of check {}", entry.last_known().check), Some(entry));
                }
                format!("{} on case {}, trial {}", key.system, key.case, key.trial)
            }
        };
        timeline.events.sort_by_key(|(time, _)| *time);
        let frame = self.frame(table);
        let cells = frame.listed.iter().zip(frame.cells(&frame.listed)?(row));
        let fields = cells
            .filter_map(|(column, cell)| {
                Some(Field { name: column_label(column), value: shown(cell, column, self.zone)? })
            })
            .collect();
        Ok(History { title, fields, events: timeline.events.into_iter().map(|(_, event)| event).collect() })
    }
}
