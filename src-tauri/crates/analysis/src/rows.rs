//! The rows behind a count, a page at a time, and the rows of an export.

use std::collections::{BTreeMap, HashSet};
use std::sync::{Arc, PoisonError};

use backsight_record::words::{capitalised, to_u32};
use backsight_record::{Error, Result, Typed, Zone, named_enum};
use backsight_tables::{FILE_PREFIX, Frame, Graded, RowId, Table};
use backsight_view::{Exclusion, Filter, Measure, Part};
use serde::Serialize;
use specta::Type;

use crate::Analysis;
use crate::analysis::Found;
use crate::figures::Sample;
use crate::query::{Drill, RowQuery, RowTable, Sort};

const MOST_ROWS_A_PAGE: u32 = 1000;
/// Left out of a page where every row has the value that says nothing.
const DEFAULTS: [(&str, &str); 5] = [
    ("result_kind", "model_dependent"),
    ("dataset", "default"),
    ("system", "unnamed"),
    ("audience", "house"),
    ("trial", "1"),
];

named_enum! {
    ExportStatus {
        /// Answered in time, and with an outcome: scored, abstained or tied.
        Settled = "settled",
        All = "all",
    }
}

#[derive(Debug, Clone, Serialize, Type)]
pub struct RowColumn {
    pub id: String,
    pub label: String,
    pub numeric: bool,
}

#[derive(Debug, Clone, Serialize, Type)]
pub struct Row {
    /// Its place in this snapshot's table.
    pub id: u32,
    pub cells: Vec<Option<String>>,
}

#[derive(Debug, Clone, Serialize, Type)]
pub struct RowPage {
    pub table: RowTable,
    pub columns: Vec<RowColumn>,
    pub rows: Vec<Row>,
    pub total: u32,
}

/// The forecasts or runs of an export.
pub struct Listing<'a> {
    pub frame: &'a Frame,
    pub ids: Vec<RowId>,
    /// Backsight's own, and those of the files' that these rows use: even a heading can reveal other rows.
    pub columns: Vec<String>,
    pub left_out: BTreeMap<Exclusion, u32>,
}

impl<'a> Listing<'a> {
    fn of(frame: &'a Frame, ids: Vec<RowId>, left_out: BTreeMap<Exclusion, u32>) -> Result<Self> {
        let mut columns = Vec::new();
        for column in &frame.listed {
            if !column.starts_with(FILE_PREFIX) || !frame.is_blank(column, &ids)? {
                columns.push(column.clone());
            }
        }
        Ok(Self { frame, columns, ids, left_out })
    }

    pub fn of_all(frame: &'a Frame) -> Result<Self> {
        Self::of(frame, frame.select(&Filter::default())?, BTreeMap::new())
    }
}

/// A cell for a person to read. Times are in the store's zone.
pub fn shown(value: Typed, zone: Zone) -> Option<String> {
    match value {
        Typed::Time(time) => Some(time.written_in(zone)),
        other => other.written(),
    }
}

/// For a list: four decimals, or more where those would pass for a whole number. A row's history has them all.
fn shortened(number: f64) -> String {
    let full = number.to_string();
    let is_fraction = |short: &String| short.parse::<f64>().is_ok_and(|rounded| rounded.fract() != 0.0);
    match (4..16usize).map(|decimals| format!("{number:.decimals$}")).find(is_fraction) {
        Some(short) if short.len() < full.len() => short,
        _ => full,
    }
}

pub(crate) fn column_label(id: &str) -> String {
    id.strip_prefix(FILE_PREFIX).map_or_else(|| capitalised(&id.replace('_', " ")), str::to_owned)
}

fn drill_into<R: Graded>(table: &Table<R>, filter: &Filter, Drill { selection, part }: &Drill) -> Result<Vec<RowId>> {
    let Some(sample) = Sample::selected(table, filter, selection)? else { return Ok(Vec::new()) };
    Ok(sample.rows().filter(|row| sample.is_in(row, &selection.measure, *part)).map(|row| row.facts().id).collect())
}

impl Analysis {
    pub(crate) fn frame(&self, table: RowTable) -> &Frame {
        match table {
            RowTable::Forecasts => &self.forecasts.frame,
            RowTable::Routes => &self.routes.frame,
            RowTable::Runs => &self.runs.frame,
        }
    }

