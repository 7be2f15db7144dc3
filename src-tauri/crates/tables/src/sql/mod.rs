//! A person's own SQL. Tables and results pass as Arrow IPC, since the query runs in a process of its own.

mod names;
mod sent;

use std::io::Cursor;

use backsight_record::{ColumnType, Error, Instant, Moment, Result, Typed, TypedColumn, Zone};
use chrono::NaiveDate;
use polars::prelude::{Column, DataFrame, DataType, IntoLazy, PolarsError, PolarsResult, TimeUnit};
use polars::sql::SQLContext;
use polars_io::ipc::{IpcReader, IpcWriter};
use polars_io::{SerReader, SerWriter};
use sqlparser::ast::Statement;
use sqlparser::dialect::GenericDialect;
use sqlparser::parser::Parser;

pub use self::names::{has_wildcard, may_name};
pub use self::sent::{Parts, SentTable};
use crate::columns::{OrInternal, numbers};

/// Enough for every column of a million forecasts.
const MOST_CELLS: usize = 100_000_000;
const MICROSECONDS_A_DAY: f64 = 86_400e6;

fn to_bytes(mut frame: DataFrame) -> PolarsResult<Vec<u8>> {
    let mut bytes = Vec::with_capacity(frame.estimated_size() + 4096);
    IpcWriter::new(&mut bytes).finish(&mut frame)?;
    Ok(bytes)
}

fn from_bytes(bytes: &[u8]) -> PolarsResult<DataFrame> {
    IpcReader::new(Cursor::new(bytes)).finish()
}

/// Polars adds its whole plan, and the columns that it was sent, which are not all that there are.
fn in_words(error: &PolarsError) -> String {
    let said = error.to_string();
    let first = said.lines().next().unwrap_or_default();
    first.split("; valid columns").next().unwrap_or(first).trim_end_matches('.').to_owned()
}

/// As one of the four types that a result can have.
fn plain(column: &Column) -> PolarsResult<Column> {
    match column.dtype() {
        DataType::Date | DataType::String => Ok(column.clone()),
        DataType::Datetime(_, zone) => column.cast(&DataType::Datetime(TimeUnit::Microseconds, zone.clone())),
        DataType::Duration(_) => {
            let lengths = column.cast(&DataType::Duration(TimeUnit::Microseconds))?.cast(&DataType::Int64)?;
            Ok(numbers(column.name(), lengths.i64()?.iter().map(|length| Some(length? as f64 / MICROSECONDS_A_DAY))))
        }
        dtype if dtype.is_primitive_numeric() || dtype.is_bool() || dtype.is_decimal() => {
            column.cast(&DataType::Float64)
        }
        dtype if dtype.is_nested() => {
            let why = format!("{} holds lists, which a table cannot. Join each with ARRAY_TO_STRING", column.name());
            Err(PolarsError::InvalidOperation(why.into()))
        }
        _ => column.cast(&DataType::String),
    }
}

/// How many rows the result has, and the first of them. The error is a sentence with no full stop.
pub fn answer(sql: &str, tables: Vec<(String, Parts)>, most_rows: usize) -> Result<(usize, Vec<u8>), String> {
    match Parser::parse_sql(&GenericDialect, sql).map_err(|cause| cause.to_string())?.as_slice() {
        [Statement::Query(_)] => {}
        _ => return Err("it must be one SELECT, since a query changes nothing".to_owned()),
    }
    let run = || {
        let mut context = SQLContext::new();
        for (name, parts) in tables {
            context.register(&name, sent::decode(parts)?.lazy());
        }
        let whole = context.execute(sql)?.collect()?;
        let first = whole.head(Some(most_rows));
        if first.height().saturating_mul(first.width()) > MOST_CELLS {
            return Err(PolarsError::ComputeError("its result has over 100,000,000 cells".into()));
        }
        let columns = first.columns().iter().map(plain).collect::<PolarsResult<_>>()?;
        Ok((whole.height(), to_bytes(DataFrame::new(first.height(), columns)?)?))
    };
    run().map_err(|error| in_words(&error))
}

/// A result, read back.
pub struct Answer(DataFrame);

impl Answer {
    pub fn decode(bytes: &[u8]) -> Result<Self> {
        Ok(Self(from_bytes(bytes).or_internal()?))
    }

    pub fn height(&self) -> usize {
        self.0.height()
    }

