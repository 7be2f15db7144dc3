//! Text, and values that are written as text. What rows mostly repeat is categorical, and the rest is plain strings.

use std::fmt::Display;
use std::hash::Hash;
use std::str::FromStr;

use backsight_record::{Error, Name, Result};
use polars::prelude::{
    Categorical32Chunked, Categories, Column, DataFrame, DataType, IntoColumn, IntoSeries, NewChunkedArray,
    StringChunked, UInt32Chunked,
};

use super::{Columnar, OrInternal, column_of, nulls};

/// The fields whose text mostly differs from row to row.
const FREE_TEXT: [&str; 9] = ["question", "case", "claim", "note", "reason", "explanation", "source", "trace", "error"];

/// One for every column, so that any two frames can be stacked.
pub(crate) fn category_type() -> DataType {
    DataType::from_categories(Categories::global())
}

/// `text` is asked once for each distinct value.
pub(crate) fn categorical<T: Hash + Eq + Copy, S: AsRef<str>>(
    name: &str,
    values: impl Iterator<Item = Option<T>>,
    text: impl Fn(T) -> S,
) -> Result<Column> {
    let dtype = category_type();
    let mapping = dtype.cat_mapping().or_internal()?;
    let mut known: foldhash::HashMap<T, u32> = Default::default();
    let mut last: Option<(T, u32)> = None;
    let mut failure = None;
    let mut code = |value: T| {
        if let Some((previous, code)) = last
            && previous == value
        {
            return code;
        }
        let insert = || mapping.insert_cat(text(value).as_ref()).map_err(|cause| failure = Some(cause)).unwrap_or(0);
        let code = *known.entry(value).or_insert_with(insert);
        last = Some((value, code));
        code
    };
    let codes = UInt32Chunked::from_iter_options(name.into(), values.map(|value| value.map(&mut code)));
    match failure {
        Some(cause) => Err(Error::internal(cause)),
        None => Ok(Categorical32Chunked::from_cats_and_dtype(codes, dtype).into_series().into_column()),
    }
}

pub(crate) fn texts<'a>(name: &str, values: impl Iterator<Item = Option<&'a str>>) -> Result<Column> {
    if FREE_TEXT.contains(&name.rsplit('.').next().unwrap_or(name)) {
        Ok(StringChunked::from_iter_options(name.into(), values).into_column())
    } else {
        categorical(name, values, |text| text)
    }
}

/// Of a categorical column, each distinct text is parsed once.
fn read_texts<T: Clone>(name: &str, frame: &DataFrame, parse: impl Fn(&str) -> Option<T>) -> Result<Vec<Option<T>>> {
    let Some(column) = column_of(frame, name) else { return Ok(nulls(frame)) };
    let Some(categories) = column.try_cat32() else {
        return Ok(column.str().or_internal()?.iter().map(|text| parse(text?)).collect());
    };
    let mapping = categories.get_mapping();
    let mut known: foldhash::HashMap<u32, Option<T>> = Default::default();
    let mut value = |code: u32| known.entry(code).or_insert_with(|| parse(mapping.cat_to_str(code)?)).clone();
    Ok(categories.physical().iter().map(|code| value(code?)).collect())
}

impl Columnar for Name {
    fn write(name: &str, values: &[Option<&Self>], columns: &mut Vec<Column>) -> Result<()> {
        if values.iter().any(Option::is_some) {
            columns.push(texts(name, values.iter().map(|value| value.map(|text| &**text)))?);
        }
        Ok(())
    }

    fn read(name: &str, frame: &DataFrame) -> Result<Vec<Option<Self>>> {
        read_texts(name, frame, |text| Some(text.into()))
    }
}

pub(crate) fn write_parsed<T: Display + Hash + Eq>(
    name: &str,
    values: &[Option<&T>],
    columns: &mut Vec<Column>,
) -> Result<()> {
    if values.iter().any(Option::is_some) {
        columns.push(categorical(name, values.iter().copied(), T::to_string)?);
    }
    Ok(())
}

pub(crate) fn read_parsed<T: FromStr + Clone>(name: &str, frame: &DataFrame) -> Result<Vec<Option<T>>> {
    read_texts(name, frame, |text| text.parse().ok())
}

/// Makes types [`Columnar`] by the text that they are displayed as and parsed from.
macro_rules! named_columns {
    ($($name:ty),+ $(,)?) => {$(
        impl $crate::columns::Columnar for $name {
            fn write(
                name: &str,
                values: &[Option<&Self>],
                columns: &mut Vec<polars::prelude::Column>,
            ) -> backsight_record::Result<()> {
                $crate::columns::write_parsed(name, values, columns)
            }

            fn read(name: &str, frame: &polars::prelude::DataFrame) -> backsight_record::Result<Vec<Option<Self>>> {
                $crate::columns::read_parsed(name, frame)
            }
        }
    )+};
}
pub(crate) use named_columns;

named_columns!(String);
