//! Cells, search and sorting, for tables of rows.

use backsight_record::{Error, Result};
use polars::prelude::*;

use super::{Frame, ROW, RowId, failed};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Value<'a> {
    Blank,
    Number(f64),
    Text(&'a str),
}

impl Frame {
    fn listed_column(&self, name: &str) -> Result<&Column> {
        let listed = self.listed.iter().any(|listed| listed == name).then(|| self.data.column(name).ok()).flatten();
        listed.ok_or_else(|| {
            Error::usage(format!("There is no column \"{name}\"."))
                .hint(format!("The columns are {}.", self.listed.join(", ")))
        })
    }

    pub fn is_numeric(&self, column: &str) -> bool {
        self.data.column(column).is_ok_and(|column| column.dtype().is_float())
    }

    pub fn is_blank(&self, column: &str, rows: &[RowId]) -> Result<bool> {
        Ok(self.listed_column(column)?.take_slice(rows).map_err(failed)?.null_count() == rows.len())
    }

    /// A function from a row to its cells in these columns.
    pub fn cells<'a>(&'a self, columns: &[String]) -> Result<impl Fn(RowId) -> Vec<Value<'a>> + use<'a>> {
        let columns: Vec<&Column> = columns.iter().map(|name| self.listed_column(name)).collect::<Result<_>>()?;
        Ok(move |row: RowId| {
            let cell = |column: &&'a Column| match (column.try_str(), column.try_f64()) {
                (Some(texts), _) => texts.get(row as usize).map_or(Value::Blank, Value::Text),
                (_, numbers) => {
                    numbers.and_then(|numbers| numbers.get(row as usize)).map_or(Value::Blank, Value::Number)
                }
            };
            columns.iter().map(cell).collect()
        })
    }

    /// The rows in which every word is part of some cell, whatever the case.
    pub fn search(&self, mut rows: Vec<RowId>, words: &str) -> Result<Vec<RowId>> {
        let cells = self.cells(&self.listed)?;
        for word in words.to_lowercase().split_whitespace() {
            let holds = |cell: &Value| match cell {
                Value::Text(text) => text.to_lowercase().contains(word),
                Value::Number(number) => number.to_string().contains(word),
                Value::Blank => false,
            };
            rows.retain(|&row| cells(row).iter().any(holds));
        }
        Ok(rows)
    }

    /// Text that is a number sorts as one. Blanks come last either way.
    pub fn sort(&self, rows: &[RowId], column: &str, descending: bool) -> Result<Vec<RowId>> {
        self.listed_column(column)?;
        let keys = [col(column).cast(DataType::Float64), col(column), col(ROW)];
        let options = SortMultipleOptions::default()
            .with_order_descending_multi([descending, descending, false])
            .with_nulls_last(true);
        Self::collect_rows(self.part(rows)?.sort_by_exprs(keys, options))
    }
}
