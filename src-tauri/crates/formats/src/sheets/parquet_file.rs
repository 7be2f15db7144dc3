//! A Parquet file. A column is numbers, dates or times where all of its values are, and otherwise text.

use std::sync::Arc;

use backsight_record::Moment;
use chrono::NaiveDate;
use parquet::basic::{Compression, LogicalType, Repetition, TimeUnit, Type as Physical};
use parquet::data_type::{ByteArray, ByteArrayType, DataType, DoubleType, Int32Type, Int64Type};
use parquet::errors::Result;
use parquet::file::metadata::KeyValue;
use parquet::file::properties::WriterProperties;
use parquet::file::writer::{SerializedColumnWriter, SerializedFileWriter};
use parquet::schema::types::Type;

use super::{Sheet, Typed};

const ROWS_A_GROUP: usize = 200_000;

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Number,
    Day,
    Instant,
    Text,
}

fn kind_of(sheet: &Sheet, column: usize) -> Kind {
    let kind = |row: &Vec<Typed>| match row[column] {
        Typed::Blank => None,
        Typed::Number(_) => Some(Kind::Number),
        Typed::Time(Moment::Day(_)) => Some(Kind::Day),
        Typed::Time(Moment::Instant(_)) => Some(Kind::Instant),
        Typed::Text(_) => Some(Kind::Text),
    };
    sheet
        .rows
        .iter()
        .filter_map(kind)
        .reduce(|one, other| if one == other { one } else { Kind::Text })
        .unwrap_or(Kind::Text)
}

fn write<T: DataType>(
    writer: &mut SerializedColumnWriter,
    values: impl Iterator<Item = Option<T::T>>,
) -> Result<usize> {
    let values: Vec<Option<T::T>> = values.collect();
    let levels: Vec<i16> = values.iter().map(|value| i16::from(value.is_some())).collect();
    writer.typed::<T>().write_batch(&values.into_iter().flatten().collect::<Vec<_>>(), Some(&levels), None)
}

fn text(cell: &Typed) -> Option<ByteArray> {
    match *cell {
        Typed::Blank => None,
        Typed::Number(number) => Some(number.to_string().as_str().into()),
        Typed::Text(text) => Some(text.into()),
        Typed::Time(time) => Some(time.to_string().as_str().into()),
    }
}

pub(super) fn file(sheet: &Sheet) -> Result<Vec<u8>> {
    let kinds: Vec<Kind> = (0..sheet.header.len()).map(|column| kind_of(sheet, column)).collect();
    let field = |(name, kind): (&String, &Kind)| {
        let (physical, logical) = match kind {
            Kind::Number => (Physical::DOUBLE, None),
            Kind::Day => (Physical::INT32, Some(LogicalType::Date)),
            Kind::Instant => (Physical::INT64, Some(LogicalType::timestamp(true, TimeUnit::MICROS))),
            Kind::Text => (Physical::BYTE_ARRAY, Some(LogicalType::String)),
        };
        Type::primitive_type_builder(name, physical)
            .with_repetition(Repetition::OPTIONAL)
            .with_logical_type(logical)
            .build()
            .map(Arc::new)
    };
    let schema = Type::group_type_builder(sheet.name)
        .with_fields(sheet.header.iter().zip(&kinds).map(field).collect::<Result<_>>()?)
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
    for rows in sheet.rows.chunks(ROWS_A_GROUP) {
        let mut group = file.next_row_group()?;
        for (column, kind) in kinds.iter().enumerate() {
            let (Some(mut writer), cells) = (group.next_column()?, rows.iter().map(|row| &row[column])) else { break };
            match kind {
                Kind::Number => write::<DoubleType>(
                    &mut writer,
                    cells.map(|cell| if let Typed::Number(number) = cell { Some(*number) } else { None }),
                ),
                Kind::Day => write::<Int32Type>(
                    &mut writer,
                    cells.map(|cell| {
                        if let Typed::Time(Moment::Day(day)) = cell {
                            Some((*day - NaiveDate::default()).num_days() as i32)
                        } else {
                            None
                        }
                    }),
                ),
                Kind::Instant => write::<Int64Type>(
                    &mut writer,
                    cells.map(|cell| {
                        if let Typed::Time(Moment::Instant(time)) = cell { Some(time.timestamp_micros()) } else { None }
                    }),
                ),
                Kind::Text => write::<ByteArrayType>(&mut writer, cells.map(text)),
            }?;
            writer.close()?;
        }
        group.close()?;
    }
    file.into_inner()
}
