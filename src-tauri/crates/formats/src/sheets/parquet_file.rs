//! A Parquet file. A column is numbers, dates or times where all of its values are, and otherwise text.

use std::sync::Arc;

use backsight_record::{ColumnType, Moment, Typed, TypedColumn};
use chrono::NaiveDate;
use parquet::basic::{Compression, LogicalType, Repetition, TimeUnit, Type as Physical};
use parquet::data_type::{ByteArray, ByteArrayType, DataType, DoubleType, Int32Type, Int64Type};
use parquet::errors::Result;
use parquet::file::metadata::KeyValue;
use parquet::file::properties::WriterProperties;
use parquet::file::writer::{SerializedColumnWriter, SerializedFileWriter};
use parquet::schema::types::Type;

use super::Sheet;

const ROWS_A_GROUP: usize = 200_000;

/// Dates among times go as text, since a date that was made a time would be read back as another forecast.
fn kind_of(column: &TypedColumn) -> ColumnType {
    match column.kind() {
        ColumnType::Time if column.cells.iter().any(|cell| matches!(cell, Typed::Time(Moment::Day(_)))) => {
            ColumnType::Text
        }
        kind => kind,
    }
}

fn number(cell: Typed) -> Option<f64> {
    if let Typed::Number(number) = cell { Some(number) } else { None }
}

fn days_since_1970(cell: Typed) -> Option<i32> {
    let Typed::Time(Moment::Day(day)) = cell else { return None };
    Some((day - NaiveDate::default()).num_days() as i32)
}

fn micros_since_1970(cell: Typed) -> Option<i64> {
    if let Typed::Time(Moment::Instant(time)) = cell { Some(time.timestamp_micros()) } else { None }
}

fn text(cell: Typed) -> Option<ByteArray> {
    Some(ByteArray::from(cell.written()?.into_bytes()))
}

fn write<T: DataType>(
    writer: &mut SerializedColumnWriter,
    values: impl Iterator<Item = Option<T::T>>,
) -> Result<usize> {
    let values: Vec<Option<T::T>> = values.collect();
    let levels: Vec<i16> = values.iter().map(|value| i16::from(value.is_some())).collect();
    writer.typed::<T>().write_batch(&values.into_iter().flatten().collect::<Vec<_>>(), Some(&levels), None)
}

pub(super) fn file(sheet: &Sheet) -> Result<Vec<u8>> {
    let kinds: Vec<ColumnType> = sheet.columns.iter().map(kind_of).collect();
    let field = |(column, kind): (&TypedColumn, &ColumnType)| {
        let (physical, logical) = match kind {
            ColumnType::Number => (Physical::DOUBLE, None),
            ColumnType::Day => (Physical::INT32, Some(LogicalType::Date)),
            ColumnType::Time => (Physical::INT64, Some(LogicalType::timestamp(true, TimeUnit::MICROS))),
            ColumnType::Text => (Physical::BYTE_ARRAY, Some(LogicalType::String)),
        };
        Type::primitive_type_builder(&column.name, physical)
            .with_repetition(Repetition::OPTIONAL)
            .with_logical_type(logical)
            .build()
            .map(Arc::new)
    };
    let schema = Type::group_type_builder(sheet.name)
        .with_fields(sheet.columns.iter().zip(&kinds).map(field).collect::<Result<_>>()?)
        .build()?;
    let about = sheet
        .about
        .iter()
        .map(|(label, value)| KeyValue::new(format!("backsight.{}", label.to_lowercase()), value.clone()));
    let properties = WriterProperties::builder()
        .set_compression(Compression::SNAPPY)
        .set_key_value_metadata(Some(about.collect()))
        .build();
    let mut file = SerializedFileWriter::new(Vec::new(), Arc::new(schema), Arc::new(properties))?;
    for start in (0..sheet.height).step_by(ROWS_A_GROUP) {
        let mut group = file.next_row_group()?;
        for (column, kind) in sheet.columns.iter().zip(&kinds) {
            let Some(mut writer) = group.next_column()? else { break };
            let cells = (start..sheet.height.min(start + ROWS_A_GROUP)).map(|row| column.cell(row));
            match kind {
                ColumnType::Number => write::<DoubleType>(&mut writer, cells.map(number)),
                ColumnType::Day => write::<Int32Type>(&mut writer, cells.map(days_since_1970)),
                ColumnType::Time => write::<Int64Type>(&mut writer, cells.map(micros_since_1970)),
                ColumnType::Text => write::<ByteArrayType>(&mut writer, cells.map(text)),
            }?;
            writer.close()?;
        }
        group.close()?;
    }
    file.into_inner()
}
