//! The tables that a query is sent, with only the columns that it could use.

use backsight_analysis::{ExportStatus, Listing};
use backsight_record::{ColumnType, Progress, Result, Typed, TypedColumn, Zone};
use backsight_tables::Frame;
use backsight_tables::sql::{Parts, SentTable, has_wildcard, may_name};
use backsight_view::Filter;

use crate::export::{Wanted, column, heading};
use crate::store::snapshot::Snapshot;
use crate::{Backsight, ExportRequest, Exported};

pub(super) const TABLES: [Exported; 5] =
    [Exported::Forecasts, Exported::Runs, Exported::Verdicts, Exported::Routes, Exported::Prices];

pub(super) type NamedTables = Vec<(String, Parts)>;

/// `void` and `unknowable` would make a column of outcomes text, of which no mean can be taken.
pub(super) fn with_numeric_outcomes(mut column: TypedColumn) -> TypedColumn {
    if column.name == "outcome" && column.declared == ColumnType::Number {
        column.cells.iter_mut().filter(|cell| matches!(cell, Typed::Text(_))).for_each(|cell| *cell = Typed::Blank);
    }
    column
}

fn tables_of(sql: &str) -> Vec<Exported> {
    TABLES.into_iter().filter(|table| may_name(sql, table.name())).collect()
}

fn columns_of(sql: &str) -> impl Fn(&str) -> bool {
    let takes_all = has_wildcard(sql);
    move |name| takes_all || may_name(sql, name)
}

/// The columns of an export. Forecasts may be millions, so each distinct text is converted once.
fn forecasts(listing: &Listing, wanted: Wanted, zone: Zone) -> Result<Parts> {
    let frame = listing.frame;
    let rows = &listing.ids;
    let mut table = SentTable::new(rows.len(), zone);
    for id in &listing.columns {
        let name = heading(id, &listing.columns);
        if !wanted(&name) || table.add_if_numbers(&name, frame, id, rows)? {
            continue;
        }
        match frame.first_of_each_text(id, rows) {
            Some((firsts, places)) => {
                let values = with_numeric_outcomes(column(listing, &firsts, id, wanted)?);
                table.add_repeating(&values, firsts.len(), places);
            }
            None => table.add(&column(listing, rows, id, wanted)?),
        }
    }
    table.encode()
}

impl Backsight {
    pub(super) fn tables_for(
        &self,
        sql: &str,
        snapshot: &Snapshot,
        filter: &Filter,
        progress: &Progress,
    ) -> Result<NamedTables> {
        let wanted = columns_of(sql);
        let zone = snapshot.tables.zone;
        let mut tables = Vec::new();
        for table in tables_of(sql) {
            let parts = if table == Exported::Forecasts {
                forecasts(&snapshot.tables.listing(filter, ExportStatus::All)?, &wanted, zone)?
            } else {
                self.with_table(snapshot, &ExportRequest::of(table, filter.clone()), &wanted, progress, |whole| {
                    let mut sent = SentTable::new(whole.height, zone);
                    whole.columns.iter().filter(|column| wanted(&column.name)).for_each(|column| sent.add(column));
                    sent.encode()
                })?
            };
            tables.push((table.name().to_owned(), parts));
            progress.check()?;
        }
        Ok(tables)
    }

    /// The same with no snapshot, and the store's zone, where the query reads a whole scope's forecasts and nothing
    /// else. Its few columns are then far quicker to read from the cache than a snapshot is.
    pub(super) fn tables_from_cache(
        &self,
        sql: &str,
        filter: &Filter,
        progress: &Progress,
    ) -> Result<Option<(NamedTables, Zone)>> {
        let scope = filter.scope()?;
        // A snapshot that is held is what the window's other pages show.
        if !filter.is_scope_alone() || tables_of(sql) != [Exported::Forecasts] || self.held_snapshot(&scope).is_some() {
            return Ok(None);
        }
        let mut records = Default::default();
        self.read_into(&mut records, &scope, progress)?;
        let wanted = columns_of(sql);
        let zone = records.catalog.zone();
        let Some(frame) = Frame::of_cached_forecasts(&records, self.evaluation_time(), &wanted)? else {
            return Ok(None);
        };
        let parts = forecasts(&Listing::of_all(&frame)?, &wanted, zone)?;
        Ok(Some((vec![(Exported::Forecasts.name().to_owned(), parts)], zone)))
    }
}
