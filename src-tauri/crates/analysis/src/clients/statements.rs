//! What was said in a scope, by the day that it was said, and each statement in full.

use std::collections::HashSet;

use backsight_record::words::{counted, percent};
use backsight_record::{Audience, CheckResult, Instant, NOT_SHARED, Name, Progress, Result, RunStatus, Typed};
use backsight_tables::{Grade, Graded, RowId, keys_of};
use backsight_view::{Correction, DateKind, Filter, Measure, Statement, StatementVerdict};

use super::holds_words;
use crate::Analysis;
use crate::history::{HistoryEvent, forecast_events, run_events};
use crate::query::RowTable;
use crate::queue::said;
use crate::rows::shown;

const AT_ONCE: usize = 20_000;
/// The columns that a forecast's statement is made from.
const COLUMNS: [&str; 13] = [
    "made_at",
    "claim",
    "note",
    "reason",
    "evidence_at",
    "evidence_count",
    "due_at",
    "outcome",
    "outcome_label",
    "observed",
    "change",
    "explanation",
    "source",
];
/// Those that say how it turned out, with their labels.
const RESULTS: [(&str, &str); 7] = [
    ("due_at", "Due"),
    ("outcome", "Outcome"),
    ("outcome_label", "Outcome"),
    ("observed", "Observed"),
    ("change", "Move"),
    ("explanation", "Why"),
    ("source", "Source"),
];

/// A forecast or a run that was recorded.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Said {
    pub table: RowTable,
    pub row: RowId,
    pub at: Option<Instant>,
}

fn corrections(events: Vec<HistoryEvent>) -> Vec<Correction> {
    let correction =
        |HistoryEvent { at, author, what, reason, changes, .. }| Correction { at, author, what, reason, changes };
    events.into_iter().filter(|event| event.is_correction).map(correction).collect()
}

fn rows_in(said: &[Said], table: RowTable) -> Vec<RowId> {
    said.iter().filter(|said| said.table == table).map(|said| said.row).collect()
}

impl Analysis {
    /// Under a filter whose dates are those on which things were said. Oldest first, and the undated before any.
    pub fn said_under(&self, filter: &Filter) -> Result<Vec<Said>> {
        self.check_columns(filter.names())?;
        let filter = Filter { date: Some(DateKind::Made), ..filter.clone() };
        let mut forecasts = self.forecasts.frame.select(&filter)?;
        forecasts.retain(|&id| self.forecasts.row(id).is_recorded);
        let mut runs = self.runs.frame.select(&filter)?;
        runs.retain(|&id| self.runs.row(id).status != RunStatus::Missing);
        let mut said = Vec::new();
        for (table, ids, column) in [(RowTable::Forecasts, forecasts, "made_at"), (RowTable::Runs, runs, "at")] {
            for (&row, time) in ids.iter().zip(self.frame(table).cells_of(&ids, column)?) {
                let at = if let Typed::Time(time) = time { Some(time.span(self.zone).first) } else { None };
                said.push(Said { table, row, at });
            }
        }
        said.sort_by_key(|said| said.at);
        Ok(said)
    }

    /// Those that hold a word: in a cell, in what their line says, or in one of these traces.
    pub fn said_with(
        &self,
        mut said: Vec<Said>,
        word: &str,
        traces: &HashSet<Name>,
        progress: &Progress,
    ) -> Result<Vec<Said>> {
        let mut found: HashSet<(RowTable, RowId)> = HashSet::new();
        for table in [RowTable::Forecasts, RowTable::Runs] {
            found.extend(self.frame(table).search(rows_in(&said, table), word)?.into_iter().map(|row| (table, row)));
        }
        for some in said.chunks(AT_ONCE) {
            let others = Vec::from_iter(some.iter().copied().filter(|said| !found.contains(&(said.table, said.row))));
            for (said, statement) in others.iter().zip(self.statements(&others, false, progress)?) {
                let trace = if said.table == RowTable::Runs { self.runs.row(said.row).trace.as_ref() } else { None };
                let checks = statement.verdicts.iter().map(|verdict| &verdict.check);
                let texts = statement.grounds.iter().chain([&statement.asked]).chain(&statement.said).chain(checks);
                if trace.is_some_and(|trace| traces.contains(trace)) || holds_words(word, texts) {
                    found.insert((said.table, said.row));
                }
            }
        }
        said.retain(|said| found.contains(&(said.table, said.row)));
        Ok(said)
    }

