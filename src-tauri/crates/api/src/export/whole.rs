//! Which table an export or a query is of, and its columns.

use std::collections::BTreeMap;

use backsight_analysis::RowTable;
use backsight_record::words::{counted, to_u32};
use backsight_record::{ColumnType, Error, Progress, Result, Typed, TypedColumn};
use backsight_view::{Exclusion, exclusions};

use super::{ExportRequest, Exported, figures, prices, recalibration, runs, tables, timeline};
use crate::Backsight;
use crate::store::snapshot::Snapshot;

/// Says, by its heading, whether a column's cells are needed.
pub(crate) type Wanted<'a> = &'a dyn Fn(&str) -> bool;

pub(super) fn text_or_blank(text: &str) -> Typed<'_> {
    if text.is_empty() { Typed::Blank } else { Typed::Text(text) }
}

/// Every column of a table. One that was not wanted may have no cells.
pub(crate) struct ExportTable<'a> {
    pub noun: &'static str,
    pub columns: Vec<TypedColumn<'a>>,
    pub height: usize,
    pub left_out: BTreeMap<Exclusion, u32>,
}

impl<'a> ExportTable<'a> {
    pub(super) fn of_rows(noun: &'static str, header: &[&str], rows: &[Vec<Typed<'a>>]) -> Self {
        let column =
            |(place, name): (usize, &&str)| TypedColumn::new(name, ColumnType::Text, rows.iter().map(|row| row[place]));
        Self {
            noun,
            columns: header.iter().enumerate().map(column).collect(),
            height: rows.len(),
            left_out: BTreeMap::new(),
        }
    }

    pub(super) fn header(&self) -> Vec<String> {
        self.columns.iter().map(|column| column.name.clone()).collect()
    }

    /// "214 settled forecasts"
    pub(super) fn counted(&self) -> String {
        counted(to_u32(self.height), self.noun)
    }

    /// Empty, or a sentence that starts with a space.
    pub(super) fn left_out_in_words(&self) -> String {
        exclusions(&self.left_out).map(|parts| format!(" Left out: {parts}.")).unwrap_or_default()
    }

    pub(super) fn choose(&mut self, names: &[String]) -> Result<()> {
        let header = self.header();
        let mut chosen: Vec<TypedColumn> = Vec::new();
        for name in names {
            match self.columns.iter().position(|column| column.name == *name) {
                Some(place) => chosen.push(self.columns.remove(place)),
                None if header.contains(name) => {
                    return Err(Error::usage(format!("The column \"{name}\" is chosen twice.")));
                }
                None => {
                    return Err(Error::usage(format!("There is no column \"{name}\"."))
                        .hint(format!("The columns are {}.", header.join(", "))));
                }
            }
        }
        self.columns = chosen;
        Ok(())
    }
}

impl Backsight {
    pub(crate) fn with_table<T>(
        &self,
        snapshot: &Snapshot,
        request: &ExportRequest,
        wanted: Wanted,
        progress: &Progress,
        take: impl FnOnce(ExportTable) -> Result<T>,
    ) -> Result<T> {
        let analysis = &snapshot.tables;
        let filter = &request.filter;
        match request.table {
            Exported::Forecasts => {
                take(tables::forecasts(&analysis.listing(filter, request.status)?, request.status, wanted)?)
            }
            Exported::Runs => {
                let listing = analysis.whole_listing(RowTable::Runs, filter)?;
                let texts = self.run_texts(snapshot, &listing, wanted, progress)?;
                take(runs::table(&listing, &texts, wanted)?)
            }
            Exported::Verdicts => {
                take(runs::verdicts(&analysis.runs, &analysis.whole_listing(RowTable::Runs, filter)?, wanted)?)
            }
            Exported::Routes => {
                take(tables::listed(&analysis.whole_listing(RowTable::Routes, filter)?, "expected skill", wanted)?)
            }
            Exported::Prices => take(prices::table(&prices::lines(analysis, filter, progress)?)),
            Exported::Recalibration => take(recalibration::table(&recalibration::panels(snapshot, filter, progress)?)),
            Exported::Timeline => {
                take(timeline::table(&timeline::lines(self.statements(snapshot, filter, &request.search, progress)?)))
            }
            Exported::Query => {
                let sql = request.sql.as_ref().ok_or_else(|| Error::usage("There is no query to export."))?;
                let answer = self.answer(snapshot, filter, sql, progress)?;
                take(ExportTable {
                    noun: "row",
                    columns: answer.columns(analysis.zone)?,
                    height: answer.height(),
                    left_out: BTreeMap::new(),
                })
            }
            Exported::Figures | Exported::Record => take(figures::table(&figures::lines(snapshot, request, progress)?)),
        }
    }
}
