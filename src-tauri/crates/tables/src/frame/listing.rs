//! Searching and sorting, for tables of rows.

use std::hash::Hash;

use backsight_record::Result;
use polars::prelude::{
    BooleanChunked, ChunkUnique, Column, DataType, Expr, IntoColumn, IntoLazy, NewChunkedArray, SortMultipleOptions,
    TimeUnit, any_horizontal, coalesce, col, lit,
};

use super::{ColumnType, Frame, RowId, row_ids};
use crate::columns::{OrInternal, field_name, list_literal};

/// Whether a word could be part of a number or a time as it is shown.
fn may_be_in_digits(word: &str) -> bool {
    word.chars().all(|letter| letter.is_ascii_digit() || "+-.:".contains(letter))
}

/// Whether each value, as it is written, holds a word. Rows mostly repeat their values, so each is written once.
fn holding<T: Copy, K: Hash + Eq>(
    values: impl Iterator<Item = Option<T>>,
    key: impl Fn(T) -> K,
    written: impl Fn(T) -> String,
    word: &str,
) -> BooleanChunked {
    let mut known: foldhash::HashMap<K, bool> = Default::default();
    let mut holds = |value: T| *known.entry(key(value)).or_insert_with(|| written(value).to_lowercase().contains(word));
    BooleanChunked::from_iter_values("".into(), values.map(|value| value.is_some_and(&mut holds)))
}

impl Frame {
    /// Those of the rows that have a value in any of these columns.
    pub fn filled(&self, rows: &[RowId], columns: &[&str]) -> Result<Vec<RowId>> {
        let parts: Vec<Column> = columns.iter().flat_map(|name| self.parts_of(name)).collect();
        if parts.is_empty() {
            return Ok(Vec::new());
        }
        let tests: Vec<Expr> = parts.iter().map(|part| col(part.name().clone()).is_not_null()).collect();
        row_ids(self.query(rows, parts)?.filter(any_horizontal(tests).or_internal()?))
    }

    pub fn is_blank(&self, column: &str, rows: &[RowId]) -> Result<bool> {
        // With fewer blanks than there are rows, some row has a value.
        if self.parts_of(column).iter().any(|part| part.null_count() < rows.len()) {
            return Ok(false);
        }
        Ok(self.filled(rows, &[column])?.is_empty())
    }

    /// The rows in which a word in lower case is part of some cell.
    fn with_word(&self, rows: &[RowId], word: &str) -> Result<Vec<RowId>> {
        let mut frame = self.rows_of(rows, Vec::new())?;
        let mut tests: Vec<Expr> = Vec::new();
        for name in self.listed.iter().filter(|name| !self.parts_of(name).is_empty()) {
            let own = tests.len().to_string();
            let cells = || self.column(name).map(|column| column.take_slice(rows)).transpose().or_internal();
            let (column, test) = match self.type_of(name)? {
                ColumnType::Number | ColumnType::Day | ColumnType::Time if !may_be_in_digits(word) => continue,
                ColumnType::Day | ColumnType::Time => (
                    holding(self.times(name, rows)?.into_iter(), |time| time, |time| time.written_in(self.zone), word)
                        .into_column(),
                    col(&own),
                ),
                ColumnType::Number => {
                    let Some(cells) = cells()? else { continue };
                    (
                        holding(cells.f64().or_internal()?.iter(), f64::to_bits, |number| number.to_string(), word)
                            .into_column(),
                        col(&own),
                    )
                }
                ColumnType::Text => {
                    let Some(cells) = cells()? else { continue };
                    let test = text_holds(&cells, col(&own), word)?;
                    (cells, test)
                }
            };
            frame.with_column(column.with_name(own.into())).or_internal()?;
            tests.push(test);
        }
        row_ids(frame.lazy().filter(any_horizontal(tests).or_internal()?))
    }

    /// The rows in which every word is part of some cell, whatever the case.
    pub fn search(&self, mut rows: Vec<RowId>, words: &str) -> Result<Vec<RowId>> {
        for word in words.to_lowercase().split_whitespace() {
            if !rows.is_empty() {
                rows = self.with_word(&rows, word)?;
            }
        }
        Ok(rows)
    }

    /// Text that is a number sorts as one, and before other text. Blanks come last either way.
    pub fn sort(&self, rows: &[RowId], column: &str, descending: bool) -> Result<Vec<RowId>> {
        let column_type = self.type_of(column)?;
        let parts = self.parts_of(column);
        if parts.is_empty() {
            return Ok(rows.to_vec());
        }
        let keys: Vec<Expr> = match column_type {
            ColumnType::Number => vec![col(column)],
            ColumnType::Text => {
                vec![col(column).cast(DataType::String).cast(DataType::Float64), col(column).cast(DataType::String)]
            }
            ColumnType::Day | ColumnType::Time => {
                let is_time = |part: &&Column| *part.name() != field_name(column, "instant.nanos");
                let as_time =
                    |part: &Column| col(part.name().clone()).cast(DataType::Datetime(TimeUnit::Microseconds, None));
                vec![coalesce(&Vec::from_iter(parts.iter().filter(is_time).map(as_time)))]
            }
        };
        let options = SortMultipleOptions::new()
            .with_order_descending(descending)
            .with_nulls_last(true)
            .with_maintain_order(true);
        row_ids(self.query(rows, parts)?.sort_by_exprs(keys, options))
    }
}

/// Of a categorical column, each distinct text is looked at once.
fn text_holds(cells: &Column, cell: Expr, word: &str) -> Result<Expr> {
    let Some(categories) = cells.try_cat32() else {
        return Ok(cell.str().to_lowercase().str().contains_literal(lit(word)));
    };
    let holds =
        |&code: &u32| categories.get_mapping().cat_to_str(code).is_some_and(|text| text.to_lowercase().contains(word));
    let codes: Vec<u32> = categories.physical().unique().or_internal()?.iter().flatten().filter(holds).collect();
    Ok(cell.to_physical().is_in(list_literal(&codes), false))
}
