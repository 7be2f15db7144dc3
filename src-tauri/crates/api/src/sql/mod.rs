//! A person's own SQL, over the tables of their scope.

mod tables;
mod worker;

use backsight_analysis::shown;
use backsight_record::words::to_u32;
use backsight_record::{ColumnType, Error, Progress, Result, Typed, TypedColumn};
use backsight_tables::sql::Answer;
use backsight_view::Filter;
use serde::{Deserialize, Serialize};
use specta::Type;

use self::tables::{NamedTables, TABLES, with_numeric_outcomes};
pub use self::worker::{run_queries_in, serve_queries};
use crate::export::TRANSCRIPT_COLUMNS;
use crate::store::snapshot::Snapshot;
use crate::{Backsight, ExportRequest, Exported};

pub(crate) const NO_CLAIM: &str =
    "These are plain numbers from a query. They carry no interval, evidence class or claim.";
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

/// The first rows of the result, and how many it has.
fn ask(sql: &Sql, tables: &NamedTables, most_rows: usize, progress: &Progress) -> Result<(Answer, usize)> {
    progress.report("Running the query", 0, 0)?;
    let (total, bytes) = worker::ask(sql, tables, most_rows, progress)?;
    Ok((Answer::decode(&bytes)?, total))
}

impl Sql {
    fn checked(&self) -> Result<&str> {
        if self.text.len() > LONGEST_QUERY {
            return Err(Error::usage("A query can be at most 100,000 bytes long."));
        }
        Ok(&self.text)
    }
}

impl Backsight {
    /// Every row of the result.
    pub(crate) fn answer(
        &self,
        snapshot: &Snapshot,
        filter: &Filter,
        sql: &Sql,
        progress: &Progress,
    ) -> Result<Answer> {
        let tables = self.tables_for(sql.checked()?, snapshot, filter, progress)?;
        Ok(ask(sql, &tables, usize::MAX, progress)?.0)
    }

    /// With `every_row`, its `values` too.
    pub fn query(&self, filter: &Filter, sql: &Sql, every_row: bool, progress: &Progress) -> Result<SqlPage> {
        let text = sql.checked()?;
        let (tables, zone) = match self.tables_from_cache(text, filter, progress)? {
            Some(cached) => cached,
            None => {
                let snapshot = self.snapshot(&filter.scope()?, progress)?;
                (self.tables_for(text, &snapshot, filter, progress)?, snapshot.tables.zone)
            }
        };
        let (answer, total) = ask(sql, &tables, if every_row { usize::MAX } else { MOST_ROWS_SHOWN }, progress)?;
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
            let wanted = |name: &str| !TRANSCRIPT_COLUMNS.contains(&name);
            self.with_table(&snapshot, &ExportRequest::of(table, Filter::default()), &wanted, progress, |whole| {
                let columns = whole.columns.into_iter().map(with_numeric_outcomes);
                Ok(SqlTable {
                    name: table.to_string(),
                    rows: to_u32(whole.height),
                    columns: columns.map(|column| described(&column)).collect(),
                })
            })
        };
        TABLES.into_iter().map(describe).collect()
    }
}