    /// A time with no zone is taken to be in the store's.
    pub fn columns(&self, zone: Zone) -> Result<Vec<TypedColumn<'_>>> {
        self.0.columns().iter().map(|column| typed(column, zone).map_err(Error::internal)).collect()
    }
}

fn typed(column: &Column, zone: Zone) -> PolarsResult<TypedColumn<'_>> {
    let name = column.name().as_str();
    let cell = |time: Option<Moment>| time.map_or(Typed::Blank, Typed::Time);
    Ok(match column.dtype() {
        DataType::Float64 => {
            let finite = |number: Option<f64>| Typed::number(number.filter(|number| number.is_finite()));
            TypedColumn::new(name, ColumnType::Number, column.f64()?.iter().map(finite))
        }
        DataType::Date => {
            let day = |days: Option<i32>| cell(days.and_then(NaiveDate::from_epoch_days).map(Moment::Day));
            TypedColumn::new(name, ColumnType::Day, column.date()?.phys.iter().map(day))
        }
        DataType::Datetime(_, own_zone) => {
            let instant = |micros: Option<i64>| {
                let time = Instant::from_timestamp_micros(micros?)?;
                if own_zone.is_some() {
                    Some(time)
                } else {
                    Some(time.naive_utc().and_local_timezone(zone).earliest()?.to_utc())
                }
            };
            TypedColumn::new(
                name,
                ColumnType::Time,
                column.datetime()?.phys.iter().map(|micros| cell(instant(micros).map(Moment::Instant))),
            )
        }
        _ => TypedColumn::new(name, ColumnType::Text, column.str()?.iter().map(Typed::text)),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn asked(sql: &str) -> Result<Vec<String>, String> {
        let zone = Zone::America__New_York;
        let times = ["2024-03-01T23:30:00Z", "2024-03-02T03:30:00Z", "2024-03-02T15:00:00Z"];
        let columns = [
            TypedColumn::new("vix", ColumnType::Number, [27.0, 9.0].map(Typed::Number)),
            TypedColumn::new(
                "at",
                ColumnType::Time,
                times.map(|time| Typed::Time(Moment::Instant(time.parse().unwrap()))),
            ),
        ];
        let mut table = SentTable::new(3, zone);
        columns.iter().for_each(|column| table.add(column));
        let (_, bytes) = answer(sql, vec![("t".to_owned(), table.encode().unwrap())], 10)?;
        let answer = Answer::decode(&bytes).unwrap();
        let cells = answer.columns(zone).unwrap().into_iter().flat_map(|column| column.cells);
        Ok(cells.map(|cell| cell.written().unwrap_or_default()).collect())
    }

    #[test]
    fn a_date_in_a_query_is_in_the_stores_zone() {
        assert_eq!(asked("SELECT count(*), avg(vix) AS mean FROM t WHERE at < '2024-03-02'").unwrap(), ["2", "18"]);
        assert_eq!(asked("SELECT CAST(at AS date) FROM t").unwrap(), ["2024-03-01", "2024-03-01", "2024-03-02"]);
        assert_eq!(asked("SELECT min(at) FROM t").unwrap(), ["2024-03-01T23:30:00Z"]);
    }

    #[test]
    fn rows_can_be_ranked_and_taken_from_one_another() {
        assert_eq!(asked("SELECT rank() OVER (ORDER BY vix) FROM t WHERE vix > 0").unwrap(), ["2", "1"]);
        assert_eq!(asked("SELECT vix FROM t WHERE vix > 0 EXCEPT SELECT vix FROM t WHERE vix > 10").unwrap(), ["9"]);
    }

    #[test]
    fn truth_is_a_number_and_what_is_no_number_is_blank() {
        assert_eq!(asked("SELECT vix > 25 AS high, vix / 0 AS none FROM t").unwrap(), ["1", "0", "", "", "", ""]);
    }

    #[test]
    fn only_one_select_runs_and_it_reads_no_file() {
        for sql in ["DROP TABLE t", "DELETE FROM t", "SELECT 1; SELECT 2", "CREATE TABLE u AS SELECT * FROM t", ""] {
            assert!(asked(sql).unwrap_err().contains("one SELECT"), "{sql}");
        }
        for reader in ["read_csv", "read_ipc", "read_json", "read_parquet"] {
            let refusal = asked(&format!("SELECT * FROM {reader}('Cargo.toml')")).unwrap_err();
            assert!(refusal.contains("not a supported table function"), "{refusal}");
        }
    }
}
