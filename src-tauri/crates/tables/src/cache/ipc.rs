//! A frame as Arrow IPC. Polars would look up the text of every row of a categorical column as it read one, so those go
//! as numbers, beside one table of their texts.

use std::io::Cursor;

use polars::prelude::{
    Categorical32Chunked, ChunkApply, Column, DataFrame, IntoColumn, IntoSeries, NewChunkedArray, PolarsResult,
    StringChunked,
};
use polars_io::ipc::{IpcReader, IpcWriter};
use polars_io::{SerReader, SerWriter};

use crate::columns::category_type;

/// Starts the name of a column of numbers that stand for texts.
const CODED: &str = "text:";

fn to_bytes(mut frame: DataFrame) -> PolarsResult<Vec<u8>> {
    let mut bytes = Vec::with_capacity(frame.estimated_size() + 4096);
    IpcWriter::new(&mut bytes)
        .with_parallel(false)
        .with_record_batch_size(Some(frame.height().max(1)))
        .finish(&mut frame)?;
    Ok(bytes)
}

/// The rows, and the texts. Those are only the ones that the rows use, since the others may be another client's.
pub(super) fn encode(frame: &DataFrame) -> PolarsResult<[Vec<u8>; 2]> {
    let dtype = category_type();
    let mapping = dtype.cat_mapping()?;
    // Counted from 1, since memory that starts as zeros costs nothing until it is written to.
    let mut places: Vec<u32> = vec![0; mapping.num_cats_upper_bound()];
    let mut texts: Vec<&str> = Vec::new();
    let mut columns: Vec<Column> = Vec::new();
    for column in frame.columns() {
        let Some(categories) = column.try_cat32() else {
            columns.push(column.clone());
            continue;
        };
        let codes = categories.physical();
        for code in codes.iter().flatten() {
            if places[code as usize] == 0 {
                texts.push(mapping.cat_to_str(code).unwrap_or_default());
                places[code as usize] = texts.len() as u32;
            }
        }
        let numbers = codes.apply_values(|code| places.get(code as usize).map_or(0, |place| place.saturating_sub(1)));
        columns.push(numbers.with_name(format!("{CODED}{}", column.name()).into()).into_column());
    }
    let texts = StringChunked::from_iter_values("text".into(), texts.into_iter()).into_column();
    Ok([to_bytes(DataFrame::new(frame.height(), columns)?)?, to_bytes(DataFrame::new_infer_height(vec![texts])?)?])
}

pub(super) fn decode([rows, texts]: [Vec<u8>; 2]) -> PolarsResult<DataFrame> {
    let dtype = category_type();
    let mapping = dtype.cat_mapping()?;
    let texts = IpcReader::new(Cursor::new(texts)).finish()?;
    let texts = texts.column("text")?.str()?;
    let codes: Vec<u32> =
        texts.iter().map(|text| mapping.insert_cat(text.unwrap_or_default())).collect::<PolarsResult<_>>()?;
    let mut frame = IpcReader::new(Cursor::new(rows)).finish()?;
    frame.rechunk_mut();
    let height = frame.height();
    let mut columns = Vec::new();
    for column in frame.into_columns() {
        let Some(name) = column.name().strip_prefix(CODED).map(str::to_owned) else {
            columns.push(column);
            continue;
        };
        let mut numbers = column.u32()?.clone().with_name(name.into());
        drop(column);
        numbers.apply_mut(|place| codes.get(place as usize).copied().unwrap_or(u32::MAX));
        columns.push(Categorical32Chunked::from_cats_and_dtype(numbers, dtype.clone()).into_series().into_column());
    }
    DataFrame::new(height, columns)
}
