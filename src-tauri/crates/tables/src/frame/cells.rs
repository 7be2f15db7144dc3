//! The cells of listed columns.

use backsight_record::words::to_u32;
use backsight_record::{Error, Moment, Result, Typed, cell_number};
use polars::prelude::{Categorical32Chunked, ChunkUnique, Column, DataFrame};
use polars_arrow::array::StaticArray;

use super::{ColumnType, FILE_PREFIX, Frame, RowId};
use crate::columns::{Columnar, OrInternal, field_name, taken};

impl Frame {
    pub fn type_of(&self, column: &str) -> Result<ColumnType> {
        if !self.listed.iter().any(|listed| listed == column) {
            let known = format!("The columns are {}.", self.listed.join(", "));
            return Err(Error::usage(format!("There is no column \"{column}\".")).hint(known));
        }
        Ok(self.types.get(column).copied().unwrap_or(ColumnType::Text))
    }

    /// A file's own column is numeric where every value in it is a number.
    pub fn is_numeric(&self, column: &str) -> bool {
        let own = self.column(column).and_then(Column::try_cat32);
        match own {
            Some(own) if column.starts_with(FILE_PREFIX) => {
                let is_number = |code: u32| own.get_mapping().cat_to_str(code).and_then(cell_number).is_some();
                own.physical().unique().is_ok_and(|codes| codes.iter().flatten().all(is_number))
            }
            _ => self.types.get(column) == Some(&ColumnType::Number),
        }
    }

    /// The frame's columns that hold a listed one.
    pub(super) fn parts_of(&self, column: &str) -> Vec<Column> {
        let names = match self.types.get(column) {
            Some(ColumnType::Time) => ["day", "instant", "instant.nanos"].map(|part| field_name(column, part)).into(),
            _ => vec![column.to_owned()],
        };
        names.iter().filter_map(|name| self.column(name)).cloned().collect()
    }

    pub(crate) fn times(&self, column: &str, rows: &[RowId]) -> Result<Vec<Option<Moment>>> {
        let parts = DataFrame::new(self.data.height(), self.parts_of(column)).or_internal()?;
        Moment::read(column, &taken(&parts, rows)?)
    }

    /// A text column's cell. For a few rows, this is quicker than `cells`.
    pub fn text(&self, column: &str, row: RowId) -> Option<&str> {
        text_in(self.column(column)?, row)
    }

    /// One column's cells in these rows.
    pub fn cells_of(&self, rows: &[RowId], name: &str) -> Result<Vec<Typed<'_>>> {
        Ok(match (self.type_of(name)?, self.column(name)) {
            (ColumnType::Day | ColumnType::Time, _) => {
                self.times(name, rows)?.into_iter().map(|time| time.map_or(Typed::Blank, Typed::Time)).collect()
            }
            (_, None) => vec![Typed::Blank; rows.len()],
            (ColumnType::Text, Some(column)) => rows.iter().map(|&row| Typed::text(text_in(column, row))).collect(),
            (ColumnType::Number, Some(column)) => {
                let numbers = column.f64().or_internal()?;
                rows.iter().map(|&row| Typed::number(numbers.get(row as usize))).collect()
            }
        })
    }

    /// These rows of a column, if the frame holds it as numbers.
    pub(crate) fn number_column(&self, name: &str, rows: &[RowId]) -> Result<Option<Column>> {
        match self.column(name).filter(|column| column.dtype().is_float()) {
            Some(column) if rows.len() == column.len() && rows.is_sorted() => Ok(Some(column.clone())),
            Some(column) => Ok(Some(column.take_slice(rows).or_internal()?)),
            None => Ok(None),
        }
    }

    /// Of a categorical column: the first of these rows to have each text, or none, and each row's place among those.
    pub fn first_of_each_text(&self, name: &str, rows: &[RowId]) -> Option<(Vec<RowId>, Vec<u32>)> {
        Some(firsts_and_places(self.column(name)?.try_cat32()?, rows))
    }

    /// Each row's cells in these columns.
    pub fn cells(&self, rows: &[RowId], columns: &[String]) -> Result<Vec<Vec<Typed<'_>>>> {
        let columns: Vec<Vec<Typed>> = columns.iter().map(|name| self.cells_of(rows, name)).collect::<Result<_>>()?;
        Ok((0..rows.len()).map(|row| columns.iter().map(|cells| cells[row]).collect()).collect())
    }
}

pub(super) fn firsts_and_places(categories: &Categorical32Chunked, rows: &[RowId]) -> (Vec<RowId>, Vec<u32>) {
    let codes = categories.physical().rechunk();
    let codes = codes.downcast_as_array();
    let (mut firsts, mut places) = (Vec::new(), foldhash::HashMap::default());
    let place = |&row: &RowId| {
        *places.entry(codes.get(row as usize)).or_insert_with(|| {
            firsts.push(row);
            to_u32(firsts.len() - 1)
        })
    };
    let of_row = rows.iter().map(place).collect();
    (firsts, of_row)
}

pub(super) fn text_in(column: &Column, row: RowId) -> Option<&str> {
    match column.try_cat32() {
        Some(categories) => categories.get_mapping().cat_to_str(categories.physical().get(row as usize)?),
        None => column.try_str()?.get(row as usize),
    }
}
