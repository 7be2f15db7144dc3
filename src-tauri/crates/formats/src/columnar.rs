//! A Parquet or Arrow file, as rows of text. Nested fields are named by their dotted path.

use std::io::Cursor;

use arrow_array::RecordBatch;
use arrow_ipc::reader::{FileReader, StreamReader};
use arrow_schema::ArrowError;
use backsight_record::Result;
use parquet::arrow::arrow_reader::ParquetRecordBatchReaderBuilder;
use parquet::file::metadata::{ParquetMetaData, RowGroupMetaData};

use crate::arrow_values::{PandasNotes, column_values};
use crate::json_table::Builder;
use crate::table::{MOST_COLUMNS, MOST_UNPACKED_BYTES, Table};
use crate::text::{bad_file, guarded, unpacks_too_far};

/// Repeated values take almost no room in the file, and all of theirs once they are read.
const MOST_CELLS: i64 = 500_000_000;
const MOST_DEPTH: usize = 128;
const MOST_SCHEMA_PARTS: u64 = 10_000;
/// The library follows a schema by recursion before its depth can be checked. Only what is used takes memory.
const STACK_BYTES: usize = 256 << 20;
/// Few, since one repeated cell of a megabyte is copied for each.
const BATCH_ROWS: usize = 256;

fn too_many_cells(name: &str) -> backsight_record::Error {
    bad_file(name, "it is past the limit of 2,000 columns or 500,000,000 cells")
}

fn table_of(
    batches: impl Iterator<Item = Result<RecordBatch, ArrowError>>,
    notes: &PandasNotes,
    name: &str,
) -> Result<Table> {
    let broken = |cause| bad_file(name, cause);
    let mut builder = Builder::default();
    let mut lines = 1..;
    let mut cells = 0;
    let mut bytes = 0;
    for batch in batches {
        let batch = batch.map_err(broken)?;
        cells = batch.num_rows().saturating_mul(batch.num_columns().max(1)).saturating_add(cells);
        if batch.num_columns() > MOST_COLUMNS || cells > MOST_CELLS as usize {
            return Err(too_many_cells(name));
        }
        for start in (0..batch.num_rows()).step_by(BATCH_ROWS) {
            let part = batch.slice(start, BATCH_ROWS.min(batch.num_rows() - start));
            let mut columns = Vec::new();
            for (field, array) in part.schema_ref().fields().iter().zip(part.columns()) {
                // pandas keeps its index under this name, and a row's position is never part of what it is.
                if !field.name().starts_with("__index_level_") {
                    let values = column_values(field.name(), array, notes).map_err(broken)?;
                    columns.push((field.name(), values.into_iter()));
                }
            }
            for line in lines.by_ref().take(part.num_rows()) {
                let row = columns.iter_mut().filter_map(|(name, values)| Some(((*name).clone(), values.next()?)));
                bytes += builder.push(row, line, None) as u64;
            }
            if bytes > MOST_UNPACKED_BYTES {
                return Err(unpacks_too_far(name));
            }
        }
    }
    if builder.table.rows.is_empty() {
        return Err(bad_file(name, "it has no rows"));
    }
    Ok(Table { file: name.into(), ..builder.table })
}

/// How many fields and groups the footer announces, which bounds how deep the library will recurse.
fn schema_length(bytes: &[u8]) -> Option<u64> {
    let (rest, end) = bytes.split_last_chunk::<8>()?;
    let length = u32::from_le_bytes(*end.first_chunk()?) as usize;
    // In Thrift's compact form: the version, and then a long list of structures, with its length in sevens of bits.
    let [0x15, _, 0x19, 0xfc, digits @ ..] = rest.get(rest.len().checked_sub(length)?..)? else { return None };
    let last = digits.iter().take(5).position(|digit| digit & 0x80 == 0)?;
    Some(digits[..=last].iter().rev().fold(0, |count, digit| count << 7 | u64::from(digit & 0x7f)))
}

fn check_limits(metadata: &ParquetMetaData, name: &str) -> Result<()> {
    let schema = metadata.file_metadata().schema_descr();
    let sum = |of: fn(&RowGroupMetaData) -> i64| metadata.row_groups().iter().map(of).fold(0i64, i64::saturating_add);
    let cells = sum(RowGroupMetaData::num_rows).saturating_mul(schema.num_columns().max(1) as i64);
    if schema.num_columns() > MOST_COLUMNS || cells > MOST_CELLS {
        return Err(too_many_cells(name));
    }
    if schema.columns().iter().any(|column| column.path().parts().len() > MOST_DEPTH) {
        return Err(bad_file(name, "its fields nest deeper than the limit of 128"));
    }
    if sum(RowGroupMetaData::total_byte_size) > MOST_UNPACKED_BYTES as i64 {
        return Err(unpacks_too_far(name));
    }
    Ok(())
}

fn parquet_table(bytes: Vec<u8>, name: &str) -> Result<Table> {
    let broken = |cause| bad_file(name, cause);
    if schema_length(&bytes).is_some_and(|length| length > MOST_SCHEMA_PARTS) {
        return Err(bad_file(name, "it is past the limit of 2,000 columns, or nests deeper than the limit of 128"));
    }
    let reader = ParquetRecordBatchReaderBuilder::try_new(bytes::Bytes::from(bytes)).map_err(broken)?;
    check_limits(reader.metadata(), name)?;
    let notes = PandasNotes::of(reader.schema());
    table_of(reader.with_batch_size(BATCH_ROWS).build().map_err(broken)?, &notes, name)
}

pub(crate) fn read_parquet(bytes: Vec<u8>, name: &str) -> Result<Table> {
    std::thread::scope(|scope| {
        let reader = std::thread::Builder::new().stack_size(STACK_BYTES);
        let reader = reader.spawn_scoped(scope, || guarded(name, || parquet_table(bytes, name)));
        reader.map_err(|cause| bad_file(name, cause))?.join().map_err(|_| bad_file(name, "it is damaged"))?
    })
}

/// Arrow's file format, which Feather is too, or its stream format.
pub(crate) fn read_arrow(bytes: &[u8], name: &str) -> Result<Table> {
    let broken = |cause| bad_file(name, cause);
    guarded(name, || {
        if bytes.starts_with(b"ARROW1") {
            let reader = FileReader::try_new(Cursor::new(bytes), None).map_err(broken)?;
            let notes = PandasNotes::of(&reader.schema());
            return table_of(reader, &notes, name);
        }
        let reader = StreamReader::try_new(bytes, None).map_err(broken)?;
        let notes = PandasNotes::of(&reader.schema());
        table_of(reader, &notes, name)
    })
}
