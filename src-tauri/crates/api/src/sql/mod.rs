//! A person's own SQL, over the tables of their scope.

mod worker;

use backsight_analysis::shown;
use backsight_record::words::to_u32;
use backsight_record::{ColumnType, Error, Progress, Result, Typed, TypedColumn};
use backsight_tables::sql::{Answer, encode, has_wildcard, may_name};
use backsight_view::Filter;
use serde::{Deserialize, Serialize};
use specta::Type;

pub use self::worker::{run_queries_in, serve_queries};
use crate::store::snapshot::Snapshot;
use crate::{Backsight, ExportRequest, Exported};

pub(crate) const NO_CLAIM: &str =
    "These are plain numbers from a query. They carry no interval, evidence class or claim.";
const TABLES: [Exported; 5] =
    [Exported::Forecasts, Exported::Runs, Exported::Verdicts, Exported::Routes, Exported::Prices];
const LONGEST_QUERY: usize = 100_000;
const MOST_ROWS_SHOWN: usize = 1_000;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, Type)]
pub struct Sql {
    pub text: String,
    /// How long it may take. By default, a minute.
    pub seconds: Option<u32>,
    /// How much memory it may use. By default, 4,000.
    pub megabytes: Option<u32>,
}

#[derive(Debug, Clone, Serialize, Type)]
pub struct SqlColumn {
    pub name: String,
    pub kind: ColumnType,
}

#[derive(Debug, Clone, Serialize, Type)]
pub struct SqlTable {
    pub name: String,
    pub rows: u32,
    pub columns: Vec<SqlColumn>,
}

/// The first rows of a result, written for a person.
#[derive(Debug, Clone, Serialize, Type)]
pub struct SqlPage {
    pub columns: Vec<SqlColumn>,
    pub rows: Vec<Vec<Option<String>>>,
    pub total: u32,
    pub note: String,
    /// Every row, typed, where that was asked for.
    #[serde(skip)]
    #[specta(skip)]
    pub values: Vec<Vec<serde_json::Value>>,
}

/// `void` and `unknowable` would make a column of outcomes text, of which no mean can be taken.
fn with_numeric_outcomes(columns: &mut [TypedColumn]) {
    for column in columns.iter_mut().filter(|column| column.name == "outcome" && column.declared == ColumnType::Number)
    {
        column.cells.iter_mut().filter(|cell| matches!(cell, Typed::Text(_))).for_each(|cell| *cell = Typed::Blank);
    }
}

fn described(column: &TypedColumn) -> SqlColumn {
    SqlColumn { name: column.name.clone(), kind: column.kind() }
}

/// Twelve digits hide what the order of a sum does to the last ones.
fn rounded(cell: Typed<'_>) -> Typed<'_> {
    match cell {
        Typed::Number(number) if number.fract() != 0.0 => {
            Typed::Number(format!("{number:.11e}").parse().unwrap_or(number))
        }
        other => other,
    }
}

impl Backsight {
    /// The first rows of the result, and how many it has.
    pub(crate) fn answer(
        &self,
        snapshot: &Snapshot,
        filter: &Filter,
        sql: &Sql,
        most_rows: usize,
        progress: &Progress,
    ) -> Result<(Answer, usize)> {
        if sql.text.len() > LONGEST_QUERY {
            return Err(Error::usage("A query can be at most 100,000 bytes long."));
        }
        progress.report("Running the query", 0, 0)?;
        let takes_all = has_wildcard(&sql.text);
        let wanted = |name: &str| takes_all || may_name(&sql.text, name);
        let mut tables = Vec::new();
        for table in TABLES.into_iter().filter(|table| may_name(&sql.text, table.name())) {
            let bytes = self.with_table(
                snapshot,
                &ExportRequest::of(table, filter.clone()),
                &wanted,
                progress,
                |mut whole| {
                    // Rows cannot be counted without a column.
                    let first = whole.columns.first().map(|column| column.name.clone());
                    whole.columns.retain(|column| wanted(&column.name) || Some(&column.name) == first.as_ref());
                    with_numeric_outcomes(&mut whole.columns);
                    encode(&whole.columns, whole.height, snapshot.tables.zone)
                },
            )?;
            tables.push((table.name().to_owned(), bytes));
            progress.check()?;
        }
        let (total, bytes) = worker::ask(sql, &tables, most_rows, progress)?;
        Ok((Answer::decode(&bytes)?, total))
    }

    /// With `every_row`, its `values` too.
    pub fn query(&self, filter: &Filter, sql: &Sql, every_row: bool, progress: &Progress) -> Result<SqlPage> {
        let snapshot = self.snapshot(&filter.scope()?, progress)?;
        let zone = snapshot.tables.zone;
        let (answer, total) =
            self.answer(&snapshot, filter, sql, if every_row { usize::MAX } else { MOST_ROWS_SHOWN }, progress)?;
        let columns = answer.columns(zone)?;
        let written = |row: usize| columns.iter().map(|column| shown(rounded(column.cell(row)), zone)).collect();
        let typed = |row: usize| columns.iter().map(|column| column.cell(row).to_json()).collect();
        Ok(SqlPage {
            columns: columns.iter().map(described).collect(),
            rows: (0..answer.height().min(MOST_ROWS_SHOWN)).map(written).collect(),
            total: to_u32(total),
            note: NO_CLAIM.to_owned(),
            values: if every_row { (0..answer.height()).map(typed).collect() } else { Vec::new() },
        })
    }

    /// What a query can read, in the filter's scope.
    pub fn query_tables(&self, filter: &Filter, progress: &Progress) -> Result<Vec<SqlTable>> {
        let snapshot = self.snapshot(&filter.scope()?, progress)?;
        let describe = |table: Exported| {
            // Only its cells say what type a column has, and these are costly to read.
            let wanted = |name: &str| !["request", "answer", "citations"].contains(&name);
            self.with_table(&snapshot, &ExportRequest::of(table, Filter::default()), &wanted, progress, |mut whole| {
                with_numeric_outcomes(&mut whole.columns);
                Ok(SqlTable {
                    name: table.to_string(),
                    rows: to_u32(whole.height),
                    columns: whole.columns.iter().map(described).collect(),
                })
            })
        };
        TABLES.into_iter().map(describe).collect()
    }
}