    fn find(&self, query: &RowQuery) -> Result<Found> {
        self.check_columns(query.filter.names())?;
        let (table, ids) = match &query.drill {
            Some(drill) if drill.selection.measure == Measure::Nothing => {
                return Err(Error::usage("A reported figure was published without its rows."));
            }
            Some(drill) if drill.selection.measure.is_of_runs() => {
                (RowTable::Runs, drill_into(&self.runs, &query.filter, drill)?)
            }
            Some(drill) if drill.selection.measure.is_of_routes() => {
                (RowTable::Routes, drill_into(&self.routes, &query.filter, drill)?)
            }
            Some(drill) => (RowTable::Forecasts, drill_into(&self.forecasts, &query.filter, drill)?),
            None => (RowTable::Forecasts, self.forecasts.frame.select(&query.filter)?),
        };
        let frame = self.frame(table);
        let mut columns = Vec::new();
        for column in &frame.listed {
            let is_default = match DEFAULTS.into_iter().find(|(name, _)| name == column) {
                Some(default) => frame.having(&ids, [default])?.len() == ids.len(),
                None => false,
            };
            if !is_default && !frame.is_blank(column, &ids)? {
                columns.push(column.clone());
            }
        }
        let mut ids = frame.search(ids, &query.search)?;
        if let Some(Sort { column, descending }) = &query.sort {
            ids = frame.sort(&ids, column, *descending)?;
        } else if table == RowTable::Runs
            && let Some(drill) = &query.drill
        {
            // Whoever opens "1 of 2 runs" has come for the other one.
            let counts_faults = matches!(drill.selection.measure, Measure::Grave | Measure::Abstained(false));
            let part = if counts_faults { Part::Hits } else { Part::Misses };
            let faults = Drill { selection: drill.selection.clone(), part };
            let faults: HashSet<RowId> = drill_into(&self.runs, &query.filter, &faults)?.into_iter().collect();
            ids.sort_by_key(|id| !faults.contains(id));
        }
        Ok(Found { table, columns, ids })
    }

    pub fn rows(&self, query: &RowQuery) -> Result<RowPage> {
        let unpaged = RowQuery { offset: 0, limit: 0, ..query.clone() };
        // Held throughout, so that pages asked for together find the rows once.
        let mut last = self.last_listing.lock().unwrap_or_else(PoisonError::into_inner);
        let found = match last.as_ref().filter(|(asked, _)| *asked == unpaged) {
            Some((_, found)) => found.clone(),
            None => last.insert((unpaged, Arc::new(self.find(query)?))).1.clone(),
        };
        drop(last);
        let Found { table, columns, ids } = &*found;
        let frame = self.frame(*table);
        let page = ids.iter().skip(query.offset as usize).take(query.limit.min(MOST_ROWS_A_PAGE) as usize);
        let page: Vec<RowId> = page.copied().collect();
        let written = |cell: Typed| match cell {
            Typed::Number(number) => Some(shortened(number)),
            cell => shown(cell, self.zone),
        };
        let row = |(&id, cells): (&RowId, Vec<Typed>)| Row { id, cells: cells.into_iter().map(written).collect() };
        Ok(RowPage {
            table: *table,
            rows: page.iter().zip(frame.cells(&page, columns)?).map(row).collect(),
            columns: columns
                .iter()
                .map(|id| RowColumn { id: id.clone(), label: column_label(id), numeric: frame.is_numeric(id) })
                .collect(),
            total: to_u32(ids.len()),
        })
    }

    /// Every row under a filter, the missing ones too.
    pub fn whole_listing(&self, table: RowTable, filter: &Filter) -> Result<Listing<'_>> {
        self.check_columns(filter.names())?;
        Listing::of(self.frame(table), self.frame(table).select(filter)?, BTreeMap::new())
    }

    pub fn listing(&self, filter: &Filter, status: ExportStatus) -> Result<Listing<'_>> {
        self.check_columns(filter.names())?;
        let mut ids = self.forecasts.frame.select(filter)?;
        let mut left_out = BTreeMap::new();
        ids.retain(|&id| match self.forecasts.row(id).exclusion() {
            Some(reason)
                if status == ExportStatus::Settled && !matches!(reason, Exclusion::Abstained | Exclusion::Tie) =>
            {
                *left_out.entry(reason).or_default() += 1;
                false
            }
            _ => true,
        });
        Listing::of(&self.forecasts.frame, ids, left_out)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_fraction_is_cut_but_never_to_a_whole_number() {
        assert_eq!(
            [-0.047604123456, 0.9, 0.000012345, 0.999961234, 7.0].map(shortened),
            ["-0.0476", "0.9", "0.00001", "0.99996", "7"]
        );
    }
}
