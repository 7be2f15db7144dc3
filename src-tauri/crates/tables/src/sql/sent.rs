//! A table on its way to the process that runs a query.

use backsight_record::{ColumnType, Moment, Result, Typed, TypedColumn, Zone};
use polars::prelude::{
    Column, DataFrame, Int32Chunked, Int64Chunked, IntoColumn, IntoSeries, NewChunkedArray, PolarsResult,
    StringChunked, TimeUnit,
};

use super::{from_bytes, to_bytes};
use crate::columns::{OrInternal, numbers, whole_numbers};
use crate::{Frame, RowId};

/// Arrow IPC: the rows, and then the values of each column that the rows hold only places in.
pub type Parts = Vec<Vec<u8>>;

pub struct SentTable {
    height: usize,
    zone: Zone,
    columns: Vec<Column>,
    values: Vec<Column>,
}

/// Text goes as plain strings. The codes of a categorical would say how many texts other clients have.
fn to_polars(column: &TypedColumn, height: usize, zone: Zone) -> Column {
    let name = column.name.as_str();
    let cells = (0..height).map(|row| column.cell(row));
    let time = |cell: Typed| if let Typed::Time(time) = cell { Some(time) } else { None };
    match column.kind() {
        ColumnType::Number => {
            numbers(name, cells.map(|cell| if let Typed::Number(number) = cell { Some(number) } else { None }))
        }
        ColumnType::Day => {
            let days = cells.map(|cell| Some(time(cell)?.day(zone).to_epoch_days()));
            Int32Chunked::from_iter_options(name.into(), days).into_date().into_series().into_column()
        }
        ColumnType::Time => {
            // On the store's clock, and with no zone: polars would take the date of a time that has one in UTC.
            let local =
                |time: Moment| time.span(zone).first.with_timezone(&zone).naive_local().and_utc().timestamp_micros();
            let times = cells.map(|cell| time(cell).map(local));
            Int64Chunked::from_iter_options(name.into(), times)
                .into_datetime(TimeUnit::Microseconds, None)
                .into_series()
                .into_column()
        }
        ColumnType::Text => {
            let text = |cell| match cell {
                Typed::Text(text) => Some(std::borrow::Cow::Borrowed(text)),
                other => other.written().map(Into::into),
            };
            StringChunked::from_iter_options(name.into(), cells.map(text)).into_column()
        }
    }
}

impl SentTable {
    pub fn new(height: usize, zone: Zone) -> Self {
        Self { height, zone, columns: Vec::new(), values: Vec::new() }
    }

    pub fn add(&mut self, column: &TypedColumn) {
        self.columns.push(to_polars(column, self.height, self.zone));
    }

    /// A column as its `count` distinct values, and each row's place among them.
    pub fn add_repeating(&mut self, values: &TypedColumn, count: usize, places: Vec<u32>) {
        self.columns.push(whole_numbers(&values.name, places));
        self.values.push(to_polars(values, count, self.zone));
    }

    /// Says whether the frame has that column as numbers, which need no converting.
    pub fn add_if_numbers(&mut self, name: &str, frame: &Frame, column: &str, rows: &[RowId]) -> Result<bool> {
        let Some(numbers) = frame.number_column(column, rows)? else { return Ok(false) };
        self.columns.push(numbers.with_name(name.into()));
        Ok(true)
    }

    pub fn encode(mut self) -> Result<Parts> {
        // Rows cannot be counted without a column.
        if self.columns.is_empty() {
            self.columns.push(whole_numbers("#", vec![0; self.height]));
        }
        let mut frames = vec![DataFrame::new(self.height, self.columns).or_internal()?];
        frames.extend(self.values.into_iter().map(Column::into_frame));
        frames.into_iter().map(|frame| to_bytes(frame).or_internal()).collect()
    }
}

pub(super) fn decode(parts: Parts) -> PolarsResult<DataFrame> {
    let mut frames = parts.into_iter().map(|bytes| from_bytes(&bytes));
    let mut table = frames.next().transpose()?.unwrap_or_default();
    for frame in frames {
        for values in frame?.columns() {
            let cells = values.take(table.column(values.name())?.u32()?)?;
            table.with_column(cells)?;
        }
    }
    Ok(table)
}