    fn forecast_statements(
        &self,
        ids: &[RowId],
        with_corrections: bool,
        progress: &Progress,
    ) -> Result<Vec<Statement>> {
        let mut statements = Vec::new();
        for (&id, cells) in ids.iter().zip(self.forecasts.frame.cells(ids, &COLUMNS.map(str::to_owned))?) {
            let cell =
                |name: &str| COLUMNS.iter().position(|own| *own == name).map_or(Typed::Blank, |place| cells[place]);
            let text = |name: &str| match cell(name) {
                Typed::Number(change) if name == "change" => Some(percent(change, 2)),
                other => shown(other, self.zone),
            };
            let row = self.forecasts.row(id);
            let mut grounds: Vec<String> = ["note", "reason"].into_iter().filter_map(text).collect();
            grounds.extend(text("evidence_at").map(|time| format!("Evidence up to {time}")));
            if let Typed::Number(items) = cell("evidence_count") {
                grounds.push(counted(items as u32, "item") + " of evidence");
            }
            let (verdict, passed) = match row.grade(&Measure::Call) {
                Grade::Hit => ("right", Some(true)),
                Grade::Miss => ("wrong", Some(false)),
                Grade::Out(_) => (row.exclusion().map_or("scored", |reason| reason.name()), None),
            };
            let question = self.forecasts.question(id).to_owned();
            statements.push(Statement {
                kind: "forecast",
                at: if let Typed::Time(time) = cell("made_at") { Some(time) } else { None },
                dataset: row.dataset.to_string(),
                system: row.system.to_string(),
                asked: text("claim").unwrap_or_else(|| question.clone()),
                id: question,
                said: Some(said(row)),
                grounds,
                evidence_class: row.facts.evidence,
                timing: Some(row.facts.timing),
                is_shared: row.audience == Audience::Shared,
                is_retracted: row.facts.retracted,
                verdict: verdict.to_owned(),
                passed,
                result: RESULTS.iter().filter_map(|(name, label)| Some(format!("{label}: {}", text(name)?))).collect(),
                verdicts: Vec::new(),
                notes: row.facts.notes.iter().map(Name::to_string).collect(),
                corrections: Vec::new(),
            });
        }
        if with_corrections {
            let keys = self.forecasts.keys(ids)?;
            let records = self.records.questions(&keys_of(keys.iter().map(|key| &key.question.question)), progress)?;
            for (statement, key) in statements.iter_mut().zip(&keys) {
                statement.corrections = corrections(forecast_events(self.catalog(), &records, key));
            }
        }
        Ok(statements)
    }

    fn run_statements(&self, ids: &[RowId], with_corrections: bool, progress: &Progress) -> Result<Vec<Statement>> {
        let records = self.records.runs(&keys_of(ids.iter().map(|&id| &self.runs.row(id).key.case)), progress)?;
        let statement = |&id: &RowId| {
            let row = self.runs.row(id);
            let run = records.runs.get(&row.key).map(|entry| entry.last_known());
            let plan = run.as_ref().and_then(|run| run.plan.as_ref().filter(|plan| !plan.0.is_empty()));
            let verdicts = row.checks.iter().map(|judged| StatementVerdict {
                check: judged.check.to_string(),
                result: judged.result,
                score: judged.score,
                // That the house kept its words back is worth a line only where something went wrong.
                reason: judged
                    .reason
                    .as_deref()
                    .filter(|&reason| reason != NOT_SHARED || judged.result == Some(CheckResult::Fail))
                    .map(str::to_owned),
                aside: judged.aside(),
                of_profile: judged.of_profile,
            });
            Statement {
                kind: "run",
                at: run.as_ref().and_then(|run| run.at),
                dataset: row.key.dataset.to_string(),
                system: row.key.system.to_string(),
                id: format!("{}, trial {}", row.key.case, row.key.trial),
                asked: row.case().and_then(|case| case.request.clone()).unwrap_or_else(|| row.key.case.to_string()),
                said: run.as_ref().and_then(|run| Some(format!("Abstained: {}", run.abstention.as_ref()?))),
                grounds: plan.iter().map(|plan| format!("Called {plan}")).collect(),
                evidence_class: row.facts.evidence,
                timing: None,
                is_shared: row.key.audience == Audience::Shared,
                is_retracted: row.facts.retracted,
                verdict: row.status.to_string(),
                passed: match row.status {
                    RunStatus::Pass => Some(true),
                    status if status.has_failed() => Some(false),
                    _ => None,
                },
                result: Vec::new(),
                verdicts: verdicts.collect(),
                notes: row.facts.notes.iter().map(Name::to_string).collect(),
                corrections: if with_corrections {
                    corrections(run_events(self.catalog(), &records, &row.key))
                } else {
                    Vec::new()
                },
            }
        };
        Ok(ids.iter().map(statement).collect())
    }

    /// In the order given. A run's answer and citations are in its trace, which is for the caller to add.
    pub fn statements(&self, said: &[Said], with_corrections: bool, progress: &Progress) -> Result<Vec<Statement>> {
        let mut forecasts =
            self.forecast_statements(&rows_in(said, RowTable::Forecasts), with_corrections, progress)?.into_iter();
        let mut runs = self.run_statements(&rows_in(said, RowTable::Runs), with_corrections, progress)?.into_iter();
        Ok(said
            .iter()
            .filter_map(|said| if said.table == RowTable::Forecasts { forecasts.next() } else { runs.next() })
            .collect())
    }
}
