//! Typed values as polars columns, and back. A struct becomes a column for each field, named by the path to it, and a
//! column that would be null in every row is left out.

mod nested;
mod scalars;
mod text;

use backsight_record::{Error, Result};
use polars::functions::concat_df_diagonal;
use polars::prelude::{
    Column, DataFrame, Expr, IntoColumn, NamedFrom, NewChunkedArray, PolarsResult, Series, UInt32Chunked, lit,
};

pub(crate) use self::scalars::{date_literal, numbers};
pub(crate) use self::text::{categorical, category_type, named_columns, read_parsed, texts, write_parsed};

pub(crate) trait Columnar: Sized {
    /// Adds the columns of these rows' values. A row with no value is null in all of them.
    fn write(name: &str, values: &[Option<&Self>], columns: &mut Vec<Column>) -> Result<()>;

    /// Each row's value, or nothing where a column that it needs is null.
    fn read(name: &str, frame: &DataFrame) -> Result<Vec<Option<Self>>>;
}

/// Polars fails only where a query is wrong, which is Backsight's fault and never the user's.
pub(crate) trait OrInternal<T> {
    fn or_internal(self) -> Result<T>;
}

impl<T> OrInternal<T> for PolarsResult<T> {
    fn or_internal(self) -> Result<T> {
        self.map_err(Error::internal)
    }
}

pub(crate) fn field_name(parent: &str, field: &str) -> String {
    if parent.is_empty() { field.to_owned() } else { format!("{parent}.{field}") }
}

pub(crate) fn column_of<'a>(frame: &'a DataFrame, name: &str) -> Option<&'a Column> {
    frame.columns().iter().find(|column| column.name() == name)
}

fn nulls<T>(frame: &DataFrame) -> Vec<Option<T>> {
    std::iter::repeat_with(|| None).take(frame.height()).collect()
}

/// Makes a struct [`Columnar`]. Every field must be listed, so one that is added later cannot be forgotten.
macro_rules! columnar {
    ($($name:ident { $($field:ident),+ $(,)? })+) => {$(
        impl $crate::columns::Columnar for $name {
            fn write(
                name: &str,
                values: &[Option<&Self>],
                columns: &mut Vec<polars::prelude::Column>,
            ) -> backsight_record::Result<()> {
                $(
                    let fields: Vec<_> = values.iter().map(|value| value.map(|value| &value.$field)).collect();
                    $crate::columns::Columnar::write(&$crate::columns::field_name(name, stringify!($field)), &fields, columns)?;
                )+
                Ok(())
            }

            fn read(own: &str, frame: &polars::prelude::DataFrame) -> backsight_record::Result<Vec<Option<Self>>> {
                $(let mut $field = $crate::columns::Columnar::read(&$crate::columns::field_name(own, stringify!($field)), frame)?.into_iter();)+
                let next = |_| {
                    $(let $field = $field.next().flatten();)+
                    Some(Self { $($field: $field?),+ })
                };
                Ok((0..frame.height()).map(next).collect())
            }
        }
    )+};
}
pub(crate) use columnar;

pub(crate) fn to_frame<'a, T: Columnar + 'a>(rows: impl IntoIterator<Item = &'a T>) -> Result<DataFrame> {
    let rows: Vec<Option<&T>> = rows.into_iter().map(Some).collect();
    let mut columns = Vec::new();
    T::write("", &rows, &mut columns)?;
    DataFrame::new(rows.len(), columns).or_internal()
}

/// The values in the columns of one name, of which none may be null.
pub(crate) fn read_all<T: Columnar>(name: &str, frame: &DataFrame) -> Result<Vec<T>> {
    let incomplete = || Error::internal(format!("a frame of {} has an incomplete row", std::any::type_name::<T>()));
    T::read(name, frame)?.into_iter().map(|value| value.ok_or_else(incomplete)).collect()
}

/// A frame's rows, read a few thousand at a time so that they stay within the processor's own cache.
pub(crate) fn in_chunks<T: Columnar>(frame: &DataFrame) -> impl Iterator<Item = Result<T>> {
    const ROWS: usize = 2048;
    (0..frame.height()).step_by(ROWS).flat_map(|start| match read_all("", &frame.slice(start as i64, ROWS)) {
        Ok(rows) => rows.into_iter().map(Ok).collect(),
        Err(error) => vec![Err(error)],
    })
}

/// The rows of several frames in one piece, with null where a frame lacks a column.
pub(crate) fn stacked(mut frames: Vec<DataFrame>) -> Result<DataFrame> {
    frames.retain(|frame| frame.height() > 0);
    if frames.len() < 2 {
        let mut only = frames.pop().unwrap_or_default();
        only.rechunk_mut();
        return Ok(only);
    }
    let whole = concat_df_diagonal(&frames).or_internal()?;
    drop(frames);
    // A column at a time, so that the rows are never all held twice.
    let height = whole.height();
    DataFrame::new(height, whole.into_columns().into_iter().map(|column| column.rechunk()).collect()).or_internal()
}

/// With its columns in the order of their names, and without those that are null in every row.
pub(crate) fn tidied(frame: DataFrame) -> Result<DataFrame> {
    let height = frame.height();
    let mut columns = frame.into_columns();
    columns.retain(|column| column.null_count() < height);
    columns.sort_by(|a, b| a.name().cmp(b.name()));
    DataFrame::new(height, columns).or_internal()
}

/// Some rows of a frame, in the order given, on this thread alone.
pub(crate) fn taken(frame: &DataFrame, rows: &[u32]) -> Result<DataFrame> {
    let rows = UInt32Chunked::from_slice("".into(), rows);
    let columns = frame.columns().iter().map(|column| column.take(&rows)).collect::<PolarsResult<_>>();
    DataFrame::new(rows.len(), columns.or_internal()?).or_internal()
}

pub(crate) fn whole_numbers(name: &str, numbers: Vec<u32>) -> Column {
    UInt32Chunked::from_vec(name.into(), numbers).into_column()
}

/// A column of whole numbers that is in one piece, and has no null.
pub(crate) fn slice_of<'a>(frame: &'a DataFrame, name: &str) -> Result<&'a [u32]> {
    frame.column(name).and_then(Column::u32).and_then(UInt32Chunked::cont_slice).or_internal()
}

/// For `is_in`.
pub(crate) fn list_literal(values: &[u32]) -> Expr {
    lit(Series::new("".into(), values)).implode(false)
}
