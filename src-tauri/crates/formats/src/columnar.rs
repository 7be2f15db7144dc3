//! A Parquet file, as rows of text. Nested fields are named by their dotted path.

use backsight_record::{Result, Zone};
use chrono::{DateTime, NaiveDate, SecondsFormat, TimeDelta};
use parquet::basic::{LogicalType, TimeUnit};
use parquet::file::metadata::FileMetaData;
use parquet::file::reader::{FileReader, SerializedFileReader};
use parquet::record::Field;
use parquet::schema::types::Type;
use serde_json::{Map, Value};

use crate::json_lines::Builder;
use crate::table::{MOST_COLUMNS, MOST_UNPACKED_BYTES, Table};
use crate::text::{bad_file, guarded, unpacks_too_far};

pub(crate) const SIGNATURE: &[u8] = b"PAR1";
/// Repeated values take almost no room in the file, and all of theirs once they are read.
const MOST_CELLS: i64 = 500_000_000;
const MOST_DEPTH: usize = 128;
const MOST_SCHEMA_PARTS: u64 = 10_000;
/// The library follows a schema by recursion before its depth can be checked. Only what is used takes memory.
const STACK_BYTES: usize = 256 << 20;

fn time(count: i64, unit: &TimeUnit, is_utc: bool) -> Value {
    let time = match unit {
        TimeUnit::MILLIS => DateTime::from_timestamp_millis(count),
        TimeUnit::MICROS => DateTime::from_timestamp_micros(count),
        TimeUnit::NANOS => Some(DateTime::from_timestamp_nanos(count)),
    };
    time.map_or_else(
        || "a time out of range".to_owned(),
        |time| if is_utc { time.to_rfc3339_opts(SecondsFormat::AutoSi, true) } else { time.naive_utc().to_string() },
    )
    .into()
}

fn value(field: &Field, column: Option<&Type>) -> Value {
    match (field, column.and_then(|column| column.get_basic_info().logical_type_ref())) {
        (
            Field::Long(count) | Field::TimestampMillis(count) | Field::TimestampMicros(count),
            Some(LogicalType::Timestamp(kind)),
        ) => time(*count, &kind.unit, kind.is_adjusted_to_u_t_c),
        (Field::TimestampMillis(count), _) => time(*count, &TimeUnit::MILLIS, true),
        (Field::TimestampMicros(count), _) => time(*count, &TimeUnit::MICROS, true),
        (Field::Date(days), _) => NaiveDate::default()
            .checked_add_signed(TimeDelta::days(i64::from(*days)))
            .map_or_else(|| "a date out of range".to_owned(), |day| day.to_string())
            .into(),
        // As it was written, where widening it would make 0.7 into 0.699999988.
        (Field::Float(number), _) if !number.is_nan() => number.to_string().into(),
        (Field::Double(number), _) if !number.is_nan() => number.to_string().into(),
        (Field::Bytes(bytes), _) => String::from_utf8_lossy(bytes.data()).into(),
        (Field::Group(row), _) => object(row, column).into(),
        (other, _) => other.to_json_value(),
    }
}

fn object(row: &parquet::record::Row, group: Option<&Type>) -> Map<String, Value> {
    let fields = group.filter(|group| group.is_group()).map_or(&[][..], Type::get_fields);
    let one = |(place, (name, field)): (usize, (&String, &Field))| {
        (name.clone(), value(field, fields.get(place).map(AsRef::as_ref)))
    };
    // pandas keeps its index under this name, and a row's position is never part of what it is.
    row.get_column_iter().enumerate().filter(|(_, (name, _))| !name.starts_with("__index_level_")).map(one).collect()
}

/// Parquet keeps times in UTC, and pandas notes each column's zone. A session's midnight shows only in that zone.
fn zones(file: &FileMetaData) -> Option<Vec<(String, Zone)>> {
    let note = file.key_value_metadata()?.iter().find(|note| note.key == "pandas")?;
    let note: Value = serde_json::from_str(note.value.as_deref()?).ok()?;
    let zone = |column: &Value| {
        Some((
            column["field_name"].as_str()?.to_owned(),
            column["metadata"]["timezone"].as_str()?.parse::<Zone>().ok()?,
        ))
    };
    Some(note["columns"].as_array()?.iter().filter_map(zone).collect())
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

fn rows(bytes: &[u8], name: &str) -> Result<Table> {
    let broken = |cause| bad_file(name, cause);
    if schema_length(bytes).is_some_and(|length| length > MOST_SCHEMA_PARTS) {
        return Err(bad_file(name, "it is past the limit of 2,000 columns, or nests deeper than the limit of 128"));
    }
    let reader = SerializedFileReader::new(bytes::Bytes::copy_from_slice(bytes)).map_err(broken)?;
    let (metadata, mut builder, mut read) = (reader.metadata(), Builder::default(), 0);
    let (schema, groups) = (metadata.file_metadata().schema_descr(), metadata.row_groups());
    let sum = |of: fn(&parquet::file::metadata::RowGroupMetaData) -> i64| {
        groups.iter().map(of).fold(0i64, i64::saturating_add)
    };
    if schema.num_columns() > MOST_COLUMNS
        || sum(|group| group.num_rows()).saturating_mul(schema.num_columns().max(1) as i64) > MOST_CELLS
    {
        return Err(bad_file(name, "it is past the limit of 2,000 columns or 500,000,000 cells"));
    }
    if schema.columns().iter().any(|column| column.path().parts().len() > MOST_DEPTH) {
        return Err(bad_file(name, "its fields nest deeper than the limit of 128"));
    }
    if sum(|group| group.total_byte_size()) > MOST_UNPACKED_BYTES as i64 {
        return Err(unpacks_too_far(name));
    }
    let zones = zones(metadata.file_metadata()).unwrap_or_default();
    for (row, line) in reader.get_row_iter(None).map_err(broken)?.zip(1..) {
        let mut row = object(&row.map_err(broken)?, Some(schema.root_schema()));
        for (column, zone) in &zones {
            if let Some(Value::String(cell)) = row.get_mut(column)
                && let Ok(time) = DateTime::parse_from_rfc3339(cell)
            {
                *cell = time.with_timezone(zone).to_rfc3339_opts(SecondsFormat::AutoSi, true);
            }
        }
        read += builder.push(row, line, None) as u64;
        if read > MOST_UNPACKED_BYTES {
            return Err(unpacks_too_far(name));
        }
    }
    Ok(Table { file: name.into(), ..builder.table })
}

pub(crate) fn read(bytes: &[u8], name: &str) -> Result<Table> {
    let table = std::thread::scope(|scope| {
        let reader = std::thread::Builder::new().stack_size(STACK_BYTES);
        let reader = reader.spawn_scoped(scope, || guarded(name, || rows(bytes, name)));
        reader.map_err(|cause| bad_file(name, cause))?.join().map_err(|_| bad_file(name, "it is damaged"))?
    });
    Some(table?).filter(|table| !table.rows.is_empty()).ok_or_else(|| bad_file(name, "it has no rows"))
}
