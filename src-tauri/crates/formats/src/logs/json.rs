//! Reading loosely typed JSON.

use backsight_record::Name;
pub(crate) use backsight_record::json::{either, items};
use backsight_record::words::clipped;
use chrono::{DateTime, SecondsFormat};
use serde_json::Value;
use sha2::{Digest, Sha256};

use crate::json_table::cell;

/// Text as it is, and anything else as JSON. Nothing for null or blank.
pub(crate) fn text(value: &Value) -> Option<String> {
    match value {
        Value::Null => None,
        Value::String(text) => (!text.trim().is_empty()).then(|| text.clone()),
        other => Some(other.to_string()),
    }
}

pub(crate) fn name(value: &Value) -> Option<Name> {
    text(value).map(|text| text.trim().into())
}

/// Some tools write JSON inside a string.
pub(super) fn unquoted(value: &Value) -> Value {
    value.as_str().and_then(|text| serde_json::from_str(text).ok()).unwrap_or_else(|| value.clone())
}

pub(super) fn number(value: &Value) -> Option<f64> {
    value.as_f64().or_else(|| value.as_str()?.trim().parse().ok()).filter(|number| number.is_finite())
}

/// Nanoseconds since 1970, which never pass through a float. Zero means that none was given.
pub(super) fn nanoseconds(value: &Value) -> Option<i64> {
    value.as_i64().or_else(|| value.as_str()?.parse().ok()).filter(|&time| time > 0)
}

pub(super) fn written_time(nanoseconds: i64) -> String {
    DateTime::from_timestamp_nanos(nanoseconds).to_rfc3339_opts(SecondsFormat::AutoSi, true)
}

/// Rounded to the microsecond, so that 0.07 s is 70 ms and not 70.00000000000001.
pub(super) fn seconds_to_ms(seconds: f64) -> f64 {
    (seconds * 1e6).round() / 1e3
}

/// Between two times in nanoseconds, if both are known.
pub(super) fn elapsed_ms(start: Option<i64>, end: Option<i64>) -> Option<f64> {
    Some((end? - start?) as f64 / 1e6)
}

pub(super) fn dotted(path: &str, key: &str) -> String {
    if path.is_empty() { key.to_owned() } else { format!("{path}.{key}") }
}

/// An object's leaves by their dotted paths.
pub(super) fn flatten(prefix: &str, value: &Value, into: &mut Vec<(String, String)>) {
    match value {
        Value::Object(fields) => fields.iter().for_each(|(key, value)| flatten(&dotted(prefix, key), value, into)),
        leaf => {
            let cell = cell(leaf);
            if !prefix.is_empty() && !cell.is_empty() {
                into.push((prefix.to_owned(), cell));
            }
        }
    }
}

/// Short, and still different for different text.
pub(super) fn short(text: &str) -> String {
    let line = text.split_whitespace().collect::<Vec<_>>().join(" ");
    if line.chars().count() <= 60 {
        line
    } else {
        format!("{} {}", clipped(&line, 52), hex::encode(&Sha256::digest(text)[..3]))
    }
}

/// `temperature=0, top_p=1`, to tell apart two systems that have one model.
pub(super) fn settings(fields: &Value) -> Option<String> {
    let mut leaves = Vec::new();
    flatten("", fields, &mut leaves);
    let is_secret = |key: &str| {
        ["key", "secret", "password", "authorization"].iter().any(|word| key.to_lowercase().contains(word))
            || key.to_lowercase().ends_with("token")
    };
    let pairs: Vec<String> =
        leaves.iter().filter(|(key, _)| !is_secret(key)).map(|(key, value)| format!("{key}={value}")).collect();
    (!pairs.is_empty()).then(|| short(&pairs.join(", ")))
}
