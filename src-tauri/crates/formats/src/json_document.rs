//! One JSON document that holds a table: a list of objects, an object around one, or a data frame's own layouts.

use std::borrow::Cow;
use std::collections::BTreeMap;

use backsight_record::Result;
use backsight_record::words::tally;
use serde_json::value::RawValue;
use serde_json::{Map, Value};

use crate::Role;
use crate::text::bad_file;

/// An object's text, and the line that it starts on.
pub(crate) type Item<'a> = (Cow<'a, str>, u32);

fn items<'a>(text: &'a str, list: Vec<&'a RawValue>) -> Vec<Item<'a>> {
    let (mut seen, mut line) = (0, 1);
    let placed = |item: &'a RawValue| {
        let start = item.get().as_ptr().addr() - text.as_ptr().addr();
        line += text.as_bytes()[seen..start].iter().filter(|&&byte| byte == b'\n').count();
        seen = start;
        (Cow::Borrowed(item.get()), tally(line))
    };
    list.into_iter().map(placed).collect()
}

/// pandas' `split` and `columns` layouts, and a list of values under each heading.
fn of_frame(frame: &Map<String, Value>) -> Option<Vec<Map<String, Value>>> {
    if let (Some(Value::Array(columns)), Some(Value::Array(rows))) = (frame.get("columns"), frame.get("data")) {
        let row = |row: &Value| {
            let cells = row.as_array().filter(|cells| cells.len() == columns.len())?;
            columns.iter().zip(cells).map(|(name, cell)| Some((name.as_str()?.to_owned(), cell.clone()))).collect()
        };
        return rows.iter().map(row).collect();
    }
    let mut rows: BTreeMap<u64, Map<String, Value>> = BTreeMap::new();
    for (name, column) in frame {
        let cells: Vec<(u64, &Value)> = match column {
            Value::Object(cells) => {
                cells.iter().map(|(place, cell)| Some((place.parse().ok()?, cell))).collect::<Option<_>>()?
            }
            other => (0..).zip(other.as_array()?).collect(),
        };
        if !rows.is_empty() && cells.len() != rows.len() {
            return None;
        }
        cells
            .into_iter()
            .for_each(|(place, cell)| rows.entry(place).or_default().extend([(name.clone(), cell.clone())]));
    }
    Some(rows.into_values().collect::<Vec<_>>()).filter(|rows| frame.len() > 1 && !rows.is_empty())
}

/// Objects with the same fields, each under its id, or under its position as in pandas' `index` layout.
fn of_keyed(keyed: &Map<String, Value>) -> Option<Vec<Map<String, Value>>> {
    let first = keyed.values().next()?.as_object().filter(|_| keyed.len() > 1)?;
    let are_positions = (0..keyed.len()).all(|place| keyed.contains_key(&place.to_string()));
    let row = |(key, row): (&String, &Value)| {
        let is_alike =
            |row: &&Map<String, Value>| row.len() == first.len() && row.keys().all(|field| first.contains_key(field));
        let mut row = row.as_object().filter(is_alike).filter(|_| Role::named_by(key).is_none())?.clone();
        if !are_positions {
            row.entry("id").or_insert_with(|| key.as_str().into());
        }
        Some(row)
    };
    keyed.iter().map(row).collect()
}

/// Nothing where the text is JSON Lines.
pub(crate) fn read<'a>(text: &'a str, name: &str, warnings: &mut Vec<String>) -> Result<Option<Vec<Item<'a>>>> {
    let broken = |cause: serde_json::Error| bad_file(name, format!("its JSON breaks: {cause}"));
    if text.trim_start().starts_with('[') {
        return Ok(Some(items(text, serde_json::from_str(text).map_err(broken)?)));
    }
    let fields: BTreeMap<String, &RawValue> = match serde_json::from_str(text) {
        Err(cause) if text.trim_start().lines().next().is_some_and(|line| line.trim() == "{") => {
            return Err(broken(cause));
        }
        Err(_) => return Ok(None),
        Ok(fields) => fields,
    };
    // An answer from a web service wraps its rows once more.
    let wrapped = ["data", "result", "response"]
        .iter()
        .find_map(|key| serde_json::from_str::<BTreeMap<String, &RawValue>>(fields.get(*key)?.get()).ok());
    let is_table =
        |value: &RawValue| value.get().strip_prefix('[').is_some_and(|rest| rest.trim_start().starts_with('{'));
    let has_table = fields.values().any(|value| is_table(value));
    let inner = wrapped.iter().flatten().filter(|_| !has_table);
    let tables: Vec<(&String, &&RawValue)> = fields.iter().chain(inner).filter(|(_, value)| is_table(value)).collect();
    // One row can hold a list too, such as a run's steps.
    let is_row = ["kind", "case", "probability", "direction"]
        .iter()
        .any(|role| fields.get(*role).is_some_and(|value| !value.get().starts_with(['[', '{'])));
    let itself = || Some(vec![(Cow::Borrowed(text.trim()), 1)]);
    Ok(match tables.as_slice() {
        _ if is_row => itself(),
        [(key, list)] => {
            warnings.extend(
                (fields.len() > 1)
                    .then(|| format!("{name}: read the list under \"{key}\", and not the fields beside it.")),
            );
            Some(items(text, serde_json::from_str(list.get()).map_err(broken)?))
        }
        [_, _, ..] => {
            let keys: Vec<&str> = tables.iter().map(|(key, _)| key.as_str()).collect();
            return Err(bad_file(name, format!("it holds several lists of rows: {}", keys.join(", ")))
                .hint("Save each as a file of its own."));
        }
        [] => match serde_json::from_str::<Map<String, Value>>(text)
            .map(|all| of_frame(&all).or_else(|| of_keyed(&all)))
            .map_err(broken)?
        {
            Some(rows) => Some(rows.into_iter().map(|row| Value::from(row).to_string().into()).zip(1..).collect()),
            None => itself(),
        },
    })
}
