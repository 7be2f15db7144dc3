//! Cases a page at a time, and runs with their traces.

use std::collections::{BTreeSet, HashMap, HashSet};

use backsight_analysis::{Query, RowTable, RunDetail, holds_words};
use backsight_record::words::to_u32;
use backsight_record::{Audience, Name, Progress, Result, Transcript};
use backsight_view::{CaseLine, Filter};
use serde::Serialize;
use specta::Type;

use crate::Backsight;
use crate::store::access::IfAbsent;
use crate::store::snapshot::Snapshot;

const MOST_CASES_A_PAGE: u32 = 500;

#[derive(Debug, Clone, Serialize, Type)]
pub struct CasePage {
    pub lines: Vec<CaseLine>,
    pub total: u32,
}

impl Backsight {
    /// The cases of a view's system in focus whose name, behaviour or reason holds some words.
    pub fn cases(&self, query: &Query, search: &str, offset: u32, limit: u32, progress: &Progress) -> Result<CasePage> {
        let report = self.focused_report(query, progress)?;
        let holds = |line: &&CaseLine| {
            holds_words(
                search,
                [Some(&line.case), line.behaviour.as_ref(), line.runs.why.as_ref()].into_iter().flatten(),
            )
        };
        let found: Vec<&CaseLine> = report.panels.iter().take(1).flat_map(|panel| &panel.cases).filter(holds).collect();
        let page = found.iter().skip(offset as usize).take(limit.min(MOST_CASES_A_PAGE) as usize);
        Ok(CasePage { lines: page.map(|&line| line.clone()).collect(), total: to_u32(found.len()) })
    }

    /// `row` is an id from [`Self::rows`], or a trial mark's, under the same filter.
    pub fn run(&self, filter: &Filter, table: RowTable, row: u32, progress: &Progress) -> Result<RunDetail> {
        self.run_in(&*self.snapshot(&filter.scope()?, progress)?, table, row)
    }

    pub(crate) fn run_in(&self, snapshot: &Snapshot, table: RowTable, row: u32) -> Result<RunDetail> {
        let (detail, trace) = snapshot.tables.run(table, row)?;
        let trace = trace.map(|(audience, id)| (snapshot.catalog().trace_holder(&audience, &id), id));
        let transcript = self.transcripts(snapshot, &trace.into_iter().collect())?.into_values().next();
        Ok(RunDetail { transcript, ..detail })
    }

    /// The rows, in the table of trials, of the runs under a filter that hold some words. The worst come first.
    pub fn trials(&self, filter: &Filter, search: &str, progress: &Progress) -> Result<Vec<u32>> {
        self.snapshot(&filter.scope()?, progress)?.tables.trials(filter, search)
    }

    /// Those that are in the record, by audience and id. A segment is read once, however many of them it holds.
    pub(crate) fn transcripts(
        &self,
        snapshot: &Snapshot,
        keys: &HashSet<(Audience, Name)>,
    ) -> Result<HashMap<(Audience, Name), Transcript>> {
        let sequences = &snapshot.catalog().traces;
        let places: BTreeSet<(&Audience, i64)> =
            keys.iter().filter_map(|key| Some((&key.0, *sequences.get(key)?))).collect();
        if places.is_empty() {
            return Ok(HashMap::new());
        }
        self.with_store(IfAbsent::Fail, async |store| {
            let mut found = HashMap::new();
            for &(audience, sequence) in &places {
                for trace in store.traces(audience, sequence).await? {
                    let key = (audience.clone(), trace.id);
                    if keys.contains(&key) {
                        found.insert(key, trace.transcript);
                    }
                }
            }
            Ok(found)
        })
    }
}
