//! One typed column of a Parquet or Arrow file, as the values that its text twin would hold.

use std::collections::HashMap;

use arrow_array::cast::AsArray;
use arrow_array::types::{Float32Type, Float64Type, Int64Type};
use arrow_array::{Array, ArrayRef};
use arrow_cast::cast;
use arrow_cast::display::{ArrayFormatter, FormatOptions};
use arrow_schema::{ArrowError, DataType, Schema, TimeUnit};
use backsight_record::Zone;
use chrono::{DateTime, Months, NaiveDate, SecondsFormat, TimeDelta};
use serde_json::{Map, Value};

use crate::json_table::cell;

type Values = Result<Vec<Value>, ArrowError>;

/// What pandas says of its columns beside the types.
pub(crate) struct PandasNotes {
    /// It stores a period as a count of its unit since 1970.
    periods: HashMap<String, String>,
    zones: HashMap<String, String>,
}

impl PandasNotes {
    pub fn of(schema: &Schema) -> Self {
        let note: Value =
            schema.metadata().get("pandas").and_then(|note| serde_json::from_str(note).ok()).unwrap_or_default();
        let mut notes = Self { periods: HashMap::new(), zones: HashMap::new() };
        for column in note["columns"].as_array().into_iter().flatten() {
            let name = cell(&column["field_name"]);
            if let Some(unit) = cell(&column["numpy_type"]).strip_prefix("period[") {
                notes.periods.insert(name, unit.trim_end_matches(']').to_owned());
            } else if let Some(zone) = column["metadata"]["timezone"].as_str() {
                notes.zones.insert(name, zone.to_owned());
            }
        }
        notes
    }
}

/// A period's first day or moment. Of a unit with no such reading, text that no role takes for a date.
fn period(count: i64, unit: &str) -> String {
    let epoch = NaiveDate::default();
    let months = |each: i64| {
        let months = Months::new(u32::try_from(count.checked_mul(each)?.unsigned_abs()).ok()?);
        let day = if count < 0 { epoch.checked_sub_months(months) } else { epoch.checked_add_months(months) };
        Some(day?.to_string())
    };
    let days = |days: Option<i64>| Some(epoch.checked_add_signed(TimeDelta::try_days(days?)?)?.to_string());
    let seconds = |each: i64| Some(DateTime::from_timestamp(count.checked_mul(each)?, 0)?.naive_utc().to_string());
    let start = match unit {
        "D" => days(Some(count)),
        // Week 1 starts on Monday 29 December 1969.
        "W-SUN" => days(count.checked_mul(7).and_then(|days| days.checked_sub(10))),
        "M" => months(1),
        "Q-DEC" => months(3),
        "Y-DEC" | "A-DEC" => months(12),
        "h" | "H" => seconds(3600),
        "min" | "T" => seconds(60),
        "s" | "S" => seconds(1),
        _ => None,
    };
    start.unwrap_or_else(|| format!("period {count} of {unit}"))
}

/// A session's midnight shows only in the column's own zone.
fn time(count: i64, unit: TimeUnit, zone: Option<&str>) -> String {
    let time = match unit {
        TimeUnit::Second => DateTime::from_timestamp(count, 0),
        TimeUnit::Millisecond => DateTime::from_timestamp_millis(count),
        TimeUnit::Microsecond => DateTime::from_timestamp_micros(count),
        TimeUnit::Nanosecond => Some(DateTime::from_timestamp_nanos(count)),
    };
    match (time, zone.map(|zone| zone.parse().unwrap_or(Zone::UTC))) {
        (None, _) => "a time out of range".to_owned(),
        (Some(time), None) => time.naive_utc().to_string(),
        (Some(time), Some(zone)) => time.with_timezone(&zone).to_rfc3339_opts(SecondsFormat::AutoSi, true),
    }
}

fn uuid(bytes: &[u8]) -> String {
    [0..4, 4..6, 6..8, 8..10, 10..16].map(|part| hex::encode(&bytes[part])).join("-")
}

/// Bytes that are no text keep their differences as digits.
fn binary(bytes: &[u8]) -> String {
    str::from_utf8(bytes).map_or_else(|_| hex::encode(bytes), str::to_owned)
}

fn texts<T>(items: impl IntoIterator<Item = Option<T>>, text: impl Fn(T) -> String) -> Values {
    Ok(items.into_iter().map(|item| item.map_or(Value::Null, |item| text(item).into())).collect())
}

pub(crate) fn column_values(name: &str, array: &ArrayRef, notes: &PandasNotes) -> Values {
    match (array.data_type(), notes.periods.get(name), notes.zones.get(name)) {
        (DataType::Int64, Some(unit), _) => texts(array.as_primitive::<Int64Type>(), |count| period(count, unit)),
        (DataType::Timestamp(unit, Some(_)), _, Some(zone)) => {
            let counts = cast(array, &DataType::Int64)?;
            texts(counts.as_primitive::<Int64Type>(), |count| time(count, *unit, Some(zone)))
        }
        _ => values(array),
    }
}

fn values(array: &dyn Array) -> Values {
    let each = |value: &dyn Fn(usize) -> Result<Value, ArrowError>| -> Values {
        (0..array.len()).map(|row| if array.is_null(row) { Ok(Value::Null) } else { value(row) }).collect()
    };
    match array.data_type() {
        // As it was written, where widening it would make 0.7 into 0.699999988.
        DataType::Float32 => {
            let numbers = array.as_primitive::<Float32Type>().iter();
            texts(numbers.map(|number| number.filter(|number| !number.is_nan())), |number| number.to_string())
        }
        DataType::Float64 => {
            let numbers = array.as_primitive::<Float64Type>().iter();
            texts(numbers.map(|number| number.filter(|number| !number.is_nan())), |number| number.to_string())
        }
        DataType::Timestamp(unit, zone) => texts(cast(array, &DataType::Int64)?.as_primitive::<Int64Type>(), |count| {
            time(count, *unit, zone.as_deref())
        }),
        DataType::FixedSizeBinary(16) => texts(array.as_fixed_size_binary(), uuid),
        DataType::Binary | DataType::LargeBinary | DataType::BinaryView | DataType::FixedSizeBinary(_) => {
            texts(cast(array, &DataType::LargeBinary)?.as_binary::<i64>(), binary)
        }
        DataType::Dictionary(_, inner) => values(&cast(array, inner)?),
        DataType::List(_) => each(&|row| Ok(values(&array.as_list::<i32>().value(row))?.into())),
        DataType::LargeList(_) => each(&|row| Ok(values(&array.as_list::<i64>().value(row))?.into())),
        DataType::FixedSizeList(..) => each(&|row| Ok(values(&array.as_fixed_size_list().value(row))?.into())),
        DataType::Map(..) => each(&|row| {
            let entries = array.as_map().value(row);
            let keys = values(entries.column(0))?;
            Ok(keys.iter().map(cell).zip(values(entries.column(1))?).collect::<Map<_, _>>().into())
        }),
        DataType::Struct(fields) => {
            let columns: Vec<Vec<Value>> =
                array.as_struct().columns().iter().map(|one| values(one)).collect::<Result<_, _>>()?;
            let names = || fields.iter().map(|field| field.name().clone());
            each(&|row| Ok(names().zip(columns.iter().map(|column| column[row].clone())).collect::<Map<_, _>>().into()))
        }
        _ => {
            let formatter = ArrayFormatter::try_new(array, &FormatOptions::default())?;
            each(&|row| Ok(formatter.value(row).try_to_string()?.into()))
        }
    }
}
